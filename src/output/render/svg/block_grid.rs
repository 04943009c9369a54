//! The blocks of a pool, as a grid of squares.

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill};
use crate::output::report::diagrams::{BlockGrid, GridCell};

impl Svg {
    pub(super) fn block_grid(&mut self, grid: &BlockGrid) {
        let [left, right] = self.x_range;
        let side = 1.45 * self.small().size;
        self.y += 0.3 * self.em;
        self.paragraph(&grid.caption, 0.0, Font { size: self.em, ..Font::BOLD });
        self.y += 0.5 * self.em;
        for row in grid.cells.chunks(((right - left) / side) as usize) {
            for (position, cell) in row.iter().enumerate() {
                self.cell(left + side * position as f64, side, cell);
            }
            self.y += side;
        }
        let mut x = right;
        self.y -= side;
        for (cell, text) in &grid.key {
            let width = 1.3 * side + self.small().width(text);
            if x + width > right {
                (x, self.y) = (left, self.y + 1.3 * side);
            }
            self.cell(x, side, cell);
            self.text(x + 1.3 * side, self.y + 0.75 * side, text, self.small());
            x += width + self.em;
        }
        self.y += 1.2 * side;
    }

    fn cell(&mut self, x: f64, side: f64, cell: &GridCell) {
        let (background, colour) =
            if cell.is_marked { (TEXT_COLOUR, "#fff") } else { (fill(cell.role), TEXT_COLOUR) };
        self.rectangle([x, self.y, side, side], background, MUTED, self.em / 28.0);
        let font = Font { colour, ..self.code_font() }.centred();
        self.text(x + side / 2.0, self.y + 0.75 * side, &cell.label, font);
    }
}
