//! A snippet as it was pasted, made into the source that was meant.

use std::ops::Range;

use crate::Error;
use crate::text::caret;
use crate::words::commas;

pub const MAX_SOURCE: usize = 64 * 1024;

/// Some bytes of the source.
pub type Place = Range<usize>;

#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    /// It was copied from an interactive session.
    pub had_prompts: bool,
    line_starts: Vec<usize>,
}

/// Why the model can't run a snippet, and from which byte on.
#[derive(Debug)]
pub enum Flaw {
    Syntax(usize, String),
    /// It may well be Python, but it is not modelled.
    Beyond(usize, String),
    Limit(usize, String),
}

impl Source {
    /// Every line keeps its number, so what a pasted session printed becomes blank lines.
    pub fn tidy(pasted: &str) -> Result<Source, Error> {
        if pasted.len() > MAX_SOURCE {
            let limit = commas(MAX_SOURCE);
            return Err(Error::Input(format!("the snippet is over the limit of {limit} bytes")));
        }
        let mut text =
            pasted.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let had_prompts = first.trim_start().starts_with(">>>");
        if had_prompts {
            text = text.lines().map(|line| format!("{}\n", after_prompt(line))).collect();
        } else if first.starts_with([' ', '\t']) {
            text = textwrap::dedent(&text);
        }
        text.truncate(text.trim_end().len());
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Ok(Source { line_starts: line_starts.collect(), text, had_prompts })
    }

    /// The number of the line that has byte `at`, from 1.
    pub fn line(&self, at: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= at)
    }

    /// The byte at a line and a column of characters, both from 1, or the nearest that there is.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let start = self.line_starts[line.clamp(1, self.line_starts.len()) - 1];
        let before =
            self.text[start..].chars().take_while(|c| *c != '\n').take(column.saturating_sub(1));
        start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn point_at(&self, flaw: Flaw) -> Error {
        let show = |at: usize, what: String| {
            let before = &self.text[self.line_starts[self.line(at) - 1]..at];
            let after = self.text[at..].lines().next().unwrap_or_default();
            format!("line {}: {what}\n{}", self.line(at), caret(before, after))
        };
        match flaw {
            Flaw::Syntax(at, what) | Flaw::Limit(at, what) => Error::Input(show(at, what)),
            Flaw::Beyond(at, what) => Error::Unsupported(show(
                at,
                format!("this may be good Python, but it is beyond the modelled subset: {what}"),
            )),
        }
    }
}

fn after_prompt(line: &str) -> &str {
    let line = line.trim_start();
    let typed = line.strip_prefix(">>>").or(line.strip_prefix("...")).unwrap_or_default();
    typed.strip_prefix(' ').unwrap_or(typed)
}
