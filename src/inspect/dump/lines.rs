//! Lines of an address, groups of hex and a text column: xxd, hexdump, od, gdb and lldb.

use super::MAX_DUMP;
use super::paste::{Segment, groups, hex_group, refuse, without_0x};
use crate::Error;

/// A line's number and its text.
type Numbered<'a> = (usize, &'a str);

struct Line<'a> {
    number: usize,
    address: &'a str,
    /// A debugger's addresses are the process's own. Other tools count from the start of a file.
    is_from_debugger: bool,
    bytes: Vec<u8>,
    has_words: bool,
    /// A `*` came before it: the line above repeats up to this address.
    follows_star: bool,
}

/// Whether the lines start with addresses. A colon shows that. Without one, an address is a first
/// column that differs in width from the groups after it.
pub fn have_addresses(lines: &[Numbered]) -> bool {
    let Some((_, first)) = lines.first() else { return false };
    let mut tokens = groups(first);
    let (Some(address), Some(next)) = (tokens.next(), tokens.next()) else { return false };
    let is_hex = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_as_wide = |(_, line): &Numbered| {
        *line == "*" || groups(line).next().map(str::len) == Some(address.len())
    };
    let is_column = lines.len() > 1 && lines.iter().all(is_as_wide)
        || address.bytes().all(|digit| digit == b'0');
    let bare = address.trim_end_matches(':');
    is_hex(without_0x(bare).unwrap_or(bare))
        && (address.ends_with(':')
            || next.starts_with('<')
            || matches!(address.len(), 6..=8) && next.len() != address.len() && is_column)
}

/// `0x7ffff7a4c2b0:` or `0x7ffff7a4c2b0 <symbol+8>:`, and then some memory.
pub fn is_debugger_line(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("0x") else { return false };
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_hexdigit());
    let has_address = rest.starts_with(':') || rest.starts_with(" <") && rest.contains(">:");
    has_address && !rest.contains("Cannot access memory")
}

/// The memory that the lines hold, and whether they give it in words.
pub fn read(text: &[Numbered], big_endian: bool) -> Result<(Vec<Segment>, bool), Error> {
    let mut lines = Vec::new();
    let mut follows_star = false;
    for (number, line) in
        text.iter().flat_map(|(number, line)| split_joined(line).map(|it| (*number, it)))
    {
        if line != "*" {
            let line =
                Line::parse(number, line, big_endian).map_err(|error| at_line(number, error))?;
            lines.push(Line { follows_star, ..line });
        }
        follows_star = line == "*";
    }
    // od counts in octal unless it is told otherwise, and only the addresses themselves show that.
    let others = || [8, 10].into_iter().find_map(|radix| join(&lines, radix).ok());
    let segments = join(&lines, 16).or_else(|error| others().ok_or(error))?;
    Ok((segments, lines.iter().any(|line| line.has_words)))
}

/// Splits a debugger's lines that a shell has joined into one. Any other line is unchanged.
fn split_joined(line: &str) -> impl Iterator<Item = &str> {
    let is_address = |rest: &str| {
        let mut tokens = groups(rest);
        tokens.next().is_some_and(|it| it.ends_with(':'))
            || tokens.next().is_some_and(|it| it.starts_with('<'))
    };
    let has_only_groups = line.starts_with("0x") && !line.contains("  ");
    let cuts = line
        .match_indices(" 0x")
        .filter(move |(at, _)| has_only_groups && is_address(&line[*at..]));
    let mut start = 0;
    cuts.map(|(at, _)| at)
        .chain([line.len()])
        .map(move |end| line[std::mem::replace(&mut start, end)..end].trim())
}

impl<'a> Line<'a> {
    fn parse(number: usize, line: &'a str, big_endian: bool) -> Result<Line<'a>, Error> {
        let (address, rest) = line.split_at(line.find([':', ' ', '\t']).unwrap_or(line.len()));
        // gdb may put `<symbol+8>` before the colon.
        let symbol = if rest.trim_start().starts_with('<') { rest.split_once(">:") } else { None };
        let after_colon = symbol.map(|(_, rest)| rest).or(rest.strip_prefix(':'));
        let (cells, column) = match after_colon.map(str::trim_start) {
            Some(rest) if rest.starts_with("0x") => (rest, None),
            Some(rest) => {
                rest.split_once("  ").map_or((rest, None), |(cells, text)| (cells, Some(text)))
            }
            None => (rest.split(['|', '>']).next().unwrap_or(rest), None),
        };
        // xxd's groups are bytes in order. Those of the other tools are numbers.
        let is_from_xxd = after_colon.is_some() && !cells.starts_with("0x");

        let mut bytes = Vec::new();
        let mut size = 0;
        for group in groups(cells) {
            let mut decoded = hex_group(group).map_err(|why| refuse(group, bytes.len(), why))?;
            size = if bytes.is_empty() { decoded.len() } else { size };
            if !is_from_xxd && (decoded.len() != size || !matches!(size, 1 | 2 | 4 | 8)) {
                let why =
                    "is not a byte or a word in hex. Keep the line breaks, and run od with -tx1";
                return Err(refuse(group, bytes.len(), why));
            }
            if !is_from_xxd && !big_endian {
                decoded.reverse();
            }
            bytes.extend(decoded);
        }
        let shown = |byte: &u8| if matches!(byte, b' '..=b'~') { char::from(*byte) } else { '.' };
        let agrees = |text: &str| {
            bytes.iter().map(shown).filter(|c| *c != ' ').eq(text.chars().filter(|c| *c != ' '))
        };
        if is_from_xxd && size > 2 && !column.is_some_and(agrees) {
            let why = "these groups could be in either byte order. Run xxd without -e, and keep its text column";
            return Err(Error::Input(why.into()));
        }
        let is_from_debugger = without_0x(address).is_some();
        let has_words = !is_from_xxd && size > 1;
        let address = without_0x(address).unwrap_or(address);
        Ok(Line { number, address, is_from_debugger, bytes, has_words, follows_star: false })
    }
}

fn join(lines: &[Line], radix: u32) -> Result<Vec<Segment>, Error> {
    let mut segments = Vec::<Segment>::new();
    let mut next = 0u64;
    let mut above: &[u8] = &[];
    for line in lines {
        let refuse = |why: &str| at_line(line.number, Error::Input(why.into()));
        let address = u64::from_str_radix(line.address, radix);
        let address =
            address.map_err(|_| refuse("it doesn't begin with an address, as the others do"))?;
        let gap = address.checked_sub(next).and_then(|gap| usize::try_from(gap).ok());
        match (segments.last_mut(), gap) {
            (Some(_), Some(0)) => {}
            // The address repeats the previous one, as in a dump that was typed or redacted.
            (Some(_), None) if line.is_from_debugger && next - address == above.len() as u64 => {}
            (Some(last), Some(gap))
                if line.follows_star && gap.checked_rem(above.len()) == Some(0) =>
            {
                if gap > MAX_DUMP.saturating_sub(last.bytes.len()) {
                    return Err(refuse(&format!(
                        "the dump is over the limit of {} MiB",
                        MAX_DUMP >> 20
                    )));
                }
                last.bytes.extend(above.repeat(gap / above.len()));
            }
            // The final address is the real end, so remove the zeros that pad the last word.
            (Some(last), None)
                if line.bytes.is_empty()
                    && next.wrapping_sub(address) < above.len().min(8) as u64 =>
            {
                last.bytes.truncate(last.bytes.len() - (next - address) as usize);
            }
            (Some(_), _) if !line.is_from_debugger => {
                return Err(refuse(
                    "its address doesn't follow from the line before. Is a line missing?",
                ));
            }
            _ => segments.push(Segment {
                address: line.is_from_debugger.then_some(address),
                bytes: Vec::new(),
            }),
        }
        segments.last_mut().expect("the first line begins one").bytes.extend(&line.bytes);
        (next, above) = (address.saturating_add(line.bytes.len() as u64), &line.bytes);
    }
    Ok(segments)
}

fn at_line(line: usize, error: Error) -> Error {
    Error::Input(format!("line {line}: {error}"))
}
