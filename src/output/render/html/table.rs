//! A table. On a phone, one with bars becomes a card for each row.

use maud::{Markup, html};

use super::text::{UsedTerms, plain};
use crate::output::render::theme::role_style;
use crate::output::report::{Column, Table};

pub fn table(table: &Table, terms: &mut UsedTerms) -> Markup {
    html! {
        table.with-bars[!table.bars.is_empty()] {
            tr.titles {
                @for column in &table.columns { th.number[column.is_number()] { (terms.mark(column.title())) } }
                @if !table.bars.is_empty() { th { "To scale" } }
            }
            @for (position, row) in table.rows.iter().enumerate() {
                tr {
                    @for (column, cell) in table.columns.iter().zip(row) {
                        td.number[column.is_number()].prose[matches!(column, Column::Prose(_))]
                            data-title=(column.title()) { (terms.mark(cell)) }
                    }
                    @if let Some(bar) = table.bars.get(position) {
                        td.bar {
                            @for (role, share) in bar {
                                span.part.(role_style(*role).class) style=(format!("width:{:.2}%", 100.0 * share)) {}
                            }
                        }
                    }
                }
                "\n"
            }
        }
        @if !table.key.is_empty() {
            p.aside.key { @for (role, name) in &table.key { span.part.(role_style(*role).class) {} (plain(name)) } }
        }
    }
}
