//! An interpreter for the subset of Python that is needed to show how strings behave.
//!
//! | Part | Job |
//! |---|---|
//! | `source`, `paste` | extract the code from pasted text |
//! | `compile`, `syntax` | compile source to a typed tree, and create and intern its constants |
//! | `program` | runs that tree as a file, at the prompt or as a function |
//! | `eval` | evaluates statements, expressions, operators and calls |
//! | `library` | the built-in functions, and the methods of `str` and the other types |
//! | `vm`, `value`, `frames`, `interning`, `input`, `output` | the state of a run |
//! | `limits`, `halt` | how a run stops early |
//! | `event` | the events that `trace` and `reasons` listen to |

mod compile;
mod eval;
pub(crate) mod event;
mod frames;
mod halt;
mod input;
mod interning;
mod library;
mod limits;
mod output;
mod paste;
mod program;
mod source;
pub(crate) mod syntax;
pub(crate) mod value;
mod variables;
mod vm;

use std::str::FromStr;

pub(crate) use halt::Refusal;
pub(crate) use library::float_repr;
pub(crate) use limits::{MAX_SOURCE, MAX_WORK};
pub(crate) use output::{OutputLine, OutputMark};
pub(crate) use paste::Prompt;
pub(crate) use program::{RunResult, Stop, StopCause, Uncaught, execute};
pub(crate) use source::{Source, SyntaxError};

use ruff_python_parser::parse_unchecked;
use ruff_text_size::Ranged;

use crate::Error;
use crate::cpython::targets::{Target, Version};
use crate::text::quote;

/// Python source code, and how to compile it. `run` uses only the model, never a real interpreter.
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
    /// The lines that `input()` reads.
    pub(crate) inputs: Vec<String>,
    /// The process ends after this run, so no time is spent on freeing the program's objects.
    pub(crate) is_last_run: bool,
}

/// How a snippet is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// As one file.
    #[default]
    Script,
    /// One input at a time, as at the interactive prompt.
    Repl,
    /// As the body of a function that the interpreter has specialised.
    Function,
    /// As one cell of a notebook: each statement is compiled separately, and only the last value is
    /// shown.
    Cell,
}

impl Mode {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Mode::Script => "script",
            Mode::Repl => "repl",
            Mode::Function => "function",
            Mode::Cell => "cell",
        }
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Mode, Error> {
        let all = [Mode::Script, Mode::Repl, Mode::Function, Mode::Cell];
        all.into_iter().find(|mode| text.eq_ignore_ascii_case(mode.name())).ok_or_else(|| {
            let valid = all.map(Mode::name).join(", ");
            Error::Input(format!(
                "{} is not a way to run a snippet. Choose from {valid}",
                quote(text)
            ))
        })
    }
}

impl Snippet {
    /// Accepts pasted code, which may have `>>>` prompts, CRLF or a common indent.
    pub fn new(code: &str) -> Result<Snippet, Error> {
        let source = Source::from_paste(code)?;
        let mode = source.default_mode();
        Ok(Snippet {
            source,
            mode,
            hash_seed: None,
            explains: false,
            inputs: Vec::new(),
            is_last_run: false,
        })
    }

    /// The default is `Script`, or `Repl` for code that was pasted with its prompts.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Snippet {
        Snippet { mode, ..self }
    }

    /// Hashes as under `PYTHONHASHSEED=seed`. Without one, a printed hash is unknown.
    #[must_use]
    pub fn hash_seed(self, seed: u32) -> Snippet {
        Snippet { hash_seed: Some(seed), ..self }
    }

    /// Adds a line for `input()` to read, or several if the text has line breaks.
    #[must_use]
    pub fn input(mut self, text: &str) -> Snippet {
        self.inputs.extend(text.split('\n').map(String::from));
        self
    }

    /// Makes the run record what each line did.
    #[must_use]
    pub fn explain(self) -> Snippet {
        Snippet { explains: true, ..self }
    }

    /// Whether the code asks for an identity or a size. This depends only on its tokens, so it also
    /// works for code that only a real interpreter can run.
    pub(crate) fn asks_about_memory(&self) -> bool {
        let text = &self.source.text;
        let tokens: Vec<&str> = limits::on_a_large_stack(|| {
            let parsed = parse_unchecked(text, ruff_python_parser::Mode::Module.into());
            parsed.tokens().iter().map(|token| &text[token.range()]).collect()
        });
        let is_about_memory = |at: usize| match tokens[at..] {
            ["is", "None", ..] | ["is", "not", "None", ..] => false,
            ["is" | "getsizeof" | "__sizeof__" | "intern" | "getrefcount", ..]
            | ["id", "(", ..] => true,
            _ => false,
        };
        (0..tokens.len()).any(is_about_memory)
    }

    pub(crate) fn is_at_prompt(&self) -> bool {
        matches!(self.mode, Mode::Repl | Mode::Cell)
    }

    pub(crate) fn is_in_ipython(&self) -> bool {
        let prompt = self.source.session.as_ref().map(|session| session.prompt);
        self.mode == Mode::Cell || self.mode == Mode::Repl && prompt == Some(Prompt::IPython)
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
