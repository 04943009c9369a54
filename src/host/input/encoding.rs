//! Encodings, by the names that Python knows them by.

use std::str::FromStr;

use encoding_rs::UTF_8;

use super::legacy::Codec;
use crate::Error;
use crate::text::quote;

/// Each line has a codec's name and then its other names, from Python's `encodings.aliases`.
const ALIASES: &str = include_str!("aliases.txt");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, unless a byte-order mark says UTF-16.
    #[default]
    Unnamed,
    Ascii,
    Latin1,
    Utf8,
    /// This and `Utf16` drop a byte-order mark. To the other named encodings it is text.
    Utf8Sig,
    Utf16,
    Utf16Le,
    Utf16Be,
    Legacy(Codec),
}

impl Encoding {
    /// Whether input that begins with `start` is read as UTF-8.
    pub fn is_utf8(self, start: &[u8]) -> bool {
        match self {
            Encoding::Unnamed => {
                encoding_rs::Encoding::for_bom(start).is_none_or(|(of, _)| of == UTF_8)
            }
            named => matches!(named, Encoding::Utf8 | Encoding::Utf8Sig),
        }
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Encoding, Error> {
        let is_typed = |name: &str| bare(name) == bare(typed);
        let aliased = ALIASES.lines().find(|line| line.split(' ').any(is_typed));
        let name = bare(aliased.and_then(|line| line.split(' ').next()).unwrap_or(typed));
        Ok(match name.as_str() {
            "ascii" => Encoding::Ascii,
            "latin1" => Encoding::Latin1,
            "utf8" => Encoding::Utf8,
            "utf8sig" => Encoding::Utf8Sig,
            "utf16" => Encoding::Utf16,
            "utf16le" => Encoding::Utf16Le,
            "utf16be" => Encoding::Utf16Be,
            _ => Encoding::Legacy(Codec::all().find(|it| bare(it.name) == name).ok_or_else(|| {
                Error::Input(format!(
                    "{} is not a supported encoding. Try utf-8, utf-16, latin-1, ascii, cp1252 or \
                     shift_jis, or convert the file with iconv",
                    quote(typed)
                ))
            })?),
        })
    }
}

/// A name without its case and punctuation.
fn bare(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', '.', ':', ' '], "")
}
