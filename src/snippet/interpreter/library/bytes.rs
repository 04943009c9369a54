//! `bytes`, its methods, and `str.encode`.

use super::argument_errors::{index, wrong_type};
use super::arguments::int_or;
use super::identity::{forget_identity, forget_identity_if_short};
use super::repr::{TextBuilder, known};
use super::{Arguments, Builtin, escapes, functions, pure, repr};
use crate::cpython::memory::Encoding;
use crate::cpython::{Codec, ErrorsArgument, Handler, Written};
use crate::snippet::interpreter::eval::iterate;
use crate::snippet::interpreter::eval::iterate::iterate;
use crate::snippet::interpreter::event::{Construction, Event};
use crate::snippet::interpreter::halt::{Refusal, Result, type_error, unmodelled, value_error};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Part, Placeholder, Reference, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::{check_length, quote};

pub const METHODS: &[Builtin] = &[
    pure("decode", decode).verified(),
    pure("hex", hex).verified(),
    pure("__sizeof__", functions::sizeof),
];
pub const FROMHEX: Builtin = pure("fromhex", fromhex).verified();

/// `bytes(…)`.
pub fn new(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let names_encoding = arguments.keywords.iter().any(|(name, _)| &**name == "encoding");
    let has_encoding = arguments.positional.len() > 1 || names_encoding;
    let made = match arguments.optional() {
        None => vm.python.bytes_from(&[])?,
        Some(Value::Str(s)) if has_encoding => return encode_with(vm, &s, arguments),
        Some(Value::Str(_)) => {
            arguments.keyword("errors").map(Value::into_str).transpose()?;
            return Err(type_error("string argument without an encoding"));
        }
        Some(Value::Bytes(bytes)) => return Ok(vm.unchanged(&bytes)),
        Some(Value::Int(count)) => {
            let count = usize::try_from(count).map_err(|_| value_error("negative count"))?;
            check_length(count)?;
            vm.python.new_bytes(&vec![0; count])?
        }
        Some(items @ (Value::List(_) | Value::Tuple(_) | Value::Range(_) | Value::Iterator(_))) => {
            let is_tuple = matches!(items, Value::Tuple(_));
            let mut data = Vec::new();
            let items = iterate(vm, items)?;
            while let Some(item) = iterate::next(vm, &items)? {
                vm.limits.check_items(data.len())?;
                let out_of_range = |_| value_error("bytes must be in range(0, 256)");
                data.push(u8::try_from(index(&item)?).map_err(out_of_range)?);
            }
            let bytes = vm.python.bytes_from(&data)?;
            let bytes = vm.register_result(bytes)?;
            return if is_tuple { forget_identity_if_short(vm, bytes) } else { Ok(bytes) };
        }
        Some(other) => return Err(other.wrong_argument_error()),
    };
    vm.register_result(made)
}

/// `str.encode`, which does not change the string's UTF-8 cache.
pub fn encode(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let s = arguments.str()?;
    if let Some(number @ Value::Int(_)) = arguments.positional.first() {
        let error = wrong_type(number, "encode() argument 'encoding' must be str, not");
        arguments.optional();
        return Err(error);
    }
    encode_with(vm, &s, arguments)
}

fn encode_with(vm: &mut Vm, s: &Reference, arguments: &mut Arguments) -> Result<Value> {
    let (Some(codec), handler) = codec_and_handler(vm, arguments)? else {
        return escapes::encode(vm, s);
    };
    vm.limits.spend(s.length().saturating_mul(cost::STEP))?;
    let text = vm.text_of(s)?;
    let (data, encoding) = encode_text(vm, &text, codec, handler)?;
    let is_always_new =
        matches!(codec, Codec::CodePage(_)) && !vm.rules().charmap_shares_single_bytes;
    let bytes =
        if is_always_new { vm.python.new_bytes(&data)? } else { vm.python.bytes_from(&data)? };
    if !bytes.get().meta.is_singleton {
        bytes.edit().meta.encoding = Some(encoding.into());
    }
    let bytes = vm.register_result(bytes)?;
    match codec {
        // The result is the constant `codecs.BOM_UTF8`.
        Codec::Utf8Sig if text.is_empty() => forget_identity(vm, bytes),
        Codec::DoubleByte(_) => forget_identity_if_short(vm, bytes),
        _ => Ok(bytes),
    }
}

/// `bytes.decode`.
pub fn decode(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let direct_call = direct_call_of_utf8(vm, arguments);
    decode_with(vm, arguments, direct_call)
}

/// `PyUnicode_Decode` calls the UTF-8 decoder directly, if the codec has one of its usual names.
/// Returns the decoder's `errors` argument in that case.
fn direct_call_of_utf8(vm: &Vm, arguments: &Arguments) -> Option<ErrorsArgument> {
    let given = |position: usize, name: &str| {
        let keyword = arguments.keywords.iter().find(|(keyword, _)| &**keyword == name);
        arguments.positional.get(position).or(keyword.map(|(_, value)| value))
    };
    let encoding = given(1, "encoding");
    let errors = given(2, "errors");
    if let Some(name) = encoding {
        let name = &name.as_reference()?.object;
        let is_named =
            |usual: &&str| name.with_text(|name| name.bytes.eq_ignore_ascii_case(usual.as_bytes()));
        ["utf-8", "utf8", "utf_8"].into_iter().find(is_named)?;
    }
    // A debug build looks up the codec and the error handler by name, in order to check them.
    if vm.python.target.is_debug() && encoding.or(errors).is_some() {
        vm.python.log_unknown_calls();
    }
    Some(if errors.is_some() { ErrorsArgument::Given } else { ErrorsArgument::Omitted })
}

fn decode_with(
    vm: &mut Vm,
    arguments: &mut Arguments,
    direct_call: Option<ErrorsArgument>,
) -> Result<Value> {
    let bytes = &data_of(vm, arguments.required()?)?;
    let (Some(codec), handler) = codec_and_handler(vm, arguments)? else {
        return escapes::decode(vm, bytes);
    };
    let target = vm.python.target;
    let first_error = match codec.decode(bytes, Handler::Strict, &target) {
        Ok(text) => {
            return match direct_call {
                Some(errors) => decode_utf8(vm, &text, errors),
                None => result_of_unmodelled_decoder(vm, &text),
            };
        }
        Err(error) => error,
    };
    match codec.decode(bytes, handler, &target) {
        Ok(text) => {
            vm.emit(Event::DecodingFailed { codec, handler, bytes, error: &first_error });
            result_of_unmodelled_decoder(vm, &text)
        }
        Err(error) => {
            let handler = Handler::Strict;
            vm.emit(Event::DecodingFailed { codec, handler, bytes, error: &error });
            Err(error.decode_error(bytes).into())
        }
    }
}

/// `codecs.decode`, which for `unicode_escape` also accepts a str, and encodes it as UTF-8 first.
pub fn codecs_decode(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    if let Some(Value::Str(s)) = arguments.positional.first().cloned() {
        arguments.optional();
        let (None, _) = codec_and_handler(vm, arguments)? else {
            return Err(Refusal::Arguments.into());
        };
        let text = repr::known_str(vm, &Value::Str(s))?;
        return escapes::decode(vm, text.as_bytes());
    }
    decode_with(vm, arguments, None)
}

fn decode_utf8(vm: &mut Vm, text: &[u32], errors: ErrorsArgument) -> Result<Value> {
    let Written { string, changes } = vm.python.decode_utf8(text, errors)?;
    vm.register_built(string, &Construction::Decoded(changes))
}

/// The result of a decoder whose allocator calls are not modelled. It may have shrunk a buffer.
fn result_of_unmodelled_decoder(vm: &mut Vm, text: &[u32]) -> Result<Value> {
    let s = vm.python.str_from(text)?;
    s.mark_block_as_estimate(&vm.python.target);
    vm.register_result(s)
}

/// Reads the arguments `encoding` and `errors`. The codec is `None` for `unicode_escape`, which
/// the module `escapes` implements.
fn codec_and_handler(vm: &mut Vm, arguments: &mut Arguments) -> Result<(Option<Codec>, Handler)> {
    let mut name = |parameter, default: &str| match arguments.optional_named(parameter) {
        Some(given) => repr::known_str(vm, &Value::Str(given.into_str()?)),
        None => Ok(default.into()),
    };
    let codec = name("encoding", "utf-8")?;
    let handler = name("errors", "strict")?;
    let unknown = |kind, name: &str| {
        unmodelled(format!("the {kind} {}", crate::text::shorten(&quote(name), 40)))
    };
    Ok((
        if codec.to_ascii_lowercase().replace('-', "_") == "unicode_escape" {
            None
        } else {
            Some(Codec::named(&codec).ok_or_else(|| unknown("codec", &codec))?)
        },
        Handler::named(&handler).ok_or_else(|| unknown("error handler", &handler))?,
    ))
}

/// A positive `bytes_per_sep` counts its groups from the right.
fn hex(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let bytes = arguments.required()?;
    let data: Vec<Option<u8>> = match bytes.as_partly_known_bytes() {
        Some(data) => data.into(),
        None => data_of(vm, bytes)?.into_iter().map(Some).collect(),
    };
    let separator = arguments.optional_named("sep").map(Value::into_str).transpose()?;
    let group = int_or(arguments.optional_named("bytes_per_sep"), 1)?;
    let separator = match separator.map(|it| vm.text_of(&it)).transpose()?.as_deref() {
        None => None,
        Some(&[point @ ..0x80]) => Some(point),
        Some(_) => return Err(Refusal::Arguments.into()),
    };
    let mut text = TextBuilder::default();
    for (index, byte) in data.iter().enumerate() {
        let counted = if group > 0 { data.len() - index } else { index } as u64;
        if index > 0 && counted.checked_rem(group.unsigned_abs()) == Some(0) {
            text.push(Part::Known(Vec::from_iter(separator)))?;
        }
        match byte {
            Some(byte) => text.push_str(&format!("{byte:02x}"))?,
            None => text.push(Part::Unknown(Placeholder::HexByte))?,
        }
    }
    match known(&text.parts) {
        Some(text) => vm.new_str(&text),
        None => repr::text_value(vm, text.parts),
    }
}

fn fromhex(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let text = vm.text_of(&arguments.str()?)?;
    let not_hex =
        |at| value_error(format!("non-hexadecimal number found in fromhex() arg at position {at}"));
    if let Some(at) = text.iter().position(|point| *point >= 0x80) {
        return Err(not_hex(at));
    }
    let digit = |at: usize| char::from_u32(*text.get(at)?)?.to_digit(16);
    let mut data = Vec::new();
    let mut at = 0;
    while at < text.len() {
        if matches!(text[at], 0x09..=0x0d | 0x20) {
            at += 1;
            continue;
        }
        let high = digit(at).ok_or_else(|| not_hex(at))?;
        if at + 1 == text.len() && vm.rules().errors_are_reworded {
            return Err(value_error(
                "fromhex() arg must contain an even number of hexadecimal digits",
            ));
        }
        data.push((high << 4 | digit(at + 1).ok_or_else(|| not_hex(at + 1))?) as u8);
        at += 2;
    }
    let bytes = vm.python.bytes_from(&data)?;
    vm.register_result(bytes)
}

pub fn data_of(vm: &mut Vm, value: Value) -> Result<Vec<u8>> {
    let Value::Bytes(bytes) = value else { return Err(value.wrong_argument_error()) };
    vm.limits.spend(bytes.length().saturating_mul(cost::STEP))?;
    Ok(bytes.object.get().data().into())
}

pub fn encode_text(
    vm: &mut Vm,
    text: &[u32],
    codec: Codec,
    handler: Handler,
) -> Result<(Vec<u8>, Encoding)> {
    let target = vm.python.target;
    let first_error = match codec.encode(text, Handler::Strict, &target) {
        Ok(encoded) => return Ok(encoded),
        Err(error) => error,
    };
    match codec.encode(text, handler, &target) {
        Ok(encoded) => {
            vm.emit(Event::EncodingFailed { codec, handler, text, error: &first_error });
            Ok(encoded)
        }
        Err(error) => {
            let handler = Handler::Strict;
            vm.emit(Event::EncodingFailed { codec, handler, text, error: &error });
            Err(error.encode_error(text).into())
        }
    }
}
