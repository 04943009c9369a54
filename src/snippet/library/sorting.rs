//! `sorted`, `min`, `max` and `sum`. They move references, and never copy a string.

use super::Arguments;
use super::arguments::{int_or, unless_none};
use crate::snippet::halt::{Refusal, Result, type_error, value_error};
use crate::snippet::syntax::{Operator, Order};
use crate::snippet::value::{Unknown, Value};
use crate::snippet::vm::Vm;

#[derive(Clone)]
struct Keyed {
    key: Value,
    item: Value,
    /// It came from a set, so that its place among equal keys is unknown.
    is_unordered: bool,
}

pub fn sorted(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let items = vm.collect(arguments.required()?)?;
    let items = sort(vm, items, arguments)?;
    vm.new_list(items)
}

/// A stable sort, with the arguments `key` and `reverse`.
pub fn sort(vm: &mut Vm, items: Vec<Value>, arguments: &mut Arguments) -> Result<Vec<Value>> {
    let (key, is_reversed) =
        (arguments.keyword("key"), int_or(arguments.keyword("reverse"), 0)? != 0);
    let mut keyed = with_keys(vm, items, key)?;
    if is_reversed {
        keyed.reverse();
    }
    // CPython meets two types that can't be compared in this order, which its message shows.
    for pair in keyed.windows(2) {
        is_before(vm, Order::Less, &pair[1], &pair[0])?;
    }
    let mut keyed = merge_sort(vm, &keyed)?;
    if is_reversed {
        keyed.reverse();
    }
    Ok(keyed.into_iter().map(|it| it.item).collect())
}

/// The standard sort can't stop when a comparison raises or reaches a limit.
fn merge_sort(vm: &mut Vm, items: &[Keyed]) -> Result<Vec<Keyed>> {
    if items.len() <= 1 {
        return Ok(items.into());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut left = merge_sort(vm, left)?.into_iter().peekable();
    let mut right = merge_sort(vm, right)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(items.len());
    while let (Some(earlier), Some(later)) = (left.peek(), right.peek()) {
        let side = if is_before(vm, Order::Less, later, earlier)? { &mut right } else { &mut left };
        merged.extend(side.next());
    }
    merged.extend(left.chain(right));
    Ok(merged)
}

fn is_before(vm: &mut Vm, order: Order, a: &Keyed, b: &Keyed) -> Result<bool> {
    if a.is_unordered && vm.is_equal(&a.key, &b.key)? || matches!(a.key, Value::Set(_)) {
        return Err(Refusal::UnknownOperand.into());
    }
    vm.is_in_order(order, &a.key, &b.key)?.ok_or_else(|| Refusal::UnknownOperand.into())
}

fn with_keys(vm: &mut Vm, items: Vec<Value>, key: Option<Value>) -> Result<Vec<Keyed>> {
    let known = all_of_a_set(&items);
    let (is_unordered, function) = (known.is_some(), unless_none(key));
    let mut keyed = Vec::new();
    for item in known.unwrap_or(items) {
        let key = match &function {
            Some(function) => vm.call(function.clone(), Arguments::of([item.clone()]))?,
            None => item.clone(),
        };
        keyed.push(Keyed { key, item, is_unordered });
    }
    Ok(keyed)
}

/// If these are all the items of one pass over a set, they are known, though their order is not.
pub fn all_of_a_set(items: &[Value]) -> Option<Vec<Value>> {
    let mut first_pass = None;
    let mut known = Vec::new();
    for (position, item) in items.iter().enumerate() {
        let Value::Unknown(unknown) = item else { return None };
        let Unknown::SetItem { pass, index, length, stand_in } = &**unknown else { return None };
        if *first_pass.get_or_insert(*pass) != *pass || *index != position || *length != items.len()
        {
            return None;
        }
        known.push(stand_in.clone());
    }
    Some(known)
}

/// `min` with `Order::Less`, and `max` with `Order::Greater`. Of equal items it gives the first.
pub fn extreme(vm: &mut Vm, arguments: &mut Arguments, order: Order) -> Result<Value> {
    let (mut items, key, default) =
        (arguments.rest(), arguments.keyword("key"), arguments.keyword("default"));
    match (&items[..], &default) {
        ([iterable], _) => items = vm.collect(iterable.clone())?,
        ([], _) | (_, Some(_)) => return Err(Refusal::Arguments.into()),
        _ => {}
    }
    let mut candidates = with_keys(vm, items, key)?.into_iter();
    let Some(mut best) = candidates.next() else {
        let name = if order == Order::Less { "min" } else { "max" };
        let is_newer = vm.rules().empty_extreme_names_iterable;
        let complaint =
            if is_newer { "iterable argument is empty" } else { "arg is an empty sequence" };
        return default.ok_or_else(|| value_error(format!("{name}() {complaint}")));
    };
    for candidate in candidates {
        if is_before(vm, order, &candidate, &best)? {
            best = candidate;
        }
    }
    Ok(best.item)
}

pub fn sum(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (iterable, mut total) =
        (arguments.required()?, arguments.optional_named("start").unwrap_or(Value::Int(0)));
    match total {
        Value::Str(_) => {
            return Err(type_error("sum() can't sum strings [use ''.join(seq) instead]"));
        }
        Value::Bytes(_) => return Err(Refusal::Arguments.into()),
        _ => {}
    }
    let items = vm.collect(iterable)?;
    // What rounding has lost so far, by Neumaier's method.
    let mut lost = 0.0;
    for item in all_of_a_set(&items).unwrap_or(items) {
        if let (Value::Float(a), Value::Float(b)) = (&total, &item) {
            let (larger, smaller) = if a.abs() >= b.abs() { (a, b) } else { (b, a) };
            lost += (larger - (a + b)) + smaller;
        }
        total = vm.binary(Operator::Add, total, item)?;
    }
    Ok(match total {
        Value::Float(total) if vm.rules().sum_compensates && lost.is_finite() => {
            Value::Float(total + lost)
        }
        other => other,
    })
}
