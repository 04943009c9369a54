//! The request that the command, the playground and the Python module all build.

use std::io::Write;

use super::{Document, Failure, Printer, Status, question, write_runs, write_structs};
use crate::Error;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::inspect::recipe::Recipe;
use crate::output::render::json::Record;
use crate::output::report::glossary::Term;
use crate::output::report::{self, Page};
use crate::output::view::{Format, View};
use crate::snippet::interpreter::{Snippet, Stop};
use crate::snippet::run::Run;
use crate::summary::Survey;
use crate::summary::audit::{AuditReport, Growth};

/// Items that are read lazily, so that reading stops when the answer reaches its row limit.
pub type Stream<'a, T> = Box<dyn Iterator<Item = Result<T, Error>> + 'a>;

pub struct Request<'a> {
    pub input: Input<'a>,
    /// Empty if the input comes from an interpreter or a dump, which determines the target.
    pub targets: Vec<Target>,
    pub view: View,
}

/// The subject of a request.
pub enum Input<'a> {
    Recipes(Stream<'a, Recipe>),
    /// Strings from a real interpreter or a dump, or that were modelled before.
    Inspections(Stream<'a, Inspection>),
    Snippet(Snippet),
    /// A snippet that a real interpreter ran.
    Run(Box<Run>),
    Survey(&'a Survey),
    Audit(&'a AuditReport),
    Growth(&'a Growth),
    /// The glossary's entries for a word, or all entries if the word is empty.
    Glossary(String),
}

impl Request<'_> {
    /// Writes the answer, and returns its status.
    pub fn answer(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Request { input, targets, view } = self;
        let document = Document::new(&view, out);
        if view.is_question && view.format != Format::Json {
            return question::write_question(input, &targets, document);
        }
        match input {
            Input::Recipes(recipes) => modelled(recipes, &targets, document),
            Input::Inspections(inspections) if view.kind.shows_structs() => {
                write_structs(inspections, &[], document)
            }
            Input::Inspections(inspections) => one_by_one(inspections, document),
            Input::Snippet(snippet) => {
                write_runs(targets.iter().map(|target| snippet.attempt(*target)), document)
            }
            Input::Run(run) => write_runs([Ok(*run)].into_iter(), document),
            Input::Survey(survey) => {
                let bills: Vec<_> = targets.iter().map(|it| (*it, survey.bill(*it))).collect();
                let records = bills.iter().map(|(target, bill)| Record::of_bill(*target, bill));
                one_page(records, || report::summary(&bills), document)
            }
            Input::Audit(audit) => {
                let page = || report::audit(audit, targets[0]);
                one_page([Record::of_audit(targets[0], audit)], page, document)
            }
            Input::Growth(growth) => {
                let page = || report::growth(growth, targets[0]);
                one_page([Record::of_growth(targets[0], growth)], page, document)
            }
            Input::Glossary(word) => {
                let terms = Term::find(&word)?;
                let records = terms.iter().map(|term| Record::of_term(term));
                one_page(records, || report::glossary::glossary(&terms), document)
            }
        }
    }

    /// The whole answer as text.
    pub fn text(self) -> Result<String, Error> {
        let mut text = Vec::new();
        match self.answer(&mut text) {
            Err(Failure::Request(error) | Failure::Stopped(Stop { error, .. })) => Err(error),
            _ => Ok(String::from_utf8(text).expect("every format is UTF-8")),
        }
    }
}

impl Input<'_> {
    pub fn of_inspection(inspection: Inspection) -> Input<'static> {
        Input::Inspections(Box::new([Ok(inspection)].into_iter()))
    }
}

/// Models each string on each target, and prints the results.
fn modelled<'a>(
    recipes: impl Iterator<Item = Result<Recipe, Error>>,
    targets: &'a [Target],
    document: Document<'a>,
) -> Result<Status, Failure> {
    if document.view.kind.shows_structs() {
        // A drawing needs only the struct and the first characters of a string.
        let is_drawn = document.view.format != Format::Json;
        let abridge = move |recipe: Recipe| {
            if is_drawn { recipe.abridged().unwrap_or(recipe) } else { recipe }
        };
        let on_each = recipes
            .map(move |recipe| recipe.map(abridge))
            .flat_map(|recipe| targets.iter().map(move |target| recipe.clone()?.inspect(*target)));
        return write_structs(Box::new(on_each), targets, document);
    }
    let mut printer = Printer::new(document, targets);
    for recipe in recipes {
        let mut recipe = recipe?;
        if !printer.next_string(recipe.length())? {
            break;
        }
        if printer.needs_only_sizes()
            && let Some(short) = recipe.abridged()
        {
            recipe = short;
        }
        for target in targets {
            printer.print(recipe.inspect(*target)?)?;
        }
    }
    printer.finish()
}

fn one_by_one(inspections: Stream<Inspection>, document: Document) -> Result<Status, Failure> {
    let mut printer = Printer::one_by_one(document);
    for inspection in inspections {
        let inspection = inspection?;
        let text = inspection.result().and_then(|s| s.buffer(s.data_block()));
        if !printer.next_string(text.map_or(0, |text| text.len()))? {
            break;
        }
        printer.print(inspection)?;
    }
    printer.finish()
}

/// Writes `records` if the format is JSON, and `page` otherwise.
fn one_page<'a>(
    records: impl IntoIterator<Item = Record<'a>>,
    page: impl FnOnce() -> Page<'static>,
    mut document: Document,
) -> Result<Status, Failure> {
    if document.view.format == Format::Json {
        for record in records {
            document.record(&record)?;
        }
    } else {
        document.finish(page())?;
    }
    Ok(Status::Success)
}
