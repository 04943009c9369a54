//! What a snippet did on one target.

use super::Snippet;
use super::output::OutputLine;
use super::trace::{Costs, Reason, Scene, TraceStep, Work};
use crate::Exception;
use crate::inspection::Inspection;
use crate::target::{Target, Version};
use crate::text::Span;
use crate::verdict::Verdict;

/// What a snippet printed, and the strings that it left.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) snippet: Snippet,
    pub(crate) target: Target,
    pub(crate) output: Vec<OutputLine>,
    pub(super) printed: Vec<Option<String>>,
    /// Strings and bytes.
    pub(crate) objects: Vec<NamedObject>,
    /// The picture at the end.
    pub(crate) scene: Scene,
    /// Only the prompt goes on after one.
    pub(crate) uncaught: Vec<Uncaught>,
    pub(crate) steps: Vec<TraceStep>,
    pub(crate) reasons: Vec<Reason>,
    /// None if only a real interpreter ran it.
    pub(crate) costs: Option<Costs>,
    pub(crate) paste_mismatch: Option<PasteMismatch>,
    pub(crate) verdict: Option<Verdict>,
}

/// An object and its names. The value of a last bare expression may have none.
#[derive(Clone, Debug)]
pub(crate) struct NamedObject {
    pub names: Vec<String>,
    pub inspection: Inspection,
}

#[derive(Clone, Debug)]
pub(crate) struct Uncaught {
    pub exception: Exception,
    pub line: Option<usize>,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    /// The statement at the top level that it ended.
    pub statement: Span,
}

/// The first place at which a pasted session shows other output than this run has.
#[derive(Clone, Debug)]
pub(crate) struct PasteMismatch {
    pub line: usize,
    pub pasted: String,
    /// The releases that print all that was pasted, unless the snippet is too long to try them all.
    pub releases: Option<Vec<Version>>,
}

impl Run {
    pub(crate) fn new(snippet: &Snippet, target: Target, output: Vec<OutputLine>) -> Run {
        Run {
            snippet: snippet.clone(),
            target,
            printed: output.iter().filter(|line| !line.is_value).map(OutputLine::text).collect(),
            output,
            objects: Vec::new(),
            scene: Scene::default(),
            uncaught: Vec::new(),
            steps: Vec::new(),
            reasons: Vec::new(),
            costs: None,
            paste_mismatch: None,
            verdict: None,
        }
    }

    /// Each line that Python would print, or none where that depends on the process.
    pub fn printed(&self) -> &[Option<String>] {
        &self.printed
    }

    /// Outside the prompt, the `repr` of each bare expression, which Python would not print.
    pub fn values(&self) -> Vec<Option<String>> {
        self.output.iter().filter(|line| line.is_value).map(OutputLine::text).collect()
    }

    /// The str that a name holds at the end.
    pub fn get(&self, name: &str) -> Option<&Inspection> {
        self.named(name).filter(|it| !it.is_bytes()).map(|it| &it.inspection)
    }

    /// What CPython raises, if it does. A script's results are then as they stood at that point. The
    /// prompt goes on, and this is its first exception.
    pub fn exception(&self) -> Option<&Exception> {
        self.uncaught.first().map(|it| &it.exception)
    }

    /// What `+` and `+=` cost.
    pub fn work(&self) -> Work {
        self.costs.as_ref().map(|costs| costs.work).unwrap_or_default()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&NamedObject> {
        self.objects.iter().find(|object| object.names.iter().any(|it| it == name))
    }

    pub(crate) fn is_ok(&self) -> bool {
        self.uncaught.is_empty() && self.verdict.as_ref().is_none_or(|it| it.differences.is_empty())
    }

    /// Holds each input's pasted output against this run's. An input with none is passed over.
    pub(super) fn compare_with_paste(&self) -> Option<PasteMismatch> {
        let source = &self.snippet.source;
        let session = source.session.as_ref()?;
        for (input, lines) in session.inputs.iter().zip(session.lines_of_inputs()) {
            let is_own = |statement: Span| lines.contains(&source.line(statement));
            let is_shown = |line: &&OutputLine| {
                is_own(line.statement) && line.text().is_none_or(|it| !it.trim().is_empty())
            };
            let mut ours = self.output.iter().filter(is_shown);
            let differs = |pasted: &&String| {
                let is_same = |line: &OutputLine| {
                    line.text().map_or_else(|| line.could_be(pasted), |it| it.trim_end() == *pasted)
                };
                !ours.next().is_some_and(is_same)
            };
            let mut wrong = input.printed().find(differs);
            if let Some(raised) = input.exception() {
                let is_raised = |it: &Uncaught| {
                    let class = Exception::new(raised.split(':').next().unwrap_or_default(), "");
                    let is_same = raised.starts_with(&it.exception.to_string())
                        || class.is_about_syntax() && it.exception.is_about_syntax();
                    is_own(it.statement) && is_same
                };
                if !self.uncaught.iter().any(is_raised) {
                    wrong = wrong.or(Some(raised));
                }
            }
            if let Some(pasted) = wrong {
                return Some(PasteMismatch {
                    line: input.line,
                    pasted: pasted.clone(),
                    releases: None,
                });
            }
        }
        None
    }
}

impl NamedObject {
    pub fn is_bytes(&self) -> bool {
        self.inspection.object.as_ref().is_some_and(|object| object.is_bytes())
    }
}
