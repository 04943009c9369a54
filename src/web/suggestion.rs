//! Another interpretation of the user's input, which the page offers as a button.

use serde::Serialize;

use super::example::Example;
use crate::snippet::interpreter::{Mode, Snippet};
use crate::text::Text;

#[derive(Serialize)]
pub struct Suggestion {
    /// A sentence about the current interpretation.
    remark: &'static str,
    button: &'static str,
    /// The button sets this key of the link to `value`, or removes the key if that is `None`.
    key: &'static str,
    value: Option<&'static str>,
}

impl Suggestion {
    pub fn of(example: &Example) -> Option<Suggestion> {
        match &example.code {
            Some(code) => is_session_outside_prompt(code, example.mode).then_some(Suggestion {
                remark: "This code was typed at the prompt, but it is being run in another way.",
                button: "Run it at the prompt",
                key: "as",
                value: None,
            }),
            None => has_unread_escapes(example).then_some(Suggestion {
                remark: "Here a backslash is an ordinary character.",
                button: "Read escapes, as Python does",
                key: "escapes",
                value: Some("yes"),
            }),
        }
    }
}

fn is_session_outside_prompt(code: &str, chosen: Option<Mode>) -> bool {
    chosen.is_some_and(|mode| mode != Mode::Repl)
        && Snippet::new(code).is_ok_and(|snippet| snippet.mode == Mode::Repl)
}

/// Whether reading escapes would work, and would change some text.
fn has_unread_escapes(example: &Example) -> bool {
    let read = |typed: &&String| Text::read(typed, true).ok();
    let with_backslash: Vec<_> = example.texts.iter().filter(|it| it.contains('\\')).collect();
    !example.has_escapes
        && with_backslash.iter().all(|typed| read(typed).is_some())
        && with_backslash.iter().any(|typed| read(typed) != Text::read(typed, false).ok())
}
