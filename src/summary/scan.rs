//! The tuned scan, which gives the same census as [`Census::add`] on every line.
//!
//! A loop over lines spends its time on mispredicted branches. This one makes three passes
//! that have almost none:
//!
//! 1. Vector compares find every line end, and the first byte of every non-ASCII character.
//! 2. Every line is counted as if it were ASCII, by the distance between two line ends.
//! 3. The lines that weren't are taken back and filed again.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::census::{Census, Shape};
use crate::input::as_str;
use crate::text::Class;

const BLOCK: usize = 64;

/// Scratch space, kept from one run of lines to the next.
#[derive(Default)]
pub struct Scanner {
    /// Where each line starts, and where the next would.
    starts: Positions,
    leads: Positions,
    /// For each block, its line ends as a mask and the number of lines before it.
    blocks: Vec<(u64, u32)>,
    wide_lines: Vec<WideLine>,
}

#[derive(Clone, Copy, Default)]
struct WideLine {
    line: u32,
    continuation_bytes: u32,
    /// The widest character's bytes, first byte highest. UTF-8 sorts as code points do.
    widest: u32,
}

impl Scanner {
    /// Counts a run of lines from [`Lines::next_run`](crate::input::Lines::next_run).
    pub fn count(&mut self, run: &[u8], census: &mut Census) {
        // Only the first line can be long, so without it the scratch space stays small.
        let Some(end) = memchr::memchr(b'\n', run) else { return };
        census.add(Shape::of_str(as_str(&run[..end])));
        let lines = &run[end + 1..];
        dispatch!(Level::new(), simd => {
            self.find(simd, lines);
            self.count_as_ascii(census);
            self.refile_wide_lines(lines, census);
        });
        census.strings += self.starts.len as u64 - 1;
    }

    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, text: &[u8]) {
        let (whole, rest) = text.as_chunks::<BLOCK>();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        self.starts.reset(text.len());
        self.leads.reset(text.len());
        self.starts.push_bits::<1>(0, 1);
        self.blocks.resize(whole.len() + 1, (0, 0));

        for (number, summary) in self.blocks.iter_mut().enumerate() {
            let bytes = u8x64::from_slice(simd, whole.get(number).unwrap_or(&last));
            let ends = bytes.simd_eq(b'\n').to_bitmask();
            let leads = bytes.simd_ge(0xc0).to_bitmask();
            let offset = (number * BLOCK) as u32;
            *summary = (ends, self.starts.len as u32 - 1);
            self.starts.push_bits::<8>(offset + 1, ends);
            self.leads.push_bits::<2>(offset, leads);
        }
    }

    #[inline(always)]
    fn count_as_ascii(&self, census: &mut Census) {
        let counts = &mut census.lengths[Class::Ascii as usize];
        let mut short = [0u32; 256];
        for pair in self.starts.as_slice().windows(2) {
            let size = (pair[1] - pair[0] - 1) as usize;
            match short.get_mut(size) {
                Some(count) => *count += 1,
                None => *counts.at(size) += 1,
            }
        }
        for (size, count) in short.into_iter().enumerate() {
            *counts.at(size) += u64::from(count);
        }
    }

    #[inline(always)]
    fn refile_wide_lines(&mut self, text: &[u8], census: &mut Census) {
        let leads = self.leads.as_slice();
        self.wide_lines.resize(self.wide_lines.len().max(leads.len() + 1), WideLine::default());
        // Each character rewrites its line's entry, so no branch asks where a line stops.
        let (mut found, mut wide) = (0, WideLine { line: u32::MAX, ..WideLine::default() });
        for &lead in leads {
            let lead = lead as usize;
            let (ends, lines_before) = self.blocks[lead / BLOCK];
            let line = lines_before + (ends & ((1 << (lead % BLOCK)) - 1)).count_ones();
            let bytes = match text[lead..].first_chunk() {
                Some(four) => u32::from_be_bytes(*four),
                None => u32::from_be_bytes([text[lead], text[lead + 1], 0, 0]),
            };
            let same_line = u32::from(line == wide.line).wrapping_neg();
            found += usize::from(line != wide.line);
            wide = WideLine {
                line,
                continuation_bytes: (wide.continuation_bytes & same_line) + bytes.leading_ones()
                    - 1,
                widest: (wide.widest & same_line).max(bytes),
            };
            self.wide_lines[found] = wide;
        }

        let starts = self.starts.as_slice();
        for wide in &self.wide_lines[1..=found] {
            let line = wide.line as usize;
            let utf8_size = (starts[line + 1] - starts[line] - 1) as usize;
            let length = utf8_size - wide.continuation_bytes as usize;
            *census.lengths[Class::Ascii as usize].at(utf8_size) -= 1;
            let shape = Shape { length, utf8_size, widest: code_point(wide.widest) };
            census.add_wide(shape, census.strings + line as u64 + 1);
        }
    }
}

/// The non-ASCII character whose UTF-8 these bytes begin with.
#[inline(always)]
fn code_point(bytes: u32) -> u32 {
    let size = bytes.leading_ones();
    let [first, second, third, fourth] = bytes.to_be_bytes().map(u32::from);
    let all =
        (first & 0x7f >> size) << 18 | (second & 0x3f) << 12 | (third & 0x3f) << 6 | fourth & 0x3f;
    all >> (6 * (4 - size))
}

/// A list with slack at its end, so that it can be written several entries at a time.
#[derive(Default)]
struct Positions {
    slots: Vec<u32>,
    len: usize,
}

impl Positions {
    fn reset(&mut self, most: usize) {
        self.slots.resize(self.slots.len().max(most + 2 * BLOCK), 0);
        self.len = 0;
    }

    /// Adds the position of each 1 in `mask`. It writes `BATCH` entries whether or not there
    /// are that many, which costs less than finding out.
    #[inline(always)]
    fn push_bits<const BATCH: usize>(&mut self, offset: u32, mut mask: u64) {
        let mut at = self.len;
        self.len += mask.count_ones() as usize;
        loop {
            for slot in &mut self.slots[at..at + BATCH] {
                *slot = offset + mask.trailing_zeros();
                mask &= mask.wrapping_sub(1);
            }
            if mask == 0 {
                return;
            }
            at += BATCH;
        }
    }

    fn as_slice(&self) -> &[u32] {
        &self.slots[..self.len]
    }
}
