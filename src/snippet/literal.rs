//! Literals of str and bytes, in each of their spellings.

use super::lexer::is_name;
use super::source::{Flaw, Place};
use crate::text::escapes::{NO_SUCH_ESCAPE, escape};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Literal {
    pub is_bytes: bool,
    pub is_formatted: bool,
    /// No two pieces of text follow each other.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(Vec<u32>),
    /// The name in an f-string's `{name}`.
    Field(Place),
}

impl Literal {
    pub fn push(&mut self, part: Part) {
        match (self.parts.last_mut(), part) {
            (Some(Part::Text(text)), Part::Text(more)) => text.extend(more),
            (_, part) => self.parts.push(part),
        }
    }
}

pub fn is_prefix(word: &str) -> bool {
    ["", "u", "r", "b", "f", "br", "rb", "fr", "rf"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// The literal whose prefix is at byte `start` and whose quote is at `open`, and where it ends.
pub fn read(source: &str, start: usize, open: usize) -> Result<(Literal, usize), Flaw> {
    let has = |letter| source[start..open].to_ascii_lowercase().contains(letter);
    let (is_raw, is_bytes, is_formatted) = (has('r'), has('b'), has('f'));
    let is_triple = source[open..].starts_with(&source[open..=open].repeat(3));
    let quote = &source[open..open + if is_triple { 3 } else { 1 }];

    let mut literal = Literal { is_bytes, is_formatted, parts: Vec::new() };
    let mut at = open + quote.len();
    while !source[at..].starts_with(quote) {
        let (mut rest, wrong) = (source[at..].chars(), |why: &str| Flaw::Syntax(at, why.into()));
        let c = rest.next().filter(|c| is_triple || *c != '\n');
        let c = c.ok_or_else(|| Flaw::Syntax(open, "this string is never closed".into()))?;
        let (after, next) = (rest.as_str(), rest.next().unwrap_or('\n'));
        let as_typed =
            |size| (Part::Text(source[at..at + size].chars().map(u32::from).collect()), size);
        let (part, size) = match c {
            _ if is_bytes && !c.is_ascii() => return Err(wrong("bytes can hold only ASCII here")),
            '\\' if is_raw && after.starts_with(['\\', '\'', '"', '\n']) => as_typed(2),
            '\\' if is_raw || is_bytes && "uUN".contains(next) => as_typed(1),
            '\\' => match escape(after) {
                Ok((point, size)) => (Part::Text(Vec::from_iter(point)), size + 1),
                Err(NO_SUCH_ESCAPE) => as_typed(1),
                Err(why) => return Err(wrong(why)),
            },
            '{' | '}' if is_formatted && next == c => (as_typed(1).0, 2),
            '}' if is_formatted => return Err(wrong("a } in an f-string is written }}")),
            '{' if is_formatted => match after.split_once('}') {
                Some((name, _)) if is_name(name.trim_matches(' ')) => {
                    (Part::Field(at + 1..at + 1 + name.len()), name.len() + 2)
                }
                _ => return Err(Flaw::Beyond(at, "fields other than a plain {name}".into())),
            },
            _ => as_typed(c.len_utf8()),
        };
        literal.push(part);
        at += size;
    }
    Ok((literal, at + quote.len()))
}
