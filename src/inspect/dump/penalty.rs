//! A penalty for how unlikely a reading is. Many layouts read the same bytes as some string, but in
//! a wrong layout the pointers, counts and flags have values that no real process would have.

use super::signs::{REFCOUNT_LIMIT, is_immortal_or_static_count};
use super::{Fault, Violation};
use crate::cpython::layout::*;
use crate::cpython::memory::PyObject;
use crate::text::Widest;

/// A field has a value that it has in no real process.
const IMPOSSIBLE: u32 = 10;
/// A broken invariant. It is not impossible, because the user may be debugging one.
const FAULTY: u32 = 6;
/// A dump made by the model has 0 where a real process has an address or a reference count.
const BLANK: u32 = 4;
const TRUNCATED: u32 = 3;
/// Valid, but uncommon.
const RARE: u32 = 2;

pub fn penalty(
    s: &PyObject,
    widest: Option<Widest>,
    faults: &[Fault],
    ends_with_dump: bool,
) -> u32 {
    let own = s.layout.values(s.structure).filter(|slot| !s.overlaps_free_list_pointer(slot));
    let known = own.filter_map(|it| Some((it.field, s.read(it).ok()?)));
    let fields: u32 = known.map(|(field, value)| of_field(s, field, value)).sum();
    let faults = faults.iter().map(|fault| match fault.violation {
        Violation::Truncated { size: 0x1000_0000.., .. } => FAULTY,
        Violation::Truncated { .. } => TRUNCATED,
        _ => FAULTY,
    });
    let has_only_nuls = widest.is_some_and(|it| it.point == 0) && !s.meta.is_singleton;
    let rarities = [
        // This counts twice, because a NULL pointer that is misread as characters looks the same.
        has_only_nuls,
        has_only_nuls,
        !ends_with_dump,
        s.get(Field::Compact) == Some(0),
        s.is_ready() && s.is_set(Field::Wstr) && !s.shares_data(Field::Wstr),
        s.target.rules.has_stray_static_bit()
            && s.head().bytes()[state_byte(s)] & s.head().mask(7) != 0,
    ];
    let is_old_patch = s.target.version() != s.target.version().latest_patch();
    let rare = rarities.into_iter().filter(|is_true| *is_true).count() as u32;
    fields + faults.sum::<u32>() + RARE * rare + u32::from(is_old_patch)
}

fn state_byte(s: &PyObject) -> usize {
    s.layout.state_bits[0].offset()
}

fn of_field(s: &PyObject, field: Field, value: i128) -> u32 {
    use Field::*;
    let rules = s.target.rules;
    let word = s.target.word() as i128;
    let is_address = |alignment| (1024..1 << 48).contains(&value) && value % alignment == 0;
    let is_small_count = (0..REFCOUNT_LIMIT).contains(&value);
    let is_plausible = match field {
        Type | Next | Prev if value == 0 => return BLANK,
        Refcnt if value == 0 && !rules.free_threaded => return BLANK,
        Type | Next | Prev => is_address(word),
        Data | Wstr => value == 0 || is_address(4),
        // A static string's UTF-8 has whatever alignment the linker gave it.
        Utf8 => value == 0 || is_address(if s.meta.is_static { 1 } else { 4 }),
        Tid => value == 0 || is_address(4),
        RefLocal if s.is_immortal() => true,
        Refcnt if s.is_immortal() => is_immortal_or_static_count(s, value),
        Refcnt if s.meta.is_static => (999_000_000..1_100_000_000).contains(&value),
        Refcnt | RefLocal => is_small_count,
        RefShared => (-(1 << 26)..1 << 26).contains(&value),
        Overflow | Reserved => value == 0,
        Mutex => value <= 3,
        Flags if rules.free_threaded => value & !STATIC_FLAG == 0,
        Flags => value & !(IMMORTAL_FLAG | STATIC_FLAG) == 0 && (value != 0) == s.is_immortal(),
        Interned if value > SSTATE_INTERNED_MORTAL => s.is_immortal(),
        _ => true,
    };
    if is_plausible { 0 } else { IMPOSSIBLE }
}
