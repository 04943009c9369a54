//! The text of a value: `str`, `repr` and `ascii`.

use smallvec::SmallVec;

use super::format_spec::float_repr;
use crate::cpython::memory::Address;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Refusal, Result, unmodelled};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::Conversion;
use crate::snippet::interpreter::value::{Part, Placeholder, Type, Unknown, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::{Repr, bytes_repr, check_length, code_points, hex_escape};

/// A text that is being put together, and that may have unknown parts.
#[derive(Default)]
pub struct TextBuilder {
    pub parts: Vec<Part>,
    pub length: usize,
}

impl TextBuilder {
    pub fn push(&mut self, part: Part) -> Result<()> {
        self.length += match &part {
            Part::Known(text) => text.len(),
            Part::Unknown(placeholder) => cost::STEP + placeholder.length(),
        };
        match (self.parts.last_mut(), part) {
            (Some(Part::Known(text)), Part::Known(more)) => text.extend(more),
            (_, part) => self.parts.push(part),
        }
        Ok(check_length(self.length)?)
    }

    pub fn push_str(&mut self, text: &str) -> Result<()> {
        self.push(Part::Known(code_points(text)))
    }

    pub fn extend(&mut self, parts: Vec<Part>) -> Result<()> {
        parts.into_iter().try_for_each(|part| self.push(part))
    }
}

/// The whole text, if no part of it is unknown.
pub fn known(parts: &[Part]) -> Option<Vec<u32>> {
    let mut text = Vec::new();
    for part in parts {
        let Part::Known(more) = part else { return None };
        text.extend(more);
    }
    Some(text)
}

impl Vm<'_> {
    /// `str(value)`, `repr(value)` or `ascii(value)`, as an object.
    pub fn convert(&mut self, value: Value, conversion: Conversion) -> Result<Value> {
        match (&value, conversion) {
            (Value::Str(s), Conversion::Str) => return Ok(self.unchanged(s)),
            (Value::Exception(raised), Conversion::Str)
                if raised.message.is_some() && raised.exception.class != "KeyError" =>
            {
                return self.convert(raised.message.clone().unwrap_or_default(), conversion);
            }
            (Value::Bool(truth), _) => {
                return self.cached_by_the_interpreter(if *truth { "True" } else { "False" });
            }
            // Even one digit is a new object.
            (Value::Int(number), _) => {
                return self
                    .sketch(SmallVec::from_slice(itoa::Buffer::new().format(*number).as_bytes()));
            }
            _ => {}
        }
        let parts = self.converted_parts(&value, conversion)?;
        let text = self.text_value(parts)?;
        match value {
            Value::Str(_)
            | Value::Bytes(_)
            | Value::Float(_)
            | Value::List(_)
            | Value::Tuple(_)
            | Value::Dict(_)
            | Value::Set(_)
            | Value::View(..)
            | Value::Range(_)
            | Value::Class(_) => Ok(text),
            // CPython caches the text of `None`, and an exception keeps its message.
            _ => super::forget_identity(self, text),
        }
    }

    /// The same text without an object, for writing into something else.
    pub fn converted_parts(&mut self, value: &Value, conversion: Conversion) -> Result<Vec<Part>> {
        let mut parts =
            if conversion == Conversion::Str { self.str_parts(value)? } else { self.repr(value)? };
        for part in &mut parts {
            if let (Part::Known(text), Conversion::Ascii) = (part, conversion) {
                let escape = |point: &u32| {
                    if *point < 0x80 { vec![*point] } else { code_points(&hex_escape(*point)) }
                };
                self.limits.spend(cost::LOOKUP * text.len())?;
                *text = text.iter().flat_map(escape).collect();
            }
        }
        Ok(parts)
    }

    /// A str with this text, or an unknown one.
    pub fn text_value(&mut self, parts: Vec<Part>) -> Result<Value> {
        /// An unknown text is not in the run's memory, so only a short one keeps its known parts.
        const LONGEST_UNKNOWN: usize = 2000;
        if let Some(text) = known(&parts) {
            return self.str_from(&text);
        }
        let mut text = TextBuilder::default();
        text.extend(parts)?;
        self.limits.spend(cost::NEW_OBJECT + cost::CHARACTER * text.length)?;
        let parts = if text.length > LONGEST_UNKNOWN {
            vec![Part::Unknown(Placeholder::Derived)]
        } else {
            text.parts
        };
        Ok(Unknown::Text(parts).into())
    }

    /// What `print` writes for a value.
    pub fn str_parts(&mut self, value: &Value) -> Result<Vec<Part>> {
        match value {
            Value::Str(s) => Ok(vec![Part::Known(self.text_of(s)?)]),
            Value::Exception(raised) if raised.exception.has_placeholder => {
                Ok(vec![Part::Unknown(Placeholder::Derived)])
            }
            Value::Exception(raised) => {
                Ok(vec![Part::Known(code_points(&raised.exception.message))])
            }
            Value::Unknown(unknown) => {
                self.report(Event::Formatting(unknown));
                Ok(unknown.parts())
            }
            other => self.repr(other),
        }
    }

    pub fn repr(&mut self, value: &Value) -> Result<Vec<Part>> {
        let mut text = TextBuilder::default();
        self.write_repr(value, &mut text, &mut Vec::new())?;
        Ok(text.parts)
    }

    /// For a message or a name, which can have neither an unknown part nor a surrogate.
    pub fn known_str(&mut self, value: &Value) -> Result<String> {
        as_string(&self.str_parts(value)?)
    }

    pub fn known_repr(&mut self, value: &Value) -> Result<String> {
        as_string(&self.repr(value)?)
    }

    /// `open` has the containers that are being written. One that holds itself shows as `[...]`.
    fn write_repr(
        &mut self,
        value: &Value,
        text: &mut TextBuilder,
        open: &mut Vec<Address>,
    ) -> Result<()> {
        self.limits.spend(2 * cost::LOOKUP + open.len())?;
        match value {
            Value::None => text.push_str("None"),
            Value::Bool(truth) => text.push_str(if *truth { "True" } else { "False" }),
            Value::Int(number) => text.push_str(&number.to_string()),
            Value::Float(number) => text.push_str(&float_repr(*number)),
            Value::Str(s) => {
                self.limits.spend(s.length().saturating_mul(cost::STEP))?;
                let points = self.text_of(s)?;
                text.push_str(
                    &Repr { points: points.iter().copied(), unicode: self.rules().unicode }
                        .to_string(),
                )
            }
            Value::Bytes(bytes) => {
                self.limits.spend(bytes.length().saturating_mul(cost::LOOKUP))?;
                text.push_str(&bytes_repr(bytes.object.get().data()))
            }
            Value::Range(range) if range.step == 1 => {
                text.push_str(&format!("range({}, {})", range.start, range.stop))
            }
            Value::Range(range) => {
                text.push_str(&format!("range({}, {}, {})", range.start, range.stop, range.step))
            }
            Value::List(items) if open.contains(&items.address) => text.push_str("[...]"),
            Value::Tuple(items) if open.contains(&items.address) => text.push_str("(...)"),
            Value::Dict(table) if open.contains(&table.address) => text.push_str("{...}"),
            Value::List(items) | Value::Tuple(items) => {
                let brackets = match (value, items.get().len()) {
                    (Value::List(_), _) => ["[", "]"],
                    (_, 1) => ["(", ",)"],
                    _ => ["(", ")"],
                };
                open.push(items.address);
                self.write_items(brackets, items.get().iter(), text, open)?;
                open.pop();
                Ok(())
            }
            Value::Dict(table) => {
                open.push(table.address);
                text.push_str("{")?;
                for (position, entry) in table.get().values().enumerate() {
                    self.write_items(
                        [if position > 0 { ", " } else { "" }, ": "],
                        [&entry.key],
                        text,
                        open,
                    )?;
                    self.nested(|vm| vm.write_repr(&entry.value, text, open))?;
                }
                open.pop();
                text.push_str("}")
            }
            Value::Set(table) if table.get().is_empty() => text.push_str("set()"),
            Value::Set(table) => {
                let mut items = TextBuilder::default();
                self.write_items(
                    ["", ""],
                    table.get().values().map(|entry| &entry.key),
                    &mut items,
                    open,
                )?;
                let items = known(&items.parts).ok_or(Refusal::UnknownOperand)?;
                text.push_str("{")?;
                text.push(if table.get().len() == 1 {
                    Part::Known(items)
                } else {
                    Part::Unknown(Placeholder::SetOrder(items))
                })?;
                text.push_str("}")
            }
            Value::View(..) => {
                text.push_str(value.type_name())?;
                let items = self.collect(value.clone())?;
                self.write_items(["([", "])"], &items, text, open)
            }
            Value::Class(class) if *class != Type::Unknown => {
                text.push_str(&format!("<class '{}'>", class.name()))
            }
            Value::Exception(raised) if let Some(argument) = &raised.message => {
                text.push_str(&raised.exception.class)?;
                self.write_items(["(", ")"], [argument], text, open)
            }
            Value::Unknown(unknown) if let Unknown::Bytes(_) = **unknown => {
                text.extend(unknown.parts())
            }
            Value::Unknown(unknown) => {
                self.report(Event::Formatting(unknown));
                text.push(Part::Unknown(unknown.placeholder()))
            }
            other => Err(unmodelled(format!("showing a value of type {}", other.type_name()))),
        }
    }

    fn write_items<'v>(
        &mut self,
        [opening, closing]: [&str; 2],
        items: impl IntoIterator<Item = &'v Value>,
        text: &mut TextBuilder,
        open: &mut Vec<Address>,
    ) -> Result<()> {
        text.push_str(opening)?;
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                text.push_str(", ")?;
            }
            self.nested(|vm| vm.write_repr(item, text, open))?;
        }
        text.push_str(closing)
    }
}

fn as_string(parts: &[Part]) -> Result<String> {
    let text = known(parts).ok_or(Refusal::UnknownOperand)?;
    text.into_iter()
        .map(char::from_u32)
        .collect::<Option<_>>()
        .ok_or_else(|| unmodelled("a lone surrogate here"))
}
