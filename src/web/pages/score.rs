//! A student's progress, added up over some lessons.

use super::Context;
use crate::web::course::{Lesson, Outcome, QuestionStatus};
use crate::web::link::Href;

#[derive(Default)]
pub struct Score {
    /// The number of scored questions. `right`, `right_at_first` and `unrecorded` count only these.
    pub scored: usize,
    pub right: usize,
    pub right_at_first: usize,
    /// The number of right answers whose first try is unknown.
    pub unrecorded: usize,
    pub has_unscored: bool,
    pub tried: usize,
    /// A link to each question that has an answer and has not been tried.
    pub open: Vec<Href>,
    /// A link to the first question that was tried but is not right yet. It selects a variant,
    /// because the student has seen the original's answer.
    pub first_missed: Option<Href>,
}

impl Score {
    pub fn of(context: &Context, lessons: &[Lesson]) -> Score {
        let mut score = Score::default();
        for lesson in lessons {
            for (exercise, question) in lesson.questions.iter().enumerate() {
                let href = context.question_href(lesson, exercise);
                let status = context.progress.status(question);
                match &status {
                    Some(_) => score.tried += 1,
                    None if context.can_ask(question) => score.open.push(href.clone()),
                    None => continue,
                }
                if question.settings.is_unscored {
                    score.has_unscored = true;
                } else {
                    score.add_scored(status, href);
                }
            }
        }
        score
    }

    fn add_scored(&mut self, status: Option<QuestionStatus>, href: Href) {
        self.scored += 1;
        let Some(status) = status else { return };
        if status.is_right {
            self.right += 1;
        } else {
            self.first_missed.get_or_insert(href.with("variant", 1));
        }
        match status.first.outcome {
            Outcome::Right => self.right_at_first += 1,
            Outcome::Unrecorded => self.unrecorded += 1,
            Outcome::Wrong | Outcome::Shown | Outcome::Missed => {}
        }
    }
}
