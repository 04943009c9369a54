//! The annotated map: what each byte of an object is and means, read back from the bytes.

mod facts;
mod fields;
mod forms;
mod rows;

pub use facts::Facts;
pub use fields::Reading;
pub use forms::{Forms, Normal, Utf};
pub use rows::{
    BYTES_DATA_MEANING, Bits, Byte, Cells, DATA_MEANING, FOLD_ABOVE, Role, Row, TERMINATOR_MEANING,
    characters, rows,
};
