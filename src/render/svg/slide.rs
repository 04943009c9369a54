//! A page as one slide of 16:9, in the largest type at which it fits.

use super::{Font, Svg};
use crate::report::{Page, Piece};

const WIDTH: f64 = 1920.0;
const HEIGHT: f64 = 1080.0;
const SIDE_MARGIN: f64 = 80.0;
const TOP_MARGIN: f64 = 44.0;
/// At 28, small print is 24 px. Only a long snippet needs less.
const TYPE_SIZES: [f64; 7] = [44.0, 40.0, 36.0, 32.0, 28.0, 26.0, 24.0];
/// Code of this many columns is never wrapped.
const CODE_COLUMNS: usize = 60;
/// The least room for a figure beside the code, in sizes of type.
const FIGURE_WIDTH: f64 = 24.0;

/// Sentences are left off from the end if they must be. None if the figures alone don't fit.
pub fn slide(mut page: Page) -> Option<String> {
    loop {
        let fits = |svg: &Svg| svg.y <= HEIGHT - TOP_MARGIN && svg.right <= WIDTH - SIDE_MARGIN;
        if let Some(svg) = TYPE_SIZES.into_iter().map(|em| lay_out(&page, em, 0.0)).find(fits) {
            let spare = HEIGHT - TOP_MARGIN - svg.y;
            return Some(lay_out(&page, svg.em, (spare / 3.0).round()).frame([WIDTH, HEIGHT]));
        }
        page.remove(page.iter().rposition(|piece| matches!(piece, Piece::Text(_)))?);
    }
}

/// `drop` is the room under the title.
fn lay_out(page: &Page, em: f64, drop: f64) -> Svg {
    let (left, right) = (SIDE_MARGIN, WIDTH - SIDE_MARGIN);
    let mut svg = Svg { span: [left, right], em, y: TOP_MARGIN - 20.0, ..Svg::default() };
    let mut pieces = page.iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Title(text) => {
                svg.title(text, Font { size: (1.25 * em).min(52.0), ..Font::BOLD });
                if let Some(subtitle) = pieces.next_if(|next| matches!(next, Piece::Aside(_))) {
                    svg.piece(subtitle);
                }
                svg.y += 0.4 * em + drop;
            }
            // Code stands beside its objects if there is room, and otherwise above them.
            Piece::Listing(lines) => {
                let middle = left + svg.listing_width(lines, CODE_COLUMNS).max(12.0 * em);
                svg.right = svg.right.max(middle);
                let has_room = right - middle >= FIGURE_WIDTH * em;
                let Some(names) =
                    pieces.next_if(|next| has_room && matches!(next, Piece::Names(_)))
                else {
                    svg.piece(piece);
                    continue;
                };
                let top = svg.y;
                svg.span = [left, middle];
                svg.piece(piece);
                let bottom = std::mem::replace(&mut svg.y, top);
                svg.span = [middle + em, right];
                svg.piece(names);
                (svg.span, svg.y) = ([left, right], svg.y.max(bottom));
            }
            piece => svg.piece(piece),
        }
    }
    svg
}
