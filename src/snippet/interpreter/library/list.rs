//! The methods of `list` and `tuple`.

use super::arguments::int_or;
use super::sorting::sort;
use super::{Arguments, Builtin, argument_errors, effectful, functions, pure, repr};
use crate::cpython::Array;
use crate::cpython::targets::Rules;
use crate::snippet::interpreter::eval::{compare, iterate};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Result, raise, unmodelled, value_error};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Sequence, Value};
use crate::snippet::interpreter::vm::Vm;

pub const METHODS: &[Builtin] = &[
    effectful("append", append),
    effectful("extend", extend),
    effectful("insert", insert),
    effectful("pop", pop).verified(),
    effectful("remove", remove),
    effectful("clear", clear),
    effectful("reverse", reverse),
    effectful("sort", sort_in_place),
    pure("copy", super::modules::copy).verified(),
];

/// The methods that a tuple has too.
pub const SEQUENCE_METHODS: &[Builtin] =
    &[pure("index", index), pure("count", count), pure("__sizeof__", functions::sizeof)];

fn list_receiver(arguments: &mut Arguments) -> Result<Sequence> {
    match arguments.required()? {
        Value::List(list) => Ok(list),
        other => Err(other.wrong_argument_error()),
    }
}

/// Records a change to the list, and returns Python's `None`.
fn record_change(vm: &mut Vm, list: &Sequence) -> Result<Value> {
    vm.sequence_changed(list)?;
    Ok(Value::None)
}

fn append(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    let item = arguments.required()?;
    list.edit().push(item);
    vm.list_resized(&list, |array, rules| Some(array.appended(rules)))?;
    Ok(Value::None)
}

fn extend(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    let items = arguments.required()?;
    extend_from(vm, &list, items)?;
    Ok(Value::None)
}

fn insert(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    let [index, item] = [arguments.required()?, arguments.required()?];
    let index = argument_errors::c_int(vm, index)?;
    let length = list.get().len() as i64;
    let index = if index < 0 { index + length } else { index }.clamp(0, length);
    vm.limits.spend((length - index) as usize)?;
    list.edit().insert(index as usize, item);
    vm.list_resized(&list, |array, rules| Some(array.resized(array.length + 1, rules)))?;
    Ok(Value::None)
}

fn pop(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    let index = int_or(arguments.optional(), -1)?;
    let length = list.get().len() as i64;
    let index = if index < 0 { index + length } else { index };
    if length == 0 {
        Err(raise("IndexError", "pop from empty list"))
    } else if !(0..length).contains(&index) {
        Err(raise("IndexError", "pop index out of range"))
    } else {
        remove_at(vm, &list, index as usize, Removal::Pop)
    }
}

fn remove(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    let item = arguments.required()?;
    let index =
        position(vm, &list, &item)?.ok_or_else(|| value_error("list.remove(x): x not in list"))?;
    remove_at(vm, &list, index, Removal::Remove)?;
    Ok(Value::None)
}

fn clear(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    *list.edit() = Vec::new();
    list.array.set(Some(Array::default()));
    record_change(vm, &list)
}

fn reverse(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    vm.limits.spend(cost::CHARACTER * list.get().len())?;
    list.edit().reverse();
    record_change(vm, &list)
}

/// During the sort, the list appears empty to any code that reads it.
fn sort_in_place(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = list_receiver(arguments)?;
    let changes = list.changes.get();
    let mut items = std::mem::take(&mut *list.edit());
    let outcome = sort(vm, &mut items, arguments);
    let added = std::mem::replace(&mut *list.edit(), items);
    outcome?;
    if !added.is_empty() {
        return Err(value_error("list modified during sort"));
    } else if list.changes.get() != changes {
        return Err(unmodelled("a change to a list while it is sorted"));
    }
    record_change(vm, &list)
}

fn index(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let sequence = arguments.required()?;
    let item = arguments.required()?;
    let (Value::List(items) | Value::Tuple(items)) = &sequence else {
        return Err(sequence.wrong_argument_error());
    };
    if let Some(index) = position(vm, items, &item)? {
        return Ok(Value::Int(index as i64));
    }
    Err(value_error(match sequence {
        Value::List(_) if !vm.rules().errors_are_reworded => {
            format!("{} is not in list", repr::known_repr(vm, &item)?)
        }
        _ => format!("{0}.index(x): x not in {0}", sequence.type_name()),
    }))
}

fn count(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let sequence = arguments.required()?;
    let wanted = arguments.required()?;
    let mut count = 0;
    for item in iterate::collect(vm, sequence)? {
        count += i64::from(compare::is_equal(vm, &item, &wanted)?);
    }
    Ok(Value::Int(count))
}

fn position(vm: &mut Vm, items: &Sequence, wanted: &Value) -> Result<Option<usize>> {
    for (index, item) in items.get().iter().enumerate() {
        if compare::is_equal(vm, item, wanted)? {
            return Ok(Some(index));
        }
    }
    vm.emit(Event::NotFound { wanted, container: &Value::List(items.clone()) });
    Ok(None)
}

/// The ways to remove one item from a list. They resize its array differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Pop,
    Remove,
    Del,
}

/// Models `PySequence_List`.
pub fn from_iterable(vm: &mut Vm, iterable: Value) -> Result<Sequence> {
    let policy = CapacityPolicy::of(&iterable);
    let items = iterate::collect(vm, iterable)?;
    let array = policy.apply(Array::default(), items.len(), vm.rules());
    let list = vm.new_sequence(items)?;
    list.array.set(array);
    Ok(list)
}

pub fn extend_from(vm: &mut Vm, list: &Sequence, iterable: Value) -> Result<()> {
    let policy = CapacityPolicy::of(&iterable);
    let before = list.get().len();
    let array = list.array.take();
    let mut added = 0;
    // An iterator may read the list as it grows. Any other iterable is copied first.
    if let Value::Iterator(iterator) = iterable {
        while let Some(item) = iterate::next(vm, &iterator)? {
            list.edit().push(item);
            added += 1;
            vm.sequence_changed(list)?;
        }
    } else {
        let items = iterate::collect(vm, iterable)?;
        added = items.len();
        list.edit().extend(items);
    }
    let had_no_other_change = list.get().len() == before + added;
    list.array.set(array.filter(|_| had_no_other_change));
    vm.list_resized(list, |array, rules| policy.apply(array, added, rules))
}

pub fn remove_at(vm: &mut Vm, list: &Sequence, index: usize, removal: Removal) -> Result<Value> {
    vm.limits.spend(list.get().len() - index)?;
    let item = list.edit().remove(index);
    let length = list.get().len();
    vm.list_resized(list, |array, rules| {
        Some(match removal {
            Removal::Del if rules.del_keeps_capacity => Array { length, ..array },
            Removal::Del if !rules.last_del_clears => array.resized(length, rules),
            Removal::Pop if !rules.last_pop_clears => array.resized(length, rules),
            _ => array.spliced(length, rules),
        })
    })?;
    Ok(item)
}

/// How a list allocates capacity for the items of an iterable.
#[derive(Clone, Copy)]
enum CapacityPolicy {
    AtOnce,
    /// By the length hint of the iterable.
    ByLengthHint(usize),
    Unknown,
}

impl CapacityPolicy {
    fn of(iterable: &Value) -> CapacityPolicy {
        /// The length that CPython assumes for an iterator without a hint.
        const DEFAULT_LENGTH_HINT: usize = 8;
        match iterable {
            Value::List(_) | Value::Tuple(_) => CapacityPolicy::AtOnce,
            Value::Str(_) | Value::Bytes(_) | Value::Range(_) => {
                CapacityPolicy::ByLengthHint(iterable.length().unwrap_or(0) as usize)
            }
            Value::Iterator(iterator) if iterator.get().has_no_length_hint() => {
                CapacityPolicy::ByLengthHint(DEFAULT_LENGTH_HINT)
            }
            _ => CapacityPolicy::Unknown,
        }
    }

    fn apply(self, array: Array, added: usize, rules: &Rules) -> Option<Array> {
        match self {
            CapacityPolicy::AtOnce => Some(array.extended(added, rules)),
            CapacityPolicy::ByLengthHint(expected) => {
                Some(array.extended_by_length_hint(expected, added, rules))
            }
            CapacityPolicy::Unknown => None,
        }
    }
}
