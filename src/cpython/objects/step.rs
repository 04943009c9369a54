//! The operations that can be applied to a string after it is created.

use std::fmt;
use std::str::FromStr;

use super::{CPython, Event, OperationError, StepResult};
use crate::Error;
use crate::cpython::memory::{BlockName, Ref};
use crate::cpython::targets::CFunction;
use crate::text::{Text, preview, quote};

/// Something done to a string.
///
/// It parses from `hash`, `intern`, `utf8`, `wstr`, `ready`, `append=TEXT` or `free`.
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
    /// `s += text`, on a local variable, after the interpreter has specialised the instruction.
    Append(Text),
    /// `del s`, which drops the last reference. No step can follow it.
    Free,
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
            Step::Free => "free",
        }
    }

    /// Whether a legacy string is made ready before it.
    pub(crate) fn needs_ready(&self) -> bool {
        !matches!(self, Step::Wstr | Step::Ready | Step::Free)
    }

    /// `has_escapes` applies to the text after `append=`.
    pub(crate) fn read(typed: &str, has_escapes: bool) -> Result<Step, Error> {
        let (name, text) = typed.split_once('=').map_or((typed, None), |(a, b)| (a, Some(b)));
        match (name.to_ascii_lowercase().as_str(), text) {
            ("hash", None) => Ok(Step::Hash),
            ("intern", None) => Ok(Step::Intern),
            ("utf8" | "utf-8", None) => Ok(Step::Utf8),
            ("wstr", None) => Ok(Step::Wstr),
            ("ready", None) => Ok(Step::Ready),
            ("free", None) => Ok(Step::Free),
            ("append", Some(text)) => Ok(Step::Append(Text::read(text, has_escapes)?)),
            _ => Err(Error::Input(format!(
                "{} is not a step. Choose from hash, intern, utf8, wstr, ready, append=TEXT or free",
                quote(typed)
            ))),
        }
    }
}

impl FromStr for Step {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Step, Error> {
        Step::read(typed, false)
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

impl CPython<'_> {
    /// Applies `step` to the string that a variable holds.
    pub fn apply(&mut self, variable: &mut Ref, step: &Step) -> Result<StepResult, OperationError> {
        if !variable.get().is_ready() && step.needs_ready() {
            let readied = self.make_ready(&mut variable.edit());
            self.emit_write(&mut variable.edit(), Event::ReadiedFirst(readied));
        }
        let is_ready = variable.get().is_ready();
        let outcome = match step {
            Step::Hash => self.hash_step(variable),
            Step::Intern => StepResult::Interned(self.intern(variable)?),
            Step::Utf8 => self.as_utf8(&mut variable.edit())?,
            Step::Wstr => self.as_wstr(&mut variable.edit()),
            Step::Ready if is_ready => StepResult::ReadyAlready,
            Step::Ready => self.make_ready(&mut variable.edit()),
            Step::Append(tail) => self.append(variable, tail.code_points())?,
            Step::Free => StepResult::Released(self.release(variable)),
        };
        self.emit_write(&mut variable.edit(), Event::Then(step.clone(), outcome.clone()));
        Ok(outcome)
    }

    fn append(&mut self, variable: &mut Ref, tail: &[u32]) -> Result<StepResult, OperationError> {
        let caches: Vec<_> = variable.get().owned_blocks().collect();
        let tail = self.untraced(|python| python.str_from(tail))?;
        // The variable releases its reference during the call. Otherwise no string could be
        // resized.
        let left = std::mem::replace(variable, tail.clone());
        let may_resize = self.target.rules.appends_in_place;
        self.function = if may_resize { CFunction::Append } else { CFunction::Concat };
        let how;
        (*variable, how) = self.add(left, &tail, may_resize)?;

        let s = variable.get();
        let is_lost = |block| block != BlockName::Data && s.block(block).is_none();
        let lost = caches.into_iter().filter(|(_, block)| is_lost(*block));
        Ok(StepResult::Appended {
            how,
            lost: lost.map(|(pointer, _)| pointer).collect(),
            has_stale_wstr: s.block(BlockName::Wstr).is_some(),
        })
    }
}
