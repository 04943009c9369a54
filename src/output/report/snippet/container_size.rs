//! A list of strings drawn to scale: its header, its pointers, and the strings that they point to.

use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, Segment};
use crate::output::report::rows::Role;
use crate::snippet::reasons::ContainerSize;
use crate::text::words::{commas, count};

/// No part is drawn longer than this many bytes.
const MAX_SEGMENT_SIZE: u64 = 120;

pub fn figure(size_summary: &ContainerSize) -> ScaleDiagram {
    let parts = size_summary.parts;
    let container = vec![
        Segment::new(Role::Cache, "GC links", parts.gc_header),
        Segment::new(Role::Object, "header", parts.header),
        Segment::new(Role::Field, "pointers", parts.content),
        Segment::new(Role::Padding, "unused", parts.spare),
    ];
    let mut strings: Vec<_> = size_summary
        .first
        .iter()
        .map(|(text, size)| Segment::new(Role::Data, text, *size))
        .collect();
    let shown: u64 = size_summary.first.iter().map(|(_, size)| size).sum();
    strings.push(Segment::new(
        Role::Data,
        format!("{} more", commas(size_summary.strings - size_summary.first.len())),
        size_summary.strings_size - shown,
    ));

    let row = |caption: String, segments: Vec<Segment>| {
        let segments =
            segments.into_iter().filter(|it| it.size > 0).map(|it| it.folded_to(MAX_SEGMENT_SIZE));
        ScaleBar { caption, segments: segments.collect() }
    };
    ScaleDiagram::of_bytes(vec![
        row(
            format!(
                "The {}, which getsizeof counts: {}",
                size_summary.type_name,
                count(parts.getsizeof(), "byte")
            ),
            container,
        ),
        row(
            format!(
                "The strings that it points to, which getsizeof does not count: {}",
                count(size_summary.strings_size, "byte")
            ),
            strings,
        ),
    ])
}
