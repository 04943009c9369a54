//! Short names by which a reader tells results apart.

use super::subject;
use crate::cpython::memory::PyObject;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::text::preview;

/// What tells one result from the others, on the button that shows it.
pub fn label(inspection: &Inspection, targets: &[Target]) -> String {
    let subject = subject(inspection, both_ends);
    match targets {
        [] | [_] => subject,
        _ => format!("{subject} on {}", Target::label(&[inspection.target], targets)),
    }
}

/// Strings that begin alike often end otherwise.
pub fn both_ends(s: &PyObject) -> String {
    let start = preview(s.points(), 16);
    let length = s.text().map_or(0, |text| text.len());
    if !start[..start.len() - 1].ends_with('…') || !s.is_ready() || length < 12 {
        return start;
    }
    let end = (length - 4..length).map(|index| s.point_at(index));
    let first = start.chars().count().saturating_sub(7).min(length - 5);
    preview(s.points().take(first).chain(['…'.into()]).chain(end), 24)
}
