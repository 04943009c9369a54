//! The methods of `str` that convert case or test characters. They use the Unicode version of the
//! release.
//!
//! A change of case builds a new string even if no letter changes, unless the string is empty. One
//! character may become several, and the result may have a different `PyUnicode_KIND`.

use super::{Arguments, Builtin, pure};
use crate::snippet::interpreter::halt::Result;
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::unicode::{Case, Property, Unicode, is_space};
use crate::text::{Class, is_printable};

pub const METHODS: &[Builtin] = &[
    pure("upper", upper).verified(),
    pure("lower", lower).verified(),
    pure("casefold", casefold).verified(),
    pure("capitalize", capitalize).verified(),
    pure("title", title).verified(),
    pure("swapcase", swapcase).verified(),
    pure("isalpha", |vm, arguments| all_have(vm, arguments, &[Property::Alpha])),
    pure("isdecimal", |vm, arguments| all_have(vm, arguments, &[Property::Decimal])),
    pure("isdigit", |vm, arguments| all_have(vm, arguments, &[Property::Digit])),
    pure("isnumeric", |vm, arguments| all_have(vm, arguments, &[Property::Numeric])),
    pure("isalnum", |vm, arguments| all_have(vm, arguments, &[Property::Alpha, Property::Numeric])),
    pure("islower", |vm, arguments| all_cased_have(vm, arguments, Property::Lower)),
    pure("isupper", |vm, arguments| all_cased_have(vm, arguments, Property::Upper)),
    pure("istitle", istitle),
    pure("isspace", isspace),
    pure("isascii", isascii),
    pure("isprintable", isprintable),
    pure("isidentifier", isidentifier),
];

fn upper(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    change_case(vm, &arguments.str()?, |_, _| Some(Case::Upper))
}

fn lower(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    change_case(vm, &arguments.str()?, |_, _| Some(Case::Lower))
}

fn casefold(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    change_case(vm, &arguments.str()?, |_, _| Some(Case::Fold))
}

fn capitalize(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    if s.length() == 0 {
        return Ok(vm.unchanged(&s));
    }
    change_case(vm, &s, |previous, _| {
        Some(if previous.is_none() { Case::Title } else { Case::Lower })
    })
}

fn title(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let unicode = vm.rules().unicode;
    change_case(vm, &arguments.str()?, |previous, _| {
        let is_in_a_word = previous.is_some_and(|previous| unicode.is_cased(previous));
        Some(if is_in_a_word { Case::Lower } else { Case::Title })
    })
}

fn swapcase(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let unicode = vm.rules().unicode;
    change_case(vm, &arguments.str()?, |_, point| {
        if unicode.has(point, Property::Upper) {
            Some(Case::Lower)
        } else if unicode.has(point, Property::Lower) {
            Some(Case::Upper)
        } else {
            None
        }
    })
}

/// Models `case_operation`. `choose` receives the previous and the current character, and returns
/// the new case.
fn change_case(
    vm: &mut Vm,
    s: &Reference,
    choose: impl Fn(Option<u32>, u32) -> Option<Case>,
) -> Result<Value> {
    let (text, unicode) = text_for_lookup(vm, s)?;
    let mut changed = Vec::with_capacity(text.len());
    let mut previous = None;

    for (index, &point) in text.iter().enumerate() {
        match choose(previous, point) {
            Some(Case::Lower) if is_final_sigma(&text, index, unicode) => changed.push('ς'.into()),
            Some(case) => unicode.push_in_case(point, case, &mut changed),
            None => changed.push(point),
        }
        previous = Some(point);
    }
    vm.new_str(&changed)
}

/// A capital sigma has a different lower-case form at the end of a word.
fn is_final_sigma(text: &[u32], index: usize, unicode: Unicode) -> bool {
    let is_not_case_ignorable = |point: &&u32| !unicode.has(**point, Property::CaseIgnorable);
    let is_cased = |point: &u32| unicode.is_cased(*point);
    text[index] == u32::from('Σ')
        && text[..index].iter().rfind(is_not_case_ignorable).is_some_and(is_cased)
        && !text[index + 1..].iter().find(is_not_case_ignorable).is_some_and(is_cased)
}

/// Whether the string is not empty, and each character has one of the properties.
fn all_have(vm: &mut Vm, arguments: &mut Arguments, any_of: &[Property]) -> Result<Value> {
    let (text, unicode) = text_for_lookup(vm, &arguments.str()?)?;
    let has_one = |point: &u32| any_of.iter().any(|property| unicode.has(*point, *property));
    Ok(Value::Bool(!text.is_empty() && text.iter().all(has_one)))
}

/// Whether the string has cased characters, and all of them are in this case.
fn all_cased_have(vm: &mut Vm, arguments: &mut Arguments, case: Property) -> Result<Value> {
    let (mut letters, unicode) = text_for_lookup(vm, &arguments.str()?)?;
    letters.retain(|point| unicode.is_cased(*point));
    Ok(Value::Bool(!letters.is_empty() && letters.iter().all(|point| unicode.has(*point, case))))
}

fn istitle(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (text, unicode) = text_for_lookup(vm, &arguments.str()?)?;
    let words: Vec<_> =
        text.split(|point| !unicode.is_cased(*point)).filter(|word| !word.is_empty()).collect();
    let is_title_case = |word: &&[u32]| {
        unicode.has(word[0], Property::Title)
            && word[1..].iter().all(|point| unicode.has(*point, Property::Lower))
    };
    Ok(Value::Bool(!words.is_empty() && words.iter().all(is_title_case)))
}

fn isspace(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let text = vm.text_of(&arguments.str()?)?;
    Ok(Value::Bool(!text.is_empty() && text.into_iter().all(is_space)))
}

/// It reads one bit of the header, and no character.
fn isascii(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    Ok(Value::Bool(arguments.str()?.object.class() == Class::Ascii))
}

fn isprintable(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (text, unicode) = text_for_lookup(vm, &arguments.str()?)?;
    let is_printable_point =
        |point: u32| unicode.is_assigned(point) && char::from_u32(point).is_some_and(is_printable);
    Ok(Value::Bool(text.into_iter().all(is_printable_point)))
}

fn isidentifier(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (text, unicode) = text_for_lookup(vm, &arguments.str()?)?;
    let Some((first, rest)) = text.split_first() else { return Ok(Value::Bool(false)) };
    let has_valid_start = unicode.has(*first, Property::IdentifierStart);
    Ok(Value::Bool(
        has_valid_start && rest.iter().all(|point| unicode.has(*point, Property::IdentifierPart)),
    ))
}

/// Returns the code points of `s` and the Unicode tables, and counts the cost of one table lookup
/// per non-ASCII character against the interpreter's limits.
fn text_for_lookup(vm: &mut Vm, s: &Reference) -> Result<(Vec<u32>, Unicode)> {
    let text = vm.text_of(s)?;
    let lookups = text.iter().filter(|point| **point >= 0x80).count();
    vm.limits.spend(cost::STEP * (text.len() - lookups) + cost::LOOKUP * lookups)?;
    Ok((text, vm.rules().unicode))
}
