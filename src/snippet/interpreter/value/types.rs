//! The types that a value can have.

use super::{ExceptionClass, ViewOf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    List,
    Tuple,
    Dict,
    Set,
    View(ViewOf),
    Range,
    /// Python has many iterator types, which the model does not distinguish.
    Iterator,
    Function,
    Builtin,
    UnboundMethod,
    Module,
    StringIo,
    Timer,
    Class,
    Exception(ExceptionClass),
    /// A type that the model does not know.
    Unknown,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Type::None => "NoneType",
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Str => "str",
            Type::Bytes => "bytes",
            Type::List => "list",
            Type::Tuple => "tuple",
            Type::Dict => "dict",
            Type::Set => "set",
            Type::View(ViewOf::Keys) => "dict_keys",
            Type::View(ViewOf::Values) => "dict_values",
            Type::View(ViewOf::Items) => "dict_items",
            Type::Range => "range",
            Type::Iterator => "iterator",
            Type::Function => "function",
            Type::Builtin => "builtin_function_or_method",
            Type::UnboundMethod => "method_descriptor",
            Type::Module => "module",
            Type::StringIo => "StringIO",
            Type::Timer => "Timer",
            Type::Class => "type",
            Type::Exception(class) => class.name(),
            Type::Unknown => "unknown value",
        }
    }
}
