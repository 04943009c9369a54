//! The text of a value: `str`, `repr` and `ascii`.

use super::format_spec::float_repr;
use crate::cpython::memory::Address;
use crate::snippet::interpreter::eval::iterate;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Refusal, Result, unmodelled};
use crate::snippet::interpreter::interning;
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::Conversion;
use crate::snippet::interpreter::value::{Part, Placeholder, Type, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::{Class, Repr, bytes_repr, check_length, code_points, hex_escape};

/// A text under construction, which may have unknown parts.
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

/// `str(value)`, `repr(value)` or `ascii(value)`, as an object.
pub fn convert(vm: &mut Vm, value: Value, conversion: Conversion) -> Result<Value> {
    match (&value, conversion) {
        (Value::Str(s), Conversion::Str) => return Ok(vm.unchanged(s)),
        (Value::Exception(raised), Conversion::Str)
            if raised.message.is_some() && raised.exception.class != "KeyError" =>
        {
            return convert(vm, raised.message.clone().unwrap_or_default(), conversion);
        }
        (Value::Bool(truth), _) => {
            return interning::cached_by_the_interpreter(vm, if *truth { "True" } else { "False" });
        }
        // Even one digit is a new object.
        (Value::Int(number), _) => {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(*number).bytes().map(u32::from);
            let s = vm.python.new_with(digits.len(), Class::Ascii, digits)?;
            return vm.register_result(s);
        }
        _ => {}
    }
    let parts = converted_parts(vm, &value, conversion)?;
    let text = text_value(vm, parts)?;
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
        _ => super::forget_identity(vm, text),
    }
}

/// Like `convert`, but returns the text without creating an object.
pub fn converted_parts(vm: &mut Vm, value: &Value, conversion: Conversion) -> Result<Vec<Part>> {
    let mut parts =
        if conversion == Conversion::Str { str_parts(vm, value)? } else { repr(vm, value)? };
    for part in &mut parts {
        if let (Part::Known(text), Conversion::Ascii) = (part, conversion) {
            let escape = |point: &u32| {
                if *point < 0x80 { vec![*point] } else { code_points(&hex_escape(*point)) }
            };
            vm.limits.spend(cost::LOOKUP * text.len())?;
            *text = text.iter().flat_map(escape).collect();
        }
    }
    Ok(parts)
}

/// A str with this text, or an unknown one.
pub fn text_value(vm: &mut Vm, parts: Vec<Part>) -> Result<Value> {
    /// An unknown text is not counted against the memory limit, so only a short one keeps its known
    /// parts.
    const MAX_UNKNOWN_LENGTH: usize = 2000;
    if let Some(text) = known(&parts) {
        return vm.str_from(&text);
    }
    let mut text = TextBuilder::default();
    text.extend(parts)?;
    vm.limits.spend(cost::NEW_OBJECT + cost::CHARACTER * text.length)?;
    let parts = if text.length > MAX_UNKNOWN_LENGTH {
        vec![Part::Unknown(Placeholder::Derived)]
    } else {
        text.parts
    };
    Ok(UnknownValue::Text(parts).into())
}

/// What `print` writes for a value.
pub fn str_parts(vm: &mut Vm, value: &Value) -> Result<Vec<Part>> {
    match value {
        Value::Str(s) => Ok(vec![Part::Known(vm.text_of(s)?)]),
        Value::Exception(raised) if raised.exception.has_placeholder => {
            Ok(vec![Part::Unknown(Placeholder::Derived)])
        }
        Value::Exception(raised) => Ok(vec![Part::Known(code_points(&raised.exception.message))]),
        Value::Unknown(unknown) => {
            vm.emit(Event::Formatting(unknown));
            Ok(unknown.parts())
        }
        other => repr(vm, other),
    }
}

pub fn repr(vm: &mut Vm, value: &Value) -> Result<Vec<Part>> {
    let mut text = TextBuilder::default();
    write_repr(vm, value, &mut text, &mut Vec::new())?;
    Ok(text.parts)
}

/// The text for a message or a name. It is refused if it has an unknown part or a surrogate.
pub fn known_str(vm: &mut Vm, value: &Value) -> Result<String> {
    as_string(&str_parts(vm, value)?)
}

pub fn known_repr(vm: &mut Vm, value: &Value) -> Result<String> {
    as_string(&repr(vm, value)?)
}

/// `open` lists the enclosing containers, so that a list that contains itself is shown as `[...]`.
fn write_repr(
    vm: &mut Vm,
    value: &Value,
    text: &mut TextBuilder,
    open: &mut Vec<Address>,
) -> Result<()> {
    vm.limits.spend(2 * cost::LOOKUP + open.len())?;
    match value {
        Value::None => text.push_str("None"),
        Value::Bool(truth) => text.push_str(if *truth { "True" } else { "False" }),
        Value::Int(number) => text.push_str(&number.to_string()),
        Value::Float(number) => text.push_str(&float_repr(*number)),
        Value::Str(s) => {
            vm.limits.spend(s.length().saturating_mul(cost::STEP))?;
            let points = vm.text_of(s)?;
            text.push_str(
                &Repr { points: points.iter().copied(), unicode: vm.rules().unicode }.to_string(),
            )
        }
        Value::Bytes(bytes) => {
            vm.limits.spend(bytes.length().saturating_mul(cost::LOOKUP))?;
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
            write_items(vm, brackets, items.get().iter(), text, open)?;
            open.pop();
            Ok(())
        }
        Value::Dict(table) => {
            open.push(table.address);
            text.push_str("{")?;
            for (position, entry) in table.get().entries().enumerate() {
                write_items(
                    vm,
                    [if position > 0 { ", " } else { "" }, ": "],
                    [&entry.key],
                    text,
                    open,
                )?;
                vm.nested(|vm| write_repr(vm, &entry.value, text, open))?;
            }
            open.pop();
            text.push_str("}")
        }
        Value::Set(table) if table.get().is_empty() => text.push_str("set()"),
        Value::Set(table) => {
            let mut items = TextBuilder::default();
            write_items(
                vm,
                ["", ""],
                table.get().entries().map(|entry| &entry.key),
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
            let items = iterate::collect(vm, value.clone())?;
            write_items(vm, ["([", "])"], &items, text, open)
        }
        Value::Class(class) if *class != Type::Unknown => {
            text.push_str(&format!("<class '{}'>", class.name()))
        }
        Value::Exception(raised) if let Some(argument) = &raised.message => {
            text.push_str(&raised.exception.class)?;
            write_items(vm, ["(", ")"], [argument], text, open)
        }
        Value::Unknown(unknown) if let UnknownValue::Bytes(_) = **unknown => {
            text.extend(unknown.parts())
        }
        Value::Unknown(unknown) => {
            vm.emit(Event::Formatting(unknown));
            text.push(Part::Unknown(unknown.placeholder()))
        }
        other => Err(unmodelled(format!("showing a value of type {}", other.type_name()))),
    }
}

fn write_items<'v>(
    vm: &mut Vm,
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
        vm.nested(|vm| write_repr(vm, item, text, open))?;
    }
    text.push_str(closing)
}

fn as_string(parts: &[Part]) -> Result<String> {
    let text = known(parts).ok_or(Refusal::UnknownOperand)?;
    text.into_iter()
        .map(char::from_u32)
        .collect::<Option<_>>()
        .ok_or_else(|| unmodelled("a lone surrogate here"))
}
