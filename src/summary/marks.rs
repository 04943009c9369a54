//! A few bits for each object of a heap, by its address. A set of addresses would be far larger.

use hashbrown::HashMap;

use crate::target::Target;

const CELLS: u64 = 128;

pub struct Marks<T> {
    /// No string or container is smaller than this many bytes, so none shares its cell with another.
    cell: u64,
    pages: HashMap<u64, Box<[T; CELLS as usize]>>,
}

impl<T: Copy + Default> Marks<T> {
    pub fn new(target: Target) -> Marks<T> {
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
