//! The buffers in which a writer builds a string, drawn to one scale.

use super::diagrams::{ScaleBar, ScaleDiagram, Segment, SequenceStep};
use super::rows::Role;
use super::{Element, Page, subject};
use crate::cpython::targets::Target;
use crate::cpython::{BufferAction, BufferChange, Event, TracedEvent};
use crate::inspect::inspection::Inspection;
use crate::output::view::View;
use crate::text::words::{commas, count};
use crate::text::{cell_label, preview};

/// A buffer shows its characters only if it has at most this many.
const MAX_CELLS: usize = 24;

/// What has happened to a writer's buffers so far.
#[derive(Clone, Default, PartialEq)]
pub struct BufferHistory {
    changes: Vec<BufferChange>,
    /// The number of characters written, and the first of them.
    written: usize,
    start: Vec<u32>,
    is_finished: bool,
}

impl BufferHistory {
    /// The history of a finished string, whose text begins with `start`.
    pub fn finished(changes: &[BufferChange], start: impl Iterator<Item = u32>) -> BufferHistory {
        BufferHistory {
            changes: changes.to_vec(),
            written: changes.last().map_or(0, |change| change.buffer.capacity),
            start: start.take(MAX_CELLS).collect(),
            is_finished: true,
        }
    }

    pub fn of(events: &[TracedEvent]) -> BufferHistory {
        let mut history = BufferHistory::default();
        events.iter().for_each(|traced| history.on_event(&traced.event));
        history
    }

    pub fn on_event(&mut self, event: &Event) {
        use BufferAction::{Finished, FreedForSingleton, Shrunk};
        match event {
            Event::Buffer(change) => {
                self.changes.push(*change);
                self.is_finished =
                    matches!(change.action, Shrunk { .. } | Finished | FreedForSingleton);
            }
            Event::Decoded { indices, start, .. } | Event::CopiedAscii { indices, start } => {
                self.written = indices.end;
                self.start.extend(start);
                self.is_finished = matches!(event, Event::CopiedAscii { .. });
            }
            _ => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    fn calls(&self) -> usize {
        let calls = |change: &BufferChange| match change.action {
            BufferAction::Widened { .. } => 2,
            BufferAction::Finished => 0,
            _ => 1,
        };
        self.changes.iter().map(calls).sum()
    }

    pub fn summary(&self) -> String {
        let widenings =
            self.changes.iter().filter(|it| matches!(it.action, BufferAction::Widened { .. }));
        let copies = match widenings.map(|change| change.written).sum() {
            0usize => String::new(),
            copied => format!(", and widening copies {} in total", count(copied, "character")),
        };
        format!("That takes {}{copies}.", count(self.calls(), "allocator call"))
    }

    /// Adds one bar for each `malloc` and each `realloc`.
    fn draw(&self, diagram: &mut ScaleDiagram, mut heading: Option<String>) {
        use BufferAction::*;
        for (index, change) in self.changes.iter().enumerate() {
            let call = match change.action {
                Finished | FreedForSingleton => continue,
                Grew { .. } | Shrunk { .. } => "realloc",
                _ => "malloc",
            };
            let next = self.changes.get(index + 1);
            let written = next.map_or(self.written, |next| next.written);
            let next_action = next.map(|next| next.action);
            let is_result = self.is_finished && matches!(next_action, None | Some(Finished));
            let outcome = match next_action {
                _ if is_result => format!("the result, in a block of {}", block_size(change)),
                Some(Widened { .. }) if written == 0 => "too narrow, so freed".into(),
                Some(Widened { .. }) => "too narrow: copied, then freed".into(),
                Some(Grew { .. }) => "too short, so it grows".into(),
                Some(Shrunk { .. }) => "too long, so it shrinks".into(),
                Some(FreedForSingleton) => "freed, for the singleton".into(),
                _ => "being written".into(),
            };
            let buffer = change.buffer;
            diagram.sequence.push(SequenceStep {
                heading: heading.take(),
                call: format!("{call} {}", commas(buffer.request)),
                outcome,
                kept_share: change.written as f64 / written.max(1) as f64,
                is_freed: matches!(next_action, Some(Widened { .. } | FreedForSingleton)),
                is_result,
            });
            let class = buffer.class.name();
            diagram.rows.push(ScaleBar {
                caption: format!(
                    "{class}, {} of {} written",
                    commas(written),
                    commas(buffer.capacity)
                ),
                segments: self.segments(change, written),
            });
        }
    }

    fn segments(&self, change: &BufferChange, written: usize) -> Vec<Segment> {
        let buffer = change.buffer;
        let kind = buffer.class.kind();
        let segment = |role, label, size: usize| Segment::new(role, label, size as u64);
        let shown = self.start.get(..written).filter(|_| written <= MAX_CELLS).unwrap_or_default();
        let cells = shown.iter().map(|point| cell_label(*point)).collect();
        let segments = [
            segment(Role::Object, "header", buffer.header_size),
            Segment { cells, ..segment(Role::Data, "written", written * kind) },
            segment(Role::Padding, "spare", (buffer.capacity - written) * kind),
            segment(Role::Terminator, "terminator", kind),
        ];
        segments.into_iter().filter(|segment| segment.size > 0).collect()
    }
}

fn block_size(change: &BufferChange) -> String {
    let block = change.buffer.block;
    format!("{}{}", if block.is_estimate { "~" } else { "" }, commas(block.bytes))
}

pub fn diagram(history: &BufferHistory) -> ScaleDiagram {
    let mut diagram = ScaleDiagram::of_bytes(Vec::new());
    history.draw(&mut diagram, None);
    diagram
}

/// The buffers of several results, for a page that compares them.
#[derive(Default)]
pub struct BufferComparison {
    entries: Vec<Entry>,
    targets: Vec<Target>,
}

/// One string, and the targets that build it in the same way.
struct Entry {
    subject: String,
    targets: Vec<Target>,
    history: BufferHistory,
}

impl BufferComparison {
    /// More entries than this are left out.
    const MAX_ENTRIES: usize = 12;

    /// Returns whether the result has any buffers.
    pub fn add(&mut self, inspection: &Inspection) -> bool {
        let history = BufferHistory::of(inspection.explanation().unwrap_or_default());
        if history.is_empty() {
            return false;
        }
        let subject = subject(inspection, |s| preview(s.points(), 16));
        let target = inspection.target;
        if !self.targets.contains(&target) {
            self.targets.push(target);
        }
        let has_space = self.entries.len() < Self::MAX_ENTRIES;
        match self.entries.iter_mut().find(|it| it.subject == subject && it.history == history) {
            Some(entry) => entry.targets.push(target),
            None if has_space => {
                self.entries.push(Entry { subject, targets: vec![target], history })
            }
            None => {}
        }
        true
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn page(&self, view: &View) -> Page<'static> {
        let Some(first) = self.entries.first() else { return Vec::new() };
        let is_one_string = self.entries.iter().all(|entry| entry.subject == first.subject);
        let name = |entry: &Entry| {
            let releases = Target::label(&entry.targets, &self.targets);
            match (is_one_string, self.targets.len()) {
                (true, _) => format!("CPython {releases}"),
                (false, 1) => entry.subject.clone(),
                (false, _) => format!("{} on {releases}", entry.subject),
            }
        };
        let mut diagram = ScaleDiagram::of_bytes(Vec::new());
        for entry in &self.entries {
            let heading =
                format!("{}: {}", name(entry), count(entry.history.calls(), "allocator call"));
            entry.history.draw(&mut diagram, Some(heading));
        }
        let subject = if is_one_string { first.subject.clone() } else { "each string".into() };
        let title =
            format!("The decoder's buffers for {subject} on {}", view.name_of(&self.targets));
        vec![Element::Title(title), Element::ScaleDiagram(diagram)]
    }
}
