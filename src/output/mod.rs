//! Turns a result into the text that a user reads.
//!
//! A [`view`] says what to show, a [`report`] chooses the sentences, tables and figures, and
//! [`render`] formats them. [`answer`] runs all three for a request from a front end.

pub(crate) mod answer;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod view;
