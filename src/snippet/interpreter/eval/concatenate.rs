//! `+` on two strings, and `s += t`, which may resize the string in place.

use super::arithmetic;
use super::expressions::evaluate;
use crate::cpython::memory::AllocationSite;
use crate::cpython::targets::Specialising;
use crate::cpython::{Appended, ResizeBlocker};
use crate::snippet::interpreter::Mode;
use crate::snippet::interpreter::event::{Event, NoResize};
use crate::snippet::interpreter::halt::Result;
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{AssignSum, Operator, Slot};
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::vm::Vm;

pub fn assign_sum(vm: &mut Vm, sum: &AssignSum) -> Result<()> {
    let (left, right) = (evaluate(vm, &sum.left)?, evaluate(vm, &sum.right)?);
    let result = match (left, right) {
        (Value::Str(left), Value::Str(right)) => append_to_variable(vm, sum, left, &right)?,
        (left, right) if sum.is_augmented => {
            arithmetic::binary_in_place(vm, Operator::Add, left, right)?
        }
        (left, right) => arithmetic::binary(vm, Operator::Add, left, right)?,
    };
    sum.has_run.set(true);
    vm.reach_line();
    vm.store(&sum.variable, result);
    Ok(())
}

/// If the next instruction stores to the variable, CPython may first release the variable's
/// reference.
fn append_to_variable(
    vm: &mut Vm,
    sum: &AssignSum,
    left: Reference,
    right: &Reference,
) -> Result<Value> {
    let held = vm.peek(&sum.variable);
    let holds_left = matches!(held, Some(Value::Str(held)) if held.is(&left));
    if !holds_left {
        let holds_right = matches!(vm.peek(&sum.variable), Some(Value::Str(it)) if it.is(right));
        let cause = if holds_right { NoResize::Prepend } else { NoResize::PlainAdd };
        return add_strings(vm, left, right, cause);
    }
    if !sum.has_run.get() && right.length() > 0 {
        vm.emit(Event::Rebinding { variable: &sum.variable, old: &left });
    }
    let no_resize = why_no_resize(vm, sum);
    vm.replace(&sum.variable, None);
    concatenate(vm, left, right, no_resize)
}

/// Why this `s += t` does not try to resize `s`.
fn why_no_resize(vm: &Vm, sum: &AssignSum) -> Option<NoResize> {
    let rules = vm.rules();
    if rules.any_add_may_resize {
        // At the prompt, another input's `global` statement is unknown to this one.
        let knows_declarations = !vm.frames.is_empty() || !vm.snippet.is_at_prompt();
        let is_declared =
            matches!(sum.variable.slot, Slot::Global(slot) if vm.globals[slot].is_declared);
        return (is_declared && knows_declarations).then_some(NoResize::DeclaredGlobal);
    }
    if !rules.appends_in_place {
        return Some(NoResize::NeverOnThisBuild);
    }
    let Slot::Local(slot) = sum.variable.slot else { return Some(NoResize::NotLocal) };
    let scope = &vm.frame().scope;
    let too_early = match rules.specialises {
        Specialising::Never => Some(NoResize::NeverOnThisBuild),
        Specialising::AfterWarmUp { ticks } => {
            (scope.ticks.get() < ticks).then_some(NoResize::NotSpecialised { ticks })
        }
        Specialising::FromSecondExecution => {
            (!sum.has_run.get()).then_some(NoResize::FirstExecution)
        }
    };
    if scope.locals[slot].is_captured {
        Some(NoResize::Captured)
    } else if sum.store_is_fused {
        Some(NoResize::FusedStore)
    } else {
        too_early.filter(|_| vm.snippet.mode != Mode::Function)
    }
}

/// Any other `left + right`. `no_resize` is why CPython cannot release `left` first.
pub fn add_strings(
    vm: &mut Vm,
    left: Reference,
    right: &Reference,
    no_resize: NoResize,
) -> Result<Value> {
    // An older release still tries to resize, and can do so if `left` has no other reference.
    let is_unshared = left.object.count() == 1 || no_resize == NoResize::PlainAdd;
    let tries = vm.rules().any_add_may_resize && is_unshared;
    concatenate(vm, left, right, (!tries).then_some(no_resize))
}

pub fn add_bytes(vm: &mut Vm, left: &Reference, right: &Reference) -> Result<Value> {
    let data = [left.object.get().data(), right.object.get().data()].concat();
    let sum = vm.python.new_bytes(&data)?;
    let result = vm.register_object(sum)?;
    vm.emit(Event::Concatenated {
        result: &result,
        operands: [left.object.class(), right.object.class()],
        bytes_written: data.len() as u64,
        how: Appended::Copied(ResizeBlocker::NotAttempted),
        no_resize: Some(NoResize::Bytes),
    });
    Ok(Value::Bytes(result))
}

fn concatenate(
    vm: &mut Vm,
    left: Reference,
    right: &Reference,
    no_resize: Option<NoResize>,
) -> Result<Value> {
    if left.length() == 0 {
        return Ok(vm.unchanged(right));
    } else if right.length() == 0 {
        return Ok(vm.unchanged(&left));
    }
    let before = left.allocation_site();
    // A string of unknown identity is usually one that the interpreter or an exception refers to.
    let _other_reference = before.has_unknown_identity.then(|| left.object.clone());
    let left_class = left.object.class();
    let was_unshared = left.object.count() == 1;
    let right_class = right.object.class();
    let (sum, how) = vm.python.add(left.object, &right.object, no_resize.is_none())?;
    let kind = sum.class().kind();
    let length = sum.length();
    let tail = kind * right.length();

    let new = vm.new_allocation_site();
    let (allocation_site, written) = match how {
        Appended::Resized { stays: Some(true) } => {
            (AllocationSite { address: before.address, ..new }, tail)
        }
        Appended::Resized { stays: None } => (new, tail),
        Appended::Resized { stays: Some(false) } => {
            (AllocationSite { moved_from: Some(before.address), ..new }, tail)
        }
        _ => (AllocationSite { moved_from: Some(before.address), ..new }, kind * length),
    };
    sum.set_allocation_site(allocation_site);
    sum.count_in(&vm.limits.memory);
    let result = Reference { object: sum, alias_chain: vm.new_alias_chain() };
    vm.emit(Event::Concatenated {
        result: &result,
        operands: [left_class, right_class],
        bytes_written: written as u64,
        how,
        no_resize,
    });

    // Where CPython copies, the model may reuse the bytes of the old string, which is less work.
    let is_reused = how == Appended::Copied(ResizeBlocker::NotAttempted)
        && was_unshared
        && left_class >= right_class;
    let is_new = matches!(how, Appended::Copied(_)) && !is_reused;
    let copying = if is_new {
        cost::LAZY_STRING + written / cost::BYTES_PER_UNIT
    } else {
        tail / cost::BYTES_PER_UNIT
    };
    let widened = if left_class.kind() < kind {
        length
    } else if right_class.kind() < kind {
        right.length()
    } else {
        0
    };
    vm.limits.spend(cost::CONCATENATION + copying + 2 * cost::CHARACTER * widened)?;
    Ok(Value::Str(result))
}
