//! Pages as HTML: a self-contained file, or a fragment for the playground.
//!
//! All text and figures are in the markup. The script only shows, hides and highlights them.

mod diagrams;
mod figures;
mod player;
mod sequence;
mod table;
mod text;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::output::report::{Element, Page, PlaybackFrame};
use crate::output::view::View;
use crate::text::words::disambiguate;
use text::UsedTerms;

const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

#[derive(Default)]
pub struct Html {
    title: Option<String>,
    /// Each panel has a button with its label.
    labels: Vec<String>,
    panels: Vec<Markup>,
    terms: UsedTerms,
}

impl Html {
    pub fn add(&mut self, label: String, page: Page, frames: &[PlaybackFrame]) {
        let panel = self.page(page, frames);
        self.labels.push(label);
        self.panels.push(panel);
    }

    /// Returns the HTML, with `overview` above the panels.
    pub fn finish(mut self, overview: Page, view: &View) -> String {
        let first_title = self.title.take();
        let overview = self.page(overview, &[]);
        let answer = html! {
            section { (overview) }
            @if self.panels.len() > 1 {
                div.switch role="group" aria-label="Choose what to show" {
                    @for (position, label) in disambiguate(&self.labels).iter().enumerate() {
                        button type="button" aria-pressed=(position == 0) { (text::plain(label)) }
                    }
                }
            }
            @for (position, panel) in self.panels.iter().enumerate() {
                section.panel hidden[position > 0] { (panel) }
            }
            (self.terms.definitions())
        };
        if view.is_embedded {
            return answer.into_string();
        }
        let title = self.title.or(first_title).unwrap_or_else(|| "pystr-inspect".into());
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(include_str!("picture.css"))) }
                }
                body {
                    main tabindex="-1" { h1.visually-hidden { "pystr-inspect" } div.answer { (answer) } }
                    footer #explanation aria-live="polite" {}
                    script { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        document.into_string() + "\n"
    }

    fn page(&mut self, mut page: Page, frames: &[PlaybackFrame]) -> Markup {
        let title = matches!(page.first(), Some(Element::Title(_))).then(|| page.remove(0));
        let title = title.map(|title| self.element(title));
        let result = html! { @for element in page { (self.element(element)) "\n" } };
        html! {
            (title.unwrap_or_default())
            @if frames.is_empty() { (result) } @else { (self.player(result, frames)) }
        }
    }

    fn element(&mut self, element: Element) -> Markup {
        if let Element::Title(title) = &element {
            self.title.get_or_insert_with(|| title.clone());
        }
        let terms = &mut self.terms;
        html! {
            @match element {
                Element::Title(text) => h2 { (terms.mark(&text)) },
                Element::Heading(text) => h3 { (terms.mark(&text)) },
                Element::Text(text) => p { (terms.mark(&text)) },
                Element::Alert(text) => p.alert { (text::plain(&text)) },
                Element::Aside(text) | Element::Legend(text) => p.aside { (terms.mark(&text)) },
                Element::Hint(_) => {},
                Element::Code(code) => pre.to-copy { code { (text::plain(&code)) } },
                Element::Steps { first, items } => ol start=[(first > 1).then_some(first)] {
                    @for (title, text) in items { li { b { (text::plain(&title)) } " " (terms.mark(&text)) } }
                },
                Element::Table(table) => (table::table(&table, terms)),
                Element::BoxRow(box_row) => (figures::box_row(&box_row, terms)),
                Element::Listing(lines) => (figures::listing(&lines)),
                Element::Names(cards) => (figures::names(&cards, terms)),
                Element::ScaleDiagram(diagram) => (diagrams::scale_diagram(&diagram, terms)),
                Element::NestedStructs(nestings) => (diagrams::nested_structs(&nestings, terms)),
                Element::Flowchart(chart) => (diagrams::flowchart(&chart)),
                Element::BlockGrid(grid) => (diagrams::block_grid(&grid)),
                Element::Map(map) => (figures::map(&map.rows.collect::<Vec<_>>(), terms)),
            }
        }
    }
}
