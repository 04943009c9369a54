//! Receives the results of the module's walk. `_search/recorder.py` sends them.
//!
//! Each message is a line of JSON, which says how many bytes follow it.

use std::sync::mpsc::{self, Receiver};

use serde::Deserialize;
use serde_json::json;

use super::{Caller, protocol_error};
use crate::Error;
use crate::cpython::memory::integer;
use crate::cpython::targets::Target;
use crate::summary::AddressMap;
use crate::summary::audit::{
    Audit, AuditReport, FinalMessage, InDict, Instance, PathId, RealString, StateDecoder, Storage,
};

/// The maximum number of queued batches. In a long list, the walk is faster than the counting.
const MAX_QUEUED_BATCHES: usize = 192;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    /// This many addresses follow. The reply has a byte for each, which is 1 on the first visit.
    Visit(usize),
    Strings(BatchHeader),
    /// The reply has the totals that the report keeps for a comparison with another report.
    End(FinalMessage),
}

/// The header of a batch: strings of one type that share one reference path.
#[derive(Deserialize)]
struct BatchHeader {
    path: PathId,
    count: usize,
    text_bytes: usize,
    key_bytes: usize,
    /// They are keys of small dicts.
    are_keys: bool,
    form: Form,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    /// For each string, the module sends its size as a word, one byte of its `state`, and its text
    /// with a terminator.
    Plain,
    /// The same, for instances of a subclass. `getsizeof` adds `preheader_size` to each size, and
    /// the sizes are followed by the size of each `__dict__`.
    Subclass { preheader_size: u64 },
    /// Each size takes a byte, and is `overhead` more than the length of the text.
    ShortAscii { overhead: u8 },
}

struct Batch {
    header: BatchHeader,
    addresses: Vec<u8>,
    sizes: Vec<u8>,
    dict_sizes: Vec<u8>,
    states: Vec<u8>,
    texts: Vec<u8>,
    /// For values of small dicts: the key of each, or one key for all.
    keys: Vec<u8>,
}

/// The counting runs in its own thread, in parallel with the walk.
pub(super) fn receive(caller: &mut Caller, target: Target) -> Result<AuditReport, Error> {
    // A batch is larger than the default pipe buffer, so the module would block on each write. If
    // this call fails, the audit is only slower.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(std::io::stdin(), 1 << 19);
    let (sender, batches) = mpsc::sync_channel(MAX_QUEUED_BATCHES);
    let decoder = StateDecoder::of(target);
    let handshake = json!({"state_offset": decoder.offset});
    let counter = std::thread::spawn(move || count_all(batches, target, &decoder));
    let mut visited = AddressMap::<bool>::for_objects(target);
    caller.send(format!("{handshake}\n").as_bytes())?;
    let message = loop {
        match caller.receive()? {
            Message::Visit(count) => {
                let addresses = caller.read_bytes(count * target.word())?;
                let is_new = |address| u8::from(!std::mem::replace(visited.at(address), true));
                caller.send(&words(&addresses, target).map(is_new).collect::<Vec<_>>())?;
            }
            Message::Strings(header) => {
                sender.send(Batch::read(caller, header, target)?).map_err(protocol_error)?;
            }
            Message::End(message) => break message,
        }
    };
    drop(sender);
    let audit = counter.join().map_err(|_| protocol_error("the counting failed"))??;
    let (report, totals) = audit.finish(message).ok_or_else(|| protocol_error("no such path"))?;
    // As a JSON string, the totals are one Python object instead of thousands.
    let totals = serde_json::to_string(&totals).map_err(protocol_error)?;
    caller.send(format!("{}\n", json!({"totals": totals})).as_bytes())?;
    Ok(report)
}

fn count_all(
    batches: Receiver<Batch>,
    target: Target,
    decoder: &StateDecoder,
) -> Result<Audit, Error> {
    let mut audit = Audit::new(target);
    for batch in batches {
        audit.add(batch.header.path, &batch.strings(target, decoder)?);
    }
    Ok(audit)
}

impl Batch {
    fn read(caller: &mut Caller, header: BatchHeader, target: Target) -> Result<Batch, Error> {
        let word_array_bytes = header.count * target.word();
        let (size_bytes, dict_bytes, state_bytes) = match header.form {
            Form::ShortAscii { .. } => (header.count, 0, 0),
            Form::Plain => (word_array_bytes, 0, header.count),
            Form::Subclass { .. } => (word_array_bytes, word_array_bytes, header.count),
        };
        Ok(Batch {
            addresses: caller.read_bytes(word_array_bytes)?,
            sizes: caller.read_bytes(size_bytes)?,
            dict_sizes: caller.read_bytes(dict_bytes)?,
            states: caller.read_bytes(state_bytes)?,
            texts: caller.read_bytes(header.text_bytes)?,
            keys: caller.read_bytes(header.key_bytes)?,
            header,
        })
    }

    fn strings(
        &self,
        target: Target,
        decoder: &StateDecoder,
    ) -> Result<Vec<RealString<'_>>, Error> {
        let (sizes, texts) = self.sizes_and_texts(target)?;
        let keys: Vec<_> = split(&self.keys).collect();
        let mut keys = keys.iter().cycle();
        let mut dict_sizes = words(&self.dict_sizes, target);
        let mut states = self.states.iter();
        let mut strings = Vec::with_capacity(self.header.count);
        for ((address, sizeof), text) in words(&self.addresses, target).zip(sizes).zip(texts) {
            let in_dict = match keys.next() {
                Some(key) => InDict::Under(key),
                None if self.header.are_keys => InDict::AsKey,
                None => InDict::No,
            };
            let instance = match self.header.form {
                Form::Subclass { preheader_size } => dict_sizes
                    .next()
                    .map(|dict| Instance { getsizeof: preheader_size + sizeof, dict }),
                Form::Plain | Form::ShortAscii { .. } => None,
            };
            let storage =
                states.next().map_or(Storage::COMPACT_ASCII, |byte| decoder.decode(*byte));
            strings.push(RealString { address, text, sizeof, storage, instance, in_dict });
        }
        Ok(strings)
    }

    fn sizes_and_texts(&self, target: Target) -> Result<(Vec<u64>, Vec<&[u8]>), Error> {
        let Form::ShortAscii { overhead } = self.header.form else {
            return Ok((words(&self.sizes, target).collect(), split(&self.texts).collect()));
        };
        let mut texts = Vec::with_capacity(self.header.count);
        let mut rest = &self.texts[..];
        for size in &self.sizes {
            let length = usize::from(size.saturating_sub(overhead));
            texts.push(
                rest.split_off(..length).ok_or_else(|| protocol_error("a text is truncated"))?,
            );
        }
        Ok((self.sizes.iter().copied().map(u64::from).collect(), texts))
    }
}

fn words(bytes: &[u8], target: Target) -> impl Iterator<Item = u64> {
    let big_endian = target.machine().big_endian;
    bytes.chunks_exact(target.word()).map(move |word| match word.try_into() {
        // On a 64-bit little-endian machine, this is a single load.
        Ok(eight) if !big_endian => u64::from_le_bytes(eight),
        Ok(_) | Err(_) => integer(word, big_endian),
    })
}

/// Splits the texts at their terminator, which is the last byte and occurs in none of them.
fn split(texts: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(texts.last().copied().unwrap_or(0), texts).map(move |end| {
        let text = &texts[start..end];
        start = end + 1;
        text
    })
}
