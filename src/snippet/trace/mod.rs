//! Readers of a snippet's events, each of which keeps one kind of plain data for `report` to word.
//! None of it grows with the turns of a loop.

mod changes;
mod cost;
mod growth;
mod notes;
mod pictures;
mod scene;
mod walk;

pub use changes::Changes;
pub use cost::{Cost, Costs, Counter, Site, Work};
pub use growth::{Growth, Loop};
pub use notes::{CountedNote, Note, Statements};
pub use pictures::{Call, NamedObject, Pictures};
pub use scene::{Container, Content, Item, ObjectSummary, Scene};
pub use walk::{LineStep, LineTrace, StepException};
