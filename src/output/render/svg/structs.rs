//! Nested structs, with one machine word per line, so that width is proportional to size.

use super::{ALERT, Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{Member, NestedStructs};
use crate::output::report::rows::Role;
use crate::text::words::count;

/// The background colours of the frames, from the innermost to the outermost.
const BACKGROUNDS: [&str; 4] = ["#ffffff", "#f6f8fa", "#e9edf2", "#d9e0e8"];

impl Svg {
    pub(super) fn nested_structs(&mut self, nestings: &[NestedStructs]) {
        let ([left, right], top, gap) = (self.x_range, self.y + 0.6 * self.em, self.em);
        let width = (right - left + gap) / nestings.len() as f64 - gap;
        let mut bottom = top;
        for (position, nesting) in nestings.iter().enumerate() {
            let start = left + (width + gap) * position as f64;
            (self.x_range, self.y) = ([start, start + width], top);
            self.nesting(nesting);
            bottom = bottom.max(self.y);
        }
        (self.x_range, self.y) = ([left, right], bottom + 0.2 * self.em);
    }

    fn nesting(&mut self, nesting: &NestedStructs) {
        let em = self.em;
        let code = self.code_font();
        let line = if self.is_dense { 1.25 } else { 1.45 } * em;
        let gap = if self.is_dense { 0.2 } else { 0.42 } * em;
        let inset = 0.4 * em;
        let heading = if self.is_dense { 1.35 } else { 1.5 } * em;
        if !nesting.caption.is_empty() {
            self.y -= 0.5 * em;
            self.paragraph(&nesting.caption, 0.0, Font { size: em, ..Font::BOLD });
            self.y += 0.4 * em;
        }
        let notes = nesting.layers.iter().filter_map(|layer| layer.followed_by.as_ref());
        let note_width = notes.map(|note| code.width(note) + 3.0 * em).fold(0.0, f64::max);
        let [left, right] = [self.x_range[0] + 2.0 * em, self.x_range[1] - note_width];
        let depth = nesting.layers.len() as f64;
        let [inner_left, inner_right] = [left + depth * inset, right - depth * inset];
        let byte_width = (inner_right - inner_left) / nesting.word as f64;

        let top = self.y;
        let lines: Vec<_> = nesting
            .layers
            .iter()
            .map(|layer| lines_of(&layer.members, nesting.word, byte_width, code))
            .collect();
        let mut ends = Vec::new();
        let mut y = top + depth * heading;
        for own in &lines {
            y += own.len() as f64 * (line + gap);
            ends.push(y - gap / 2.0);
        }
        for (level, layer) in nesting.layers.iter().enumerate().rev() {
            let outside = depth - 1.0 - level as f64;
            let (x, y) = (left + outside * inset, top + outside * heading);
            let (stroke, weight) = if layer.is_marked {
                (role_style(Role::Data).hue, em / 6.0)
            } else {
                (MUTED, em / 16.0)
            };
            self.rectangle(
                [x, y, right - left - 2.0 * outside * inset, ends[level] - y],
                BACKGROUNDS[level],
                stroke,
                weight,
            );
            self.text(x + inset, y + 1.02 * em, &layer.title(), Font { is_bold: true, ..code });
            if let Some(note) = &layer.followed_by {
                let from = right - outside * inset;
                let y = ends[level];
                let start = right + 1.5 * em;
                self.rectangle(
                    [start, y, self.x_range[1] - start, line + gap],
                    fill(Role::Data),
                    role_style(Role::Data).hue,
                    em / 14.0,
                );
                self.path(
                    format!("M{from} {y}H{}", self.x_range[1]),
                    "none",
                    role_style(Role::Data).hue,
                );
                self.text(start + 0.6 * em, y + (line + gap) / 2.0 + 0.35 * code.size, note, code);
            }
        }
        self.y = top + depth * heading;
        for members in lines.iter().flatten() {
            let baseline = self.y + line / 2.0 + 0.35 * code.size;
            self.text(
                left - 0.4 * em,
                baseline,
                &members[0].offset.to_string(),
                code.right_aligned(),
            );
            for member in *members {
                let x = inner_left + byte_width * (member.offset % nesting.word) as f64;
                self.member(
                    member,
                    [x, self.y, byte_width * member.size as f64, line],
                    [inner_left, inner_right],
                    code,
                );
            }
            self.y += line + gap;
        }
    }

    /// Draws a member. If its text does not fit in the box, the text is shortened or placed beside
    /// the box.
    fn member(&mut self, member: &Member, rect: [f64; 4], [left, right]: [f64; 2], code: Font) {
        let [x, y, width, height] = rect;
        let (stroke, weight) = if member.change.is_some() {
            (ALERT, self.em / 10.0)
        } else {
            (role_style(member.role).hue, self.em / 20.0)
        };
        self.rectangle(rect, fill(member.role), stroke, weight);

        let within = |text: &MemberText| (text.width(code) <= width).then_some((x, width));
        let beside = |text: &MemberText| {
            let needed = text.width(code);
            let fits = |start: &f64| *start >= left && start + needed <= right;
            Some(([x + width, x - needed].into_iter().find(fits)?, needed))
        };
        let [whole, short, without_size, name] = MemberText::of(member);
        let choices = [
            (&whole, within(&whole)),
            (&short, within(&short)),
            (&whole, beside(&whole)),
            (&short, beside(&short)),
            (&without_size, within(&without_size).or(beside(&without_size))),
            (&name, within(&name).or(beside(&name))),
        ];
        let fitting = choices.into_iter().find_map(|(text, slot)| Some((text, slot?)));
        let Some((text, (start, available))) = fitting else {
            // The diagram counts as too wide, so that a slide tries a smaller font.
            self.right = self.right.max(self.x_range[1] + name.width(code));
            return;
        };

        let margin = 0.6 * code.advance();
        let baseline = y + height / 2.0 + 0.35 * code.size;
        let end = start + available - margin;
        self.text(start + margin, baseline, &text.name, Font { colour: TEXT_COLOUR, ..code });
        self.text(end, baseline, &text.size, Font { colour: MUTED, ..code }.right_aligned());
        if !text.change.is_empty() {
            let font = Font { colour: ALERT, ..code }.bold().right_aligned();
            self.text(
                if text.size.is_empty() {
                    end
                } else {
                    end - code.width(&text.size) - code.advance()
                },
                baseline,
                &text.change,
                font,
            );
        }
    }
}

/// Groups members into lines. Those of one machine word share a line if the text of each fits in
/// its box.
fn lines_of(members: &[Member], word: usize, byte_width: f64, code: Font) -> Vec<&[Member]> {
    let fits = |member: &Member| {
        let [_, short, ..] = MemberText::of(member);
        short.width(code) <= byte_width * member.size as f64
    };
    let words = members.chunk_by(|a, b| a.offset / word == b.offset / word);
    words.flat_map(|word| word.chunks(if word.iter().all(fits) { word.len() } else { 1 })).collect()
}

/// The text that labels a member.
struct MemberText {
    name: String,
    change: String,
    size: String,
}

impl MemberText {
    /// The texts for a member, from the longest to the shortest.
    fn of(member: &Member) -> [MemberText; 4] {
        let change = member.change.as_deref().unwrap_or_default();
        let text = |name: &str, change: &str, size: &str| MemberText {
            name: name.into(),
            change: change.into(),
            size: size.into(),
        };
        [
            text(&member.declaration(), change, &count(member.size, "byte")),
            text(member.name, change, &member.size.to_string()),
            text(member.name, change, ""),
            text(member.name, "", ""),
        ]
    }

    /// The width with a margin on each side, and a space between the parts.
    fn width(&self, code: Font) -> f64 {
        let parts = [&self.name, &self.change, &self.size].into_iter().filter(|it| !it.is_empty());
        parts.map(|part| code.width(part) + code.advance()).sum::<f64>() + 0.2 * code.advance()
    }
}
