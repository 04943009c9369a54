//! A str where a number or a bytes object is required, and the reverse.

use super::{About, Detector, DetectorInput, Reason, call_of, location, searchable_text};
use crate::snippet::interpreter::event::{Event, Phase, State};
use crate::snippet::interpreter::syntax::Operator;
use crate::snippet::interpreter::value::{Type, Value};
use crate::text::bytes_repr;

pub const ADDED_NON_TEXT: Detector = Detector {
    id: "added-non-text",
    about: About::Type,
    input: DetectorInput::Events(added_non_text),
};

/// `'age ' + 7`. Constant folding also evaluates it, but that is ignored, because the line may
/// never run.
fn added_non_text(event: &Event, state: &State) -> Option<Reason> {
    let (Event::Operating { operator: Operator::Add, left, right }, Phase::Running) =
        (event, state.phase)
    else {
        return None;
    };
    let ((Type::Str, Type::Int | Type::Float) | (Type::Int | Type::Float, Type::Str)) =
        (left.type_of(), right.type_of())
    else {
        return None;
    };
    let sentences = [
        format!(
            "In {}, + joins a str only to another str.",
            state.snippet.source.quote(state.span)
        ),
        "Convert the number with str(), or use an f-string. To add two numbers, convert the string with int().".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const STR_OF_BYTES: Detector = Detector {
    id: "str-of-bytes",
    about: About::Codec,
    input: DetectorInput::Events(str_of_bytes),
};

/// `str(b'ok')`. It is ignored if a codec is given.
fn str_of_bytes(event: &Event, state: &State) -> Option<Reason> {
    let [Value::Bytes(_)] = call_of(event, &["str"])?[..] else { return None };
    let sentences = [
        format!(
            "{} does not decode: it returns the bytes as a literal, with the b and the quotes.",
            location(state)
        ),
        "To get the text, call decode().".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const BYTE_IS_NUMBER: Detector = Detector {
    id: "byte-is-number",
    about: About::Codec,
    input: DetectorInput::Events(byte_is_number),
};

/// `b'hi'[0]`. A slice is ignored.
fn byte_is_number(event: &Event, state: &State) -> Option<Reason> {
    let Event::Indexing { sequence: Value::Bytes(_), .. } = event else { return None };
    let sentences = [
        format!(
            "{} is a number, because a bytes object is a sequence of numbers from 0 to 255.",
            location(state)
        ),
        "Python prints it in decimal, and the picture shows it in hex.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const DECODE_OF_STR: Detector = Detector {
    id: "decode-of-str",
    about: About::Codec,
    input: DetectorInput::Events(decode_of_str),
};

/// `'caf\xe9'.decode()`.
fn decode_of_str(event: &Event, state: &State) -> Option<Reason> {
    let Event::NoAttribute { object: Value::Str(s), name: "decode" } = *event else { return None };
    let why = format!(
        "In {}, the object is a str, which is already text. Only a bytes object can be decoded.",
        location(state)
    );
    let bytes: Option<Vec<u8>> =
        searchable_text(s)?.into_iter().map(|point| u8::try_from(point).ok()).collect();
    let is_escaped = state.snippet.source.code(s.allocation_site().span).contains("\\x");
    Some(match bytes.filter(|bytes| is_escaped && bytes.len() <= 40) {
        Some(bytes) => {
            let fix = "If the literal is meant to be bytes, the b before its quote is missing:";
            Reason::new(state.span, [why, fix.into()]).with_advice(bytes_repr(&bytes))
        }
        None => Reason::new(state.span, [why]),
    })
}
