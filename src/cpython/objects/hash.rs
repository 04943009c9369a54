//! `hash(s)`, for a given `PYTHONHASHSEED`.

use siphasher::sip::{SipHasher13, SipHasher24};

use super::{CPython, StepResult};
use crate::cpython::memory::{PyObject, integer};
use crate::cpython::targets::HashFunction;

impl CPython<'_> {
    pub fn cache_hash(&mut self, s: &mut PyObject) -> StepResult {
        if s.get(s.hash_field()).is_some_and(|hash| hash != -1) {
            return StepResult::HashedAlready;
        }
        s.set(s.hash_field(), hash_of(s, self.hash_seed));
        s.meta.hash_seed = Some(self.hash_seed);
        StepResult::Hashed { seed: self.hash_seed }
    }
}

/// The hash of a ready string. It reads the stored bytes, so kind and byte order matter.
pub fn hash_of(s: &PyObject, seed: u32) -> i64 {
    let bytes = s.data();
    if bytes.is_empty() {
        return 0;
    }
    let word = s.target.word();
    let big_endian = s.target.machine().big_endian;
    let native = |bytes: &[u8]| integer(bytes, big_endian);
    let key = secret(seed);
    let fnv_key = (native(&key[..word]), native(&key[word..2 * word]));

    let wide = match s.target.hash_function() {
        HashFunction::SipHash24 => SipHasher24::new_with_key(&key).hash(bytes),
        HashFunction::SipHash13 => SipHasher13::new_with_key(&key).hash(bytes),
        HashFunction::FnvOverCodePoints => {
            let first = s.points().next().unwrap_or(0);
            fnv(fnv_key, first.into(), s.points().map(u64::from), s.length())
        }
        HashFunction::FnvOverBytes => {
            // The input is hashed word by word, except for the last word, which is hashed byte by
            // byte.
            let (words, tail) = bytes.split_at((bytes.len() - 1) / word * word);
            let values = words.chunks(word).chain(tail.chunks(1)).map(native);
            fnv(fnv_key, bytes[0].into(), values, bytes.len())
        }
    };
    match if word == 4 { i64::from(wide as i32) } else { wide as i64 } {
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
