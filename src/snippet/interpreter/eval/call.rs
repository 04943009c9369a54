//! Calls: of the program's own functions, and of those in the library.

use std::rc::Rc;

use super::statements::Flow;
use super::wrong_types;
use crate::snippet::interpreter::event::{Event, Phase};
use crate::snippet::interpreter::frames::{Closure, Frame};
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, nearest, type_error, unmodelled};
use crate::snippet::interpreter::library::{Arguments, Builtin, constructor, forget_identity};
use crate::snippet::interpreter::limits::{MAX_CALLS, cost};
use crate::snippet::interpreter::syntax::{Argument, Expression, FunctionCode};
use crate::snippet::interpreter::value::{Type, Unknown, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::quote;
use crate::text::words::count;

#[derive(Clone)]
pub struct Function {
    pub code: Rc<FunctionCode>,
    /// For its last parameters.
    pub defaults: Vec<Value>,
    pub closure: Closure,
}

impl Vm<'_> {
    pub fn new_function(
        &mut self,
        code: &Rc<FunctionCode>,
        defaults: &[Expression],
    ) -> Result<Value> {
        let defaults = self.evaluate_all(defaults)?;
        let function =
            Function { code: code.clone(), defaults, closure: self.capture(&code.scope) };
        self.new_object(Some(function)).map(Value::Function)
    }

    pub fn evaluate_call(&mut self, function: &Expression, written: &[Argument]) -> Result<Value> {
        let function = self.evaluate(function)?;
        let mut arguments = Arguments::default();
        for argument in written {
            match argument {
                Argument::Positional(value) => {
                    arguments.positional.push_back(self.evaluate(value)?)
                }
                Argument::Keyword(name, value) => {
                    arguments.keywords.push((name.clone(), self.evaluate(value)?))
                }
                Argument::Spread(items) => {
                    let items = self.evaluate(items)?;
                    if items.length().is_none() && !matches!(items, Value::Iterator(_)) {
                        return Err(items.as_wrong_argument());
                    }
                    arguments.positional.extend(self.collect(items)?);
                }
            }
        }
        self.reach_line();
        self.call(function, arguments)
    }

    pub fn call(&mut self, function: Value, mut arguments: Arguments) -> Result<Value> {
        self.limits.spend(cost::CALL)?;
        match function {
            Value::Function(object) => {
                let function = object.get().clone().ok_or(Refusal::Arguments)?;
                self.call_function(&function, arguments)
            }
            Value::Builtin(builtin) => {
                self.check_count(builtin, None, &arguments)?;
                self.call_builtin(builtin, arguments)
            }
            Value::Class(Type::Exception(class)) => {
                Ok(Value::Exception(Rc::new(self.new_exception(class, arguments)?)))
            }
            Value::Class(class) => {
                let construct = constructor(class);
                let what = || unmodelled(format!("calling {}", class.name()));
                self.call_builtin(construct.ok_or_else(what)?, arguments)
            }
            Value::Method(method, receiver) => {
                self.check_count(method, Some(&receiver), &arguments)?;
                arguments.positional.push_front(Rc::unwrap_or_clone(receiver));
                self.call_builtin(method, arguments)
            }
            Value::Unknown(_) => {
                self.derive([&function], |vm, [it]| vm.call(it, Arguments::default()))
            }
            _ => Err(wrong_types(
                &[&function],
                format!("'{}' object is not callable", function.type_name()),
            )),
        }
    }

    fn call_builtin(&mut self, builtin: &Builtin, mut arguments: Arguments) -> Result<Value> {
        let may_be_unknown = |value: &Value| value.is_unknown() || value.may_change();
        let given = (!builtin.has_effects && arguments.values().any(may_be_unknown))
            .then(|| arguments.clone());
        self.report(Event::Calling { name: builtin.name, arguments: &arguments });
        let result = (builtin.run)(self, &mut arguments);
        let wrong_arguments = || unmodelled(format!("this call of {}", builtin.name));
        let Err(Halt::Refused(refusal)) = &result else {
            if !arguments.are_all_taken() {
                return Err(wrong_arguments());
            }
            return if builtin.has_verified_identity {
                result
            } else {
                forget_identity(self, result?)
            };
        };
        match (&**refusal, given) {
            (Refusal::Arguments, _) => Err(wrong_arguments()),
            (Refusal::UnknownOperand, Some(given)) if self.phase != Phase::Trying => {
                self.call_on_unknown(builtin, &given)
            }
            _ => result,
        }
    }

    /// A function that needs an unknown value gives an unknown result, if it changes nothing.
    fn call_on_unknown(&mut self, builtin: &Builtin, given: &Arguments) -> Result<Value> {
        let operands: Vec<&Value> = given.values().collect();
        for operand in &operands {
            if self.holds_mutable(operand)? {
                return Err(Refusal::UnknownOperand.into());
            }
        }
        // None of these can be gone through a second time, or in a known order.
        if operands
            .iter()
            .any(|it| matches!(it, Value::Iterator(_) | Value::Function(_) | Value::Set(_)))
        {
            return Ok(Unknown::derived(None));
        }
        self.derive_from_all(&operands, |vm, examples| {
            vm.call_builtin(builtin, given.with_values(examples))
        })
    }

    fn call_function(&mut self, function: &Function, mut arguments: Arguments) -> Result<Value> {
        let code = &function.code;
        if self.frames.len() >= MAX_CALLS {
            return Err(Refusal::Recursion.into());
        }
        self.limits.spend(cost::STEP * code.scope.locals.len())?;
        let kept_by_caller = if self.rules().calls_take_over_arguments {
            Vec::new()
        } else {
            arguments.values().cloned().collect()
        };
        let named = code.parameters.min(arguments.positional.len());
        let rest = code.takes_rest.then(|| arguments.positional.split_off(named));
        let mut values = self.bind(function, arguments)?;
        values.extend(rest.map(|rest| self.new_tuple(rest.into())).transpose()?);
        let frame = Frame::new(&code.scope, &function.closure, true);
        for (cell, value) in frame.cells.iter().zip(values) {
            cell.replace(Some(value));
        }

        let call = self.span;
        self.frames.push(frame);
        let callers_line = self.tracer.line.take();
        self.report(Event::Called);
        self.tick();
        let returned = self.execute_block(&code.body).map(|flow| match flow {
            Flow::Return(value) => Some(value),
            _ => None,
        });
        match &returned {
            Ok(value) => self.report(Event::Returned(value.as_ref())),
            Err(Halt::Raised(raised)) => {
                self.report(Event::Unwinding { exception: &raised.exception, call })
            }
            Err(Halt::Refused(_)) => {}
        }
        self.tracer.line = callers_line;
        let result = returned.map(Option::unwrap_or_default);
        self.frames.pop();
        drop(kept_by_caller);
        result
    }

    /// A value for each parameter, or the `TypeError` that Python has for this call.
    fn bind(&self, function: &Function, arguments: Arguments) -> Result<Vec<Value>> {
        let scope = &function.code.scope;
        let name =
            if self.rules().errors_qualify_functions { &scope.qualified_name } else { &scope.name };
        let parameters = &scope.locals[..function.code.parameters];
        let given = arguments.positional.len();
        let required = parameters.len() - function.defaults.len();

        let mut values: Vec<Option<Value>> = arguments.positional.into_iter().map(Some).collect();
        values.resize(parameters.len(), None);
        for (keyword, value) in arguments.keywords {
            let Some(position) = parameters.iter().position(|it| it.name == keyword) else {
                let is_close = nearest(&keyword, parameters.iter().map(|it| &*it.name)).is_some();
                if is_close && self.rules().errors_suggest_keywords {
                    return Err(unmodelled(format!(
                        "the message for the misspelt keyword {}",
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
            [most @ .., last] => format!("{}, and {last}", most.join(", ")),
        };
        let how_many = count(missing.len(), "required positional argument");
        Err(type_error(format!("{name}() missing {how_many}: {names}")))
    }
}
