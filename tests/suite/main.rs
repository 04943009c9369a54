//! Every test that runs the command or the public library.

mod beginners;
mod classroom;
mod command_line;
mod common;
mod decode;
mod docs;
mod edges;
mod encodings;
mod everyday;
mod formats;
mod input;
mod internals;
mod layers;
mod library;
mod life;
mod live;
mod pastes;
mod properties;
mod reasons;
mod recorded;
mod schema;
mod screens;
mod snippets;
mod summary;
