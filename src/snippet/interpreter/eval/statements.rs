//! Executes statements.

use super::annotations::evaluate_annotation;
use super::expressions::evaluate;
use super::iterate::iterate;
use super::{arithmetic, call, concatenate, exceptions, iterate, subscript};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, unmodelled, value_error};
use crate::snippet::interpreter::library::repr::repr;
use crate::snippet::interpreter::library::timeit;
use crate::snippet::interpreter::output;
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

pub fn execute_block(vm: &mut Vm, block: &[Statement]) -> Result<Flow> {
    for statement in block {
        match execute(vm, statement)? {
            Flow::Next => {}
            jump => return Ok(jump),
        }
    }
    Ok(Flow::Next)
}

pub fn execute(vm: &mut Vm, statement: &Statement) -> Result<Flow> {
    let flow = vm.at(statement.span, |vm| execute_kind(vm, &statement.kind));
    if let Err(Halt::Raised(raised)) = &flow {
        vm.python.log_unknown_calls();
        vm.emit(Event::Raised { exception: &raised.exception, statement });
    }
    flow
}

fn execute_kind(vm: &mut Vm, kind: &StatementKind) -> Result<Flow> {
    use StatementKind::{Break, Continue, Def, Pass, Return, Timeit};
    // Any other statement emits its `Line` event when it evaluates its first expression.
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
        vm.reach_line();
    }
    match kind {
        StatementKind::Evaluate(expression) => drop(evaluate_statement_expression(vm, expression)?),
        StatementKind::Echo(expression) => {
            let value = evaluate_statement_expression(vm, expression)?;
            echo(vm, value)?;
        }
        StatementKind::Assign { targets, value: expression } => {
            let value = evaluate(vm, expression)?;
            if matches!(expression.kind, ExpressionKind::Variable(_))
                && value.as_reference().is_some()
            {
                vm.emit(Event::Aliased);
            }
            vm.reach_line();
            for target in targets {
                assign(vm, target, value.clone())?;
            }
        }
        StatementKind::Annotated { assignment, annotation } => {
            execute_kind(vm, assignment)?;
            evaluate_annotation(vm, annotation)?;
        }
        StatementKind::AssignSum(sum) => vm.at(sum.span, |vm| concatenate::assign_sum(vm, sum))?,
        StatementKind::AugmentedAssign { target, operator, value } => {
            augmented_assign(vm, target, *operator, value)?;
        }
        StatementKind::Delete(targets) => {
            for target in targets {
                delete(vm, target)?;
            }
        }
        StatementKind::If { branches, otherwise } => {
            for branch in branches {
                if evaluate_condition(vm, &branch.test)? {
                    return execute_block(vm, &branch.body);
                }
            }
            return execute_block(vm, otherwise);
        }
        StatementKind::While { test, condition_variables, body, otherwise } => {
            let work_before = vm.limits.work;
            let flow = in_loop(vm, |vm| while_loop(vm, test, body));
            let flow = flow.map_err(|halt| {
                attribute_limit_to_loop(vm, halt, test, condition_variables.as_deref(), work_before)
            })?;
            return run_loop_else(vm, flow, otherwise);
        }
        StatementKind::For { target, iterable, body, otherwise } => {
            let items = evaluate(vm, iterable)?;
            let list_length = items.length().filter(|_| matches!(items, Value::List(_)));
            let mut iterations = 0;
            let flow = in_loop(vm, |vm| {
                vm.at(iterable.span, |vm| for_loop(vm, target, items, body, &mut iterations))
            });
            let flow = flow.map_err(|halt| match list_length {
                Some(length) if iterations > length => attribute_limit_to_list(vm, halt, iterable),
                _ => halt,
            })?;
            return run_loop_else(vm, flow, otherwise);
        }
        StatementKind::Try(statement) => return exceptions::try_statement(vm, statement),
        StatementKind::Assert { test, message } => {
            exceptions::assert_statement(vm, test, message.as_ref())?
        }
        StatementKind::Def { variable, code, defaults, annotations } => {
            let function = call::new_function(vm, code, defaults)?;
            for annotation in annotations {
                evaluate_annotation(vm, annotation)?;
            }
            vm.store(variable, function);
        }
        StatementKind::Return(None) => return Ok(Flow::Return(Value::None)),
        StatementKind::Return(Some(value)) => {
            let value = evaluate(vm, value)?;
            vm.reach_line();
            return Ok(Flow::Return(value));
        }
        StatementKind::Raise { exception, cause } => {
            let raised = exceptions::exception_to_raise(vm, exception.as_ref(), cause.as_ref())?;
            return Err(Halt::Raised(Box::new(raised)));
        }
        StatementKind::Unmodelled(what) => return Err(unmodelled(what)),
        StatementKind::Timeit(code) => timeit::run_magic(vm, code)?,
        StatementKind::Break => return Ok(Flow::Break),
        StatementKind::Continue => return Ok(Flow::Continue),
        StatementKind::Pass | StatementKind::Declaration | StatementKind::Docstring(_) => {}
    }
    Ok(Flow::Next)
}

fn evaluate_statement_expression(vm: &mut Vm, expression: &Expression) -> Result<Value> {
    let value = evaluate(vm, expression)?;
    vm.emit(Event::Discarded { expression, value: &value });
    Ok(value)
}

pub fn evaluate_condition(vm: &mut Vm, condition: &Expression) -> Result<bool> {
    let value = evaluate(vm, condition)?;
    vm.at(condition.span, |_| value.truth())
}

/// Shows a value, as `sys.displayhook` does.
fn echo(vm: &mut Vm, value: Value) -> Result<()> {
    if matches!(value, Value::None) {
        return Ok(());
    }
    let parts = repr(vm, &value)?;
    if vm.snippet.is_at_prompt() {
        output::write(vm, &parts)?;
        output::write_text(vm, "\n")?;
    } else {
        output::write_value(vm, &parts)?;
    }
    vm.emit(Event::Printed(&value));
    vm.output.last_echo = Some(value);
    Ok(())
}

fn in_loop(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> Result<Flow>) -> Result<Flow> {
    vm.emit(Event::LoopStarted);
    let flow = run(vm);
    vm.emit(Event::LoopEnded);
    flow
}

/// A loop's `else` runs unless `break` or `return` ended it.
fn run_loop_else(vm: &mut Vm, flow: Flow, otherwise: &[Statement]) -> Result<Flow> {
    match flow {
        Flow::Break => Ok(Flow::Next),
        Flow::Return(_) => Ok(flow),
        Flow::Next | Flow::Continue => execute_block(vm, otherwise),
    }
}

fn while_loop(vm: &mut Vm, test: &Expression, body: &[Statement]) -> Result<Flow> {
    let is_infinite = test.constant_truth() == Some(true);
    let mut jumps_after_test = false;
    while is_infinite && !vm.rules().traces_every_line || evaluate_condition(vm, test)? {
        if jumps_after_test {
            vm.tracer.line = None;
        }
        let flow = execute_block(vm, body)?;
        vm.emit(Event::IterationEnded);
        let ends_with_test = matches!(flow, Flow::Next) && !is_infinite;
        jumps_after_test = ends_with_test && vm.rules().repeats_while_test;
        if !jumps_after_test {
            vm.tracer.line = None;
        }
        match flow {
            Flow::Break | Flow::Return(_) => return Ok(flow),
            // An iteration that ends with the test uses a conditional jump, which does not count
            // towards the warm-up.
            _ if ends_with_test => {}
            _ => count_warm_up_tick(vm),
        }
    }
    Ok(Flow::Next)
}

fn for_loop(
    vm: &mut Vm,
    target: &AssignTarget,
    iterable: Value,
    body: &[Statement],
    iterations: &mut u64,
) -> Result<Flow> {
    let iterator = iterate(vm, iterable)?;
    loop {
        vm.reach_line();
        let Some(item) = iterate::next(vm, &iterator)? else { return Ok(Flow::Next) };
        *iterations += 1;
        assign(vm, target, item)?;
        let flow = execute_block(vm, body)?;
        vm.emit(Event::IterationEnded);
        vm.tracer.line = None;
        if let Flow::Break | Flow::Return(_) = flow {
            return Ok(flow);
        }
        count_warm_up_tick(vm);
    }
}

/// Counts a call or a backward jump towards the running function's warm-up.
pub fn count_warm_up_tick(vm: &Vm) {
    if let Some(frame) = vm.frames.last() {
        frame.scope.ticks.update(|ticks| ticks.saturating_add(1));
    }
}

/// The loop has reached items that were added to its list after it started. If the run reached a
/// limit there, returns a refusal that names the list as the cause.
fn attribute_limit_to_list(vm: &mut Vm, halt: Halt, iterable: &Expression) -> Halt {
    let Halt::Refused(refusal) = &halt else { return halt };
    let Refusal::Limit(limit) = &**refusal else { return halt };
    vm.span = iterable.span;
    Refusal::GrowingList(limit.clone()).into()
}

/// If the run reached a limit in this loop, returns a refusal that names the loop as the cause.
fn attribute_limit_to_loop(
    vm: &mut Vm,
    halt: Halt,
    test: &Expression,
    condition_variables: Option<&[Variable]>,
    work_before: u64,
) -> Halt {
    let Halt::Refused(refusal) = &halt else { return halt };
    let cannot_change = |variable: &Variable| {
        let is_shared = match variable.slot {
            Slot::Global(slot) => vm.globals[slot].is_declared,
            Slot::Local(_) => false,
        };
        !is_shared && vm.peek(variable).is_none_or(|value| !value.may_be_mutable())
    };
    let did_most_work = 2 * (vm.limits.work - work_before) > vm.limits.work;
    let cause = match (&**refusal, condition_variables) {
        (Refusal::Limit(_) | Refusal::TooLong, Some(condition_variables))
            if condition_variables.iter().all(cannot_change) =>
        {
            let names = condition_variables.iter().filter(|it| vm.peek(it).is_some());
            Refusal::InfiniteLoop(names.map(|it| it.name.to_string()).collect())
        }
        (Refusal::Limit(limit), _) if did_most_work => Refusal::LongLoop(limit.clone()),
        _ => return halt,
    };
    vm.span = test.span;
    cause.into()
}

pub fn assign(vm: &mut Vm, target: &AssignTarget, value: Value) -> Result<()> {
    match target {
        AssignTarget::Variable(variable) => vm.store(variable, value),
        AssignTarget::Item { container, subscript } => {
            let container = evaluate(vm, container)?;
            let selection = subscript::select(vm, subscript)?;
            subscript::set_item(vm, &container, selection, value)?;
        }
        AssignTarget::Unpack(targets) => {
            for (target, item) in targets.iter().zip(unpack(vm, value, targets.len())?) {
                assign(vm, target, item)?;
            }
        }
    }
    Ok(())
}

pub fn unpack(vm: &mut Vm, value: Value, expected: usize) -> Result<Vec<Value>> {
    let known_count = match value {
        Value::List(_) | Value::Tuple(_) | Value::Dict(_) => value.length(),
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_) => {
            let message = format!("cannot unpack non-iterable {} object", value.type_name());
            return Err(super::wrong_types(&[&value], message));
        }
        _ => None,
    };
    let iterator = iterate(vm, value)?;
    let mut items = Vec::new();
    while items.len() <= expected
        && let Some(item) = iterate::next(vm, &iterator)?
    {
        items.push(item);
    }
    if items.len() == expected {
        return Ok(items);
    }
    Err(value_error(if items.len() < expected {
        format!("not enough values to unpack (expected {expected}, got {})", items.len())
    } else if let Some(got) = known_count
        && vm.rules().unpack_error_counts
    {
        format!("too many values to unpack (expected {expected}, got {got})")
    } else {
        format!("too many values to unpack (expected {expected})")
    }))
}

fn augmented_assign(
    vm: &mut Vm,
    target: &AssignTarget,
    operator: Operator,
    value: &Expression,
) -> Result<()> {
    match target {
        AssignTarget::Variable(variable) => {
            vm.reach_line();
            let (left, right) = (vm.load(variable)?, evaluate(vm, value)?);
            let result = arithmetic::binary_in_place(vm, operator, left, right)?;
            vm.store(variable, result);
            Ok(())
        }
        AssignTarget::Item { container, subscript } => {
            let container = evaluate(vm, container)?;
            let selection = subscript::select(vm, subscript)?;
            let (left, right) =
                (subscript::get_item(vm, &container, &selection)?, evaluate(vm, value)?);
            let result = arithmetic::binary_in_place(vm, operator, left, right)?;
            subscript::set_item(vm, &container, selection, result)
        }
        AssignTarget::Unpack(_) => Err(unmodelled("this assignment")),
    }
}

fn delete(vm: &mut Vm, target: &AssignTarget) -> Result<()> {
    match target {
        AssignTarget::Variable(variable) => {
            let value = vm.replace(variable, None).ok_or_else(|| vm.unbound(variable))?;
            if let Some(reference) = value.as_reference() {
                vm.emit(Event::Deleted { is_freed: reference.object.count() == 1 });
            }
            Ok(())
        }
        AssignTarget::Item { container, subscript } => {
            let container = evaluate(vm, container)?;
            let selection = subscript::select(vm, subscript)?;
            subscript::delete_item(vm, &container, selection)
        }
        AssignTarget::Unpack(targets) => targets.iter().try_for_each(|target| delete(vm, target)),
    }
}
