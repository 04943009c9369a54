//! Going through the items of a value, and comprehensions.

use std::rc::Rc;

use super::wrong_types;
use crate::snippet::event::Event;
use crate::snippet::frames::Frame;
use crate::snippet::halt::{Refusal, Result, raise};
use crate::snippet::syntax::{Comprehension, ComprehensionKind};
use crate::snippet::value::{Entry, Mapping, PyIterator, Table, Unknown, Value, ViewOf};
use crate::snippet::vm::Vm;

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
        dict: Mapping,
        view: ViewOf,
        next: usize,
        length: usize,
    },
    /// `pass` tells this iterator's items from another's.
    Set {
        set: Mapping,
        pass: u64,
        next: usize,
        length: usize,
    },
    Enumerate {
        items: PyIterator,
        count: i64,
    },
    Zip(Vec<PyIterator>),
    Generator(Box<Generator>),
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
        let length = value.length().unwrap_or(0) as usize;
        let iteration = match value {
            Value::Iterator(iterator) => return Ok(iterator),
            Value::Str(_)
            | Value::Bytes(_)
            | Value::List(_)
            | Value::Tuple(_)
            | Value::Range(_) => Iteration::Forward { sequence: value, next: 0 },
            Value::Dict(dict) => Iteration::Dict { dict, view: ViewOf::Keys, next: 0, length },
            Value::View(dict, view) => Iteration::Dict { dict, view, next: 0, length },
            Value::Set(set) => Iteration::Set { set, pass: self.new_address().0, next: 0, length },
            Value::Unknown(_) => return Err(Refusal::UnknownBranch.into()),
            _ => {
                return Err(wrong_types(
                    &[&value],
                    format!("'{}' object is not iterable", value.type_name()),
                ));
            }
        };
        self.new_object(iteration)
    }

    /// Like CPython's, an iterator lets go of what it goes through once it is exhausted.
    pub fn next(&mut self, iterator: &PyIterator) -> Result<Option<Value>> {
        let mut iteration = std::mem::take(&mut *iterator.edit());
        let item = self.nested(|vm| vm.advance(&mut iteration))?;
        if item.is_some() {
            *iterator.edit() = iteration;
            self.note_change(iterator.address);
        }
        Ok(item)
    }

    /// `list(value)`.
    pub fn collect(&mut self, value: Value) -> Result<Vec<Value>> {
        if let Value::Range(range) = &value {
            self.check_room_for(usize::try_from(range.length()).unwrap_or(usize::MAX))?;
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

    fn advance(&mut self, iteration: &mut Iteration) -> Result<Option<Value>> {
        match iteration {
            Iteration::Exhausted => Ok(None),
            Iteration::Forward { sequence, next } => {
                *next += 1;
                self.item_if_any(sequence, *next - 1)
            }
            Iteration::Backward { remaining: 0, .. } => Ok(None),
            Iteration::Backward { sequence, remaining } => {
                *remaining -= 1;
                self.item_if_any(sequence, *remaining)
            }
            Iteration::Dict { dict, view, next, length } => {
                let Some(Entry { key, value }) = next_entry(dict, next, *length, "dictionary")?
                else {
                    return Ok(None);
                };
                Ok(Some(match view {
                    ViewOf::Keys => key,
                    ViewOf::Values => value,
                    ViewOf::Items => self.new_tuple(vec![key, value])?,
                }))
            }
            Iteration::Set { set, pass, next, length } => {
                let index = *next;
                let Some(Entry { key, .. }) = next_entry(set, next, *length, "Set")? else {
                    return Ok(None);
                };
                let unknown =
                    Unknown::SetItem { pass: *pass, index, length: *length, stand_in: key.clone() };
                Ok(Some(if *length == 1 { key } else { unknown.into() }))
            }
            Iteration::Enumerate { items, count } => {
                let Some(item) = self.next(items)? else { return Ok(None) };
                let number = Value::Int(*count);
                *count = count.checked_add(1).ok_or_else(super::too_large)?;
                self.new_tuple(vec![number, item]).map(Some)
            }
            Iteration::Zip(iterators) => {
                let mut items = Vec::new();
                for iterator in iterators.iter() {
                    let Some(item) = self.next(iterator)? else { return Ok(None) };
                    items.push(item);
                }
                if items.is_empty() { Ok(None) } else { self.new_tuple(items).map(Some) }
            }
            Iteration::Generator(generator) => {
                let outer_line = self.line;
                self.frames.push(generator.frame.clone());
                let item = self.resume(generator);
                self.frames.pop();
                self.line = outer_line;
                item
            }
        }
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
                self.collect(generator).and_then(|items| self.new_list(items))
            }
            ComprehensionKind::Set => self.collect(generator).and_then(|items| self.new_set(items)),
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
                self.line = None;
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

/// `noun` is what Python calls the table when it has changed under the iterator.
fn next_entry(
    table: &Mapping,
    next: &mut usize,
    length: usize,
    noun: &str,
) -> Result<Option<Entry>> {
    let table = table.get();
    if table.len() != length {
        return Err(raise("RuntimeError", format!("{noun} changed size during iteration")));
    }
    *next += 1;
    Ok(table.get_index(*next - 1).map(|(_, entry)| entry.clone()))
}
