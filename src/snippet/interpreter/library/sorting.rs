//! `sorted`, `min`, `max` and `sum`. They move references, and never copy a string.

use super::Arguments;
use super::arguments::{int_or, unless_none};
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, value_error};
use crate::snippet::interpreter::syntax::{Operator, Order};
use crate::snippet::interpreter::value::{SetItem, Unknown, Value};
use crate::snippet::interpreter::vm::Vm;

#[derive(Clone)]
struct Keyed {
    key: Value,
    item: Value,
    /// It came from a set, so that its place among equal keys is unknown.
    is_unordered: bool,
}

pub fn sorted(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = vm.list_of(arguments.required()?)?;
    let mut items = std::mem::take(&mut *list.edit());
    sort(vm, &mut items, arguments)?;
    *list.edit() = items;
    Ok(Value::List(list))
}

/// A stable sort, with the arguments `key` and `reverse`.
pub fn sort(vm: &mut Vm, items: &mut Vec<Value>, arguments: &mut Arguments) -> Result<()> {
    let function = unless_none(arguments.keyword("key"));
    let is_reversed = int_or(arguments.keyword("reverse"), 0)? != 0;
    let of_a_set = SetItem::all_of(items);
    let mut keyed = Vec::new();
    for item in of_a_set.as_ref().unwrap_or(items) {
        keyed.push(with_key(vm, item.clone(), function.as_ref(), of_a_set.is_some())?);
    }
    if is_reversed {
        keyed.reverse();
    }
    // CPython first looks how far they are in order, and moves nothing until then.
    let mut in_order = 1;
    while in_order < keyed.len()
        && !is_before(vm, Order::Less, &keyed[in_order], &keyed[in_order - 1])?
    {
        in_order += 1;
    }
    if in_order < keyed.len() {
        // If a comparison raises from here on, the order that it leaves is not modelled.
        items.fill(Unknown::derived(None));
        // It meets two types that can't be compared in this order, which its message shows.
        for pair in keyed[in_order..].windows(2) {
            is_before(vm, Order::Less, &pair[1], &pair[0])?;
        }
        keyed = merge_sort(vm, &keyed)?;
    }
    if is_reversed {
        keyed.reverse();
    }
    *items = keyed.into_iter().map(|it| it.item).collect();
    Ok(())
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

fn with_key(
    vm: &mut Vm,
    item: Value,
    function: Option<&Value>,
    is_unordered: bool,
) -> Result<Keyed> {
    let key = match function {
        Some(function) => vm.call(function.clone(), Arguments::of([item.clone()]))?,
        None => item.clone(),
    };
    Ok(Keyed { key, item, is_unordered })
}

/// `min` with `Order::Less`, and `max` with `Order::Greater`. Of equal items it gives the first.
pub fn extreme(vm: &mut Vm, arguments: &mut Arguments, order: Order) -> Result<Value> {
    let function = unless_none(arguments.keyword("key"));
    let default = arguments.keyword("default");
    let mut given = arguments.rest();
    let iterable = match (given.len(), &default) {
        (1, _) => given.remove(0),
        (0, _) | (_, Some(_)) => return Err(Refusal::Arguments.into()),
        _ => vm.new_tuple(given)?,
    };
    let mut best: Option<Keyed> = None;
    let mut consider = |vm: &mut Vm, item, is_unordered| {
        let candidate = with_key(vm, item, function.as_ref(), is_unordered)?;
        if best.as_ref().map_or(Ok(true), |best| is_before(vm, order, &candidate, best))? {
            best = Some(candidate);
        }
        Ok(())
    };
    vm.for_each_with_origin(iterable, &mut consider)?;
    best.map(|it| it.item).or(default).ok_or_else(|| {
        let name = if order == Order::Less { "min" } else { "max" };
        let is_newer = vm.rules().empty_extreme_names_iterable;
        let complaint =
            if is_newer { "iterable argument is empty" } else { "arg is an empty sequence" };
        value_error(format!("{name}() {complaint}"))
    })
}

pub fn sum(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let iterable = arguments.required()?;
    let mut total = arguments.optional_named("start").unwrap_or(Value::Int(0));
    match total {
        Value::Str(_) => {
            return Err(type_error("sum() can't sum strings [use ''.join(seq) instead]"));
        }
        Value::Bytes(_) => return Err(Refusal::Arguments.into()),
        _ => {}
    }
    // What rounding has lost so far, by Neumaier's method.
    let mut lost = 0.0;
    vm.for_each(iterable, |vm, item| {
        let is_compensated = matches!(item, Value::Float(_)) || vm.rules().sum_compensates_ints;
        if let (Value::Float(a), Some(b), true) = (&total, item.as_float(), is_compensated) {
            let (larger, smaller) = if a.abs() >= b.abs() { (*a, b) } else { (b, *a) };
            lost += (larger - (a + b)) + smaller;
        }
        total = vm.binary(Operator::Add, std::mem::take(&mut total), item)?;
        Ok(())
    })?;
    Ok(match total {
        Value::Float(total) if vm.rules().sum_compensates && lost.is_finite() => {
            Value::Float(total + lost)
        }
        other => other,
    })
}
