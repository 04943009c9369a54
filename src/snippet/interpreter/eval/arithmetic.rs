//! The arithmetic operators, and the exceptions that they raise for unsupported types.

use super::power::power;
use super::{concatenate, iterate, unknown, wrong_types};
use crate::snippet::interpreter::event::{Construction, Event, NoResize};
use crate::snippet::interpreter::halt::{Halt, Result, raise, type_error, unmodelled, value_error};
use crate::snippet::interpreter::library::{forget_identity, list, percent, repr, set};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Operator, UnaryOperator};
use crate::snippet::interpreter::value::{Part, Type, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::check_length;

pub fn int_too_large() -> Halt {
    unmodelled("an int that does not fit in 64 bits")
}

pub fn unary(vm: &mut Vm, operator: UnaryOperator, operand: &Value) -> Result<Value> {
    match (operator, operand, operand.as_int()) {
        (_, Value::Unknown(_), _) => {
            unknown::derive(vm, [operand], |vm, [it]| unary(vm, operator, &it))
        }
        (UnaryOperator::Not, ..) => Ok(Value::Bool(!operand.truth()?)),
        (UnaryOperator::Minus, _, Some(number)) => {
            number.checked_neg().map(Value::Int).ok_or_else(int_too_large)
        }
        (UnaryOperator::Plus, _, Some(number)) => Ok(Value::Int(number)),
        (UnaryOperator::Invert, _, Some(number)) => Ok(Value::Int(!number)),
        (UnaryOperator::Minus, Value::Float(number), _) => Ok(Value::Float(-number)),
        (UnaryOperator::Plus, Value::Float(_), _) => Ok(operand.clone()),
        _ => {
            let symbol = match operator {
                UnaryOperator::Minus => '-',
                UnaryOperator::Plus => '+',
                _ => '~',
            };
            let message = format!("bad operand type for unary {symbol}: '{}'", operand.type_name());
            Err(wrong_types(&[operand], message))
        }
    }
}

pub fn binary(vm: &mut Vm, operator: Operator, left: Value, right: Value) -> Result<Value> {
    apply_operator(vm, operator, left, right, false)
}

/// Augmented assignment such as `left += right`, which changes a list or a set in place.
pub fn binary_in_place(
    vm: &mut Vm,
    operator: Operator,
    left: Value,
    right: Value,
) -> Result<Value> {
    match (&left, operator) {
        (Value::List(list), Operator::Add) => list::extend_from(vm, list, right)?,
        (Value::List(list), Operator::Multiply) => {
            let repeated = apply_operator(vm, operator, left.clone(), right, true)?;
            *list.edit() = iterate::collect(vm, repeated)?;
            vm.list_resized(list, |_, _| None)?;
        }
        (Value::Set(set), _) => {
            let Value::Set(result) = apply_operator(vm, operator, left.clone(), right, true)?
            else {
                return Err(unmodelled("this operation on a set"));
            };
            set.edit().replace(result.get().clone());
            vm.mapping_changed(set)?;
        }
        _ => return apply_operator(vm, operator, left, right, true),
    }
    Ok(left)
}

fn apply_operator(
    vm: &mut Vm,
    operator: Operator,
    left: Value,
    right: Value,
    is_in_place: bool,
) -> Result<Value> {
    use Operator::{Add, BitAnd, BitOr, BitXor, Modulo, Multiply};
    // An int with a negative exponent is converted to a float.
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
        && (operator != Operator::Power || b >= 0)
    {
        let result = int_operation(vm, operator, a, b)?;
        let keeps_bools = matches!(
            (operator, &left, &right),
            (BitAnd | BitOr | BitXor, Value::Bool(_), Value::Bool(_))
        );
        return Ok(if keeps_bools { Value::Bool(result.truth()?) } else { result });
    }
    if let (Some(a), Some(b)) = (left.as_float(), right.as_float()) {
        if operator == Operator::Power {
            vm.limits.spend(cost::FLOAT_POWER)?;
            return power(a, b);
        }
        if let Some(result) = float_operation(vm, operator, a, b) {
            return result.map(Value::Float);
        }
    }
    vm.emit(Event::Operating { operator, left: &left, right: &right });
    match (operator, left, right) {
        (Add, Value::Str(left), Value::Str(right)) => {
            let no_resize = if is_in_place { NoResize::ContainerItem } else { NoResize::PlainAdd };
            concatenate::add_strings(vm, left, &right, no_resize)
        }
        (Modulo, Value::Str(template), values) => percent::percent_format(vm, &template, &values),
        (_, left, right) if left.is_unknown() || right.is_unknown() => {
            unknown_operation(vm, operator, &left, &right, is_in_place)
        }
        (Add, left, right) if is_sequence(&left) => add_sequences(vm, &left, &right),
        (Multiply, sequence, times) | (Multiply, times, sequence) if is_sequence(&sequence) => {
            repeat(vm, &sequence, &times)
        }
        (_, Value::Set(left), Value::Set(right)) => {
            set::apply_operator(vm, operator, &left, &right)
        }
        (Modulo, Value::Bytes(_), _) => Err(unmodelled("% on bytes")),
        (BitOr, Value::Dict(_), _) | (BitOr, _, Value::Dict(_)) => Err(unmodelled("| on a dict")),
        (_, left, right) => {
            let symbol = match (operator, is_in_place) {
                (Operator::Power, true) => return Err(unmodelled("**= on these types")),
                (Operator::Power, false) => "** or pow()".into(),
                (_, true) => format!("{}=", operator.symbol()),
                (_, false) => operator.symbol().to_string(),
            };
            let (a, b) = (left.type_name(), right.type_name());
            let message = format!("unsupported operand type(s) for {symbol}: '{a}' and '{b}'");
            Err(wrong_types(&[&left, &right], message))
        }
    }
}

fn int_operation(vm: &Vm, operator: Operator, a: i64, b: i64) -> Result<Value> {
    /// A float can represent every integer up to this one.
    const MAX_EXACT_INT: u64 = 1 << 53;
    let result = match operator {
        Operator::Divide if b == 0 => return Err(zero_division_error(vm, "division by zero")),
        Operator::Modulo if b == 0 && vm.rules().modulo_error_is_its_own => {
            return Err(zero_division_error(vm, "integer modulo by zero"));
        }
        Operator::FloorDivide | Operator::Modulo if b == 0 => {
            return Err(zero_division_error(vm, "integer division or modulo by zero"));
        }
        Operator::ShiftLeft | Operator::ShiftRight if b < 0 => {
            return Err(value_error("negative shift count"));
        }
        Operator::Divide if a.unsigned_abs().max(b.unsigned_abs()) > MAX_EXACT_INT => {
            return Err(unmodelled("/ on an int above 2**53"));
        }
        Operator::Divide => return Ok(Value::Float(a as f64 / b as f64)),
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        // Python rounds a quotient down, so a remainder has the sign of the divisor.
        Operator::FloorDivide => {
            a.checked_div(b).map(|it| it - i64::from(a % b != 0 && (a < 0) != (b < 0)))
        }
        Operator::Modulo => {
            a.checked_rem(b).map(|it| if it != 0 && (it < 0) != (b < 0) { it + b } else { it })
        }
        // A power of -1, 0 or 1 depends only on whether the exponent is zero, odd or even.
        Operator::Power if (-1..=1).contains(&a) => Some(a.pow(b.min(2 + b % 2) as u32)),
        Operator::Power => u32::try_from(b).ok().and_then(|exponent| a.checked_pow(exponent)),
        Operator::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).ok(),
        Operator::ShiftRight => Some(a >> b.min(63)),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
    };
    result.map(Value::Int).ok_or_else(int_too_large)
}

/// Returns `None` for `**` and for an operator that floats don't have.
fn float_operation(vm: &Vm, operator: Operator, a: f64, b: f64) -> Option<Result<f64>> {
    let remainder = match a % b {
        0.0 => 0.0_f64.copysign(b),
        rest if (rest < 0.0) != (b < 0.0) => rest + b,
        rest => rest,
    };
    Some(match operator {
        Operator::Divide if b == 0.0 => Err(zero_division_error(vm, "float division by zero")),
        Operator::FloorDivide | Operator::Modulo if b == 0.0 => Err(unmodelled("// and % by 0.0")),
        Operator::Add => Ok(a + b),
        Operator::Subtract => Ok(a - b),
        Operator::Multiply => Ok(a * b),
        Operator::Divide => Ok(a / b),
        Operator::FloorDivide => {
            let is_adjusted = a % b != 0.0 && (a % b < 0.0) != (b < 0.0);
            let quotient = (a - a % b) / b - f64::from(u8::from(is_adjusted));
            let floor = quotient.floor();
            Ok((floor + f64::from(u8::from(quotient - floor > 0.5))).copysign(a / b))
        }
        Operator::Modulo => Ok(remainder),
        _ => return None,
    })
}

fn zero_division_error(vm: &Vm, older_message: &str) -> Halt {
    let is_reworded = vm.rules().errors_are_reworded;
    raise("ZeroDivisionError", if is_reworded { "division by zero" } else { older_message })
}

fn unknown_operation(
    vm: &mut Vm,
    operator: Operator,
    left: &Value,
    right: &Value,
    is_in_place: bool,
) -> Result<Value> {
    if left.may_be_mutable() || right.may_be_mutable() {
        return Err(wrong_types(&[left, right], String::new()));
    }
    if let (Operator::Add, Value::Unknown(address), Value::Int(addend)) = (operator, left, right) {
        match &**address {
            UnknownValue::Id(_) => {
                return Ok(
                    UnknownValue::IdPlusOffset { id: address.clone(), offset: *addend }.into()
                );
            }
            UnknownValue::IdPlusOffset { id, offset } => {
                return Ok(UnknownValue::IdPlusOffset {
                    id: id.clone(),
                    offset: offset.saturating_add(*addend),
                }
                .into());
            }
            _ => {}
        }
    }
    if (operator, left.type_of(), right.type_of()) == (Operator::Add, Type::Str, Type::Str) {
        let parts: Vec<Part> = [repr::str_parts(vm, left)?, repr::str_parts(vm, right)?].concat();
        return repr::text_value(vm, parts);
    }
    if let (Operator::Modulo, Type::Int, &Value::Int(divisor @ 1..)) =
        (operator, left.type_of(), right)
    {
        return Ok(UnknownValue::Remainder { divisor }.into());
    }
    let is_division =
        matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Modulo);
    if is_division && left.type_of() != Type::Str {
        unknown::check_divisor(right)?;
    }
    unknown::derive(vm, [left, right], |vm, [a, b]| apply_operator(vm, operator, a, b, is_in_place))
}

fn add_sequences(vm: &mut Vm, left: &Value, right: &Value) -> Result<Value> {
    if !right.is_fully_modelled() {
        return Err(wrong_types(&[left, right], String::new()));
    }
    match (left, right) {
        (Value::Bytes(a), Value::Bytes(b)) if a.length() == 0 => Ok(vm.unchanged(b)),
        (Value::Bytes(a), Value::Bytes(b)) if b.length() == 0 => Ok(vm.unchanged(a)),
        (Value::Bytes(a), Value::Bytes(b)) => concatenate::add_bytes(vm, a, b),
        (Value::List(a), Value::List(b)) => vm.new_list([&a.get()[..], &b.get()[..]].concat()),
        (Value::Tuple(a), Value::Tuple(_)) if a.get().is_empty() => Ok(right.clone()),
        (Value::Tuple(_), Value::Tuple(b)) if b.get().is_empty() => Ok(left.clone()),
        (Value::Tuple(a), Value::Tuple(b)) => vm.new_tuple([&a.get()[..], &b.get()[..]].concat()),
        (Value::Bytes(_), _) => {
            Err(type_error(format!("can't concat {} to bytes", right.type_name())))
        }
        _ => Err(cannot_concatenate(left.type_name(), right.type_name())),
    }
}

fn repeat(vm: &mut Vm, sequence: &Value, times: &Value) -> Result<Value> {
    let Some(times) = times.as_int() else {
        let message = format!("can't multiply sequence by non-int of type '{}'", times.type_name());
        return Err(wrong_types(&[times], message));
    };
    let times = as_ssize(vm, times)?;
    let length = sequence.length().unwrap_or(0) as usize;
    let total = length.saturating_mul(usize::try_from(times.max(0)).unwrap_or(usize::MAX));
    match sequence {
        Value::Str(s) | Value::Bytes(s) if times == 1 => Ok(vm.unchanged(s)),
        Value::Bytes(bytes) if length == 0 => Ok(vm.unchanged(bytes)),
        Value::Str(s) => {
            let repeated = vm.python.repeat(&s.object, times)?;
            vm.limits.spend(2 * cost::CHARACTER * total)?;
            vm.register_built(repeated, &Construction::Repeated)
        }
        Value::Bytes(bytes) => {
            check_length(total)?;
            let repeated =
                vm.python.new_bytes(&bytes.object.get().data().repeat(total / length))?;
            let repeated = vm.register_result(repeated)?;
            // CPython creates an empty bytes that is not the singleton, and the model cannot.
            if total == 0 { forget_identity(vm, repeated) } else { Ok(repeated) }
        }
        Value::Tuple(_) if times == 1 => Ok(sequence.clone()),
        _ => {
            vm.check_list_fits(total)?;
            let items = iterate::collect(vm, sequence.clone())?
                .iter()
                .cycle()
                .take(total)
                .cloned()
                .collect();
            if let Value::List(_) = sequence { vm.new_list(items) } else { vm.new_tuple(items) }
        }
    }
}

/// Checks that a number fits a `Py_ssize_t`.
pub fn as_ssize(vm: &Vm, number: i64) -> Result<i64> {
    if i128::from(number).abs() > vm.python.target.ssize_max() {
        return Err(unmodelled("an index or a count that does not fit a Py_ssize_t"));
    }
    Ok(number)
}

fn is_sequence(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::Bytes(_) | Value::List(_) | Value::Tuple(_))
}

fn cannot_concatenate(left: &str, right: &str) -> Halt {
    type_error(format!("can only concatenate {left} (not \"{right}\") to {left}"))
}
