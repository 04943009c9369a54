//! A real CPython that runs the probe: which target it is, and what can be asked of it.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::child::Child;
use crate::Error;
use crate::cpython::Step;
use crate::layout::{Layout, Struct};
use crate::memory::{Block, BlockName, Memory, Sizes, StrObject, follow_pointers, read_header};
use crate::recipe::{Birth, Recipe};
use crate::target::{Platform, Target, Version};
use crate::text::{Text, check_length, printable, quote};
use crate::verdict::Verdict;

pub struct Interpreter {
    name: String,
    child: Child,
    pub target: Target,
    pub release: String,
    /// Where the target is only the nearest that is modelled.
    pub notes: Vec<String>,
    pub ignores_seed: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Built(Built),
    /// The exception's class and message.
    Raised(String, String),
}

#[derive(Deserialize)]
pub struct Built {
    pub address: u64,
    /// `__sizeof__` and `getsizeof`.
    pub sizes: [u64; 2],
    /// The intern table already had this text, and gave its own object.
    pub existed: bool,
}

#[derive(Deserialize)]
struct Description {
    release: String,
    minor: u8,
    patch: u8,
    free_threaded: bool,
    debug: bool,
    /// As `sysconfig` has it: `linux-x86_64`, `win-amd64`, `macosx-14.0-arm64`.
    platform: String,
    word: usize,
    wchar: usize,
    big_endian: bool,
    /// `sizeof(PyObject)`.
    head: usize,
    /// It was started with `-I` or `-E`, so its hash seed is its own.
    #[serde(default)]
    ignores_seed: bool,
}

impl Interpreter {
    /// Starts `program`, or else `python3` or `python` from the path.
    pub fn start(program: Option<&OsStr>, hash_seed: u32) -> Result<Interpreter, Error> {
        let programs =
            program.map_or(vec!["python3".as_ref(), "python".as_ref()], |named| vec![named]);
        let names: Vec<_> =
            programs.iter().map(|program| quote(&program.to_string_lossy())).collect();
        for (program, name) in programs.into_iter().zip(names.clone()) {
            let mut child = match Child::start(program, hash_seed) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(_) if Path::new(program).is_dir() => {
                    return Err(failure(&name, "it is a directory"));
                }
                started => started.map_err(|error| failure(&name, error))?,
            };
            let description: Description = child.receive().map_err(|why| failure(&name, why))?;
            let (target, notes) = description.target().map_err(|why| failure(&name, why))?;
            return Ok(Interpreter {
                name,
                child,
                target,
                release: printable(&description.release),
                notes,
                ignores_seed: description.ignores_seed,
            });
        }
        Err(failure(&names.join(" or "), "no such program was found"))
    }

    /// Has the interpreter follow `recipe`. The result stays in memory until the next call.
    pub fn build(&mut self, recipe: &Recipe) -> Result<Answer, Error> {
        let big_endian = self.target.machine().big_endian;
        let native = if big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
        let digits = |text: &Text| {
            hex::encode(text.code_points().iter().copied().flat_map(native).collect::<Vec<_>>())
        };
        let steps = recipe.steps.iter().map(|step| match step {
            Step::Append(tail) => (step.name(), digits(tail)),
            _ => (step.name(), String::new()),
        });
        let steps: Vec<_> = steps.collect();
        self.ask(match &recipe.birth {
            Birth::Text(text, origin) => {
                json!({"origin": origin.name(), "text": digits(text), "steps": steps})
            }
            Birth::New { size, maxchar } => {
                json!({"origin": "new", "call": [size.to_string(), maxchar], "steps": steps})
            }
        })
    }

    pub fn blank_verdict(&self) -> Verdict {
        Verdict { release: self.release.clone(), notes: self.notes.clone(), ..Verdict::default() }
    }

    /// The object, with every block that it owns.
    pub fn read(&mut self, built: &Built) -> Result<StrObject, Error> {
        let target = self.target;
        let memory = &mut Process { python: self, object: built.address };
        let header = read_header(memory, target)?.expect("a process has every byte asked for");
        // If the fields don't add up to the real size, what we take for pointers could be anything.
        if Sizes::of(&header).sizeof() != built.sizes[0] {
            return Ok(header);
        }
        check_length(header.length())?;
        follow_pointers(memory, header)
    }

    fn peek(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        let digits: String = self.ask(json!({"peek": [address, size]}))?;
        let bytes = hex::decode(digits).ok().filter(|bytes| bytes.len() == size);
        bytes.ok_or_else(|| failure(&self.name, "it answered with other than the bytes asked for"))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: serde_json::Value) -> Result<T, Error> {
        self.child.send(request);
        self.child.receive().map_err(|why| failure(&self.name, why))
    }
}

struct Process<'a> {
    python: &'a mut Interpreter,
    object: u64,
}

impl Memory for Process<'_> {
    fn fetch(
        &mut self,
        block: BlockName,
        pointer: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error> {
        let bytes = self.python.peek(pointer.unwrap_or(self.object), size)?;
        Ok(Some(Block::real(block, bytes, self.python.target.machine().big_endian)))
    }
}

fn failure(name: &str, why: impl std::fmt::Display) -> Error {
    Error::Interpreter(format!(
        "cannot use {name} for --live: {why}. Name a CPython 3.3 or later with --live=PYTHON"
    ))
}

impl Description {
    fn target(&self) -> Result<(Target, Vec<String>), String> {
        let mut notes = Vec::new();
        let (version, is_newer) = Version::nearest(self.minor, self.patch, self.free_threaded);
        if is_newer {
            notes.push(format!(
                "This release is newer than any that is modelled, so it is held against {version}."
            ));
        }

        if self.ignores_seed {
            notes.push(
                "It ignored the hash seed, as under -I or -E, so no hash is compared.".into(),
            );
        }

        // The name is the kernel's, which may run a build of another word size.
        let typed = self.platform.to_ascii_lowercase().replace("macosx", "macos");
        let (system, processor) = (typed.split('-').next(), typed.rsplit('-').next());
        let named = format!("{}-{}", system.unwrap_or(""), processor.unwrap_or(""));
        let named = named.parse::<Platform>().or_else(|_| typed.parse()).ok();
        let fits = |platform: &Platform| {
            let machine = platform.0;
            (machine.word, machine.wchar, machine.big_endian)
                == (self.word, self.wchar, self.big_endian)
        };
        let platform = named.into_iter().chain(Platform::all()).find(fits);
        let platform =
            platform.ok_or("no modelled platform has its word size, byte order and wchar_t")?;
        if named != Some(platform) {
            let (own, sizes) = (quote(&self.platform), "word size, byte order and wchar_t");
            notes.push(format!("It calls its platform {own}, and has the {sizes} of {platform}."));
        }

        let target = Target::new(version, platform)
            .map_err(|error| error.to_string())?
            .with_debug(self.debug);
        let head = Layout::of(&target).size_of(Struct::Object);
        if head != self.head && !is_newer {
            return Err(format!(
                "its object header has {} bytes, not {head}, as with Py_TRACE_REFS",
                self.head
            ));
        }
        Ok((target, notes))
    }
}
