//! From a request to its answer, in any format. Each shell calls this, and repeats none of it.

mod document;
mod printer;
mod runs;

use std::io::{self, Write};

pub(crate) use document::Document;
pub(crate) use printer::Printer;
pub(crate) use runs::runs;

use crate::Error;
use crate::inspection::Inspection;
use crate::recipe::Recipe;
use crate::render::json::Record;
use crate::report;
use crate::report::glossary::Term;
use crate::snippet::Snippet;
use crate::summary::Survey;
use crate::summary::audit::{AuditBill, Growth};
use crate::target::Target;
use crate::view::{Format, View};

/// Why an answer stopped short.
pub(crate) enum Failure {
    Request(Error),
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

/// Each string on each target, read only when there is room for it. False if an answer is no.
pub(crate) fn strings(
    recipes: impl IntoIterator<Item = Result<Recipe, Error>>,
    targets: &[Target],
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    let mut printer = Printer::new(view, targets, out);
    for recipe in recipes {
        let recipe = recipe?;
        if !printer.next_string(recipe.length())? {
            break;
        }
        let short = printer.needs_only_sizes().then(|| recipe.abridged()).flatten();
        let recipe = short.unwrap_or(recipe);
        for target in targets {
            printer.print(recipe.inspect(*target)?)?;
        }
    }
    printer.finish()
}

/// One result that is there already.
pub(crate) fn one(
    inspection: Inspection,
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    let mut printer = Printer::new(view, &[], out);
    let text = inspection.result().and_then(|s| s.buffer(s.data_block()));
    printer.next_string(text.map_or(0, |text| text.len()))?;
    printer.print(inspection)?;
    printer.finish()
}

pub(crate) fn bills(
    survey: &Survey,
    targets: &[Target],
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    let bills: Vec<_> = targets.iter().map(|target| (*target, survey.bill(*target))).collect();
    let records = bills.iter().map(|(target, bill)| Record::of_bill(*target, bill));
    one_page(records, || report::bills(&bills), view, out)
}

pub(crate) fn audit(
    bill: &AuditBill,
    target: Target,
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    one_page([Record::of_audit(target, bill)], || report::audit(bill, target), view, out)
}

pub(crate) fn growth(
    growth: &Growth,
    target: Target,
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    one_page([Record::of_growth(target, growth)], || report::growth(growth, target), view, out)
}

/// The entries for a word, which are all of them if it is empty.
pub(crate) fn glossary(word: &str, view: View, out: &mut dyn Write) -> Result<bool, Failure> {
    let terms = Term::find(word)?;
    let records = terms.iter().map(|term| Record::of_term(term));
    one_page(records, || report::glossary::glossary(&terms), view, out)
}

/// An answer that is some records in JSON, and one page in any other format.
fn one_page<'a>(
    records: impl IntoIterator<Item = Record<'a>>,
    page: impl FnOnce() -> report::Page<'static>,
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    let mut document = Document::new(view, out);
    if view.format == Format::Json {
        records.into_iter().try_for_each(|record| document.record(&record))?;
    } else {
        document.finish(page())?;
    }
    Ok(true)
}

/// An answer as text.
pub(crate) fn to_string(
    answer: impl FnOnce(&mut dyn Write) -> Result<bool, Failure>,
) -> Result<String, Error> {
    let mut text = Vec::new();
    match answer(&mut text) {
        Err(Failure::Request(error)) => Err(error),
        _ => Ok(String::from_utf8(text).expect("every format is UTF-8")),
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
    pub fn compare(self, recipes: &[Recipe], targets: &[Target]) -> Result<String, Error> {
        to_string(|out| strings(recipes.iter().cloned().map(Ok), targets, self, out))
    }

    /// The map of one string. It fails only if that is too large to draw unfolded.
    pub fn map(self, inspection: &Inspection) -> Result<String, Error> {
        to_string(|out| one(inspection.clone(), self, out))
    }

    /// What a snippet does: on one target as a picture, and on several as a comparison.
    pub fn snippet(self, snippet: &Snippet, targets: &[Target]) -> Result<String, Error> {
        to_string(|out| runs(targets.iter().map(|target| snippet.run(*target)), self, out))
    }

    /// The memory bill for many strings, on each target.
    pub fn summary(self, survey: &Survey, targets: &[Target]) -> Result<String, Error> {
        to_string(|out| bills(survey, targets, self, out))
    }
}

impl Inspection {
    /// The object that the JSON format has, with every field and its meaning.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(Record::of(self, View::new(Format::Json)))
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

    /// The map as a drawing.
    pub fn to_svg(&self) -> String {
        self.folded(View::new(Format::Svg))
    }

    /// The map as a page that needs nothing else, with its building step by step.
    pub fn to_html(&self) -> String {
        self.folded(View::new(Format::Html))
    }

    fn folded(&self, view: View) -> String {
        view.map(self).expect("a folded map is never too large")
    }
}
