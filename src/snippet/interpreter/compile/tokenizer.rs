//! The first error that CPython's tokenizer reports for source that is known to be invalid.
//!
//! Ruff's lexer recovers from errors by closing brackets and strings, so its tokens do not show
//! where CPython stops. This scan tracks only strings, brackets, numbers and indentation.

use crate::cpython::targets::Rules;
use crate::snippet::interpreter::limits::MAX_NESTING;
use crate::text::{code, is_invisible, name};

/// A tab advances the column to a multiple of this number.
const TAB_SIZE: usize = 8;
const STRING_PREFIXES: [&str; 11] = ["r", "u", "b", "br", "rb", "f", "fr", "rf", "t", "tr", "rt"];
/// The keywords that may follow a number without a space, as in `1if x else 2`.
const KEYWORDS_AFTER_NUMBER: [&str; 8] = ["and", "else", "for", "if", "in", "is", "not", "or"];

pub struct TokenError {
    /// The offset of the token that is invalid.
    pub offset: usize,
    pub kind: TokenErrorKind,
    /// The innermost bracket that is open at the error.
    pub open_bracket: Option<usize>,
    pub is_in_fstring: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenErrorKind {
    /// `end` is the offset at which the tokenizer stopped looking for the closing quote.
    UnterminatedString {
        end: usize,
    },
    UnterminatedTripleQuotes,
    UnclosedField,
    UnmatchedBracket(char),
    MismatchedBracket {
        opening: char,
        closing: char,
    },
    InvalidCharacter(char),
    InvalidNumber,
    LeadingZeros,
    InvalidDedent,
    InconsistentTabs,
    TextAfterBackslash,
    /// The source ends inside brackets, or after a backslash.
    UnexpectedEnd,
}

/// The width of an indent, with a tab size of 8 and of 1. It is a `TabError` if the two widths
/// disagree on which of two lines is indented more.
#[derive(Clone, Copy, Default)]
struct Indent {
    columns: usize,
    characters: usize,
}

struct Tokenizer<'a> {
    source: &'a str,
    rules: Rules,
    offset: usize,
    /// The offsets of the open brackets.
    brackets: Vec<usize>,
    indents: Vec<Indent>,
    /// The closing quotes of the f-strings that are open.
    fstrings: Vec<&'a str>,
}

type Scan = Result<(), TokenError>;

pub fn first_error(source: &str, rules: Rules) -> Option<TokenError> {
    let mut tokenizer = Tokenizer {
        source,
        rules,
        offset: 0,
        brackets: Vec::new(),
        indents: Vec::new(),
        fstrings: Vec::new(),
    };
    tokenizer.file().err()
}

impl<'a> Tokenizer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.offset += c.len_utf8();
        Some(c)
    }

    fn skip_prefix(&mut self, prefix: &str) -> bool {
        let is_next = self.rest().starts_with(prefix);
        if is_next {
            self.offset += prefix.len();
        }
        is_next
    }

    fn skip_while(&mut self, predicate: impl Fn(char) -> bool) -> &'a str {
        let start = self.offset;
        self.offset = self.source.len() - self.rest().trim_start_matches(predicate).len();
        &self.source[start..self.offset]
    }

    fn fail(&self, offset: usize, kind: TokenErrorKind) -> Scan {
        let open_bracket = self.brackets.last().copied();
        Err(TokenError { offset, kind, open_bracket, is_in_fstring: !self.fstrings.is_empty() })
    }

    fn file(&mut self) -> Scan {
        self.indentation()?;
        while !self.rest().is_empty() {
            self.token()?;
        }
        if self.brackets.is_empty() {
            return Ok(());
        }
        self.fail(self.offset, TokenErrorKind::UnexpectedEnd)
    }

    fn token(&mut self) -> Scan {
        let start = self.offset;
        let Some(c) = self.next_char() else { return Ok(()) };
        match c {
            '\n' if self.brackets.is_empty() => self.indentation()?,
            '#' => _ = self.skip_while(|c| c != '\n'),
            '\\' => match self.next_char() {
                Some('\n') => {}
                Some(_) => self.fail(start, TokenErrorKind::TextAfterBackslash)?,
                None => self.fail(self.offset, TokenErrorKind::UnexpectedEnd)?,
            },
            '(' | '[' | '{' => self.brackets.push(start),
            ')' | ']' | '}' => self.close_bracket(start, c)?,
            '\'' | '"' => self.string(start, "")?,
            '0'..='9' => self.number(start)?,
            '.' if self.rest().starts_with(|c: char| c.is_ascii_digit()) => self.number(start)?,
            _ if may_be_in_name(c) => self.name_or_string(start)?,
            _ => {}
        }
        Ok(())
    }

    fn indentation(&mut self) -> Scan {
        let mut indent = Indent::default();
        for c in self.skip_while(|c| matches!(c, ' ' | '\t' | '\x0c')).chars() {
            indent.characters += 1;
            match c {
                ' ' => indent.columns += 1,
                '\t' => indent.columns = (indent.columns + 1).next_multiple_of(TAB_SIZE),
                _ => indent = Indent::default(),
            }
        }
        if self.rest().is_empty() || self.rest().starts_with(['#', '\n']) {
            return Ok(());
        }
        let previous = self.indents.last().copied().unwrap_or_default();
        if indent.columns > previous.columns {
            if indent.characters <= previous.characters {
                return self.fail(self.offset, TokenErrorKind::InconsistentTabs);
            }
            self.indents.push(indent);
            return Ok(());
        }
        self.indents.retain(|outer| outer.columns <= indent.columns);
        let outer = self.indents.last().copied().unwrap_or_default();
        if indent.columns != outer.columns {
            self.fail(self.offset, TokenErrorKind::InvalidDedent)
        } else if indent.characters != outer.characters {
            self.fail(self.offset, TokenErrorKind::InconsistentTabs)
        } else {
            Ok(())
        }
    }

    fn close_bracket(&mut self, start: usize, closing: char) -> Scan {
        let Some(open) = self.brackets.pop() else {
            return self.fail(start, TokenErrorKind::UnmatchedBracket(closing));
        };
        match (char::from(self.source.as_bytes()[open]), closing) {
            ('(', ')') | ('[', ']') | ('{', '}') => Ok(()),
            (opening, _) => {
                self.fail(start, TokenErrorKind::MismatchedBracket { opening, closing })
            }
        }
    }

    fn name_or_string(&mut self, start: usize) -> Scan {
        self.offset = start;
        let word = self.skip_while(may_be_in_name);
        let prefix = word.to_ascii_lowercase();
        if STRING_PREFIXES.contains(&prefix.as_str()) && self.rest().starts_with(['\'', '"']) {
            return self.string(self.offset, &prefix);
        }
        for (position, c) in word.char_indices() {
            let name = if position == 0 { c.to_string() } else { format!("_{c}") };
            if !c.is_ascii() && !is_identifier(&name) {
                return self.fail(start + position, TokenErrorKind::InvalidCharacter(c));
            }
        }
        Ok(())
    }

    fn number(&mut self, start: usize) -> Scan {
        let is_digit = |c: char| c.is_ascii_digit() || c == '_';
        self.offset = start;
        if ["0x", "0X", "0o", "0O", "0b", "0B"].iter().any(|base| self.skip_prefix(base)) {
            self.skip_while(|c| c.is_ascii_hexdigit() || c == '_');
            return Ok(());
        }
        let integer = self.skip_while(is_digit);
        if self.skip_prefix(".") {
            self.skip_while(is_digit);
        }
        if let Some(exponent) = self.rest().strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                self.offset = self.source.len() - digits.trim_start_matches(is_digit).len();
            }
        }
        self.skip_while(|c| matches!(c, 'j' | 'J'));
        let is_integer = self.offset == start + integer.len();
        if is_integer && integer.starts_with('0') && integer.contains(|c| ('1'..='9').contains(&c))
        {
            return self.fail(start, TokenErrorKind::LeadingZeros);
        }
        let touches_name = self.rest().starts_with(|c: char| c.is_ascii_alphabetic())
            && !KEYWORDS_AFTER_NUMBER.iter().any(|keyword| self.rest().starts_with(keyword));
        if integer.ends_with('_') || touches_name && self.rules.has_precise_syntax_errors {
            return self.fail(start, TokenErrorKind::InvalidNumber);
        }
        Ok(())
    }

    /// Scans the string whose opening quote is at `start`.
    fn string(&mut self, start: usize, prefix: &str) -> Scan {
        let is_triple = ["'''", "\"\"\""].iter().any(|it| self.source[start..].starts_with(it));
        self.offset = start + if is_triple { 3 } else { 1 };
        let quotes = &self.source[start..self.offset];
        let has_fields = prefix.contains(['f', 't'])
            && self.rules.parses_fstrings_as_code
            && self.fstrings.len() < MAX_NESTING;
        let reopens_fstring = self.fstrings.last() == Some(&quotes);
        if has_fields {
            self.fstrings.push(quotes);
        }
        while !self.skip_prefix(quotes) {
            let end = self.offset;
            match self.next_char() {
                Some('\\') if has_fields && self.rest().starts_with('{') => {}
                Some('\\') if has_fields && !prefix.contains('r') && self.skip_prefix("N{") => {}
                Some('\\') => _ = self.next_char(),
                Some('{') if has_fields && !self.skip_prefix("{") => self.field(quotes)?,
                Some(c) if c != '\n' || is_triple => {}
                _ if reopens_fstring => self.fail(start, TokenErrorKind::UnclosedField)?,
                _ if is_triple => self.fail(start, TokenErrorKind::UnterminatedTripleQuotes)?,
                _ => self.fail(start, TokenErrorKind::UnterminatedString { end })?,
            }
        }
        if has_fields {
            self.fstrings.pop();
        }
        Ok(())
    }

    /// Scans the expression of a replacement field. Its format specifier is scanned as text.
    fn field(&mut self, quotes: &str) -> Scan {
        let depth = self.brackets.len();
        self.brackets.push(self.offset - 1);
        while self.brackets.len() > depth && !self.rest().is_empty() {
            if self.brackets.len() == depth + 1 && self.skip_prefix(":") {
                self.skip_while(|c| !matches!(c, '{' | '}' | '\n') && !quotes.starts_with(c));
                if self.rest().starts_with(quotes) {
                    // The string ends here, and the brace stays open.
                    return Ok(());
                }
                self.brackets.pop();
            } else {
                self.token()?;
            }
        }
        Ok(())
    }
}

fn may_be_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

fn is_identifier(text: &str) -> bool {
    let parsed = ruff_python_parser::parse_expression(text);
    parsed.is_ok_and(|it| it.expr().is_name_expr()) && !text.contains('\u{feff}')
}

impl TokenErrorKind {
    pub fn message(self) -> String {
        match self {
            Self::UnterminatedString { .. } => {
                "unterminated string: its closing quote is missing".into()
            }
            Self::UnterminatedTripleQuotes => {
                "unterminated triple-quoted string: its closing quotes are missing".into()
            }
            Self::UnclosedField => "f-string: a field has no closing '}'".into(),
            Self::UnmatchedBracket(closing) => format!("unmatched '{closing}': no bracket is open"),
            Self::MismatchedBracket { opening, closing } => {
                format!("the closing '{closing}' does not match the opening '{opening}'")
            }
            Self::InvalidCharacter(c) => describe_invalid_character(c),
            Self::InvalidNumber => "invalid number. A name cannot start with a digit".into(),
            Self::LeadingZeros => "an integer cannot have leading zeros".into(),
            Self::InvalidDedent => "this indentation matches no enclosing block".into(),
            Self::InconsistentTabs => "this indentation mixes tabs and spaces ambiguously".into(),
            Self::TextAfterBackslash => {
                "a backslash outside a string must be the last character of its line".into()
            }
            Self::UnexpectedEnd => "the code ends after a backslash".into(),
        }
    }
}

fn describe_invalid_character(c: char) -> String {
    let advice = if matches!(c, '‘' | '’' | '“' | '”') {
        ". This quote is curly, and Python needs a straight one: ' or \""
    } else if c.is_whitespace() || is_invisible(c.into()) {
        ". Type an ordinary space, or delete it"
    } else {
        ""
    };
    let character = format!("{} {}", code(c.into()), name(c.into()).unwrap_or_default());
    format!("invalid character {}{advice}", character.trim_end())
}
