//! Readers of a snippet's events, each of which keeps one kind of plain data for `report` to word.
//! None of it grows with the turns of a loop.

mod changes;
mod cost;
mod growth;
mod notes;
mod scene;
mod scene_recorder;
mod steps;

pub use changes::Changes;
pub use cost::{Cost, CostCounter, Costs, Site, Work};
pub use growth::{Growth, LoopHistory};
pub use notes::{CountedNote, Note, StatementTrace};
pub use scene::{Container, Content, Item, ObjectSummary, Scene};
pub use scene_recorder::{Call, NamedObject, SceneRecorder};
pub use steps::{LineStep, LineTrace, StepException};
