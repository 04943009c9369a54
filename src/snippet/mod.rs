//! A few lines of Python, run on the model. It is a model of strings, and not a Python.
//!
//! `source`, `lexer` and `parser` make a tree of the text. `compiler` does to it what CPython's
//! compiler does to constants, and `machine` runs it by calls on `cpython`.

mod budget;
mod builtins;
mod compiler;
mod grammar;
mod identity;
mod journal;
mod lexer;
mod literal;
mod machine;
mod operators;
mod parser;
mod run;
mod source;
mod syntax;
mod value;

use std::str::FromStr;

pub(crate) use identity::{Answer, Reason};
pub use journal::Work;
pub(crate) use journal::{Deed, Did, Glimpse, Passage};
pub(crate) use machine::MAX_SCENES;
pub(crate) use run::Named;
pub use run::Run;
pub(crate) use source::{Flaw, MAX_SOURCE, Place, Source};

use crate::Error;
use crate::cpython::{CPython, Stop};
use crate::inspection::Inspection;
use crate::target::{Target, Version};
use crate::text::quote;
use machine::Machine;

/// Python source, and how it is to be compiled. Nothing in it is ever really run.
///
/// ```
/// use pystr_inspect::{Mode, Snippet, Target};
///
/// let snippet = Snippet::new("a = 'hi!'\nb = 'hi!'\nprint(a is b)")?;
/// assert_eq!(snippet.run(Target::default())?.printed(), [Some("True".into())]);
/// assert_eq!(snippet.mode(Mode::Repl).run(Target::default())?.printed(), [Some("False".into())]);
/// # Ok::<(), pystr_inspect::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snippet {
    pub(crate) source: Source,
    pub(crate) mode: Mode,
    pub(crate) hash_seed: Option<u32>,
    pub(crate) explains: bool,
}

/// How a snippet is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// As one file.
    #[default]
    Script,
    /// Line by line, as at the prompt.
    Repl,
    /// As the body of a function that has warmed up.
    Function,
}

impl Mode {
    pub(crate) fn name(self) -> &'static str {
        ["script", "repl", "function"][self as usize]
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Mode, Error> {
        let all = [Mode::Script, Mode::Repl, Mode::Function];
        all.into_iter().find(|mode| typed.eq_ignore_ascii_case(mode.name())).ok_or_else(|| {
            let valid = all.map(Mode::name).join(", ");
            Error::Input(format!(
                "{} is no way to run a snippet. Choose from {valid}",
                quote(typed)
            ))
        })
    }
}

impl Snippet {
    /// Takes code as it is pasted: with `>>>` prompts, CRLF or a common indent.
    pub fn new(code: &str) -> Result<Snippet, Error> {
        Ok(Snippet {
            source: Source::tidy(code)?,
            mode: Mode::Script,
            hash_seed: None,
            explains: false,
        })
    }

    /// The default is a script.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Snippet {
        Snippet { mode, ..self }
    }

    /// Hashes as under `PYTHONHASHSEED=seed`. Without one, a printed hash is unknown.
    #[must_use]
    pub fn hash_seed(self, seed: u32) -> Snippet {
        Snippet { hash_seed: Some(seed), ..self }
    }

    /// Adds what each line did to the answer.
    #[must_use]
    pub fn explain(self) -> Snippet {
        Snippet { explains: true, ..self }
    }

    /// What `target` would do with it. If CPython would raise, that is in the result.
    ///
    /// Code beyond the modelled subset is [`Error::Unsupported`].
    pub fn run(&self, target: Target) -> Result<Run, Error> {
        Snippet::check_target(target)?;
        let lines = parser::parse(&self.source.text).map_err(|flaw| self.source.point_at(flaw))?;
        let ends_shown = lines.last().and_then(|line| line.last());
        let ends_shown = ends_shown.is_some_and(|last| last.shows_a_value());

        let mut machine =
            Machine::new(self, CPython::new(target, self.hash_seed.unwrap_or(0), None));
        let (done, at) = (machine.run(lines), machine.at.start);
        let exception = match done {
            Ok(()) => None,
            Err(Stop::Raised(exception)) => Some((exception, Some(self.source.line(at)))),
            Err(Stop::Refused(Error::Unsupported(what))) => {
                return Err(self.source.point_at(Flaw::Beyond(at, what)));
            }
            Err(Stop::Refused(error)) => {
                return Err(self.source.point_at(Flaw::Limit(at, error.to_string())));
            }
        };

        let mut objects = machine.objects();
        let shown = machine.shown.as_ref().and_then(|value| value.object()).filter(|_| ends_shown);
        let unnamed = shown.filter(|s| !objects.iter().any(|(named, _)| named.is(s)));
        objects.extend(unnamed.map(|s| (s, Vec::new())));
        let objects = objects
            .into_iter()
            .map(|(s, names)| Named { names, inspection: Inspection::of(s.read()) });
        Ok(Run {
            objects: objects.collect(),
            exception,
            printed: machine.printed,
            values: machine.values,
            work: Some(machine.work),
            passages: machine.passages,
            ..Run::new(self, target)
        })
    }

    pub(crate) fn check_target(target: Target) -> Result<(), Error> {
        if target.rules.has_modelled_compiler {
            return Ok(());
        }
        let last = Version::newest(|rules| !rules.has_modelled_compiler);
        Err(Error::Unsupported(format!(
            "snippets are not modelled for {last} or older. Choose a newer release"
        )))
    }
}
