//! Between `str` and `bytes`: the codecs, under Python's names for them.

mod decode;
mod encode;
mod error;
mod tables;

pub use error::{CodecError, Problem};
pub use tables::Table;
use tables::{GB2312, GBK};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Utf8,
    /// UTF-8 after a byte order mark.
    Utf8Sig,
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    Latin1,
    Ascii,
    /// One byte for each character, as in cp1252.
    CodePage(&'static Table),
    /// ASCII, and two bytes for any other character, as in GBK.
    DoubleByte(&'static Table),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The machine's own order, unless a byte order mark says otherwise. Encoding writes one.
    Marked,
    Little,
    Big,
}

/// What a codec does with something that it can't convert.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handler {
    Strict,
    Replace,
    Ignore,
    BackslashReplace,
    SurrogateEscape,
    SurrogatePass,
}

pub const BYTE_ORDER_MARK: u32 = 0xfeff;
pub const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

impl Codec {
    /// Python ignores case, and takes a hyphen or a space for an underscore.
    pub fn named(name: &str) -> Option<Codec> {
        Some(match &name.to_ascii_lowercase().replace(['-', ' '], "_")[..] {
            "utf_8" | "utf8" | "u8" | "utf" => Codec::Utf8,
            "utf_8_sig" => Codec::Utf8Sig,
            "utf_16" | "utf16" | "u16" => Codec::Utf16(ByteOrder::Marked),
            "utf_16_le" | "utf_16le" => Codec::Utf16(ByteOrder::Little),
            "utf_16_be" | "utf_16be" => Codec::Utf16(ByteOrder::Big),
            "utf_32" | "utf32" | "u32" => Codec::Utf32(ByteOrder::Marked),
            "utf_32_le" | "utf_32le" => Codec::Utf32(ByteOrder::Little),
            "utf_32_be" | "utf_32be" => Codec::Utf32(ByteOrder::Big),
            "latin_1" | "latin1" | "latin" | "l1" | "iso_8859_1" | "iso8859_1" => Codec::Latin1,
            "ascii" | "us_ascii" | "646" => Codec::Ascii,
            other => match Table::code_page(other) {
                Some(table) => Codec::CodePage(table),
                None => {
                    Codec::DoubleByte([&GBK, &GB2312].into_iter().find(|it| it.is_named(other))?)
                }
            },
        })
    }

    pub fn cp1252() -> Codec {
        Codec::named("cp1252").expect("it is among the code pages")
    }

    pub fn name(self) -> &'static str {
        match self {
            Codec::Utf8 => "utf-8",
            Codec::Utf8Sig => "utf-8-sig",
            Codec::Utf16(ByteOrder::Marked) => "utf-16",
            Codec::Utf16(ByteOrder::Little) => "utf-16-le",
            Codec::Utf16(ByteOrder::Big) => "utf-16-be",
            Codec::Utf32(ByteOrder::Marked) => "utf-32",
            Codec::Utf32(ByteOrder::Little) => "utf-32-le",
            Codec::Utf32(ByteOrder::Big) => "utf-32-be",
            Codec::Latin1 => "latin-1",
            Codec::Ascii => "ascii",
            Codec::CodePage(table) | Codec::DoubleByte(table) => table.name,
        }
    }
}

impl ByteOrder {
    fn is_big(self, machine_is_big: bool) -> bool {
        self == ByteOrder::Big || self == ByteOrder::Marked && machine_is_big
    }
}

impl Handler {
    pub fn named(name: &str) -> Option<Handler> {
        Some(match name {
            "strict" => Handler::Strict,
            "replace" => Handler::Replace,
            "ignore" => Handler::Ignore,
            "backslashreplace" => Handler::BackslashReplace,
            "surrogateescape" => Handler::SurrogateEscape,
            "surrogatepass" => Handler::SurrogatePass,
            _ => return None,
        })
    }
}
