//! A snippet's runs: one as a picture, and several as a comparison.

use std::io::Write;

use super::printer::check_drawing;
use super::{Document, Failure};
use crate::Error;
use crate::render::json::Record;
use crate::report::{self, MAX_ROWS, Playback};
use crate::snippet::Run;
use crate::view::{Format, View};

/// Returns false if any answer is no.
pub fn runs(
    runs: impl ExactSizeIterator<Item = Result<Run, Error>>,
    view: View,
    out: &mut dyn Write,
) -> Result<bool, Failure> {
    let (mut is_yes, is_one) = (true, runs.len() == 1);
    let mut runs = runs.inspect(|run| is_yes &= run.as_ref().is_ok_and(Run::is_ok)).peekable();
    let explains =
        runs.peek().is_some_and(|run| run.as_ref().is_ok_and(|run| run.snippet.explains));
    let mut document = Document::new(view, out);
    if view.format == Format::Json {
        runs.try_for_each(|run| Ok::<_, Failure>(document.record(&Record::of_run(&run?, view))?))?;
    } else if is_one || view.shows_maps || explains {
        runs.try_for_each(|run| draw(&run?, view, &mut document))?;
        document.finish(Vec::new())?;
    } else {
        document.finish(report::snippet::releases(runs, view)?)?;
    }
    Ok(is_yes)
}

fn draw(run: &Run, view: View, document: &mut Document) -> Result<(), Failure> {
    let label = run.target.version().to_string();
    if let Some(number) = view.step {
        return document.add(Playback::of_run(run, view).page(number, view)?, label, Vec::new);
    }
    let steps =
        || if run.snippet.explains { report::snippet::step_views(run, view) } else { Vec::new() };
    document.add(report::snippet::page(run, view), label, steps)?;
    if !view.shows_maps {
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
