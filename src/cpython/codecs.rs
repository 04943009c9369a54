//! Between `str` and `bytes`: UTF-8, Latin-1 and ASCII.

use super::{CPython, Stop};
use crate::Exception;
use crate::layout::Field;
use crate::memory::{BlockName, PyObject, Ref, Sizes};
use crate::text::{Class, hex_escape, is_surrogate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Utf8,
    Latin1,
    Ascii,
}

/// What the UTF-8 decoder's writer went through.
#[derive(Clone, Debug)]
pub struct Writing {
    /// The characters that it made room for.
    pub room: usize,
    /// The class of each object that it allocated in turn.
    pub classes: Vec<Class>,
}

impl Codec {
    pub fn named(name: &str) -> Option<Codec> {
        match &name.to_ascii_lowercase().replace(['_', ' '], "-")[..] {
            "utf-8" | "utf8" => Some(Codec::Utf8),
            "latin-1" | "latin1" | "iso-8859-1" | "iso8859-1" => Some(Codec::Latin1),
            "ascii" | "us-ascii" => Some(Codec::Ascii),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        ["utf-8", "latin-1", "ascii"][self as usize]
    }

    fn refuses(self, point: u32) -> bool {
        [is_surrogate(point), point > 0xff, point > 0x7f][self as usize]
    }

    /// `s.encode()`, which leaves the UTF-8 cache as it is.
    pub fn encode(self, s: &PyObject) -> Result<Vec<u8>, Exception> {
        self.check(s)?;
        Ok(match self {
            Codec::Utf8 => s.points().filter_map(char::from_u32).collect::<String>().into(),
            _ => s.points().map(|point| point as u8).collect(),
        })
    }

    /// Raises for the first run of characters that have no form in this encoding.
    pub fn check(self, s: &PyObject) -> Result<(), Exception> {
        let refused = s.points().enumerate().find(|(_, point)| self.refuses(*point));
        let Some((first, point)) = refused else { return Ok(()) };
        let run = s.points().skip(first).take_while(|point| self.refuses(*point)).count();
        let culprit = if run > 1 && s.target.rules.encode_error_spans_surrogates {
            format!("characters in position {first}-{}", first + run - 1)
        } else {
            format!("character '{}' in position {first}", hex_escape(point))
        };
        let why =
            ["surrogates not allowed", "ordinal not in range(256)", "ordinal not in range(128)"];
        let message =
            format!("'{}' codec can't encode {culprit}: {}", self.name(), why[self as usize]);
        Err(Exception::new("UnicodeEncodeError", message))
    }

    fn code_points(self, bytes: &[u8]) -> Result<Vec<u32>, Exception> {
        let (at, size, why) = match (self, str::from_utf8(bytes)) {
            (Codec::Utf8, Ok(text)) => return Ok(text.chars().map(u32::from).collect()),
            (Codec::Utf8, Err(error)) => match (error.valid_up_to(), error.error_len()) {
                (at, None) => (at, bytes.len() - at, "unexpected end of data"),
                (at, _) if !(0xc2..=0xf4).contains(&bytes[at]) => (at, 1, "invalid start byte"),
                (at, Some(size)) => (at, size, "invalid continuation byte"),
            },
            _ => match bytes.iter().position(|byte| self.refuses((*byte).into())) {
                Some(at) => (at, 1, "ordinal not in range(128)"),
                None => return Ok(bytes.iter().map(|byte| u32::from(*byte)).collect()),
            },
        };
        let culprit = match size {
            1 => format!("byte {:#04x} in position {at}", bytes[at]),
            _ => format!("bytes in position {at}-{}", at + size - 1),
        };
        let message = format!("'{}' codec can't decode {culprit}: {why}", self.name());
        Err(Exception::new("UnicodeDecodeError", message))
    }
}

impl CPython<'_> {
    /// `bytes.decode()`. Only UTF-8 beyond ASCII needs a writer, since nothing else hides its size.
    pub fn decode(&mut self, bytes: &[u8], codec: Codec) -> Result<(Ref, Option<Writing>), Stop> {
        let text = codec.code_points(bytes)?;
        if text.len() == bytes.len() || matches!(text[..], [0..=255]) {
            return Ok((self.runtime(&text)?, None));
        }

        // The writer starts narrow. Each wider character makes it start again in a new object.
        let counts_first = self.target.rules.decoder_counts_first;
        let room = if counts_first { text.len() } else { bytes.len() };
        let mut classes = Vec::from_iter((!counts_first).then_some(Class::Ascii));
        for class in text.iter().map(|point| Class::of(*point)) {
            classes.extend((class > *classes.last().unwrap_or(&Class::Ascii)).then_some(class));
        }
        let widest = classes[classes.len() - 1];
        let s = self.unicode_new(room as i128, widest.maxchar())?;
        self.fill(&s, text.iter().copied());
        if room > text.len() {
            shrink(&mut s.edit(), text.len());
        }
        Ok((s, Some(Writing { room, classes })))
    }
}

/// `resize_compact`. The allocator may leave the string in the larger block.
fn shrink(s: &mut PyObject, length: usize) {
    let block = Sizes::object_block(s);
    s.resize_buffer(BlockName::Object, length);
    s.set(Field::Length, length);
    if s.shares_data(Field::Wstr) {
        s.set(Field::WstrLength, length);
    }
    s.reallocate(block);
}
