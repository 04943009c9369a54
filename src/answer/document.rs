//! A run of pages in one format. Text goes out page by page; a drawing waits until it is whole.

use std::io::{self, Write};

use super::Failure;
use crate::Error;
use crate::render::html::Html;
use crate::render::svg::{Svg, slide};
use crate::render::{Terminal, markdown};
use crate::report::{Page, Piece, StepView};
use crate::view::{Format, View};

pub struct Document<'a> {
    view: View,
    out: &'a mut dyn Write,
    is_empty: bool,
    svg: Svg,
    slide: String,
    html: Html,
}

impl<'a> Document<'a> {
    pub fn new(view: View, out: &'a mut dyn Write) -> Document<'a> {
        let (svg, slide, html) = Default::default();
        Document { view, out, is_empty: true, svg, slide, html }
    }

    /// One whole record of JSON, flushed, so that a reader down the pipe has it at once.
    pub fn record(&mut self, record: &impl serde::Serialize) -> io::Result<()> {
        if self.view.is_indented {
            serde_json::to_writer_pretty(&mut self.out, record)?;
        } else {
            serde_json::to_writer(&mut self.out, record)?;
        }
        writeln!(self.out)?;
        self.out.flush()
    }

    /// Adds a page. Only HTML has a use for its label and its frames.
    pub fn add(
        &mut self,
        mut page: Page,
        label: String,
        frames: impl FnOnce() -> Vec<StepView>,
    ) -> Result<(), Failure> {
        let View { format, is_embedded, plays, .. } = self.view;
        page.retain(|piece| !(is_embedded && matches!(piece, Piece::Hint(_))));
        match format {
            _ if page.is_empty() => {}
            // A second page would be a second slide.
            _ if self.view.is_slide() => {
                let slide = std::mem::take(&mut self.is_empty).then(|| slide(page)).flatten();
                self.slide = slide.ok_or_else(too_much)?;
            }
            Format::Svg => self.svg.add(page),
            Format::Html if is_embedded && !plays => self.html.add(label, page, &[]),
            Format::Html => self.html.add(label, page, &frames()),
            _ => {
                if !std::mem::take(&mut self.is_empty) {
                    writeln!(self.out)?;
                }
                if format == Format::Markdown {
                    markdown::write(self.out, page)?;
                } else {
                    let mut lines = Terminal::of(self.view).lines(page);
                    lines.try_for_each(|line| writeln!(self.out, "{line}"))?;
                }
                self.out.flush()?;
            }
        }
        Ok(())
    }

    /// Ends with a page about the whole, which HTML puts first.
    pub fn finish(mut self, overview: Page) -> Result<(), Failure> {
        let drawing = if self.view.format == Format::Html {
            self.html.finish(overview, self.view)
        } else {
            self.add(overview, String::new(), Vec::new)?;
            match self.view.format {
                _ if self.view.is_slide() => self.slide,
                Format::Svg => self.svg.finish(),
                _ => return Ok(()),
            }
        };
        Ok(self.out.write_all(drawing.as_bytes())?)
    }
}

fn too_much() -> Error {
    Error::Input("that is too much for one slide. Give fewer strings, releases or lines".into())
}
