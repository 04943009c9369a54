//! `-c`: a short Python program, run on the model of CPython.
//!
//! The [`interpreter`] runs the program and emits events. [`trace`] and [`reasons`] handle the
//! events, and a [`run`] holds their results.

pub(crate) mod interpreter;
pub(crate) mod reasons;
pub(crate) mod run;
pub(crate) mod trace;
