//! `hash(s)`, for a given `PYTHONHASHSEED`.

use siphasher::sip::{SipHasher13, SipHasher24};

use super::{CPython, StepResult};
use crate::cpython::memory::{Ref, StoredText, integer};
use crate::cpython::targets::{HashFunction, Target};

impl CPython<'_> {
    /// `unicode_hash`: computes the hash unless it is cached, and caches it.
    pub fn hash(&self, s: &Ref) -> i64 {
        if let Some(cached) = s.hash().filter(|hash| *hash != -1) {
            return cached;
        }
        let hash = s.with_text(|text| hash_of(text, &self.target, self.hash_seed));
        s.set_hash(hash, self.hash_seed);
        hash
    }

    pub(super) fn hash_step(&self, s: &Ref) -> StepResult {
        if s.hash().is_some_and(|hash| hash != -1) {
            return StepResult::HashedAlready;
        }
        self.hash(s);
        StepResult::Hashed { seed: self.hash_seed }
    }
}

/// The hash reads the stored bytes, so the kind and the byte order matter.
pub fn hash_of(text: StoredText, target: &Target, seed: u32) -> i64 {
    let bytes = text.bytes;
    if bytes.is_empty() {
        return 0;
    }
    let word = target.word();
    let native = |bytes: &[u8]| integer(bytes, text.big_endian);
    let key = secret(seed);
    let fnv_key = (native(&key[..word]), native(&key[word..2 * word]));

    let hash64 = match target.hash_function() {
        HashFunction::SipHash24 => SipHasher24::new_with_key(&key).hash(bytes),
        HashFunction::SipHash13 => SipHasher13::new_with_key(&key).hash(bytes),
        HashFunction::FnvOverCodePoints => {
            fnv(fnv_key, text.code_point_at(0).into(), text.points().map(u64::from), text.len())
        }
        HashFunction::FnvOverBytes => {
            // The input is hashed word by word, except for the last word, which is hashed byte by
            // byte.
            let (words, tail) = bytes.split_at((bytes.len() - 1) / word * word);
            let values = words.chunks(word).chain(tail.chunks(1)).map(native);
            fnv(fnv_key, bytes[0].into(), values, bytes.len())
        }
    };
    match if word == 4 { i64::from(hash64 as i32) } else { hash64 as i64 } {
        -1 => -2,
        hash => hash,
    }
}

fn fnv(
    (prefix, suffix): (u64, u64),
    first: u64,
    values: impl Iterator<Item = u64>,
    length: usize,
) -> u64 {
    let mixed = values.fold(prefix ^ first << 7, |x, value| x.wrapping_mul(1_000_003) ^ value);
    mixed ^ length as u64 ^ suffix
}

/// The key that CPython derives from a seed. For seed 0 the key is all zeros.
fn secret(seed: u32) -> [u8; 16] {
    if seed == 0 {
        return [0; 16];
    }
    let mut state = seed;
    std::array::from_fn(|_| {
        state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
        (state >> 16) as u8
    })
}
