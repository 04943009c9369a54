//! The cost of building strings: by line, over the iterations of a loop, and between alternatives.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::reasons;
use crate::output::report::Column::{Name, Number};
use crate::output::report::rows::Role;
use crate::output::report::{Element, Page, Table};
use crate::output::view::View;
use crate::snippet::reasons::{About, Reason, growing_loops, is_about_cost};
use crate::snippet::run::Run;
use crate::snippet::trace::{Cost, Costs, Work};
use crate::text::shorten;
use crate::text::words::{commas, count};

const MAX_ROWS: usize = 6;

pub fn by_line(run: &Run, costs: &Costs) -> BTreeMap<usize, Cost> {
    let mut lines: BTreeMap<usize, Cost> = BTreeMap::new();
    for (span, site) in costs.sites.iter() {
        lines.entry(run.snippet.source.line(*span)).or_default().add(site.cost);
    }
    lines
}

pub fn is_main_subject(run: &Run) -> bool {
    run.costs.as_ref().is_some_and(is_about_cost)
}

pub fn page(run: &Run, view: &View) -> Page<'static> {
    let Some(costs) = &run.costs else { return Vec::new() };
    let mut page = Vec::new();
    if is_main_subject(run) {
        page.push(Element::Heading("The cost of building the strings".into()));
        page.extend(table(run, costs).map(Element::Table));
        if costs.work != Work::default() && costs.timings.is_empty() {
            page.push(Element::Text(format!("The cost of +: {}.", work(costs.work))));
        }
    } else if run.snippet.explains {
        page.extend(in_one_sentence(run, costs).map(Element::Aside));
    }
    page.extend(cost_reasons(run).flat_map(reasons::elements));
    if is_main_subject(run) && !view.is_brief() {
        page.extend(growth_table(run, costs).map(Element::Table));
    }
    if !costs.timings.is_empty() {
        page.push(Element::Aside("The model does not measure time. It counts only the work on strings, and other work takes time too.".into()));
    }
    page
}

/// Compares the alternatives if there are several, and otherwise shows the growth of one loop.
pub fn slide(run: &Run) -> Page<'static> {
    let Some(costs) = &run.costs else { return Vec::new() };
    let has_alternatives = costs.last_timings().len() > 1 || cost_reasons(run).count() > 1;
    let table =
        growth_table(run, costs).filter(|_| !has_alternatives).or_else(|| table(run, costs));
    let sentences =
        cost_reasons(run).flat_map(|reason| reason.sentences.clone()).map(Element::Text);
    table.map(Element::Table).into_iter().chain(sentences).collect()
}

fn in_one_sentence(run: &Run, costs: &Costs) -> Option<String> {
    let lines = by_line(run, costs);
    let built = |cost: &Cost| {
        format!(
            "{} and writes {} of text",
            count(cost.objects, "string"),
            count(cost.bytes_written, "byte")
        )
    };
    let each = lines.iter().map(|(line, cost)| format!("line {line} creates {}", built(cost)));
    match lines.len() {
        0 => None,
        1 | 2 => Some(format!("Cost at run time: {}.", each.collect::<Vec<_>>().join("; "))),
        _ => {
            let each = lines
                .iter()
                .take(MAX_ROWS)
                .map(|(line, cost)| format!("{} on line {line}", commas(cost.bytes_written)));
            let more = if lines.len() > MAX_ROWS { ", and so on" } else { "" };
            Some(format!(
                "Cost at run time: the program creates {}: {}{more}.",
                built(&costs.total),
                each.collect::<Vec<_>>().join(", ")
            ))
        }
    }
}

/// One row for each line. For timed code, each row is one run, because the model may run each piece
/// of timed code a different number of times.
fn table(run: &Run, costs: &Costs) -> Option<Table> {
    let source = &run.snippet.source;
    let mut rows: Vec<(usize, Cost)> =
        costs.last_timings().iter().map(|it| (source.line(it.span), it.last_run)).collect();
    if rows.is_empty() {
        rows.extend(by_line(run, costs));
    }
    rows.sort_by_key(|(_, cost)| Reverse(cost.bytes_written));
    rows.truncate(MAX_ROWS);
    rows.sort_by_key(|(line, _)| *line);
    let cells = rows.iter().map(|(line, cost)| {
        let code = shorten(&source.quote(source.line_span(*line)), 26);
        [line.to_string(), code, commas(cost.objects), commas(cost.bytes_written)]
    });
    let code_title = if costs.timings.is_empty() { "Code" } else { "One run of" };
    let columns = [Name("Line"), Name(code_title), Number("New strings"), Number("Bytes written")];
    let bars = rows.iter().map(|(_, cost)| vec![(Role::Data, cost.bytes_written)]).collect();
    (!rows.is_empty())
        .then(|| Table { label_columns: 2, ..Table::new(columns, cells) }.with_bars(bars))
}

fn cost_reasons(run: &Run) -> impl Iterator<Item = &Reason> {
    run.reasons.iter().filter(|reason| reason.about == About::Cost)
}

/// The samples of the loop whose work grows fastest.
fn growth_table(run: &Run, costs: &Costs) -> Option<Table> {
    let growing = growing_loops(costs).into_iter().next()?;
    let mut samples = growing.history.samples.clone();
    if samples.last() != Some(&growing.history.last) {
        samples.push(growing.history.last);
    }
    let iterations = format!("Iterations of line {}", run.snippet.source.line(growing.span));
    let rows =
        samples.iter().map(|sample| [commas(sample.iterations), commas(sample.bytes_written)]);
    let bars = samples.iter().map(|sample| vec![(Role::Data, sample.bytes_written)]).collect();
    Some(
        Table::new([Number(&iterations[..]), Number("Bytes written so far")], rows).with_bars(bars),
    )
}

pub fn work(Work { resizes, copies, bytes_copied }: Work) -> String {
    let copies = if copies == 1 { "1 copy".into() } else { format!("{} copies", commas(copies)) };
    format!("{}, {copies}, {} copied", count(resizes, "resize"), count(bytes_copied, "byte"))
}
