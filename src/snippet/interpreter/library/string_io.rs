//! `io.StringIO`, as a buffer that text is written to and then taken from.

use super::{Arguments, Builtin, effectful, pure};
use crate::snippet::interpreter::eval::wrong_types;
use crate::snippet::interpreter::halt::{Refusal, Result};
use crate::snippet::interpreter::value::{Object, Reference, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::check_length;

pub const METHODS: &[Builtin] = &[effectful("write", write), pure("getvalue", getvalue)];

#[derive(Default)]
pub struct StringIo {
    text: Vec<u32>,
    /// A string that has its whole text, where the release keeps that and gives it back.
    whole: Option<Reference>,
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
    let is_first = buffer.get().text.is_empty();
    let text = vm.text_of(s)?;
    vm.write_to(&buffer, &text)?;
    if is_first && !vm.rules().string_io_has_a_writer {
        buffer.edit().whole = Some(s.clone());
    }
    Ok(Value::Int(text.len() as i64))
}

fn getvalue(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let Value::StringIo(buffer) = arguments.required()? else {
        return Err(Refusal::Arguments.into());
    };
    if let Some(whole) = &buffer.get().whole {
        return Ok(vm.unchanged(whole));
    }
    if vm.rules().string_io_has_a_writer {
        return vm.str_from(&buffer.get().text);
    }
    let joined = vm.new_str(&buffer.get().text)?;
    buffer.edit().whole = joined.as_reference().cloned();
    Ok(joined)
}

impl Vm<'_> {
    pub fn write_to(&mut self, buffer: &Object<StringIo>, text: &[u32]) -> Result<()> {
        let mut body = buffer.edit();
        body.text.extend(text);
        body.whole.take_if(|_| !text.is_empty());
        check_length(body.text.len())?;
        buffer.charge.set(size_of_val(&body.text[..]));
        self.note_change(buffer.address);
        self.limits.check_memory(0)
    }
}
