//! A run of pages in one format. Text goes out page by page; a drawing waits until it is whole.

use std::io::{self, Write};

use crate::render::html::Html;
use crate::render::svg::Svg;
use crate::render::{Terminal, markdown};
use crate::report::{Frame, Page};
use crate::view::{Format, View};

pub struct Document<'a> {
    view: View,
    out: &'a mut dyn Write,
    is_empty: bool,
    svg: Svg,
    html: Html,
}

impl<'a> Document<'a> {
    pub fn new(view: View, out: &'a mut dyn Write) -> Document<'a> {
        Document { view, out, is_empty: true, svg: Svg::default(), html: Html::default() }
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
        page: Page,
        label: String,
        frames: impl FnOnce() -> Vec<Frame>,
    ) -> io::Result<()> {
        match self.view.format {
            _ if page.is_empty() => {}
            Format::Svg => self.svg.add(page),
            Format::Html => self.html.add(label, page, &frames()),
            format => {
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
    pub fn finish(mut self, overview: Page) -> io::Result<()> {
        if self.view.format == Format::Html {
            return self.out.write_all(self.html.finish(overview).as_bytes());
        }
        self.add(overview, String::new(), Vec::new)?;
        if self.view.format == Format::Svg {
            self.out.write_all(self.svg.finish().as_bytes())?;
        }
        Ok(())
    }
}
