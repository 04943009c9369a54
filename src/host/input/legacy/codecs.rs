//! Python's legacy codecs, each as one of the web's tables and the places where the two differ.

use std::ops::RangeInclusive;

use encoding_rs::*;

/// The test `every_sequence_is_decoded_as_by_python` writes this from a real interpreter.
const DIFFERENCES: &str = include_str!("differences.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Codec {
    /// Python's name for it.
    pub name: &'static str,
    pub(super) web: &'static Encoding,
    pub(super) framing: Framing,
}

/// How the bytes are grouped into sequences, each of which stands for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    Single,
    Double,
    ShiftJis,
    EucJp,
    Gb18030,
    /// Escapes switch between ASCII and the pairs of EUC-JP, without their high bits.
    Iso2022,
}

/// What Python makes of some sequences, which are given as big-endian numbers.
#[derive(Debug)]
pub(super) struct Difference {
    pub sequences: RangeInclusive<u32>,
    /// None if it raises.
    pub character: Option<char>,
}

impl Codec {
    pub fn all() -> impl Iterator<Item = Codec> {
        let single = [
            ("cp866", IBM866),
            ("cp874", WINDOWS_874),
            ("cp1250", WINDOWS_1250),
            ("cp1251", WINDOWS_1251),
            ("cp1252", WINDOWS_1252),
            ("cp1253", WINDOWS_1253),
            ("cp1254", WINDOWS_1254),
            ("cp1255", WINDOWS_1255),
            ("cp1256", WINDOWS_1256),
            ("cp1257", WINDOWS_1257),
            ("cp1258", WINDOWS_1258),
            ("iso8859_2", ISO_8859_2),
            ("iso8859_3", ISO_8859_3),
            ("iso8859_4", ISO_8859_4),
            ("iso8859_5", ISO_8859_5),
            ("iso8859_6", ISO_8859_6),
            ("iso8859_7", ISO_8859_7),
            ("iso8859_8", ISO_8859_8),
            ("iso8859_9", WINDOWS_1254),
            ("iso8859_10", ISO_8859_10),
            ("iso8859_11", WINDOWS_874),
            ("iso8859_13", ISO_8859_13),
            ("iso8859_14", ISO_8859_14),
            ("iso8859_15", ISO_8859_15),
            ("iso8859_16", ISO_8859_16),
            ("koi8_r", KOI8_R),
            ("koi8_u", KOI8_U),
            ("mac_cyrillic", X_MAC_CYRILLIC),
            ("mac_roman", MACINTOSH),
        ];
        let multiple = [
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
        let all =
            single.map(|(name, web)| (name, web, Framing::Single)).into_iter().chain(multiple);
        all.map(|(name, web, framing)| Codec { name, web, framing })
    }

    /// In ascending order. The file has a paragraph for each codec: its name, and then `81` or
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

    pub(super) fn by_the_web(self, sequence: &[u8]) -> Option<String> {
        self.web.decode_without_bom_handling_and_without_replacement(sequence).map(String::from)
    }
}

pub(super) fn as_number(sequence: &[u8]) -> u32 {
    sequence.iter().fold(0, |number, byte| number << 8 | u32::from(*byte))
}
