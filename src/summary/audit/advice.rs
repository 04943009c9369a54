//! Which changes to a program are worth making, and what each would save.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::paths::{Entry, Place};
use crate::cpython::targets::Target;
use crate::summary::price::Prices;

/// A saving is worth advice from this many bytes, and from this share of all the strings.
const LEAST_BYTES: u64 = 1000;
const LEAST_PERCENT: u64 = 2;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Advice {
    pub remedy: Remedy,
    pub path: String,
    /// The Python to write where the strings are made.
    pub line: String,
    /// The package that made the objects which hold the strings. The line is then for its loading
    /// hook, since to assign to such an object can keep the old value or count as a change.
    pub library: Option<String>,
    /// By `sys.getsizeof`, less what the change itself takes.
    pub saving: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    InternValues,
    InternKeys,
    UseCategories,
    DropUtf8Caches,
    KeepBytes,
}

/// The greatest saving first.
pub fn for_paths(entries: &[Entry], total: u64, target: Target) -> Vec<Advice> {
    let prices = Prices::of(target);
    let mut all: Vec<_> = entries.iter().flat_map(|entry| options(entry, &prices)).collect();
    all.retain(|it| it.saving >= LEAST_BYTES && 100 * it.saving >= LEAST_PERCENT * total);
    all.sort_by_key(|it| Reverse(it.saving));
    all
}

fn options(Entry { path, holder, counted }: &Entry, prices: &Prices) -> Vec<Advice> {
    let tally = counted.found.tally;
    let advice = |remedy, line, saving| Advice {
        remedy,
        path: path.clone(),
        line,
        library: holder.library.clone(),
        saving,
    };
    // Each different text takes an entry in the intern table.
    let texts = counted.originals.max(counted.first_copies);
    let by_interning = tally.copies.saturating_sub(prices.dict(texts));
    // The line encodes every string, but it is advised only for the sake of the wide ones.
    let by_encoding = tally.getsizeof.saturating_sub(counted.as_bytes);
    let by_encoding = if 2 * tally.bytes_saving >= by_encoding { by_encoding } else { 0 };
    let is_hook = holder.library.is_some();
    match &holder.place {
        // The other remedies need an assignment, or change the type that the library expects.
        Place::Value { .. } if is_hook => {
            vec![advice(Remedy::InternValues, "return sys.intern(value)".into(), by_interning)]
        }
        Place::Value { name } => vec![
            advice(Remedy::InternValues, format!("{name} = sys.intern({name})"), by_interning),
            advice(
                Remedy::DropUtf8Caches,
                format!("{name} = {name}.encode().decode()"),
                tally.utf8_caches,
            ),
            advice(Remedy::KeepBytes, format!("{name} = {name}.encode()"), by_encoding),
        ],
        Place::Keys => {
            let row = "{sys.intern(key): value for key, value in row.items()}";
            let line = if is_hook { format!("return {row}") } else { format!("row = {row}") };
            vec![advice(Remedy::InternKeys, line, by_interning)]
        }
        Place::Column { label } => {
            // Without the copy, the other columns keep the old block of values alive.
            let line = format!("df = df.astype({{{label}: 'category'}}).copy()");
            let by_codes = tally.strings * (prices.target.word() as u64 - code_size(texts));
            let saving = if by_interning > 0 { by_interning + by_codes } else { 0 };
            // The line makes a new frame, so it is the same whoever holds the old one.
            vec![Advice { library: None, ..advice(Remedy::UseCategories, line, saving) }]
        }
        Place::Fixed => Vec::new(),
    }
}

/// In a categorical column, a row has a signed number in place of a pointer.
fn code_size(categories: u64) -> u64 {
    match categories {
        ..127 => 1,
        127..32_767 => 2,
        32_767.. => 4,
    }
}
