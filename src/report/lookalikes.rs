//! Strings that look the same and are not equal.

use crate::annotate::remarks;
use crate::text;

/// Longer strings are not compared.
const LONGEST: usize = 1000;
const TOLD: usize = 4;

#[derive(Default)]
pub struct Lookalikes {
    /// Each text, after what it looks like.
    seen: Vec<(String, Vec<u32>)>,
    pub remarks: Vec<String>,
}

impl Lookalikes {
    pub fn add(&mut self, points: impl Iterator<Item = u32>) {
        let points: Vec<u32> = points.take(LONGEST + 1).collect();
        let is_full = self.remarks.len() == TOLD || self.seen.len() == super::MAX_ROWS;
        if is_full || points.len() > LONGEST || self.seen.iter().any(|(_, it)| *it == points) {
            return;
        }
        let Some(look) = text::look(&points) else { return };
        let twin = self.seen.iter().find(|(known, _)| *known == look);
        self.remarks.extend(twin.map(|(_, twin)| remarks::unequal(twin, &points).join(" ")));
        self.seen.push((look, points));
    }
}
