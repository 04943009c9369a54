//! The data that a report keeps for a comparison with another report: every path, without merging.
//!
//! The measured program holds it in memory, so its JSON is kept small: arrays replace most objects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PathTally;
use super::steps::{PathStep, StepId, StepKind};

#[derive(Default, Serialize, Deserialize)]
pub struct Totals {
    steps: BTreeMap<StepId, StoredStep>,
    pub(super) strings: Vec<(Vec<StepId>, StoredTally)>,
    /// The bytes of text that is not held as str objects.
    pub(super) unseen: Vec<(Vec<StepId>, u64)>,
    pub(super) immortal_interned: Option<u64>,
}

/// The `kind`, `text` and `is_hidden` of a `PathStep`.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredStep(pub StepKind, pub String, pub bool);

/// The numbers of `TallyChange`, in its order, and the last sample.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredTally(pub [u64; 6], pub Option<String>);

impl Totals {
    pub(super) fn new(immortal_interned: Option<u64>) -> Totals {
        Totals { immortal_interned, ..Totals::default() }
    }

    pub(super) fn add_strings(&mut self, steps: &[&PathStep], found: &PathTally) {
        let tally = found.tally;
        if tally.strings == 0 {
            return;
        }
        let numbers = [
            tally.strings,
            tally.getsizeof,
            tally.utf8_caches,
            tally.wstr_caches,
            tally.copies,
            tally.bytes_saving,
        ];
        let path = self.store_steps(steps);
        self.strings.push((path, StoredTally(numbers, found.last_sample.clone())));
    }

    pub(super) fn add_unseen(&mut self, steps: &[&PathStep], nbytes: u64) {
        let path = self.store_steps(steps);
        self.unseen.push((path, nbytes));
    }

    pub(super) fn step(&self, id: StepId) -> Option<&StoredStep> {
        self.steps.get(&id)
    }

    fn store_steps(&mut self, steps: &[&PathStep]) -> Vec<StepId> {
        for step in steps {
            let stored = || StoredStep(step.kind, step.text.clone(), step.is_hidden);
            self.steps.entry(step.id).or_insert_with(stored);
        }
        steps.iter().map(|step| step.id).collect()
    }
}
