//! A list of strings to scale: its header, its pointers, and the strings that they lead to.

use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, Segment};
use crate::output::report::rows::Role;
use crate::snippet::reasons::Holder;
use crate::text::words::{commas, count};

/// No part is drawn longer than this many bytes.
const FOLD_ABOVE: u64 = 120;

pub fn figure(holder: &Holder) -> ScaleDiagram {
    let footprint = holder.footprint;
    let own = vec![
        Segment::new(Role::Cache, "GC links", footprint.links),
        Segment::new(Role::Object, "header", footprint.header),
        Segment::new(Role::Field, "pointers", footprint.content),
        Segment::new(Role::Padding, "spare", footprint.spare),
    ];
    let mut strings: Vec<_> =
        holder.first.iter().map(|(text, size)| Segment::new(Role::Data, text, *size)).collect();
    let shown: u64 = holder.first.iter().map(|(_, size)| size).sum();
    strings.push(Segment::new(
        Role::Data,
        format!("{} more", commas(holder.strings - holder.first.len())),
        holder.held - shown,
    ));

    let row = |caption: String, segments: Vec<Segment>| {
        let segments =
            segments.into_iter().filter(|it| it.size > 0).map(|it| it.folded_to(FOLD_ABOVE));
        ScaleBar { caption, segments: segments.collect() }
    };
    ScaleDiagram::of_bytes(vec![
        row(
            format!(
                "The {}, which getsizeof counts: {}",
                holder.type_name,
                count(footprint.getsizeof(), "byte")
            ),
            own,
        ),
        row(
            format!(
                "The strings that it points to, which getsizeof leaves out: {}",
                count(holder.held, "byte")
            ),
            strings,
        ),
    ])
}
