//! How a student has done. The browser keeps this, so no name in it may change its meaning.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Question;
use crate::text::{printable, shorten};

/// Of what a student typed, this many columns are kept.
const LONGEST_GUESS: usize = 40;

/// Both maps go by [`Question::id`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress {
    marks: BTreeMap<String, Mark>,
    /// Earlier releases stored only the marks, so a marked question may be missing here.
    first_tries: BTreeMap<String, Try>,
}

/// The best that a student has done at a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mark {
    /// They have seen the answer, and not yet given a right one.
    Seen,
    Right,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Try {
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
    /// Only the mark was kept, and it was `Seen`: so it was wrong or shown.
    Missed,
    /// Only the mark was kept, and it was `Right`: at this try or a later one.
    Unrecorded,
}

/// How a question stands that the student has tried.
#[derive(Debug, PartialEq)]
pub struct Standing {
    pub first: Try,
    /// At any try.
    pub is_right: bool,
}

impl Try {
    pub fn new(outcome: Outcome, guess: &str) -> Try {
        Try { outcome, guess: shorten(&printable(guess.trim()), LONGEST_GUESS) }
    }
}

impl Standing {
    pub fn was_missed_at_first(&self) -> bool {
        matches!(self.first.outcome, Outcome::Wrong | Outcome::Shown | Outcome::Missed)
    }
}

impl Progress {
    pub fn standing(&self, question: &Question) -> Option<Standing> {
        self.standing_by_id(&question.id)
    }

    pub(super) fn standing_by_id(&self, id: &str) -> Option<Standing> {
        let is_right = *self.marks.get(id)? == Mark::Right;
        let implied = if is_right { Outcome::Unrecorded } else { Outcome::Missed };
        let first = self.first_tries.get(id).cloned().unwrap_or_else(|| Try::new(implied, ""));
        Some(Standing { first, is_right })
    }

    /// A later try can raise the mark, and never changes the first.
    pub fn record(&mut self, question: &Question, latest: Try) {
        let earned = if latest.outcome == Outcome::Right { Mark::Right } else { Mark::Seen };
        let first = self.standing(question).map_or(latest, |standing| standing.first);
        self.first_tries.insert(question.id.clone(), first);
        let mark = self.marks.entry(question.id.clone()).or_insert(earned);
        *mark = earned.max(*mark);
    }

    /// Removes the entry with an earlier id, and records its tries for each of `questions`.
    pub(super) fn move_entry(&mut self, earlier_id: &str, questions: &[&Question]) {
        let Some(standing) = self.standing_by_id(earlier_id) else { return };
        self.marks.remove(earlier_id);
        self.first_tries.remove(earlier_id);
        for question in questions {
            self.record(question, standing.first.clone());
            if standing.is_right {
                self.marks.insert(question.id.clone(), Mark::Right);
            }
        }
    }
}
