//! Finds the strings that are copies of an earlier one, without a table of every text.
//!
//! Such a table would be far larger than the processor's caches, and cache misses would dominate an
//! audit's time. Instead, a small Bloom filter shows that most texts are new, and their hashes are
//! appended to a list. The few texts that the filter may contain are candidates, which are checked
//! against that list at the end.

use hashbrown::HashTable;

use crate::summary::duplicates::{Duplicates, Repeat};

/// At this load, the filter has a false positive for about one new text in 200.
const MAX_HASHES_PER_WORD: usize = 4;

/// `T` records where a string was counted. It is needed for the first copy of each text, which is
/// confirmed only at the end.
pub struct Copies<T> {
    /// A hash's top byte picks the shard, which stores the hash's low 64 bits.
    shards: Vec<Shard>,
    candidates: HashTable<Candidate<T>>,
}

struct Shard {
    new_texts: Vec<u64>,
    /// Each hash sets four bits in one word.
    filter: Vec<u64>,
}

struct Candidate<T> {
    /// Its count includes the candidate and all later strings with the same text.
    repeat: Repeat,
    location: T,
    is_copy: bool,
}

impl<T> Copies<T> {
    pub fn new() -> Copies<T> {
        let shards = (0..=u8::MAX).map(|_| Shard { new_texts: Vec::new(), filter: vec![0] });
        Copies { shards: shards.collect(), candidates: HashTable::new() }
    }

    /// Reads the filter for hashes that are about to be added. In a loop this short, the cache
    /// misses overlap.
    pub fn prefetch(&self, hashes: impl Iterator<Item = u128>) {
        let mut all_words = 0;
        for hash in hashes {
            let shard = &self.shards[shard_of(hash)];
            all_words |= shard.filter[shard.word_of(hash as u64)];
        }
        std::hint::black_box(all_words);
    }

    /// Returns true if the string is certainly a copy. `describe` is called if it may be one.
    pub fn add(&mut self, hash: u128, describe: impl FnOnce() -> (Repeat, T)) -> bool {
        let short = hash as u64;
        if let Some(candidate) = self.candidates.find_mut(short, |it| it.repeat.hash == hash) {
            candidate.repeat.count += 1;
            return true;
        }
        let shard = &mut self.shards[shard_of(hash)];
        if shard.may_have(short) {
            let (repeat, location) = describe();
            let candidate = Candidate { repeat, location, is_copy: false };
            self.candidates.insert_unique(short, candidate, |it| it.repeat.hash as u64);
        } else {
            shard.add(short);
        }
        false
    }

    /// Returns every repeated text, and the location of each copy for which `add` returned false.
    pub fn resolve(mut self) -> (Duplicates, Vec<T>) {
        let mut distinct = 0;
        for (index, shard) in self.shards.into_iter().enumerate() {
            distinct += shard.new_texts.len() as u64;
            for short in shard.new_texts {
                let is_same = |hash: u128| hash as u64 == short && shard_of(hash) == index;
                if let Some(candidate) =
                    self.candidates.find_mut(short, |it| is_same(it.repeat.hash))
                {
                    candidate.is_copy = true;
                }
            }
        }
        let mut repeats = Vec::new();
        let mut locations = Vec::new();
        for Candidate { mut repeat, location, is_copy } in self.candidates {
            if is_copy {
                repeat.count += 1;
                locations.push(location);
            } else {
                distinct += 1;
            }
            if repeat.count > 1 {
                repeats.push(repeat);
            }
        }
        (Duplicates::from_repeats(distinct, repeats), locations)
    }
}

impl Shard {
    fn may_have(&self, hash: u64) -> bool {
        self.filter[self.word_of(hash)] & bits_of(hash) == bits_of(hash)
    }

    fn add(&mut self, hash: u64) {
        self.new_texts.push(hash);
        let mut unfiltered = self.new_texts.len() - 1;
        if self.new_texts.len() > MAX_HASHES_PER_WORD * self.filter.len() {
            self.filter = vec![0; 2 * self.filter.len()];
            unfiltered = 0;
        }
        for hash in &self.new_texts[unfiltered..] {
            let word = self.word_of(*hash);
            self.filter[word] |= bits_of(*hash);
        }
    }

    /// The filter's length is a power of two.
    fn word_of(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.filter.len() - 1)
    }
}

fn shard_of(hash: u128) -> usize {
    (hash >> 120) as usize
}

fn bits_of(hash: u64) -> u64 {
    [0, 6, 12, 18].iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63))
}
