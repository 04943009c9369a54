//! What changed between two audits.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PathTally;
use super::steps::{KeptStep, StepId};

/// What a bill keeps in order to be compared. It has every path, and none of them merged.
#[derive(Serialize, Deserialize)]
pub struct Totals {
    pub(super) strings: Vec<(Vec<KeptStep>, Amounts)>,
    /// The bytes of text that is not held as str objects.
    pub(super) unseen: Vec<(Vec<KeptStep>, u64)>,
    pub(super) immortal_interned: Option<u64>,
}

/// A tally in which any figure may be negative.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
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

type Ids = Vec<StepId>;

impl Growth {
    pub fn between(before: &Totals, after: &Totals) -> Growth {
        // A key is hidden until it leads to much, so it may be that only one bill names it.
        let sources: HashMap<_, _> = before.sources().chain(after.sources()).collect();
        let spell = |ids: &[StepId]| -> String {
            ids.iter().map(|id| sources.get(id).copied().unwrap_or(id.wildcard())).collect()
        };

        let (earlier, later) = (before.by_ids(), after.by_ids());
        let mut all = Amounts::default();
        let mut by_path: BTreeMap<String, Amounts> = BTreeMap::new();
        for (own, other, sign) in [(&earlier, &later, -1), (&later, &earlier, 1)] {
            for (ids, amounts) in folded_like(own, other) {
                all.add(amounts, sign);
                by_path.entry(spell(ids)).or_default().add(amounts, sign);
            }
        }
        all.sample = None;
        by_path.retain(|_, change| change.strings != 0 || change.getsizeof != 0);

        let mut unseen = BTreeMap::new();
        for (totals, sign) in [(before, -1), (after, 1)] {
            for (steps, nbytes) in &totals.unseen {
                *unseen.entry(spell(&ids_of(steps))).or_default() += sign * *nbytes as i64;
            }
        }
        unseen.retain(|_, change| *change != 0);

        let interned = before.immortal_interned.zip(after.immortal_interned);
        let immortal_interned = interned.map(|(before, after)| after as i64 - before as i64);
        Growth { all, by_path, unseen, immortal_interned }
    }
}

impl Totals {
    fn by_ids(&self) -> BTreeMap<Ids, Amounts> {
        let mut by_ids: BTreeMap<Ids, Amounts> = BTreeMap::new();
        for (steps, amounts) in &self.strings {
            by_ids.entry(ids_of(steps)).or_default().add(amounts, 1);
        }
        by_ids
    }

    /// How each step that isn't hidden is written.
    fn sources(&self) -> impl Iterator<Item = (StepId, &str)> {
        let of_strings = self.strings.iter().flat_map(|(steps, _)| steps);
        let of_unseen = self.unseen.iter().flat_map(|(steps, _)| steps);
        of_strings.chain(of_unseen).filter_map(|step| Some((step.id, step.source.as_deref()?)))
    }
}

fn ids_of(steps: &[KeptStep]) -> Ids {
    steps.iter().map(|step| step.id).collect()
}

/// A dict that outgrows its named keys goes from `['a']` and `['b']` to `[*]`. So that its strings
/// don't seem to have moved, a path that only one audit has joins the other's that folds it.
fn folded_like<'a>(
    own: &'a BTreeMap<Ids, Amounts>,
    other: &'a BTreeMap<Ids, Amounts>,
) -> impl Iterator<Item = (&'a Ids, &'a Amounts)> {
    let folds: Vec<_> = other.keys().filter(|ids| ids.iter().any(|id| id.is_wildcard())).collect();
    own.iter().map(move |(ids, amounts)| {
        if other.contains_key(ids) {
            return (ids, amounts);
        }
        (folds.iter().copied().find(|fold| stands_for(fold, ids)).unwrap_or(ids), amounts)
    })
}

fn stands_for(fold: &[StepId], path: &[StepId]) -> bool {
    fold.len() == path.len() && fold.iter().zip(path).all(|(any, one)| any.stands_for(*one))
}

impl Amounts {
    pub(super) fn of(PathTally { tally, last_sample, .. }: &PathTally) -> Amounts {
        Amounts {
            strings: tally.strings as i64,
            getsizeof: tally.getsizeof as i64,
            utf8_caches: tally.utf8_caches as i64,
            wstr_caches: tally.wstr_caches as i64,
            copies: tally.copies as i64,
            bytes_saving: tally.bytes_saving as i64,
            sample: last_sample.clone(),
        }
    }

    /// With a `sign` of -1, this subtracts. The sample that is added last stays.
    fn add(&mut self, other: &Amounts, sign: i64) {
        self.strings += sign * other.strings;
        self.getsizeof += sign * other.getsizeof;
        self.utf8_caches += sign * other.utf8_caches;
        self.wstr_caches += sign * other.wstr_caches;
        self.copies += sign * other.copies;
        self.bytes_saving += sign * other.bytes_saving;
        if other.sample.is_some() {
            self.sample.clone_from(&other.sample);
        }
    }
}
