//! The built-in functions.

use std::rc::Rc;

use super::argument_errors::index;
use super::arguments::{int_or, unless_none};
use super::modules::MAIN;
use super::numbers::{self, format_in_base};
use super::{
    Arguments, Builtin, argument_errors, bytes, classes, dict, effectful, formatting, list, pure,
    repr, set, sorting, string_io,
};
use crate::cpython::Array;
use crate::cpython::memory::{Address, AllocationSite};
use crate::snippet::interpreter::eval::iterate::iterate;
use crate::snippet::interpreter::eval::{
    Cursor, IteratorState, int_too_large, iterate, wrong_types,
};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, value_error};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::output;
use crate::snippet::interpreter::syntax::{Conversion, Order};
use crate::snippet::interpreter::value::{
    Id, Part, Placeholder, Range, Referent, SizeParts, Type, UnknownValue, Value, ViewOf,
};
use crate::snippet::interpreter::vm::Vm;
use crate::text::{Class, MAX_CODE_POINT, code_points};

pub const FUNCTIONS: &[Builtin] = &[
    pure("len", len),
    effectful("print", print),
    pure("repr", |vm, arguments| repr::convert(vm, arguments.required()?, Conversion::Repr))
        .verified(),
    pure("ascii", |vm, arguments| repr::convert(vm, arguments.required()?, Conversion::Ascii))
        .verified(),
    pure("chr", chr).verified(),
    pure("ord", ord),
    pure("hash", hash),
    pure("id", id),
    pure("hex", |vm, arguments| format_in_base(vm, arguments, |digits| format!("{digits:#x}")))
        .verified(),
    pure("bin", |vm, arguments| format_in_base(vm, arguments, |digits| format!("{digits:#b}")))
        .verified(),
    pure("round", numbers::round),
    pure("abs", numbers::abs),
    pure("divmod", numbers::divmod),
    pure("enumerate", enumerate),
    pure("zip", zip),
    pure("reversed", reversed),
    pure("map", map),
    pure("filter", filter),
    pure("any", |vm, arguments| any_item_has_truth(true, vm, arguments).map(Value::Bool)),
    pure("all", |vm, arguments| {
        any_item_has_truth(false, vm, arguments).map(|has| Value::Bool(!has))
    }),
    pure("isinstance", classes::isinstance),
    pure("format", formatting::format).verified(),
    effectful("input", input).verified(),
    pure("sorted", sorting::sorted).verified(),
    pure("min", |vm, arguments| sorting::min_or_max(vm, arguments, Order::Less)).verified(),
    pure("max", |vm, arguments| sorting::min_or_max(vm, arguments, Order::Greater)).verified(),
    pure("sum", sorting::sum).verified(),
    // It is modelled only as an argument of `timeit`.
    pure("globals", |_, _| Ok(Value::Module(&MAIN))),
];

/// The types that a program can name, with their constructors.
pub static CLASSES: &[(Type, Builtin)] = &[
    (Type::Str, pure("str", str).verified()),
    (Type::Bytes, pure("bytes", bytes::new).verified()),
    (Type::Int, pure("int", numbers::int)),
    (Type::Float, pure("float", numbers::float)),
    (Type::Bool, pure("bool", bool)),
    (Type::Dict, pure("dict", dict::new)),
    (Type::List, pure("list", list).verified()),
    (Type::Tuple, pure("tuple", tuple).verified()),
    (Type::Set, pure("set", set::new)),
    (Type::Class, pure("type", classes::type_of)),
    (Type::Range, pure("range", range)),
];

fn len(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    let Some(length) = value.length() else {
        return Err(wrong_types(
            &[&value],
            format!("object of type '{}' has no len()", value.type_name()),
        ));
    };

    i64::try_from(length).map(Value::Int).map_err(|_| int_too_large())
}

fn print(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let mut option = |name| {
        unless_none(arguments.keyword(name)).map(|it| it.into_str().map(Value::Str)).transpose()
    };
    let separator = option("sep")?;
    let end = option("end")?;
    arguments.keyword("flush");
    let file = match unless_none(arguments.keyword("file")) {
        None => None,
        Some(Value::StringIo(buffer)) => Some(buffer),
        Some(other) => return Err(other.wrong_argument_error()),
    };
    let write_or = |vm: &mut Vm, value: Option<&Value>, default: &str| {
        let Some(buffer) = &file else {
            let parts = match value {
                Some(value) => repr::str_parts(vm, value)?,
                None => vec![Part::Known(code_points(default))],
            };
            return output::write(vm, &parts);
        };
        let text = match value {
            Some(text @ Value::Str(_)) => text.clone(),
            Some(other) => repr::convert(vm, other.clone(), Conversion::Str)?,
            None => vm.str_from_utf8(default)?,
        };
        string_io::write_to(vm, buffer, &text.into_str()?)
    };
    for (position, value) in arguments.rest().iter().enumerate() {
        if position > 0 {
            write_or(vm, separator.as_ref(), " ")?;
        }
        write_or(vm, Some(value), "")?;
        match value {
            // The stream keeps a reference to an ASCII string until it is flushed.
            Value::Str(s) if s.object.class() == Class::Ascii => s.object.log_free_in(None),
            Value::Str(_) => {}
            _ => vm.python.log_unknown_calls(),
        }
        vm.emit(Event::Printed(value));
    }
    write_or(vm, end.as_ref(), "\n")?;
    Ok(Value::None)
}

fn range(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let numbers: Vec<i64> = arguments.rest().iter().map(index).collect::<Result<_>>()?;
    let range = match numbers[..] {
        [_, _, 0] => return Err(value_error("range() arg 3 must not be zero")),
        [stop] => Range { start: 0, stop, step: 1 },
        [start, stop] => Range { start, stop, step: 1 },
        [start, stop, step] => Range { start, stop, step },
        _ => return Err(Refusal::Arguments.into()),
    };
    Ok(Value::Range(Rc::new(range)))
}

fn str(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    if arguments.positional.len() > 1 || !arguments.keywords.is_empty() {
        if let Some(Value::Str(_)) = arguments.positional.first()
            && arguments.positional.len() == 2
        {
            arguments.rest();
            return Err(type_error("decoding str is not supported"));
        }
        return bytes::decode(vm, arguments);
    }
    match arguments.optional() {
        Some(value) => repr::convert(vm, value, Conversion::Str),
        None => vm.str_from(&[]),
    }
}

fn bool(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.optional().unwrap_or_default() {
        Value::Unknown(_) => Ok(Value::from(None)),
        known => known.truth().map(Value::Bool),
    }
}

fn chr(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let number = match arguments.required()? {
        Value::Str(_) if !vm.rules().c_ints_need_index => {
            return Err(type_error("an integer is required (got type str)"));
        }
        number @ (Value::Str(_) | Value::Float(_)) => argument_errors::c_int(vm, number)?,
        number => number.to_int()?,
    };
    let number = i32::try_from(number).map_err(|_| Refusal::Arguments)?;
    match u32::try_from(number) {
        Ok(point @ ..=MAX_CODE_POINT) => vm.str_from(&[point]),
        _ => Err(value_error("chr() arg not in range(0x110000)")),
    }
}

fn ord(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    let Some(s) = value.as_reference() else {
        return Err(wrong_types(
            &[&value],
            format!("ord() expected string of length 1, but {} found", value.type_name()),
        ));
    };
    if s.length() != 1 {
        return Err(type_error(format!(
            "ord() expected a character, but string of length {} found",
            s.length()
        )));
    }
    Ok(Value::Int(s.object.code_point_at(0).into()))
}

fn hash(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    let Some(s) = value.as_reference() else {
        dict::key_of(vm, &value)?;
        return Ok(UnknownValue::like(Placeholder::Hash, Value::Int(1)));
    };
    let hash = dict::hash_of(vm, s)?;
    let is_known = vm.snippet.hash_seed.is_some() || s.length() == 0;
    Ok(if is_known { Value::Int(hash) } else { UnknownValue::Hash(hash).into() })
}

fn id(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let site_at = |address| AllocationSite { address, ..AllocationSite::default() };
    let value = arguments.required()?;
    let (allocation_site, referent) = match &value {
        Value::Str(s) | Value::Bytes(s) => (
            s.allocation_site(),
            Referent::Text { object: s.object.downgrade(), alias_chain: s.alias_chain.clone() },
        ),
        Value::List(items) | Value::Tuple(items) => {
            // CPython shares the empty tuple, and may share constants between compilation units.
            vm.limits.spend(items.get().len())?;
            let has_unknown_identity = value.may_be_constant();
            let site = AllocationSite { has_unknown_identity, ..site_at(items.address) };
            (site, Referent::Container(Rc::downgrade(items) as _))
        }
        Value::Dict(table) | Value::Set(table) => {
            (site_at(table.address), Referent::Container(Rc::downgrade(table) as _))
        }
        _ => return Ok(UnknownValue::derived(Some(Value::Int(1)))),
    };
    vm.limits.spend(cost::STEP * vm.ids.count())?;
    let id = Id {
        order: vm.new_address().0,
        span: vm.span,
        allocation_site,
        referent,
        may_repeat: false,
    };
    Ok(Value::Unknown(vm.ids.record(id)))
}

pub fn getsizeof(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    size(vm, arguments, SizeParts::getsizeof)
}

/// The method `__sizeof__`.
pub fn sizeof(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    size(vm, arguments, SizeParts::sizeof)
}

/// `getsizeof` and `__sizeof__` are equal for a str and for a bytes object.
fn size(vm: &mut Vm, arguments: &mut Arguments, measure: fn(&SizeParts) -> u64) -> Result<Value> {
    let value = arguments.required()?;
    vm.limits.spend(if value.as_reference().is_some() {
        cost::LOOKUP
    } else {
        cost::NEW_OBJECT
    })?;
    let size = match value.as_reference() {
        Some(s) => Some(s.object.getsizeof()),
        None => SizeParts::of(&value, &vm.python.target).as_ref().map(measure),
    };
    Ok(size.map_or_else(
        || UnknownValue::like(Placeholder::Size, Value::Int(1)),
        |size| Value::Int(size as i64),
    ))
}

fn list(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let Some(iterable) = arguments.optional() else { return vm.new_list(Vec::new()) };
    let is_exact = !vm.rules().preallocates_on_extend && iterable.length().is_some();
    let may_be_inlined = vm.rules().inlines_list_of_generator
        && matches!(&iterable, Value::Iterator(it) if matches!(*it.get(), IteratorState::Generator(_)));
    let list = list::from_iterable(vm, iterable)?;
    if may_be_inlined {
        list.array.set(None);
    }
    if is_exact {
        list.array.set(Some(Array::exact(list.get().len())));
    }
    Ok(Value::List(list))
}

fn tuple(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.optional() {
        Some(tuple @ Value::Tuple(_)) => Ok(tuple),
        Some(iterable) => iterate::collect(vm, iterable).and_then(|items| vm.new_tuple(items)),
        None => vm.new_tuple(Vec::new()),
    }
}

fn enumerate(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let iterable = arguments.required()?;
    let count = int_or(arguments.optional_named("start"), 0)?;
    let items = iterate(vm, iterable)?;
    vm.new_object(IteratorState::Enumerate { items, count }).map(Value::Iterator)
}

fn zip(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let iterators = arguments
        .rest()
        .into_iter()
        .map(|iterable| iterate(vm, iterable))
        .collect::<Result<_>>()?;
    vm.new_object(IteratorState::Zip(iterators)).map(Value::Iterator)
}

fn map(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let function = arguments.required()?;
    let iterators: Vec<_> = arguments
        .rest()
        .into_iter()
        .map(|iterable| iterate(vm, iterable))
        .collect::<Result<_>>()?;
    if iterators.is_empty() {
        return Err(Refusal::Arguments.into());
    }
    vm.new_object(IteratorState::Map { function, iterators }).map(Value::Iterator)
}

fn filter(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let function = unless_none(Some(arguments.required()?));
    let items = iterate(vm, arguments.required()?)?;
    vm.new_object(IteratorState::Filter { function, items }).map(Value::Iterator)
}

/// For `any` and `all`, which stop at the first item that decides the result.
fn any_item_has_truth(truth: bool, vm: &mut Vm, arguments: &mut Arguments) -> Result<bool> {
    let items = iterate(vm, arguments.required()?)?;
    while let Some(item) = iterate::next(vm, &items)? {
        if item.truth()? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

/// As with piped input, the prompt is printed and the line is not.
fn input(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    if let Some(prompt) = arguments.optional() {
        let parts = repr::str_parts(vm, &prompt)?;
        output::write(vm, &parts)?;
    }
    let line = vm.input.read_line()?;
    vm.timeit.note_change(Address::default());
    vm.str_from_utf8(line)
}

fn reversed(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let backwards = |dict, view| IteratorState::Dict { cursor: Cursor::new(dict, true), view };
    let sequence = match arguments.required()? {
        Value::Dict(dict) => {
            return vm.new_object(backwards(dict, ViewOf::Keys)).map(Value::Iterator);
        }
        Value::View(dict, view) => {
            return vm.new_object(backwards(dict, view)).map(Value::Iterator);
        }
        sequence => sequence,
    };
    let length = if let Value::Set(_) = sequence { None } else { sequence.length() };
    let Some(length) = length else {
        return Err(wrong_types(
            &[&sequence],
            format!("'{}' object is not reversible", sequence.type_name()),
        ));
    };
    let remaining = usize::try_from(length).map_err(|_| int_too_large())?;
    vm.new_object(IteratorState::Backward { sequence, remaining }).map(Value::Iterator)
}
