//! `template % values`.

use std::collections::VecDeque;

use super::argument_errors::wrong_type;
use super::format_spec::{Cursor, Spec, unmodelled_spec};
use super::formatting::Formatted;
use super::{dict, formatting, repr};
use crate::snippet::interpreter::eval::{int_too_large, unknown};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Result, type_error, unmodelled};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::Conversion;
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::check_length;

/// How the pieces become one string.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Assembly {
    /// As for an f-string: each piece is an object, and they are joined.
    Join,
    /// `_PyUnicodeWriter`: each piece is written into one growing buffer.
    Writer,
}

enum Segment<'a> {
    Literal(&'a [u32]),
    /// `%%`.
    Percent,
    /// `%(key)-10s`, with its source text for error messages.
    Directive {
        key: Option<&'a [u32]>,
        spec: Spec,
        /// `*` takes the width from the values.
        takes_width: bool,
        source: &'a [u32],
    },
}

/// Returns `None` if a directive is incomplete, has an unknown type, or has `*` as its precision.
fn parse(template: &[u32]) -> Option<Vec<Segment<'_>>> {
    let mut segments = Vec::new();
    let mut rest = template;
    while let Some(at) = rest.iter().position(|point| *point == u32::from('%')) {
        let mut cursor = Cursor { rest: &rest[at + 1..] };
        if at > 0 {
            segments.push(Segment::Literal(&rest[..at]));
        }
        if cursor.take_one_of("%").is_some() {
            segments.push(Segment::Percent);
            rest = cursor.rest;
            continue;
        }
        let mut key = None;
        if cursor.take_one_of("(").is_some() {
            let end = cursor.rest.iter().position(|point| *point == u32::from(')'))?;
            (key, cursor.rest) = (Some(&cursor.rest[..end]), &cursor.rest[end + 1..]);
        }
        let (spec, takes_width) = parse_spec(&mut cursor)?;
        segments.push(Segment::Directive {
            key,
            spec,
            takes_width,
            source: &rest[at..rest.len() - cursor.rest.len()],
        });
        rest = cursor.rest;
    }
    if !rest.is_empty() {
        segments.push(Segment::Literal(rest));
    }
    Some(segments)
}

fn parse_spec(cursor: &mut Cursor) -> Option<(Spec, bool)> {
    let mut spec = Spec::default();
    while let Some(flag) = cursor.take_one_of("-+ #0") {
        match flag {
            '-' => spec.align = Some('<'),
            '#' => spec.is_alternate = true,
            '0' => spec.pads_with_zeros = true,
            sign => spec.sign = spec.sign.max(Some(sign)),
        }
    }
    spec.pads_with_zeros &= spec.align.is_none();
    let takes_width = cursor.take_one_of("*").is_some();
    if !takes_width {
        spec.width = cursor.take_number().unwrap_or(0);
    }
    if cursor.take_one_of(".").is_some() {
        spec.precision = Some(cursor.take_number().unwrap_or(0));
    }
    spec.presentation = Some(cursor.take_one_of("srauidxXoeEfFgGc")?);
    Some((spec, takes_width))
}

/// Whether the compiler can turn this template, with a tuple of `values` items, into an f-string.
pub fn is_plain_percent_template(template: &[u32], values: usize) -> bool {
    let mut directives = 0;
    for segment in parse(template).unwrap_or_default() {
        match segment {
            Segment::Literal(_) | Segment::Percent => {}
            Segment::Directive {
                key: None,
                takes_width: false,
                spec: Spec { presentation: Some('s' | 'r' | 'a'), .. },
                ..
            } => directives += 1,
            Segment::Directive { .. } => return false,
        }
    }
    directives > 0 && directives == values
}

/// A `%` that the compiler has turned into an f-string. Each item is formatted before the next
/// is evaluated.
pub fn compiled_percent_format(
    vm: &mut Vm,
    template: &Reference,
    mut evaluate_item: impl FnMut(&mut Vm, usize) -> Result<Value>,
) -> Result<Value> {
    let text = vm.text_of(template)?;
    let mut index = 0;
    let mut pieces = Vec::new();
    for segment in parse(&text).unwrap_or_default() {
        pieces.push(match segment {
            Segment::Literal(literal) => Formatted::Literal(literal.into()),
            Segment::Percent => Formatted::Literal(vec!['%'.into()]),
            Segment::Directive { spec, source, .. } => {
                let value = evaluate_item(vm, index)?;
                index += 1;
                directive(vm, value, spec, Assembly::Join, false)?
                    .ok_or_else(|| unmodelled_spec(source))?
            }
        });
    }
    vm.emit(Event::PercentAsFString);
    formatting::join_pieces(vm, pieces)
}

/// `PyUnicode_Format`.
pub fn percent_format(vm: &mut Vm, template: &Reference, values: &Value) -> Result<Value> {
    let text = vm.text_of(template)?;
    let segments = parse(&text).ok_or_else(|| unmodelled("this format for %"))?;
    let mut unused: VecDeque<Value> = match values {
        Value::Tuple(items) => items.get().iter().cloned().collect(),
        one => [one.clone()].into(),
    };
    let mut pieces = Vec::new();
    let given = unused.len();
    let mut has_used_key = false;
    // CPython does not notice that a final `%%` is the last piece.
    let last = match segments.last() {
        Some(Segment::Percent) | None => segments.len(),
        Some(_) => segments.len() - 1,
    };
    for segment in segments {
        pieces.push(match segment {
            Segment::Literal(literal) if literal.len() == text.len() => {
                Formatted::Unchanged(template.clone())
            }
            Segment::Literal(literal) => Formatted::Literal(literal.into()),
            // With an empty tuple, some compilers compute the result in advance.
            Segment::Percent if given == 0 => Formatted::of(vec!['%'.into()]),
            Segment::Percent => Formatted::Literal(vec!['%'.into()]),
            Segment::Directive { key, mut spec, takes_width, source } => {
                if has_used_key && key.is_none() && vm.rules().percent_errors_say_more {
                    return Err(unmodelled("a % format that mixes named and unnamed values"));
                }
                has_used_key |= key.is_some();
                if takes_width {
                    let width = unused.pop_front().unwrap_or_default().to_int()?;
                    spec.width = usize::try_from(width.unsigned_abs()).unwrap_or(usize::MAX);
                    if width < 0 {
                        (spec.align, spec.pads_with_zeros) = (Some('<'), false);
                    }
                }
                let value = match (key, values) {
                    (None, _) => unused.pop_front().ok_or_else(|| {
                        argument_count_error(
                            vm,
                            "not enough arguments for format string",
                            format!("got {given}"),
                        )
                    })?,
                    (Some(key), Value::Dict(dict)) => {
                        unused.clear();
                        let key = vm.str_from(key)?;
                        dict::lookup(vm, dict, &key)?.ok_or_else(|| dict::key_error(vm, &key))?
                    }
                    (Some(_), _) => return Err(unmodelled_spec(source)),
                };
                directive(
                    vm,
                    value,
                    spec,
                    Assembly::Writer,
                    key.is_none() && !matches!(values, Value::Tuple(_)),
                )?
                .ok_or_else(|| unmodelled_spec(source))?
            }
        });
    }
    // CPython treats any object with `__getitem__` as a mapping, which may stay unused.
    let could_be_mapping =
        matches!(values, Value::Dict(_) | Value::List(_) | Value::Bytes(_) | Value::Range(_));
    if !unused.is_empty() && !could_be_mapping {
        return Err(argument_count_error(
            vm,
            "not all arguments converted during string formatting",
            format!("required {}, got {given}", given - unused.len()),
        ));
    }
    formatting::write_pieces(vm, pieces, text.len(), last)
}

/// `counts` is what a newer release adds to the message.
fn argument_count_error(vm: &Vm, message: &str, counts: String) -> Halt {
    if vm.rules().percent_errors_say_more {
        type_error(format!("{message} ({counts})"))
    } else {
        type_error(message)
    }
}

fn not_a_number(vm: &Vm, code: char, value: &Value, is_sole_value: bool) -> Halt {
    let is_integer = matches!(code, 'x' | 'X' | 'o');
    let is_float = "eEfFgG".contains(code);
    let number = if vm.rules().errors_say_real_number { "a real number" } else { "a number" };
    let wanted = if is_integer { "an integer" } else { number };
    if let (Value::Float(_), false) = (value, is_integer) {
        int_too_large()
    } else if !vm.rules().percent_errors_say_more {
        let message_prefix = if is_float {
            "must be real number, not".into()
        } else {
            format!("%{code} format: {wanted} is required, not")
        };
        wrong_type(value, &message_prefix)
    } else if is_sole_value {
        wrong_type(value, &format!("format argument: %{code} requires {wanted}, not"))
    } else {
        unmodelled("the message for a wrong value in a tuple for %")
    }
}

/// Formats one value. `is_sole_value` means that it is not an item of a tuple or a dict. Returns
/// `None` if Python's result or error message is not modelled.
fn directive(
    vm: &mut Vm,
    value: Value,
    spec: Spec,
    assembly: Assembly,
    is_sole_value: bool,
) -> Result<Option<Formatted>> {
    check_length(spec.width.max(spec.precision.unwrap_or(0)))?;
    vm.limits.spend(cost::CALL + cost::CHARACTER * spec.width)?;
    let code = spec.presentation.unwrap_or('s');
    let as_text = Spec { align: spec.align.or(Some('>')), pads_with_zeros: false, ..spec };
    if value.is_unknown() {
        if Conversion::from_letter(code).is_none() {
            unknown::check_format(vm, &value, |vm, it| {
                directive(vm, it, spec, assembly, is_sole_value)
            })?;
        }
        return Ok(Some(Formatted::Text(repr::str_parts(vm, &value)?)));
    }
    if let Some(conversion) = Conversion::from_letter(code) {
        let is_written_directly = matches!(value, Value::Int(_))
            && assembly == Assembly::Writer
            && spec.needs_no_change(0)
            && spec.precision.is_none();
        if is_written_directly {
            return Ok(Some(Formatted::Text(repr::str_parts(vm, &value)?)));
        }
        let text = match (value, conversion) {
            (s @ Value::Str(_), Conversion::Str) => s,
            (value, _) => repr::convert(vm, value, conversion)?,
        };
        return match text {
            Value::Str(s) => formatting::format_str(vm, &s, &as_text).map(Some),
            unknown => Ok(Some(Formatted::Text(repr::str_parts(vm, &unknown)?))),
        };
    }
    let text = match (code, &value, value.as_int(), value.as_float()) {
        ('c', Value::Str(s), ..) if s.length() == 1 => {
            Some(Ok(Spec { precision: None, ..as_text }.format_text(&vm.text_of(s)?)))
        }
        ('c', _, Some(point), _) => as_text.format_int(point),
        ('d' | 'i' | 'u' | 'x' | 'X' | 'o', _, Some(number), _) => percent_int(spec, number),
        ('d' | 'i' | 'u', _, _, Some(number)) if number.abs() < 1e18 => {
            percent_int(spec, number as i64)
        }
        ('e' | 'E' | 'f' | 'F' | 'g' | 'G', _, _, Some(number)) => spec.format_float(number),
        ('c', ..) => None,
        _ => return Err(not_a_number(vm, code, &value, is_sole_value)),
    };
    Ok(text.transpose()?.map(Formatted::of))
}

/// For an int, the precision is the minimum number of digits.
fn percent_int(spec: Spec, number: i64) -> Option<Result<Vec<u32>>> {
    let magnitude = number.unsigned_abs();
    let min_digits = spec.precision.unwrap_or(0);
    if min_digits > usize::from(u8::MAX) {
        return None;
    }
    let (prefix, digits) = match spec.presentation {
        Some('x') => ("0x", format!("{magnitude:0min_digits$x}")),
        Some('X') => ("0X", format!("{magnitude:0min_digits$X}")),
        Some('o') => ("0o", format!("{magnitude:0min_digits$o}")),
        _ => ("", format!("{magnitude:0min_digits$}")),
    };
    Some(Ok(spec.assemble(number < 0, if spec.is_alternate { prefix } else { "" }, &digits, 3, "")))
}
