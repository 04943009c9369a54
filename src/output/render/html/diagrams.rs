//! Scale diagrams, nested structs, flowcharts and block grids, in HTML.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::text::{UsedTerms, plain};
use crate::output::render::theme::role_style;
use crate::output::report::diagrams::{
    BlockGrid, Ending, Flowchart, GridCell, Layer, NestedStructs, ScaleDiagram, Segment, Unit,
};
use crate::text::words::{commas, count};

pub fn scale_diagram(diagram: &ScaleDiagram, terms: &mut UsedTerms) -> Markup {
    if !diagram.sequence.is_empty() {
        return super::sequence::sequence(diagram, terms);
    }
    let longest = diagram.longest() as f64;
    let explanation = |it: &Segment| {
        format!("{}: {}. {}", it.label, count(it.size, diagram.unit.name()), it.note)
    };
    html! {
        @for row in &diagram.rows {
            p.caption { (plain(&row.caption)) }
            div.scale-bar.of-bits[diagram.unit == Unit::Bit] aria-hidden="true" {
                @for segment in &row.segments {
                    div.segment.(role_style(segment.role).class).marked[segment.is_marked].folded[segment.is_folded()]
                        style={ "width:" (format!("{:.3}", 100.0 * segment.drawn as f64 / longest)) "%" }
                        data-explain=(explanation(segment)) data-term=[terms.define(&segment.label)] {
                        @if !segment.cells.is_empty() {
                            div.contents style={ "--columns:" (columns(&segment.cells)) } { @for cell in &segment.cells { b { (plain(cell)) } } }
                        }
                        span style={ "--columns:" (words_of(&segment.label).map(str::width).max().unwrap_or(0)) } {
                            @for word in words_of(&segment.label) { (plain(word)) wbr; }
                        }
                        small { (commas(segment.size)) }
                    }
                }
            }
            p.aside { (plain(&diagram.sum(row))) }
        }
    }
}

/// How many columns of text these take, when each is as wide as the widest.
pub fn columns(cells: &[String]) -> usize {
    cells.len() * cells.iter().map(|cell| cell.width()).max().unwrap_or(0)
}

/// Splits a label at the places where it may wrap.
fn words_of(label: &str) -> impl Iterator<Item = &str> {
    label.split_inclusive([' ', '_'])
}

pub fn nested_structs(nestings: &[NestedStructs], terms: &mut UsedTerms) -> Markup {
    html! {
        div.struct-diagrams {
            @for nesting in nestings {
                div.struct-diagram {
                    @if !nesting.caption.is_empty() { p.caption { (nesting.caption) } }
                    (layers(&nesting.layers, nesting.word, terms))
                }
            }
        }
    }
}

/// The last layer, with the others within it.
fn layers(all: &[Layer], word: usize, terms: &mut UsedTerms) -> Markup {
    let Some((layer, inner_layers)) = all.split_last() else { return html! {} };
    html! {
        div.layer.marked[layer.is_marked] {
            p.part-name { (terms.mark(&layer.title())) }
            (layers(inner_layers, word, terms))
            @if let Some(text) = inner_layers.last().and_then(|inner| inner.followed_by.as_ref()) {
                p.follows.data { "↓ " (plain(text)) }
            }
            @for member in &layer.members {
                div.member.(role_style(member.role).class).changed[member.change.is_some()]
                    data-explain={ (member.declaration()) ": " (count(member.size, "byte")) " at offset " (member.offset) }
                    data-term=[terms.define(member.name.trim_matches(['(', ')']))] {
                    span.offset { (member.offset) }
                    span.extent { i style={ "margin-left:" (100 * (member.offset % word) / word) "%;width:" (100 * member.size / word) "%" } {} }
                    code { (member.declaration()) }
                    span { @if let Some(change) = &member.change { b { (change) } " " } (member.size) }
                }
            }
        }
    }
}

pub fn flowchart(chart: &Flowchart) -> Markup {
    html! {
        p.caption { code { (chart.call) } }
        ol.chart {
            @for node in &chart.nodes {
                li.reached[node.is_reached].here[node.is_current].taken[node.is_taken()] aria-current=[node.is_current.then_some("step")] {
                    code { (node.code) }
                    @if let Some(branch) = &node.branch {
                        span.answer-to-test { (node.answer()) }
                        span.branch.raises[branch.ending == Ending::Raises] { (branch.text) }
                    }
                }
            }
        }
    }
}

pub fn block_grid(grid: &BlockGrid) -> Markup {
    let cell = |it: &GridCell| html! { span.grid-cell.(role_style(it.role).class).marked[it.is_marked] { (it.label) } };
    html! {
        p.caption { (grid.caption) }
        div.block-grid { @for each in &grid.cells { (cell(each)) } }
        p.aside { @for (each, words) in &grid.key { (cell(each)) " " (words) "  " } }
    }
}
