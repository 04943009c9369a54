//! `PyUnicode_New`: CPython's decisions, in CPython's order and under its names.
//!
//! Read it beside the function of that name in `Objects/unicodeobject.c`. `set` skips a field that
//! a release lacks, where C would need an `#if`.

use super::{CPython, Event, OperationError};
use crate::cpython::layout::{Field, SSTATE_NOT_INTERNED, Struct};
use crate::cpython::memory::{AllocatorCall, Block, BlockName, PyObject, Ref};
use crate::text::{MAX_CODE_POINT as MAX_UNICODE, check_length};

impl CPython<'_> {
    /// A string of `size` characters, none above `maxchar`. The characters are left unwritten.
    pub fn unicode_new(&mut self, size: i128, maxchar: u32) -> Result<Ref, OperationError> {
        self.emit(Event::CalledNew { size, maxchar });
        if size == 0 && !self.is_starting_up {
            return self.singleton(None);
        }

        // The widest character decides the size of every character, and which struct is used.
        let sizeof_wchar = self.target.machine().wchar;
        let mut structure = Struct::Compact;
        let mut is_ascii = false;
        let mut is_sharing = false;
        let kind;
        if maxchar < 128 {
            kind = 1;
            is_ascii = true;
            structure = Struct::Ascii;
        } else if maxchar < 256 {
            kind = 1;
        } else if maxchar < 65536 {
            kind = 2;
            is_sharing = sizeof_wchar == 2;
        } else {
            if maxchar > MAX_UNICODE {
                let message = "invalid maximum character passed to PyUnicode_New";
                return Err(self.raise(Event::InvalidMaxchar(maxchar), "SystemError", message));
            }
            kind = 4;
            is_sharing = sizeof_wchar == 4;
        }
        let struct_size = self.str_layout.size_of(structure);
        self.emit(Event::ChoseKind { maxchar, kind, structure, is_sharing });

        // The sum below must fit a Py_ssize_t. Dividing finds that out without overflowing.
        if size < 0 {
            let message = "Negative size passed to PyUnicode_New";
            return Err(self.raise(Event::NegativeSize, "SystemError", message));
        }
        let max_size = (self.target.ssize_max() - struct_size as i128) / kind as i128 - 1;
        self.emit(Event::CheckedOverflow { size, struct_size, kind, max_size });
        if size > max_size {
            return Err(self.raise(Event::TooLarge, "MemoryError", ""));
        }

        // This limit is ours, so it comes after all of CPython's. A writer checks its text instead.
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        if !self.is_within_step {
            check_length(size)?;
        }

        // One block holds the struct, the characters and a terminator.
        let request = struct_size + (size + 1) * kind;
        self.emit(Event::ComputedSize { struct_size, size, kind, request });
        let mut s = self.object_malloc(structure, kind, request);
        self.emit_write(&mut s, Event::Allocated { request });
        self.object_init(&mut s);

        s.set(Field::Length, size);
        self.emit_write(&mut s, Event::WroteLength(size));

        s.set(Field::Hash, -1);
        self.emit_write(&mut s, Event::WroteHash);

        s.set(Field::Interned, SSTATE_NOT_INTERNED);
        s.set(Field::Kind, kind);
        s.set(Field::Compact, 1);
        s.set(Field::Ascii, is_ascii);
        s.set(Field::Ready, 1);
        s.set(Field::Static, 0);
        self.emit_state(&mut s);

        s.store(BlockName::Object, size, [0]);
        self.emit_write(&mut s, Event::WroteTerminator { size, kind });

        self.init_cache(&mut s, Field::Utf8, Field::Utf8Length, false);
        self.init_cache(&mut s, Field::Wstr, Field::WstrLength, is_sharing);

        if self.target.is_debug() {
            s.store(BlockName::Object, 0, std::iter::repeat_n(u32::MAX, size));
            s.meta.unwritten_from = Some(0);
            self.emit_write(&mut s, Event::Poisoned);
        }
        let s = Ref::new(s);
        s.log_free_in(self.log.clone());
        Ok(s)
    }

    /// `PyObject_Malloc`.
    pub(super) fn object_malloc(&self, structure: Struct, kind: usize, request: usize) -> PyObject {
        self.log_call(AllocatorCall::Malloc(request));
        let big_endian = self.target.machine().big_endian;
        let block = Block::uninitialised(BlockName::Object, request, big_endian);
        let mut s = PyObject::new(self.target, self.str_layout.clone(), structure, kind, block);
        if self.listener.is_some() {
            s.written = Some(Vec::new());
        }
        s
    }

    /// `PyObject_Init`: one reference, and the type.
    pub(super) fn object_init(&mut self, s: &mut PyObject) {
        use Field::*;
        let is_subclass = s.is_subclass();
        for address in [Next, Prev, Tid, Type] {
            s.set_address(address);
        }
        for zero in [Overflow, Flags, Reserved, Mutex, RefShared] {
            s.set(zero, 0);
        }
        s.set(s.refcount_field(), 1);
        s.set(GcBits, is_subclass);
        self.emit_write(s, Event::WroteObjectHeader { is_subclass });
    }

    /// A cache starts as NULL, unless the characters are already in its encoding.
    pub(super) fn init_cache(
        &mut self,
        s: &mut PyObject,
        pointer: Field,
        length: Field,
        is_sharing: bool,
    ) {
        if s.slot(pointer).is_some() {
            s.reset_cache(pointer, length, is_sharing);
            self.emit_write(s, Event::WroteCache { pointer, is_sharing });
        }
    }

    pub(super) fn emit_state(&mut self, s: &mut PyObject) {
        if self.listener.is_some() {
            let bits = s.layout.state_bits.iter().map(|slot| (slot.field, s.count(slot.field)));
            let event = Event::WroteState(bits.collect());
            self.emit_write(s, event);
        }
    }
}
