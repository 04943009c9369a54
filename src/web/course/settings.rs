//! The settings after `python` on a question's opening fence, such as `as=repl show=a,b`.

use super::Diagnostic;
use crate::cpython::targets::Version;
use crate::cpython::{Origin, Step};
use crate::output::view::Part;
use crate::snippet::interpreter::Mode;
use crate::text::quote;
use crate::web::example::Tab;

#[derive(Debug, Default)]
pub struct Settings {
    pub mode: Option<Mode>,
    /// The release that the question is about. It overrides the student's choice.
    pub python: Option<Version>,
    pub ask: Ask,
    /// Set by `marked=no`, for a question whose answer a student can only guess.
    pub is_unscored: bool,
    /// The names whose strings are drawn. Without any, the picture is of the code.
    pub shown_names: Vec<String>,
    pub picture: Picture,
    /// The part of the string that the map enlarges.
    pub focus: Option<Part>,
    /// A second release, for a picture of the structs or of the decoder's buffers.
    pub beside: Option<Version>,
    /// How each shown string is created.
    pub origin: Origin,
    /// The steps that are applied to each shown string.
    pub steps: Vec<String>,
}

/// What the student is to predict.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ask {
    /// What the code prints. It is a mistake if it raises.
    #[default]
    Output,
    /// The exception that it raises, or else what it prints.
    Error,
    /// `sys.getsizeof` of the first shown string, after the steps.
    Size,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picture {
    /// The picture that this tab of the page shows.
    Tab(Tab),
    /// A tile for each code point, with its number.
    CodePoints,
    /// A tile for each code point, with its bytes in UTF-8.
    Utf8,
    /// The buffers that the UTF-8 decoder allocates, drawn to one scale.
    Buffers,
}

impl Default for Picture {
    fn default() -> Picture {
        Picture::Tab(Tab::Brief)
    }
}

impl Settings {
    pub fn read(words: &str, line: usize, mistakes: &mut Vec<Diagnostic>) -> Settings {
        let mut settings = Settings::default();
        for word in words.split_whitespace() {
            if let Err(message) = settings.set(word) {
                mistakes.push(Diagnostic::new(line, message));
            }
        }
        let has_view = words.split_whitespace().any(|word| word.starts_with("view="));
        if settings.origin == Origin::Decoded && !has_view && settings.focus.is_none() {
            settings.picture = Picture::Buffers;
        }
        if let Some(setting) = settings.what_needs_a_string()
            && settings.shown_names.is_empty()
        {
            let message = format!("The setting {setting} needs a string to show. Add show=NAME.");
            mistakes.push(Diagnostic::new(line, message));
        }
        settings
    }

    fn set(&mut self, word: &str) -> Result<(), String> {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let sentence =
            |error: crate::Error| format!("The setting {} is invalid: {error}.", quote(word));
        match key {
            "as" => self.mode = Some(value.parse().map_err(sentence)?),
            "python" => self.python = Some(value.parse().map_err(sentence)?),
            "origin" => self.origin = value.parse().map_err(sentence)?,
            "ask" => self.ask = ask(value)?,
            "marked" => self.is_unscored = !is_marked(value)?,
            "show" => self.shown_names = value.split_terminator(',').map(String::from).collect(),
            "view" => self.picture = picture(value)?,
            "focus" => {
                self.focus = Some(value.parse().map_err(sentence)?);
                self.picture = Picture::Tab(Tab::Map);
            }
            "beside" => {
                self.beside = Some(value.parse().map_err(sentence)?);
                self.picture = Picture::Tab(Tab::Structs);
            }
            "then" => {
                Step::read(value, true).map_err(sentence)?;
                self.steps.push(value.into());
            }
            _ => {
                return Err(format!(
                    "{} is not a setting. Choose from as, ask, beside, focus, marked, origin, python, show, \
                     then and view, and write each without spaces, as in show=a,b.",
                    quote(word)
                ));
            }
        }
        Ok(())
    }

    fn what_needs_a_string(&self) -> Option<&'static str> {
        if self.ask == Ask::Size {
            return Some("ask=size");
        }
        if !self.steps.is_empty() {
            return Some("then");
        }
        if self.origin != Origin::default() {
            return Some("origin");
        }
        if self.beside.is_some() {
            return Some("beside");
        }
        match self.picture {
            Picture::CodePoints => Some("view=points"),
            Picture::Utf8 => Some("view=utf8"),
            Picture::Buffers => Some("origin"),
            Picture::Tab(Tab::Forms) => Some("view=forms"),
            Picture::Tab(Tab::Structs) => Some("view=structs"),
            Picture::Tab(Tab::Pool) => Some("view=pool"),
            Picture::Tab(_) => self.focus.map(|_| "focus"),
        }
    }
}

fn ask(name: &str) -> Result<Ask, String> {
    match name {
        "output" => Ok(Ask::Output),
        "error" => Ok(Ask::Error),
        "size" => Ok(Ask::Size),
        _ => Err(format!("{} can't be asked. Choose from output, error and size.", quote(name))),
    }
}

fn is_marked(value: &str) -> Result<bool, String> {
    match value {
        "yes" => Ok(true),
        "no" => Ok(false),
        _ => Err(format!("The setting marked takes yes or no, not {}.", quote(value))),
    }
}

fn picture(name: &str) -> Result<Picture, String> {
    match name {
        "points" => Ok(Picture::CodePoints),
        "utf8" => Ok(Picture::Utf8),
        _ => Tab::named(name).map(Picture::Tab).ok_or_else(|| {
            format!(
                "{} is not a view. Choose from brief, points, utf8, forms, map, steps, releases, structs and pool.",
                quote(name)
            )
        }),
    }
}
