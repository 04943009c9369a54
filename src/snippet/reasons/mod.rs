//! Why a program did what its author may not expect.
//!
//! Each kind of reason has one [`Detector`]: a constant with its id, followed by the function that
//! detects the case and writes the sentences. The function's comment gives an example and the cases
//! that it ignores. A detector only reads, and is independent of the others. To add one, write both
//! parts in the file for its subject, list it in [`DETECTORS`], and add a case to
//! `tests/data/reasons.toml`. `interpreter/event.rs` defines the events that it can read.

mod causes;
mod codec;
mod copying;
mod cost;
mod equality;
mod fixes;
mod folding;
mod identity;
mod length;
mod methods;
mod real;
mod sharing;
mod size;
mod syntax;
mod types;
mod unchanged;

use std::ops::Range;

use ruff_python_ast::AnyNodeRef;
use strum::EnumCount;

pub use copying::why_copied;
pub use cost::{growing_loops, is_about_cost};
pub use fixes::{CodecFailure, Direction};

pub use real::{RealCodecError, of_real_run};
pub use size::ContainerSize;

use crate::cpython::memory::PyObject;
use crate::cpython::targets::Target;
use crate::inspect::annotate::mojibake::Mojibake;
use crate::snippet::interpreter::event::{Event, EventKind, Listener, State};
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::{Snippet, Source};
use crate::snippet::trace::{Costs, Growth};
use crate::text::{Class, Span, excerpt, printable, shorten};

const DETECTORS: &[Detector] = &[
    identity::IS,
    identity::PRINTED_IDS,
    sharing::SHARED_LIST,
    sharing::REPEATED_REFERENCES,
    equality::LOOK_ALIKES,
    equality::DIFFER_IN_CASE,
    equality::DIFFER_IN_SPACE,
    equality::TEXT_IS_NOT_BYTES,
    equality::TEXT_IS_NOT_NUMBER,
    equality::DIGITS_SORT_AS_TEXT,
    equality::CAPITALS_SORT_FIRST,
    length::CLUSTER_LENGTH,
    length::INVISIBLE_CHARACTER,
    length::BYTE_LENGTH,
    length::CLUSTER_CUT,
    length::CLUSTER_ITERATED,
    length::INDEX_BEYOND_TEXT,
    methods::STRIP_TAKES_CHARACTERS,
    methods::SPLIT_AT_EACH_SPACE,
    methods::SPLIT_MISSES_SPACE,
    methods::CASE_CHANGES_LENGTH,
    methods::PADDING_COUNTS_CODE_POINTS,
    syntax::BARE_ALTERNATIVE,
    syntax::FIND_AS_CONDITION,
    syntax::MISSING_COMMA,
    syntax::ESCAPE_IN_PATH,
    size::SIZE,
    size::CONTAINER_SIZE,
    size::MEMORY_READ,
    unchanged::RESULT_DROPPED,
    unchanged::PARAMETER_REBOUND,
    unchanged::OTHER_NAME_KEPT,
    unchanged::LOOP_VARIABLE_REBOUND,
    unchanged::ITEM_ASSIGNMENT,
    unchanged::NO_RETURN,
    types::ADDED_NON_TEXT,
    types::STR_OF_BYTES,
    types::BYTE_IS_NUMBER,
    types::DECODE_OF_STR,
    codec::CODEC_FAILURE,
    codec::MOJIBAKE,
    cost::JOIN_WINS,
    cost::GROWTH,
    cost::JOIN_COPIES_ONCE,
];

/// For each expression, the detectors receive at most this many events of each kind.
const MAX_EVENTS: u8 = 64;
const MAX_REASONS: usize = 1000;
/// Longer texts are not searched.
const MAX_SEARCHED_LENGTH: usize = 1000;

struct Detector {
    /// The `id` in the JSON output. Scripts rely on it, so it never changes.
    id: &'static str,
    about: About,
    input: DetectorInput,
}

enum DetectorInput {
    /// Each node of the syntax tree, once.
    Syntax(fn(AnyNodeRef, &Source) -> Option<Reason>),
    /// Each event, independently of the others.
    Events(fn(&Event, &State) -> Option<Reason>),
    /// Each event, with state that is kept between events. The function creates that state.
    EventHistory(fn() -> Box<dyn StatefulDetector>),
    /// The counts at the end of the run.
    Costs(fn(&Costs, &Source, &Target) -> Vec<Reason>),
}

trait StatefulDetector {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason>;
}

#[derive(Clone, Debug, Default)]
pub struct Reason {
    pub id: &'static str,
    pub about: About,
    pub span: Span,
    /// How many lines had run when it was found, if the snippet counts them. It is `usize::MAX` for
    /// a reason that is found from the costs, after the run.
    pub lines_run: usize,
    pub sentences: Vec<String>,
    /// A suggested line of Python, which the last sentence introduces.
    pub advice: Option<String>,
    pub figure: Option<Figure>,
    topic: Topic,
}

/// A detector reports at most one reason for each topic.
#[derive(Clone, Debug, Default, PartialEq)]
enum Topic {
    /// The detector reports once in a run.
    #[default]
    WholeRun,
    Code(Span),
    Identity {
        code: Span,
        is_same: Option<bool>,
    },
    Causes(Vec<causes::IdentityCause>),
    Size {
        code: Span,
        class: Class,
        utf8_size: u64,
    },
    Growth {
        growth: Option<Growth>,
        copies_itself: bool,
    },
}

/// The subject of a reason: the result of `is` or `==`, a length, a size or a cost, a value that
/// did not change, or an error of a codec or a type. Each reason has the closest one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum About {
    #[default]
    Is,
    Equal,
    Length,
    Size,
    Cost,
    Unchanged,
    Codec,
    Type,
}

/// Structured data that accompanies the sentences of a reason.
#[derive(Clone, Debug)]
pub enum Figure {
    Codec(Box<CodecFailure>),
    Mojibake(Mojibake),
    ContainerSize(ContainerSize),
    /// An object, and those of its bytes that the program read.
    Memory {
        object: Box<PyObject>,
        bytes: Range<usize>,
    },
    /// The result of an `is`. `is_same` ignores a negation such as `is not`.
    Identity {
        is_same: Option<bool>,
        /// The comparison and its result, as in `a is b? True`.
        result: String,
        causes: String,
    },
}

impl Reason {
    fn new(span: Span, sentences: impl IntoIterator<Item = String>) -> Reason {
        Reason { span, sentences: sentences.into_iter().collect(), ..Reason::default() }
    }

    fn with_advice(self, advice: String) -> Reason {
        Reason { advice: Some(advice), ..self }
    }

    pub fn text(&self) -> String {
        self.sentences.iter().chain(&self.advice).cloned().collect::<Vec<_>>().join(" ")
    }
}

/// Runs every detector, and collects their reasons.
pub struct Detectors {
    reasons: Vec<Reason>,
    /// The state of each detector in `DETECTORS`, if it has any.
    stateful_detectors: Vec<Option<Box<dyn StatefulDetector>>>,
    /// The number of events of each kind, indexed by the end offset of the expression.
    counts: Vec<[u8; Event::COUNT]>,
}

impl Default for Detectors {
    fn default() -> Detectors {
        let stateful = |detector: &Detector| match detector.input {
            DetectorInput::EventHistory(new) => Some(new()),
            _ => None,
        };
        Detectors {
            reasons: Vec::new(),
            stateful_detectors: DETECTORS.iter().map(stateful).collect(),
            counts: Vec::new(),
        }
    }
}

impl Listener for Detectors {
    fn on_event(&mut self, event: &Event, state: &State) {
        let end = state.span.end as usize;
        if end >= self.counts.len() {
            self.add_counts_up_to(end);
        }
        let count = &mut self.counts[end][EventKind::from(event) as usize];
        if *count == MAX_EVENTS && !matches!(event, Event::Compiled(_)) {
            return;
        }
        *count = MAX_EVENTS.min(*count + 1);
        self.run_detectors(event, state);
    }
}

impl Detectors {
    #[cold]
    fn add_counts_up_to(&mut self, end: usize) {
        self.counts.resize(end + 1, [0; Event::COUNT]);
    }

    /// Few events of a long run reach this function, so it is kept out of the hot path.
    #[cold]
    fn run_detectors(&mut self, event: &Event, state: &State) {
        for (detector, stateful) in DETECTORS.iter().zip(&mut self.stateful_detectors) {
            let mut report = |reason: Option<Reason>| {
                let reason = reason.map(|it| Reason { lines_run: state.lines_run, ..it });
                detector.add(reason, &mut self.reasons);
            };
            match (&detector.input, stateful, event) {
                (DetectorInput::Syntax(detect), _, Event::Compiled(body)) => {
                    syntax::each_node(body, |node| report(detect(node, &state.snippet.source)));
                }
                (DetectorInput::Events(detect), ..) => report(detect(event, state)),
                (_, Some(stateful), _) => report(stateful.detect(event, state)),
                _ => {}
            }
        }
    }

    pub fn finish(mut self, costs: &Costs, snippet: &Snippet, target: &Target) -> Vec<Reason> {
        for detector in DETECTORS {
            if let DetectorInput::Costs(detect) = detector.input {
                let reasons = detect(costs, &snippet.source, target).into_iter();
                detector.add(
                    reasons.map(|it| Reason { lines_run: usize::MAX, ..it }),
                    &mut self.reasons,
                );
            }
        }
        self.reasons
    }
}

impl Detector {
    fn add(&self, found: impl IntoIterator<Item = Reason>, reported: &mut Vec<Reason>) {
        for reason in found {
            let is_reported = reported.iter().any(|it| {
                it.id == self.id && (it.topic == reason.topic || it.sentences == reason.sentences)
            });
            if !is_reported && reported.len() < MAX_REASONS {
                reported.push(Reason { id: self.id, about: self.about, ..reason });
            }
        }
    }
}

// Helpers that several detectors use.

/// The running code and its line: `s.upper() on line 2`.
fn location(state: &State) -> String {
    state.snippet.source.locate(state.span)
}

/// The arguments of a call of one of these functions or methods, with a method's receiver first.
/// Returns `None` if there is a keyword argument.
fn call_of<'a>(event: &Event<'a>, names: &[&str]) -> Option<Vec<&'a Value>> {
    let Event::Calling { name, arguments } = *event else { return None };
    (names.contains(&name) && arguments.keywords.is_empty())
        .then(|| arguments.positional.iter().collect())
}

/// The text of a str that is short enough to be searched.
fn searchable_text(s: &Reference) -> Option<Vec<u32>> {
    (s.length() <= MAX_SEARCHED_LENGTH).then(|| s.object.code_points())
}

/// Like `searchable_text`, but returns `None` for an ASCII string.
fn non_ascii_text(s: &Reference) -> Option<Vec<u32>> {
    if s.object.class() == Class::Ascii { None } else { searchable_text(s) }
}

fn excerpt_of_text(text: &[u32]) -> String {
    excerpt(text.iter().copied(), 24)
}

fn excerpt_of_str(s: &Reference) -> String {
    excerpt(s.object.get().points(), 24)
}

/// An identifier of the program, escaped and shortened for use in a sentence.
fn name(name: &str) -> String {
    shorten(&printable(name), 24)
}
