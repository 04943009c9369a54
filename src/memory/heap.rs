//! The simulated heap: objects, the references to them, and the tables that share them.

use std::cell::{self, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use hashbrown::HashMap;

use super::{
    Block, BlockName, Charge, Memory, Meter, PyObject, Sizes, follow_pointers, read_header,
};
use crate::Error;

/// One reference to an object. To clone it is `Py_INCREF`, and to drop it is `Py_DECREF`.
#[derive(Clone, Debug)]
pub struct Ref(Rc<Cell>);

#[derive(Debug)]
struct Cell {
    object: RefCell<PyObject>,
    charge: OnceCell<Charge>,
}

/// About what the model takes for an object, beside the object's own bytes.
const BOOKKEEPING: usize = 900;

impl Ref {
    pub fn new(s: PyObject) -> Ref {
        Ref(Rc::new(Cell { object: RefCell::new(s), charge: OnceCell::new() }))
    }

    /// Python's `is`.
    pub fn is(&self, other: &Ref) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// `Py_REFCNT`.
    pub fn count(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    pub fn downgrade(&self) -> WeakRef {
        WeakRef(Rc::downgrade(&self.0))
    }

    /// The same bytes as a new object, by way of the one reference to the old.
    pub fn recycle(self) -> Ref {
        match Rc::try_unwrap(self.0) {
            Ok(cell) => Ref(Rc::new(cell)),
            Err(shared) => Ref::new(shared.object.borrow().clone()),
        }
    }

    /// Counts the object at its present size, for as long as it lives.
    pub fn charge_to(&self, meter: &Meter) {
        self.0.charge.get_or_init(|| meter.open()).set(BOOKKEEPING + self.get().head().size());
    }

    /// `sys.getsizeof`.
    pub fn getsizeof(&self) -> u64 {
        Sizes::of(&self.get()).getsizeof()
    }

    pub fn get(&self) -> cell::Ref<'_, PyObject> {
        self.0.object.borrow()
    }

    pub fn edit(&self) -> cell::RefMut<'_, PyObject> {
        self.0.object.borrow_mut()
    }

    /// The object as it stands, read back from its bytes as a real one would be. Its count of
    /// references leaves out those that the caller holds only to look at it.
    pub fn read(&self, held_by_caller: usize) -> PyObject {
        let mut s = self.edit();
        if s.meta.is_freed {
            return s.clone();
        }
        let field = s.refcount_field();
        if s.get(field).is_some() && !s.is_immortal() {
            s.set(field, self.count() - held_by_caller);
        }
        if s.is_bytes() {
            return s.clone();
        }
        let header = read_header(&mut &*s, s.target).ok().flatten();
        let read = header.and_then(|header| follow_pointers(&mut &*s, header).ok());
        let mut read = read.expect("the model leaves every object whole");
        read.meta = s.meta.clone();
        read
    }
}

/// Sees an object without keeping it alive.
#[derive(Clone, Debug)]
pub struct WeakRef(Weak<Cell>);

impl WeakRef {
    pub fn upgrade(&self) -> Option<Ref> {
        self.0.upgrade().map(Ref)
    }
}

/// The model knows no addresses, so it files each block under the pointer that owns it.
impl Memory for &PyObject {
    fn fetch(
        &mut self,
        block: BlockName,
        _: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error> {
        Ok(self.block(block).and_then(|block| block.prefix(size)))
    }
}

/// What the interpreter itself holds.
#[derive(Default)]
pub struct Heap {
    /// `''` and the characters below U+0100, each made when it is first asked for.
    pub singletons: HashMap<Option<u8>, Ref>,
    /// The same for `bytes`.
    pub bytes_singletons: HashMap<Option<u8>, Ref>,
    /// References that are never given up: those of immortal objects, and of running code.
    pub kept: Vec<Ref>,
    /// By hash. As in CPython, the table's own references don't keep a string alive.
    interned: HashMap<i128, Vec<WeakRef>>,
}

impl Heap {
    /// The interned string that has the text of `s`. If there is none, `s` becomes it.
    pub fn intern(&mut self, hash: i128, s: &Ref) -> Ref {
        if self.interned.len() == self.interned.capacity() {
            self.interned.retain(|_, alike| alike.iter().any(|entry| entry.upgrade().is_some()));
        }
        let alike = self.interned.entry(hash).or_default();
        alike.retain(|entry| entry.upgrade().is_some());
        let mut living = alike.iter().filter_map(WeakRef::upgrade);
        let found = living.find(|entry| entry.get().has_text_of(&s.get()));
        found.unwrap_or_else(|| {
            alike.push(s.downgrade());
            s.clone()
        })
    }
}
