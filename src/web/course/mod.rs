//! A course: lessons of questions, whose answers the model works out.
//!
//! `sections`, `parse`, `settings` and `warnings` read the Markdown file that `docs/courses.md`
//! describes. `variant` gives a question other values, `solution` runs it, and `guess` holds a
//! student's answer against that. `progress` is what the student has earned.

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

pub use guess::Verdict;
pub use progress::{Attempt, Outcome, Progress, QuestionStatus};
pub use prose::{Prose, Writer};
pub use review::Review;
pub use settings::{Ask, Picture, Settings};
pub use solution::{Answer, Solution};
pub use variant::{Code, Variant};

pub const BUILT_IN: &str = include_str!("../../../docs/lessons.md");

#[derive(Debug, Default)]
pub struct Course {
    pub title: Prose,
    pub introduction: Prose,
    /// In the order of teaching, which need not be that of their numbers.
    pub lessons: Vec<Lesson>,
    /// Those that reading the file shows. [`Course::review`] finds the rest.
    pub mistakes: Vec<Mistake>,
    /// What is valid, and probably not what the author meant.
    pub warnings: Vec<Mistake>,
}

/// A heading over the lessons that follow, on the course's first page.
#[derive(Debug)]
pub struct Part {
    pub title: Prose,
    pub introduction: Prose,
}

#[derive(Debug)]
pub struct Lesson {
    /// What a link calls it.
    pub number: usize,
    /// The part of the course that begins with it, if one does.
    pub part: Option<Part>,
    pub title: Prose,
    pub introduction: Prose,
    /// The one that opens the lesson, and then the exercises.
    pub questions: Vec<Question>,
}

#[derive(Debug)]
pub struct Question {
    /// The key under which the student's progress is stored. See the module `id`.
    pub id: String,
    pub wording: Prose,
    /// What stands between the wording and the code.
    pub hint: Prose,
    pub code: Code,
    pub settings: Settings,
    /// Shown once the student has answered.
    pub explanation: Prose,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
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

impl Mistake {
    fn new(line: usize, message: impl Into<String>) -> Mistake {
        Mistake { line, message: message.into() }
    }
}
