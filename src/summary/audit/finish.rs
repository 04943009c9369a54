//! The last stage of an audit, which names the paths and builds the report from the tallies.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::copies::Copies;
use super::paths::{self, Path, PathNode};
use super::{Audit, AuditReport, Location, PathId, Skipped, Totals, Unseen, advice};
use crate::summary::Bill;

/// The data that the module sends when its walk has finished.
#[derive(Deserialize)]
pub struct FinalMessage {
    /// Indexed by `PathId`.
    paths: Vec<PathNode>,
    /// Whether the report may contain text from the program's data.
    samples: bool,
    unseen: Vec<Unseen<PathId>>,
    skipped: Vec<Skipped<PathId>>,
    process_memory: Option<u64>,
    immortal_interned: Option<u64>,
}

impl Audit {
    /// Returns None if the module used a path that it did not describe.
    pub fn finish(mut self, message: FinalMessage) -> Option<(AuditReport, Totals)> {
        let FinalMessage { samples, process_memory, immortal_interned, .. } = message;
        let paths = Path::of_each(&message.paths)?;
        self.resolve_copies();
        if !samples {
            self.paths.forget_samples();
        }

        if self.paths.counted.len() > paths.len() {
            return None;
        }
        let text_of = |PathId(index)| paths.get(index).map(Path::text);

        let mut totals = Totals::new(immortal_interned);
        for (path, counted) in paths.iter().zip(&self.paths.counted) {
            totals.add_strings(&path.steps, &counted.found);
        }
        for text in &message.unseen {
            totals.add_unseen(&paths.get(text.path.0)?.steps, text.nbytes);
        }

        let entries = self.paths.entries(&paths);
        let by_key = if samples { self.keys.largest() } else { BTreeMap::new() };
        let skipped = message.skipped.into_iter().map(|it| it.with_path(text_of));
        let report = AuditReport {
            bill: self.summary(samples),
            utf8_caches: self.total.utf8_caches,
            wstr_caches: self.total.wstr_caches,
            instance_dicts: self.instance_dicts,
            copies: self.total.copies,
            bytes_saving: self.total.bytes_saving,
            by_key,
            by_path: paths::listed(&entries),
            advice: advice::for_paths(&entries, self.total.getsizeof, self.target),
            malformed: paths::malformed(&entries),
            unseen: merged(message.unseen, text_of)?,
            skipped: skipped.collect::<Option<_>>()?,
            samples,
            process_memory,
            immortal_interned,
        };
        Some((report, totals))
    }

    fn resolve_copies(&mut self) {
        let (duplicates, late_copies) =
            std::mem::replace(&mut self.copies, Copies::new()).resolve();
        self.survey.duplicates = Some(duplicates);
        for Location { path, key, waste } in late_copies {
            self.total.copies += waste;
            self.paths.add_first_duplicate(path, waste);
            if let Some(key) = key {
                self.keys.add_copy(key, waste);
            }
        }
    }

    /// Without samples, this clears the two lists that quote strings: the repeated strings and the
    /// widest characters.
    fn summary(&self, samples: bool) -> Bill {
        let mut bill = Bill { getsizeof: self.total.getsizeof, ..self.survey.bill(self.target) };
        if !samples {
            bill.culprits.clear();
            if let Some(sharing) = &mut bill.sharing {
                sharing.repeats.clear();
            }
        }
        bill
    }
}

/// Merges the entries that have the same type and the same displayed path.
fn merged(
    unseen: Vec<Unseen<PathId>>,
    text_of: impl Fn(PathId) -> Option<String>,
) -> Option<Vec<Unseen>> {
    let mut sizes: BTreeMap<(String, String), u64> = BTreeMap::new();
    for text in unseen {
        *sizes.entry((text_of(text.path)?, text.type_name)).or_default() += text.nbytes;
    }
    let unseen = |((path, type_name), nbytes)| Unseen { path, type_name, nbytes };
    Some(sizes.into_iter().map(unseen).collect())
}
