//! Maps, rows of boxes and snippets. A figure is one tab stop, and the arrow keys move within it.
//!
//! `data-is` lists the keys of a part. `data-lights` lists the keys of the parts that are
//! highlighted when the user points at it.

use maud::{Markup, html};

use super::text::{UsedTerms, plain};
use crate::cpython::memory::BlockName;
use crate::output::render::bidi::isolated;
use crate::output::render::theme::role_style;
use crate::output::report::rows::{Cells, Role, Row};
use crate::output::report::{BoxRow, Card, LabelledBox, ListingLine};

pub fn figure(name: &str, parts: Markup) -> Markup {
    html! {
        div.figure tabindex="0" role="group" aria-label={ (name) ". The arrow keys move within it." } { (parts) }
    }
}

pub fn map(rows: &[Row], terms: &mut UsedTerms) -> Markup {
    let characters = rows.iter().filter(|row| row.role == Role::Data && !row.value.is_empty());
    let parts = html! {
        div.characters {
            @for each in characters {
                @match each.index {
                    Some(index) => span.character data-is={ "index-" (index) } data-lights={ "index-" (index) }
                        data-explain=(explanation(each)) { (plain(&each.value)) },
                    None => span { "…" },
                }
            }
        }
        @for each in rows { (row(each, terms)) "\n" }
    };
    figure("The map", parts)
}

pub fn row(row: &Row, terms: &mut UsedTerms) -> Markup {
    let id_of = |(block, offset): (BlockName, usize)| format!("{}-{offset}", block.as_str());
    let here = id_of((row.block, row.offset));
    let index = row.index.map(|it| format!("index-{it}"));
    let (keys, highlighted_keys) = match (&row.cells, row.points_to.map(id_of)) {
        (Cells::Bits(_), _) => ("bits".into(), "state".into()),
        (Cells::Bytes(_), None) if row.role == Role::State => ("state".into(), "bits".into()),
        (_, Some(there)) => (format!("to-{there}"), there),
        _ => {
            let index = index.unwrap_or_default();
            (format!("{here} {index}"), format!("to-{here} {index}"))
        }
    };
    html! {
        @if let Some(heading) = &row.heading { p.part-name { (terms.mark(&heading.text())) } }
        div.row.(role_style(row.role).class).marked[row.is_marked] data-is=(keys.trim()) data-lights=(highlighted_keys.trim())
            data-explain=(explanation(row)) data-term=[terms.define(row.term)] {
            span.offset { @if row.is_marked { "▸ " } (row.shown_offset()) }
            span.cells {
                @match &row.cells {
                    Cells::Bytes(bytes) => @for byte in bytes { span.byte { (byte.digits) } },
                    Cells::Bits(bits) => span.bits { (bits.pattern) },
                    Cells::Folded => "…",
                }
            }
            span.label { (row.label) }
            span.phrase { (terms.mark(&row.phrase)) }
        }
    }
}

fn explanation(row: &Row) -> String {
    isolated(&row.explanation())
}

pub fn box_row(box_row: &BoxRow, terms: &mut UsedTerms) -> Markup {
    let parts = html! {
        @if let Some(header) = &box_row.header {
            div.header.object data-explain=(header.size_in_words()) data-term=[term(header, terms)] {
                b { (header.label) ", " (header.bytes) } " " span { (terms.mark(&header.note)) }
            }
        }
        (boxes(&box_row.tiles, |item| if box_row.is_memory { term(item, terms) } else { None }))
    };
    html! {
        @if !box_row.subject.is_empty() { p.caption { (plain(&box_row.caption())) } }
        (figure(if box_row.is_memory { "The string in memory" } else { &box_row.subject }, parts))
    }
}

fn boxes(boxes: &[LabelledBox], mut term: impl FnMut(&LabelledBox) -> Option<String>) -> Markup {
    html! {
        div.tiles {
            @for item in boxes {
                div.tile.(role_style(item.role).class) data-explain=(isolated(&item.note)) data-term=[term(item)] {
                    span.box-label.word[item.label.is_ascii() && item.label.len() > 1] { (plain(&item.label)) }
                    span.bytes { (plain(&item.bytes)) }
                    @if let Some(footer) = &item.footer { span.box-label { (plain(footer)) } }
                }
            }
        }
    }
}

fn term(item: &LabelledBox, terms: &mut UsedTerms) -> Option<String> {
    terms.define(match item.role {
        Role::Object => "header",
        Role::Terminator => "terminator",
        Role::Cache => "cache",
        _ => "code point",
    })
}

pub fn listing(lines: &[ListingLine]) -> Markup {
    html! {
        div.listing {
            @for line in lines {
                div.output[line.is_output].marked[line.is_marked] {
                    span { @if line.is_marked { "▸ " } (line.gutter) } code { (plain(&line.text)) }
                }
            }
        }
    }
}

pub fn names(cards: &[Card], terms: &mut UsedTerms) -> Markup {
    html! {
        ul.names {
            @for card in cards {
                li {
                    div.tags {
                        @for name in &card.names {
                            code.assigned[name.is_assigned] {
                                @if name.is_assigned { mark { "assigned" } " " }
                                (plain(&name.text))
                            }
                            " "
                        }
                    }
                    span.arrow.none[card.names.is_empty()] role="img" aria-label="refers to" {}
                    div.card.(role_style(card.role).class).changed[card.is_changed] {
                        code { (plain(&card.text)) } " " b { (card.size) } " " @if card.is_changed { mark { "changed" } " " } p.aside { (terms.mark(&card.origin)) }
                        @if !card.tiles.is_empty() { (boxes(&card.tiles, |_| None)) }
                    }
                }
            }
        }
    }
}
