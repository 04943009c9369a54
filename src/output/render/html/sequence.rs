//! A scale diagram whose bars replace one another, in HTML.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::diagrams::columns;
use super::text::{UsedTerms, plain};
use crate::output::render::theme::role_style;
use crate::output::report::diagrams::{BarState, ScaleBar, ScaleDiagram, Segment, SequenceStep};
use crate::output::report::rows::Role;
use crate::text::words::count;

/// The percentage of the width that the longest bar takes. The rest is for its outcome.
const MAX_BAR_WIDTH: f64 = 86.0;
/// A character is drawn as a cell of its own if it takes at least this percentage of the width.
const MIN_CELL_WIDTH: f64 = 0.5;

/// Where the characters of a bar are, in percent of the width.
#[derive(Clone, Copy)]
struct DataArea {
    left: f64,
    cell_width: f64,
}

pub fn sequence(diagram: &ScaleDiagram, terms: &mut UsedTerms) -> Markup {
    let scale = MAX_BAR_WIDTH / diagram.longest() as f64;
    let bars: Vec<(&ScaleBar, &SequenceStep)> =
        diagram.rows.iter().zip(&diagram.sequence).collect();
    let data_area = |(bar, step): (&ScaleBar, &SequenceStep)| DataArea {
        left: scale * bar.segments.first().map_or(0, |header| header.drawn) as f64,
        cell_width: scale * step.cell_size as f64,
    };
    html! {
        @for (index, &(bar, step)) in bars.iter().enumerate() {
            @if let Some(heading) = &step.heading { p.caption { (plain(heading)) } }
            p.sequence-step {
                b { (step.call) } " " span { (plain(&step.cause)) } " " span.aside { (bar.caption) ", " (step.cell_size_text) }
                @if index > 0 {
                    (bands(data_area(bars[index - 1]), data_area(bars[index]), step.kept_cells))
                }
            }
            div.scale-bar.sequence-bar.freed[step.state == BarState::Freed].final[step.state == BarState::Result] {
                @for each in &bar.segments { (segment(each, step, scale, terms)) }
                span.outcome { (step.outcome) }
            }
        }
        p.aside.sequence-key {
            @for (role, label) in diagram.key() {
                span.grid-cell.(role_style(role).class) { "\u{a0}" } " " (label) "   "
            }
        }
    }
}

/// A band for each character that moves to the next bar, or one for all if they are too narrow.
fn bands(from: DataArea, to: DataArea, characters: u64) -> Markup {
    let (bands, characters_each) =
        if from.cell_width >= MIN_CELL_WIDTH { (characters, 1) } else { (1, characters) };
    let polygon = |index: u64| {
        let edges = |area: DataArea| {
            let width = area.cell_width * characters_each as f64;
            let gap = if bands > 1 { 0.08 * width } else { 0.0 };
            let left = area.left + width * index as f64;
            (left + gap, left + width - gap)
        };
        let ((from_left, from_right), (to_left, to_right)) = (edges(from), edges(to));
        format!("{from_left:.2}% 0,{from_right:.2}% 0,{to_right:.2}% 100%,{to_left:.2}% 100%")
    };
    html! {
        @for index in 0..bands.min(characters) {
            i.data style={ "clip-path:polygon(" (polygon(index)) ")" } {}
        }
    }
}

fn segment(segment: &Segment, step: &SequenceStep, scale: f64, terms: &mut UsedTerms) -> Markup {
    let has_cells = matches!(segment.role, Role::Data | Role::Padding)
        && scale * step.cell_size as f64 >= MIN_CELL_WIDTH;
    let style = format!(
        "width:{:.3}%;--cells:{}",
        scale * segment.drawn as f64,
        segment.size / step.cell_size
    );
    let text = if segment.note.is_empty() { &segment.label } else { &segment.note };
    html! {
        div.segment.(role_style(segment.role).class).divided[has_cells] style=(style) aria-hidden="true"
            data-explain={ (segment.label) ": " (count(segment.size, "byte")) }
            data-term=[terms.define(&segment.label)] {
            @if !has_cells {
                span style={ "--columns:" (text.width()) } { (text) }
            } @else if !segment.cells.is_empty() {
                div.contents style={ "--columns:" (columns(&segment.cells)) } {
                    @for cell in &segment.cells { b { (plain(cell)) } }
                }
            }
        }
    }
}
