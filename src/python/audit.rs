//! The batches of an audit. Each is a line with its kind and the sizes of its parts, then the parts.

use std::io::Read;
use std::sync::mpsc;

use super::{Caller, broken};
use crate::Error;
use crate::memory::integer;
use crate::summary::Marks;
use crate::summary::audit::{Audit, AuditBill, Holder, InDict, Path, RealString};
use crate::target::Target;

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Batch {
    /// Addresses. The reply has a byte for each: 1 if the object is met for the first time.
    Meet,
    /// The same for objects that are met as keys.
    MeetKeys,
    /// Addresses, sizes, texts, `getsizeof` if they are instances of a subclass, and their keys if any.
    Strings,
    Keys,
    End,
}

/// The counting has a thread of its own, so that the caller never waits for it.
pub(super) fn receive(caller: &mut Caller, target: Target) -> Result<AuditBill, Error> {
    let (sender, batches) = mpsc::sync_channel(2);
    let counter = std::thread::spawn(move || {
        let mut audit = Audit::new(target);
        batches
            .into_iter()
            .for_each(|(batch, parts): (_, Vec<_>)| count(&mut audit, batch, &parts, target));
        let mut bill = audit.bill();
        bill.bill.add_words();
        bill
    });
    let mut met = Marks::<u8>::for_objects(target);
    caller.send(b"{}\n")?;
    loop {
        let (batch, sizes): (Batch, Vec<usize>) = caller.receive()?;
        let mut parts: Vec<Vec<u8>> = sizes.into_iter().map(|size| vec![0; size]).collect();
        parts.iter_mut().try_for_each(|part| caller.input.read_exact(part)).map_err(broken)?;
        let way = match batch {
            Batch::Meet => 1,
            Batch::MeetKeys => 2,
            Batch::Strings | Batch::Keys => {
                sender.send((batch, parts)).map_err(broken)?;
                continue;
            }
            Batch::End => break,
        };
        let is_new = parts.iter().flat_map(|part| words(part, target)).map(|address| {
            let ways = met.at(address);
            u8::from(std::mem::replace(ways, *ways | way) & way == 0)
        });
        caller.send(&is_new.collect::<Vec<_>>())?;
    }
    drop(sender);
    counter.join().map_err(|_| broken("the counting failed"))
}

fn count(audit: &mut Audit, batch: Batch, parts: &[Vec<u8>], target: Target) {
    let [addresses, sizes, texts, instances, keys] = parts else { return };
    let (mut instances, mut keys) = (words(instances, target), split(keys));
    let strings = words(addresses, target).zip(words(sizes, target)).zip(split(texts));
    let strings = strings.map(|((address, sizeof), text)| {
        let in_dict = match batch {
            Batch::Keys => InDict::AsKey,
            _ => keys.next().map_or(InDict::No, InDict::Under),
        };
        RealString { address, text, sizeof, instance_size: instances.next(), in_dict }
    });
    let root = audit.path(Path { text: String::new(), holder: Holder::Fixed });
    audit.add(root, &strings.collect::<Vec<_>>());
}

fn words(bytes: &[u8], target: Target) -> impl Iterator<Item = u64> {
    bytes.chunks_exact(target.word()).map(move |word| integer(word, target.machine().big_endian))
}

/// Each text ends in the same byte, which none of them has.
fn split(texts: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(texts.last().copied().unwrap_or(0), texts)
        .map(move |end| &texts[std::mem::replace(&mut start, end + 1)..end])
}
