//! What is so of an object, though its bytes may not say it.

use std::sync::Arc;

use super::{Allocation, Sizes, Subclass};
use crate::text::Span;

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
    pub provenance: Option<Provenance>,
    /// For bytes that `str.encode` made.
    pub encoding: Option<Arc<Encoding>>,
    /// How many of its references belong to the call that is looking at it.
    pub held_by_caller: u64,
}

/// Where in a snippet an object was made, and where in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Provenance {
    pub span: Span,
    pub maker: Maker,
    /// It gets a new address whenever it may have moved.
    pub address: Address,
    /// Where it was before `+` moved or copied it, if that is surely another address.
    pub moved_from: Option<Address>,
    /// It stands in for a string that the interpreter may have interned already. If the
    /// interpreter has none, it is really the object at this address.
    pub stands_in_for: Option<Address>,
    /// The call of `sys.intern` that put it into the intern table.
    pub interned_by: Option<Span>,
}

/// Stands for a real address, which no model can know. A later one has a higher number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Maker {
    #[default]
    Runtime,
    Literal,
    /// The compiler worked it out from constants.
    Folding,
    /// It is a name in the code.
    Identifier,
    /// The interpreter keeps it for its own use, as it does the text of `True`.
    Interpreter,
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
