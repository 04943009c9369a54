//! A counted reference to an object in the simulated heap.

use std::cell::{self, Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use super::{
    Allocation, AllocationSite, AllocatorLog, CountedBytes, LazyStr, MemoryCounter, PyObject,
    Sizes, StoredText, Template, TextCursor, follow_pointers, read_header,
};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::targets::Target;
use crate::text::Class;

/// About how many bytes this program needs for an object, in addition to its characters.
const LAID_OUT_OVERHEAD: usize = 950;
const LAZY_OVERHEAD: usize = 128;

/// One reference to an object. To clone it is `Py_INCREF`, and to drop it is `Py_DECREF`.
#[derive(Clone)]
pub struct Ref(Rc<HeapObject>);

struct HeapObject {
    storage: RefCell<Storage>,
    counted: OnceCell<CountedBytes>,
    /// The log that records the object's `free`.
    free_log: Cell<Option<AllocatorLog>>,
}

#[derive(Debug)]
enum Storage {
    Lazy(LazyStr),
    LaidOut(Box<PyObject>),
}

impl Storage {
    /// The size that was requested for the object's own block.
    fn request(&self) -> usize {
        match self {
            Storage::Lazy(s) => s.size(),
            Storage::LaidOut(s) => s.head().size(),
        }
    }

    fn host_size(&self) -> usize {
        match self {
            Storage::Lazy(s) => LAZY_OVERHEAD + s.text().bytes.len(),
            Storage::LaidOut(s) => LAID_OUT_OVERHEAD + s.head().size(),
        }
    }
}

impl Drop for HeapObject {
    fn drop(&mut self) {
        if let Some(log) = self.free_log.take() {
            log.record_unordered_free(self.storage.get_mut().request());
        }
    }
}

impl std::fmt::Debug for Ref {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.storage.fmt(f)
    }
}

/// The reference itself.
impl Ref {
    pub fn new(s: PyObject) -> Ref {
        Ref::to(Storage::LaidOut(Box::new(s)))
    }

    /// A string that is laid out only when `get` or `edit` asks for it.
    #[inline]
    pub fn lazy(template: &Rc<Template>, length: usize) -> Ref {
        Ref::to(Storage::Lazy(LazyStr::new(template.clone(), length)))
    }

    #[inline]
    fn to(storage: Storage) -> Ref {
        Ref(Rc::new(HeapObject {
            storage: RefCell::new(storage),
            counted: OnceCell::new(),
            free_log: Cell::new(None),
        }))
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

    /// `Py_DECREF`, at the same point as in CPython. Unlike with a drop, the order of its `free`
    /// among the other allocator calls is known.
    #[inline]
    pub fn release(self) {
        if self.count() == 1 {
            self.log_free();
        }
    }

    /// Sets the log that records this object's `free`, or stops recording it.
    pub fn log_free_in(&self, log: Option<AllocatorLog>) {
        self.0.free_log.set(log);
    }

    /// Records the `free` now, even if the model keeps the object so that it can be shown.
    pub fn log_free(&self) {
        if let Some(log) = self.0.free_log.take() {
            log.record_free(self.request());
        }
    }

    /// Turns the only reference to a string into a new object with the same bytes.
    pub fn into_new_object(self) -> Ref {
        let s = match Rc::try_unwrap(self.0) {
            Ok(object) => Ref(Rc::new(object)),
            Err(shared) => Ref::new(Ref(shared).get().clone()),
        };
        match &mut *s.0.storage.borrow_mut() {
            Storage::Lazy(s) => s.clear_metadata(),
            Storage::LaidOut(s) => s.meta = Default::default(),
        }
        s
    }

    /// Adds the object to `counter` at its present size, for as long as it is alive.
    #[inline]
    pub fn count_in(&self, counter: &MemoryCounter) {
        let counted = self.0.counted.get_or_init(|| counter.new_entry());
        counted.set(self.0.storage.borrow().host_size());
    }
}

/// Access to every byte of the object. These lay out a lazy string.
impl Ref {
    pub fn get(&self) -> cell::Ref<'_, PyObject> {
        if matches!(*self.0.storage.borrow(), Storage::Lazy(_)) {
            self.edit();
        }
        cell::Ref::map(self.0.storage.borrow(), |storage| match storage {
            Storage::LaidOut(s) => &**s,
            Storage::Lazy(_) => unreachable!("edit lays the string out"),
        })
    }

    pub fn edit(&self) -> cell::RefMut<'_, PyObject> {
        let mut storage = self.0.storage.borrow_mut();
        if let Storage::Lazy(s) = &*storage {
            *storage = Storage::LaidOut(Box::new(s.lay_out()));
            if let Some(counted) = self.0.counted.get() {
                counted.set(storage.host_size());
            }
        }
        cell::RefMut::map(storage, |storage| match storage {
            Storage::LaidOut(s) => &mut **s,
            Storage::Lazy(_) => unreachable!("the string was just laid out"),
        })
    }

    /// The object, unless it is a lazy string, which has no caches and whose writes are not traced.
    #[inline]
    pub fn edit_if_laid_out(&self) -> Option<cell::RefMut<'_, PyObject>> {
        let laid_out = cell::RefMut::filter_map(self.0.storage.borrow_mut(), |it| match it {
            Storage::LaidOut(s) => Some(&mut **s),
            Storage::Lazy(_) => None,
        });
        laid_out.ok()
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

/// Reading a ready string or a `bytes`, without laying it out.
impl Ref {
    #[inline(always)]
    pub fn with_text<T>(&self, read: impl FnOnce(StoredText) -> T) -> T {
        let storage = self.0.storage.borrow();
        read(match &*storage {
            Storage::Lazy(s) => s.text(),
            Storage::LaidOut(s) => s.stored_text(),
        })
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.with_text(|text| text.len())
    }

    pub fn code_point_at(&self, index: usize) -> u32 {
        self.with_text(|text| text.code_point_at(index))
    }

    pub fn code_points(&self) -> Vec<u32> {
        self.with_text(|text| text.points().collect())
    }

    pub fn has_text_of(&self, other: &Ref) -> bool {
        self.with_text(|own| other.with_text(|others| own == others))
    }

    #[inline]
    pub fn class(&self) -> Class {
        match &*self.0.storage.borrow() {
            Storage::Lazy(s) => s.template.class,
            // For a compact string, this is faster than reading the state bits.
            Storage::LaidOut(s) => match (s.structure, s.char_size) {
                (Struct::Ascii, _) => Class::Ascii,
                (Struct::Compact, 1) => Class::Latin1,
                (Struct::Compact, 2) => Class::Ucs2,
                (Struct::Compact, _) => Class::Ucs4,
                _ => s.class(),
            },
        }
    }

    pub fn is_bytes(&self) -> bool {
        self.is_laid_out_and(PyObject::is_bytes)
    }

    pub fn is_compact(&self) -> bool {
        !self.is_laid_out_and(|s| s.structure == Struct::Unicode)
    }

    pub fn is_subclass(&self) -> bool {
        self.is_laid_out_and(PyObject::is_subclass)
    }

    pub fn is_singleton(&self) -> bool {
        self.is_laid_out_and(|s| s.meta.is_singleton)
    }

    pub fn is_interned(&self) -> bool {
        self.is_laid_out_and(|s| s.is_set(Field::Interned))
    }

    fn is_laid_out_and(&self, test: impl FnOnce(&PyObject) -> bool) -> bool {
        matches!(&*self.0.storage.borrow(), Storage::LaidOut(s) if test(s))
    }

    /// The `hash` field, if its value is known.
    pub fn hash(&self) -> Option<i64> {
        match &*self.0.storage.borrow() {
            Storage::Lazy(s) => Some(s.hash),
            Storage::LaidOut(s) => s.get(s.hash_field()).map(|hash| hash as i64),
        }
    }

    /// The size that was requested for the object's own block.
    pub fn request(&self) -> usize {
        self.0.storage.borrow().request()
    }

    /// The block that the allocator returned for a compact string.
    pub fn block(&self, target: &Target) -> Allocation {
        match &*self.0.storage.borrow() {
            Storage::Lazy(s) => match &s.block {
                Some(block) => **block,
                None => Allocation::of(target, s.size() as u64),
            },
            Storage::LaidOut(s) => Sizes::object_block(s),
        }
    }

    pub fn getsizeof(&self) -> u64 {
        match &*self.0.storage.borrow() {
            Storage::Lazy(s) => s.size() as u64,
            Storage::LaidOut(s) => Sizes::of(s).getsizeof(),
        }
    }

    #[inline]
    pub fn allocation_site(&self) -> Option<AllocationSite> {
        match &*self.0.storage.borrow() {
            Storage::Lazy(s) => s.allocation_site(),
            Storage::LaidOut(s) => s.meta.allocation_site,
        }
    }
}

/// Writing, without laying the string out.
impl Ref {
    /// `PyUnicode_WRITE` for each of `points`, from `index` on.
    pub fn store(&self, index: usize, points: impl IntoIterator<Item = u32>) {
        match &mut *self.0.storage.borrow_mut() {
            Storage::Lazy(s) => s.store(index, points),
            Storage::LaidOut(s) => s.store(s.data_block(), index, points),
        }
    }

    /// `_PyUnicode_FastCopyCharacters`, which is a `memcpy` if both strings have the same kind.
    #[inline]
    pub fn copy(&self, index: usize, from: StoredText) {
        match &mut *self.0.storage.borrow_mut() {
            Storage::Lazy(s) if s.template.kind == from.kind => s.store_bytes(index, from.bytes),
            Storage::Lazy(s) => s.store(index, from.points()),
            Storage::LaidOut(s) if s.char_size == from.kind => s.store_bytes(index, from.bytes),
            Storage::LaidOut(s) => s.store(s.data_block(), index, from.points()),
        }
    }

    /// Lets `write` write all the characters, in order.
    #[inline]
    pub fn fill(&self, write: impl FnOnce(TextCursor)) {
        match &mut *self.0.storage.borrow_mut() {
            Storage::Lazy(s) => write(s.cursor()),
            Storage::LaidOut(s) => {
                let StoredText { bytes, kind, big_endian } = s.stored_text();
                let mut bytes = vec![0; bytes.len()];
                write(TextCursor { rest: &mut bytes, kind, big_endian });
                s.store_bytes(0, &bytes);
            }
        }
    }

    pub fn set_length(&self, length: usize) {
        match &mut *self.0.storage.borrow_mut() {
            Storage::Lazy(s) => s.set_length(length),
            Storage::LaidOut(s) => s.set_length(length),
        }
    }

    pub fn set_hash(&self, hash: i64, seed: u32) {
        match &mut *self.0.storage.borrow_mut() {
            Storage::Lazy(s) => s.hash = hash,
            Storage::LaidOut(s) => {
                s.set(s.hash_field(), hash);
                s.meta.hash_seed = Some(seed);
            }
        }
    }

    pub fn set_block(&self, block: Allocation) {
        match &mut *self.0.storage.borrow_mut() {
            Storage::Lazy(s) => **s.block.get_or_insert_with(|| Box::new(block)) = block,
            Storage::LaidOut(s) => s.meta.block = Some(block),
        }
    }

    /// Records that the string may be in a larger block than its size needs, because it was built
    /// by calls that are not modelled.
    pub fn mark_block_as_estimate(&self, target: &Target) {
        if !self.is_singleton() {
            self.set_block(Allocation { is_estimate: true, ..self.block(target) });
        }
    }

    #[inline]
    pub fn set_allocation_site(&self, site: AllocationSite) {
        if let Storage::Lazy(s) = &mut *self.0.storage.borrow_mut()
            && s.set_allocation_site(site)
        {
            return;
        }
        self.edit().meta.allocation_site = Some(site);
    }
}

/// A reference that does not keep the object alive.
#[derive(Clone, Debug)]
pub struct WeakRef(Weak<HeapObject>);

impl WeakRef {
    pub fn upgrade(&self) -> Option<Ref> {
        self.0.upgrade().map(Ref)
    }
}
