//! The run as a sequence of steps, with the object graph after each line.

use super::changes::ChangeTracker;
use super::notes::Notes;
use super::{Changes, CountedNote, ObjectGraph};
use crate::Exception;
use crate::snippet::interpreter::OutputMark;
use crate::snippet::interpreter::event::{Event, Listener, State};
use crate::snippet::interpreter::syntax::StatementKind;
use crate::snippet::interpreter::value::Value;

/// A longer run keeps only its first lines.
const MAX_LINES: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct LineTrace {
    pub steps: Vec<LineStep>,
    /// How many lines ran, including those that are not kept.
    pub lines_run: usize,
    /// The step in progress. `notes` and `changes` collect what it has done so far.
    running: Option<LineStep>,
    notes: Notes,
    changes: ChangeTracker,
}

/// The execution of one line, until the next line starts or its function ends.
#[derive(Clone, Debug, Default)]
pub struct LineStep {
    pub line: usize,
    /// How many lines have run, including this one.
    pub number: usize,
    /// Whether it is the rest of a line after a call. `sys.settrace` has no event for that.
    pub is_resumed: bool,
    /// Whether this is the header of a loop, and the loop ends in this step.
    pub ends_loop: bool,
    pub exception: Option<StepException>,
    pub notes: Vec<CountedNote>,
    /// Its `result` is set only if the step returns from a function.
    pub graph: ObjectGraph,
    pub changes: Changes,
    /// The position in the output at the end of the step.
    pub printed: OutputMark,
}

/// The exception that ends a step.
#[derive(Clone, Debug)]
pub enum StepException {
    /// The line raises it.
    Raised(Exception),
    /// A function that the line called did not catch it.
    FromCall(Exception),
    /// It propagates out of a `try` statement, after the last `except` or the `finally` block.
    LeavesTry(Exception),
}

impl Listener for LineTrace {
    fn on_event(&mut self, event: &Event, state: &State) {
        let is_kept = state.lines_run <= MAX_LINES;
        let step_at = |line| LineStep { line, number: state.lines_run, ..LineStep::default() };
        let resumed_at =
            |call| LineStep { is_resumed: true, ..step_at(state.snippet.source.line(call)) };
        match *event {
            Event::Line(line) => {
                self.end_step(state, None);
                self.lines_run = state.lines_run;
                self.running = is_kept.then(|| step_at(line));
            }
            Event::Returned(result) if is_kept => {
                self.end_step(state, Some(result.unwrap_or(&Value::None)));
                self.running = Some(resumed_at(state.span));
            }
            Event::Unwinding { exception, call } if is_kept => {
                self.end_step(state, None);
                let exception = Some(StepException::FromCall(exception.clone()));
                self.running = Some(LineStep { exception, ..resumed_at(call) });
            }
            Event::Raised { exception, statement } => {
                if let Some(step) = &mut self.running {
                    step.exception.get_or_insert_with(|| match statement.kind {
                        StatementKind::Try(_) => StepException::LeavesTry(exception.clone()),
                        _ => StepException::Raised(exception.clone()),
                    });
                }
            }
            Event::LoopEnded => {
                if let Some(step) = &mut self.running {
                    step.ends_loop |= step.line == state.snippet.source.line(state.span);
                }
            }
            Event::Ended(_) => self.end_step(state, None),
            _ if self.running.is_some() => {
                self.notes.on_event(event, state);
                self.changes.on_event(event, state);
            }
            _ => {}
        }
    }
}

impl LineTrace {
    pub fn is_truncated(&self) -> bool {
        self.lines_run > MAX_LINES
    }

    fn end_step(&mut self, state: &State, returned: Option<&Value>) {
        let Some(step) = self.running.take() else { return };
        let (graph, objects) = ObjectGraph::with_values(state, returned);
        self.steps.push(LineStep {
            notes: self.notes.take(),
            graph,
            changes: self.changes.take(&objects),
            printed: state.output.mark(),
            ..step
        });
    }
}
