//! From a result to the text that a user reads.
//!
//! A [`view`] says what to show, a [`report`] chooses the sentences, tables and figures, and
//! [`render`] formats them. [`answer`] takes a request from a shell through all three.

pub(crate) mod answer;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod view;
