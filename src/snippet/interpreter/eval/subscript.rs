//! Reads, assigns and deletes `container[index]` and `container[start:stop:step]`.

use super::expressions::evaluate;
use super::{arithmetic, iterate, unknown, wrong_types};
use crate::cpython::SliceIndices;
use crate::snippet::interpreter::event::{Construction, Event};
use crate::snippet::interpreter::halt::{Refusal, Result, raise, unmodelled, value_error};
use crate::snippet::interpreter::library::{Removal, ctypes, dict, list};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::{Expression, Subscript};
use crate::snippet::interpreter::value::{Placeholder, Sequence, Type, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;

/// The evaluated operands of a subscript.
pub enum Selection {
    Index(Value),
    Slice { start: Value, stop: Value, step: Value },
}

/// The positions in a sequence that a selection refers to.
enum Positions {
    One(usize),
    Many(SliceIndices),
}

pub fn select(vm: &mut Vm, subscript: &Subscript) -> Result<Selection> {
    let mut bound = |bound: &Option<Expression>| match bound {
        Some(bound) => evaluate(vm, bound),
        None => Ok(Value::None),
    };
    Ok(match subscript {
        Subscript::Slice { start, stop, step, .. } => {
            Selection::Slice { start: bound(start)?, stop: bound(stop)?, step: bound(step)? }
        }
        Subscript::Index(index) => Selection::Index(evaluate(vm, index)?),
    })
}

pub fn get_item(vm: &mut Vm, container: &Value, selection: &Selection) -> Result<Value> {
    let is_unknown = match selection {
        Selection::Index(index) => index.is_unknown(),
        Selection::Slice { start, stop, step } => {
            [start, stop, step].iter().any(|it| it.is_unknown())
        }
    };
    if let (Some(bytes), false) = (container.as_partly_known_bytes(), is_unknown) {
        return match positions(vm, container, selection, "")? {
            Positions::One(index) => item_at(vm, container, index),
            Positions::Many(stride) => {
                ctypes::partly_known(vm, stride.indices().map(|index| bytes[index]).collect())
            }
        };
    }
    if container.is_unknown() || is_unknown && !holds_mutable(vm, container)? {
        return get_unknown_item(vm, container, selection);
    }
    match (container, selection) {
        (Value::Dict(dict), Selection::Index(key)) => match dict::lookup(vm, dict, key)? {
            Some(value) => Ok(value),
            None => {
                vm.emit(Event::NotFound { wanted: key, container });
                Err(dict::key_error(vm, key))
            }
        },
        (Value::Str(_) | Value::Bytes(_) | Value::List(_) | Value::Tuple(_), _)
        | (Value::Range(_), Selection::Index(Value::Int(_))) => {
            match positions(vm, container, selection, "")? {
                Positions::One(index) => {
                    vm.emit(Event::Indexing { sequence: container, index });
                    item_at(vm, container, index)
                }
                Positions::Many(stride) => slice(vm, container, stride),
            }
        }
        (Value::Dict(_), _) => Err(unmodelled("a slice of a dict")),
        _ => Err(wrong_types(
            &[container],
            format!("'{}' object is not subscriptable", container.type_name()),
        )),
    }
}

fn get_unknown_item(vm: &mut Vm, container: &Value, selection: &Selection) -> Result<Value> {
    match selection {
        Selection::Slice { start, stop, step } => unknown::derive(
            vm,
            [container, start, stop, step],
            |vm, [container, start, stop, step]| {
                get_item(vm, &container, &Selection::Slice { start, stop, step })
            },
        ),
        Selection::Index(index) => {
            unknown::check_index(container, index)?;
            let item = unknown::derive(vm, [container, index], |vm, [container, index]| {
                get_item(vm, &container, &Selection::Index(index))
            })?;
            // In a list with several types, the type of one item says nothing about another.
            let is_mixed = match container {
                Value::List(items) | Value::Tuple(items) => {
                    items.get().iter().any(|it| it.type_of() != item.type_of())
                }
                _ => container.type_of() == Type::Dict,
            };
            Ok(if is_mixed { UnknownValue::derived(None) } else { item })
        }
    }
}

/// The item of a sequence at a valid index.
pub fn item_at(vm: &mut Vm, sequence: &Value, index: usize) -> Result<Value> {
    match sequence {
        Value::Str(s) => {
            vm.limits.spend(cost::LOOKUP)?;
            let character = vm.python.getitem(&s.object, index)?;
            let character = vm.register_object(character)?;
            vm.emit(Event::ExtractedCharacter(&character));
            Ok(Value::Str(character))
        }
        Value::Bytes(bytes) => Ok(Value::Int(bytes.object.code_point_at(index).into())),
        Value::List(items) | Value::Tuple(items) => Ok(items.get()[index].clone()),
        Value::Range(range) => Ok(Value::Int(range.item(index as u64))),
        other => Ok(
            match other.as_partly_known_bytes().ok_or_else(|| other.wrong_argument_error())?[index]
            {
                Some(byte) => Value::Int(byte.into()),
                None => UnknownValue::like(Placeholder::Bytes(1), Value::Int(1)),
            },
        ),
    }
}

fn slice(vm: &mut Vm, sequence: &Value, stride: SliceIndices) -> Result<Value> {
    vm.emit(Event::Slicing { sequence, stride });
    let is_whole = stride.step == 1 && Some(stride.count as u64) == sequence.length();
    match sequence {
        Value::Str(s) | Value::Bytes(s) if is_whole => Ok(vm.unchanged(s)),
        Value::Tuple(_) if is_whole => Ok(sequence.clone()),
        Value::Str(s) => {
            vm.limits.spend(cost::CHARACTER * stride.count)?;
            let part = vm.python.slice(&s.object, stride)?;
            let source = s.object.class();
            vm.register_built(part, &Construction::Sliced { source, has_step: stride.step != 1 })
        }
        Value::Bytes(bytes) => {
            vm.limits.spend(cost::CHARACTER * stride.count)?;
            let whole = bytes.object.get();
            let data = whole.data();
            let part: Vec<u8> = stride.indices().map(|index| data[index]).collect();
            drop(whole);
            let part = if stride.step == 1 {
                vm.python.bytes_from(&part)
            } else {
                vm.python.new_bytes(&part)
            };
            vm.register_result(part?)
        }
        _ => {
            let items = stride
                .indices()
                .map(|index| item_at(vm, sequence, index))
                .collect::<Result<_>>()?;
            if let Value::List(_) = sequence { vm.new_list(items) } else { vm.new_tuple(items) }
        }
    }
}

pub fn set_item(vm: &mut Vm, container: &Value, selection: Selection, value: Value) -> Result<()> {
    match (container, selection) {
        (Value::Dict(dict), Selection::Index(key)) => dict::insert(vm, dict, key, value),
        (Value::Dict(_), _) => Err(unmodelled("a slice of a dict")),
        (Value::List(list), selection) => {
            match positions(vm, container, &selection, "assignment ")? {
                Positions::One(index) => {
                    list.edit()[index] = value;
                    vm.sequence_changed(list)
                }
                Positions::Many(stride) if value.length().is_some() => {
                    let items = iterate::collect(vm, value)?;
                    splice(vm, list, stride, items)
                }
                Positions::Many(_) => Err(unmodelled("assigning this to a slice")),
            }
        }
        _ => {
            vm.emit(Event::ImmutableItemWrite(container));
            let message =
                format!("'{}' object does not support item assignment", container.type_name());
            Err(wrong_types(&[container], message))
        }
    }
}

pub fn delete_item(vm: &mut Vm, container: &Value, selection: Selection) -> Result<()> {
    match (container, selection) {
        (Value::Dict(dict), Selection::Index(key)) => match dict::remove(vm, dict, &key)? {
            Some(_) => Ok(()),
            None => Err(dict::key_error(vm, &key)),
        },
        (Value::List(list), selection) => {
            match positions(vm, container, &selection, "assignment ")? {
                Positions::One(index) => list::remove_at(vm, list, index, Removal::Del).map(drop),
                Positions::Many(stride) => splice(vm, list, stride, Vec::new()),
            }
        }
        (Value::Str(_) | Value::Bytes(_) | Value::Tuple(_), Selection::Index(Value::Int(_))) => {
            vm.emit(Event::ImmutableItemWrite(container));
            let message =
                format!("'{}' object doesn't support item deletion", container.type_name());
            Err(wrong_types(&[container], message))
        }
        _ => Err(unmodelled("deleting this")),
    }
}

fn splice(vm: &mut Vm, list: &Sequence, stride: SliceIndices, items: Vec<Value>) -> Result<()> {
    if stride.step != 1 {
        return Err(unmodelled("changing a slice that has a step"));
    }
    let start = stride.start as usize;
    vm.limits.spend(cost::CHARACTER * list.get().len())?;
    list.edit().splice(start..start + stride.count, items);
    let length = list.get().len();
    vm.list_resized(list, |array, rules| Some(array.spliced(length, rules)))
}

/// `purpose` is inserted in the message of an `IndexError`. It is `"assignment "` or empty.
fn positions(
    vm: &mut Vm,
    sequence: &Value,
    selection: &Selection,
    purpose: &str,
) -> Result<Positions> {
    // A range can be longer than `i64::MAX`.
    let length = i128::from(sequence.length().unwrap_or(0));
    let index = match selection {
        Selection::Index(index) => index,
        Selection::Slice { start, stop, step } => {
            let bounds = [slice_bound(vm, start)?, slice_bound(vm, stop)?, slice_bound(vm, step)?];
            if step.as_int() == Some(0) {
                return Err(value_error("slice step cannot be zero"));
            }
            return Ok(Positions::Many(SliceIndices::new(bounds, length as usize)));
        }
    };
    let Some(number) = index.as_int() else {
        let given = index.type_name();
        let message = match sequence {
            Value::Str(_) if vm.rules().errors_name_more => {
                format!("string indices must be integers, not '{given}'")
            }
            Value::Str(_) => "string indices must be integers".into(),
            Value::Bytes(_) => format!("byte indices must be integers or slices, not {given}"),
            _ => {
                format!("{} indices must be integers or slices, not {given}", sequence.type_name())
            }
        };
        return Err(wrong_types(&[index], message));
    };
    let number = i128::from(arithmetic::as_ssize(vm, number)?);
    let position = if number < 0 { number + length } else { number };
    if (0..length).contains(&position) {
        return usize::try_from(position)
            .map(Positions::One)
            .map_err(|_| Refusal::Arguments.into());
    }
    vm.emit(Event::IndexOutOfRange(sequence));
    let subject = match sequence.type_of() {
        Type::Str => "string ".into(),
        Type::Bytes => String::new(),
        Type::Range => "range object ".into(),
        _ => format!("{} {purpose}", sequence.type_name()),
    };
    Err(raise("IndexError", format!("{subject}index out of range")))
}

/// Whether the container has a mutable item, in which case it matters which item is selected.
pub fn holds_mutable(vm: &mut Vm, container: &Value) -> Result<bool> {
    vm.limits.spend(container.length().unwrap_or(0).min(1 << 24) as usize)?;
    Ok(match container {
        Value::List(items) | Value::Tuple(items) => items.get().iter().any(Value::may_be_mutable),
        Value::Dict(table) | Value::View(table, _) => {
            table.get().entries().any(|it| it.value.may_be_mutable())
        }
        _ => false,
    })
}

pub fn slice_bound(vm: &Vm, bound: &Value) -> Result<Option<i64>> {
    if bound.as_int().is_some() || matches!(bound, Value::None) {
        return Ok(bound.as_int());
    }
    let or_none = if vm.rules().slice_error_omits_none { "" } else { " or None" };
    Err(wrong_types(
        &[bound],
        format!("slice indices must be integers{or_none} or have an __index__ method"),
    ))
}
