//! Scale diagrams, at any font size.

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, Segment};
use crate::text::words::commas;

impl Svg {
    pub(super) fn scale_diagram(&mut self, diagram: &ScaleDiagram) {
        if !diagram.sequence.is_empty() {
            return self.sequence(diagram);
        }
        let scale = (self.span[1] - self.span[0]) / diagram.longest() as f64;
        for row in &diagram.rows {
            self.y += 0.3 * self.em;
            self.paragraph(&row.caption, 0.0, Font { size: self.em, ..Font::BOLD });
            self.y += 0.5 * self.em;
            self.scale_bar(row, scale);
        }
    }

    fn scale_bar(&mut self, row: &ScaleBar, scale: f64) {
        let em = self.em;
        let top = self.y;
        let small = Font { anchor: "middle", ..self.small() };
        let code = Font { size: small.size, anchor: "middle", ..Font::CODE };
        let width = |segment: &Segment| scale * segment.drawn as f64;
        let labels: Vec<_> =
            row.segments.iter().map(|it| label_lines(&it.label, width(it), code)).collect();
        let cell_fonts: Vec<_> =
            row.segments.iter().map(|it| self.cell_font(it, width(it))).collect();
        let cell_height =
            cell_fonts.iter().flatten().map(|font| 1.35 * font.size).fold(0.0, f64::max);
        let label_height = 1.25 * code.size * labels.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let height = (cell_height + label_height + 0.8 * em).max(2.2 * em);
        let middle = top + (height + cell_height) / 2.0;

        let mut x = self.span[0];
        let mut bottom = top + height + 1.3 * small.size;
        let mut unlabelled = Vec::new();
        for ((segment, label), cell_font) in row.segments.iter().zip(&labels).zip(cell_fonts) {
            let width = width(segment);
            let hue = role_style(segment.role).hue;
            self.rectangle([x, top, width, height], fill(segment.role), MUTED, em / 20.0);
            if let Some(font) = cell_font {
                let each = width / segment.cells.len() as f64;
                for (position, cell) in segment.cells.iter().enumerate() {
                    let left = x + each * position as f64;
                    if position > 0 {
                        self.path(format!("M{left:.1} {top}v{cell_height:.1}"), "none", hue);
                    }
                    self.text(
                        left + each / 2.0,
                        top + 0.68 * cell_height + 0.1 * font.size,
                        cell,
                        font,
                    );
                }
            }
            let centre = if cell_font.is_some() || cell_height > 2.0 * em {
                middle
            } else {
                top + height / 2.0
            };
            for (position, line) in label.iter().enumerate() {
                let below = position as f64 - (label.len() - 1) as f64 / 2.0;
                self.text(x + width / 2.0, centre + code.size * (1.25 * below + 0.35), line, code);
            }
            if segment.is_folded() {
                self.fold_mark(x + width - (1.2 * em).min(width / 4.0), top, height);
            }
            if segment.is_marked {
                let weight = em / 6.0;
                self.rectangle(
                    [x + weight / 2.0, top, width - weight, height],
                    "none",
                    TEXT_COLOUR,
                    weight,
                );
            }
            let size = commas(segment.size);
            let under = if segment.note.is_empty() {
                vec![size.clone()]
            } else {
                small.wrap(&segment.note, width - 0.5 * em)
            };
            let has_space = under.iter().all(|line| small.width(line) <= width);
            for (number, line) in (1..).zip(under).filter(|_| has_space) {
                let y = top + height + 1.3 * small.size * f64::from(number);
                self.text(x + width / 2.0, y, &line, small);
                bottom = bottom.max(y);
            }
            if label.is_empty() {
                unlabelled.push((x + width / 2.0, &segment.label[..]));
            }
            x += width;
        }
        self.y = bottom;
        self.call_outs(&unlabelled);
        self.y += 0.3 * em;
    }

    /// Labels under the segments that are too narrow for them, each with a line to its middle.
    fn call_outs(&mut self, labels: &[(f64, &str)]) {
        let font = Font { size: self.small().size, ..Font::CODE };
        let top = self.y + 0.2 * font.size;
        let mut limit = self.span[1];
        for (middle, label) in labels.iter().rev() {
            let width = font.width(label);
            let left = (middle - width / 2.0).min(limit - width).max(self.span[0]);
            let label_x = middle.clamp(left + font.advance() / 2.0, left + width);
            self.path(
                format!("M{middle:.1} {top:.1}L{label_x:.1} {:.1}", top + 0.5 * font.size),
                "none",
                MUTED,
            );
            self.y = top + 1.4 * font.size;
            self.text(left, self.y, label, font);
            limit = left - 3.0 * font.advance();
        }
    }

    /// The largest font in which all of a segment's cells fit, if there is one.
    fn cell_font(&self, segment: &Segment, width: f64) -> Option<Font> {
        let each = width / segment.cells.len() as f64;
        let sizes = [3.0 * self.em, 2.0 * self.em, 1.4 * self.em, self.em, self.small().size];
        let fonts = sizes.map(|size| Font {
            size: size.round(),
            is_bold: true,
            anchor: "middle",
            ..Font::CODE
        });
        let available = |font: &Font| {
            if font.size > self.em {
                0.6 * each
            } else if font.size > self.min_font_size {
                0.8 * each
            } else {
                each
            }
        };
        let fits =
            |font: &Font| segment.cells.iter().all(|cell| font.width(cell) <= available(font));
        fonts.into_iter().find(fits).filter(|_| !segment.cells.is_empty())
    }

    /// Draws a slanted gap, like the break in an axis.
    fn fold_mark(&mut self, x: f64, top: f64, height: f64) {
        let slant = 0.4 * self.em;
        let gap = 0.3 * self.em;
        let over = 0.2 * self.em;
        let length = height + 2.0 * over;
        self.path(
            format!("M{x:.1} {:.1}h{gap:.1}l-{slant:.1} {length:.1}h-{gap:.1}Z", top - over),
            "#fff",
            TEXT_COLOUR,
        );
    }
}

/// A label on one line, or broken at its spaces and underscores. Empty if it can't be made to fit.
fn label_lines(label: &str, width: f64, font: Font) -> Vec<String> {
    let fits = |line: &str| font.width(line.trim_end()) <= width - 2.0;
    let mut lines: Vec<String> = Vec::new();
    for word in label.split_inclusive([' ', '_']) {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line}{word}")) => line.push_str(word),
            _ => lines.push(word.into()),
        }
    }
    if lines.len() > 2 || !lines.iter().all(|line| fits(line)) {
        return Vec::new();
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}
