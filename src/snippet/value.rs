//! What an expression gives. Only a str is an object in simulated memory.

use std::rc::Rc;

use super::source::Place;
use crate::memory::{Provenance, Ref, WeakRef};

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Str(Ref, Arrival),
    Bytes(Rc<Vec<u8>>),
    Tuple(Rc<[Value]>),
    List(Rc<[Value]>),
    Range {
        start: i64,
        step: i64,
        count: u64,
    },
    Function(Function),
    /// Under a seed that the user didn't name. It can be compared, but not printed.
    Hash(i64),
    Id(Id),
    /// True in some processes and false in others.
    Unknown,
}

/// How a reference came by its object, which is what explains an `is`.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// Later arrivals have higher numbers.
    pub order: u64,
    pub code: Place,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Constant { compilation: usize, is_folded: bool },
    Operation,
    Intern,
}

/// An address, as it was when `id` was called.
#[derive(Clone, Debug)]
pub struct Id {
    pub object: WeakRef,
    pub birth: Provenance,
    pub arrival: Arrival,
    pub order: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Print,
    Range,
    Str,
    Chr,
    Ord,
    Len,
    Hash,
    Id,
    Intern,
    Getsizeof,
}

impl Function {
    pub fn named(name: &str) -> Option<Function> {
        Some(match name {
            "print" => Function::Print,
            "range" => Function::Range,
            "str" => Function::Str,
            "chr" => Function::Chr,
            "ord" => Function::Ord,
            "len" => Function::Len,
            "hash" => Function::Hash,
            "id" => Function::Id,
            "sys.intern" => Function::Intern,
            "sys.getsizeof" => Function::Getsizeof,
            _ => return None,
        })
    }
}

impl Value {
    /// A bool is an int too.
    pub fn int(&self) -> Option<i64> {
        match *self {
            Value::Int(number) => Some(number),
            Value::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn object(&self) -> Option<&Ref> {
        if let Value::Str(s, _) = self { Some(s) } else { None }
    }

    pub fn length(&self) -> Option<usize> {
        match self {
            Value::Str(s, _) => Some(s.get().length()),
            Value::Bytes(bytes) => Some(bytes.len()),
            Value::Tuple(items) | Value::List(items) => Some(items.len()),
            _ => None,
        }
    }

    /// Whether it has a value of its own that is the same in every process.
    pub fn is_plain(&self) -> bool {
        matches!(
            self,
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(..) | Value::Bytes(_)
        )
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Value::None => "NoneType",
            Value::Bool(_) | Value::Unknown => "bool",
            Value::Int(_) | Value::Hash(_) | Value::Id(_) => "int",
            Value::Str(..) => "str",
            Value::Bytes(_) => "bytes",
            Value::Tuple(_) => "tuple",
            Value::List(_) => "list",
            Value::Range { .. } => "range",
            Value::Function(_) => "function",
        }
    }
}

/// Every object that the machine has seen has one.
pub fn birth(s: &Ref) -> Provenance {
    s.get().meta.provenance.clone().unwrap_or_default()
}
