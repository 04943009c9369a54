//! Every test that runs the command or the public library.

mod brief_views;
mod c_views;
mod command_line;
mod common;
mod decode;
mod docs;
mod encodings;
mod everyday;
mod formats;
mod input;
mod layers;
mod library;
mod live;
mod object_model;
mod origins_and_steps;
mod pastes;
mod properties;
mod reasons;
mod recorded;
mod schema;
mod screens;
mod slides;
mod snippets;
mod summary;
