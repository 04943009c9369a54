//! Standard output: its width and colour, and where each format's pages go.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstream::AutoStream;
use clap::ColorChoice;

use super::args::Format;
use crate::inspection::Frame;
use crate::render::html::Html;
use crate::render::svg::Svg;
use crate::render::{Terminal, json, markdown};
use crate::report::Page;

pub struct Output {
    stream: BufWriter<AutoStream<StdoutLock<'static>>>,
    pub is_terminal: bool,
    pub terminal: Terminal,
}

impl Output {
    pub fn new(colour: ColorChoice) -> Output {
        let stdout = io::stdout();
        let has_colour = match colour {
            ColorChoice::Auto => AutoStream::choice(&stdout) != anstream::ColorChoice::Never,
            chosen => chosen == ColorChoice::Always,
        };
        let measured = || terminal_size::terminal_size_of(&stdout).map(|(width, _)| width.0);
        let declared =
            std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
        let columns =
            declared.filter(|columns| *columns > 0).or_else(measured).map_or(80, usize::from);
        Output {
            is_terminal: stdout.is_terminal(),
            // This passes bytes on as they are, after readying a Windows console for colour.
            stream: BufWriter::with_capacity(1 << 16, AutoStream::always(stdout.lock())),
            terminal: Terminal { columns, has_colour },
        }
    }

    /// One whole record, flushed, so that a reader down the pipe has it at once.
    pub fn record(&mut self, record: &json::Record) -> io::Result<()> {
        if self.is_terminal {
            serde_json::to_writer_pretty(&mut self.stream, record)?;
        } else {
            serde_json::to_writer(&mut self.stream, record)?;
        }
        writeln!(self.stream)?;
        self.flush()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// A run of pages. Text goes out page by page; a drawing waits until it is whole.
pub enum Document {
    Text { is_markdown: bool, is_empty: bool },
    Svg(Svg),
    Html(Html),
}

impl Document {
    pub fn new(format: Format) -> Document {
        match format {
            Format::Svg => Document::Svg(Svg::default()),
            Format::Html => Document::Html(Html::default()),
            _ => Document::Text { is_markdown: format == Format::Markdown, is_empty: true },
        }
    }

    /// Adds a page. Only HTML has a use for its label and its frames.
    pub fn add(
        &mut self,
        out: &mut Output,
        page: Page,
        label: String,
        frames: &[Frame],
    ) -> io::Result<()> {
        match self {
            _ if page.is_empty() => {}
            Document::Svg(svg) => svg.add(page),
            Document::Html(html) => html.add(label, page, frames),
            Document::Text { is_markdown, is_empty } => {
                if !std::mem::take(is_empty) {
                    writeln!(out)?;
                }
                if *is_markdown {
                    markdown::write(out, page)?;
                } else {
                    out.terminal.lines(page).try_for_each(|line| writeln!(out, "{line}"))?;
                }
                out.flush()?;
            }
        }
        Ok(())
    }

    /// Ends with a page about the whole, which HTML puts first.
    pub fn finish(mut self, out: &mut Output, overview: Page) -> io::Result<()> {
        if let Document::Html(html) = self {
            return out.write_all(html.finish(overview).as_bytes());
        }
        self.add(out, overview, String::new(), &[])?;
        match self {
            Document::Svg(svg) => out.write_all(svg.finish().as_bytes()),
            _ => Ok(()),
        }
    }
}
