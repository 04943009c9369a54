//! The steps of a path, such as `[*]` and `.city`.

use serde::{Deserialize, Serialize};

/// One step of a path. `_search/redaction.py` has already removed any name that must not be shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PathStep {
    pub id: StepId,
    pub kind: StepKind,
    /// How the step is written in a path, such as `['city']`, or `[*]` if its key is hidden.
    pub text: String,
    /// Whether `text` has `*` in place of a key or a name.
    pub is_hidden: bool,
}

/// A keyed hash of the step before redaction. It is the same in all audits of one process, so a
/// hidden step can be matched between two reports.
pub type StepId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// A key, a column or a position.
    Item,
    AnyItem,
    Attribute,
    AnyAttribute,
    /// Any other step, such as a module's name or `.keys()`.
    Other,
}

impl StepKind {
    pub fn is_wildcard(self) -> bool {
        matches!(self, StepKind::AnyItem | StepKind::AnyAttribute)
    }

    /// Whether this is the wildcard for steps of the `other` kind.
    pub fn covers(self, other: StepKind) -> bool {
        matches!(
            (self, other),
            (StepKind::AnyItem, StepKind::Item) | (StepKind::AnyAttribute, StepKind::Attribute)
        )
    }
}
