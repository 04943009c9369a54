//! The structs in C, with the members, unions and typedefs that the release's own headers declare.

use super::{DATA_MEMBERS, Declarations, Definition, Line, base, heading};
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::{Immortality, Target};

const TYPES: &str = "
#include <stddef.h>
#include <stdint.h>

typedef intptr_t Py_ssize_t;
typedef Py_ssize_t Py_hash_t;
typedef uint8_t Py_UCS1;
typedef uint16_t Py_UCS2;
typedef uint32_t Py_UCS4;
";

const STATE_TYPE: &str = "struct _PyUnicodeObject_state";

pub fn declare(layout: &Layout, target: &Target) -> Declarations {
    let rules = target.rules;
    let mut preamble = heading(target, "//") + TYPES;
    if rules.declares_type_object_first {
        preamble += "typedef struct _typeobject PyTypeObject;\n";
    }
    if rules.declares_object_type_first {
        preamble += "typedef struct _object PyObject;\n";
    }
    if rules.free_threaded {
        preamble += "typedef struct PyMutex { uint8_t _bits; } PyMutex;\n";
    }

    let mut structs = vec![object(layout, target)];
    if rules.names_state_struct {
        structs.push(block(STATE_TYPE, bit_fields(layout, target), Line::plain("};")));
    }
    for structure in [Struct::Ascii, Struct::Compact, Struct::Unicode] {
        let first = base(structure).map(|(name, c_type)| Line::at(0, format!("{c_type} {name};")));
        let own = layout.own_members(structure).flat_map(|slot| member(slot, layout, target));
        let end = Line::of_size(layout, structure, format!("}} {};", structure.name()));
        structs.push(block("typedef struct", first.into_iter().chain(own).collect(), end));
    }
    let definitions = structs.into_iter().map(Definition::of_struct).collect();
    Declarations { preamble, definitions, comment_mark: "//", separator: "\n" }
}

fn object(layout: &Layout, target: &Target) -> Vec<Line> {
    let is_in_union = |slot: &&Slot| {
        let has_union =
            target.rules.immortality != Immortality::None && !target.rules.free_threaded;
        has_union && slot.field != Field::Type
    };
    let (in_union, others): (Vec<&Slot>, Vec<&Slot>) =
        layout.own_members(Struct::Object).partition(is_in_union);
    let mut members = Vec::new();
    if !in_union.is_empty() {
        let counts = in_union.iter().flat_map(|slot| member(slot, layout, target)).collect();
        members.extend(refcount_union(counts, target));
    }
    members.extend(others.iter().flat_map(|slot| member(slot, layout, target)));

    let (start, end) = if target.rules.declares_object_type_first {
        ("struct _object", "};")
    } else {
        ("typedef struct _object", "} PyObject;")
    };
    block(start, members, Line::of_size(layout, Struct::Object, end.into()))
}

/// On a release with immortal objects, a 64-bit refcount can be accessed whole or in parts.
fn refcount_union(counts: Vec<Line>, target: &Target) -> Vec<Line> {
    let mut members = Vec::new();
    match (target.rules.immortality, target.word()) {
        (Immortality::Flagged, 8) => {
            members.push(Line::plain("int64_t ob_refcnt_full;"));
            members.extend(block("struct", counts, Line::plain("};")));
        }
        (_, 8) => {
            members.extend(counts);
            members.push(Line::plain("uint32_t ob_refcnt_split[2];"));
        }
        _ => members.extend(counts),
    }
    if target.rules.aligns_object {
        members.push(Line::plain("_Alignas(4) char _aligner;"));
    }
    block("union", members, Line::plain("};"))
}

fn member(slot: &Slot, layout: &Layout, target: &Target) -> Vec<Line> {
    let rules = target.rules;
    let name = slot.field.name();
    let alignment = if rules.aligns_state { "_Alignas(4) " } else { "" };
    let end = || Line::of_member(slot, format!("}} {name};"));
    let c_type = match slot.field {
        Field::State if rules.names_state_struct => format!("{alignment}{STATE_TYPE}"),
        Field::State => {
            return block(&format!("{alignment}struct"), bit_fields(layout, target), end());
        }
        Field::Data => {
            let pointers = [("any", "void")].into_iter().chain(DATA_MEMBERS);
            let pointers = pointers.map(|(name, c_type)| Line::plain(format!("{c_type} *{name};")));
            return block("union", pointers.collect(), end());
        }
        Field::Next | Field::Prev => "struct _object *".into(),
        Field::Type if !rules.declares_type_object_first => "struct _typeobject *".into(),
        _ => slot.c_type.into(),
    };
    vec![Line::of_member(slot, format!("{c_type} {name};").replace("* ", "*"))]
}

fn bit_fields(layout: &Layout, target: &Target) -> Vec<Line> {
    let declare = |bit: &Slot| {
        let code = match bit.bits.len() {
            8 => format!("{} {};", bit.c_type, bit.field.name()),
            width => format!("{} {}:{width};", bit.c_type, bit.field.name()),
        };
        Line::of_bit_field(bit, target, code)
    };
    let mut lines: Vec<Line> = layout.state_bits.iter().map(declare).collect();
    if target.rules.pads_state {
        let used: usize = layout.state_bits.iter().map(|bit| bit.bits.len()).sum();
        lines.push(Line::plain(format!("unsigned int :{};", 32 - used)));
    }
    lines
}

/// `start {`, the indented members, and the line that ends them.
fn block(start: &str, members: Vec<Line>, end: Line) -> Vec<Line> {
    let indent = |line: Line| Line { code: format!("    {}", line.code), ..line };
    let mut lines = vec![Line::plain(format!("{start} {{"))];
    lines.extend(members.into_iter().map(indent));
    lines.push(end);
    lines
}
