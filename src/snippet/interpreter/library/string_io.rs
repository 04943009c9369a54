//! `io.StringIO`, with only `write` and `getvalue`.

use super::{Arguments, Builtin, effectful, pure, str_methods};
use crate::snippet::interpreter::eval::wrong_types;
use crate::snippet::interpreter::halt::{Refusal, Result};
use crate::snippet::interpreter::value::{Object, Reference, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::check_length;

pub const METHODS: &[Builtin] = &[effectful("write", write), pure("getvalue", getvalue).verified()];

#[derive(Default)]
pub struct StringIo {
    /// The number of characters that were written.
    length: usize,
    /// The content, on the releases that copy each string into a buffer.
    text: Vec<u32>,
    /// The content, on the releases that keep the strings and join them in `getvalue`.
    pieces: Vec<Value>,
}

pub fn new(vm: &mut Vm, _: &mut Arguments) -> Result<Value> {
    vm.new_object(StringIo::default()).map(Value::StringIo)
}

fn write(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (Value::StringIo(buffer), value) = (arguments.required()?, arguments.required()?) else {
        return Err(Refusal::Arguments.into());
    };
    let Value::Str(s) = &value else {
        return Err(wrong_types(
            &[&value],
            format!("string argument expected, got '{}'", value.type_name()),
        ));
    };
    write_to(vm, &buffer, s)?;
    Ok(Value::Int(s.length() as i64))
}

fn getvalue(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let Value::StringIo(buffer) = arguments.required()? else {
        return Err(Refusal::Arguments.into());
    };
    if vm.rules().string_io_has_a_writer {
        return vm.str_from(&buffer.get().text);
    }
    let joined = str_methods::join_strings(vm, None, &buffer.get().pieces)?;
    buffer.edit().pieces = vec![joined.clone()];
    Ok(joined)
}

pub fn write_to(vm: &mut Vm, buffer: &Object<StringIo>, s: &Reference) -> Result<()> {
    vm.python.log_unknown_calls();
    let mut body = buffer.edit();
    body.length += s.length();
    check_length(body.length)?;
    if vm.rules().string_io_has_a_writer {
        body.text.extend(vm.text_of(s)?);
    } else if s.length() > 0 {
        body.pieces.push(Value::Str(s.clone()));
    }
    buffer.counted_bytes.set(size_of_val(&body.text[..]) + size_of_val(&body.pieces[..]));
    vm.timeit.note_change(buffer.address);
    vm.limits.check_memory(0)
}
