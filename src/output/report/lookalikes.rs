//! Strings that look the same and are not equal.

use crate::inspect::annotate::remarks;
use crate::text;
use crate::text::unicode::{NormalForm, Unicode};

/// Longer strings are not compared.
const MAX_LENGTH: usize = 1000;
const MAX_REMARKS: usize = 4;

#[derive(Default)]
pub struct Lookalikes {
    /// The skeleton of each text so far, and its code points.
    seen: Vec<(String, Vec<u32>)>,
    pub remarks: Vec<String>,
}

impl Lookalikes {
    pub fn add(&mut self, points: impl Iterator<Item = u32>, unicode: Unicode) {
        let points: Vec<u32> = points.take(MAX_LENGTH + 1).collect();
        let is_full = self.remarks.len() == MAX_REMARKS || self.seen.len() == super::MAX_ROWS;
        if is_full || points.len() > MAX_LENGTH || self.seen.iter().any(|(_, it)| *it == points) {
            return;
        }
        let Some(skeleton) = text::skeleton(&points) else { return };
        let lookalike = self.seen.iter().find(|(known, _)| *known == skeleton);
        if let Some((_, lookalike)) = lookalike {
            let mut sentences = remarks::unequal(lookalike, &points);
            let composed = |text: &[u32]| unicode.normalize(text, NormalForm::Nfc);
            if composed(lookalike) == composed(&points) {
                sentences.push(
                    "They are equal after unicodedata.normalize('NFC', s) is applied to both."
                        .into(),
                );
            }
            self.remarks.push(sentences.join(" "));
        }
        self.seen.push((skeleton, points));
    }
}
