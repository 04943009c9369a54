//! The bill for the real strings of a running program: each counted once, and also by dict key.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::census::Shape;
use super::duplicates::{Duplicates, KEPT};
use super::{Bill, Marks, Survey};
use crate::layout::{Layout, Struct};
use crate::memory::{bytes_size, compact_size};
use crate::target::Target;
use crate::text::{Class, hex_escape, surrogate_utf8};

/// The most dict keys that are told apart, and the most that a bill lists.
const MAX_KEYS: usize = 200_000;
const LISTED_KEYS: usize = 2000;

/// A str object, as a program describes it.
pub struct Real<'a> {
    pub address: u64,
    /// UTF-8, in which a surrogate is written like any other code point.
    pub text: &'a [u8],
    /// `str.__sizeof__`.
    pub sizeof: u64,
    /// `sys.getsizeof`, if it is an instance of a subclass.
    pub as_instance: Option<u64>,
    pub role: Role<'a>,
}

pub enum Role<'a> {
    Plain,
    Key,
    /// The value under this key.
    Under(&'a [u8]),
}

/// What some strings really take. Every size is in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Tally {
    pub strings: u64,
    pub getsizeof: u64,
    pub utf8_caches: u64,
    pub wstr_caches: u64,
    /// What characters wider than one byte add.
    pub widening: u64,
    /// The size of those that equal a string met earlier, and that `sys.intern` would take.
    pub copies: u64,
    /// What `bytes` in UTF-8 would save, on those strings that are not ASCII and would shrink.
    pub bytes_saving: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct KeyTally {
    /// The values under the key.
    #[serde(flatten)]
    pub values: Tally,
    /// How many objects there are for the key itself, and the size of all but one.
    pub key_objects: u64,
    pub key_copies: u64,
}

/// A summary's bill, with the real `getsizeof`, and with what only real objects show.
#[derive(Serialize, JsonSchema)]
pub struct AuditBill {
    #[serde(flatten)]
    pub bill: Bill,
    pub utf8_caches: u64,
    pub wstr_caches: u64,
    /// The size of the strings that equal one met earlier.
    pub copies: u64,
    pub bytes_saving: u64,
    pub by_key: BTreeMap<String, KeyTally>,
}

/// What has been done with one string, in two bytes: two flags, and the badge of a key that it is under.
#[derive(Clone, Copy, Default)]
struct Mark(u16);

impl Mark {
    const COUNTED: u16 = 1 << 15;
    const COUNTED_AS_KEY: u16 = 1 << 14;

    /// False if the flag was set already.
    fn set(&mut self, flag: u16) -> bool {
        std::mem::replace(self, Mark(self.0 | flag)).0 & flag == 0
    }

    /// Whether it bears `badge`, and if so whether it has only now got it. It has room for one.
    fn bear(&mut self, badge: u16) -> Option<bool> {
        let borne = self.0 % Mark::COUNTED_AS_KEY;
        let has_room = badge < Mark::COUNTED_AS_KEY && (borne == 0 || borne == badge);
        self.0 |= if has_room { badge } else { 0 };
        has_room.then_some(borne == 0)
    }
}

pub struct Audit {
    target: Target,
    layout: Layout,
    survey: Survey,
    total: Tally,
    keys: HashMap<Box<[u8]>, usize>,
    /// A key gets a badge, counted from 1, with its first value.
    by_key: Vec<(KeyTally, Option<u16>)>,
    badges: u16,
    /// Each string with each key that it is under, where its mark has no room to say so.
    further_keys: HashSet<(u64, usize)>,
    marks: Marks<Mark>,
}

impl Audit {
    pub fn new(target: Target) -> Audit {
        let (total, keys, by_key, further_keys) = Default::default();
        let (layout, survey, marks) = (Layout::of(&target), Survey::new(true), Marks::for_strings(target));
        Audit { target, layout, survey, total, keys, by_key, badges: 0, further_keys, marks }
    }

    pub fn add(&mut self, strings: &[Real]) {
        for some in strings.chunks(256) {
            let hashes = self.duplicates().hash_ahead(some.iter().map(|s| s.text));
            some.iter().zip(hashes).for_each(|(s, hash)| self.add_one(s, hash));
        }
    }

    fn duplicates(&mut self) -> &mut Duplicates {
        self.survey.duplicates.get_or_insert_default()
    }

    fn add_one(&mut self, s: &Real, hash: u128) {
        let shape = match s.text.len() as u64 {
            length if s.text.is_ascii() => Shape { length, utf8_size: length, widest: 0 },
            _ => Shape::of(surrogate_utf8(s.text)),
        };
        let mut tally = self.tally(s, shape);
        if self.marks.at(s.address).set(Mark::COUNTED) {
            self.survey.census.add(shape);
            let is_copy = self
                .duplicates()
                .add(hash, || (shape, surrogate_utf8(s.text).take(KEPT).collect()));
            tally.copies = if is_copy && s.as_instance.is_none() { tally.getsizeof } else { 0 };
            self.total.absorb(tally);
        }
        match s.role {
            Role::Key if self.marks.at(s.address).set(Mark::COUNTED_AS_KEY) => {
                let Some(key) = self.key(s.text) else { return };
                let (key, _) = &mut self.by_key[key];
                key.key_copies += if key.key_objects > 0 { tally.getsizeof } else { 0 };
                key.key_objects += 1;
            }
            Role::Under(key) => {
                let Some(key) = self.key(key) else { return };
                let (KeyTally { values, .. }, badge) = &mut self.by_key[key];
                let badge = *badge.get_or_insert_with(|| {
                    self.badges = self.badges.saturating_add(1);
                    self.badges
                });
                let is_new = self.marks.at(s.address).bear(badge);
                if is_new.unwrap_or_else(|| self.further_keys.insert((s.address, key))) {
                    values.absorb(tally);
                }
            }
            _ => {}
        }
    }

    pub fn bill(&self) -> AuditBill {
        let Tally { getsizeof, utf8_caches, wstr_caches, copies, bytes_saving, .. } = self.total;
        let mut keys: Vec<_> =
            self.keys.iter().map(|(key, at)| (key, self.by_key[*at].0)).collect();
        keys.sort_by_key(|(key, it)| (Reverse(it.values.getsizeof + it.key_copies), *key));
        let spell = |point| char::from_u32(point).map_or_else(|| hex_escape(point), String::from);
        let by_key = keys
            .iter()
            .take(LISTED_KEYS)
            .map(|(key, it)| (surrogate_utf8(key).map(spell).collect(), *it));
        let bill = Bill { getsizeof, ..self.survey.bill(self.target) };
        AuditBill { bill, utf8_caches, wstr_caches, copies, bytes_saving, by_key: by_key.collect() }
    }

    /// Whatever it has beyond its struct and characters is in its caches.
    fn tally(&self, s: &Real, shape: Shape) -> Tally {
        let (class, length) = (shape.class(), shape.length);
        let bare = match s.as_instance {
            Some(_) => {
                self.layout.size_of(Struct::Unicode) as u64 + (length + 1) * class.kind() as u64
            }
            None => compact_size(&self.layout, class, length),
        };
        let (caches, utf8) = (s.sizeof.saturating_sub(bare), shape.utf8_size + 1);
        let wstr = (length + 1) * self.target.machine().wchar as u64;
        let has_utf8 = class != Class::Ascii && (caches == utf8 || caches > utf8 && caches != wstr);
        let utf8_caches = if has_utf8 { utf8 } else { 0 };
        let could_be_bytes =
            class != Class::Ascii && !shape.is_singleton() && !matches!(s.role, Role::Key);
        let as_bytes = bytes_size(&self.layout, &self.target, shape.utf8_size);
        Tally {
            bytes_saving: if could_be_bytes { bare.saturating_sub(as_bytes) } else { 0 },
            strings: 1,
            getsizeof: s.as_instance.unwrap_or(s.sizeof),
            utf8_caches,
            wstr_caches: caches - utf8_caches,
            widening: length * (class.kind() as u64 - 1),
            copies: 0,
        }
    }

    fn key(&mut self, text: &[u8]) -> Option<usize> {
        self.keys.get(text).copied().or_else(|| {
            let at = Some(self.by_key.len()).filter(|at| *at < MAX_KEYS)?;
            self.by_key.push(Default::default());
            self.keys.insert(text.into(), at);
            Some(at)
        })
    }
}

impl Tally {
    fn absorb(&mut self, more: Tally) {
        self.strings += more.strings;
        self.getsizeof += more.getsizeof;
        self.utf8_caches += more.utf8_caches;
        self.wstr_caches += more.wstr_caches;
        self.widening += more.widening;
        self.copies += more.copies;
        self.bytes_saving += more.bytes_saving;
    }
}
