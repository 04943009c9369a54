//! Reads a memory dump from a file or from standard input, as raw bytes or as text such as hex.

use std::io::Read;

use encoding_rs::UTF_8;

use super::input::InputSource;
use crate::Error;
use crate::inspect::dump::{MAX_DUMP, Pasted};

pub fn read(source: &InputSource) -> Result<Pasted, Error> {
    let mut bytes = Vec::new();
    let read = source.open()?.take(MAX_DUMP as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| source.unreadable(error))? > MAX_DUMP {
        let limit = MAX_DUMP >> 20;
        return Err(Error::Input(format!(
            "the dump is over the limit of {limit} MiB. Reduce it to one object"
        )));
    }
    // The raw bytes of an object always include a zero byte, and a dump in text form never does.
    // `decode` follows a byte-order mark, so text in UTF-16 is recognised too.
    let (start, ..) = UTF_8.decode(&bytes[..bytes.len().min(256)]);
    if start.contains('\0') {
        Ok(Pasted::raw(bytes))
    } else {
        Pasted::text(&UTF_8.decode(&bytes).0)
    }
}
