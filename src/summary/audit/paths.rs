//! The tallies by path, such as `[*].city`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Deserialize;

use super::{PathTally, Tally};
use crate::text::{preview, surrogate_utf8};

/// A bill lists this many paths, and adds up the rest under one name.
const LISTED_PATHS: usize = 2000;
const OTHER_PATHS: &str = "(other paths)";

/// The way from the root to some strings.
#[derive(Clone, Debug, Deserialize)]
pub struct Path {
    pub text: String,
    pub holder: Holder,
}

/// What holds the strings at the end of a path. Advice is written for it.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// An attribute, an item or a dict's value, with a name that a variable for it could have.
    Value { name: String },
    /// They are the keys of dicts.
    Keys,
    /// A column of a DataFrame, with its label as Python source.
    Column { label: String },
    /// Something that the user can't change, such as a code object.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathId(usize);

pub struct Entry {
    pub path: Path,
    pub found: PathTally,
    /// How many of its strings equal none that was met earlier.
    pub originals: u64,
    /// How many texts have their first copy here. Their originals may be under another path.
    pub first_copies: u64,
    /// What all its strings would take as `bytes` in UTF-8.
    pub as_bytes: u64,
}

#[derive(Default)]
pub struct Paths {
    ids: HashMap<String, PathId>,
    pub entries: Vec<Entry>,
}

impl Paths {
    pub fn id_of(&mut self, path: Path) -> PathId {
        if let Some(id) = self.ids.get(&path.text) {
            return *id;
        }
        let id = PathId(self.entries.len());
        self.ids.insert(path.text.clone(), id);
        self.entries.push(Entry {
            path,
            found: PathTally::default(),
            originals: 0,
            first_copies: 0,
            as_bytes: 0,
        });
        id
    }

    pub fn add(&mut self, PathId(index): PathId, tally: Tally, text: &[u8], as_bytes: u64) {
        let entry = &mut self.entries[index];
        if entry.found.tally.strings == 0 {
            entry.found.sample = sample(text);
        }
        entry.found.tally.absorb(tally);
        entry.as_bytes += as_bytes;
        entry.originals += u64::from(tally.copies == 0);
    }

    pub fn note_last(&mut self, PathId(index): PathId, text: &[u8]) {
        self.entries[index].found.last_sample = sample(text);
    }

    /// A string that has been added is the first copy of its text after all.
    pub fn add_first_copy(&mut self, PathId(index): PathId, waste: u64) {
        let entry = &mut self.entries[index];
        entry.found.tally.copies += waste;
        entry.originals -= u64::from(waste > 0);
        entry.first_copies += 1;
    }

    pub fn largest(&self) -> BTreeMap<String, PathTally> {
        let mut used: Vec<_> =
            self.entries.iter().filter(|it| it.found.tally.strings > 0).collect();
        used.sort_by_key(|entry| Reverse(entry.found.tally.getsizeof));
        let mut listed: BTreeMap<String, PathTally> = BTreeMap::new();
        for (rank, entry) in used.into_iter().enumerate() {
            if rank < LISTED_PATHS {
                listed.insert(entry.path.text.clone(), entry.found.clone());
            } else {
                listed.entry(OTHER_PATHS.into()).or_default().tally.absorb(entry.found.tally);
            }
        }
        listed
    }
}

fn sample(text: &[u8]) -> String {
    preview(surrogate_utf8(text), 24)
}
