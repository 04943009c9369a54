//! Splits decoded input into lines.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Decoder, on_line};
use crate::Error;
use crate::text::{CHUNK, Text, as_str, check_length};

pub struct Lines {
    decoder: Decoder,
    buffer: Vec<u8>,
    /// The part of the buffer with a line whose end has not been read yet.
    partial_line: Range<usize>,
}

impl Lines {
    pub fn new(decoder: Decoder) -> Lines {
        Lines { decoder, buffer: Vec::new(), partial_line: 0..0 }
    }

    /// One or more lines of UTF-8, each ending in LF. All but the first fit in one chunk.
    pub fn next_batch(&mut self) -> Result<Option<&[u8]>, Error> {
        self.buffer.copy_within(self.partial_line.clone(), 0);
        let mut filled = self.partial_line.len();
        let mut first_length = count_chars(&self.buffer[..filled]);
        loop {
            self.buffer.resize(self.buffer.len().max(filled + CHUNK), 0);
            let size = match self.decoder.read(&mut self.buffer[filled..filled + CHUNK])? {
                0 if filled == 0 => return Ok(None),
                0 => {
                    self.buffer[filled] = b'\n';
                    1
                }
                size => size,
            };
            let new = &self.buffer[filled..filled + size];
            first_length += count_chars(&new[..memchr::memchr(b'\n', new).unwrap_or(size)]);
            check_length(first_length)?;
            if let Some(last) = memchr::memrchr(b'\n', new) {
                self.partial_line = filled + last + 1..filled + size;
                return Ok(Some(&self.buffer[..self.partial_line.start]));
            }
            filled += size;
        }
    }

    /// Each line as a string, without its line end.
    pub fn texts(mut self) -> impl Iterator<Item = Result<Text, Error>> {
        let mut pending = VecDeque::new();
        let mut line = 0;
        std::iter::from_fn(move || {
            line += 1;
            if pending.is_empty() {
                match self.next_batch() {
                    Ok(batch) => {
                        pending.extend(as_str(batch?).split_terminator('\n').map(Text::new));
                    }
                    Err(error) => return Some(Err(on_line(line, error))),
                }
            }
            pending.pop_front()
        })
    }
}

fn count_chars(utf8: &[u8]) -> usize {
    utf8.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count()
}
