//! Values that depend on the process. They can be passed on and printed, but not branched on.

use super::{Id, Type, Value};
use crate::memory::Address;

#[derive(Debug)]
pub enum Unknown {
    /// Nothing is known of it but what it stands for.
    Plain(Placeholder),
    /// A hash under a seed that the user didn't name. Two of them can be compared.
    Hash(i64),
    Id(Id),
    /// A str with unknown parts.
    Text(Vec<Part>),
    /// What one pass over a set gave at some turn. All the items of the pass together are known.
    SetItem {
        pass: u64,
        index: usize,
        length: usize,
        stand_in: Value,
    },
}

/// A piece of some text.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Known(Vec<u32>),
    Unknown(Placeholder),
}

/// What is shown in place of an unknown value.
#[derive(Clone, Debug, PartialEq)]
pub enum Placeholder {
    Time,
    /// The time that `timeit` gives, with how many timings had ended before it.
    Timing(usize),
    Id {
        address: Address,
        may_repeat: bool,
    },
    Hash,
    ReferenceCount,
    /// The size of an object that is no str and no bytes.
    Size,
    Truth,
    /// The items of a set as `repr` shows them, in the order in which they were added.
    SetOrder(Vec<u32>),
    SetItem,
    /// Something worked out from unknown values.
    Derived,
}

impl Unknown {
    pub fn placeholder(&self) -> Placeholder {
        match self {
            Unknown::Plain(placeholder) => placeholder.clone(),
            Unknown::Hash(_) => Placeholder::Hash,
            Unknown::Id(id) => {
                Placeholder::Id { address: id.provenance.address, may_repeat: id.may_repeat }
            }
            Unknown::Text(_) => Placeholder::Derived,
            Unknown::SetItem { .. } => Placeholder::SetItem,
        }
    }

    pub fn as_id(&self) -> Option<&Id> {
        if let Unknown::Id(id) = self { Some(id) } else { None }
    }

    /// The text that `str` gives of it.
    pub fn parts(&self) -> Vec<Part> {
        match self {
            Unknown::Text(parts) => parts.clone(),
            other => vec![Part::Unknown(other.placeholder())],
        }
    }

    pub fn type_of(&self) -> Type {
        match self {
            Unknown::Text(_) => Type::Str,
            Unknown::Hash(_) | Unknown::Id(_) => Type::Int,
            Unknown::Plain(Placeholder::ReferenceCount | Placeholder::Size) => Type::Int,
            Unknown::Plain(Placeholder::Truth) => Type::Bool,
            _ => Type::Unknown,
        }
    }

    /// The result of an operation on these values. Arithmetic on a time gives a time.
    pub fn derived_from(operands: &[&Value]) -> Value {
        let is_time = |value: &&Value| {
            let Value::Unknown(unknown) = value else { return false };
            matches!(**unknown, Unknown::Plain(Placeholder::Time | Placeholder::Timing(_)))
        };
        let placeholder =
            if operands.iter().any(is_time) { Placeholder::Time } else { Placeholder::Derived };
        Unknown::Plain(placeholder).into()
    }
}

impl Placeholder {
    /// How many characters of the program's own it holds.
    pub fn length(&self) -> usize {
        if let Placeholder::SetOrder(items) = self { items.len() } else { 0 }
    }
}
