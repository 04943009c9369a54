//! The structs in Rust, which has no bit-fields. Methods read them from the bytes of `state`.

use super::{DATA_MEMBERS, Declarations, Definition, Line, base, heading};
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;

pub fn declare(layout: &Layout, target: &Target) -> Declarations {
    let mut aliases = vec![
        ("Py_ssize_t", "isize"),
        ("Py_hash_t", "isize"),
        ("Py_UCS1", "u8"),
        ("Py_UCS2", "u16"),
        ("Py_UCS4", "u32"),
    ];
    if target.rules.has_wstr {
        aliases.push(("wchar_t", if target.machine().wchar == 2 { "u16" } else { "u32" }));
    }
    let mut preamble = heading(target, "//") + "\nuse core::ffi::{c_char, c_void};\n\n";
    for (name, rust_type) in aliases {
        preamble += &format!("#[allow(non_camel_case_types)]\npub type {name} = {rust_type};\n");
    }
    preamble += "pub type PyTypeObject = c_void;\n";

    let mut items = Vec::new();
    for structure in Struct::OF_STR {
        let mut lines = vec![
            Line::plain("#[repr(C)]"),
            Line::of_size(layout, structure, format!("pub struct {} {{", structure.name())),
        ];
        lines.extend(
            base(structure)
                .map(|(name, rust_type)| Line::at(0, format!("    pub {name}: {rust_type},"))),
        );
        let member = |slot| {
            Line::of_member(slot, format!("    pub {}: {},", slot.field.name(), type_of(slot)))
        };
        lines.extend(layout.own_members(structure).map(member));
        lines.push(Line::plain("}"));
        items.push(Definition::of_struct(lines));
        if structure == Struct::Ascii {
            items.push(Definition::auxiliary(bit_fields(layout, target)));
        }
    }
    let pointers = [("any", "c_void")].into_iter().chain(DATA_MEMBERS);
    let mut union = vec![Line::plain("#[repr(C)]"), Line::plain("pub union Data {")];
    union.extend(
        pointers.map(|(name, rust_type)| Line::plain(format!("    pub {name}: *mut {rust_type},"))),
    );
    union.push(Line::plain("}"));
    items.push(Definition::auxiliary(union));
    Declarations { preamble, definitions: items, comment_mark: "//", separator: "\n" }
}

fn bit_fields(layout: &Layout, target: &Target) -> Vec<Line> {
    let start = layout.state_bits[0].offset();
    let mut lines = vec![Line::plain("impl PyASCIIObject {")];
    for bit in &layout.state_bits {
        let index = bit.offset() - start;
        let mask = bit.mask(target);
        let shift = bit.shift(target);
        lines.push(Line::of_bit_field(
            bit,
            target,
            format!("    pub fn {}(&self) -> u8 {{", bit.field.name()),
        ));
        lines.push(Line::plain(format!("        (self.state[{index}] & {mask:#04x}) >> {shift}")));
        lines.push(Line::plain("    }"));
    }
    lines.push(Line::plain("}"));
    lines
}

fn type_of(slot: &Slot) -> String {
    match (slot.field, slot.c_type) {
        (Field::State, _) => format!("[u8; {}]", slot.size()),
        (Field::Data, _) => "Data".into(),
        (_, "char *") => "*mut c_char".into(),
        (_, "uintptr_t") => "usize".into(),
        (_, own @ ("Py_ssize_t" | "Py_hash_t")) => own.into(),
        (_, other) => match other.strip_suffix(" *") {
            Some(pointee) => format!("*mut {pointee}"),
            None => format!("u{}", slot.bits.len()),
        },
    }
}
