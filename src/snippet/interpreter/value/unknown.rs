//! Values that depend on the process. A program can pass and print them, but cannot branch on them.

use std::rc::Rc;

use super::{Id, Type, Value};
use crate::cpython::memory::Address;
use crate::text::{bytes_repr, code_points};

#[derive(Debug)]
pub enum UnknownValue {
    /// The placeholder to show, and an example of the same type if the type is known.
    Plain {
        placeholder: Placeholder,
        example: Option<Value>,
    },
    /// A hash with an unknown seed. Two of them can be compared.
    Hash(i64),
    Id(Id),
    /// A str with unknown parts.
    Text(Vec<Part>),
    SetItem(SetItem),
    /// An `Id` plus a number.
    IdPlusOffset {
        id: Rc<UnknownValue>,
        offset: i64,
    },
    /// An int from 0 up to, but not including, the divisor.
    Remainder {
        divisor: i64,
    },
    /// A bytes object with some unknown bytes.
    Bytes(Vec<Option<u8>>),
}

/// One item from an iteration over a set. Its position is unknown, but the complete set of items is
/// known.
#[derive(Debug)]
pub struct SetItem {
    pub iterator_id: u32,
    pub index: usize,
    pub length: usize,
    pub value: Value,
    /// All the items of its set have the same type.
    pub has_uniform_type: bool,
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
    /// The result of `timeit`, with the number of timings that ended before it.
    Timing(usize),
    Id {
        address: Address,
        may_repeat: bool,
    },
    Hash,
    ReferenceCount,
    /// The size of an object other than a str or a bytes.
    Size,
    Truth,
    /// This number of bytes of memory.
    Bytes(usize),
    /// The two hex digits of one byte.
    HexByte,
    /// The quote around a `repr`, which depends on the quotes within it.
    Quote,
    /// The items of a set as `repr` shows them, in the order in which they were added.
    SetOrder(Vec<u32>),
    SetItem,
    /// A value that was computed from unknown values.
    Derived,
}

impl UnknownValue {
    pub fn placeholder(&self) -> Placeholder {
        match self {
            UnknownValue::Plain { placeholder, .. } => placeholder.clone(),
            UnknownValue::Hash(_) => Placeholder::Hash,
            UnknownValue::Id(id) => {
                Placeholder::Id { address: id.allocation_site.address, may_repeat: id.may_repeat }
            }
            UnknownValue::Text(_)
            | UnknownValue::IdPlusOffset { .. }
            | UnknownValue::Remainder { .. }
            | UnknownValue::Bytes(_) => Placeholder::Derived,
            UnknownValue::SetItem(_) => Placeholder::SetItem,
        }
    }

    pub fn as_id(&self) -> Option<&Id> {
        if let UnknownValue::Id(id) = self { Some(id) } else { None }
    }

    /// The text that `str` returns for it.
    pub fn parts(&self) -> Vec<Part> {
        match self {
            UnknownValue::Text(parts) => parts.clone(),
            UnknownValue::Bytes(bytes) => repr_of(bytes),
            other => vec![Part::Unknown(other.placeholder())],
        }
    }

    pub fn type_of(&self) -> Type {
        match self {
            UnknownValue::Text(_) => Type::Str,
            UnknownValue::Bytes(_) => Type::Bytes,
            UnknownValue::Hash(_)
            | UnknownValue::Id(_)
            | UnknownValue::IdPlusOffset { .. }
            | UnknownValue::Remainder { .. } => Type::Int,
            UnknownValue::Plain { example: Some(example), .. } => example.type_of(),
            UnknownValue::SetItem(item) if item.has_uniform_type => item.value.type_of(),
            UnknownValue::Plain { .. } | UnknownValue::SetItem(_) => Type::Unknown,
        }
    }

    pub fn like(placeholder: Placeholder, example: Value) -> Value {
        UnknownValue::Plain { placeholder, example: Some(example) }.into()
    }

    pub fn derived(example: Option<Value>) -> Value {
        UnknownValue::Plain { placeholder: Placeholder::Derived, example }.into()
    }
}

fn repr_of(bytes: &[Option<u8>]) -> Vec<Part> {
    let mut parts = vec![Part::Known(code_points("b")), Part::Unknown(Placeholder::Quote)];
    for run in bytes.chunk_by(|a, b| a.is_some() == b.is_some()) {
        // Whether a quote is escaped depends on the unknown bytes too.
        let known: Option<Vec<u8>> = run.iter().copied().collect();
        parts.push(
            match known.filter(|known| !known.contains(&b'\'')).map(|known| bytes_repr(&known)) {
                Some(literal) => Part::Known(code_points(&literal[2..literal.len() - 1])),
                None => Part::Unknown(Placeholder::Bytes(run.len())),
            },
        );
    }
    parts.push(Part::Unknown(Placeholder::Quote));
    parts
}

impl SetItem {
    /// If these are all the items of one iteration over a set, returns their values in an arbitrary
    /// order.
    pub fn all_of(items: &[Value]) -> Option<Vec<Value>> {
        let iterator_id = items.first()?.as_set_item()?.iterator_id;
        let known = items.iter().enumerate().map(|(position, item)| {
            let item = item.as_set_item()?;
            (item.iterator_id == iterator_id
                && item.index == position
                && item.length == items.len())
            .then(|| item.value.clone())
        });
        known.collect()
    }
}

impl Placeholder {
    /// How many characters of the program's data it contains.
    pub fn length(&self) -> usize {
        if let Placeholder::SetOrder(items) = self { items.len() } else { 0 }
    }
}
