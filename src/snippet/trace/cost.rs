//! What building strings costs: for the whole run, for each place in the code, and for each loop.

use indexmap::IndexMap;

use super::NoResize;
use crate::cpython::{Appended, Obstacle};
use crate::text::Span;

/// A loop keeps between half this many samples and this many.
const SAMPLES: usize = 8;
/// With fewer turns than this, a trend in the sizes could be chance.
const ENOUGH_TURNS: u64 = 8;

/// What `+` and `+=` did at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Work {
    /// The left string grew.
    pub resizes: u64,
    /// Both strings were copied into a new object.
    pub copies: u64,
    /// Bytes of characters written. What `realloc` moves is not counted.
    pub bytes_copied: u64,
}

/// The strings that were allocated at run time, and the bytes of characters that were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Cost {
    pub objects: u64,
    pub bytes_written: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Costs {
    pub total: Cost,
    pub work: Work,
    pub sites: IndexMap<Span, Site, hashbrown::DefaultHashBuilder>,
    pub loops: IndexMap<Span, Loop, hashbrown::DefaultHashBuilder>,
    pub timings: Vec<Timing>,
    /// The index of the innermost loop that is running.
    current_loop: Option<usize>,
}

/// One expression that builds strings.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub cost: Cost,
    pub times: u64,
    /// For a `+`.
    pub work: Work,
    /// Why it last copied: because it never tried to resize, or because something stood in the way.
    pub no_resize: Option<NoResize>,
    pub obstacle: Option<Obstacle>,
    /// For a `join`, the most pieces that it was given.
    pub joined: usize,
    /// The index of the loop in which it first ran.
    pub in_loop: Option<usize>,
    /// How often it wrote more than the time before, less, and at least half as much again.
    rises: u64,
    falls: u64,
    leaps: u64,
    last_written: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// After evenly spaced numbers of turns.
    pub samples: Vec<Sample>,
    pub last: Sample,
    /// One pass was long enough to show how it grows, so that later passes are not added.
    is_complete: bool,
    turns_of_this_pass: u64,
}

/// What a loop's own code has written so far, without the loops inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub turns: u64,
    pub bytes_written: u64,
}

/// How the bytes that a loop writes grow with its turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Growth {
    Linear,
    Quadratic,
    Exponential,
}

/// One call of `timeit`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub span: Span,
    /// How many runs it asked for, and how many were modelled.
    pub asked: u64,
    pub runs: u64,
    pub last_run: Cost,
}

impl Cost {
    pub fn since(self, earlier: Cost) -> Cost {
        Cost {
            objects: self.objects - earlier.objects,
            bytes_written: self.bytes_written - earlier.bytes_written,
        }
    }

    pub fn add(&mut self, more: Cost) {
        self.objects += more.objects;
        self.bytes_written += more.bytes_written;
    }
}

impl Work {
    fn add(&mut self, is_resize: bool, bytes: u64) {
        self.resizes += u64::from(is_resize);
        self.copies += u64::from(!is_resize);
        self.bytes_copied += bytes;
    }
}

impl Costs {
    pub fn add_new(&mut self, span: Span, bytes_written: u64) {
        self.add(span, Cost { objects: 1, bytes_written });
    }

    pub fn add_concatenation(
        &mut self,
        span: Span,
        bytes_written: u64,
        how: Appended,
        no_resize: Option<NoResize>,
    ) {
        let is_resize = matches!(how, Appended::Resized { .. });
        self.work.add(is_resize, bytes_written);
        let site = self.add(span, Cost { objects: u64::from(!is_resize), bytes_written });
        site.work.add(is_resize, bytes_written);
        if let Appended::Copied(obstacle) = how {
            (site.no_resize, site.obstacle) = (no_resize, Some(obstacle));
        }
    }

    pub fn mark_as_join(&mut self, span: Span, pieces: usize) {
        let site = self.site(span);
        site.joined = site.joined.max(pieces);
    }

    pub fn add_timing(&mut self, timing: Timing) {
        self.timings.retain(|earlier| earlier.span != timing.span);
        self.timings.push(timing);
    }

    fn site(&mut self, span: Span) -> &mut Site {
        let in_loop = self.current_loop;
        self.sites.entry(span).or_insert_with(|| Site { in_loop, ..Site::default() })
    }

    fn add(&mut self, span: Span, cost: Cost) -> &mut Site {
        let written = cost.bytes_written;
        self.total.add(cost);
        if let Some(running) = self.running_loop() {
            running.last.bytes_written += written;
        }
        let site = self.site(span);
        if site.times > 0 {
            site.rises += u64::from(written > site.last_written);
            site.falls += u64::from(written < site.last_written);
            site.leaps += u64::from(2 * written >= 3 * site.last_written);
        }
        site.cost.add(cost);
        site.times += 1;
        site.last_written = written;
        site
    }

    /// Returns what `leave_loop` needs. None stands for code that belongs to no loop around it.
    pub fn enter_loop(&mut self, span: Option<Span>) -> Option<usize> {
        let index = span.map(|span| {
            let entry = self.loops.entry(span);
            let index = entry.index();
            entry.or_default().turns_of_this_pass = 0;
            index
        });
        std::mem::replace(&mut self.current_loop, index)
    }

    pub fn leave_loop(&mut self, outer: Option<usize>) {
        if let Some(ended) = self.running_loop() {
            ended.is_complete = ended.turns_of_this_pass >= ENOUGH_TURNS;
        }
        self.current_loop = outer;
    }

    pub fn end_turn(&mut self) {
        let Some(running) = self.running_loop() else { return };
        running.turns_of_this_pass += 1;
        running.last.turns += 1;
        let spacing = running.samples.first().map_or(1, |first| first.turns);
        if running.last.turns % spacing == 0 {
            running.samples.push(running.last);
        }
        if running.samples.len() == SAMPLES {
            running.samples.retain(|sample| sample.turns % (2 * spacing) == 0);
        }
    }

    fn running_loop(&mut self) -> Option<&mut Loop> {
        Some(&mut self.loops[self.current_loop?]).filter(|running| !running.is_complete)
    }

    /// The site that decides how a loop grows: the fastest growing, and then the one that writes most.
    pub fn leading_site(&self, loop_index: usize) -> Option<(Span, &Site, Growth)> {
        let sites = self.sites.iter().filter(|(_, site)| site.in_loop == Some(loop_index));
        let growing = sites.filter_map(|(span, site)| Some((*span, site, site.growth()?)));
        growing.max_by_key(|(_, site, growth)| (*growth, site.cost.bytes_written))
    }
}

impl Site {
    /// None if it ran too seldom, or too unevenly, to tell.
    fn growth(&self) -> Option<Growth> {
        let changes = self.times.checked_sub(1).filter(|changes| *changes >= 2)?;
        let is_usual = |count: u64| 4 * count >= 3 * changes;
        let is_enough = self.times >= ENOUGH_TURNS;
        if is_usual(self.leaps) && is_enough {
            Some(Growth::Exponential)
        } else if is_usual(self.rises) || is_usual(self.falls) {
            (is_enough || self.work.copies == self.times && !is_usual(self.leaps))
                .then_some(Growth::Quadratic)
        } else if 5 * self.rises.max(self.falls) <= 3 * changes && is_enough {
            Some(Growth::Linear)
        } else {
            None
        }
    }
}
