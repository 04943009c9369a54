//! A few bits for each object of a heap, by its address. A set of addresses would be far larger.

use hashbrown::HashMap;

use crate::target::Target;

const CELLS: u64 = 128;

pub struct Marks<T> {
    /// In bytes. No marked object is smaller, so no two start in the same cell.
    cell: u64,
    pages: HashMap<u64, Box<[T; CELLS as usize]>>,
}

impl<T: Copy + Default> Marks<T> {
    /// Any object has at least a reference count and a type.
    pub fn for_objects(target: Target) -> Marks<T> {
        Marks { cell: 2 * target.word() as u64, pages: HashMap::new() }
    }

    /// A string also has a length and a hash, so its marks take half the room.
    pub fn for_strings(target: Target) -> Marks<T> {
        Marks { cell: 4 * target.word() as u64, pages: HashMap::new() }
    }

    pub fn at(&mut self, address: u64) -> &mut T {
        let cell = address >> self.cell.ilog2();
        let page = self
            .pages
            .entry(cell / CELLS)
            .or_insert_with(|| Box::new([T::default(); CELLS as usize]));
        &mut page[(cell % CELLS) as usize]
    }
}
