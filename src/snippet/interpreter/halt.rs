//! The two ways in which a run stops early: Python raises an exception, or the model refuses to
//! continue.
//!
//! Neither has a location. The location is the `span` of the `Vm`, which stays at the failed
//! operation.

use super::source::SyntaxError;
use super::value::Value;
use crate::cpython::OperationError;
use crate::{Error, Exception};

pub type Result<T> = std::result::Result<T, Halt>;

#[derive(Debug)]
pub enum Halt {
    Raised(Box<Raised>),
    Refused(Box<Refusal>),
}

#[derive(Clone, Debug)]
pub struct Raised {
    pub exception: Exception,
    /// The value that the program gave as the message, as in `assert x, message`.
    pub message: Option<Value>,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
}

#[derive(Debug)]
pub enum Refusal {
    /// Python would reject the source.
    Syntax(SyntaxError),
    /// The name of something outside the modelled subset.
    Unmodelled(String),
    /// The name of the limit that was reached.
    Limit(String),
    /// A limit was reached in a `while` loop that only an exception can end. These are the
    /// variables of its condition.
    InfiniteLoop(Vec<String>),
    /// This limit was reached in a `while` loop that did most of the work of the run.
    LongLoop(String),
    /// This limit was reached in a `for` loop over a list that grew during the loop.
    GrowingList(String),
    /// A call would exceed `MAX_CALLS`.
    Recursion,
    /// `input` has no line left to read.
    NoInput,
    /// A string would have more characters than the model holds.
    TooLong,
    /// A built-in function was called with arguments that are not modelled.
    Arguments,
    /// An operation needs a value that differs from run to run.
    UnknownOperand,
    /// What runs next depends on such a value.
    UnknownBranch,
}

pub fn raise(class: &str, message: impl Into<String>) -> Halt {
    Exception::new(class, message).into()
}

pub fn type_error(message: impl Into<String>) -> Halt {
    raise("TypeError", message)
}

pub fn value_error(message: impl Into<String>) -> Halt {
    raise("ValueError", message)
}

/// An exception for an undefined name, with the closest defined name as a suggestion.
pub fn with_suggestion<'a>(
    exception: Exception,
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Halt {
    let suggestion = closest_name(name, candidates).map(String::from);
    Halt::Raised(Box::new(Raised { exception, message: None, suggestion }))
}

/// The closest candidate that differs in at most a third of its letters, ignoring case.
pub fn closest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MAX_NAME_LENGTH: usize = 40;
    if name.len() > MAX_NAME_LENGTH {
        return None;
    }
    let lower = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    let others = candidates.into_iter().filter(|it| *it != name && it.len() <= MAX_NAME_LENGTH);
    others
        .min_by_key(|other| distance(other))
        .filter(|it| 3 * distance(it) <= name.len().max(it.len()))
}

pub fn unmodelled(what: impl Into<String>) -> Halt {
    Refusal::Unmodelled(what.into()).into()
}

pub fn syntax_error(message: impl Into<String>) -> Halt {
    Refusal::Syntax(SyntaxError::new(message)).into()
}

impl Halt {
    /// Replaces an exception by a refusal. Use it where the order of a set decides what is raised.
    pub fn in_unknown_order(self) -> Halt {
        match self {
            Halt::Raised(_) => Refusal::UnknownBranch.into(),
            refused => refused,
        }
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Halt {
        Halt::Refused(Box::new(refusal))
    }
}

impl From<Exception> for Halt {
    fn from(exception: Exception) -> Halt {
        Halt::Raised(Box::new(Raised { exception, message: None, suggestion: None }))
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        match error {
            Error::TooLong => Refusal::TooLong.into(),
            other => unmodelled(other.to_string()),
        }
    }
}

impl From<OperationError> for Halt {
    fn from(error: OperationError) -> Halt {
        match error {
            OperationError::Raised(exception) => exception.into(),
            OperationError::Refused(error) => error.into(),
        }
    }
}
