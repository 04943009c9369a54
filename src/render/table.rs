//! A table for a terminal, fitted to its width.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};
use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::theme::{look, runs};
use crate::page::{Bar, Column, Table};

const GAP: usize = 2;
const SHORTEST_BAR: usize = 6;
const LONGEST_BAR: usize = 40;
/// Prose wraps down to this width before a bar gives up any of its own.
const COMFORTABLE: usize = 16;

impl Terminal {
    pub(super) fn table(self, table: &Table) -> Vec<String> {
        let mut lines = match self.fit(table) {
            Some((widths, bar_width)) => self.grid(table, &widths, bar_width),
            None => self.cards(table),
        };
        let key = table.key.iter().map(|(role, name)| {
            format!("{} {name}", self.paint(look(*role).terminal, &look(*role).glyph.to_string()))
        });
        let key = key.collect::<Vec<_>>().join("  ");
        if !key.is_empty() {
            lines.push(String::new());
            lines.extend(self.wrap(&key, 0, Style::new()));
        }
        lines
    }

    /// The width of each column and of the bars, unless the table can't fit at all.
    fn fit(self, table: &Table) -> Option<(Vec<usize>, usize)> {
        let measure = |position: usize, size: fn(&str) -> usize| {
            let cells = table.rows.iter().map(|row| row[position].as_str());
            cells.chain([table.columns[position].title()]).map(size).max().unwrap_or(0)
        };
        let longest_word = |text: &str| text.split(' ').map(str::width).max().unwrap_or(0);
        let mut widths: Vec<usize> =
            (0..table.columns.len()).map(|at| measure(at, str::width)).collect();
        let least: Vec<usize> = (0..widths.len())
            .map(|at| match table.columns[at] {
                Column::Prose(_) => measure(at, longest_word),
                _ => widths[at],
            })
            .collect();

        let has_bars = !table.bars.is_empty();
        let gaps = GAP * (widths.len() + usize::from(has_bars) - 1);
        let room = self.columns.checked_sub(gaps)?;
        let bar = |wanted| if has_bars { wanted } else { 0 };
        for (floor, reserved) in [(2 * COMFORTABLE, bar(COMFORTABLE)), (0, bar(SHORTEST_BAR))] {
            while widths.iter().sum::<usize>() + reserved > room {
                let can_shrink = (0..widths.len()).filter(|at| widths[*at] > least[*at].max(floor));
                let Some(widest) = can_shrink.max_by_key(|at| widths[*at]) else { break };
                widths[widest] -= 1;
            }
        }
        let spare = (room + bar(GAP)).checked_sub(widths.iter().sum())?.saturating_sub(GAP);
        Some((widths, bar(spare.min(LONGEST_BAR))))
    }

    /// Bars that have no room beside their rows follow the table.
    fn grid(self, table: &Table, widths: &[usize], bar_width: usize) -> Vec<String> {
        let bars_fit = bar_width >= SHORTEST_BAR;
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Disabled);
        let titles =
            table.columns.iter().map(|column| self.paint(Style::new().dimmed(), column.title()));
        grid.set_header(titles);
        for (position, row) in table.rows.iter().enumerate() {
            let bar =
                table.bars.get(position).filter(|_| bars_fit).map(|bar| self.bar(bar, bar_width));
            grid.add_row(row.iter().cloned().chain(bar));
        }
        for (position, column) in grid.column_iter_mut().enumerate() {
            column.set_padding((0, GAP as u16));
            if let (Some(declared), Some(width)) =
                (table.columns.get(position), widths.get(position))
            {
                column
                    .set_constraint(ColumnConstraint::Absolute(Width::Fixed((width + GAP) as u16)));
                if declared.is_number() {
                    column.set_cell_alignment(CellAlignment::Right);
                }
            }
        }
        let mut lines: Vec<String> = grid.lines().map(|line| line.trim_end().into()).collect();
        if !bars_fit && !table.bars.is_empty() {
            let width = self.columns - widths[0] - GAP;
            let alone = Table {
                columns: vec![table.columns[0].clone()],
                rows: table.rows.iter().map(|row| vec![row[0].clone()]).collect(),
                bars: table.bars.clone(),
                key: Vec::new(),
            };
            lines.push(String::new());
            lines.extend(self.grid(&alone, &widths[..1], width.clamp(SHORTEST_BAR, LONGEST_BAR)));
        }
        lines
    }

    /// Each row as a few lines of `title: value`.
    fn cards(self, table: &Table) -> Vec<String> {
        let mut lines = Vec::new();
        for (position, row) in table.rows.iter().enumerate() {
            lines.extend((position > 0).then(String::new));
            for (column, cell) in table.columns.iter().zip(row).filter(|(_, cell)| !cell.is_empty())
            {
                lines.extend(self.wrap(&format!("{}: {cell}", column.title()), 0, Style::new()));
            }
            lines.extend(
                table.bars.get(position).map(|bar| self.bar(bar, self.columns.min(LONGEST_BAR))),
            );
        }
        lines
    }

    fn bar(self, bar: &Bar, width: usize) -> String {
        runs(bar, width).map(|(role, glyphs)| self.paint(look(role).terminal, &glyphs)).collect()
    }
}
