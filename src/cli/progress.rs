//! Shows how much input has been read. It appears after a delay, if standard error is a terminal.
//!
//! A progress bar crate would link libm, and loading that would slow down every start.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::host::input::InputSource;
use crate::host::survey::ProgressCallback;
use crate::text::words::amount;

const DELAY: Duration = Duration::from_millis(300);

struct Line {
    read: u64,
    next_update: Instant,
    width: usize,
}

pub fn show(source: &InputSource) -> ProgressCallback {
    let size = match source {
        InputSource::File(path) if path.is_file() => {
            path.metadata().ok().map(|metadata| metadata.len())
        }
        _ => None,
    };
    let total = size.map_or(String::new(), |size| format!(" of {}", amount(size)));
    let line = Mutex::new(Line { read: 0, next_update: Instant::now() + DELAY, width: 0 });
    Arc::new(move |bytes| {
        let Ok(mut line) = line.lock() else { return };
        line.read += bytes;
        if Instant::now() > line.next_update && io::stderr().is_terminal() {
            let text = format!("Read {}{total}", amount(line.read));
            line.replace(&text);
            line.next_update = Instant::now() + DELAY / 3;
        }
    })
}

impl Line {
    fn replace(&mut self, text: &str) {
        self.width = self.width.max(text.len());
        if self.width > 0 {
            write!(io::stderr(), "{text:0$}\r", self.width).ok();
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.replace("");
    }
}
