//! What changed between two audits.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::steps::{StepId, StepKind};
use super::totals::{StoredStep, StoredTally, Totals};

/// The difference between two tallies.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct TallyChange {
    pub strings: i64,
    pub getsizeof: i64,
    pub utf8_caches: i64,
    pub wstr_caches: i64,
    pub copies: i64,
    pub bytes_saving: i64,
    /// The last string at the path, which is the most likely to be new. Null without samples.
    pub sample: Option<String>,
}

/// The later audit minus the earlier one.
#[derive(Serialize, JsonSchema)]
pub struct Growth {
    #[serde(flatten)]
    pub all: TallyChange,
    /// Only the paths whose count or size changed.
    pub by_path: BTreeMap<String, TallyChange>,
    /// By path, the change in the bytes of text that is not held as str objects.
    pub unseen: BTreeMap<String, i64>,
    /// The change in the number of interned strings that are never freed.
    pub immortal_interned: Option<i64>,
}

impl Growth {
    pub fn between(before: &Totals, after: &Totals) -> Growth {
        let comparison = Comparison { before, after };
        let mut all = TallyChange::default();
        let mut by_path: BTreeMap<String, TallyChange> = BTreeMap::new();
        let mut unseen: BTreeMap<String, i64> = BTreeMap::new();
        for (own, other, sign) in [(before, after, -1), (after, before, 1)] {
            for (path, tally) in comparison.aligned_paths(own, other) {
                all.add(tally, sign);
                by_path.entry(text_of(&path)).or_default().add(tally, sign);
            }
            for (path, nbytes) in &own.unseen {
                *unseen.entry(text_of(&comparison.resolve(path))).or_default() +=
                    sign * *nbytes as i64;
            }
        }
        all.sample = None;
        by_path.retain(|_, change| change.strings != 0 || change.getsizeof != 0);
        unseen.retain(|_, change| *change != 0);

        let interned = before.immortal_interned.zip(after.immortal_interned);
        let immortal_interned = interned.map(|(before, after)| after as i64 - before as i64);
        Growth { all, by_path, unseen, immortal_interned }
    }
}

/// The totals of two audits.
struct Comparison<'a> {
    before: &'a Totals,
    after: &'a Totals,
}

/// A step in a form that can be compared between two audits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ResolvedStep<'a> {
    kind: StepKind,
    text: &'a str,
    /// Distinguishes hidden steps that have the same text. Other steps are compared by their text,
    /// because the ids of two processes differ.
    hidden_id: Option<StepId>,
}

type ResolvedPath<'a> = Vec<ResolvedStep<'a>>;

impl<'a> Comparison<'a> {
    /// A step is shown if either audit shows it.
    fn resolve(&self, path: &[StepId]) -> ResolvedPath<'a> {
        let resolve_step = |id: &StepId| {
            let stored = [self.before.step(*id), self.after.step(*id)].into_iter().flatten();
            let StoredStep(kind, text, is_hidden) =
                stored.min_by_key(|StoredStep(_, _, is_hidden)| *is_hidden)?;
            Some(ResolvedStep { kind: *kind, text, hidden_id: is_hidden.then_some(*id) })
        };
        path.iter().filter_map(resolve_step).collect()
    }

    /// The paths of `own`. If `other` lacks one, a matching wildcard path of `other` replaces it.
    ///
    /// When a dict gets too many keys to name, its paths change from `['a']` and `['b']` to `[*]`.
    /// Without the replacement, its strings would seem to have moved.
    fn aligned_paths(
        &self,
        own: &'a Totals,
        other: &Totals,
    ) -> Vec<(ResolvedPath<'a>, &'a StoredTally)> {
        let others: BTreeSet<_> =
            other.strings.iter().map(|(path, _)| self.resolve(path)).collect();
        let has_wildcard = |path: &&ResolvedPath| path.iter().any(|step| step.kind.is_wildcard());
        let patterns: Vec<_> = others.iter().filter(has_wildcard).collect();
        let align = |path: ResolvedPath<'a>| {
            if others.contains(&path) {
                return path;
            }
            patterns
                .iter()
                .copied()
                .find(|pattern| matches(pattern, &path))
                .cloned()
                .unwrap_or(path)
        };
        own.strings.iter().map(|(path, tally)| (align(self.resolve(path)), tally)).collect()
    }
}

/// Whether `pattern` is `path` with wildcards in place of some steps.
fn matches(pattern: &[ResolvedStep], path: &[ResolvedStep]) -> bool {
    pattern.len() == path.len()
        && pattern
            .iter()
            .zip(path)
            .all(|(general, step)| general == step || general.kind.covers(step.kind))
}

fn text_of(path: &[ResolvedStep]) -> String {
    path.iter().map(|step| step.text).collect()
}

impl TallyChange {
    /// With a `sign` of -1, this subtracts. The last sample added is kept.
    fn add(&mut self, StoredTally(numbers, sample): &StoredTally, sign: i64) {
        let [strings, getsizeof, utf8_caches, wstr_caches, copies, bytes_saving] =
            numbers.map(|number| sign * number as i64);
        self.strings += strings;
        self.getsizeof += getsizeof;
        self.utf8_caches += utf8_caches;
        self.wstr_caches += wstr_caches;
        self.copies += copies;
        self.bytes_saving += bytes_saving;
        if sample.is_some() {
            self.sample.clone_from(sample);
        }
    }
}
