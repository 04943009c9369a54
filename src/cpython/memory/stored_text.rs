//! The characters of a string, as they are stored.

use super::integer;

/// `PyUnicode_DATA` and `PyUnicode_KIND`. The bytes do not include the terminator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StoredText<'a> {
    pub bytes: &'a [u8],
    pub kind: usize,
    pub big_endian: bool,
}

impl<'a> StoredText<'a> {
    pub fn len(self) -> usize {
        self.bytes.len() >> self.kind.trailing_zeros()
    }

    /// The first `length` characters.
    pub fn prefix(self, length: usize) -> StoredText<'a> {
        StoredText { bytes: &self.bytes[..length * self.kind], ..self }
    }

    /// `PyUnicode_READ`.
    #[inline]
    pub fn code_point_at(self, index: usize) -> u32 {
        // With a constant size, each arm compiles to one load.
        let read = |kind| integer(&self.bytes[index * kind..][..kind], self.big_endian) as u32;
        match self.kind {
            1 => read(1),
            2 => read(2),
            _ => read(4),
        }
    }

    pub fn points(self) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        (0..self.len()).map(move |index| self.code_point_at(index))
    }
}

/// `PyUnicode_WRITE` for each of `points`, from the start of `bytes`. Returns the number of bytes
/// written.
pub fn write_code_points(
    bytes: &mut [u8],
    kind: usize,
    big_endian: bool,
    points: impl IntoIterator<Item = u32>,
) -> usize {
    let mut written = 0;
    for (unit, point) in bytes.chunks_exact_mut(kind).zip(points) {
        match &mut *unit {
            [only] => *only = point as u8,
            [low, high] => [*low, *high] = (point as u16).to_le_bytes(),
            four => four.copy_from_slice(&point.to_le_bytes()),
        }
        if big_endian {
            unit.reverse();
        }
        written += kind;
    }
    written
}
