//! pymalloc's pools. Each serves one size class, and begins with a header that says which.

use super::allocator::{Allocation, Allocator, alignment, guard_before};
use super::{Block, BlockName, PyObject, Sizes, Unknown, bits_of, integer};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::targets::Target;

/// The members of `struct pool_header`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolField {
    Count,
    /// The rest of the word that holds the count.
    Padding,
    FreeBlock,
    NextPool,
    PrevPool,
    ArenaIndex,
    SizeIndex,
    NextOffset,
    MaxNextOffset,
}

#[derive(Clone, Debug)]
pub struct PoolSlot {
    pub field: PoolField,
    pub name: &'static str,
    pub c_type: &'static str,
    pub bytes: std::ops::Range<usize>,
}

/// The block that holds a string's struct.
#[derive(Clone, Copy, Debug)]
pub struct BlockPlacement {
    pub allocation: Allocation,
    /// The object's offset in the block. A debug build's guards and a subclass's slots come first.
    pub offset: u64,
    /// The bytes of the object itself.
    pub size: u64,
}

/// What all the pools of one size class have in common.
#[derive(Clone, Debug)]
pub struct Pool {
    pub target: Target,
    pub block_size: u64,
    pub size: u64,
    pub arena_size: u64,
    pub slots: Vec<PoolSlot>,
}

/// One pool of a running interpreter.
#[derive(Clone, Debug)]
pub struct RealPool {
    pub address: u64,
    pub header: Block,
    pub blocks: Vec<BlockState>,
    /// The index of the string's own block.
    pub own: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockState {
    Str,
    Other,
    /// A free block, with its position in the free list, from 1.
    Free(usize),
    NeverUsed,
}

impl BlockPlacement {
    /// None for a static object.
    pub fn of(s: &PyObject) -> Option<BlockPlacement> {
        let sizes = Sizes::of(s);
        let guard = guard_before(&s.target);
        if s.meta.is_static {
            return None;
        } else if s.structure != Struct::Unicode {
            let size = sizes.header + sizes.data + sizes.terminator;
            return Some(BlockPlacement {
                allocation: Sizes::object_block(s),
                offset: guard,
                size,
            });
        }
        let size = sizes.header + s.meta.subclass.as_ref().map_or(0, |class| class.after);
        let allocation = Allocation::of(&s.target, sizes.preheader + size);
        Some(BlockPlacement { allocation, offset: guard + sizes.preheader, size })
    }

    pub fn pool(&self, target: &Target) -> Option<Pool> {
        (self.allocation.allocator == Allocator::Pymalloc)
            .then(|| Pool::new(target, self.allocation.bytes))
    }
}

impl Pool {
    fn new(target: &Target, block_size: u64) -> Pool {
        let word = target.word();
        let declared = [
            (PoolField::Count, "ref.count", "uint", 4),
            (PoolField::Padding, "(padding)", "", word - 4),
            (PoolField::FreeBlock, "freeblock", "block *", word),
            (PoolField::NextPool, "nextpool", "pool_header *", word),
            (PoolField::PrevPool, "prevpool", "pool_header *", word),
            (PoolField::ArenaIndex, "arenaindex", "uint", 4),
            (PoolField::SizeIndex, "szidx", "uint", 4),
            (PoolField::NextOffset, "nextoffset", "uint", 4),
            (PoolField::MaxNextOffset, "maxnextoffset", "uint", 4),
        ];
        let mut slots: Vec<PoolSlot> = Vec::new();
        for (field, name, c_type, size) in declared.into_iter().filter(|(.., size)| *size > 0) {
            let start = slots.last().map_or(0, |last| last.bytes.end);
            slots.push(PoolSlot { field, name, c_type, bytes: start..start + size });
        }
        let is_large = target.rules.has_large_pools && word == 8;
        let (size, arena_size) = if is_large { (16 << 10, 1 << 20) } else { (4 << 10, 256 << 10) };
        Pool { target: *target, block_size, size, arena_size, slots }
    }

    pub fn header_size(&self) -> u64 {
        self.slots.last().map_or(0, |last| last.bytes.end as u64)
    }

    pub fn blocks(&self) -> u64 {
        (self.size - self.header_size()) / self.block_size
    }

    /// The bytes after the last block, which are too few for another block.
    pub fn remainder(&self) -> u64 {
        (self.size - self.header_size()) % self.block_size
    }

    /// The pool's header. Two fields follow from the size class, and the others depend on the
    /// process.
    pub fn header(&self) -> Block {
        let mut header = Block::uninitialised(
            BlockName::Object,
            self.header_size() as usize,
            self.target.machine().big_endian,
        );
        for slot in &self.slots {
            let bits = bits_of(slot.bytes.clone());
            match slot.field {
                PoolField::SizeIndex => {
                    header.write(&bits, self.block_size / alignment(&self.target) - 1)
                }
                PoolField::MaxNextOffset => header.write(&bits, self.size - self.block_size),
                PoolField::Padding => {}
                _ => header.mark_unknown(&bits, Unknown::History),
            }
        }
        header
    }

    pub fn value(&self, header: &Block, field: PoolField) -> Option<u64> {
        let slot = self.slots.iter().find(|slot| slot.field == field)?;
        header.read(&bits_of(slot.bytes.clone())).ok()
    }

    /// A pool is aligned to its size, so its start follows from the address of any object in it.
    pub fn start(&self, address: u64) -> u64 {
        address / self.size * self.size
    }

    /// Parses `bytes`, a copy of the pool that holds the block at address `own`. It follows no
    /// pointer out of the pool. Returns `None` if the bytes are not a pool of this size class.
    pub fn read(&self, bytes: &[u8], own: u64, s: &PyObject) -> Option<RealPool> {
        let address = self.start(own);
        let big_endian = self.target.machine().big_endian;
        let word = self.target.word();
        let header = Block::real(
            BlockName::Object,
            bytes.get(..self.header_size() as usize)?.into(),
            big_endian,
        );
        let agrees = |field| self.value(&header, field) == self.value(&self.header(), field);
        if !agrees(PoolField::SizeIndex) || !agrees(PoolField::MaxNextOffset) {
            return None;
        }
        let offset_of =
            |index: usize| (self.header_size() + index as u64 * self.block_size) as usize;
        let index_of = |block: u64| {
            let within = block.checked_sub(address + self.header_size())?;
            let index = within / self.block_size;
            (within % self.block_size == 0 && index < self.blocks()).then_some(index as usize)
        };
        let word_at = |offset: usize| Some(integer(bytes.get(offset..offset + word)?, big_endian));

        // An instance of a subclass has another type, and so counts as any other object.
        let type_offset = guard_before(&self.target) as usize + s.slot(Field::Type)?.offset();
        let str_type = s.get(Field::Type).filter(|_| !s.is_subclass());
        let never_used = self.value(&header, PoolField::NextOffset)? as usize;
        let block_state = |index: usize| {
            if offset_of(index) >= never_used {
                BlockState::NeverUsed
            } else if str_type.is_some()
                && word_at(offset_of(index) + type_offset).map(i128::from) == str_type
            {
                BlockState::Str
            } else {
                BlockState::Other
            }
        };
        let mut blocks: Vec<BlockState> = (0..self.blocks() as usize).map(block_state).collect();
        let mut link = self.value(&header, PoolField::FreeBlock)?;
        for position in 1..=blocks.len() {
            if link == 0 {
                break;
            }
            let index = index_of(link)?;
            blocks[index] = BlockState::Free(position);
            link = word_at(offset_of(index))?;
        }
        Some(RealPool { address, header, blocks, own: index_of(own)? })
    }
}

impl RealPool {
    pub fn used(&self) -> usize {
        self.blocks.iter().filter(|it| matches!(it, BlockState::Str | BlockState::Other)).count()
    }
}
