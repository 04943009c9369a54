//! Reads a `str` from memory: the model's heap, a live interpreter or a dump.

use super::{Block, BlockName, PyObject, Sizes};
use crate::Error;
use crate::cpython::layout::{Field, Layout, Struct};
use crate::cpython::targets::Target;

/// Memory that holds an object, and perhaps the blocks that it points to.
pub trait Memory {
    /// The first `size` bytes of a block, if they are available. `pointer` is the block's address.
    /// It is `None` for the object itself, and in the model, which has no addresses.
    fn fetch(
        &mut self,
        block: BlockName,
        pointer: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error>;
}

/// Reads the struct. Every `str` begins with a `PyASCIIObject`, whose state says which struct it
/// is.
pub fn read_header(memory: &mut impl Memory, target: Target) -> Result<Option<PyObject>, Error> {
    let layout = Layout::of(&target);
    let mut read = |structure| {
        let head = memory.fetch(BlockName::Object, None, layout.size_of(structure))?;
        Ok(head.map(|head| PyObject::found(target, structure, head)))
    };
    let Some(start) = read(Struct::Ascii)? else { return Ok(None) };
    match (start.is_set(Field::Compact), start.is_set(Field::Ascii)) {
        (true, true) => Ok(Some(start)),
        (true, false) => read(Struct::Compact),
        (false, _) => read(Struct::Unicode),
    }
}

/// Reads the characters, and the blocks that `data`, `utf8` and `wstr` point to. It reads no byte
/// that the string does not own.
pub fn follow_pointers(memory: &mut impl Memory, mut s: PyObject) -> Result<PyObject, Error> {
    let sizes = Sizes::of(&s);
    let characters = sizes.data + sizes.terminator;
    let size = |block| match block {
        BlockName::Object => sizes.header + characters,
        BlockName::Data => characters,
        BlockName::Utf8 => sizes.utf8,
        BlockName::Wstr => sizes.wstr,
    };
    let mut wanted: Vec<_> = s.owned_blocks().map(|(at, block)| (block, s.get(at))).collect();
    if s.structure != Struct::Unicode {
        wanted.push((BlockName::Object, None));
    }
    wanted.retain(|(block, _)| *block != s.data_block() || matches!(s.kind(), 1 | 2 | 4));
    for (block, pointer) in wanted {
        let Ok(size) = usize::try_from(size(block)) else { continue };
        if let Some(block) = memory.fetch(block, pointer.map(|at| at as u64), size)? {
            s.attach(block);
        }
    }
    Ok(s)
}

/// The model has no addresses, so it finds each block by its name.
impl Memory for &PyObject {
    fn fetch(
        &mut self,
        block: BlockName,
        _: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error> {
        Ok(self.block(block).and_then(|block| block.prefix(size)))
    }
}
