//! The structs for Python's `ctypes`, which can read a real string through them.

use super::{DATA_MEMBERS, Declarations, Definition, Line, base, heading};
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;

const TYPES: &str = "\
# To read a string s on that target, use PyASCIIObject.from_address(id(s)).

import ctypes

Py_ssize_t = Py_hash_t = ctypes.c_ssize_t
Py_UCS1, Py_UCS2, Py_UCS4 = ctypes.c_uint8, ctypes.c_uint16, ctypes.c_uint32

";

pub fn declare(layout: &Layout, target: &Target) -> Declarations {
    let bit_field = |bit: &Slot| {
        let name = bit.field.name();
        let code = match bit.bits.len() {
            8 => entry(name, "ctypes.c_ubyte"),
            width => entry(name, &format!("ctypes.c_uint, {width}")),
        };
        Line::of_bit_field(bit, target, code)
    };
    let pointers = DATA_MEMBERS
        .map(|(name, class)| Line::plain(entry(name, &format!("ctypes.POINTER({class})"))));
    let pointers = [Line::plain(entry("any", "ctypes.c_void_p"))].into_iter().chain(pointers);
    let mut classes = vec![
        Definition::of_struct(class(
            Line::plain("class State(ctypes.Structure):"),
            layout.state_bits.iter().map(bit_field),
        )),
        Definition::auxiliary(class(Line::plain("class Data(ctypes.Union):"), pointers)),
    ];
    for structure in Struct::OF_STR {
        let first = Line::of_size(
            layout,
            structure,
            format!("class {}(ctypes.Structure):", structure.name()),
        );
        let base = base(structure).map(|(name, class)| Line::at(0, entry(name, class)));
        let own = layout
            .own_members(structure)
            .map(|slot| Line::of_member(slot, entry(slot.field.name(), &type_of(slot))));
        classes.push(Definition::of_struct(class(first, base.into_iter().chain(own))));
    }
    let preamble = heading(target, "#") + TYPES;
    Declarations { preamble, definitions: classes, comment_mark: "#", separator: "\n\n" }
}

fn class(first: Line, fields: impl Iterator<Item = Line>) -> Vec<Line> {
    let mut lines = vec![first, Line::plain("    _fields_ = [")];
    lines.extend(fields);
    lines.push(Line::plain("    ]"));
    lines
}

fn entry(name: &str, class: &str) -> String {
    format!("        (\"{name}\", {class}),")
}

fn type_of(slot: &Slot) -> String {
    match (slot.field, slot.c_type) {
        (Field::State, _) => "State".into(),
        (Field::Data, _) => "Data".into(),
        (_, "uintptr_t") => "ctypes.c_size_t".into(),
        (_, own @ ("Py_ssize_t" | "Py_hash_t")) => own.into(),
        (_, other) if other.ends_with('*') => "ctypes.c_void_p".into(),
        _ => format!("ctypes.c_uint{}", slot.bits.len()),
    }
}
