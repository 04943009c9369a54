//! CPython's operations on strings, in simulated memory.
//!
//! Start with [`new`], which is `PyUnicode_New`. Every function emits an [`Event`] for each thing
//! that it does, so an explanation always matches the bytes. The methods of `str` use these
//! functions, and are in `snippet/interpreter/library`.

mod append;
mod bytes;
mod caches;
mod decode;
mod event;
mod free;
mod hash;
mod intern;
mod join;
mod legacy;
mod list;
mod new;
mod origin;
mod slice;
mod startup;
mod step;

pub(crate) use decode::Writing;
pub(crate) use event::{
    Appended, DeallocOutcome, Event, Interned, ResizeBlocker, StepResult, TracedEvent,
};
pub(crate) use hash::hash_of;
pub(crate) use list::Array;
pub use origin::Origin;
pub(crate) use slice::Stride;
pub(crate) use startup::Startup;
pub use step::Step;

use std::sync::Arc;

use crate::cpython::layout::Layout;
use crate::cpython::memory::{Heap, PyObject};
use crate::cpython::targets::Target;
use crate::{Error, Exception};

/// Receives each event. It also gets the object, unless the event is only a decision.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(TracedEvent, Option<&PyObject>);

/// Why an operation has no result.
pub(crate) enum OperationError {
    Raised(Exception),
    Refused(Error),
}

impl From<Error> for OperationError {
    fn from(error: Error) -> OperationError {
        OperationError::Refused(error)
    }
}

impl From<Exception> for OperationError {
    fn from(exception: Exception) -> OperationError {
        OperationError::Raised(exception)
    }
}

/// The simulated interpreter.
pub(crate) struct CPython<'a> {
    pub target: Target,
    pub hash_seed: u32,
    str_layout: Arc<Layout>,
    bytes_layout: Arc<Layout>,
    pub heap: Heap,
    pub listener: Option<Listener<'a>>,
    /// The singletons are being created, so `PyUnicode_New` cannot return one yet.
    is_starting_up: bool,
}

impl<'a> CPython<'a> {
    pub fn new(target: Target, hash_seed: u32, listener: Option<Listener<'a>>) -> CPython<'a> {
        CPython {
            target,
            hash_seed,
            str_layout: Layout::of(&target).into(),
            bytes_layout: Layout::of_bytes(&target).into(),
            heap: Heap::default(),
            listener,
            is_starting_up: false,
        }
    }

    /// Runs `work` without emitting events.
    pub fn untraced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let listener = self.listener.take();
        let result = work(self);
        self.listener = listener;
        result
    }

    fn emit(&mut self, event: Event) {
        if let Some(listener) = &mut self.listener {
            listener(TracedEvent { event, wrote: Vec::new() }, None);
        }
    }

    fn emit_write(&mut self, s: &mut PyObject, event: Event) {
        if let Some(listener) = &mut self.listener {
            let wrote = s.written.replace(Vec::new()).unwrap_or_default();
            listener(TracedEvent { event, wrote }, Some(s));
        }
    }

    /// Emits `why`, and raises an exception with CPython's own message.
    fn raise(&mut self, why: Event, class: &str, message: impl Into<String>) -> OperationError {
        self.emit(why);
        OperationError::Raised(Exception::new(class, message))
    }
}
