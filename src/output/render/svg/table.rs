//! A table with its bars, at any font size.

use super::{Font, MUTED, Svg, fill, role_style, wrap};
use crate::output::report::rows::Role;
use crate::output::report::{Column, Table};

impl Svg {
    pub(super) fn table(&mut self, table: &Table) {
        let code = Font { size: self.small().size, ..Font::CODE };
        let (em, [left, right]) = (code.size, self.span);
        let line = 1.4 * em;
        let gap = 2.0 * code.advance();
        let min_bar_width = 12.0 * em;
        let lines = |column: &Column, cell: &str| match column {
            Column::Prose(_) => wrap(cell, 28),
            _ => vec![cell.to_string()],
        };
        let titles: Vec<_> =
            table.columns.iter().map(|column| column.title().to_string()).collect();
        let rows = [&titles].into_iter().chain(&table.rows);
        let rows: Vec<Vec<_>> = rows
            .map(|row| {
                table.columns.iter().zip(row).map(|(column, cell)| lines(column, cell)).collect()
            })
            .collect();
        let mut edges = vec![left];
        for position in 0..table.columns.len() {
            let widths = rows.iter().flat_map(|row| &row[position]).map(|line| code.width(line));
            edges.push(edges[position] + (widths.fold(0.0, f64::max) + gap).ceil());
        }
        let bars_at = edges[table.columns.len()];
        let end = if table.bars.is_empty() { bars_at } else { right.max(bars_at + min_bar_width) };
        self.right = self.right.max(end);

        self.y += em;
        for (number, row) in rows.iter().enumerate() {
            let font = if number == 0 { Font { colour: MUTED, ..code } } else { code };
            for ((column, cell), edge) in table.columns.iter().zip(row).zip(edges.windows(2)) {
                let (x, anchor) =
                    if column.is_number() { (edge[1] - gap, "end") } else { (edge[0], "start") };
                for (below, text) in (1..).zip(cell) {
                    self.text(x, self.y + line * f64::from(below), text, Font { anchor, ..font });
                }
            }
            let mut x = bars_at;
            for (role, share) in
                number.checked_sub(1).and_then(|row| table.bars.get(row)).into_iter().flatten()
            {
                let width = share * (end - bars_at);
                self.swatch([x, self.y + 0.4 * em, width, 1.3 * em], *role);
                x += width;
            }
            self.y =
                (self.y + line * row.iter().map(Vec::len).max().unwrap_or(1) as f64 + 0.7 * em)
                    .round();
            self.path(
                format!("M{left} {}H{end}", self.y),
                "none",
                if number == 0 { MUTED } else { "#e1e4e8" },
            );
        }

        let mut x = left;
        self.y += if table.key.is_empty() { 0.0 } else { 2.2 * em };
        for (role, name) in &table.key {
            self.swatch([x, self.y - em, 1.8 * em, 1.3 * em], *role);
            self.text(x + 2.3 * em, self.y, name, self.small());
            x += 8.7 * em;
        }
        self.y += 0.8 * em;
    }

    /// A part of a bar. The roles differ in lightness or texture, for greyscale.
    fn swatch(&mut self, place: [f64; 4], role: Role) {
        let fill = if matches!(role, Role::Data | Role::Cache) {
            role_style(role).hue
        } else {
            fill(role)
        };
        self.rectangle(place, fill, MUTED, 0.75);
    }
}
