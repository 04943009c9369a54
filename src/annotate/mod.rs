//! The annotated map: what each byte of an object is and means, read back from the bytes.

mod changes;
mod fields;
mod rows;

pub use changes::{Change, Snapshot};
pub use fields::Reading;
pub use rows::{Cells, Fold, Role, Row, rows};
