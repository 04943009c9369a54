//! Metadata that is not stored in the object's bytes.

use std::sync::Arc;

use super::{Allocation, AllocationSite, Sizes, Subclass};

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub subclass: Option<Subclass>,
    pub is_singleton: bool,
    /// A new interpreter may have interned this text already, and would then return that object
    /// instead.
    pub may_be_preinterned: bool,
    /// The object is in the interpreter's executable, and not on the heap.
    pub is_static: bool,
    /// The object's block was returned to the allocator.
    pub is_freed: bool,
    /// The sizes that the object had, if freeing it overwrote its fields.
    pub sizes_before_free: Option<Sizes>,
    /// The characters from this index on were never written. They hold a debug build's fill byte,
    /// or old data.
    pub unwritten_from: Option<usize>,
    /// The `PYTHONHASHSEED` of its cached hash, if that is known.
    pub hash_seed: Option<u32>,
    /// The block that `realloc` returned, which may be larger than the object needs.
    pub block: Option<Allocation>,
    pub allocation_site: Option<AllocationSite>,
    /// For a `bytes` that `str.encode` created.
    pub encoding: Option<Arc<Encoding>>,
    /// How many of its references belong to the call that inspects it.
    pub held_by_caller: u64,
}

/// The codec, and the encoded size of each of the first characters of a text.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub codec: &'static str,
    pub characters: Vec<EncodedCharacter>,
}

#[derive(Clone, Copy, Debug)]
pub struct EncodedCharacter {
    /// None for a byte order mark that the codec added.
    pub point: Option<u32>,
    pub size: usize,
}
