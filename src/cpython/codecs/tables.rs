//! The codecs that are tables: the single-byte code pages, GBK and GB 2312.
//!
//! `tests/scripts/record-code-pages` writes the three files, and describes them.

use std::fmt;
use std::sync::LazyLock;

use hashbrown::HashMap;

/// A character for each code, which is one byte or a lead byte and a trail byte.
pub struct Table {
    pub name: &'static str,
    aliases: Vec<&'static str>,
    characters: HashMap<u16, u32>,
    codes: HashMap<u32, u16>,
}

static CODE_PAGES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let lines = include_str!("code_pages.txt").lines().filter_map(|line| line.split_once('\t'));
    let table = |(names, own)| {
        let own = read(own);
        Table::new(names, (0..).zip((0..256 - own.len() as u32).chain(own)))
    };
    lines.map(table).collect()
});

pub static GBK: LazyLock<Table> =
    LazyLock::new(|| two_bytes("gbk cp936 936 ms936", include_str!("gbk.txt"), [0x81, 0x40]));
pub static GB2312: LazyLock<Table> = LazyLock::new(|| {
    two_bytes("gb2312 chinese euc_cn euccn gb2312_80", include_str!("gb2312.txt"), [0xa1, 0xa1])
});

impl Table {
    pub fn code_pages() -> &'static [Table] {
        &CODE_PAGES
    }

    /// `name` is in lower case, with underscores.
    pub fn code_page(name: &str) -> Option<&'static Table> {
        CODE_PAGES.iter().find(|table| table.is_named(name))
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.aliases.contains(&name)
    }

    pub fn character(&self, code: u16) -> Option<u32> {
        self.characters.get(&code).copied()
    }

    pub fn code(&self, point: u32) -> Option<u16> {
        self.codes.get(&point).copied()
    }

    /// How many different characters it has.
    pub fn size(&self) -> usize {
        self.codes.len()
    }

    fn new(names: &'static str, entries: impl Iterator<Item = (u16, u32)>) -> Table {
        let entries: Vec<_> =
            entries.filter(|(_, point)| *point != u32::from(char::REPLACEMENT_CHARACTER)).collect();
        let aliases: Vec<_> = names.split(' ').collect();
        Table {
            name: aliases[0],
            aliases,
            codes: entries.iter().map(|(code, point)| (*point, *code)).collect(),
            characters: entries.into_iter().collect(),
        }
    }
}

/// ASCII, and a line for each lead byte. The first line starts at these two bytes.
fn two_bytes(names: &'static str, lines: &str, [lead, trail]: [u16; 2]) -> Table {
    let pairs =
        (lead..).zip(lines.lines()).flat_map(|(lead, line)| (lead << 8 | trail..).zip(read(line)));
    Table::new(names, (0..0x80).zip(0..).chain(pairs))
}

fn read(line: &str) -> Vec<u32> {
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
