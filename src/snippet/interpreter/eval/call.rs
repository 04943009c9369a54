//! Calls of the program's functions and of built-in functions.

use std::rc::Rc;

use super::expressions::{evaluate, evaluate_all};
use super::statements::{Flow, execute_block};
use super::{iterate, statements, subscript, unknown, wrong_types};
use crate::snippet::interpreter::event::{Event, Phase};
use crate::snippet::interpreter::frames::{Closure, Frame};
use crate::snippet::interpreter::halt::{
    Halt, Refusal, Result, closest_name, type_error, unmodelled,
};
use crate::snippet::interpreter::library::{
    Arguments, Builtin, argument_errors, classes, constructor, forget_identity, method_of,
};
use crate::snippet::interpreter::limits::{MAX_CALLS, cost};
use crate::snippet::interpreter::syntax::{Argument, Expression, ExpressionKind, FunctionCode};
use crate::snippet::interpreter::value::{Type, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::words::count;
use crate::text::{Span, quote};

#[derive(Clone)]
pub struct Function {
    pub code: Rc<FunctionCode>,
    /// The default values of its last parameters.
    pub defaults: Vec<Value>,
    pub closure: Closure,
}

pub fn new_function(
    vm: &mut Vm,
    code: &Rc<FunctionCode>,
    defaults: &[Expression],
) -> Result<Value> {
    let defaults = evaluate_all(vm, defaults)?;
    let function = Function { code: code.clone(), defaults, closure: vm.capture(&code.scope) };
    vm.new_object(Some(function)).map(Value::Function)
}

pub fn evaluate_call(
    vm: &mut Vm,
    function: &Expression,
    expressions: &[Argument],
    location: Span,
) -> Result<Value> {
    let mut arguments = Arguments::default();
    if let Some((method, receiver)) = load_method(vm, function) {
        vm.limits.spend(2 * cost::STEP + cost::CALL)?;
        arguments.positional.push(receiver);
        evaluate_arguments(vm, expressions, &mut arguments)?;
        return call_method(vm, method, &mut arguments);
    }
    let function = evaluate(vm, function)?;
    evaluate_arguments(vm, expressions, &mut arguments)?;
    vm.reach_line_of(location);
    call(vm, function, arguments)
}

/// Like `LOAD_METHOD`, finds the method and the receiver of a call such as `items.append(x)` without
/// creating a bound method. An explanation needs the location of each expression, so it does not
/// use this.
fn load_method(vm: &Vm, function: &Expression) -> Option<(&'static Builtin, Value)> {
    if !vm.snippet.explains
        && let ExpressionKind::Attribute { object, name, .. } = &function.kind
        && let ExpressionKind::Variable(variable) = &object.kind
    {
        let receiver = vm.peek(variable)?;
        return Some((method_of(vm, &receiver, name)?, receiver));
    }
    None
}

fn evaluate_arguments(
    vm: &mut Vm,
    expressions: &[Argument],
    arguments: &mut Arguments,
) -> Result<()> {
    for argument in expressions {
        match argument {
            Argument::Positional(value) => arguments.positional.push(evaluate(vm, value)?),
            Argument::Keyword(name, value) => {
                arguments.keywords.push((name.clone(), evaluate(vm, value)?))
            }
            Argument::Starred(items) => {
                let items = evaluate(vm, items)?;
                if items.length().is_none() && !matches!(items, Value::Iterator(_)) {
                    return Err(items.wrong_argument_error());
                }
                arguments.positional.extend(iterate::collect(vm, items)?);
            }
        }
    }
    Ok(())
}

pub fn call(vm: &mut Vm, function: Value, mut arguments: Arguments) -> Result<Value> {
    vm.limits.spend(cost::CALL)?;
    match function {
        Value::Function(object) => {
            let function = object.get().clone().ok_or(Refusal::Arguments)?;
            call_function(vm, &function, arguments)
        }
        Value::Builtin(builtin) => {
            argument_errors::check_argument_count(vm, builtin, None, &arguments)?;
            call_builtin(vm, builtin, &mut arguments)
        }
        Value::Class(Type::Exception(class)) => {
            Ok(Value::Exception(Rc::new(classes::new_exception(vm, class, arguments)?)))
        }
        Value::Class(class) => {
            let construct = constructor(class);
            let what = || unmodelled(format!("calling {}", class.name()));
            call_builtin(vm, construct.ok_or_else(what)?, &mut arguments)
        }
        Value::UnboundMethod(method, class) => {
            let receiver = arguments.positional.first().ok_or(Refusal::Arguments)?;
            if receiver.type_of() != class && receiver.type_of() != Type::Unknown {
                return Err(Refusal::Arguments.into());
            }
            call_builtin(vm, method, &mut arguments)
        }
        Value::Method(method, receiver) => {
            arguments.positional.insert(0, Rc::unwrap_or_clone(receiver));
            call_method(vm, method, &mut arguments)
        }
        Value::Unknown(_) => {
            unknown::derive(vm, [&function], |vm, [it]| call(vm, it, Arguments::default()))
        }
        _ => Err(wrong_types(
            &[&function],
            format!("'{}' object is not callable", function.type_name()),
        )),
    }
}

/// The receiver is the first of the arguments.
fn call_method(vm: &mut Vm, method: &Builtin, arguments: &mut Arguments) -> Result<Value> {
    argument_errors::check_argument_count(vm, method, arguments.positional.first(), arguments)?;
    call_builtin(vm, method, arguments)
}

fn call_builtin(vm: &mut Vm, builtin: &Builtin, arguments: &mut Arguments) -> Result<Value> {
    let may_be_unknown = |value: &Value| value.is_unknown() || value.may_be_mutable();
    let given =
        (!builtin.has_effects && arguments.values().any(may_be_unknown)).then(|| arguments.clone());
    vm.emit(Event::Calling { name: builtin.name, arguments });
    let result = (builtin.run)(vm, arguments);
    let wrong_arguments = || unmodelled(format!("this call of {}", builtin.name));
    let Err(Halt::Refused(refusal)) = &result else {
        if !arguments.are_all_taken() {
            return Err(wrong_arguments());
        }
        let is_verified = builtin.has_verified_identity || matches!(result, Ok(Value::None));
        return if is_verified { result } else { forget_identity(vm, result?) };
    };
    match (&**refusal, given) {
        (Refusal::Arguments, _) => Err(wrong_arguments()),
        (Refusal::UnknownOperand, Some(given)) if vm.phase != Phase::DryRun => {
            call_on_unknown(vm, builtin, &given)
        }
        _ => result,
    }
}

/// A function without side effects returns an unknown result if it needs an unknown argument.
fn call_on_unknown(vm: &mut Vm, builtin: &Builtin, given: &Arguments) -> Result<Value> {
    let operands: Vec<&Value> = given.values().collect();
    for operand in &operands {
        if subscript::holds_mutable(vm, operand)? {
            return Err(Refusal::UnknownOperand.into());
        }
    }
    // These cannot be iterated a second time, or have no known order.
    if operands
        .iter()
        .any(|it| matches!(it, Value::Iterator(_) | Value::Function(_) | Value::Set(_)))
    {
        return Ok(UnknownValue::derived(None));
    }
    unknown::derive_from_all(vm, &operands, |vm, examples| {
        call_builtin(vm, builtin, &mut given.with_values(examples))
    })
}

fn call_function(vm: &mut Vm, function: &Function, mut arguments: Arguments) -> Result<Value> {
    let code = &function.code;
    if vm.frames.len() >= MAX_CALLS {
        return Err(Refusal::Recursion.into());
    }
    vm.limits.spend(cost::STEP * code.scope.locals.len())?;
    let kept_by_caller = if vm.rules().calls_take_over_arguments {
        Vec::new()
    } else {
        arguments.values().cloned().collect()
    };
    let named_count = code.parameters.min(arguments.positional.len());
    let rest = code.has_varargs.then(|| arguments.positional.drain(named_count..).collect());
    let mut values = bind(vm, function, arguments)?;
    values.extend(rest.map(|rest| vm.new_tuple(rest)).transpose()?);
    let frame = Frame::new(&code.scope, &function.closure, true);
    for (cell, value) in frame.cells.iter().zip(values) {
        cell.replace(Some(value));
    }

    let call = vm.span;
    vm.frames.push(frame);
    let callers_line = vm.tracer.line.take();
    vm.emit(Event::Called);
    statements::count_warm_up_tick(vm);
    let returned = execute_block(vm, &code.body).map(|flow| match flow {
        Flow::Return(value) => Some(value),
        _ => None,
    });
    match &returned {
        Ok(value) => vm.emit(Event::Returned(value.as_ref())),
        Err(Halt::Raised(raised)) => {
            vm.emit(Event::Unwinding { exception: &raised.exception, call })
        }
        Err(Halt::Refused(_)) => {}
    }
    vm.tracer.line = callers_line;
    let result = returned.map(Option::unwrap_or_default);
    vm.frames.pop();
    drop(kept_by_caller);
    result
}

/// Returns a value for each parameter, or the `TypeError` that Python raises for this call.
fn bind(vm: &Vm, function: &Function, arguments: Arguments) -> Result<Vec<Value>> {
    let scope = &function.code.scope;
    let name =
        if vm.rules().errors_qualify_functions { &scope.qualified_name } else { &scope.name };
    let parameters = &scope.locals[..function.code.parameters];
    let given = arguments.positional.len();
    let required = parameters.len() - function.defaults.len();

    let mut values: Vec<Option<Value>> = arguments.positional.into_iter().map(Some).collect();
    values.resize(parameters.len(), None);
    for (keyword, value) in arguments.keywords {
        let Some(position) = parameters.iter().position(|it| it.name == keyword) else {
            let is_close = closest_name(&keyword, parameters.iter().map(|it| &*it.name)).is_some();
            if is_close && vm.rules().errors_suggest_keywords {
                return Err(unmodelled(format!(
                    "the message for the misspelled keyword {}",
                    quote(&keyword)
                )));
            }
            return Err(type_error(format!(
                "{name}() got an unexpected keyword argument '{keyword}'"
            )));
        };
        if values[position].replace(value).is_some() {
            return Err(type_error(format!(
                "{name}() got multiple values for argument '{keyword}'"
            )));
        }
    }
    if given > parameters.len() {
        let takes = match function.defaults.len() {
            0 => count(required, "positional argument"),
            _ => format!("from {required} to {} positional arguments", parameters.len()),
        };
        let verb = if given == 1 { "was" } else { "were" };
        return Err(type_error(format!("{name}() takes {takes} but {given} {verb} given")));
    }
    for (value, default) in values[required..].iter_mut().zip(&function.defaults) {
        value.get_or_insert_with(|| default.clone());
    }
    let missing = parameters.iter().zip(&values).filter(|(_, value)| value.is_none());
    let missing: Vec<String> =
        missing.map(|(parameter, _)| format!("'{}'", parameter.name)).collect();
    let names = match &missing[..] {
        [] => return Ok(values.into_iter().flatten().collect()),
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [others @ .., last] => format!("{}, and {last}", others.join(", ")),
    };
    let counted = count(missing.len(), "required positional argument");
    Err(type_error(format!("{name}() missing {counted}: {names}")))
}
