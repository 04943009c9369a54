//! Computes the sizes for a histogram of shapes on one target, with the same layout and allocator
//! as the map.

use std::cmp::Reverse;

use super::Survey;
use super::bill::{Bill, Kind, Parts, Sharing, Waste, Widener};
use super::census::{Census, Shape};
use super::duplicates::{Duplicates, Repeat};
use crate::cpython::layout::Layout;
use crate::cpython::memory::{Allocation, compact_size, compact_struct};
use crate::cpython::targets::{DictEntries, Target};
use crate::text::{Class, preview};

/// How many widest characters and repeated strings a report lists.
const NAMED: usize = 5;

/// A Latin-1 character's two bytes of UTF-8, and their terminator.
const SINGLETON_CACHE: u64 = 3;

impl Survey {
    /// The memory use of the strings on `target`.
    pub fn bill(&self, target: Target) -> Bill {
        Bill::of(self, target)
    }
}

impl Bill {
    fn of(survey: &Survey, target: Target) -> Bill {
        let census = &survey.census;
        let prices = Prices::of(target);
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
        for (shape, count) in census.shapes() {
            bill.charge(&prices, shape, count);
        }
        Bill { what_ifs: prices.what_ifs(survey, &bill), ..bill }
    }

    fn charge(&mut self, prices: &Prices, shape: Shape, count: u64) {
        let class = shape.class();
        let length = shape.length;
        let size = compact_size(&prices.layout, class, length);
        let kind = class.kind() as u64;
        self.getsizeof += count * size;
        self.kinds[class as usize].strings += count;
        if shape.is_singleton() {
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
        self.parts.text += count * length;
        self.parts.widening += count * length * (kind - 1);
        self.parts.terminators += count * kind;
        self.parts.rounding += count * (allocation.bytes - size);
    }
}

pub(super) struct Prices {
    pub target: Target,
    pub layout: Layout,
}

impl Prices {
    pub fn of(target: Target) -> Prices {
        Prices { target, layout: Layout::of(&target) }
    }

    fn header(&self, class: Class) -> u64 {
        self.layout.size_of(compact_struct(class)) as u64
    }

    pub fn block(&self, request: u64) -> u64 {
        Allocation::of(&self.target, request).bytes
    }

    pub fn string(&self, shape: Shape) -> u64 {
        if shape.is_singleton() {
            0
        } else {
            self.block(compact_size(&self.layout, shape.class(), shape.length))
        }
    }

    fn culprits(&self, census: &Census) -> Vec<Widener> {
        let priced = census.culprits.iter().map(|(point, culprit)| {
            let class = Class::of(*point);
            Widener {
                code_point: *point,
                strings: culprit.strings,
                widening: (culprit.characters + culprit.strings) * (class.kind() as u64 - 1),
                headers: culprit.strings * (self.header(class) - self.header(Class::Ascii)),
                line: culprit.first_line,
            }
        });
        let mut priced: Vec<_> = priced.collect();
        priced.sort_by_key(|culprit| {
            (Reverse(culprit.widening + culprit.headers), culprit.code_point)
        });
        priced.truncate(NAMED);
        priced
    }

    fn sharing(&self, duplicates: &Duplicates) -> Sharing {
        let wasted = |repeat: &Repeat| (repeat.count - 1) * self.string(repeat.shape);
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

    /// The size of a dict with `keys` string keys. Its table doubles when it is two-thirds full.
    pub fn dict(&self, keys: u64) -> u64 {
        if keys == 0 {
            return 0;
        }
        let slots = (3 * keys).div_ceil(2).next_power_of_two().max(8);
        let word = self.target.word() as u64;
        match self.target.rules.dict_entries {
            DictEntries::Sparse => slots * 3 * word,
            DictEntries::Compact { words } => {
                let index = [1, 2, 4].into_iter().find(|size| slots < 1 << (8 * size)).unwrap_or(8);
                slots * index + slots * 2 / 3 * words as u64 * word
            }
        }
    }
}
