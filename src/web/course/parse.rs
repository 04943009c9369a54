//! From Markdown to a course. Reading goes on after a mistake, so that all are seen at once.

use pulldown_cmark::HeadingLevel;

use super::sections::{Section, sections};
use super::{Code, Course, Lesson, Mistake, Prose, Question, Settings};
use crate::words::commas;

/// The most bytes that a course may have.
const MAX_SIZE: usize = 200_000;

impl Course {
    pub fn parse(file: &str) -> Course {
        let text = file.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if let Some(mistake) = unreadable(&text) {
            return Course { mistakes: vec![mistake], ..Course::default() };
        }
        let mut course = Course::default();
        for section in sections(&text) {
            match section.level {
                None => course.set_preamble(&section),
                Some(HeadingLevel::H1) => course.set_title(section),
                Some(HeadingLevel::H2) => course.add_lesson(section),
                Some(_) => course.add_question(section),
            }
        }
        course.check_whole();
        course.warnings = course.find_warnings(&text);
        course
    }

    fn complain(&mut self, line: usize, message: impl Into<String>) {
        self.mistakes.push(Mistake::new(line, message));
    }

    fn set_preamble(&mut self, section: &Section) {
        if !section.body.is_empty() {
            let message = "This stands above the title, where it is never shown.";
            self.complain(section.body.line, message);
        }
    }

    fn set_title(&mut self, section: Section) {
        if !self.title.is_empty() || !self.lessons.is_empty() {
            let message = "A course has one title, at its top. A lesson starts with ##.";
            return self.complain(section.heading.line, message);
        }
        self.introduction = section.body;
        self.title = section.heading;
    }

    fn add_lesson(&mut self, section: Section) {
        let line = section.heading.line;
        let (number, title) = match split_number(&section.heading.markdown) {
            Some(numbered) => numbered,
            None => (self.next_number(), section.heading.markdown.as_str()),
        };
        if self.lessons.iter().any(|lesson| lesson.number == number) {
            self.complain(line, format!("There is a lesson {number} already."));
        }
        if title.is_empty() {
            self.complain(line, "This lesson has no title.");
        }
        if let Some(block) = &section.code
            && !block.settings.is_empty()
        {
            self.complain(block.line, "This looks like a question. Put a ### heading above it.");
        }
        self.lessons.push(Lesson {
            number,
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
                .complain(line, "This question is in no lesson. Put a ## heading above it.");
        }
        let Some(block) = &section.code else {
            let message = "This question has no code. Put it under the heading, \
                           between a line of ```python and a line of ```.";
            return self.complain(line, message);
        };
        if section.heading.is_empty() {
            self.complain(line, "This heading is empty. Ask the question in it.");
        }
        if !block.is_closed {
            return self.complain(
                block.line,
                "This block of code is not closed. Put a line of ``` under it.",
            );
        }
        let question = Question {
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

    fn check_whole(&mut self) {
        if self.title.is_empty() {
            self.complain(1, "The course has no title. Start with a line such as: # My course");
        }
        if self.lessons.is_empty() {
            self.complain(1, "The course has no lesson. Start one with a line such as: ## Length");
        }
        for (position, lesson) in self.lessons.iter().enumerate() {
            let next = self.lessons.get(position + 1);
            let lines = lesson.title.line + 1..next.map_or(usize::MAX, |next| next.title.line);
            let is_explained = self.mistakes.iter().any(|mistake| lines.contains(&mistake.line));
            if lesson.questions.is_empty() && !is_explained {
                let message = "This lesson has no question. Add a ### heading, and code under it.";
                self.mistakes.push(Mistake::new(lesson.title.line, message));
            }
        }
    }
}

/// Why the file as a whole can't be read.
fn unreadable(text: &str) -> Option<Mistake> {
    if text.len() > MAX_SIZE {
        let message = format!("The course is over the limit of {} bytes.", commas(MAX_SIZE));
        return Some(Mistake::new(1, message));
    }
    // UTF-16 without a byte order mark can pass for UTF-8, with a zero beside each letter.
    let position = text.lines().position(|line| line.contains('\0'))?;
    let message = "A character here could not be read. Save the file as UTF-8, and open it again.";
    Some(Mistake::new(position + 1, message))
}

/// `4. Sizes` as its number and its title.
fn split_number(heading: &str) -> Option<(usize, &str)> {
    let (digits, title) = heading.split_once('.')?;
    if !title.is_empty() && !title.starts_with(' ') {
        return None;
    }
    Some((digits.parse().ok()?, title.trim()))
}
