//! The declared structs as JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::wire::Nullable;
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;

#[derive(Serialize, JsonSchema)]
pub struct Declared {
    name: &'static str,
    size: usize,
    /// The fields, including those of the structs that it begins with. They cover it exactly, in
    /// order.
    fields: Vec<DeclaredField>,
}

#[derive(Serialize, JsonSchema)]
struct DeclaredField {
    name: &'static str,
    offset: usize,
    size: usize,
    /// Null for padding.
    c_type: Nullable<&'static str>,
    /// The struct that declares it.
    #[serde(rename = "struct")]
    structure: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bits: Option<Vec<DeclaredBits>>,
}

#[derive(Serialize, JsonSchema)]
struct DeclaredBits {
    name: &'static str,
    width: usize,
    #[serde(flatten)]
    place: BitPlace,
}

/// A bit-field's value is `(object[byte] & mask) >> shift`.
#[derive(Serialize, JsonSchema)]
pub struct BitPlace {
    byte: usize,
    mask: u8,
    shift: usize,
}

impl BitPlace {
    pub fn of(slot: &Slot, target: &Target) -> BitPlace {
        BitPlace { byte: slot.offset(), mask: slot.mask(target), shift: slot.shift(target) }
    }
}

pub fn of(target: &Target) -> Vec<Declared> {
    let layout = Layout::of(target);
    let bits = |slot: &Slot| DeclaredBits {
        name: slot.field.name(),
        width: slot.bits.len(),
        place: BitPlace::of(slot, target),
    };
    let field = |slot: &Slot| DeclaredField {
        name: slot.field.name(),
        offset: slot.offset(),
        size: slot.size(),
        c_type: Some(slot.c_type).filter(|c_type| !c_type.is_empty()).into(),
        structure: slot.owner.name(),
        bits: (slot.field == Field::State).then(|| layout.state_bits.iter().map(bits).collect()),
    };
    let declared = |structure: Struct| Declared {
        name: structure.name(),
        size: layout.size_of(structure),
        fields: layout.members(structure).map(field).collect(),
    };
    [Struct::Ascii, Struct::Compact, Struct::Unicode].map(declared).into()
}
