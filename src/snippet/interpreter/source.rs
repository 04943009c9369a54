//! A snippet's source, and error messages that point to a location in it.

use std::ops::Range;

use super::Mode;
use super::halt::Refusal;
use super::limits::{MAX_CALLS, MAX_SOURCE};
use super::paste::{self, Session};
use crate::Error;
use crate::text::words::commas;
use crate::text::{Span, caret, printable, shorten};

/// An error that Python reports before it runs the code. The message is not in Python's words.
#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub class: SyntaxErrorClass,
    pub message: String,
    /// False if Python may report a different line than the one that has the error.
    pub has_known_line: bool,
}

/// `SyntaxError` and its two subclasses.
#[derive(Clone, Copy, Debug)]
pub enum SyntaxErrorClass {
    Syntax,
    Indentation,
    Tab,
}

impl SyntaxError {
    pub fn new(message: impl Into<String>) -> SyntaxError {
        SyntaxError {
            class: SyntaxErrorClass::Syntax,
            message: message.into(),
            has_known_line: true,
        }
    }
}

impl SyntaxErrorClass {
    pub fn name(self) -> &'static str {
        match self {
            SyntaxErrorClass::Syntax => "SyntaxError",
            SyntaxErrorClass::Indentation => "IndentationError",
            SyntaxErrorClass::Tab => "TabError",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The text as the user gave it.
    #[cfg_attr(
        not(any(feature = "web", test)),
        expect(dead_code, reason = "only the playground reads it")
    )]
    pub pasted: String,
    /// The code, without prompts and pasted output.
    pub text: String,
    /// The prompts and their output, if the code was copied from a prompt.
    pub session: Option<Session>,
    line_starts: Vec<usize>,
}

impl Source {
    /// The output in a pasted session becomes blank lines, so that every line keeps its number.
    pub fn from_paste(pasted: &str) -> Result<Source, Error> {
        if pasted.len() > MAX_SOURCE {
            let limit = commas(MAX_SOURCE);
            return Err(Error::Input(format!("the snippet is over the limit of {limit} bytes")));
        }
        let text = pasted.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let (mut text, session) = match paste::read_session(&text) {
            Some((code, session)) => (code, Some(session)),
            None => (paste::dedent(&text), None),
        };
        text.truncate(text.trim_end_matches([' ', '\t', '\n']).len());
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        Ok(Source { pasted: pasted.into(), text, session, line_starts })
    }

    /// The mode that is used unless the user chooses another.
    pub fn default_mode(&self) -> Mode {
        if self.session.is_some() { Mode::Repl } else { Mode::Script }
    }

    /// The encoding that a comment in the first two lines names, unless that encoding decodes
    /// the source in the same way as UTF-8.
    pub fn declared_encoding(&self) -> Option<&str> {
        let is_blank_or_comment =
            |line: &&str| matches!(line.trim_start().chars().next(), None | Some('#'));
        let mut comments = self.text.lines().take(2).take_while(is_blank_or_comment);
        let (_, rest) =
            comments.find_map(|it| it.split_once("coding:").or(it.split_once("coding=")))?;
        let mut words =
            rest.trim_start().split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
        let name = words.next().filter(|name| !name.is_empty())?;
        let normalised = name.to_ascii_lowercase().replace(['-', '_'], "");
        let decodes_as_utf8 = normalised == "utf8"
            || self.text.is_ascii()
                && ["ascii", "latin1", "iso88591", "cp1252", "gbk"].contains(&&*normalised);
        (!decodes_as_utf8).then_some(name)
    }

    pub fn code(&self, span: Span) -> &str {
        &self.text[span.bytes()]
    }

    /// The code of `span`, shortened to one line for use in a sentence.
    pub fn quote(&self, span: Span) -> String {
        let code = self.code(span);
        let first = code.lines().next().unwrap_or_default();
        shorten(&(printable(first) + if first.len() < code.len() { " …" } else { "" }), 36)
    }

    /// The code of `span` with its line, as in `a[:2] on line 3`.
    pub fn locate(&self, span: Span) -> String {
        format!("{} on line {}", self.quote(span), self.line(span))
    }

    /// The number of the line on which `span` starts, from 1.
    pub fn line(&self, span: Span) -> usize {
        self.line_at(span.start as usize)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    /// The text of these lines. A comment replaces the earlier text, so that all offsets stay the
    /// same.
    pub fn only_lines(&self, lines: Range<usize>) -> String {
        let start_of = |line: usize| *self.line_starts.get(line - 1).unwrap_or(&self.text.len());
        let start = start_of(lines.start);
        let comment = if start == 0 { String::new() } else { "#".repeat(start - 1) + "\n" };
        comment + self.text[start..start_of(lines.end)].trim_end()
    }

    /// A whole line, without its indent.
    pub fn line_span(&self, line: usize) -> Span {
        let start = self.line_starts[line.clamp(1, self.line_starts.len()) - 1];
        let text = self.text[start..].lines().next().unwrap_or_default();
        let end = start + text.len();
        Span { start: (end - text.trim_start().len()) as u32, end: end as u32 }
    }

    /// The position nearest to a line and a column, both from 1. Columns count characters.
    pub fn place(&self, line: usize, column: usize) -> Span {
        let start = self.line_starts[line.clamp(1, self.line_starts.len()) - 1];
        let before =
            self.text[start..].chars().take_while(|c| *c != '\n').take(column.saturating_sub(1));
        let offset = (start + before.map(char::len_utf8).sum::<usize>()) as u32;
        Span { start: offset, end: offset }
    }

    /// The error for a refusal, with its line and a caret under its position.
    pub fn refuse(&self, span: Span, refusal: Refusal) -> Error {
        let at = self.text.floor_char_boundary(span.start as usize);
        let line = self.line_at(at);
        let before = &self.text[self.line_starts[line - 1]..at];
        let after = self.text[at..].lines().next().unwrap_or_default();
        let show = |what: String| format!("line {line}: {what}\n{}", caret(before, after));
        let unsupported =
            |what: &str| Error::Unsupported(show(format!("the model doesn't cover {what}")));
        match refusal {
            Refusal::Syntax(error) => {
                let what = format!("{}: {}", error.class.name(), error.message);
                if error.has_known_line {
                    Error::Input(show(what))
                } else {
                    Error::Input(format!("{what}\n{}", caret(before, after)))
                }
            }
            Refusal::Limit(limit) => Error::Input(show(format!("this exceeds the limit of {limit}"))),
            Refusal::InfiniteLoop(names) => {
                let cause = match &names[..] {
                    [] => "Its condition is always true".into(),
                    _ => format!("Nothing in it changes {}", printable(&names.join(" or "))),
                };
                Error::Input(show(format!("the model reached a limit in this loop. {cause}, and it has no break, so only an exception can end it")))
            }
            Refusal::LongLoop(limit) => Error::Input(show(format!(
                "this may be an infinite loop: it was still running at the limit of {limit}. Check that its condition can become false"
            ))),
            Refusal::GrowingList(limit) => Error::Input(show(format!(
                "this list grew while the loop iterated over it, until the limit of {limit}. To visit only the original items, iterate over a copy, as in list(items)"
            ))),
            Refusal::Recursion => Error::Input(show(format!(
                "this exceeds the limit of {MAX_CALLS} calls and comprehensions in progress at once. Check that the recursion reaches a case that returns without another call, or write it as a loop"
            ))),
            Refusal::NoInput => Error::Input(show("input() needs one more line of input".into())),
            Refusal::TooLong => Error::Input(show(format!(
                "this exceeds the limit of {} characters in a string. For the size of a longer text, the command has --summary, with --repeat",
                commas(crate::MAX_LENGTH)
            ))),
            Refusal::Unmodelled(what) => unsupported(&what),
            Refusal::Arguments => unsupported("these arguments"),
            Refusal::UnknownOperand => unsupported("this use of a value that differs from run to run"),
            Refusal::UnknownBranch => Error::Unsupported(show(
                "what happens next depends on a value that differs from run to run, such as a time, \
                 an address or the order of a set"
                    .into(),
            )),
        }
    }
}
