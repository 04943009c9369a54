//! The calls to the object allocator, in the order in which the model makes them.

use std::cell::RefCell;
use std::rc::Rc;

/// A longer list of calls is reported as unknown.
pub const MAX_LOGGED_CALLS: usize = 10_000;

/// Each holds the requested size. For `Free`, that is the size with which the block was requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllocatorCall {
    Malloc(usize),
    Realloc(usize),
    Free(usize),
}

impl AllocatorCall {
    pub fn name(self) -> &'static str {
        match self {
            AllocatorCall::Malloc(_) => "malloc",
            AllocatorCall::Realloc(_) => "realloc",
            AllocatorCall::Free(_) => "free",
        }
    }

    pub fn size(self) -> usize {
        let (Self::Malloc(size) | Self::Realloc(size) | Self::Free(size)) = self;
        size
    }
}

/// A clone is the same log. An object keeps one, so that it can record its own `free`.
#[derive(Clone, Debug, Default)]
pub struct AllocatorLog(Rc<RefCell<Entries>>);

#[derive(Debug, Default)]
struct Entries {
    calls: Vec<AllocatorCall>,
    is_incomplete: bool,
    /// The last call is a `free` whose order among other such calls is unknown.
    ends_unordered: bool,
}

impl AllocatorLog {
    pub fn record(&self, call: AllocatorCall) {
        let mut entries = self.0.borrow_mut();
        entries.ends_unordered = false;
        if entries.calls.len() < MAX_LOGGED_CALLS {
            entries.calls.push(call);
        } else {
            entries.is_incomplete = true;
        }
    }

    pub fn record_free(&self, size: usize) {
        self.record(AllocatorCall::Free(size));
    }

    /// Records the `free` of a temporary string. If one operation releases two of them, the model
    /// does not know which is first, and that matters if their sizes differ.
    pub fn record_unordered_free(&self, size: usize) {
        let entries = self.0.borrow();
        let is_ambiguous =
            entries.ends_unordered && entries.calls.last() != Some(&AllocatorCall::Free(size));
        drop(entries);
        if is_ambiguous {
            self.mark_incomplete();
        }
        self.record_free(size);
        self.0.borrow_mut().ends_unordered = true;
    }

    /// Records that CPython makes calls here that are not modelled.
    pub fn mark_incomplete(&self) {
        self.0.borrow_mut().is_incomplete = true;
    }

    pub fn is_complete(&self) -> bool {
        !self.0.borrow().is_incomplete
    }

    /// Empties the log. Returns its calls, unless some are missing.
    pub fn take(&self) -> Option<Vec<AllocatorCall>> {
        let entries = self.0.take();
        (!entries.is_incomplete).then_some(entries.calls)
    }
}
