//! All input and output that needs the operating system: files, child interpreters and signals.

pub mod dump;
pub mod input;
pub mod live;
pub mod process;
#[cfg(unix)]
pub mod signals;
pub mod survey;
