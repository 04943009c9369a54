//! Python's legacy codecs. Each is either a code page, or a WHATWG table from `encoding_rs`
//! together with the sequences for which Python differs from that table.

use std::ops::RangeInclusive;

use encoding_rs::*;

use crate::cpython::Table;

/// The test `every_sequence_is_decoded_as_by_python` writes this from a real interpreter.
const DIFFERENCES: &str = include_str!("differences.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyCodec {
    /// The name of its module in Python's `encodings` package.
    pub name: &'static str,
    source: Source,
    pub(super) framing: Framing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// The table that snippets use, which is Python's own.
    CodePage(&'static Table),
    Whatwg(&'static Encoding),
}

/// How the bytes are grouped into sequences, each of which stands for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    Single,
    Double,
    ShiftJis,
    EucJp,
    Gb18030,
    /// Escape sequences switch between ASCII and the byte pairs of EUC-JP with the high bits
    /// cleared.
    Iso2022,
}

/// How Python decodes a range of byte sequences, which are given as big-endian numbers.
#[derive(Debug)]
pub(super) struct Difference {
    pub sequences: RangeInclusive<u32>,
    /// `None` if Python raises an exception.
    pub character: Option<char>,
}

impl LegacyCodec {
    pub fn all() -> impl Iterator<Item = LegacyCodec> {
        let multibyte = [
            ("big5", BIG5, Framing::Double),
            ("big5hkscs", BIG5, Framing::Double),
            ("cp950", BIG5, Framing::Double),
            ("gb2312", GBK, Framing::Double),
            ("gbk", GBK, Framing::Double),
            ("gb18030", GB18030, Framing::Gb18030),
            ("cp949", EUC_KR, Framing::Double),
            ("euc_kr", EUC_KR, Framing::Double),
            ("cp932", SHIFT_JIS, Framing::ShiftJis),
            ("shift_jis", SHIFT_JIS, Framing::ShiftJis),
            ("euc_jp", EUC_JP, Framing::EucJp),
            ("iso2022_jp", EUC_JP, Framing::Iso2022),
        ];
        let multibyte = multibyte.map(|(name, encoding, framing)| LegacyCodec {
            name,
            source: Source::Whatwg(encoding),
            framing,
        });
        multibyte.into_iter().chain(Table::code_pages().iter().map(|table| LegacyCodec {
            name: table.name,
            source: Source::CodePage(table),
            framing: Framing::Single,
        }))
    }

    /// The differences in ascending order.
    ///
    /// The file has a paragraph for each codec: its name, and then `81` or
    /// `81-9f` where Python raises, and `80=20ac` where it gives another character.
    pub(super) fn differences(self) -> Vec<Difference> {
        let name = if self.framing == Framing::Iso2022 { "euc_jp" } else { self.name };
        let mut words = DIFFERENCES
            .split_ascii_whitespace()
            .skip_while(|word| word.strip_suffix(':') != Some(name));
        words.next();
        let number = |digits| u32::from_str_radix(digits, 16).expect("the file has hex");
        let read = |word: &'static str| {
            let (sequences, point) =
                word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
            let (first, last) = sequences.split_once('-').unwrap_or((sequences, sequences));
            Difference {
                sequences: number(first)..=number(last),
                character: point.map(number).and_then(char::from_u32),
            }
        };
        words.take_while(|word| !word.ends_with(':')).map(read).collect()
    }

    /// Whether a byte below 0x80 that begins a sequence is ASCII. In EBCDIC it is not.
    pub(super) fn keeps_ascii(self) -> bool {
        match self.source {
            Source::CodePage(table) => (0..0x80).all(|it| table.character(it) == Some(it.into())),
            Source::Whatwg(_) => self.framing != Framing::Iso2022,
        }
    }

    /// Decodes one sequence with the table alone, without applying the differences.
    pub(super) fn decode_with_table(self, sequence: &[u8]) -> Option<String> {
        match self.source {
            Source::CodePage(table) => {
                table.character(sequence[0].into()).and_then(char::from_u32).map(String::from)
            }
            Source::Whatwg(encoding) => encoding
                .decode_without_bom_handling_and_without_replacement(sequence)
                .map(String::from),
        }
    }
}

pub(super) fn as_number(sequence: &[u8]) -> u32 {
    sequence.iter().fold(0, |number, byte| number << 8 | u32::from(*byte))
}
