//! The memory report for the strings of a running program. Each string is counted once, under the
//! first path that reaches it.

mod advice;
mod copies;
mod finish;
mod growth;
mod keys;
mod paths;
mod report;
mod steps;
mod storage;
mod totals;

pub use advice::{Advice, Remedy};
pub use finish::FinalMessage;
pub use growth::Growth;
pub use paths::PathId;
pub use report::{AuditReport, KeyTally, Malformed, PathTally, Skipped, Tally, Unseen};
pub use storage::{StateDecoder, Storage};
pub use totals::Totals;

use xxhash_rust::xxh3::xxh3_128;

use super::duplicates::{PREVIEW_LENGTH, Repeat};
use super::histogram::Shape;
use super::{AddressMap, Survey};
use crate::cpython::layout::{Layout, Struct};
use crate::cpython::memory::{bytes_size, compact_struct};
use crate::cpython::targets::Target;
use crate::text::{Class, surrogate_utf8};
use copies::Copies;
use keys::{Keys, Mark};
use paths::Paths;

/// A str object, as the Python module describes it.
pub struct RealString<'a> {
    pub address: u64,
    /// UTF-8, in which a surrogate is written like any other code point.
    pub text: &'a [u8],
    /// `str.__sizeof__`.
    pub sizeof: u64,
    pub storage: Storage,
    /// Present if the string is an instance of a subclass.
    pub instance: Option<Instance>,
    pub in_dict: InDict<'a>,
}

/// The sizes of an instance of a subclass of str.
#[derive(Clone, Copy)]
pub struct Instance {
    pub getsizeof: u64,
    /// The size of its `__dict__`, which `sys.getsizeof` does not include.
    pub dict: u64,
}

/// Whether a string is a key or a value of a small dict, for `AuditReport::by_key`.
#[derive(Clone, Copy)]
pub enum InDict<'a> {
    No,
    AsKey,
    /// It is the value under this key.
    Under(&'a [u8]),
}

impl RealString<'_> {
    fn shape(&self) -> Shape {
        let size = self.text.len() as u64;
        if self.text.is_ascii() {
            Shape { length: size, utf8_size: size, widest: 0 }
        } else if self.storage.class == Class::Ascii {
            // If the `ascii` flag is set, CPython encodes by copying, so this may not be UTF-8.
            Shape::of(self.text.iter().copied().map(u32::from))
        } else {
            Shape::of(surrogate_utf8(self.text))
        }
    }

    /// Whether it is stored in another class than the narrowest one that holds its text.
    fn is_malformed(&self, shape: Shape) -> bool {
        self.storage.class != shape.class()
    }

    /// What interning would save if it is a copy. `sys.intern` rejects an instance of a subclass,
    /// and a malformed string may not be equal to a valid one with the same text.
    fn waste_as_copy(&self, shape: Shape) -> u64 {
        if self.instance.is_some() || self.is_malformed(shape) { 0 } else { self.sizeof }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occurrence {
    /// This same object has already been counted.
    Counted,
    /// Another object with the same text has already been counted.
    Copy,
    /// Its text is new, unless `Copies::resolve` finds otherwise.
    New,
}

/// Where a string was counted. It is needed if the string is later found to be a copy.
struct Location {
    path: PathId,
    key: Option<usize>,
    /// The bytes that interning it would save.
    waste: u64,
}

/// The sizes of objects without their characters. They are cached, because a lookup in the layout
/// for each string is too slow.
struct Overheads {
    /// The struct of a compact string, by its class.
    compact: [u64; Class::ALL.len()],
    /// The struct of a string that is not compact: a legacy string, or an instance of a subclass.
    legacy: u64,
    empty_bytes: u64,
}

impl Overheads {
    fn of(target: Target) -> Overheads {
        let layout = Layout::of(&target);
        Overheads {
            compact: Class::ALL.map(|class| layout.size_of(compact_struct(class)) as u64),
            legacy: layout.size_of(Struct::Unicode) as u64,
            empty_bytes: bytes_size(&layout, &target, 0),
        }
    }
}

pub struct Audit {
    target: Target,
    overheads: Overheads,
    survey: Survey,
    copies: Copies<Location>,
    total: Tally,
    marks: AddressMap<Mark>,
    paths: Paths,
    keys: Keys,
    instance_dicts: u64,
}

impl Audit {
    pub fn new(target: Target) -> Audit {
        Audit {
            target,
            overheads: Overheads::of(target),
            survey: Survey::new(false),
            copies: Copies::new(),
            total: Tally::default(),
            marks: AddressMap::for_strings(target),
            paths: Paths::default(),
            keys: Keys::default(),
            instance_dicts: 0,
        }
    }

    /// Counts strings that are reached by one path. Shorter paths must come first.
    pub fn add(&mut self, path: PathId, strings: &[RealString]) {
        let mut last = None;
        for chunk in strings.chunks(256) {
            for (s, occurrence) in chunk.iter().zip(self.occurrences(path, chunk)) {
                self.add_one(path, s, occurrence);
                if occurrence != Occurrence::Counted {
                    last = Some(s);
                }
            }
        }
        if let Some(s) = last {
            self.paths.note_last(path, s.text);
        }
    }

    fn occurrences(&mut self, path: PathId, strings: &[RealString]) -> Vec<Occurrence> {
        let mut uncounted = Vec::with_capacity(strings.len());
        for (index, s) in strings.iter().enumerate() {
            if self.marks.at(s.address).set_counted() {
                uncounted.push((index, xxh3_128(s.text)));
            }
        }
        self.copies.prefetch(uncounted.iter().map(|(_, hash)| *hash));
        let mut occurrences = vec![Occurrence::Counted; strings.len()];
        for (index, hash) in uncounted {
            let describe = || {
                let s = &strings[index];
                let start = surrogate_utf8(s.text).take(PREVIEW_LENGTH).collect();
                let key = match s.in_dict {
                    InDict::Under(key) => self.keys.index_of(key),
                    InDict::No | InDict::AsKey => None,
                };
                let shape = s.shape();
                let location = Location { path, key, waste: s.waste_as_copy(shape) };
                (Repeat { hash, count: 1, shape, start }, location)
            };
            let is_copy = self.copies.add(hash, describe);
            occurrences[index] = if is_copy { Occurrence::Copy } else { Occurrence::New };
        }
        occurrences
    }

    fn add_one(&mut self, path: PathId, s: &RealString, occurrence: Occurrence) {
        let shape = s.shape();
        let mut tally = self.measure(s, shape);
        if occurrence == Occurrence::Copy {
            tally.copies = s.waste_as_copy(shape);
        }
        if occurrence != Occurrence::Counted {
            self.survey.histogram.add(shape);
            self.total.merge(tally);
            self.instance_dicts += s.instance.map_or(0, |it| it.dict);
            self.paths.add(path, tally, s.text, self.overheads.empty_bytes + shape.utf8_size);
            if s.is_malformed(shape) {
                self.paths.add_malformed(path);
            }
        }
        match s.in_dict {
            InDict::No => {}
            InDict::AsKey => self.keys.add_key(s.text, tally, self.marks.at(s.address)),
            InDict::Under(key) => {
                self.keys.add_value(key, s.address, tally, self.marks.at(s.address));
            }
        }
    }

    /// Any size beyond the struct and the characters belongs to the string's caches.
    fn measure(&self, s: &RealString, shape: Shape) -> Tally {
        let Storage { class, is_compact } = s.storage;
        let length = shape.length;
        let kind = class.kind() as u64;
        let header =
            if is_compact { self.overheads.compact[class as usize] } else { self.overheads.legacy };
        let without_caches = header + (length + 1) * kind;
        let caches = s.sizeof.saturating_sub(without_caches);
        let utf8 = shape.utf8_size + 1;
        let wstr = (length + 1) * self.target.machine().wchar as u64;
        let has_utf8 = class != Class::Ascii && (caches == utf8 || caches > utf8 && caches != wstr);
        let utf8_caches = if has_utf8 { utf8 } else { 0 };

        let could_be_bytes = class != Class::Ascii
            && !s.is_malformed(shape)
            && !shape.is_singleton()
            && !matches!(s.in_dict, InDict::AsKey);
        let size_as_bytes = self.overheads.empty_bytes + shape.utf8_size;
        Tally {
            strings: 1,
            getsizeof: s.instance.map_or(s.sizeof, |it| it.getsizeof + it.dict),
            utf8_caches,
            wstr_caches: caches - utf8_caches,
            widening: length * (kind - 1),
            copies: 0,
            bytes_saving: if could_be_bytes {
                without_caches.saturating_sub(size_as_bytes)
            } else {
                0
            },
        }
    }
}
