//! `-c`: a short Python program, run on the model of CPython.
//!
//! The [`interpreter`] runs the program and emits events. [`trace`] and [`reasons`] read the
//! events, and a [`run`] holds what they found.

pub(crate) mod interpreter;
pub(crate) mod reasons;
pub(crate) mod run;
pub(crate) mod trace;
