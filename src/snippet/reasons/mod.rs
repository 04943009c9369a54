//! Why a program did what its author may not expect.
//!
//! Each kind of reason has one [`Detector`]: a constant that names it, and under it a function that
//! says what it looks for, when it keeps quiet, and its sentence. A detector only reads, and knows of
//! no other. To add one, write the two in the file for its topic, list it in [`DETECTORS`], and give
//! it a row in `tests/data/reasons.toml`. `snippet/event.rs` has all that it can read.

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
use crate::snippet::interpreter::event::{Event, EventKind, Listener, State};
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::{Snippet, Source};
use crate::snippet::trace::{Costs, Growth};
use crate::text::mojibake::Mojibake;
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

/// Of the events of one kind at one place, the detectors see only the first so many.
const MAX_EVENTS: u8 = 64;
const MAX_REASONS: usize = 1000;
/// Longer texts are not searched.
const MAX_SEARCHED_LENGTH: usize = 1000;

struct Detector {
    /// Scripts rely on it, so it never changes.
    id: &'static str,
    about: About,
    input: DetectorInput,
}

enum DetectorInput {
    /// Each node of the code, once.
    Syntax(fn(AnyNodeRef, &Source) -> Option<Reason>),
    /// Each event by itself.
    Events(fn(&Event, &State) -> Option<Reason>),
    /// The events, with a memory of the earlier ones.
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
    /// How many lines had run when it was found, if the snippet counts them.
    pub lines_run: usize,
    pub sentences: Vec<String>,
    /// A line of Python that the last sentence leads up to.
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

/// The question that a reason answers: why `is` or `==` gave that, why a length, a size or a cost is
/// that, why something did not change, or why a codec or a type failed. Take the nearest.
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

/// What a reason has beside its words.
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
    /// The answer to an `is`, whether or not that was negated, and its causes alone.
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

/// Runs every detector, and gathers what they say.
pub struct Detectors {
    reasons: Vec<Reason>,
    /// One for each detector that has a memory.
    stateful_detectors: Vec<Option<Box<dyn StatefulDetector>>>,
    /// How many events of each kind the code that ends at each offset has had.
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
            self.counts.resize(end + 1, [0; Event::COUNT]);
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
    /// Few events of a long run get here, so it is kept out of their way.
    #[cold]
    fn run_detectors(&mut self, event: &Event, state: &State) {
        for (detector, stateful) in DETECTORS.iter().zip(&mut self.stateful_detectors) {
            let mut report = |reason: Option<Reason>| {
                let stamped = reason.map(|it| Reason { lines_run: state.lines_run, ..it });
                detector.add(stamped, &mut self.reasons);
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

// What many detectors ask.

/// The running code and its line: `s.upper() on line 2`.
fn place(state: &State) -> String {
    state.snippet.source.locate(state.span)
}

/// The object and the arguments of a call of one of these functions or methods, if all are positional.
fn call_of<'a>(event: &Event<'a>, names: &[&str]) -> Option<Vec<&'a Value>> {
    let Event::Calling { name, arguments } = *event else { return None };
    (names.contains(&name) && arguments.keywords.is_empty())
        .then(|| arguments.positional.iter().collect())
}

/// The text of a str that is short enough to be searched.
fn searchable_text(s: &Reference) -> Option<Vec<u32>> {
    (s.length() <= MAX_SEARCHED_LENGTH).then(|| s.object.get().code_points())
}

/// The same, if it has more than ASCII.
fn non_ascii_text(s: &Reference) -> Option<Vec<u32>> {
    if s.object.get().class() == Class::Ascii { None } else { searchable_text(s) }
}

fn quoted(text: &[u32]) -> String {
    excerpt(text.iter().copied(), 24)
}

fn quoted_start(s: &Reference) -> String {
    excerpt(s.object.get().points(), 24)
}

/// A name of the program's own, fit for a sentence.
fn name(name: &str) -> String {
    shorten(&printable(name), 24)
}
