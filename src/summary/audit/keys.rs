//! The tallies by dict key. A string is counted once under each key that it is found under.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::{KeyTally, Tally};
use crate::text::{hex_escape, surrogate_utf8};

/// The maximum number of dict keys that are tracked, and the number that a report lists.
const MAX_KEYS: usize = 200_000;
const LISTED_KEYS: usize = 2000;

/// How one string has been counted, in two bytes: two flags, and the number of the first key
/// that it was found under, or 0.
#[derive(Clone, Copy, Default)]
pub struct Mark(u16);

impl Mark {
    const COUNTED: u16 = 1 << 15;
    const COUNTED_AS_KEY: u16 = 1 << 14;
    const KEY_NUMBER: u16 = Mark::COUNTED_AS_KEY - 1;

    /// Marks the string as counted. Returns true only the first time.
    pub fn set_counted(&mut self) -> bool {
        self.set(Mark::COUNTED)
    }

    fn set(&mut self, flag: u16) -> bool {
        let was_clear = self.0 & flag == 0;
        self.0 |= flag;
        was_clear
    }
}

#[derive(Default)]
struct Key {
    text: Box<[u8]>,
    tally: KeyTally,
    /// Assigned when the key gets its first value. Numbers start at 1.
    number: u32,
}

#[derive(Default)]
pub struct Keys {
    entries: Vec<Key>,
    indexes: HashMap<Box<[u8]>, usize>,
    /// The index of the key that was last looked up. Values arrive column by column, so it is
    /// usually the next key too.
    latest: usize,
    numbers_given: u32,
    /// Pairs of a string's address and a key's number that do not fit in the string's `Mark`.
    further_keys: HashSet<(u64, u32)>,
}

impl Keys {
    pub fn add_key(&mut self, text: &[u8], tally: Tally, mark: &mut Mark) {
        if mark.set(Mark::COUNTED_AS_KEY)
            && let Some(index) = self.index_of(text)
        {
            let key = &mut self.entries[index];
            if key.tally.key_objects > 0 {
                key.tally.key_copies += tally.getsizeof;
            }
            key.tally.key_objects += 1;
        }
    }

    pub fn add_value(&mut self, key: &[u8], address: u64, tally: Tally, mark: &mut Mark) {
        let Some(index) = self.index_of(key) else { return };
        let key = &mut self.entries[index];
        if key.number == 0 {
            self.numbers_given += 1;
            key.number = self.numbers_given;
        }
        let marked = u32::from(mark.0 & Mark::KEY_NUMBER);
        let is_new = if marked == key.number {
            false
        } else if marked == 0 && key.number <= u32::from(Mark::KEY_NUMBER) {
            mark.0 |= key.number as u16;
            true
        } else {
            self.further_keys.insert((address, key.number))
        };
        if is_new {
            key.tally.values.merge(tally);
        }
    }

    /// Records that a value already added under the key with this index is a copy.
    pub fn add_copy(&mut self, index: usize, waste: u64) {
        self.entries[index].tally.values.copies += waste;
    }

    pub fn largest(&self) -> BTreeMap<String, KeyTally> {
        let mut keys: Vec<_> = self.entries.iter().map(|key| (&key.text, key.tally)).collect();
        keys.sort_by_key(|(text, tally)| {
            (Reverse(tally.values.getsizeof + tally.key_copies), *text)
        });
        keys.truncate(LISTED_KEYS);
        let spell = |point| char::from_u32(point).map_or_else(|| hex_escape(point), String::from);
        keys.into_iter()
            .map(|(text, tally)| (surrogate_utf8(text).map(spell).collect(), tally))
            .collect()
    }

    /// Returns None for a new key if `MAX_KEYS` has been reached.
    pub fn index_of(&mut self, text: &[u8]) -> Option<usize> {
        if self.entries.get(self.latest).is_some_and(|key| *key.text == *text) {
            return Some(self.latest);
        }
        if let Some(index) = self.indexes.get(text) {
            self.latest = *index;
        } else if self.entries.len() < MAX_KEYS {
            self.latest = self.entries.len();
            self.indexes.insert(text.into(), self.latest);
            self.entries.push(Key { text: text.into(), ..Key::default() });
        } else {
            return None;
        }
        Some(self.latest)
    }
}
