//! A census priced for one target, with the layout and allocator that the map uses.

use std::cmp::Reverse;

use super::Survey;
use super::bill::{Bill, Kind, Parts, Sharing, Waste, WhatIf, Widener};
use super::census::{Census, is_singleton};
use super::duplicates::{Duplicates, Repeat};
use crate::layout::{Layout, Struct};
use crate::memory::{Allocation, compact_size, compact_struct};
use crate::target::{DictEntries, Target, Version};
use crate::text::{Class, preview};

/// How many culprits and repeated strings a bill names.
const NAMED: usize = 5;

/// A Latin-1 character's two bytes of UTF-8, and their terminator.
const SINGLETON_CACHE: u64 = 3;

impl Survey {
    /// What the strings cost on `target`.
    pub fn bill(&self, target: Target) -> Bill {
        Bill::of(self, target)
    }
}

impl Bill {
    fn of(survey: &Survey, target: Target) -> Bill {
        let (census, prices) = (&survey.census, Prices::of(target));
        let kind = |class: Class| Kind {
            name: class.name(),
            kind: class.kind(),
            strings: 0,
            allocated: 0,
        };
        let mut bill = Bill {
            strings: census.strings,
            getsizeof: 0,
            allocated: 0,
            allocated_is_estimate: false,
            parts: Parts::default(),
            pointers: census.strings * target.word() as u64,
            singletons: 0,
            kinds: Class::ALL.map(kind).into(),
            culprits: prices.culprits(census),
            what_ifs: Vec::new(),
            sharing: survey.duplicates.as_ref().map(|duplicates| prices.sharing(duplicates)),
        };
        for (class, length, count) in census.shapes() {
            bill.charge(&prices, class, length, count);
        }

        let mut totals = prices.alternatives(census, bill.allocated);
        totals.extend(bill.sharing.iter().map(|sharing| {
            (
                "Intern every string".into(),
                bill.allocated + sharing.intern_table - sharing.duplicated,
            )
        }));
        totals.sort_by_key(|(_, allocated)| *allocated);
        let saving = |allocated| bill.allocated as i64 - allocated as i64;
        let what_ifs = totals.into_iter().map(|(change, allocated)| WhatIf {
            change,
            allocated,
            saving: saving(allocated),
        });
        Bill { what_ifs: what_ifs.collect(), ..bill }
    }

    fn charge(&mut self, prices: &Prices, class: Class, length: usize, count: u64) {
        let (size, kind) =
            (compact_size(&prices.layout, class, length as u64), class.kind() as u64);
        self.getsizeof += count * size;
        self.kinds[class as usize].strings += count;
        if is_singleton(class, length) {
            let has_cache = class == Class::Latin1 && prices.target.rules.singletons_have_utf8;
            self.getsizeof += if has_cache { count * SINGLETON_CACHE } else { 0 };
            self.singletons += count;
            return;
        }
        let allocation = Allocation::of(&prices.target, size);
        self.allocated += count * allocation.bytes;
        self.allocated_is_estimate |= allocation.is_estimate;
        self.kinds[class as usize].allocated += count * allocation.bytes;
        self.parts.headers += count * prices.header(class);
        self.parts.text += count * length as u64;
        self.parts.widening += count * length as u64 * (kind - 1);
        self.parts.terminators += count * kind;
        self.parts.rounding += count * (allocation.bytes - size);
    }
}

struct Prices {
    target: Target,
    layout: Layout,
}

impl Prices {
    fn of(target: Target) -> Prices {
        Prices { target, layout: Layout::of(&target) }
    }

    fn header(&self, class: Class) -> u64 {
        self.layout.size_of(compact_struct(class)) as u64
    }

    fn block(&self, request: u64) -> u64 {
        Allocation::of(&self.target, request).bytes
    }

    fn string(&self, class: Class, length: usize) -> u64 {
        if is_singleton(class, length) {
            0
        } else {
            self.block(compact_size(&self.layout, class, length as u64))
        }
    }

    fn all(&self, census: &Census) -> u64 {
        census.shapes().map(|(class, length, count)| count * self.string(class, length)).sum()
    }

    fn culprits(&self, census: &Census) -> Vec<Widener> {
        let priced = census.culprits.iter().map(|(point, culprit)| {
            let class = Class::of(point as u32);
            Widener {
                code_point: point as u32,
                strings: culprit.strings,
                widening: (culprit.characters + culprit.strings) * (class.kind() as u64 - 1),
                headers: culprit.strings * (self.header(class) - self.header(Class::Ascii)),
                line: culprit.first_line,
            }
        });
        let mut priced: Vec<_> = priced.collect();
        priced.sort_by_key(|culprit| Reverse(culprit.widening + culprit.headers));
        priced.truncate(NAMED);
        priced
    }

    /// Each alternative, with what it would allocate in place of `allocated`.
    fn alternatives(&self, census: &Census, allocated: u64) -> Vec<(String, u64)> {
        let others =
            Version::all().into_iter().filter_map(|version| self.target.with_version(version));
        let totals: Vec<_> = others.map(|other| (other, Prices::of(other).all(census))).collect();
        let alike = totals
            .chunk_by(|a, b| a.1 == b.1 && a.0.rules.free_threaded == b.0.rules.free_threaded);
        let is_new = |run: &&[(Target, u64)]| {
            run[0].1 != allocated || run[0].0.rules.free_threaded != self.target.rules.free_threaded
        };
        let releases = alike.filter(is_new).map(|run| {
            let versions: Vec<_> = run.iter().map(|(other, _)| other.version()).collect();
            let build = if run[0].0.rules.free_threaded { "free-threaded " } else { "" };
            (format!("Run on {build}{}", Version::ranges(&versions)), run[0].1)
        });

        // A bytes object is a PyObject, a size, a hash, the bytes and a terminator. Those of
        // one byte or none are singletons too.
        let bytes_header = (self.layout.size_of(Struct::Object) + 2 * self.target.word()) as u64;
        let sizes = census.lengths[Class::Ascii as usize].iter().chain(census.utf8_sizes.iter());
        let as_bytes = sizes
            .filter(|(size, _)| *size > 1)
            .map(|(size, count)| count * self.block(bytes_header + size as u64 + 1));
        // A singleton's cache is as shared as the singleton is.
        let shared =
            census.shapes().filter(|(class, length, _)| (*class, *length) == (Class::Latin1, 1));
        let shared: u64 = shared.map(|(.., count)| count * self.block(SINGLETON_CACHE)).sum();
        let caches: u64 =
            census.utf8_sizes.iter().map(|(size, count)| count * self.block(size as u64 + 1)).sum();

        let rest = [
            ("Keep UTF-8 bytes in place of str".into(), as_bytes.sum()),
            ("Every UTF-8 cache gets filled".into(), allocated + caches - shared),
        ];
        releases.chain(rest).collect()
    }

    fn sharing(&self, duplicates: &Duplicates) -> Sharing {
        let wasted = |repeat: &Repeat| {
            (repeat.count - 1) * self.string(Class::of(repeat.shape.widest), repeat.shape.length)
        };
        let mut repeats: Vec<_> =
            duplicates.repeats().map(|repeat| (wasted(repeat), repeat)).collect();
        let duplicated: u64 = repeats.iter().map(|(wasted, _)| wasted).sum();
        repeats.retain(|(wasted, _)| *wasted > 0);
        repeats.sort_unstable_by_key(|(wasted, repeat)| (Reverse(*wasted), &repeat.start));
        let named = repeats.iter().take(NAMED).map(|&(wasted, repeat)| Waste {
            preview: preview(repeat.start.iter().copied(), 32),
            count: repeat.count,
            wasted,
        });
        let intern_table = self.dict(duplicates.distinct());
        Sharing {
            distinct: duplicates.distinct(),
            duplicated,
            intern_table,
            net_saving: duplicated as i64 - intern_table as i64,
            repeats: named.collect(),
        }
    }

    /// A dict of `keys` strings, which doubles whenever two slots in three are taken.
    fn dict(&self, keys: u64) -> u64 {
        if keys == 0 {
            return 0;
        }
        let (slots, word) =
            ((3 * keys).div_ceil(2).next_power_of_two().max(8), self.target.word() as u64);
        match self.target.rules.dict_entries {
            DictEntries::Sparse => slots * 3 * word,
            DictEntries::Compact { words } => {
                let index = [1, 2, 4].into_iter().find(|size| slots < 1 << (8 * size)).unwrap_or(8);
                slots * index + slots * 2 / 3 * words as u64 * word
            }
        }
    }
}
