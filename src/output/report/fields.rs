//! The value of each header field, and what it means in plain words.

use crate::cpython::layout::*;
use crate::cpython::memory::{PyObject, Unknown};
use crate::text::Class;
use crate::text::words::commas;

/// One field of one object, with its value and its meaning.
#[derive(Clone, Debug)]
pub struct Reading {
    pub slot: Slot,
    pub value: Result<i128, Unknown>,
    /// The formatted value. Empty if it is unknown, or if the field is not a single number.
    pub shown: String,
    pub meaning: String,
    /// Whether the field is a pointer into one of the object's blocks.
    has_destination: bool,
}

impl Reading {
    /// The struct's fields and padding, in order.
    pub fn members(s: &PyObject) -> impl Iterator<Item = Reading> {
        s.layout.members(s.structure).map(|slot| Reading::of(s, slot))
    }

    pub fn state_bits(s: &PyObject) -> impl Iterator<Item = Reading> {
        s.layout.state_bits.iter().map(|slot| Reading::of(s, slot))
    }

    pub fn find(s: &PyObject, field: Field) -> Option<Reading> {
        Some(Reading::of(s, s.slot(field)?))
    }

    /// The formatted value, or a short description if it is unknown.
    pub fn brief(&self) -> &str {
        match self.value {
            Ok(_) => &self.shown,
            Err(Unknown::Address) => "an address",
            Err(Unknown::History) => "varies",
            Err(Unknown::Uninitialised) => "unwritten",
        }
    }

    /// The value and its meaning as one phrase: `5 code points`, `-1, not computed yet`.
    pub fn phrase(&self) -> String {
        use Field::*;
        let is_count = matches!(
            self.slot.field,
            Refcnt | RefLocal | RefShared | Length | Size | Utf8Length | WstrLength
        );
        let separator = if self.shown.is_empty() {
            ""
        } else if is_count || self.has_destination {
            " "
        } else {
            ", "
        };
        format!("{}{separator}{}", self.shown, self.meaning)
    }

    pub fn of(s: &PyObject, slot: &Slot) -> Reading {
        let field = slot.field;
        let value = s.read(slot);
        let is_refcount = matches!(field, Field::Refcnt | Field::RefLocal);
        let shown = match value {
            Ok(_) if !field.is_one_number() || s.meta.sizes_before_free.is_some() => String::new(),
            Ok(0) if field.is_address() && field != Field::Tid => "NULL".into(),
            Ok(address @ 1..) if field.is_address() => format!("{address:#x}"),
            Ok(link @ 1..) if s.overlaps_free_list_pointer(slot) => format!("{link:#x}"),
            Ok(count) if is_refcount && s.is_immortal() => format!("{count:#x}"),
            Ok(number) if field == s.hash_field() => number.to_string(),
            Ok(number) => commas(number),
            Err(_) => String::new(),
        };
        let meaning = meaning(s, slot, value);
        let has_destination = s.destination(field).is_some();
        Reading { slot: slot.clone(), value, shown, meaning, has_destination }
    }
}

/// The class that the characters need. In a malformed string, the header may declare another.
fn class_of_text(s: &PyObject) -> Option<Class> {
    s.max_point().map(Class::of)
}

fn meaning(s: &PyObject, slot: &Slot, value: Result<i128, Unknown>) -> String {
    use Field::*;
    let meaning = match (slot.field, value) {
        (_, Ok(_)) if s.meta.sizes_before_free.is_some() => "fill pattern",
        (_, Err(_)) if s.meta.sizes_before_free.is_some() => "unknown once freed",
        (Padding, _) => {
            let next = s.layout.members(s.structure).find(|next| next.bits.start == slot.bits.end);
            return format!("aligns {}", next.map_or("what follows", |next| next.field.name()));
        }
        _ if s.overlaps_free_list_pointer(slot) => "is now the free list's link",
        (State, _) => "the bit-fields below",
        (_, Err(Unknown::Uninitialised)) => "not written yet",

        (Tid | Flags | GcBits | RefShared | Overflow | Static, Err(Unknown::History)) => "varies",

        (Next | Prev, _) => "list of all objects",
        (Tid, Ok(0)) => "no thread owns it",
        (Tid, _) => "owning thread",
        (Reserved, _) => "unused",
        (Flags, Ok(0)) => "none set",
        (Flags, Ok(IMMORTAL_FLAG)) => "immortal",
        (Flags, Ok(STATIC_FLAG)) => "static",
        (Flags, Ok(both)) if both == IMMORTAL_FLAG | STATIC_FLAG => "immortal and static",
        (Flags, _) => "other flags",
        (Mutex, Ok(bits)) if bits & 1 == 0 => "unlocked",
        (Mutex, _) => "locked",
        (GcBits, Ok(bits)) if bits & 1 == 1 => "tracked by the collector",
        (GcBits, Ok(bits)) if bits & DEFERRED != 0 => "counting is deferred",
        (GcBits, _) => "not tracked by the collector",
        (Refcnt | RefLocal, _) if s.is_immortal() => "means immortal",
        (Refcnt | RefLocal, Err(_)) => "varies: the object is shared",
        (Refcnt, Ok(count)) if s.meta.held_by_caller > 0 => {
            let plural = if count == 1 { "" } else { "s" };
            return format!("reference{plural}, {} held by this call", s.meta.held_by_caller);
        }
        (Refcnt, Ok(1)) => "reference to this object",
        (Refcnt, _) => "references to this object",
        (RefLocal, Ok(1)) => "reference from its owner",
        (RefLocal, _) => "references from its owner",
        (RefShared, Ok(0)) => "references from other threads",
        (RefShared, Ok(shared)) => {
            let state =
                ["", ", may be weakly referenced", ", queued", ", merged"][shared as usize & 3];
            return format!(">> 2 = {} from other threads{state}", commas(shared >> 2));
        }
        (RefShared, _) => "the other threads' count",
        (Overflow, _) => "overflow space for the count",
        (Type, Ok(0)) => "no type",
        (Type, _) if s.is_subclass() => "the subclass",
        (Type, _) if s.is_bytes() => "&PyBytes_Type",
        (Type, _) => "&PyUnicode_Type",

        (Length, _) if !s.is_ready() => "until it is ready",
        (Length, Ok(1)) => "code point",
        (Length, _) => "code points",
        (Size, Ok(1)) => "byte of data",
        (Size, _) => "bytes of data",
        (Hash | BytesHash, Ok(-1)) => "not computed yet",
        (Hash | BytesHash, Ok(_)) => match s.meta.hash_seed {
            Some(seed) if s.length() > 0 => return format!("under PYTHONHASHSEED={seed}"),
            _ => "cached",
        },
        (Hash | BytesHash, Err(_)) => "-1 until some code hashes it",
        (Interned, Ok(SSTATE_NOT_INTERNED)) => "not interned",
        (Interned, Ok(SSTATE_INTERNED_MORTAL)) if s.meta.is_singleton || s.meta.is_static => {
            "interned"
        }
        (Interned, Ok(SSTATE_INTERNED_MORTAL)) => "interned, can be freed",
        (Interned, Ok(SSTATE_INTERNED_IMMORTAL)) => "interned and immortal",
        (Interned, Ok(SSTATE_INTERNED_IMMORTAL_STATIC)) => "interned, immortal, static",
        (Interned, Err(_)) if s.meta.is_singleton => "0 until some code interns it",
        (Interned, Err(_)) => "varies with what was interned before",
        (Kind, Ok(0)) if !s.is_ready() => "no kind until ready",
        (Kind, Ok(2 | 4)) if class_of_text(s).is_some_and(|it| it.kind() < s.kind()) => {
            "wider than the text needs"
        }
        (Kind, Ok(1)) => "one byte per character",
        (Kind, Ok(2)) => "two bytes per character",
        (Kind, Ok(4)) => "four bytes per character",
        (Interned | Kind, _) => "not a valid value",
        (Compact, Ok(0)) => "data has its own block",
        (Compact, _) => "data follows the struct",
        (Ascii, Ok(0)) if !s.is_ready() => "not known until ready",
        (Ascii, Ok(0)) if class_of_text(s) == Some(Class::Ascii) => "but the text is ASCII",
        (Ascii, Ok(0)) => "not all below U+0080",
        (Ascii, _) if class_of_text(s) > Some(Class::Ascii) => "but the text is not ASCII",
        (Ascii, _) => "all below U+0080",
        (Ready, Ok(0)) => "the text is only in wstr",
        (Ready, _) => "data is in place",
        (Static, Ok(0)) => "on the heap",
        (Static, _) => "part of the interpreter",

        (Wstr, Ok(0)) => "no wchar_t copy",
        (Utf8, Ok(0)) => "no UTF-8 copy yet",
        (Data, Ok(0)) => "no data until ready",
        (Wstr | Utf8, _) if s.shares_data(slot.field) => "→ the data",
        (Wstr | Utf8 | Data, _) if s.meta.is_freed => "→ a block that was freed too",
        (Wstr | Utf8 | Data, _) => return format!("→ {} block", slot.field.name()),
        (Utf8Length, Ok(1)) => "byte in utf8",
        (Utf8Length, _) => "bytes in utf8",
        (WstrLength, _) => "wchar_t in wstr",
    };
    meaning.into()
}
