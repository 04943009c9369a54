//! The entries of a dict or a set, in the order in which their keys were added.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::Value;
use crate::cpython::memory::WeakRef;

/// As in CPython, a deleted entry leaves a hole, so that no other has to move.
#[derive(Clone, Default)]
pub struct Table {
    slots: Vec<Option<(Key, Entry)>>,
    /// The position in `slots` of each key, with the key's hash.
    indices: HashTable<IndexEntry>,
    hasher: DefaultHashBuilder,
    /// How often a key was added or removed. An iterator cannot continue after such a change.
    pub key_changes: u64,
}

/// It has its own copy of the hash, so that the table can grow without reading the keys.
#[derive(Clone, Copy)]
struct IndexEntry {
    index: u32,
    hash: u32,
}

impl Table {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn contains_key(&self, key: &Key) -> bool {
        self.find(key).is_some()
    }

    pub fn get(&self, key: &Key) -> Option<&Entry> {
        self.at(self.find(key)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Entry)> {
        self.slots.iter().flatten().map(|(key, entry)| (key, entry))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.iter().map(|(_, entry)| entry)
    }

    /// The valid arguments of `at`, holes included.
    pub fn positions(&self) -> std::ops::Range<usize> {
        0..self.slots.len()
    }

    pub fn at(&self, position: usize) -> Option<&Entry> {
        self.slots[position].as_ref().map(|(_, entry)| entry)
    }

    /// If an equal key is there already, that one stays, and only its value is replaced.
    pub fn insert(&mut self, key: Key, entry: Entry) {
        match self.find(&key).and_then(|index| self.slots[index].as_mut()) {
            Some((_, present)) => present.value = entry.value,
            None => {
                self.key_changes += 1;
                let hash = self.hash(&key);
                let position = IndexEntry { index: self.slots.len() as u32, hash };
                self.indices.insert_unique(hash_to_u64(hash), position, |it| hash_to_u64(it.hash));
                self.slots.push(Some((key, entry)));
            }
        }
    }

    pub fn remove(&mut self, key: &Key) -> Option<Entry> {
        let index = self.find(key)?;
        let hash = hash_to_u64(self.hash(key));
        self.indices.find_entry(hash, |it| it.index as usize == index).ok()?.remove();
        let (_, entry) = self.slots[index].take()?;
        self.key_changes += 1;
        while self.slots.pop_if(|slot| slot.is_none()).is_some() {}
        if self.slots.len() > 2 * self.len() + 8 {
            let occupied = std::mem::take(&mut self.slots).into_iter().flatten();
            self.replace(occupied.collect());
        }
        Some(entry)
    }

    pub fn pop(&mut self) -> Option<Entry> {
        let (key, _) = self.slots.last()?.as_ref()?;
        self.remove(&key.clone())
    }

    pub fn replace(&mut self, other: Table) {
        *self = Table { key_changes: self.key_changes + 1, ..other };
    }

    fn find(&self, key: &Key) -> Option<usize> {
        let hash = self.hash(key);
        let has_key = |position: &IndexEntry| {
            let slot = &self.slots[position.index as usize];
            position.hash == hash && slot.as_ref().is_some_and(|(present, _)| present == key)
        };
        Some(self.indices.find(hash_to_u64(hash), has_key)?.index as usize)
    }

    fn hash(&self, key: &Key) -> u32 {
        self.hasher.hash_one(key) as u32
    }
}

/// `HashTable` uses both the low and the high bits of a 64-bit hash.
fn hash_to_u64(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl FromIterator<(Key, Entry)> for Table {
    fn from_iter<I: IntoIterator<Item = (Key, Entry)>>(entries: I) -> Table {
        let mut table = Table::default();
        entries.into_iter().for_each(|(key, entry)| table.insert(key, entry));
        table
    }
}

#[derive(Clone)]
pub struct Entry {
    pub key: Value,
    pub value: Value,
}

/// The hashable form of a key. Equal numbers are the same key, whatever their types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    None,
    Int(i64),
    /// The bits of a float that equals no `i64`.
    Float(u64),
    Text(TextKey),
    Tuple(Box<[Key]>),
}

/// A str or a bytes. The reference is weak, so that only the `Entry` adds to the reference count.
#[derive(Clone)]
pub struct TextKey {
    hash: i64,
    object: WeakRef,
}

impl Key {
    pub fn of_text(hash: i64, object: WeakRef) -> Key {
        Key::Text(TextKey { hash, object })
    }
}

impl PartialEq for TextKey {
    fn eq(&self, other: &TextKey) -> bool {
        let (Some(a), Some(b)) = (self.object.upgrade(), other.object.upgrade()) else {
            return false;
        };
        a.is(&b) || a.is_bytes() == b.is_bytes() && a.has_text_of(&b)
    }
}

impl Eq for TextKey {}

impl Hash for TextKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}
