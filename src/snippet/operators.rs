//! What each operator does with each type, and what it raises for the others.

use super::budget::{BULK, SCAN};
use super::identity::{self, Answer, Reason};
use super::journal::Did;
use super::machine::Machine;
use super::syntax::Operator::{self, *};
use super::value::Value::{self, Bool, Bytes, Int, Str};
use super::value::{Route, birth};
use crate::cpython::{Appended, Obstacle, Stop, Stride};
use crate::memory::{Provenance, Ref};
use crate::text::check_length;
use crate::words::and;
use crate::{Error, Exception};

impl Machine<'_> {
    pub fn apply(&mut self, operator: Operator, operands: Vec<Value>) -> Result<Value, Stop> {
        let ints: Option<Vec<i64>> = operands.iter().map(Value::int).collect();
        match (operator, &operands[..]) {
            (Tuple | List, items)
                if items.iter().any(|it| matches!(it, Value::Tuple(_) | Value::List(_))) =>
            {
                Err(beyond("a list or tuple inside another"))
            }
            (Tuple, _) => Ok(Value::Tuple(operands.into())),
            (List, _) => Ok(Value::List(operands.into())),
            (FString, parts) => {
                let parts =
                    parts.iter().map(|part| self.str_of(part)).collect::<Result<Vec<_>, _>>()?;
                self.python.join(None, &parts).and_then(|s| self.arrive(s))
            }
            (Equal { is_negated }, [a, b]) => Ok(truth(self.equal(a, b, is_negated)?, is_negated)),
            (Is { is_negated }, [Str(a, first), Str(b, second)]) => {
                self.budget.work(if a.is(b) { 0 } else { a.get().length() / BULK })?;
                let found = identity::is((a, first), (b, second));
                Ok(truth(self.answer(found, is_negated), is_negated))
            }
            (Is { is_negated }, [Str(..), other] | [other, Str(..)]) if other.is_plain() => {
                Ok(Bool(is_negated))
            }
            (Is { .. }, _) => Err(unmodelled(&operands)),
            (Index, [sequence, index]) => self.index(sequence, index),
            (Slice, [sequence, bounds @ ..]) => self.slice(sequence, bounds),
            (SetItem, [_, it @ (Str(..) | Bytes(_) | Value::Tuple(_)), ..]) => Err(type_error(
                format!("'{}' object does not support item assignment", it.type_name()),
            )),
            (SetItem, _) => Err(beyond("assigning to this")),
            (_, _) if ints.is_some() => arithmetic(operator, &ints.unwrap_or_default()),

            (Add, [Str(left, _), Str(right, _)]) => {
                let (left, right) = (left.clone(), right.clone());
                drop(operands);
                self.concatenate(left, &right, self.python.target.rules.any_add_may_resize)
            }
            (Add, [Bytes(left), Bytes(right)]) => self.bytes([&left[..], &right[..]].concat()),
            (Add, [Str(..), other]) if other.is_plain() => Err(type_error(format!(
                "can only concatenate str (not \"{}\") to str",
                other.type_name()
            ))),
            (Add, [Bytes(_), other]) if other.is_plain() => {
                Err(type_error(format!("can't concat {} to bytes", other.type_name())))
            }
            (Multiply, [sequence, times] | [times, sequence]) if sequence.length().is_some() => {
                self.repeat(sequence, times)
            }
            (Add | Subtract, [a, b]) if a.is_plain() && b.is_plain() => {
                let (sign, a, b) =
                    (if operator == Add { '+' } else { '-' }, a.type_name(), b.type_name());
                Err(type_error(format!("unsupported operand type(s) for {sign}: '{a}' and '{b}'")))
            }
            _ => Err(unmodelled(&operands)),
        }
    }

    pub fn concatenate(&mut self, left: Ref, right: &Ref, may_resize: bool) -> Result<Value, Stop> {
        let (old, is_recycled) = (birth(&left), left.count() == 1);
        let sides = [&left, right].map(|s| (s.get().kind(), s.get().length()));
        let (sum, how) = self.python.add(left, right, may_resize)?;
        let (kind, length) = (sum.get().kind(), sum.get().length());
        let tail = kind * right.get().length();
        let (written, stays) = match how {
            Appended::LeftWasEmpty | Appended::RightWasEmpty => return self.arrive(sum),
            Appended::Resized { stays } => {
                self.work.resizes += 1;
                self.budget.hold(&sum, Some(tail))?;
                (tail, stays)
            }
            Appended::Copied(_) => {
                self.work.copies += 1;
                (kind * length, Some(false))
            }
        };
        self.work.bytes_copied += written as u64;
        let is_free = is_recycled && how == Appended::Copied(Obstacle::NotAsked);
        let widened: usize = sides.iter().filter(|side| side.0 < kind).map(|side| side.1).sum();
        self.budget.work(if is_free { tail } else { written } / BULK + SCAN * widened)?;

        let value = self.arrive_as(sum.clone(), Did::Added(how), Route::Operation)?;
        let new = Provenance { came_from: stays.map(|_| old.place), ..self.new_birth() };
        sum.edit().meta.provenance =
            Some(if stays == Some(true) { Provenance { code: new.code, ..old } } else { new });
        Ok(value)
    }

    fn repeat(&mut self, sequence: &Value, times: &Value) -> Result<Value, Stop> {
        let times = self.index_sized(times, |name| {
            format!("can't multiply sequence by non-int of type '{name}'")
        })?;
        let count = usize::try_from(times.max(0)).unwrap_or(usize::MAX);
        let total = sequence.length().unwrap_or(0).saturating_mul(count);
        match sequence {
            Str(s, _) => self.python.repeat(s, times).and_then(|s| self.arrive(s)),
            Bytes(bytes) => {
                check_length(total)?;
                self.bytes(bytes.repeat(count))
            }
            Value::List(items) => {
                self.budget.items(total)?;
                Ok(Value::List(items.iter().cycle().take(total).cloned().collect()))
            }
            _ => Err(beyond("repeating a tuple")),
        }
    }

    fn index(&mut self, sequence: &Value, index: &Value) -> Result<Value, Stop> {
        let (Some(length), Str(..) | Bytes(_) | Value::List(_) | Value::Tuple(_)) =
            (sequence.length(), sequence)
        else {
            return Err(unmodelled(std::slice::from_ref(sequence)));
        };
        let names_type = self.python.target.rules.errors_name_more;
        let index = self.index_sized(index, |name| match sequence {
            Str(..) if names_type => format!("string indices must be integers, not '{name}'"),
            Str(..) => "string indices must be integers".into(),
            Bytes(_) => format!("byte indices must be integers or slices, not {name}"),
            _ => format!("{} indices must be integers or slices, not {name}", sequence.type_name()),
        })?;
        match if index < 0 { index + length as i64 } else { index } {
            index if (0..length as i64).contains(&index) => self.item(sequence, index as usize),
            _ => {
                let of = match sequence {
                    Str(..) => "string ".into(),
                    Bytes(_) => String::new(),
                    _ => format!("{} ", sequence.type_name()),
                };
                Err(Exception::new("IndexError", format!("{of}index out of range")).into())
            }
        }
    }

    fn slice(&mut self, sequence: &Value, bounds: &[Value]) -> Result<Value, Stop> {
        if !bounds.iter().all(|bound| bound.int().is_some() || matches!(bound, Value::None)) {
            return Err(beyond("a slice's bounds that are not whole numbers"));
        }
        let bounds = [0, 1, 2].map(|nth| bounds[nth].int());
        if bounds[2] == Some(0) && sequence.length().is_some() {
            return Err(Exception::new("ValueError", "slice step cannot be zero").into());
        }
        let stride = |length| Stride::new(bounds, length);
        match sequence {
            Str(s, _) => {
                let stride = stride(s.get().length());
                self.budget.work(SCAN * stride.count)?;
                self.python.slice(s, stride).and_then(|s| self.arrive(s))
            }
            Bytes(bytes) => self.bytes(stride(bytes.len()).indices().map(|at| bytes[at]).collect()),
            _ => Err(unmodelled(std::slice::from_ref(sequence))),
        }
    }

    fn equal(&mut self, a: &Value, b: &Value, is_negated: bool) -> Result<Option<bool>, Stop> {
        self.budget.work(a.length().unwrap_or(0) / BULK)?;
        Ok(Some(match (a, b) {
            (Str(a, _), Str(b, _)) => a.get().has_text_of(&b.get()),
            (Bytes(a), Bytes(b)) => a == b,
            (Value::Hash(a), Value::Hash(b)) => a == b,
            (Value::Id(a), Value::Id(b)) => {
                let other = a.object.upgrade().filter(|_| a.birth.place != b.birth.place);
                self.budget.work(other.map_or(0, |s| s.get().length()) / BULK)?;
                return Ok(self.answer(identity::same_id(a, b), is_negated));
            }
            (Value::None, Value::None) => true,
            _ if a.is_plain() && b.is_plain() => a.int().is_some() && a.int() == b.int(),
            (Value::Hash(_) | Value::Id(_) | Value::Unknown, _)
            | (_, Value::Hash(_) | Value::Id(_) | Value::Unknown) => return Ok(None),
            _ => return Err(unmodelled(&[a.clone(), b.clone()])),
        }))
    }

    fn answer(
        &mut self,
        (is_same, reason): (Option<bool>, Reason),
        is_negated: bool,
    ) -> Option<bool> {
        self.journal.answer(Answer { code: self.at.clone(), is_negated, is_same, reason });
        is_same
    }

    pub fn count_items(&self, items: &Value) -> Result<u64, Stop> {
        match (items, items.length()) {
            (Value::Range { count, .. }, _) => Ok(*count),
            (_, Some(length)) => Ok(length as u64),
            _ => Err(beyond(&format!("going through the items of {}", items.type_name()))),
        }
    }

    pub fn item(&mut self, items: &Value, index: usize) -> Result<Value, Stop> {
        match items {
            Str(s, _) => self.python.getitem(s, index).and_then(|s| self.arrive(s)),
            Bytes(bytes) => Ok(Int(bytes[index].into())),
            Value::Tuple(items) | Value::List(items) => Ok(items[index].clone()),
            Value::Range { start, step, .. } => {
                Ok(Int(start.wrapping_add(step.wrapping_mul(index as i64))))
            }
            _ => unreachable!("only what has items is counted"),
        }
    }

    pub fn unpack(&mut self, value: &Value, wanted: usize) -> Result<Vec<Value>, Stop> {
        let got = self.count_items(value)?;
        let is_counted = self.python.target.rules.unpack_error_counts
            && matches!(value, Value::Tuple(_) | Value::List(_));
        let message = match got.cmp(&(wanted as u64)) {
            std::cmp::Ordering::Equal => {
                return (0..wanted).map(|index| self.item(value, index)).collect();
            }
            std::cmp::Ordering::Less => {
                format!("not enough values to unpack (expected {wanted}, got {got})")
            }
            _ if is_counted => format!("too many values to unpack (expected {wanted}, got {got})"),
            _ => format!("too many values to unpack (expected {wanted})"),
        };
        Err(Exception::new("ValueError", message).into())
    }

    pub fn bytes(&mut self, bytes: Vec<u8>) -> Result<Value, Stop> {
        let bytes = bytes.into();
        self.budget.hold_bytes(&bytes)?;
        self.budget.work(bytes.len())?;
        Ok(Bytes(bytes))
    }

    /// A number that fits a `Py_ssize_t`. `complaint` words the `TypeError` for another type.
    fn index_sized(&self, value: &Value, complaint: impl Fn(&str) -> String) -> Result<i64, Stop> {
        match value.int() {
            Some(number) if i128::from(number).abs() <= self.python.target.ssize_max() => {
                Ok(number)
            }
            None if value.is_plain() => Err(type_error(complaint(value.type_name()))),
            _ => Err(unmodelled(std::slice::from_ref(value))),
        }
    }
}

fn arithmetic(operator: Operator, numbers: &[i64]) -> Result<Value, Stop> {
    let result = match (operator, numbers) {
        (Add, &[a, b]) => a.checked_add(b),
        (Subtract, &[a, b]) => a.checked_sub(b),
        (Multiply, &[a, b]) => a.checked_mul(b),
        (FloorDivide, &[a, b]) if b > 0 => Some(a.div_euclid(b)),
        (Power, &[a, b]) if (0..64).contains(&b) => a.checked_pow(b as u32),
        (Negate, &[a]) => a.checked_neg(),
        _ => None,
    };
    result.map(Int).ok_or_else(|| beyond("this arithmetic"))
}

fn truth(is_so: Option<bool>, is_negated: bool) -> Value {
    is_so.map_or(Value::Unknown, |is_so| Bool(is_so != is_negated))
}

pub fn type_error(message: String) -> Stop {
    Exception::new("TypeError", message).into()
}

pub fn beyond(what: &str) -> Stop {
    Error::Unsupported(what.into()).into()
}

pub fn unmodelled(operands: &[Value]) -> Stop {
    let name = |value: &Value| match value {
        Value::Hash(_) | Value::Id(_) | Value::Unknown => "a value that depends on the process",
        _ => value.type_name(),
    };
    match operands {
        [] => beyond("this, without arguments"),
        _ => beyond(&format!("this operation on {}", and(operands.iter().take(4).map(name)))),
    }
}
