//! The markup of each place in a course.

mod contents;
mod end;
mod lesson;
mod picture;
mod review;
mod score;
mod worksheet;

use maud::{Markup, html};

pub use contents::{contents, no_such_lesson};
pub use end::end;
pub use lesson::{lesson, progress_after_guess};
pub use review::review;
pub use worksheet::{answer_key, worksheet};

use super::course::{Answer, Course, Lesson, Progress, Question, Variant};
use super::link::{Href, Link, Place};
use crate::cpython::targets::Version;
use crate::snippet::interpreter::Mode;
use crate::text::{printable, shorten};

/// The data that every page needs.
pub struct Context<'a> {
    course: &'a Course,
    link: &'a Link,
    progress: &'a Progress,
    pub release: Version,
}

impl<'a> Context<'a> {
    pub fn new(course: &'a Course, link: &'a Link, progress: &'a Progress) -> Context<'a> {
        Context { course, link, progress, release: link.course_release() }
    }

    fn href(&self, place: Place) -> Href {
        Href::to(place).with("python", self.release)
    }

    fn question_href(&self, lesson: &Lesson, exercise: usize) -> Href {
        let href = self.href(Place::Lesson(lesson.number));
        if exercise == 0 { href } else { href.with("exercise", exercise) }
    }

    /// The end page of the part with this index.
    fn end_href(&self, part: usize) -> Href {
        let href = self.href(Place::End);
        if self.course.parts().len() > 1 { href.with("part", part + 1) } else { href }
    }

    /// A teacher's question may have no answer on the student's release.
    fn can_ask(&self, question: &Question) -> bool {
        question.solve(&Variant::default(), self.release).is_ok()
    }

    /// A link to each question of a lesson, which shows how the student did.
    fn dots(&self, lesson: &Lesson, current: Option<usize>) -> Markup {
        html! {
            span.dots {
                @for (exercise, question) in lesson.questions.iter().enumerate() {
                    @let (class, symbol, state) = match self.progress.status(question) {
                        None => ("open", letter(exercise), ""),
                        Some(_) if question.settings.is_unscored => ("guessed", letter(exercise), ", not marked"),
                        Some(it) if !it.is_right => ("seen", letter(exercise), ", not right yet"),
                        Some(it) if it.was_missed_at_first() => ("later", "↻".into(), ", right at a later try"),
                        Some(_) => ("right", "✓".into(), ", right"),
                    };
                    @let label = format!("Question {}{}{state}", lesson.number, letter(exercise));
                    a.(class) href=(self.question_href(lesson, exercise))
                        aria-label=(label) title=(label)
                        aria-current=[(current == Some(exercise)).then_some("step")] { (symbol) }
                }
            }
        }
    }
}

/// The questions of lesson 4 are 4a, 4b and so on.
fn letter(exercise: usize) -> String {
    match ('a'..='z').nth(exercise) {
        Some(letter) => letter.into(),
        None => format!(".{}", exercise + 1),
    }
}

/// The code, with a note about its mode and release if the question sets them.
fn code(question: &Question, variant: &Variant) -> Markup {
    let settings = &question.settings;
    let mut notes = Vec::new();
    match settings.mode {
        Some(Mode::Repl) => notes.push("Typed at the prompt".to_string()),
        Some(Mode::Function) => notes.push("Inside a function".to_string()),
        Some(Mode::Cell) => notes.push("In a notebook's cell".to_string()),
        Some(Mode::Script) | None => {}
    }
    if let Some(release) = settings.python {
        notes.push(format!("On Python {release}"));
    }
    html! {
        @if !notes.is_empty() { p.aside { (notes.join(" · ")) } }
        pre.code {
            @for (number, line) in (1..).zip(question.code.text(variant).lines()) {
                @if settings.mode == Some(Mode::Repl) {
                    @let is_continuation = line.is_empty() || line.starts_with(char::is_whitespace);
                    span.gutter data-text=(if is_continuation { "..." } else { ">>>" }) {}
                } @else if settings.shown_names.is_empty() {
                    // The picture of a snippet refers to line numbers.
                    span.gutter data-text=(format!("{number:<2}")) {}
                }
                (printable(&line.replace('\t', "    "))) "\n"
            }
        }
    }
}

fn answer(answer: &Answer) -> Markup {
    /// A longer answer is shortened, because no student would type it.
    const MAX_COLUMNS: usize = 400;
    let lines: Vec<String> = answer.to_string().lines().map(printable).collect();
    let text = lines.join("\n");
    html! {
        @if text.trim().is_empty() { "an empty line" } @else { code { (shorten(&text, MAX_COLUMNS)) } }
    }
}
