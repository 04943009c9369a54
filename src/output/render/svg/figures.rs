//! Rows of boxes, and a snippet's code, at any font size.

use super::{CODE_BACKGROUND, Font, MUTED, Svg, fill, role_style};
use crate::output::report::{BoxRow, LabelledBox, ListingLine};

impl Svg {
    pub(super) fn box_row(&mut self, box_row: &BoxRow) {
        let (em, [left, right], bold) =
            (self.em, self.x_range, Font { size: self.em, ..Font::BOLD });
        if !box_row.subject.is_empty() {
            self.paragraph(&box_row.caption(), 0.0, bold);
        }
        self.y += if box_row.header.is_some() && !self.is_dense { 0.8 } else { 0.5 } * em;
        if let Some(LabelledBox { role, label, bytes, note, .. }) = &box_row.header {
            let top = self.y;
            let body = Font { is_bold: false, ..bold };
            let lines = 1 + body.wrap(note, right - left - 2.0 * em).len();
            let height = (1.5 * lines as f64 + 0.9) * em;
            self.rectangle(
                [left, top, right - left, height],
                fill(*role),
                role_style(*role).hue,
                em / 14.0,
            );
            self.x_range = [left + em, right - em];
            self.paragraph(&format!("{label}, {bytes}"), 0.0, bold);
            self.paragraph(note, 0.0, body);
            (self.x_range, self.y) = ([left, right], top + height + 0.3 * em);
        }
        self.boxes(&box_row.tiles, 1.2);
    }

    /// Boxes side by side, wrapped into as many rows as needed. `scale` is the font size of a
    /// character in a box, in em.
    pub(super) fn boxes(&mut self, boxes: &[LabelledBox], scale: f64) {
        let (em, [left, right]) = (self.em, self.x_range);
        let bytes_font = self.code_font().centred();
        let character_size = (scale * em).round().max(bytes_font.size);
        let label_height = 1.35 * character_size;
        let bytes_height = 1.3 * bytes_font.size;
        let has_footers = boxes.iter().any(|item| item.footer.is_some());
        let height = 0.2 * em + bytes_height + if has_footers { 2.0 } else { 1.0 } * label_height;
        let mut x = left;
        for item in boxes {
            let is_word = item.label.is_ascii() && item.label.len() > 1;
            let size = if is_word { bytes_font.size } else { character_size };
            let label_font = Font { size, ..bytes_font }.bold();
            let footer = item.footer.as_deref().unwrap_or_default();
            let text_width =
                label_font.widest([&item.label, footer]).max(bytes_font.width(&item.bytes));
            let width = (text_width + 0.7 * em).clamp(2.3 * em, (right - left).max(2.3 * em));
            if x + width > right && x > left {
                (x, self.y) = (left, self.y + height + 0.3 * em);
            }
            let hue = role_style(item.role).hue;
            self.rectangle([x, self.y, width, height], fill(item.role), hue, em / 14.0);
            let mut top = self.y + 0.1 * em;
            for (text, font, line_height) in [
                (&item.label[..], label_font, label_height),
                (&item.bytes[..], bytes_font, bytes_height),
                (footer, label_font, label_height),
            ] {
                let text = font.truncate(text, width - 0.5 * em);
                self.text(x + width / 2.0, font.baseline(top + line_height / 2.0), &text, font);
                top += line_height;
            }
            x += width;
            self.right = self.right.max(x);
        }
        self.y += height + 0.3 * em;
    }

    /// The width at which no line of a listing wraps, for lines of up to `columns` characters.
    pub(super) fn listing_width(&self, lines: &[ListingLine], columns: usize) -> f64 {
        let font = Font { size: self.em, ..Font::CODE };
        let widest = font.widest(lines.iter().map(|line| &line.text));
        font.advance() * gutter_columns(lines) as f64
            + widest.min(font.advance() * columns as f64)
            + 1.5 * self.em
    }

    pub(super) fn listing(&mut self, lines: &[ListingLine]) {
        let (font, [left, right]) = (Font { size: self.em, ..Font::CODE }, self.x_range);
        let gutter = font.advance() * gutter_columns(lines) as f64;
        let line_height = if self.is_dense { 1.3 } else { 1.6 } * self.em;
        self.y += 0.7 * self.em;
        for line in lines {
            let font = Font { is_bold: line.is_output || line.is_marked, ..font };
            let parts = font.wrap(&line.text, right - left - gutter - 1.4 * self.em);
            let background = match (line.is_marked, line.is_output) {
                (true, _) => "#fff3c4",
                (false, true) => "#fff",
                (false, false) => CODE_BACKGROUND,
            };
            let rect = [left, self.y, right - left, line_height * parts.len() as f64];
            self.rectangle(rect, background, "none", 0.0);
            let baseline = |top: f64| font.baseline(top + line_height / 2.0);
            let gutter_font = Font { colour: MUTED, is_bold: false, ..font }.right_aligned();
            self.text(left + gutter, baseline(self.y), &line.gutter, gutter_font);
            for part in parts {
                self.text(left + gutter + self.em, baseline(self.y), &part, font);
                self.y += line_height;
            }
        }
        self.y += if self.is_dense { 0.0 } else { 0.5 * self.em };
    }
}

fn gutter_columns(lines: &[ListingLine]) -> usize {
    lines.iter().map(|line| line.gutter.len() + 1).max().unwrap_or(0)
}
