//! What changed between two audits.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unseen;

/// The steps of a path that stand for every item, and for every attribute.
const ITEMS: &str = "[*]";
const ATTRIBUTES: &str = ".*";

/// The part of a bill's JSON that is compared.
#[derive(Deserialize)]
pub struct Totals {
    #[serde(flatten)]
    all: Amounts,
    by_path: BTreeMap<String, Amounts>,
    unseen: Vec<Unseen>,
}

/// A tally in which any figure may be negative.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Amounts {
    pub strings: i64,
    pub getsizeof: i64,
    pub utf8_caches: i64,
    pub wstr_caches: i64,
    pub copies: i64,
    pub bytes_saving: i64,
    /// The last string at the path, which is the likeliest to be new.
    #[serde(skip_serializing_if = "String::is_empty", rename(deserialize = "last_sample"))]
    pub sample: String,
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
}

impl Growth {
    pub fn between(before: &Totals, after: &Totals) -> Growth {
        let nothing = Amounts::default();
        let (earlier, later) = (before.folded_like(after), after.folded_like(before));
        let paths: BTreeSet<_> = earlier.keys().chain(later.keys()).collect();
        let mut by_path = BTreeMap::new();
        for path in paths {
            let earlier = earlier.get(path).unwrap_or(&nothing);
            let change = later.get(path).unwrap_or(&nothing).plus(earlier, -1);
            if change.strings != 0 || change.getsizeof != 0 {
                by_path.insert(path.to_string(), change);
            }
        }
        let mut unseen = BTreeMap::new();
        for (totals, sign) in [(before, -1), (after, 1)] {
            for text in &totals.unseen {
                *unseen.entry(text.path.clone()).or_default() += sign * text.nbytes as i64;
            }
        }
        unseen.retain(|_, change| *change != 0);
        Growth { all: after.all.plus(&before.all, -1), by_path, unseen }
    }
}

impl Totals {
    /// A dict that outgrows its named keys goes from `['a']` and `['b']` to `[*]`. So that its
    /// strings don't seem to have moved, a path that only this audit has joins the one that folds it.
    fn folded_like<'a>(&'a self, other: &'a Totals) -> BTreeMap<&'a str, Amounts> {
        let folds: Vec<_> = other.by_path.keys().filter(|path| path.contains('*')).collect();
        let mut by_path: BTreeMap<&str, Amounts> = BTreeMap::new();
        for (mut path, amounts) in &self.by_path {
            if !other.by_path.contains_key(path) {
                path = folds.iter().find(|fold| stands_for(fold, path)).unwrap_or(&path);
            }
            let sum = by_path.entry(path).or_default();
            *sum = sum.plus(amounts, 1);
        }
        by_path
    }
}

/// Whether `fold` is `path` with `[*]` or `.*` in place of some steps.
fn stands_for(mut fold: &str, mut path: &str) -> bool {
    while !fold.is_empty() && !path.is_empty() {
        let (general, particular) = (first_step(fold), first_step(path));
        let is_match = match general {
            ITEMS => particular.starts_with('[') && particular != "[...]",
            ATTRIBUTES => particular.starts_with('.') && !particular.ends_with([')', '>']),
            _ => general == particular,
        };
        if !is_match {
            return false;
        }
        (fold, path) = (&fold[general.len()..], &path[particular.len()..]);
    }
    fold == path
}

/// A step ends before the next `.` or `[`. What stands in a key's quotes doesn't count.
fn first_step(path: &str) -> &str {
    let (mut quote, mut is_in_brackets) = (None, path.starts_with('['));
    let mut characters = path.char_indices().skip(1);
    while let Some((index, c)) = characters.next() {
        match (quote, c) {
            (Some(_), '\\') => _ = characters.next(),
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') => quote = Some(c),
            (None, ']') => is_in_brackets = false,
            (None, '.' | '[') if !is_in_brackets => return &path[..index],
            _ => {}
        }
    }
    path
}

impl Amounts {
    /// With a `sign` of -1, this subtracts.
    fn plus(&self, other: &Amounts, sign: i64) -> Amounts {
        Amounts {
            strings: self.strings + sign * other.strings,
            getsizeof: self.getsizeof + sign * other.getsizeof,
            utf8_caches: self.utf8_caches + sign * other.utf8_caches,
            wstr_caches: self.wstr_caches + sign * other.wstr_caches,
            copies: self.copies + sign * other.copies,
            bytes_saving: self.bytes_saving + sign * other.bytes_saving,
            sample: if self.sample.is_empty() { &other.sample } else { &self.sample }.clone(),
        }
    }
}
