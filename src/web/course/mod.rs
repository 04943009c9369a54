//! A course: lessons of questions, whose answers the model computes.
//!
//! `sections`, `parse`, `settings` and `warnings` read the Markdown file that `docs/courses.md`
//! describes. `variant` gives a question other values, `solution` runs it, and `guess` compares
//! a student's answer with the result. `progress` records the student's tries under each question's
//! `id`, and `migration` moves them from earlier ids.

mod comments;
mod guess;
mod id;
mod migration;
mod parse;
mod progress;
mod prose;
mod review;
mod sections;
mod settings;
mod solution;
mod variant;
mod warnings;

pub use comments::with_empty_comments;
pub use guess::Judgement;
pub use progress::{Attempt, Outcome, Progress, QuestionStatus};
pub use prose::{Prose, ProseRenderer};
pub use review::Review;
pub use settings::{Ask, Picture, Settings};
pub use solution::{Answer, Solution};
pub use variant::{Code, Variant};

pub const BUILT_IN: &str = include_str!("../../../docs/lessons.md");

#[derive(Debug, Default)]
pub struct Course {
    pub title: Prose,
    pub introduction: Prose,
    /// In the order of the file, which may differ from the order of their numbers.
    pub lessons: Vec<Lesson>,
    /// The mistakes that parsing finds. [`Course::review`] finds the rest.
    pub mistakes: Vec<Diagnostic>,
    /// Lines that are valid, but probably not what the author meant.
    pub warnings: Vec<Diagnostic>,
}

/// A heading over the lessons that follow, on the course's first page.
#[derive(Debug)]
pub struct CoursePart {
    pub title: Prose,
    pub introduction: Prose,
}

#[derive(Debug)]
pub struct Lesson {
    /// The number by which links refer to the lesson.
    pub number: usize,
    /// The part of the course that begins with this lesson, if any.
    pub part: Option<CoursePart>,
    pub title: Prose,
    pub introduction: Prose,
    pub questions: Vec<Question>,
}

#[derive(Debug)]
pub struct Question {
    /// The key under which the student's progress is stored. See the module `id`.
    pub id: String,
    pub wording: Prose,
    /// The text between the heading and the code.
    pub hint: Prose,
    pub code: Code,
    pub settings: Settings,
    /// Shown once the student has answered.
    pub explanation: Prose,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl Course {
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.lessons.iter().flat_map(|lesson| &lesson.questions)
    }

    /// The lessons of each part. A course without a heading for a part has one part.
    pub fn parts(&self) -> Vec<&[Lesson]> {
        self.lessons.chunk_by(|_, next| next.part.is_none()).collect()
    }

    pub fn lesson(&self, number: usize) -> Option<&Lesson> {
        self.lessons.iter().find(|lesson| lesson.number == number)
    }
}

impl Diagnostic {
    fn new(line: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic { line, message: message.into() }
    }
}
