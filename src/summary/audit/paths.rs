//! The tallies by path, such as `[*].city`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Deserialize;

use super::steps::PathStep;
use super::{Malformed, PathTally, Tally};
use crate::text::{preview, surrogate_utf8};

/// A report lists this many paths, and adds up the rest under one name.
const LISTED_PATHS: usize = 2000;
const OTHER_PATHS: &str = "(other paths)";

/// A path as the Python package sends it: its parent, unless it is a root, and its last step.
#[derive(Deserialize)]
pub struct PathNode {
    parent: Option<PathId>,
    step: PathStep,
    holder: Holder,
}

/// The steps from the root to some strings.
pub struct Path<'a> {
    pub steps: Vec<&'a PathStep>,
    holder: &'a Holder,
}

/// What holds the strings at the end of a path. It determines which advice applies.
#[derive(Clone, Debug, Deserialize)]
pub struct Holder {
    pub place: Place,
    /// The package that created the object that holds the strings. None if the program created it.
    pub library: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// An attribute, an item or a dict's value, with a suitable name for a variable that holds it.
    Value { name: String },
    /// They are the keys of dicts.
    Keys,
    /// A column of a DataFrame, with its label as Python source.
    Column { label: String },
    /// Something that the user can't change, such as a code object.
    Fixed,
}

/// A path's index in the list that the Python package sends after its walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct PathId(pub usize);

/// The strings at the end of one path.
#[derive(Clone, Default)]
pub struct PathCounts {
    pub found: PathTally,
    /// How many of its strings interning would not remove: those that equal no string counted
    /// earlier, subclass instances and malformed strings.
    pub originals: u64,
    /// How many texts have their first duplicate here. Their originals may be under another path.
    pub first_duplicates: u64,
    /// The size of all its strings as `bytes` in UTF-8.
    pub size_as_bytes: u64,
    /// How many of its strings break an invariant.
    pub malformed: u64,
}

/// A row of the report. Paths that differ only in hidden steps share one.
pub struct Entry {
    pub path: String,
    pub holder: Holder,
    pub counted: PathCounts,
}

#[derive(Default)]
pub struct Paths {
    /// Indexed by `PathId`. It ends at the last path that has strings.
    pub counted: Vec<PathCounts>,
}

impl Paths {
    pub fn add(&mut self, path: PathId, tally: Tally, text: &[u8], size_as_bytes: u64) {
        let counted = self.at(path);
        if counted.found.tally.strings == 0 {
            counted.found.sample = Some(sample(text));
        }
        counted.found.tally.merge(tally);
        counted.size_as_bytes += size_as_bytes;
        counted.originals += u64::from(tally.copies == 0);
    }

    pub fn add_malformed(&mut self, path: PathId) {
        self.at(path).malformed += 1;
    }

    pub fn note_last(&mut self, path: PathId, text: &[u8]) {
        self.at(path).found.last_sample = Some(sample(text));
    }

    /// Records that a string that was already added is the first copy of its text.
    pub fn add_first_duplicate(&mut self, path: PathId, waste: u64) {
        let counted = self.at(path);
        counted.found.tally.copies += waste;
        counted.originals -= u64::from(waste > 0);
        counted.first_duplicates += 1;
    }

    pub fn forget_samples(&mut self) {
        for counted in &mut self.counted {
            counted.found.sample = None;
            counted.found.last_sample = None;
        }
    }

    /// The entries of the report, with the largest first.
    pub fn entries(&self, paths: &[Path]) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut indexes: HashMap<String, usize> = HashMap::new();
        for (counted, path) in self.counted.iter().zip(paths) {
            if counted.found.tally.strings == 0 {
                continue;
            }
            let text = path.text();
            let holder = path.holder.clone();
            if let Some(index) = indexes.get(&text) {
                entries[*index].merge(holder, counted);
            } else {
                indexes.insert(text.clone(), entries.len());
                entries.push(Entry { path: text, holder, counted: counted.clone() });
            }
        }
        entries.sort_by_key(|entry| Reverse(entry.counted.found.tally.getsizeof));
        entries
    }

    fn at(&mut self, PathId(index): PathId) -> &mut PathCounts {
        if index >= self.counted.len() {
            self.counted.resize_with(index + 1, PathCounts::default);
        }
        &mut self.counted[index]
    }
}

impl<'a> Path<'a> {
    /// Returns None if a node comes before its parent.
    pub fn of_each(nodes: &'a [PathNode]) -> Option<Vec<Path<'a>>> {
        let mut paths: Vec<Path> = Vec::with_capacity(nodes.len());
        for PathNode { parent, step, holder } in nodes {
            let mut steps = match parent {
                Some(PathId(index)) => paths.get(*index)?.steps.clone(),
                None => Vec::new(),
            };
            steps.push(step);
            paths.push(Path { steps, holder });
        }
        Some(paths)
    }

    pub fn text(&self) -> String {
        self.steps.iter().map(|step| step.text.as_str()).collect()
    }
}

impl Entry {
    fn merge(&mut self, holder: Holder, more: &PathCounts) {
        self.holder.library = self.holder.library.take().or(holder.library);
        let counted = &mut self.counted;
        counted.found.tally.merge(more.found.tally);
        counted.found.last_sample.clone_from(&more.found.last_sample);
        counted.originals += more.originals;
        counted.first_duplicates += more.first_duplicates;
        counted.size_as_bytes += more.size_as_bytes;
        counted.malformed += more.malformed;
    }
}

/// The first `LISTED_PATHS` entries, keyed by path, and the sum of the others.
pub fn listed(entries: &[Entry]) -> BTreeMap<String, PathTally> {
    let mut listed: BTreeMap<String, PathTally> = BTreeMap::new();
    for (rank, Entry { path, counted, .. }) in entries.iter().enumerate() {
        if rank < LISTED_PATHS {
            listed.insert(path.clone(), counted.found.clone());
        } else {
            listed.entry(OTHER_PATHS.into()).or_default().tally.merge(counted.found.tally);
        }
    }
    listed
}

/// The entries that have malformed strings, with the highest count first.
pub fn malformed(entries: &[Entry]) -> Vec<Malformed> {
    let mut found: Vec<_> = entries
        .iter()
        .filter(|entry| entry.counted.malformed > 0)
        .map(|entry| Malformed { path: entry.path.clone(), count: entry.counted.malformed })
        .collect();
    found.sort_by_key(|malformed| Reverse(malformed.count));
    found
}

fn sample(text: &[u8]) -> String {
    preview(surrogate_utf8(text), 24)
}
