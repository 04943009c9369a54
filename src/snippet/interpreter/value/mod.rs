//! Python values. A str or a bytes is an object in simulated memory. The other types are modelled
//! only as far as they contain strings or affect control flow.

mod container;
mod exception_class;
mod identity;
mod reference;
mod size;
mod table;
mod types;
mod unknown;

use std::rc::Rc;

pub use container::Object;
pub use exception_class::ExceptionClass;
pub use identity::{AddressRelation, Id, IdHistory, ItemIdentity, Referent};
pub use reference::{AliasKind, AliasStep, Reference};
pub use size::SizeParts;
pub use table::{Entry, Key, Table};
pub use types::Type;
pub use unknown::{Part, Placeholder, SetItem, UnknownValue};

use super::eval::{Function, IteratorState};
use super::halt::{Halt, Raised, Refusal, Result};
use super::library::{Arguments, Builtin, Module, StringIo};

pub type Sequence = Rc<Object<Vec<Value>>>;
pub type Mapping = Rc<Object<Table>>;
pub type PyIterator = Rc<Object<IteratorState>>;

#[derive(Clone, Default)]
// With a one-byte discriminant, moving a value needs unaligned copies, which stall the processor.
#[repr(usize)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Reference),
    Bytes(Reference),
    List(Sequence),
    Tuple(Sequence),
    Dict(Mapping),
    /// Its entries' values are all `None`.
    Set(Mapping),
    /// The result of `keys`, `values` or `items`.
    View(Mapping, ViewOf),
    Range(Rc<Range>),
    Iterator(PyIterator),
    Function(Rc<Object<Option<Function>>>),
    Builtin(&'static Builtin),
    /// A method with the object that it was looked up on.
    Method(&'static Builtin, Rc<Value>),
    /// A method that was looked up on its type, such as `str.lower`.
    UnboundMethod(&'static Builtin, Type),
    Module(&'static Module),
    StringIo(Rc<Object<StringIo>>),
    /// A `timeit.Timer`, stored as the arguments of its constructor.
    Timer(Rc<Arguments>),
    /// A type object, such as `str` or `KeyError`.
    Class(Type),
    Exception(Rc<Raised>),
    Unknown(Rc<UnknownValue>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewOf {
    Keys,
    Values,
    Items,
}

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Range {
    pub fn length(&self) -> u64 {
        // A loop calls this in every iteration, and a 128-bit division is slow.
        if self.step == 1 {
            return self.stop.max(self.start).abs_diff(self.start);
        }
        let [start, stop, step] = [self.start, self.stop, self.step].map(i128::from);
        ((stop - start + step - step.signum()) / step).max(0) as u64
    }

    pub fn item(&self, index: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }
}

impl Value {
    /// The value of an int or a bool.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Value::Int(number) => Some(number),
            Value::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Value::Float(number) => Some(number),
            _ => self.as_int().map(|number| number as f64),
        }
    }

    /// The reference, if the value is a str or a bytes object.
    pub fn as_reference(&self) -> Option<&Reference> {
        match self {
            Value::Str(reference) | Value::Bytes(reference) => Some(reference),
            _ => None,
        }
    }

    pub fn as_set_item(&self) -> Option<&SetItem> {
        let Value::Unknown(unknown) = self else { return None };
        if let UnknownValue::SetItem(item) = &**unknown { Some(item) } else { None }
    }

    pub fn as_partly_known_bytes(&self) -> Option<&[Option<u8>]> {
        let Value::Unknown(unknown) = self else { return None };
        if let UnknownValue::Bytes(bytes) = &**unknown { Some(bytes) } else { None }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Value::Unknown(_))
    }

    /// Converts an argument that must be a str. Any other type is refused.
    pub fn into_str(self) -> Result<Reference> {
        match self {
            Value::Str(s) => Ok(s),
            other => Err(other.wrong_argument_error()),
        }
    }

    /// Converts an argument that must be an int. Any other type is refused.
    pub fn to_int(&self) -> Result<i64> {
        self.as_int().ok_or_else(|| self.wrong_argument_error())
    }

    /// Python's message for a wrong argument varies with the function and the release, so the model
    /// refuses the call.
    pub fn wrong_argument_error(&self) -> Halt {
        if self.is_unknown() { Refusal::UnknownOperand } else { Refusal::Arguments }.into()
    }

    /// `len(value)`, for a type that has one.
    pub fn length(&self) -> Option<u64> {
        Some(match self {
            Value::Str(s) | Value::Bytes(s) => s.length() as u64,
            Value::List(items) | Value::Tuple(items) => items.get().len() as u64,
            Value::Dict(table) | Value::Set(table) | Value::View(table, _) => {
                table.get().len() as u64
            }
            Value::Range(range) => range.length(),
            other => other.as_partly_known_bytes()?.len() as u64,
        })
    }

    /// The truth value, as `bool(value)` returns it.
    pub fn truth(&self) -> Result<bool> {
        Ok(match self {
            Value::None => false,
            Value::Bool(truth) => *truth,
            Value::Int(number) => *number != 0,
            Value::Float(number) => *number != 0.0,
            Value::Unknown(_) => return Err(Refusal::UnknownBranch.into()),
            other => other.length() != Some(0),
        })
    }

    /// Whether every operator on this type is modelled. Only then can the model claim that an
    /// operation raises.
    pub fn is_fully_modelled(&self) -> bool {
        use Value::*;
        matches!(self, None | Bool(_) | Int(_) | Float(_) | Str(_) | Bytes(_))
            || matches!(self, List(_) | Tuple(_) | Dict(_) | Set(_) | Function(_) | Method(..))
    }

    /// Whether it is mutable, or may refer to a mutable object.
    pub fn may_be_mutable(&self) -> bool {
        use Value::*;
        !matches!(
            self,
            None | Bool(_) | Int(_) | Float(_) | Str(_) | Bytes(_) | Range(_) | Unknown(_)
        )
    }

    /// Whether the compiler could have created this value as a constant. A nested tuple is assumed
    /// to be a possible constant.
    pub fn may_be_constant(&self) -> bool {
        match self {
            Value::Tuple(items) => items
                .get()
                .iter()
                .all(|item| matches!(item, Value::Tuple(_)) || !item.may_be_mutable()),
            other => !other.may_be_mutable(),
        }
    }

    pub fn type_of(&self) -> Type {
        match self {
            Value::None => Type::None,
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Float(_) => Type::Float,
            Value::Str(_) => Type::Str,
            Value::Bytes(_) => Type::Bytes,
            Value::List(_) => Type::List,
            Value::Tuple(_) => Type::Tuple,
            Value::Dict(_) => Type::Dict,
            Value::Set(_) => Type::Set,
            Value::View(_, view) => Type::View(*view),
            Value::Range(_) => Type::Range,
            Value::Iterator(_) => Type::Iterator,
            Value::Function(_) => Type::Function,
            Value::Builtin(_) | Value::Method(..) => Type::Builtin,
            Value::UnboundMethod(..) => Type::UnboundMethod,
            Value::Module(_) => Type::Module,
            Value::StringIo(_) => Type::StringIo,
            Value::Timer(_) => Type::Timer,
            Value::Class(_) => Type::Class,
            Value::Exception(raised) => ExceptionClass::named(&raised.exception.class)
                .map_or(Type::Unknown, Type::Exception),
            Value::Unknown(unknown) => unknown.type_of(),
        }
    }

    pub fn type_name(&self) -> &'static str {
        self.type_of().name()
    }
}

impl From<UnknownValue> for Value {
    fn from(unknown: UnknownValue) -> Value {
        Value::Unknown(Rc::new(unknown))
    }
}

/// Converts a truth value that may depend on the process.
impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Value {
        truth.map_or_else(|| UnknownValue::like(Placeholder::Truth, Value::Bool(true)), Value::Bool)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.type_name())
    }
}
