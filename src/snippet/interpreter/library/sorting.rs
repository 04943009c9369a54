//! `sorted`, `min`, `max` and `sum`.

use super::arguments::{int_or, unless_none};
use super::{Arguments, list};
use crate::snippet::interpreter::eval::call::call;
use crate::snippet::interpreter::eval::iterate::iterate;
use crate::snippet::interpreter::eval::{arithmetic, compare, iterate};
use crate::snippet::interpreter::event::Phase;
use crate::snippet::interpreter::halt::{
    Halt, Refusal, Result, type_error, unmodelled, value_error,
};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Operator, Order};
use crate::snippet::interpreter::value::{SetItem, Type, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;

/// CPython sorts at least this many items at the start of a list by insertion, from left to right.
const MIN_INSERTION_RUN: usize = 32;

#[derive(Clone)]
struct Keyed {
    key: Value,
    item: Value,
    /// It came from a set, so its position among equal keys is unknown.
    is_unordered: bool,
}

pub fn sorted(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list::from_iterable(vm, arguments.required()?)?;
    let mut items = std::mem::take(&mut *list.edit());
    sort(vm, &mut items, arguments)?;
    *list.edit() = items;
    Ok(Value::List(list))
}

/// A stable sort, with the arguments `key` and `reverse`.
pub fn sort(vm: &mut Vm, items: &mut Vec<Value>, arguments: &mut Arguments) -> Result<()> {
    let function = unless_none(arguments.keyword("key"));
    let is_reversed = int_or(arguments.keyword("reverse"), 0)? != 0;
    match SetItem::all_of(items) {
        Some(known) => {
            *items = known;
            let outcome = sort_by_key(vm, items, function.as_ref(), is_reversed, true);
            outcome.map_err(Halt::in_unknown_order)
        }
        None => sort_by_key(vm, items, function.as_ref(), is_reversed, false),
    }
}

fn sort_by_key(
    vm: &mut Vm,
    items: &mut Vec<Value>,
    function: Option<&Value>,
    is_reversed: bool,
    is_unordered: bool,
) -> Result<()> {
    vm.limits.spend(cost::STEP * items.len())?;
    let mut keyed = Vec::with_capacity(items.len());
    for item in items.iter() {
        keyed.push(with_key(vm, item.clone(), function, is_unordered)?);
    }
    if is_reversed {
        keyed.reverse();
    }
    // CPython first finds the sorted prefix, and moves nothing until then.
    let mut sorted_prefix = 1;
    while sorted_prefix < keyed.len()
        && !is_before(vm, Order::Less, &keyed[sorted_prefix], &keyed[sorted_prefix - 1])?
    {
        sorted_prefix += 1;
    }
    if sorted_prefix < keyed.len() {
        // If a comparison raises from here on, the order that it leaves is not modelled.
        items.fill(UnknownValue::derived(None));
        keyed = sort_unsorted(vm, &keyed, sorted_prefix)?;
    }
    if is_reversed {
        keyed.reverse();
    }
    *items = keyed.into_iter().map(|it| it.item).collect();
    Ok(())
}

/// Sorts items of which only the first `sorted_prefix` are in order. The model does not compare the
/// same pairs as CPython, so it refuses where the result or the exception depends on the pairs.
fn sort_unsorted(vm: &mut Vm, items: &[Keyed], sorted_prefix: usize) -> Result<Vec<Keyed>> {
    if items.iter().any(|it| matches!(it.key, Value::Float(number) if number.is_nan())) {
        return Err(unmodelled("sorting with nan"));
    }
    let refuse_exception = |halt| match halt {
        Halt::Raised(_) => unmodelled("the message of this failed sort"),
        refused => refused,
    };
    for (position, pair) in (sorted_prefix + 1..).zip(items[sorted_prefix..].windows(2)) {
        let Err(halt) = is_before(vm, Order::Less, &pair[1], &pair[0]) else { continue };
        // CPython compares this item with some earlier one. The message names the types of both.
        let earlier_type = pair[0].key.type_of();
        let is_determined = !matches!(earlier_type, Type::List | Type::Tuple)
            && position < MIN_INSERTION_RUN
            && items[..position].iter().all(|it| it.key.type_of() == earlier_type);
        return Err(if is_determined { halt } else { refuse_exception(halt) });
    }
    merge_sort(vm, items).map_err(refuse_exception)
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
    if a.is_unordered && compare::is_equal(vm, &a.key, &b.key)? || matches!(a.key, Value::Set(_)) {
        return Err(Refusal::UnknownOperand.into());
    }
    compare::is_in_order(vm, order, &a.key, &b.key)?.ok_or_else(|| Refusal::UnknownOperand.into())
}

fn with_key(
    vm: &mut Vm,
    item: Value,
    function: Option<&Value>,
    is_unordered: bool,
) -> Result<Keyed> {
    let key = match function {
        Some(function) => call(vm, function.clone(), Arguments::of([item.clone()]))?,
        None => item.clone(),
    };
    Ok(Keyed { key, item, is_unordered })
}

/// `min` with `Order::Less`, and `max` with `Order::Greater`. Among equal items it returns the
/// first.
pub fn min_or_max(vm: &mut Vm, arguments: &mut Arguments, order: Order) -> Result<Value> {
    let function = unless_none(arguments.keyword("key"));
    let default = arguments.keyword("default");
    let mut given = arguments.rest();
    let iterable = match (given.len(), &default) {
        (1, _) => given.remove(0),
        (0, _) | (_, Some(_)) => return Err(Refusal::Arguments.into()),
        _ => vm.new_tuple(given)?,
    };
    let mut best: Option<Keyed> = None;
    let mut has_mixed_types = false;
    let mut consider = |vm: &mut Vm, item: Value, is_unordered| {
        has_mixed_types |= best.as_ref().is_some_and(|best| best.item.type_of() != item.type_of());
        let candidate = with_key(vm, item, function.as_ref(), is_unordered)?;
        if best.as_ref().map_or(Ok(true), |best| is_before(vm, order, &candidate, best))? {
            best = Some(candidate);
        }
        Ok(())
    };
    iterate::for_each_with_origin(vm, iterable, &mut consider)?;
    if has_mixed_types && vm.phase == Phase::DryRun {
        // The items are examples of unknown values, so even the type of the result is unknown.
        return Ok(UnknownValue::derived(None));
    }
    best.map(|it| it.item).or(default).ok_or_else(|| {
        let name = if order == Order::Less { "min" } else { "max" };
        let is_newer = vm.rules().min_max_error_says_iterable;
        let problem =
            if is_newer { "iterable argument is empty" } else { "arg is an empty sequence" };
        value_error(format!("{name}() {problem}"))
    })
}

pub fn sum(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let iterable = arguments.required()?;
    let mut total = arguments.optional_named("start").unwrap_or(Value::Int(0));
    let items = Value::Iterator(iterate(vm, iterable)?);
    match total {
        Value::Str(_) => {
            return Err(type_error("sum() can't sum strings [use ''.join(seq) instead]"));
        }
        Value::Bytes(_) => return Err(Refusal::Arguments.into()),
        _ => {}
    }
    // The rounding error, by Neumaier's method. CPython tracks it if `start` is an int or a float.
    let mut compensation = 0.0;
    let compensates =
        vm.rules().sum_compensates && matches!(total, Value::Int(_) | Value::Float(_));
    iterate::for_each_with_origin(vm, items, |vm, item, is_from_set| {
        let is_compensated = matches!(item, Value::Float(_)) || vm.rules().sum_compensates_ints;
        if let (Value::Float(a), Some(b), true) = (&total, item.as_float(), is_compensated) {
            let (larger, smaller) = if a.abs() >= b.abs() { (*a, b) } else { (b, *a) };
            compensation += (larger - (a + b)) + smaller;
        }
        total = arithmetic::binary(vm, Operator::Add, std::mem::take(&mut total), item)?;
        // Only a sum of ints is the same in any order.
        if is_from_set && total.as_int().is_none() && !total.is_unknown() {
            total = UnknownValue::derived(Some(total.clone()));
        }
        Ok(())
    })?;
    Ok(match total {
        // Adding a zero would turn -0.0 into 0.0.
        Value::Float(total) if compensates && compensation.is_finite() && compensation != 0.0 => {
            Value::Float(total + compensation)
        }
        other => other,
    })
}
