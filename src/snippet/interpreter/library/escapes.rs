//! The codec `unicode_escape`, which uses the escapes of a Python literal.

use super::identity::forget_identity_if_short;
use crate::snippet::interpreter::halt::{Result, unmodelled};
use crate::snippet::interpreter::value::{Reference, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::escapes::{NO_SUCH_ESCAPE, escape};
use crate::text::hex_escape;

pub fn encode(vm: &mut Vm, s: &Reference) -> Result<Value> {
    let mut escaped = String::new();
    for point in vm.text_of(s)? {
        match char::from_u32(point) {
            Some(c @ ('\\' | '\t' | '\n' | '\r')) => escaped.extend(c.escape_default()),
            Some(c @ ' '..='~') => escaped.push(c),
            _ => escaped += &hex_escape(point),
        }
    }
    let bytes = vm.python.new_bytes(escaped.as_bytes())?;
    let bytes = vm.register_result(bytes)?;
    forget_identity_if_short(vm, bytes)
}

/// A byte outside an escape is decoded as Latin-1.
pub fn decode(vm: &mut Vm, bytes: &[u8]) -> Result<Value> {
    let source: String = bytes.iter().copied().map(char::from).collect();
    let mut text = Vec::new();
    let mut rest = &source[..];
    while let Some((plain, after)) = rest.split_once('\\') {
        text.extend(plain.chars().map(u32::from));
        let (point, used) = match escape(after) {
            Ok(_) if after.starts_with('\r') => (Some('\\'.into()), 0),
            Ok(found) => found,
            Err(NO_SUCH_ESCAPE) => (Some('\\'.into()), 0),
            Err(_) => return Err(unmodelled("an error of unicode_escape")),
        };
        text.extend(point);
        rest = &after[used..];
    }
    text.extend(rest.chars().map(u32::from));
    vm.str_from(&text)
}
