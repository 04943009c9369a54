//! The singletons and the intern table.

use hashbrown::HashMap;

use super::{Ref, WeakRef};

/// The references that the interpreter itself holds.
#[derive(Default)]
pub struct Heap {
    /// `''` and the characters below U+0100. Each is created on first use.
    pub singletons: HashMap<Option<u8>, Ref>,
    /// The same for `bytes`.
    pub bytes_singletons: HashMap<Option<u8>, Ref>,
    /// References that are never released: those to immortal objects, and those held by code
    /// objects.
    pub kept: Vec<Ref>,
    /// The intern table, by hash. As in CPython, its references do not keep a string alive.
    interned: HashMap<i64, Vec<WeakRef>>,
}

impl Heap {
    /// Returns the interned string that equals `s`. If there is none, it inserts and returns `s`.
    pub fn intern(&mut self, hash: i64, s: &Ref) -> Ref {
        if self.interned.len() == self.interned.capacity() {
            self.interned.retain(|_, bucket| bucket.iter().any(|entry| entry.upgrade().is_some()));
        }
        let bucket = self.interned.entry(hash).or_default();
        bucket.retain(|entry| entry.upgrade().is_some());
        let mut live = bucket.iter().filter_map(WeakRef::upgrade);
        let found = live.find(|entry| entry.has_text_of(s));
        found.unwrap_or_else(|| {
            bucket.push(s.downgrade());
            s.clone()
        })
    }
}
