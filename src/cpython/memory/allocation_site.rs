//! Where an object came from. Only a snippet's objects have this, and the reasons read it.

use crate::text::Span;

/// Where in a snippet an object was made, and where in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct AllocationSite {
    pub span: Span,
    pub allocated_by: AllocatedBy,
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
pub enum AllocatedBy {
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
