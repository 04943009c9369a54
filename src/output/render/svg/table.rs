//! A table with its bars, at any font size.

use super::{Font, MUTED, Svg, fill, role_style};
use crate::output::report::rows::Role;
use crate::output::report::{Bar, Column, Table};

/// The widths at which prose is wrapped, in columns. The first at which the table fits is used.
const PROSE_COLUMNS: [f64; 5] = [48.0, 36.0, 28.0, 20.0, 14.0];
/// In multiples of the font size.
const MIN_BAR_WIDTH: f64 = 8.0;
/// Keeps every part of a bar visible. In multiples of the font size.
const MIN_PART_WIDTH: f64 = 0.2;

/// The text of a table, wrapped.
struct Cells {
    /// The lines of each cell of each row. The first row has the titles.
    rows: Vec<Vec<Vec<String>>>,
    /// The width of each column, with the gap that follows it.
    widths: Vec<f64>,
}

impl Cells {
    fn new(table: &Table, font: Font, prose_columns: f64) -> Cells {
        let lines = |(column, cell): (&Column, &String)| match column {
            Column::Prose(_) => {
                let longest_word = font.widest(cell.split(' '));
                font.wrap(cell, longest_word.max(prose_columns * font.advance()))
            }
            _ => vec![cell.clone()],
        };
        let titles: Vec<_> = table.columns.iter().map(|it| it.title().to_string()).collect();
        let rows = [&titles].into_iter().chain(&table.rows);
        let rows: Vec<Vec<_>> =
            rows.map(|row| table.columns.iter().zip(row).map(lines).collect()).collect();
        let width = |column: usize| {
            (font.widest(rows.iter().flat_map(|row| &row[column])) + gap(font)).ceil()
        };
        Cells { widths: (0..table.columns.len()).map(width).collect(), rows }
    }

    fn width(&self) -> f64 {
        self.widths.iter().sum()
    }
}

fn gap(font: Font) -> f64 {
    2.0 * font.advance()
}

impl Svg {
    pub(super) fn table(&mut self, table: &Table) {
        let font = self.code_font();
        let [left, right] = self.x_range;
        let bar_width = if table.bars.is_empty() { -gap(font) } else { MIN_BAR_WIDTH * font.size };
        let mut cells = Cells::new(table, font, PROSE_COLUMNS[0]);
        for columns in &PROSE_COLUMNS[1..] {
            if cells.width() + bar_width > self.available_width() {
                cells = Cells::new(table, font, *columns);
            }
        }
        let bars_left = left + cells.width();
        let end = bars_left + bar_width;
        let end = if table.bars.is_empty() { end } else { end.max(right) };
        self.right = self.right.max(end);

        self.y += 0.6 * font.size;
        for (number, row) in cells.rows.iter().enumerate() {
            let is_title = number == 0;
            if !is_title && let Some(bar) = table.bars.get(number - 1) {
                self.table_bar(bar, bars_left, end - bars_left);
            }
            let font = if is_title { Font { colour: MUTED, ..font } } else { font };
            self.table_row(&table.columns, row, &cells.widths, font);
            let colour = if is_title { MUTED } else { "#e1e4e8" };
            self.path(format!("M{left} {}H{end:.1}", self.y), "none", colour);
        }
        self.y += 0.3 * font.size;
        self.legend(&table.key, bar_fill);
        self.y += 0.3 * font.size;
    }

    fn table_row(&mut self, columns: &[Column], row: &[Vec<String>], widths: &[f64], font: Font) {
        let line_height = 1.3 * font.size;
        let mut left = self.x_range[0];
        for ((column, lines), width) in columns.iter().zip(row).zip(widths) {
            let (x, font) = if column.is_number() {
                (left + width - gap(font), font.right_aligned())
            } else {
                (left, font)
            };
            for (number, line) in (1..).zip(lines) {
                self.text(x, self.y + line_height * f64::from(number), line, font);
            }
            left += width;
        }
        let lines = row.iter().map(Vec::len).max().unwrap_or(1);
        self.y = (self.y + line_height * lines as f64 + 0.6 * font.size).round();
    }

    /// `width` is the width of the longest bar.
    fn table_bar(&mut self, bar: &Bar, left: f64, width: f64) {
        let size = self.small().size;
        let min_width = MIN_PART_WIDTH * size;
        let part_width = |share: f64| (share * width).max(min_width);
        let total: f64 = bar.iter().map(|(_, share)| part_width(*share)).sum();
        let mut x = left;
        for (role, share) in bar {
            let own = part_width(*share) * (width / total).min(1.0);
            self.rectangle(
                [x, self.y + 0.35 * size, own, 1.2 * size],
                bar_fill(*role),
                MUTED,
                0.75,
            );
            x += own;
        }
    }
}

/// The roles differ in lightness or texture, so that they can be told apart in greyscale.
fn bar_fill(role: Role) -> &'static str {
    if matches!(role, Role::Data | Role::Cache) { role_style(role).hue } else { fill(role) }
}
