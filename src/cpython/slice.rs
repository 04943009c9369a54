//! Parts of a string: `s[i]`, `s[start:stop:step]` and `s.strip()`. No part shares memory with
//! the whole, so each is a copy, unless it is the whole.

use super::{CPython, Stop};
use crate::memory::Ref;
use crate::text::Class;

/// Which elements a slice takes.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    start: i128,
    step: i128,
    pub count: usize,
}

impl Stride {
    /// `PySlice_AdjustIndices`, for a `step` that is not 0.
    pub fn new([start, stop, step]: [Option<i64>; 3], length: usize) -> Stride {
        let (length, step) = (length as i128, i128::from(step.unwrap_or(1)));
        let (first, end) = if step > 0 { (0, length) } else { (length - 1, -1) };
        let adjust = |index: i64| {
            let index = i128::from(index) + if index < 0 { length } else { 0 };
            index.clamp(first.min(end), first.max(end))
        };
        let (start, stop) = (start.map_or(first, adjust), stop.map_or(end, adjust));
        let count = ((stop - start + step - step.signum()) / step).max(0);
        Stride { start, step, count: count as usize }
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |nth| (self.start + nth as i128 * self.step) as usize)
    }
}

impl CPython<'_> {
    /// `unicode_getitem`.
    pub fn getitem(&mut self, s: &Ref, index: usize) -> Result<Ref, Stop> {
        let point = s.get().point_at(index);
        self.runtime(&[point])
    }

    /// `unicode_subscript`, for a slice.
    pub fn slice(&mut self, s: &Ref, stride: Stride) -> Result<Ref, Stop> {
        if stride.step == 1 && stride.count == s.get().length() {
            return Ok(s.clone());
        }
        let whole = s.get();
        let part: Vec<u32> = stride.indices().map(|index| whole.point_at(index)).collect();
        drop(whole);
        // With a step, CPython doesn't look for a singleton.
        if stride.step == 1 { self.runtime(&part) } else { self.fresh(&part) }
    }

    /// `do_strip`, at the left and the right end, of white space or else of `these` characters.
    pub fn strip(&mut self, s: &Ref, ends: [bool; 2], these: Option<&Ref>) -> Result<Ref, Stop> {
        let these: Option<std::collections::HashSet<u32>> =
            these.map(|these| these.get().points().collect());
        let text: Vec<u32> = s.get().points().collect();
        let goes = |point: &&u32| match &these {
            Some(these) => these.contains(point),
            None => is_space(**point),
        };
        let start = if ends[0] { text.iter().take_while(goes).count() } else { 0 };
        let cut = if ends[1] { text[start..].iter().rev().take_while(goes).count() } else { 0 };
        if start + cut == 0 { Ok(s.clone()) } else { self.runtime(&text[start..text.len() - cut]) }
    }

    /// `PyUnicode_New` in the narrowest class, even for a character that has a singleton.
    pub fn fresh(&mut self, text: &[u32]) -> Result<Ref, Stop> {
        let class = Class::of(text.iter().copied().max().unwrap_or(0));
        self.new_with(text.len(), class, text.iter().copied())
    }
}

/// Python counts the four ASCII separators too.
fn is_space(point: u32) -> bool {
    (0x1c..=0x1f).contains(&point) || char::from_u32(point).is_some_and(char::is_whitespace)
}
