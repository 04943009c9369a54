//! Bytes to UTF-8, a chunk at a time, with CRLF and CR turned into LF.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use super::{Encoding, InputSource};
use crate::Error;
use crate::text::CHUNK;

pub struct Decoder {
    source: InputSource,
    reader: BufReader<Box<dyn Read + Send>>,
    encoding: Encoding,
    web: Option<encoding_rs::Decoder>,
    /// Of the next byte, from the start of the source.
    offset: u64,
    follows_cr: bool,
    pub had_utf8_mark: bool,
    /// How the input ended. An error waits here until the text before it has been read.
    end: Option<Result<(), Error>>,
}

impl Decoder {
    /// `reader` stands at `offset` of `source`. Past the start, that has to be UTF-8.
    pub fn new(
        source: InputSource,
        reader: Box<dyn Read + Send>,
        encoding: Encoding,
        offset: u64,
    ) -> Decoder {
        let reader = BufReader::with_capacity(CHUNK, reader);
        let web = (offset > 0).then(|| UTF_8.new_decoder_without_bom_handling());
        Decoder {
            source,
            reader,
            encoding,
            web,
            offset,
            follows_cr: false,
            had_utf8_mark: false,
            end: None,
        }
    }

    /// Fills the start of `out` with whole characters and returns their size: 0 at the end.
    pub fn read(&mut self, out: &mut [u8]) -> Result<usize, Error> {
        loop {
            if let Some(end) = &self.end {
                return end.clone().map(|()| 0);
            }
            let size = self.decode(out)?;
            if let size @ 1.. = self.translate_newlines(&mut out[..size]) {
                return Ok(size);
            }
        }
    }

    fn decode(&mut self, out: &mut [u8]) -> Result<usize, Error> {
        let bytes = self.reader.fill_buf().map_err(|error| self.source.unreadable(error))?;
        let is_last = bytes.is_empty();
        self.had_utf8_mark |= self.offset == 0
            && self.encoding.is_utf8(bytes)
            && bytes.starts_with("\u{feff}".as_bytes());
        let (read, written, bad) = match self.encoding {
            Encoding::Ascii | Encoding::Latin1 => {
                let is_strict = self.encoding == Encoding::Ascii;
                let valid = if is_strict {
                    encoding_rs::Encoding::ascii_valid_up_to(bytes)
                } else {
                    bytes.len()
                };
                let (read, written) =
                    encoding_rs::mem::convert_latin1_to_utf8_partial(&bytes[..valid], out);
                (read, written, (read == valid && valid < bytes.len()).then_some(("ASCII", 0)))
            }
            // Its mark begins as UTF-16's does, so it would pass for text full of NULs.
            Encoding::Unnamed if self.offset == 0 && bytes.starts_with(b"\xff\xfe\0\0") => {
                let name = self.source.name();
                return Err(Error::Input(format!(
                    "{name} is UTF-32. Convert it to UTF-8 with iconv"
                )));
            }
            encoding => {
                let web = self.web.get_or_insert_with(|| match encoding {
                    Encoding::Web(named) => named.new_decoder_with_bom_removal(),
                    Encoding::Utf16 if bytes.starts_with(b"\xfe\xff") => {
                        UTF_16BE.new_decoder_with_bom_removal()
                    }
                    Encoding::Utf16 => UTF_16LE.new_decoder_with_bom_removal(),
                    _ => UTF_8.new_decoder(),
                });
                match web.decode_to_utf8_without_replacement(bytes, out, is_last) {
                    (DecoderResult::Malformed(size, after), read, written) => {
                        (read, written, Some((web.encoding().name(), size + after)))
                    }
                    (_, read, written) => (read, written, None),
                }
            }
        };
        self.reader.consume(read);
        self.offset += read as u64;
        self.end = match bad {
            Some((encoding, back)) => Some(Err(Error::Input(format!(
                "{} is not valid {encoding} at byte offset {}. If it is text, name its encoding, \
                 as in --encoding latin-1",
                self.source.name(),
                self.offset - u64::from(back)
            )))),
            None => is_last.then_some(Ok(())),
        };
        Ok(written)
    }

    /// Works in place and returns the new size. A CRLF may straddle two chunks.
    fn translate_newlines(&mut self, text: &mut [u8]) -> usize {
        let Some(last) = text.last() else { return 0 };
        let followed_cr = std::mem::replace(&mut self.follows_cr, *last == b'\r');
        let (mut from, mut to) = (usize::from(followed_cr && text[0] == b'\n'), 0);
        while let Some(run) = memchr::memchr(b'\r', &text[from..]) {
            text.copy_within(from..from + run, to);
            text[to + run] = b'\n';
            (from, to) = (from + run + 1, to + run + 1);
            from += usize::from(text.get(from) == Some(&b'\n'));
        }
        if from > to {
            text.copy_within(from.., to);
        }
        to + text.len() - from
    }
}
