//! What the same strings would cost if something were otherwise.

use super::Survey;
use super::bill::{Bill, Change, WhatIf};
use super::census::{Census, Shape};
use super::price::Prices;
use crate::memory::{Allocation, bytes_size, compact_size};
use crate::target::{Target, Version};
use crate::text::Class;

impl Prices {
    /// The greatest saving first.
    pub fn what_ifs(&self, survey: &Survey, bill: &Bill) -> Vec<WhatIf> {
        let (census, now) = (&survey.census, bill.allocated);
        let mut all = self.other_builds(census, now);
        let mut add = |id, words: &str, allocated| all.push((id, words.into(), allocated));
        add(
            Change::Utf8Bytes,
            "Keep UTF-8 bytes in place of str",
            total(census, |it| self.bytes(it)),
        );
        add(
            Change::Utf8Caches,
            "Every UTF-8 cache gets filled",
            now + total(census, |it| self.cache(it)),
        );
        add(
            Change::DecodedFromUtf8,
            "Each is decoded from UTF-8 on its own",
            total(census, |it| self.decoded(it)),
        );
        if let Some((sharing, duplicates)) = bill.sharing.as_ref().zip(survey.duplicates.as_ref()) {
            let shared = now - sharing.duplicated;
            let repeated = duplicates.repeats().filter(|it| !it.shape.is_singleton()).count();
            add(
                Change::InternRepeated,
                "Intern only the repeated strings",
                shared + self.dict(repeated as u64),
            );
            add(Change::InternAll, "Intern every string", shared + sharing.intern_table);
        }
        all.sort_by_key(|(.., allocated)| *allocated);
        let what_if = |(id, change, allocated)| WhatIf {
            id,
            change,
            allocated,
            saving: now as i64 - allocated as i64,
        };
        all.into_iter().map(what_if).collect()
    }

    /// The newest releases, with and without the GIL. Nobody should go back in time for this.
    fn other_builds(&self, census: &Census, now: u64) -> Vec<(Change, String, u64)> {
        let own = self.target.version();
        let price = |target: Target| {
            let prices = Prices::of(target);
            total(census, |shape| prices.string(shape))
        };
        let newest = |is_free_threaded: bool| {
            let is_wanted =
                |it: &Version| it.is_free_threaded() == is_free_threaded && !it.is_older_than(own);
            let versions = Version::all().into_iter().filter(is_wanted);
            let priced = versions.filter_map(|it| Some((it, price(self.target.with_version(it)?))));
            let priced: Vec<_> = priced.collect();
            let alike = priced.chunk_by(|a, b| a.1 == b.1).next_back()?;
            let (id, build) = match (own.is_free_threaded(), is_free_threaded) {
                (false, true) => (Change::FreeThreaded, "free-threaded "),
                (true, false) => (Change::WithGil, ""),
                _ if alike[0].1 == now => return None,
                _ => (Change::NewerRelease, ""),
            };
            let releases = Version::ranges(&alike.iter().map(|(it, _)| *it).collect::<Vec<_>>());
            Some((id, format!("Run on {build}{releases}"), alike[0].1))
        };
        [false, true].into_iter().filter_map(newest).collect()
    }

    /// A `bytes` of one byte or none is a singleton too.
    fn bytes(&self, shape: Shape) -> u64 {
        if shape.utf8_size > 1 {
            self.block(bytes_size(&self.layout, &self.target, shape.utf8_size))
        } else {
            0
        }
    }

    /// A singleton's cache is as shared as the singleton is.
    fn cache(&self, shape: Shape) -> u64 {
        let has_none = shape.class() == Class::Ascii || shape.is_singleton();
        if has_none { 0 } else { self.block(shape.utf8_size + 1) }
    }

    /// The decoder reserves a character for each byte, and `realloc` may keep all that room.
    fn decoded(&self, shape: Shape) -> u64 {
        if shape.is_singleton() || self.target.rules.decoder_counts_first {
            return self.string(shape);
        }
        let size = |length| compact_size(&self.layout, shape.class(), length);
        let reserved = Allocation::of(&self.target, size(shape.utf8_size));
        reserved.resized(&self.target, size(shape.length)).0.bytes
    }
}

fn total(census: &Census, price: impl Fn(Shape) -> u64) -> u64 {
    census.shapes().map(|(shape, count)| count * price(shape)).sum()
}
