//! Files and standard input, read as Python's text mode reads them.

mod decoder;
mod encoding;
mod legacy;
mod lines;
mod utf32;

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

pub use decoder::Decoder;
pub use encoding::Encoding;
pub use lines::Lines;

use crate::Error;
use crate::text::{CHUNK, as_str, quote};

#[derive(Clone, Debug)]
pub enum InputSource {
    Stdin,
    File(PathBuf),
}

impl InputSource {
    pub fn name(&self) -> String {
        match self {
            InputSource::Stdin => "standard input".into(),
            InputSource::File(path) => quote(&path.to_string_lossy()),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>, Error> {
        Ok(match self {
            InputSource::Stdin => Box::new(io::stdin()),
            InputSource::File(path) => {
                Box::new(File::open(path).map_err(|error| self.unreadable(error))?)
            }
        })
    }

    pub fn unreadable(&self, error: io::Error) -> Error {
        Error::Input(format!("cannot read {}: {error}", self.name()))
    }

    pub fn decoder(&self, encoding: Encoding) -> Result<Decoder, Error> {
        Ok(Decoder::new(self.clone(), self.open()?, encoding, 0))
    }

    /// Passes all the text to `on_chunk`, one chunk at a time. Returns whether a UTF-8 byte-order
    /// mark was removed although no encoding was specified.
    pub fn for_each_chunk(
        &self,
        encoding: Encoding,
        mut on_chunk: impl FnMut(&str) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let mut decoder = self.decoder(encoding)?;
        let mut chunk = vec![0; CHUNK];
        while let size @ 1.. = decoder.read(&mut chunk)? {
            on_chunk(as_str(&chunk[..size]))?;
        }
        Ok(decoder.had_utf8_bom)
    }
}

/// Adds a line number to the message of an error.
pub fn on_line(line: u64, error: Error) -> Error {
    Error::Input(format!("line {line}: {error}"))
}
