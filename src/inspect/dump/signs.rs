//! Signs that a dump is of no living `str`: of a freed block, or of another type.

use super::invariants::state_faults;
use crate::cpython::layout::{Field, Layout, Struct};
use crate::cpython::memory::{PyObject, integer};
use crate::cpython::targets::{Immortality, Target};

/// No object has so many references, unless it is immortal or static.
pub const MANY_REFERENCES: i128 = 1 << 24;

/// An allocator keeps its free blocks in a list, whose link takes the place of the count. `malloc`
/// may write a random key over the type too.
pub fn looks_freed(s: &PyObject) -> bool {
    // The model's own bytes have 0 for the type, and for a count that varies.
    let Some(type_address @ 1..) = s.get(Field::Type) else { return false };
    // Freeing leaves the state alone, so a block without a sound one held no `str` of this layout.
    if s.get(Field::Kind).is_some() && !state_faults(s).is_empty() {
        return false;
    }
    if s.target.rules.free_threaded {
        let others = s.get(Field::RefShared).unwrap_or(0) >> 2;
        return s.get(Field::RefLocal) == Some(0) && others == 0;
    }
    let size = s.target.word();
    let start = s.slot(Field::Type).map_or(size, |slot| slot.offset()) - size;
    let word = &s.head().bytes()[start..start + size];
    let word = i128::from(integer(word, s.target.machine().big_endian));
    let is_link = (MANY_REFERENCES..1 << 48).contains(&word) && !is_count_of_a_shared(s, word);
    let has_key = (256..MANY_REFERENCES).contains(&word) && type_address >= 1 << 48;
    word == 0 || is_link || has_key
}

/// The count of an immortal or a static string, which an old extension may have moved a little.
pub fn is_count_of_a_shared(s: &PyObject, count: i128) -> bool {
    let usual: &[i128] = match (s.target.rules.immortality, s.target.word()) {
        (Immortality::None, _) if s.target.rules.singletons_are_static => &[999_999_999],
        (Immortality::None, _) => &[],
        (Immortality::Flagged, 8) => &[0xc000_0000],
        (Immortality::Flagged, _) => &[0x5000_0000, 0x7000_0000],
        (_, 8) => &[0xffff_ffff],
        _ => &[0x3fff_ffff],
    };
    usual.iter().any(|usual| (count - usual).abs() < MANY_REFERENCES)
}

/// The debug allocator fills a block that it frees with `dd`, or before 3.7.4 with `db`.
pub fn debug_filler(bytes: &[u8]) -> Option<u8> {
    // A free-threaded build then writes over the first three words, so those can't be relied on.
    let mut stretches = [bytes.get(..16), bytes.get(24..48)].into_iter().flatten();
    stretches
        .find(|stretch| {
            matches!(stretch[0], 0xdd | 0xdb) && stretch.iter().all(|it| *it == stretch[0])
        })
        .map(|it| it[0])
}

/// A `bytes` has its data where a `str` has its state, so its first letter can pass for one.
pub fn fits_bytes(bytes: &[u8], target: &Target) -> bool {
    let layout = Layout::of_bytes(target);
    let fits = || {
        let slot = layout.slot(Struct::Bytes, Field::Size)?;
        let size =
            integer(bytes.get(slot.offset()..)?.get(..slot.size())?, target.machine().big_endian);
        let data = bytes.get(layout.size_of(Struct::Bytes)..)?;
        Some(size >= 8 && data.iter().position(|byte| *byte == 0)? as u64 == size)
    };
    fits() == Some(true)
}
