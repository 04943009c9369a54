//! What a snippet did on one target.

use super::{Glimpse, Passage, Snippet, Work};
use crate::Exception;
use crate::inspection::Inspection;
use crate::target::Target;
use crate::verdict::Verdict;

/// What a snippet printed, and the strings that it left.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) snippet: Snippet,
    pub(crate) target: Target,
    pub(crate) printed: Vec<Option<String>>,
    /// Which of those lines are the value of a bare expression, where Python would print none.
    pub(crate) values: Vec<usize>,
    pub(crate) objects: Vec<Named>,
    /// With its line, if that is known.
    pub(crate) exception: Option<(Exception, Option<usize>)>,
    /// None if only a real interpreter ran it.
    pub(crate) work: Option<Work>,
    pub(crate) passages: Vec<Passage>,
    pub(crate) verdict: Option<Verdict>,
}

/// An object and its names. The value of a last bare expression may have none.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub names: Vec<String>,
    pub inspection: Inspection,
}

impl Run {
    pub(crate) fn new(snippet: &Snippet, target: Target) -> Run {
        let (printed, values, objects, passages) = Default::default();
        Run {
            snippet: snippet.clone(),
            target,
            printed,
            values,
            objects,
            exception: None,
            work: None,
            passages,
            verdict: None,
        }
    }

    /// Each line that Python would print, or none where that depends on the process.
    pub fn printed(&self) -> &[Option<String>] {
        &self.printed
    }

    /// The str that a name holds at the end.
    pub fn get(&self, name: &str) -> Option<&Inspection> {
        let named = self.objects.iter().find(|it| it.names.iter().any(|it| it == name))?;
        Some(&named.inspection)
    }

    /// What CPython raises, if it does. The rest is then as it stood at that point.
    pub fn exception(&self) -> Option<&Exception> {
        self.exception.as_ref().map(|(exception, _)| exception)
    }

    /// What `+` and `+=` cost.
    pub fn work(&self) -> Work {
        self.work.unwrap_or_default()
    }

    pub(crate) fn is_ok(&self) -> bool {
        self.exception.is_none() && self.verdict.as_ref().is_none_or(|it| it.differences.is_empty())
    }

    pub(crate) fn scene(&self) -> Vec<Glimpse> {
        let glimpse =
            |it: &Named| Some(Glimpse::of(it.inspection.object.as_ref()?, it.names.clone()));
        self.objects.iter().filter_map(glimpse).collect()
    }
}
