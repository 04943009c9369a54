//! Memory, real or simulated: blocks of known and unknown bits, and the strings that they hold.

mod allocator;
mod block;
mod buffer;
mod object;
mod sizes;

pub(crate) use allocator::Allocation;
pub use block::Block;
pub(crate) use block::{BlockName, Unknown, bits_of, integer, overlap};
pub(crate) use buffer::{Buffer, Character};
pub(crate) use object::{Span, StrObject};
pub(crate) use sizes::{Sizes, compact_size, compact_struct};
