//! The methods and operators of `set`. The order of a set is unknown, so `pop` is refused if the
//! set has more than one item.

use super::{Arguments, Builtin, dict, effectful, functions, pure};
use crate::snippet::interpreter::eval::iterate;
use crate::snippet::interpreter::halt::{Refusal, Result, raise, unmodelled};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::Operator;
use crate::snippet::interpreter::value::{Entry, Mapping, Table, Value};
use crate::snippet::interpreter::vm::Vm;

pub const METHODS: &[Builtin] = &[
    effectful("add", add),
    effectful("update", update),
    effectful("discard", discard),
    effectful("remove", remove),
    effectful("pop", pop).verified(),
    effectful("clear", dict::clear),
    pure("union", |vm, arguments| combine(vm, arguments, Operator::BitOr)),
    pure("intersection", |vm, arguments| {
        intersection(vm, &set_receiver(arguments)?, arguments.required()?)
    }),
    pure("difference", |vm, arguments| combine(vm, arguments, Operator::Subtract)),
    pure("symmetric_difference", |vm, arguments| combine(vm, arguments, Operator::BitXor)),
    pure("issubset", issubset),
    pure("issuperset", issuperset),
    pure("isdisjoint", isdisjoint),
    pure("copy", super::modules::copy),
    pure("__sizeof__", functions::sizeof),
];

/// `set(…)`.
pub fn new(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.optional() {
        Some(iterable) => set_of(vm, iterable).map(Value::Set),
        None => from_items(vm, Vec::new()),
    }
}

fn set_receiver(arguments: &mut Arguments) -> Result<Mapping> {
    match arguments.required()? {
        Value::Set(set) => Ok(set),
        other => Err(other.wrong_argument_error()),
    }
}

pub fn set_of(vm: &mut Vm, iterable: Value) -> Result<Mapping> {
    let set = vm.new_mapping(Table::default())?;
    iterate::for_each(vm, iterable, |vm, item| insert(vm, &set, item))?;
    Ok(set)
}

fn add(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let item = arguments.required()?;
    insert(vm, &set, item)?;
    Ok(Value::None)
}

fn update(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    for iterable in arguments.rest() {
        iterate::for_each(vm, iterable, |vm, item| insert(vm, &set, item))?;
    }
    Ok(Value::None)
}

fn discard(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let item = arguments.required()?;
    let key = dict::set_key(vm, &item)?;
    dict::remove_entry(vm, &set, &key)?;
    Ok(Value::None)
}

fn remove(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let item = arguments.required()?;
    let key = dict::set_key(vm, &item)?;
    dict::remove_entry(vm, &set, &key)?.ok_or_else(|| dict::key_error(vm, &item))?;
    Ok(Value::None)
}

fn pop(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let last = set.edit().pop().ok_or_else(|| raise("KeyError", "'pop from an empty set'"))?;
    if !set.get().is_empty() {
        return Err(Refusal::UnknownBranch.into());
    }
    vm.mapping_changed(&set)?;
    Ok(last.key)
}

fn combine(vm: &mut Vm, arguments: &mut Arguments, operator: Operator) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let other = arguments.required()?;
    let other = set_of(vm, other)?;
    apply_operator(vm, operator, &set, &other)
}

/// If `other` is not a set, the result has the objects from `other`, not the equal ones from `set`.
fn intersection(vm: &mut Vm, set: &Mapping, other: Value) -> Result<Value> {
    if let Value::Set(other) = &other {
        return apply_operator(vm, Operator::BitAnd, set, other);
    }
    let result = vm.new_mapping(Table::default())?;
    iterate::any(vm, other, |vm, item, _| {
        if !contains(vm, set, &item)? {
            return Ok(false);
        }
        insert(vm, &result, item)?;
        Ok(vm.rules().set_methods_stop_early && result.get().len() >= set.get().len())
    })?;
    Ok(Value::Set(result))
}

fn issubset(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let mut other = arguments.required()?;
    if !vm.rules().issubset_intersects {
        other = Value::Set(set_of(vm, other)?);
    }
    let common = intersection(vm, &set, other)?;
    Ok(Value::Bool(common.length() == Some(set.get().len() as u64)))
}

fn issuperset(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let mut other = arguments.required()?;
    if !vm.rules().set_methods_stop_early {
        other = Value::Set(set_of(vm, other)?);
    }
    let has_other_item = iterate::any(vm, other, |vm, item, _| Ok(!contains(vm, &set, &item)?))?;
    Ok(Value::Bool(!has_other_item))
}

fn isdisjoint(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let set = set_receiver(arguments)?;
    let other = arguments.required()?;
    let has_common_item = iterate::any(vm, other, |vm, item, _| contains(vm, &set, &item))?;
    Ok(Value::Bool(!has_common_item))
}

fn contains(vm: &mut Vm, set: &Mapping, item: &Value) -> Result<bool> {
    let key = dict::set_key(vm, item)?;
    Ok(set.get().contains_key(&key))
}

pub fn from_items(vm: &mut Vm, items: Vec<Value>) -> Result<Value> {
    let set = vm.new_mapping(Table::default())?;
    items.into_iter().try_for_each(|item| insert(vm, &set, item))?;
    Ok(Value::Set(set))
}

fn insert(vm: &mut Vm, set: &Mapping, item: Value) -> Result<()> {
    let key = dict::set_key(vm, &item)?;
    set.edit().insert(key, Entry { key: item, value: Value::None });
    vm.mapping_changed(set)
}

/// `|`, `&`, `-` and `^`.
pub fn apply_operator(
    vm: &mut Vm,
    operator: Operator,
    left: &Mapping,
    right: &Mapping,
) -> Result<Value> {
    let (left, right) = (left.get(), right.get());
    vm.limits.spend(2 * cost::LOOKUP * (left.len() + right.len()))?;
    let only_left = left.iter().filter(|(key, _)| !right.contains_key(key));
    let only_right = right.iter().filter(|(key, _)| !left.contains_key(key));
    // If two items are equal, an intersection keeps the one from the smaller set.
    let (smaller, larger) =
        if left.len() < right.len() { (&left, &right) } else { (&right, &left) };
    let entries: Vec<_> = match operator {
        Operator::BitOr => left.iter().chain(only_right).collect(),
        Operator::BitAnd => smaller.iter().filter(|(key, _)| larger.contains_key(key)).collect(),
        Operator::Subtract => only_left.collect(),
        Operator::BitXor => only_left.chain(only_right).collect(),
        _ => return Err(unmodelled(format!("{} on two sets", operator.symbol()))),
    };
    let table = entries.into_iter().map(|(key, entry)| (key.clone(), entry.clone())).collect();
    vm.new_mapping(table).map(Value::Set)
}
