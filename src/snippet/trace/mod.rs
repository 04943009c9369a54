//! Listeners for the events of a snippet. Each collects one kind of plain data, which `report`
//! turns into text. The size of that data is bounded, however many iterations a loop has.

mod changes;
mod cost;
mod graph;
mod graph_recorder;
mod growth;
mod notes;
mod steps;

pub use changes::Changes;
pub use cost::{Cost, CostCounter, Costs, Site, Work};
pub use graph::{Container, Content, Item, ObjectGraph, ObjectSummary};
pub use graph_recorder::{Call, GraphRecorder, NamedObject};
pub use growth::{Growth, LoopHistory};
pub use notes::{CountedNote, NewString, Note, StatementTrace};
pub use steps::{LineStep, LineTrace, StepException};
