//! Parses Markdown into a course. Parsing continues after a mistake, so that all are reported.

use pulldown_cmark::HeadingLevel;

use super::sections::{Section, sections};
use super::{Code, Course, CoursePart, Diagnostic, Lesson, Prose, Question, Settings};
use crate::text::words::commas;

/// The maximum size of a course, in bytes.
const MAX_SIZE: usize = 200_000;

impl Course {
    pub fn parse(file: &str) -> Course {
        let text = file.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if let Some(mistake) = unreadable(&text) {
            return Course { mistakes: vec![mistake], ..Course::default() };
        }
        let mut course = Course::default();
        let mut sections = sections(&text).into_iter().peekable();
        while let Some(section) = sections.next() {
            match section.level {
                None => course.check_preamble(&section),
                Some(HeadingLevel::H1) if !course.has_content() => course.set_title(section),
                Some(HeadingLevel::H1) => {
                    let lesson = sections.next_if(|next| next.level == Some(HeadingLevel::H2));
                    course.add_part(section, lesson);
                }
                Some(HeadingLevel::H2) => course.add_lesson(section, None),
                Some(_) => course.add_question(section),
            }
        }
        course.assign_ids();
        course.check_structure();
        course.warnings = course.find_warnings(&text);
        course
    }

    fn add_mistake(&mut self, line: usize, message: impl Into<String>) {
        self.mistakes.push(Diagnostic::new(line, message));
    }

    fn check_preamble(&mut self, section: &Section) {
        if !section.body.is_empty() {
            let message = "This text is above the title, so it is never shown.";
            self.add_mistake(section.body.line, message);
        }
    }

    fn has_content(&self) -> bool {
        !self.title.is_empty() || !self.lessons.is_empty()
    }

    fn set_title(&mut self, section: Section) {
        self.introduction = section.body;
        self.title = section.heading;
    }

    fn add_part(&mut self, section: Section, first_lesson: Option<Section>) {
        let line = section.heading.line;
        let Some(first_lesson) = first_lesson else {
            let message = "A course has one title, at its top. A later # starts a part, \
                           and needs a lesson under it. A lesson starts with ##.";
            return self.add_mistake(line, message);
        };
        if section.heading.is_empty() {
            self.add_mistake(line, "This part has no title.");
        }
        let part = CoursePart { title: section.heading, introduction: section.body };
        self.add_lesson(first_lesson, Some(part));
    }

    fn add_lesson(&mut self, section: Section, part: Option<CoursePart>) {
        let line = section.heading.line;
        let (number, title) = match split_number(&section.heading.markdown) {
            Some(numbered) => numbered,
            None => (self.next_number(), section.heading.markdown.as_str()),
        };
        if self.lessons.iter().any(|lesson| lesson.number == number) {
            self.add_mistake(line, format!("There is a lesson {number} already."));
        }
        if title.is_empty() {
            self.add_mistake(line, "This lesson has no title.");
        }
        if let Some(block) = &section.code
            && !block.settings.is_empty()
        {
            self.add_mistake(block.line, "This looks like a question. Put a ### heading above it.");
        }
        self.lessons.push(Lesson {
            number,
            part,
            title: Prose::new(title, line),
            introduction: section.body,
            questions: Vec::new(),
        });
    }

    fn next_number(&self) -> usize {
        let highest = self.lessons.iter().map(|lesson| lesson.number).max();
        highest.unwrap_or(0).saturating_add(1)
    }

    fn add_question(&mut self, section: Section) {
        let line = section.heading.line;
        if self.lessons.is_empty() {
            return self
                .add_mistake(line, "This question is not in a lesson. Put a ## heading above it.");
        }
        let Some(block) = &section.code else {
            let message = "This question has no code. Put it under the heading, \
                           between a line of ```python and a line of ```.";
            return self.add_mistake(line, message);
        };
        if section.heading.is_empty() {
            self.add_mistake(line, "This heading is empty. Write the question in it.");
        }
        if !block.is_closed {
            return self.add_mistake(
                block.line,
                "This block of code is not closed. Put a line of ``` under it.",
            );
        }
        let question = Question {
            id: String::new(),
            hint: block.before.clone(),
            code: Code::read(&block.text, block.line + 1, &mut self.mistakes),
            settings: Settings::read(&block.settings, block.line, &mut self.mistakes),
            explanation: block.after.clone(),
            wording: section.heading,
        };
        if let Some(lesson) = self.lessons.last_mut() {
            lesson.questions.push(question);
        }
    }

    fn check_structure(&mut self) {
        if self.title.is_empty() {
            self.add_mistake(1, "The course has no title. Start with a line such as: # My course");
        }
        if self.lessons.is_empty() {
            self.add_mistake(
                1,
                "The course has no lesson. Start one with a line such as: ## Length",
            );
        }
        for (position, lesson) in self.lessons.iter().enumerate() {
            let next = self.lessons.get(position + 1);
            let lines = lesson.title.line + 1..next.map_or(usize::MAX, |next| next.title.line);
            let has_mistake = self.mistakes.iter().any(|mistake| lines.contains(&mistake.line));
            if lesson.questions.is_empty() && !has_mistake {
                let message = "This lesson has no question. Add a ### heading, and code under it.";
                self.mistakes.push(Diagnostic::new(lesson.title.line, message));
            }
        }
    }
}

/// Why the file as a whole can't be read.
fn unreadable(text: &str) -> Option<Diagnostic> {
    if text.len() > MAX_SIZE {
        let message = format!("The course is over the limit of {} bytes.", commas(MAX_SIZE));
        return Some(Diagnostic::new(1, message));
    }
    // UTF-16 without a byte order mark can be valid UTF-8, with a zero byte beside each letter.
    let position = text.lines().position(|line| line.contains('\0'))?;
    let message = "A character here could not be read. Save the file as UTF-8, and open it again.";
    Some(Diagnostic::new(position + 1, message))
}

/// Splits a heading such as `4. Sizes` into its number and its title.
fn split_number(heading: &str) -> Option<(usize, &str)> {
    let (digits, title) = heading.split_once('.')?;
    if !title.is_empty() && !title.starts_with(' ') {
        return None;
    }
    Some((digits.parse().ok()?, title.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUESTION: &str = "### Question\n```python\nprint(1)\n```\n";

    /// `more` starts on line 7 of a valid course.
    fn course(more: &str) -> Course {
        Course::parse(&format!("# Title\n## First\n{QUESTION}{more}"))
    }

    #[test]
    fn a_later_title_starts_a_part_at_the_next_lesson() {
        let course = course(&format!("# Harder\nWords.\n## Second\n{QUESTION}"));
        assert_eq!(course.mistakes, []);
        assert_eq!(course.title.markdown, "Title");
        assert!(course.lessons[0].part.is_none());
        let part = course.lessons[1].part.as_ref().unwrap();
        assert_eq!([&part.title.markdown, &part.introduction.markdown], ["Harder", "Words."]);
    }

    #[test]
    fn only_the_fence_that_opened_a_block_closes_it() {
        assert_eq!(course("### Tildes\n```python\nprint('''\n~~~\n''')\n```\n").mistakes, []);
        assert_eq!(course("### Indented\n  ~~~python\n  print(1)\n  ~~~\n").mistakes, []);
    }

    #[test]
    fn a_part_needs_a_title_and_a_lesson() {
        for (more, words) in [
            ("# Harder\n".into(), "needs a lesson"),
            (format!("# Harder\n{QUESTION}"), "needs a lesson"),
            (format!("#\n## Second\n{QUESTION}"), "no title"),
        ] {
            let found = course(&more).mistakes;
            assert!(
                matches!(&found[..], [Diagnostic { line: 7, message }] if message.contains(words)),
                "{more}: {found:?}"
            );
        }
    }
}
