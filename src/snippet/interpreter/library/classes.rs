//! `type`, `isinstance`, and the constructors of exceptions.

use super::{Arguments, repr};
use crate::Exception;
use crate::snippet::interpreter::halt::{Raised, Refusal, Result, unmodelled};
use crate::snippet::interpreter::value::{ExceptionClass, Type, Value};
use crate::snippet::interpreter::vm::Vm;

pub fn type_of(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.required()?.type_of() {
        Type::Unknown => Err(Refusal::UnknownBranch.into()),
        Type::Iterator
        | Type::Builtin
        | Type::UnboundMethod
        | Type::Module
        | Type::StringIo
        | Type::Timer => Err(unmodelled("the type of this value")),
        class => Ok(Value::Class(class)),
    }
}

pub fn isinstance(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let actual = arguments.required()?.type_of();
    let classes = match arguments.required()? {
        Value::Tuple(several) => several.get().clone(),
        one => vec![one],
    };
    for class in classes {
        let is_instance = match (actual, class) {
            (Type::Unknown, _) => return Err(Refusal::UnknownBranch.into()),
            (Type::Bool, Value::Class(Type::Int)) => true,
            (Type::Exception(actual), Value::Class(Type::Exception(class))) => {
                actual.is_subclass_of(class)
            }
            (_, Value::Class(class)) => actual == class,
            _ => return Err(Refusal::Arguments.into()),
        };
        if is_instance {
            return Ok(Value::Bool(true));
        }
    }
    Ok(Value::Bool(false))
}

/// `ValueError('message')`.
pub fn new_exception(
    vm: &mut Vm,
    class: ExceptionClass,
    mut arguments: Arguments,
) -> Result<Raised> {
    use ExceptionClass::{KeyError, UnicodeDecodeError, UnicodeEncodeError};
    let message = arguments.optional();
    if !arguments.are_all_taken() || matches!(class, UnicodeDecodeError | UnicodeEncodeError) {
        return Err(unmodelled(format!("this call of {}", class.name())));
    }
    let text = match &message {
        Some(key) if class == KeyError => repr::known_repr(vm, key)?,
        Some(message) => repr::known_str(vm, message)?,
        None => String::new(),
    };
    Ok(Raised { exception: Exception::new(class.name(), text), message, suggestion: None })
}
