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

/// Writes the characters of a new string, from the first to the last.
pub struct TextCursor<'a> {
    /// The bytes that are not written yet.
    pub rest: &'a mut [u8],
    pub kind: usize,
    pub big_endian: bool,
}

impl TextCursor<'_> {
    /// `_PyUnicode_FastCopyCharacters`, which is a `memcpy` if both strings have the same kind.
    #[inline(always)]
    pub fn write(&mut self, from: StoredText) {
        let (bytes, rest) = std::mem::take(&mut self.rest).split_at_mut(from.len() * self.kind);
        self.rest = rest;
        match (bytes, from.bytes) {
            // Most separators are one byte, for which a call of `memcpy` would be slow.
            ([byte], [only]) => *byte = *only,
            (bytes, _) if from.kind == self.kind => bytes.copy_from_slice(from.bytes),
            (bytes, _) => _ = write_code_points(bytes, self.kind, self.big_endian, from.points()),
        }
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
