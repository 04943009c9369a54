//! The optimised scan. It gives the same histogram as [`ShapeHistogram::add`] on every line.
//!
//! A loop over lines spends its time on mispredicted branches. This one makes three passes
//! that have almost none:
//!
//! 1. Vector compares find every line end, and the first byte of every non-ASCII character.
//! 2. Every line is counted as if it were ASCII, by the distance between two line ends.
//! 3. The non-ASCII lines are tallied by shape. Their counts are later moved out of the ASCII
//!    counts in bulk.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::histogram::{Shape, ShapeHistogram};
use crate::text::{CHUNK, as_str};

const BLOCK: usize = 64;
const TALLIES: usize = 4096;

// Positions in a chunk are kept as `u16`.
const _: () = assert!(CHUNK <= 1 << 16);

pub struct Scanner<'a> {
    histogram: &'a mut ShapeHistogram,
    /// The offset at which each line starts, followed by the offset after the last line.
    starts: Positions,
    lead_byte_offsets: Positions,
    /// For each block, its line ends as a mask and the number of lines before it.
    blocks: Box<[(u64, u16); CHUNK / BLOCK]>,
    non_ascii_lines: Vec<NonAsciiLine>,
    /// Recent shapes, in a direct-mapped cache that is indexed by their hash.
    tallies: Box<[ShapeTally; TALLIES]>,
}

#[derive(Clone, Copy, Default)]
struct NonAsciiLine {
    line: u16,
    continuation_bytes: u16,
    /// The four bytes that start at the widest character, in big-endian order. UTF-8 sorts in the
    /// same order as code points.
    widest: u32,
}

#[derive(Clone, Copy, Default)]
struct ShapeTally {
    /// The widest character's bytes, then the line's size, then its continuation bytes.
    shape: u64,
    count: u64,
    first_line: u64,
}

impl Scanner<'_> {
    /// The histogram is complete once the scanner is dropped.
    pub fn new(histogram: &mut ShapeHistogram) -> Scanner<'_> {
        Scanner {
            histogram,
            starts: Positions::new(),
            lead_byte_offsets: Positions::new(),
            blocks: Box::new([(0, 0); CHUNK / BLOCK]),
            non_ascii_lines: Vec::new(),
            tallies: Box::new([ShapeTally::default(); TALLIES]),
        }
    }

    /// Counts a batch of lines, in the form that `LineCounter::add_lines` describes.
    pub fn count(&mut self, level: Level, batch: &[u8]) {
        // The first line may be longer than a chunk, so it is counted separately.
        let Some(end) = memchr::memchr(b'\n', batch) else { return };
        self.histogram.add(Shape::of_str(as_str(&batch[..end])));
        let text = &batch[end + 1..];
        dispatch!(level, simd => {
            self.find_offsets(simd, text);
            self.count_as_ascii();
            let found = self.find_non_ascii_lines(text);
            self.tally(found);
        });
        self.histogram.strings += self.starts.len as u64 - 1;
    }

    #[inline(always)]
    fn find_offsets<S: Simd>(&mut self, simd: S, text: &[u8]) {
        let (whole, rest) = text.as_chunks::<BLOCK>();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);

        let mut starts = 1;
        let mut lead_byte_offsets = 0;
        for (number, block) in self.blocks[..=whole.len()].iter_mut().enumerate() {
            let bytes = u8x64::from_slice(simd, whole.get(number).unwrap_or(&last));
            let ends = bytes.simd_eq(b'\n');
            let offset = (number * BLOCK) as u16;
            *block = (ends.to_bitmask(), starts as u16 - 1);
            starts += write_set_positions::<S, 8>(
                simd,
                ends,
                offset + 1,
                &mut self.starts.slots[starts..],
            );
            lead_byte_offsets += write_set_positions::<S, 4>(
                simd,
                bytes.simd_ge(0xc0),
                offset,
                &mut self.lead_byte_offsets.slots[lead_byte_offsets..],
            );
        }
        (self.starts.len, self.lead_byte_offsets.len) = (starts, lead_byte_offsets);
    }

    #[inline(always)]
    fn count_as_ascii(&mut self) {
        let mut short = [0u32; 256];
        for pair in self.starts.as_slice().windows(2) {
            let size = usize::from(pair[1] - pair[0] - 1);
            match short.get_mut(size) {
                Some(count) => *count += 1,
                None => *self.histogram.ascii(size) += 1,
            }
        }
        for (size, count) in short.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            *self.histogram.ascii(size) += u64::from(count);
        }
    }

    /// Fills `non_ascii_lines` from index 1 on, and returns how many there are.
    #[inline(always)]
    fn find_non_ascii_lines(&mut self, text: &[u8]) -> usize {
        let lead_byte_offsets = self.lead_byte_offsets.as_slice();
        let blocks = &*self.blocks;
        self.non_ascii_lines.resize(
            self.non_ascii_lines.len().max(lead_byte_offsets.len() + 1),
            NonAsciiLine::default(),
        );
        let non_ascii_lines = self.non_ascii_lines.as_mut_slice();
        // Each character rewrites its line's entry, so no branch has to detect the end of a line.
        let mut found = 0;
        let mut current = u32::MAX;
        let mut continuation_bytes = 0;
        let mut widest = 0;
        for lead in lead_byte_offsets.iter().map(|lead| usize::from(*lead)) {
            let (ends, lines_before) = blocks[lead / BLOCK];
            let line = u32::from(lines_before) + (ends & ((1 << (lead % BLOCK)) - 1)).count_ones();
            let bytes = match text.get(lead..lead + 4) {
                Some(&[a, b, c, d]) => u32::from_be_bytes([a, b, c, d]),
                _ => u32::from_be_bytes([text[lead], text[lead + 1], 0, 0]),
            };
            let is_new = line != std::mem::replace(&mut current, line);
            let kept = |so_far| std::hint::select_unpredictable(is_new, 0, so_far);
            found += usize::from(is_new);
            continuation_bytes = kept(continuation_bytes) + bytes.leading_ones() - 1;
            widest = kept(widest).max(bytes);
            non_ascii_lines[found] = NonAsciiLine {
                line: line as u16,
                continuation_bytes: continuation_bytes as u16,
                widest,
            };
        }
        found
    }

    #[inline(always)]
    fn tally(&mut self, found: usize) {
        let starts = self.starts.as_slice();
        let tallies = &mut *self.tallies;
        for entry in &self.non_ascii_lines[1..found + 1] {
            let line = usize::from(entry.line);
            let size = starts[line + 1] - starts[line] - 1;
            let character =
                entry.widest >> (32u32.wrapping_sub(8 * entry.widest.leading_ones()) % 32);
            let shape = u64::from(character) << 32
                | u64::from(size) << 16
                | u64::from(entry.continuation_bytes);
            let slot = shape.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TALLIES.ilog2());
            let tally = &mut tallies[slot as usize];
            if tally.shape != shape {
                let first_line = self.histogram.strings + line as u64 + 1;
                std::mem::replace(tally, ShapeTally { shape, count: 0, first_line })
                    .flush(self.histogram);
            }
            tally.count += 1;
        }
    }
}

impl Drop for Scanner<'_> {
    fn drop(&mut self) {
        self.tallies.iter().for_each(|tally| tally.flush(self.histogram));
    }
}

impl ShapeTally {
    #[inline(never)]
    fn flush(self, histogram: &mut ShapeHistogram) {
        if self.count == 0 {
            return;
        }
        let character = ((self.shape >> 32) as u32).to_be_bytes();
        let Some(widest) = as_str(&character).chars().next_back() else {
            return;
        };
        let utf8_size = u64::from((self.shape >> 16) as u16);
        let continuation_bytes = u64::from(self.shape as u16);
        *histogram.ascii(utf8_size as usize) -= self.count;
        let shape =
            Shape { length: utf8_size - continuation_bytes, utf8_size, widest: widest.into() };
        histogram.add_many(shape, self.count, self.first_line);
    }
}

/// Writes `offset` plus the position of each lane in `mask`, and returns how many there are.
///
/// It writes `BATCH` slots at a time, which is faster than checking how many lanes are set.
#[inline(always)]
fn write_set_positions<S: Simd, const BATCH: usize>(
    simd: S,
    mask: mask8x64<S>,
    offset: u16,
    slots: &mut [u16],
) -> usize {
    let slots = &mut slots[..BLOCK];
    let mut bits = mask.to_bitmask();
    let count = bits.count_ones() as usize;
    if S::u8s::LEN == BLOCK {
        // Only 512-bit vectors have a single instruction that compresses lanes.
        let (low, high) = u8x64::from_fn(simd, |lane| lane as u8).compress(mask).widen();
        (low + offset).store_slice(&mut slots[..BLOCK / 2]);
        if count > BLOCK / 2 {
            (high + offset).store_slice(&mut slots[BLOCK / 2..]);
        }
        return count;
    }
    for batch in slots.as_chunks_mut::<BATCH>().0 {
        for slot in batch {
            *slot = offset.wrapping_add(bits.trailing_zeros() as u16);
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    count
}

/// A list with one block of spare capacity at its end, for [`write_set_positions`] to write into.
struct Positions {
    slots: Vec<u16>,
    len: usize,
}

impl Positions {
    fn new() -> Positions {
        Positions { slots: vec![0; CHUNK + BLOCK], len: 0 }
    }

    fn as_slice(&self) -> &[u16] {
        &self.slots[..self.len]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const LINE: &str = "|[a-c]{0,300}|[aéł€😀]{0,3}|[^\n]{0,40}";

    fn seeded() -> Config {
        Config { rng_seed: RngSeed::Fixed(393), failure_persistence: None, ..Config::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        /// Tests this processor's widest vectors, and the baseline that every processor supports.
        #[test]
        fn the_scan_counts_what_the_plain_loop_counts(
            batches in prop::collection::vec(prop::collection::vec(LINE, 1..120), 1..4),
            empty_lines in prop_oneof![Just(0), 0..200usize],
        ) {
            let end = "\n".repeat(1 + empty_lines);
            let batches: Vec<_> = batches.iter().map(|lines| lines.join("\n") + &end).collect();
            let mut plain = ShapeHistogram::default();
            batches.concat().split_terminator('\n').for_each(|line| plain.add(Shape::of_str(line)));
            for level in [Level::new(), Level::baseline()] {
                let mut scanned = ShapeHistogram::default();
                let mut scanner = Scanner::new(&mut scanned);
                batches.iter().for_each(|batch| scanner.count(level, batch.as_bytes()));
                drop(scanner);
                prop_assert_eq!(scanned.strings, plain.strings);
                let sorted = |histogram: &ShapeHistogram| {
                    let mut shapes: Vec<_> = histogram.shapes().collect();
                    shapes.sort_by_key(|(it, _)| (it.widest, it.length, it.utf8_size));
                    shapes
                };
                prop_assert_eq!(sorted(&scanned), sorted(&plain));
                prop_assert_eq!(&scanned.widest_characters, &plain.widest_characters);
            }
        }
    }
}
