//! Answers a request in any format. The command, the playground and the Python module all use this.

mod document;
mod printer;
mod question;
mod request;
mod runs;
mod structs;

use std::io;

pub(crate) use document::Document;
use printer::Printer;
#[cfg(feature = "cli")]
pub(crate) use question::check_question;
pub(crate) use request::{Input, Request, Stream};
use runs::write_runs;
use structs::write_structs;

use crate::Error;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::inspect::recipe::Recipe;
use crate::output::render::json::Record;
use crate::output::view::{Format, View};
use crate::snippet::interpreter::{Snippet, Stop};
use crate::summary::Survey;

/// The status of a complete answer, which determines the command's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    /// CPython raises an exception, a real interpreter has different bytes, or a dump is not valid.
    CheckFailed,
}

impl Status {
    pub fn of_check(has_passed: bool) -> Status {
        if has_passed { Status::Success } else { Status::CheckFailed }
    }
}

/// Why an answer could not be completed.
pub(crate) enum Failure {
    Request(Error),
    /// The model could not finish a snippet. The answer up to that point has been written.
    Stopped(Stop),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Request(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl View {
    /// Each string on each target: one result as a map, and several as a comparison.
    ///
    /// ```
    /// use pystr_inspect::{Format, Recipe, Target, Text, View};
    ///
    /// let recipes = [Recipe::new(Text::new("hello")?), Recipe::new(Text::new("héllo")?)];
    /// let table = View::new(Format::Markdown).compare(&recipes, &[Target::default()])?;
    /// assert!(table.starts_with("## 2 strings on CPython 3.11"));
    /// # Ok::<(), pystr_inspect::Error>(())
    /// ```
    pub fn compare(&self, recipes: &[Recipe], targets: &[Target]) -> Result<String, Error> {
        self.show(Input::Recipes(Box::new(recipes.iter().cloned().map(Ok))), targets)
    }

    /// One string in this view. It fails if the view can't show it, for example if it is too large.
    pub fn map(&self, inspection: &Inspection) -> Result<String, Error> {
        self.show(Input::of_inspection(inspection.clone()), &[])
    }

    /// What a snippet does: on one target as a diagram, and on several as a comparison.
    pub fn snippet(&self, snippet: &Snippet, targets: &[Target]) -> Result<String, Error> {
        self.show(Input::Snippet(snippet.clone()), targets)
    }

    /// A report of the memory that many strings use, on each target.
    pub fn summary(&self, survey: &Survey, targets: &[Target]) -> Result<String, Error> {
        self.show(Input::Survey(survey), targets)
    }

    fn show(&self, input: Input, targets: &[Target]) -> Result<String, Error> {
        Request { input, targets: targets.into(), view: self.clone() }.text()
    }
}

impl Inspection {
    /// The record that the JSON format prints, with every field and its meaning.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(Record::of(self, &View::new(Format::Json)))
            .expect("every key of a record is a string")
    }

    /// The annotated map for a terminal of this many columns, without colour.
    pub fn to_table(&self, columns: usize) -> String {
        self.folded(View { columns, ..View::new(Format::Table) })
    }

    /// The map as GitHub-flavoured Markdown.
    pub fn to_markdown(&self) -> String {
        self.folded(View::new(Format::Markdown))
    }

    /// The map as an SVG image.
    pub fn to_svg(&self) -> String {
        self.folded(View::new(Format::Svg))
    }

    /// The map as a self-contained HTML page, with the steps that build the string.
    pub fn to_html(&self) -> String {
        self.folded(View::new(Format::Html))
    }

    fn folded(&self, view: View) -> String {
        view.map(self).expect("a folded map is never too large")
    }
}
