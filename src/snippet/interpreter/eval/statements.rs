//! Statements, and the flow of control.

use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, unmodelled, value_error};
use crate::snippet::interpreter::syntax::*;
use crate::snippet::interpreter::value::Value;
use crate::snippet::interpreter::vm::Vm;

/// How a statement ended.
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Vm<'_> {
    pub fn execute_block(&mut self, block: &[Statement]) -> Result<Flow> {
        for statement in block {
            match self.execute(statement)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    pub fn execute(&mut self, statement: &Statement) -> Result<Flow> {
        let flow = self.at(statement.span, |vm| vm.execute_kind(&statement.kind));
        if let Err(Halt::Raised(raised)) = &flow {
            self.report(Event::Raised { exception: &raised.exception, statement });
        }
        flow
    }

    fn execute_kind(&mut self, kind: &StatementKind) -> Result<Flow> {
        use StatementKind::{Break, Continue, Def, Pass, Return, Timeit};
        // Any other statement begins with an expression, which has a line of its own.
        if matches!(
            kind,
            StatementKind::Try(_)
                | StatementKind::Delete(_)
                | Def { .. }
                | Return(None)
                | StatementKind::Raise { exception: None, .. }
                | Timeit(_)
                | Break
                | Continue
                | Pass
        ) {
            self.reach_line();
        }
        match kind {
            StatementKind::Evaluate(expression) => drop(self.evaluate_bare(expression)?),
            StatementKind::Echo(expression) => {
                let value = self.evaluate_bare(expression)?;
                self.echo(value)?;
            }
            StatementKind::Assign { targets, value: expression } => {
                let value = self.evaluate(expression)?;
                if matches!(expression.kind, ExpressionKind::Variable(_))
                    && value.as_reference().is_some()
                {
                    self.report(Event::Aliased);
                }
                self.reach_line();
                for target in targets {
                    self.assign(target, value.clone())?;
                }
            }
            StatementKind::Annotated { assignment, annotation } => {
                self.execute_kind(assignment)?;
                self.evaluate_annotation(annotation)?;
            }
            StatementKind::Accumulate(sum) => self.at(sum.span, |vm| vm.accumulate(sum))?,
            StatementKind::AugmentedAssign { target, operator, value } => {
                self.augment(target, *operator, value)?;
            }
            StatementKind::Delete(targets) => {
                for target in targets {
                    self.delete(target)?;
                }
            }
            StatementKind::If { branches, otherwise } => {
                for branch in branches {
                    if self.test(&branch.test)? {
                        return self.execute_block(&branch.body);
                    }
                }
                return self.execute_block(otherwise);
            }
            StatementKind::While { test, watched, body, otherwise } => {
                let work_before = self.limits.work;
                let flow = self.in_loop(|vm| vm.while_loop(test, body));
                let flow = flow
                    .map_err(|halt| self.blame_loop(halt, test, watched.as_deref(), work_before))?;
                return self.after_loop(flow, otherwise);
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                let items = self.evaluate(iterable)?;
                let list = matches!(items, Value::List(_)).then(|| items.clone());
                let length_before = items.length();
                let flow = self
                    .in_loop(|vm| vm.at(iterable.span, |vm| vm.for_loop(target, items, body)))
                    .map_err(|halt| match (halt, list) {
                        (Halt::Refused(refusal), Some(list)) if list.length() > length_before => {
                            let Refusal::Limit(limit) = *refusal else {
                                return Halt::Refused(refusal);
                            };
                            self.span = iterable.span;
                            Refusal::GrowingList(limit).into()
                        }
                        (halt, _) => halt,
                    })?;
                return self.after_loop(flow, otherwise);
            }
            StatementKind::Try(attempt) => return self.try_statement(attempt),
            StatementKind::Assert { test, message } => self.assert(test, message.as_ref())?,
            StatementKind::Def { variable, code, defaults, annotations } => {
                let function = self.new_function(code, defaults)?;
                for annotation in annotations {
                    self.evaluate_annotation(annotation)?;
                }
                self.store(variable, function);
            }
            StatementKind::Return(None) => return Ok(Flow::Return(Value::None)),
            StatementKind::Return(Some(value)) => {
                let value = self.evaluate(value)?;
                self.reach_line();
                return Ok(Flow::Return(value));
            }
            StatementKind::Raise { exception, cause } => {
                let raised = self.exception_to_raise(exception.as_ref(), cause.as_ref())?;
                return Err(Halt::Raised(Box::new(raised)));
            }
            StatementKind::Unmodelled(what) => return Err(unmodelled(what)),
            StatementKind::Timeit(code) => self.timeit_magic(code)?,
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::Continue => return Ok(Flow::Continue),
            StatementKind::Pass | StatementKind::Declaration | StatementKind::Docstring(_) => {}
        }
        Ok(Flow::Next)
    }

    fn evaluate_bare(&mut self, expression: &Expression) -> Result<Value> {
        let value = self.evaluate(expression)?;
        self.report(Event::Discarded { expression, value: &value });
        Ok(value)
    }

    pub fn test(&mut self, condition: &Expression) -> Result<bool> {
        let value = self.evaluate(condition)?;
        self.at(condition.span, |_| value.truth())
    }

    /// What the prompt does with a value.
    fn echo(&mut self, value: Value) -> Result<()> {
        if matches!(value, Value::None) {
            return Ok(());
        }
        let parts = self.repr(&value)?;
        if self.snippet.is_at_prompt() {
            self.write(&parts)?;
            self.write_text("\n")?;
        } else {
            self.write_value(&parts)?;
        }
        self.report(Event::Printed(&value));
        self.output.last_echo = Some(value);
        Ok(())
    }

    fn in_loop(&mut self, run: impl FnOnce(&mut Self) -> Result<Flow>) -> Result<Flow> {
        self.report(Event::LoopStarted);
        let flow = run(self);
        self.report(Event::LoopEnded);
        flow
    }

    /// A loop's `else` runs unless `break` or `return` ended it.
    fn after_loop(&mut self, flow: Flow, otherwise: &[Statement]) -> Result<Flow> {
        match flow {
            Flow::Break => Ok(Flow::Next),
            Flow::Return(_) => Ok(flow),
            Flow::Next | Flow::Continue => self.execute_block(otherwise),
        }
    }

    fn while_loop(&mut self, test: &Expression, body: &[Statement]) -> Result<Flow> {
        let is_endless = test.constant_truth() == Some(true);
        let mut jumps_after_test = false;
        while is_endless && !self.rules().traces_every_line || self.test(test)? {
            if jumps_after_test {
                self.tracer.line = None;
            }
            let flow = self.execute_block(body)?;
            self.report(Event::TurnEnded);
            let ends_with_test = matches!(flow, Flow::Next) && !is_endless;
            jumps_after_test = ends_with_test && self.rules().repeats_while_test;
            if !jumps_after_test {
                self.tracer.line = None;
            }
            match flow {
                Flow::Break | Flow::Return(_) => return Ok(flow),
                // A turn that ends with the test jumps back in a way that doesn't count.
                _ if ends_with_test => {}
                _ => self.tick(),
            }
        }
        Ok(Flow::Next)
    }

    fn for_loop(&mut self, target: &Assignee, iterable: Value, body: &[Statement]) -> Result<Flow> {
        let iterator = self.iterate(iterable)?;
        loop {
            self.reach_line();
            let Some(item) = self.next(&iterator)? else { return Ok(Flow::Next) };
            self.assign(target, item)?;
            let flow = self.execute_block(body)?;
            self.report(Event::TurnEnded);
            self.tracer.line = None;
            if let Flow::Break | Flow::Return(_) = flow {
                return Ok(flow);
            }
            self.tick();
        }
    }

    /// Counts a call or a backward jump towards the running function's warm-up.
    pub fn tick(&self) {
        if let Some(frame) = self.frames.last() {
            frame.scope.ticks.update(|ticks| ticks.saturating_add(1));
        }
    }

    /// Names this loop as the cause, if the run reached a limit while in it.
    fn blame_loop(
        &mut self,
        halt: Halt,
        test: &Expression,
        watched: Option<&[Variable]>,
        work_before: u64,
    ) -> Halt {
        let Halt::Refused(refusal) = &halt else { return halt };
        let is_stuck = |variable: &Variable| {
            let is_shared = match variable.slot {
                Slot::Global(slot) => self.globals[slot].is_declared,
                Slot::Local(_) => false,
            };
            !is_shared && self.peek(variable).is_none_or(|value| !value.may_change())
        };
        let took_most = 2 * (self.limits.work - work_before) > self.limits.work;
        let blamed = match (&**refusal, watched) {
            (Refusal::Limit(_) | Refusal::TooLong, Some(watched))
                if watched.iter().all(is_stuck) =>
            {
                let names = watched.iter().filter(|it| self.peek(it).is_some());
                Refusal::Endless(names.map(|it| it.name.to_string()).collect())
            }
            (Refusal::Limit(limit), _) if took_most => Refusal::LongLoop(limit.clone()),
            _ => return halt,
        };
        self.span = test.span;
        blamed.into()
    }

    pub fn assign(&mut self, target: &Assignee, value: Value) -> Result<()> {
        match target {
            Assignee::Variable(variable) => self.store(variable, value),
            Assignee::Item { container, subscript } => {
                let container = self.evaluate(container)?;
                let selection = self.select(subscript)?;
                self.set_item(&container, selection, value)?;
            }
            Assignee::Unpack(targets) => {
                for (target, item) in targets.iter().zip(self.unpack(value, targets.len())?) {
                    self.assign(target, item)?;
                }
            }
        }
        Ok(())
    }

    pub fn unpack(&mut self, value: Value, wanted: usize) -> Result<Vec<Value>> {
        let known_count = match value {
            Value::List(_) | Value::Tuple(_) | Value::Dict(_) => value.length(),
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_) => {
                let message = format!("cannot unpack non-iterable {} object", value.type_name());
                return Err(super::wrong_types(&[&value], message));
            }
            _ => None,
        };
        let iterator = self.iterate(value)?;
        let mut items = Vec::new();
        while items.len() <= wanted
            && let Some(item) = self.next(&iterator)?
        {
            items.push(item);
        }
        if items.len() == wanted {
            return Ok(items);
        }
        Err(value_error(if items.len() < wanted {
            format!("not enough values to unpack (expected {wanted}, got {})", items.len())
        } else if let Some(got) = known_count
            && self.rules().unpack_error_counts
        {
            format!("too many values to unpack (expected {wanted}, got {got})")
        } else {
            format!("too many values to unpack (expected {wanted})")
        }))
    }

    fn augment(&mut self, target: &Assignee, operator: Operator, value: &Expression) -> Result<()> {
        match target {
            Assignee::Variable(variable) => {
                self.reach_line();
                let (left, right) = (self.load(variable)?, self.evaluate(value)?);
                let result = self.binary_in_place(operator, left, right)?;
                self.store(variable, result);
                Ok(())
            }
            Assignee::Item { container, subscript } => {
                let container = self.evaluate(container)?;
                let selection = self.select(subscript)?;
                let (left, right) = (self.get_item(&container, &selection)?, self.evaluate(value)?);
                let result = self.binary_in_place(operator, left, right)?;
                self.set_item(&container, selection, result)
            }
            Assignee::Unpack(_) => Err(unmodelled("this assignment")),
        }
    }

    fn delete(&mut self, target: &Assignee) -> Result<()> {
        match target {
            Assignee::Variable(variable) => {
                let value = self.replace(variable, None).ok_or_else(|| self.unbound(variable))?;
                if let Some(reference) = value.as_reference() {
                    self.report(Event::Deleted { is_freed: reference.object.count() == 1 });
                }
                Ok(())
            }
            Assignee::Item { container, subscript } => {
                let container = self.evaluate(container)?;
                let selection = self.select(subscript)?;
                self.delete_item(&container, selection)
            }
            Assignee::Unpack(targets) => targets.iter().try_for_each(|target| self.delete(target)),
        }
    }
}
