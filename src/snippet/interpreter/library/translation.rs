//! `maketrans` and `translate`, of `str` and of `bytes`.

use super::arguments::unless_none;
use super::bytes::data_of;
use super::{Arguments, Builtin, dict, pure};
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, value_error};
use crate::snippet::interpreter::value::{Table, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::{MAX_CODE_POINT, check_length};

pub const STR_MAKETRANS: Builtin = pure("maketrans", maketrans);
pub const BYTES_MAKETRANS: Builtin = pure("maketrans", bytes_maketrans).verified();

fn maketrans(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let number = |point: u32| Value::Int(point.into());
    let mut pairs = Vec::new();
    match (arguments.required()?, arguments.optional()) {
        (Value::Dict(given), None) => {
            for entry in given.get().entries() {
                let key = match &entry.key {
                    Value::Str(s) if s.length() == 1 => number(s.object.code_point_at(0)),
                    key @ Value::Int(_) => key.clone(),
                    other => return Err(other.wrong_argument_error()),
                };
                pairs.push((key, entry.value.clone()));
            }
        }
        (Value::Str(from), Some(Value::Str(to))) => {
            let deleted = arguments.optional().map(Value::into_str).transpose()?;
            if from.length() != to.length() {
                return Err(value_error(
                    "the first two maketrans arguments must have equal length",
                ));
            }
            pairs.extend(
                vm.text_of(&from)?
                    .into_iter()
                    .map(number)
                    .zip(vm.text_of(&to)?.into_iter().map(number)),
            );
            if let Some(deleted) = deleted {
                pairs.extend(
                    vm.text_of(&deleted)?.into_iter().map(|point| (number(point), Value::None)),
                );
            }
        }
        (other, _) => return Err(other.wrong_argument_error()),
    }
    let table = vm.new_mapping(Table::default())?;
    for (key, value) in pairs {
        dict::insert(vm, &table, key, value)?;
    }
    Ok(Value::Dict(table))
}

pub fn translate(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let table = arguments.required()?;
    let Value::Dict(table) = table else { return Err(table.wrong_argument_error()) };
    let mut translated = Vec::new();
    for point in vm.text_of(&s)? {
        match dict::lookup(vm, &table, &Value::Int(point.into()))? {
            None => translated.push(point),
            Some(Value::None) => {}
            Some(Value::Str(text)) => translated.extend(vm.text_of(&text)?),
            Some(Value::Int(other)) if (0..=MAX_CODE_POINT.into()).contains(&other) => {
                translated.push(other as u32)
            }
            Some(other) => return Err(other.wrong_argument_error()),
        }
        check_length(translated.len())?;
    }
    vm.str_from(&translated)
}

fn bytes_maketrans(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (from, to) = (data_of(vm, arguments.required()?)?, data_of(vm, arguments.required()?)?);
    if from.len() != to.len() {
        return Err(value_error("maketrans arguments must have same length"));
    }
    let mut table: Vec<u8> = (0..=u8::MAX).collect();
    for (from, to) in from.into_iter().zip(to) {
        table[usize::from(from)] = to;
    }
    let table = vm.python.new_bytes(&table)?;
    vm.register_result(table)
}

pub fn bytes_translate(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let bytes = arguments.required()?;
    let data = data_of(vm, bytes.clone())?;
    let table = match unless_none(Some(arguments.required()?)) {
        Some(Value::Str(_)) => {
            return Err(type_error("a bytes-like object is required, not 'str'"));
        }
        Some(table) => data_of(vm, table)?,
        None => (0..=u8::MAX).collect(),
    };
    let deleted = arguments
        .optional_named("delete")
        .map(|it| data_of(vm, it))
        .transpose()?
        .unwrap_or_default();
    if table.len() != 256 {
        return Err(value_error("translation table must be 256 characters long"));
    }
    let mut is_deleted = [false; 256];
    deleted.iter().for_each(|byte| is_deleted[usize::from(*byte)] = true);
    let kept = data.iter().map(|byte| usize::from(*byte)).filter(|byte| !is_deleted[*byte]);
    let translated: Vec<u8> = kept.map(|byte| table[byte]).collect();
    if translated == data {
        return Ok(vm.unchanged(bytes.as_reference().ok_or(Refusal::Arguments)?));
    }
    let translated = vm.python.new_bytes(&translated)?;
    vm.register_result(translated)
}
