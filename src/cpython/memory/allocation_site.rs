//! Where an object was allocated. Only a snippet's objects record this, so that
//! `snippet::reasons` can explain a result.

use crate::text::Span;

/// The code that created an object, and the object's address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AllocationSite {
    pub span: Span,
    pub allocated_by: AllocatedBy,
    /// The object gets a new address whenever it may have moved.
    pub address: Address,
    /// The address before `+` moved or copied the object, if that is certainly a different one.
    pub moved_from: Option<Address>,
    /// The object represents a string that the interpreter may have interned already. If it has
    /// not, this object and the one at this address are the same object in CPython.
    pub proxy_for: Option<Address>,
    /// The call of `sys.intern` that put it into the intern table.
    pub interned_by: Option<Span>,
    /// A built-in function returned it, and CPython may return an existing object with the same
    /// text instead.
    pub has_unknown_identity: bool,
}

/// A serial number that replaces a real address, which the model cannot know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u32);

impl Address {
    /// No object has this address.
    pub const NULL: Address = Address(0);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AllocatedBy {
    #[default]
    Runtime,
    Literal,
    /// The compiler computed it from constants.
    Folding,
    /// It is a name in the code.
    Identifier,
    /// The interpreter keeps it for its own use, like the text of `True`.
    Interpreter,
}
