//! Advice on changes to a program, with the memory that each change would save.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::paths::{Entry, Place};
use crate::cpython::targets::Target;
use crate::summary::sizes::SizeModel;

/// Advice must save at least this many bytes, and this percentage of the size of all strings.
const MIN_SAVING: u64 = 1000;
const MIN_SAVING_PERCENT: u64 = 2;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Advice {
    pub remedy: Remedy,
    pub path: String,
    /// The line of Python to add where the strings are created.
    pub line: String,
    /// The package that created the objects that hold the strings. The line is then for that
    /// package's loading hook, because an assignment to such an object can keep the old value or
    /// count as a modification.
    pub library: Option<String>,
    /// The bytes saved according to `sys.getsizeof`, minus the memory that the change needs.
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

/// The advice for all paths, with the greatest saving first.
pub fn for_paths(entries: &[Entry], total: u64, target: Target) -> Vec<Advice> {
    let sizes = SizeModel::of(target);
    let mut all: Vec<_> = entries.iter().flat_map(|entry| options(entry, &sizes)).collect();
    all.retain(|it| it.saving >= MIN_SAVING && 100 * it.saving >= MIN_SAVING_PERCENT * total);
    all.sort_by_key(|it| Reverse(it.saving));
    all
}

fn options(Entry { path, holder, counted }: &Entry, sizes: &SizeModel) -> Vec<Advice> {
    let tally = counted.found.tally;
    let advice = |remedy, line, saving| Advice {
        remedy,
        path: path.clone(),
        line,
        library: holder.library.clone(),
        saving,
    };
    // Each distinct text takes an entry in the intern table.
    let texts = counted.originals.max(counted.first_duplicates);
    let by_interning = tally.copies.saturating_sub(sizes.dict(texts));
    // The line encodes every string, but it is advised only if the non-ASCII ones give at least
    // half of the saving.
    let by_encoding = tally.getsizeof.saturating_sub(counted.size_as_bytes);
    let by_encoding = if 2 * tally.bytes_saving >= by_encoding { by_encoding } else { 0 };
    let in_library = holder.library.is_some();
    match &holder.place {
        // The other remedies need an assignment, or change the type that the library expects.
        Place::Value { .. } if in_library => {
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
            let line = if in_library { format!("return {row}") } else { format!("row = {row}") };
            vec![advice(Remedy::InternKeys, line, by_interning)]
        }
        Place::Column { label } => {
            // Without the copy, the other columns keep the old block of values alive.
            let line = format!("df = df.astype({{{label}: 'category'}}).copy()");
            let by_codes = tally.strings * (sizes.target.word() as u64 - code_size(texts));
            let saving = if by_interning > 0 { by_interning + by_codes } else { 0 };
            // The line creates a new DataFrame, so it does not depend on who owns the old one.
            vec![Advice { library: None, ..advice(Remedy::UseCategories, line, saving) }]
        }
        Place::Fixed => Vec::new(),
    }
}

/// The size of the signed integer that a categorical column stores in place of each pointer.
fn code_size(categories: u64) -> u64 {
    match categories {
        ..127 => 1,
        127..32_767 => 2,
        32_767.. => 4,
    }
}
