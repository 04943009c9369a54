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
}

impl AllocatorLog {
    pub fn record(&self, call: AllocatorCall) {
        let mut entries = self.0.borrow_mut();
        if entries.calls.len() < MAX_LOGGED_CALLS {
            entries.calls.push(call);
        } else {
            entries.is_incomplete = true;
        }
    }

    /// Records that CPython makes calls here that are not modelled.
    pub fn mark_incomplete(&self) {
        self.0.borrow_mut().is_incomplete = true;
    }

    /// Empties the log. Returns its calls, unless some are missing.
    pub fn take(&self) -> Option<Vec<AllocatorCall>> {
        let entries = self.0.take();
        (!entries.is_incomplete).then_some(entries.calls)
    }
}
