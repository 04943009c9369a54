//! What CPython does to strings, done again in simulated memory.
//!
//! Start with [`new`], which is `PyUnicode_New`. Every function tells of each thing it does as
//! it does it, so an explanation cannot drift from the bytes.

mod append;
mod caches;
mod hash;
mod intern;
mod legacy;
mod new;
mod origin;
mod say;
mod step;

use std::ops::Range;

pub(crate) use hash::hash_of;
pub use origin::Origin;
pub(crate) use step::Outcome;
pub use step::Step;

use crate::memory::{BlockName, Span, StrObject};
use crate::target::Target;
use crate::{Error, Exception};

/// One thing that the interpreter decided or did.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub title: String,
    pub detail: String,
    pub wrote: Vec<Span>,
}

impl Event {
    /// The bytes that hold what was written, with neighbours joined.
    pub fn bytes_written(&self) -> Vec<(BlockName, Range<usize>)> {
        let spans = self.wrote.iter().filter(|span| !span.bits.is_empty());
        let mut runs: Vec<_> = spans
            .map(|span| (span.block, span.bits.start / 8..span.bits.end.div_ceil(8)))
            .collect();
        runs.sort_by_key(|(block, bytes)| (*block, bytes.start));
        runs.dedup_by(|(block, next), (same, run)| {
            let touches = block == same && next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
        runs
    }
}

/// Hears each event, with the object as the event left it, unless it was only a decision.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(Event, Option<&StrObject>);

/// Why there is no result.
pub(crate) enum Stop {
    Raised(Exception),
    Refused(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Refused(error)
    }
}

/// The simulated interpreter.
pub(crate) struct CPython<'a> {
    pub target: Target,
    pub hash_seed: u32,
    pub listener: Option<Listener<'a>>,
}

impl CPython<'_> {
    /// The same interpreter with no listener. What it writes counts towards the next event.
    fn offstage(&self) -> CPython<'static> {
        CPython { target: self.target, hash_seed: self.hash_seed, listener: None }
    }

    fn decided(&mut self, (title, detail): (impl Into<String>, impl Into<String>)) {
        if let Some(listener) = &mut self.listener {
            listener(Event { title: title.into(), detail: detail.into(), wrote: Vec::new() }, None);
        }
    }

    fn did(&mut self, s: &mut StrObject, (title, detail): (impl Into<String>, impl Into<String>)) {
        if let Some(listener) = &mut self.listener {
            let wrote = std::mem::take(&mut s.written);
            listener(Event { title: title.into(), detail: detail.into(), wrote }, Some(s));
        }
    }

    fn raise(&mut self, why: impl Into<String>, class: &str, message: impl Into<String>) -> Stop {
        self.decided((format!("Raise {class}"), why));
        Stop::Raised(Exception::new(class, message))
    }
}
