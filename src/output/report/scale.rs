//! A string as segments for a scale diagram.

use super::diagrams::Segment;
use super::rows::{Role, label_of};
use crate::cpython::memory::{PyObject, Sizes};
use crate::output::view::Part;
use crate::text;

/// No part is drawn longer than this many bytes, or the header would be too small to read.
pub const MAX_DRAWN_BYTES: u64 = 96;

/// The whole string, with the header as one segment.
pub fn outline(s: &PyObject) -> Vec<Segment> {
    let sizes = Sizes::of(s);
    let header = Segment::new(Role::Object, "header", sizes.preheader + sizes.header)
        .with_part(Part::Header);
    [header].into_iter().chain(after_header(s)).collect()
}

/// The whole string, with a segment for each field of the header.
pub fn detailed(s: &PyObject) -> Vec<Segment> {
    let before = Sizes::of(s).preheader;
    let before = (before > 0).then(|| Segment::new(Role::Object, "before the object", before));
    before.into_iter().chain(fields(s)).chain(after_header(s)).collect()
}

pub fn fields(s: &PyObject) -> Vec<Segment> {
    let members = s.layout.members(s.structure);
    members
        .map(|slot| {
            Segment::new(Role::of(slot), label_of(slot), slot.size() as u64)
                .with_part(Part::Field(slot.field))
        })
        .collect()
}

/// The data and its terminator.
pub fn characters(s: &PyObject) -> [Segment; 2] {
    let sizes = Sizes::of(s);
    let mut data = Segment::new(Role::Data, "data", sizes.data)
        .with_part(Part::Data)
        .folded_to(MAX_DRAWN_BYTES);
    if sizes.data <= MAX_DRAWN_BYTES && s.is_ready() && !s.is_bytes() {
        data.cells = s.points().map(text::cell_label).collect();
    }
    [data, Segment::new(Role::Terminator, "terminator", sizes.terminator)]
}

fn after_header(s: &PyObject) -> Vec<Segment> {
    let sizes = Sizes::of(s);
    let caches = [("utf8 block", sizes.utf8), ("wstr block", sizes.wstr)];
    let caches = caches
        .map(|(label, size)| Segment::new(Role::Cache, label, size).folded_to(MAX_DRAWN_BYTES));
    characters(s).into_iter().chain(caches).filter(|part| part.size > 0).collect()
}
