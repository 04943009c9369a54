//! `s[i]` and `s[start:stop:step]`. A slice never shares memory with the original, so the result is
//! a copy unless it is the whole string.

use super::{CPython, OperationError};
use crate::cpython::memory::Ref;

/// Which elements a slice takes.
#[derive(Clone, Copy, Debug)]
pub struct SliceIndices {
    pub start: i128,
    pub step: i128,
    pub count: usize,
}

impl SliceIndices {
    /// `PySlice_AdjustIndices`, for a `step` that is not 0.
    pub fn new([start, stop, step]: [Option<i64>; 3], length: usize) -> SliceIndices {
        let length = length as i128;
        let step = i128::from(step.unwrap_or(1));
        let (first, end) = if step > 0 { (0, length) } else { (length - 1, -1) };
        let adjust = |index: i64| {
            let index = i128::from(index) + if index < 0 { length } else { 0 };
            index.clamp(first.min(end), first.max(end))
        };
        let start = start.map_or(first, adjust);
        let stop = stop.map_or(end, adjust);
        let count = ((stop - start + step - step.signum()) / step).max(0);
        SliceIndices { start, step, count: count as usize }
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |nth| (self.start + nth as i128 * self.step) as usize)
    }
}

impl CPython<'_> {
    /// `unicode_getitem`.
    pub fn getitem(&mut self, s: &Ref, index: usize) -> Result<Ref, OperationError> {
        self.str_from(&[s.code_point_at(index)])
    }

    /// `unicode_subscript`, for a slice.
    pub fn slice(&mut self, s: &Ref, stride: SliceIndices) -> Result<Ref, OperationError> {
        if stride.step == 1 && stride.count == s.length() {
            return Ok(s.clone());
        }
        let part: Vec<u32> =
            s.with_text(|whole| stride.indices().map(|index| whole.code_point_at(index)).collect());
        // With a step other than 1, CPython doesn't look for a singleton.
        if stride.step == 1 { self.str_from(&part) } else { self.new_str(&part) }
    }
}
