//! An encoding or decoding error, with the data around it and the likely fix.

use std::ops::Range;

use crate::cpython::targets::Target;
use crate::cpython::{BYTE_ORDER_MARK, ByteOrder, Codec, CodecError, Handler, Problem, UTF8_BOM};
use crate::text::{code, excerpt, is_printable, is_surrogate};

pub const BYTE_ORDER_MARK_ADVICE: &str =
    "U+FEFF at the start is a byte order mark, which decode('utf-8-sig') would have removed.";

/// How many characters or bytes are kept before the error, and from the error onwards.
const BEFORE: usize = 6;
const AFTER: usize = 5;

/// The first bytes of common binary formats. Each has a byte that is not printable ASCII, or is too
/// long to start a text by chance.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\x1f\x8b", "gzip data"),
    (b"\xfd7zXZ", "xz data"),
    (b"\x28\xb5\x2f\xfd", "Zstandard data"),
    (b"\x7fELF", "an ELF executable"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x93NUMPY", "a NumPy array file"),
];

#[derive(Clone, Debug)]
pub struct CodecFailure {
    pub direction: Direction,
    /// The codec that the program requested, or `None` if the model does not have it.
    pub codec: Option<Codec>,
    pub name: String,
    /// Unless this is `Strict`, the failure raised nothing.
    pub handler: Handler,
    pub problem: Problem,
    /// The characters or bytes around the error. The first of them has the index `offset`.
    pub window: Vec<u32>,
    pub offset: usize,
    /// The indices of the error in the whole data, whose length is `length`.
    pub fault: Range<usize>,
    pub length: usize,
    /// The most likely fix is first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Encoding,
    Decoding,
}

#[derive(Clone, Debug)]
pub enum Fix {
    /// The data starts with the byte order mark of this codec.
    HasByteOrderMark(Codec),
    /// This codec decodes the data to this text.
    LooksLike(Codec, Vec<u32>),
    /// Both cp1252 and Latin-1 decode the data to this text, so it could be either.
    LooksLikeCp1252OrLatin1(Vec<u32>),
    TruncatedAtEnd,
    TruncatedAtStart,
    /// The data starts with the signature of this binary format, so no codec applies to it.
    NotText(&'static str),
    UseUtf8,
    /// UTF-8 can encode the character, but the text also contains this lone surrogate.
    Utf8FailsToo(u32),
    /// The text starts with a byte order mark that was decoded as a character.
    DecodedByteOrderMark,
    /// The surrogate represents a byte that `surrogateescape` could not decode.
    EscapedByte,
    LoneSurrogate,
}

impl CodecFailure {
    pub fn of_encoding(
        codec: Codec,
        text: &[u32],
        error: &CodecError,
        handler: Handler,
    ) -> CodecFailure {
        let fix = match text[error.range.start] {
            BYTE_ORDER_MARK if error.range.start == 0 => Fix::DecodedByteOrderMark,
            0xdc80..=0xdcff => Fix::EscapedByte,
            point if is_surrogate(point) => Fix::LoneSurrogate,
            _ => match text.iter().find(|point| is_surrogate(**point)) {
                Some(surrogate) => Fix::Utf8FailsToo(*surrogate),
                None => Fix::UseUtf8,
            },
        };
        CodecFailure {
            handler,
            ..CodecFailure::new(Direction::Encoding, codec, text, error, vec![fix])
        }
    }

    pub fn of_decoding(
        codec: Codec,
        bytes: &[u8],
        error: &CodecError,
        handler: Handler,
        target: &Target,
    ) -> CodecFailure {
        let fixes = decoding_fixes(codec, bytes, error, target);
        CodecFailure {
            handler,
            ..CodecFailure::new(Direction::Decoding, codec, bytes, error, fixes)
        }
    }

    fn new(
        direction: Direction,
        codec: Codec,
        data: &[impl Copy + Into<u32>],
        error: &CodecError,
        fixes: Vec<Fix>,
    ) -> CodecFailure {
        let window =
            error.range.start.saturating_sub(BEFORE)..data.len().min(error.range.start + AFTER);
        CodecFailure {
            direction,
            codec: Some(codec),
            name: codec.name().into(),
            handler: Handler::Strict,
            problem: error.problem,
            offset: window.start,
            window: data[window].iter().map(|item| (*item).into()).collect(),
            fault: error.range.clone(),
            length: data.len(),
            fixes,
        }
    }
}

fn decoding_fixes(codec: Codec, bytes: &[u8], error: &CodecError, target: &Target) -> Vec<Fix> {
    if let Some((_, format)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return vec![Fix::NotText(format)];
    }
    let decode_if_readable = |other: Codec, bytes: &[u8]| {
        let mut text = other.decode(bytes, Handler::Strict, target).ok()?;
        let is_readable = |c: char| is_printable(c) || c.is_ascii_whitespace();
        let is_text = other != codec
            && text.iter().all(|point| char::from_u32(*point).is_some_and(is_readable));
        text.truncate(40);
        is_text.then_some(text)
    };
    let marks: [(&[u8], Codec); 5] = [
        (UTF8_BOM, Codec::Utf8Sig),
        (b"\xff\xfe\0\0", Codec::Utf32(ByteOrder::Marked)),
        (b"\0\0\xfe\xff", Codec::Utf32(ByteOrder::Marked)),
        (b"\xff\xfe", Codec::Utf16(ByteOrder::Marked)),
        (b"\xfe\xff", Codec::Utf16(ByteOrder::Marked)),
    ];
    if let Some((_, marked)) = marks.iter().find(|(mark, other)| {
        bytes.starts_with(mark) && decode_if_readable(*other, bytes).is_some()
    }) {
        return vec![Fix::HasByteOrderMark(*marked)];
    }
    if let Some(text) = decode_if_readable(Codec::Utf8, bytes) {
        return vec![Fix::LooksLike(Codec::Utf8, text)];
    }
    // Text in cp1252 is mostly ASCII, and contains no valid multi-byte UTF-8 sequence.
    let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    let is_mostly_ascii =
        2 * bytes.iter().filter(|byte| byte.is_ascii()).count() + 1 >= bytes.len();
    let others: &[Codec] = if bytes.contains(&0) {
        &[Codec::Utf32(ByteOrder::Little), Codec::Utf32(ByteOrder::Big), likely_utf16(bytes)]
    } else if is_mostly_ascii && !has_utf8 {
        &[Codec::cp1252()]
    } else {
        &[]
    };
    let other = others.iter().find_map(|other| {
        let text = decode_if_readable(*other, bytes)?;
        // Where the two codecs differ, Latin-1 has control characters, which are not readable.
        let is_either =
            *other == Codec::cp1252() && decode_if_readable(Codec::Latin1, bytes).is_some();
        Some(if is_either {
            Fix::LooksLikeCp1252OrLatin1(text)
        } else {
            Fix::LooksLike(*other, text)
        })
    });
    // A single invalid byte is more often a cp1252 letter than part of a truncated character.
    let truncation = truncation(codec, bytes, error);
    if error.range.len() == 1 {
        other.into_iter().chain(truncation).collect()
    } else {
        Vec::from_iter(truncation.or(other))
    }
}

/// Detects data that could be valid text with its start or its end missing.
fn truncation(codec: Codec, bytes: &[u8], error: &CodecError) -> Option<Fix> {
    if matches!(error.problem, Problem::UnexpectedEnd | Problem::PartialCodeUnit) {
        return Some(Fix::TruncatedAtEnd);
    }
    let is_utf8 = matches!(codec, Codec::Utf8 | Codec::Utf8Sig);
    let continuations = bytes.iter().take(4).take_while(|byte| **byte & 0xc0 == 0x80).count();
    let is_truncated = is_utf8
        && (1..4).contains(&continuations)
        && str::from_utf8(&bytes[continuations..]).is_ok();
    is_truncated.then_some(Fix::TruncatedAtStart)
}

/// Chooses the byte order from the first zero, because the high byte of a Latin letter is zero.
fn likely_utf16(bytes: &[u8]) -> Codec {
    let first_zero = bytes.iter().position(|byte| *byte == 0).unwrap_or(0);
    Codec::Utf16(if first_zero % 2 == 0 { ByteOrder::Big } else { ByteOrder::Little })
}

impl Fix {
    pub fn describe(&self) -> String {
        match self {
        Fix::HasByteOrderMark(codec) => format!("This starts with a byte order mark, so try decode('{}').", codec.name()),
        Fix::LooksLike(codec, text) => {
            let name = codec.name();
let text = excerpt(text.iter().copied(), 30);
            format!("This looks like {name}: decode('{name}') gives {text}.")
        }
        Fix::LooksLikeCp1252OrLatin1(text) => {
            let text = excerpt(text.iter().copied(), 30);
            format!("This looks like cp1252 or latin-1: decode('cp1252') gives {text}.")
        }
        Fix::TruncatedAtEnd => "The data may be cut off in the middle of a character. If so, read the rest of it, or decode before you slice.".into(),
        Fix::TruncatedAtStart => "The data may start in the middle of a character. If so, decode before you slice.".into(),
        Fix::NotText(format) => format!("The data starts with the signature of {format}, which is not text. Keep it as bytes, and do not decode it."),
        Fix::UseUtf8 => "encode('utf-8') can encode this text.".into(),
        Fix::Utf8FailsToo(surrogate) => format!("UTF-8 cannot encode this text either, because it contains the lone surrogate {}.", code(*surrogate)),
        Fix::DecodedByteOrderMark => BYTE_ORDER_MARK_ADVICE.into(),
        Fix::EscapedByte => "It may represent a byte that was decoded with surrogateescape. Encoding as UTF-8 with errors='surrogateescape' restores that byte.".into(),
        Fix::LoneSurrogate => "It is half of a UTF-16 surrogate pair. In Python, a character above U+FFFF is one code point, such as '\\U0001f600'.".into(),
    }
    }
}
