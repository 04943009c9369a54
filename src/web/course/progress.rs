//! A student's progress. Browsers store it, so the meaning of a serialised name must never change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Question;
use crate::text::{printable, shorten};

/// A stored guess is shortened to this many columns.
const MAX_GUESS_COLUMNS: usize = 40;

/// The keys of both maps are the ids of questions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress {
    marks: BTreeMap<String, Mark>,
    /// Older versions of the page stored only `marks`, so an id in `marks` may be missing here.
    first_tries: BTreeMap<String, Attempt>,
}

/// A student's best result for a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mark {
    /// They have seen the answer, and not yet given a right one.
    Seen,
    Right,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub outcome: Outcome,
    /// What they typed. It is empty if they typed nothing, or if that is not known.
    pub guess: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Right,
    Wrong,
    /// They asked for the answer.
    Shown,
    /// Only the mark `Seen` was stored, so the first try was `Wrong` or `Shown`.
    Missed,
    /// Only the mark `Right` was stored, so the outcome of the first try is unknown.
    Unrecorded,
}

/// The status of a question that the student has tried.
#[derive(Debug, PartialEq)]
pub struct QuestionStatus {
    pub first: Attempt,
    /// Whether any try was right.
    pub is_right: bool,
}

impl Attempt {
    pub fn new(outcome: Outcome, guess: &str) -> Attempt {
        Attempt { outcome, guess: shorten(&printable(guess.trim()), MAX_GUESS_COLUMNS) }
    }
}

impl QuestionStatus {
    pub fn was_missed_at_first(&self) -> bool {
        matches!(self.first.outcome, Outcome::Wrong | Outcome::Shown | Outcome::Missed)
    }
}

impl Progress {
    pub fn status(&self, question: &Question) -> Option<QuestionStatus> {
        self.status_by_id(&question.id)
    }

    pub(super) fn status_by_id(&self, id: &str) -> Option<QuestionStatus> {
        let is_right = *self.marks.get(id)? == Mark::Right;
        let implied = if is_right { Outcome::Unrecorded } else { Outcome::Missed };
        let first = self.first_tries.get(id).cloned().unwrap_or_else(|| Attempt::new(implied, ""));
        Some(QuestionStatus { first, is_right })
    }

    /// Records a try. A later try can improve the mark, but never replaces the first try.
    pub fn record(&mut self, question: &Question, latest: Attempt) {
        let earned = if latest.outcome == Outcome::Right { Mark::Right } else { Mark::Seen };
        let first = self.status(question).map_or(latest, |status| status.first);
        self.first_tries.insert(question.id.clone(), first);
        let mark = self.marks.entry(question.id.clone()).or_insert(earned);
        *mark = earned.max(*mark);
    }

    /// Removes the entry with an earlier id, and records its tries for each of `questions`.
    pub(super) fn move_entry(&mut self, earlier_id: &str, questions: &[&Question]) {
        let Some(status) = self.status_by_id(earlier_id) else { return };
        self.marks.remove(earlier_id);
        self.first_tries.remove(earlier_id);
        for question in questions {
            self.record(question, status.first.clone());
            if status.is_right {
                self.marks.insert(question.id.clone(), Mark::Right);
            }
        }
    }
}
