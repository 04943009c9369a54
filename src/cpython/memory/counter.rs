//! Counts the memory that a snippet's live objects take in this program.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct MemoryCounter(Rc<Cell<usize>>);

/// One object's bytes in a counter. They are subtracted when the object is dropped.
#[derive(Debug)]
pub struct CountedBytes {
    counter: MemoryCounter,
    bytes: Cell<usize>,
}

impl MemoryCounter {
    pub fn bytes(&self) -> usize {
        self.0.get()
    }

    /// A new entry, with no bytes yet.
    pub fn new_entry(&self) -> CountedBytes {
        CountedBytes { counter: self.clone(), bytes: Cell::new(0) }
    }
}

impl CountedBytes {
    pub fn set(&self, bytes: usize) {
        let before = self.bytes.replace(bytes);
        self.counter.0.set(self.counter.bytes() - before + bytes);
    }
}

impl Drop for CountedBytes {
    fn drop(&mut self) {
        self.set(0);
    }
}
