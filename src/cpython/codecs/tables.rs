//! The codecs that are tables: the single-byte code pages, GBK and GB 2312.
//!
//! `tests/scripts/record-code-pages` writes the three files, and describes them.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use hashbrown::HashMap;

/// A character for each code, which is one byte or a lead byte and a trail byte.
pub struct Table {
    pub name: &'static str,
    source: Source,
    /// Built on first use, because a run needs few of the tables.
    maps: OnceLock<Maps>,
}

/// The unparsed text of a table.
enum Source {
    /// The characters for the highest byte values, up to 0xff. Lower values are as in Latin-1.
    SingleByte(&'static str),
    /// A line of characters for each lead byte. The bytes below 0x80 are ASCII.
    DoubleByte { lines: &'static str, first_lead: u16, first_trail: u16 },
}

struct Maps {
    characters: HashMap<u16, u32>,
    codes: HashMap<u32, u16>,
}

static CODE_PAGES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let lines = include_str!("code_pages.txt").lines().filter_map(|line| line.split_once('\t'));
    lines.map(|(name, characters)| Table::new(name, Source::SingleByte(characters))).collect()
});

pub static GBK: Table = Table::new(
    "gbk",
    Source::DoubleByte { lines: include_str!("gbk.txt"), first_lead: 0x81, first_trail: 0x40 },
);
pub static GB2312: Table = Table::new(
    "gb2312",
    Source::DoubleByte { lines: include_str!("gb2312.txt"), first_lead: 0xa1, first_trail: 0xa1 },
);

impl Table {
    pub fn code_pages() -> &'static [Table] {
        &CODE_PAGES
    }

    /// The code page in this module of Python's `encodings` package.
    pub fn code_page(module: &str) -> Option<&'static Table> {
        CODE_PAGES.iter().find(|table| table.name == module)
    }

    pub fn cp1252() -> &'static Table {
        static CP1252: LazyLock<&Table> =
            LazyLock::new(|| Table::code_page("cp1252").expect("it is among the code pages"));
        &CP1252
    }

    pub fn character(&self, code: u16) -> Option<u32> {
        self.maps().characters.get(&code).copied()
    }

    pub fn code(&self, point: u32) -> Option<u16> {
        self.maps().codes.get(&point).copied()
    }

    /// The number of different characters in the table.
    pub fn size(&self) -> usize {
        self.maps().codes.len()
    }

    const fn new(name: &'static str, source: Source) -> Table {
        Table { name, source, maps: OnceLock::new() }
    }

    fn maps(&self) -> &Maps {
        self.maps.get_or_init(|| {
            let mut entries = self.source.entries();
            entries.retain(|(_, point)| *point != u32::from(char::REPLACEMENT_CHARACTER));
            Maps {
                codes: entries.iter().map(|(code, point)| (*point, *code)).collect(),
                characters: entries.into_iter().collect(),
            }
        })
    }
}

impl Source {
    /// Each code with its code point, which is U+FFFD if the code is unused.
    fn entries(&self) -> Vec<(u16, u32)> {
        match *self {
            Source::SingleByte(line) => {
                let last = parse_line(line);
                (0..).zip((0..256 - last.len() as u32).chain(last)).collect()
            }
            Source::DoubleByte { lines, first_lead, first_trail } => {
                let mut entries: Vec<_> = (0..0x80).zip(0..).collect();
                for (lead, line) in (first_lead..).zip(lines.lines()) {
                    entries.extend((lead << 8 | first_trail..).zip(parse_line(line)));
                }
                entries
            }
        }
    }
}

/// The code points of a line, in which `{hex}` stands for one code point.
fn parse_line(line: &str) -> Vec<u32> {
    let mut pieces = line.split('{');
    let mut points: Vec<u32> = pieces.next().unwrap_or_default().chars().map(u32::from).collect();
    for (digits, plain) in pieces.filter_map(|piece| piece.split_once('}')) {
        points.push(u32::from_str_radix(digits, 16).expect("the file has hex in its braces"));
        points.extend(plain.chars().map(u32::from));
    }
    points
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.name == other.name
    }
}

impl Eq for Table {}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
