//! Every test that runs the command or the public library.

mod common;
mod live;
mod recorded;
