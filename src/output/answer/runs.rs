//! Writes the runs of a snippet: one run as a diagram, and several as a comparison.

use super::printer::check_drawing;
use super::{Document, Failure, Status};
use crate::Error;
use crate::output::render::json::Record;
use crate::output::report::{self, MAX_ROWS, Playback};
use crate::output::view::{Format, StepSelection, View};
use crate::snippet::run::Run;
use crate::snippet::trace::NamedObject;

/// Writes the runs. If the model stops, the output up to that point is still written.
pub fn write_runs(
    runs: impl ExactSizeIterator<Item = Result<Run, Error>>,
    mut document: Document,
) -> Result<Status, Failure> {
    let view = document.view;
    let is_one = runs.len() == 1;
    let mut status = Status::Success;
    let mut stop = None;
    let mut runs = runs
        .inspect(|run| {
            if !run.as_ref().is_ok_and(Run::is_ok) {
                status = Status::CheckFailed;
            }
            stop = stop.take().or_else(|| run.as_ref().ok()?.stop.clone());
        })
        .peekable();
    let has_no_results = |run: &Run| {
        run.stop.is_some()
            && run.lines.steps.is_empty()
            && run.output.is_empty()
            && run.graph.is_empty()
            && run.reasons.is_empty()
    };
    let explains = matches!(runs.peek(), Some(Ok(run)) if run.snippet.explains);
    if view.format == Format::Json {
        for run in runs {
            document.record(&Record::of_run(&run?, view))?;
        }
    } else if matches!(runs.peek(), Some(Ok(run)) if has_no_results(run)) {
        drop(runs);
    } else if is_one || explains || !view.kind.compares() {
        for run in runs {
            draw(&run?, &mut document)?;
        }
        document.finish(Vec::new())?;
    } else {
        // Only complete runs can be compared.
        let whole = runs.map(|run| run.and_then(Run::into_complete));
        match report::snippet::releases(whole, view) {
            Err(_) if stop.is_some() => {}
            page => document.finish(page?)?,
        }
    }
    stop.map_or(Ok(status), |stop| Err(Failure::Stopped(stop)))
}

fn draw(run: &Run, document: &mut Document) -> Result<(), Failure> {
    let label = format!("The run on {}", run.target.version());
    if let StepSelection::Step(number) = document.view.step_selection {
        let page = |view: &View| Playback::of_run(run, view).page(number);
        let view = document.fitting_view(|view| Vec::from_iter(page(view)));
        return document.add(page(&view)?, label, Vec::new);
    }
    let view = &document.fitting_view(|view| {
        let maps = mapped_objects(run, view).map(|it| report::snippet::object(it, view).0);
        [report::snippet::page(run, view)].into_iter().chain(maps).collect()
    });
    let steps = || {
        if run.snippet.explains { report::snippet::playback_frames(run, view) } else { Vec::new() }
    };
    document.add(report::snippet::page(run, view), label, steps)?;
    let mut drawn = 0;
    for object in mapped_objects(run, view) {
        let length = object.inspection.result().map_or(0, |s| s.length());
        drawn += length;
        check_drawing(view, length, drawn)?;
        let (page, label) = report::snippet::object(object, view);
        document.add(page, label, Vec::new)?;
    }
    Ok(())
}

/// The objects that get a page of their own in this view.
fn mapped_objects<'a>(
    run: &'a Run,
    view: &View,
) -> impl Iterator<Item = &'a NamedObject> + use<'a> {
    let limit = if report::snippet::has_object_pages(run, view) { MAX_ROWS } else { 0 };
    run.objects.iter().take(limit)
}
