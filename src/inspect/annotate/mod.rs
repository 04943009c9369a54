//! Facts about a string's text that are not in its header, such as its widest character and its
//! other forms.

mod facts;
mod forms;
pub mod mojibake;
pub mod remarks;

pub use facts::Facts;
pub use forms::{Forms, Normal, Utf};
