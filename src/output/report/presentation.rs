//! Adapts any page for teaching: a custom title, blanks in place of the answers, or a slide.

use super::diagrams::Unit;
use super::{BoxRow, Card, CardName, Element, LabelledBox, ListingLine, Map, Page, Table};
use crate::output::report::rows::{Cells, Role, Row};
use crate::output::view::View;

const BLANK: &str = "?";
const SENTENCES_ON_A_SLIDE: usize = 2;

/// Applies the view's options to a page. Only the document's first page gets the custom title.
pub fn adapt<'a>(mut page: Page<'a>, view: &View, is_first: bool) -> Page<'a> {
    if view.is_question {
        page = page.into_iter().filter_map(as_question).collect();
        if !page.is_empty() {
            page.push(Element::Text("Predict what belongs in each blank.".into()));
        }
    }
    if view.is_slide() {
        page = as_slide(page);
    }
    if let Some(title) = &view.title
        && is_first
        && let Some(Element::Title(own)) = page.first_mut()
    {
        // The original title names the string and the target, so it stays as a subtitle.
        let own = std::mem::replace(own, title.into());
        page.insert(1, Element::Aside(own));
    }
    page
}

/// Replaces a figure's values with blanks. Sentences are removed, because they reveal the answer.
fn as_question(element: Element<'_>) -> Option<Element<'_>> {
    Some(match element {
        Element::Title(_) => element,
        Element::Listing(mut lines) => {
            // How many lines are printed is part of the answer too.
            lines.retain(|line| !line.is_output);
            let gutter = "out".into();
            let text = BLANK.into();
            lines.push(ListingLine { gutter, text, is_output: true, is_marked: false });
            Element::Listing(lines)
        }
        Element::Names(cards) => {
            let mut names: Vec<_> = cards.into_iter().flat_map(|card| card.names).collect();
            // Sort the names, because the order of the cards reveals which names share an object.
            names.sort_by(|a, b| a.text.cmp(&b.text));
            let blank = |name: CardName| Card {
                names: vec![CardName::new(name.text)],
                text: BLANK.into(),
                ..Card::new(Role::Padding)
            };
            Element::Names(names.into_iter().map(blank).collect())
        }
        // Any other row of boxes illustrates a reason, which would reveal the answer.
        Element::BoxRow(box_row) if box_row.is_memory => Element::BoxRow(BoxRow {
            size: box_row.size.map(|_| format!("{BLANK} bytes")),
            header: box_row
                .header
                .map(|header| LabelledBox { bytes: format!("{BLANK} bytes"), ..blank_box(header) }),
            tiles: box_row
                .tiles
                .into_iter()
                .filter(|it| it.role != Role::Cache)
                .map(blank_box)
                .collect(),
            ..box_row
        }),
        Element::NestedStructs(mut nestings) => {
            for layer in nestings.iter_mut().flat_map(|nesting| &mut nesting.layers) {
                layer.size = format!("{BLANK} bytes");
                layer.followed_by = None;
                layer.is_marked = false;
            }
            Element::NestedStructs(nestings)
        }
        Element::Flowchart(mut chart) => {
            for node in &mut chart.nodes {
                (node.is_reached, node.is_here) = (false, false);
                node.branch.iter_mut().for_each(|branch| branch.is_taken = false);
            }
            Element::Flowchart(chart)
        }
        // The bits are the answer. The widths of the bit-fields do not reveal it.
        Element::ScaleDiagram(mut diagram) if diagram.unit == Unit::Bit => {
            for segment in diagram.rows.iter_mut().flat_map(|row| &mut row.segments) {
                segment.cells.fill("_".into());
                segment.note.clear();
            }
            Element::ScaleDiagram(diagram)
        }
        Element::Table(table) => Element::Table(blank_table(table)),
        Element::Map(map) => Element::Map(Map { rows: Box::new(map.rows.map(blank_row)), ..map }),
        _ => return None,
    })
}

fn blank_box(item: LabelledBox) -> LabelledBox {
    LabelledBox {
        bytes: BLANK.into(),
        note: String::new(),
        footer: item.footer.map(|_| BLANK.into()),
        ..item
    }
}

fn blank_table(mut table: Table) -> Table {
    for row in &mut table.rows {
        row[table.naming..].fill(BLANK.into());
    }

    Table { bars: Vec::new(), key: Vec::new(), ..table }
}

fn blank_row(mut row: Row) -> Row {
    match &mut row.cells {
        Cells::Bytes(bytes) => bytes.iter_mut().for_each(|byte| byte.digits = "__".into()),
        Cells::Bits(bits) => {
            bits.pattern = bits.pattern.replace(['0', '1'], "_");
            bits.digits = bits.digits.replace(['0', '1'], "_");
        }
        Cells::Folded => {}
    }
    (row.value, row.phrase, row.point) = (String::new(), BLANK.into(), None);
    row
}

/// Keeps the figures, any exception and the first sentences. Removes asides and hints.
fn as_slide(mut page: Page<'_>) -> Page<'_> {
    // A page with several tables, such as a memory report, keeps only the first.
    let mut tables = (0..page.len()).filter(|at| matches!(page[*at], Element::Table(_)));
    if let (Some(first), Some(_)) = (tables.next(), tables.next()) {
        page.truncate(first + 1);
    }
    let mut sentences = 0;
    page.retain(|element| match element {
        Element::Text(_) | Element::Alert(_) => {
            sentences += 1;
            sentences <= SENTENCES_ON_A_SLIDE
        }
        Element::Aside(_) | Element::Legend(_) | Element::Hint(_) => false,
        _ => true,
    });
    page
}
