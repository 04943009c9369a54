//! The run line by line, with a picture of what each line leaves.

use super::notes::Notes;
use super::{CountedNote, Scene};
use crate::snippet::interpreter::OutputMark;
use crate::snippet::interpreter::event::{Event, Listener, State};
use crate::snippet::interpreter::value::Value;

/// A longer run keeps only its first lines.
const MAX_LINES: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct LineTrace {
    pub steps: Vec<LineStep>,
    /// How many lines ran, with those that are not kept.
    pub lines_run: usize,
    /// The step that has begun, and what it has done so far.
    running: Option<LineStep>,
    notes: Notes,
}

/// One line that runs, up to where the next begins or its function returns.
#[derive(Clone, Debug, Default)]
pub struct LineStep {
    pub line: usize,
    /// How many lines have run, with this one.
    pub number: usize,
    /// It is the rest of a line that called a function, of which `sys.settrace` says nothing.
    pub is_resumed: bool,
    /// It ends its function, and the scene has what that returns.
    pub returns: bool,
    pub notes: Vec<CountedNote>,
    pub scene: Scene,
    pub printed: OutputMark,
}

impl Listener for LineTrace {
    fn on_event(&mut self, event: &Event, state: &State) {
        let begun = |line| LineStep { line, number: state.lines_run, ..LineStep::default() };
        let has_room = state.lines_run <= MAX_LINES;
        match *event {
            Event::Line(line) => {
                self.end_step(state, None);
                self.lines_run = state.lines_run;
                self.running = has_room.then(|| begun(line));
            }
            Event::Returned(result) if has_room => {
                self.end_step(state, Some(result.unwrap_or(&Value::None)));
                let line = state.snippet.source.line(state.span);
                self.running = Some(LineStep { is_resumed: true, ..begun(line) });
            }
            Event::Ended(_) => self.end_step(state, None),
            _ if self.running.is_some() => self.notes.on_event(event, state),
            _ => {}
        }
    }
}

impl LineTrace {
    pub fn is_cut_short(&self) -> bool {
        self.lines_run > MAX_LINES
    }

    fn end_step(&mut self, state: &State, result: Option<&Value>) {
        let Some(step) = self.running.take() else { return };
        self.steps.push(LineStep {
            returns: result.is_some(),
            notes: self.notes.take(),
            scene: Scene::of(state, result),
            printed: state.output.mark(),
            ..step
        });
    }
}
