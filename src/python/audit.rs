//! Receives what the module's walk finds. `_search/ledger.py` is the other end.
//!
//! Each message is a line of JSON, which says how many bytes follow it.

use std::sync::mpsc::{self, Receiver};

use serde::Deserialize;

use super::{Caller, broken};
use crate::Error;
use crate::memory::integer;
use crate::summary::Marks;
use crate::summary::audit::{Audit, AuditBill, InDict, Path, RealString, Skipped, Unseen};
use crate::target::Target;

/// How many batches may wait. The walk gets ahead in a long list, and the counting catches up later.
const BACKLOG: usize = 192;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    /// So many addresses follow. The reply has a byte for each: 1 if it is met for the first time.
    Meet(usize),
    /// Paths are numbered from 0, in the order in which they come.
    Path(Path),
    Strings(Header),
    End(Remarks),
}

/// Some strings of one type, at the end of one path.
#[derive(Deserialize)]
struct Header {
    path: usize,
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
    /// Each size takes a word, and each text has a terminator.
    Plain,
    /// The same, for instances of a subclass. `getsizeof` adds `before` to each size.
    Subclass { before: u64 },
    /// Each size takes a byte, and is `overhead` more than the length of the text.
    ShortAscii { overhead: u8 },
}

struct Batch {
    header: Header,
    addresses: Vec<u8>,
    sizes: Vec<u8>,
    texts: Vec<u8>,
    /// For values of small dicts: the key of each, or one key for all.
    keys: Vec<u8>,
}

#[derive(Deserialize)]
struct Remarks {
    unseen: Vec<Unseen>,
    skipped: Vec<Skipped>,
    process_memory: Option<u64>,
}

enum Work {
    Name(Path),
    Count(Batch),
}

/// The counting has a thread of its own, so that the walk goes on meanwhile.
pub(super) fn receive(caller: &mut Caller, target: Target) -> Result<AuditBill, Error> {
    // One batch is more than a usual pipe holds, so the walk would wait at each. A refusal costs only time.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(std::io::stdin(), 1 << 19);
    let (sender, work) = mpsc::sync_channel(BACKLOG);
    let counter = std::thread::spawn(move || count_all(work, target));
    let mut met = Marks::<bool>::for_objects(target);
    caller.send(b"{}\n")?;
    let remarks = loop {
        match caller.receive()? {
            Message::Meet(count) => {
                let addresses = caller.read_bytes(count * target.word())?;
                let is_new = |address| u8::from(!std::mem::replace(met.at(address), true));
                caller.send(&words(&addresses, target).map(is_new).collect::<Vec<_>>())?;
            }
            Message::Path(path) => sender.send(Work::Name(path)).map_err(broken)?,
            Message::Strings(header) => {
                let size_bytes = match header.form {
                    Form::ShortAscii { .. } => 1,
                    Form::Plain | Form::Subclass { .. } => target.word(),
                };
                let batch = Batch {
                    addresses: caller.read_bytes(header.count * target.word())?,
                    sizes: caller.read_bytes(header.count * size_bytes)?,
                    texts: caller.read_bytes(header.text_bytes)?,
                    keys: caller.read_bytes(header.key_bytes)?,
                    header,
                };
                sender.send(Work::Count(batch)).map_err(broken)?;
            }
            Message::End(remarks) => break remarks,
        }
    };
    drop(sender);
    let mut audit = counter.join().map_err(|_| broken("the counting failed"))??;
    audit.unseen = remarks.unseen;
    audit.skipped = remarks.skipped;
    audit.process_memory = remarks.process_memory;
    let mut bill = audit.bill();
    bill.bill.add_words();
    Ok(bill)
}

fn count_all(work: Receiver<Work>, target: Target) -> Result<Audit, Error> {
    let mut audit = Audit::new(target);
    let mut paths = Vec::new();
    for piece in work {
        match piece {
            Work::Name(path) => paths.push(audit.path(path)),
            Work::Count(batch) => {
                let path = paths.get(batch.header.path).ok_or_else(|| broken("no such path"))?;
                audit.add(*path, &batch.strings(target)?);
            }
        }
    }
    Ok(audit)
}

impl Batch {
    fn strings(&self, target: Target) -> Result<Vec<RealString<'_>>, Error> {
        let (sizes, texts) = self.sizes_and_texts(target)?;
        let keys: Vec<_> = split(&self.keys).collect();
        let mut keys = keys.iter().cycle();
        let mut strings = Vec::with_capacity(self.header.count);
        for ((address, sizeof), text) in words(&self.addresses, target).zip(sizes).zip(texts) {
            let in_dict = match keys.next() {
                Some(key) => InDict::Under(key),
                None if self.header.are_keys => InDict::AsKey,
                None => InDict::No,
            };
            let instance_size = match self.header.form {
                Form::Subclass { before } => Some(before + sizeof),
                Form::Plain | Form::ShortAscii { .. } => None,
            };
            strings.push(RealString { address, text, sizeof, instance_size, in_dict });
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
            texts.push(rest.split_off(..length).ok_or_else(|| broken("a text is cut short"))?);
        }
        Ok((self.sizes.iter().copied().map(u64::from).collect(), texts))
    }
}

fn words(bytes: &[u8], target: Target) -> impl Iterator<Item = u64> {
    let big_endian = target.machine().big_endian;
    bytes.chunks_exact(target.word()).map(move |word| match word.try_into() {
        // The usual machine gets a single load.
        Ok(eight) if !big_endian => u64::from_le_bytes(eight),
        Ok(_) | Err(_) => integer(word, big_endian),
    })
}

/// Each text ends in the same byte, which none of them has.
fn split(texts: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(texts.last().copied().unwrap_or(0), texts).map(move |end| {
        let text = &texts[start..end];
        start = end + 1;
        text
    })
}
