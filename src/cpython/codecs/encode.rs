//! `str.encode`.

use super::{BYTE_ORDER_MARK, ByteOrder, Codec, CodecError, Handler, Problem};
use crate::cpython::memory::{EncodedCharacter, Encoding};
use crate::cpython::targets::Target;
use crate::text::{hex_escape, is_surrogate};

/// The maximum number of characters that are recorded, to be drawn beside their bytes.
const MAX_RECORDED_CHARACTERS: usize = 64;

impl Codec {
    pub fn encode(
        self,
        text: &[u32],
        handler: Handler,
        target: &Target,
    ) -> Result<(Vec<u8>, Encoding), CodecError> {
        let big_endian = target.machine().big_endian;
        let mut bytes = Vec::with_capacity(text.len());
        let mut characters = Vec::new();
        if matches!(
            self,
            Codec::Utf8Sig | Codec::Utf16(ByteOrder::Marked) | Codec::Utf32(ByteOrder::Marked)
        ) {
            self.write(BYTE_ORDER_MARK, big_endian, &mut bytes);
            characters.push(EncodedCharacter { point: None, size: bytes.len() });
        }
        for (index, &point) in text.iter().enumerate() {
            let start = bytes.len();
            if self.can_encode(point) {
                self.write(point, big_endian, &mut bytes);
            } else {
                match handler {
                    Handler::Ignore => {}
                    Handler::Replace => self.write('?'.into(), big_endian, &mut bytes),
                    Handler::BackslashReplace => {
                        for c in hex_escape(point).chars() {
                            self.write(c.into(), big_endian, &mut bytes);
                        }
                    }
                    Handler::SurrogateEscape if self.can_unescape(point) => bytes.push(point as u8),
                    Handler::SurrogatePass if self.is_unicode() => {
                        self.write(point, big_endian, &mut bytes)
                    }
                    Handler::SurrogateEscape | Handler::SurrogatePass | Handler::Strict => {
                        return Err(self.error_at(text, index, target));
                    }
                }
            }
            if index < MAX_RECORDED_CHARACTERS {
                characters.push(EncodedCharacter { point: Some(point), size: bytes.len() - start });
            }
        }
        Ok((bytes, Encoding { codec: self.name(), characters }))
    }

    pub fn can_encode(self, point: u32) -> bool {
        match self {
            Codec::Ascii => point < 0x80,
            Codec::Latin1 => point < 0x100,
            Codec::CodePage(table) | Codec::DoubleByte(table) => table.code(point).is_some(),
            _ => !is_surrogate(point),
        }
    }

    fn is_unicode(self) -> bool {
        matches!(self, Codec::Utf8 | Codec::Utf8Sig | Codec::Utf16(_) | Codec::Utf32(_))
    }

    /// `surrogateescape` stores a byte in a surrogate. UTF-16 and UTF-32 cannot write one byte.
    fn can_unescape(self, point: u32) -> bool {
        (0xdc80..=0xdcff).contains(&point) && !matches!(self, Codec::Utf16(_) | Codec::Utf32(_))
    }

    /// Appends an encodable character, or a surrogate encoded as if it were a character.
    fn write(self, point: u32, machine_is_big: bool, bytes: &mut Vec<u8>) {
        let c = char::from_u32(point);
        match self {
            Codec::Ascii | Codec::Latin1 => bytes.push(point as u8),
            Codec::CodePage(table) | Codec::DoubleByte(table) => {
                match table.code(point).unwrap_or(0).to_be_bytes() {
                    [0, only] => bytes.push(only),
                    both => bytes.extend(both),
                }
            }
            Codec::Utf8 | Codec::Utf8Sig => match c {
                Some(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                None => bytes.extend([
                    0xed,
                    0x80 | (point >> 6 & 0x3f) as u8,
                    0x80 | (point & 0x3f) as u8,
                ]),
            },
            Codec::Utf16(order) => {
                let is_big = order.is_big(machine_is_big);
                let mut units = [point as u16, 0];
                let count = c.map_or(1, |c| c.encode_utf16(&mut units).len());
                for unit in &units[..count] {
                    bytes.extend(if is_big { unit.to_be_bytes() } else { unit.to_le_bytes() });
                }
            }
            Codec::Utf32(order) => {
                let is_big = order.is_big(machine_is_big);
                bytes.extend(if is_big { point.to_be_bytes() } else { point.to_le_bytes() });
            }
        }
    }

    /// Most codecs report the whole run of consecutive characters that they cannot encode.
    fn error_at(self, text: &[u32], index: usize, target: &Target) -> CodecError {
        let is_unencodable = |point: &&u32| !self.can_encode(**point);
        let end = index + text[index..].iter().take_while(is_unencodable).count();
        let (codec, problem, range) = match self {
            Codec::Ascii | Codec::Latin1 => (self, Problem::OutOfRange, index..end),
            Codec::DoubleByte(_) => (self, Problem::OutOfRange, index..index + 1),
            Codec::CodePage(_) => {
                let escaped = text[..index].iter().rev().take_while(is_unencodable).count();
                (self, Problem::OutOfRange, index - escaped..end)
            }
            Codec::Utf8 | Codec::Utf8Sig => {
                let end = if target.rules.encode_error_spans_surrogates { end } else { index + 1 };
                (Codec::Utf8, Problem::Surrogate, index..end)
            }
            Codec::Utf16(_) | Codec::Utf32(_) => (self, Problem::Surrogate, index..index + 1),
        };
        CodecError { codec, range, skipped: 0, problem }
    }
}
