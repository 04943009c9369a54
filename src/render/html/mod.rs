//! Pages as one HTML file that needs nothing else. Its script only shows and hides.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::theme::{ROLES, look};
use crate::annotate::{Cells, Role, Row};
use crate::memory::BlockName;
use crate::report::{Column, Frame, Page, Piece, Table};

const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

#[derive(Default)]
pub struct Html {
    title: Option<String>,
    /// Each with the label of the button that shows it.
    panels: Vec<(String, Markup)>,
}

impl Html {
    pub fn add(&mut self, label: String, page: Page, frames: &[Frame]) {
        let panel = self.pieces(page, frames);
        self.panels.push((label, panel));
    }

    /// The file, with `overview` above the panels.
    pub fn finish(mut self, overview: Page, _view: crate::view::View) -> String {
        let first_title = self.title.take();
        let overview = self.pieces(overview, &[]);
        let colours =
            ROLES.map(look).map(|look| format!(".{}{{--hue:{}}}", look.class, look.hue)).concat();
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (self.title.or(first_title).unwrap_or_default()) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(colours)) }
                }
                body {
                    main {
                        (overview)
                        @if self.panels.len() > 1 {
                            nav aria-label="Choose a map" {
                                @for (position, (label, _)) in self.panels.iter().enumerate() {
                                    button type="button" aria-pressed=(position == 0) {
                                        (label)
                                    }
                                }
                            }
                        }
                        @for (position, (_, panel)) in self.panels.iter().enumerate() {
                            section.panel hidden[position > 0] { (panel) }
                        }
                    }
                    @if !self.panels.is_empty() {
                        footer #explanation aria-live="polite" {
                            "Point at a byte, a field or a character, or tab to it."
                        }
                    }
                    script { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        document.into_string() + "\n"
    }

    fn pieces(&mut self, page: Page, frames: &[Frame]) -> Markup {
        let has_map = page.iter().any(|piece| matches!(piece, Piece::Map(_)));
        if let Some(Piece::Title(title)) = page.first() {
            self.title.get_or_insert_with(|| title.clone());
        }
        html! {
            @for piece in page {
                @match piece {
                    Piece::Title(text) => h1 { (text) },
                    Piece::Heading(text) => h2 { (text) },
                    Piece::Text(text) => p { (text) },
                    Piece::Alert(text) => p.alert { (text) },
                    Piece::Aside(text) => p.aside { (text) },
                    Piece::Hint(_) => {},
                    Piece::List(items) => ol {
                        @for (title, text) in items { li { b { (title) } " " (text) } }
                    },
                    Piece::Strip(_) => {},
                    Piece::Table(each) => (table(&each)),
                    Piece::Listing(lines) => pre { @for line in lines { (line.gutter) " " (line.text) "\n" } },
                    Piece::Names(cards) => ul { @for card in cards { li { (card.names.join(", ")) " → " (card.text) ", " (card.size) ", " (card.origin) } } },
                    Piece::Map(map) => (player(&map.rows.collect::<Vec<_>>(), frames)),
                }
                "\n"
            }
            @if !has_map && !frames.is_empty() { (player(&[], frames)) }
        }
    }
}

/// The finished map, and the frames that lead up to it.
fn player(rows: &[Row], frames: &[Frame]) -> Markup {
    // Most rows are the same from frame to frame, so each is stored once and named by number.
    let mut pool: Vec<String> = Vec::new();
    let mut number = |each: &Row| {
        let markup = row(each).into_string();
        let position = pool.iter().position(|known| *known == markup).unwrap_or(pool.len());
        pool.extend((position == pool.len()).then_some(markup));
        position.to_string()
    };
    let numbers: Vec<String> = frames
        .iter()
        .map(|frame| frame.rows.iter().map(&mut number).collect::<Vec<_>>().join(" "))
        .collect();
    html! {
        div.characters {
            @for each in rows.iter().filter(|row| row.role == Role::Data) {
                @match each.index {
                    Some(index) if !each.value.is_empty() => {
                        bdi.character tabindex="0" dir="ltr" data-index=(index)
                            data-explain=(explanation(each)) { (each.value) }
                    },
                    Some(_) => {},
                    None => span { "…" },
                }
            }
        }
        @if !frames.is_empty() {
            div.controls {
                button.back type="button" { "← Back" }
                button.next type="button" { "Next →" }
                button.last type="button" { "Result" }
                p.caption aria-live="polite" {
                    b { "The result." } " Press Next or → to watch it being built."
                }
            }
            template.rows { @for markup in pool { (PreEscaped(markup)) "\n" } }
            template.frames {
                @for (position, (frame, numbers)) in frames.iter().zip(numbers).enumerate() {
                    p data-rows=(numbers) {
                        b {
                            "Step " (position + 1) " of " (frames.len()) ": "
                            (frame.title) "."
                        }
                        " " (frame.detail)
                    }
                }
            }
        }
        div.map { @for each in rows { (row(each)) "\n" } }
    }
}

fn row(row: &Row) -> Markup {
    let place = |(block, offset): (BlockName, usize)| format!("{} {offset}", block.as_str());
    html! {
        div {
            @if let Some(heading) = &row.heading { h3 { (heading) } }
            div.row.(look(row.role).class).marked[row.is_marked]
                data-place=(place((row.block, row.offset))) data-index=[row.index]
                data-leads=[row.leads_to.map(place)] data-explain=(explanation(row)) {
                span.offset { @if row.is_marked { "▸ " } (row.shown_offset()) }
                span.cells {
                    @match &row.cells {
                        Cells::Bytes(bytes) => @for byte in bytes {
                            span.byte tabindex="0" { (byte.digits) }
                        },
                        Cells::Bits(bits) => span.bits { (bits.pattern) },
                        Cells::Folded => "…",
                    }
                }
                span.label tabindex="0" { (row.label) }
                bdi.phrase dir="ltr" { (row.phrase) }
            }
        }
    }
}

fn explanation(row: &Row) -> String {
    let place = format!("Offset {} of the {} block", row.offset, row.block.as_str());
    let sentences = [
        format!("{} {}: {}", row.c_type, row.label, row.phrase),
        row.name().unwrap_or_default(),
        place,
    ];
    let sentences =
        sentences.iter().map(|sentence| sentence.trim()).filter(|sentence| !sentence.is_empty());
    sentences.collect::<Vec<_>>().join(" · ")
}

fn table(table: &Table) -> Markup {
    html! {
        div.scrolls {
            table {
                tr {
                    @for column in &table.columns {
                        th.number[column.is_number()] { (column.title()) }
                    }
                    @if !table.bars.is_empty() { th { "To scale" } }
                }
                @for (position, row) in table.rows.iter().enumerate() {
                    tr {
                        @for (column, cell) in table.columns.iter().zip(row) {
                            @let is_prose = matches!(column, Column::Prose(_));
                            td.number[column.is_number()].prose[is_prose] { (cell) }
                        }
                        @if let Some(bar) = table.bars.get(position) {
                            td.bar {
                                @for (role, share) in bar {
                                    @let width = format!("width:{:.2}%", 100.0 * share);
                                    span.part.(look(*role).class) style=(width) {}
                                }
                            }
                        }
                    }
                    "\n"
                }
            }
        }
        @if !table.key.is_empty() {
            p.aside.key {
                @for (role, name) in &table.key { span.part.(look(*role).class) {} (name) }
            }
        }
    }
}
