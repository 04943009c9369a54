//! What building strings cost: by line, as a loop goes on, and one way against another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::reasons::{About, Explained};
use super::{code, code_on_line, events};
use crate::report::Column::{Name, Number};
use crate::report::rows::Role;
use crate::report::{Page, Piece, Table};
use crate::snippet::Run;
use crate::snippet::trace::{Cost, Costs, Growth, Loop, NoResize, Site, Work};
use crate::target::{Rules, Version};
use crate::text::{Span, shorten};
use crate::view::View;
use crate::words::{commas, count};

const MOST_ROWS: usize = 6;
const MOST_LOOPS: usize = 3;
/// Code that builds strings this often is about what that costs.
const OFTEN: u64 = 20;
/// A `+=` loop and a `join` are held against each other from this many pieces.
const SEVERAL: u64 = 3;

pub fn by_line(run: &Run, costs: &Costs) -> BTreeMap<usize, Cost> {
    let mut lines: BTreeMap<usize, Cost> = BTreeMap::new();
    for (span, site) in costs.sites.iter().filter(|(_, site)| site.times > 0) {
        lines.entry(run.snippet.source.line(*span)).or_default().add(site.cost);
    }
    lines
}

pub fn is_the_story(run: &Run) -> bool {
    let Some(costs) = &run.costs else { return false };
    !costs.timings.is_empty()
        || rivals(costs).is_some()
        || costs.sites.values().any(|site| site.times >= OFTEN)
}

pub fn page(run: &Run, view: &View) -> Page<'static> {
    let Some(costs) = &run.costs else { return Vec::new() };
    let mut page = Vec::new();
    if is_the_story(run) {
        page.push(Piece::Heading("What building the strings costs".into()));
        page.extend(table(run, costs).map(Piece::Table));
        if costs.work != Work::default() && costs.timings.is_empty() {
            page.push(Piece::Text(format!("The cost of +: {}.", work(costs.work))));
        }
    } else if run.snippet.explains {
        page.extend(in_one_sentence(run, costs).map(Piece::Aside));
    }
    page.extend(reasons(run).iter().map(|reason| Piece::Text(reason.text())));
    if is_the_story(run) && !view.is_brief() {
        page.extend(growing_loops(costs).first().map(|it| Piece::Table(growth_table(run, it))));
    }
    if !costs.timings.is_empty() {
        page.push(Piece::Aside("The model has no clock. It counts the work on strings, which is not all that takes time.".into()));
    }
    page
}

/// Two ways side by side if there are two, and otherwise one loop's growth.
pub fn slide(run: &Run) -> Page<'static> {
    let Some(costs) = &run.costs else { return Vec::new() };
    let (loops, has_two_ways) =
        (growing_loops(costs), rivals(costs).is_some() || costs.timings.len() > 1);
    let table = match loops.first() {
        Some(growing) if !has_two_ways => Some(growth_table(run, growing)),
        _ => table(run, costs),
    };
    let sentences = reasons(run).into_iter().flat_map(|reason| reason.sentences).map(Piece::Text);
    table.map(Piece::Table).into_iter().chain(sentences).collect()
}

fn in_one_sentence(run: &Run, costs: &Costs) -> Option<String> {
    let lines = by_line(run, costs);
    let built = |cost: &Cost| {
        format!(
            "{} and writes {}",
            count(cost.objects, "string"),
            count(cost.bytes_written, "byte")
        )
    };
    let each = lines.iter().map(|(line, cost)| format!("line {line} makes {}", built(cost)));
    match lines.len() {
        0 => None,
        1 | 2 => Some(format!("Cost: {}.", each.collect::<Vec<_>>().join("; "))),
        _ => {
            let each = lines
                .iter()
                .take(MOST_ROWS)
                .map(|(line, cost)| format!("{} on line {line}", commas(cost.bytes_written)));
            let more = if lines.len() > MOST_ROWS { ", and so on" } else { "" };
            Some(format!(
                "Cost: it makes {}: {}{more}.",
                built(&costs.total),
                each.collect::<Vec<_>>().join(", ")
            ))
        }
    }
}

/// By line, or for timed code by one run of each, since the model runs each another number of times.
fn table(run: &Run, costs: &Costs) -> Option<Table> {
    let source = &run.snippet.source;
    let mut rows: Vec<(usize, Cost)> =
        costs.timings.iter().map(|it| (source.line(it.span), it.last_run)).collect();
    if rows.is_empty() {
        rows.extend(by_line(run, costs));
    }
    rows.sort_by_key(|(_, cost)| Reverse(cost.bytes_written));
    rows.truncate(MOST_ROWS);
    rows.sort_by_key(|(line, _)| *line);
    let cells = rows.iter().map(|(line, cost)| {
        let code = shorten(&code(run, source.line_span(*line)), 26);
        [line.to_string(), code, commas(cost.objects), commas(cost.bytes_written)]
    });
    let code_title = if costs.timings.is_empty() { "Code" } else { "One run of" };
    let columns = [Name("Line"), Name(code_title), Number("New strings"), Number("Bytes written")];
    let bars = rows.iter().map(|(_, cost)| vec![(Role::Data, cost.bytes_written)]).collect();
    (!rows.is_empty()).then(|| Table { naming: 2, ..Table::new(columns, cells) }.with_bars(bars))
}

struct GrowingLoop<'a> {
    span: Span,
    history: &'a Loop,
    site_span: Span,
    site: &'a Site,
    growth: Growth,
}

/// The one that writes most comes first.
fn growing_loops(costs: &Costs) -> Vec<GrowingLoop<'_>> {
    let mut loops = Vec::new();
    for (index, (span, history)) in costs.loops.iter().enumerate() {
        if let Some((site_span, site, growth)) = costs.leading_site(index) {
            loops.push(GrowingLoop { span: *span, history, site_span, site, growth });
        }
    }
    loops.sort_by_key(|it| Reverse((it.growth, it.history.last.bytes_written)));
    loops.truncate(MOST_LOOPS);
    loops
}

fn growth_table(run: &Run, growing: &GrowingLoop) -> Table {
    let mut samples = growing.history.samples.clone();
    if samples.last() != Some(&growing.history.last) {
        samples.push(growing.history.last);
    }
    let turns = format!("Turns of line {}", run.snippet.source.line(growing.span));
    let rows = samples.iter().map(|sample| [commas(sample.turns), commas(sample.bytes_written)]);
    let bars = samples.iter().map(|sample| vec![(Role::Data, sample.bytes_written)]).collect();
    Table::new([Number(&turns[..]), Number("Bytes written so far")], rows).with_bars(bars)
}

/// The `+` that ran several times and wrote most, and the `join` of several pieces that did.
fn rivals(costs: &Costs) -> Option<[(Span, &Site); 2]> {
    let busiest = |is_wanted: fn(&Site) -> bool| {
        let sites = costs.sites.iter().filter(|(_, site)| is_wanted(site));
        sites.max_by_key(|(_, site)| site.cost.bytes_written).map(|(span, site)| (*span, site))
    };
    let plus =
        busiest(|site| site.work.copies + site.work.resizes >= SEVERAL && site.in_loop.is_some())?;
    Some([plus, busiest(|site| site.joined as u64 >= SEVERAL)?])
}

pub fn reasons(run: &Run) -> Vec<Explained> {
    let Some(costs) = &run.costs else { return Vec::new() };
    let explained = |span, sentences| Explained { span, about: About::Cost, sentences };
    let mut reasons =
        Vec::from_iter(winner(run, costs).map(|(span, sentence)| explained(span, vec![sentence])));
    if !is_the_story(run) {
        return reasons;
    }
    let mut has_named_releases = false;
    for growing in &growing_loops(costs) {
        let mut sentences = vec![growth(run, growing)];
        if growing.site.work != Work::default() {
            sentences.extend(why_copied(growing.site));
            if !std::mem::replace(&mut has_named_releases, true) {
                sentences.push(releases_that_resize());
            }
        }
        reasons.push(explained(growing.site_span, sentences));
    }
    if reasons.is_empty()
        && let Some((span, _)) = costs.sites.iter().find(|(_, site)| site.joined as u64 >= SEVERAL)
    {
        let how =
            "first adds up the lengths, then makes one string and copies each piece into it once.";
        reasons.push(explained(*span, vec![format!("{} {how}", code_on_line(run, *span))]));
    }
    reasons
}

fn winner(run: &Run, costs: &Costs) -> Option<(Span, String)> {
    let line = |span| run.snippet.source.line(span);
    let (cheap, dear, names) = if costs.timings.is_empty() {
        let [(plus_span, _), (join_span, join)] = rivals(costs)?;
        let names = [
            format!("join on line {}, which copies each piece once,", line(join_span)),
            format!("+ on line {}", line(plus_span)),
        ];
        // A line such as `s = s + word + ','` has more than one +.
        let on_that_line = costs.sites.iter().filter(|(span, _)| line(**span) == line(plus_span));
        let copied = on_that_line.map(|(_, site)| site.work.bytes_copied).sum();
        ((join_span, join.cost.bytes_written), copied, names)
    } else {
        let cheap = costs.timings.iter().min_by_key(|it| it.last_run.bytes_written)?;
        let dear = costs
            .timings
            .iter()
            .max_by_key(|it| it.last_run.bytes_written)
            .filter(|it| it.span != cheap.span)?;
        (
            (cheap.span, cheap.last_run.bytes_written),
            dear.last_run.bytes_written,
            [
                format!("One run of line {}", line(cheap.span)),
                format!("one of line {}", line(dear.span)),
            ],
        )
    };
    let ((span, cheap), [first, second]) = (cheap, names);
    let (less, more) = (count(cheap, "byte"), commas(dear));
    let verdict = match dear.checked_div(cheap) {
        Some(times @ 2..) => {
            format!("{} times as many, so line {} wins on copying", commas(times), line(span))
        }
        Some(_) if 2 * dear >= cheap => "so neither is far ahead in what it copies".into(),
        _ => return Some((span, format!("{first} writes {less}, and {second} writes {more}."))),
    };
    Some((span, format!("{first} writes {less}, and {second} writes {more}, {verdict}.")))
}

fn growth(run: &Run, growing: &GrowingLoop) -> String {
    let (code, work) = (code_on_line(run, growing.site_span), growing.site.work);
    match growing.growth {
        Growth::Linear if work.resizes > work.copies => {
            format!(
                "{code} grows the string where it is and writes only the new part, so the work grows in step with the turns."
            )
        }
        Growth::Linear => format!(
            "{code} writes about as much on each turn, so the work grows in step with the turns."
        ),
        Growth::Quadratic if work.copies > work.resizes => {
            // A slide has no room for the next sentence, which says why.
            let is_global = growing.site.no_resize == Some(NoResize::NotLocal);
            let place = if is_global { "On a global variable, " } else { "" };
            format!(
                "{place}{code} copies the whole string on each turn, so the work grows with the square of the turns: twice the turns, about four times the bytes."
            )
        }
        Growth::Quadratic => format!(
            "{code} builds a string whose length follows the turns, so the work grows with the square of the turns."
        ),
        Growth::Exponential => format!(
            "{code} multiplies the length on each turn, so the work grows far faster than the square of the turns."
        ),
    }
}

fn why_copied(site: &Site) -> Option<String> {
    if site.work.copies <= site.work.resizes {
        return None;
    }
    let obstacle = site.obstacle?;
    Some(format!(
        "It can't grow the string in place, because {}.",
        events::why_copied(obstacle, site.no_resize)
    ))
}

fn releases_that_resize() -> String {
    let releases = |rule: fn(Rules) -> bool| {
        let all = Version::all().into_iter();
        Version::ranges(
            &all.filter(|it| Rules::of(*it).has_modelled_compiler && rule(Rules::of(*it)))
                .collect::<Vec<_>>(),
        )
    };
    format!(
        "s += t can grow a function's local variable on every build but the free-threaded {}, and a name at the top level only on {}. ''.join(parts) copies each piece once on every release.",
        releases(|rules| !rules.appends_in_place),
        releases(|rules| rules.any_add_may_resize)
    )
}

pub fn work(Work { resizes, copies, bytes_copied }: Work) -> String {
    let copies = if copies == 1 { "1 copy".into() } else { format!("{} copies", commas(copies)) };
    format!("{}, {copies}, {} copied", count(resizes, "resize"), count(bytes_copied, "byte"))
}
