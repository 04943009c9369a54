//! One real run of a snippet, from the start of its interpreter until that interpreter exits.

use std::io::{self, IsTerminal};
use std::time::Duration;
use std::{env, fs};

use serde::Deserialize;
use serde_json::json;

use super::child::{ChildError, POLL_INTERVAL, Purpose, TIMEOUT};
use super::folder::SnippetFolder;
use super::system::{InheritedStreams, share_streams};
use super::{Interpreter, TargetOptions};
use crate::Error;
use crate::host::process::Located;
use crate::snippet::interpreter::{OutputLine, Prompt, Refusal, Snippet, SyntaxError};
use crate::snippet::reasons::RealCodecError;
use crate::snippet::trace::ObjectGraph;
use crate::text::printable;

const MAX_OUTPUT_MIB: u64 = 64;

pub struct Execution {
    pub python: Interpreter,
    folder: SnippetFolder,
    streams: InheritedStreams,
    stdin_is_terminal: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    /// The code is reading from the terminal, until `InputReceived`.
    WaitingForInput,
    InputReceived,
    Finished(Box<RunReport>),
    /// A `SyntaxError`. Its line and column count from 1.
    Invalid {
        line: usize,
        column: usize,
        message: String,
    },
}

#[derive(Deserialize)]
pub struct RunReport {
    pub values: Vec<ExpressionValue>,
    pub objects: Vec<RealObject>,
    pub raised: Vec<Raised>,
    pub graph: ObjectGraph,
    pub calls: Vec<Call>,
}

/// A value that only the prompt would print, such as the value of a bare `s.upper()` in a script.
#[derive(Deserialize)]
pub struct ExpressionValue {
    /// How many bytes had been printed before it.
    offset: usize,
    text: String,
}

#[derive(Deserialize)]
pub struct RealObject {
    pub names: Vec<String>,
    pub is_bytes: bool,
    pub located: Located,
}

#[derive(Deserialize)]
pub struct Raised {
    pub class: String,
    pub message: String,
    pub line: Option<usize>,
    pub codec: Option<RealCodecError>,
}

/// The variables and objects of a function's first call, at the moment that it returns.
#[derive(Deserialize)]
pub struct Call {
    pub function: String,
    pub line: usize,
    pub graph: ObjectGraph,
}

impl Execution {
    pub fn start(options: &TargetOptions, snippet: &Snippet) -> Result<Execution, Error> {
        let folder = SnippetFolder::new().map_err(folder_error)?;
        fs::write(folder.program(), format!("{}\n", snippet.source.text)).map_err(folder_error)?;
        fs::write(folder.input(), snippet.inputs.join("\n") + "\n").map_err(folder_error)?;
        let streams = share_streams();
        let stdin_is_terminal = io::stdin().is_terminal();
        let purpose = Purpose::Code { stdin_is_terminal };
        let python = Interpreter::start_for(purpose, options)?;
        Ok(Execution { python, folder, streams, stdin_is_terminal })
    }

    /// Runs the code. Its objects stay in memory until `finish`.
    pub fn run(&mut self, snippet: &Snippet) -> Result<RunReport, Error> {
        let source = &snippet.source;
        let session = source.session.as_ref();
        let inputs = session.iter().flat_map(|session| &session.inputs);
        self.python.child.send(json!({
            "code": source.text,
            "as": snippet.mode.name(),
            "prompts": inputs.map(|input| input.line).collect::<Vec<_>>(),
            "is_ipython": session.is_some_and(|session| session.prompt == Prompt::IPython),
            "file": self.folder.program().to_string_lossy(),
            "output": self.folder.output().to_string_lossy(),
            "streams": self.streams,
            "stdin_is_terminal": self.stdin_is_terminal && snippet.inputs.is_empty(),
            "input": (!snippet.inputs.is_empty()).then(|| self.folder.input().to_string_lossy().into_owned()),
            "has_safe_path": env::var_os("PYTHONSAFEPATH").is_some_and(|it| !it.is_empty()),
        }));
        // None while the code waits for the user to type.
        let mut running_time = Some(Duration::ZERO);
        loop {
            match self.python.child.receive_within(POLL_INTERVAL) {
                Ok(Reply::WaitingForInput) => running_time = None,
                Ok(Reply::InputReceived) => running_time = Some(Duration::ZERO),
                Ok(Reply::Finished(report)) => return Ok(*report),
                Ok(Reply::Invalid { line, column, message }) => {
                    let refusal = Refusal::Syntax(SyntaxError::new(printable(&message)));
                    return Err(source.refuse(source.place(line, column), refusal));
                }
                Err(ChildError::Timeout) => {
                    running_time = running_time.map(|time| time + POLL_INTERVAL);
                    self.check_limits(running_time)?;
                }
                Err(error) => return Err(self.user_code_error(error)),
            }
        }
    }

    /// Waits for the interpreter to exit, and returns all output, including that printed at
    /// shutdown.
    pub fn finish(mut self, values: Vec<ExpressionValue>) -> Result<Vec<OutputLine>, Error> {
        let mut running_time = Duration::ZERO;
        while !self.python.child.exits_within(POLL_INTERVAL) {
            running_time += POLL_INTERVAL;
            self.check_limits(Some(running_time))?;
        }
        self.check_limits(None)?;
        let printed = fs::read(self.folder.output()).map_err(folder_error)?;
        Ok(interleave(&printed, values))
    }

    fn check_limits(&self, running_time: Option<Duration>) -> Result<(), Error> {
        let excess = if self.folder.output_size() > MAX_OUTPUT_MIB << 20 {
            format!("printed more than {MAX_OUTPUT_MIB} MiB, which is too much to show")
        } else if running_time.is_some_and(|time| time > TIMEOUT) {
            format!("ran too long, and was stopped after {} seconds", TIMEOUT.as_secs())
        } else {
            return Ok(());
        };
        Err(Error::Interpreter(format!("your code {excess}")))
    }

    /// The interpreter has replied before, so the user's code must have caused this failure.
    fn user_code_error(&self, error: ChildError) -> Error {
        Error::Interpreter(match error {
            ChildError::Exited { status: Some(status), .. } if status.code().is_none() => {
                format!("your code crashed the interpreter ({status})")
            }
            ChildError::Exited { status: Some(status), .. } => {
                format!("your code made the interpreter exit ({status})")
            }
            ChildError::Exited { status: None, .. } => {
                "the interpreter exited unexpectedly or closed its pipe while it ran your code"
                    .into()
            }
            other => format!("your code disrupted the connection to {}: {other}", self.python.name),
        })
    }
}

/// Merges the printed lines and the values. A value follows every line that started before it.
fn interleave(printed: &[u8], values: Vec<ExpressionValue>) -> Vec<OutputLine> {
    let lines_of = |value: ExpressionValue| -> Vec<OutputLine> {
        let marked = |line| OutputLine { is_value: true, ..OutputLine::of_text(line) };
        value.text.split('\n').map(marked).collect()
    };
    let mut values = values.into_iter().peekable();
    let mut output = Vec::new();
    let mut offset = 0;
    for line in printed.split_inclusive(|byte| *byte == b'\n') {
        while let Some(value) = values.next_if(|value| value.offset <= offset) {
            output.extend(lines_of(value));
        }
        offset += line.len();
        let windows_line = line.strip_suffix(b"\r\n").filter(|_| cfg!(windows));
        let line = windows_line.or(line.strip_suffix(b"\n")).unwrap_or(line);
        output.push(OutputLine::of_text(&String::from_utf8_lossy(line)));
    }
    output.extend(values.flat_map(lines_of));
    output
}

fn folder_error(error: io::Error) -> Error {
    Error::Interpreter(format!(
        "cannot store your code and its output in a temporary folder: {error}"
    ))
}
