//! The result of running a snippet on one target.

use crate::cpython::targets::{Target, Version};
use crate::inspect::inspection::Inspection;
use crate::inspect::verdict::Verdict;
use crate::snippet::interpreter::event::{Event, Listener, NullListener, State};
use crate::snippet::interpreter::{self, MAX_WORK, OutputLine, RunResult, Snippet, Stop, Uncaught};
use crate::snippet::reasons::{Detectors, Reason};
use crate::snippet::trace::{
    Call, CostCounter, Costs, GraphRecorder, LineTrace, NamedObject, ObjectGraph, StatementTrace,
    Work,
};
use crate::text::Span;
use crate::{Error, Exception};

/// What a snippet printed, and the strings that exist at its end.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) snippet: Snippet,
    pub(crate) target: Target,
    pub(crate) output: Vec<OutputLine>,
    printed: Vec<Option<String>>,
    /// The str and bytes objects that have a name at the end, or that are the snippet's result.
    pub(crate) objects: Vec<NamedObject>,
    /// The names and objects at the end of the run.
    pub(crate) graph: ObjectGraph,
    /// There can be several only at the prompt, which continues after an exception.
    pub(crate) uncaught: Vec<Uncaught>,
    /// The first call of each function.
    pub(crate) calls: Vec<Call>,
    /// `statements` and `lines` are empty unless the snippet is to be explained.
    pub(crate) statements: StatementTrace,
    pub(crate) lines: LineTrace,
    pub(crate) reasons: Vec<Reason>,
    /// `None` if only a real interpreter ran the snippet.
    pub(crate) costs: Option<Costs>,
    pub(crate) paste_mismatch: Option<PasteMismatch>,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) stop: Option<Stop>,
    /// Whether the snippet asks for the identity or the size of a string.
    pub(crate) asks_about_memory: bool,
}

/// The first input of a pasted session whose output differs from the output of this run.
#[derive(Clone, Debug)]
pub(crate) struct PasteMismatch {
    pub line: usize,
    pub pasted: String,
    /// The releases whose output matches the whole paste. `None` if running the snippet on every
    /// release would take too long.
    pub releases: Option<Vec<Version>>,
}

/// The listeners of a run, which are independent of each other.
#[derive(Default)]
struct Listeners {
    counter: CostCounter,
    graphs: GraphRecorder,
    statements: StatementTrace,
    lines: LineTrace,
    detectors: Detectors,
}

impl Listener for Listeners {
    fn on_event(&mut self, event: &Event, state: &State) {
        self.counter.on_event(event, state);
        self.graphs.on_event(event, state);
        self.detectors.on_event(event, state);
        if state.snippet.explains {
            self.explain(event, state);
        }
    }
}

impl Listeners {
    /// Most runs are not explained, so this is kept out of the hot path.
    #[cold]
    fn explain(&mut self, event: &Event, state: &State) {
        self.statements.on_event(event, state);
        self.lines.on_event(event, state);
    }
}

impl Snippet {
    /// Runs the snippet on the model of `target`. A Python exception is part of the result.
    ///
    /// Code outside the modelled subset gives [`Error::Unsupported`].
    pub fn run(&self, target: Target) -> Result<Run, Error> {
        self.attempt(target)?.into_complete()
    }

    /// Like [`Snippet::run`], but if the model stops, returns the results up to that point.
    pub(crate) fn attempt(&self, target: Target) -> Result<Run, Error> {
        Snippet::check_target(target)?;
        let mut listeners = Listeners::default();
        let outcome = interpreter::execute(self, target, &mut listeners)?;
        let Listeners { counter, graphs, statements, lines, detectors } = listeners;
        let is_short = outcome.work * (Version::all().len() as u64) < MAX_WORK;
        let mut paste_mismatch =
            self.compare_with_paste(&outcome).filter(|_| outcome.stop.is_none());
        if let Some(mismatch) = &mut paste_mismatch
            && is_short
        {
            mismatch.releases = Some(self.releases_that_print_the_paste(target));
        }
        Ok(Run {
            objects: graphs.objects,
            graph: graphs.end,
            calls: graphs.calls,
            uncaught: outcome.uncaught,
            statements,
            lines,
            reasons: detectors.finish(&counter.costs, self, &target),
            costs: Some(counter.costs),
            paste_mismatch,
            stop: outcome.stop,
            ..Run::new(self, target, outcome.output)
        })
    }

    fn releases_that_print_the_paste(&self, like: Target) -> Vec<Version> {
        let snippet = Snippet { is_last_run: false, ..self.clone() };
        let agrees = |target: &Target| {
            Snippet::check_target(*target).is_ok()
                && interpreter::execute(&snippet, *target, &mut NullListener).is_ok_and(|outcome| {
                    outcome.stop.is_none() && self.compare_with_paste(&outcome).is_none()
                })
        };
        let targets = Version::all().into_iter().filter_map(|version| like.with_version(version));
        targets.filter(agrees).map(|target| target.version()).collect()
    }

    /// Compares the pasted output of each input with this run. An input with none is skipped.
    fn compare_with_paste(&self, outcome: &RunResult) -> Option<PasteMismatch> {
        let source = &self.source;
        let session = source.session.as_ref()?;
        for (input, lines) in session.inputs.iter().zip(session.lines_of_inputs()) {
            let is_own = |statement: Span| lines.contains(&source.line(statement));
            let is_shown = |line: &&OutputLine| {
                is_own(line.statement) && line.text().is_none_or(|it| !it.trim().is_empty())
            };
            let mut ours = outcome.output.iter().filter(is_shown);
            let has_raised = outcome.uncaught.iter().any(|it| is_own(it.statement));
            let differs = |pasted: &&String| {
                // Lines after the whole output of an input are prose, unless an exception ended it.
                let Some(line) = ours.next() else { return has_raised };
                let Some(text) = line.text() else { return !line.could_be(pasted) };
                // IPython displays a class by its name alone.
                let is_same_class = self.is_in_ipython() && text == format!("<class '{pasted}'>");
                text.trim_end() != *pasted && !is_same_class
            };
            let mut wrong = input.printed().find(differs);
            if let Some(raised) = input.exception() {
                let is_raised = |it: &Uncaught| {
                    let class = Exception::new(raised.split(':').next().unwrap_or_default(), "");
                    let is_same = raised.starts_with(&it.exception.to_string())
                        || class.is_about_syntax() && it.exception.is_about_syntax();
                    is_own(it.statement) && is_same
                };
                if !outcome.uncaught.iter().any(is_raised) {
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

impl Run {
    pub(crate) fn new(snippet: &Snippet, target: Target, output: Vec<OutputLine>) -> Run {
        Run {
            snippet: snippet.clone(),
            target,
            printed: output.iter().filter(|line| !line.is_value).map(OutputLine::text).collect(),
            output,
            objects: Vec::new(),
            graph: ObjectGraph::default(),
            uncaught: Vec::new(),
            calls: Vec::new(),
            statements: StatementTrace::default(),
            lines: LineTrace::default(),
            reasons: Vec::new(),
            costs: None,
            paste_mismatch: None,
            verdict: None,
            stop: None,
            asks_about_memory: snippet.asks_about_memory(),
        }
    }

    /// Returns the run, or the error that stopped the model.
    pub(crate) fn into_complete(mut self) -> Result<Run, Error> {
        self.stop.take().map_or(Ok(self), |stop| Err(stop.error))
    }

    /// Each line that Python would print, or `None` for a line that depends on the process.
    pub fn printed(&self) -> &[Option<String>] {
        &self.printed
    }

    /// Outside the prompt, the `repr` of each bare expression, which Python would not print.
    pub fn values(&self) -> Vec<Option<String>> {
        self.output.iter().filter(|line| line.is_value).map(OutputLine::text).collect()
    }

    /// The str that a name refers to at the end.
    pub fn get(&self, name: &str) -> Option<&Inspection> {
        self.named(name).filter(|it| !it.is_bytes()).map(|it| &it.inspection)
    }

    /// The first uncaught exception. A script ends there, so its other results describe that
    /// moment. The prompt continues with the next input.
    pub fn exception(&self) -> Option<&Exception> {
        self.uncaught.first().map(|it| &it.exception)
    }

    /// The work that `+` and `+=` did on strings.
    pub fn work(&self) -> Work {
        self.costs.as_ref().map(|costs| costs.work).unwrap_or_default()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&NamedObject> {
        self.objects.iter().find(|object| object.names.iter().any(|it| it == name))
    }

    pub(crate) fn is_ok(&self) -> bool {
        self.uncaught.is_empty() && self.verdict.as_ref().is_none_or(|it| it.differences.is_empty())
    }
}
