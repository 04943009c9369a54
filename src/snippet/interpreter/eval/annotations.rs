//! Type hints. The model never reads a hint's value, so it only checks whether evaluating it
//! raises.

use super::expressions::evaluate;
use crate::snippet::interpreter::halt::{Result, type_error, unmodelled};
use crate::snippet::interpreter::syntax::Annotation;
use crate::snippet::interpreter::value::{Type, Value};
use crate::snippet::interpreter::vm::Vm;

/// The kinds of value that `|` distinguishes in a hint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Class,
    Generic,
    None,
    Other,
}

pub fn evaluate_annotation(vm: &mut Vm, annotation: &Annotation) -> Result<Hint> {
    match annotation {
        Annotation::Plain(expression) => Ok(match evaluate(vm, expression)? {
            Value::Class(_) => Hint::Class,
            Value::None => Hint::None,
            _ => Hint::Other,
        }),
        Annotation::Generic { class, arguments } => {
            let class = evaluate(vm, class)?;
            for argument in arguments {
                evaluate_annotation(vm, argument)?;
            }
            subscript_class(vm, &class)
        }
        Annotation::Union { left, right } => {
            let left = evaluate_annotation(vm, left)?;
            let right = evaluate_annotation(vm, right)?;
            evaluate_union(vm, left, right)
        }
    }
}

fn subscript_class(vm: &Vm, class: &Value) -> Result<Hint> {
    let Value::Class(class) = class else { return Err(unmodelled("this annotation")) };
    let is_container =
        matches!(class, Type::List | Type::Tuple | Type::Dict | Type::Set | Type::Class);
    if is_container && vm.rules().builtins_are_generic {
        Ok(Hint::Generic)
    } else if vm.rules().errors_name_more {
        Err(type_error(format!("type '{}' is not subscriptable", class.name())))
    } else {
        Err(type_error("'type' object is not subscriptable"))
    }
}

fn evaluate_union(vm: &Vm, left: Hint, right: Hint) -> Result<Hint> {
    let name = |hint| match hint {
        Hint::Class => Ok("type"),
        Hint::Generic => Ok("types.GenericAlias"),
        Hint::None => Ok("NoneType"),
        Hint::Other => Err(unmodelled("this annotation")),
    };
    let message =
        format!("unsupported operand type(s) for |: '{}' and '{}'", name(left)?, name(right)?);
    if vm.rules().types_have_unions && (left, right) != (Hint::None, Hint::None) {
        return Ok(Hint::Generic);
    }
    Err(type_error(message))
}
