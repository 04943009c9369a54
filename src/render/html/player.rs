//! A result, and the frames that lead up to it.

use maud::{Markup, PreEscaped, html};

use super::{Html, figures, words};
use crate::report::{Piece, StepView};

impl Html {
    pub(super) fn player(&mut self, result: Markup, frames: &[StepView]) -> Markup {
        // Most parts are the same from frame to frame, so each is stored once and named by number.
        let mut pool: Vec<String> = Vec::new();
        let mut number = |part: Markup| {
            let part = part.into_string();
            let position = pool.iter().position(|known| *known == part).unwrap_or(pool.len());
            if position == pool.len() {
                pool.push(part);
            }
            position.to_string()
        };
        let captions = html! {
            @for (position, frame) in (1..).zip(frames) {
                @let parts: Vec<_> = self.parts(frame).into_iter().map(&mut number).collect();
                div data-parts=(parts.join(" ")) {
                    h3 { "Step " (position) " of " (frames.len()) ": " (words::plain(&frame.title)) }
                    p { (self.words.mark(&frame.detail)) }
                    p.aside { (frame.size) }
                }
            }
        };
        html! {
            div.player {
                div.deck {
                    div.controls {
                        button.back type="button" { "← Back" }
                        button.next type="button" { "Next step →" }
                        button.last type="button" aria-pressed="true" { "Result" }
                    }
                    div.telling aria-live="polite" {}
                }
                div.result { (result) }
                div.stage hidden {
                    (figures::figure("This step", html! {}))
                }
                template.frames { (captions) }
                template.parts { @for part in pool { div { (PreEscaped(part)) } "\n" } }
            }
        }
    }

    fn parts(&mut self, frame: &StepView) -> Vec<Markup> {
        let parts = frame.figure().into_iter().flat_map(|piece| match piece {
            Piece::Map(map) => map.rows.map(|row| figures::row(&row, &mut self.words)).collect(),
            piece => vec![self.piece(piece)],
        });
        parts.collect()
    }
}
