//! How the work of a loop grows, and when `join` copies less. Each reason about a trend gives the
//! counts that support it.

use std::cmp::Reverse;

use super::{About, Detector, DetectorInput, Reason, Topic, why_copied};
use crate::cpython::targets::{Rules, Target, Version};
use crate::snippet::interpreter::Source;
use crate::snippet::interpreter::event::NoResize;
use crate::snippet::trace::{Costs, Growth, LoopHistory, Site};
use crate::text::Span;
use crate::text::words::{commas, count};

const MAX_LOOPS: usize = 3;
/// If an expression builds strings this many times, cost is the main subject of the report.
const MIN_REPETITIONS: u64 = 20;
/// A `join` of fewer pieces is not explained.
const MIN_JOINED_PIECES: usize = 3;
/// A string that grows in this many consecutive iterations is assumed not to be reset regularly.
const MIN_STEADY_INCREASE: u64 = 32;

/// A loop that builds strings, and the expression in it that writes the most bytes.
pub struct GrowingLoop<'a> {
    pub span: Span,
    pub history: &'a LoopHistory,
    site_span: Span,
    site: &'a Site,
    /// `None` if the counts show no single trend.
    growth: Option<Growth>,
}

/// Returns the loops that build strings, with the fastest growth first.
pub fn growing_loops(costs: &Costs) -> Vec<GrowingLoop<'_>> {
    let mut loops = Vec::new();
    for (index, (span, history)) in costs.loops.iter().enumerate() {
        // The model runs timed code fewer times than requested, so the counts of a loop around it
        // are too low.
        let is_around_timing = costs.timings.iter().any(|timing| span.contains(timing.span));
        if let Some((site_span, site)) = costs.costliest_site(index)
            && history.doubling().is_some()
            && !is_around_timing
        {
            // If a string starts long and grows slowly, its quadratic copying looks linear at
            // first.
            let is_increasing =
                site.longest_increase >= MIN_STEADY_INCREASE.min(site.times - 1) && site.times > 1;
            let growth = history.growth().filter(|it| *it != Growth::Linear || !is_increasing);
            loops.push(GrowingLoop { span: *span, history, site_span, site, growth });
        }
    }
    loops.sort_by_key(|it| Reverse((it.growth, it.history.last.bytes_written)));
    // Of several nested loops, only the one with the fastest growth is reported.
    let mut reported: Vec<GrowingLoop> = Vec::new();
    for growing in loops {
        let is_nested = |other: &GrowingLoop| {
            other.span.contains(growing.span) || growing.span.contains(other.span)
        };
        if reported.len() < MAX_LOOPS && !reported.iter().any(is_nested) {
            reported.push(growing);
        }
    }
    reported
}

/// Whether the cost of building strings is the main subject of the report.
pub fn is_about_cost(costs: &Costs) -> bool {
    !costs.timings.is_empty()
        || costs.sites.values().any(|site| site.times >= MIN_REPETITIONS)
        || loop_and_join(costs).is_some()
}

pub const GROWTH: Detector =
    Detector { id: "growth", about: About::Cost, input: DetectorInput::Costs(growth) };

/// How the bytes that a loop writes grow with its iterations. It ignores a short loop, a loop
/// without a single trend, and a linear loop inside a more expensive one.
fn growth(costs: &Costs, source: &Source, _: &Target) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    let mut has_named_releases = false;
    for growing in growing_loops(costs).iter().filter(|_| is_about_cost(costs)) {
        let Site { work, no_resize, blocker, longest_increase, .. } = *growing.site;
        let is_costlier_outer_loop = |(span, outer): (&Span, &LoopHistory)| {
            let writes_more = 4 * outer.last.bytes_written > 5 * growing.history.last.bytes_written;
            span.contains(growing.span) && writes_more && outer.growth() != Some(Growth::Linear)
        };
        if growing.growth == Some(Growth::Linear) && costs.loops.iter().any(is_costlier_outer_loop)
        {
            continue;
        }
        let copies_itself = work.copies > work.resizes
            && longest_increase >= MIN_STEADY_INCREASE.min(work.copies - 1);
        let code = source.locate(growing.site_span);
        let mut sentences = match (growing.growth, growing.history.doubling()) {
            (Some(growth), Some([half, whole])) => vec![format!(
                "{}: {} write {}, and {} write {}.",
                trend(growth, &code, growing.site, copies_itself),
                count(half.iterations, "iteration"),
                count(half.bytes_written, "byte"),
                commas(whole.iterations),
                commas(whole.bytes_written)
            )],
            _ if copies_itself => vec![format!(
                "{code} copies the whole string in each iteration, however long the string has become."
            )],
            _ => continue,
        };
        if let Some(blocker) = blocker.filter(|_| copies_itself) {
            sentences.push(format!(
                "The string cannot grow in place, because {}.",
                why_copied(blocker, no_resize)
            ));
        }
        if no_resize == Some(NoResize::Bytes) {
            sentences.push("b''.join(parts) copies each piece once.".into());
        } else if (copies_itself || work.resizes > work.copies) && !has_named_releases {
            has_named_releases = true;
            sentences.push(releases_that_resize());
        }
        let topic = Topic::Growth { growth: growing.growth, copies_itself };
        reasons.push(Reason { topic, ..Reason::new(growing.site_span, sentences) });
    }
    reasons
}

fn trend(growth: Growth, code: &str, site: &Site, copies_itself: bool) -> String {
    match growth {
        Growth::Linear if site.work.resizes > site.work.copies => format!(
            "{code} grows the string in place and writes only the new part, so the work grows in proportion to the iterations"
        ),
        Growth::Linear => {
            format!("In the loop around {code}, the work grows in proportion to the iterations")
        }
        Growth::Quadratic if copies_itself => {
            // A slide omits the next sentence, so this one must name the cause.
            let prefix = if site.no_resize == Some(NoResize::NotLocal) {
                "On a global variable, "
            } else {
                ""
            };
            format!(
                "{prefix}{code} copies the whole string in each iteration, so the work grows with the square of the iterations"
            )
        }
        Growth::Quadratic => format!(
            "In the loop around {code}, each iteration writes more, and the work grows with the square of the iterations"
        ),
        Growth::Exponential => format!(
            "In the loop around {code}, the work grows far faster than the square of the iterations"
        ),
    }
}

fn releases_that_resize() -> String {
    let releases = |rule: fn(Rules) -> bool| {
        let mut releases = Version::all();
        releases.retain(|it| Rules::of(*it).has_modelled_compiler && rule(Rules::of(*it)));
        Version::ranges(&releases)
    };
    format!(
        "s += t can resize a function's local variable on every build except the free-threaded {}, and a global variable only on {}. ''.join(parts) copies each piece once on every release.",
        releases(|rules| !rules.appends_in_place),
        releases(|rules| rules.any_add_may_resize)
    )
}

pub const JOIN_WINS: Detector =
    Detector { id: "join-wins", about: About::Cost, input: DetectorInput::Costs(join_wins) };

/// A loop of `+` and a `join` build the same text, and the work of the loop is quadratic. A linear
/// loop is ignored, because the bytes written then do not show which is faster.
fn join_wins(costs: &Costs, source: &Source, _: &Target) -> Vec<Reason> {
    let Some([(plus, loop_bytes), (join, join_bytes)]) = loop_and_join(costs) else {
        return Vec::new();
    };
    let sentence = format!(
        "Both ways build the same text. join on line {} copies each piece once and writes {}. The loop on line {} writes {}, which is {} times as many.",
        source.line(join),
        count(join_bytes, "byte"),
        source.line(plus),
        commas(loop_bytes),
        commas(loop_bytes / join_bytes)
    );
    vec![Reason::new(join, [sentence])]
}

/// Finds a quadratic loop and a `join` that build the same text. Returns the span of each, and the
/// bytes that it wrote.
fn loop_and_join(costs: &Costs) -> Option<[(Span, u64); 2]> {
    let quadratic_loops =
        growing_loops(costs).into_iter().filter(|it| it.growth == Some(Growth::Quadratic));
    for growing in quadratic_loops {
        let concatenations = costs
            .sites
            .iter()
            .filter(|(span, site)| site.max_pieces == 0 && growing.span.contains(**span));
        for built in concatenations.flat_map(|(_, site)| &site.built_texts) {
            for (span, site) in
                costs.sites.iter().filter(|(_, site)| site.max_pieces >= MIN_JOINED_PIECES)
            {
                let same = site.built_texts.iter().find(|it| it.digest == built.digest);
                if let Some(joined) = same.filter(|it| 2 * it.bytes_written <= built.bytes_written)
                {
                    return Some([
                        (growing.span, built.bytes_written),
                        (*span, joined.bytes_written),
                    ]);
                }
            }
        }
    }
    None
}

pub const JOIN_COPIES_ONCE: Detector = Detector {
    id: "join-copies-once",
    about: About::Cost,
    input: DetectorInput::Costs(join_copies_once),
};

/// How `join` works. It is reported if cost is the main subject and no `+` runs in a loop.
fn join_copies_once(costs: &Costs, source: &Source, _: &Target) -> Vec<Reason> {
    let has_plus =
        costs.sites.values().any(|site| site.in_loop.is_some() && site.work.bytes_copied > 0);
    let join = costs.sites.iter().find(|(_, site)| site.max_pieces >= MIN_JOINED_PIECES);
    let how =
        "first adds up the lengths, then creates one string and copies each piece into it once.";
    let join = join.filter(|_| is_about_cost(costs) && !has_plus);
    Vec::from_iter(
        join.map(|(span, _)| Reason::new(*span, [format!("{} {how}", source.locate(*span))])),
    )
}
