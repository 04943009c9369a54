//! The methods that `bytes` shares with `str`. Each converts its arguments to strings, calls the
//! method of `str`, and converts the result back.
//!
//! The methods of `bytes` recognise only ASCII letters and white space. So every other byte is
//! mapped to a private-use character, which has no case and is not white space.

use super::{Arguments, Builtin, method, pure, translation};
use crate::cpython::memory::Ref;
use crate::snippet::interpreter::eval::{iterate, unknown, wrong_types};
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, type_error, value_error};
use crate::snippet::interpreter::value::{Reference, Type, Value};
use crate::snippet::interpreter::vm::Vm;

const PRIVATE_USE: u32 = 0xe000;

macro_rules! via_str {
    ($name:literal) => {
        pure($name, |vm, arguments| call_str_method(vm, arguments, $name))
    };
}

/// The methods that return bytes objects.
pub const METHODS: &[Builtin] = &[
    via_str!("capitalize").verified(),
    via_str!("center").verified(),
    via_str!("expandtabs").verified(),
    via_str!("join").verified(),
    via_str!("ljust").verified(),
    via_str!("lower").verified(),
    via_str!("lstrip").verified(),
    via_str!("partition").verified(),
    via_str!("removeprefix").verified(),
    via_str!("removesuffix").verified(),
    via_str!("replace").verified(),
    via_str!("rjust").verified(),
    via_str!("rpartition").verified(),
    via_str!("rsplit").verified(),
    via_str!("rstrip").verified(),
    via_str!("split").verified(),
    via_str!("splitlines").verified(),
    via_str!("strip").verified(),
    via_str!("swapcase").verified(),
    via_str!("title").verified(),
    via_str!("upper").verified(),
    via_str!("zfill").verified(),
];

pub const PREDICATES_AND_SEARCHES: &[Builtin] = &[
    via_str!("count"),
    via_str!("endswith"),
    via_str!("find"),
    via_str!("index"),
    via_str!("isalnum"),
    via_str!("isalpha"),
    via_str!("isdigit"),
    via_str!("islower"),
    via_str!("isspace"),
    via_str!("istitle"),
    via_str!("isupper"),
    via_str!("rfind"),
    via_str!("rindex"),
    via_str!("startswith"),
];

/// The methods that do not call a method of `str`.
pub const OTHERS: &[Builtin] = &[
    pure("translate", translation::bytes_translate).verified(),
    pure("isascii", |vm, arguments| {
        Ok(Value::Bool(super::bytes::data_of(vm, arguments.required()?)?.is_ascii()))
    }),
];

/// One call. `converted` pairs each temporary string with the bytes object that it was made from.
struct StrCall {
    name: &'static str,
    converted: Vec<(Ref, Reference)>,
}

fn call_str_method(vm: &mut Vm, arguments: &mut Arguments, name: &'static str) -> Result<Value> {
    let mut given = std::mem::take(arguments);
    prepare(vm, name, &mut given)?;
    let mut call = StrCall { name, converted: Vec::new() };
    let result = unknown::dry_run(vm, |vm| {
        let values = given.values().map(|value| call.as_text(vm, value)).collect::<Result<_>>()?;
        let mut arguments = given.with_values(values);
        let result = (method(Type::Str, name).ok_or(Refusal::Arguments)?.run)(vm, &mut arguments)?;
        if arguments.are_all_taken() { Ok(result) } else { Err(Refusal::Arguments.into()) }
    });
    match result {
        Ok(result) => call.as_bytes(vm, result),
        Err(Halt::Raised(raised)) => Err(match (name, &raised.exception.class[..]) {
            ("index" | "rindex", "ValueError") => value_error("subsection not found"),
            // The message for an empty separator is the same for both types.
            (_, "ValueError") => Halt::Raised(raised),
            // The message of the `str` method would name the wrong type.
            _ => Refusal::Arguments.into(),
        }),
        refused => refused,
    }
}

/// Raises for a str argument, and converts the int that a search accepts to a single byte.
fn prepare(vm: &mut Vm, name: &str, given: &mut Arguments) -> Result<()> {
    let is_search = matches!(name, "count" | "find" | "index" | "rfind" | "rindex");
    let Some(first) = given.positional.get_mut(1) else { return Ok(()) };
    match &*first {
        Value::Int(number) if is_search => {
            let byte =
                u8::try_from(*number).map_err(|_| value_error("byte must be in range(0, 256)"))?;
            let byte = vm.python.bytes_from(&[byte])?;
            *first = Value::Bytes(vm.register_object(byte)?);
        }
        _ if name == "join"
            && (first.length().is_some() || matches!(first, Value::Iterator(_))) =>
        {
            let items = iterate::collect(vm, first.clone())?;
            if let Some(index) = items.iter().position(|item| item.type_of() != Type::Bytes) {
                let message = format!(
                    "sequence item {index}: expected a bytes-like object, {} found",
                    items[index].type_name()
                );
                return Err(wrong_types(&[&items[index]], message));
            }
            *first = vm.new_tuple(items)?;
        }
        Value::Str(_) if is_search => {
            return Err(type_error("argument should be integer or bytes-like object, not 'str'"));
        }
        Value::Str(_) if matches!(name, "startswith" | "endswith") => {
            return Err(type_error(format!(
                "{name} first arg must be bytes or a tuple of bytes, not str"
            )));
        }
        Value::Str(_) if name == "splitlines" => return Err(Refusal::Arguments.into()),
        Value::Str(_) if name == "replace" || returns_substrings(name) => {
            return Err(type_error("a bytes-like object is required, not 'str'"));
        }
        _ => {}
    }
    Ok(())
}

fn returns_substrings(method: &str) -> bool {
    const METHODS: [&str; 10] = [
        "split",
        "rsplit",
        "splitlines",
        "strip",
        "lstrip",
        "rstrip",
        "partition",
        "rpartition",
        "removeprefix",
        "removesuffix",
    ];
    METHODS.contains(&method)
}

impl StrCall {
    fn as_text(&mut self, vm: &mut Vm, value: &Value) -> Result<Value> {
        match value {
            Value::Bytes(bytes) => {
                let is_private = |byte: u32| match byte {
                    0x0b | 0x0c => self.name == "splitlines",
                    _ => byte >= 0x80 || (0x1c..=0x1f).contains(&byte),
                };
                let text: Vec<u32> = vm
                    .text_of(bytes)?
                    .into_iter()
                    .map(|byte| if is_private(byte) { PRIVATE_USE + byte } else { byte })
                    .collect();
                let s = vm.new_str(&text)?.into_str()?;
                self.converted.push((s.object.clone(), bytes.clone()));
                Ok(Value::Str(s))
            }
            Value::Tuple(items) => {
                let items = items
                    .get()
                    .iter()
                    .map(|item| vm.nested(|vm| self.as_text(vm, item)))
                    .collect::<Result<_>>()?;
                vm.new_tuple(items)
            }
            Value::None | Value::Bool(_) | Value::Int(_) => Ok(value.clone()),
            other => Err(other.wrong_argument_error()),
        }
    }

    fn as_bytes(&self, vm: &mut Vm, result: Value) -> Result<Value> {
        match &result {
            Value::Str(s) => {
                // These two make a new object even if nothing changes.
                let may_be_kept = !matches!(self.name, "expandtabs" | "capitalize");
                if let Some((_, bytes)) =
                    self.converted.iter().find(|(it, _)| it.is(&s.object) && may_be_kept)
                {
                    return Ok(vm.unchanged(bytes));
                }
                let data: Vec<u8> = vm.text_of(s)?.into_iter().map(|point| point as u8).collect();
                let bytes = if returns_substrings(self.name) || data.is_empty() {
                    vm.python.bytes_from(&data)?
                } else {
                    vm.python.new_bytes(&data)?
                };
                vm.register_result(bytes)
            }
            Value::List(items) | Value::Tuple(items) => {
                let pieces = std::mem::take(&mut *items.edit());
                *items.edit() = pieces
                    .into_iter()
                    .map(|piece| self.as_bytes(vm, piece))
                    .collect::<Result<_>>()?;
                items.array.set(None);
                Ok(result)
            }
            _ => Ok(result),
        }
    }
}
