//! Which strings occur more than once.
//!
//! A string is remembered by a 128-bit hash and not by its text, which takes less memory than
//! the text would. Among a billion strings, the chance of any two colliding is below 10^-20.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use xxhash_rust::xxh3::xxh3_128;

use super::census::Shape;
use crate::text::as_str;

/// Enough of a repeated string's start to show which it is.
pub const KEPT: usize = 40;

#[derive(Default)]
pub struct Duplicates {
    seen: HashTable<u128>,
    repeats: HashTable<Repeat>,
}

pub struct Repeat {
    hash: u128,
    pub count: u64,
    pub shape: Shape,
    pub start: Box<[u32]>,
}

impl Duplicates {
    /// Adds lines of UTF-8, each ending in LF.
    pub fn add_lines(&mut self, run: &[u8]) {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', run);
        let lines = ends.map(|end| &run[std::mem::replace(&mut start, end + 1)..end]);
        // With the hashing done first, the table's cache misses can overlap.
        let hashed: Vec<_> = lines.map(|line| (xxh3_128(line), line)).collect();
        for (hash, line) in hashed {
            self.add(hash, || {
                let text = as_str(line);
                (Shape::of_str(text), text.chars().map(u32::from).take(KEPT).collect())
            });
        }
    }

    /// Adds a string that was seen in pieces, by its `hash`, its shape and its `start`.
    pub fn add_hashed(&mut self, hash: u128, shape: Shape, start: &[u32]) {
        self.add(hash, || (shape, start.into()));
    }

    pub fn distinct(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn repeats(&self) -> impl Iterator<Item = &Repeat> {
        self.repeats.iter()
    }

    fn add(&mut self, hash: u128, describe: impl Fn() -> (Shape, Box<[u32]>)) {
        let short = hash as u64;
        if let Some(repeat) = self.repeats.find_mut(short, |repeat| repeat.hash == hash) {
            repeat.count += 1;
        } else if let Entry::Vacant(room) =
            self.seen.entry(short, |seen| *seen == hash, |seen| *seen as u64)
        {
            room.insert(hash);
        } else {
            let (shape, start) = describe();
            let repeat = Repeat { hash, count: 2, shape, start };
            self.repeats.insert_unique(short, repeat, |repeat| repeat.hash as u64);
        }
    }
}
