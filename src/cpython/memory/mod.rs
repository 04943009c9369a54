//! Real or simulated memory: blocks of known and unknown bits, and the strings in them.

mod allocation_site;
mod allocator;
mod allocator_log;
mod block;
mod buffer;
mod counter;
mod heap;
mod lazy;
mod metadata;
mod object;
mod pool;
mod reader;
mod reference;
mod sizes;
mod snapshot;
mod stored_text;

pub(crate) use allocation_site::{Address, AllocatedBy, AllocationSite};
pub(crate) use allocator::{
    Allocation, Allocator, PYMALLOC_LIMIT, alignment, guard_before, guards,
};
pub(crate) use allocator_log::{AllocatorCall, AllocatorLog};
pub use block::{Block, Unknown};
pub(crate) use block::{BlockName, bits_of, integer, overlap};
pub(crate) use buffer::{Buffer, Character};
pub(crate) use counter::{CountedBytes, MemoryCounter};
pub(crate) use heap::Heap;
pub(crate) use lazy::{LazyStr, Template};
pub(crate) use metadata::{EncodedCharacter, Encoding, Metadata};
pub(crate) use object::{BitRange, PyObject};
pub(crate) use pool::{BlockPlacement, BlockState, Pool, PoolField, PoolSlot, RealPool};
pub(crate) use reader::{Memory, follow_pointers, read_header};
pub(crate) use reference::{Ref, WeakRef};
pub(crate) use sizes::{Sizes, Subclass, bytes_size, compact_size, compact_struct};
pub(crate) use snapshot::Snapshot;
pub(crate) use stored_text::{StoredText, TextCursor, write_code_points};
