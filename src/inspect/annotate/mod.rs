//! Figures about a string's text that its header doesn't hold: its widest character, its forms,
//! and what is odd about it.

mod facts;
mod forms;
pub mod remarks;

pub use facts::Facts;
pub use forms::{Forms, Normal, Utf};
