//! The buffers in which a writer builds a string, drawn to one scale.

use super::diagrams::{BarState, ScaleBar, ScaleDiagram, Segment, SequenceStep};
use super::rows::Role;
use super::{BoxRow, Element, LabelledBox, Page, subject};
use crate::cpython::layout::Struct;
use crate::cpython::targets::Target;
use crate::cpython::{BufferAction, BufferChange, Event, PendingWrite, TracedEvent};
use crate::inspect::inspection::Inspection;
use crate::output::view::View;
use crate::text::words::{and, commas, count, spaced_hex};
use crate::text::{Class, cell_label, describe, glyph, preview};

/// A buffer shows its characters only if it has at most this many.
const MAX_CELLS: usize = 24;
/// The maximum number of characters shown from the decoder's input.
const MAX_INPUT_CHARACTERS: usize = 8;

/// What has happened to a writer's buffers so far.
#[derive(Clone, Default, PartialEq)]
pub struct BufferHistory {
    changes: Vec<BufferChange>,
    /// The number of characters written.
    written: usize,
    /// The first characters of the text.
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
            Event::Decoded { indices, start, .. } | Event::CopiedAscii { indices, start, .. } => {
                self.written = indices.end;
                self.start.extend(start);
                self.is_finished = matches!(event, Event::CopiedAscii { is_whole: true, .. });
            }
            _ => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Such as `5 allocator calls (3 malloc and 2 free)`.
    fn calls_in_words(&self) -> String {
        use BufferAction::*;
        let (mut mallocs, mut reallocs, mut frees) = (0_usize, 0, 0);
        for change in &self.changes {
            match change.action {
                AllocatedForUtf8 { .. } | Allocated { .. } => mallocs += 1,
                Widened { .. } => (mallocs, frees) = (mallocs + 1, frees + 1),
                Grew { .. } | Shrunk { .. } => reallocs += 1,
                FreedForSingleton => frees += 1,
                Finished => {}
            }
        }
        let total = count(mallocs + reallocs + frees, "allocator call");
        if reallocs + frees == 0 {
            return total;
        }
        let counts = [(mallocs, "malloc"), (frees, "free"), (reallocs, "realloc")].into_iter();
        let counts =
            counts.filter(|(calls, _)| *calls > 0).map(|(calls, name)| format!("{calls} {name}"));
        format!("{total} ({})", and(counts))
    }

    /// The cost of widening, as the end of a sentence. Empty if nothing is copied.
    fn copies_in_words(&self) -> String {
        let widenings =
            self.changes.iter().filter(|it| matches!(it.action, BufferAction::Widened { .. }));
        match widenings.map(|change| change.written).sum() {
            0usize => String::new(),
            copied => format!(", and widening copies {} in total", count(copied, "character")),
        }
    }

    pub fn summary(&self) -> String {
        format!("That takes {}{}.", self.calls_in_words(), self.copies_in_words())
    }

    /// Adds one bar for each `malloc` and each `realloc`.
    fn draw(&self, diagram: &mut ScaleDiagram, mut heading: Option<String>) {
        use BufferAction::*;
        for (index, change) in self.changes.iter().enumerate() {
            let buffer = change.buffer;
            let call = match change.action {
                Finished | FreedForSingleton => continue,
                Grew { .. } | Shrunk { .. } => format!("realloc(p, {})", buffer.request),
                _ => format!("malloc({})", buffer.request),
            };
            let next = self.changes.get(index + 1);
            let written = next.map_or(self.written, |next| next.written);
            let (state, outcome) = match next.map(|next| next.action) {
                None | Some(Finished) if self.is_finished => {
                    (BarState::Result, format!("the result, in a block of {}", block_size(change)))
                }
                Some(Widened { .. }) if written > 0 => {
                    (BarState::Freed, "copied, then freed".into())
                }
                Some(Widened { .. } | FreedForSingleton) => (BarState::Freed, "freed".into()),
                Some(Grew { .. } | Shrunk { .. }) => (BarState::Resized, "resized".into()),
                _ => (BarState::InUse, "in use".into()),
            };
            diagram.sequence.push(SequenceStep {
                heading: heading.take(),
                call,
                cause: cause(change),
                state,
                outcome,
                cell_size: buffer.class.kind() as u64,
                cell_size_text: format!("{} each", count(buffer.class.kind(), "byte")),
                kept_cells: change.written as u64,
                reserved_length: 0,
            });
            let caption =
                format!("{} of {} written", commas(written), count(buffer.capacity, "character"));
            diagram.rows.push(ScaleBar { caption, segments: self.segments(change, written) });
        }
    }

    /// The start of the decoder's input, with the bytes of each character. `None` if the buffers
    /// are not the decoder's.
    pub fn input(&self) -> Option<BoxRow> {
        let BufferAction::AllocatedForUtf8 { size, .. } = self.changes.first()?.action else {
            return None;
        };
        let shown = self.start.iter().take(MAX_INPUT_CHARACTERS).copied();
        let mut tiles: Vec<_> = shown.filter_map(char::from_u32).map(utf8_tile).collect();
        if self.written > tiles.len() {
            let note = count(self.written - tiles.len(), "more character");
            tiles.push(LabelledBox::new(Role::Padding, "…".into(), String::new(), note));
        }
        let subject = format!("The input is {} of UTF-8", count(size, "byte"));
        (!tiles.is_empty()).then(|| BoxRow { subject, tiles, ..BoxRow::default() })
    }

    fn segments(&self, change: &BufferChange, written: usize) -> Vec<Segment> {
        let buffer = change.buffer;
        let kind = buffer.class.kind();
        let segment = |role, label, size: usize| Segment::new(role, label, size as u64);
        let shown = self.start.get(..written).filter(|_| written <= MAX_CELLS).unwrap_or_default();
        let cells = shown.iter().map(|point| cell_label(*point)).collect();
        let structure = if buffer.class == Class::Ascii { Struct::Ascii } else { Struct::Compact };
        let header_note = format!("{}, {}", structure.name(), count(buffer.header_size, "byte"));
        let spare = buffer.capacity - written;
        let segments = [
            Segment { note: header_note, ..segment(Role::Object, "header", buffer.header_size) },
            Segment {
                cells,
                note: count(written, "character"),
                ..segment(Role::Data, "written", written * kind)
            },
            Segment {
                note: count(spare, "spare character"),
                ..segment(Role::Padding, "spare", spare * kind)
            },
            segment(Role::Terminator, "terminator", kind),
        ];
        segments.into_iter().filter(|segment| segment.size > 0).collect()
    }
}

fn utf8_tile(c: char) -> LabelledBox {
    let point = u32::from(c);
    let note = format!("{} takes {} in UTF-8.", describe(point), count(c.len_utf8(), "byte"));
    LabelledBox::new(Role::Cache, cell_label(point), spaced_hex(c.to_string().as_bytes()), note)
}

/// Why a buffer is allocated or resized.
fn cause(change: &BufferChange) -> String {
    let class = change.buffer.class.name();
    match change.action {
        BufferAction::AllocatedForUtf8 { is_counted: false, .. } => {
            "The decoder assumes ASCII".into()
        }
        BufferAction::AllocatedForUtf8 { is_counted: true, .. } => {
            format!("A scan gives {class} and length {}", commas(change.buffer.capacity))
        }
        BufferAction::Widened {
            write: PendingWrite { widest: Some(point), utf8_offset, .. },
            ..
        } => {
            let place = utf8_offset.map(|offset| format!(" at byte {}", commas(offset)));
            format!("{}{} needs {class}", glyph(point), place.unwrap_or_default())
        }
        BufferAction::Allocated { .. } => format!("The first write needs {class}"),
        BufferAction::Widened { .. } => format!("The next write needs {class}"),
        BufferAction::Grew { .. } => "The next write does not fit".into(),
        BufferAction::Shrunk { .. } => "The spare capacity is removed".into(),
        BufferAction::Finished | BufferAction::FreedForSingleton => String::new(),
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

/// Gives the frames of a playback one scale, so that a bar keeps its length from frame to frame.
pub fn use_one_scale(frames: Vec<&mut ScaleDiagram>) {
    let longest = frames.iter().map(|frame| frame.longest()).max().unwrap_or(0);
    for step in frames.into_iter().flat_map(|frame| &mut frame.sequence) {
        step.reserved_length = longest;
    }
}

/// The buffers of several results, for a page that compares them.
#[derive(Default)]
pub struct BufferComparison {
    entries: Vec<Entry>,
    targets: Vec<Target>,
    left_out: usize,
}

/// One string, and the targets that build it in the same way.
struct Entry {
    subject: String,
    targets: Vec<Target>,
    history: BufferHistory,
}

impl BufferComparison {
    /// Entries beyond this number are left out.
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
            None => self.left_out += 1,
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
            let (calls, copies) = (entry.history.calls_in_words(), entry.history.copies_in_words());
            let heading = format!("{}: {calls}{copies}", name(entry));
            entry.history.draw(&mut diagram, Some(heading));
        }
        let subject = if is_one_string { first.subject.clone() } else { "each string".into() };
        let title = format!(
            "The buffers for {subject}, decoded from UTF-8, on {}",
            view.name_of(&self.targets)
        );
        let mut page = vec![Element::Title(title), Element::ScaleDiagram(diagram)];
        if self.left_out > 0 {
            page.push(Element::Aside(format!("Not shown: {}.", count(self.left_out, "result"))));
        }
        page
    }
}
