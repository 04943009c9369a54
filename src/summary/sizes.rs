//! Computes the sizes for a histogram of shapes on one target, with the same layout and allocator
//! as the map.

use std::cmp::Reverse;

use super::Survey;
use super::duplicates::{Duplicates, Repeat};
use super::histogram::{Shape, ShapeHistogram};
use super::report::{Bill, Kind, Parts, Sharing, Waste, Widener};
use crate::cpython::layout::Layout;
use crate::cpython::memory::{Allocation, compact_size, compact_struct};
use crate::cpython::targets::{DictEntries, Target};
use crate::text::{Class, preview};

/// How many widest characters and repeated strings a report lists.
const MAX_LISTED: usize = 5;

/// The size of a Latin-1 singleton's UTF-8 cache: two bytes and a terminator.
const SINGLETON_CACHE: u64 = 3;

impl Survey {
    /// The memory use of the strings on `target`.
    pub fn bill(&self, target: Target) -> Bill {
        Bill::of(self, target)
    }
}

impl Bill {
    fn of(survey: &Survey, target: Target) -> Bill {
        let histogram = &survey.histogram;
        let sizes = SizeModel::of(target);
        let kind = |class: Class| Kind {
            name: class.name(),
            kind: class.kind(),
            strings: 0,
            allocated: 0,
        };
        let mut bill = Bill {
            strings: histogram.strings,
            getsizeof: 0,
            allocated: 0,
            allocated_is_estimate: false,
            parts: Parts::default(),
            pointers: histogram.strings * target.word() as u64,
            singletons: 0,
            kinds: Class::ALL.map(kind).into(),
            culprits: sizes.culprits(histogram),
            what_ifs: Vec::new(),
            sharing: survey.duplicates.as_ref().map(|duplicates| sizes.sharing(duplicates)),
        };
        for (shape, count) in histogram.shapes() {
            bill.add_shape(&sizes, shape, count);
        }
        Bill { what_ifs: sizes.what_ifs(survey, &bill), ..bill }
    }

    fn add_shape(&mut self, sizes: &SizeModel, shape: Shape, count: u64) {
        let class = shape.class();
        let length = shape.length;
        let size = compact_size(&sizes.layout, class, length);
        let kind = class.kind() as u64;
        self.getsizeof += count * size;
        self.kinds[class as usize].strings += count;
        if shape.is_singleton() {
            let has_cache = class == Class::Latin1 && sizes.target.rules.singletons_have_utf8;
            self.getsizeof += if has_cache { count * SINGLETON_CACHE } else { 0 };
            self.singletons += count;
            return;
        }
        let allocation = Allocation::of(&sizes.target, size);
        self.allocated += count * allocation.bytes;
        self.allocated_is_estimate |= allocation.is_estimate;
        self.kinds[class as usize].allocated += count * allocation.bytes;
        self.parts.headers += count * sizes.header(class);
        self.parts.text += count * length;
        self.parts.widening += count * length * (kind - 1);
        self.parts.terminators += count * kind;
        self.parts.rounding += count * (allocation.bytes - size);
    }
}

pub(super) struct SizeModel {
    pub target: Target,
    pub layout: Layout,
}

impl SizeModel {
    pub fn of(target: Target) -> SizeModel {
        SizeModel { target, layout: Layout::of(&target) }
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

    fn culprits(&self, histogram: &ShapeHistogram) -> Vec<Widener> {
        let widest_characters = histogram.widest_characters.iter().map(|(point, totals)| {
            let class = Class::of(*point);
            Widener {
                code_point: *point,
                strings: totals.strings,
                widening: (totals.characters + totals.strings) * (class.kind() as u64 - 1),
                headers: totals.strings * (self.header(class) - self.header(Class::Ascii)),
                line: totals.first_line,
            }
        });
        let mut widest_characters: Vec<_> = widest_characters.collect();
        widest_characters
            .sort_by_key(|totals| (Reverse(totals.widening + totals.headers), totals.code_point));
        widest_characters.truncate(MAX_LISTED);
        widest_characters
    }

    fn sharing(&self, duplicates: &Duplicates) -> Sharing {
        let wasted = |repeat: &Repeat| (repeat.count - 1) * self.string(repeat.shape);
        let mut repeats: Vec<_> =
            duplicates.repeats().map(|repeat| (wasted(repeat), repeat)).collect();
        let duplicated: u64 = repeats.iter().map(|(wasted, _)| wasted).sum();
        repeats.retain(|(wasted, _)| *wasted > 0);
        repeats.sort_unstable_by_key(|(wasted, repeat)| (Reverse(*wasted), &repeat.start));
        let named = repeats.iter().take(MAX_LISTED).map(|&(wasted, repeat)| Waste {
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
