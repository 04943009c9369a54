//! Moves progress that is stored under an earlier id of a question to its current id.

use super::{Attempt, Course, Judgement, Outcome, Progress, Question, Variant};
use crate::cpython::targets::Version;

/// Each line has an earlier id, a lesson's number and the index of a question in that lesson.
///
/// The wording that these ids were computed from is gone. To change the code or the settings of a
/// built-in question without losing progress, add a line with the id that it had.
const EARLIER_BUILT_IN_IDS: &str = include_str!("earlier_ids.tsv");

impl Progress {
    pub fn migrate_built_in(&mut self, course: &Course) {
        for line in EARLIER_BUILT_IN_IDS.lines() {
            if let Some((earlier_id, question)) = read_line(line, course) {
                self.move_entry(earlier_id, &[question]);
            }
        }
    }

    /// Migrates a teacher's course, whose earlier ids are computed from its wording.
    pub fn migrate(&mut self, course: &Course, release: Version) {
        for question in course.questions() {
            let earlier_id = question.wording_id();
            let Some(status) = self.status_by_id(&earlier_id) else { continue };
            let candidates: Vec<&Question> =
                course.questions().filter(|other| other.wording_id() == earlier_id).collect();
            self.move_entry(&earlier_id, &answered(&candidates, &status.first, release));
        }
    }
}

fn read_line<'a>(line: &'a str, course: &'a Course) -> Option<(&'a str, &'a Question)> {
    let mut fields = line.split('\t');
    let earlier_id = fields.next()?;
    let lesson = course.lesson(fields.next()?.parse().ok()?)?;
    let index: usize = fields.next()?.parse().ok()?;
    Some((earlier_id, lesson.questions.get(index)?))
}

/// Selects the questions that a first try belongs to, among those that shared one earlier id.
///
/// It belongs to the first question for which the stored guess has the stored outcome, or else to
/// the first candidate. It also counts for the others that have the same answer.
fn answered<'a>(
    candidates: &[&'a Question],
    first: &Attempt,
    release: Version,
) -> Vec<&'a Question> {
    let answer = |question: &Question| {
        question.solve(&Variant::default(), release).ok().map(|solution| solution.answer)
    };
    let has_stored_outcome = |question: &&&Question| {
        let judgement = answer(question).map(|answer| answer.judge(&first.guess));
        matches!(
            (judgement, first.outcome),
            (Some(Judgement::Right), Outcome::Right) | (Some(Judgement::Wrong), Outcome::Wrong)
        )
    };
    let selected = candidates.iter().find(has_stored_outcome).unwrap_or(&candidates[0]);
    let selected_answer = answer(selected);
    candidates.iter().copied().filter(|question| answer(question) == selected_answer).collect()
}
