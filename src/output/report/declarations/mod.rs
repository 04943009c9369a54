//! The structs as source that stands alone, generated from the declared layout.

mod c;
mod ctypes;
mod rust;

use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;
use crate::output::view::Language;
use crate::text::words::count;

pub struct Declarations {
    /// A comment that names the target, and the types that the structs are made of.
    pub preamble: String,
    pub structs: String,
}

/// A line of source, and its comment.
struct Line {
    code: String,
    comment: String,
}

pub fn declarations(language: Language, target: &Target) -> Declarations {
    let layout = Layout::of(target);
    match language {
        Language::C => c::declare(&layout, target),
        Language::Rust => rust::declare(&layout, target),
        Language::Ctypes => ctypes::declare(&layout, target),
    }
}

impl Declarations {
    pub fn source(&self) -> String {
        format!("{}\n{}", self.preamble, self.structs)
    }
}

impl Line {
    fn plain(code: impl Into<String>) -> Line {
        Line { code: code.into(), comment: String::new() }
    }

    fn at(offset: usize, code: String) -> Line {
        Line { code, comment: format!("offset {offset}") }
    }

    fn of_member(slot: &Slot, code: String) -> Line {
        match slot.field {
            Field::Padding => Line {
                code: String::new(),
                comment: format!(
                    "offset {}: {} of padding",
                    slot.offset(),
                    count(slot.size(), "byte")
                ),
            },
            _ => Line::at(slot.offset(), code),
        }
    }

    fn of_bit_field(slot: &Slot, target: &Target, code: String) -> Line {
        let byte = slot.offset();
        let mask = slot.mask(target);
        let shift = slot.shift(target);
        Line { code, comment: format!("byte {byte}, mask {mask:#04x}, shift {shift}") }
    }

    fn of_size(layout: &Layout, structure: Struct, code: String) -> Line {
        Line { code, comment: count(layout.size_of(structure), "byte") }
    }
}

/// The member with which a struct begins: its name, and its type.
fn base(structure: Struct) -> Option<(&'static str, &'static str)> {
    match structure {
        Struct::Object => None,
        Struct::Ascii | Struct::Bytes => Some(("ob_base", Struct::Object.name())),
        Struct::Compact => Some(("_base", Struct::Ascii.name())),
        Struct::Unicode => Some(("_base", Struct::Compact.name())),
    }
}

/// The names in the union `data`, each with the type that it points to.
const DATA_MEMBERS: [(&str, &str); 3] =
    [("latin1", "Py_UCS1"), ("ucs2", "Py_UCS2"), ("ucs4", "Py_UCS4")];

/// The lines, with their comments in one column. `mark` begins a comment.
fn aligned(lines: &[Line], mark: &str) -> String {
    let commented = lines.iter().filter(|line| !line.comment.is_empty());
    let width = commented.map(|line| line.code.len()).max().unwrap_or(0);
    let write = |Line { code, comment }: &Line| match &comment[..] {
        "" => format!("{code}\n"),
        _ => format!("{code:width$}  {mark} {comment}\n"),
    };
    lines.iter().map(write).collect()
}

fn heading(target: &Target, mark: &str) -> String {
    format!(
        "{mark} The structs of str on {target}.\n{mark} The offsets hold for that target alone.\n"
    )
}
