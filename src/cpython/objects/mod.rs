//! CPython's operations on strings, in simulated memory.
//!
//! Start with [`new`], which is `PyUnicode_New`. Every function emits an [`Event`] for each thing
//! that it does, so an explanation always matches the bytes. The methods of `str` use these
//! functions, and are in `snippet/interpreter/library`.

mod append;
mod bytes;
mod caches;
mod compare;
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
mod resize;
mod slice;
mod startup;
mod step;
mod writer;

pub(crate) use compare::{Comparison, Equality};
pub(crate) use decode::{ErrorsArgument, decoded_block};
pub(crate) use event::{
    Appended, DeallocOutcome, Event, Interned, ResizeBlocker, StepResult, TracedEvent,
};
pub(crate) use hash::hash_of;
pub(crate) use join::Joined;
pub(crate) use list::Array;
pub use origin::Origin;
pub(crate) use origin::needs_escapes;
pub(crate) use slice::SliceIndices;
pub(crate) use startup::Startup;
pub use step::Step;
pub(crate) use writer::{
    BufferAction, BufferChange, CapacityRule, FORMAT_MARGIN, PendingWrite, Writer, WriterBuffer,
    Written,
};

use std::rc::Rc;
use std::sync::Arc;

use crate::cpython::layout::Layout;
use crate::cpython::memory::{AllocatorCall, AllocatorLog, Heap, PyObject, Ref, Template};
use crate::cpython::targets::{CFunction, Target};
use crate::text::Class;
use crate::{Error, Exception, MAX_LENGTH};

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
    listener: Option<Listener<'a>>,
    /// The C function in which the next event happens, unless the event names another.
    function: CFunction,
    /// Events are suppressed, and their writes are reported with the next emitted event.
    is_within_step: bool,
    /// Records the calls to the object allocator, if they are wanted.
    pub log: Option<AllocatorLog>,
    /// The singletons are being created, so `PyUnicode_New` cannot return one yet.
    is_starting_up: bool,
    /// One for each class if new strings are lazy, and otherwise none.
    templates: Vec<Rc<Template>>,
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
            function: CFunction::New,
            is_within_step: false,
            log: None,
            is_starting_up: false,
            templates: Vec::new(),
        }
    }

    /// An interpreter without a listener, which lays out a new string only when it has to.
    pub fn with_lazy_strings(target: Target, hash_seed: u32) -> CPython<'a> {
        let mut python = CPython::new(target, hash_seed, None);
        let templates = Class::ALL.map(|class| {
            let Ok(s) = python.unicode_new(1, class.maxchar()) else {
                unreachable!("one character of any class can be allocated")
            };
            Rc::new(Template::new(s.get().clone(), hash_seed))
        });
        python.templates = templates.into();
        python
    }

    /// `PyUnicode_New` for a class. If this interpreter has lazy strings, the result is one.
    #[inline]
    fn allocate(&mut self, length: i128, class: Class) -> Result<Ref, OperationError> {
        match self.templates.get(class as usize) {
            Some(template) if (1..=MAX_LENGTH as i128).contains(&length) => {
                let s = Ref::lazy(template, length as usize);
                if let Some(log) = &self.log {
                    log.record(AllocatorCall::Malloc(s.request()));
                    s.log_free_in(Some(log.clone()));
                }
                Ok(s)
            }
            _ => self.unicode_new(length, class.maxchar()),
        }
    }

    /// Runs `work` without emitting events, and without logging its allocator calls.
    pub fn untraced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.listener.take(), self.log.take(), self.function);
        let result = work(self);
        (self.listener, self.log, self.function) = saved;
        result
    }

    /// Runs `work` as a part of the step that is emitted next.
    fn as_one_step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_within_step = std::mem::replace(&mut self.is_within_step, true);
        let result = work(self);
        self.is_within_step = was_within_step;
        result
    }

    /// Emits a decision, which writes nothing.
    #[inline]
    fn emit(&mut self, event: Event) {
        if self.listener.is_some() {
            self.notify(event, None);
        }
    }

    /// Emits an event, with the bits of `s` that were written since the previous one.
    fn emit_write(&mut self, s: &mut PyObject, event: Event) {
        self.notify(event, Some(s));
    }

    fn notify(&mut self, event: Event, mut s: Option<&mut PyObject>) {
        let Some(listener) = self.listener.as_mut().filter(|_| !self.is_within_step) else {
            return;
        };
        self.function = event.function().unwrap_or(self.function);
        let wrote = s.as_mut().and_then(|s| s.written.replace(Vec::new())).unwrap_or_default();
        listener(TracedEvent { event, function: self.function, wrote }, s.as_deref());
    }

    /// Whether there is a log, and it has no missing calls so far.
    fn is_logging(&self) -> bool {
        self.log.as_ref().is_some_and(AllocatorLog::is_complete)
    }

    fn log_call(&self, call: AllocatorCall) {
        if let Some(log) = &self.log {
            log.record(call);
        }
    }

    /// Records that CPython makes allocator calls here that are not modelled.
    pub fn log_unknown_calls(&self) {
        if let Some(log) = &self.log {
            log.mark_incomplete();
        }
    }

    /// Emits `why`, and raises an exception with CPython's own message.
    fn raise(&mut self, why: Event, class: &str, message: impl Into<String>) -> OperationError {
        self.emit(why);
        OperationError::Raised(Exception::new(class, message))
    }
}

#[cfg(test)]
mod tests {
    use super::{CPython, ErrorsArgument};
    use crate::cpython::memory::Ref;
    use crate::cpython::targets::{Platform, Target, Version};
    use crate::text::code_points;

    /// A string from each operation that a lazy string has its own code for.
    fn results(python: &mut CPython, text: &[u32]) -> Option<Vec<Ref>> {
        let new = python.new_str(text).ok()?;
        let wide = python.new_str(&code_points("世界")).ok()?;
        let hashed = python.repeat(&new, 3).ok()?;
        python.hash(&hashed);
        let joined = python.join(Some(&new), [&wide, &hashed].into_iter()).ok()?.string;
        let decoded = python.decode_utf8(text, ErrorsArgument::Omitted).ok()?.string;
        let left = python.new_str(text).ok()?;
        let (resized, _) = python.add(left, &new, true).ok()?;
        let (copied, _) = python.add(new.clone(), &wide, false).ok()?;
        Some(vec![new, hashed, joined, decoded, resized, copied])
    }

    #[test]
    fn a_lazy_string_is_laid_out_as_it_would_have_been_at_once() {
        let describe = |s: &Ref| {
            let sizes = (s.getsizeof(), s.request(), s.class(), s.hash());
            let s = s.get();
            let known: Vec<_> = s.head().known().collect();
            format!("{sizes:?} {:?} {known:?} {:?}", s.head().bytes(), s.meta)
        };
        let versions = Version::all().into_iter();
        let pairs =
            versions.flat_map(|version| Platform::all().into_iter().map(move |it| (version, it)));
        let targets = pairs.filter_map(|(version, platform)| Target::new(version, platform).ok());
        for target in targets.flat_map(|it| [it, it.with_debug(true)]) {
            for text in ["plain text", "héllo", "a text with 世", "😀!"].map(code_points) {
                let eager = results(&mut CPython::new(target, 7, None), &text).unwrap();
                let lazy = results(&mut CPython::with_lazy_strings(target, 7), &text).unwrap();
                for (eager, lazy) in eager.iter().zip(&lazy) {
                    assert!(lazy.edit_if_laid_out().is_none());
                    assert_eq!(describe(lazy), describe(eager), "{target:?}");
                }
            }
        }
    }
}
