//! Signs that a dump is not of a live `str`, but of a freed block or of another type.

use super::invariants::state_faults;
use crate::cpython::layout::{Field, Layout, Struct};
use crate::cpython::memory::{PyObject, integer};
use crate::cpython::targets::{Immortality, Target};

/// A plausible reference count is below this, unless the object is immortal or static.
pub const REFCOUNT_LIMIT: i128 = 1 << 24;

/// An allocator keeps its free blocks in a list, whose link overwrites the reference count.
/// `malloc` may also write a random key over the type.
pub fn looks_freed(s: &PyObject) -> bool {
    // A dump made by the model has 0 for the type, and for a reference count that is unknown.
    let Some(type_address @ 1..) = s.get(Field::Type) else { return false };
    // Freeing does not change the state, so a block with an invalid state held no `str` of this
    // layout.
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
    let is_link =
        (REFCOUNT_LIMIT..1 << 48).contains(&word) && !is_immortal_or_static_count(s, word);
    let has_key = (256..REFCOUNT_LIMIT).contains(&word) && type_address >= 1 << 48;
    word == 0 || is_link || has_key
}

/// Whether this is the reference count of an immortal or static string. It need not be exact: an
/// extension that was built for an older release still increments and decrements it.
pub fn is_immortal_or_static_count(s: &PyObject, count: i128) -> bool {
    let usual: &[i128] = match (s.target.rules.immortality, s.target.word()) {
        (Immortality::None, _) if s.target.rules.singletons_are_static => &[999_999_999],
        (Immortality::None, _) => &[],
        (Immortality::Flagged, 8) => &[0xc000_0000],
        (Immortality::Flagged, _) => &[0x5000_0000, 0x7000_0000],
        (_, 8) => &[0xffff_ffff],
        _ => &[0x3fff_ffff],
    };
    usual.iter().any(|usual| (count - usual).abs() < REFCOUNT_LIMIT)
}

/// The debug allocator fills a block that it frees with `dd`, or before 3.7.4 with `db`.
pub fn find_freed_filler(bytes: &[u8]) -> Option<u8> {
    // A free-threaded build then writes over the first three words, so those can't be relied on.
    let mut ranges = [bytes.get(..16), bytes.get(24..48)].into_iter().flatten();
    ranges
        .find(|range| matches!(range[0], 0xdd | 0xdb) && range.iter().all(|it| *it == range[0]))
        .map(|it| it[0])
}

/// A real object has a type, and a dump made by the model has 0 for both the type and the thread.
pub fn has_thread_but_no_type(s: &PyObject) -> bool {
    s.get(Field::Type) == Some(0) && s.get(Field::Tid).is_some_and(|thread| thread != 0)
}

/// A `bytes` has its data where a `str` has its state, so its first byte can look like a valid
/// state.
pub fn looks_like_bytes_object(bytes: &[u8], target: &Target) -> bool {
    let layout = Layout::of_bytes(target);
    let fits = || {
        let slot = layout.slot(Struct::Bytes, Field::Size)?;
        let size =
            integer(bytes.get(slot.offset()..)?.get(..slot.size())?, target.machine().big_endian);
        let data = bytes.get(layout.size_of(Struct::Bytes)..)?;
        // Under the debug allocator, the padding after the state of a str is all fill bytes.
        let is_padding = data.get(2..8)?.iter().all(|byte| *byte == target.rules.debug_filler);
        Some(size >= 8 && !is_padding && data.iter().position(|byte| *byte == 0)? as u64 == size)
    };
    fits() == Some(true)
}
