//! How a real string is stored, according to the bit-fields of its `state`.

use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;
use crate::text::Class;

#[derive(Clone, Copy)]
pub struct Storage {
    /// The class that `kind` and `ascii` declare. A malformed string's text needs another class.
    pub class: Class,
    pub is_compact: bool,
}

impl Storage {
    pub const COMPACT_ASCII: Storage = Storage { class: Class::Ascii, is_compact: true };
}

/// Decodes the byte of `state` that holds `kind`, `compact` and `ascii`.
pub struct StateDecoder {
    /// The offset of that byte in the object.
    pub offset: usize,
    /// The result for each value of the byte.
    table: [Storage; 256],
}

impl StateDecoder {
    pub fn of(target: Target) -> StateDecoder {
        let layout = Layout::of(&target);
        let slot = |field| layout.slot(Struct::Unicode, field).expect("every str has this field");
        let (kind, compact, ascii) = (slot(Field::Kind), slot(Field::Compact), slot(Field::Ascii));
        let table = std::array::from_fn(|byte| {
            let value = |slot: &Slot| (byte as u8 & slot.mask(&target)) >> slot.shift(&target);
            let class = match (value(kind), value(ascii)) {
                (4, _) => Class::Ucs4,
                (2, _) => Class::Ucs2,
                (_, 0) => Class::Latin1,
                _ => Class::Ascii,
            };
            Storage { class, is_compact: value(compact) == 1 }
        });
        StateDecoder { offset: kind.offset(), table }
    }

    pub fn decode(&self, byte: u8) -> Storage {
        self.table[usize::from(byte)]
    }
}
