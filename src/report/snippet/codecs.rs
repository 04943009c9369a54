//! A codec's failure: the data with its fault marked, what was expected there, and the likely cure.

use crate::cpython::{Codec, Handler, Problem};
use crate::report::rows::Role;
use crate::report::{Strip, Tile};
use crate::snippet::trace::{CodecFailure, Cure, Direction};
use crate::text::{self, excerpt};
use crate::words::{commas, count};

pub const KEPT_MARK: &str =
    "U+FEFF at the start is a byte order mark, which decode('utf-8-sig') would have dropped.";

pub fn figure(failure: &CodecFailure) -> Strip {
    let is_text = failure.direction == Direction::Encoding;
    let fold = || Tile::new(Role::Padding, "…".into(), "…".into(), "More is not shown.".into());
    let mut tiles = Vec::new();
    if failure.offset > 0 {
        tiles.push(fold());
    }
    for (index, &item) in (failure.offset..).zip(&failure.window) {
        let is_at_fault = failure.fault.contains(&index);
        let role = if is_at_fault { Role::Terminator } else { Role::Data };
        let (face, number) = if is_text {
            (text::face(item), text::code(item))
        } else if (0x20..0x7f).contains(&item) {
            (text::face(item), format!("{item:02x}"))
        } else {
            ("·".into(), format!("{item:02x}"))
        };
        let note = format!(
            "Position {}{}.",
            commas(index),
            if is_at_fault { ", which is at fault" } else { "" }
        );
        tiles.push(Tile::new(
            role,
            face,
            if is_at_fault { format!("▸{number}◂") } else { number },
            note,
        ));
    }
    if failure.offset + failure.window.len() < failure.length {
        tiles.push(fold());
    }
    let subject = if is_text { "The characters" } else { "The bytes" };
    Strip {
        subject: format!("{subject}, and where {} is stuck", failure.codec.name()),
        tiles,
        ..Strip::default()
    }
}

pub fn sentences(failure: &CodecFailure) -> Vec<String> {
    let handled = match failure.handler {
        Handler::Strict => "",
        Handler::Replace if failure.direction == Direction::Encoding => ", so ? takes its place",
        Handler::Replace => ", so U+FFFD takes its place",
        Handler::Ignore => ", so it is dropped",
        Handler::BackslashReplace => ", so it is written as an escape",
        Handler::SurrogateEscape => ", so it is hidden in a lone surrogate",
    };
    let mut sentences = vec![format!("{}{handled}.", expectation(failure))];
    sentences.extend(failure.cure.as_ref().map(cure));
    sentences
}

fn expectation(failure: &CodecFailure) -> String {
    let (codec, at) = (failure.codec.name(), failure.fault.start - failure.offset);
    let item = failure.window[at];
    if failure.direction == Direction::Encoding {
        let has = match failure.codec {
            Codec::Ascii => "has only the characters below U+0080",
            Codec::Latin1 => "has only the characters below U+0100",
            Codec::Cp1252 => "has only 251 characters, for Western Europe",
            _ => "has every character, but a lone surrogate is none",
        };
        return format!("{codec} {has}, and it can't write {}", text::describe(item));
    }
    let sequence = count((item as u8).leading_ones(), "byte");
    match (failure.problem, failure.codec) {
        (Problem::InvalidStart, _) if item < 0xc0 => {
            format!("UTF-8 expects a character to start here, but {item:02x} can only continue one")
        }
        (Problem::InvalidStart, _) => format!(
            "UTF-8 expects a character to start here, and it never uses the byte {item:02x}"
        ),
        (Problem::InvalidContinuation, _) => {
            let next = failure.window.get(at + failure.fault.len()).copied().unwrap_or_default();
            format!(
                "In UTF-8, {item:02x} starts a character of {sequence}, but {next:02x} can't continue it"
            )
        }
        (Problem::UnexpectedEnd, Codec::Utf8 | Codec::Utf8Sig) => {
            format!(
                "In UTF-8, {item:02x} starts a character of {sequence}, but the data ends first"
            )
        }
        (Problem::PartialCodeUnit, Codec::Utf16(_)) => {
            format!("{codec} reads 2 bytes at a time, and 1 is left over")
        }
        (Problem::PartialCodeUnit, _) => {
            format!("{codec} reads 4 bytes at a time, and the data ends before the fourth")
        }
        (Problem::OutOfRange, Codec::Ascii) => {
            format!("ascii expects a byte from 00 to 7f in hex, and this is {item:02x}")
        }
        (Problem::OutOfRange, Codec::Cp1252) => {
            format!("cp1252 has no character for the byte {item:02x}")
        }
        (Problem::OutOfRange, _) => format!(
            "{codec} expects a code point up to U+10FFFF, and these 4 bytes are a larger number"
        ),
        (_, Codec::Utf32(_)) => {
            format!("{codec} expects a character, and these 4 bytes are a surrogate")
        }
        _ => format!("{codec} expects surrogates in pairs, and this one is alone"),
    }
}

fn cure(cure: &Cure) -> String {
    match cure {
        Cure::HasMark(codec) => format!("This starts with a byte order mark, so try decode('{}').", codec.name()),
        Cure::LooksLike(codec, text) => {
            let (name, text) = (codec.name(), excerpt(text.iter().copied(), 30));
            format!("This looks like {name}: decode('{name}') gives {text}.")
        }
        Cure::LooksLikeCp1252OrLatin1(text) => {
            let text = excerpt(text.iter().copied(), 30);
            format!("This looks like cp1252 or latin-1: decode('cp1252') gives {text}.")
        }
        Cure::CutAtTheEnd => "This looks cut in the middle of a character, so decode first and slice the str, or read the rest.".into(),
        Cure::CutAtTheStart => "This looks cut in the middle of a character at its start, so decode first and slice the str.".into(),
        Cure::UseUtf8 => "encode('utf-8') can write every character.".into(),
        Cure::KeptMark => KEPT_MARK.into(),
        Cure::HiddenByte => "It looks like a byte that surrogateescape hid, which errors='surrogateescape' writes back in UTF-8.".into(),
        Cure::HalfAPair => "It is half of a UTF-16 pair, and in Python a character above U+FFFF is one code point, such as '\\U0001f600'.".into(),
    }
}
