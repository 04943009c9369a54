//! Python's messages for common mistakes in arguments. The model refuses any other invalid call,
//! because the message varies by function and by release.

use super::{Arguments, Builtin};
use crate::snippet::interpreter::eval::wrong_types;
use crate::snippet::interpreter::halt::{Halt, Result, type_error};
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::vm::Vm;

/// Checks the argument count of `list.insert`, and of some functions that take exactly one argument
/// or none. `receiver` is `self` in a method call, and is the first of the arguments.
pub fn check_argument_count(
    vm: &Vm,
    builtin: &Builtin,
    receiver: Option<&Value>,
    arguments: &Arguments,
) -> Result<()> {
    let name = builtin.name;
    let given = arguments.positional.len() - usize::from(receiver.is_some());
    if let (Some(Value::List(_)), "insert", true) = (receiver, name, arguments.keywords.is_empty())
        && given != 2
    {
        return Err(type_error(format!("insert expected 2 arguments, got {given}")));
    }
    let expected = match (receiver, name) {
        (None, "len" | "ord" | "chr" | "repr" | "ascii" | "id" | "hash" | "bin") => 1,
        (Some(Value::Str(_)), "join") | (Some(Value::List(_)), "append" | "extend" | "remove") => 1,
        (Some(Value::Set(_)), "add") => 1,
        (Some(Value::Str(_)), _) if super::str_case::METHODS.iter().any(|it| it.name == name) => 0,
        _ => return Ok(()),
    };
    if given == expected || !arguments.keywords.is_empty() {
        return Ok(());
    }
    let owner = match receiver {
        Some(receiver) if vm.rules().errors_qualify_methods => {
            format!("{}.", receiver.type_name())
        }
        _ => String::new(),
    };
    let takes = if expected == 0 { "no arguments" } else { "exactly one argument" };
    Err(type_error(format!("{owner}{name}() takes {takes} ({given} given)")))
}

/// An argument for a parameter that C declares as a plain integer.
pub fn c_int(vm: &Vm, value: Value) -> Result<i64> {
    match (&value, vm.rules().c_ints_need_index) {
        (Value::Float(_), false) => Err(type_error("integer argument expected, got float")),
        _ => index(&value),
    }
}

/// `operator.index(value)`.
pub fn index(value: &Value) -> Result<i64> {
    let message = || format!("'{}' object cannot be interpreted as an integer", value.type_name());
    value.as_int().ok_or_else(|| wrong_types(&[value], message()))
}

/// An argument that must be a str. The error message is `message_prefix` and the actual type.
pub fn require_str(value: Value, message_prefix: &str) -> Result<Reference> {
    match value {
        Value::Str(s) => Ok(s),
        // Some messages say None and others NoneType.
        Value::None => Err(value.wrong_argument_error()),
        other => Err(wrong_type(&other, message_prefix)),
    }
}

pub fn wrong_type(value: &Value, message_prefix: &str) -> Halt {
    wrong_types(&[value], format!("{message_prefix} {}", value.type_name()))
}
