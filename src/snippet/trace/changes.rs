//! The names that a step assigns, and the containers whose contents it changes.
//!
//! A string is immutable, so it is never among the changes.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use crate::cpython::memory::Address;
use crate::snippet::interpreter::Mode;
use crate::snippet::interpreter::event::{Event, Listener, State};
use crate::snippet::interpreter::syntax::{Slot, Variable};
use crate::snippet::interpreter::value::{ItemIdentity, Value};

/// A container with more items is not compared. Any write to it counts as a change.
const MAX_COMPARED_ITEMS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Changes {
    assigned: HashSet<FrameName>,
    /// Indices into the objects of the step's object graph.
    containers: HashSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct FrameName {
    /// An index into the frames of the step's object graph.
    frame: usize,
    name: String,
}

#[derive(Clone, Debug, Default)]
pub struct ChangeTracker {
    assigned: HashSet<FrameName>,
    /// The containers that the current step has written to.
    written: HashSet<Address>,
    /// Each container in the graph of the previous step, with its contents if they can be compared.
    previous: HashMap<Address, Option<Vec<ItemIdentity>>>,
}

impl Changes {
    pub fn is_assigned(&self, frame: usize, name: &str) -> bool {
        self.assigned.contains(&FrameName { frame, name: name.into() })
    }

    pub fn has_changed(&self, object: usize) -> bool {
        self.containers.contains(&object)
    }
}

impl Listener for ChangeTracker {
    fn on_event(&mut self, event: &Event, state: &State) {
        match *event {
            Event::Bound(variable) => {
                if let Some(frame) = graph_frame_of(variable, state) {
                    self.assigned.insert(FrameName { frame, name: variable.name.to_string() });
                }
            }
            Event::Called => {
                let frame = state.calls().count();
                for (name, _) in state.local_variables() {
                    self.assigned.insert(FrameName { frame, name });
                }
            }
            Event::Changed(address) => {
                self.written.insert(address);
            }
            _ => {}
        }
    }
}

impl ChangeTracker {
    /// Ends a step. `objects` are those of its object graph.
    pub fn take(&mut self, objects: &[Value]) -> Changes {
        let written = std::mem::take(&mut self.written);
        let mut previous = std::mem::take(&mut self.previous);
        let mut containers = HashSet::new();
        for (index, object) in objects.iter().enumerate() {
            let address = match object {
                Value::List(list) => list.address,
                Value::Dict(table) | Value::Set(table) => table.address,
                _ => continue,
            };
            let contents = match previous.remove(&address) {
                None => contents_of(object),
                Some(before) if !written.contains(&address) => before,
                Some(before) => {
                    // A write may change nothing, as when an item is added to a set twice.
                    let after = contents_of(object);
                    if after.is_none() || after != before {
                        containers.insert(index);
                    }
                    after
                }
            };
            self.previous.insert(address, contents);
        }
        Changes { assigned: std::mem::take(&mut self.assigned), containers }
    }
}

/// Returns `None` for a variable that no object graph shows, such as that of a comprehension.
fn graph_frame_of(variable: &Variable, state: &State) -> Option<usize> {
    let runs_as_function = state.snippet.mode == Mode::Function;
    let Slot::Local(slot) = variable.slot else { return (!runs_as_function).then_some(0) };
    // The variable may belong to an enclosing function.
    let cell = &state.frames.last()?.cells[slot];
    let mut calls = 0;
    for (depth, frame) in state.frames.iter().enumerate() {
        calls += usize::from(frame.is_call);
        if frame.variables().any(|(_, own)| Rc::ptr_eq(own, cell)) {
            return (frame.is_call || depth == 0 && runs_as_function).then_some(calls);
        }
    }
    None
}

fn contents_of(container: &Value) -> Option<Vec<ItemIdentity>> {
    if container.length()? > MAX_COMPARED_ITEMS as u64 {
        return None;
    }
    match container {
        Value::List(list) => list.get().iter().map(ItemIdentity::of).collect(),
        Value::Dict(table) | Value::Set(table) => table
            .get()
            .entries()
            .flat_map(|it| [&it.key, &it.value])
            .map(ItemIdentity::of)
            .collect(),
        _ => None,
    }
}
