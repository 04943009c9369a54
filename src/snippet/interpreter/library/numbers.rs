//! The built-in functions that make or convert numbers.

use super::argument_errors::index;
use super::arguments::{int_or, unless_none};
use super::{Arguments, repr};
use crate::snippet::interpreter::eval::{arithmetic, int_too_large, unknown, wrong_types};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, unmodelled, value_error};
use crate::snippet::interpreter::syntax::Operator;
use crate::snippet::interpreter::value::{Reference, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::code_points;
use crate::text::unicode::is_space;

pub fn int(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.optional().unwrap_or(Value::Int(0));
    let base = arguments.optional_named("base");
    match (value, base) {
        (Value::Str(s), base) => match int_or(base, 10)? {
            base @ (0 | 2..=36) => parse_int(vm, &s, base as u32),
            _ => Err(Refusal::Arguments.into()),
        },
        (Value::Float(number), None) => float_to_int(number.trunc()),
        (other @ (Value::None | Value::List(_) | Value::Tuple(_) | Value::Dict(_)), None) => {
            let number =
                if vm.rules().errors_say_real_number { "a real number" } else { "a number" };
            Err(type_error(format!(
                "int() argument must be a string, a bytes-like object or {number}, not '{}'",
                other.type_name()
            )))
        }
        (other, None) => other.to_int().map(Value::Int),
        (other, Some(_)) => Err(other.wrong_argument_error()),
    }
}

/// Python accepts the prefix of the base, and `_` between digits.
fn parse_int(vm: &mut Vm, s: &Reference, base: u32) -> Result<Value> {
    const MAX_TEXT_LENGTH: usize = 100;
    if s.length() > MAX_TEXT_LENGTH {
        return Err(unmodelled(format!("int() of more than {MAX_TEXT_LENGTH} characters")));
    }
    let text = as_ascii_number(vm, s)?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match (base, unsigned.split_at_checked(2)) {
        (0 | 2, Some(("0b", rest))) => (2, rest.strip_prefix('_').unwrap_or(rest)),
        (0 | 8, Some(("0o", rest))) => (8, rest.strip_prefix('_').unwrap_or(rest)),
        (0 | 16, Some(("0x", rest))) => (16, rest.strip_prefix('_').unwrap_or(rest)),
        // Base 0 reads the text as a literal, where only zero may start with 0.
        (0, _) if unsigned.starts_with('0') => (1, unsigned),
        (0, _) => (10, unsigned),
        _ => (base, unsigned),
    };
    let is_digit = |c: char| c.to_digit(36).is_some_and(|digit| digit < radix);
    if !digits.split('_').all(|group| !group.is_empty() && group.chars().all(is_digit)) {
        let given = repr::known_repr(vm, &Value::Str(s.clone()))?;
        let given: String = given.chars().take(200).collect();
        return Err(value_error(format!("invalid literal for int() with base {base}: {given}")));
    }
    let number =
        i64::from_str_radix(&digits.replace('_', ""), radix.max(2)).map_err(|_| int_too_large())?;
    Ok(Value::Int(if text.starts_with('-') { -number } else { number }))
}

fn float_to_int(number: f64) -> Result<Value> {
    if !number.is_finite() {
        Err(unmodelled("converting nan or inf to an int"))
    } else if number.abs() < i64::MAX as f64 {
        Ok(Value::Int(number as i64))
    } else {
        Err(int_too_large())
    }
}

pub fn format_in_base(
    vm: &mut Vm,
    arguments: &mut Arguments,
    write: fn(u64) -> String,
) -> Result<Value> {
    if let Some(Value::Unknown(unknown)) = arguments.positional.first()
        && let UnknownValue::Id(_) = **unknown
    {
        vm.emit(Event::Formatting(unknown));
        // It is still that address, so it keeps that placeholder.
        let text = UnknownValue::Text(unknown.parts());
        return arguments.required().map(|_| text.into());
    }
    let number = index(&arguments.required()?)?;
    let sign = if number < 0 { "-" } else { "" };
    vm.new_str(&code_points(&format!("{sign}{}", write(number.unsigned_abs()))))
}

/// A tie is rounded to the even neighbour.
pub fn round(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let number = arguments.required()?;
    let digits =
        unless_none(arguments.optional_named("ndigits")).map(|it| it.to_int()).transpose()?;
    match (&number, digits) {
        (Value::Float(number), None) => float_to_int(number.round_ties_even()),
        (Value::Float(number), Some(digits @ 0..=300)) => {
            let rounded = format!("{number:.*}", digits as usize);
            Ok(Value::Float(rounded.parse().unwrap_or(*number)))
        }
        (Value::Int(number), Some(digits @ -18..0)) => {
            let number = i128::from(*number);
            let unit = 10_i128.pow(digits.unsigned_abs() as u32);
            let quotient = number.div_euclid(unit);
            let rest = number.rem_euclid(unit);
            let rounds_up = 2 * rest > unit || 2 * rest == unit && quotient % 2 != 0;
            i64::try_from((quotient + i128::from(rounds_up)) * unit)
                .map(Value::Int)
                .map_err(|_| int_too_large())
        }
        (Value::Str(_), _) => Err(type_error("type str doesn't define __round__ method")),
        (_, None | Some(0..)) => number.to_int().map(Value::Int),
        _ => Err(number.wrong_argument_error()),
    }
}

pub fn float(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.optional().unwrap_or(Value::Int(0));
    if let Some(number) = value.as_float() {
        return Ok(Value::Float(number));
    }
    let Value::Str(s) = &value else {
        if let Value::Bytes(_) = value {
            return Err(Refusal::Arguments.into());
        }
        let number = if vm.rules().errors_say_real_number { "a real number" } else { "a number" };
        let message =
            format!("float() argument must be a string or {number}, not '{}'", value.type_name());
        return Err(wrong_types(&[&value], message));
    };
    let text = as_ascii_number(vm, s)?;
    let is_between_digits = |at: usize| {
        text[..at].ends_with(|c: char| c.is_ascii_digit())
            && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    match text.replace('_', "").parse() {
        Ok(number) if text.match_indices('_').all(|(at, _)| is_between_digits(at)) => {
            Ok(Value::Float(number))
        }
        // If the text is only white space, the message of older releases shows it stripped.
        _ if text.is_empty() && s.length() > 0 => Err(Refusal::Arguments.into()),
        _ => Err(value_error(format!(
            "could not convert string to float: {}",
            repr::known_repr(vm, &value)?
        ))),
    }
}

pub fn abs(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    match (&value, value.as_int()) {
        (Value::Float(number), _) => Ok(Value::Float(number.abs())),
        (_, Some(number)) => number.checked_abs().map(Value::Int).ok_or_else(int_too_large),
        _ => Err(wrong_types(
            &[&value],
            format!("bad operand type for abs(): '{}'", value.type_name()),
        )),
    }
}

pub fn divmod(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (left, right) = (arguments.required()?, arguments.required()?);
    unknown::check_divisor(&right)?;
    if left.as_float().is_none() || right.as_float().is_none() {
        let (first, second) = (left.type_name(), right.type_name());
        let message = format!("unsupported operand type(s) for divmod(): '{first}' and '{second}'");
        return Err(wrong_types(&[&left, &right], message));
    }
    if right.as_float() == Some(0.0) && left.as_int().and(right.as_int()).is_none() {
        return Err(Refusal::Arguments.into());
    }
    let quotient = arithmetic::binary(vm, Operator::FloorDivide, left.clone(), right.clone())?;
    let remainder = arithmetic::binary(vm, Operator::Modulo, left, right)?;
    vm.new_tuple(vec![quotient, remainder])
}

/// Python accepts the digits and the spaces of any script.
fn as_ascii_number(vm: &mut Vm, s: &Reference) -> Result<String> {
    let unicode = vm.rules().unicode;
    let to_ascii = |point: u32| match unicode.decimal(point) {
        Some(digit) => char::from(b'0' + digit as u8),
        None if is_space(point) && !(0x1c..=0x1f).contains(&point) => ' ',
        None => char::from_u32(point).unwrap_or('?').to_ascii_lowercase(),
    };
    let text: String = vm.text_of(s)?.into_iter().map(to_ascii).collect();
    Ok(text.trim_matches(' ').into())
}
