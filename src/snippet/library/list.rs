//! The methods of `list` and `tuple`.

use super::arguments::int_or;
use super::sorting::sort;
use super::{Arguments, Builtin, effectful, functions, pure};
use crate::snippet::event::Event;
use crate::snippet::halt::{Result, raise, unmodelled, value_error};
use crate::snippet::limits::cost;
use crate::snippet::value::{Sequence, Value};
use crate::snippet::vm::Vm;

pub const METHODS: &[Builtin] = &[
    effectful("append", append),
    effectful("extend", extend),
    effectful("insert", insert),
    effectful("pop", pop),
    effectful("remove", remove),
    effectful("clear", clear),
    effectful("reverse", reverse),
    effectful("sort", sort_in_place),
    pure("copy", functions::list),
];

/// Those that a tuple has too.
pub const SEQUENCE_METHODS: &[Builtin] =
    &[pure("index", index), pure("count", count), pure("__sizeof__", functions::getsizeof)];

fn the_list(arguments: &mut Arguments) -> Result<Sequence> {
    match arguments.required()? {
        Value::List(list) => Ok(list),
        other => Err(other.as_wrong_argument()),
    }
}

/// What a method returns that has changed its list.
fn changed(vm: &mut Vm, list: &Sequence) -> Result<Value> {
    vm.sequence_changed(list)?;
    Ok(Value::None)
}

fn append(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (list, item) = (the_list(arguments)?, arguments.required()?);
    list.edit().push(item);
    changed(vm, &list)
}

fn extend(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (list, items) = (the_list(arguments)?, arguments.required()?);
    vm.extend(&list, items)?;
    Ok(Value::None)
}

fn insert(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = the_list(arguments)?;
    let [index, item] = [arguments.required()?, arguments.required()?];
    let index = vm.c_int(index)?;
    let length = list.get().len() as i64;
    let index = if index < 0 { index + length } else { index }.clamp(0, length);
    vm.limits.spend((length - index) as usize)?;
    list.edit().insert(index as usize, item);
    changed(vm, &list)
}

fn pop(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (list, index) = (the_list(arguments)?, int_or(arguments.optional(), -1)?);
    let length = list.get().len() as i64;
    let index = if index < 0 { index + length } else { index };
    if length == 0 {
        Err(raise("IndexError", "pop from empty list"))
    } else if !(0..length).contains(&index) {
        Err(raise("IndexError", "pop index out of range"))
    } else {
        vm.remove_at(&list, index as usize)
    }
}

fn remove(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (list, item) = (the_list(arguments)?, arguments.required()?);
    let index =
        position(vm, &list, &item)?.ok_or_else(|| value_error("list.remove(x): x not in list"))?;
    vm.remove_at(&list, index)?;
    Ok(Value::None)
}

fn clear(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = the_list(arguments)?;
    *list.edit() = Vec::new();
    changed(vm, &list)
}

fn reverse(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = the_list(arguments)?;
    vm.limits.spend(cost::CHARACTER * list.get().len())?;
    list.edit().reverse();
    changed(vm, &list)
}

/// While it is sorted, a list is empty to any code that looks at it.
fn sort_in_place(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let list = the_list(arguments)?;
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
    changed(vm, &list)
}

fn index(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (sequence, item) = (arguments.required()?, arguments.required()?);
    let (Value::List(items) | Value::Tuple(items)) = &sequence else {
        return Err(sequence.as_wrong_argument());
    };
    if let Some(index) = position(vm, items, &item)? {
        return Ok(Value::Int(index as i64));
    }
    Err(value_error(match sequence {
        Value::List(_) if !vm.rules().errors_are_reworded => {
            format!("{} is not in list", vm.known_repr(&item)?)
        }
        _ => format!("{0}.index(x): x not in {0}", sequence.type_name()),
    }))
}

fn count(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (sequence, wanted) = (arguments.required()?, arguments.required()?);
    let mut count = 0;
    for item in vm.collect(sequence)? {
        count += i64::from(vm.is_equal(&item, &wanted)?);
    }
    Ok(Value::Int(count))
}

fn position(vm: &mut Vm, items: &Sequence, wanted: &Value) -> Result<Option<usize>> {
    for (index, item) in items.get().iter().enumerate() {
        if vm.is_equal(item, wanted)? {
            return Ok(Some(index));
        }
    }
    vm.report(Event::Missed { wanted, container: &Value::List(items.clone()) });
    Ok(None)
}

impl Vm<'_> {
    pub fn extend(&mut self, list: &Sequence, iterable: Value) -> Result<()> {
        // An iterator may look at the list as it grows. Anything else is copied as it is now.
        let Value::Iterator(iterator) = iterable else {
            let items = self.collect(iterable)?;
            list.edit().extend(items);
            return self.sequence_changed(list);
        };
        while let Some(item) = self.next(&iterator)? {
            list.edit().push(item);
            self.sequence_changed(list)?;
        }
        Ok(())
    }

    pub fn remove_at(&mut self, list: &Sequence, index: usize) -> Result<Value> {
        self.limits.spend(list.get().len() - index)?;
        let item = list.edit().remove(index);
        self.sequence_changed(list)?;
        Ok(item)
    }
}
