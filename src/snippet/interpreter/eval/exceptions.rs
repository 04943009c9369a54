//! `raise`, `assert` and `try`.

use super::Flow;
use crate::Exception;
use crate::snippet::interpreter::halt::{Halt, Raised, Result, raise, unmodelled};
use crate::snippet::interpreter::library::{Arguments, is_subclass};
use crate::snippet::interpreter::syntax::{ExceptClause, Expression, Try};
use crate::snippet::interpreter::value::{Type, Value};
use crate::snippet::interpreter::vm::Vm;

impl Vm<'_> {
    pub(super) fn exception_to_raise(
        &mut self,
        exception: Option<&Expression>,
        cause: Option<&Expression>,
    ) -> Result<Raised> {
        let Some(exception) = exception else {
            return self
                .handling
                .last()
                .cloned()
                .ok_or_else(|| raise("RuntimeError", "No active exception to reraise"));
        };
        let exception = self.evaluate(exception)?;
        if let Some(cause) = cause
            && !matches!(self.evaluate(cause)?, Value::None | Value::Exception(_))
        {
            return Err(unmodelled("this cause of an exception"));
        }
        self.reach_line();
        match exception {
            Value::Exception(raised) => Ok((*raised).clone()),
            Value::Class(Type::Exception(class)) => self.new_exception(class, Arguments::default()),
            other => Err(super::wrong_types(
                &[&other],
                "exceptions must derive from BaseException".into(),
            )),
        }
    }

    pub(super) fn try_statement(&mut self, attempt: &Try) -> Result<Flow> {
        let outcome = match self.execute_block(&attempt.body) {
            Ok(Flow::Next) => self.execute_block(&attempt.otherwise),
            Err(Halt::Raised(raised)) => self.handle(raised, &attempt.handlers),
            other => other,
        };
        if let Err(Halt::Refused(_)) = outcome {
            return outcome;
        }
        let handled = self.handling.len();
        if let Err(Halt::Raised(raised)) = &outcome {
            self.handling.push((**raised).clone());
        }
        let finally = self.execute_block(&attempt.finally);
        self.handling.truncate(handled);
        match finally? {
            Flow::Next => outcome,
            jump => Ok(jump),
        }
    }

    fn handle(&mut self, raised: Box<Raised>, handlers: &[ExceptClause]) -> Result<Flow> {
        for handler in handlers {
            self.reach_line_of(handler.span);
            if let Some(classes) = &handler.classes
                && !catches(&self.evaluate(classes)?, &raised.exception)?
            {
                continue;
            }
            self.handling.push((*raised).clone());
            if let Some(variable) = &handler.variable {
                self.store(variable, Value::Exception(raised.into()));
            }
            let flow = self.execute_block(&handler.body);
            if let Some(variable) = &handler.variable {
                self.replace(variable, None);
            }
            self.handling.pop();
            return flow;
        }
        Err(Halt::Raised(raised))
    }

    pub(super) fn assert(&mut self, test: &Expression, message: Option<&Expression>) -> Result<()> {
        if self.test(test)? {
            return Ok(());
        }
        let mut raised = Raised {
            exception: Exception::new("AssertionError", ""),
            message: None,
            suggestion: None,
        };
        if let Some(message) = message {
            let value = self.evaluate(message)?;
            raised.exception.message = self.known_str(&value)?;
            raised.message = Some(value);
        }
        Err(Halt::Raised(Box::new(raised)))
    }
}

/// Whether `except classes:` takes this exception.
fn catches(classes: &Value, exception: &Exception) -> Result<bool> {
    let classes = match classes {
        Value::Tuple(classes) => classes.get().clone(),
        one => vec![one.clone()],
    };
    let mut is_caught = false;
    for class in classes {
        let Value::Class(Type::Exception(class)) = class else {
            return Err(unmodelled("catching this"));
        };
        is_caught |= is_subclass(&exception.class, class);
    }
    Ok(is_caught)
}
