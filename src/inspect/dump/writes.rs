//! The faults of a string that was allocated with `PyUnicode_New` and then filled by the caller.
//!
//! The intended text is known here, so each fault can name the correct call.

use super::assertions;
use super::diagnosis::not_ascii;
use super::invariants::{Fault, Violation};
use crate::cpython::layout::Field;
use crate::cpython::memory::PyObject;
use crate::text::{Class, Widest};

pub fn faults_of_write(s: &PyObject, text: &[u32]) -> Vec<Fault> {
    let size = s.length();
    let max_stored = assertions::max_stored_value(s);
    let stored: Vec<u32> = text.iter().take(size).map(|point| point & max_stored).collect();
    let widest = Widest::of(text.iter().copied()).map_or(0, |it| it.point);

    let mut faults = Vec::new();
    if size == 0 {
        // The result is the empty singleton, whatever maxchar is.
    } else if let Some(index) = text.iter().position(|point| *point > max_stored) {
        let point = text[index];
        let count = text.iter().filter(|point| **point > max_stored).count();
        let violation =
            Violation::NarrowedByWrite { point, stored: point & max_stored, count, widest };
        faults.push(Fault::at_character(s, index.min(size), violation));
    } else if Class::of(widest) > s.class() {
        faults.extend(not_ascii(s, &text.iter().map(|point| *point as u8).collect::<Vec<_>>()));
    } else if Class::of(widest) < s.class() && text.len() >= size {
        faults.push(match s.class() {
            Class::Latin1 => Fault::at_field(s, Field::Ascii, Violation::AsciiFlagMissing),
            _ => {
                Fault::at_field(s, Field::Kind, Violation::NotNarrowest { kind: s.kind(), widest })
            }
        });
    }

    if text.len() < size {
        let count = size - text.len();
        let violation =
            Violation::Unwritten { index: text.len(), count, is_at_end: true, filler: None };
        faults.push(Fault::at_character(s, text.len(), violation));
    } else if text.len() > size {
        let violation = Violation::WrittenPastEnd { size, length: text.len(), widest };
        let mut fault = Fault::at_character(s, size, violation);
        fault.assertion =
            (text[size] & max_stored != 0).then(|| assertions::terminator(&s.target.rules));
        faults.push(fault);
    }

    // A debug build checks the characters that are stored, and checks them before the terminator.
    let unwritten = (text.len() < size).then_some(max_stored);
    let maxchar = stored.iter().copied().chain(unwritten).max().unwrap_or(0);
    if let Some(first) = faults.first_mut() {
        let content = assertions::of_content(s, maxchar);
        if content.is_some() || !matches!(first.violation, Violation::WrittenPastEnd { .. }) {
            first.assertion = content;
        }
    }
    faults
}
