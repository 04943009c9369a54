//! The structs as self-contained source code, generated from the declared layout.

mod c;
mod ctypes;
mod rust;

use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;
use crate::output::view::Language;
use crate::text::words::count;

pub struct Declarations {
    /// A comment that names the target, and the types that the structs are made of.
    preamble: String,
    definitions: Vec<Definition>,
    /// What begins a comment: `//` or `#`.
    comment_mark: &'static str,
    /// The text between two definitions.
    separator: &'static str,
}

/// A type, or the methods of one.
struct Definition {
    lines: Vec<Line>,
    /// Whether it is left out of an excerpt.
    is_auxiliary: bool,
}

/// A line of source, and its comment.
struct Line {
    code: String,
    comment: String,
    /// The comment in an excerpt.
    short_comment: String,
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
        let write = |it: &Definition| aligned(&it.lines, self.comment_mark, |line| &line.comment);
        let definitions: Vec<_> = self.definitions.iter().map(write).collect();
        format!("{}\n{}", self.preamble, definitions.join(self.separator))
    }

    /// What fits on a slide: the structs alone, with the offsets as bare numbers.
    pub fn excerpt(&self) -> String {
        let write =
            |it: &Definition| aligned(&it.lines, self.comment_mark, |line| &line.short_comment);
        let structs = self.definitions.iter().filter(|it| !it.is_auxiliary);
        structs.map(write).collect::<Vec<_>>().join("\n")
    }
}

impl Definition {
    fn of_struct(lines: Vec<Line>) -> Definition {
        Definition { lines, is_auxiliary: false }
    }

    fn auxiliary(lines: Vec<Line>) -> Definition {
        Definition { lines, is_auxiliary: true }
    }
}

impl Line {
    fn plain(code: impl Into<String>) -> Line {
        Line { code: code.into(), comment: String::new(), short_comment: String::new() }
    }

    fn at(offset: usize, code: String) -> Line {
        Line { code, comment: format!("offset {offset}"), short_comment: offset.to_string() }
    }

    fn of_member(slot: &Slot, code: String) -> Line {
        match slot.field {
            Field::Padding => Line {
                code: String::new(),
                short_comment: format!("{}: padding", slot.offset()),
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
        Line {
            comment: format!("byte {byte}, mask {mask:#04x}, shift {shift}"),
            ..Line::plain(code)
        }
    }

    fn of_size(layout: &Layout, structure: Struct, code: String) -> Line {
        let size = count(layout.size_of(structure), "byte");
        Line { code, comment: size.clone(), short_comment: size }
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
fn aligned(lines: &[Line], mark: &str, comment_of: fn(&Line) -> &str) -> String {
    let commented = lines.iter().filter(|line| !comment_of(line).is_empty());
    let width = commented.map(|line| line.code.len()).max().unwrap_or(0);
    let write = |line: &Line| match comment_of(line) {
        "" => format!("{}\n", line.code),
        comment => format!("{:width$}  {mark} {comment}\n", line.code),
    };
    lines.iter().map(write).collect()
}

fn heading(target: &Target, mark: &str) -> String {
    format!(
        "{mark} The structs of str on {target}.\n{mark} The offsets are valid only for that target.\n"
    )
}
