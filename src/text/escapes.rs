//! Python's backslash escapes. Each gives one code point, so surrogates never pair up.

use super::{MAX_CODE_POINT, caret, unicode};
use crate::Error;

pub const NO_SUCH_ESCAPE: &str = r"Python has no such escape. For a backslash, write \\";

pub fn parse(source: &str) -> Result<Vec<u32>, Error> {
    let mut points = Vec::new();
    let mut rest = source;
    while let Some((plain, after)) = rest.split_once('\\') {
        points.extend(plain.chars().map(u32::from));
        let (point, used) =
            escape(after).map_err(|why| error_at(source, source.len() - after.len() - 1, why))?;
        points.extend(point);
        rest = &after[used..];
    }
    points.extend(rest.chars().map(u32::from));
    Ok(points)
}

/// Parses the escape after a backslash. Returns its code point, if any, and the bytes consumed.
pub fn escape(text: &str) -> Result<(Option<u32>, usize), &'static str> {
    let single = |point: u8| Ok((Some(point.into()), 1));
    match text.bytes().next() {
        Some(b'\r') if text.starts_with("\r\n") => Ok((None, 2)),
        Some(b'\n' | b'\r') => Ok((None, 1)),
        Some(same @ (b'\\' | b'\'' | b'"')) => single(same),
        Some(b'a') => single(0x07),
        Some(b'b') => single(0x08),
        Some(b't') => single(0x09),
        Some(b'n') => single(0x0a),
        Some(b'v') => single(0x0b),
        Some(b'f') => single(0x0c),
        Some(b'r') => single(0x0d),
        Some(b'0'..=b'7') => {
            let digits = text.bytes().take(3).take_while(|b| matches!(b, b'0'..=b'7')).count();
            Ok((u32::from_str_radix(&text[..digits], 8).ok(), digits))
        }
        Some(b'x') => hex(text, 2, r"\x needs 2 hex digits, as in \xe9"),
        Some(b'u') => hex(text, 4, r"\u needs 4 hex digits, as in \u20ac"),
        Some(b'U') => hex(text, 8, r"\U needs 8 hex digits, as in \U0001f600"),
        Some(b'N') => {
            let braced = text.strip_prefix("N{").and_then(|rest| rest.split_once('}'));
            let (name, _) = braced.ok_or(r"\N needs a name in braces, as in \N{SNOWMAN}")?;
            let found = unicode::named(name)
                .ok_or(r"no character has this name. Check it, or give the number with \u")?;
            Ok((Some(found), name.len() + 3))
        }
        Some(_) => Err(NO_SUCH_ESCAPE),
        None => Err(r"the text ends in a backslash. For a backslash, write \\"),
    }
}

fn hex(
    text: &str,
    digits: usize,
    usage: &'static str,
) -> Result<(Option<u32>, usize), &'static str> {
    let number = text.get(1..=digits).filter(|n| n.bytes().all(|b| b.is_ascii_hexdigit()));
    match u32::from_str_radix(number.ok_or(usage)?, 16) {
        Ok(point @ ..=MAX_CODE_POINT) => Ok((Some(point), digits + 1)),
        _ => Err(r"the highest code point is \U0010ffff"),
    }
}

fn error_at(source: &str, at: usize, why: &str) -> Error {
    let (before, after) = source.split_at(at);
    let index = before.chars().count();
    Error::Input(format!("bad escape at index {index}: {why}\n{}", caret(before, after)))
}
