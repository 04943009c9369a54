//! Warnings about text that was probably meant as a lesson or a question, but is not parsed as one.
//!
//! Such a file is valid, so it still opens.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use super::sections::{is_closed, python_settings};
use super::{Course, Diagnostic};

impl Course {
    /// `text` is the file that the course was read from.
    pub(super) fn find_warnings(&self, text: &str) -> Vec<Diagnostic> {
        let outline = Outline::of(text);
        let mut warnings = Vec::new();
        let mut offset = 0;
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let place = offset..offset + line.len();
            offset = place.end;
            let warning = outline
                .unrecognised_heading(line, &place)
                .or_else(|| self.unrecognised_code(number, line));
            let has_mistake = self.mistakes.iter().any(|mistake| mistake.line == number);
            if let Some(message) = warning.filter(|_| !has_mistake && !outline.ignores(&place)) {
                warnings.push(Diagnostic::new(number, message));
            }
        }
        warnings
    }

    /// Only a question's code has settings.
    fn unrecognised_code(&self, number: usize, line: &str) -> Option<String> {
        let info = line.trim().strip_prefix(['`', '~'])?.trim_start_matches(['`', '~']);
        python_settings(info).filter(|settings| settings.contains('='))?;
        let is_asked = self.questions().any(|question| question.code.first_line == number + 1);
        (!is_asked)
            .then(|| "This code is not part of a question. Put a ### heading above it.".into())
    }
}

/// The byte ranges of the parts of a file, in order.
#[derive(Default)]
struct Outline {
    /// The top-level headings.
    headings: Vec<(Range<usize>, HeadingLevel)>,
    python_starts: Vec<usize>,
    /// The contents of closed code blocks and comments, where a `#` does not start a heading.
    ignored: Vec<Range<usize>>,
}

impl Outline {
    fn of(text: &str) -> Outline {
        let mut outline = Outline::default();
        let mut depth = 0;
        for (event, range) in Parser::new(text).into_offset_iter() {
            let source = &text[range.clone()];
            match &event {
                Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                    outline.headings.push((range, *level));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    if python_settings(info).is_some() {
                        outline.python_starts.push(range.start);
                    }
                    if is_closed(source) {
                        let opening = source.find('\n').unwrap_or(0) + 1;
                        outline.ignored.push(range.start + opening..range.end);
                    }
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if is_comment(source) => {
                    outline.ignored.push(range);
                }
                _ => {}
            }
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        outline
    }

    fn ignores(&self, line: &Range<usize>) -> bool {
        self.ignored.iter().any(|range| range.contains(&line.start))
    }

    fn unrecognised_heading(&self, line: &str, place: &Range<usize>) -> Option<String> {
        let is_prefix = |c: char| c.is_whitespace() || matches!(c, '>' | '-' | '*');
        let marked = line.trim_start_matches(is_prefix);
        let words = marked.trim_start_matches('#');
        let marks = &marked[..marked.len() - words.len()];
        if marks.len() < 2 {
            return None;
        }
        let position = self.headings.partition_point(|(range, _)| range.start < place.start);
        let heading = self.headings.get(position).filter(|(range, _)| range.start < place.end);
        let is_unrecognised = match heading {
            Some((_, level)) => *level > HeadingLevel::H3 && self.has_python_under(position),
            None => true,
        };
        let thing = if marks == "##" { "lesson" } else { "question" };
        let fix = if marks.len() > 3 {
            "A question starts with ### and a space."
        } else if words.starts_with([' ', '\t']) {
            "Put it at the start of its line, after an empty one, and close any ``` or <!-- above it."
        } else {
            "Put a plain space after the last #."
        };
        is_unrecognised.then(|| format!("This line does not start a {thing}. {fix}"))
    }

    fn has_python_under(&self, heading: usize) -> bool {
        let start = self.headings[heading].0.end;
        let end = self.headings.get(heading + 1).map_or(usize::MAX, |(next, _)| next.start);
        self.python_starts.iter().any(|python| (start..end).contains(python))
    }
}

fn is_comment(html: &str) -> bool {
    html.trim_start().starts_with("<!--") && html.contains("-->")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::web::course::BUILT_IN;

    /// The warnings about `more`, which starts on line 9 of a valid course.
    fn warnings(more: &str) -> Vec<(usize, String)> {
        let course = Course::parse(&format!(
            "# Title\n## Lesson\n### First\n\n```python\nprint(1)\n```\n\n{more}"
        ));
        assert_eq!(course.mistakes, [], "{more}");
        course.warnings.into_iter().map(|warning| (warning.line, warning.message)).collect()
    }

    #[test]
    fn a_heading_that_starts_nothing_is_named_with_its_line() {
        let cases = [
            ("###Second", 9, "a question. Put a plain space"),
            ("###\u{a0}Second", 9, "a question. Put a plain space"),
            ("Words.\n##Lesson", 10, "a lesson. Put a plain space"),
            ("#### Second", 9, "starts with ###"),
            ("####", 9, "starts with ###"),
            ("####Second", 9, "starts with ###"),
            ("    ### Second", 9, "start of its line"),
            ("- ### Second", 9, "start of its line"),
            ("<details>\n### Second", 10, "after an empty one"),
            ("<!-- open\n\n### Second", 11, "close any"),
            ("```text\nopen\n\n### Second", 12, "close any"),
        ];
        for (heading, line, words) in cases {
            let found = warnings(&format!("{heading}\n\n```python\nprint(2)\n```\n"));
            assert!(
                matches!(&found[..], [(at, message)] if *at == line && message.contains(words)),
                "{heading}: {found:?}"
            );
        }
    }

    #[test]
    fn code_with_settings_and_no_heading_is_named() {
        let found = warnings("**Second**\n\n```python as=repl\nprint(2)\n```\n");
        assert_eq!(
            found,
            [(11, "This code is not part of a question. Put a ### heading above it.".into())]
        );
    }

    #[test]
    fn intended_text_gets_no_warning() {
        let texts = [
            "#### A smaller heading\n\nWords.",
            "#1 is a rank.",
            "```python\n## a remark\nprint(2)\n```",
            "````markdown\n### Sample\n```python as=repl\n1\n```\n````",
            "<!--\n### Put by\n-->",
        ];
        for text in texts {
            assert_eq!(warnings(text), [], "{text}");
        }
        for file in [BUILT_IN, include_str!("../../../tests/data/courses/sample.md")] {
            assert_eq!(Course::parse(file).warnings, []);
        }
    }
}
