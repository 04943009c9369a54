//! `container[index]` and `container[start:stop:step]`: to read, to assign and to delete.

use super::wrong_types;
use crate::cpython::Stride;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Refusal, Result, raise, unmodelled, value_error};
use crate::snippet::interpreter::library::Removal;
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Expression, Subscript};
use crate::snippet::interpreter::value::{Placeholder, Sequence, Type, Unknown, Value};
use crate::snippet::interpreter::vm::Vm;

/// A subscript, evaluated.
pub enum Selection {
    Index(Value),
    Slice { start: Value, stop: Value, step: Value },
}

/// The items of a sequence that a selection means.
enum Positions {
    One(usize),
    Many(Stride),
}

impl Vm<'_> {
    pub fn select(&mut self, subscript: &Subscript) -> Result<Selection> {
        let mut bound = |bound: &Option<Expression>| match bound {
            Some(bound) => self.evaluate(bound),
            None => Ok(Value::None),
        };
        Ok(match subscript {
            Subscript::Slice { start, stop, step, .. } => {
                Selection::Slice { start: bound(start)?, stop: bound(stop)?, step: bound(step)? }
            }
            Subscript::Index(index) => Selection::Index(self.evaluate(index)?),
        })
    }

    pub fn get_item(&mut self, container: &Value, selection: &Selection) -> Result<Value> {
        let is_unknown = match selection {
            Selection::Index(index) => index.is_unknown(),
            Selection::Slice { start, stop, step } => {
                [start, stop, step].iter().any(|it| it.is_unknown())
            }
        };
        if let (Some(bytes), false) = (container.as_partly_known(), is_unknown) {
            return match self.positions(container, selection, "")? {
                Positions::One(index) => self.item_at(container, index),
                Positions::Many(stride) => {
                    self.partly_known(stride.indices().map(|index| bytes[index]).collect())
                }
            };
        }
        if container.is_unknown() || is_unknown && !self.holds_mutable(container)? {
            return self.get_unknown_item(container, selection);
        }
        match (container, selection) {
            (Value::Dict(dict), Selection::Index(key)) => match self.dict_get(dict, key)? {
                Some(value) => Ok(value),
                None => {
                    self.report(Event::Missed { wanted: key, container });
                    Err(self.key_error(key))
                }
            },
            (Value::Str(_) | Value::Bytes(_) | Value::List(_) | Value::Tuple(_), _)
            | (Value::Range(_), Selection::Index(Value::Int(_))) => {
                match self.positions(container, selection, "")? {
                    Positions::One(index) => {
                        self.report(Event::Indexing { sequence: container, index });
                        self.item_at(container, index)
                    }
                    Positions::Many(stride) => self.slice(container, stride),
                }
            }
            (Value::Dict(_), _) => Err(unmodelled("a slice of a dict")),
            _ => Err(wrong_types(
                &[container],
                format!("'{}' object is not subscriptable", container.type_name()),
            )),
        }
    }

    fn get_unknown_item(&mut self, container: &Value, selection: &Selection) -> Result<Value> {
        match selection {
            Selection::Slice { start, stop, step } => {
                self.derive([container, start, stop, step], |vm, [container, start, stop, step]| {
                    vm.get_item(&container, &Selection::Slice { start, stop, step })
                })
            }
            Selection::Index(index) => {
                let item = self.derive([container, index], |vm, [container, index]| {
                    vm.get_item(&container, &Selection::Index(index))
                })?;
                // One item of a mixed list is no example of another.
                let is_mixed = match container {
                    Value::List(items) | Value::Tuple(items) => {
                        items.get().iter().any(|it| it.type_of() != item.type_of())
                    }
                    _ => container.type_of() == Type::Dict,
                };
                Ok(if is_mixed { Unknown::derived(None) } else { item })
            }
        }
    }

    /// An item of a sequence, at an index that it has.
    pub fn item_at(&mut self, sequence: &Value, index: usize) -> Result<Value> {
        match sequence {
            Value::Str(s) => {
                self.limits.spend(cost::LOOKUP)?;
                let character = self.python.getitem(&s.object, index)?;
                let character = self.adopt(character)?;
                self.report(Event::TookCharacter(&character));
                Ok(Value::Str(character))
            }
            Value::Bytes(bytes) => Ok(Value::Int(bytes.object.get().point_at(index).into())),
            Value::List(items) | Value::Tuple(items) => Ok(items.get()[index].clone()),
            Value::Range(range) => Ok(Value::Int(range.item(index as u64))),
            other => {
                Ok(match other.as_partly_known().ok_or_else(|| other.as_wrong_argument())?[index] {
                    Some(byte) => Value::Int(byte.into()),
                    None => Unknown::like(Placeholder::Bytes(1), Value::Int(1)),
                })
            }
        }
    }

    fn slice(&mut self, sequence: &Value, stride: Stride) -> Result<Value> {
        self.report(Event::Slicing { sequence, stride });
        let is_whole = stride.step == 1 && Some(stride.count as u64) == sequence.length();
        match sequence {
            Value::Str(s) | Value::Bytes(s) if is_whole => Ok(self.unchanged(s)),
            Value::Tuple(_) if is_whole => Ok(sequence.clone()),
            Value::Str(s) => {
                self.limits.spend(3 * cost::CHARACTER * stride.count)?;

                let part = self.python.slice(&s.object, stride)?;
                self.made(part)
            }
            Value::Bytes(bytes) => {
                self.limits.spend(cost::CHARACTER * stride.count)?;
                let whole = bytes.object.get();
                let data = whole.data();
                let part: Vec<u8> = stride.indices().map(|index| data[index]).collect();
                drop(whole);
                let part = if stride.step == 1 {
                    self.python.bytes_from(&part)
                } else {
                    self.python.new_bytes(&part)
                };
                self.made(part?)
            }
            _ => {
                let items = stride
                    .indices()
                    .map(|index| self.item_at(sequence, index))
                    .collect::<Result<_>>()?;
                if let Value::List(_) = sequence {
                    self.new_list(items)
                } else {
                    self.new_tuple(items)
                }
            }
        }
    }

    pub fn set_item(
        &mut self,
        container: &Value,
        selection: Selection,
        value: Value,
    ) -> Result<()> {
        match (container, selection) {
            (Value::Dict(dict), Selection::Index(key)) => self.dict_insert(dict, key, value),
            (Value::Dict(_), _) => Err(unmodelled("a slice of a dict")),
            (Value::List(list), selection) => {
                match self.positions(container, &selection, "assignment ")? {
                    Positions::One(index) => {
                        list.edit()[index] = value;
                        self.sequence_changed(list)
                    }
                    Positions::Many(stride) if value.length().is_some() => {
                        let items = self.collect(value)?;
                        self.splice(list, stride, items)
                    }
                    Positions::Many(_) => Err(unmodelled("assigning this to a slice")),
                }
            }
            _ => {
                self.report(Event::ItemRefused(container));
                let message =
                    format!("'{}' object does not support item assignment", container.type_name());
                Err(wrong_types(&[container], message))
            }
        }
    }

    pub fn delete_item(&mut self, container: &Value, selection: Selection) -> Result<()> {
        match (container, selection) {
            (Value::Dict(dict), Selection::Index(key)) => match self.dict_remove(dict, &key)? {
                Some(_) => Ok(()),
                None => Err(self.key_error(&key)),
            },
            (Value::List(list), selection) => {
                match self.positions(container, &selection, "assignment ")? {
                    Positions::One(index) => self.remove_at(list, index, Removal::Del).map(drop),
                    Positions::Many(stride) => self.splice(list, stride, Vec::new()),
                }
            }
            (
                Value::Str(_) | Value::Bytes(_) | Value::Tuple(_),
                Selection::Index(Value::Int(_)),
            ) => {
                self.report(Event::ItemRefused(container));
                let message =
                    format!("'{}' object doesn't support item deletion", container.type_name());
                Err(wrong_types(&[container], message))
            }
            _ => Err(unmodelled("deleting this")),
        }
    }

    fn splice(&mut self, list: &Sequence, stride: Stride, items: Vec<Value>) -> Result<()> {
        if stride.step != 1 {
            return Err(unmodelled("changing a slice that has a step"));
        }
        let start = stride.start as usize;
        self.limits.spend(cost::CHARACTER * list.get().len())?;
        list.edit().splice(start..start + stride.count, items);
        let length = list.get().len();
        self.list_resized(list, |array, rules| Some(array.spliced(length, rules)))
    }

    /// `purpose` is a word of the message for an index out of range.
    fn positions(
        &mut self,
        sequence: &Value,
        selection: &Selection,
        purpose: &str,
    ) -> Result<Positions> {
        // A range can be longer than `i64::MAX`.
        let length = i128::from(sequence.length().unwrap_or(0));
        let index = match selection {
            Selection::Index(index) => index,
            Selection::Slice { start, stop, step } => {
                let bounds =
                    [self.slice_bound(start)?, self.slice_bound(stop)?, self.slice_bound(step)?];
                if step.as_int() == Some(0) {
                    return Err(value_error("slice step cannot be zero"));
                }
                return Ok(Positions::Many(Stride::new(bounds, length as usize)));
            }
        };
        let Some(number) = index.as_int() else {
            let given = index.type_name();
            let message = match sequence {
                Value::Str(_) if self.rules().errors_name_more => {
                    format!("string indices must be integers, not '{given}'")
                }
                Value::Str(_) => "string indices must be integers".into(),
                Value::Bytes(_) => format!("byte indices must be integers or slices, not {given}"),
                _ => format!(
                    "{} indices must be integers or slices, not {given}",
                    sequence.type_name()
                ),
            };
            return Err(wrong_types(&[index], message));
        };
        let number = i128::from(self.as_ssize(number)?);
        let position = if number < 0 { number + length } else { number };
        if (0..length).contains(&position) {
            return usize::try_from(position)
                .map(Positions::One)
                .map_err(|_| Refusal::Arguments.into());
        }
        self.report(Event::IndexOutOfRange(sequence));
        let subject = match sequence.type_of() {
            Type::Str => "string ".into(),
            Type::Bytes => String::new(),
            Type::Range => "range object ".into(),
            _ => format!("{} {purpose}", sequence.type_name()),
        };
        Err(raise("IndexError", format!("{subject}index out of range")))
    }

    /// Whether an item of it could be changed later, so that it matters which item was taken.
    pub fn holds_mutable(&mut self, container: &Value) -> Result<bool> {
        self.limits.spend(container.length().unwrap_or(0).min(1 << 24) as usize)?;
        Ok(match container {
            Value::List(items) | Value::Tuple(items) => items.get().iter().any(Value::may_change),
            Value::Dict(table) | Value::View(table, _) => {
                table.get().values().any(|it| it.value.may_change())
            }
            _ => false,
        })
    }

    pub fn slice_bound(&self, bound: &Value) -> Result<Option<i64>> {
        if bound.as_int().is_some() || matches!(bound, Value::None) {
            return Ok(bound.as_int());
        }
        let or_none = if self.rules().slice_error_omits_none { "" } else { " or None" };
        Err(wrong_types(
            &[bound],
            format!("slice indices must be integers{or_none} or have an __index__ method"),
        ))
    }
}
