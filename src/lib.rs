//! What a Python string really is in memory.
//!
//! This crate builds a CPython `str` in simulated memory, with the logic of `PyUnicode_New`, for
//! any release from 3.3 on and any of eleven platforms. Every bit of the result either has a value
//! or is marked as unknown.
//!
//! ```
//! use pystr_inspect::{Recipe, Target, Text};
//!
//! let target = Target::new("3.11".parse()?, "linux-x86_64".parse()?)?;
//! let inspection = Recipe::new(Text::new("héllo")?).inspect(target)?;
//!
//! assert_eq!(inspection.getsizeof(), Some(78));
//! assert_eq!(&inspection.blocks()[0].bytes()[72..], b"h\xe9llo\0");
//! assert_eq!(inspection.to_json()["struct"], "PyCompactUnicodeObject");
//! print!("{}", inspection.to_table(80));
//! # Ok::<(), pystr_inspect::Error>(())
//! ```
//!
//! A [`Recipe`] says how the string is made, a [`Target`] says by which interpreter, and the
//! [`Inspection`] holds the result. [`decode()`] gets one from a memory dump instead. A [`Survey`] adds
//! up many strings, a [`Snippet`] models a few lines of Python, and a [`View`] shows any of these in
//! any [`Format`]. `docs/architecture.md` is a map of the source.
//!
//! Without the default feature `cli`, the crate touches no file, process or terminal, and builds
//! for WebAssembly.

#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "some items are used only by the command, the module or the playground"
    )
)]

#[cfg(feature = "cli")]
mod cli;
mod cpython;
mod error;
#[cfg(feature = "cli")]
mod host;
mod inspect;
mod output;
#[cfg(feature = "cli")]
mod python;
mod snippet;
mod summary;
mod text;
// Tests always have it, so that plain `cargo test` covers the course.
#[cfg(any(feature = "web", test))]
mod web;

/// The command's entry point. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
pub use cpython::layout::Field;
pub use cpython::memory::{Block, Unknown};
pub use cpython::targets::{Platform, Target, Version};
pub use cpython::{Origin, Step};
pub use error::{Error, Exception, MAX_LENGTH};
pub use inspect::inspection::{FieldValue, Inspection, decode, decode_hex};
pub use inspect::recipe::Recipe;
pub use output::view::{Format, Language, Part, View, ViewKind};
pub use snippet::interpreter::{Mode, Snippet};
pub use snippet::run::Run;
pub use snippet::trace::Work;
pub use summary::{Bill, Change, Kind, Parts, Sharing, Survey, Waste, WhatIf, Widener};
pub use text::Text;
