//! `PyUnicode_RichCompare`: what `==` and `<` test before they read a character.

use std::cmp::Ordering;

use crate::cpython::memory::Ref;

/// The test that decides `left == right`. The variants are in CPython's order. None uses the hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equality {
    SameObject,
    DifferentLengths {
        left: usize,
        right: usize,
    },
    /// Each string has the narrowest kind for its text, so equal strings have equal kinds.
    DifferentKinds {
        left: usize,
        right: usize,
    },
    /// `memcmp` of `size` bytes.
    ComparedBytes {
        size: usize,
        is_equal: bool,
    },
}

impl Equality {
    /// `unicode_compare_eq`.
    pub fn of(left: &Ref, right: &Ref) -> Equality {
        if left.is(right) {
            return Equality::SameObject;
        }
        left.with_text(|left| {
            right.with_text(|right| {
                if left.len() != right.len() {
                    Equality::DifferentLengths { left: left.len(), right: right.len() }
                } else if left.kind != right.kind {
                    Equality::DifferentKinds { left: left.kind, right: right.kind }
                } else {
                    let is_equal = left.bytes == right.bytes;
                    Equality::ComparedBytes { size: left.bytes.len(), is_equal }
                }
            })
        })
    }

    pub fn is_equal(self) -> bool {
        matches!(self, Equality::SameObject | Equality::ComparedBytes { is_equal: true, .. })
    }
}

/// What decides `left < right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    SameObject,
    /// The first index at which the code points differ, and those code points.
    DifferentPoints {
        index: usize,
        left: u32,
        right: u32,
    },
    /// One string is a prefix of the other, so the lengths decide.
    ByLength {
        left: usize,
        right: usize,
    },
}

impl Comparison {
    /// `unicode_compare`.
    pub fn of(left: &Ref, right: &Ref) -> Comparison {
        if left.is(right) {
            return Comparison::SameObject;
        }
        left.with_text(|left| {
            right.with_text(|right| {
                for (index, (left, right)) in left.points().zip(right.points()).enumerate() {
                    if left != right {
                        return Comparison::DifferentPoints { index, left, right };
                    }
                }
                Comparison::ByLength { left: left.len(), right: right.len() }
            })
        })
    }

    pub fn ordering(self) -> Ordering {
        match self {
            Comparison::SameObject => Ordering::Equal,
            Comparison::DifferentPoints { left, right, .. } => left.cmp(&right),
            Comparison::ByLength { left, right } => left.cmp(&right),
        }
    }
}
