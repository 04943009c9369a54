//! The objects that hold other values: lists, tuples, dicts, sets, iterators and functions.

use std::any::Any;
use std::cell::{self, Cell, RefCell};
use std::hash::{Hash, Hasher};

use indexmap::IndexMap;

use super::Value;
use crate::memory::{Address, Charge, WeakRef};

pub struct Object<T: Default + 'static> {
    pub address: Address,
    pub charge: Charge,
    body: RefCell<T>,
}

impl<T: Default> Object<T> {
    pub fn new(body: T, address: Address, charge: Charge) -> Object<T> {
        Object { address, charge, body: RefCell::new(body) }
    }

    pub fn get(&self) -> cell::Ref<'_, T> {
        self.body.borrow()
    }

    pub fn edit(&self) -> cell::RefMut<'_, T> {
        self.body.borrow_mut()
    }
}

thread_local! {
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// To free a list in a list, a million deep, would overflow the stack. Like CPython's "trashcan",
/// this sets the deeper ones aside, and the outermost object frees them in a loop.
impl<T: Default> Drop for Object<T> {
    fn drop(&mut self) {
        const DEEPEST: usize = 50;
        let (body, depth) = (self.body.take(), DROP_DEPTH.get());
        if depth == DEEPEST {
            POSTPONED.with_borrow_mut(|postponed| postponed.push(Box::new(body)));
            return;
        }
        DROP_DEPTH.set(depth + 1);
        drop(body);
        if depth == 0 {
            while let Some(body) = POSTPONED.with_borrow_mut(Vec::pop) {
                drop(body);
            }
        }
        DROP_DEPTH.set(depth);
    }
}

/// A dict or a set, in the order in which its keys were added.
pub type Table = IndexMap<Key, Entry, hashbrown::DefaultHashBuilder>;

#[derive(Clone)]
pub struct Entry {
    pub key: Value,
    pub value: Value,
}

/// What a key is compared by. Equal numbers are one key, whatever their types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    None,
    Int(i64),
    /// The bits of a float that is no whole number.
    Float(u64),
    Text(TextKey),
    Tuple(Box<[Key]>),
}

/// A str or a bytes. The entry keeps it alive, so that a table counts as one reference.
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
        a.is(&b) || a.get().is_bytes() == b.get().is_bytes() && a.get().has_text_of(&b.get())
    }
}

impl Eq for TextKey {}

impl Hash for TextKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}
