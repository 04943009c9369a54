//! The model's answer to a question, and the data for its picture.

use std::fmt;

use super::{Ask, Picture, Question, Variant};
use crate::Error;
use crate::cpython::targets::{Platform, Target, Version};
use crate::snippet::interpreter::{OutputLine, Uncaught};
use crate::snippet::run::Run;
use crate::text::{Text, hex_escape, printable, quote};
use crate::web::example::{Example, Tab, snippet};

pub struct Solution {
    pub answer: Answer,
    /// The strings that the question shows, if it names any.
    pub shown: Vec<Text>,
    /// The shown strings, or the code if there are none, as an example for the playground.
    pub example: Example,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    /// Lines of output, or a size.
    Text(String),
    /// The value of a bare expression, in code that prints nothing.
    Value(String),
    /// The class of an exception.
    Raises(String),
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Answer::Text(text) | Answer::Value(text) | Answer::Raises(text) => f.write_str(text),
        }
    }
}

impl Question {
    /// The question's own release, or else the one that the student has chosen.
    pub fn release(&self, chosen: Version) -> Version {
        self.settings.python.unwrap_or(chosen)
    }

    pub fn solve(&self, variant: &Variant, chosen: Version) -> Result<Solution, Error> {
        let code = self.code.text(variant);
        let target = Target::new(self.release(chosen), Platform::default())?;
        let run = snippet(&code, self.settings.mode)?.run(target)?;
        if let Some(Uncaught { exception, line, .. }) = run.uncaught.first()
            && self.settings.ask != Ask::Error
        {
            let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            let message = format!("{place}this raises {exception}. If it should, write ask=error.");
            return Err(Error::Input(message));
        }

        let shown = self.shown_texts(&run)?;
        let example = self.example(code, &shown, target);
        let answer = match (self.settings.ask, run.exception(), shown.first()) {
            (Ask::Size, _, Some(text)) => size(&example, text, target)?,
            (_, Some(exception), _) => Answer::Raises(exception.class.clone()),
            _ => output(&run)?,
        };
        Ok(Solution { answer, shown, example })
    }

    fn shown_texts(&self, run: &Run) -> Result<Vec<Text>, Error> {
        let text = |name: &String| {
            let text = run.get(name).and_then(|string| string.text());
            text.ok_or_else(|| {
                Error::Input(format!(
                    "the setting show names {}, which is not a string",
                    quote(name)
                ))
            })
        };
        self.settings.shown_names.iter().map(text).collect()
    }

    fn example(&self, code: String, shown: &[Text], target: Target) -> Example {
        let tab = match self.settings.picture {
            Picture::Tab(tab) => tab,
            Picture::CodePoints | Picture::Utf8 => Tab::Forms,
            Picture::Buffers => Tab::Map,
        };
        let mut example = Example { tab, python: target.version(), ..Example::default() };
        if shown.is_empty() {
            example.code = Some(code);
            example.mode = self.settings.mode;
        } else {
            example.texts = shown.iter().map(escaped).collect();
            example.focus = self.settings.focus;
            example.beside = self.settings.beside;
            example.origin = self.settings.origin;
            example.explains = self.settings.picture == Picture::Buffers;
            example.steps = self.settings.steps.clone();
            example.has_escapes =
                example.texts.iter().chain(&example.steps).any(|text| text.contains('\\'));
        }
        example
    }
}

/// The printed output. If there is none, the values of the expression statements are used.
fn output(run: &Run) -> Result<Answer, Error> {
    let (values, printed): (Vec<_>, Vec<_>) = run.output.iter().partition(|line| line.is_value);
    if !printed.is_empty() {
        Ok(Answer::Text(known_text(&printed)?))
    } else if !values.is_empty() {
        Ok(Answer::Value(known_text(&values)?))
    } else {
        let message = "this code prints nothing, so there is nothing to predict. Add a print()";
        Err(Error::Input(message.into()))
    }
}

fn known_text(lines: &[&OutputLine]) -> Result<String, Error> {
    let texts: Option<Vec<String>> = lines.iter().map(|line| line.text()).collect();
    let message = "what this code prints differs from run to run, so it can't be predicted";
    Ok(texts.ok_or_else(|| Error::Input(message.into()))?.join("\n"))
}

fn size(example: &Example, text: &Text, target: Target) -> Result<Answer, Error> {
    match example.recipe(text.clone())?.inspect(target)?.getsizeof() {
        Some(bytes) => Ok(Answer::Text(bytes.to_string())),
        None => Err(Error::Input("a step raises an exception, so the string has no size".into())),
    }
}

/// Escapes the characters that can't be typed into a text box.
fn escaped(text: &Text) -> String {
    let escape = |point: &u32| match char::from_u32(*point) {
        Some('\\') => r"\\".into(),
        Some(character) => printable(&character.to_string()),
        None => hex_escape(*point),
    };
    text.code_points().iter().map(escape).collect()
}
