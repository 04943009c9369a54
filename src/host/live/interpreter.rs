//! A real CPython that runs the probe: its target, and the requests that it accepts.

use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::TargetOptions;
use super::child::{Child, Purpose};
use crate::Error;
use crate::cpython::targets::Target;
use crate::cpython::{Step, needs_escapes};
use crate::host::process::{Description, Located, Process};
use crate::inspect::recipe::{Recipe, Start};
use crate::inspect::verdict::Verdict;
use crate::text::{Text, printable, quote};

pub struct Interpreter {
    pub(super) name: String,
    pub(super) child: Child,
    pub target: Target,
    pub release: String,
    /// The ways in which the interpreter differs from `target`, the nearest modelled target.
    pub notes: Vec<String>,
    pub ignores_seed: bool,
    /// Whether it uses the default allocator of its target.
    pub has_default_allocator: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Built(Located),
    /// The exception's class and message.
    Raised(String, String),
}

impl Interpreter {
    /// Starts the first program that matches the options, for building strings.
    pub fn start(options: &TargetOptions) -> Result<Interpreter, Error> {
        Interpreter::start_for(Purpose::Strings, options)
    }

    pub(super) fn start_for(
        purpose: Purpose,
        options: &TargetOptions,
    ) -> Result<Interpreter, Error> {
        let mut missing = Vec::new();
        let mut mismatches = Vec::new();
        for program in options.programs() {
            let name = quote(&program.to_string_lossy());
            let mut child = match Child::start(&program, options.hash_seed, purpose) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    missing.push(name);
                    continue;
                }
                Err(_) if Path::new(&program).is_dir() => {
                    return Err(failure(&name, "it is a directory"));
                }
                started => started.map_err(|error| failure(&name, error))?,
            };
            let description: Description = match child.receive() {
                // The failure of a fallback, such as Python 2, must not hide the first mismatch.
                Err(_) if !mismatches.is_empty() => continue,
                received => received.map_err(|why| failure(&name, why))?,
            };
            let (target, notes) = description.target().map_err(|why| failure(&name, why))?;
            let release = printable(&description.release);
            if let Some(mismatch) = options.mismatch(&release, description.version(), target) {
                mismatches.push(format!("{name} {mismatch}"));
                continue;
            }
            let Description { ignores_seed, has_default_allocator, .. } = description;
            return Ok(Interpreter {
                name,
                child,
                target,
                release,
                notes,
                ignores_seed,
                has_default_allocator,
            });
        }
        let missing = missing.join(" or ");
        let Some(mismatch) = mismatches.first() else {
            return Err(failure(&missing, "no such program was found"));
        };
        let not_found =
            if missing.is_empty() { missing } else { format!("no {missing} was found, and ") };
        Err(Error::Interpreter(format!(
            "--live found no matching interpreter: {not_found}{mismatch}. Name one with --live=PYTHON, or \
             remove the options that choose a target"
        )))
    }

    /// Builds the string of `recipe` in the interpreter. The result stays in memory until the next
    /// call.
    pub fn build(&mut self, recipe: &Recipe) -> Result<Reply, Error> {
        let big_endian = self.target.machine().big_endian;
        let native = if big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
        let to_hex = |text: &Text| {
            hex::encode(text.code_points().iter().copied().flat_map(native).collect::<Vec<_>>())
        };
        let steps = recipe.steps.iter().map(|step| match step {
            Step::Append(tail) => (step.name(), to_hex(tail)),
            _ => (step.name(), String::new()),
        });
        let steps: Vec<_> = steps.collect();
        self.request(match &recipe.start {
            Start::Text(text, origin) => {
                let escapes = needs_escapes(text.code_points());
                let text = to_hex(text);
                json!({"origin": origin.name(), "text": text, "escapes": escapes, "steps": steps})
            }
            Start::New { size, maxchar, text } => {
                let text = text.as_ref().map(to_hex).unwrap_or_default();
                json!({"origin": "new", "call": [size.to_string(), maxchar], "text": text, "steps": steps})
            }
        })
    }

    /// Frees the string that was built, and reads these bytes before its block can be reused.
    pub fn free(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        self.request_bytes(json!({"free": [address, size]}), size)
    }

    fn request_bytes(&mut self, request: serde_json::Value, size: usize) -> Result<Vec<u8>, Error> {
        let reply: String = self.request(request)?;
        let bytes = hex::decode(reply).ok().filter(|bytes| bytes.len() == size);
        bytes.ok_or_else(|| failure(&self.name, "its reply does not contain the requested bytes"))
    }

    pub fn empty_verdict(&self) -> Verdict {
        Verdict { release: self.release.clone(), notes: self.notes.clone(), ..Verdict::default() }
    }

    fn request<T: DeserializeOwned>(&mut self, request: serde_json::Value) -> Result<T, Error> {
        self.child.send(request);
        self.child.receive().map_err(|why| failure(&self.name, why))
    }
}

impl Process for Interpreter {
    fn peek(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        self.request_bytes(json!({"peek": [address, size]}), size)
    }
}

fn failure(name: &str, why: impl std::fmt::Display) -> Error {
    Error::Interpreter(format!(
        "cannot use {name} for --live: {why}. Name a CPython 3.3 or later with --live=PYTHON"
    ))
}
