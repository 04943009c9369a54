//! The limits on a run, which keep any snippet to a few seconds and a bounded memory.

use std::rc::{Rc, Weak};

use crate::Error;
use crate::memory::{Ref, WeakRef};
use crate::words::commas;

pub const MAX_TURNS: u64 = 1_000_000;
pub const MAX_ITEMS: usize = 100_000;
const MAX_PRINTED: usize = 1 << 20;
const MAX_MEMORY: usize = 256 << 20;
/// In characters read or written one at a time.
const MAX_WORK: usize = 1 << 28;
/// What one operation and one new object count as, and how many bytes `memcpy` moves for one.
pub const OPERATION: usize = 16;
pub const ALLOCATION: usize = 256;
pub const BULK: usize = 32;
/// What a character counts as if it is looked at or converted, and an object if it is never freed.
pub const SCAN: usize = 4;
pub const KEPT: usize = 8 * ALLOCATION;
/// Only objects from this size on can add up to `MAX_MEMORY`.
const LARGE: usize = 4096;

#[derive(Default)]
pub struct Budget {
    turns: u64,
    work: usize,
    printed: usize,
    /// Large objects, dead or alive, and a bound on the size of the living.
    large: Vec<Large>,
    memory: usize,
}

enum Large {
    Str(WeakRef),
    Bytes(Weak<Vec<u8>>),
}

impl Budget {
    /// A whole loop is paid for before it starts.
    pub fn turn(&mut self, turns: u64) -> Result<(), Error> {
        self.turns = self.turns.saturating_add(turns);
        within(self.turns <= MAX_TURNS, || format!("{} loop turns", commas(MAX_TURNS)))
    }

    pub fn work(&mut self, amount: usize) -> Result<(), Error> {
        self.work = self.work.saturating_add(amount);
        within(self.work <= MAX_WORK, || "work that a run may do".into())
    }

    pub fn print(&mut self, size: usize) -> Result<(), Error> {
        self.printed += size;
        within(self.printed <= MAX_PRINTED, || format!("{} printed bytes", commas(MAX_PRINTED)))
    }

    pub fn items(&mut self, count: usize) -> Result<(), Error> {
        within(count <= MAX_ITEMS, || format!("{} items in a list", commas(MAX_ITEMS)))?;
        self.work(count * 4 * OPERATION)
    }

    /// A string that is new, or that has `grown`.
    pub fn hold(&mut self, s: &Ref, grown: Option<usize>) -> Result<(), Error> {
        let size = s.get().head().size();
        let is_known = grown.is_some_and(|by| size - by >= LARGE);
        self.large.extend((size >= LARGE && !is_known).then(|| Large::Str(s.downgrade())));
        self.add(grown.unwrap_or(size))
    }

    pub fn hold_bytes(&mut self, bytes: &Rc<Vec<u8>>) -> Result<(), Error> {
        self.large.extend((bytes.len() >= LARGE).then(|| Large::Bytes(Rc::downgrade(bytes))));
        self.add(bytes.len())
    }

    fn add(&mut self, size: usize) -> Result<(), Error> {
        self.memory += size;
        if self.memory > MAX_MEMORY {
            self.large.retain(|it| it.size().is_some());
            self.memory = self.large.iter().filter_map(Large::size).sum();
            self.work(self.large.len() * OPERATION)?;
        }
        within(self.memory <= MAX_MEMORY, || format!("{} MiB of strings", MAX_MEMORY >> 20))
    }
}

impl Large {
    fn size(&self) -> Option<usize> {
        match self {
            Large::Str(s) => s.upgrade().map(|s| s.get().head().size()),
            Large::Bytes(bytes) => bytes.upgrade().map(|bytes| bytes.len()),
        }
    }
}

fn within(is_within: bool, limit: impl Fn() -> String) -> Result<(), Error> {
    if is_within {
        Ok(())
    } else {
        Err(Error::Input(format!("this goes over the limit of {}", limit())))
    }
}
