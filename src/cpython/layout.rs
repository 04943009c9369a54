//! The C structs of `str` and `bytes`, and the offsets that a compiler gives their members.

use std::ops::Range;

use crate::cpython::targets::{Immortality, Target};

// The values of `state.interned`.
pub const SSTATE_NOT_INTERNED: i128 = 0;
pub const SSTATE_INTERNED_MORTAL: i128 = 1;
pub const SSTATE_INTERNED_IMMORTAL: i128 = 2;
pub const SSTATE_INTERNED_IMMORTAL_STATIC: i128 = 3;

// Bits of `ob_flags`.
pub const IMMORTAL_FLAG: i128 = 1;
pub const STATIC_FLAG: i128 = 4;

/// `_PyGC_BITS_DEFERRED` in `ob_gc_bits`: references from the interpreter's stack are not counted.
pub const DEFERRED: i128 = 0x40;

/// Each struct of a `str` begins with the one before it. `Bytes` begins with `Object`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Struct {
    Object,
    Ascii,
    Compact,
    Unicode,
    Bytes,
}

impl Struct {
    /// The structs of a `str`, from the innermost to the outermost.
    pub const OF_STR: [Struct; 4] =
        [Struct::Object, Struct::Ascii, Struct::Compact, Struct::Unicode];

    pub fn name(self) -> &'static str {
        match self {
            Struct::Object => "PyObject",
            Struct::Ascii => "PyASCIIObject",
            Struct::Compact => "PyCompactUnicodeObject",
            Struct::Unicode => "PyUnicodeObject",
            Struct::Bytes => "PyBytesObject",
        }
    }
}

/// Every member that any release declares, the bit-fields of `state` included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumIter)]
#[non_exhaustive]
pub enum Field {
    /// `_ob_next`, in a debug build through 3.7.
    Next,
    /// `_ob_prev`, in a debug build through 3.7.
    Prev,
    /// `ob_tid`, the thread that owns the object in a free-threaded build.
    Tid,
    /// `_padding`, in 3.13t.
    Reserved,
    /// `ob_flags`, from 3.14.
    Flags,
    /// `ob_mutex`, in a free-threaded build.
    Mutex,
    /// `ob_gc_bits`, in a free-threaded build.
    GcBits,
    /// `ob_ref_local`, the owning thread's count of references.
    RefLocal,
    /// `ob_ref_shared`, the other threads' count.
    RefShared,
    /// `ob_refcnt`.
    Refcnt,
    /// `ob_overflow`, from 3.14.
    Overflow,
    /// `ob_type`.
    Type,
    /// `length`, in code points.
    Length,
    /// `hash`, or -1.
    Hash,
    /// `state`, which holds the bit-fields.
    State,
    /// `state.interned`.
    Interned,
    /// `state.kind`.
    Kind,
    /// `state.compact`.
    Compact,
    /// `state.ascii`.
    Ascii,
    /// `state.ready`, through 3.11.
    Ready,
    /// `state.statically_allocated`, from 3.12.1.
    Static,
    /// `wstr`, through 3.11.
    Wstr,
    /// `utf8_length`.
    Utf8Length,
    /// `utf8`.
    Utf8,
    /// `wstr_length`, through 3.11.
    WstrLength,
    /// `data`, the pointer of a string that is not compact.
    Data,
    /// Bytes that the compiler leaves between members.
    Padding,
    /// `ob_size`, the length of a `bytes`.
    Size,
    /// `ob_shash`, the hash of a `bytes`, or -1.
    BytesHash,
}

impl Field {
    /// The fields of an interned string that depend on its other references and on its origin.
    pub(crate) const OWNERSHIP: [Field; 9] = {
        use Field::*;
        [Tid, Flags, GcBits, RefLocal, RefShared, Refcnt, Overflow, Interned, Static]
    };

    /// The name in CPython's headers.
    pub fn name(self) -> &'static str {
        match self {
            Field::Next => "_ob_next",
            Field::Prev => "_ob_prev",
            Field::Tid => "ob_tid",
            Field::Reserved => "_padding",
            Field::Flags => "ob_flags",
            Field::Mutex => "ob_mutex",
            Field::GcBits => "ob_gc_bits",
            Field::RefLocal => "ob_ref_local",
            Field::RefShared => "ob_ref_shared",
            Field::Refcnt => "ob_refcnt",
            Field::Overflow => "ob_overflow",
            Field::Type => "ob_type",
            Field::Length => "length",
            Field::Hash => "hash",
            Field::State => "state",
            Field::Interned => "interned",
            Field::Kind => "kind",
            Field::Compact => "compact",
            Field::Ascii => "ascii",
            Field::Ready => "ready",
            Field::Static => "statically_allocated",
            Field::Wstr => "wstr",
            Field::Utf8Length => "utf8_length",
            Field::Utf8 => "utf8",
            Field::WstrLength => "wstr_length",
            Field::Data => "data",
            Field::Padding => "padding",
            Field::Size => "ob_size",
            Field::BytesHash => "ob_shash",
        }
    }

    /// False for `state`, which holds several numbers, and for padding, which holds none.
    pub(crate) fn is_one_number(self) -> bool {
        !matches!(self, Field::State | Field::Padding)
    }

    pub(crate) fn is_address(self) -> bool {
        use Field::*;
        matches!(self, Next | Prev | Tid | Type | Wstr | Utf8 | Data)
    }
}

/// The position and the type of one field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    pub field: Field,
    pub owner: Struct,
    pub c_type: &'static str,
    /// Counted in declaration order. On a big-endian machine that starts at the top bit of a byte.
    pub bits: Range<usize>,
}

impl Slot {
    pub fn offset(&self) -> usize {
        self.bits.start / 8
    }

    pub fn size(&self) -> usize {
        self.bits.len() / 8
    }

    /// For a bit-field: its value is `(object[offset] & mask) >> shift`.
    pub fn shift(&self, target: &Target) -> usize {
        let before = self.bits.start % 8;
        if target.machine().big_endian { 8 - before - self.bits.len() } else { before }
    }

    pub fn mask(&self, target: &Target) -> u8 {
        u8::MAX >> (8 - self.bits.len()) << self.shift(target)
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.c_type, "Py_ssize_t" | "Py_hash_t")
    }
}

/// The structs of one type on one target. Building, decoding and sizing all use this one layout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Fields and padding, which cover the longest struct exactly.
    members: Vec<Slot>,
    /// The bit-fields inside `state`.
    pub state_bits: Vec<Slot>,
    /// Members and bit-fields, indexed by `Field`.
    by_field: [Option<Slot>; Field::BytesHash as usize + 1],
}

impl Layout {
    /// The layout of `str`.
    pub fn of(target: &Target) -> Layout {
        let rules = target.rules;
        let word = target.word();
        let mut layout = Layout::default();
        layout.declare(Struct::Object, word, object_head(target));

        let state = layout.end() + 2 * word;
        layout.state_bits = state_bits(target, state);
        for slot in &layout.state_bits {
            layout.by_field[slot.field as usize] = Some(slot.clone());
        }
        let state_end = layout.state_bits.iter().map(|slot| slot.bits.end).max().unwrap_or(0);
        let state_size = state_end.next_multiple_of(32) / 8 - state;

        let mut ascii = vec![
            (Field::Length, "Py_ssize_t", word),
            (Field::Hash, "Py_hash_t", word),
            (Field::State, "struct", state_size),
        ];
        let mut compact =
            vec![(Field::Utf8Length, "Py_ssize_t", word), (Field::Utf8, "char *", word)];
        if rules.has_wstr {
            ascii.push((Field::Wstr, "wchar_t *", word));
            compact.push((Field::WstrLength, "Py_ssize_t", word));
        }
        layout.declare(Struct::Ascii, word, ascii);
        layout.declare(Struct::Compact, word, compact);
        layout.declare(Struct::Unicode, word, vec![(Field::Data, "union", word)]);
        layout
    }

    pub fn of_bytes(target: &Target) -> Layout {
        let word = target.word();
        let mut layout = Layout::default();
        layout.declare(Struct::Object, word, object_head(target));
        let members =
            vec![(Field::Size, "Py_ssize_t", word), (Field::BytesHash, "Py_hash_t", word)];
        layout.declare(Struct::Bytes, word, members);
        layout
    }

    /// `sizeof(structure)`, without any characters.
    pub fn size_of(&self, structure: Struct) -> usize {
        let last = self.members.iter().rfind(|slot| slot.owner <= structure);
        last.map_or(0, |slot| slot.bits.end / 8)
    }

    /// The fields and padding of `structure`, in order.
    pub fn members(&self, structure: Struct) -> impl Iterator<Item = &Slot> {
        self.members.iter().take_while(move |slot| slot.owner <= structure)
    }

    /// The members that `structure` adds to the struct that it begins with.
    pub fn own_members(&self, structure: Struct) -> impl Iterator<Item = &Slot> {
        self.members.iter().filter(move |slot| slot.owner == structure)
    }

    /// Every field that has a value: the bit-fields in place of `state`, and no padding.
    pub fn values(&self, structure: Struct) -> impl Iterator<Item = &Slot> {
        self.members(structure).flat_map(|slot| match slot.field {
            Field::Padding => &[],
            Field::State => &self.state_bits[..],
            _ => std::slice::from_ref(slot),
        })
    }

    /// A field or bit-field, if `structure` has it on this target.
    pub fn slot(&self, structure: Struct, field: Field) -> Option<&Slot> {
        self.by_field[field as usize].as_ref().filter(|slot| slot.owner <= structure)
    }

    /// Lays out members as C does. Each is aligned to its size, and the struct is padded to a word.
    fn declare(&mut self, owner: Struct, word: usize, members: Vec<Member>) {
        for (field, c_type, size) in members {
            self.pad(owner, size.min(word));
            self.push(owner, (field, c_type, size));
        }
        self.pad(owner, word);
    }

    fn pad(&mut self, owner: Struct, alignment: usize) {
        let gap = self.end().next_multiple_of(alignment) - self.end();
        if gap > 0 {
            self.push(owner, (Field::Padding, "", gap));
        }
    }

    fn push(&mut self, owner: Struct, (field, c_type, size): Member) {
        let start = 8 * self.end();
        let slot = Slot { field, owner, c_type, bits: start..start + 8 * size };
        self.by_field[field as usize].get_or_insert_with(|| slot.clone());
        self.members.push(slot);
    }

    fn end(&self) -> usize {
        self.members.last().map_or(0, |slot| slot.bits.end / 8)
    }
}

/// A field, its C type and its size in bytes.
type Member = (Field, &'static str, usize);

fn object_head(target: &Target) -> Vec<Member> {
    let rules = target.rules;
    let word = target.word();
    let has_flags = rules.immortality == Immortality::Flagged;
    let mut head = Vec::new();
    if target.is_debug() && rules.debug_links_all_objects {
        head.extend([(Field::Next, "PyObject *", word), (Field::Prev, "PyObject *", word)]);
    }
    if rules.free_threaded {
        head.extend([
            (Field::Tid, "uintptr_t", word),
            (if has_flags { Field::Flags } else { Field::Reserved }, "uint16_t", 2),
            (Field::Mutex, "PyMutex", 1),
            (Field::GcBits, "uint8_t", 1),
            (Field::RefLocal, "uint32_t", 4),
            (Field::RefShared, "Py_ssize_t", word),
        ]);
    } else if has_flags && word == 8 {
        let mut parts = [
            (Field::Refcnt, "uint32_t", 4),
            (Field::Overflow, "uint16_t", 2),
            (Field::Flags, "uint16_t", 2),
        ];
        // The count stays in the low half of the word.
        if target.machine().big_endian {
            parts.reverse();
        }
        head.extend(parts);
    } else {
        head.push((Field::Refcnt, "Py_ssize_t", word));
    }
    head.push((Field::Type, "PyTypeObject *", word));
    head
}

/// The bit-fields of a `state` that begins at byte `offset`.
fn state_bits(target: &Target, offset: usize) -> Vec<Slot> {
    let rules = target.rules;
    let declared = [
        (Field::Interned, "unsigned char", 8, rules.interned_is_a_byte),
        (Field::Interned, "unsigned int", 2, !rules.interned_is_a_byte),
        (Field::Kind, "unsigned int", 3, true),
        (Field::Compact, "unsigned int", 1, true),
        (Field::Ascii, "unsigned int", 1, true),
        (Field::Ready, "unsigned int", 1, rules.has_wstr),
        (Field::Static, "unsigned int", 1, rules.has_static_bit),
    ];
    let mut slots: Vec<Slot> = Vec::new();
    let mut next = 8 * offset;
    for (field, c_type, width, _) in declared.into_iter().filter(|(.., exists)| *exists) {
        let changes_type = slots.last().is_some_and(|last| last.c_type != c_type);
        if changes_type && target.machine().msvc_bit_fields {
            next = next.next_multiple_of(32);
        }
        slots.push(Slot { field, owner: Struct::Ascii, c_type, bits: next..next + width });
        next += width;
    }
    slots
}
