//! Going through the items of a value, and comprehensions.

use std::rc::Rc;

use hashbrown::HashSet;

use super::wrong_types;
use crate::cpython::Array;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::frames::Frame;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, raise, unmodelled, value_error};
use crate::snippet::interpreter::library::{Arguments, set_of};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Comprehension, ComprehensionKind};
use crate::snippet::interpreter::value::{
    Entry, Mapping, PyIterator, Sequence, SetItem, Table, Type, Unknown, Value, ViewOf,
};
use crate::snippet::interpreter::vm::Vm;

/// Where an iterator stands.
#[derive(Default)]
pub enum Iteration {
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
    /// `pass` tells this iterator's items from another's.
    Set {
        cursor: Cursor,
        pass: u64,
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

/// A place in a dict or a set, and what the table was like at the start.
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
    /// Its next item is its first, and it runs in the frame around it. So it starts on no new line.
    goes_straight_on: bool,
}

impl Vm<'_> {
    /// `iter(value)`.
    pub fn iterate(&mut self, value: Value) -> Result<PyIterator> {
        self.report(Event::Iterating(&value));
        let iteration = match value {
            Value::Iterator(iterator) => return Ok(iterator),
            Value::Str(_)
            | Value::Bytes(_)
            | Value::List(_)
            | Value::Tuple(_)
            | Value::Range(_) => Iteration::Forward { sequence: value, next: 0 },
            Value::Dict(dict) => {
                Iteration::Dict { cursor: Cursor::new(dict, false), view: ViewOf::Keys }
            }
            Value::View(dict, view) => Iteration::Dict { cursor: Cursor::new(dict, false), view },
            Value::Set(set) => {
                let types: HashSet<Type> = set.get().values().map(|it| it.key.type_of()).collect();
                self.limits.spend(cost::STEP * set.get().len())?;
                let pass = self.new_address().0;
                Iteration::Set {
                    cursor: Cursor::new(set, false),
                    pass,
                    taken: 0,
                    is_uniform: types.len() == 1,
                }
            }
            Value::Unknown(_) if value.as_partly_known().is_some() => {
                Iteration::Forward { sequence: value, next: 0 }
            }
            Value::Unknown(_) => {
                self.derive([&value], |vm, [example]| vm.iterate(example).map(Value::Iterator))?;
                return Err(Refusal::UnknownBranch.into());
            }
            _ => {
                return Err(wrong_types(
                    &[&value],
                    format!("'{}' object is not iterable", value.type_name()),
                ));
            }
        };
        self.new_object(iteration)
    }

    /// `next(iterator)`, or `None` at the end.
    pub fn next(&mut self, iterator: &PyIterator) -> Result<Option<Value>> {
        let was_exhausted = matches!(*iterator.get(), Iteration::Exhausted);
        if !was_exhausted {
            self.timeit.note_change(iterator.address);
        }
        self.nested(|vm| vm.advance(iterator))
    }

    /// `PySequence_Fast`: a list or a tuple as it is, and else the items in a new one.
    pub fn as_sequence(&mut self, value: Value) -> Result<Sequence> {
        if let Value::List(items) | Value::Tuple(items) = &value {
            self.report(Event::Iterating(&value));
            self.limits.spend(cost::CHARACTER * items.get().len())?;
            return Ok(items.clone());
        }
        let items = self.collect(value)?;
        self.new_sequence(items)
    }

    /// `list(value)`.
    pub fn collect(&mut self, value: Value) -> Result<Vec<Value>> {
        if let Value::Range(range) = &value {
            self.check_room_for(usize::try_from(range.length()).unwrap_or(usize::MAX))?;
        }
        if let Value::List(_) | Value::Tuple(_) = value {
            return Ok(self.as_sequence(value)?.get().clone());
        }
        let iterator = self.iterate(value)?;
        // In a list of the run's own, the items count against its memory from the start.
        let items = self.new_object(Vec::new())?;
        while let Some(item) = self.next(&iterator)? {
            items.edit().push(item);
            self.count_sequence(&items)?;
        }
        Ok(std::mem::take(&mut *items.edit()))
    }

    /// Hands over each item before it asks for the next, which a generator may notice. The order must
    /// not matter to `take`, since it gets the items of a set as known values.
    pub fn for_each(
        &mut self,
        iterable: Value,
        mut take: impl FnMut(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.for_each_with_origin(iterable, |vm, item, _| take(vm, item))
    }

    /// The same, and tells `take` whether the item came from a set.
    pub fn for_each_with_origin(
        &mut self,
        iterable: Value,
        mut take: impl FnMut(&mut Self, Value, bool) -> Result<()>,
    ) -> Result<()> {
        let iterator = self.iterate(iterable)?;
        while let Some(item) = self.next(&iterator)? {
            if item.as_set_item().is_some() {
                let rest = self.collect(Value::Iterator(iterator))?;
                let items = [vec![item], rest].concat();
                return SetItem::all_of(&items)
                    .unwrap_or(items)
                    .into_iter()
                    .try_for_each(|item| take(self, item, true))
                    .map_err(Halt::in_unknown_order);
            }
            take(self, item, false)?;
        }
        Ok(())
    }

    /// The program's own code may use an iterator while that iterator computes an item, so no borrow
    /// is held during a call. An exception ends only a generator.
    fn advance(&mut self, iterator: &PyIterator) -> Result<Option<Value>> {
        let mut iteration = iterator.edit();
        match &mut *iteration {
            Iteration::Running => Err(value_error("generator already executing")),
            Iteration::Generator(_) => {
                drop(iteration);
                self.advance_generator(iterator)
            }
            Iteration::Enumerate { items, .. } => {
                let items = items.clone();
                drop(iteration);
                let Some(item) = self.next(&items)? else { return Ok(None) };
                let number = iterator.edit().take_count()?;
                self.new_tuple(vec![Value::Int(number), item]).map(Some)
            }
            Iteration::Zip(iterators) => {
                let iterators = iterators.clone();
                drop(iteration);
                self.next_of_each(&iterators)?.map(|items| self.new_tuple(items)).transpose()
            }
            Iteration::Map { function, iterators } => {
                let (function, iterators) = (function.clone(), iterators.clone());
                drop(iteration);
                let Some(items) = self.next_of_each(&iterators)? else { return Ok(None) };
                self.call(function, Arguments::of(items)).map(Some)
            }
            Iteration::Filter { function, items } => {
                let (function, items) = (function.clone(), items.clone());
                drop(iteration);
                self.next_accepted(function.as_ref(), &items)
            }
            _ => {
                let item = self.advance_in_container(&mut iteration)?;
                if item.is_none() {
                    // As in CPython, an exhausted iterator releases its container.
                    *iteration = Iteration::Exhausted;
                }
                Ok(item)
            }
        }
    }

    /// The next item of a string, a range or a container. This runs none of the program's code.
    fn advance_in_container(&mut self, iteration: &mut Iteration) -> Result<Option<Value>> {
        match iteration {
            Iteration::Forward { sequence, next } => {
                *next += 1;
                self.item_if_any(sequence, *next - 1)
            }
            Iteration::Backward { remaining: 0, .. } => Ok(None),
            Iteration::Backward { sequence, remaining } => {
                *remaining -= 1;
                self.item_if_any(sequence, *remaining)
            }
            Iteration::Dict { cursor, view } => {
                let Some(Entry { key, value }) = cursor.next("dictionary")? else {
                    return Ok(None);
                };
                Ok(Some(match view {
                    ViewOf::Keys => key,
                    ViewOf::Values => value,
                    ViewOf::Items => self.new_tuple(vec![key, value])?,
                }))
            }
            Iteration::Set { cursor, pass, taken, is_uniform } => {
                let Some(Entry { key, .. }) = cursor.next("Set")? else { return Ok(None) };
                *taken += 1;
                if cursor.length == 1 {
                    return Ok(Some(key));
                }
                let item = SetItem {
                    pass: *pass,
                    index: *taken - 1,
                    stand_in: key,
                    is_typical: *is_uniform,
                    length: cursor.length,
                };
                Ok(Some(Unknown::SetItem(item).into()))
            }
            _ => Ok(None),
        }
    }

    /// The next item that `filter` accepts.
    fn next_accepted(
        &mut self,
        function: Option<&Value>,
        items: &PyIterator,
    ) -> Result<Option<Value>> {
        while let Some(item) = self.next(items)? {
            let condition = match function {
                Some(function) => self.call(function.clone(), Arguments::of([item.clone()]))?,
                None => item.clone(),
            };
            if condition.truth()? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn advance_generator(&mut self, iterator: &PyIterator) -> Result<Option<Value>> {
        let suspended = std::mem::replace(&mut *iterator.edit(), Iteration::Running);
        let Iteration::Generator(mut generator) = suspended else {
            unreachable!("the caller has matched a generator")
        };
        let outer_line = self.tracer.line;
        self.frames.push(generator.frame.clone());
        let item = self.resume(&mut generator);
        self.frames.pop();
        self.tracer.line = outer_line;
        *iterator.edit() = match item {
            Ok(Some(_)) => Iteration::Generator(generator),
            Ok(None) | Err(_) => Iteration::Exhausted,
        };
        item
    }

    /// None once any of them has run out, or if there are none.
    fn next_of_each(&mut self, iterators: &[PyIterator]) -> Result<Option<Vec<Value>>> {
        let mut items = Vec::new();
        for iterator in iterators {
            let Some(item) = self.next(iterator)? else { return Ok(None) };
            items.push(item);
        }
        Ok(Some(items).filter(|items| !items.is_empty()))
    }

    fn item_if_any(&mut self, sequence: &Value, index: usize) -> Result<Option<Value>> {
        if sequence.length().is_none_or(|length| index as u64 >= length) {
            return Ok(None);
        }
        self.item_at(sequence, index).map(Some)
    }

    /// Every comprehension is a generator here. All but a generator expression drain it at once.
    pub fn comprehension(&mut self, code: &Rc<Comprehension>, iterable: Value) -> Result<Value> {
        let frame = Frame::new(&code.scope, &self.capture(&code.scope), false);
        let is_inlined =
            code.kind != ComprehensionKind::Generator && self.rules().inlines_comprehensions;
        let iterators = vec![self.iterate(iterable)?];
        let generator =
            Generator { code: code.clone(), frame, iterators, goes_straight_on: is_inlined };
        let generator =
            Value::Iterator(self.new_object(Iteration::Generator(Box::new(generator)))?);
        match code.kind {
            ComprehensionKind::Generator => Ok(generator),
            ComprehensionKind::List => {
                self.collect(generator).and_then(|items| self.new_list_in(Array::default(), items))
            }
            ComprehensionKind::Set => set_of(self, generator).map(Value::Set),
            ComprehensionKind::Dict => {
                let dict = self.new_mapping(Table::default())?;
                self.dict_update(&dict, generator)?;
                Ok(Value::Dict(dict))
            }
        }
    }

    fn resume(&mut self, generator: &mut Generator) -> Result<Option<Value>> {
        let Generator { code, iterators, goes_straight_on, .. } = generator;
        'turns: while let Some(iterator) = iterators.last() {
            if !std::mem::take(goes_straight_on) {
                self.tracer.line = None;
            }
            self.reach_line_of(code.span);
            let Some(item) = self.next(iterator)? else {
                iterators.pop();
                continue;
            };
            let this_loop = &code.loops[iterators.len() - 1];
            self.assign(&this_loop.target, item)?;
            for condition in &this_loop.conditions {
                if !self.test(condition)? {
                    continue 'turns;
                }
            }
            let inner = code.loops.get(iterators.len()).and_then(|inner| inner.iterable.as_ref());
            let Some(iterable) = inner else { return self.evaluate(&code.element).map(Some) };
            let iterable = self.evaluate(iterable)?;
            iterators.push(self.iterate(iterable)?);
            *goes_straight_on = true;
        }
        Ok(None)
    }
}

impl Iteration {
    /// Returns the count of an `enumerate`, and increments it.
    fn take_count(&mut self) -> Result<i64> {
        let Iteration::Enumerate { count, .. } = self else {
            unreachable!("the caller has matched an enumerate")
        };
        let number = *count;
        *count = number.checked_add(1).ok_or_else(super::too_large)?;
        Ok(number)
    }

    /// Whether the iterator has no `__length_hint__`.
    pub fn has_no_length_hint(&self) -> bool {
        use Iteration::*;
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

    /// `noun` is what Python calls the table when it has changed under the iterator.
    fn next(&mut self, noun: &str) -> Result<Option<Entry>> {
        let table = self.table.get();
        self.has_failed |= table.len() != self.length;
        if self.has_failed {
            return Err(raise("RuntimeError", format!("{noun} changed size during iteration")));
        } else if table.key_changes != self.key_changes {
            // Python may raise, skip a key or meet a new one, as its table happens to have room.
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
