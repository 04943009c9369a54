//! The cause behind a character that does not fit its string.
//!
//! A byte above 7f in an ASCII string can mean a wrong `maxchar`. It can also be UTF-8 that was
//! copied in, or a character that was never written. A larger `maxchar` would only hide those two.

use std::ops::Range;

use super::assertions::max_stored_value;
use super::invariants::{Fault, Violation};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{PyObject, integer};
use crate::text::Class;

/// Replaces the faults about the width of the characters with their cause, where the bytes show it.
pub fn diagnose(s: &PyObject, mut faults: Vec<Fault>) -> Vec<Fault> {
    let is_readable = |fault: &Fault| fault.violation.is_about_characters();
    if s.structure == Struct::Unicode || s.text().is_none() || !faults.iter().all(is_readable) {
        return faults;
    }
    let is_too_wide = faults
        .iter()
        .any(|it| matches!(it.violation, Violation::NotAscii(_) | Violation::AboveMaxCodePoint(_)));

    let mut causes = Vec::new();
    let mut written = s.length();
    if let Some((run, filler)) = unwritten_run(s, is_too_wide) {
        let violation = Violation::Unwritten {
            index: run.start,
            count: run.len(),
            is_at_end: run.end == s.length(),
            filler: Some(filler),
        };
        causes.push(Fault::at_character(s, run.start, violation));
        written = run.start;
    }
    if s.class() == Class::Ascii
        && let Some(cause) = not_ascii(s, &s.data()[..written])
    {
        causes.insert(0, cause);
    }
    if !causes.is_empty() {
        faults.retain(|fault| !fault.violation.is_about_width());
        faults.splice(0..0, causes);
    }
    faults
}

/// The fault of the first byte above 7f among the `written` bytes of an ASCII string.
pub fn not_ascii(s: &PyObject, written: &[u8]) -> Option<Fault> {
    let index = written.iter().position(|byte| !byte.is_ascii())?;
    // The last UTF-8 sequence may be incomplete, if the size was the number of characters.
    let valid = match str::from_utf8(written) {
        Ok(text) => text,
        Err(error) if error.error_len().is_none() => {
            str::from_utf8(&written[..error.valid_up_to()]).unwrap_or_default()
        }
        Err(_) => "",
    };
    let violation = match valid.chars().find(|c| !c.is_ascii()) {
        Some(first) => Violation::Utf8InAscii { first },
        None => Violation::NotAscii(written[index].into()),
    };
    Some(Fault::at_character(s, index, violation))
}

/// The longest run of characters that hold only a fill byte, if it is unlikely to be text.
fn unwritten_run(s: &PyObject, is_too_wide: bool) -> Option<(Range<usize>, u8)> {
    let allocator_filler = s.target.rules.debug_filler;
    let has_debug_allocator = has_filled_padding(s, allocator_filler);
    let mut runs = Vec::new();
    for filler in [allocator_filler, max_stored_value(s) as u8] {
        let run = longest_run(s, integer(&[filler; 4][..s.kind()], false) as u32);
        // In Latin-1, cd is 'Í' and ff is 'ÿ'. One of them alone is more often a real letter.
        let min_length = match (is_too_wide, has_debug_allocator) {
            (true, _) if s.kind() == 4 => 1,
            (true, true) => 1,
            (true, false) | (false, true) => 2,
            (false, false) if filler == allocator_filler => 4,
            (false, false) => continue,
        };
        if run.len() >= min_length {
            runs.push((run, filler));
        }
    }
    runs.into_iter().max_by_key(|(run, _)| run.len())
}

/// CPython never writes the last byte of `state`, so under the debug allocator it has the filler.
fn has_filled_padding(s: &PyObject, filler: u8) -> bool {
    s.slot(Field::State)
        .is_some_and(|state| s.head().bytes()[state.offset() + state.size() - 1] == filler)
}

fn longest_run(s: &PyObject, value: u32) -> Range<usize> {
    let mut longest = 0..0;
    let mut start = 0;
    for (index, point) in s.points().enumerate() {
        if point != value {
            start = index + 1;
        } else if index + 1 - start >= longest.len() {
            longest = start..index + 1;
        }
    }
    longest
}
