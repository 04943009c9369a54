//! A scale diagram whose bars replace one another. A band joins the data of each bar to the next.

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, Segment, SequenceStep};
use crate::output::report::rows::Role;

/// The left and right edges of a bar's data, and the bottom of the bar.
type DataEdge = [f64; 3];

impl Svg {
    pub(super) fn sequence(&mut self, diagram: &ScaleDiagram) {
        let [left, right] = self.span;
        let call_font = Font { size: self.small().size, is_bold: true, ..Font::CODE };
        let widest = |widths: &mut dyn Iterator<Item = f64>| widths.fold(0.0, f64::max);
        let calls = widest(&mut diagram.sequence.iter().map(|step| call_font.width(&step.call)));
        let captions = widest(&mut diagram.rows.iter().map(|bar| self.small().width(&bar.caption)));
        let outcomes =
            widest(&mut diagram.sequence.iter().map(|step| self.small().width(&step.outcome)));
        let start = left + calls + 0.7 * self.em;
        let width = right - start - captions.max(outcomes) - 0.7 * self.em;
        let scale = width.max(8.0 * self.em) / diagram.longest() as f64;

        let mut above = None;
        self.y += 0.3 * self.em;
        for (bar, step) in diagram.rows.iter().zip(&diagram.sequence) {
            if let Some(heading) = &step.heading {
                self.paragraph(heading, 0.0, Font { size: self.em, ..Font::BOLD });
                above = None;
            }
            self.y += 0.65 * self.em;
            let height = 2.1 * self.small().size;
            self.text(left, self.y + height / 2.0 + 0.35 * call_font.size, &step.call, call_font);
            above = self.sequence_bar(bar, step, [start, scale, height], above);
            self.y += height;
        }
        self.sequence_key(diagram, start);
    }

    fn sequence_bar(
        &mut self,
        bar: &ScaleBar,
        step: &SequenceStep,
        [start, scale, height]: [f64; 3],
        above: Option<DataEdge>,
    ) -> Option<DataEdge> {
        let top = self.y;
        let mut x = start;
        let mut data = None;
        for segment in &bar.segments {
            let width = scale * segment.drawn as f64;
            if segment.role == Role::Data {
                if let Some([from, to, bottom]) = above {
                    let kept = width * step.kept_share;
                    let band =
                        format!("M{from:.1} {bottom:.1}H{to:.1}L{:.1} {top:.1}H{x:.1}Z", x + kept);
                    self.path(band, role_style(Role::Data).tint, "none");
                }
                data = Some([x, x + width, top + height]);
            }
            self.rectangle([x, top, width, height], fill(segment.role), MUTED, self.em / 28.0);
            self.sequence_contents(segment, [x, top, width, height]);
            x += width;
        }
        if !step.is_freed && step.is_result {
            self.rectangle([start, top, x - start, height], "none", TEXT_COLOUR, self.em / 10.0);
        }

        let font = self.small();
        let colour = if step.is_freed { super::ALERT } else { MUTED };
        let x = x + 0.5 * self.em;
        self.text(x, top + 0.8 * font.size, &bar.caption, Font { colour: TEXT_COLOUR, ..font });
        self.text(x, top + 2.0 * font.size, &step.outcome, Font { colour, ..font });
        self.right = self.right.max(x + font.width(&bar.caption).max(font.width(&step.outcome)));
        data
    }

    /// The segment's characters if they fit, and otherwise its label if that fits.
    fn sequence_contents(&mut self, segment: &Segment, [x, top, width, height]: [f64; 4]) {
        let font = Font { size: self.small().size, anchor: "middle", ..Font::CODE };
        let baseline = top + height / 2.0 + 0.35 * font.size;
        let each = width / segment.cells.len().max(1) as f64;
        let smallest = Font { size: self.min_font_size, is_bold: true, ..font };
        let fits = |font: &Font| segment.cells.iter().all(|cell| font.width(cell) <= each);
        match [Font { is_bold: true, ..font }, smallest].into_iter().find(fits) {
            Some(font) if !segment.cells.is_empty() => {
                for (index, cell) in segment.cells.iter().enumerate() {
                    let left = x + each * index as f64;
                    if index > 0 {
                        let hue = role_style(segment.role).hue;
                        self.path(format!("M{left:.1} {top:.1}v{height:.1}"), "none", hue);
                    }
                    self.text(left + each / 2.0, baseline, cell, font);
                }
            }
            _ if font.width(&segment.label) + 0.5 * self.em <= width => {
                self.text(
                    x + width / 2.0,
                    baseline,
                    &segment.label,
                    Font { colour: MUTED, ..font },
                );
            }
            _ => {}
        }
    }

    fn sequence_key(&mut self, diagram: &ScaleDiagram, start: f64) {
        let font = self.small();
        self.y += 0.8 * self.em;
        let mut x = start;
        for (role, label) in diagram.key() {
            self.rectangle([x, self.y, font.size, font.size], fill(role), MUTED, self.em / 28.0);
            self.text(x + 1.4 * font.size, self.y + 0.85 * font.size, label, font);
            x += 2.8 * font.size + font.width(label);
        }
        self.y += font.size + 0.3 * self.em;
    }
}
