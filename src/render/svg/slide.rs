//! A page as one slide of 16:9, in the largest type at which it fits.

use super::{Font, Svg};
use crate::report::{Page, Piece};

const SIZE: [f64; 2] = [1920.0, 1080.0];
const MARGIN: [f64; 2] = [80.0, 44.0];
/// At the last of these, small print is 24 px.
const TYPE_SIZES: [f64; 5] = [44.0, 40.0, 36.0, 32.0, 28.0];

/// Sentences are left off from the end if they must be. None if the figures alone don't fit.
pub fn slide(mut page: Page) -> Option<String> {
    loop {
        let fits = |svg: &Svg| svg.y <= SIZE[1] - MARGIN[1] && svg.right <= SIZE[0] - MARGIN[0];
        if let Some(svg) = TYPE_SIZES.into_iter().map(|em| lay_out(&page, em, 0.0)).find(fits) {
            let spare = SIZE[1] - MARGIN[1] - svg.y;
            return Some(lay_out(&page, svg.em, (spare / 3.0).round()).frame(SIZE));
        }
        page.remove(page.iter().rposition(|piece| matches!(piece, Piece::Text(_)))?);
    }
}

/// `drop` is the room under the title.
fn lay_out(page: &Page, em: f64, drop: f64) -> Svg {
    let span @ [left, right] = [MARGIN[0], SIZE[0] - MARGIN[0]];
    let mut svg = Svg { span, em, y: MARGIN[1] - 20.0, ..Svg::default() };
    let mut pieces = page.iter().peekable();
    while let Some(piece) = pieces.next() {
        let is_names = |next: &&Piece| matches!(next, Piece::Names(_));
        match piece {
            Piece::Title(text) => {
                svg.title(text, Font { size: (1.25 * em).min(52.0), ..Font::BOLD });
                svg.y += 0.4 * em + drop;
            }
            // Code stands beside its objects.
            Piece::Listing(_) if pieces.peek().is_some_and(is_names) => {
                let (top, middle) = (svg.y, left + 0.52 * (right - left));
                svg.span = [left, middle];
                svg.piece(piece);
                let bottom = std::mem::replace(&mut svg.y, top);
                svg.span = [middle + 1.5 * em, right];
                pieces.next().into_iter().for_each(|names| svg.piece(names));
                (svg.span, svg.y) = (span, svg.y.max(bottom));
            }
            piece => svg.piece(piece),
        }
    }
    svg
}
