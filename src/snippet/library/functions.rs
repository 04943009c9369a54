//! The built-in functions.

use std::rc::Rc;

use super::arguments::{int_or, unless_none};
use super::mistakes::index;
use super::modules::MAIN;
use super::{Arguments, Builtin, bytes, effectful, pure, set, sorting};
use crate::memory::{Provenance, Sizes};
use crate::snippet::eval::{Cursor, Iteration, too_large, wrong_types};
use crate::snippet::event::Event;
use crate::snippet::halt::{Refusal, Result, type_error, unmodelled, value_error};
use crate::snippet::limits::cost;
use crate::snippet::syntax::{Conversion, Order};
use crate::snippet::value::{
    Id, Owner, Placeholder, Placement, Range, Reference, Type, Unknown, Value, ViewOf,
};
use crate::snippet::vm::Vm;
use crate::text::unicode::is_space;
use crate::text::{MAX_CODE_POINT, code_points};

pub const FUNCTIONS: &[Builtin] = &[
    pure("len", len),
    effectful("print", print),
    pure("repr", |vm, arguments| vm.convert(arguments.required()?, Conversion::Repr)),
    pure("ascii", |vm, arguments| vm.convert(arguments.required()?, Conversion::Ascii)),
    pure("chr", chr),
    pure("ord", ord),
    pure("hash", hash),
    pure("id", id),
    pure("hex", |vm, arguments| in_base(vm, arguments, |digits| format!("{digits:#x}"))),
    pure("bin", |vm, arguments| in_base(vm, arguments, |digits| format!("{digits:#b}"))),
    pure("round", round),
    pure("enumerate", enumerate),
    pure("zip", zip),
    pure("reversed", reversed),
    pure("sorted", sorting::sorted),
    pure("min", |vm, arguments| sorting::extreme(vm, arguments, Order::Less)),
    pure("max", |vm, arguments| sorting::extreme(vm, arguments, Order::Greater)),
    pure("sum", sorting::sum),
    // Only to be handed to `timeit`.
    pure("globals", |_, _| Ok(Value::Module(&MAIN))),
];

/// The types that a program can name, and what it gets by calling one.
pub static CLASSES: &[(Type, Builtin)] = &[
    (Type::Str, pure("str", str)),
    (Type::Bytes, pure("bytes", bytes::new)),
    (Type::Int, pure("int", int)),
    (Type::List, pure("list", list)),
    (Type::Tuple, pure("tuple", tuple)),
    (Type::Set, pure("set", set::new)),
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

    i64::try_from(length).map(Value::Int).map_err(|_| too_large())
}

fn print(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let mut option = |name| {
        unless_none(arguments.keyword(name)).map(|it| it.into_str().map(Value::Str)).transpose()
    };
    let (separator, end) = (option("sep")?, option("end")?);
    arguments.keyword("flush");
    let write_or = |vm: &mut Vm, value: Option<&Value>, default: &str| match value {
        Some(value) => vm.str_parts(value).and_then(|parts| vm.write(&parts)),
        None => vm.write_text(default),
    };
    for (position, value) in arguments.rest().iter().enumerate() {
        if position > 0 {
            write_or(vm, separator.as_ref(), " ")?;
        }
        write_or(vm, Some(value), "")?;
        vm.report(Event::Printed(value));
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
        if let Some(Value::Str(_)) = arguments.positional.front()
            && arguments.positional.len() == 2
        {
            arguments.rest();
            return Err(type_error("decoding str is not supported"));
        }
        return bytes::decode(vm, arguments);
    }
    match arguments.optional() {
        Some(value) => vm.convert(value, Conversion::Str),
        None => vm.str_from(&[]),
    }
}

fn chr(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let number = match arguments.required()? {
        Value::Str(_) if !vm.rules().c_ints_need_index => {
            return Err(type_error("an integer is required (got type str)"));
        }
        number @ (Value::Str(_) | Value::Float(_)) => vm.c_int(number)?,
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
    Ok(Value::Int(s.object.get().point_at(0).into()))
}

fn hash(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    let Some(s) = value.as_reference() else {
        vm.key(&value)?;
        return Ok(Unknown::like(Placeholder::Hash, Value::Int(1)));
    };
    let hash = vm.hash_of(s)?;
    let is_known = vm.snippet.hash_seed.is_some() || s.length() == 0;
    Ok(if is_known { Value::Int(hash) } else { Unknown::Hash(hash).into() })
}

fn id(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    /// So many addresses are remembered. Any later one may repeat one that was not.
    const REMEMBERED: usize = 256;
    let at = |address| Provenance { address, ..Provenance::default() };
    let value = arguments.required()?;
    let (provenance, owner) = match &value {
        Value::Str(s) | Value::Bytes(s) => {
            (s.provenance(), Owner::Text { object: s.object.downgrade(), route: s.route.clone() })
        }
        Value::List(items) | Value::Tuple(items) => {
            (at(items.address), Owner::Container(Rc::downgrade(items) as _))
        }
        Value::Dict(table) | Value::Set(table) => {
            (at(table.address), Owner::Container(Rc::downgrade(table) as _))
        }
        _ => return Ok(Unknown::derived(Some(Value::Int(1)))),
    };
    vm.limits.spend(cost::STEP * vm.ids.len())?;
    let mut id =
        Id { order: vm.new_address().0, span: vm.span, provenance, owner, may_repeat: false };
    let earlier = || vm.ids.iter().filter_map(|unknown| unknown.as_id());
    let same = earlier().find(|it| it.provenance.address == provenance.address);
    id.may_repeat = match same {
        Some(same) => same.may_repeat,
        None => {
            vm.ids.len() == REMEMBERED
                || earlier().any(|it| Placement::of(it, &id).is_same().is_none())
        }
    };
    let is_new = same.is_none();
    let id = Rc::new(Unknown::Id(id));
    if is_new && vm.ids.len() < REMEMBERED {
        vm.ids.push(id.clone());
    }
    Ok(Value::Unknown(id))
}

/// `sys.getsizeof` and `__sizeof__`, which agree for a str and for a bytes.
pub fn getsizeof(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    let Some(s) = value.as_reference() else {
        return Ok(Unknown::like(Placeholder::Size, Value::Int(1)));
    };
    vm.limits.spend(cost::NEW_OBJECT)?;

    Ok(Value::Int(Sizes::of(&s.object.get()).getsizeof() as i64))
}

fn int(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (value, base) =
        (arguments.optional().unwrap_or(Value::Int(0)), arguments.optional_named("base"));
    match (value, base) {
        (Value::Str(s), base) => match int_or(base, 10)? {
            base @ (0 | 2..=36) => parse_int(vm, &s, base as u32),
            _ => Err(Refusal::Arguments.into()),
        },
        (Value::Float(number), None) => whole(number.trunc()),
        (other @ (Value::None | Value::List(_) | Value::Tuple(_) | Value::Dict(_)), None) => {
            let number =
                if vm.rules().errors_say_real_number { "a real number" } else { "a number" };
            Err(type_error(format!(
                "int() argument must be a string, a bytes-like object or {number}, not '{}'",
                other.type_name()
            )))
        }
        (other, None) => other.to_int().map(Value::Int),
        (other, Some(_)) => Err(other.as_wrong_argument()),
    }
}

/// Python takes the digits and the spaces of any script, a base's own prefix, and `_` between digits.
fn parse_int(vm: &mut Vm, s: &Reference, base: u32) -> Result<Value> {
    const LONGEST: usize = 100;
    if s.length() > LONGEST {
        return Err(unmodelled("int of so long a text"));
    }
    let unicode = vm.rules().unicode;
    let in_ascii = |point: u32| match unicode.decimal(point) {
        Some(digit) => char::from(b'0' + digit as u8),
        None if is_space(point) && !(0x1c..=0x1f).contains(&point) => ' ',
        None => char::from_u32(point).unwrap_or('?').to_ascii_lowercase(),
    };
    let text: String = vm.text_of(s)?.into_iter().map(in_ascii).collect();
    let text = text.trim_matches(' ');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match (base, unsigned.split_at_checked(2)) {
        (0 | 2, Some(("0b", rest))) => (2, rest.strip_prefix('_').unwrap_or(rest)),
        (0 | 8, Some(("0o", rest))) => (8, rest.strip_prefix('_').unwrap_or(rest)),
        (0 | 16, Some(("0x", rest))) => (16, rest.strip_prefix('_').unwrap_or(rest)),
        // Base 0 reads the text as a literal, where only zero may start with 0.
        (0, _) if unsigned.starts_with('0') => (1, unsigned),
        (0, _) => (10, unsigned),
        _ => (base, unsigned),
    };
    let is_digit = |c: char| c.to_digit(36).is_some_and(|digit| digit < radix);
    if !digits.split('_').all(|group| !group.is_empty() && group.chars().all(is_digit)) {
        let given = vm.known_repr(&Value::Str(s.clone()))?;
        let given: String = given.chars().take(200).collect();
        return Err(value_error(format!("invalid literal for int() with base {base}: {given}")));
    }
    let number =
        i64::from_str_radix(&digits.replace('_', ""), radix.max(2)).map_err(|_| too_large())?;
    Ok(Value::Int(if text.starts_with('-') { -number } else { number }))
}

fn whole(number: f64) -> Result<Value> {
    if number.abs() < i64::MAX as f64 { Ok(Value::Int(number as i64)) } else { Err(too_large()) }
}

fn in_base(vm: &mut Vm, arguments: &mut Arguments, write: fn(u64) -> String) -> Result<Value> {
    if let Some(Value::Unknown(unknown)) = arguments.positional.front()
        && let Unknown::Id(_) = **unknown
    {
        vm.report(Event::Formatting(unknown));
        // It is still that address, so it keeps that placeholder.
        let text = Unknown::Text(unknown.parts());
        return arguments.required().map(|_| text.into());
    }
    let number = index(&arguments.required()?)?;
    let sign = if number < 0 { "-" } else { "" };
    vm.new_str(&code_points(&format!("{sign}{}", write(number.unsigned_abs()))))
}

/// A half goes to the even neighbour.
fn round(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let number = arguments.required()?;
    let digits =
        unless_none(arguments.optional_named("ndigits")).map(|it| it.to_int()).transpose()?;
    match (&number, digits) {
        (Value::Float(number), None) => whole(number.round_ties_even()),
        (Value::Float(number), Some(digits @ 0..=300)) => {
            let rounded = format!("{number:.*}", digits as usize);
            Ok(Value::Float(rounded.parse().unwrap_or(*number)))
        }
        (Value::Int(number), Some(digits @ -18..0)) => {
            let (number, unit) = (i128::from(*number), 10_i128.pow(digits.unsigned_abs() as u32));
            let (quotient, rest) = (number.div_euclid(unit), number.rem_euclid(unit));
            let rounds_up = 2 * rest > unit || 2 * rest == unit && quotient % 2 != 0;
            i64::try_from((quotient + i128::from(rounds_up)) * unit)
                .map(Value::Int)
                .map_err(|_| too_large())
        }
        (Value::Str(_), _) => Err(type_error("type str doesn't define __round__ method")),
        (_, None | Some(0..)) => number.to_int().map(Value::Int),
        _ => Err(number.as_wrong_argument()),
    }
}

pub fn list(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let items = arguments.optional().map(|iterable| vm.collect(iterable)).transpose()?;
    vm.new_list(items.unwrap_or_default())
}

fn tuple(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.optional() {
        Some(tuple @ Value::Tuple(_)) => Ok(tuple),
        Some(iterable) => vm.collect(iterable).and_then(|items| vm.new_tuple(items)),
        None => vm.new_tuple(Vec::new()),
    }
}

fn enumerate(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (iterable, count) = (arguments.required()?, int_or(arguments.optional_named("start"), 0)?);
    let items = vm.iterate(iterable)?;
    vm.new_object(Iteration::Enumerate { items, count }).map(Value::Iterator)
}

fn zip(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let iterators =
        arguments.rest().into_iter().map(|iterable| vm.iterate(iterable)).collect::<Result<_>>()?;
    vm.new_object(Iteration::Zip(iterators)).map(Value::Iterator)
}

fn reversed(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let backwards = |dict, view| Iteration::Dict { cursor: Cursor::new(dict, true), view };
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
    let remaining = usize::try_from(length).map_err(|_| too_large())?;
    vm.new_object(Iteration::Backward { sequence, remaining }).map(Value::Iterator)
}
