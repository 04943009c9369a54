//! Writes a request as a question. No string is built and no snippet is run.

use super::printer::check_drawing;
use super::structs::MAX_MARKED;
use super::{Document, Failure, Input, Status, Stream};
use crate::Error;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::inspect::recipe::Recipe;
use crate::output::report::question::{self, GivenString, refusal};
use crate::output::report::{self, MAX_ROWS};
use crate::output::view::{StepSelection, View, ViewKind};
use crate::snippet::interpreter::Snippet;

pub fn write_question(
    input: Input,
    targets: &[Target],
    document: Document,
) -> Result<Status, Failure> {
    check_question(document.view)?;
    match input {
        Input::Recipes(recipes) => strings(recipes, targets, document)?,
        Input::Inspections(inspections) => inspected_strings(inspections, document)?,
        Input::Snippet(source) => snippet(&source, targets, document)?,
        Input::Run(run) => snippet(&run.snippet, &[run.target], document)?,
        Input::Survey(_) | Input::Audit(_) | Input::Growth(_) => {
            return Err(refusal("a report of memory").into());
        }
        Input::Glossary(_) => return Err(refusal("the glossary").into()),
    }
    Ok(Status::Success)
}

/// Fails if `is_question` is set on a view that cannot be shown as a question.
pub fn check_question(view: &View) -> Result<(), Error> {
    if !view.is_question {
        Ok(())
    } else if view.step_selection != StepSelection::End {
        Err(refusal("a step"))
    } else if matches!(view.kind, ViewKind::Declarations(_)) {
        Err(refusal("the source code of the structs"))
    } else {
        Ok(())
    }
}

fn snippet(snippet: &Snippet, targets: &[Target], document: Document) -> Result<(), Failure> {
    let view = document.view;
    if !matches!(view.kind, ViewKind::Brief | ViewKind::Map | ViewKind::Maps) {
        return Err(refusal("this view of a snippet's objects").into());
    }
    targets.iter().try_for_each(|target| Snippet::check_target(*target))?;
    let view = document.fitting_view(|view| vec![question::snippet(snippet, targets, view)]);
    document.finish(question::snippet(snippet, targets, &view))
}

/// Asks about the recipes that these strings were built from. All of them have the same target.
fn inspected_strings(inspections: Stream<Inspection>, document: Document) -> Result<(), Failure> {
    let mut inspections = inspections.peekable();
    let target = inspections.peek().and_then(|first| Some(first.as_ref().ok()?.target()));
    let recipe = |inspection: Result<Inspection, Error>| match inspection?.model_run() {
        Some(build) => Ok(build.recipe.clone()),
        None => Err(refusal("a string that was read from memory")),
    };
    strings(Box::new(inspections.map(recipe)), target.as_slice(), document)
}

fn strings(
    mut recipes: Stream<Recipe>,
    targets: &[Target],
    mut document: Document,
) -> Result<(), Failure> {
    let view = document.view;
    let limit = match view.kind {
        ViewKind::Structs => MAX_MARKED,
        _ => MAX_ROWS.div_ceil(targets.len().max(1)),
    };
    let mut strings = Vec::new();
    let mut drawn: usize = 0;
    for recipe in recipes.by_ref().take(limit) {
        let recipe = recipe?;
        targets.iter().try_for_each(|target| recipe.check_target(*target))?;
        recipe.check()?;
        drawn = drawn.saturating_add(recipe.length().saturating_mul(targets.len()));
        check_drawing(view, recipe.length(), drawn)?;
        strings.push(GivenString::of(&recipe, view));
    }
    if view.kind == ViewKind::Structs {
        return document.finish(question::structs(&strings, targets, view));
    }
    if strings.is_empty() || targets.is_empty() {
        return Ok(());
    }

    let is_one = strings.len() == 1 && targets.len() == 1;
    let mut overview = Vec::new();
    if !is_one && view.kind.compares() && !strings[0].is_freed() {
        overview = question::comparison(&strings, targets, view);
    } else {
        for given in &strings {
            for target in targets {
                let label = report::label_on(given.label.clone(), *target, targets);
                document.add(question::string(given, *target, view)?, label, Vec::new)?;
            }
        }
    }
    if recipes.next().is_some() {
        overview.push(report::truncation_note());
    }
    document.finish(overview)
}
