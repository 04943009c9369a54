//! The limits that bound the time and the memory of any snippet.

use super::halt::{Halt, Refusal, Result};
use crate::cpython::memory::MemoryCounter;
use crate::text::words::commas;

pub const MAX_SOURCE: usize = 64 * 1024;
/// How deep the source may nest its expressions and blocks.
pub const MAX_NESTING: usize = 100;
/// A call is refused if this many frames exist. A comprehension has a frame too.
pub const MAX_CALLS: usize = 200;
/// How deep the model itself may recurse, into code and data together.
const MAX_DEPTH: usize = 1500;
/// The size of the native stack that a recursion of `MAX_DEPTH` may need.
const STACK_SIZE: usize = 16 << 20;
const MAX_ITEMS: usize = 1 << 21;
const MAX_PRINTED: usize = 1 << 20;
const MAX_PRINTED_LINES: usize = 100_000;
const MAX_MEMORY: usize = 384 << 20;

/// Work is counted and not timed, so a snippet gets the same answer on every machine. A unit takes
/// about a nanosecond.
pub const MAX_WORK: u64 = 1_500_000_000;

/// Running code and dropping its syntax tree are both recursive, and the stack of the current
/// thread may be too small for that.
pub fn on_a_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_SIZE, work)
}

/// The cost of each operation, in units of work.
pub mod cost {
    /// A statement, an expression, or one item of a container.
    pub const STEP: usize = 30;
    pub const CALL: usize = 200;
    /// An object whose bytes are laid out.
    pub const NEW_OBJECT: usize = 1000;
    pub const LAZY_STRING: usize = 150;
    pub const CONCATENATION: usize = 200;
    pub const FLOAT_TEXT: usize = 1000;
    pub const FLOAT_POWER: usize = 1500;
    /// One match of a search, or one piece of a split.
    pub const MATCH: usize = 30;
    /// A character that is read and written one at a time.
    pub const CHARACTER: usize = 5;
    /// One lookup in a table, such as Unicode's tables or a dict.
    pub const LOOKUP: usize = 100;
    /// How many bytes are copied or compared in bulk for one unit.
    pub const BYTES_PER_UNIT: usize = 8;
}

#[derive(Default)]
pub struct Limits {
    pub work: u64,
    pub memory: MemoryCounter,
    depth: usize,
    printed: usize,
}

impl Limits {
    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.work = self.work.saturating_add(units as u64);
        if self.work > MAX_WORK {
            return Err(work_limit_reached());
        }
        // Any operation may have built the bytes of a lazy string.
        self.check_memory(0)
    }

    /// Checks the memory limit, including `more` bytes that are about to be allocated.
    pub fn check_memory(&self, more: usize) -> Result<()> {
        if self.memory.bytes().saturating_add(more) > MAX_MEMORY {
            return Err(memory_limit_reached());
        }
        Ok(())
    }

    pub fn check_items(&self, count: usize) -> Result<()> {
        if count > MAX_ITEMS {
            return Err(limit_reached(format!("{} items in a container", commas(MAX_ITEMS))));
        }
        Ok(())
    }

    pub fn print(&mut self, bytes: usize, lines: usize) -> Result<()> {
        self.printed += bytes;
        if self.printed > MAX_PRINTED {
            return Err(limit_reached(format!("{} printed bytes", commas(MAX_PRINTED))));
        }
        if lines > MAX_PRINTED_LINES {
            return Err(limit_reached(format!("{} printed lines", commas(MAX_PRINTED_LINES))));
        }
        Ok(())
    }

    /// Each `enter` that succeeds needs its `leave`.
    pub fn enter(&mut self) -> Result<()> {
        self.spend(cost::STEP)?;
        if self.depth == MAX_DEPTH {
            return Err(depth_limit_reached());
        }
        self.depth += 1;
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}

// These are separate functions, so that the checks stay small enough to be inlined.

#[cold]
fn work_limit_reached() -> Halt {
    limit_reached("work that a run may do".into())
}

#[cold]
fn memory_limit_reached() -> Halt {
    limit_reached(format!("{} MiB for the model's objects", MAX_MEMORY >> 20))
}

#[cold]
fn depth_limit_reached() -> Halt {
    limit_reached(format!("{} levels of code and data", commas(MAX_DEPTH)))
}

pub fn limit_reached(limit: String) -> Halt {
    Refusal::Limit(limit).into()
}
