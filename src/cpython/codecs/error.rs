//! Where and why a codec failed, and the exception that Python raises for it.

use std::ops::Range;

use super::Codec;
use crate::Exception;
use crate::text::hex_escape;

#[derive(Clone, Debug)]
pub struct CodecError {
    /// The codec that failed. `utf-8-sig` and `utf-16` delegate to another codec.
    pub codec: Codec,
    /// The characters or bytes that could not be converted.
    pub range: Range<usize>,
    /// The size of a byte order mark that `range` counts and Python's message doesn't.
    pub skipped: usize,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The codec has no such character, or no such byte.
    OutOfRange,
    /// The text to encode contains a surrogate.
    Surrogate,
    InvalidStart,
    InvalidContinuation,
    /// The data ends inside a character.
    UnexpectedEnd,
    /// The data ends inside a unit of UTF-16 or UTF-32.
    PartialCodeUnit,
    /// A high surrogate: in UTF-16 without a low one after it, or anywhere in UTF-32.
    LoneHighSurrogate,
    /// A low surrogate: in UTF-16 without a high one before it, or anywhere in UTF-32.
    LoneLowSurrogate,
}

impl CodecError {
    pub fn encode_error(&self, text: &[u32]) -> Exception {
        let subject = format!("character '{}'", hex_escape(text[self.range.start]));
        Exception::new("UnicodeEncodeError", self.message("encode", &subject, "characters"))
    }

    pub fn decode_error(&self, bytes: &[u8]) -> Exception {
        let subject = format!("byte {:#04x}", bytes[self.range.start]);
        Exception::new("UnicodeDecodeError", self.message("decode", &subject, "bytes"))
    }

    fn message(&self, verb: &str, one: &str, several: &str) -> String {
        let first = self.range.start - self.skipped;
        let subject = match self.range.len() {
            1 => format!("{one} in position {first}"),
            length => format!("{several} in position {first}-{}", first + length - 1),
        };
        let name = if let Codec::CodePage(_) = self.codec { "charmap" } else { self.codec.name() };
        let reason = match (self.problem, self.codec) {
            (Problem::OutOfRange, Codec::Ascii) => "ordinal not in range(128)",
            (Problem::OutOfRange, Codec::Latin1) => "ordinal not in range(256)",
            (Problem::OutOfRange, Codec::CodePage(_)) => "character maps to <undefined>",
            (Problem::OutOfRange, Codec::DoubleByte(_)) => "illegal multibyte sequence",
            (Problem::UnexpectedEnd, Codec::DoubleByte(_)) => "incomplete multibyte sequence",
            (Problem::OutOfRange, _) => "code point not in range(0x110000)",
            (Problem::Surrogate, _) => "surrogates not allowed",
            (Problem::InvalidStart, _) => "invalid start byte",
            (Problem::InvalidContinuation, _) => "invalid continuation byte",
            (Problem::UnexpectedEnd, _) => "unexpected end of data",
            (Problem::PartialCodeUnit, _) => "truncated data",
            (Problem::LoneHighSurrogate | Problem::LoneLowSurrogate, Codec::Utf32(_)) => {
                "code point in surrogate code point range(0xd800, 0xe000)"
            }
            (Problem::LoneHighSurrogate, _) => "illegal UTF-16 surrogate",
            (Problem::LoneLowSurrogate, _) => "illegal encoding",
        };
        format!("'{name}' codec can't {verb} {subject}: {reason}")
    }
}
