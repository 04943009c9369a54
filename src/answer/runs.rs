//! A snippet's runs: one as a picture, and several as a comparison.

use super::printer::check_drawing;
use super::{Document, Failure};
use crate::Error;
use crate::render::json::Record;
use crate::report::{self, MAX_ROWS, Playback};
use crate::run::Run;
use crate::view::{Format, Moment, View};

/// Returns false if any answer is no.
pub fn runs(
    runs: impl ExactSizeIterator<Item = Result<Run, Error>>,
    mut document: Document,
) -> Result<bool, Failure> {
    let view = document.view;
    let is_one = runs.len() == 1;
    let mut is_yes = true;
    let mut runs = runs.inspect(|run| is_yes &= run.as_ref().is_ok_and(Run::is_ok)).peekable();
    let explains = matches!(runs.peek(), Some(Ok(run)) if run.snippet.explains);
    if view.format == Format::Json {
        for run in runs {
            document.record(&Record::of_run(&run?, view))?;
        }
    } else if is_one || explains || !view.kind.compares() {
        for run in runs {
            draw(&run?, view, &mut document)?;
        }
        document.finish(Vec::new())?;
    } else {
        document.finish(report::snippet::releases(runs, view)?)?;
    }
    Ok(is_yes)
}

fn draw(run: &Run, view: &View, document: &mut Document) -> Result<(), Failure> {
    let label = run.target.version().to_string();
    if let Moment::Step(number) = view.moment {
        return document.add(Playback::of_run(run, view).page(number)?, label, Vec::new);
    }
    let steps =
        || if run.snippet.explains { report::snippet::step_views(run, view) } else { Vec::new() };
    document.add(report::snippet::page(run, view), label, steps)?;
    if view.kind.compares() {
        return Ok(());
    }
    let mut drawn = 0;
    for object in run.objects.iter().take(MAX_ROWS) {
        let length = object.inspection.result().map_or(0, |s| s.length());
        drawn += length;
        check_drawing(view, length, drawn)?;
        let (page, label) = report::snippet::object(object, view);
        document.add(page, label, Vec::new)?;
    }
    Ok(())
}
