//! A counted reference to an object in the simulated heap.

use std::cell::{self, OnceCell, RefCell};
use std::cmp::Ordering;
use std::rc::{Rc, Weak};

use super::{
    AllocationSite, AllocatorCall, AllocatorLog, Block, BlockName, CountedBytes, Memory,
    MemoryCounter, PyObject, Sizes, Sketch, follow_pointers, read_header,
};
use crate::Error;
use crate::cpython::layout::Struct;
use crate::text::Class;

/// One reference to an object. To clone it is `Py_INCREF`, and to drop it is `Py_DECREF`.
#[derive(Clone, Debug)]
pub struct Ref(Rc<Cell>);

#[derive(Debug)]
struct Cell {
    /// Empty while the sketch is all there is.
    object: OnceCell<Box<RefCell<PyObject>>>,
    sketch: Option<Sketch>,
    counted: OnceCell<CountedBytes>,
    /// The log that records the object's `free`.
    free_log: RefCell<Option<AllocatorLog>>,
}

impl Cell {
    fn log_free(&self) {
        if let (Some(log), Some(s)) = (self.free_log.take(), self.object.get()) {
            log.record(AllocatorCall::Free(s.borrow().head().size()));
        }
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        self.log_free();
    }
}

/// About what the model takes for an object and for a sketch, beside their own bytes.
const BOOKKEEPING: usize = 900;
const SKETCH_SIZE: usize = 112;

impl Ref {
    pub fn new(s: PyObject) -> Ref {
        let object = OnceCell::from(Box::new(RefCell::new(s)));
        Ref(Rc::new(Cell {
            object,
            sketch: None,
            counted: OnceCell::new(),
            free_log: RefCell::default(),
        }))
    }

    /// An object that is laid out only once `get` or `edit` asks for it.
    pub fn sketched(sketch: Sketch, counter: &MemoryCounter) -> Ref {
        let counted = counter.open();
        counted.set(SKETCH_SIZE + sketch.text.len());
        Ref(Rc::new(Cell {
            object: OnceCell::new(),
            sketch: Some(sketch),
            counted: counted.into(),
            free_log: RefCell::default(),
        }))
    }

    /// Sets the log that records this object's `free`, or stops recording it.
    pub fn log_free_in(&self, log: Option<AllocatorLog>) {
        self.0.free_log.replace(log);
    }

    /// Records the `free` of an object that the model keeps so that it can be shown.
    pub fn log_free(&self) {
        self.0.log_free();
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
            Err(shared) => Ref::new(Ref(shared).get().clone()),
        }
    }

    /// Counts the object at its present size, for as long as it lives.
    pub fn charge_to(&self, counter: &MemoryCounter) {
        self.0.counted.get_or_init(|| counter.open()).set(BOOKKEEPING + self.get().head().size());
    }

    pub fn get(&self) -> cell::Ref<'_, PyObject> {
        self.laid_out().borrow()
    }

    pub fn edit(&self) -> cell::RefMut<'_, PyObject> {
        self.laid_out().borrow_mut()
    }

    fn laid_out(&self) -> &RefCell<PyObject> {
        self.0.object.get_or_init(|| {
            let s =
                self.0.sketch.as_ref().expect("a cell starts with an object or a sketch").lay_out();
            if let Some(counted) = self.0.counted.get() {
                counted.set(BOOKKEEPING + s.head().size());
            }
            Box::new(RefCell::new(s))
        })
    }

    /// The object, read back from its bytes as a real one would be. Its reference count leaves out
    /// the references that the caller holds only to inspect it.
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
        let mut read = read.expect("every object of the model is complete");
        read.meta = s.meta.clone();
        read
    }
}

/// What can be asked of an object without laying it out, or reading its fields. A snippet asks these
/// often, and all its strings are compact.
impl Ref {
    fn sketch(&self) -> Option<&Sketch> {
        self.0.sketch.as_ref().filter(|_| self.0.object.get().is_none())
    }

    pub fn length(&self) -> usize {
        match self.sketch() {
            Some(sketch) => sketch.text.len(),
            None => self.with_data(<[u8]>::len) / self.get().char_size,
        }
    }

    pub fn class(&self) -> Class {
        if self.sketch().is_some() || self.get().structure == Struct::Ascii {
            Class::Ascii
        } else {
            self.get().class()
        }
    }

    pub fn is_bytes(&self) -> bool {
        self.sketch().is_none() && self.get().is_bytes()
    }

    pub fn is_singleton(&self) -> bool {
        self.sketch().is_none() && self.get().meta.is_singleton
    }

    pub fn allocation_site(&self) -> Option<AllocationSite> {
        self.sketch().map_or_else(
            || self.get().meta.allocation_site,
            |sketch| Some(sketch.allocation_site()),
        )
    }

    pub fn getsizeof(&self) -> u64 {
        self.sketch().map_or_else(|| Sizes::of(&self.get()).getsizeof(), Sketch::getsizeof)
    }

    pub fn code_points(&self) -> Vec<u32> {
        let of_sketch = |sketch: &Sketch| sketch.text.iter().map(|byte| u32::from(*byte)).collect();
        self.sketch().map_or_else(|| self.get().code_points(), of_sketch)
    }

    /// Lends out the stored bytes of the text.
    pub fn with_data<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        match self.sketch() {
            Some(sketch) => read(&sketch.text),
            None => {
                let s = self.get();
                let bytes = s.head().bytes();
                read(&bytes[s.header_size()..bytes.len() - s.char_size])
            }
        }
    }

    /// By code points.
    pub fn compare_text(&self, other: &Ref) -> Ordering {
        if self.class().max(other.class()).kind() == 1 {
            return self.with_data(|own| other.with_data(|others| own.cmp(others)));
        }
        self.get().points().cmp(other.get().points())
    }

    pub fn has_text_of(&self, other: &Ref) -> bool {
        self.class().kind() == other.class().kind()
            && self.with_data(|own| other.with_data(|others| own == others))
    }
}

/// A reference that does not keep the object alive.
#[derive(Clone, Debug)]
pub struct WeakRef(Weak<Cell>);

impl WeakRef {
    pub fn upgrade(&self) -> Option<Ref> {
        self.0.upgrade().map(Ref)
    }
}

/// The model has no addresses, so it finds each block by its name.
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
