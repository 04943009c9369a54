//! A page as one 16:9 slide, in the largest font at which it fits.

use super::{Font, Svg, grid};
use crate::output::report::rows::{Cells, Row};
use crate::output::report::{Element, Page};

const WIDTH: f64 = 1920.0;
const HEIGHT: f64 = 1080.0;
const SIDE_MARGIN: f64 = 80.0;
const TOP_MARGIN: f64 = 44.0;
/// The smallest font size that can be read from the back of a classroom.
const MIN_FONT_SIZE: f64 = 24.0;
const FONT_SIZES: [f64; 9] = [44.0, 40.0, 36.0, 34.0, 32.0, 30.0, 28.0, 26.0, MIN_FONT_SIZE];
/// Code of this many columns is never wrapped.
const CODE_COLUMNS: usize = 60;
/// The minimum width of a figure beside the code, in em.
const FIGURE_WIDTH: f64 = 24.0;

/// An element that can be drawn repeatedly, once for each font size that is tried.
enum Item<'a> {
    Element(Element<'a>),
    Map { rows: Vec<Row>, word: usize },
}

/// Renders a slide, removing sentences from the end until it fits. `None` if the figures alone do
/// not fit.
pub fn slide(page: Page) -> Option<String> {
    let mut items = items(page);
    loop {
        if let Some(svg) = FONT_SIZES.into_iter().map(|em| lay_out(&items, em, 0.0)).find(fits) {
            let spare = HEIGHT - TOP_MARGIN - svg.y;
            let svg = lay_out(&items, svg.em, (spare / 3.0).round());
            return Some(svg.frame([WIDTH, HEIGHT], Some("width:100%;height:100%")));
        }
        items.remove(
            items.iter().rposition(|item| matches!(item, Item::Element(Element::Text(_))))?,
        );
    }
}

/// Whether the whole page fits, with all of its sentences.
pub fn fits_on_slide(page: Page) -> bool {
    fits(&lay_out(&items(page), MIN_FONT_SIZE, 0.0))
}

fn items(page: Page) -> Vec<Item> {
    let item = |element| match element {
        Element::Map(map) => Item::Map { rows: map.rows.collect(), word: map.word },
        element => Item::Element(element),
    };
    page.into_iter().map(item).collect()
}

fn fits(svg: &Svg) -> bool {
    svg.y <= HEIGHT - TOP_MARGIN && svg.right <= WIDTH - SIDE_MARGIN
}

/// Draws the items at the font size `em`. `title_gap` is the extra space below the title.
fn lay_out(items: &[Item], em: f64, title_gap: f64) -> Svg {
    let (left, right) = (SIDE_MARGIN, WIDTH - SIDE_MARGIN);
    let mut svg = Svg {
        span: [left, right],
        em,
        min_font_size: MIN_FONT_SIZE,
        y: TOP_MARGIN - 20.0,
        ..Svg::default()
    };
    let mut items = items.iter().peekable();
    while let Some(item) = items.next() {
        match item {
            Item::Element(Element::Title(text)) => {
                svg.title(text, Font { size: (1.25 * em).clamp(40.0, 52.0), ..Font::BOLD });
                if let Some(Item::Element(subtitle)) =
                    items.next_if(|next| matches!(next, Item::Element(Element::Aside(_))))
                {
                    svg.element(subtitle);
                }
                svg.y += 0.4 * em + title_gap;
            }
            // Code is placed beside its objects if both fit, and otherwise above them.
            Item::Element(listing @ Element::Listing(lines)) => {
                let middle = left + svg.listing_width(lines, CODE_COLUMNS).max(12.0 * em);
                svg.right = svg.right.max(middle);
                let has_space = right - middle >= FIGURE_WIDTH * em;
                match items
                    .next_if(|next| has_space && matches!(next, Item::Element(Element::Names(_))))
                {
                    Some(Item::Element(names)) => {
                        svg.in_columns(middle, |svg| svg.element(listing), |svg| svg.element(names))
                    }
                    _ => svg.element(listing),
                }
            }
            Item::Element(Element::Code(code)) => code_in_columns(&mut svg, code),
            Item::Element(element) => svg.element(element),
            Item::Map { rows, word } => {
                svg.y += 0.4 * em;
                let (first, second) = rows.split_at(halfway(rows, *word));
                let draw =
                    |rows: &[Row], svg: &mut Svg| grid::draw(svg, rows.iter().cloned(), *word);
                svg.in_columns(
                    (left + right - em) / 2.0,
                    |svg| draw(first, svg),
                    |svg| draw(second, svg),
                );
            }
        }
    }
    svg
}

/// Long code is split into two columns at the blank line nearest to its middle.
fn code_in_columns(svg: &mut Svg, code: &str) {
    const MAX_COLUMN_LINES: usize = 16;
    let lines: Vec<&str> = code.lines().collect();
    let blanks =
        (0..lines.len()).filter(|at| lines[*at].is_empty() && lines.len() > MAX_COLUMN_LINES);
    let Some(cut) = blanks.min_by_key(|at| at.abs_diff(lines.len() / 2)) else {
        return svg.code(lines);
    };
    let (first, second) = lines.split_at(cut);
    let font = Font { size: svg.small().size, ..Font::CODE };
    let middle = svg.span[0] + first.iter().map(|line| font.width(line)).fold(0.0, f64::max);
    svg.in_columns(middle, |svg| svg.code(first.to_vec()), |svg| svg.code(second.to_vec()));
}

/// The row at which a map's second column starts: one that begins a word, with half the lines above it.
fn halfway(rows: &[Row], word: usize) -> usize {
    let starts_line =
        |row: &Row| row.offset.is_multiple_of(word) && matches!(row.cells, Cells::Bytes(_));
    let height = |row: &Row| {
        let own = match row.cells {
            Cells::Bytes(_) if starts_line(row) => 10,
            Cells::Bytes(_) => 0,
            Cells::Bits(_) => 3,
            Cells::Folded => 16,
        };
        own + if row.heading.is_some() { 6 } else { 0 }
    };
    let total: usize = rows.iter().map(height).sum();
    let above = |at: usize| rows[..at].iter().map(height).sum::<usize>();
    let cuts = (0..rows.len()).filter(|at| starts_line(&rows[*at]));
    cuts.min_by_key(|at| above(*at).abs_diff(total / 2)).unwrap_or(rows.len())
}

impl Svg {
    /// Draws two things side by side. The first ends at `middle`.
    fn in_columns(
        &mut self,
        middle: f64,
        first: impl FnOnce(&mut Svg),
        second: impl FnOnce(&mut Svg),
    ) {
        let ([left, right], top) = (self.span, self.y);
        self.span = [left, middle];
        first(self);
        let bottom = std::mem::replace(&mut self.y, top);
        self.span = [middle + self.em, right];
        second(self);
        (self.span, self.y) = ([left, right], self.y.max(bottom));
    }
}
