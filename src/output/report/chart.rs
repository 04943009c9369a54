//! `PyUnicode_New` as a flowchart, with the path that one call takes through it.

use super::diagrams::{Branch, Ending, Flowchart, FlowchartNode};
use crate::cpython::Event;
use crate::cpython::layout::Struct;
use crate::cpython::targets::Target;
use crate::text::words::commas;

/// The nodes of the flowchart, in the order of the C function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
enum Node {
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
    WriteHeader,
}

/// The progress of one call, according to the events so far.
#[derive(Default)]
pub struct FlowchartPath {
    /// The arguments `size` and `maxchar`.
    call: Option<(i128, u32)>,
    /// The nodes whose branch was taken.
    taken: Vec<Node>,
    furthest: Option<Node>,
    /// Whether the latest event was inside the function.
    is_inside: bool,
}

impl FlowchartPath {
    /// A path that has not begun. `call` has the size and the maxchar, if they are known.
    pub fn before_call(call: Option<(i128, u32)>) -> FlowchartPath {
        FlowchartPath { call, ..FlowchartPath::default() }
    }

    pub fn on_event(&mut self, event: &Event) {
        use Event::*;
        if let CalledNew { size, maxchar } = *event {
            *self = FlowchartPath {
                call: Some((size, maxchar)),
                is_inside: true,
                ..FlowchartPath::default()
            };
        }
        let (node, takes_branch) = match *event {
            _ if !self.is_inside => return,
            CalledNew { size, .. } => (Node::IsEmpty, size == 0),
            ReturnedSingleton { .. } => (Node::IsEmpty, true),
            ChoseKind { structure: Struct::Ascii, .. } => (Node::FitsAscii, true),
            ChoseKind { kind: 1, .. } => (Node::FitsLatin1, true),
            ChoseKind { kind: 2, .. } => (Node::FitsUcs2, true),
            ChoseKind { .. } => (Node::NeedsUcs4, true),
            InvalidMaxchar(_) => (Node::IsBeyondUnicode, true),
            NegativeSize => (Node::IsNegative, true),
            CheckedOverflow { size, max_size, .. } => (Node::Overflows, size > max_size),
            TooLarge => (Node::Overflows, true),
            ComputedSize { .. } => (Node::Allocate, false),
            Allocated { .. } => (Node::IsOutOfMemory, false),
            WroteObjectHeader { .. }
            | WroteLength(_)
            | WroteHash
            | WroteState(_)
            | WroteTerminator { .. }
            | WroteCache { .. }
            | Poisoned => (Node::WriteHeader, false),
            _ => return self.is_inside = false,
        };
        self.furthest = Some(node);
        if takes_branch {
            self.taken.push(node);
        }
    }

    pub fn was_called(&self) -> bool {
        self.call.is_some()
    }

    /// Whether the latest event was one of the function's decisions, before any byte is written.
    pub fn is_deciding(&self) -> bool {
        self.is_inside && self.furthest < Some(Node::IsOutOfMemory)
    }

    /// The stage of the latest event, for a step that shows memory and not the flowchart.
    pub fn stage_summary(&self) -> Option<String> {
        let stages =
            ["test size", "choose the kind", "check", "allocate", "write the header", "return"];
        let current = match self.furthest? {
            _ if !self.is_inside => return Some("PyUnicode_New has returned.".into()),
            Node::IsEmpty => 0,
            Node::IsOutOfMemory => 3,
            _ => 4,
        };
        let label = |(position, stage): (usize, &str)| {
            if position == current { format!("[{stage}]") } else { stage.into() }
        };
        let stages: Vec<String> = stages.into_iter().enumerate().map(label).collect();
        Some(stages.join(" → "))
    }

    /// `marks_current` highlights the node of the latest event.
    pub fn chart(&self, target: &Target, marks_current: bool) -> Flowchart {
        let call = match self.call {
            Some((size, maxchar)) => {
                format!("PyUnicode_New(size = {}, maxchar = {maxchar})", commas(size))
            }
            None => "PyUnicode_New(size, maxchar)".into(),
        };
        let flowchart_node = |node| {
            let (code, branch) = code_and_branch(node, target);
            let is_taken = self.taken.contains(&node);
            let is_skipped =
                node <= Node::NeedsUcs4 && self.taken.iter().any(|taken| *taken < node);
            FlowchartNode {
                code: code.into(),
                branch: branch.map(|(ending, text)| Branch {
                    text,
                    ending,
                    is_taken,
                    is_else: node == Node::NeedsUcs4,
                }),
                is_reached: Some(node) <= self.furthest && !is_skipped,
                is_current: marks_current && self.is_inside && Some(node) == self.furthest,
            }
        };
        Flowchart {
            call,
            nodes: <Node as strum::IntoEnumIterator>::iter().map(flowchart_node).collect(),
        }
    }
}

/// A node's C code, and the branch that is taken if its condition is true.
fn code_and_branch(node: Node, target: &Target) -> (&'static str, Option<(Ending, String)>) {
    let kind_branch = |kind: usize, structure: Struct| {
        let mut text = format!("kind {kind}, in a {}", structure.name());
        if target.rules.has_wstr && kind > 1 {
            text += &format!("; shares wstr if sizeof(wchar_t) == {kind}");
        }
        Some((Ending::Rejoins, text))
    };
    let raises = |text: &str| Some((Ending::Raises, text.into()));
    match node {
        Node::IsEmpty => {
            let test = if target.rules.empty_singleton_always_exists {
                "size == 0"
            } else {
                "size == 0 && unicode_empty != NULL"
            };
            (test, Some((Ending::Returns, "return the empty singleton".into())))
        }
        Node::FitsAscii => ("maxchar < 128", kind_branch(1, Struct::Ascii)),
        Node::FitsLatin1 => ("maxchar < 256", kind_branch(1, Struct::Compact)),
        Node::FitsUcs2 => ("maxchar < 65536", kind_branch(2, Struct::Compact)),
        Node::IsBeyondUnicode => {
            ("maxchar > MAX_UNICODE", raises("SystemError: no such code point"))
        }
        Node::NeedsUcs4 => ("else", kind_branch(4, Struct::Compact)),
        Node::IsNegative => ("size < 0", raises("SystemError: negative size")),
        Node::Overflows => {
            ("size > (PY_SSIZE_T_MAX - struct_size) / char_size - 1", raises("MemoryError"))
        }
        Node::Allocate => ("obj = PyObject_Malloc(struct_size + (size + 1) * char_size)", None),
        Node::IsOutOfMemory => ("obj == NULL", raises("MemoryError")),
        Node::WriteHeader => ("write the header and the terminator; return obj", None),
    }
}
