//! The things that can happen to a string after it is made.

use std::fmt;
use std::str::FromStr;

use super::{CPython, Stop};
use crate::Error;
use crate::memory::StrObject;
use crate::text::{Text, preview, quote};

/// Something done to a string.
///
/// It parses from `hash`, `intern`, `utf8`, `wstr`, `ready` or `append=TEXT`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// `hash(s)`.
    Hash,
    /// `s = sys.intern(s)`.
    Intern,
    /// `PyUnicode_AsUTF8(s)`.
    Utf8,
    /// `PyUnicode_AsUnicode(s)`. Gone from 3.12.
    Wstr,
    /// `PyUnicode_READY(s)`, which only a legacy string needs.
    Ready,
    /// `s += text`, on a local variable in a function that has warmed up.
    Append(Text),
}

impl Step {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Step::Hash => "hash",
            Step::Intern => "intern",
            Step::Utf8 => "utf8",
            Step::Wstr => "wstr",
            Step::Ready => "ready",
            Step::Append(_) => "append",
        }
    }

    /// The everyday Python that does this.
    pub(crate) fn cause(&self) -> &'static str {
        match self {
            Step::Hash => "hash(s) does this, and so does using s as a dict key or in a set.",
            Step::Intern => "sys.intern(s) does this, and so does setattr with s as the name.",
            Step::Utf8 => "pickle.dumps and sqlite3 fill the UTF-8 cache; str.encode doesn't.",
            Step::Wstr => {
                "Older C extensions fill wstr. Through 3.7, so do time.strftime and \
                 ctypes.c_wchar_p."
            }
            Step::Ready => {
                "Through 3.11, almost any use of a legacy string does this, even len(s)."
            }
            Step::Append(_) => "This is s += text, on a local variable in a warmed-up function.",
        }
    }
}

impl FromStr for Step {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Step, Error> {
        let (name, text) = typed.split_once('=').map_or((typed, None), |(a, b)| (a, Some(b)));
        match (name.to_ascii_lowercase().as_str(), text) {
            ("hash", None) => Ok(Step::Hash),
            ("intern", None) => Ok(Step::Intern),
            ("utf8" | "utf-8", None) => Ok(Step::Utf8),
            ("wstr", None) => Ok(Step::Wstr),
            ("ready", None) => Ok(Step::Ready),
            ("append", Some(text)) => Ok(Step::Append(Text::new(text)?)),
            _ => Err(Error::Input(format!(
                "{} is not a step. Choose from hash, intern, utf8, wstr, ready or append=TEXT",
                quote(typed)
            ))),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Step::Append(text) => {
                write!(f, "append {}", preview(text.code_points().iter().copied(), 20))
            }
            _ => f.write_str(self.name()),
        }
    }
}

/// What a step did, in words.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub note: String,
    /// For an append that appended something: whether `s` is still the same object.
    pub in_place: Option<bool>,
}

impl From<String> for Outcome {
    fn from(note: String) -> Outcome {
        Outcome { note, in_place: None }
    }
}

impl CPython<'_> {
    pub fn apply(&mut self, s: &mut StrObject, step: &Step) -> Result<Outcome, Stop> {
        let must_ready = !s.is_ready() && !matches!(step, Step::Wstr | Step::Ready);
        if must_ready {
            let note = self.make_ready(s);
            self.did(s, ("Make it ready first", note));
        }
        let mut outcome: Outcome = match step {
            Step::Hash => self.cache_hash(s).into(),
            Step::Intern => self.intern(s)?.into(),
            Step::Utf8 => self.as_utf8(s)?.into(),
            Step::Wstr => self.as_wstr(s).into(),
            Step::Ready if !s.is_ready() => self.make_ready(s).into(),
            Step::Ready => "It is ready already, so nothing happens.".to_string().into(),
            Step::Append(tail) => self.append(s, tail.code_points())?,
        };
        self.did(s, (format!("Then {step}"), &outcome.note));
        if must_ready {
            outcome.note.insert_str(0, "The string is made ready first. ");
        }
        Ok(outcome)
    }
}
