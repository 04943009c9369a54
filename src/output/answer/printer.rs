//! Receives results one at a time. It shows a single result as a map, and several as a comparison.

use super::{Document, Failure, Status};
use crate::Error;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::output::render::json::Record;
use crate::output::report::{self, BufferComparison, Comparison, MAX_ROWS, Playback};
use crate::output::view::{Format, StepSelection, View, ViewKind};
use crate::text::words::commas;

/// Limits on unfolded characters in one map and in all maps. A browser cannot display many more.
const MAX_DRAWN: usize = 4096;
const MAX_DRAWN_IN_ALL: usize = 8 * MAX_DRAWN;

/// How several results are arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    Compared,
    OneByOne,
    /// An HTML page has the comparison, and below it the maps, with buttons to choose one.
    Both,
}

pub struct Printer<'a> {
    view: &'a View,
    targets: &'a [Target],
    document: Document<'a>,
    arrangement: Arrangement,
    comparison: Comparison,
    buffers: BufferComparison,
    /// The first result, kept until it is known whether it will be the only one.
    first: Option<Inspection>,
    results: usize,
    drawn: usize,
    is_truncated: bool,
    status: Status,
}

impl<'a> Printer<'a> {
    pub fn new(document: Document<'a>, targets: &'a [Target]) -> Printer<'a> {
        let view = document.view;
        // The playground's table of releases has no maps under it.
        let can_include_maps =
            view.format == Format::Html && !(view.is_embedded && targets.len() > 1);
        let arrangement = if !view.kind.compares() || view.step_selection != StepSelection::End {
            Arrangement::OneByOne
        } else if view.kind == ViewKind::Map && can_include_maps {
            Arrangement::Both
        } else {
            Arrangement::Compared
        };
        Printer {
            view,
            targets,
            document,
            arrangement,
            comparison: Comparison::default(),
            buffers: BufferComparison::default(),
            first: None,
            results: 0,
            drawn: 0,
            is_truncated: false,
            status: Status::Success,
        }
    }

    /// A printer for strings from an interpreter or a dump. Each needs its own page, which says
    /// where its bytes come from.
    pub fn one_by_one(document: Document<'a>) -> Printer<'a> {
        Printer { arrangement: Arrangement::OneByOne, ..Printer::new(document, &[]) }
    }

    /// Begins the results of a string of this length. Returns false if the row limit is reached.
    pub fn next_string(&mut self, length: usize) -> Result<bool, Error> {
        let is_text = matches!(self.view.format, Format::Table | Format::Markdown);
        if self.view.format == Format::Json || is_text && !self.compares() {
            return Ok(true);
        }
        let rows = if self.draws_each() { self.results } else { self.comparison.rows() };
        self.is_truncated = rows >= MAX_ROWS;
        if self.is_truncated {
            return Ok(false);
        }
        self.comparison.next_string();
        self.drawn = self.drawn.saturating_add(length.saturating_mul(self.targets.len().max(1)));
        check_drawing(self.view, length, self.drawn)?;
        Ok(true)
    }

    /// Whether the characters are not needed, because the output is only a table of sizes. A
    /// comparison of two results needs them, since it compares each field.
    pub fn needs_only_sizes(&self) -> bool {
        let has_characters = self.view.format == Format::Json || self.view.is_brief();
        self.targets.len() > 2 && !has_characters && !self.draws_each()
    }

    pub fn print(&mut self, inspection: Inspection) -> Result<(), Failure> {
        if !inspection.is_ok() {
            self.status = Status::CheckFailed;
        }
        // A freed string has no size to compare, and a table of sizes would hide a fault.
        let is_freed = inspection.model_run().is_some_and(|build| build.recipe.frees());
        if self.results == 0 && (is_freed || inspection.has_faults()) {
            self.arrangement = Arrangement::OneByOne;
        }
        self.results += 1;
        if self.view.format == Format::Json {
            return Ok(self.document.record(&Record::of(&inspection, self.view))?);
        }
        if self.compares() || self.view.kind == ViewKind::Forms && self.results <= MAX_ROWS {
            self.comparison.add(&inspection, self.view);
        }
        let has_buffers = self.view.kind == ViewKind::Maps
            && self.view.step_selection == StepSelection::End
            && self.buffers.add(&inspection);
        // A slide of several results has only the comparison of their buffers.
        if self.draws_each() && !(has_buffers && self.view.is_slide()) {
            self.draw(&inspection)
        } else {
            self.first = (self.results == 1).then_some(inspection);
            Ok(())
        }
    }

    /// Writes what remains, and returns the combined status of all results.
    pub fn finish(mut self) -> Result<Status, Failure> {
        if self.view.format == Format::Json || self.results == 0 {
            return Ok(self.status);
        }
        if let Some(only) = self.first.take() {
            self.draw(&only)?;
        }
        let mut overview = if self.results > 1 && self.compares() {
            let view = self.document.fitting_view(|view| vec![self.comparison.page(view)]);
            self.comparison.page(&view)
        } else if self.results > 1 && !self.buffers.is_empty() {
            self.buffers.page(self.view)
        } else if self.view.is_slide() {
            Vec::new()
        } else {
            self.comparison.lookalikes()
        };
        if self.is_truncated || self.compares() && self.comparison.rows() > MAX_ROWS {
            overview.push(report::truncation_note());
        }
        self.document.finish(overview)?;
        Ok(self.status)
    }

    fn compares(&self) -> bool {
        self.arrangement != Arrangement::OneByOne
    }

    fn draws_each(&self) -> bool {
        self.arrangement != Arrangement::Compared
    }

    fn draw(&mut self, inspection: &Inspection) -> Result<(), Failure> {
        let label = report::label(inspection, self.targets);
        let page = |view: &View| match view.step_selection {
            StepSelection::Step(number) => Playback::of(inspection, view).page(number),
            _ => Ok(report::page(inspection, view)),
        };
        let view = self.document.fitting_view(|view| Vec::from_iter(page(view)));
        let has_steps = matches!(view.kind, ViewKind::Map | ViewKind::Maps)
            && !matches!(view.step_selection, StepSelection::Step(_));
        let steps =
            || if has_steps { report::playback_frames(inspection, &view) } else { Vec::new() };
        self.document.add(page(&view)?, label, steps)
    }
}

/// Fails if a string of `length` characters, or `drawn` characters in total, is too much to draw
/// unfolded.
pub fn check_drawing(view: &View, length: usize, drawn: usize) -> Result<(), Error> {
    let is_drawn = view.is_full && matches!(view.format, Format::Svg | Format::Html);
    if is_drawn && (length > MAX_DRAWN || drawn > MAX_DRAWN_IN_ALL) {
        let each = commas(MAX_DRAWN);
        let all = commas(MAX_DRAWN_IN_ALL);
        return Err(Error::Input(format!(
            "a drawing can show at most {each} characters of a string, and {all} in total. Leave the string folded, or choose a table"
        )));
    }
    Ok(())
}
