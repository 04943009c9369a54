//! One text, counted and normalised in each of the usual ways.

use crate::cpython::memory::{PyObject, bytes_size, compact_size};
use crate::inspect::recipe::Recipe;
use crate::text::unicode::NormalForm;
use crate::text::{Class, Text, grapheme_lengths, utf8_size};

pub struct Forms {
    /// How many code points each grapheme has.
    pub graphemes: Vec<usize>,
    pub code_points: usize,
    pub utf16_units: usize,
    /// The size of the text in UTF-8, and of a `bytes` that holds it. `None` with a surrogate.
    pub utf8: Option<(usize, u64)>,
    pub nfc: Normal,
    pub nfd: Normal,
}

pub struct Normal {
    pub points: Vec<u32>,
    pub getsizeof: u64,
}

impl Forms {
    /// `None` if the characters are unwritten, or are not in the dump.
    pub fn of(s: &PyObject) -> Option<Forms> {
        let points: Vec<u32> = s.text()?.points().collect();
        let utf8 = utf8_size(points.iter().copied());
        Some(Forms {
            graphemes: grapheme_lengths(&points),
            code_points: points.len(),
            utf16_units: points.iter().map(|point| if *point > 0xffff { 2 } else { 1 }).sum(),
            utf8: utf8.map(|size| (size, bytes_size(&s.layout, &s.target, size as u64))),
            nfc: Normal::of(s, &points, NormalForm::Nfc),
            nfd: Normal::of(s, &points, NormalForm::Nfd),
        })
    }
}

impl Normal {
    fn of(s: &PyObject, text: &[u32], form: NormalForm) -> Normal {
        let points = s.target.rules.unicode.normalize(text, form);
        // The shortest strings may be singletons, which can come with a cache.
        let built = |point| {
            Recipe::new(Text::from_code_points(vec![point]).ok()?)
                .inspect(s.target)
                .ok()?
                .getsizeof()
        };
        let class = Class::of(points.iter().copied().max().unwrap_or(0));
        let getsizeof = if let [only] = points[..] { built(only) } else { None };
        let getsizeof = getsizeof.unwrap_or(compact_size(&s.layout, class, points.len() as u64));
        Normal { points, getsizeof }
    }
}

/// An encoding that has a form for every character except the surrogates.
#[derive(Clone, Copy)]
pub enum Utf {
    Eight,
    SixteenLe,
    ThirtyTwoLe,
}

impl Utf {
    pub const ALL: [Utf; 3] = [Utf::Eight, Utf::SixteenLe, Utf::ThirtyTwoLe];

    pub fn encode(self, point: u32) -> Option<Vec<u8>> {
        let text = char::from_u32(point)?.to_string();
        Some(match self {
            Utf::Eight => text.into_bytes(),
            Utf::SixteenLe => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Utf::ThirtyTwoLe => point.to_le_bytes().into(),
        })
    }
}
