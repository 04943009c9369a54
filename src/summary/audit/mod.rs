//! The bill for the real strings of a running program. Each is counted once, under the first path
//! that leads to it.

mod advice;
mod bill;
mod growth;
mod keys;
mod paths;

pub use advice::{Advice, Remedy};
pub use bill::{AuditBill, KeyTally, PathTally, Skipped, Tally, Unseen};
pub use growth::{Growth, Totals};
pub use paths::{Holder, Path, PathId};

use super::census::Shape;
use super::duplicates::{Duplicates, KEPT};
use super::{Bill, Marks, Survey};
use crate::layout::{Layout, Struct};
use crate::memory::{bytes_size, compact_size};
use crate::target::Target;
use crate::text::{Class, surrogate_utf8};
use keys::{Keys, Mark};
use paths::Paths;

/// A str object, as a program describes it.
pub struct RealString<'a> {
    pub address: u64,
    /// UTF-8, in which a surrogate is written like any other code point.
    pub text: &'a [u8],
    /// `str.__sizeof__`.
    pub sizeof: u64,
    /// `sys.getsizeof`, if it is an instance of a subclass.
    pub instance_size: Option<u64>,
    pub in_dict: InDict<'a>,
}

/// The part that a string has in a small dict, which `by_key` reports.
#[derive(Clone, Copy)]
pub enum InDict<'a> {
    No,
    AsKey,
    /// It is the value under this key.
    Under(&'a [u8]),
}

pub struct Audit {
    target: Target,
    layout: Layout,
    survey: Survey,
    total: Tally,
    marks: Marks<Mark>,
    paths: Paths,
    keys: Keys,
    /// Text that the program holds in some other form than str objects.
    pub unseen: Vec<Unseen>,
    pub skipped: Vec<Skipped>,
    /// The resident memory of the process, if the whole process is audited.
    pub process_memory: Option<u64>,
}

impl Audit {
    pub fn new(target: Target) -> Audit {
        Audit {
            target,
            layout: Layout::of(&target),
            survey: Survey::new(true),
            total: Tally::default(),
            marks: Marks::for_strings(target),
            paths: Paths::default(),
            keys: Keys::default(),
            unseen: Vec::new(),
            skipped: Vec::new(),
            process_memory: None,
        }
    }

    /// The same text always gives the same id.
    pub fn path(&mut self, path: Path) -> PathId {
        self.paths.id_of(path)
    }

    /// Counts strings that one path leads to. Shorter paths must come first.
    pub fn add(&mut self, path: PathId, strings: &[RealString]) {
        for chunk in strings.chunks(256) {
            let hashes = self.duplicates().hash_ahead(chunk.iter().map(|s| s.text));
            for (s, hash) in chunk.iter().zip(hashes) {
                self.add_one(path, s, hash);
            }
        }
    }

    pub fn bill(self) -> AuditBill {
        let total = self.total;
        AuditBill {
            bill: Bill { getsizeof: total.getsizeof, ..self.survey.price(self.target) },
            utf8_caches: total.utf8_caches,
            wstr_caches: total.wstr_caches,
            copies: total.copies,
            bytes_saving: total.bytes_saving,
            by_key: self.keys.largest(),
            by_path: self.paths.largest(),
            advice: advice::for_paths(&self.paths, total.getsizeof, self.target),
            unseen: self.unseen,
            skipped: self.skipped,
            process_memory: self.process_memory,
        }
    }

    fn duplicates(&mut self) -> &mut Duplicates {
        self.survey.duplicates.get_or_insert_default()
    }

    fn add_one(&mut self, path: PathId, s: &RealString, hash: u128) {
        let shape = if s.text.is_ascii() {
            Shape { length: s.text.len() as u64, utf8_size: s.text.len() as u64, widest: 0 }
        } else {
            Shape::of(surrogate_utf8(s.text))
        };
        let mut tally = self.measure(s, shape);
        if self.marks.at(s.address).count() {
            self.survey.census.add(shape);
            let describe = || (shape, surrogate_utf8(s.text).take(KEPT).collect());
            let is_repeat = self.duplicates().add(hash, describe);
            // `sys.intern` refuses an instance of a subclass.
            if is_repeat && s.instance_size.is_none() {
                tally.copies = tally.getsizeof;
            }
            self.total.absorb(tally);
            self.paths.add(path, tally, s.text);
        }
        match s.in_dict {
            InDict::No => {}
            InDict::AsKey => self.keys.add_key(s.text, tally, self.marks.at(s.address)),
            InDict::Under(key) => {
                self.keys.add_value(key, s.address, tally, self.marks.at(s.address));
            }
        }
    }

    /// Whatever a string has beyond its struct and its characters is in its caches.
    fn measure(&self, s: &RealString, shape: Shape) -> Tally {
        let (class, length) = (shape.class(), shape.length);
        let kind = class.kind() as u64;
        let without_caches = match s.instance_size {
            Some(_) => self.layout.size_of(Struct::Unicode) as u64 + (length + 1) * kind,
            None => compact_size(&self.layout, class, length),
        };
        let caches = s.sizeof.saturating_sub(without_caches);
        let utf8 = shape.utf8_size + 1;
        let wstr = (length + 1) * self.target.machine().wchar as u64;
        let has_utf8 = class != Class::Ascii && (caches == utf8 || caches > utf8 && caches != wstr);
        let utf8_caches = if has_utf8 { utf8 } else { 0 };

        let could_be_bytes =
            class != Class::Ascii && !shape.is_singleton() && !matches!(s.in_dict, InDict::AsKey);
        let as_bytes = bytes_size(&self.layout, &self.target, shape.utf8_size);
        Tally {
            strings: 1,
            getsizeof: s.instance_size.unwrap_or(s.sizeof),
            utf8_caches,
            wstr_caches: caches - utf8_caches,
            widening: length * (kind - 1),
            copies: 0,
            bytes_saving: if could_be_bytes { without_caches.saturating_sub(as_bytes) } else { 0 },
        }
    }
}
