//! Counts the cost of building strings: for the whole run, for each expression, and for each loop.

use xxhash_rust::xxh3::xxh3_64;

use super::LoopHistory;
use crate::cpython::memory::{Ref, WeakRef};
use crate::cpython::{Appended, ResizeBlocker};
use crate::snippet::interpreter::event::{Event, Listener, NoResize, Phase, State};
use crate::snippet::interpreter::value::Reference;
use crate::text::Span;

type BySpan<T> = indexmap::IndexMap<Span, T, hashbrown::DefaultHashBuilder>;

/// The limits on the recorded calls of `timeit`, and on the recorded texts of each expression.
const MAX_TIMINGS: usize = 1000;
const MAX_BUILT_TEXTS: usize = 8;

/// What `+` and `+=` did at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Work {
    /// How often the left string was resized.
    pub resizes: u64,
    /// How often both strings were copied into a new object.
    pub copies: u64,
    /// The bytes of character data that were written. Bytes that `realloc` moves are not counted.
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
    pub sites: BySpan<Site>,
    pub loops: BySpan<LoopHistory>,
    /// In the order in which they ended.
    pub timings: Vec<Timing>,
}

/// The listener that counts the costs.
#[derive(Default)]
pub struct CostCounter {
    pub costs: Costs,
    /// The loops in progress, the innermost last.
    active_loops: Vec<LoopExecution>,
    /// The total when `timeit` last started its code, and the indices of the loops that have run
    /// since.
    timed_run: Option<(Cost, Vec<usize>)>,
}

/// One expression that builds strings.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub cost: Cost,
    pub times: u64,
    /// Zero unless the expression is a `+`.
    pub work: Work,
    /// Why the last copy was needed. `no_resize` is set if no resize was attempted, and `blocker`
    /// is what prevented one.
    pub no_resize: Option<NoResize>,
    pub blocker: Option<ResizeBlocker>,
    /// For a `join`, the largest number of pieces that it was given.
    pub max_pieces: usize,
    /// The index of the loop in which it first ran.
    pub in_loop: Option<usize>,
    /// The largest number of consecutive executions that each wrote more bytes than the one before.
    pub longest_increase: u64,
    /// The first texts that a `join` returned, or that a `+` had built when its loop ended.
    pub built_texts: Vec<BuiltText>,
    increase: u64,
    last_written: u64,
}

/// The hash of a finished text, and the bytes that were written to build it.
#[derive(Clone, Copy, Debug)]
pub struct BuiltText {
    pub digest: u64,
    pub bytes_written: u64,
}

/// One call of `timeit`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub span: Span,
    /// How many runs the call requested. `runs` is how many the model executed.
    pub asked: u64,
    pub runs: u64,
    pub last_run: Cost,
}

/// One execution of a loop, from its first iteration to its last.
#[derive(Clone, Debug)]
struct LoopExecution {
    loop_index: usize,
    /// The bytes that the whole run had written when the loop started, and when its current
    /// iteration started.
    at_start: u64,
    at_iteration: u64,
    /// The index of the site of the last `+` in the loop, and its result.
    last_concatenation: Option<(usize, WeakRef)>,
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

impl Listener for CostCounter {
    #[inline]
    fn on_event(&mut self, event: &Event, state: &State) {
        if state.phase != Phase::Running {
            return;
        }
        match *event {
            Event::Created { result, .. } | Event::ExtractedCharacter(result) => {
                self.add_new(state.span, result)
            }
            Event::Concatenated { result, bytes_written, how, no_resize, .. } => {
                self.add_concatenation(state.span, result, bytes_written, how, no_resize)
            }
            Event::Joined { result, pieces } => self.add_join(state.span, result, pieces),
            Event::LoopStarted => self.start_loop(state.span),
            Event::IterationEnded => self.end_iteration(),
            Event::LoopEnded => self.end_loop(),
            Event::TimedRunStarted => self.start_timed_run(),
            Event::TimingEnded { asked, runs } => self.end_timing(state.span, asked, runs),
            _ => {}
        }
    }
}

/// `on_event` runs for every event, so most of these functions are not inlined into it.
impl CostCounter {
    #[inline(never)]
    fn add_new(&mut self, span: Span, s: &Reference) {
        let object = &s.object;
        if !object.is_singleton() && !object.is_bytes() {
            let bytes_written = (object.length() * object.class().kind()) as u64;
            self.add(span, Cost { objects: 1, bytes_written });
        }
    }

    #[inline(never)]
    fn add_concatenation(
        &mut self,
        span: Span,
        result: &Reference,
        bytes_written: u64,
        how: Appended,
        no_resize: Option<NoResize>,
    ) {
        let is_resize = matches!(how, Appended::Resized { .. });
        let index = self.add(span, Cost { objects: u64::from(!is_resize), bytes_written });
        let site = &mut self.costs.sites[index];
        self.costs.work.add(is_resize, bytes_written);
        site.work.add(is_resize, bytes_written);
        if let Appended::Copied(blocker) = how {
            site.no_resize = no_resize;
            site.blocker = Some(blocker);
        }
        if let Some(execution) = self.active_loops.last_mut() {
            execution.last_concatenation = Some((index, result.object.downgrade()));
        }
    }

    #[inline(never)]
    fn add_join(&mut self, span: Span, result: &Reference, pieces: usize) {
        if let Some(site) = self.costs.sites.get_mut(&span) {
            site.max_pieces = site.max_pieces.max(pieces);
            site.add_built_text(&result.object, site.last_written);
        }
    }

    #[inline(never)]
    fn start_timed_run(&mut self) {
        self.timed_run = Some((self.costs.total, Vec::new()));
    }

    #[inline(never)]
    fn end_timing(&mut self, span: Span, asked: u64, runs: u64) {
        let before = self.timed_run.take().map_or(self.costs.total, |(before, _)| before);
        let last_run = self.costs.total.since(before);
        if self.costs.timings.len() < MAX_TIMINGS {
            self.costs.timings.push(Timing { span, asked, runs, last_run });
        }
    }

    /// Returns the index of the site.
    fn add(&mut self, span: Span, cost: Cost) -> usize {
        self.costs.total.add(cost);
        let index = self.costs.sites.get_index_of(&span).unwrap_or_else(|| self.new_site(span));
        let site = &mut self.costs.sites[index];
        site.increase = if cost.bytes_written > site.last_written { site.increase + 1 } else { 0 };
        site.longest_increase = site.longest_increase.max(site.increase);
        site.cost.add(cost);
        site.times += 1;
        site.last_written = cost.bytes_written;
        index
    }

    #[cold]
    fn new_site(&mut self, span: Span) -> usize {
        let in_loop = self.active_loops.last().map(|execution| execution.loop_index);
        self.costs.sites.insert_full(span, Site { in_loop, ..Site::default() }).0
    }

    #[inline(never)]
    fn start_loop(&mut self, span: Span) {
        let entry = self.costs.loops.entry(span);
        let loop_index = entry.index();
        let history = entry.or_default();
        // For code that `timeit` repeats, only the last run is kept.
        if let Some((_, loops)) = &mut self.timed_run
            && !loops.contains(&loop_index)
        {
            loops.push(loop_index);
            *history = LoopHistory::default();
        }
        let written = self.costs.total.bytes_written;
        self.active_loops.push(LoopExecution {
            loop_index,
            at_start: written,
            at_iteration: written,
            last_concatenation: None,
        });
    }

    fn end_iteration(&mut self) {
        let written = self.costs.total.bytes_written;
        if let Some(execution) = self.active_loops.last_mut() {
            self.costs.loops[execution.loop_index].end_iteration(written - execution.at_iteration);
            execution.at_iteration = written;
        }
    }

    #[inline(never)]
    fn end_loop(&mut self) {
        let Some(LoopExecution { at_start, last_concatenation: Some((index, result)), .. }) =
            self.active_loops.pop()
        else {
            return;
        };
        if let Some(text) = result.upgrade() {
            self.costs.sites[index]
                .add_built_text(&text, self.costs.total.bytes_written - at_start);
        }
        if let Some(outer) = self.active_loops.last_mut() {
            outer.last_concatenation = Some((index, result));
        }
    }
}

impl Site {
    fn add_built_text(&mut self, text: &Ref, bytes_written: u64) {
        if self.built_texts.len() < MAX_BUILT_TEXTS {
            self.built_texts
                .push(BuiltText { digest: text.with_text(|it| xxh3_64(it.bytes)), bytes_written });
        }
    }
}

impl Costs {
    /// The site that writes the most bytes, among those whose innermost loop is this one.
    pub fn costliest_site(&self, loop_index: usize) -> Option<(Span, &Site)> {
        let own = self.sites.iter().filter(|(_, site)| site.in_loop == Some(loop_index));
        own.max_by_key(|(_, site)| site.cost.bytes_written).map(|(span, site)| (*span, site))
    }

    /// The last call of each `timeit` in the code.
    pub fn last_timings(&self) -> Vec<Timing> {
        let by_span: BySpan<Timing> = self.timings.iter().map(|it| (it.span, *it)).collect();
        by_span.into_values().collect()
    }
}
