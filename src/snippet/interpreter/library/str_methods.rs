//! The methods of `str` that search, split, join and pad. Case conversions and tests are in
//! `str_case`.

use std::ops::Range;

use hashbrown::HashSet;
use std::rc::Rc;

use super::argument_errors::{require_str, wrong_type};
use super::arguments::{int_or, parse_max_count, unless_none};
use super::search::{last_occurrences, occurrences};
use super::{Arguments, Builtin, argument_errors, bytes, formatting, functions, pure, translation};
use crate::Exception;
use crate::cpython::Array;
use crate::cpython::Joined;
use crate::snippet::interpreter::eval::{iterate, subscript, wrong_types};
use crate::snippet::interpreter::event::{Construction, Event};
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, value_error};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{
    Part, Placeholder, Reference, SetItem, Type, UnknownValue, Value,
};
use crate::snippet::interpreter::vm::Vm;
use crate::text::check_length;
use crate::text::unicode::is_space;

pub const METHODS: &[Builtin] = &[
    pure("join", join).verified(),
    pure("split", |vm, arguments| split(vm, arguments, Side::Left)).verified(),
    pure("rsplit", |vm, arguments| split(vm, arguments, Side::Right)).verified(),
    pure("splitlines", splitlines).verified(),
    pure("partition", |vm, arguments| partition(vm, arguments, Side::Left)).verified(),
    pure("rpartition", |vm, arguments| partition(vm, arguments, Side::Right)).verified(),
    pure("strip", |vm, arguments| strip(vm, arguments, Side::Both)).verified(),
    pure("lstrip", |vm, arguments| strip(vm, arguments, Side::Left)).verified(),
    pure("rstrip", |vm, arguments| strip(vm, arguments, Side::Right)).verified(),
    pure("replace", replace).verified(),
    pure("removeprefix", removeprefix).verified(),
    pure("removesuffix", removesuffix).verified(),
    pure("find", |vm, arguments| find(vm, arguments, "find", occurrences)),
    pure("rfind", |vm, arguments| find(vm, arguments, "rfind", last_occurrences)),
    pure("index", |vm, arguments| index(vm, arguments, "index", occurrences)),
    pure("rindex", |vm, arguments| index(vm, arguments, "rindex", last_occurrences)),
    pure("count", count),
    pure("startswith", |vm, arguments| has_affix(vm, arguments, Side::Left)),
    pure("endswith", |vm, arguments| has_affix(vm, arguments, Side::Right)),
    pure("center", |vm, arguments| pad(vm, arguments, Side::Both)).verified(),
    pure("ljust", |vm, arguments| pad(vm, arguments, Side::Right)).verified(),
    pure("rjust", |vm, arguments| pad(vm, arguments, Side::Left)).verified(),
    pure("zfill", zfill).verified(),
    pure("format", formatting::str_format).verified(),
    pure("format_map", formatting::format_map).verified(),
    pure("expandtabs", expandtabs).verified(),
    pure("translate", translation::translate).verified(),
    pure("encode", bytes::encode).verified(),
    pure("__sizeof__", functions::sizeof),
];

/// A search from the left or from the right.
type Search = fn(&[u32], &[u32], usize) -> Vec<usize>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
    Both,
}

/// Models `PyUnicode_Join`.
fn join(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let separator = arguments.str()?;
    let iterable = arguments.required()?;
    if iterable.length().is_none() && !matches!(iterable, Value::Iterator(_)) {
        return Err(wrong_types(&[&iterable], "can only join an iterable".into()));
    }
    let sequence = iterate::as_sequence(vm, iterable)?;
    let items = sequence.get();
    let set_items = SetItem::all_of(&items);
    let mut non_strings = set_items
        .as_ref()
        .unwrap_or(&items)
        .iter()
        .enumerate()
        .filter(|(_, it)| it.type_of() != Type::Str);
    if let Some((index, item)) = non_strings.next() {
        let problem = format!("expected str instance, {} found", item.type_name());
        return Err(match (set_items.is_some(), item.type_of()) {
            (_, Type::Unknown | Type::Iterator) => Refusal::UnknownOperand.into(),
            (false, _) => type_error(format!("sequence item {index}: {problem}")),
            (true, _) if non_strings.any(|(_, other)| other.type_of() != item.type_of()) => {
                Refusal::UnknownBranch.into()
            }
            (true, _) => Exception::with_placeholder(
                "TypeError",
                format!("sequence item <index>: {problem}"),
            )
            .into(),
        });
    }
    if items.iter().any(Value::is_unknown) {
        return Ok(UnknownValue::Text(vec![Part::Unknown(Placeholder::Derived)]).into());
    }
    let joined = join_strings(vm, Some(&separator), &items)?;
    if let Value::Str(result) = &joined {
        vm.emit(Event::Joined { result, pieces: items.len() });
    }
    // If the separator is temporary too, the order in which it is freed is not modelled.
    if Rc::strong_count(&sequence) == 1 && separator.object.count() > 1 {
        log_frees_in_reverse(&items);
    }
    Ok(joined)
}

/// `split` and `rsplit`. If nothing is split, the only item is the original object.
fn split(vm: &mut Vm, arguments: &mut Arguments, from: Side) -> Result<Value> {
    let s = arguments.str()?;
    let separator = unless_none(arguments.optional_named("sep"))
        .map(|sep| require_str(sep, "must be str or None, not"))
        .transpose()?;
    let max_count = parse_max_count(arguments.optional_named("maxsplit"))?;
    let text = vm.text_of(&s)?;
    let Some(separator) = separator else {
        let pieces = words(&text, max_count, from);
        // With `maxsplit=0`, CPython copies the rest even if it is the whole string.
        let capacity = preallocated_pieces(vm, max_count, text.len().saturating_sub(1) / 2 + 1);
        return list_of_substrings(vm, &s, &text, pieces, max_count > 0, capacity);
    };
    let cannot_occur = separator.length() > s.length()
        || separator.object.class().kind() > s.object.class().kind();
    let separator = vm.text_of(&separator)?;
    if separator.is_empty() {
        return Err(value_error("empty separator"));
    }
    let search = if from == Side::Left { occurrences } else { last_occurrences };
    let mut pieces = Vec::new();
    let mut start = 0;
    for at in search(&text, &separator, max_count) {
        pieces.push(start..at);
        start = at + separator.len();
    }
    pieces.push(start..text.len());
    let capacity = if cannot_occur {
        1
    } else {
        preallocated_pieces(vm, max_count, text.len() / separator.len() + 1)
    };
    list_of_substrings(vm, &s, &text, pieces, true, capacity)
}

/// `split` preallocates up to 12 items. `max_splits` is the largest number of splits that the text
/// allows.
fn preallocated_pieces(vm: &Vm, max_count: usize, max_splits: usize) -> usize {
    let is_bounded_by_length = max_count == usize::MAX && vm.rules().split_limits_preallocation;
    (if is_bounded_by_length { max_splits } else { max_count }).min(11) + 1
}

/// The ranges between runs of white space. After `max_count` splits, the rest is one range.
fn words(text: &[u32], max_count: usize, from: Side) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    for run in text.chunk_by(|a, b| is_space(*a) == is_space(*b)) {
        if !is_space(run[0]) {
            words.push(start..start + run.len());
        }
        start += run.len();
    }
    if words.len() > max_count && from == Side::Left {
        words.truncate(max_count + 1);
        words[max_count].end = text.len();
    } else if words.len() > max_count {
        words.drain(..words.len() - max_count - 1);
        words[0].start = 0;
    }
    words
}

fn list_of_substrings(
    vm: &mut Vm,
    s: &Reference,
    text: &[u32],
    pieces: Vec<Range<usize>>,
    may_return_original: bool,
    capacity: usize,
) -> Result<Value> {
    vm.check_list_fits(pieces.len())?;
    vm.limits.spend(cost::MATCH * pieces.len())?;
    let mut items = Vec::new();
    for piece in pieces {
        items.push(if may_return_original {
            vm.substring(s, text, piece)?
        } else {
            vm.str_from(&text[piece])?
        });
    }
    vm.new_list_in(Array::with_capacity(items.len().min(capacity), capacity), items)
}

fn splitlines(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let keeps_ends = int_or(arguments.optional_named("keepends"), 0)? != 0;
    let text = vm.text_of(&s)?;
    let ends_a_line =
        |point: &u32| matches!(point, 0x0a..=0x0d | 0x1c..=0x1e | 0x85 | 0x2028 | 0x2029);
    let mut lines = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let end =
            text[start..].iter().position(ends_a_line).map_or(text.len(), |length| start + length);
        let next = text.len().min(end + if text[end..].starts_with(&[0x0d, 0x0a]) { 2 } else { 1 });
        lines.push(start..if keeps_ends { next } else { end });
        start = next;
    }
    list_of_substrings(vm, &s, &text, lines, true, 0)
}

/// The middle item is the separator object itself.
fn partition(vm: &mut Vm, arguments: &mut Arguments, from: Side) -> Result<Value> {
    let s = arguments.str()?;
    let separator = arguments.str()?;
    let text = vm.text_of(&s)?;
    let needle = vm.text_of(&separator)?;
    if needle.is_empty() {
        return Err(value_error("empty separator"));
    }
    let search = if from == Side::Left { occurrences } else { last_occurrences };
    let parts = match search(&text, &needle, 1).first() {
        Some(&at) => vec![
            vm.str_from(&text[..at])?,
            vm.unchanged(&separator),
            vm.str_from(&text[at + needle.len()..])?,
        ],
        None if from == Side::Left => vec![vm.unchanged(&s), vm.str_from(&[])?, vm.str_from(&[])?],
        None => vec![vm.str_from(&[])?, vm.str_from(&[])?, vm.unchanged(&s)],
    };
    vm.new_tuple(parts)
}

/// Models `do_strip`.
fn strip(vm: &mut Vm, arguments: &mut Arguments, side: Side) -> Result<Value> {
    let s = arguments.str()?;
    let argument: Option<Vec<u32>> = match unless_none(arguments.optional()) {
        Some(Value::Str(characters)) => Some(vm.text_of(&characters)?),
        Some(other) => {
            let method = match side {
                Side::Left => "lstrip",
                Side::Right => "rstrip",
                Side::Both => "strip",
            };
            return Err(wrong_types(&[&other], format!("{method} arg must be None or str")));
        }
        None => None,
    };
    let characters: Option<HashSet<u32>> =
        argument.as_ref().map(|argument| argument.iter().copied().collect());
    let is_stripped = |point: &&u32| {
        characters.as_ref().map_or(is_space(**point), |characters| characters.contains(*point))
    };
    let text = vm.text_of(&s)?;
    let start = if side == Side::Right { 0 } else { text.iter().take_while(is_stripped).count() };
    let trailing = if side == Side::Left {
        0
    } else {
        text[start..].iter().rev().take_while(is_stripped).count()
    };

    vm.substring(&s, &text, start..text.len() - trailing)
}

/// CPython returns early if `old` and `new` are one object, but not if they are only equal.
fn replace(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let old = arguments.required()?;
    let new = arguments.required()?;
    let max_count = parse_max_count(arguments.optional())?;
    let old = require_str(old, "replace() argument 1 must be str, not")?;
    let new = require_str(new, "replace() argument 2 must be str, not")?;
    let text = vm.text_of(&s)?;
    let old_text = vm.text_of(&old)?;
    let new_text = vm.text_of(&new)?;
    let matches = occurrences(&text, &old_text, max_count);
    vm.limits.spend(cost::MATCH * matches.len())?;
    let skips_empty_string =
        text.is_empty() && max_count != usize::MAX && !vm.rules().replaces_in_empty_with_count;
    if matches.is_empty() || old.is(&new) || skips_empty_string {
        return Ok(vm.unchanged(&s));
    }
    check_length(
        (text.len() - matches.len() * old_text.len())
            .saturating_add(matches.len().saturating_mul(new_text.len())),
    )?;
    let mut result = Vec::new();
    let mut start = 0;
    for at in matches {
        result.extend(&text[start..at]);
        result.extend(&new_text);
        start = at + old_text.len();
    }
    result.extend(&text[start..]);
    let result = vm.new_str(&result)?;
    if old.is_same_as(&new).is_none() {
        return super::forget_identity(vm, result);
    }
    Ok(result)
}

fn removeprefix(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let prefix = arguments.str()?;
    let text = vm.text_of(&s)?;
    let prefix = vm.text_of(&prefix)?;
    let start = if text.starts_with(&prefix) { prefix.len() } else { 0 };
    vm.substring(&s, &text, start..text.len())
}

fn removesuffix(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let suffix = arguments.str()?;
    let text = vm.text_of(&s)?;
    let suffix = vm.text_of(&suffix)?;
    let end = text.strip_suffix(&suffix[..]).unwrap_or(&text).len();
    vm.substring(&s, &text, 0..end)
}

/// The range that the optional `start` and `end` select. Returns `None` if `start` is after `end`.
fn searched_range(
    vm: &Vm,
    arguments: &mut Arguments,
    length: usize,
) -> Result<Option<Range<usize>>> {
    let length = length as i64;
    let mut bound = |default: i64| -> Result<i64> {
        let given = subscript::slice_bound(vm, &arguments.optional().unwrap_or_default())?
            .unwrap_or(default);
        Ok(if given < 0 { (given + length).max(0) } else { given })
    };
    let (start, end) = (bound(0)?, bound(length)?.min(length));
    Ok((start <= end).then_some(start as usize..end as usize))
}

/// The indices at which the first argument occurs.
fn search(
    vm: &mut Vm,
    arguments: &mut Arguments,
    method: &str,
    search_text: Search,
    max_count: usize,
) -> Result<Vec<usize>> {
    let s = arguments.str()?;
    let needle = arguments.required()?;
    let range = searched_range(vm, arguments, s.length())?;
    let subject = if vm.rules().search_errors_name_method {
        format!("{method}() argument 1 ")
    } else {
        String::new()
    };
    let needle = require_str(needle, &format!("{subject}must be str, not"))?;
    let Some(range) = range else { return Ok(Vec::new()) };
    let text = vm.text_of(&s)?;
    let needle = vm.text_of(&needle)?;
    let matches = search_text(&text[range.clone()], &needle, max_count);
    vm.limits.spend(cost::MATCH * matches.len())?;
    Ok(matches.into_iter().map(|at| range.start + at).collect())
}

fn find(
    vm: &mut Vm,
    arguments: &mut Arguments,
    method: &str,
    search_text: Search,
) -> Result<Value> {
    Ok(Value::Int(
        search(vm, arguments, method, search_text, 1)?.first().map_or(-1, |at| *at as i64),
    ))
}

fn index(
    vm: &mut Vm,
    arguments: &mut Arguments,
    method: &str,
    search_text: Search,
) -> Result<Value> {
    match search(vm, arguments, method, search_text, 1)?.first() {
        Some(at) => Ok(Value::Int(*at as i64)),
        None => Err(value_error("substring not found")),
    }
}

fn count(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    Ok(Value::Int(search(vm, arguments, "count", occurrences, usize::MAX)?.len() as i64))
}

/// `startswith` and `endswith`, of one text or of any in a tuple.
fn has_affix(vm: &mut Vm, arguments: &mut Arguments, side: Side) -> Result<Value> {
    let s = arguments.str()?;
    let affixes = match arguments.required()? {
        Value::Tuple(affixes) => affixes.get().clone(),
        one @ (Value::Str(_) | Value::Bytes(_) | Value::None) => vec![one],
        other => {
            let method = if side == Side::Left { "startswith" } else { "endswith" };
            return Err(wrong_type(
                &other,
                &format!("{method} first arg must be str or a tuple of str, not"),
            ));
        }
    };
    let test = if side == Side::Left { <[u32]>::starts_with } else { <[u32]>::ends_with };
    let range = searched_range(vm, arguments, s.length())?;
    let text = vm.text_of(&s)?;
    for affix in affixes {
        let affix = vm.text_of(&affix.into_str()?)?;
        if range.clone().is_some_and(|range| test(&text[range], &affix)) {
            return Ok(Value::Bool(true));
        }
    }
    Ok(Value::Bool(false))
}

/// `center`, `ljust` and `rjust`. The fill goes on `side`.
fn pad(vm: &mut Vm, arguments: &mut Arguments, side: Side) -> Result<Value> {
    let s = arguments.str()?;
    let width = argument_errors::c_int(vm, arguments.required()?)?;
    let fill = match arguments.optional() {
        Some(fill) => vm.text_of(&fill.into_str()?)?,
        None => vec![' '.into()],
    };
    let [fill] = fill[..] else {
        return Err(type_error("The fill character must be exactly one character long"));
    };
    let Some(padding) = padding_needed(&s, width)? else { return Ok(vm.unchanged(&s)) };
    vm.emit(Event::Padding { text: &s, width: s.length() + padding });
    let left = match side {
        Side::Left => padding,
        Side::Right => 0,
        // If the padding is odd, the extra character goes on the left only if the width is odd too.
        Side::Both => padding / 2 + usize::from(padding % 2 == 1 && width % 2 == 1),
    };
    let padded = [vec![fill; left], vm.text_of(&s)?, vec![fill; padding - left]].concat();
    vm.new_str(&padded)
}

fn zfill(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let width = argument_errors::c_int(vm, arguments.required()?)?;
    let Some(padding) = padding_needed(&s, width)? else { return Ok(vm.unchanged(&s)) };
    let text = vm.text_of(&s)?;
    let has_sign =
        text.first().is_some_and(|first| [u32::from('+'), u32::from('-')].contains(first));
    let (sign, digits) = text.split_at(usize::from(has_sign));
    vm.new_str(&[sign, &vec!['0'.into(); padding], digits].concat())
}

fn expandtabs(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    let size = i32::try_from(int_or(arguments.optional_named("tabsize"), 8)?)
        .map_err(|_| Refusal::Arguments)?;
    let text = vm.text_of(&s)?;
    if !text.contains(&'\t'.into()) {
        return Ok(vm.unchanged(&s));
    }
    let mut expanded = Vec::new();
    let mut line_start = 0;
    for point in text {
        if point != u32::from('\t') {
            expanded.push(point);
        } else if let Ok(size @ 1..) = usize::try_from(size) {
            let end = line_start + (expanded.len() - line_start + 1).next_multiple_of(size);
            check_length(end)?;
            expanded.resize(end, ' '.into());
        }
        if matches!(point, 0x0a | 0x0d) {
            line_start = expanded.len();
        }
    }
    vm.str_from(&expanded)
}

/// Returns `None` if the string is already wide enough.
fn padding_needed(s: &Reference, width: i64) -> Result<Option<usize>> {
    let width = usize::try_from(width.max(0)).map_err(|_| Refusal::Arguments)?;
    check_length(width)?;
    Ok(width.checked_sub(s.length()).filter(|padding| *padding > 0))
}

/// `_PyUnicode_JoinArray`, which builds f-strings too. A single piece is returned unchanged.
pub fn join_strings<'r>(
    vm: &mut Vm,
    separator: Option<&'r Reference>,
    pieces: &'r [Value],
) -> Result<Value> {
    if let [Value::Str(only)] = pieces {
        return Ok(vm.unchanged(only));
    }
    let objects = pieces.iter().filter_map(Value::as_reference).map(|piece| &piece.object);
    let Joined { string: joined, narrowest } =
        vm.python.join(separator.map(|it| &it.object), objects)?;
    // A piece of a narrower kind is copied one character at a time.
    let widened = if narrowest.kind() < joined.class().kind() { joined.length() } else { 0 };
    vm.limits.spend(cost::STEP * pieces.len() + cost::CHARACTER * widened)?;
    vm.register_built(joined, &Construction::Joined { narrowest })
}

/// Logs the `free` of each item that is about to lose its last reference. CPython releases the items
/// of a list, a tuple or an f-string from the last to the first.
pub fn log_frees_in_reverse(items: &[Value]) {
    for s in items.iter().rev().filter_map(Value::as_reference) {
        if s.object.count() == 1 {
            s.object.log_free();
        }
    }
}
