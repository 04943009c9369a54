//! What a bill keeps in order to be compared with another: every path, and none of them merged.
//!
//! It stays in the memory of the program that is being measured, so its JSON has arrays and no names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PathTally;
use super::steps::{KeptStep, StepId, StepKind};

#[derive(Default, Serialize, Deserialize)]
pub struct Totals {
    /// The kind of each step, and how it is written unless it is hidden.
    steps: BTreeMap<StepId, (StepKind, Option<String>)>,
    pub(super) strings: Vec<(Vec<StepId>, Figures)>,
    /// The bytes of text that is not held as str objects.
    pub(super) unseen: Vec<(Vec<StepId>, u64)>,
    pub(super) immortal_interned: Option<u64>,
}

/// The numbers of `Amounts`, in its order, and the last sample.
#[derive(Serialize, Deserialize)]
pub(super) struct Figures(pub [u64; 6], pub Option<String>);

impl Totals {
    pub(super) fn new(immortal_interned: Option<u64>) -> Totals {
        Totals { immortal_interned, ..Totals::default() }
    }

    pub(super) fn add_strings(&mut self, steps: &[KeptStep], found: &PathTally) {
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
        let path = self.learn(steps);
        self.strings.push((path, Figures(numbers, found.last_sample.clone())));
    }

    pub(super) fn add_unseen(&mut self, steps: &[KeptStep], nbytes: u64) {
        let path = self.learn(steps);
        self.unseen.push((path, nbytes));
    }

    pub(super) fn kind(&self, id: StepId) -> Option<StepKind> {
        self.steps.get(&id).map(|(kind, _)| *kind)
    }

    pub(super) fn source(&self, id: StepId) -> Option<&str> {
        self.steps.get(&id)?.1.as_deref()
    }

    fn learn(&mut self, steps: &[KeptStep]) -> Vec<StepId> {
        for step in steps {
            let (_, source) = self.steps.entry(step.id).or_insert((step.kind, None));
            if source.is_none() {
                source.clone_from(&step.source);
            }
        }
        steps.iter().map(|step| step.id).collect()
    }
}
