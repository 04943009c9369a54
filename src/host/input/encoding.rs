//! Encodings, by the names that Python users know them by.

use std::str::FromStr;

use encoding_rs::UTF_8;

use crate::Error;
use crate::text::quote;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, unless a byte-order mark says UTF-16.
    #[default]
    Unnamed,
    /// The web's labels for these two mean Windows-1252, which can change a string's kind.
    Ascii,
    Latin1,
    /// In the byte order of its mark, and little-endian without one.
    Utf16,
    Web(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// Whether some valid bytes give other characters here than in Python's codec of this name.
    pub fn differs_from_pythons(self) -> bool {
        use encoding_rs::*;
        let differing = [SHIFT_JIS, EUC_JP, ISO_2022_JP, GBK, GB18030, BIG5, KOI8_U, EUC_KR];
        matches!(self, self::Encoding::Web(found) if differing.contains(&found))
    }

    /// Whether input that begins with `start` is read as UTF-8.
    pub fn is_utf8(self, start: &[u8]) -> bool {
        match self {
            Encoding::Unnamed => {
                encoding_rs::Encoding::for_bom(start).is_none_or(|(of, _)| of == UTF_8)
            }
            named => named == Encoding::Web(UTF_8),
        }
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Encoding, Error> {
        let dashed = typed.trim().to_ascii_lowercase().replace(['_', ' '], "-");
        let bare = dashed.replace('-', "");
        let label = match bare.as_str() {
            "ascii" | "usascii" => return Ok(Encoding::Ascii),
            "latin1" | "latin" | "l1" | "iso88591" | "cp819" => return Ok(Encoding::Latin1),
            "utf16" => return Ok(Encoding::Utf16),
            "utf8sig" => "utf-8",
            "utf16le" => "utf-16le",
            "utf16be" => "utf-16be",
            "cp874" => "windows-874",
            "cp932" | "shiftjis" | "mskanji" => "shift-jis",
            "cp936" | "ms936" => "gbk",
            "euccn" | "gb231280" => "gb2312",
            "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
            "cp950" | "big5tw" => "big5",
            "big5hkscs" | "hkscs" => "big5-hkscs",
            "eucjp" | "ujis" => "euc-jp",
            "iso2022jp" => "iso-2022-jp",
            "koi8r" => "koi8-r",
            "koi8u" => "koi8-u",
            "latin7" | "l7" => "iso-8859-13",
            "latin8" | "l8" => "iso-8859-14",
            "latin9" => "iso-8859-15",
            "latin10" | "l10" | "iso885916" => "iso-8859-16",
            "macroman" => "macintosh",
            "maccyrillic" => "x-mac-cyrillic",
            _ => &dashed,
        };
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        // The web also reads ISO 8859-9 and -11 as Windows code pages, which Python doesn't.
        let is_faithful = |found: &&'static encoding_rs::Encoding| {
            found.name().strip_prefix("windows-").is_none_or(|page| label.ends_with(page))
        };
        find(label).or_else(|| find(&bare)).filter(is_faithful).map(Encoding::Web).ok_or_else(
            || {
                Error::Input(format!(
                    "{} is not a supported encoding. Try utf-8, utf-16, latin-1, ascii, cp1252 or \
                 shift_jis, or convert the file with iconv",
                    quote(typed)
                ))
            },
        )
    }
}
