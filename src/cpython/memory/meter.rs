//! How much of this program's own memory a run's living objects take.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct MemoryCounter(Rc<Cell<usize>>);

/// One object's share of a meter. It is given back when the object is dropped.
#[derive(Debug)]
pub struct CountedBytes {
    meter: MemoryCounter,
    bytes: Cell<usize>,
}

impl MemoryCounter {
    pub fn bytes(&self) -> usize {
        self.0.get()
    }

    /// A share of no bytes yet.
    pub fn open(&self) -> CountedBytes {
        CountedBytes { meter: self.clone(), bytes: Cell::new(0) }
    }
}

impl CountedBytes {
    pub fn set(&self, bytes: usize) {
        let before = self.bytes.replace(bytes);
        self.meter.0.set(self.meter.bytes() - before + bytes);
    }
}

impl Drop for CountedBytes {
    fn drop(&mut self) {
        self.set(0);
    }
}
