//! Strings that look the same and are not equal.

use crate::inspect::annotate::remarks;
use crate::text;
use crate::text::unicode::{NormalForm, Unicode};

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
    pub fn add(&mut self, points: impl Iterator<Item = u32>, unicode: Unicode) {
        let points: Vec<u32> = points.take(LONGEST + 1).collect();
        let is_full = self.remarks.len() == TOLD || self.seen.len() == super::MAX_ROWS;
        if is_full || points.len() > LONGEST || self.seen.iter().any(|(_, it)| *it == points) {
            return;
        }
        let Some(look) = text::look(&points) else { return };
        let twin = self.seen.iter().find(|(known, _)| *known == look);
        if let Some((_, twin)) = twin {
            let mut sentences = remarks::unequal(twin, &points);
            let composed = |text: &[u32]| unicode.normalize(text, NormalForm::Nfc);
            if composed(twin) == composed(&points) {
                sentences.push(
                    "They are equal once each has been through unicodedata.normalize('NFC', s)."
                        .into(),
                );
            }
            self.remarks.push(sentences.join(" "));
        }
        self.seen.push((look, points));
    }
}
