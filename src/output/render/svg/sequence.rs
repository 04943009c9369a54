//! A scale diagram whose bars replace one another. Bands lead from the data of each bar to its
//! place in the next bar.

use super::{ALERT, Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{BarState, ScaleBar, ScaleDiagram, Segment, SequenceStep};
use crate::output::report::rows::Role;

const BAND_COLOUR: &str = "#d7f0e7";
/// The space for the outcome beside the longest bar, in em. It keeps the scale the same while the
/// bars are added one by one.
const MIN_OUTCOME_WIDTH: f64 = 4.5;

/// Where the characters of a bar are.
#[derive(Clone, Copy)]
struct DataArea {
    left: f64,
    top: f64,
    bottom: f64,
    cell_width: f64,
}

impl Svg {
    pub(super) fn sequence(&mut self, diagram: &ScaleDiagram) {
        let scale = self.sequence_scale(diagram);
        let height = if self.is_dense { 1.4 } else { 1.65 } * self.em;
        let call_width = self.code_font().widest(diagram.sequence.iter().map(|step| &step.call));
        let mut above = None;
        for (bar, step) in diagram.rows.iter().zip(&diagram.sequence) {
            if let Some(heading) = &step.heading {
                self.y += 0.2 * self.em;
                self.paragraph(heading, 0.0, Font { size: self.em, ..Font::BOLD });
                self.y += 0.15 * self.em;
                above = None;
            }
            let top = self.y + if self.is_dense { 1.5 } else { 1.7 } * self.small().size;
            let header = bar.segments.first().map_or(0, |segment| segment.drawn);
            let data = DataArea {
                left: self.x_range[0] + scale * header as f64,
                top,
                bottom: top + height,
                cell_width: scale * step.cell_size as f64,
            };
            if let Some(above) = above {
                self.bands(above, data, step.kept_cells);
            }
            self.sequence_caption(bar, step, call_width, top - 0.45 * self.small().size);
            self.sequence_bar(bar, step, scale, data);
            above = Some(data);
            self.y = data.bottom;
        }
        self.y += 0.2 * self.em;
        self.legend(&diagram.key(), fill);
    }

    /// The largest scale at which each bar has space for its outcome beside it.
    fn sequence_scale(&self, diagram: &ScaleDiagram) -> f64 {
        let scale_for = |length: u64, outcome_width: f64| {
            (self.available_width() - outcome_width - 0.5 * self.em) / length as f64
        };
        let bars = diagram.rows.iter().zip(&diagram.sequence);
        bars.map(|(bar, step)| scale_for(bar.length(), self.small().bold().width(&step.outcome)))
            .fold(scale_for(diagram.longest(), MIN_OUTCOME_WIDTH * self.em), f64::min)
    }

    /// Draws a band for each character, or one for all if the characters are too narrow.
    fn bands(&mut self, from: DataArea, to: DataArea, characters: u64) {
        let (bands, characters_each) =
            if self.can_draw_cells(from.cell_width) { (characters, 1) } else { (1, characters) };
        let middle = (from.bottom + to.top) / 2.0;
        for index in 0..bands.min(characters) {
            let edges = |area: DataArea| {
                let width = area.cell_width * characters_each as f64;
                let gap = if bands > 1 { 0.08 * width } else { 0.0 };
                let left = area.left + width * index as f64;
                (left + gap, left + width - gap)
            };
            let ((from_left, from_right), (to_left, to_right)) = (edges(from), edges(to));
            let (top, bottom) = (from.bottom, to.top);
            let outline = format!(
                "M{from_left:.1} {top:.1}\
                 C{from_left:.1} {middle:.1} {to_left:.1} {middle:.1} {to_left:.1} {bottom:.1}\
                 H{to_right:.1}\
                 C{to_right:.1} {middle:.1} {from_right:.1} {middle:.1} {from_right:.1} {top:.1}Z"
            );
            self.path(outline, BAND_COLOUR, role_style(Role::Data).tint);
        }
    }

    /// The line above a bar: the call and its cause on the left, and the caption on the right.
    fn sequence_caption(
        &mut self,
        bar: &ScaleBar,
        step: &SequenceStep,
        call_width: f64,
        baseline: f64,
    ) {
        let [left, right] = self.x_range;
        let call = self.code_font().bold();
        let cause = Font { colour: TEXT_COLOUR, ..self.small() };
        let cause_left = left + call_width + 0.7 * self.em;
        self.text(left, baseline, &step.call, call);
        self.text(cause_left, baseline, &step.cause, cause);
        let caption = format!("{}, {}", bar.caption, step.cell_size_text);
        let cause_right = cause_left + cause.width(&step.cause);
        let end = right.max(cause_right + self.em + self.small().width(&caption));
        self.text(end, baseline, &caption, self.small().right_aligned());
        self.right = self.right.max(end);
    }

    fn sequence_bar(&mut self, bar: &ScaleBar, step: &SequenceStep, scale: f64, data: DataArea) {
        let DataArea { top, bottom, cell_width, .. } = data;
        let height = bottom - top;
        let mut x = self.x_range[0];
        for segment in &bar.segments {
            let rect = [x, top, scale * segment.drawn as f64, height];
            self.rectangle(rect, fill(segment.role), MUTED, self.em / 20.0);
            self.sequence_contents(segment, rect, cell_width);
            x += rect[2];
        }
        let font = match step.state {
            BarState::Freed => Font { colour: ALERT, ..self.small() },
            BarState::Result => Font { colour: TEXT_COLOUR, ..self.small() }.bold(),
            BarState::InUse | BarState::Resized => self.small(),
        };
        if step.state == BarState::Result {
            let rect = [self.x_range[0], top, x - self.x_range[0], height];
            self.rectangle(rect, "none", TEXT_COLOUR, self.em / 8.0);
        }
        self.text(x + 0.5 * self.em, font.baseline(top + height / 2.0), &step.outcome, font);
    }

    /// Divides a segment of characters into cells. Any other segment, and one whose cells would be
    /// too narrow, gets its note or its label.
    fn sequence_contents(&mut self, segment: &Segment, rect: [f64; 4], cell_width: f64) {
        let [left, top, width, height] = rect;
        let middle = top + height / 2.0;
        let has_cells = matches!(segment.role, Role::Data | Role::Padding);
        if !has_cells || !self.can_draw_cells(cell_width) {
            let font = self.small().centred();
            let fits = |text: &&String| !text.is_empty() && font.width(text) + self.em <= width;
            if let Some(text) = [&segment.note, &segment.label].into_iter().find(fits) {
                let font = Font { colour: TEXT_COLOUR, ..font };
                self.text(left + width / 2.0, font.baseline(middle), text, font);
            }
            return;
        }
        for index in 1..(width / cell_width).round() as u32 {
            let x = left + cell_width * f64::from(index);
            self.path(
                format!("M{x:.1} {top:.1}v{height:.1}"),
                "none",
                role_style(segment.role).hue,
            );
        }
        // The characters share one size, so that none of them seems to be special.
        let sizes = [self.em, self.small().size, self.min_font_size];
        let fitting = |cell: &String, sizes: &[f64]| {
            Font::CODE.bold().centred().fitting(cell, cell_width, sizes)
        };
        let fonts = segment.cells.iter().filter_map(|cell| fitting(cell, &sizes));
        let size = fonts.map(|font| font.size).fold(self.em, f64::min);
        for (index, cell) in segment.cells.iter().enumerate() {
            if let Some(font) = fitting(cell, &[size]) {
                let x = left + cell_width * (index as f64 + 0.5);
                self.text(x, font.baseline(middle), cell, font);
            }
        }
    }

    /// Whether cells of this width are wide enough to be drawn separately.
    fn can_draw_cells(&self, cell_width: f64) -> bool {
        cell_width >= 0.2 * self.em
    }
}
