//! A snippet's objects as cards, each with arrows from the names that refer to it.

use super::{Font, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::rows::Role;
use crate::output::report::{Card, CardName};

/// In em.
const MAX_CARD_WIDTH: f64 = 34.0;
/// The names take at most this share of the width.
const MAX_NAME_SHARE: f64 = 0.45;

/// The positions and lengths that all cards share.
#[derive(Clone, Copy)]
struct Geometry {
    name_width: f64,
    /// The vertical distance between two names of one card.
    name_step: f64,
    card_left: f64,
    card_width: f64,
    /// The space between a card's text and its upper or lower edge.
    padding: f64,
}

impl Svg {
    pub(super) fn names(&mut self, cards: &[Card]) {
        let (em, [left, right]) = (self.em, self.x_range);
        let names = cards.iter().flat_map(|card| &card.names).map(CardName::marked_text);
        let name_width =
            (self.name_font().widest(names).max(em) + em).min(MAX_NAME_SHARE * (right - left));
        let (arrow_length, name_step, padding, gap) =
            if self.is_dense { (1.8, 1.55, 0.1, 0.3) } else { (2.8, 2.1, 0.35, 0.6) };
        let card_left = left + name_width + arrow_length * em;
        let geometry = Geometry {
            name_width,
            name_step: name_step * em,
            card_left,
            card_width: (right - card_left).min(MAX_CARD_WIDTH * em),
            padding: padding * em,
        };
        for (index, card) in cards.iter().enumerate() {
            self.y += if index == 0 { 0.7 } else { gap } * em;
            self.card(card, geometry);
        }
        self.y += if cards.is_empty() { 0.0 } else { gap * em };
    }

    fn name_font(&self) -> Font {
        Font { size: self.em, ..Font::CODE }.bold()
    }

    fn card(&mut self, card: &Card, geometry: Geometry) {
        let Geometry { card_left, card_width, name_step, padding, .. } = geometry;
        let (em, top) = (self.em, self.y);
        let margin = 0.6 * em;
        let text_width = card_width - 2.0 * margin;
        let (font, note_font) = (self.name_font(), self.small());
        let colon = if card.size.is_empty() || card.origin.is_empty() { "" } else { ": " };
        let note = format!("{}{colon}{}", card.size, card.origin);
        let is_one_line = font.width(&card.text) + em + note_font.width(&note) <= text_width;
        let mut lines: Vec<_> =
            font.wrap(&card.text, text_width).into_iter().map(|it| (it, font)).collect();
        if !is_one_line && !note.is_empty() {
            lines.extend(note_font.wrap(&note, text_width).into_iter().map(|it| (it, note_font)));
        }

        let card_height =
            2.0 * padding + lines.iter().map(|(_, font)| 1.35 * font.size).sum::<f64>();
        let height = card_height.max(name_step * card.names.len() as f64 - 0.15 * em);
        let middle = top + height / 2.0;
        self.names_with_arrows(&card.names, middle, geometry);

        let background = if card.role == Role::Data { "#e3f4ed" } else { fill(card.role) };
        let (stroke, weight) = self.outline(card.role, card.is_changed);
        let card_top = middle - card_height / 2.0;
        self.rectangle([card_left, card_top, card_width, card_height], background, stroke, weight);
        self.y = card_top + padding;
        for (line, font) in lines {
            self.text(card_left + margin, font.baseline(self.y + 0.675 * font.size), &line, font);
            self.y += 1.35 * font.size;
        }
        if is_one_line {
            let x = card_left + card_width - margin;
            self.text(x, font.baseline(middle), &note, note_font.right_aligned());
        }

        self.y = card_top + card_height;
        if !card.tiles.is_empty() {
            let x_range = std::mem::replace(&mut self.x_range, [card_left, card_left + card_width]);
            self.boxes(&card.tiles, 0.9);
            self.x_range = x_range;
            self.y -= 0.3 * em;
        }
        self.y = self.y.max(top + height);
    }

    /// Draws the names around `middle`, with arrows that join there.
    fn names_with_arrows(&mut self, names: &[CardName], middle: f64, geometry: Geometry) {
        let Geometry { name_width, name_step, card_left, .. } = geometry;
        let (em, left) = (self.em, self.x_range[0]);
        let font = self.name_font().centred();
        let height = (name_step - 0.15 * em).min(1.7 * em);
        let (from, to) = (left + name_width, card_left - 0.6 * em);
        let bend = (from + to) / 2.0;
        for (index, name) in names.iter().enumerate() {
            let y = middle + name_step * (index as f64 - (names.len() - 1) as f64 / 2.0);
            let (stroke, weight) = self.outline(Role::Object, name.is_assigned);
            let rect = [left, y - height / 2.0, name_width, height];
            self.rectangle(rect, fill(Role::Field), stroke, weight);
            let text = font.truncate(&name.marked_text(), name_width - 0.5 * em);
            self.text(left + name_width / 2.0, font.baseline(y), &text, font);
            let curve = format!(
                "M{from:.1} {y:.1}C{bend:.1} {y:.1} {bend:.1} {middle:.1} {to:.1} {middle:.1}"
            );
            self.path(curve, "none", TEXT_COLOUR);
        }
        if !names.is_empty() {
            let (length, half) = (0.6 * em, 0.3 * em);
            let head = format!("M{card_left:.1} {middle:.1}l-{length:.1} -{half:.1}v{length:.1}Z");
            self.path(head, TEXT_COLOUR, TEXT_COLOUR);
        }
    }

    /// The colour and the weight of a box's outline.
    fn outline(&self, role: Role, is_marked: bool) -> (&'static str, f64) {
        if is_marked {
            (TEXT_COLOUR, self.em / 7.0)
        } else {
            (role_style(role).hue, self.em / 14.0)
        }
    }
}
