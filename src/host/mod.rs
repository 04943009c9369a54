//! The outside: files, their encodings, and child interpreters.

pub mod dump;
pub mod input;
pub mod live;
pub mod process;
#[cfg(unix)]
pub mod signals;
pub mod survey;
