//! A snippet's runs: one as a picture, and several as a comparison.

use std::io::Write;

use super::printer::check_drawing;
use super::{Document, Failure};
use crate::Error;
use crate::render::json::Record;
use crate::report::{self, MAX_ROWS};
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
        document.finish(report::runs(runs)?)?;
    }
    Ok(is_yes)
}

fn draw(run: &Run, view: View, document: &mut Document) -> Result<(), Failure> {
    let frames = || if run.snippet.explains { report::run_frames(run) } else { Vec::new() };
    document.add(report::run(run, view), run.target.version().to_string(), frames)?;
    let mut drawn = 0;
    for object in run.objects.iter().take(if view.shows_maps { MAX_ROWS } else { 0 }) {
        let length = object.inspection.result().map_or(0, |s| s.length());
        drawn += length;
        check_drawing(view, length, drawn)?;
        let (page, label) = report::object(object, view);
        document.add(page, label, Vec::new)?;
    }
    Ok(())
}
