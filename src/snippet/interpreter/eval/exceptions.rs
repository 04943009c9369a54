//! `raise`, `assert` and `try`.

use super::Flow;
use super::expressions::evaluate;
use super::statements::{evaluate_condition, execute_block};
use crate::Exception;
use crate::snippet::interpreter::halt::{Halt, Raised, Result, raise, unmodelled};
use crate::snippet::interpreter::library::{Arguments, classes, repr};
use crate::snippet::interpreter::syntax::{ExceptClause, Expression, Try};
use crate::snippet::interpreter::value::{ExceptionClass, Type, Value};
use crate::snippet::interpreter::vm::Vm;

pub(super) fn exception_to_raise(
    vm: &mut Vm,
    exception: Option<&Expression>,
    cause: Option<&Expression>,
) -> Result<Raised> {
    let Some(exception) = exception else {
        return vm
            .handling
            .last()
            .cloned()
            .ok_or_else(|| raise("RuntimeError", "No active exception to reraise"));
    };
    let exception = evaluate(vm, exception)?;
    if let Some(cause) = cause
        && !matches!(evaluate(vm, cause)?, Value::None | Value::Exception(_))
    {
        return Err(unmodelled("this cause of an exception"));
    }
    vm.reach_line();
    match exception {
        Value::Exception(raised) => Ok((*raised).clone()),
        Value::Class(Type::Exception(class)) => {
            classes::new_exception(vm, class, Arguments::default())
        }
        other => {
            Err(super::wrong_types(&[&other], "exceptions must derive from BaseException".into()))
        }
    }
}

pub(super) fn try_statement(vm: &mut Vm, statement: &Try) -> Result<Flow> {
    let outcome = match execute_block(vm, &statement.body) {
        Ok(Flow::Next) => execute_block(vm, &statement.otherwise),
        Err(Halt::Raised(raised)) => handle(vm, raised, &statement.handlers),
        other => other,
    };
    if let Err(Halt::Refused(_)) = outcome {
        return outcome;
    }
    let outer_count = vm.handling.len();
    if let Err(Halt::Raised(raised)) = &outcome {
        vm.handling.push((**raised).clone());
    }
    let finally = execute_block(vm, &statement.finally);
    vm.handling.truncate(outer_count);
    match finally? {
        Flow::Next => outcome,
        jump => Ok(jump),
    }
}

fn handle(vm: &mut Vm, raised: Box<Raised>, handlers: &[ExceptClause]) -> Result<Flow> {
    for handler in handlers {
        vm.reach_line_of(handler.span);
        if let Some(classes) = &handler.classes
            && !catches(&evaluate(vm, classes)?, &raised.exception)?
        {
            continue;
        }
        vm.handling.push((*raised).clone());
        if let Some(variable) = &handler.variable {
            vm.store(variable, Value::Exception(raised.into()));
        }
        let flow = execute_block(vm, &handler.body);
        if let Some(variable) = &handler.variable {
            vm.replace(variable, None);
        }
        vm.handling.pop();
        return flow;
    }
    Err(Halt::Raised(raised))
}

pub(super) fn assert_statement(
    vm: &mut Vm,
    test: &Expression,
    message: Option<&Expression>,
) -> Result<()> {
    if evaluate_condition(vm, test)? {
        return Ok(());
    }
    let mut raised =
        Raised { exception: Exception::new("AssertionError", ""), message: None, suggestion: None };
    if let Some(message) = message {
        let value = evaluate(vm, message)?;
        raised.exception.message = repr::known_str(vm, &value)?;
        raised.message = Some(value);
    }
    Err(Halt::Raised(Box::new(raised)))
}

/// Whether `except classes:` catches this exception.
fn catches(classes: &Value, exception: &Exception) -> Result<bool> {
    let classes = match classes {
        Value::Tuple(classes) => classes.get().clone(),
        one => vec![one.clone()],
    };
    let raised = ExceptionClass::named(&exception.class)
        .ok_or_else(|| unmodelled(format!("catching {}", exception.class)))?;
    let mut is_caught = false;
    for class in classes {
        let Value::Class(Type::Exception(class)) = class else {
            return Err(unmodelled("an except clause with this value"));
        };
        is_caught |= raised.is_subclass_of(class);
    }
    Ok(is_caught)
}
