//! A table for a terminal, fitted to its width.

use comfy_table::{CellAlignment, ColumnConstraint, Width, presets};
use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::theme::{glyph_runs, role_style};
use crate::output::report::{Bar, Column, Table};

const GAP: usize = 2;
const MIN_BAR_WIDTH: usize = 6;
const MAX_BAR_WIDTH: usize = 40;
/// Prose is wrapped to its preferred width before a bar is made shorter than its preferred width.
const PREFERRED_PROSE_WIDTH: usize = 32;
const PREFERRED_BAR_WIDTH: usize = 16;

impl Terminal {
    pub(super) fn table(self, table: &Table) -> Vec<String> {
        let mut lines = self.grids(table).unwrap_or_else(|| self.stacked_rows(table));
        let legend = table.key.iter().map(|(role, name)| {
            format!(
                "{} {name}",
                self.paint(role_style(*role).terminal, &role_style(*role).glyph.to_string())
            )
        });
        let legend = legend.collect::<Vec<_>>().join("  ");
        if !legend.is_empty() {
            lines.push(String::new());
            lines.extend(self.wrap(&legend, 0, Style::new()));
        }
        lines
    }

    /// The whole table or, if that is too wide, two halves that both begin with the rows' names.
    fn grids(self, table: &Table) -> Option<Vec<String>> {
        let all: Vec<usize> = (0..table.columns.len()).collect();
        self.grid(table, &all, &table.bars).or_else(|| {
            let left = |cut| Some((cut, self.grid(table, &all[..cut], &[])?));
            let (cut, left) = (table.label_columns + 1..=all.len()).rev().find_map(left)?;
            let right = self.grid(
                table,
                &[&all[..table.label_columns], &all[cut..]].concat(),
                &table.bars,
            )?;
            Some([left, vec![String::new()], right].concat())
        })
    }

    /// The chosen columns and the bars, if they fit.
    fn grid(self, table: &Table, chosen: &[usize], bars: &[Bar]) -> Option<Vec<String>> {
        let (widths, bar_width) = self.fit(table, chosen, !bars.is_empty())?;
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING);
        grid.set_header(
            chosen
                .iter()
                .map(|index| self.paint(Style::new().dimmed(), table.columns[*index].title())),
        );
        for (position, row) in table.rows.iter().enumerate() {
            let bar = bars.get(position).map(|bar| self.bar(bar, bar_width));
            grid.add_row(chosen.iter().map(|index| row[*index].clone()).chain(bar));
        }
        for (position, column) in grid.column_iter_mut().enumerate() {
            column.set_padding((0, GAP as u16));
            if let Some((index, width)) = chosen.get(position).zip(widths.get(position)) {
                column
                    .set_constraint(ColumnConstraint::Absolute(Width::Fixed((width + GAP) as u16)));
                if table.columns[*index].is_number() {
                    column.set_cell_alignment(CellAlignment::Right);
                }
            }
        }
        Some(grid.lines().map(|line| line.trim_end().into()).collect())
    }

    /// The width of each chosen column, and what that leaves for the bars.
    fn fit(self, table: &Table, chosen: &[usize], has_bars: bool) -> Option<(Vec<usize>, usize)> {
        let measure = |index: usize, size: fn(&str) -> usize| {
            let cells = table.rows.iter().map(|row| row[index].as_str());
            cells.chain([table.columns[index].title()]).map(size).max().unwrap_or(0)
        };
        let longest_word = |text: &str| text.split(' ').map(str::width).max().unwrap_or(0);
        let min_width = |index: &usize| match table.columns[*index] {
            Column::Prose(_) => measure(*index, longest_word),
            _ => measure(*index, str::width),
        };
        let min_widths: Vec<usize> = chosen.iter().map(min_width).collect();
        let mut widths: Vec<usize> =
            chosen.iter().map(|index| measure(*index, str::width)).collect();

        let bar = |wanted| if has_bars { wanted } else { 0 };
        let available = self.columns.checked_sub(GAP * (widths.len() - 1) + bar(GAP))?;
        for (floor, reserved) in
            [(PREFERRED_PROSE_WIDTH, bar(PREFERRED_BAR_WIDTH)), (0, bar(MIN_BAR_WIDTH))]
        {
            while widths.iter().sum::<usize>() + reserved > available {
                let can_shrink = (0..widths.len())
                    .filter(|index| widths[*index] > min_widths[*index].max(floor));
                let Some(widest) = can_shrink.max_by_key(|index| widths[*index]) else { break };
                widths[widest] -= 1;
            }
        }
        let spare = available
            .checked_sub(widths.iter().sum())
            .filter(|spare| *spare >= bar(MIN_BAR_WIDTH))?;
        Some((widths, spare.min(MAX_BAR_WIDTH)))
    }

    /// Each row as a few lines of `title: value`.
    fn stacked_rows(self, table: &Table) -> Vec<String> {
        let mut lines = Vec::new();
        for (position, row) in table.rows.iter().enumerate() {
            if position > 0 {
                lines.push(String::new());
            }
            for (column, cell) in table.columns.iter().zip(row).filter(|(_, cell)| !cell.is_empty())
            {
                lines.extend(self.wrap(&format!("{}: {cell}", column.title()), 0, Style::new()));
            }
            lines.extend(
                table.bars.get(position).map(|bar| self.bar(bar, self.columns.min(MAX_BAR_WIDTH))),
            );
        }
        lines
    }

    fn bar(self, bar: &Bar, width: usize) -> String {
        glyph_runs(bar, width)
            .map(|(role, glyphs)| self.paint(role_style(role).terminal, &glyphs))
            .collect()
    }
}
