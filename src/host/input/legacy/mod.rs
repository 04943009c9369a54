//! Decodes legacy encodings to UTF-8, with the same results as Python's codecs.

mod codecs;
#[cfg(test)]
mod tests;

use hashbrown::HashMap;

use super::decoder::Decoded;
pub use codecs::LegacyCodec;
use codecs::{Difference, Framing, as_number};

const ESCAPE: u8 = 0x1b;
/// The maximum size of one decoded sequence in UTF-8. In Big5-HKSCS it can be two code points.
const MAX_DECODED_SIZE: usize = 8;

pub struct LegacyDecoder {
    codec: LegacyCodec,
    keeps_ascii: bool,
    /// The sequences that Python decodes differently from the codec's table, in ascending order.
    differences: Vec<Difference>,
    /// The text of each sequence that has already been decoded.
    cache: HashMap<u32, String>,
    /// The bytes of an incomplete sequence.
    sequence: Vec<u8>,
    shift: Shift,
}

/// The character set that the last escape sequence of ISO-2022-JP selected.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shift {
    Ascii,
    JisX0201Roman,
    JisX0208,
}

impl LegacyDecoder {
    pub fn new(codec: LegacyCodec) -> LegacyDecoder {
        LegacyDecoder {
            codec,
            keeps_ascii: codec.keeps_ascii(),
            differences: codec.differences(),
            cache: HashMap::new(),
            sequence: Vec::new(),
            shift: Shift::Ascii,
        }
    }

    /// Decodes as much as fits in `out`. Empty `bytes` mean that the input has ended.
    pub fn decode(&mut self, bytes: &[u8], out: &mut [u8]) -> Decoded {
        let is_truncated = bytes.is_empty() && !self.sequence.is_empty();
        let mut done =
            Decoded { read: 0, written: 0, invalid: is_truncated.then_some(self.sequence.len()) };
        while done.read < bytes.len() && done.written + MAX_DECODED_SIZE <= out.len() {
            let rest = &bytes[done.read..];
            let free_space = &mut out[done.written..];
            if rest[0].is_ascii() && self.sequence.is_empty() && self.keeps_ascii {
                let size = encoding_rs::mem::copy_ascii_to_ascii(
                    &rest[..rest.len().min(free_space.len())],
                    free_space,
                );
                done.read += size;
                done.written += size;
                continue;
            }
            self.sequence.push(rest[0]);
            done.read += 1;
            if self.sequence.len() < self.length_of_sequence() {
                continue;
            }
            let Some(size) = self.write_sequence(free_space) else {
                return Decoded { invalid: Some(self.sequence.len()), ..done };
            };
            done.written += size;
            self.sequence.clear();
        }
        done
    }

    /// The length of the current sequence, judged from the bytes read so far.
    fn length_of_sequence(&self) -> usize {
        match (self.codec.framing, &self.sequence[..]) {
            (Framing::Gb18030, [_, b'0'..=b'9', ..]) => 4,
            (Framing::EucJp, [0x8f, ..]) | (Framing::Iso2022, [ESCAPE, ..]) => 3,
            (Framing::ShiftJis, [0x81..=0x9f | 0xe0..=0xfc, ..]) => 2,
            (Framing::Double | Framing::Gb18030 | Framing::EucJp, [0x81..=0xfe, ..]) => 2,
            (Framing::Iso2022, [b' '..=0xff, ..]) if self.shift == Shift::JisX0208 => 2,
            _ => 1,
        }
    }

    /// Returns the number of bytes written, or `None` if the sequence is invalid.
    fn write_sequence(&mut self, out: &mut [u8]) -> Option<usize> {
        let number = as_number(&self.sequence);
        if self.codec.framing != Framing::Iso2022 {
            return self.write_from_table(number, out);
        }
        match (&self.sequence[..], self.shift) {
            (b"\x1b(B", _) => self.shift = Shift::Ascii,
            (b"\x1b(J", _) => self.shift = Shift::JisX0201Roman,
            (b"\x1b$B" | b"\x1b$@", _) => self.shift = Shift::JisX0208,
            (b"\\", Shift::JisX0201Roman) => return Some('¥'.encode_utf8(out).len()),
            (b"~", Shift::JisX0201Roman) => return Some('‾'.encode_utf8(out).len()),
            ([byte @ 0..0x80], _) => return Some(char::from(*byte).encode_utf8(out).len()),
            ([0x21..0x7f, 0x21..0x7f], _) => return self.write_from_table(number | 0x8080, out),
            _ => return None,
        }
        Some(0)
    }

    fn write_from_table(&mut self, number: u32, out: &mut [u8]) -> Option<usize> {
        if !self.cache.contains_key(&number) {
            self.cache.insert(number, self.look_up(number)?);
        }
        let text = self.cache[&number].as_bytes();
        out[..text.len()].copy_from_slice(text);
        Some(text.len())
    }

    fn look_up(&self, number: u32) -> Option<String> {
        let next = self.differences.partition_point(|it| *it.sequences.end() < number);
        match self.differences.get(next).filter(|it| it.sequences.contains(&number)) {
            Some(difference) => difference.character.map(String::from),
            None => self.codec.decode_with_table(&number.to_be_bytes()[4 - self.sequence.len()..]),
        }
    }
}
