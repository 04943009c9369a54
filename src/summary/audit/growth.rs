//! What changed between two audits.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::steps::{StepId, StepKind};
use super::totals::{Figures, Totals};

/// A tally in which any figure may be negative.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Amounts {
    pub strings: i64,
    pub getsizeof: i64,
    pub utf8_caches: i64,
    pub wstr_caches: i64,
    pub copies: i64,
    pub bytes_saving: i64,
    /// The last string at the path, which is the likeliest to be new. Null without samples.
    pub sample: Option<String>,
}

/// The later audit less the earlier one.
#[derive(Serialize, JsonSchema)]
pub struct Growth {
    #[serde(flatten)]
    pub all: Amounts,
    /// Only the paths whose count or size changed.
    pub by_path: BTreeMap<String, Amounts>,
    /// By path, the change in the bytes of text that is not held as str objects.
    pub unseen: BTreeMap<String, i64>,
    /// The change in the number of interned strings that are never freed.
    pub immortal_interned: Option<i64>,
}

impl Growth {
    pub fn between(before: &Totals, after: &Totals) -> Growth {
        let both = Both { before, after };
        let mut all = Amounts::default();
        let mut by_path: BTreeMap<String, Amounts> = BTreeMap::new();
        let mut unseen: BTreeMap<String, i64> = BTreeMap::new();
        for (own, other, sign) in [(before, after, -1), (after, before, 1)] {
            for (path, figures) in both.folded_like(own, other) {
                all.add(figures, sign);
                by_path.entry(both.spell(path)).or_default().add(figures, sign);
            }
            for (path, nbytes) in &own.unseen {
                *unseen.entry(both.spell(path)).or_default() += sign * *nbytes as i64;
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

/// What two bills know of their steps.
struct Both<'a> {
    before: &'a Totals,
    after: &'a Totals,
}

impl<'a> Both<'a> {
    /// A key is hidden until it leads to much, so it may be that only one bill names it.
    fn spell(&self, path: &[StepId]) -> String {
        let source = |id| self.after.source(id).or(self.before.source(id));
        path.iter().map(|id| source(*id).unwrap_or_else(|| self.kind(*id).wildcard())).collect()
    }

    fn kind(&self, id: StepId) -> StepKind {
        self.after.kind(id).or(self.before.kind(id)).unwrap_or(StepKind::Other)
    }

    /// A dict that outgrows its named keys goes from `['a']` and `['b']` to `[*]`. So that its
    /// strings don't seem to have moved, a path that only one audit has joins the one that folds it.
    fn folded_like(&self, own: &'a Totals, other: &'a Totals) -> Vec<(&'a [StepId], &'a Figures)> {
        let others: BTreeSet<&[StepId]> = other.strings.iter().map(|(path, _)| &path[..]).collect();
        let has_wildcard = |path: &&[StepId]| path.iter().any(|id| self.kind(*id).is_wildcard());
        let folds: Vec<_> = others.iter().copied().filter(has_wildcard).collect();
        let place = |path: &'a [StepId]| {
            if others.contains(path) {
                return path;
            }
            folds.iter().copied().find(|fold| self.stands_for(fold, path)).unwrap_or(path)
        };
        own.strings.iter().map(|(path, figures)| (place(path), figures)).collect()
    }

    /// Whether `fold` is `path` with wildcards in place of some steps.
    fn stands_for(&self, fold: &[StepId], path: &[StepId]) -> bool {
        let is_match =
            |(any, one): (&StepId, &StepId)| any == one || self.kind(*any).covers(self.kind(*one));
        fold.len() == path.len() && fold.iter().zip(path).all(is_match)
    }
}

impl Amounts {
    /// With a `sign` of -1, this subtracts. The sample that is added last stays.
    fn add(&mut self, Figures(numbers, sample): &Figures, sign: i64) {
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
