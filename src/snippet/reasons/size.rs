//! Explains the parts of the size of an object.

use hashbrown::HashSet;

use super::{About, Detector, DetectorInput, Figure, Reason, Topic, call_of, location};
use crate::cpython::layout::Struct;
use crate::cpython::memory::{PyObject, Sizes};
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::value::{SizeParts, Value};
use crate::text::words::{commas, count};
use crate::text::{Class, Span, bytes_repr, excerpt, glyph, preview, shorten};

const SIZE_FUNCTIONS: &[&str] = &["getsizeof", "__sizeof__"];
/// At most this many characters are searched for the one that determines the width.
const MAX_SCANNED_LENGTH: usize = 2_000_000;

pub const SIZE: Detector =
    Detector { id: "size", about: About::Size, input: DetectorInput::Events(size) };

/// The size of a str or a bytes object. An expression in a loop gets one reason for each width.
fn size(event: &Event, state: &State) -> Option<Reason> {
    let s = call_of(event, SIZE_FUNCTIONS)?.first()?.as_reference()?;
    Some(of_object(&s.object.get(), state.span))
}

pub(super) fn of_object(object: &PyObject, span: Span) -> Reason {
    let sizes = Sizes::of(object);
    let total = count(sizes.getsizeof(), "byte");
    let header = sizes.header;
    let class = object.class();
    let topic = Topic::Size { code: span, class, utf8_size: sizes.utf8 };
    if object.is_bytes() {
        let bytes = shorten(&bytes_repr(&object.data()[..object.length().min(24)]), 24);
        let sum = format!(
            "{bytes} takes {total} = {header} header + {} of data + 1 terminator.",
            commas(object.length())
        );
        return Reason { topic, ..Reason::new(span, [sum]) };
    }
    let kind = class.kind();
    let characters = count(object.length(), "character");
    let cache = match sizes.utf8 {
        0 => String::new(),
        size => format!(" + {size} for a UTF-8 copy"),
    };
    let sum = format!(
        "{} takes {total} = {header} header + {characters} × {kind} + {kind} terminator{cache}.",
        excerpt(object.points(), 24)
    );
    let extra_header = header - object.layout.size_of(Struct::Ascii) as u64;
    let why = match class.first_among(object.points().take(MAX_SCANNED_LENGTH)).map(|(_, point)| glyph(point)) {
    None => "The header holds information such as the type and the length, and the terminator is a zero at the end.".into(),
    Some(widest) if class == Class::Latin1 => format!("{widest} fits in 1 byte, but text that is not ASCII has {extra_header} more bytes of header, to keep track of a UTF-8 copy."),
    Some(widest) => format!("{widest} needs {kind} bytes, so every character gets {kind}, and text that is not ASCII has {extra_header} more bytes of header."),
};
    Reason { topic, ..Reason::new(span, [sum, why]) }
}

pub const CONTAINER_SIZE: Detector = Detector {
    id: "container-size",
    about: About::Size,
    input: DetectorInput::Events(container_size),
};

/// `sys.getsizeof(words)`. An empty container is ignored.
fn container_size(event: &Event, state: &State) -> Option<Reason> {
    let container = *call_of(event, &["getsizeof"])?.first()?;
    if !matches!(container, Value::List(_) | Value::Tuple(_) | Value::Dict(_) | Value::Set(_))
        || container.length() == Some(0)
    {
        return None;
    }
    let name = container.type_name();
    let mut reason = Reason::new(
        state.span,
        [format!(
            "{} counts only the {name} and its references, and not the objects that they refer to.",
            location(state)
        )],
    );
    if let Some(size_summary) = ContainerSize::of(container, state) {
        let container_bytes = size_summary.parts.getsizeof();
        let strings_size = size_summary.strings_size;
        reason.sentences.push(format!(
            "The {name} takes {}, and its strings take {} more, so the total is {}.",
            count(container_bytes, "byte"),
            commas(strings_size),
            commas(container_bytes + strings_size)
        ));
        if size_summary.has_repeats {
            reason
                .sentences
                .push("A string object that occurs several times is counted once.".into());
        }
        reason.figure = Some(Figure::ContainerSize(size_summary));
    }
    Some(reason)
}

/// The size of a list or a tuple of strings, and the sizes of those strings.
#[derive(Clone, Debug)]
pub struct ContainerSize {
    pub type_name: &'static str,
    pub parts: SizeParts,
    /// The first few strings, each with its size.
    pub first: Vec<(String, u64)>,
    /// How many distinct strings it refers to. `strings_size` is the sum of their sizes.
    pub strings: usize,
    pub strings_size: u64,
    has_repeats: bool,
}

impl ContainerSize {
    /// Returns `None` if an item is not a str, or if the size of the container is unknown.
    fn of(container: &Value, state: &State) -> Option<ContainerSize> {
        const MAX_SHOWN: usize = 4;
        let (Value::List(items) | Value::Tuple(items)) = container else { return None };
        let parts = SizeParts::of(container, state.target)?;
        let mut size_summary = ContainerSize {
            type_name: container.type_name(),
            parts,
            first: Vec::new(),
            strings: 0,
            strings_size: 0,
            has_repeats: false,
        };
        let mut seen = HashSet::new();
        for item in items.get().iter() {
            let Value::Str(s) = item else { return None };
            if !seen.insert(s.allocation_site().address) {
                size_summary.has_repeats = true;
                continue;
            }
            let size = s.object.getsizeof();
            size_summary.strings += 1;
            size_summary.strings_size += size;
            if size_summary.first.len() < MAX_SHOWN {
                size_summary.first.push((preview(s.object.get().points(), 12), size));
            }
        }
        Some(size_summary)
    }
}

pub const MEMORY_READ: Detector =
    Detector { id: "memory-read", about: About::Size, input: DetectorInput::Events(memory_read) };

/// `ctypes.string_at(id(s), n)`.
fn memory_read(event: &Event, state: &State) -> Option<Reason> {
    let Event::ReadMemory { object, bytes } = event else { return None };
    let sentence = format!(
        "{} reads {} of the object, from offset {}. The map marks them with ▸.",
        location(state),
        count(bytes.len(), "byte"),
        bytes.start
    );
    let figure = Figure::Memory { object: Box::new((*object).clone()), bytes: bytes.clone() };
    (!bytes.is_empty())
        .then(|| Reason { figure: Some(figure), ..Reason::new(state.span, [sentence]) })
}
