//! UTF-32 to UTF-8, which `encoding_rs` does not provide.

use super::decoder::Decoded;
use crate::cpython::{BYTE_ORDER_MARK, ByteOrder};

const UNIT_SIZE: usize = 4;

pub struct Utf32Decoder {
    /// `Marked` until the byte-order mark has been read.
    order: ByteOrder,
    /// The bytes of an incomplete code unit.
    pending: Vec<u8>,
}

impl Utf32Decoder {
    pub fn new(order: ByteOrder) -> Utf32Decoder {
        Utf32Decoder { order, pending: Vec::new() }
    }

    /// Decodes as much as fits in `out`. Empty `bytes` mean that the input has ended.
    pub fn decode(&mut self, bytes: &[u8], out: &mut [u8]) -> Decoded {
        let is_truncated = bytes.is_empty() && !self.pending.is_empty();
        let mut done =
            Decoded { read: 0, written: 0, invalid: is_truncated.then_some(self.pending.len()) };
        while done.read < bytes.len() && done.written + char::MAX.len_utf8() <= out.len() {
            self.pending.push(bytes[done.read]);
            done.read += 1;
            let Ok(unit) = <[u8; UNIT_SIZE]>::try_from(&self.pending[..]) else { continue };
            self.pending.clear();
            let Some(size) = self.write_unit(unit, &mut out[done.written..]) else {
                return Decoded { invalid: Some(UNIT_SIZE), ..done };
            };
            done.written += size;
        }
        done
    }

    /// Returns the number of bytes written, or `None` if the code unit is invalid.
    fn write_unit(&mut self, unit: [u8; UNIT_SIZE], out: &mut [u8]) -> Option<usize> {
        let point = match self.order {
            ByteOrder::Little => u32::from_le_bytes(unit),
            ByteOrder::Big => u32::from_be_bytes(unit),
            ByteOrder::Marked => {
                self.order = marked_order(&unit)?;
                return Some(0);
            }
        };
        Some(char::from_u32(point)?.encode_utf8(out).len())
    }
}

/// The order of the byte-order mark at the start of `bytes`, if there is one.
pub fn marked_order(bytes: &[u8]) -> Option<ByteOrder> {
    if bytes.starts_with(&BYTE_ORDER_MARK.to_le_bytes()) {
        Some(ByteOrder::Little)
    } else if bytes.starts_with(&BYTE_ORDER_MARK.to_be_bytes()) {
        Some(ByteOrder::Big)
    } else {
        None
    }
}
