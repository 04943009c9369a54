//! A page as one 16:9 slide, in the largest font at which it fits.

use super::{Font, Svg, grid};
use crate::output::report::rows::{Cells, Row};
use crate::output::report::{Card, Element, ListingLine, Page};

const WIDTH: f64 = 1920.0;
const HEIGHT: f64 = 1080.0;
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - LEFT;
const TOP: f64 = 24.0;
const BOTTOM: f64 = HEIGHT - 44.0;
/// The smallest font size that can be read from the back of a classroom.
const MIN_FONT_SIZE: f64 = 24.0;
const FONT_SIZES: [f64; 9] = [44.0, 40.0, 36.0, 34.0, 32.0, 30.0, 28.0, 26.0, MIN_FONT_SIZE];
const TITLE_FONT_SIZES: [f64; 4] = [52.0, 48.0, 44.0, 40.0];
/// Code of up to this many columns is never wrapped.
const CODE_COLUMNS: usize = 60;
/// The minimum width of a figure beside the code, in em.
const FIGURE_WIDTH: f64 = 24.0;

/// An element that can be drawn repeatedly, once for each layout that is tried.
enum Item<'a> {
    Element(Element<'a>),
    Map { rows: Vec<Row>, word: usize },
}

/// Renders a slide, removing its legends and then its last sentences until it fits. `None` if the
/// figures alone do not fit.
pub fn slide(page: Page) -> Option<String> {
    let mut items = items_of(page);
    loop {
        if let Some(fitting) = fitting_layout(&items) {
            let title_gap = ((BOTTOM - fitting.y) / 3.0).floor();
            let svg = lay_out(blank_slide(fitting.em, fitting.is_dense), &items, title_gap);
            return Some(svg.into_document([WIDTH, HEIGHT], Some("width:100%;height:100%")));
        }
        let is_sentence = |item: &Item| matches!(item, Item::Element(Element::Text(_)));
        let is_legend = |item: &Item| matches!(item, Item::Element(Element::Legend(_)));
        let legend = items.iter().rposition(is_legend);
        items.remove(legend.or_else(|| items.iter().rposition(is_sentence))?);
    }
}

/// Whether the page fits on a slide with all its sentences. Its legends need not fit.
pub fn fits_on_slide(mut page: Page) -> bool {
    page.retain(|element| !matches!(element, Element::Legend(_)));
    fitting_layout(&items_of(page)).is_some()
}

fn items_of(page: Page) -> Vec<Item> {
    let item = |element| match element {
        Element::Map(map) => Item::Map { rows: map.rows.collect(), word: map.word },
        element => Item::Element(element),
    };
    page.into_iter().map(item).collect()
}

/// The layout with the largest font that fits. A dense layout is used only if no other fits.
fn fitting_layout(items: &[Item]) -> Option<Svg> {
    let usual = FONT_SIZES.map(|em| blank_slide(em, false));
    let dense = [26.0, MIN_FONT_SIZE].map(|em| blank_slide(em, true));
    let mut layouts = usual.into_iter().chain(dense).map(|svg| lay_out(svg, items, 0.0));
    layouts.find(|svg| svg.y <= BOTTOM && !svg.is_too_wide())
}

fn blank_slide(em: f64, is_dense: bool) -> Svg {
    Svg {
        x_range: [LEFT, RIGHT],
        em,
        min_font_size: MIN_FONT_SIZE,
        y: TOP,
        is_dense,
        ..Svg::default()
    }
}

/// `title_gap` is the extra space below the title.
fn lay_out(mut svg: Svg, items: &[Item], title_gap: f64) -> Svg {
    let mut rest = items;
    if let [Item::Element(Element::Title(title)), after @ ..] = rest {
        svg.slide_title(title);
        rest = after;
        if let [Item::Element(subtitle @ Element::Aside(_)), after @ ..] = rest {
            svg.element(subtitle);
            rest = after;
        }
        svg.y += if svg.is_dense { 0.0 } else { 0.4 * svg.em } + title_gap;
    }
    let mut items = rest.iter().peekable();
    while let Some(item) = items.next() {
        match (item, items.peek()) {
            (
                Item::Element(Element::Listing(lines)),
                Some(Item::Element(Element::Names(cards))),
            ) => {
                svg.listing_with_names(lines, cards);
                items.next();
            }
            (Item::Element(Element::Code(code)), _) => svg.code_in_columns(code),
            (Item::Element(element), _) => svg.element(element),
            (Item::Map { rows, word }, _) => svg.map_in_columns(rows, *word),
        }
    }
    svg
}

impl Svg {
    fn is_too_wide(&self) -> bool {
        self.right > RIGHT + 0.5
    }

    /// Uses the largest font in which the title fits on one line and is at most 1.5 times the size
    /// of the body text. If there is none, the title has a small font and may be wrapped.
    fn slide_title(&mut self, title: &str) {
        let fonts = TITLE_FONT_SIZES.map(|size| Font { size, ..Font::BOLD });
        let fits = |font: &Font| font.size <= 1.5 * self.em && font.width(title) <= RIGHT - LEFT;
        let smallest = Font { size: if self.is_dense { 32.0 } else { 40.0 }, ..Font::BOLD };
        self.title(title, fonts.into_iter().find(fits).unwrap_or(smallest));
    }

    /// Code is placed beside its objects if both fit, and otherwise above them. In a dense layout,
    /// the last objects may continue below the code.
    fn listing_with_names(&mut self, lines: &[ListingLine], cards: &[Card]) {
        let mut middle = LEFT + self.listing_width(lines, CODE_COLUMNS).max(12.0 * self.em);
        self.right = self.right.max(middle);
        if self.is_dense {
            middle = middle.max(self.middle());
        }
        let beside = |svg: &mut Svg, cut: usize| {
            let (first, last) = cards.split_at(cut);
            let left_column = |svg: &mut Svg| {
                svg.listing(lines);
                svg.names(last);
            };
            svg.in_columns(middle, left_column, |svg| svg.names(first));
        };
        let below = |svg: &mut Svg, cut: usize| {
            let (first, last) = cards.split_at(cut);
            svg.listing(lines);
            svg.in_columns(svg.middle(), |svg| svg.names(first), |svg| svg.names(last));
        };
        let cuts = (1..=cards.len()).rev();
        match (RIGHT - middle >= FIGURE_WIDTH * self.em, self.is_dense) {
            (true, false) => beside(self, cards.len()),
            (true, true) => self.draw_shortest(cuts, beside),
            (false, true) => self.draw_shortest(cuts, below),
            (false, false) => {
                self.listing(lines);
                self.names(cards);
            }
        }
    }

    /// Long code is divided into two columns: at a blank line, or in a dense layout at any line.
    fn code_in_columns(&mut self, code: &str) {
        const MAX_LINES_IN_ONE_COLUMN: usize = 16;
        let lines: Vec<&str> = code.lines().collect();
        if lines.len() <= MAX_LINES_IN_ONE_COLUMN {
            return self.code(lines);
        }
        let is_dense = self.is_dense;
        let cuts = (1..lines.len()).filter(|cut| is_dense || lines[*cut].is_empty());
        self.draw_shortest(cuts.chain([lines.len()]), |svg, cut| {
            let (first, second) = lines.split_at(cut);
            let second = second.iter().copied().skip_while(|line| line.is_empty());
            let middle = LEFT + svg.code_font().widest(first);
            svg.in_columns(middle, |svg| svg.code(first.to_vec()), |svg| svg.code(second));
        });
    }

    /// A map is divided into two columns, at a row that begins a line.
    fn map_in_columns(&mut self, rows: &[Row], word: usize) {
        // With two 32-bit words on a line, the map needs half as many lines.
        let line_size = if self.is_dense { word.max(8) } else { word };
        let starts_line = |row: &Row| {
            row.offset.is_multiple_of(line_size) && matches!(row.cells, Cells::Bytes(_))
        };
        let draw = |svg: &mut Svg, rows: &[Row]| grid::draw(svg, rows.iter().cloned(), line_size);
        let cuts = (1..rows.len()).filter(|cut| starts_line(&rows[*cut]));
        self.y += if self.is_dense { 0.2 } else { 0.5 } * self.em;
        self.draw_shortest(cuts.chain([rows.len()]), |svg, cut| {
            let (first, second) = rows.split_at(cut);
            svg.in_columns(svg.middle(), |svg| draw(svg, first), |svg| draw(svg, second));
        });
    }

    /// Draws with the cut that gives the least height, of those that fit the width if any does.
    fn draw_shortest(&mut self, cuts: impl Iterator<Item = usize>, draw: impl Fn(&mut Svg, usize)) {
        let cost = |cut: &usize| {
            let mut trial = blank_slide(self.em, self.is_dense);
            draw(&mut trial, *cut);
            (trial.is_too_wide(), trial.y as u64)
        };
        let cut = cuts.min_by_key(cost).unwrap_or(0);
        draw(self, cut);
    }

    /// The right edge of the first of two equal columns.
    fn middle(&self) -> f64 {
        (LEFT + RIGHT - self.em) / 2.0
    }

    /// Draws two things side by side. The first ends at `middle`.
    fn in_columns(
        &mut self,
        middle: f64,
        first: impl FnOnce(&mut Svg),
        second: impl FnOnce(&mut Svg),
    ) {
        let ([left, right], top) = (self.x_range, self.y);
        let right_before = std::mem::take(&mut self.right);
        self.x_range = [left, middle];
        first(self);
        // If the first column is too wide, so is the whole.
        let overflow = self.right - middle;
        self.right = right_before.max(right + overflow);
        let bottom = std::mem::replace(&mut self.y, top);
        self.x_range = [middle + self.em, right];
        second(self);
        (self.x_range, self.y) = ([left, right], self.y.max(bottom));
    }
}
