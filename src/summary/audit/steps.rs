//! A path as its steps. Only a finished bill has paths as text.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// One step of a path, as the walk took it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Step {
    pub kind: StepKind,
    /// As it is written in a path, such as `['city']`.
    pub source: String,
    /// The program's own text that `source` would give away.
    pub name: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// A key, a column or a position.
    Item,
    AnyItem,
    Attribute,
    AnyAttribute,
    /// Such as a module's name or `.keys()`.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Name {
    Key(String),
    Identifier(String),
}

/// What a bill keeps of a step. A hidden one can still be matched with its like in a later bill.
pub struct KeptStep {
    pub id: StepId,
    pub kind: StepKind,
    /// None if it is hidden.
    pub source: Option<String>,
}

/// 48 bits of a hash of a step, which are too few to give a token back.
pub type StepId = u64;

impl Step {
    pub fn kept(&self, is_shown: bool) -> KeptStep {
        KeptStep {
            id: xxh3_64(self.source.as_bytes()) >> 16,
            kind: self.kind,
            source: is_shown.then(|| self.source.clone()),
        }
    }
}

impl StepKind {
    pub fn is_wildcard(self) -> bool {
        matches!(self, StepKind::AnyItem | StepKind::AnyAttribute)
    }

    /// Whether it is the wildcard for steps of the other kind.
    pub fn covers(self, other: StepKind) -> bool {
        matches!(
            (self, other),
            (StepKind::AnyItem, StepKind::Item) | (StepKind::AnyAttribute, StepKind::Attribute)
        )
    }

    /// What a path has in place of a hidden step.
    pub fn wildcard(self) -> &'static str {
        if self == StepKind::Attribute { ".*" } else { "[*]" }
    }
}

pub fn spell(steps: &[KeptStep]) -> String {
    steps.iter().map(|step| step.source.as_deref().unwrap_or(step.kind.wildcard())).collect()
}
