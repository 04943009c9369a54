//! What a Python string really is in memory.
//!
//! This crate builds a CPython `str` in simulated memory, with the logic of `PyUnicode_New`, for
//! any release from 3.3 on and any of eleven platforms. Every bit of the result is either known
//! or marked as one that can't be.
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
    allow(dead_code, unused_imports, reason = "some serve only a shell")
)]

mod annotate;
mod answer;
#[cfg(feature = "cli")]
mod cli;
mod cpython;
mod dump;
mod error;
#[cfg(feature = "cli")]
mod host;
mod inspection;
mod layout;
mod memory;
#[cfg(feature = "cli")]
mod python;
mod reasons;
mod recipe;
mod render;
mod report;
mod run;
mod snippet;
mod summary;
mod target;
mod text;
mod trace;
mod verdict;
mod view;
// Tests always have it, so that plain `cargo test` covers the course.
#[cfg(any(feature = "web", test))]
mod web;
mod words;

/// The command's entry point, which is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
pub use cpython::{Origin, Step};
pub use error::{Error, Exception, MAX_LENGTH};
pub use inspection::{FieldValue, Inspection, decode, decode_hex};
pub use layout::Field;
pub use memory::{Block, Unknown};
pub use recipe::Recipe;
pub use run::Run;
pub use snippet::{Mode, Snippet};
pub use summary::{Bill, Change, Kind, Parts, Sharing, Survey, Waste, WhatIf, Widener};
pub use target::{Platform, Target, Version};
pub use text::Text;
pub use trace::Work;
pub use view::{Format, Language, Part, View, ViewKind};
