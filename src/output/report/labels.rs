//! Short labels that distinguish results.

use super::subject;
use crate::cpython::memory::PyObject;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::text::preview;

/// The label of the button that shows this result.
pub fn label(inspection: &Inspection, targets: &[Target]) -> String {
    label_on(subject(inspection, both_ends), inspection.target, targets)
}

/// Adds the target to a label if there are several targets.
pub fn label_on(subject: String, target: Target, targets: &[Target]) -> String {
    match targets {
        [] | [_] => subject,
        _ => format!("{subject} on {}", Target::label(&[target], targets)),
    }
}

/// A preview with both ends of a long string, since strings with the same prefix often differ at
/// the end.
pub fn both_ends(s: &PyObject) -> String {
    let start = preview(s.points(), 16);
    let length = s.text().map_or(0, |text| text.len());
    let is_complete = start == preview(s.points(), 64);
    if is_complete || !s.is_ready() || length < 12 {
        return start;
    }
    let end = (length - 4..length).map(|index| s.stored_text().code_point_at(index));
    let first = start.chars().count().saturating_sub(7).min(length - 5);
    preview(s.points().take(first).chain(['…'.into()]).chain(end), 24)
}
