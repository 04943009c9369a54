//! Memory, real or simulated: blocks of known and unknown bits, and the strings that they hold.

mod allocator;
mod block;
mod buffer;
mod heap;
mod metadata;
mod meter;
mod object;
mod pool;
mod provenance;
mod reader;
mod sizes;
mod sketch;
mod snapshot;

pub(crate) use allocator::{
    Allocation, Allocator, PYMALLOC_LIMIT, alignment, guard_before, guards,
};
pub use block::{Block, Unknown};
pub(crate) use block::{BlockName, bits_of, integer, overlap};
pub(crate) use buffer::{Buffer, Character};
pub(crate) use heap::{Heap, Ref, WeakRef};
pub(crate) use metadata::{EncodedCharacter, Encoding, Metadata};
pub(crate) use meter::{Charge, Meter};
pub(crate) use object::{BitRange, PyObject};
pub(crate) use pool::{Lodging, Pool, PoolField, PoolSlot, RealPool, Tenant};
pub(crate) use provenance::{Address, Maker, Provenance};
pub(crate) use reader::{Memory, follow_pointers, read_header};
pub(crate) use sizes::{Sizes, Subclass, bytes_size, compact_size, compact_struct};
pub(crate) use sketch::Sketch;
pub(crate) use snapshot::Snapshot;
