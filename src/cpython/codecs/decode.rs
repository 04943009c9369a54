//! `bytes.decode`.

use super::{BYTE_ORDER_MARK, ByteOrder, Codec, CodecError, Handler, Problem, Table, UTF8_BOM};
use crate::cpython::memory::integer;
use crate::cpython::targets::Target;
use crate::text::{MAX_CODE_POINT, hex_escape, is_surrogate};

/// The result of decoding the next bytes.
enum Next {
    Character { point: u32, size: usize },
    Invalid { problem: Problem, size: usize },
}

impl Codec {
    pub fn decode(
        self,
        bytes: &[u8],
        handler: Handler,
        target: &Target,
    ) -> Result<Vec<u32>, CodecError> {
        let (codec, bom_size) = self.detect_bom(bytes, target.machine().big_endian);
        let mut text = Vec::with_capacity(bytes.len());
        let mut at = bom_size;
        while at < bytes.len() {
            let (problem, size) = match codec.next(&bytes[at..]) {
                Next::Character { point, size } => {
                    text.push(point);
                    at += size;
                    continue;
                }
                Next::Invalid { problem, size } => (problem, size),
            };
            let mut invalid = &bytes[at..at + size];
            match handler {
                Handler::Ignore => {}
                Handler::Replace => text.push(char::REPLACEMENT_CHARACTER.into()),
                Handler::BackslashReplace => {
                    for byte in invalid {
                        text.extend(hex_escape((*byte).into()).chars().map(u32::from));
                    }
                }
                // It never escapes an ASCII byte, so decoding continues at the first one.
                Handler::SurrogateEscape if !invalid[0].is_ascii() => {
                    invalid = &invalid[..invalid.iter().position(u8::is_ascii).unwrap_or(size)];
                    text.extend(invalid.iter().map(|byte| 0xdc00 + u32::from(*byte)));
                }
                Handler::SurrogatePass
                    if let Some((point, size)) = codec.surrogate_at(&bytes[at..]) =>
                {
                    text.push(point);
                    invalid = &bytes[at..at + size];
                }
                Handler::SurrogateEscape | Handler::SurrogatePass | Handler::Strict => {
                    let skipped = if self == Codec::Utf8Sig { bom_size } else { 0 };
                    return Err(CodecError { codec, range: at..at + size, skipped, problem });
                }
            }
            at += invalid.len();
        }
        Ok(text)
    }

    /// The codec that reads what follows a byte order mark, and the size of that mark.
    fn detect_bom(self, bytes: &[u8], machine_is_big: bool) -> (Codec, usize) {
        let (unit, in_order): (usize, fn(ByteOrder) -> Codec) = match self {
            Codec::Utf8Sig if bytes.starts_with(UTF8_BOM) => {
                return (Codec::Utf8, UTF8_BOM.len());
            }
            Codec::Utf8Sig => return (Codec::Utf8, 0),
            Codec::Utf16(ByteOrder::Marked) => (2, Codec::Utf16),
            Codec::Utf32(ByteOrder::Marked) => (4, Codec::Utf32),
            _ => return (self, 0),
        };
        for order in [ByteOrder::Little, ByteOrder::Big] {
            if read_unit(bytes, unit, order) == Some(BYTE_ORDER_MARK) {
                return (in_order(order), unit);
            }
        }
        (in_order(if machine_is_big { ByteOrder::Big } else { ByteOrder::Little }), 0)
    }

    /// The lone surrogate that these bytes begin with, and its size.
    fn surrogate_at(self, bytes: &[u8]) -> Option<(u32, usize)> {
        let (point, size) = match (self, bytes) {
            (Codec::Utf8, [0xed, second @ 0x80..0xc0, third @ 0x80..0xc0, ..]) => {
                (0xd000 | u32::from(second & 0x3f) << 6 | u32::from(third & 0x3f), 3)
            }
            (Codec::Utf16(order), _) => (read_unit(bytes, 2, order)?, 2),
            (Codec::Utf32(order), _) => (read_unit(bytes, 4, order)?, 4),
            _ => return None,
        };
        is_surrogate(point).then_some((point, size))
    }

    fn next(self, bytes: &[u8]) -> Next {
        let point = match self {
            Codec::Utf8 | Codec::Utf8Sig => return next_in_utf8(bytes),
            Codec::Utf16(order) => return next_in_utf16(bytes, order),
            Codec::Utf32(order) => return next_in_utf32(bytes, order),
            Codec::Latin1 => Some(bytes[0].into()),
            Codec::Ascii => bytes[0].is_ascii().then_some(bytes[0].into()),
            Codec::CodePage(table) => table.character(bytes[0].into()),
            Codec::DoubleByte(table) => return next_in_double_byte(bytes, table),
        };
        match point {
            Some(point) => Next::Character { point, size: 1 },
            None => Next::Invalid { problem: Problem::OutOfRange, size: 1 },
        }
    }
}

fn next_in_double_byte(bytes: &[u8], table: &Table) -> Next {
    match *bytes {
        [byte @ ..0x80, ..] => Next::Character { point: byte.into(), size: 1 },
        [lead, trail, ..] => match table.character(u16::from_be_bytes([lead, trail])) {
            Some(point) => Next::Character { point, size: 2 },
            None => Next::Invalid { problem: Problem::OutOfRange, size: 1 },
        },
        _ => Next::Invalid { problem: Problem::UnexpectedEnd, size: 1 },
    }
}

fn next_in_utf8(bytes: &[u8]) -> Next {
    let size = match bytes[0] {
        byte @ ..0x80 => return Next::Character { point: byte.into(), size: 1 },
        lead @ 0xc2..=0xf4 => lead.leading_ones() as usize,
        _ => return Next::Invalid { problem: Problem::InvalidStart, size: 1 },
    };
    match str::from_utf8(&bytes[..size.min(bytes.len())]) {
        Ok(text) => Next::Character { point: text.chars().map(u32::from).sum(), size },
        Err(error) => match error.error_len() {
            Some(size) => Next::Invalid { problem: Problem::InvalidContinuation, size },
            None => Next::Invalid { problem: Problem::UnexpectedEnd, size: bytes.len() },
        },
    }
}

fn next_in_utf16(bytes: &[u8], order: ByteOrder) -> Next {
    match read_unit(bytes, 2, order) {
        None => Next::Invalid { problem: Problem::PartialCodeUnit, size: bytes.len() },
        Some(0xdc00..0xe000) => Next::Invalid { problem: Problem::LoneLowSurrogate, size: 2 },
        Some(high @ 0xd800..0xdc00) => match read_unit(&bytes[2..], 2, order) {
            None => Next::Invalid { problem: Problem::UnexpectedEnd, size: bytes.len() },
            Some(low @ 0xdc00..0xe000) => {
                let point = 0x1_0000 + ((high & 0x3ff) << 10 | low & 0x3ff);
                Next::Character { point, size: 4 }
            }
            Some(_) => Next::Invalid { problem: Problem::LoneHighSurrogate, size: 2 },
        },
        Some(point) => Next::Character { point, size: 2 },
    }
}

fn next_in_utf32(bytes: &[u8], order: ByteOrder) -> Next {
    match read_unit(bytes, 4, order) {
        None => Next::Invalid { problem: Problem::PartialCodeUnit, size: bytes.len() },
        Some(0xd800..0xdc00) => Next::Invalid { problem: Problem::LoneHighSurrogate, size: 4 },
        Some(0xdc00..0xe000) => Next::Invalid { problem: Problem::LoneLowSurrogate, size: 4 },
        Some(point @ ..=MAX_CODE_POINT) => Next::Character { point, size: 4 },
        Some(_) => Next::Invalid { problem: Problem::OutOfRange, size: 4 },
    }
}

fn read_unit(bytes: &[u8], size: usize, order: ByteOrder) -> Option<u32> {
    Some(integer(bytes.get(..size)?, order == ByteOrder::Big) as u32)
}
