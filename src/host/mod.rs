//! The outside: files, their encodings, and child interpreters.

pub mod dump;
pub mod input;
pub mod live;
pub mod process;
pub mod survey;
