//! Escapes and shortens the user's text. All output of that text goes through this module.
//!
//! Whatever Python's `repr` escapes is escaped here: controls, bidi marks, surrogates and
//! unassigned code points. What is left is safe in a terminal and legal in XML.

use std::fmt::{self, Write};

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::is_surrogate;
use super::unicode::{self, Unicode};

/// The whole text as `repr` writes it in a release that has this version of Unicode.
pub struct Repr<I> {
    pub points: I,
    pub unicode: Unicode,
}

impl<I: Iterator<Item = u32> + Clone> fmt::Display for Repr<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let quote = quote_for(self.points.clone());
        f.write_char(quote)?;
        // The lookups in Unicode's tables are slow, so recent printable characters are cached.
        let mut printable = [None; 256];
        for point in self.points.clone() {
            let cached: &mut Option<char> = &mut printable[point as usize % 256];
            if cached.map(u32::from) != Some(point) {
                *cached = unescaped(point, quote).filter(|_| self.unicode.is_assigned(point));
            }
            match *cached {
                Some(c) => f.write_char(c)?,
                None => f.write_str(&escape(point))?,
            }
        }
        f.write_char(quote)
    }
}

/// `repr` of a `bytes`.
pub fn bytes_repr(bytes: &[u8]) -> String {
    let quote = quote_for(bytes.iter().map(|byte| u32::from(*byte)));
    let mut text = format!("b{quote}");
    for byte in bytes {
        match unescaped((*byte).into(), quote).filter(char::is_ascii) {
            Some(c) => text.push(c),
            None => text += &escape((*byte).into()),
        }
    }
    text.push(quote);
    text
}

/// A Python literal for a sentence, truncated to `columns`.
pub fn excerpt(points: impl IntoIterator<Item = u32>, columns: usize) -> String {
    truncated_literal(points, columns, |previous, c| previous.is_some() || keeps_its_width(None, c))
}

/// A Python literal for a table: truncated to `columns`, and with the same width in every terminal.
pub fn preview(points: impl IntoIterator<Item = u32>, columns: usize) -> String {
    truncated_literal(points, columns, keeps_its_width)
}

fn truncated_literal(
    points: impl IntoIterator<Item = u32>,
    columns: usize,
    may_follow: impl Fn(Option<char>, char) -> bool,
) -> String {
    // Combining marks take no columns, so the number of code points needs a bound too.
    let max_points = 4 * columns;
    let points: Vec<u32> = points.into_iter().take(max_points + 1).collect();
    let quote = quote_for(points.iter().copied());
    let mut shown = String::new();
    let mut previous = None;
    for (index, &point) in points.iter().enumerate() {
        previous = unescaped(point, quote).filter(|c| may_follow(previous, *c));
        let piece = previous.map_or_else(|| escape(point), String::from);
        let ellipsis = usize::from(index + 1 < points.len());
        if index == max_points || shown.width() + piece.width() + ellipsis + 2 > columns {
            shown.push('…');
            break;
        }
        shown.push_str(&piece);
    }
    format!("{quote}{shown}{quote}")
}

/// One character in quotes: `'é'`, `'\n'`.
pub fn glyph(point: u32) -> String {
    preview([point], r"'\U0010ffff'".len())
}

/// One character as the label of its own cell, where it needs no quotes unless it is a space.
pub fn cell_label(point: u32) -> String {
    match char::from_u32(point) {
        Some(' ') => glyph(point),
        Some(c) if !is_escaped(point) => c.into(),
        _ => escape(point),
    }
}

/// One grapheme in quotes, without escaping the joiners and tags of an emoji sequence.
pub fn quote_grapheme(grapheme: &[u32]) -> String {
    let is_joiner_or_tag = |c: char| matches!(c, '\u{200d}' | '\u{e0020}'..='\u{e007f}');
    let text: Option<String> = grapheme.iter().copied().map(char::from_u32).collect();
    let is_emoji = |text: &String| {
        text.width() == 2 && text.chars().all(|c| is_printable(c) || is_joiner_or_tag(c))
    };
    match text.filter(|text| grapheme.len() <= 12 && is_emoji(text)) {
        Some(emoji) => format!("'{emoji}'"),
        None => excerpt(grapheme.iter().copied(), 40),
    }
}

/// Whether [`glyph`] has to write this character as an escape.
pub fn is_escaped(point: u32) -> bool {
    !char::from_u32(point).is_some_and(|c| is_printable(c) && keeps_its_width(None, c))
}

/// `U+00E9`.
pub fn code(point: u32) -> String {
    format!("U+{point:04X}")
}

/// `'é' U+00E9`.
pub fn describe(point: u32) -> String {
    format!("{} {}", glyph(point), code(point))
}

/// The Unicode name, or "a surrogate". Control characters and unassigned code points have none.
pub fn name(point: u32) -> Option<String> {
    if is_surrogate(point) {
        return Some("a surrogate".into());
    }
    unicode::name_of(point)
}

/// Quotes the user's text for use in a message.
pub fn quote(text: &str) -> String {
    format!("'{}'", printable(text))
}

/// `text` with only its unprintable characters escaped.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_printable(c) { c.into() } else { escape(c.into()) }).collect()
}

/// Text that is printable already, truncated to `columns`.
pub fn shorten(text: &str, columns: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0).max(1);
        used < columns
    };
    let start: String = text.chars().take_while(fits).collect();
    if text[start.len()..].chars().nth(1).is_none() { text.into() } else { start + "…" }
}

/// Two lines: the text around a position, and a caret under that position.
pub fn caret(before: &str, after: &str) -> String {
    const CONTEXT: usize = 30;
    let before: String =
        before.chars().skip(before.chars().count().saturating_sub(CONTEXT)).collect();
    let after: String = after.chars().take(CONTEXT).collect();
    let (before, after) = (printable(&before), printable(&after));
    format!("  {before}{after}\n  {}^", " ".repeat(before.width()))
}

fn quote_for(mut points: impl Iterator<Item = u32> + Clone) -> char {
    let has_single = points.clone().any(|point| point == u32::from('\''));
    if has_single && !points.any(|point| point == u32::from('"')) { '"' } else { '\'' }
}

fn unescaped(point: u32, quote: char) -> Option<char> {
    char::from_u32(point).filter(|c| is_printable(*c) && *c != quote && *c != '\\')
}

pub fn is_printable(c: char) -> bool {
    use GeneralCategoryGroup::{Other, Separator};
    matches!(c, ' '..='~') || !matches!(c.general_category_group(), Other | Separator)
}

/// False for a combining mark with no base character, and for a variation selector or skin tone
/// that changes its neighbour's width. Terminals draw these in different ways.
fn keeps_its_width(previous: Option<char>, c: char) -> bool {
    let width = |c: char| c.width().unwrap_or(0);
    match previous {
        Some(previous) => format!("{previous}{c}").width() == width(previous) + width(c),
        None => width(c) > 0,
    }
}

fn escape(point: u32) -> String {
    match char::from_u32(point) {
        Some('\t') => r"\t".into(),
        Some('\n') => r"\n".into(),
        Some('\r') => r"\r".into(),
        Some(c @ ('\\' | '\'' | '"')) => format!("\\{c}"),
        _ => hex_escape(point),
    }
}

/// `\xe9`, `\u20ac`, `\U0001f600`.
pub fn hex_escape(point: u32) -> String {
    match point {
        0..=0xff => format!("\\x{point:02x}"),
        0x100..=0xffff => format!("\\u{point:04x}"),
        _ => format!("\\U{point:08x}"),
    }
}
