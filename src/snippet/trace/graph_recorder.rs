//! Records an object graph at the end of the run, and when the first call of each function returns.

use indexmap::IndexMap;

use super::ObjectGraph;
use crate::inspect::inspection::Inspection;
use crate::snippet::interpreter::event::{Event, Listener, State, Variables};
use crate::snippet::interpreter::value::Value;
use crate::text::Span;

const MAX_CALLS: usize = 200;

#[derive(Default)]
pub struct GraphRecorder {
    pub end: ObjectGraph,
    pub objects: Vec<NamedObject>,
    pub calls: Vec<Call>,
    /// Each function that has been called. The value is the stack depth of its first call, until
    /// that call returns.
    first_calls: IndexMap<String, Option<usize>, hashbrown::DefaultHashBuilder>,
}

/// A call at the moment when it returns.
#[derive(Clone, Debug)]
pub struct Call {
    pub span: Span,
    pub function: String,
    pub graph: ObjectGraph,
}

/// A str or a bytes object with its names. The value of a final bare expression may have none.
#[derive(Clone, Debug)]
pub struct NamedObject {
    pub names: Vec<String>,
    pub inspection: Inspection,
}

impl Listener for GraphRecorder {
    #[inline]
    fn on_event(&mut self, event: &Event, state: &State) {
        if matches!(event, Event::Called | Event::Returned(_) | Event::Ended(_)) {
            self.record(event, state);
        }
    }
}

impl GraphRecorder {
    #[inline(never)]
    fn record(&mut self, event: &Event, state: &State) {
        let function = || state.frames.last().map_or("", |frame| &frame.scope.name);
        let depth = state.frames.len();
        match *event {
            Event::Called
                if self.first_calls.len() < MAX_CALLS
                    && !self.first_calls.contains_key(function()) =>
            {
                self.first_calls.insert(function().into(), Some(depth));
            }
            Event::Returned(result) if self.first_calls.get(function()) == Some(&Some(depth)) => {
                self.first_calls[function()] = None;
                let graph = ObjectGraph::of(state, Some(result.unwrap_or(&Value::None)));
                self.calls.push(Call { span: state.span, function: function().into(), graph });
            }
            Event::Ended(result) => {
                self.end = ObjectGraph::of(state, result);
                self.objects = named_objects(state.top_level_variables(), result);
            }
            _ => {}
        }
    }
}

impl Call {
    /// `function` is the `co_name` of the code, and CPython gives every lambda the same one.
    pub fn is_lambda(&self) -> bool {
        self.function == "<lambda>"
    }
}

impl NamedObject {
    pub fn is_bytes(&self) -> bool {
        self.inspection.object.as_ref().is_some_and(|object| object.is_bytes())
    }
}

/// Each str and bytes that has a name, or that is the snippet's result.
fn named_objects(variables: Variables, result: Option<&Value>) -> Vec<NamedObject> {
    let mut found = IndexMap::new();
    let named = variables.into_iter().map(|(name, value)| (Some(name), value));
    for (name, value) in named.chain(result.map(|value| (None, value.clone()))) {
        if let Value::Str(s) | Value::Bytes(s) = value {
            let (names, _) = found.entry(s.allocation_site().address).or_insert((Vec::new(), s));
            names.extend(name);
        }
    }
    let mut objects = Vec::new();
    for (names, s) in found.into_values() {
        // `s` is one reference that does not belong to the program, so it is not counted.
        objects.push(NamedObject { names, inspection: Inspection::of(s.object.read(1)) });
    }
    objects
}
