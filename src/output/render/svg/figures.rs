//! Rows of boxes, and a snippet's code and names, at any font size.

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::rows::Role;
use crate::output::report::{BoxRow, Card, LabelledBox, ListingLine};

impl Svg {
    pub(super) fn box_row(&mut self, box_row: &BoxRow) {
        let (em, [left, right], bold) = (self.em, self.span, Font { size: self.em, ..Font::BOLD });
        if !box_row.subject.is_empty() {
            self.paragraph(&box_row.caption(), 0.0, bold);
        }
        self.y += if box_row.header.is_some() { 0.8 } else { 0.4 } * em;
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
            self.span = [left + em, right - em];
            self.paragraph(&format!("{label}, {bytes}"), 0.0, bold);
            self.paragraph(note, 0.0, body);
            (self.span, self.y) = ([left, right], top + height + 0.3 * em);
        }
        self.tiles(&box_row.tiles, 1.2);
    }

    /// Boxes side by side, wrapped into as many rows as needed. `scale` is the font size of a
    /// character in a box, in em.
    fn tiles(&mut self, tiles: &[LabelledBox], scale: f64) {
        let (em, [left, right]) = (self.em, self.span);
        let bytes = Font { size: self.small().size, anchor: "middle", ..Font::CODE };
        let has_footers = tiles.iter().any(|item| item.footer.is_some());
        let height = if has_footers { 4.4 } else { 2.9 } * em;
        let mut x = left;
        for item in tiles {
            let is_word = item.label.is_ascii() && item.label.len() > 1;
            let label = Font {
                size: if is_word { bytes.size } else { (scale * em).round() },
                is_bold: true,
                ..bytes
            };
            let width =
                (label.width(&item.label).max(bytes.width(&item.bytes)) + 0.7 * em).max(2.3 * em);
            if x + width > right && x > left {
                (x, self.y) = (left, self.y + height + 0.3 * em);
            }
            self.rectangle(
                [x, self.y, width, height],
                fill(item.role),
                role_style(item.role).hue,
                em / 14.0,
            );
            self.text(x + width / 2.0, self.y + 1.35 * em, &item.label, label);
            self.text(x + width / 2.0, self.y + 2.5 * em, &item.bytes, bytes);
            if let Some(footer) = &item.footer {
                self.text(x + width / 2.0, self.y + 3.95 * em, footer, label);
            }
            x += width;
            self.right = self.right.max(x);
        }
        self.y += height + 0.3 * em;
    }

    /// The width at which no line of a listing wraps, for lines of up to `columns` characters.
    pub(super) fn listing_width(&self, lines: &[ListingLine], columns: usize) -> f64 {
        let font = Font { size: self.em, is_bold: true, ..Font::CODE };
        let gutter = lines.iter().map(|line| line.gutter.len() + 1).max().unwrap_or(0);
        let widest = lines.iter().map(|line| font.width(&line.text)).fold(0.0, f64::max);
        font.advance() * (gutter + 1) as f64
            + widest.min(font.advance() * columns as f64)
            + 1.5 * self.em
    }

    pub(super) fn listing(&mut self, lines: &[ListingLine]) {
        let (font, [left, right]) = (Font { size: self.em, ..Font::CODE }, self.span);
        let gutter = font.advance()
            * lines.iter().map(|line| line.gutter.len() + 1).max().unwrap_or(0) as f64;
        self.y += 0.7 * self.em;
        for line in lines {
            let font = Font { is_bold: line.is_output || line.is_marked, ..font };
            let parts = font.wrap(&line.text, right - left - gutter - 1.5 * self.em);
            let top = self.y;
            let height = 1.6 * self.em;
            let background = if line.is_output { "#fff" } else { "#f3f5f8" };
            self.rectangle(
                [left, top, right - left, height * parts.len() as f64],
                background,
                "none",
                0.0,
            );
            let faint = Font { colour: MUTED, anchor: "end", is_bold: false, ..font };
            self.text(left + gutter, top + 1.15 * self.em, &line.gutter, faint);
            for part in parts {
                self.text(left + gutter + self.em, self.y + 1.15 * self.em, &part, font);
                self.y += height;
            }
        }
        self.y += 0.5 * self.em;
    }

    pub(super) fn names(&mut self, cards: &[Card]) {
        let (em, [left, right]) = (self.em, self.span);
        let name_font = Font { size: em, is_bold: true, ..Font::CODE };
        let small = self.small();
        let names = cards.iter().flat_map(|card| &card.names);
        let tag = names.map(|name| name_font.width(&name.marked_text())).fold(em, f64::max) + em;
        let x = left + tag + 3.5 * em;
        let step = 2.1 * em;
        let width = (right - x).min(34.0 * em);
        self.y += 0.7 * em;
        for card in cards {
            let colon = if card.size.is_empty() || card.origin.is_empty() { "" } else { ": " };
            let words = format!("{}{colon}{}", card.size, card.origin);
            let notes = small.wrap(&words, width - 1.4 * em);
            let top = self.y;
            let text = name_font.wrap(&card.text, width - 1.4 * em);
            let own =
                1.4 * em * text.len() as f64 + 1.4 * small.size * notes.len() as f64 + 0.9 * em;
            let height = own.max(step * card.names.len() as f64);
            let middle = top + height / 2.0;

            for (position, name) in card.names.iter().enumerate() {
                let y = middle + step * (position as f64 - (card.names.len() - 1) as f64 / 2.0);
                let (stroke, weight) = if name.is_assigned {
                    (TEXT_COLOUR, em / 5.0)
                } else {
                    (role_style(Role::Object).hue, em / 14.0)
                };
                self.rectangle(
                    [left, y - 0.85 * em, tag, 1.7 * em],
                    fill(Role::Field),
                    stroke,
                    weight,
                );
                self.text(
                    left + tag / 2.0,
                    y + 0.35 * em,
                    &name.marked_text(),
                    Font { anchor: "middle", ..name_font },
                );
                let from = left + tag;
                let bend = left + tag + 1.6 * em;
                self.path(
                    format!("M{from} {y}C{bend} {y} {bend} {middle} {} {middle}", x - 0.6 * em),
                    "none",
                    TEXT_COLOUR,
                );
            }
            if !card.names.is_empty() {
                self.path(
                    format!("M{x} {middle}l{0} {1}v{2}Z", -0.6 * em, -0.3 * em, 0.6 * em),
                    TEXT_COLOUR,
                    TEXT_COLOUR,
                );
            }
            self.y = middle - own / 2.0;
            let background = if card.role == Role::Data { "#e3f4ed" } else { fill(card.role) };
            let (stroke, weight) = if card.is_changed {
                (TEXT_COLOUR, em / 5.0)
            } else {
                (role_style(card.role).hue, em / 14.0)
            };
            self.rectangle([x, self.y, width, own], background, stroke, weight);
            self.y += 0.1 * em;
            for (line, font) in
                text.iter().map(|it| (it, name_font)).chain(notes.iter().map(|it| (it, small)))
            {
                self.y += 1.4 * font.size;
                self.text(x + 0.7 * em, self.y, line, font);
            }
            self.y = top + height;
            if !card.tiles.is_empty() {
                self.span = [x, right];
                self.tiles(&card.tiles, 0.9);
                self.span = [left, right];
            }
            self.y += 0.7 * em;
        }
    }
}
