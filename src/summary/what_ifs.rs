//! The memory use of the same strings after each possible change.

use super::Survey;
use super::histogram::{Shape, ShapeHistogram};
use super::report::{Bill, Change, WhatIf};
use super::sizes::SizeModel;
use crate::cpython::decoded_block;
use crate::cpython::memory::bytes_size;
use crate::cpython::targets::Version;
use crate::text::Class;

impl SizeModel {
    /// Returns the changes with the greatest saving first.
    pub fn what_ifs(&self, survey: &Survey, bill: &Bill) -> Vec<WhatIf> {
        let histogram = &survey.histogram;
        let now = bill.allocated;
        let mut all = Vec::new();
        all.extend(self.on_newest(histogram, now, false));
        all.extend(self.on_newest(histogram, now, true));
        let mut add = |id, allocated| all.push(WhatIf::new(id, &[], allocated, now));
        add(Change::Utf8Bytes, total(histogram, |shape| self.bytes(shape)));
        add(Change::Utf8Caches, now + total(histogram, |shape| self.cache(shape)));
        add(Change::DecodedFromUtf8, total(histogram, |shape| self.decoded(shape)));
        if let (Some(sharing), Some(duplicates)) = (&bill.sharing, &survey.duplicates) {
            let shared = now - sharing.duplicated;
            let repeated = duplicates.repeats().filter(|it| !it.shape.is_singleton()).count();
            add(Change::InternRepeated, shared + self.dict(repeated as u64));
            add(Change::InternAll, shared + sharing.intern_table);
        }
        all.sort_by_key(|what_if| what_if.allocated);
        all
    }

    /// The memory use on the newest release, free-threaded or not, and the releases just before it
    /// that give the same total. Releases older than the target are never suggested.
    fn on_newest(
        &self,
        histogram: &ShapeHistogram,
        now: u64,
        is_free_threaded: bool,
    ) -> Option<WhatIf> {
        let own = self.target.version();
        let mut releases = Vec::new();
        let mut allocated = 0;
        for version in Version::all() {
            let is_wanted =
                version.is_free_threaded() == is_free_threaded && !version.is_older_than(own);
            if is_wanted && let Some(target) = self.target.with_version(version) {
                let sizes = SizeModel::of(target);
                let size = total(histogram, |shape| sizes.string(shape));
                if size != std::mem::replace(&mut allocated, size) {
                    releases.clear();
                }
                releases.push(version);
            }
        }
        let id = match (own.is_free_threaded(), is_free_threaded) {
            (false, true) => Change::FreeThreaded,
            (true, false) => Change::WithGil,
            _ => Change::NewerRelease,
        };
        if releases.is_empty() || id == Change::NewerRelease && allocated == now {
            return None;
        }
        Some(WhatIf::new(id, &releases, allocated, now))
    }

    /// A `bytes` of one byte or none is a singleton too.
    fn bytes(&self, shape: Shape) -> u64 {
        if shape.utf8_size > 1 {
            self.block(bytes_size(&self.layout, &self.target, shape.utf8_size))
        } else {
            0
        }
    }

    /// The cache of a singleton is shared, like the singleton itself, so it is not counted.
    fn cache(&self, shape: Shape) -> u64 {
        let has_none = shape.class() == Class::Ascii || shape.is_singleton();
        if has_none { 0 } else { self.block(shape.utf8_size + 1) }
    }

    /// The size of the block that the UTF-8 decoder returns.
    fn decoded(&self, shape: Shape) -> u64 {
        if shape.is_singleton() {
            return self.string(shape);
        }
        decoded_block(&self.target, &self.layout, shape.class(), shape.length, shape.utf8_size)
            .bytes
    }
}

impl WhatIf {
    /// `releases` are the suggested releases, if the change is to another build.
    fn new(id: Change, releases: &[Version], allocated: u64, now: u64) -> WhatIf {
        let change = match id {
            Change::NewerRelease | Change::WithGil => {
                format!("Run on {}", Version::ranges(releases))
            }
            Change::FreeThreaded => format!("Run on free-threaded {}", Version::ranges(releases)),
            Change::Utf8Bytes => "Keep UTF-8 bytes in place of str".into(),
            Change::Utf8Caches => "Every UTF-8 cache gets filled".into(),
            Change::DecodedFromUtf8 => "Each is decoded from UTF-8 on its own".into(),
            Change::InternAll => "Intern every string".into(),
            Change::InternRepeated => "Intern only the repeated strings".into(),
        };
        WhatIf { id, change, allocated, saving: now as i64 - allocated as i64 }
    }
}

fn total(histogram: &ShapeHistogram, size: impl Fn(Shape) -> u64) -> u64 {
    histogram.shapes().map(|(shape, count)| count * size(shape)).sum()
}
