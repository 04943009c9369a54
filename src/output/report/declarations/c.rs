//! The structs in C.

use super::{DATA_MEMBERS, Declarations, Line, aligned, base, heading};
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;

const TYPES: &str = "
#include <stddef.h>
#include <stdint.h>

typedef intptr_t Py_ssize_t;
typedef intptr_t Py_hash_t;
typedef uint8_t Py_UCS1;
typedef uint16_t Py_UCS2;
typedef uint32_t Py_UCS4;
typedef struct _typeobject PyTypeObject;
";

pub fn declare(layout: &Layout, target: &Target) -> Declarations {
    let mut preamble = heading(target, "//") + TYPES;
    if target.rules.free_threaded {
        preamble += "typedef uint8_t PyMutex;\n";
    }
    let structs = Struct::OF_STR.map(|structure| {
        let tag = if structure == Struct::Object { "_object " } else { "" };
        let mut lines = vec![Line::plain(format!("typedef struct {tag}{{"))];
        lines.extend(
            base(structure).map(|(name, class)| Line::at(0, format!("    {class} {name};"))),
        );
        lines.extend(layout.own_members(structure).flat_map(|slot| member(slot, layout, target)));
        lines.push(Line::of_size(layout, structure, format!("}} {};", structure.name())));
        aligned(&lines, "//")
    });
    Declarations { preamble, structs: structs.join("\n") }
}

fn member(slot: &Slot, layout: &Layout, target: &Target) -> Vec<Line> {
    let name = slot.field.name();
    let inner: Vec<Line> = match slot.field {
        Field::State => {
            let declare = |bit: &Slot| match bit.bits.len() {
                8 => format!("        {} {};", bit.c_type, bit.field.name()),
                width => format!("        {} {} : {width};", bit.c_type, bit.field.name()),
            };
            layout
                .state_bits
                .iter()
                .map(|bit| Line::of_bit_field(bit, target, declare(bit)))
                .collect()
        }
        Field::Data => {
            let pointers = [("any", "void")].into_iter().chain(DATA_MEMBERS);
            pointers.map(|(name, class)| Line::plain(format!("        {class} *{name};"))).collect()
        }
        // The name PyObject doesn't exist until its own declaration has ended.
        Field::Next | Field::Prev => {
            return vec![Line::of_member(slot, format!("    struct _object *{name};"))];
        }
        _ => {
            return vec![Line::of_member(
                slot,
                format!("    {} {name};", slot.c_type).replace("* ", "*"),
            )];
        }
    };
    let mut lines = vec![Line::plain(format!("    {} {{", slot.c_type))];
    lines.extend(inner);
    lines.push(Line::of_member(slot, format!("    }} {name};")));
    lines
}
