//! The facts that every view of a string starts with.

use crate::cpython::layout::Struct;
use crate::cpython::memory::{PyObject, Sizes};
use crate::text::{Widest, utf8_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    pub structure: Struct,
    pub kind: usize,
    pub widest: Option<Widest>,
    /// The index and code point of the first character that needs the string's class.
    pub first_widest: Option<(usize, u32)>,
    /// The size of the text in UTF-8, or `None` if the text has a surrogate.
    pub utf8: Option<usize>,
    pub sizes: Sizes,
}

impl Facts {
    pub fn of(s: &PyObject) -> Facts {
        Facts {
            structure: s.structure,
            kind: s.kind(),
            widest: s.widest(),
            first_widest: s.first_widest(),
            utf8: s.text().and_then(|text| utf8_size(text.points())),
            sizes: Sizes::of(s),
        }
    }
}
