//! The standard input of a run.

use super::halt::{Refusal, Result};

/// The lines that `input()` has not read yet.
pub struct InputState<'a> {
    unread: std::slice::Iter<'a, String>,
}

impl<'a> InputState<'a> {
    pub fn new(lines: &'a [String]) -> InputState<'a> {
        InputState { unread: lines.iter() }
    }

    /// Returns the next line. The run stops if no line is left.
    pub fn read_line(&mut self) -> Result<&'a str> {
        match self.unread.next() {
            Some(line) => Ok(line),
            None => Err(Refusal::NoInput.into()),
        }
    }
}
