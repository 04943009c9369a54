//! A sequence of pages in one format. Text is written page by page, and SVG and HTML at the end.

use std::io::{self, Write};

use strum::IntoEnumIterator;

use super::Failure;
use crate::Error;
use crate::output::render::html::Html;
use crate::output::render::svg::{Svg, fits_on_slide, slide};
use crate::output::render::{Terminal, json, markdown};
use crate::output::report::{self, Element, Page, PlaybackFrame};
use crate::output::view::{Format, SlideDetail, StepSelection, View, ViewKind};

pub struct Document<'a> {
    pub view: &'a View,
    out: &'a mut dyn Write,
    is_empty: bool,
    svg: Svg,
    /// The elements of all pages of a slide. `finish` lays them out.
    slide: Page<'static>,
    html: Html,
}

impl<'a> Document<'a> {
    pub fn new(view: &'a View, out: &'a mut dyn Write) -> Document<'a> {
        Document {
            view,
            out,
            is_empty: true,
            svg: Svg::default(),
            slide: Vec::new(),
            html: Html::default(),
        }
    }

    /// Writes one JSON record and flushes it, so that the reader of a pipe receives it immediately.
    pub fn record(&mut self, record: &impl serde::Serialize) -> io::Result<()> {
        json::write(self.out, record, self.view.is_indented)?;
        writeln!(self.out)?;
        self.out.flush()
    }

    /// Writes source code with nothing around it, so that it can be redirected to a file.
    pub fn verbatim(&mut self, source: &str) -> io::Result<()> {
        self.out.write_all(source.as_bytes())
    }

    /// Adds a page. Only HTML uses `label` and `steps`.
    pub fn add(
        &mut self,
        mut page: Page,
        label: String,
        steps: impl FnOnce() -> Vec<PlaybackFrame>,
    ) -> Result<(), Failure> {
        if self.view.is_embedded {
            page.retain(|element| !matches!(element, Element::Hint(_)));
        }
        if page.is_empty() {
            return Ok(());
        }
        let is_first = std::mem::replace(&mut self.is_empty, false);
        let page = report::adapt(page, self.view, is_first);
        match self.view.format {
            Format::Slide => self.add_to_slide(page)?,
            Format::Svg => self.svg.add(page),
            Format::Html => {
                // A self-contained page always includes the steps as well as the result.
                let has_steps =
                    self.view.step_selection == StepSelection::Every || !self.view.is_embedded;
                let steps = if has_steps { steps() } else { Vec::new() };
                self.html.add(label, page, &steps);
            }
            _ => self.write_text(page, is_first)?,
        }
        Ok(())
    }

    /// The view in which these pages are to be built. For a slide it has the most detail with which
    /// they fit whole, or else the most detail with which they fit without their last sentences.
    pub fn fitting_view<'p>(&self, build: impl Fn(&View) -> Vec<Page<'p>>) -> View {
        if !self.view.is_slide() {
            return self.view.clone();
        }
        let compose = |view: &View| {
            let mut slide = Vec::new();
            for (index, page) in build(view).into_iter().enumerate() {
                report::append_to_slide(&mut slide, report::adapt(page, view, index == 0));
            }
            slide
        };
        let with_detail = |slide_detail| View { slide_detail, ..self.view.clone() };
        let views = || SlideDetail::iter().rev().map(with_detail);
        // The minimal slide replaces some figures, which loses more than removing a sentence does.
        views()
            .find(|view| view.slide_detail > SlideDetail::Minimal && fits_on_slide(compose(view)))
            .or_else(|| views().find(|view| slide(compose(view)).is_some()))
            .unwrap_or_else(|| with_detail(SlideDetail::Minimal))
    }

    fn add_to_slide(&mut self, page: Page) -> Result<(), Error> {
        const MAX_ELEMENTS: usize = 32;
        report::append_to_slide(&mut self.slide, page);
        if self.slide.len() > MAX_ELEMENTS { Err(slide_overflow()) } else { Ok(()) }
    }

    fn write_text(&mut self, page: Page, is_first: bool) -> io::Result<()> {
        if !is_first {
            writeln!(self.out)?;
        }
        if self.view.format == Format::Markdown {
            markdown::write(self.out, page)?;
        } else if let Some(height) =
            self.view.height.filter(|_| is_first && self.view.kind == ViewKind::Map)
        {
            for line in Terminal::of(self.view).lines_for_height(page, height) {
                writeln!(self.out, "{line}")?;
            }
        } else {
            for line in Terminal::of(self.view).lines(page) {
                writeln!(self.out, "{line}")?;
            }
        }
        self.out.flush()
    }

    /// Finishes the document. `overview` comes first in HTML, and last in the other formats.
    pub fn finish(mut self, overview: Page) -> Result<(), Failure> {
        if self.view.format != Format::Html {
            self.add(overview, String::new(), Vec::new)?;
            let drawing = match self.view.format {
                Format::Slide => slide(self.slide).ok_or_else(slide_overflow)?,
                Format::Svg => self.svg.finish(),
                _ => String::new(),
            };
            return Ok(self.out.write_all(drawing.as_bytes())?);
        }
        let page = self.html.finish(report::adapt(overview, self.view, true), self.view);
        Ok(self.out.write_all(page.as_bytes())?)
    }
}

fn slide_overflow() -> Error {
    Error::Input("that is too much for one slide. Give fewer strings, releases or lines".into())
}
