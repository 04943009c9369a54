//! Scale diagrams, at any font size.

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, Segment};
use crate::text::words::commas;

/// The line height of labels, in multiples of their font size.
const LINE_HEIGHT: f64 = 1.25;

/// A segment, with its position and the text that fits in it.
struct PlacedSegment<'a> {
    segment: &'a Segment,
    left: f64,
    width: f64,
    /// The width that is left for the label, beside the mark of a folded segment.
    label_width: f64,
    /// The lines of the label. There are none if it does not fit.
    label: Vec<String>,
    /// `None` if the segment has no cells, or they do not fit.
    cell_font: Option<Font>,
}

impl PlacedSegment<'_> {
    fn middle(&self) -> f64 {
        self.left + self.width / 2.0
    }
}

impl Svg {
    pub(super) fn scale_diagram(&mut self, diagram: &ScaleDiagram) {
        if !diagram.sequence.is_empty() {
            return self.sequence(diagram);
        }
        let scale = self.available_width() / diagram.longest() as f64;
        for bar in &diagram.rows {
            self.y += if self.is_dense { 0.0 } else { 0.3 * self.em };
            self.paragraph(&bar.caption, 0.0, Font { size: self.em, ..Font::BOLD });
            self.y += 0.5 * self.em;
            self.scale_bar(bar, scale);
        }
    }

    fn scale_bar(&mut self, bar: &ScaleBar, scale: f64) {
        let segments = self.place_segments(bar, scale);
        let cell_fonts = segments.iter().filter_map(|it| it.cell_font);
        let cell_height = cell_fonts.map(|font| 1.35 * font.size).fold(0.0, f64::max);
        let text_height = |placed: &PlacedSegment| {
            let label_height = LINE_HEIGHT * self.small().size * placed.label.len() as f64;
            self.label_offset(placed, cell_height) + label_height
        };
        let padding = if self.is_dense { 0.3 } else { 0.7 } * self.em;
        let height = segments.iter().map(text_height).fold(1.3 * self.em, f64::max) + padding;

        for placed in &segments {
            self.segment(placed, height, cell_height);
        }
        // The outline is drawn last, so that the next segment does not cover it.
        for placed in segments.iter().filter(|it| it.segment.is_marked) {
            let rect = [placed.left, self.y, placed.width, height];
            self.rectangle(rect, "none", TEXT_COLOUR, self.em / 8.0);
        }
        self.y += height;
        self.sizes_and_notes(&segments);
        self.callouts(&segments);
        self.y += 0.3 * self.em;
    }

    fn place_segments<'a>(&self, bar: &'a ScaleBar, scale: f64) -> Vec<PlacedSegment<'a>> {
        let mut segments = Vec::new();
        let mut left = self.x_range[0];
        for segment in &bar.segments {
            let width = scale * segment.drawn as f64;
            let label_width =
                if segment.is_folded() { width - (1.6 * self.em).min(width / 2.0) } else { width };
            let margin = if segment.is_marked { self.em / 4.0 } else { self.em / 8.0 };
            let mut label = self.code_font().wrap_label(&segment.label, label_width - margin);
            if label.len() > 2 || self.code_font().widest(&label) > label_width - margin {
                label.clear();
            }
            let cell_font = self.cell_font(segment, width);
            segments.push(PlacedSegment { segment, left, width, label_width, label, cell_font });
            left += width;
        }
        segments
    }

    fn segment(&mut self, placed: &PlacedSegment, height: f64, cell_height: f64) {
        let PlacedSegment { segment, left, width, .. } = *placed;
        let top = self.y;
        self.rectangle([left, top, width, height], fill(segment.role), MUTED, self.em / 20.0);
        if let Some(font) = placed.cell_font {
            let each = width / segment.cells.len() as f64;
            for (index, cell) in segment.cells.iter().enumerate() {
                let x = left + each * index as f64;
                if index > 0 {
                    let hue = role_style(segment.role).hue;
                    self.path(format!("M{x:.1} {top:.1}v{cell_height:.1}"), "none", hue);
                }
                let baseline = font.baseline(top + 0.1 * self.em + cell_height / 2.0);
                self.text(x + each / 2.0, baseline, cell, font);
            }
        }
        let middle = top + (height + self.label_offset(placed, cell_height)) / 2.0;
        let font = self.code_font().centred();
        for (index, line) in placed.label.iter().enumerate() {
            let lines_below = index as f64 - (placed.label.len() - 1) as f64 / 2.0;
            let baseline = font.baseline(middle + LINE_HEIGHT * font.size * lines_below);
            self.text(left + placed.label_width / 2.0, baseline, line, font);
        }
        if segment.is_folded() {
            self.fold_mark(left + width - self.em.min(width / 3.0), top, height);
        }
    }

    /// The height above a segment's label that is left for cells. In a bar with large cells, all
    /// labels are at the same height.
    fn label_offset(&self, placed: &PlacedSegment, cell_height: f64) -> f64 {
        if placed.cell_font.is_some() || cell_height > 2.0 * self.em { cell_height } else { 0.0 }
    }

    /// Writes each segment's note below it, or its size if it has no note that fits.
    fn sizes_and_notes(&mut self, segments: &[PlacedSegment]) {
        let font = self.small().centred();
        let top = self.y;
        let mut previous_right = f64::NEG_INFINITY;
        for placed in segments {
            let note = &placed.segment.note;
            let available = placed.width - 0.5 * self.em;
            let lines = if !note.is_empty() && font.widest(note.split(' ')) <= available {
                font.wrap(note, available)
            } else {
                vec![commas(placed.segment.size)]
            };
            // Two numbers that nearly touch would read as one.
            let half = font.widest(&lines) / 2.0;
            if 2.0 * half > placed.width
                || placed.middle() - half < previous_right + 0.3 * font.size
            {
                continue;
            }
            previous_right = placed.middle() + half;
            for (number, line) in (1..).zip(lines) {
                let baseline = top + LINE_HEIGHT * font.size * f64::from(number);
                self.text(placed.middle(), baseline, &line, font);
                self.y = self.y.max(baseline);
            }
        }
    }

    /// Labels below the segments that are too narrow for them, each with a line to its segment.
    /// If they do not fit side by side, they are listed in order.
    fn callouts(&mut self, segments: &[PlacedSegment]) {
        let font = self.code_font().centred();
        let segments: Vec<_> = segments
            .iter()
            .filter(|it| it.label.is_empty() && !it.segment.label.is_empty())
            .collect();
        if segments.is_empty() {
            return;
        }
        let gap = 1.5 * font.advance();
        let wrapped_to = |columns: f64| -> Vec<Vec<String>> {
            let width = columns * font.advance();
            segments.iter().map(|it| font.wrap_label(&it.segment.label, width)).collect()
        };
        let widths = |labels: &[Vec<String>]| -> Vec<f64> {
            labels.iter().map(|lines| font.widest(lines) + gap).collect()
        };
        let x_range = [self.x_range[0] - gap / 2.0, self.x_range[1] + gap / 2.0];
        let fits = |labels: &Vec<_>| widths(labels).iter().sum::<f64>() <= x_range[1] - x_range[0];
        let Some(labels) = [f64::INFINITY, 8.5, 0.0].map(wrapped_to).into_iter().find(fits) else {
            let labels: Vec<&str> = segments.iter().map(|it| &it.segment.label[..]).collect();
            let list = format!("Without a label, from the left: {}", labels.join(", "));
            return self.paragraph(&list, 0.0, self.small());
        };

        let wanted: Vec<f64> = segments.iter().map(|it| it.middle()).collect();
        let middles = spread(&wanted, &widths(&labels), x_range);
        let shifts = wanted.iter().zip(&middles).map(|(from, to)| (from - to).abs());
        let drop = (shifts.fold(0.0, f64::max) / 6.0).clamp(0.5 * font.size, 1.5 * font.size);
        let top = self.y + 0.25 * font.size;
        for ((from, to), lines) in wanted.into_iter().zip(middles).zip(&labels) {
            self.path(format!("M{from:.1} {top:.1}L{to:.1} {:.1}", top + drop), "none", MUTED);
            for (index, line) in lines.iter().enumerate() {
                let baseline = top + drop + font.size * (1.0 + LINE_HEIGHT * index as f64);
                self.text(to, baseline, line, font);
                self.y = self.y.max(baseline);
            }
        }
    }

    /// The largest font in which all of a segment's cells fit, if there is one.
    fn cell_font(&self, segment: &Segment, width: f64) -> Option<Font> {
        if segment.cells.is_empty() {
            return None;
        }
        let each = width / segment.cells.len() as f64;
        // Each font size, with the share of a cell's width that the text may fill.
        let choices = [
            (3.0 * self.em, 0.6),
            (2.0 * self.em, 0.6),
            (1.4 * self.em, 0.6),
            (self.em, 0.8),
            (self.small().size, 0.9),
            (self.min_font_size, 0.98),
        ];
        let bold =
            |(size, share): (f64, f64)| (Font { size: size.round(), ..Font::CODE }.bold(), share);
        // Most letters are narrower in the proportional font.
        let last_resort = (Font { size: self.min_font_size, ..Font::BODY }, 0.98);
        let mut fonts = choices.map(bold).into_iter().chain([last_resort]);
        let (font, _) = fonts.find(|(font, share)| font.widest(&segment.cells) <= share * each)?;
        Some(font.centred())
    }

    /// Draws a slanted gap, like the break in an axis.
    fn fold_mark(&mut self, x: f64, top: f64, height: f64) {
        let slant = 0.4 * self.em;
        let gap = 0.3 * self.em;
        let overhang = 0.15 * self.em;
        let length = height + 2.0 * overhang;
        self.path(
            format!("M{x:.1} {:.1}h{gap:.1}l-{slant:.1} {length:.1}h-{gap:.1}Z", top - overhang),
            "#fff",
            TEXT_COLOUR,
        );
    }
}

/// The middles of some items in a row, each as near to its wanted middle as it can be without
/// overlapping another item or leaving `[left, right]`.
fn spread(wanted: &[f64], widths: &[f64], [left, right]: [f64; 2]) -> Vec<f64> {
    /// Items that touch each other, and so move together.
    struct Group {
        items: usize,
        width: f64,
        /// The sum of the left edges that the items want for the group.
        wanted_sum: f64,
    }
    let start_of =
        |group: &Group| (group.wanted_sum / group.items as f64).min(right - group.width).max(left);

    let mut groups: Vec<Group> = Vec::new();
    for (middle, width) in wanted.iter().zip(widths) {
        let mut group = Group { items: 1, width: *width, wanted_sum: middle - width / 2.0 };
        while let Some(previous) = groups.pop_if(|it| start_of(it) + it.width > start_of(&group)) {
            group = Group {
                items: previous.items + group.items,
                width: previous.width + group.width,
                wanted_sum: previous.wanted_sum + group.wanted_sum
                    - previous.width * group.items as f64,
            };
        }
        groups.push(group);
    }

    let mut middles = Vec::new();
    for group in &groups {
        let mut x = start_of(group);
        for width in &widths[middles.len()..][..group.items] {
            middles.push(x + width / 2.0);
            x += width;
        }
    }
    middles
}
