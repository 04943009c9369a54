//! Listeners for the events of a snippet. Each collects one kind of plain data, which `report`
//! turns into text. The size of that data does not grow with the iterations of a loop.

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
