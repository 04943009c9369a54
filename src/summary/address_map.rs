//! A map from the address of an object to a few bits. A hash set of addresses would be far larger.

use hashbrown::HashMap;

use crate::cpython::targets::Target;

const CELLS: u64 = 512;

pub struct AddressMap<T> {
    /// The size of a cell in bytes. No object in the map is smaller, so no two start in one cell.
    cell: u64,
    pages: Vec<Box<[T; CELLS as usize]>>,
    /// Maps the number of a page in the heap to its index in `pages`.
    indexes: HashMap<u64, usize>,
    /// The page that was last used. Objects that were created together are adjacent, so it is often
    /// used again.
    latest: Option<(u64, usize)>,
}

impl<T: Copy + Default> AddressMap<T> {
    /// Any object has at least a reference count and a type.
    pub fn for_objects(target: Target) -> AddressMap<T> {
        AddressMap::with_cell(2 * target.word())
    }

    /// A string also has a length and a hash, so cells can be twice as large.
    pub fn for_strings(target: Target) -> AddressMap<T> {
        AddressMap::with_cell(4 * target.word())
    }

    fn with_cell(cell: usize) -> AddressMap<T> {
        AddressMap { cell: cell as u64, pages: Vec::new(), indexes: HashMap::new(), latest: None }
    }

    pub fn at(&mut self, address: u64) -> &mut T {
        let cell = address >> self.cell.ilog2();
        let index = match self.latest {
            Some((number, index)) if number == cell / CELLS => index,
            Some(_) | None => self.select_page(cell / CELLS),
        };
        &mut self.pages[index][(cell % CELLS) as usize]
    }

    fn select_page(&mut self, number: u64) -> usize {
        let index = *self.indexes.entry(number).or_insert(self.pages.len());
        if index == self.pages.len() {
            self.pages.push(Box::new([T::default(); CELLS as usize]));
        }
        self.latest = Some((number, index));
        index
    }
}
