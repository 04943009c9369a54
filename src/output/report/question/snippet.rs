//! The question about a snippet. The snippet is not run.

use super::{BLANK, BLANK_SIZE, add_blank_column, prompt};
use crate::cpython::targets::Target;
use crate::output::report::Column::Prose;
use crate::output::report::rows::Role;
use crate::output::report::snippet::{code_lines, max_lines, max_objects, title};
use crate::output::report::{Card, CardName, Element, ListingLine, Page, Table};
use crate::output::view::{View, ViewKind};
use crate::snippet::interpreter::Snippet;
use crate::text::words::and;
use crate::text::{printable, quote, shorten};

const MAX_INPUTS: usize = 8;

pub fn snippet(snippet: &Snippet, targets: &[Target], view: &View) -> Page<'static> {
    let mut lines = code_lines(&snippet.source, None, max_lines(view), view);
    let mut page = vec![Element::Title(title(snippet, targets, view))];
    if targets.len() > 1 {
        let labels = targets.iter().map(|target| Target::label(&[*target], targets));
        let mut table = Table::of_column(Prose("Target"), labels);
        add_blank_column(&mut table, Prose("Prints"));
        page.extend([Element::Listing(lines), Element::Table(table)]);
        page.push(prompt("what the code prints or raises on each target"));
    } else {
        // One blank stands for the whole output, so the number of lines is not revealed.
        let (gutter, text) = ("prints".into(), BLANK.into());
        lines.push(ListingLine { gutter, text, is_output: true, is_marked: false });
        page.push(Element::Listing(lines));
        let cards = variables(snippet, view);
        if cards.is_empty() {
            page.push(prompt("what the code prints or raises"));
        } else {
            page.push(Element::Names(cards));
            page.push(prompt(
                "what the code prints or raises, and what each name refers to at the end, if anything",
            ));
        }
    }
    if !snippet.inputs.is_empty() {
        let mut inputs: Vec<_> =
            snippet.inputs.iter().take(MAX_INPUTS).map(|it| quote(it)).collect();
        if snippet.inputs.len() > MAX_INPUTS {
            inputs.push("more".into());
        }
        page.insert(page.len() - 1, Element::Text(format!("The user types {}.", and(inputs))));
    }
    page
}

/// One card for each variable, so the page does not reveal which of them share an object.
fn variables(snippet: &Snippet, view: &View) -> Vec<Card> {
    let card = |name: String| Card {
        names: vec![CardName::new(shorten(&printable(&name), 20))],
        text: BLANK.into(),
        size: if view.kind == ViewKind::Maps { BLANK_SIZE.into() } else { String::new() },
        ..Card::new(Role::Padding)
    };
    snippet.variables().into_iter().take(max_objects(view)).map(card).collect()
}
