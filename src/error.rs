//! What can be wrong with a request, and what CPython itself can raise.

use std::fmt;

use crate::text::MAX_LENGTH;
use crate::words::commas;

/// A request that has no answer. The message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A version or platform is unknown, or the two don't exist together.
    #[error("{0}")]
    Target(String),
    /// The input is not what it should be: a bad escape, undecodable bytes, a bad step.
    #[error("{0}")]
    Input(String),
    /// The target lacks something that was asked for, such as `wstr` from 3.12.
    #[error("{0}")]
    Unsupported(String),
    /// The string has more than [`MAX_LENGTH`] characters.
    #[error(
        "the string has more than {} characters, which is the limit. Try a shorter one",
        commas(MAX_LENGTH)
    )]
    TooLong,
    /// A real interpreter could not be started or gave no answer.
    #[error("{0}")]
    Interpreter(String),
}

impl Error {
    /// The same error, saying where in a file it lies.
    pub(crate) fn on_line(self, line: u64) -> Error {
        Error::Input(format!("line {line}: {self}"))
    }
}

/// An exception that CPython would raise. That is an answer, so it is not an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exception {
    /// The class, such as `SystemError`.
    pub class: String,
    /// `str(exception)`, which may be empty.
    pub message: String,
}

impl Exception {
    pub(crate) fn new(class: &str, message: impl Into<String>) -> Exception {
        Exception { class: class.into(), message: message.into() }
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.message.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.class, self.message)
    }
}
