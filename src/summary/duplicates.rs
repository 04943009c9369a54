//! Which strings occur more than once.
//!
//! A string is remembered by 72 bits of a hash and not by its text, which takes less memory than
//! the text would. Among 100 million distinct strings, the chance that any two collide is 10^-6.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use xxhash_rust::xxh3::xxh3_128;

use super::histogram::Shape;
use crate::text::as_str;

/// How many code points of a repeated string are kept for its preview.
pub const PREVIEW_LENGTH: usize = 40;

pub struct Duplicates {
    /// A hash's top byte picks the table. They grow separately, which lowers peak memory use.
    seen: Box<[HashTable<u64>; 256]>,
    repeats: HashTable<Repeat>,
    distinct: u64,
}

impl Default for Duplicates {
    fn default() -> Duplicates {
        let seen = Box::new([const { HashTable::new() }; 256]);
        Duplicates { seen, repeats: HashTable::new(), distinct: 0 }
    }
}

pub struct Repeat {
    pub hash: u128,
    pub count: u64,
    pub shape: Shape,
    pub start: Box<[u32]>,
}

impl Duplicates {
    /// Wraps duplicates that were found by another method. No strings may be added afterwards.
    pub fn from_repeats(distinct: u64, repeats: Vec<Repeat>) -> Duplicates {
        let mut table = HashTable::with_capacity(repeats.len());
        for repeat in repeats {
            table.insert_unique(repeat.hash as u64, repeat, |repeat| repeat.hash as u64);
        }
        Duplicates { repeats: table, distinct, ..Duplicates::default() }
    }

    /// Adds lines of UTF-8, each ending in LF.
    pub fn add_lines(&mut self, batch: &[u8]) {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', batch);
        let lines = ends.map(|end| &batch[std::mem::replace(&mut start, end + 1)..end]);
        // With the hashing done first, the table's cache misses can overlap.
        let hashed: Vec<_> = lines.map(|line| (xxh3_128(line), line)).collect();
        for (hash, line) in hashed {
            self.add(hash, || {
                let text = as_str(line);
                (Shape::of_str(text), text.chars().map(u32::from).take(PREVIEW_LENGTH).collect())
            });
        }
    }

    /// Adds a string that was read in chunks, by its `hash`, its shape and its `start`.
    pub fn add_hashed(&mut self, hash: u128, shape: Shape, start: &[u32]) {
        self.add(hash, || (shape, start.into()));
    }

    pub fn distinct(&self) -> u64 {
        self.distinct
    }

    pub fn repeats(&self) -> impl Iterator<Item = &Repeat> {
        self.repeats.iter()
    }

    fn add(&mut self, hash: u128, describe: impl Fn() -> (Shape, Box<[u32]>)) {
        let short = hash as u64;
        if let Some(repeat) = self.repeats.find_mut(short, |repeat| repeat.hash == hash) {
            repeat.count += 1;
        } else if let Entry::Vacant(entry) =
            self.seen[(hash >> 120) as usize].entry(short, |seen| *seen == short, |seen| *seen)
        {
            entry.insert(short);
            self.distinct += 1;
        } else {
            let (shape, start) = describe();
            let repeat = Repeat { hash, count: 2, shape, start };
            self.repeats.insert_unique(short, repeat, |repeat| repeat.hash as u64);
        }
    }
}
