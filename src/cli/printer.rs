//! Takes results as they come, and shows one as a map and several as a comparison.

use super::args::Format;
use super::output::{Document, Output};
use super::settings::Settings;
use super::{Failure, complain};
use crate::inspection::Inspection;
use crate::render::json::Record;
use crate::report::{self, Comparison, MAX_ROWS, Piece};
use crate::target::Target;
use crate::text::preview;

pub struct Printer<'a> {
    settings: &'a Settings,
    out: &'a mut Output,
    document: Document,
    comparison: Comparison,
    /// The first result, kept until it is known whether it will be the only one.
    first: Option<Inspection>,
    results: usize,
    was_cut_short: bool,
    is_yes: bool,
}

impl<'a> Printer<'a> {
    pub fn new(settings: &'a Settings, out: &'a mut Output) -> Printer<'a> {
        let (document, comparison) = (Document::new(settings.format), Comparison::default());
        Printer {
            settings,
            out,
            document,
            comparison,
            first: None,
            results: 0,
            was_cut_short: false,
            is_yes: true,
        }
    }

    /// Begins another string's results, or returns false if there is no room for them.
    pub fn next_string(&mut self) -> bool {
        self.was_cut_short = match self.settings.format {
            Format::Json => return true,
            Format::Table | Format::Markdown if self.settings.shows_maps => return true,
            _ if self.draws_each() => self.results >= MAX_ROWS,
            _ => self.comparison.rows() >= MAX_ROWS,
        };
        if !self.was_cut_short {
            self.comparison.next_string();
        }
        !self.was_cut_short
    }

    pub fn print(&mut self, inspection: Inspection) -> Result<(), Failure> {
        self.is_yes &= inspection.is_ok();
        self.results += 1;
        if self.settings.format == Format::Json {
            return Ok(self.out.record(&Record::of(&inspection))?);
        }
        if self.compares() {
            self.comparison.add(&inspection);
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
        if self.settings.format == Format::Json {
            return Ok(self.is_yes);
        }
        if self.results == 0 {
            complain("note: the input has no lines, so there are no strings to show");
            return Ok(true);
        }
        if let Some(only) = self.first.take() {
            self.draw(&only)?;
        }
        let mut overview =
            if self.results > 1 && self.compares() { self.comparison.page() } else { Vec::new() };
        if self.was_cut_short || self.comparison.rows() > MAX_ROWS {
            let advice = "Use --summary for totals, or --json for every string.";
            overview.push(Piece::Text(format!(
                "This stops after {MAX_ROWS} results, and looks no further. {advice}"
            )));
        }
        self.document.finish(self.out, overview)?;
        Ok(self.is_yes)
    }

    fn compares(&self) -> bool {
        !self.settings.shows_maps
    }

    /// An HTML page has both: the comparison, and the maps to switch between.
    fn draws_each(&self) -> bool {
        self.settings.shows_maps || self.settings.format == Format::Html
    }

    fn draw(&mut self, inspection: &Inspection) -> Result<(), Failure> {
        let Settings { fold, targets, .. } = self.settings;
        let mut label = report::subject(inspection, |s| preview(s.points(), 16));
        if targets.len() > 1 {
            label += &format!(" on {}", Target::label(&[inspection.target], targets));
        }
        Ok(self.document.add(
            self.out,
            report::map(inspection, *fold),
            label,
            &inspection.frames,
        )?)
    }
}
