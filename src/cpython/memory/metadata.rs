//! What is so of an object, though its bytes may not say it.

use std::sync::Arc;

use super::{Allocation, AllocationSite, Sizes, Subclass};

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub subclass: Option<Subclass>,
    pub is_singleton: bool,
    /// A fresh interpreter may have its text interned already, and would give that object in its place.
    pub may_be_interpreters: bool,
    /// It lies in the interpreter's executable and not on the heap.
    pub is_static: bool,
    /// Its block has gone back to the allocator, so its bytes are only what is left of it.
    pub is_freed: bool,
    /// The sizes that it had, if it was freed and nothing is left of its fields.
    pub wiped: Option<Sizes>,
    /// The characters hold a debug build's filler or real leftovers: known, but no text.
    pub is_unfilled: bool,
    /// The `PYTHONHASHSEED` of its cached hash, if that is known.
    pub hash_seed: Option<u32>,
    /// The block that `realloc` left it in, which may be larger than its size calls for.
    pub block: Option<Allocation>,
    pub allocation_site: Option<AllocationSite>,
    /// For bytes that `str.encode` made.
    pub encoding: Option<Arc<Encoding>>,
    /// How many of its references belong to the call that is looking at it.
    pub held_by_caller: u64,
}

/// Which bytes each of a text's first characters became.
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
