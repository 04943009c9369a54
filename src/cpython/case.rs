//! `s.upper()` and `s.lower()`. Both always build a new string, even if nothing changes.

use std::ops::RangeInclusive;

use super::{CPython, Stop};
use crate::Error;
use crate::memory::Ref;
use crate::text::{describe, is_surrogate};

/// Letters whose other case came into Unicode after 12.1, which is what 3.8 has.
const UNSETTLED: [RangeInclusive<u32>; 11] = [
    0x19b..=0x19b,
    0x264..=0x264,
    0x1c89..=0x1c8a,
    0x2c2f..=0x2c2f,
    0x2c5f..=0x2c5f,
    0xa7c0..=0xa7c1,
    0xa7c7..=0xa7dc,
    0xa7f5..=0xa7f6,
    0x1_0570..=0x1_05bc,
    0x1_0d50..=0x1_0d85,
    0x1_6ea0..=0x1_6ed3,
];

impl CPython<'_> {
    /// `case_operation`. One character may become several, and change the kind.
    pub fn change_case(&mut self, s: &Ref, change: fn(&str) -> String) -> Result<Ref, Stop> {
        let text: Vec<u32> = s.get().points().collect();
        let is_unsettled = |point: &&u32| UNSETTLED.iter().any(|range| range.contains(point));
        if let Some(point) = text.iter().find(is_unsettled) {
            let letter = describe(*point);
            let why = format!("the case of {letter} depends on the release's Unicode tables");
            return Err(Error::Unsupported(why).into());
        }
        let mut changed = Vec::new();
        for run in text.chunk_by(|a, b| is_surrogate(*a) == is_surrogate(*b)) {
            match run.iter().map(|point| char::from_u32(*point)).collect::<Option<String>>() {
                Some(letters) => changed.extend(change(&letters).chars().map(u32::from)),
                None => changed.extend(run),
            }
        }
        self.fresh(&changed)
    }
}
