//! How the bits of a code point are split and packed into UTF-8, and into a surrogate pair.

use super::Column::{Name, Prose};
use super::{Element, Page, Table};
use crate::text::describe;
use crate::text::words::spaced_hex;

/// Some bits of a code point, and the marker that is put before them to make a byte or a unit.
struct Packed {
    marker: &'static str,
    payload: String,
}

/// Shows the first `limit` distinct characters, with at most one ASCII character. Surrogates are
/// skipped, because they cannot be encoded.
pub fn bits(points: impl Iterator<Item = u32>, limit: usize) -> Page<'static> {
    const MAX_SEARCHED: usize = 1000;
    let mut chosen: Vec<char> = Vec::new();
    for c in points.take(MAX_SEARCHED).filter_map(char::from_u32) {
        if !chosen.iter().any(|known| *known == c || known.is_ascii() && c.is_ascii()) {
            chosen.push(c);
        }
    }
    // If not all fit, prefer the characters that take several bytes.
    if chosen.len() > limit {
        chosen.retain(|c| !c.is_ascii());
        chosen.truncate(limit);
    }
    if chosen.is_empty() {
        return Vec::new();
    }
    let rows = chosen.iter().flat_map(|c| rows(*c));
    let mut page = vec![
        Element::Table(Table::new([Prose("Character"), Prose("Bits"), Name("Hex")], rows)),
        Element::Text("The code point's bits are split into groups, and each group gets a marker, shown in [brackets].".into()),
        Element::Text("In UTF-8, [0] marks ASCII, [110], [1110] and [11110] mark the lead byte of a sequence of 2, 3 and 4 bytes, and [10] marks a continuation byte.".into()),
    ];
    if chosen.iter().any(|c| c.len_utf16() == 2) {
        page.push(Element::Text("UTF-16 subtracts 0x10000 from a code point above U+FFFF, and puts the remaining 20 bits into two units of 16 bits, called a surrogate pair.".into()));
    }
    page
}

fn rows(c: char) -> Vec<[String; 3]> {
    let point = u32::from(c);
    let markers: &[&str] = match c.len_utf8() {
        1 => &["0"],
        2 => &["110", "10"],
        3 => &["1110", "10", "10"],
        _ => &["11110", "10", "10", "10"],
    };
    let utf8 = pack(point, markers, 8);
    let mut rows = vec![
        [describe(point), payloads(&utf8), String::new()],
        ["  in UTF-8".into(), with_markers(&utf8), spaced_hex(c.to_string().as_bytes())],
    ];
    if let [high, low] = *c.encode_utf16(&mut [0; 2]) {
        let pair = pack(point - 0x1_0000, &["110110", "110111"], 16);
        rows.push(["  minus 0x10000".into(), payloads(&pair), String::new()]);
        rows.push(["  in UTF-16".into(), with_markers(&pair), format!("{high:04x} {low:04x}")]);
    }
    rows
}

/// Splits a number's bits so that each marker and its payload together have `unit` bits.
fn pack(number: u32, markers: &[&'static str], unit: usize) -> Vec<Packed> {
    let width: usize = markers.iter().map(|marker| unit - marker.len()).sum();
    let mut digits = format!("{number:0width$b}");
    markers
        .iter()
        .map(|marker| Packed { marker, payload: digits.drain(..unit - marker.len()).collect() })
        .collect()
}

/// The payloads, with dots in place of the markers, so that they align with the next row.
fn payloads(parts: &[Packed]) -> String {
    let groups =
        parts.iter().map(|part| format!("{}{}", "·".repeat(part.marker.len() + 2), part.payload));
    groups.collect::<Vec<_>>().join(" ")
}

fn with_markers(parts: &[Packed]) -> String {
    parts
        .iter()
        .map(|part| format!("[{}]{}", part.marker, part.payload))
        .collect::<Vec<_>>()
        .join(" ")
}
