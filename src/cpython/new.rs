//! `PyUnicode_New`: CPython's decisions, in CPython's order.
//!
//! Lay it beside the function of that name in `Objects/unicodeobject.c`.

use super::{CPython, Stop, say};
use crate::layout::{Field, Layout, Struct};
use crate::memory::{Block, BlockName, StrObject, compact_size, compact_struct};
use crate::text::{Class, MAX_CODE_POINT, check_length};

impl CPython<'_> {
    /// A string with room for `size` characters, none above `maxchar`. They are left unwritten.
    pub fn unicode_new(&mut self, size: i128, maxchar: u32) -> Result<StrObject, Stop> {
        self.decided(say::call(size, maxchar));
        if size == 0 {
            return Ok(self.singleton(None));
        }

        // Below 128, 256 or 65536? That settles the struct, the kind, and whether wstr shares.
        let class = Class::of(maxchar);
        let struct_size = Layout::of(&self.target).size_of(compact_struct(class));
        self.decided(say::choice(maxchar, class, &self.target));
        if maxchar > MAX_CODE_POINT {
            let message = "invalid maximum character passed to PyUnicode_New";
            return Err(self.raise(say::no_code_point(maxchar), "SystemError", message));
        }

        if size < 0 {
            let message = "Negative size passed to PyUnicode_New";
            return Err(self.raise("size is below 0.", "SystemError", message));
        }
        let most = (self.target.ssize_max() - struct_size as i128) / class.kind() as i128 - 1;
        self.decided(say::overflow_check(size, struct_size, class.kind(), most));
        if size > most {
            return Err(self.raise("No block can be that large.", "MemoryError", ""));
        }

        // This limit is ours, so it comes after all of CPython's.
        let length = usize::try_from(size).unwrap_or(usize::MAX);
        check_length(length)?;
        Ok(self.new_compact(length, class))
    }

    /// The second half of `PyUnicode_New`, in which nothing can fail.
    pub(super) fn new_compact(&mut self, length: usize, class: Class) -> StrObject {
        let (layout, structure) = (Layout::of(&self.target), compact_struct(class));
        let request = compact_size(&layout, class, length as u64) as usize;
        self.decided(say::sum(layout.size_of(structure), length, class.kind(), request));

        let mut s = self.allocate(structure, class.kind(), request);
        self.did(&mut s, say::allocation(request, &self.target));
        self.init_object(&mut s);

        s.set(Field::Length, length);
        self.did(&mut s, say::length(length));

        s.set(Field::Hash, -1);
        self.did(&mut s, say::HASH);

        self.write_state(&mut s, Some(class));

        s.store(BlockName::Object, length, [0]);
        self.did(&mut s, say::terminator(length, class.kind()));

        self.write_caches(&mut s);

        if self.target.is_debug() {
            s.store(BlockName::Object, 0, std::iter::repeat_n(u32::MAX, length));
            s.is_unfilled = true;
            self.did(&mut s, say::POISON);
        }
        s
    }

    /// `PyObject_Malloc`.
    pub(super) fn allocate(&self, structure: Struct, kind: usize, request: usize) -> StrObject {
        let big_endian = self.target.machine().big_endian;
        let block = Block::uninitialised(BlockName::Object, request, big_endian);
        StrObject::new(self.target, structure, kind, block)
    }

    /// `PyObject_Init`: one reference, and the type.
    pub(super) fn init_object(&mut self, s: &mut StrObject) {
        use Field::*;
        for address in [Next, Prev, Tid, Type] {
            s.point(address);
        }
        for zero in [Overflow, Flags, Reserved, Mutex, RefShared] {
            s.set(zero, 0);
        }
        s.set(Refcnt, 1);
        s.set(RefLocal, 1);
        s.set(GcBits, s.is_subclass);
        self.did(s, say::object_header(s));
    }

    /// The bits of `state`. A legacy string has no class until it is made ready.
    pub(super) fn write_state(&mut self, s: &mut StrObject, class: Option<Class>) {
        s.set(Field::Interned, 0);
        s.set(Field::Kind, class.map_or(0, Class::kind));
        s.set(Field::Compact, s.structure != Struct::Unicode);
        s.set(Field::Ascii, class == Some(Class::Ascii));
        s.set(Field::Ready, class.is_some());
        s.set(Field::Static, 0);
        self.did(s, say::state(s));
    }

    /// The caches start empty, except where the characters already have the cache's form.
    pub(super) fn write_caches(&mut self, s: &mut StrObject) {
        let caches = [(Field::Utf8, Field::Utf8Length), (Field::Wstr, Field::WstrLength)];
        for (pointer, length) in caches {
            if s.slot(pointer).is_none() {
                continue;
            }
            if s.shares_data(pointer) {
                s.point(pointer);
                s.set(length, s.length());
            } else {
                s.set(pointer, 0);
                s.set(length, 0);
            }
            self.did(s, say::cache(s, pointer));
        }
    }
}
