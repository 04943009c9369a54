//! Iterators and comprehensions.

use std::rc::Rc;

use hashbrown::HashSet;

use super::call::call;
use super::expressions::evaluate;
use super::statements::evaluate_condition;
use super::{statements, subscript, unknown, wrong_types};
use crate::cpython::Array;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::frames::Frame;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, raise, unmodelled, value_error};
use crate::snippet::interpreter::library::{Arguments, dict, set_of};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Comprehension, ComprehensionKind};
use crate::snippet::interpreter::value::{
    Entry, Mapping, PyIterator, Sequence, SetItem, Table, Type, UnknownValue, Value, ViewOf,
};
use crate::snippet::interpreter::vm::Vm;

/// The state of an iterator.
#[derive(Default)]
pub enum IteratorState {
    #[default]
    Exhausted,
    Forward {
        sequence: Value,
        next: usize,
    },
    Backward {
        sequence: Value,
        remaining: usize,
    },
    Dict {
        cursor: Cursor,
        view: ViewOf,
    },
    /// `iterator_id` distinguishes the items of this iterator from those of another.
    Set {
        cursor: Cursor,
        iterator_id: u32,
        taken: usize,
        is_uniform: bool,
    },
    Enumerate {
        items: PyIterator,
        count: i64,
    },
    Zip(Vec<PyIterator>),
    Map {
        function: Value,
        iterators: Vec<PyIterator>,
    },
    /// Without a function, an item is kept if it is true.
    Filter {
        function: Option<Value>,
        items: PyIterator,
    },
    Generator(Box<Generator>),
    /// A generator that is computing its next item.
    Running,
}

/// A position in a dict or a set, and the state of the table when the iteration started.
pub struct Cursor {
    table: Mapping,
    positions: std::ops::Range<usize>,
    is_reversed: bool,
    length: usize,
    key_changes: u64,
    /// After it has raised for a change of size, it always raises.
    has_failed: bool,
}

pub struct Generator {
    code: Rc<Comprehension>,
    frame: Frame,
    /// One for each `for` that is in progress, the outermost first.
    iterators: Vec<PyIterator>,
    /// The next iteration emits no new `Line` event, because it is the first of an inlined
    /// comprehension or of an inner `for`.
    continues_line: bool,
}

/// `iter(value)`.
pub fn iterate(vm: &mut Vm, value: Value) -> Result<PyIterator> {
    vm.emit(Event::Iterating(&value));
    let iteration = match value {
        Value::Iterator(iterator) => return Ok(iterator),
        Value::Str(_) | Value::Bytes(_) | Value::List(_) | Value::Tuple(_) | Value::Range(_) => {
            IteratorState::Forward { sequence: value, next: 0 }
        }
        Value::Dict(dict) => {
            IteratorState::Dict { cursor: Cursor::new(dict, false), view: ViewOf::Keys }
        }
        Value::View(dict, view) => IteratorState::Dict { cursor: Cursor::new(dict, false), view },
        Value::Set(set) => {
            let types: HashSet<Type> = set.get().entries().map(|it| it.key.type_of()).collect();
            vm.limits.spend(cost::STEP * set.get().len())?;
            let iterator_id = vm.new_address().0;
            IteratorState::Set {
                cursor: Cursor::new(set, false),
                iterator_id,
                taken: 0,
                is_uniform: types.len() == 1,
            }
        }
        Value::Unknown(_) if value.as_partly_known_bytes().is_some() => {
            IteratorState::Forward { sequence: value, next: 0 }
        }
        Value::Unknown(_) => {
            unknown::derive(vm, [&value], |vm, [example]| {
                iterate(vm, example).map(Value::Iterator)
            })?;
            return Err(Refusal::UnknownBranch.into());
        }
        _ => {
            return Err(wrong_types(
                &[&value],
                format!("'{}' object is not iterable", value.type_name()),
            ));
        }
    };
    vm.new_object(iteration)
}

/// `next(iterator)`, or `None` at the end.
pub fn next(vm: &mut Vm, iterator: &PyIterator) -> Result<Option<Value>> {
    let was_exhausted = matches!(*iterator.get(), IteratorState::Exhausted);
    if !was_exhausted {
        vm.timeit.note_change(iterator.address);
    }
    vm.nested(|vm| advance(vm, iterator))
}

/// Models `PySequence_Fast`, which returns a list or a tuple unchanged, and collects the items of
/// anything else.
pub fn as_sequence(vm: &mut Vm, value: Value) -> Result<Sequence> {
    if let Value::List(items) | Value::Tuple(items) = &value {
        vm.emit(Event::Iterating(&value));
        vm.limits.spend(cost::CHARACTER * items.get().len())?;
        return Ok(items.clone());
    }
    let items = collect(vm, value)?;
    vm.new_sequence(items)
}

/// Collects the items of an iterable, as `list(value)` does.
pub fn collect(vm: &mut Vm, value: Value) -> Result<Vec<Value>> {
    if let Value::Range(range) = &value {
        vm.check_list_fits(usize::try_from(range.length()).unwrap_or(usize::MAX))?;
    }
    if let Value::List(_) | Value::Tuple(_) = value {
        return Ok(as_sequence(vm, value)?.get().clone());
    }
    let iterator = iterate(vm, value)?;
    // A list that the `Vm` owns counts against the memory limit while it grows.
    let items = vm.new_object(Vec::new())?;
    while let Some(item) = next(vm, &iterator)? {
        items.edit().push(item);
        vm.count_sequence(&items)?;
    }
    Ok(std::mem::take(&mut *items.edit()))
}

/// Passes each item to `consume` before it requests the next one, and a generator can observe that.
/// The order must not matter to `consume`, because it receives the items of a set as known values.
pub fn for_each(
    vm: &mut Vm,
    iterable: Value,
    mut consume: impl FnMut(&mut Vm, Value) -> Result<()>,
) -> Result<()> {
    for_each_with_origin(vm, iterable, |vm, item, _| consume(vm, item))
}

/// Like `for_each`, but also tells `consume` whether the item came from a set.
pub fn for_each_with_origin(
    vm: &mut Vm,
    iterable: Value,
    mut consume: impl FnMut(&mut Vm, Value, bool) -> Result<()>,
) -> Result<()> {
    any(vm, iterable, |vm, item, is_from_set| consume(vm, item, is_from_set).map(|()| false))
        .map(drop)
}

/// Like `for_each_with_origin`, but stops and returns true as soon as `test` returns true.
pub fn any(
    vm: &mut Vm,
    iterable: Value,
    mut test: impl FnMut(&mut Vm, Value, bool) -> Result<bool>,
) -> Result<bool> {
    let iterator = iterate(vm, iterable)?;
    while let Some(item) = next(vm, &iterator)? {
        if item.as_set_item().is_some() {
            let rest = collect(vm, Value::Iterator(iterator))?;
            let items = [vec![item], rest].concat();
            for item in SetItem::all_of(&items).unwrap_or(items) {
                if test(vm, item, true).map_err(Halt::in_unknown_order)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        if test(vm, item, false)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The program's own code may use an iterator while that iterator computes an item, so no borrow
/// is held during a call. An exception exhausts a generator, but no other iterator.
fn advance(vm: &mut Vm, iterator: &PyIterator) -> Result<Option<Value>> {
    let mut iteration = iterator.edit();
    match &mut *iteration {
        IteratorState::Running => Err(value_error("generator already executing")),
        IteratorState::Generator(_) => {
            drop(iteration);
            advance_generator(vm, iterator)
        }
        IteratorState::Enumerate { items, .. } => {
            let items = items.clone();
            drop(iteration);
            let Some(item) = next(vm, &items)? else { return Ok(None) };
            let number = iterator.edit().take_count()?;
            vm.new_tuple(vec![Value::Int(number), item]).map(Some)
        }
        IteratorState::Zip(iterators) => {
            let iterators = iterators.clone();
            drop(iteration);
            next_of_each(vm, &iterators)?.map(|items| vm.new_tuple(items)).transpose()
        }
        IteratorState::Map { function, iterators } => {
            let (function, iterators) = (function.clone(), iterators.clone());
            drop(iteration);
            let Some(items) = next_of_each(vm, &iterators)? else { return Ok(None) };
            call(vm, function, Arguments::of(items)).map(Some)
        }
        IteratorState::Filter { function, items } => {
            let (function, items) = (function.clone(), items.clone());
            drop(iteration);
            next_accepted(vm, function.as_ref(), &items)
        }
        _ => {
            let item = advance_in_container(vm, &mut iteration)?;
            if item.is_none() {
                // As in CPython, an exhausted iterator releases its container.
                *iteration = IteratorState::Exhausted;
            }
            Ok(item)
        }
    }
}

/// The next item of a string, a range or a container. This runs none of the program's code.
fn advance_in_container(vm: &mut Vm, iteration: &mut IteratorState) -> Result<Option<Value>> {
    match iteration {
        IteratorState::Forward { sequence, next } => {
            *next += 1;
            item_if_in_range(vm, sequence, *next - 1)
        }
        IteratorState::Backward { remaining: 0, .. } => Ok(None),
        IteratorState::Backward { sequence, remaining } => {
            *remaining -= 1;
            item_if_in_range(vm, sequence, *remaining)
        }
        IteratorState::Dict { cursor, view } => {
            let Some(Entry { key, value }) = cursor.next("dictionary")? else {
                return Ok(None);
            };
            Ok(Some(match view {
                ViewOf::Keys => key,
                ViewOf::Values => value,
                ViewOf::Items => vm.new_tuple(vec![key, value])?,
            }))
        }
        IteratorState::Set { cursor, iterator_id, taken, is_uniform } => {
            let Some(Entry { key, .. }) = cursor.next("Set")? else { return Ok(None) };
            *taken += 1;
            if cursor.length == 1 {
                return Ok(Some(key));
            }
            let item = SetItem {
                iterator_id: *iterator_id,
                index: *taken - 1,
                value: key,
                has_uniform_type: *is_uniform,
                length: cursor.length,
            };
            Ok(Some(UnknownValue::SetItem(item).into()))
        }
        _ => Ok(None),
    }
}

/// The next item that `filter` accepts.
fn next_accepted(
    vm: &mut Vm,
    function: Option<&Value>,
    items: &PyIterator,
) -> Result<Option<Value>> {
    while let Some(item) = next(vm, items)? {
        let condition = match function {
            Some(function) => call(vm, function.clone(), Arguments::of([item.clone()]))?,
            None => item.clone(),
        };
        if condition.truth()? {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

fn advance_generator(vm: &mut Vm, iterator: &PyIterator) -> Result<Option<Value>> {
    let suspended = std::mem::replace(&mut *iterator.edit(), IteratorState::Running);
    let IteratorState::Generator(mut generator) = suspended else {
        unreachable!("the caller has matched a generator")
    };
    let outer_line = vm.tracer.line;
    vm.frames.push(generator.frame.clone());
    let item = resume(vm, &mut generator);
    vm.frames.pop();
    vm.tracer.line = outer_line;
    *iterator.edit() = match item {
        Ok(Some(_)) => IteratorState::Generator(generator),
        Ok(None) | Err(_) => IteratorState::Exhausted,
    };
    item
}

/// Returns `None` if any iterator is exhausted, or if there are no iterators.
fn next_of_each(vm: &mut Vm, iterators: &[PyIterator]) -> Result<Option<Vec<Value>>> {
    let mut items = Vec::new();
    for iterator in iterators {
        let Some(item) = next(vm, iterator)? else { return Ok(None) };
        items.push(item);
    }
    Ok(Some(items).filter(|items| !items.is_empty()))
}

fn item_if_in_range(vm: &mut Vm, sequence: &Value, index: usize) -> Result<Option<Value>> {
    if sequence.length().is_none_or(|length| index as u64 >= length) {
        return Ok(None);
    }
    subscript::item_at(vm, sequence, index).map(Some)
}

/// Every comprehension runs as a generator. All except a generator expression are consumed at once.
pub fn comprehension(vm: &mut Vm, code: &Rc<Comprehension>, iterable: Value) -> Result<Value> {
    let frame = Frame::new(&code.scope, &vm.capture(&code.scope), false);
    let is_inlined = code.kind != ComprehensionKind::Generator && vm.rules().inlines_comprehensions;
    let iterators = vec![iterate(vm, iterable)?];
    let generator = Generator { code: code.clone(), frame, iterators, continues_line: is_inlined };
    let generator = Value::Iterator(vm.new_object(IteratorState::Generator(Box::new(generator)))?);
    match code.kind {
        ComprehensionKind::Generator => Ok(generator),
        ComprehensionKind::List => {
            collect(vm, generator).and_then(|items| vm.new_list_in(Array::default(), items))
        }
        ComprehensionKind::Set => set_of(vm, generator).map(Value::Set),
        ComprehensionKind::Dict => {
            let dict = vm.new_mapping(Table::default())?;
            dict::merge(vm, &dict, generator)?;
            Ok(Value::Dict(dict))
        }
    }
}

fn resume(vm: &mut Vm, generator: &mut Generator) -> Result<Option<Value>> {
    let Generator { code, iterators, continues_line, .. } = generator;
    'iterations: while let Some(iterator) = iterators.last() {
        if !std::mem::take(continues_line) {
            vm.tracer.line = None;
        }
        vm.reach_line_of(code.span);
        let Some(item) = next(vm, iterator)? else {
            iterators.pop();
            continue;
        };
        let current_loop = &code.loops[iterators.len() - 1];
        statements::assign(vm, &current_loop.target, item)?;
        for condition in &current_loop.conditions {
            if !evaluate_condition(vm, condition)? {
                continue 'iterations;
            }
        }
        let inner = code.loops.get(iterators.len()).and_then(|inner| inner.iterable.as_ref());
        let Some(iterable) = inner else { return evaluate(vm, &code.element).map(Some) };
        let iterable = evaluate(vm, iterable)?;
        iterators.push(iterate(vm, iterable)?);
        *continues_line = true;
    }
    Ok(None)
}

impl IteratorState {
    /// Returns the count of an `enumerate`, and increments it.
    fn take_count(&mut self) -> Result<i64> {
        let IteratorState::Enumerate { count, .. } = self else {
            unreachable!("the caller has matched an enumerate")
        };
        let number = *count;
        *count = number.checked_add(1).ok_or_else(super::int_too_large)?;
        Ok(number)
    }

    /// Whether the iterator has no `__length_hint__`.
    pub fn has_no_length_hint(&self) -> bool {
        use IteratorState::*;
        matches!(
            self,
            Enumerate { .. } | Zip(_) | Map { .. } | Filter { .. } | Generator(_) | Running
        )
    }
}

impl Cursor {
    pub fn new(table: Mapping, is_reversed: bool) -> Cursor {
        let entries = table.get();
        let positions = entries.positions();
        let length = entries.len();
        let key_changes = entries.key_changes;
        drop(entries);
        Cursor { table, positions, is_reversed, length, key_changes, has_failed: false }
    }

    /// `table_name` is the name of the table in Python's message for a change of size.
    fn next(&mut self, table_name: &str) -> Result<Option<Entry>> {
        let table = self.table.get();
        self.has_failed |= table.len() != self.length;
        if self.has_failed {
            return Err(raise(
                "RuntimeError",
                format!("{table_name} changed size during iteration"),
            ));
        } else if table.key_changes != self.key_changes {
            // Python may raise, skip a key or visit a new one, depending on the capacity of its
            // table.
            return Err(unmodelled("a loop over a dict or a set whose keys it replaces"));
        }
        let entry_at = |position| table.at(position).cloned();
        Ok(if self.is_reversed {
            self.positions.by_ref().rev().find_map(entry_at)
        } else {
            self.positions.find_map(entry_at)
        })
    }
}
