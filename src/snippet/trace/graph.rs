//! The names and objects at one moment of a run. `--live` fills the same types from a real
//! interpreter.

use std::sync::Arc;

use hashbrown::HashMap;
use serde::Deserialize;

use crate::cpython::layout::Field;
use crate::cpython::memory::{Address, AllocationSite, Encoding, PyObject, Sizes};
use crate::snippet::interpreter::event::State;
use crate::snippet::interpreter::float_repr;
use crate::snippet::interpreter::value::Value;

/// The limits of a graph: its objects, the slots of a container, and the characters of a string.
const MAX_OBJECTS: usize = 200;
const MAX_SLOTS: usize = 6;
const MAX_TEXT: usize = 100;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct ObjectGraph {
    /// The top-level names of the snippet, followed by the names of each call in progress.
    pub frames: Vec<GraphFrame>,
    pub objects: Vec<Content>,
    /// The value that the innermost call is returning, or else the value of a final bare
    /// expression.
    pub result: Option<Item>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct GraphFrame {
    pub function: Option<String>,
    pub names: Vec<(String, Item)>,
}

/// The value of a name, or of a slot in a container.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Item {
    /// An index into the graph's objects.
    Object(usize),
    /// The `repr` of a number, a bool or `None`.
    Plain(String),
    /// The type name of a value that is not drawn.
    Other(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Text(ObjectSummary),
    Container(Container),
}

/// A str or a bytes object, with only its first characters.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ObjectSummary {
    pub is_bytes: bool,
    pub start: Vec<u32>,
    pub length: usize,
    pub subclass: Option<String>,
    pub getsizeof: u64,
    pub is_interned: bool,
    pub is_singleton: bool,
    /// This field and the next are known only to the model, and not to a real interpreter.
    #[serde(skip)]
    pub allocation_site: Option<AllocationSite>,
    #[serde(skip)]
    pub encoding: Option<Arc<Encoding>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Container {
    pub type_name: String,
    pub length: usize,
    /// Its first items, or for a dict its first values.
    pub items: Vec<Item>,
    /// For a dict, the key of each of those.
    pub keys: Vec<Item>,
    /// False for a set.
    pub is_ordered: bool,
}

impl Item {
    pub fn index(&self) -> Option<usize> {
        if let Item::Object(index) = self { Some(*index) } else { None }
    }
}

impl ObjectGraph {
    pub fn is_empty(&self) -> bool {
        self.frames
            .iter()
            .flat_map(|frame| &frame.names)
            .all(|(_, item)| matches!(item, Item::Other(_)))
    }

    pub fn last_call_has_objects(&self) -> bool {
        let names = self.frames.last().into_iter().flat_map(|frame| &frame.names);
        names.filter_map(|(_, item)| item.index()).next().is_some()
    }
}

impl ObjectSummary {
    /// The first bytes of a `bytes` object.
    pub fn data(&self) -> Vec<u8> {
        self.start.iter().map(|byte| *byte as u8).collect()
    }

    pub fn of(object: &PyObject) -> ObjectSummary {
        ObjectSummary {
            is_bytes: object.is_bytes(),
            start: object.points().take(MAX_TEXT).collect(),
            length: object.length(),
            subclass: object.meta.subclass.as_ref().map(|class| class.name.clone()),
            getsizeof: Sizes::of(object).getsizeof(),
            is_interned: object.is_set(Field::Interned),
            is_singleton: object.meta.is_singleton,
            allocation_site: object.meta.allocation_site,
            encoding: object.meta.encoding.clone(),
        }
    }
}

impl ObjectGraph {
    pub fn of(state: &State, result: Option<&Value>) -> ObjectGraph {
        ObjectGraph::with_values(state, result).0
    }

    /// Also returns the value of each object. To keep these would change the reference counts.
    pub(super) fn with_values(state: &State, result: Option<&Value>) -> (ObjectGraph, Vec<Value>) {
        let mut frames = vec![(None, state.top_level_variables())];
        frames.extend(
            state.calls().map(|call| (Some(call.scope.name.clone()), call.bound_variables())),
        );

        let mut builder = GraphBuilder::default();
        let mut graph = ObjectGraph::default();
        for (function, variables) in frames {
            let names = variables
                .into_iter()
                .take(MAX_OBJECTS)
                .map(|(name, value)| (name, builder.item(&value)));
            graph.frames.push(GraphFrame { function, names: names.collect() });
        }
        graph.result = result.map(|value| builder.item(value));
        // The items of containers are added after all names, so that they cannot use up
        // `MAX_OBJECTS` before each name has its object.
        while let Some(value) = builder.found.get(graph.objects.len()).cloned() {
            graph.objects.push(builder.content(&value));
        }
        (graph, builder.found)
    }
}

#[derive(Default)]
struct GraphBuilder {
    found: Vec<Value>,
    indices: HashMap<Address, usize>,
}

impl GraphBuilder {
    fn item(&mut self, value: &Value) -> Item {
        let other = || Item::Other(value.type_name().into());
        let address = match value {
            Value::Str(s) | Value::Bytes(s) => s.allocation_site().address,
            Value::List(items) | Value::Tuple(items) => items.address,
            Value::Dict(table) | Value::Set(table) => table.address,
            Value::None => return Item::Plain("None".into()),
            Value::Bool(truth) => return Item::Plain(if *truth { "True" } else { "False" }.into()),
            Value::Int(number) => return Item::Plain(number.to_string()),
            Value::Float(number) => return Item::Plain(float_repr(*number)),
            _ => return other(),
        };
        if !self.indices.contains_key(&address) && self.found.len() < MAX_OBJECTS {
            self.indices.insert(address, self.found.len());
            self.found.push(value.clone());
        }
        self.indices.get(&address).map_or_else(other, |index| Item::Object(*index))
    }

    fn content(&mut self, value: &Value) -> Content {
        let mut container = Container {
            type_name: value.type_name().into(),
            length: value.length().unwrap_or(0) as usize,
            is_ordered: !matches!(value, Value::Set(_)),
            ..Container::default()
        };
        match value {
            Value::Str(s) | Value::Bytes(s) => {
                return Content::Text(ObjectSummary::of(&s.object.get()));
            }
            Value::List(items) | Value::Tuple(items) => {
                container.items =
                    items.get().iter().take(MAX_SLOTS).map(|item| self.item(item)).collect();
            }
            Value::Set(table) => {
                container.items = table
                    .get()
                    .entries()
                    .take(MAX_SLOTS)
                    .map(|entry| self.item(&entry.key))
                    .collect();
            }
            Value::Dict(table) => {
                for entry in table.get().entries().take(MAX_SLOTS) {
                    container.keys.push(self.item(&entry.key));
                    container.items.push(self.item(&entry.value));
                }
            }
            _ => {}
        }
        Content::Container(container)
    }
}
