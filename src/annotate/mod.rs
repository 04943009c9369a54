//! Figures about a string's text that its header doesn't hold: its widest character, and its forms.

mod facts;
mod forms;

pub use facts::Facts;
pub use forms::{Forms, Normal, Utf};
