//! What a size is made of.

use super::{About, Detector, Reads, Reason, call_of, place, quoted_start};
use crate::layout::Struct;
use crate::memory::Sizes;
use crate::snippet::event::{Event, State};
use crate::snippet::value::Value;
use crate::text::{Class, bytes_repr, glyph, shorten};
use crate::words::{commas, count};

const MEASURES: &[&str] = &["getsizeof", "__sizeof__"];
/// How far the character that sets a width is looked for.
const FAR: usize = 2_000_000;

pub const SIZE: Detector = Detector { id: "size", about: About::Size, reads: Reads::Events(size) };

/// The size of a str or a bytes. One place in a loop gets one reason for each width.
fn size(event: &Event, state: &State) -> Option<Reason> {
    let s = call_of(event, MEASURES)?.first()?.as_reference()?;
    let object = s.object.get();
    let sizes = Sizes::of(&object);
    let total = count(sizes.getsizeof(), "byte");
    let header = sizes.header;
    let class = object.class();
    let topic = format!("{:?} {class:?} {}", state.span, sizes.utf8);
    if object.is_bytes() {
        let bytes = shorten(&bytes_repr(&object.data()[..s.length().min(24)]), 24);
        let sum = format!(
            "{bytes} takes {total} = {header} header + {} of data + 1 terminator.",
            commas(s.length())
        );
        return Some(Reason { topic, ..Reason::new(state.span, [sum]) });
    }
    let kind = class.kind();
    let characters = count(s.length(), "character");
    let cache = match sizes.utf8 {
        0 => String::new(),
        size => format!(" + {size} for a UTF-8 copy that comes with it"),
    };
    let sum = format!(
        "{} takes {total} = {header} header + {characters} × {kind} + {kind} terminator{cache}.",
        quoted_start(s)
    );
    let longer = header - object.layout.size_of(Struct::Ascii) as u64;
    let why = match class.first_among(object.points().take(FAR)).map(|(_, point)| glyph(point)) {
    None => "The header holds notes such as the type and the length, and the terminator is a zero at the end.".into(),
    Some(culprit) if class == Class::Latin1 => format!("{culprit} fits in 1 byte, but text that is not ASCII has {longer} more bytes of header, to keep track of a UTF-8 copy."),
    Some(culprit) => format!("{culprit} needs {kind} bytes, so every character gets {kind}, and text that is not ASCII has {longer} more bytes of header."),
};
    Some(Reason { topic, ..Reason::new(state.span, [sum, why]) })
}

pub const CONTAINER_SIZE: Detector =
    Detector { id: "container-size", about: About::Size, reads: Reads::Events(container_size) };

/// `sys.getsizeof(words)`. It is quiet about an empty container.
fn container_size(event: &Event, state: &State) -> Option<Reason> {
    let container = *call_of(event, MEASURES)?.first()?;
    if !matches!(container, Value::List(_) | Value::Tuple(_) | Value::Dict(_) | Value::Set(_))
        || container.length() == Some(0)
    {
        return None;
    }
    let sentences = [format!(
        "{} counts only the {} and its references, and not the objects that they lead to.",
        place(state),
        container.type_name()
    )];
    Some(Reason::new(state.span, sentences))
}
