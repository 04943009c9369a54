//! Operations on values that differ from run to run. Each is tried on an example of the value's
//! type, which shows whether Python would raise a `TypeError`, and what type the result has.

use crate::snippet::interpreter::event::Phase;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result};
use crate::snippet::interpreter::library::ctypes;
use crate::snippet::interpreter::value::{Part, Placeholder, Type, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;

/// The magnitude of the example of a hash or an address.
const LARGE_EXAMPLE: i64 = 1 << 30;

/// The result of an operation that has an unknown operand.
pub fn derive<const N: usize>(
    vm: &mut Vm,
    operands: [&Value; N],
    operation: impl FnOnce(&mut Vm, [Value; N]) -> Result<Value>,
) -> Result<Value> {
    derive_from_all(vm, &operands, |vm, examples| {
        operation(vm, examples.try_into().expect("each operand has one example"))
    })
}

pub fn derive_from_all(
    vm: &mut Vm,
    operands: &[&Value],
    operation: impl FnOnce(&mut Vm, Vec<Value>) -> Result<Value>,
) -> Result<Value> {
    let outcome = dry_run(vm, |vm| {
        let examples = operands.iter().map(|operand| example_of(vm, operand));
        let examples = examples.collect::<Result<_>>()?;
        Ok(operation(vm, examples))
    })?;
    let example = match outcome {
        Ok(result) => result,
        Err(Halt::Raised(raised))
            if matches!(&*raised.exception.class, "TypeError" | "AttributeError") =>
        {
            return Err(Halt::Raised(raised));
        }
        // Any other exception depends on the value, so Python may or may not raise it.
        Err(Halt::Raised(_)) => return Err(Refusal::UnknownBranch.into()),
        Err(refused) => return Err(refused),
    };
    // The result of arithmetic on a time is shown as a time too.
    let is_number = matches!(example.type_of(), Type::Int | Type::Float);
    let is_time = is_number && operands.iter().any(|operand| is_time(operand));
    let placeholder = if is_time { Placeholder::Time } else { Placeholder::Derived };
    Ok(UnknownValue::like(placeholder, example))
}

/// A number that was computed from unknown values may be zero, whatever its example is.
pub fn check_divisor(divisor: &Value) -> Result<()> {
    if is_computed_number(divisor) { Err(Refusal::UnknownBranch.into()) } else { Ok(()) }
}

/// Such a number may also be out of range, unless it is a remainder with a small enough divisor.
pub fn check_index(container: &Value, index: &Value) -> Result<()> {
    if let Value::Unknown(unknown) = index
        && let UnknownValue::Remainder { divisor } = **unknown
        && container.type_of() != Type::Dict
        && container.length().is_some_and(|length| divisor as u64 <= length)
    {
        return Ok(());
    }
    if is_computed_number(index) { Err(Refusal::UnknownBranch.into()) } else { Ok(()) }
}

fn is_computed_number(value: &Value) -> bool {
    let Value::Unknown(unknown) = value else { return false };
    matches!(unknown.type_of(), Type::Int | Type::Float | Type::Bool)
        && matches!(unknown.placeholder(), Placeholder::Derived | Placeholder::Truth)
}

/// Raises the exception that formatting a value of this type would raise, if any.
pub fn check_format<T>(
    vm: &mut Vm,
    value: &Value,
    write: impl FnOnce(&mut Vm, Value) -> Result<T>,
) -> Result<()> {
    dry_run(vm, |vm| {
        let example = example_of(vm, value)?;
        write(vm, example).map(drop)
    })
}

/// Runs `work` without emitting events.
pub fn dry_run<T>(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    let phase = std::mem::replace(&mut vm.phase, Phase::DryRun);
    let result = work(vm);
    vm.phase = phase;
    result
}

/// A known value of the same type. A list or a tuple may have unknown items.
fn example_of(vm: &mut Vm, value: &Value) -> Result<Value> {
    let unknown = match value {
        Value::Unknown(unknown) => unknown,
        Value::List(items) | Value::Tuple(items) if items.get().iter().any(Value::is_unknown) => {
            let items = items.get();
            let examples = items.iter().map(|item| vm.nested(|vm| example_of(vm, item)));
            let examples = examples.collect::<Result<_>>()?;
            return if let Value::List(_) = value {
                vm.new_list(examples)
            } else {
                vm.new_tuple(examples)
            };
        }
        known => return Ok(known.clone()),
    };
    match &**unknown {
        // Like the real values, these are large, and differ for different texts or addresses.
        UnknownValue::Hash(hash) => Ok(Value::Int(hash % LARGE_EXAMPLE)),
        UnknownValue::Id(id) => {
            Ok(Value::Int(LARGE_EXAMPLE + 16 * id.allocation_site.address.0 as i64))
        }
        UnknownValue::IdPlusOffset { id, offset } => {
            let address = example_of(vm, &Value::Unknown(id.clone()))?.to_int()?;
            Ok(Value::Int(address.saturating_add(*offset)))
        }
        UnknownValue::Remainder { divisor } => Ok(Value::Int(divisor - 1)),
        UnknownValue::Bytes(bytes) => {
            ctypes::partly_known(vm, bytes.iter().map(|byte| byte.or(Some(1))).collect())
        }
        UnknownValue::Plain { example: Some(example), .. } => {
            vm.nested(|vm| example_of(vm, example))
        }
        UnknownValue::SetItem(item) if item.has_uniform_type => Ok(item.value.clone()),
        UnknownValue::Text(parts) => {
            let text = parts.iter().flat_map(|part| match part {
                Part::Known(text) => &text[..],
                Part::Unknown(Placeholder::Time | Placeholder::Timing(_)) => {
                    &['1' as u32, '.' as u32, '5' as u32]
                }
                Part::Unknown(_) => &['1' as u32],
            });
            vm.str_from(&text.copied().collect::<Vec<_>>())
        }
        UnknownValue::Plain { .. } | UnknownValue::SetItem(_) => {
            Err(Refusal::UnknownOperand.into())
        }
    }
}

fn is_time(value: &Value) -> bool {
    let Value::Unknown(unknown) = value else { return false };
    matches!(unknown.placeholder(), Placeholder::Time | Placeholder::Timing(_))
}
