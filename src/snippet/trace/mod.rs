//! What a run leaves to be told, as plain data: what each statement did, what it cost, and what may
//! surprise. `report` puts it into words. None of it grows with the turns of a loop.

mod codec;
mod cost;
mod findings;
mod identity;
mod pitfalls;
mod scene;
mod sharing;

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

pub use codec::{CodecFailure, Cure, Direction};
pub use cost::{Cost, Costs, Growth, Loop, Site, Timing, Work};
pub use findings::{Finding, Reason, SizeFacts};
pub use identity::{Cause, Identity};
pub use pitfalls::Pitfall;
pub use scene::{Container, Content, Item, Scene, SceneFrame, Snapshot};

use crate::cpython::{Appended, Interned, Writing};
use crate::memory::Sizes;
use crate::snippet::value::Unknown;
use crate::text::{Class, Span};

/// So many steps have a picture of their own.
pub const MAX_SCENES: usize = 200;

#[derive(Default)]
pub struct Trace {
    pub steps: Vec<TraceStep>,
    pub reasons: Vec<Reason>,
    pub costs: Costs,
    /// Events are kept only for a run that is to be explained.
    records_events: bool,
    /// The events since the last step, and where each kind at each place is among them.
    events: Vec<CountedEvent>,
    positions: HashMap<EventKey, usize>,
    /// How often each place has been searched for a surprise.
    looks: HashMap<Span, u32>,
    pictured_functions: HashSet<String>,
    last_shown_id: Option<Rc<Unknown>>,
    has_told_of_a_shared_container: bool,
    /// The last expression that was a statement of its own, so that nothing uses its value.
    pub bare_expression: Span,
}

/// A statement at the top level, of which a loop is one. Or else a function's first call.
#[derive(Clone, Debug, Default)]
pub struct TraceStep {
    pub span: Span,
    /// The function that is about to return, if this step is a call.
    pub function: Option<String>,
    pub events: Vec<CountedEvent>,
    /// How many lines were printed by its end, and how many reasons were found.
    pub printed: usize,
    pub reasons: usize,
    /// Always for a call, and for a statement if the run is to be explained.
    pub scene: Scene,
}

/// What a loop does again is counted, and not listed.
#[derive(Clone, Debug)]
pub struct CountedEvent {
    pub span: Span,
    /// As it was the first time.
    pub event: Event,
    pub times: u64,
}

#[derive(Clone, Debug)]
pub enum Event {
    Constant { is_folded: bool, is_merged: bool, is_interned: bool },
    BytesConstant,
    Built { length: usize, class: Class, getsizeof: u64 },
    BuiltBytes { length: usize, getsizeof: u64 },
    Decoded { writing: Writing, length: usize, sizes: Sizes },
    Singleton { is_bytes: bool },
    GaveBack,
    Concatenated { how: Appended, no_resize: Option<NoResize> },
    Interned(Interned),
    MayBeInterned,
    Hashed,
    Assigned,
    Deleted { is_freed: bool },
}

/// Why a `+` doesn't even try to resize its left string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoResize {
    /// It is not of the form `s += t` or `s = s + t`.
    PlainAdd,
    NotLocal,
    DeclaredGlobal,
    /// An inner function or a generator expression uses the variable too.
    Captured,
    /// The next statement is on the same line.
    SharesItsLine,
    NotWarm,
    NeverOnThisBuild,
}

#[derive(PartialEq, Eq, Hash)]
struct EventKey {
    span: Span,
    kind: Discriminant<Event>,
    how: Option<(Discriminant<Appended>, Option<NoResize>)>,
}

impl Trace {
    pub fn new(records_events: bool) -> Trace {
        Trace { records_events, ..Trace::default() }
    }

    pub fn is_recording(&self) -> bool {
        self.records_events
    }

    pub fn record(&mut self, span: Span, event: Event) {
        if !self.records_events {
            return;
        }
        let how = match &event {
            Event::Concatenated { how, no_resize } => Some((discriminant(how), *no_resize)),
            _ => None,
        };
        let key = EventKey { span, kind: discriminant(&event), how };
        let position = *self.positions.entry(key).or_insert(self.events.len());
        if position == self.events.len() {
            self.events.push(CountedEvent { span, event, times: 0 });
        }
        self.events[position].times += 1;
    }

    /// Closes a step, which gets all the events since the last one.
    pub fn end_step(&mut self, span: Span, function: Option<String>, printed: usize, scene: Scene) {
        self.positions.clear();
        let (events, reasons) = (std::mem::take(&mut self.events), self.reasons.len());
        self.steps.push(TraceStep { span, function, events, printed, reasons, scene });
    }
}
