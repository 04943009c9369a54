//! The errors of this crate, and the exceptions that CPython raises.

use std::fmt;

/// The maximum number of characters in one string.
pub const MAX_LENGTH: usize = 16_777_216;

/// A request that cannot be answered. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A version or platform is unknown, or the two don't exist together.
    #[error("{0}")]
    Target(String),
    /// The input is invalid: a bad escape, undecodable bytes or an unknown step.
    #[error("{0}")]
    Input(String),
    /// The target lacks something that was asked for, such as `wstr` from 3.12.
    #[error("{0}")]
    Unsupported(String),
    /// The string has more than [`MAX_LENGTH`] characters.
    #[error("the string has more than 16,777,216 characters, which is the limit")]
    TooLong,
    /// A real interpreter could not be started or gave no answer.
    #[error("{0}")]
    Interpreter(String),
}

impl Error {
    /// The same error, followed by what to do about it. Only a front end knows its own options.
    #[must_use]
    pub fn advise(self, advice: &str) -> Error {
        let message = format!("{self}. {advice}");
        self.with_message(message)
    }

    /// The same error with one more line under it.
    pub(crate) fn and_line(self, line: &str) -> Error {
        let message = format!("{self}\n{line}");
        self.with_message(message)
    }

    fn with_message(self, message: String) -> Error {
        match self {
            Error::Target(_) => Error::Target(message),
            Error::Input(_) | Error::TooLong => Error::Input(message),
            Error::Unsupported(_) => Error::Unsupported(message),
            Error::Interpreter(_) => Error::Interpreter(message),
        }
    }
}

/// An exception that CPython would raise. It is a valid result, so it is not an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exception {
    /// The class, such as `SystemError`.
    pub class: String,
    /// `str(exception)`, which may be empty.
    pub message: String,
    /// Part of the message depends on the process, and is shown as a placeholder in angle brackets.
    pub(crate) has_placeholder: bool,
}

impl Exception {
    pub(crate) fn new(class: &str, message: impl Into<String>) -> Exception {
        Exception { class: class.into(), message: message.into(), has_placeholder: false }
    }

    pub(crate) fn with_placeholder(class: &str, message: String) -> Exception {
        Exception { has_placeholder: true, ..Exception::new(class, message) }
    }

    /// Whether a real interpreter's exception matches this one, as far as its message is known.
    pub(crate) fn could_be(&self, real: &Exception) -> bool {
        let are_about_syntax = self.is_about_syntax() && real.is_about_syntax();
        self == real || are_about_syntax || self.has_placeholder && self.class == real.class
    }

    /// For these classes the message comes from the model's parser, so it differs from Python's.
    pub(crate) fn is_about_syntax(&self) -> bool {
        matches!(&*self.class, "SyntaxError" | "IndentationError" | "TabError")
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.message.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.class, self.message)
    }
}
