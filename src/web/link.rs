//! Reads and writes links, which hold the whole state of the screen.
//!
//! Users save links, so the meaning of a key must never change.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::course::Variant;
use super::digits::whole_number;
use super::example::{Example, PlayerPosition, Tab};
use super::offers;
use crate::Error;
use crate::cpython::Origin;
use crate::cpython::targets::Version;
use crate::text::{printable, quote, shorten};

#[derive(Default)]
pub struct Link {
    pub example: Example,
    /// The selected string or object, where a view shows one at a time. It is counted from 1.
    pub panel: Option<usize>,
    pub place: Option<Place>,
    /// The student's release, if the example below the lesson uses a different release.
    pub course_python: Option<Version>,
    /// The index of the question in the lesson, counted from 0.
    pub exercise: usize,
    pub variant: Variant,
    /// The part of the course whose end page is shown, counted from 1.
    pub part: Option<usize>,
    /// What the student answered. It is empty if they asked to see the answer.
    pub guess: Option<String>,
    /// The numbers of the lessons on the worksheet. `None` means all lessons.
    pub picked: Option<Vec<usize>>,
    pub wants_answers: bool,
    /// The keys that were ignored because they are invalid.
    pub damaged_keys: Vec<DamagedKey>,
}

/// A place in the course.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Contents,
    Lesson(usize),
    End,
    Worksheet,
    Editor,
    /// A name that matches no other place.
    Unknown,
}

pub struct DamagedKey {
    pub key: String,
    pub error: Error,
}

impl Link {
    pub fn read(query: &str) -> Link {
        let mut link = Link::default();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            // A forum may have turned each `&` into `&amp;`.
            let pair = pair.trim_start_matches("amp;");
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            if let Err(error) = link.set(key, value, pair) {
                link.damaged_keys.push(DamagedKey { key: key.into(), error });
            }
        }
        link
    }

    /// The release for which the course's questions are answered, unless they name their own.
    pub fn course_release(&self) -> Version {
        offers::for_course(self.course_python.unwrap_or(self.example.python))
    }

    fn set(&mut self, key: &str, encoded: &str, pair: &str) -> Result<(), Error> {
        let Some(value) = decode(encoded) else {
            return Err(damaged(pair, "is incomplete or wrongly encoded"));
        };
        let example = &mut self.example;
        match key {
            "text" => example.texts.push(value),
            "escapes" => example.has_escapes = true,
            "repeat" => example.repeat = Some(number(key, &value)?),
            "origin" => example.origin = value.parse()?,
            "then" => example.steps.push(value),
            "code" => example.code = Some(value),
            "as" => example.mode = Some(value.parse()?),
            "input" => example.inputs.push(value),
            "python" => example.python = value.parse()?,
            "platform" => example.platform = value.parse()?,
            "view" => {
                example.tab =
                    Tab::named(&value).ok_or_else(|| damaged(pair, "does not name a view"))?;
            }
            "focus" => example.focus = Some(value.parse()?),
            "language" => example.language = Some(value.parse()?),
            "beside" => example.beside = Some(value.parse()?),
            "explain" => example.explains = true,
            "step" if value == "result" => example.player_position = PlayerPosition::Result,
            "step" => example.player_position = PlayerPosition::Step(number(key, &value)?),
            "panel" => self.panel = Some(number(key, &value)?),
            "title" => example.title = value,
            "question" => example.is_question = true,
            "lesson" => self.place = Some(Place::named(&value)),
            "course-python" => self.course_python = Some(value.parse()?),
            "exercise" => self.exercise = number(key, &value)?,
            "variant" => self.variant.number = number(key, &value)?,
            "part" => self.part = Some(number(key, &value)?),
            "name" => self.variant.set_name(&value),
            "guess" => self.guess = Some(value),
            "pick" => {
                let numbers = value.split_terminator(',').map(|item| number(key, item));
                self.picked = Some(numbers.collect::<Result<_, _>>()?);
            }
            "answers" => self.wants_answers = true,
            _ => return Err(damaged(pair, "has an unknown key")),
        }
        Ok(())
    }
}

impl Place {
    fn named(name: &str) -> Place {
        match name {
            "contents" => Place::Contents,
            "end" => Place::End,
            "all" => Place::Worksheet,
            "write" => Place::Editor,
            number => number.parse().map_or(Place::Unknown, Place::Lesson),
        }
    }

    fn name(self) -> String {
        match self {
            Place::Contents | Place::Unknown => "contents".into(),
            Place::End => "end".into(),
            Place::Worksheet => "all".into(),
            Place::Editor => "write".into(),
            Place::Lesson(number) => number.to_string(),
        }
    }
}

/// A builder for a link.
#[derive(Clone)]
pub struct Href(String);

impl Href {
    pub fn to(place: Place) -> Href {
        Href(format!("#lesson={}", place.name()))
    }

    pub fn with(self, key: &str, value: impl ToString) -> Href {
        let value = value.to_string();
        Href(format!("{}&{key}={}", self.0, utf8_percent_encode(&value, RESERVED)))
    }

    /// Adds the keys that say what the example is and how it is shown.
    pub fn with_example(mut self, example: &Example) -> Href {
        for text in &example.texts {
            self = self.with("text", text);
        }
        if example.has_escapes {
            self = self.with("escapes", "yes");
        }
        if example.origin != Origin::default() {
            self = self.with("origin", example.origin.name());
        }
        for step in &example.steps {
            self = self.with("then", step);
        }
        if let Some(code) = &example.code {
            self = self.with("code", code);
        }
        if let Some(mode) = example.mode {
            self = self.with("as", mode.name());
        }
        for line in &example.inputs {
            self = self.with("input", line);
        }
        if let Some(part) = example.focus {
            self = self.with("focus", part.name());
        }
        if let Some(release) = example.beside {
            self = self.with("beside", release);
        }
        if example.explains {
            self = self.with("explain", "yes");
        }
        self.with("python", example.python).with("view", example.tab.name())
    }
}

const RESERVED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b',');

impl maud::Render for Href {
    fn render_to(&self, markup: &mut String) {
        self.0.render_to(markup);
    }
}

fn damaged(pair: &str, how: &str) -> Error {
    Error::Input(format!("this link is damaged: '{}' {how}", shorten(&printable(pair), 40)))
}

fn number(key: &str, value: &str) -> Result<usize, Error> {
    whole_number(value).and_then(|number| number.try_into().ok()).ok_or_else(|| {
        let value = quote(&shorten(value, 40));
        Error::Input(format!(
            "the value of '{key}' must be a whole number, 0 or more, but it is {value}"
        ))
    })
}

/// Percent-decodes a value. Returns `None` if a `%` lacks its digits, or the bytes are not UTF-8.
fn decode(value: &str) -> Option<String> {
    for after_percent in value.split('%').skip(1) {
        let digits = after_percent.get(..2)?;
        if !digits.chars().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
    }
    let spaced = value.replace('+', " ");
    Some(percent_decode_str(&spaced).decode_utf8().ok()?.into())
}
