//! How much of this program's own memory a run's living objects take.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Meter(Rc<Cell<usize>>);

/// One object's share of a meter. It is given back when the object is dropped.
#[derive(Debug)]
pub struct Charge {
    meter: Meter,
    bytes: Cell<usize>,
}

impl Meter {
    pub fn bytes(&self) -> usize {
        self.0.get()
    }

    /// A share of no bytes yet.
    pub fn open(&self) -> Charge {
        Charge { meter: self.clone(), bytes: Cell::new(0) }
    }
}

impl Charge {
    pub fn set(&self, bytes: usize) {
        let before = self.bytes.replace(bytes);
        self.meter.0.set(self.meter.bytes() - before + bytes);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
