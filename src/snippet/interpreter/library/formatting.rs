//! F-strings and `str.format`, and the writer that `%` shares with them.

use super::format_spec::{Cursor, Spec, unmodelled_spec};
use super::repr::{TextBuilder, known};
use super::{Arguments, repr, str_methods};
use crate::cpython::{Writer, Written};
use crate::snippet::interpreter::eval::{Selection, subscript, unknown, wrong_types};
use crate::snippet::interpreter::event::{Construction, Event};
use crate::snippet::interpreter::halt::{Refusal, Result, raise, unmodelled, value_error};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::Conversion;
use crate::snippet::interpreter::value::{AliasKind, Part, Reference, Value};
use crate::snippet::interpreter::vm::Vm;

/// One piece of a formatted string.
pub enum Formatted {
    /// An existing str object, which needs no padding or truncation.
    Unchanged(Reference),
    /// Literal text of the format string.
    Literal(Vec<u32>),
    /// The text of any other value. CPython writes it with calls that are not modelled.
    Text(Vec<Part>),
}

impl Formatted {
    pub fn of(text: Vec<u32>) -> Formatted {
        Formatted::Text(vec![Part::Known(text)])
    }

    fn into_parts(self, vm: &mut Vm) -> Result<Vec<Part>> {
        Ok(match self {
            Formatted::Unchanged(s) => vec![Part::Known(vm.text_of(&s)?)],
            Formatted::Literal(text) => vec![Part::Known(text)],
            Formatted::Text(parts) => parts,
        })
    }

    fn has_unknown_part(&self) -> bool {
        let is_unknown = |part: &Part| matches!(part, Part::Unknown(_));
        matches!(self, Formatted::Text(parts) if parts.iter().any(is_unknown))
    }
}

/// `BUILD_STRING`.
pub fn build_string(vm: &mut Vm, pieces: &[Value]) -> Result<Value> {
    if let [only] = pieces {
        if only.as_reference().is_some_and(|s| s.alias_chain.kind == AliasKind::ReturnedOperand) {
            vm.emit(Event::ReturnedOperand);
        }
        return Ok(only.clone());
    }
    if pieces.iter().any(Value::is_unknown) {
        let mut text = TextBuilder::default();
        for piece in pieces {
            text.extend(repr::str_parts(vm, piece)?)?;
        }
        return repr::text_value(vm, text.parts);
    }
    let joined = str_methods::join_strings(vm, None, pieces)?;
    str_methods::log_frees_in_reverse(pieces);
    Ok(joined)
}

/// One field of an f-string, as an object.
pub fn format_field(
    vm: &mut Vm,
    mut value: Value,
    conversion: Option<Conversion>,
    spec: &[u32],
) -> Result<Value> {
    if let Some(conversion) = conversion {
        value = repr::convert(vm, value, conversion)?;
    }
    if spec.is_empty() {
        return match value {
            Value::Str(s) => Ok(Value::Str(s.passed_through(vm.span, AliasKind::ReturnedOperand))),
            other => repr::convert(vm, other, Conversion::Str),
        };
    }
    match format_value(vm, &value, spec)? {
        Formatted::Unchanged(s) => Ok(vm.unchanged(&s)),
        piece => {
            let parts = piece.into_parts(vm)?;
            repr::text_value(vm, parts)
        }
    }
}

/// `format(value, spec)`.
fn format_value(vm: &mut Vm, value: &Value, spec_text: &[u32]) -> Result<Formatted> {
    if let (Value::Str(s), []) = (value, spec_text) {
        return Ok(Formatted::Unchanged(s.clone()));
    } else if spec_text.is_empty() {
        // An int or a float is written directly. Any other value becomes a str object first.
        if !matches!(value, Value::Int(_) | Value::Float(_) | Value::Unknown(_)) {
            return Ok(match repr::convert(vm, value.clone(), Conversion::Str)? {
                Value::Str(s) => Formatted::Unchanged(s),
                unknown => Formatted::Text(repr::str_parts(vm, &unknown)?),
            });
        }
        return repr::str_parts(vm, value).map(Formatted::Text);
    } else if value.is_unknown() {
        unknown::check_format(vm, value, |vm, example| format_value(vm, &example, spec_text))?;
        return repr::str_parts(vm, value).map(Formatted::Text);
    } else if value.as_float().is_none() && !matches!(value, Value::Str(_)) {
        let message =
            format!("unsupported format string passed to {}.__format__", value.type_name());
        return Err(wrong_types(&[value], message));
    }
    let spec = Spec::parse(spec_text)?;
    let formatting = if matches!(value, Value::Float(_)) { cost::FLOAT_TEXT } else { cost::CALL };
    vm.limits.spend(formatting + cost::CHARACTER * spec.width)?;
    let text = match value {
        Value::Str(s) => {
            let takes_zero_flag = vm.rules().zero_flag_keeps_str_alignment;
            spec.check_for_str(takes_zero_flag).ok_or_else(|| unmodelled_spec(spec_text))??;
            vm.emit(Event::Padding { text: s, width: spec.width });
            return format_str(vm, s, &spec);
        }
        Value::Float(number) => spec.format_float(*number),
        Value::Bool(_) if spec.presentation == Some('s') => None,
        other => spec.format_int(other.to_int()?),
    };
    text.ok_or_else(|| unmodelled_spec(spec_text))?.map(Formatted::of)
}

pub fn format_str(vm: &mut Vm, s: &Reference, spec: &Spec) -> Result<Formatted> {
    if spec.needs_no_change(s.length()) {
        return Ok(Formatted::Unchanged(s.clone()));
    }
    Ok(Formatted::of(spec.format_text(&vm.text_of(s)?)))
}

/// Joins the pieces of a `%` that the compiler has turned into an f-string.
pub fn join_pieces(vm: &mut Vm, pieces: Vec<Formatted>) -> Result<Value> {
    let mut objects = Vec::new();
    for piece in pieces {
        objects.push(match piece {
            Formatted::Unchanged(s) => Value::Str(s),
            // The compiler has created a constant for it.
            Formatted::Literal(text) => {
                let constant = vm.python.untraced(|python| python.str_from(&text))?;
                Value::Str(Reference { object: constant, alias_chain: vm.new_alias_chain() })
            }
            Formatted::Text(parts) => repr::text_value(vm, parts)?,
        });
    }
    match &objects[..] {
        [Value::Str(only)] => Ok(vm.unchanged(only)),
        _ => build_string(vm, &objects),
    }
}

/// Passes the pieces to a writer, as `%` and `str.format` do. The writer over-allocates for every
/// piece before the one at index `last`.
pub fn write_pieces(
    vm: &mut Vm,
    pieces: Vec<Formatted>,
    format_length: usize,
    last: usize,
) -> Result<Value> {
    if pieces.iter().any(Formatted::has_unknown_part) {
        let mut text = TextBuilder::default();
        for piece in pieces {
            text.extend(piece.into_parts(vm)?)?;
        }
        return repr::text_value(vm, text.parts);
    }

    let mut writer = Writer::for_format(&mut vm.python, format_length);
    for (index, piece) in pieces.iter().enumerate() {
        writer.overallocate = index < last;
        match piece {
            Formatted::Unchanged(s) => writer.write_str(&s.object)?,
            Formatted::Literal(text) => writer.write_text(text)?,
            Formatted::Text(parts) => writer.write_text(&known(parts).unwrap_or_default())?,
        }
    }
    let Written { string, changes } = writer.finish()?;
    vm.limits.spend(cost::CALL + cost::CHARACTER * string.length())?;

    let is_modelled = !pieces.iter().any(|piece| matches!(piece, Formatted::Text(_)));
    if !is_modelled {
        vm.python.log_unknown_calls();
    }
    match pieces.last() {
        Some(Formatted::Unchanged(s)) if s.object.is(&string) => Ok(vm.unchanged(s)),
        _ if is_modelled => vm.register_built(string, &Construction::Formatted(changes)),
        _ => {
            string.mark_block_as_estimate(&vm.python.target);
            vm.register_result(string)
        }
    }
}

/// `str.format`.
pub fn str_format(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let template = arguments.str()?;
    Fields { given: std::mem::take(arguments), mapping: None, numbering: Numbering::Undecided }
        .fill(vm, &template)
}

pub fn format_map(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let template = arguments.str()?;
    let mapping = arguments.required()?;
    Fields { given: Arguments::default(), mapping: Some(mapping), numbering: Numbering::Undecided }
        .fill(vm, &template)
}

/// The function `format`.
pub fn format(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let value = arguments.required()?;
    let spec = arguments.optional().map(|spec| vm.text_of(&spec.into_str()?)).transpose()?;
    format_field(vm, value, None, &spec.unwrap_or_default())
}

/// The arguments of one call of `format`, and how its fields refer to them.
struct Fields {
    given: Arguments,
    /// For `format_map`, what the names are looked up in.
    mapping: Option<Value>,
    numbering: Numbering,
}

#[derive(Clone, Copy)]
enum Numbering {
    Undecided,
    Automatic { next: usize },
    Manual,
}

impl Fields {
    fn fill(mut self, vm: &mut Vm, template: &Reference) -> Result<Value> {
        let text = vm.text_of(template)?;
        if !text.iter().any(|point| is_brace(*point)) {
            return Ok(vm.unchanged(template));
        }
        let pieces = self.expand(vm, &text, true)?;
        let last = pieces.len() - 1;
        write_pieces(vm, pieces, text.len(), last)
    }

    /// `may_nest` is false within a field's spec, whose own fields can't have fields.
    fn expand(&mut self, vm: &mut Vm, mut rest: &[u32], may_nest: bool) -> Result<Vec<Formatted>> {
        let mut pieces = Vec::new();
        while let Some(at) = rest.iter().position(|point| is_brace(*point)) {
            if rest.get(at + 1) == Some(&rest[at]) {
                pieces.push(Formatted::Literal(rest[..=at].into()));
                rest = &rest[at + 2..];
                continue;
            }
            if rest[at] == u32::from('}') {
                return Err(value_error("Single '}' encountered in format string"));
            } else if at + 1 == rest.len() {
                return Err(value_error("Single '{' encountered in format string"));
            }
            pieces.push(Formatted::Literal(rest[..at].into()));
            let end = at + closing_brace(&rest[at..])?;
            pieces.push(self.field(vm, &rest[at + 1..end], may_nest)?);
            rest = &rest[end + 1..];
        }
        if !rest.is_empty() {
            pieces.push(Formatted::Literal(rest.into()));
        }
        Ok(pieces)
    }

    /// One replacement field, without its braces: `name[key]!r:spec`.
    fn field(&mut self, vm: &mut Vm, field: &[u32], may_nest: bool) -> Result<Formatted> {
        vm.limits.spend(cost::CALL)?;
        let mut cursor = Cursor { rest: field };
        let mut name = String::new();
        while cursor.peek().is_some_and(|c| !"!:[".contains(c)) {
            name.extend(cursor.take());
        }
        // Python parses the whole field before it looks anything up.
        let mut keys: Vec<String> = Vec::new();
        while cursor.take_one_of("[").is_some() {
            keys.push(std::iter::from_fn(|| cursor.take()).take_while(|c| *c != ']').collect());
        }
        let mut conversion = None;
        if cursor.take_one_of("!").is_some() {
            conversion =
                Some(cursor.take().and_then(Conversion::from_letter).ok_or(Refusal::Arguments)?);
        }
        let is_too_deep = !may_nest && cursor.rest.iter().any(|point| is_brace(*point));
        if cursor.take().is_some_and(|c| c != ':') || is_too_deep {
            return Err(Refusal::Arguments.into());
        }

        let mut value = self.argument(vm, &name)?;
        for key in keys {
            let key = if key.bytes().all(|byte| byte.is_ascii_digit()) {
                Value::Int(key.parse().map_err(|_| Refusal::Arguments)?)
            } else {
                vm.str_from_utf8(&key)?
            };
            value = subscript::get_item(vm, &value, &Selection::Index(key))?;
        }
        if let Some(conversion) = conversion {
            value = repr::convert(vm, value, conversion)?;
        }
        let mut spec = Vec::new();
        for piece in self.expand(vm, cursor.rest, false)? {
            // If a spec has nested fields, CPython builds a separate string for it.
            if !matches!(piece, Formatted::Literal(_)) {
                vm.python.log_unknown_calls();
            }
            spec.extend(known(&piece.into_parts(vm)?).ok_or(Refusal::UnknownOperand)?);
        }
        format_value(vm, &value, &spec)
    }

    fn argument(&mut self, vm: &mut Vm, name: &str) -> Result<Value> {
        if !name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | ' ') || c.is_alphabetic())
        {
            return Err(unmodelled("an attribute or punctuation in a field name of format"));
        }
        if let Some(mapping) = &self.mapping {
            if name.is_empty() || name.parse::<usize>().is_ok() {
                return Err(value_error("Format string contains positional fields"));
            }
            let key = vm.str_from_utf8(name)?;
            return subscript::get_item(vm, mapping, &Selection::Index(key));
        }
        let index;
        (index, self.numbering) = match (name, name.parse::<usize>(), self.numbering) {
            ("", _, Numbering::Undecided) => (0, Numbering::Automatic { next: 1 }),
            ("", _, Numbering::Automatic { next }) => {
                (next, Numbering::Automatic { next: next + 1 })
            }
            ("", _, Numbering::Manual) => {
                return Err(value_error(
                    "cannot switch from manual field specification to automatic field numbering",
                ));
            }
            (_, Ok(_), Numbering::Automatic { .. }) => {
                return Err(value_error(
                    "cannot switch from automatic field numbering to manual field specification",
                ));
            }
            (_, Ok(index), _) => (index, Numbering::Manual),
            (_, Err(_), _) => {
                // CPython creates a str for the name, unless that is a singleton.
                if name.len() > 1 {
                    vm.python.log_unknown_calls();
                }
                let found = self.given.keywords.iter().find(|(keyword, _)| **keyword == *name);
                return found
                    .map(|(_, value)| value.clone())
                    .ok_or_else(|| raise("KeyError", format!("'{name}'")));
            }
        };
        let missing = || {
            raise(
                "IndexError",
                format!("Replacement index {index} out of range for positional args tuple"),
            )
        };
        self.given.positional.get(index).cloned().ok_or_else(missing)
    }
}

fn is_brace(point: u32) -> bool {
    point == u32::from('{') || point == u32::from('}')
}

/// The index of the `}` that matches the `{` at the start of `text`. A key in square brackets may
/// contain braces.
fn closing_brace(text: &[u32]) -> Result<usize> {
    let mut cursor = Cursor { rest: &text[1..] };
    while cursor.peek().is_some_and(|c| !"!:{}".contains(c)) {
        if cursor.take() == Some('[') {
            while cursor.take().is_some_and(|c| c != ']') {}
        }
    }
    if cursor.rest.is_empty() {
        return Err(value_error("expected '}' before end of string"));
    }
    let mut depth = 1;
    let further = cursor.rest.iter().position(|point| {
        depth += i32::from(*point == u32::from('{')) - i32::from(*point == u32::from('}'));
        depth == 0
    });
    let further = further.ok_or_else(|| unmodelled("a field that is never closed"))?;
    Ok(text.len() - cursor.rest.len() + further)
}
