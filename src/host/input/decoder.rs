//! Decodes input to UTF-8 one chunk at a time, and translates CRLF and CR to LF.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use super::legacy::LegacyDecoder;
use super::utf32::{self, Utf32Decoder};
use super::{Encoding, InputSource};
use crate::Error;
use crate::cpython::ByteOrder;
use crate::text::CHUNK;

pub struct Decoder {
    source: InputSource,
    reader: BufReader<Box<dyn Read + Send>>,
    encoding: Encoding,
    /// At most one of these three is used. ASCII and Latin-1 need none.
    unicode: Option<encoding_rs::Decoder>,
    utf32: Option<Utf32Decoder>,
    legacy: Option<LegacyDecoder>,
    /// The offset of the next byte, from the start of the source.
    offset: u64,
    follows_cr: bool,
    pub had_utf8_bom: bool,
    /// How the input ended. An error is stored here until the text before it has been read.
    end: Option<Result<(), Error>>,
}

/// How many bytes one call of a decoder read and wrote.
pub struct Decoded {
    pub read: usize,
    pub written: usize,
    /// If the decoder stopped at invalid bytes, their distance back from the end of what it read.
    pub invalid: Option<usize>,
}

impl Decoder {
    /// `reader` is positioned at `offset` in `source`. If that is not 0, the input must be UTF-8.
    pub fn new(
        source: InputSource,
        reader: Box<dyn Read + Send>,
        encoding: Encoding,
        offset: u64,
    ) -> Decoder {
        let reader = BufReader::with_capacity(CHUNK, reader);
        let unicode = (offset > 0).then(|| UTF_8.new_decoder_without_bom_handling());
        Decoder {
            source,
            reader,
            encoding,
            unicode,
            utf32: None,
            legacy: None,
            offset,
            follows_cr: false,
            had_utf8_bom: false,
            end: None,
        }
    }

    /// Fills the start of `out` with whole characters and returns their size, which is 0 at the end
    /// of the input.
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
        if self.offset == 0 {
            check_bom(self.encoding, bytes, &self.source)?;
            self.had_utf8_bom =
                self.encoding == Encoding::Unnamed && bytes.starts_with("\u{feff}".as_bytes());
        }
        let (Decoded { read, written, invalid }, problem, name) = match self.encoding {
            Encoding::Ascii => (ascii(bytes, out), "is not valid", "ASCII"),
            Encoding::Latin1 => (latin1(bytes, out), "is not valid", "Latin-1"),
            Encoding::Utf32(order) => {
                let utf32 = self.utf32.get_or_insert_with(|| Utf32Decoder::new(order));
                (utf32.decode(bytes, out), "is not valid", "UTF-32")
            }
            // A few rare sequences that Python accepts are unsupported, so the bytes may be valid.
            Encoding::Legacy(codec) => {
                let legacy = self.legacy.get_or_insert_with(|| LegacyDecoder::new(codec));
                (legacy.decode(bytes, out), "cannot be read as", codec.name)
            }
            encoding => {
                let decoder = self.unicode.get_or_insert_with(|| unicode_decoder(encoding, bytes));
                (unicode(decoder, bytes, out), "is not valid", decoder.encoding().name())
            }
        };
        self.reader.consume(read);
        self.offset += read as u64;
        self.end = match invalid {
            Some(back) => Some(Err(Error::Input(format!(
                "{} {problem} {name} at byte offset {}. If it is text, specify its encoding, as in \
                 --encoding latin-1",
                self.source.name(),
                self.offset - back as u64
            )))),
            None => is_last.then_some(Ok(())),
        };
        Ok(written)
    }

    /// Translates in place and returns the new size. A CRLF may be split between two chunks.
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

fn check_bom(encoding: Encoding, start: &[u8], source: &InputSource) -> Result<(), Error> {
    let problem = match (encoding, start) {
        // The little-endian mark of UTF-32 starts with that of UTF-16, so this must not be guessed.
        (Encoding::Unnamed, _) if utf32::marked_order(start).is_some() => {
            "starts with the byte-order mark of UTF-32. Use --encoding utf-32"
        }
        (Encoding::Utf32(ByteOrder::Marked), [_, _, _, _, ..])
            if utf32::marked_order(start).is_none() =>
        {
            "has no byte-order mark, which Python's utf-32 needs in a file. Use utf-32-le or utf-32-be"
        }
        (Encoding::Utf16(ByteOrder::Marked), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => return Ok(()),
        (Encoding::Utf16(ByteOrder::Marked), [_, _, ..]) => {
            "has no byte-order mark, which Python's utf-16 needs in a file. Use utf-16-le or utf-16-be"
        }
        _ => return Ok(()),
    };
    Err(Error::Input(format!("{} {problem}", source.name())))
}

fn ascii(bytes: &[u8], out: &mut [u8]) -> Decoded {
    let valid = encoding_rs::Encoding::ascii_valid_up_to(bytes);
    let done = latin1(&bytes[..valid], out);
    Decoded { invalid: (done.read == valid && valid < bytes.len()).then_some(0), ..done }
}

fn latin1(bytes: &[u8], out: &mut [u8]) -> Decoded {
    let (read, written) = encoding_rs::mem::convert_latin1_to_utf8_partial(bytes, out);
    Decoded { read, written, invalid: None }
}

fn unicode_decoder(encoding: Encoding, start: &[u8]) -> encoding_rs::Decoder {
    match encoding {
        Encoding::Utf8 => UTF_8.new_decoder_without_bom_handling(),
        Encoding::Utf8Sig => UTF_8.new_decoder_with_bom_removal(),
        Encoding::Utf16(ByteOrder::Marked) if start.starts_with(b"\xfe") => {
            UTF_16BE.new_decoder_with_bom_removal()
        }
        Encoding::Utf16(ByteOrder::Marked) => UTF_16LE.new_decoder_with_bom_removal(),
        Encoding::Utf16(ByteOrder::Little) => UTF_16LE.new_decoder_without_bom_handling(),
        Encoding::Utf16(ByteOrder::Big) => UTF_16BE.new_decoder_without_bom_handling(),
        _ => UTF_8.new_decoder(),
    }
}

fn unicode(decoder: &mut encoding_rs::Decoder, bytes: &[u8], out: &mut [u8]) -> Decoded {
    let (result, read, written) =
        decoder.decode_to_utf8_without_replacement(bytes, out, bytes.is_empty());
    let invalid = match result {
        DecoderResult::Malformed(size, after) => Some(usize::from(size + after)),
        _ => None,
    };
    Decoded { read, written, invalid }
}
