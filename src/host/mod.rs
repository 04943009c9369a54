//! The outside: files, their encodings, and child interpreters.

pub mod input;
pub mod live;
