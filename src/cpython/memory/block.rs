//! Simulated memory, in which every bit either has a value or a reason why it has none.

use std::ops::Range;
use std::sync::Arc;

use super::{StoredText, write_code_points};

/// Why a bit's value is not the same in every process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unknown {
    /// CPython never wrote it, so it holds whatever was in the block before.
    Uninitialised,
    /// It is part of an address or a thread's id.
    Address,
    /// It depends on what else the process has done with a shared object.
    History,
}

/// The separate blocks that a string can own, in the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockName {
    Object,
    Data,
    Utf8,
    Wstr,
}

impl BlockName {
    pub fn as_str(self) -> &'static str {
        match self {
            BlockName::Object => "object",
            BlockName::Data => "data",
            BlockName::Utf8 => "utf8",
            BlockName::Wstr => "wstr",
        }
    }
}

/// One block of a string's memory, as one call to the allocator returns it.
#[derive(Clone, Debug)]
pub struct Block {
    pub(crate) name: BlockName,
    /// A clone of the block shares these bytes until one of the two is written.
    bytes: Arc<Vec<u8>>,
    pub(super) big_endian: bool,
    /// The unknown bits, as disjoint ranges. They are 0 in `bytes`.
    unknown: Vec<(Range<usize>, Unknown)>,
}

impl Block {
    /// `object`, `data`, `utf8` or `wstr`.
    pub fn name(&self) -> &'static str {
        self.name.as_str()
    }

    /// The contents. A bit that isn't [`known`](Block::known) is 0.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A mask for each byte: 1 for a bit that is the same in every process.
    pub fn known(&self) -> impl Iterator<Item = u8> + Clone {
        (0..self.size()).map(|offset| self.known_at(offset))
    }

    pub(crate) fn uninitialised(name: BlockName, size: usize, big_endian: bool) -> Block {
        let unknown = vec![(0..8 * size, Unknown::Uninitialised)];
        Block { name, bytes: vec![0; size].into(), big_endian, unknown }
    }

    /// Bytes from a real process, which are all known.
    pub(crate) fn real(name: BlockName, bytes: Vec<u8>, big_endian: bool) -> Block {
        Block { name, bytes: bytes.into(), big_endian, unknown: Vec::new() }
    }

    /// The first `size` bytes, if there are that many.
    pub(crate) fn prefix(&self, size: usize) -> Option<Block> {
        let mut prefix = self.clone();
        if size != self.size() {
            prefix.bytes = self.bytes.get(..size)?.to_vec().into();
            prefix.mark_known(&bits_of(size..self.size()));
        }
        Some(prefix)
    }

    pub(crate) fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn known_at(&self, offset: usize) -> u8 {
        let bits = bits_of(offset..offset + 1);
        if self.why_unknown(&bits).is_none() {
            return 0xff;
        }
        let known = bits.filter(|bit| self.why_unknown(&(*bit..bit + 1)).is_none());
        known.map(|bit| self.mask(bit)).sum()
    }

    /// The reason that some of these bits are unknown, if any are.
    pub(crate) fn why_unknown(&self, bits: &Range<usize>) -> Option<Unknown> {
        self.unknown.iter().find(|(range, _)| overlap(range, bits)).map(|(_, why)| *why)
    }

    pub(crate) fn has_unknown(&self, why: Unknown) -> bool {
        self.unknown.iter().any(|(bits, reason)| *reason == why && !bits.is_empty())
    }

    /// The unsigned number in an integer or a bit-field.
    pub(crate) fn read(&self, bits: &Range<usize>) -> Result<u64, Unknown> {
        if let Some(why) = self.why_unknown(bits) {
            return Err(why);
        }
        let (bytes, shift) = self.locate(bits);
        Ok((integer(&self.bytes[bytes], self.big_endian) & ones(bits) << shift) >> shift)
    }

    /// Stores the low bits of `value` in an integer or a bit-field.
    pub(crate) fn write(&mut self, bits: &Range<usize>, value: u64) {
        let (bytes, shift) = self.locate(bits);
        let mask = ones(bits) << shift;
        let size = bytes.len();
        let others = integer(&self.bytes[bytes.clone()], self.big_endian) & !mask;
        let bytes = &mut Arc::make_mut(&mut self.bytes)[bytes];
        bytes.copy_from_slice(&(others | value << shift & mask).to_le_bytes()[..size]);
        if self.big_endian {
            bytes.reverse();
        }
        self.mark_known(bits);
    }

    /// Records that these bits were written with a value that the model cannot know.
    pub(crate) fn mark_unknown(&mut self, bits: &Range<usize>, why: Unknown) {
        self.write(bits, 0);
        self.unknown.push((bits.clone(), why));
    }

    /// Records that these bytes were written with values that depend on the process's history.
    pub(crate) fn mark_bytes_unknown(&mut self, bytes: Range<usize>) {
        let bits = self.write_bytes(bytes.start, &vec![0; bytes.len()]);
        self.unknown.push((bits, Unknown::History));
    }

    /// The character of `unit` bytes at `offset`.
    pub(crate) fn read_unit(&self, offset: usize, unit: usize) -> Option<u32> {
        let is_known = self.why_unknown(&bits_of(offset..offset + unit)).is_none();
        is_known.then(|| self.unit_at(offset, unit))
    }

    /// Like `read_unit`, for bytes that are certain to be known.
    pub(crate) fn unit_at(&self, offset: usize, unit: usize) -> u32 {
        StoredText { bytes: &self.bytes[offset..], kind: unit, big_endian: self.big_endian }
            .code_point_at(0)
    }

    /// Stores characters of `unit` bytes each from `offset` on, and returns the bits written.
    pub(crate) fn write_units(
        &mut self,
        offset: usize,
        unit: usize,
        values: impl IntoIterator<Item = u32>,
    ) -> Range<usize> {
        let bytes = &mut Arc::make_mut(&mut self.bytes)[offset..];
        let size = write_code_points(bytes, unit, self.big_endian, values);
        let bits = bits_of(offset..offset + size);
        self.mark_known(&bits);
        bits
    }

    /// `memcpy`, which returns the bits written.
    pub(crate) fn write_bytes(&mut self, offset: usize, bytes: &[u8]) -> Range<usize> {
        let place = offset..offset + bytes.len();
        Arc::make_mut(&mut self.bytes)[place.clone()].copy_from_slice(bytes);
        self.mark_known(&bits_of(place.clone()));
        bits_of(place)
    }

    /// `realloc`: the contents are kept, and any added bytes are uninitialised.
    pub(crate) fn resize(&mut self, size: usize) {
        if size > self.size() {
            self.unknown.push((bits_of(self.size()..size), Unknown::Uninitialised));
        } else {
            self.mark_known(&bits_of(size..self.size()));
        }
        Arc::make_mut(&mut self.bytes).resize(size, 0);
    }

    /// The mask of a bit in its byte. Big-endian compilers fill a byte from the top.
    pub(crate) fn mask(&self, bit: usize) -> u8 {
        if self.big_endian { 0x80 >> (bit % 8) } else { 1 << (bit % 8) }
    }

    /// The bytes that hold `bits`, and the shift of `bits` within the integer in those bytes.
    fn locate(&self, bits: &Range<usize>) -> (Range<usize>, usize) {
        let bytes = bits.start / 8..bits.end.div_ceil(8);
        let shift = if self.big_endian { 8 * bytes.end - bits.end } else { bits.start % 8 };
        (bytes, shift)
    }

    fn mark_known(&mut self, bits: &Range<usize>) {
        // The parts of an overlapping range that are outside `bits` stay unknown.
        while let Some(index) = self.unknown.iter().position(|(range, _)| overlap(range, bits)) {
            let (range, why) = self.unknown.remove(index);
            for rest in [bits.end..range.end, range.start..bits.start] {
                if !rest.is_empty() {
                    self.unknown.insert(index, (rest, why));
                }
            }
        }
    }
}

/// A mask with as many low bits set as `bits` is long.
fn ones(bits: &Range<usize>) -> u64 {
    u64::MAX >> (64 - bits.len())
}

/// The unsigned number in up to eight bytes.
pub fn integer(bytes: &[u8], big_endian: bool) -> u64 {
    let push = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
    if big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
}

pub fn bits_of(bytes: Range<usize>) -> Range<usize> {
    8 * bytes.start..8 * bytes.end
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}
