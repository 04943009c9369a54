//! The codecs, which convert between `str` and `bytes`.

mod decode;
mod encode;
mod error;
mod names;
mod tables;

use std::sync::LazyLock;

use hashbrown::HashMap;

pub use error::{CodecError, Problem};
use names::CodecName;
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
pub const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

impl Codec {
    /// The codec that has this name in every release. Python ignores case, and treats a hyphen, a
    /// colon or a space as an underscore.
    pub fn named(name: &str) -> Option<Codec> {
        static MODULES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
            let names = CodecName::all().filter(|it| it.is_in_every_release);
            names.map(|it| (it.name, it.module)).collect()
        });
        let name = name.to_ascii_lowercase().replace(['-', ':', ' '], "_");
        Codec::of_module(MODULES.get(name.as_str())?)
    }

    /// The codec in this module of Python's `encodings` package, if it is modelled.
    pub fn of_module(module: &str) -> Option<Codec> {
        Some(match module {
            "utf_8" => Codec::Utf8,
            "utf_8_sig" => Codec::Utf8Sig,
            "utf_16" => Codec::Utf16(ByteOrder::Marked),
            "utf_16_le" => Codec::Utf16(ByteOrder::Little),
            "utf_16_be" => Codec::Utf16(ByteOrder::Big),
            "utf_32" => Codec::Utf32(ByteOrder::Marked),
            "utf_32_le" => Codec::Utf32(ByteOrder::Little),
            "utf_32_be" => Codec::Utf32(ByteOrder::Big),
            "latin_1" => Codec::Latin1,
            "ascii" => Codec::Ascii,
            "gbk" => Codec::DoubleByte(&GBK),
            "gb2312" => Codec::DoubleByte(&GB2312),
            other => Codec::CodePage(Table::code_page(other)?),
        })
    }

    /// Every name of every codec that Python has, including those that are not modelled.
    pub fn names() -> impl Iterator<Item = CodecName> {
        CodecName::all()
    }

    pub fn cp1252() -> Codec {
        Codec::CodePage(Table::cp1252())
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
