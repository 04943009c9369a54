//! Rows of boxes, and a snippet's code and names, drawn in characters.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::bidi::with_ltr_mark;
use super::terminal::wrap;
use super::theme::role_style;
use crate::output::report::{BoxRow, Card, LabelledBox, ListingLine};
use crate::text::shorten;

impl Terminal {
    pub(super) fn box_row(self, box_row: &BoxRow) -> Vec<String> {
        let mut lines = self.wrap(&box_row.caption(), 0, Style::new().bold());
        lines.retain(|line| !line.is_empty());
        lines.extend(box_row.header.iter().flat_map(|header| self.header(header)));
        lines.extend(self.boxes(&box_row.tiles));
        lines
    }

    /// Boxes side by side, wrapped into as many rows as needed.
    fn boxes(self, mut rest: &[LabelledBox]) -> Vec<String> {
        let footer = |item: &LabelledBox| item.footer.clone().unwrap_or_default();
        let width = |item: &LabelledBox| {
            item.label.width().max(item.bytes.width()).max(footer(item).width()) + 2
        };
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let mut used = 1;
            let fitting = rest.iter().take_while(|item| {
                used += width(item) + 1;
                used <= self.columns
            });
            let row = rest.split_off(..fitting.count().max(1)).unwrap_or_default();
            let line = |[left, separator, right]: [&str; 3],
                        cell: &dyn Fn(&LabelledBox) -> String| {
                let [left, separator, right] =
                    [left, separator, right].map(|it| self.paint(Style::new().dimmed(), it));
                format!(
                    "{left}{}{right}",
                    row.iter().map(cell).collect::<Vec<_>>().join(&separator)
                )
            };
            let rule =
                |item: &LabelledBox| self.paint(Style::new().dimmed(), &"─".repeat(width(item)));
            let centred = |item: &LabelledBox, text: &str, style| {
                let spare = width(item) - text.width();
                let text = self.paint(style, &with_ltr_mark(text));
                format!("{:1$}{text}{0:2$}", "", spare / 2, spare.div_ceil(2))
            };
            lines.extend([
                line(["╭", "┬", "╮"], &rule),
                line(["│"; 3], &|item| centred(item, &item.label, Style::new().bold())),
                line(["│"; 3], &|item| {
                    centred(item, &item.bytes, role_style(item.role).terminal)
                }),
            ]);
            if row.iter().any(|item| item.footer.is_some()) {
                lines.push(line(["│"; 3], &|item| {
                    centred(item, &footer(item), Style::new().bold())
                }));
            }
            lines.push(line(["╰", "┴", "╯"], &rule));
        }
        lines
    }

    /// A box with its name in the top edge.
    fn header(self, LabelledBox { role, label, bytes, note, .. }: &LabelledBox) -> Vec<String> {
        let name = format!(" {} ", shorten(&format!("{label}, {bytes}"), self.columns.max(8) - 6));
        let style = role_style(*role).terminal;
        let words = wrap(note, self.columns.clamp(5, 76) - 4);
        let inner = words.iter().map(|line| line.width()).fold(name.width(), usize::max);
        let edge = |text: &str| self.paint(Style::new().dimmed(), text);
        let top = format!(
            "{}{}{}",
            edge("╭─"),
            self.paint(style.bold(), &name),
            edge(&format!("{}╮", "─".repeat(inner + 1 - name.width())))
        );
        let body = words.iter().map(|line| format!("{0} {line:inner$} {0}", edge("│")));
        [top]
            .into_iter()
            .chain(body)
            .chain([edge(&format!("╰{}╯", "─".repeat(inner + 2)))])
            .collect()
    }

    pub(super) fn listing(self, lines: &[ListingLine]) -> Vec<String> {
        let gutter = lines.iter().map(|line| line.gutter.len()).max().unwrap_or(0).max(2);
        let draw = |line: &ListingLine| {
            let style =
                if line.is_output || line.is_marked { Style::new().bold() } else { Style::new() };
            let parts =
                wrap(&line.text, self.columns.saturating_sub(gutter + 4).max(1)).into_iter();
            let mut margin =
                format!("{}{:>gutter$} │", if line.is_marked { '▸' } else { ' ' }, line.gutter);
            let parts = parts.map(|part| {
                let margin = std::mem::replace(&mut margin, format!(" {:gutter$} │", ""));
                let line = format!(
                    "{} {}",
                    self.paint(Style::new().dimmed(), &margin),
                    self.paint(style, &part)
                );
                line.trim_end().to_string()
            });
            parts.collect::<Vec<_>>()
        };
        lines.iter().flat_map(draw).collect()
    }

    /// A line for each name. The names of one object share one arrow.
    pub(super) fn names(self, cards: &[Card]) -> Vec<String> {
        let widest = |of: fn(&Card) -> usize| cards.iter().map(of).max().unwrap_or(0);
        let name_width =
            widest(|card| card.names.iter().map(|it| it.marked_text().width()).max().unwrap_or(0));
        let text_width = widest(|card| card.text.width());
        let size_width = widest(|card| card.size.len());
        let indent = name_width + 8;
        let mark_width = widest(|card| if card.is_changed { 10 } else { 0 });
        let origin_width =
            self.columns.saturating_sub(indent + text_width + size_width + mark_width + 4);
        let is_wide = widest(|card| card.origin.width()) <= origin_width;

        let mut lines = Vec::new();
        for Card { role, names, text, size, origin, tiles, is_changed } in cards {
            let gap = " ".repeat(text_width - text.width());
            let object = format!(
                "{}{gap}  {size:>size_width$}",
                self.paint(role_style(*role).terminal.bold(), text)
            );
            let mark = if *is_changed {
                self.paint(Style::new().bold().yellow(), " ◂ changed")
            } else {
                String::new()
            };
            let mut right = vec![object + &mark];
            if is_wide && !origin.is_empty() {
                right[0] += &format!("  {}", self.paint(Style::new().dimmed(), origin));
            } else if !origin.is_empty() {
                let below = wrap(origin, self.columns.saturating_sub(indent).max(1));
                right.extend(below.iter().map(|line| self.paint(Style::new().dimmed(), line)));
            }
            right.extend(
                Terminal { columns: self.columns.saturating_sub(indent), ..self }.boxes(tiles),
            );
            for row in 0..names.len().max(right.len()) {
                let name = names.get(row).map(|it| it.marked_text()).unwrap_or_default();
                let is_assigned = names.get(row).is_some_and(|it| it.is_assigned);
                let arrow = match (row, names.len().saturating_sub(row)) {
                    (_, 0) => "    ",
                    (0, 1) => "───▶",
                    (0, _) => "─┬─▶",
                    (_, 1) => "─╯  ",
                    _ => "─┤  ",
                };
                let gap = " ".repeat(name_width - name.width());
                let style = if is_assigned { Style::new().yellow() } else { Style::new() };
                let name = self.paint(style.bold(), &name);
                let line =
                    format!("  {gap}{name} {arrow} {}", right.get(row).map_or("", String::as_str));
                lines.push(line.trim_end().into());
            }
        }
        lines
    }
}
