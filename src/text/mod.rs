//! Text as Python represents it: any sequence of code points, lone surrogates included.

mod appearance;
pub(crate) mod escapes;
mod show;
pub(crate) mod unicode;
pub(crate) mod words;

pub(crate) use appearance::{
    clusters, columns, grapheme_lengths, is_invisible, look_alike, skeleton,
};
pub(crate) use show::{
    Repr, bytes_repr, caret, cell_label, code, describe, excerpt, glyph, hex_escape, is_escaped,
    is_printable, name, preview, printable, quote, quote_grapheme, shorten,
};

use std::sync::Arc;

use crate::{Error, MAX_LENGTH};

pub(crate) const MAX_CODE_POINT: u32 = 0x10_ffff;

/// The value of a Python string. Unlike a Rust string, it may hold surrogates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Arc<Vec<u32>>);

impl Text {
    /// The characters of `text`, as they are.
    pub fn new(text: &str) -> Result<Text, Error> {
        let mut new = Text::default();
        new.push_str(text)?;
        Ok(new)
    }

    /// Reads Python's escapes: `\n`, `\xe9`, `\ud800`, `\N{SNOWMAN}` and the rest.
    pub fn from_escapes(source: &str) -> Result<Text, Error> {
        Text::from_code_points(escapes::parse(source)?)
    }

    /// Text that the user typed, with its escapes interpreted if `has_escapes` is set.
    pub(crate) fn read(typed: &str, has_escapes: bool) -> Result<Text, Error> {
        if has_escapes { Text::from_escapes(typed) } else { Text::new(typed) }
    }

    /// Accepts any code points up to `0x10FFFF`, including surrogates.
    pub fn from_code_points(points: Vec<u32>) -> Result<Text, Error> {
        check_length(points.len())?;
        match points.iter().find(|point| **point > MAX_CODE_POINT) {
            Some(point) => Err(Error::Input(format!("{} is above U+10FFFF", code(*point)))),
            None => Ok(Text(points.into())),
        }
    }

    /// Python's `text * times`.
    pub fn repeat(self, times: usize) -> Result<Text, Error> {
        check_length(self.0.len().saturating_mul(times))?;
        Ok(if times == 1 { self } else { Text(self.0.repeat(times).into()) })
    }

    /// One number for each character.
    pub fn code_points(&self) -> &[u32] {
        &self.0
    }

    pub(crate) fn push_str(&mut self, text: &str) -> Result<(), Error> {
        check_length(self.0.len() + text.chars().count())?;
        Arc::make_mut(&mut self.0).extend(text.chars().map(u32::from));
        Ok(())
    }
}

pub(crate) fn check_length(length: usize) -> Result<(), Error> {
    if length > MAX_LENGTH { Err(Error::TooLong) } else { Ok(()) }
}

/// A range of bytes in a snippet's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// With this alignment it is moved and compared as one word, which matters in a snippet's loops.
#[repr(align(8))]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(crate) fn code_points(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

/// The first occurrence of the highest code point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Widest {
    pub index: usize,
    pub point: u32,
}

impl Widest {
    pub fn of(points: impl IntoIterator<Item = u32>) -> Option<Widest> {
        let all = points.into_iter().enumerate().map(|(index, point)| Widest { index, point });
        all.reduce(|widest, next| if next.point > widest.point { next } else { widest })
    }
}

/// The four classes of string, as determined by the widest character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Class {
    Ascii,
    Latin1,
    Ucs2,
    Ucs4,
}

impl Class {
    pub const ALL: [Class; 4] = [Class::Ascii, Class::Latin1, Class::Ucs2, Class::Ucs4];

    pub fn of(maxchar: u32) -> Class {
        match maxchar {
            ..128 => Class::Ascii,
            128..256 => Class::Latin1,
            256..65536 => Class::Ucs2,
            65536.. => Class::Ucs4,
        }
    }

    /// CPython's `kind`, which is also the number of bytes for each character.
    pub fn kind(self) -> usize {
        match self {
            Class::Ascii | Class::Latin1 => 1,
            Class::Ucs2 => 2,
            Class::Ucs4 => 4,
        }
    }

    /// The highest code point that this class holds.
    pub fn maxchar(self) -> u32 {
        match self {
            Class::Ascii => 0x7f,
            Class::Latin1 => 0xff,
            Class::Ucs2 => 0xffff,
            Class::Ucs4 => MAX_CODE_POINT,
        }
    }

    /// The index and code point of the first character that needs this class. For ASCII it is
    /// always `None`.
    pub fn first_among(self, points: impl Iterator<Item = u32>) -> Option<(usize, u32)> {
        if self == Class::Ascii {
            return None;
        }
        points.enumerate().find(|(_, point)| Class::of(*point) == self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Class::Ascii => "ASCII",
            Class::Latin1 => "Latin-1",
            Class::Ucs2 => "UCS-2",
            Class::Ucs4 => "UCS-4",
        }
    }
}

pub(crate) fn is_surrogate(point: u32) -> bool {
    (0xd800..0xe000).contains(&point)
}

/// The size of these characters in UTF-8, or `None` if one is a surrogate.
pub(crate) fn utf8_size(points: impl IntoIterator<Item = u32>) -> Option<usize> {
    points.into_iter().map(|point| char::from_u32(point).map(char::len_utf8)).sum()
}

/// The code points of UTF-8 that Python wrote with `surrogatepass`, which no Rust string can hold.
pub(crate) fn surrogate_utf8(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunk_by(|_, next| next & 0xc0 == 0x80).map(|bytes| {
        let first = bytes[0] & (0x7f >> bytes[0].leading_ones().min(7));
        bytes[1..].iter().fold(first.into(), |point: u32, byte| point << 6 | u32::from(byte & 0x3f))
    })
}

/// How many bytes of UTF-8 are processed at once. This size fits in the processor's cache.
pub(crate) const CHUNK: usize = 64 * 1024;

/// Converts a decoder's output, or a slice of it that has only whole characters.
pub(crate) fn as_str(decoded: &[u8]) -> &str {
    str::from_utf8(decoded).expect("a decoder writes whole characters of UTF-8")
}
