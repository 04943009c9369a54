//! Values that depend on the process. They can be passed on and printed, but not branched on.

use super::{Id, Type, Value};
use crate::memory::Address;

#[derive(Debug)]
pub enum Unknown {
    /// What it stands for, and some value of its type, if the model knows that.
    Plain {
        placeholder: Placeholder,
        example: Option<Value>,
    },
    /// A hash under a seed that the user didn't name. Two of them can be compared.
    Hash(i64),
    Id(Id),
    /// A str with unknown parts.
    Text(Vec<Part>),
    SetItem(SetItem),
}

/// What one pass over a set gave at some turn. All the items of the pass together are known.
#[derive(Debug)]
pub struct SetItem {
    pub pass: u64,
    pub index: usize,
    pub length: usize,
    pub stand_in: Value,
    /// All the items of its set have one type.
    pub is_typical: bool,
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
            Unknown::Plain { placeholder, .. } => placeholder.clone(),
            Unknown::Hash(_) => Placeholder::Hash,
            Unknown::Id(id) => {
                Placeholder::Id { address: id.provenance.address, may_repeat: id.may_repeat }
            }
            Unknown::Text(_) => Placeholder::Derived,
            Unknown::SetItem(_) => Placeholder::SetItem,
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
            Unknown::Plain { example: Some(example), .. } => example.type_of(),
            Unknown::SetItem(item) if item.is_typical => item.stand_in.type_of(),
            Unknown::Plain { .. } | Unknown::SetItem(_) => Type::Unknown,
        }
    }

    pub fn like(placeholder: Placeholder, example: Value) -> Value {
        Unknown::Plain { placeholder, example: Some(example) }.into()
    }

    pub fn derived(example: Option<Value>) -> Value {
        Unknown::Plain { placeholder: Placeholder::Derived, example }.into()
    }
}

impl SetItem {
    /// If these are all the items of one pass over a set, they are known, though their order is not.
    pub fn all_of(items: &[Value]) -> Option<Vec<Value>> {
        let pass = items.first()?.as_set_item()?.pass;
        let known = items.iter().enumerate().map(|(position, item)| {
            let item = item.as_set_item()?;
            (item.pass == pass && item.index == position && item.length == items.len())
                .then(|| item.stand_in.clone())
        });
        known.collect()
    }
}

impl Placeholder {
    /// How many characters of the program's own it holds.
    pub fn length(&self) -> usize {
        if let Placeholder::SetOrder(items) = self { items.len() } else { 0 }
    }
}
