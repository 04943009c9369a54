//! The encodings of input files, selected by Python's codec names.

use std::str::FromStr;

use encoding_rs::UTF_8;

use super::legacy::LegacyCodec;
use crate::Error;
use crate::cpython::{ByteOrder, Codec};
use crate::text::quote;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, unless the input starts with the byte-order mark of UTF-16.
    #[default]
    Unnamed,
    Ascii,
    Latin1,
    Utf8,
    /// This and `ByteOrder::Marked` remove a byte-order mark. The other named encodings keep it.
    Utf8Sig,
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    Legacy(LegacyCodec),
}

impl Encoding {
    /// `module` names a module of Python's `encodings` package. Returns `None` if unsupported.
    fn of_module(module: &str) -> Option<Encoding> {
        Some(match Codec::of_module(module) {
            Some(Codec::Ascii) => Encoding::Ascii,
            Some(Codec::Latin1) => Encoding::Latin1,
            Some(Codec::Utf8) => Encoding::Utf8,
            Some(Codec::Utf8Sig) => Encoding::Utf8Sig,
            Some(Codec::Utf16(order)) => Encoding::Utf16(order),
            Some(Codec::Utf32(order)) => Encoding::Utf32(order),
            _ => Encoding::Legacy(LegacyCodec::all().find(|codec| codec.name == module)?),
        })
    }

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
        let wanted = simplify(typed);
        let found = Codec::names().find(|it| simplify(it.name) == wanted);
        found.and_then(|it| Encoding::of_module(it.module)).ok_or_else(|| {
            Error::Input(format!(
                "{} is not a supported encoding. Try utf-8, utf-16, latin-1, ascii, cp1252 or \
                 shift_jis, or convert the file with iconv",
                quote(typed)
            ))
        })
    }
}

/// A name in lower case and without punctuation.
fn simplify(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', '.', ':', ' '], "")
}
