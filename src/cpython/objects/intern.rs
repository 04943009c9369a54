//! Interning, by the compiler and by `sys.intern`, and immortal strings.

use super::{CPython, Event, Interned, OperationError, Startup};
use crate::cpython::layout::*;
use crate::cpython::memory::{PyObject, Ref, Unknown};
use crate::cpython::targets::Immortality;
use crate::text::Class;

impl CPython<'_> {
    /// Records whether a real interpreter may have interned this text at start-up. The model's
    /// table starts empty.
    pub fn check_startup_table(&self, s: &Ref) {
        let mut s = s.edit();
        if s.is_set(Field::Interned)
            && s.length() > 1
            && s.class() == Class::Ascii
            && !s.meta.is_freed
        {
            let startup = Startup {
                is_free_threaded: self.target.rules.free_threaded,
                has_new_prompt: false,
            };
            s.meta.may_be_preinterned = startup.may_have(&String::from_utf8_lossy(s.data()));
        }
    }

    /// `s = sys.intern(s)`.
    pub fn intern(&mut self, s: &mut Ref) -> Result<Interned, OperationError> {
        if s.get().is_subclass() {
            return Err(self.raise(Event::CannotInternSubclass, "TypeError", "can't intern S"));
        }
        Ok(self.intern_in_place(s))
    }

    /// `PyUnicode_InternInPlace`: afterwards `s` is the table's one string with this text.
    pub fn intern_in_place(&mut self, s: &mut Ref) -> Interned {
        if s.get().is_set(Field::Interned) {
            return Interned::Already;
        }
        let only = s.get().points().next().filter(|it| *it < 0x100 && s.get().length() == 1);
        if let Some(point) = only
            && self.target.rules.singletons_are_interned
            && !s.get().meta.is_singleton
            && let Ok(singleton) = self.untraced(|python| python.singleton(Some(point as u8)))
        {
            *s = singleton;
            return Interned::Found;
        }
        let entry = self.heap.intern(self.hash(s), s);
        if !entry.is(s) {
            *s = entry;
            return Interned::Found;
        }

        let mut s = s.edit();
        if s.meta.is_static && s.is_immortal() {
            s.set(Field::Interned, SSTATE_INTERNED_IMMORTAL_STATIC);
            Interned::Static
        } else if self.target.rules.interning_immortalises {
            s.set(Field::Interned, SSTATE_INTERNED_IMMORTAL);
            self.immortalise(&mut s);
            self.heap.kept.push(entry);
            Interned::Immortal
        } else {
            s.set(Field::Interned, SSTATE_INTERNED_MORTAL);
            Interned::Mortal
        }
    }

    /// The compiler uses its constants as keys of a dict, which hashes them. The number of
    /// references that it keeps is unknown.
    pub fn keep_as_constant(&mut self, s: &Ref) {
        self.hash(s);
        let mut s = s.edit();
        if !s.is_immortal() {
            let field = s.refcount_field();
            s.mark_unknown(field, Unknown::History);
        }
        self.emit_write(&mut s, Event::KeptAsConstant);
    }

    /// A new code object interns the constants that look like names, or every constant if `all` is
    /// set.
    pub fn intern_constant(&mut self, s: &mut Ref, all: bool) -> Option<Interned> {
        let is_name_like = self.all_name_chars(&s.get());
        if !is_name_like && !all && !s.get().is_set(Field::Interned) {
            self.emit(Event::LeftUninterned);
            return None;
        }
        let result = self.intern_in_place(s);
        self.emit_write(&mut s.edit(), Event::InternedConstant { is_name_like, result });
        Some(result)
    }

    /// The names in a code object are interned. They also become immortal, if the release has
    /// immortal objects.
    pub fn intern_name(&mut self, s: &mut Ref) {
        self.intern_in_place(s);
        if self.target.rules.immortality != Immortality::None && !s.get().is_immortal() {
            s.edit().set(Field::Interned, SSTATE_INTERNED_IMMORTAL);
            self.immortalise(&mut s.edit());
        }
        self.heap.kept.push(s.clone());
    }

    pub fn all_name_chars(&self, s: &PyObject) -> bool {
        let stops_at_nul = self.target.rules.name_test_stops_at_nul;
        let mut tested = s.points().take_while(|point| *point != 0 || !stops_at_nul);
        let in_a_name = |c: u8| c.is_ascii_alphanumeric() || c == b'_';
        s.is_set(Field::Ascii) && tested.all(|point| in_a_name(point as u8))
    }

    /// Writes the reference count and flags that make `s` immortal on this release.
    pub fn immortalise(&self, s: &mut PyObject) {
        let rules = self.target.rules;
        let is_32_bit = self.target.word() == 4;
        let static_flag = if s.meta.is_static { STATIC_FLAG } else { 0 };
        match rules.immortality {
            Immortality::None => {}
            immortality if rules.free_threaded => {
                s.set(Field::Tid, 0);
                s.set(Field::RefLocal, u32::MAX);
                if immortality == Immortality::Flagged {
                    s.set(Field::Flags, static_flag);
                    s.set(Field::GcBits, DEFERRED);
                }
            }
            Immortality::SaturatedCount => {
                s.set(Field::Refcnt, if is_32_bit { 0x3fff_ffff } else { u32::MAX });
            }
            Immortality::Flagged if is_32_bit => {
                s.set(Field::Refcnt, if s.meta.is_static { 0x7000_0000 } else { 0x5000_0000 });
            }
            Immortality::Flagged => {
                s.set(Field::Refcnt, 0xc000_0000_u32);
                s.set(Field::Flags, IMMORTAL_FLAG | static_flag);
            }
        }
    }
}
