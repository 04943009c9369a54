//! `PyUnicode_New` as a chart, with the path that one call takes through it.

use super::diagrams::{Branch, Ending, Flowchart, FlowchartNode};
use crate::cpython::Event;
use crate::cpython::layout::Struct;
use crate::cpython::targets::Target;
use crate::text::words::commas;

/// The rungs, in the order of the C function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
enum Place {
    IsEmpty,
    FitsAscii,
    FitsLatin1,
    FitsUcs2,
    IsBeyondUnicode,
    NeedsUcs4,
    IsNegative,
    Overflows,
    Allocate,
    IsOutOfMemory,
    Fill,
}

/// How far one call has come, by the events so far.
#[derive(Default)]
pub struct Path {
    call: Option<(i128, u32)>,
    /// The branches that it took.
    taken: Vec<Place>,
    furthest: Option<Place>,
    /// The latest event was inside the function.
    is_inside: bool,
}

impl Path {
    pub fn follow(&mut self, event: &Event) {
        use Event::*;
        if let CalledNew { size, maxchar } = *event {
            *self = Path { call: Some((size, maxchar)), is_inside: true, ..Path::default() };
        }
        let (place, takes_branch) = match *event {
            _ if !self.is_inside => return,
            CalledNew { size, .. } => (Place::IsEmpty, size == 0),
            ReturnedSingleton { .. } => (Place::IsEmpty, true),
            ChoseKind { structure: Struct::Ascii, .. } => (Place::FitsAscii, true),
            ChoseKind { kind: 1, .. } => (Place::FitsLatin1, true),
            ChoseKind { kind: 2, .. } => (Place::FitsUcs2, true),
            ChoseKind { .. } => (Place::NeedsUcs4, true),
            InvalidMaxchar(_) => (Place::IsBeyondUnicode, true),
            NegativeSize => (Place::IsNegative, true),
            CheckedOverflow { size, most, .. } => (Place::Overflows, size > most),
            TooLarge => (Place::Overflows, true),
            AddedUp { .. } => (Place::Allocate, false),
            Allocated { .. } => (Place::IsOutOfMemory, false),
            WroteObjectHeader { .. }
            | WroteLength(_)
            | WroteHash
            | WroteState(_)
            | WroteTerminator { .. }
            | WroteCache { .. }
            | Poisoned => (Place::Fill, false),
            _ => return self.is_inside = false,
        };
        self.furthest = Some(place);
        if takes_branch {
            self.taken.push(place);
        }
    }

    pub fn was_called(&self) -> bool {
        self.call.is_some()
    }

    /// Whether the latest event was one of the function's decisions, before any byte is written.
    pub fn is_deciding(&self) -> bool {
        self.is_inside && self.furthest < Some(Place::IsOutOfMemory)
    }

    /// Where the latest event was, for a step that shows memory and not the chart.
    pub fn whereabouts(&self) -> Option<String> {
        let stages =
            ["test size", "choose the kind", "check", "allocate", "write the header", "return"];
        let here = match self.furthest? {
            _ if !self.is_inside => return Some("PyUnicode_New has returned.".into()),
            Place::IsEmpty => 0,
            Place::IsOutOfMemory => 3,
            _ => 4,
        };
        let mark = |(position, stage): (usize, &str)| {
            if position == here { format!("[{stage}]") } else { stage.into() }
        };
        let stages: Vec<String> = stages.into_iter().enumerate().map(mark).collect();
        Some(stages.join(" → "))
    }

    /// `marks_place` picks out the rung of the latest event.
    pub fn chart(&self, target: &Target, marks_place: bool) -> Flowchart {
        let call = match self.call {
            Some((size, maxchar)) => {
                format!("PyUnicode_New(size = {}, maxchar = {maxchar})", commas(size))
            }
            None => "PyUnicode_New(size, maxchar)".into(),
        };
        let node = |place| {
            let (code, branch) = wording(place, target);
            let is_taken = self.taken.contains(&place);
            let is_skipped =
                place <= Place::NeedsUcs4 && self.taken.iter().any(|taken| *taken < place);
            FlowchartNode {
                code: code.into(),
                branch: branch.map(|(ending, text)| Branch { text, ending, is_taken }),
                is_reached: Some(place) <= self.furthest && !is_skipped,
                is_here: marks_place && self.is_inside && Some(place) == self.furthest,
            }
        };
        Flowchart { call, nodes: <Place as strum::IntoEnumIterator>::iter().map(node).collect() }
    }
}

/// A rung's C, and where its "yes" leads.
fn wording(place: Place, target: &Target) -> (&'static str, Option<(Ending, String)>) {
    let width = |kind: usize, structure: Struct| {
        let mut text = format!("kind {kind}, in a {}", structure.name());
        if target.rules.has_wstr && kind > 1 {
            text += &format!("; shares wstr if sizeof(wchar_t) == {kind}");
        }
        Some((Ending::Rejoins, text))
    };
    let raises = |text: &str| Some((Ending::Raises, text.into()));
    match place {
        Place::IsEmpty => {
            let test = if target.rules.keeps_empty_from_the_start {
                "size == 0"
            } else {
                "size == 0 && unicode_empty != NULL"
            };
            (test, Some((Ending::Returns, "return the empty singleton".into())))
        }
        Place::FitsAscii => ("maxchar < 128", width(1, Struct::Ascii)),
        Place::FitsLatin1 => ("maxchar < 256", width(1, Struct::Compact)),
        Place::FitsUcs2 => ("maxchar < 65536", width(2, Struct::Compact)),
        Place::IsBeyondUnicode => {
            ("maxchar > MAX_UNICODE", raises("SystemError: no such code point"))
        }
        Place::NeedsUcs4 => ("else", width(4, Struct::Compact)),
        Place::IsNegative => ("size < 0", raises("SystemError: negative size")),
        Place::Overflows => {
            ("size > (PY_SSIZE_T_MAX - struct_size) / char_size - 1", raises("MemoryError"))
        }
        Place::Allocate => ("obj = PyObject_Malloc(struct_size + (size + 1) * char_size)", None),
        Place::IsOutOfMemory => ("obj == NULL", raises("MemoryError")),
        Place::Fill => ("write the header and the terminator; return obj", None),
    }
}
