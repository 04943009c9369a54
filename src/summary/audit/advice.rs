//! Which changes to a program are worth making, and what each would save.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::paths::{Entry, Holder, Paths};
use crate::summary::price::Prices;
use crate::target::Target;

/// A saving is worth advice from this many bytes, and from this share of all the strings.
const LEAST_BYTES: u64 = 1000;
const LEAST_PERCENT: u64 = 2;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Advice {
    pub remedy: Remedy,
    pub path: String,
    /// The Python to write where the strings are made.
    pub line: String,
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
pub fn for_paths(paths: &Paths, total: u64, target: Target) -> Vec<Advice> {
    let prices = Prices::of(target);
    let mut all: Vec<_> = paths.entries.iter().flat_map(|entry| options(entry, &prices)).collect();
    all.retain(|it| it.saving >= LEAST_BYTES && 100 * it.saving >= LEAST_PERCENT * total);
    all.sort_by_key(|it| Reverse(it.saving));
    all
}

fn options(entry: &Entry, prices: &Prices) -> Vec<Advice> {
    let tally = entry.found.tally;
    let advice =
        |remedy, line, saving| Advice { remedy, path: entry.path.text.clone(), line, saving };
    // Each different text takes an entry in the intern table.
    let texts = entry.originals.max(entry.first_copies);
    let by_interning = tally.copies.saturating_sub(prices.dict(texts));
    // The line encodes every string, but it is advised only for the sake of the wide ones.
    let by_encoding = tally.getsizeof.saturating_sub(entry.as_bytes);
    let by_encoding = if 2 * tally.bytes_saving >= by_encoding { by_encoding } else { 0 };
    match &entry.path.holder {
        Holder::Value { name } => vec![
            advice(Remedy::InternValues, format!("{name} = sys.intern({name})"), by_interning),
            advice(
                Remedy::DropUtf8Caches,
                format!("{name} = {name}.encode().decode()"),
                tally.utf8_caches,
            ),
            advice(Remedy::KeepBytes, format!("{name} = {name}.encode()"), by_encoding),
        ],
        Holder::Keys => {
            let line = "row = {sys.intern(key): value for key, value in row.items()}";
            vec![advice(Remedy::InternKeys, line.into(), by_interning)]
        }
        Holder::Column { label } => {
            // Without the copy, the other columns keep the old block of values alive.
            let line = format!("df = df.astype({{{label}: 'category'}}).copy()");
            let by_codes = tally.strings * (prices.target.word() as u64 - code_size(texts));
            let saving = if by_interning > 0 { by_interning + by_codes } else { 0 };
            vec![advice(Remedy::UseCategories, line, saving)]
        }
        Holder::Fixed => Vec::new(),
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
