//! The question about several strings, or about one string on several targets.

use super::string::outline;
use super::{GivenString, add_blank_column, prompt};
use crate::cpython::Step;
use crate::cpython::targets::Target;
use crate::output::report::Column::{Name, Number, Prose};
use crate::output::report::comparison::MAX_BOX_ROWS;
use crate::output::report::{Element, Page, Table};
use crate::output::view::View;
use crate::text::words::{count, disambiguate};

/// One string on one target. Equal cases are not merged, since that would reveal an answer.
struct Case<'a> {
    given: &'a GivenString,
    string: &'a str,
    target: String,
}

pub fn comparison(strings: &[GivenString], targets: &[Target], view: &View) -> Page<'static> {
    let Some(first) = strings.first() else { return Vec::new() };
    let labels = disambiguate(&strings.iter().map(|it| it.label.clone()).collect::<Vec<_>>());
    let mut cases = Vec::new();
    for (given, string) in strings.iter().zip(&labels) {
        for target in targets {
            cases.push(Case { given, string, target: Target::label(&[*target], targets) });
        }
    }
    let title = match strings.len() {
        1 => first.title(targets, view),
        several => first.title_of(&count(several, "string"), targets, view),
    };
    let mut page = vec![Element::Title(title)];
    let is_interned = first.steps.contains(&Step::Intern) && !view.is_brief();

    if (view.is_brief() || view.is_slide()) && cases.len() <= MAX_BOX_ROWS {
        page.extend(cases.iter().map(|case| {
            let subject = match targets.len() {
                1 => case.string.into(),
                _ => format!("{} on {}", case.string, case.target),
            };
            outline(subject, &case.given.data_after)
        }));
    } else {
        let mut table = Table { rows: vec![Vec::new(); cases.len()], ..Table::default() };
        if strings.len() > 1 {
            table.add_column(Name("String"), cases.iter().map(|case| case.string.into()));
        }
        if targets.len() > 1 {
            table.add_column(Prose("Target"), cases.iter().map(|case| case.target.clone()));
        }
        table.label_columns = table.columns.len();
        let columns: &[&str] = if view.is_brief() {
            &["Header", "Bytes each", "Total"]
        } else {
            &["Header", "Kind", "getsizeof", "Allocated"]
        };
        columns.iter().for_each(|title| add_blank_column(&mut table, Number(title)));
        page.push(Element::Table(table));
    }
    page.push(prompt(if is_interned {
        "what belongs in each blank, and whether each string is mortal or immortal"
    } else {
        "what belongs in each blank"
    }));
    page
}
