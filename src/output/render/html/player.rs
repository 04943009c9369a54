//! The interactive player: a result, and the steps that produce it.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::{Html, figures, text};
use crate::output::report::{Element, PlaybackFrame};

impl Html {
    pub(super) fn player(&mut self, result: Markup, steps: &[PlaybackFrame]) -> Markup {
        // Most parts are the same from step to step, so each is stored once, with an id.
        let mut part_ids: HashMap<String, usize> = HashMap::new();
        let mut id_of = |part: Markup| {
            let next = part_ids.len();
            part_ids.entry(part.into_string()).or_insert(next).to_string()
        };
        let captions = html! {
            @for (position, step) in (1..).zip(steps) {
                @let parts: Vec<_> = self.parts(step).into_iter().map(&mut id_of).collect();
                div data-parts=(parts.join(" ")) {
                    h3 { "Step " (position) " of " (steps.len()) ": " (text::plain(&step.title)) }
                    p { (self.terms.mark(&step.detail)) }
                    p.aside { (step.size) @if let Some(stage) = &step.stage { " " (stage) } }
                }
            }
        };
        let mut distinct_parts = Vec::from_iter(part_ids);
        distinct_parts.sort_unstable_by_key(|(_, id)| *id);
        html! {
            div.player {
                div.deck {
                    div.controls {
                        button.back type="button" { "← Back" }
                        button.next type="button" { "Next step →" }
                        button.last type="button" aria-pressed="true" { "Result" }
                        input.slider type="range" min="0" max=(steps.len()) value=(steps.len())
                            aria-label="Step" aria-valuetext="Result" autocomplete="off";
                    }
                    div.telling aria-live="polite" {}
                }
                div.result { (result) }
                div.stage hidden {
                    (figures::figure("This step", html! {}))
                }
                template.frames { (captions) }
                template.parts { @for (part, _) in distinct_parts { div { (PreEscaped(part)) } "\n" } }
            }
        }
    }

    fn parts(&mut self, step: &PlaybackFrame) -> Vec<Markup> {
        let parts = step.figure().into_iter().flat_map(|element| match element {
            Element::Map(map) => map.rows.map(|row| figures::row(&row, &mut self.terms)).collect(),
            element => vec![self.element(element)],
        });
        parts.collect()
    }
}
