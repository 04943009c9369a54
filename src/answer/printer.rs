//! Takes results as they come, and shows one as a map and several as a comparison.

use std::io::Write;

use super::{Document, Failure};
use crate::Error;
use crate::inspection::Inspection;
use crate::render::json::Record;
use crate::report::{self, Comparison, MAX_ROWS, Playback};
use crate::target::Target;
use crate::view::{Format, Subject, View};
use crate::words::commas;

/// With more characters than this unfolded, in one map or in all, a browser can't open a drawing.
const MAX_DRAWN: usize = 4096;
const MAX_DRAWN_IN_ALL: usize = 8 * MAX_DRAWN;

pub struct Printer<'a> {
    view: View,
    targets: &'a [Target],
    document: Document<'a>,
    comparison: Comparison,
    /// The first result, kept until it is known whether it will be the only one.
    first: Option<Inspection>,
    results: usize,
    drawn: usize,
    was_cut_short: bool,
    is_yes: bool,
}

impl<'a> Printer<'a> {
    pub fn new(view: View, targets: &'a [Target], out: &'a mut dyn Write) -> Printer<'a> {
        Printer {
            view,
            targets,
            document: Document::new(view, out),
            comparison: Comparison::default(),
            first: None,
            results: 0,
            drawn: 0,
            was_cut_short: false,
            is_yes: true,
        }
    }

    /// Begins the results of a string of this length, or returns false if there is no room.
    pub fn next_string(&mut self, length: usize) -> Result<bool, Error> {
        let is_text = matches!(self.view.format, Format::Table | Format::Markdown);
        if self.view.format == Format::Json || is_text && !self.compares() {
            return Ok(true);
        }
        let rows = if self.draws_each() { self.results } else { self.comparison.rows() };
        self.was_cut_short = rows >= MAX_ROWS;
        if self.was_cut_short {
            return Ok(false);
        }
        self.comparison.next_string();
        self.drawn = self.drawn.saturating_add(length.saturating_mul(self.targets.len().max(1)));
        check_drawing(self.view, length, self.drawn)?;
        Ok(true)
    }

    /// True of a comparison, but for one of two results, which goes field by field.
    pub fn needs_only_sizes(&self) -> bool {
        let has_characters = self.view.format == Format::Json || self.view.is_brief;
        self.targets.len() > 2 && !has_characters && !self.draws_each()
    }

    pub fn print(&mut self, inspection: Inspection) -> Result<(), Failure> {
        self.is_yes &= inspection.is_ok();
        self.results += 1;
        if self.view.format == Format::Json {
            return Ok(self.document.record(&Record::of(&inspection, self.view))?);
        }
        if self.compares() || self.view.shows_forms && self.results <= MAX_ROWS {
            self.comparison.add(&inspection, self.view);
        }
        if self.draws_each() {
            self.draw(&inspection)
        } else {
            self.first = (self.results == 1).then_some(inspection);
            Ok(())
        }
    }

    /// Returns false if any answer was no.
    pub fn finish(mut self) -> Result<bool, Failure> {
        if self.view.format == Format::Json || self.results == 0 {
            return Ok(self.is_yes);
        }
        if let Some(only) = self.first.take() {
            self.draw(&only)?;
        }
        let mut overview = if self.results > 1 && self.compares() {
            self.comparison.page(self.view)
        } else {
            self.comparison.lookalikes()
        };
        if self.was_cut_short || self.compares() && self.comparison.rows() > MAX_ROWS {
            overview.push(report::cut_short());
        }
        self.document.finish(overview)?;
        Ok(self.is_yes)
    }

    fn compares(&self) -> bool {
        !self.view.shows_maps && !self.view.shows_forms
    }

    /// An HTML page has both: the comparison, and the maps to switch between.
    fn draws_each(&self) -> bool {
        let View { format, is_brief, is_embedded, .. } = self.view;
        let wants_only_the_table = is_brief || is_embedded && self.targets.len() > 1;
        !self.compares() || format == Format::Html && !wants_only_the_table
    }

    fn draw(&mut self, inspection: &Inspection) -> Result<(), Failure> {
        let label = report::label(inspection, self.targets);
        if let Some(number) = self.view.step {
            return self.document.add(
                Playback::of(inspection, self.view).page(number, self.view)?,
                label,
                Vec::new,
            );
        }
        let (page, is_map) =
            (report::page(inspection, self.view), self.view.subject() == Subject::Map);
        self.document.add(
            page,
            label,
            || if is_map { report::frames(inspection) } else { Vec::new() },
        )
    }
}

/// Refuses to unfold a string of `length` characters, or `drawn` in all, where that is too many.
pub fn check_drawing(view: View, length: usize, drawn: usize) -> Result<(), Error> {
    let is_drawn = view.is_full && matches!(view.format, Format::Svg | Format::Html);
    if is_drawn && (length > MAX_DRAWN || drawn > MAX_DRAWN_IN_ALL) {
        let (each, all) = (commas(MAX_DRAWN), commas(MAX_DRAWN_IN_ALL));
        return Err(Error::Input(format!(
            "a drawing unfolds at most {each} characters of a string, and {all} in all. Leave it folded, or choose a table"
        )));
    }
    Ok(())
}
