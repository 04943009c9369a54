//! Source to tokens.

use super::literal::{self, Literal};
use super::source::{Flaw, Place};
use crate::text::describe;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// A name, a keyword or a sign.
    Word(&'a str),
    Int(i64),
    Literal(Literal),
    /// The start of a logical line, with its indent.
    Line(&'a str),
    End,
}

/// Longer ones first. Most are here only to be named when they are refused.
const SIGNS: &str = "**= //= ** // == != += -= *= /= %= <= >= := << >> \
                     + - * / % = < > ( ) [ ] { } , : ; . & | ^ ~ @";

pub fn tokens(source: &str) -> Result<Vec<(Token<'_>, Place)>, Flaw> {
    let (mut tokens, mut at, mut open) = (Vec::new(), 0, Vec::new());
    let mut line_start = Some(0);
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at..];
        match c {
            '\n' if open.is_empty() => line_start = Some(at + 1),
            '\n' | ' ' | '\t' | '\x0c' => {}
            '#' => at += rest.find('\n').unwrap_or(rest.len()) - 1,
            '\\' if rest.starts_with("\\\n") => at += 1,
            _ => {
                tokens.extend(
                    line_start.take().map(|start| (Token::Line(&source[start..at]), at..at)),
                );
                let (token, end) = token(source, at)?;
                match token {
                    Token::Word("(" | "[" | "{") => open.push(at),
                    Token::Word(")" | "]" | "}") => drop(open.pop()),
                    _ => {}
                }
                tokens.push((token, at..end));
                at = end - 1;
            }
        }
        at += 1;
    }
    if let Some(at) = open.pop() {
        return Err(Flaw::Syntax(at, "this bracket is never closed".into()));
    }
    tokens.push((Token::End, at..at));
    Ok(tokens)
}

/// The token that starts at byte `at`, and where it ends.
fn token(source: &str, at: usize) -> Result<(Token<'_>, usize), Flaw> {
    let rest = &source[at..];
    let word = &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())];
    let end = at + word.len();
    if literal::is_prefix(word) && source[end..].starts_with(['\'', '"']) {
        let (literal, end) = literal::read(source, at, end)?;
        Ok((Token::Literal(literal), end))
    } else if word.starts_with(|c: char| c.is_ascii_digit()) {
        let number = integer(word).filter(|_| !source[end..].starts_with('.'));
        let beyond = || Flaw::Beyond(at, "numbers other than whole ones of 64 bits".into());
        Ok((Token::Int(number.ok_or_else(beyond)?), end))
    } else if !word.is_empty() {
        Ok((Token::Word(word), end))
    } else if let Some(sign) = SIGNS.split(' ').find(|sign| rest.starts_with(sign)) {
        Ok((Token::Word(sign), at + sign.len()))
    } else {
        let c = rest.chars().next().unwrap_or_default();
        let advice = if "‘’“”".contains(c) { ". Use straight quotes" } else { "" };
        Err(Flaw::Syntax(at, format!("{} can't stand here{advice}", describe(c.into()))))
    }
}

fn integer(word: &str) -> Option<i64> {
    let plain = word.to_ascii_lowercase().replace('_', "");
    let (digits, radix) = match plain.split_at_checked(2) {
        _ if word.contains("__") || word.ends_with('_') => return None,
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ if plain.starts_with('0') && plain.contains(|c| c != '0') => return None,
        _ => (&plain[..], 10),
    };
    i64::from_str_radix(digits, radix).ok()
}

pub fn is_name(word: &str) -> bool {
    const KEYWORDS: &str = "False None True and as assert async await break class continue def del \
                            elif else except finally for from global if import in is lambda \
                            nonlocal not or pass raise return try while with yield";
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == word)
}
