//! Encoding and decoding errors, and text that was decoded with the wrong codec.

use super::fixes::{CodecFailure, Direction};
use super::{About, Detector, DetectorInput, Figure, Reason, Topic, non_ascii_text};
use crate::cpython::{Codec, Handler, Problem};
use crate::inspect::annotate::mojibake::Mojibake;
use crate::inspect::annotate::remarks;
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::value::Value;
use crate::text::words::count;
use crate::text::{self, Span};

pub const CODEC_FAILURE: Detector = Detector {
    id: "codec-failure",
    about: About::Codec,
    input: DetectorInput::Events(codec_failure),
};

/// What the codec expected, and the likely fix. It ignores `surrogateescape` when that only
/// restores escaped bytes, and `surrogatepass`, which loses no data.
fn codec_failure(event: &Event, state: &State) -> Option<Reason> {
    let failure = match *event {
        Event::EncodingFailed {
            handler: Handler::SurrogateEscape | Handler::SurrogatePass,
            ..
        }
        | Event::DecodingFailed { handler: Handler::SurrogatePass, .. } => return None,
        Event::EncodingFailed { codec, handler, text, error } => {
            CodecFailure::of_encoding(codec, text, error, handler)
        }
        Event::DecodingFailed { codec, handler, bytes, error } => {
            CodecFailure::of_decoding(codec, bytes, error, handler, state.target)
        }
        _ => return None,
    };
    Some(explain(failure, state.span))
}

pub(super) fn explain(failure: CodecFailure, span: Span) -> Reason {
    let reason = Reason::new(span, sentences(&failure));
    Reason { topic: Topic::Code(span), figure: Some(Figure::Codec(Box::new(failure))), ..reason }
}

pub const MOJIBAKE: Detector =
    Detector { id: "mojibake", about: About::Codec, input: DetectorInput::Events(mojibake) };

/// A string that is printed, or has a name at the end, looks like UTF-8 that was decoded as cp1252.
fn mojibake(event: &Event, state: &State) -> Option<Reason> {
    let of_value = |value: &Value| {
        let Value::Str(s) = value else { return None };
        mojibake_reason(&non_ascii_text(s)?, s.allocation_site().span)
    };
    match *event {
        Event::Printed(value) => of_value(value),
        Event::Ended(_) => {
            state.top_level_variables().iter().take(200).find_map(|(_, value)| of_value(value))
        }
        _ => None,
    }
}

pub(super) fn mojibake_reason(text: &[u32], span: Span) -> Option<Reason> {
    let mojibake = Mojibake::find(text.iter().copied())?;
    let sentences = [remarks::diagnosis(text, &mojibake), "This line repairs it:".into()];
    let advice = remarks::repair(&mojibake, &remarks::literal_or_s(text));
    Some(Reason {
        figure: Some(Figure::Mojibake(mojibake)),
        ..Reason::new(span, sentences).with_advice(advice)
    })
}

fn sentences(failure: &CodecFailure) -> Vec<String> {
    let handled = match failure.handler {
        Handler::Strict | Handler::SurrogatePass => "",
        Handler::Replace if failure.direction == Direction::Encoding => ", so it is replaced by ?",
        Handler::Replace => ", so it is replaced by U+FFFD",
        Handler::Ignore => ", so it is dropped",
        Handler::BackslashReplace => ", so it is written as an escape",
        Handler::SurrogateEscape => ", so it is stored as a lone surrogate",
    };
    let mut sentences = vec![format!("{}{handled}.", expectation(failure))];
    sentences.extend(failure.fixes.iter().map(|fix| fix.describe()));
    sentences
}

fn expectation(failure: &CodecFailure) -> String {
    let codec = &failure.name;
    let at = failure.fault.start - failure.offset;
    let item = failure.window[at];
    if failure.direction == Direction::Encoding {
        let limitation = match failure.codec {
            None => return format!("{codec} cannot encode {}", text::describe(item)),
            Some(Codec::Ascii) => "has only the characters below U+0080".into(),
            Some(Codec::Latin1) => "has only the characters below U+0100".into(),
            Some(Codec::CodePage(table) | Codec::DoubleByte(table)) => {
                format!("has only {}", count(table.size(), "character"))
            }
            _ => "accepts every code point except a lone surrogate".into(),
        };
        return format!("{codec} {limitation}, so it cannot encode {}", text::describe(item));
    }
    let sequence = count((item as u8).leading_ones(), "byte");
    let Some(known_codec) = failure.codec else {
        return format!("{codec} cannot decode the data at the byte {item:02x}");
    };
    match (failure.problem, known_codec) {
        (Problem::OutOfRange, Codec::DoubleByte(_)) => {
            let next = failure.window.get(at + 1).copied().unwrap_or_default();
            format!("{codec} has no character for the bytes {item:02x} {next:02x}")
        }
        (_, Codec::DoubleByte(_)) => {
            format!("{codec} reads {item:02x} as the first of 2 bytes, but the data ends there")
        }
        (Problem::InvalidStart, _) if item < 0xc0 => {
            format!("UTF-8 expects a character to start here, but {item:02x} can only continue one")
        }
        (Problem::InvalidStart, _) => format!(
            "UTF-8 expects a character to start here, and it never uses the byte {item:02x}"
        ),
        (Problem::InvalidContinuation, _) => {
            let next = failure.window.get(at + failure.fault.len()).copied().unwrap_or_default();
            format!(
                "In UTF-8, {item:02x} starts a character of {sequence}, but {next:02x} cannot continue it"
            )
        }
        (Problem::UnexpectedEnd, Codec::Utf8 | Codec::Utf8Sig) => {
            format!(
                "In UTF-8, {item:02x} starts a character of {sequence}, but the data ends before that character does"
            )
        }
        (Problem::PartialCodeUnit, Codec::Utf16(_)) => {
            format!("{codec} reads 2 bytes at a time, and 1 byte is left at the end")
        }
        (Problem::PartialCodeUnit, _) => {
            format!("{codec} reads 4 bytes at a time, and the data ends before the fourth")
        }
        (Problem::OutOfRange, Codec::Ascii) => {
            format!("ascii expects a byte from 00 to 7f in hex, and this is {item:02x}")
        }
        (Problem::OutOfRange, Codec::CodePage(_)) => {
            format!("{codec} has no character for the byte {item:02x}")
        }
        (Problem::OutOfRange, _) => format!(
            "{codec} expects a code point up to U+10FFFF, and these 4 bytes are a larger number"
        ),
        (_, Codec::Utf32(_)) => {
            format!("{codec} expects a character, and these 4 bytes are a surrogate")
        }
        _ => {
            format!("{codec} expects surrogates in pairs, and this surrogate is not part of a pair")
        }
    }
}
