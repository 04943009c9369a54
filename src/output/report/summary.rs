//! The memory report for many strings.

use super::Column::{Name, Number, Prose};
use super::{Element, Page, Table, notes};
use crate::cpython::targets::Target;
use crate::output::report::rows::Role;
use crate::summary::{Bill, Parts};
use crate::text::describe;
use crate::text::words::{amount, commas, count, sum};

/// The full report for the default target, or else for the first one. With several targets, a table
/// of their totals comes first.
pub fn summary(bills: &[(Target, Bill)]) -> Page<'static> {
    let targets: Vec<_> = bills.iter().map(|(target, _)| *target).collect();
    let for_default_target = bills.iter().find(|(target, _)| *target == Target::default());
    let Some((target, bill)) = for_default_target.or(bills.first()) else { return Vec::new() };
    let strings = count(bill.strings, "string");
    let mut page = match bills {
        [_] => vec![Element::Title(format!("{strings} on {target}"))],
        _ => vec![
            Element::Title(format!("{strings} on {} of CPython", count(bills.len(), "build"))),
            Element::Table(totals(bills)),
            Element::Heading(format!("In detail, on {target}")),
        ],
    };
    let about = if bill.allocated_is_estimate { "about " } else { "" };
    let [strings, pointers, all] = sum(bill.allocated, bill.pointers);
    page.push(Element::Text(format!(
        "They use {about}{strings}, and a list's pointers to them use {pointers}. The total is {all}."
    )));
    page.push(Element::Text(format!(
        "sys.getsizeof adds up to {}.",
        count(bill.getsizeof, "byte")
    )));
    if bill.singletons > 0 {
        let singletons = count(bill.singletons, "singleton");
        page.push(Element::Text(format!(
            "That sum includes {singletons}, although a singleton needs only a pointer."
        )));
    }
    if bill.strings > 0 {
        page.extend(
            [breakdown(bill, true), duplicates(bill, target), what_ifs(bill)].into_iter().flatten(),
        );
    }
    page.extend(notes::unverified_layouts(&targets));
    page
}

/// The tables of memory use by part, by class and by widest character.
pub fn breakdown(bill: &Bill, has_line_numbers: bool) -> Page<'static> {
    let share = |bytes: u64| format!("{:.1}%", 100.0 * bytes as f64 / bill.allocated.max(1) as f64);
    let parts = labelled_parts(&bill.parts);
    let rows = parts.map(|(name, _, bytes)| [name.into(), amount(bytes), share(bytes)]);
    let bars = parts.map(|(_, role, bytes)| vec![(role, bytes)]).into();
    let parts =
        Table::new([Prose("Part"), Number("Allocated"), Number("Share")], rows).with_bars(bars);

    let kinds = bill.kinds.iter().filter(|kind| kind.strings > 0).map(|kind| {
        [
            kind.name.into(),
            kind.kind.to_string(),
            commas(kind.strings),
            amount(kind.allocated),
            share(kind.allocated),
        ]
    });
    let columns =
        [Name("Class"), Number("Kind"), Number("Strings"), Number("Allocated"), Number("Share")];
    let mut page = vec![Element::Table(parts), Element::Table(Table::new(columns, kinds))];

    if !bill.culprits.is_empty() {
        let rows = bill.culprits.iter().map(|character| {
            [
                describe(character.code_point),
                commas(character.strings),
                amount(character.widening),
                amount(character.headers),
            ]
        });
        let mut table = Table::new(
            [Name("Widest"), Number("Strings"), Number("Widening"), Number("Longer headers")],
            rows,
        );
        if has_line_numbers {
            table.add_column(
                Number("First on line"),
                bill.culprits.iter().map(|it| it.line.to_string()),
            );
        }
        page.push(Element::Heading(
            "The characters that add the most memory, compared with ASCII".into(),
        ));
        page.push(Element::Table(table));
    }
    page
}

pub fn duplicates(bill: &Bill, target: &Target) -> Page<'static> {
    let mut page = Vec::new();
    if let Some(sharing) = &bill.sharing {
        page.push(Element::Heading(format!("Duplicates: {} distinct", commas(sharing.distinct))));
        page.push(Element::Text(format!(
            "The copies use {}. An intern table for every string needs {}, so interning them all {}.",
            amount(sharing.duplicated),
            amount(sharing.intern_table),
            saving_in_words(sharing.net_saving),
        )));
        if target.rules.interning_immortalises {
            page.push(Element::Text(
                "On this build an interned string is never freed, so intern only what you keep."
                    .into(),
            ));
        }
        if !sharing.repeats.is_empty() {
            let rows = sharing.repeats.iter().map(|repeat| {
                [commas(repeat.count), amount(repeat.wasted), repeat.preview.clone()]
            });
            page.push(Element::Table(Table::new(
                [Number("Times"), Number("Wasted"), Name("String")],
                rows,
            )));
        }
    }
    page
}

fn what_ifs(bill: &Bill) -> Page<'static> {
    let rows = bill.what_ifs.iter().map(|what_if| {
        [what_if.change.clone(), amount(what_if.allocated), saving_in_words(what_if.saving)]
    });
    vec![
        Element::Heading("What would save memory, and what would cost more".into()),
        Element::Table(Table::new([Prose("What if"), Number("Allocated"), Name("Effect")], rows)),
    ]
}

/// A row for each distinct total.
fn totals(bills: &[(Target, Bill)]) -> Table {
    let sums = |(target, bill): &(Target, Bill)| {
        (bill.getsizeof, bill.allocated, target.rules.free_threaded)
    };
    let is_first = |(position, this): &(usize, &(Target, Bill))| {
        bills[..*position].iter().all(|earlier| sums(earlier) != sums(this))
    };
    let distinct: Vec<_> =
        bills.iter().enumerate().filter(is_first).map(|(_, this)| this).collect();
    let all: Vec<_> = bills.iter().map(|(target, _)| *target).collect();
    let rows = distinct.iter().map(|this @ (_, bill)| {
        let same_totals = bills.iter().filter(|other| sums(other) == sums(this));
        let same_totals: Vec<_> = same_totals.map(|(target, _)| *target).collect();
        [
            Target::label(&same_totals, &all),
            amount(bill.getsizeof),
            amount(bill.allocated),
            amount(bill.pointers),
        ]
    });
    let bars = distinct
        .iter()
        .map(|(_, bill)| labelled_parts(&bill.parts).map(|(_, role, bytes)| (role, bytes)).into());
    let columns = [Prose("Target"), Number("getsizeof"), Number("Allocated"), Number("Pointers")];
    let key = [(Role::Object, "headers"), (Role::Data, "data"), (Role::Padding, "rounding")];
    Table::new(columns, rows).with_bars(bars.collect()).with_key(&key)
}

fn labelled_parts(parts: &Parts) -> [(&'static str, Role, u64); 5] {
    [
        ("Headers", Role::Object, parts.headers),
        ("Text, at 1 byte a character", Role::Data, parts.text),
        ("Widening", Role::Data, parts.widening),
        ("Terminators", Role::Data, parts.terminators),
        ("Allocator rounding", Role::Padding, parts.rounding),
    ]
}

fn saving_in_words(saving: i64) -> String {
    match saving {
        0 => "changes nothing".into(),
        1.. => format!("saves {}", amount(saving.unsigned_abs())),
        _ => format!("costs {} more", amount(saving.unsigned_abs())),
    }
}
