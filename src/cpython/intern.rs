//! Interning, and the immortality that some releases give with it.

use super::{CPython, Stop};
use crate::layout::Field;
use crate::memory::StrObject;
use crate::target::Immortality;

const IMMORTAL_FLAG: u8 = 1;
const STATIC_FLAG: u8 = 4;
/// In `ob_gc_bits`: references from the interpreter's stack are not counted.
const DEFERRED: u8 = 0x40;

impl CPython<'_> {
    /// `sys.intern`, for a text that the table doesn't have yet.
    pub(super) fn intern(&mut self, s: &mut StrObject) -> Result<String, Stop> {
        if s.is_subclass {
            let why = "Only an exact str can stand in for every equal string.";
            return Err(self.raise(why, "TypeError", "can't intern S"));
        }
        Ok(self.enter_intern_table(s).into())
    }

    pub(super) fn enter_intern_table(&mut self, s: &mut StrObject) -> &'static str {
        let rules = self.target.rules;
        if s.is_set(Field::Interned) {
            return "It is interned already.";
        }
        self.cache_hash(s);
        if s.is_static && s.is_immortal() {
            s.set(Field::Interned, 3);
            "The intern table hashes it and takes it in, as a static string."
        } else if rules.interning_immortalises {
            s.set(Field::Interned, 2);
            self.immortalise(s);
            "The intern table hashes it and takes it in. Here that makes it immortal: never freed."
        } else {
            s.set(Field::Interned, 1);
            "The intern table hashes it and takes it in. Its references don't count, so the \
             string can still be freed."
        }
    }

    /// Writes the header that tells this release never to free `s`.
    pub(super) fn immortalise(&self, s: &mut StrObject) {
        let (rules, is_32_bit) = (self.target.rules, self.target.word() == 4);
        let static_flag = if s.is_static { STATIC_FLAG } else { 0 };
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
                s.set(Field::Refcnt, if s.is_static { 0x7000_0000 } else { 0x5000_0000 });
            }
            Immortality::Flagged => {
                s.set(Field::Refcnt, 0xc000_0000_u32);
                s.set(Field::Flags, IMMORTAL_FLAG | static_flag);
            }
        }
    }
}
