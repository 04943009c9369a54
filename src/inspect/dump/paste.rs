//! Bytes as people paste them: plain hex, Python's `bytes`, a list, or the lines of a dump tool.

use super::{lines, other_pastes};
use crate::Error;
use crate::text::{escapes, excerpt};

/// A contiguous range of memory. The object is at the start of the first one.
#[derive(Clone, Debug, Default)]
pub struct Segment {
    pub address: Option<u64>,
    pub bytes: Vec<u8>,
}

/// A parsed dump. If it was given as multi-byte words, its bytes depend on the byte order.
pub struct Pasted {
    little_endian: Vec<Segment>,
    big_endian: Option<Vec<Segment>>,
    /// The same dump read as words, if its groups of hex digits could be either bytes or words.
    pub(super) as_words: Option<Box<Pasted>>,
}

impl Pasted {
    pub fn raw(bytes: Vec<u8>) -> Pasted {
        Pasted::of(vec![Segment { address: None, bytes }], None)
    }

    pub fn text(text: &str) -> Result<Pasted, Error> {
        let is_prompt = |line: &str| {
            ["(gdb)", "(lldb)", "pwndbg>", "gef➤", "$ ", ">>>"]
                .iter()
                .any(|it| line.starts_with(it))
        };
        let numbered = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
        let mut lines: Vec<_> =
            numbered.filter(|(_, it)| !it.is_empty() && !is_prompt(it)).collect();
        // A debugger also prints lines about threads, breakpoints and frames.
        if lines.iter().any(|(_, line)| lines::is_debugger_line(line)) {
            let is_hex =
                |line: &str| groups(line).all(|it| it.starts_with("0x") && hex_group(it).is_ok());
            lines.retain(|(_, line)| lines::is_debugger_line(line) || is_hex(line));
        } else if !text.trim_start().starts_with(['b', '0']) || text.contains("ssertion") {
            // xxd output and bytes literals are skipped, since their text could contain a keyword.
            other_pastes::refuse_if_recognised(text)?;
        }
        if lines::have_addresses(&lines) {
            let (little, has_words) = lines::read(&lines, false)?;
            let big = has_words.then(|| lines::read(&lines, true)).transpose()?;
            return Ok(Pasted::of(little, big.map(|(segments, _)| segments)));
        }
        let text = lines.iter().map(|(_, line)| *line).collect::<Vec<_>>().join(" ");
        let call = ["bytes(", "bytearray("].iter().find_map(|name| text.strip_prefix(name));
        let value = call.and_then(|rest| rest.strip_suffix(')')).unwrap_or(&text);
        match value.as_bytes() {
            [b'b', quote @ (b'\'' | b'"'), .., last] if last == quote => {
                python_bytes(&value[2..value.len() - 1]).map(Pasted::raw)
            }
            [b'b', b'\'' | b'"', ..] => {
                Err(Error::Input("the bytes literal has no closing quote".into()))
            }
            [b'[', .., b']'] | [b'(', .., b')'] | [b'{', .., b'}'] => {
                list(&value[1..value.len() - 1]).map(Pasted::raw)
            }
            [b'\'', .., b'\''] | [b'"', .., b'"'] => bare_hex(&value[1..value.len() - 1]),
            _ => bare_hex(value),
        }
    }

    pub(super) fn segments(&self, big_endian: bool) -> &[Segment] {
        match &self.big_endian {
            Some(segments) if big_endian => segments,
            _ => &self.little_endian,
        }
    }

    fn of(little_endian: Vec<Segment>, big_endian: Option<Vec<Segment>>) -> Pasted {
        Pasted { little_endian, big_endian, as_words: None }
    }

    /// Words of `size` bytes, each written with its most significant byte first.
    fn words(written: &[u8], size: usize) -> Pasted {
        let reversed = written.chunks(size).flat_map(|word| word.iter().rev().copied()).collect();
        Pasted {
            big_endian: Some(Pasted::raw(written.into()).little_endian),
            ..Pasted::raw(reversed)
        }
    }
}

fn python_bytes(body: &str) -> Result<Vec<u8>, Error> {
    let points = escapes::parse(body)?.into_iter().map(|point| u8::try_from(point).ok());
    match points.collect() {
        Some(bytes) if body.is_ascii() => Ok(bytes),
        _ => Err(Error::Input("the bytes literal has a character that is not a byte".into())),
    }
}

fn list(items: &str) -> Result<Vec<u8>, Error> {
    let byte = |(offset, item): (usize, &str)| {
        let number = match without_0x(item) {
            Some(digits) => u8::from_str_radix(digits, 16).ok(),
            // `03` suggests a list in hex, whose `20` would be misread as decimal.
            None if item != "0" && item.starts_with('0') => None,
            None => item.parse().ok(),
        };
        number.ok_or_else(|| {
            refuse(item, offset, "is not a byte. A list has 0 to 255, or 0x00 to 0xff")
        })
    };
    groups(items).enumerate().map(byte).collect()
}

/// Hex with no addresses.
fn bare_hex(text: &str) -> Result<Pasted, Error> {
    let is_octal_word =
        |group: &str| group.len() == 6 && group.bytes().all(|digit| matches!(digit, b'0'..=b'7'));
    if groups(text).count() > 1 && groups(text).filter(|it| *it != "*").all(is_octal_word) {
        return Err(Error::Input(
            "these look like the octal words of od. Give hex, as from od -An -tx1".into(),
        ));
    }
    let mut bytes = Vec::new();
    let mut sizes = Vec::new();
    let mut all_prefixed = true;
    for group in groups(text) {
        let decoded = match group {
            "*" => Err("stands for lines that were left out. Run od or hexdump with -v"),
            _ => hex_group(group),
        };
        let decoded = decoded.map_err(|why| refuse(group, bytes.len(), why))?;
        all_prefixed &= without_0x(group).is_some();
        if sizes.len() < 2 || sizes[1] == sizes[0] {
            sizes.truncate(1);
            sizes.push(decoded.len());
        }
        bytes.extend(decoded);
    }
    Ok(match sizes[..] {
        [size @ (2 | 4 | 8), same] if size == same && all_prefixed => Pasted::words(&bytes, size),
        [size @ (2 | 4 | 8), same] if size == same => {
            Pasted { as_words: Some(Pasted::words(&bytes, size).into()), ..Pasted::raw(bytes) }
        }
        _ => Pasted::raw(bytes),
    })
}

/// The bytes of one group of digits, in the order written.
pub(super) fn hex_group(group: &str) -> Result<Vec<u8>, &'static str> {
    let digits = without_0x(group).unwrap_or(group);
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err("is not hex");
    }
    let pad = if digits.len() == 1 && digits != group { "0" } else { "" };
    hex::decode(format!("{pad}{digits}")).map_err(
        |_| "has an odd number of digits. Decimal bytes go in [brackets], and octal is not read",
    )
}

pub(super) fn without_0x(group: &str) -> Option<&str> {
    group.strip_prefix("0x").or_else(|| group.strip_prefix("0X"))
}

pub(super) fn groups(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|group| !group.is_empty())
}

pub(super) fn refuse(group: &str, offset: usize, why: &str) -> Error {
    let group = excerpt(group.chars().map(u32::from), 24);
    Error::Input(format!("{group}, at offset {offset} of the dump, {why}"))
}
