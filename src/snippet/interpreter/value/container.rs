//! The objects that hold other values: lists, tuples, dicts, sets, iterators and functions.

use std::any::Any;
use std::cell::{self, Cell, RefCell};

use crate::cpython::Array;
use crate::cpython::memory::{Address, CountedBytes};

pub struct Object<T: Default + 'static> {
    pub address: Address,
    pub counted_bytes: CountedBytes,
    /// How often the program has changed it.
    pub changes: Cell<u64>,
    /// For a list, its array of pointers, unless its capacity is unknown.
    pub array: Cell<Option<Array>>,
    body: RefCell<T>,
}

impl<T: Default> Object<T> {
    pub fn new(body: T, address: Address, counted_bytes: CountedBytes) -> Object<T> {
        Object {
            address,
            counted_bytes,
            changes: Cell::new(0),
            array: Cell::new(None),
            body: RefCell::new(body),
        }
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

/// Dropping deeply nested lists recursively would overflow the stack. Like CPython's "trashcan",
/// this defers the deeper objects, and the outermost one drops them in a loop.
impl<T: Default> Drop for Object<T> {
    fn drop(&mut self) {
        const MAX_DEPTH: usize = 50;
        let body = self.body.take();
        let depth = DROP_DEPTH.get();
        if depth == MAX_DEPTH {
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
