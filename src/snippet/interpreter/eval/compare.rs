//! `==`, `<`, `in` and `is`. A result is `None` if it may differ from run to run.

use std::cmp::Ordering;
use std::rc::Rc;

use super::iterate::iterate;
use super::{iterate, unknown, wrong_types};
use crate::cpython::{Comparison, Equality};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, unmodelled};
use crate::snippet::interpreter::library::{dict, nan_in_a_container, search};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Order, Relation};
use crate::snippet::interpreter::value::{
    AddressRelation, Mapping, Sequence, UnknownValue, Value, ViewOf,
};
use crate::snippet::interpreter::vm::Vm;

pub fn compare(
    vm: &mut Vm,
    relation: Relation,
    left: &Value,
    right: &Value,
) -> Result<Option<bool>> {
    let is_negated = matches!(relation, Relation::NotEqual | Relation::IsNot | Relation::NotIn);
    let answer = match relation {
        Relation::Equal | Relation::NotEqual => equal_and_report(vm, left, right)?,
        Relation::Is | Relation::IsNot => is_identical(vm, left, right)?,
        Relation::In | Relation::NotIn => {
            let is_found = contains(vm, right, left)?;
            if is_found == Some(false) {
                vm.emit(Event::NotFound { wanted: left, container: right });
            }
            is_found
        }
        Relation::Order(order) => is_in_order(vm, order, left, right)?,
    };
    vm.emit(Event::Compared { relation, left, right });
    Ok(answer.map(|answer| answer != is_negated))
}

fn equal_and_report(vm: &mut Vm, left: &Value, right: &Value) -> Result<Option<bool>> {
    let answer = equal(vm, left, right)?;
    if answer == Some(false) {
        vm.emit(Event::Unequal { left, right });
    }
    Ok(answer)
}

pub fn equal(vm: &mut Vm, left: &Value, right: &Value) -> Result<Option<bool>> {
    vm.limits.spend(cost::STEP)?;
    Ok(Some(match (left, right) {
        (Value::Str(a), Value::Str(b)) | (Value::Bytes(a), Value::Bytes(b)) => {
            vm.limits.spend(a.length().min(b.length()) / cost::BYTES_PER_UNIT)?;
            Equality::of(&a.object, &b.object).is_equal()
        }
        (Value::Unknown(a), Value::Unknown(b)) => match (&**a, &**b) {
            (UnknownValue::Hash(a), UnknownValue::Hash(b)) => a == b,
            (UnknownValue::Id(a), UnknownValue::Id(b)) => {
                return Ok(AddressRelation::of(a, b).is_same());
            }
            _ => return Ok(None),
        },
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) => return Ok(None),
        (Value::None, Value::None) => true,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            if Rc::ptr_eq(a, b) || a.get().len() != b.get().len() {
                return Ok(Some(Rc::ptr_eq(a, b)));
            }
            return Ok(common_prefix(vm, a, b)?.map(|length| length == a.get().len()));
        }
        (Value::Dict(a), Value::Dict(b)) | (Value::Set(a), Value::Set(b)) => {
            return tables_are_equal(vm, a, b);
        }
        (Value::Class(a), Value::Class(b)) => a == b,
        (Value::Class(_), other) | (other, Value::Class(_)) if other.is_fully_modelled() => false,
        (Value::Function(a), Value::Function(b)) => Rc::ptr_eq(a, b),
        _ => {
            let is_method = matches!((left, right), (Value::Method(..), Value::Method(..)));
            if !left.is_fully_modelled() || !right.is_fully_modelled() || is_method {
                return Err(unmodelled(format!(
                    "== on {} and {}",
                    left.type_name(),
                    right.type_name()
                )));
            }
            compare_numbers(left, right) == Some(Ordering::Equal)
        }
    }))
}

/// Compares as a container does, which treats an object as equal to itself without calling `==`.
fn items_equal(vm: &mut Vm, left: &Value, right: &Value) -> Result<Option<bool>> {
    match (left, right) {
        (Value::Float(a), Value::Float(b)) if a.is_nan() && b.is_nan() => Err(nan_in_a_container()),
        _ => equal(vm, left, right),
    }
}

/// For an operation that cannot continue if the result is unknown.
pub fn is_equal(vm: &mut Vm, left: &Value, right: &Value) -> Result<bool> {
    items_equal(vm, left, right)?.ok_or_else(|| Refusal::UnknownOperand.into())
}

/// How many items at the start of both are equal.
fn common_prefix(vm: &mut Vm, a: &Sequence, b: &Sequence) -> Result<Option<usize>> {
    let (a, b) = (a.get(), b.get());
    for (index, (x, y)) in a.iter().zip(b.iter()).enumerate() {
        match vm.nested(|vm| items_equal(vm, x, y))? {
            Some(true) => {}
            Some(false) => return Ok(Some(index)),
            None => return Ok(None),
        }
    }
    Ok(Some(a.len().min(b.len())))
}

fn tables_are_equal(vm: &mut Vm, a: &Mapping, b: &Mapping) -> Result<Option<bool>> {
    if Rc::ptr_eq(a, b) || a.get().len() != b.get().len() {
        return Ok(Some(Rc::ptr_eq(a, b)));
    }
    let b = b.get();
    for (key, entry) in a.get().iter() {
        let Some(other) = b.get(key) else { return Ok(Some(false)) };
        let answer = vm.nested(|vm| items_equal(vm, &entry.value, &other.value))?;
        if answer != Some(true) {
            return Ok(answer);
        }
    }
    Ok(Some(true))
}

pub fn is_in_order(vm: &mut Vm, order: Order, left: &Value, right: &Value) -> Result<Option<bool>> {
    vm.limits.spend(cost::STEP)?;
    let ordering = match (left, right) {
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) => {
            unknown::derive(vm, [left, right], |vm, [a, b]| {
                is_in_order(vm, order, &a, &b).map(Value::from)
            })?;
            return Ok(None);
        }
        (Value::Str(a), Value::Str(b)) | (Value::Bytes(a), Value::Bytes(b)) => {
            vm.limits.spend(cost::STEP + 2 * cost::CHARACTER * a.length().min(b.length()))?;
            vm.emit(Event::Ordering { left: a, right: b });
            Comparison::of(&a.object, &b.object).ordering()
        }
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            let Some(index) = common_prefix(vm, a, b)? else { return Ok(None) };
            let (a, b) = (a.get(), b.get());
            match (a.get(index), b.get(index)) {
                (Some(x), Some(y)) => return vm.nested(|vm| is_in_order(vm, order, x, y)),
                _ => a.len().cmp(&b.len()),
            }
        }
        (Value::Set(a), Value::Set(b)) => {
            let (a, b) = (a.get(), b.get());
            vm.limits.spend(cost::LOOKUP * a.len())?;
            let shared = a.iter().filter(|(key, _)| b.contains_key(key)).count();
            return Ok(Some(
                shared == a.len().min(b.len()) && order.holds_for(a.len().cmp(&b.len())),
            ));
        }
        _ => {
            if left.as_float().is_some() && right.as_float().is_some() {
                return Ok(Some(
                    compare_numbers(left, right).is_some_and(|it| order.holds_for(it)),
                ));
            }
            let symbol = order.symbol();
            let a = left.type_name();
            let b = right.type_name();
            let message = format!("'{symbol}' not supported between instances of '{a}' and '{b}'");
            return Err(wrong_types(&[left, right], message));
        }
    };
    Ok(Some(order.holds_for(ordering)))
}

fn contains(vm: &mut Vm, container: &Value, item: &Value) -> Result<Option<bool>> {
    if container.is_unknown() || item.is_unknown() {
        if let Value::Iterator(_) = container {
            return Err(Refusal::UnknownBranch.into());
        }
        unknown::derive(vm, [container, item], |vm, [a, b]| contains(vm, &a, &b).map(Value::from))?;
        return Ok(None);
    }
    match (container, item) {
        (Value::Str(whole), Value::Str(part)) | (Value::Bytes(whole), Value::Bytes(part)) => {
            let whole = vm.text_of(whole)?;
            let part = vm.text_of(part)?;
            Ok(Some(!search::occurrences(&whole, &part, 1).is_empty()))
        }
        (Value::Str(_), _) => {
            let message =
                format!("'in <string>' requires string as left operand, not {}", item.type_name());
            Err(wrong_types(&[item], message))
        }
        (Value::Bytes(_), Value::Str(_)) => {
            Err(type_error("a bytes-like object is required, not 'str'"))
        }
        (Value::Bytes(_), Value::Int(0..=255)) => is_item_of(vm, container, item),
        (Value::Bytes(_), _) => Err(Refusal::Arguments.into()),
        (Value::Dict(table) | Value::View(table, ViewOf::Keys), _) => {
            let key = dict::dict_key(vm, item)?;
            Ok(Some(table.get().contains_key(&key)))
        }
        (Value::Set(table), _) => {
            let key = dict::set_key(vm, item)?;
            Ok(Some(table.get().contains_key(&key)))
        }
        (Value::Range(range), Value::Int(number)) => {
            let offset = i128::from(*number) - i128::from(range.start);
            let step = i128::from(range.step);
            Ok(Some(
                offset % step == 0 && (0..i128::from(range.length())).contains(&(offset / step)),
            ))
        }
        (
            Value::List(_)
            | Value::Tuple(_)
            | Value::View(..)
            | Value::Range(_)
            | Value::Iterator(_),
            _,
        ) => is_item_of(vm, container, item),
        _ => {
            let expected =
                if vm.rules().errors_are_reworded { "a container or iterable" } else { "iterable" };
            let message = format!("argument of type '{}' is not {expected}", container.type_name());
            Err(wrong_types(&[container], message))
        }
    }
}

fn is_item_of(vm: &mut Vm, items: &Value, wanted: &Value) -> Result<Option<bool>> {
    let iterator = iterate(vm, items.clone())?;
    let mut answer = Some(false);
    while let Some(item) = iterate::next(vm, &iterator)? {
        match items_equal(vm, &item, wanted)? {
            Some(true) => return Ok(Some(true)),
            Some(false) => {}
            None => answer = None,
        }
    }
    Ok(answer)
}

fn is_identical(vm: &mut Vm, left: &Value, right: &Value) -> Result<Option<bool>> {
    Ok(Some(match (left, right) {
        (Value::Str(a), Value::Str(b)) | (Value::Bytes(a), Value::Bytes(b)) => {
            vm.limits.spend(cost::CALL + a.length().min(b.length()) / cost::BYTES_PER_UNIT)?;
            return Ok(a.is_same_as(b));
        }
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) => return Ok(None),
        (Value::None, Value::None) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Class(a), Value::Class(b)) => a == b,
        (Value::List(a), Value::List(b)) => Rc::ptr_eq(a, b),
        (Value::Dict(a), Value::Dict(b)) | (Value::Set(a), Value::Set(b)) => Rc::ptr_eq(a, b),
        (Value::Tuple(a), Value::Tuple(b)) if Rc::ptr_eq(a, b) => true,
        // Every release keeps one object for each of these.
        (Value::Int(a @ -5..=256), Value::Int(b)) => a == b,
        _ => {
            if left.type_of() == right.type_of() && equal(vm, left, right)? != Some(false) {
                return Err(unmodelled(format!(
                    "is on two equal values of type {}",
                    left.type_name()
                )));
            }
            false
        }
    }))
}

/// Returns `None` unless both are numbers other than NaN.
fn compare_numbers(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.as_int(), right.as_int()) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        // A large int has more digits than a float can hold, and Python compares all of them.
        (Some(a), None) => Some(
            (a as f64)
                .partial_cmp(&right.as_float()?)?
                .then(i128::from(a).cmp(&(a as f64 as i128))),
        ),
        (None, Some(_)) => compare_numbers(right, left).map(Ordering::reverse),
        (None, None) => left.as_float()?.partial_cmp(&right.as_float()?),
    }
}
