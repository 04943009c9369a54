//! How the work of a loop grows, and when `join` is the better way. Each claim comes with the counts
//! that show it.

use std::cmp::Reverse;

use super::{About, Detector, DetectorInput, Reason, Topic, why_copied};
use crate::cpython::targets::{Rules, Target, Version};
use crate::snippet::interpreter::Source;
use crate::snippet::interpreter::event::NoResize;
use crate::snippet::trace::{Costs, Growth, LoopHistory, Site};
use crate::text::Span;
use crate::text::words::{commas, count};

const MAX_LOOPS: usize = 3;
/// Code that builds strings this often is about what that costs.
const MIN_REPETITIONS: u64 = 20;
/// A `join` of fewer pieces is not worth a word.
const MIN_JOINED_PIECES: usize = 3;
/// A string that has grown for so many turns in a row is not one that is emptied now and then.
const MIN_STEADY_INCREASE: u64 = 32;

/// A loop that builds strings, and the piece of code in it that writes most.
pub struct GrowingLoop<'a> {
    pub span: Span,
    pub history: &'a LoopHistory,
    site_span: Span,
    site: &'a Site,
    /// None if the counts show no one trend.
    growth: Option<Growth>,
}

/// The fastest growing comes first.
pub fn growing_loops(costs: &Costs) -> Vec<GrowingLoop<'_>> {
    let mut loops = Vec::new();
    for (index, (span, history)) in costs.loops.iter().enumerate() {
        // The model cuts timed code short, so a loop around it has no true count.
        let is_around_timing = costs.timings.iter().any(|timing| span.contains(timing.span));
        if let Some((site_span, site)) = costs.costliest_site(index)
            && history.doubling().is_some()
            && !is_around_timing
        {
            // While a string is still short beside its start, its copies only seem to stay level.
            let is_increasing =
                site.longest_increase >= MIN_STEADY_INCREASE.min(site.times - 1) && site.times > 1;
            let growth = history.growth().filter(|it| *it != Growth::Linear || !is_increasing);
            loops.push(GrowingLoop { span: *span, history, site_span, site, growth });
        }
    }
    loops.sort_by_key(|it| Reverse((it.growth, it.history.last.bytes_written)));
    // Of loops within one another, the first tells the story of all.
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

/// Whether what the strings cost is the story of the run.
pub fn is_about_cost(costs: &Costs) -> bool {
    !costs.timings.is_empty()
        || costs.sites.values().any(|site| site.times >= MIN_REPETITIONS)
        || loop_and_join(costs).is_some()
}

pub const GROWTH: Detector =
    Detector { id: "growth", about: About::Cost, input: DetectorInput::Costs(growth) };

/// How the bytes that a loop writes grow with its turns. It is quiet about a short loop, about
/// one whose stretches grow in different ways, and about a cheap loop inside a dearer one.
fn growth(costs: &Costs, source: &Source, _: &Target) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    let mut has_named_releases = false;
    for growing in growing_loops(costs).iter().filter(|_| is_about_cost(costs)) {
        let Site { work, no_resize, blocker, longest_increase, .. } = *growing.site;
        let outgrows_it = |(span, outer): (&Span, &LoopHistory)| {
            let writes_more = 4 * outer.last.bytes_written > 5 * growing.history.last.bytes_written;
            span.contains(growing.span) && writes_more && outer.growth() != Some(Growth::Linear)
        };
        if growing.growth == Some(Growth::Linear) && costs.loops.iter().any(outgrows_it) {
            continue;
        }
        let copies_itself = work.copies > work.resizes
            && longest_increase >= MIN_STEADY_INCREASE.min(work.copies - 1);
        let code = source.locate(growing.site_span);
        let mut sentences = match (growing.growth, growing.history.doubling()) {
            (Some(growth), Some([half, whole])) => vec![format!(
                "{}: {} write {}, and {} write {}.",
                trend(growth, &code, growing.site, copies_itself),
                count(half.iterations, "turn"),
                count(half.bytes_written, "byte"),
                commas(whole.iterations),
                commas(whole.bytes_written)
            )],
            _ if copies_itself => vec![format!(
                "{code} copies the whole string on each turn, however long it has become."
            )],
            _ => continue,
        };
        if let Some(blocker) = blocker.filter(|_| copies_itself) {
            sentences.push(format!(
                "It can't grow in place, because {}.",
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
            "{code} grows the string where it is and writes only the new part, so the work grows in step with the turns"
        ),
        Growth::Linear => {
            format!("In the loop around {code}, the work grows in step with the turns")
        }
        Growth::Quadratic if copies_itself => {
            // A slide has no room for the next sentence, which says why.
            let place = if site.no_resize == Some(NoResize::NotLocal) {
                "On a global variable, "
            } else {
                ""
            };
            format!(
                "{place}{code} copies the whole string on each turn, so the work grows with the square of the turns"
            )
        }
        Growth::Quadratic => format!(
            "In the loop around {code}, each turn writes more, and the work grows with the square of the turns"
        ),
        Growth::Exponential => format!(
            "In the loop around {code}, the work grows far faster than the square of the turns"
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
        "s += t can grow a function's local variable on every build but the free-threaded {}, and a name at the top level only on {}. ''.join(parts) copies each piece once on every release.",
        releases(|rules| !rules.appends_in_place),
        releases(|rules| rules.any_add_may_resize)
    )
}

pub const JOIN_WINS: Detector =
    Detector { id: "join-wins", about: About::Cost, input: DetectorInput::Costs(join_wins) };

/// A loop of `+` and a `join` build the same text, and the loop's work grows with the square. It is
/// quiet where both grow alike, since bytes are then no verdict on time.
fn join_wins(costs: &Costs, source: &Source, _: &Target) -> Vec<Reason> {
    let Some([(plus, loop_bytes), (join, join_bytes)]) = loop_and_join(costs) else {
        return Vec::new();
    };
    let sentence = format!(
        "Both ways build the same text. join on line {}, which copies each piece once, writes {}, and the loop on line {} writes {}, {} times as many, so join wins on copying.",
        source.line(join),
        count(join_bytes, "byte"),
        source.line(plus),
        commas(loop_bytes),
        commas(loop_bytes / join_bytes)
    );
    vec![Reason::new(join, [sentence])]
}

/// Such a loop and such a `join`, each with the bytes that it wrote.
fn loop_and_join(costs: &Costs) -> Option<[(Span, u64); 2]> {
    let quadratic_loops =
        growing_loops(costs).into_iter().filter(|it| it.growth == Some(Growth::Quadratic));
    for growing in quadratic_loops {
        let sums = costs
            .sites
            .iter()
            .filter(|(span, site)| site.joined == 0 && growing.span.contains(**span));
        for sum in sums.flat_map(|(_, site)| &site.built_texts) {
            for (span, site) in
                costs.sites.iter().filter(|(_, site)| site.joined >= MIN_JOINED_PIECES)
            {
                let same = site.built_texts.iter().find(|it| it.digest == sum.digest);
                if let Some(joined) = same.filter(|it| 2 * it.bytes_written <= sum.bytes_written) {
                    return Some([
                        (growing.span, sum.bytes_written),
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

/// How `join` works, in a run that is about cost and in which no `+` runs in a loop.
fn join_copies_once(costs: &Costs, source: &Source, _: &Target) -> Vec<Reason> {
    let has_plus =
        costs.sites.values().any(|site| site.in_loop.is_some() && site.work.bytes_copied > 0);
    let join = costs.sites.iter().find(|(_, site)| site.joined >= MIN_JOINED_PIECES);
    let how =
        "first adds up the lengths, then makes one string and copies each piece into it once.";
    let join = join.filter(|_| is_about_cost(costs) && !has_plus);
    Vec::from_iter(
        join.map(|(span, _)| Reason::new(*span, [format!("{} {how}", source.locate(*span))])),
    )
}
