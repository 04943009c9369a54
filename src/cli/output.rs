//! Standard output: its width and its colour.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstream::AutoStream;
use clap::ColorChoice;

use crate::output::render::Terminal;

pub struct Output {
    stream: BufWriter<AutoStream<StdoutLock<'static>>>,
    pub is_terminal: bool,
    pub terminal: Terminal,
    /// The number of lines, if the output is a terminal.
    pub height: Option<usize>,
}

impl Output {
    pub fn new(colour: ColorChoice) -> Output {
        let stdout = io::stdout();
        let has_colour = match colour {
            ColorChoice::Auto => AutoStream::choice(&stdout) != anstream::ColorChoice::Never,
            chosen => chosen == ColorChoice::Always,
        };
        let size = terminal_size::terminal_size_of(&stdout);
        let measured = || size.map(|(width, _)| width.0);
        let declared =
            std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
        let columns =
            declared.filter(|columns| *columns > 0).or_else(measured).map_or(80, usize::from);
        Output {
            is_terminal: stdout.is_terminal(),
            height: size.map(|(_, height)| height.0.into()),
            // `AutoStream::always` enables colour on a Windows console, and leaves the bytes
            // unchanged.
            stream: BufWriter::with_capacity(1 << 16, AutoStream::always(stdout.lock())),
            terminal: Terminal { columns, has_colour },
        }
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
