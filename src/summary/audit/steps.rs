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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptStep {
    pub id: StepId,
    /// None if it is hidden.
    pub source: Option<String>,
}

/// A kind and a hash of the source, which is too short to give a token back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StepId(StepKind, u32);

impl Step {
    pub fn kept(&self, is_shown: bool) -> KeptStep {
        KeptStep {
            id: StepId(self.kind, xxh3_64(self.source.as_bytes()) as u32),
            source: is_shown.then(|| self.source.clone()),
        }
    }
}

impl StepId {
    pub fn is_wildcard(self) -> bool {
        matches!(self.0, StepKind::AnyItem | StepKind::AnyAttribute)
    }

    /// Whether this is the same step, or a wildcard for it.
    pub fn stands_for(self, other: StepId) -> bool {
        match (self.0, other.0) {
            (StepKind::AnyItem, StepKind::Item) => true,
            (StepKind::AnyAttribute, StepKind::Attribute) => true,
            _ => self == other,
        }
    }

    /// What a path has in place of a hidden step.
    pub fn wildcard(self) -> &'static str {
        if self.0 == StepKind::Attribute { ".*" } else { "[*]" }
    }
}

pub fn spell(steps: &[KeptStep]) -> String {
    steps.iter().map(|step| step.source.as_deref().unwrap_or(step.id.wildcard())).collect()
}
