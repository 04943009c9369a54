//! The memory report for the strings of a running program: their paths, the advice, and the changes
//! between two audits.

use std::cmp::Reverse;

use super::Column::{Name, Number, Prose};
use super::{Element, Page, Table, notes, summary};
use crate::cpython::targets::Target;
use crate::summary::audit::{Advice, AuditReport, Growth, Malformed, Remedy, Skipped, Unseen};
use crate::text::words::{amount, commas, count};
use crate::text::{printable, shorten};

/// The maximum number of rows in a table, and of entries in the advice.
const MAX_ROWS: usize = 8;
/// The maximum number of skipped types that are listed. Each needs a paragraph.
const MAX_SKIPPED: usize = 4;

pub fn audit(audit: &AuditReport, target: Target) -> Page<'static> {
    let bill = &audit.bill;
    let mut page = vec![
        Element::Title(format!("{} on {target}", count(bill.strings, "string"))),
        Element::Text(total(audit)),
    ];
    page.extend(share_of_process(audit).map(Element::Text));
    page.extend(immortals(audit, target).map(Element::Text));
    page.extend(malformed(&audit.malformed));
    if bill.strings > 0 {
        page.extend(largest_paths(audit));
    }
    page.extend(unseen(&audit.unseen));
    if !audit.skipped.is_empty() {
        page.push(Element::Heading("Objects that were skipped".into()));
        page.extend(audit.skipped.iter().take(MAX_SKIPPED).map(|it| Element::Text(skipped(it))));
        if audit.skipped.len() > MAX_SKIPPED {
            let more = count(audit.skipped.len() - MAX_SKIPPED, "more type");
            page.push(Element::Aside(format!("See the report's attribute skipped for {more}.")));
        }
    }
    if bill.strings > 0 {
        page.push(Element::Heading("What to do".into()));
        page.extend(what_to_do(audit, target));
        page.push(Element::Heading(format!(
            "As plain strings without caches, they would use {}",
            amount(bill.allocated)
        )));
        page.extend(summary::breakdown(bill, false));
    }
    page.extend(notes::unverified_layouts(&[target]));
    page
}

pub fn growth(growth: &Growth, target: Target) -> Page<'static> {
    let mut page = vec![
        Element::Title(format!("What changed between two audits on {target}")),
        Element::Text(format!(
            "The number of strings changed by {}, and their size by {}.",
            signed(growth.all.strings, commas),
            signed(growth.all.getsizeof, amount)
        )),
    ];
    if let Some(more @ 1..) = growth.immortal_interned {
        page.push(Element::Text(format!(
            "The intern table grew by {}, which will never be freed. The figures above leave out \
             any that only the table holds.",
            count(more.unsigned_abs(), "immortal string")
        )));
    }
    let mut paths: Vec<_> = growth.by_path.iter().collect();
    paths.sort_by_key(|(_, change)| Reverse(change.getsizeof.abs()));
    // The interpreter's own caches always change a little. Those rows would distract from a leak.
    let largest = paths.first().map_or(0, |(_, change)| change.getsizeof.abs());
    let notable = paths.iter().filter(|(_, change)| 100 * change.getsizeof.abs() >= largest);
    let listed = notable.count().min(MAX_ROWS);
    if listed > 0 {
        let rows = paths[..listed].iter().map(|(path, change)| {
            [show_path(path), signed(change.strings, commas), signed(change.getsizeof, amount)]
        });
        let mut table = Table::new([Prose("Path"), Number("Strings"), Number("Size")], rows);
        add_samples(&mut table, paths[..listed].iter().map(|(_, change)| &change.sample));
        page.push(Element::Table(table));
    }
    page.extend(other_paths(paths.len() - listed));
    if !growth.unseen.is_empty() {
        let mut unseen: Vec<_> = growth.unseen.iter().collect();
        unseen.sort_by_key(|(_, change)| Reverse(change.abs()));
        let rows = unseen.iter().take(MAX_ROWS);
        let rows = rows.map(|(path, change)| [show_path(path), signed(**change, amount)]);
        let size = signed(growth.unseen.values().sum(), amount);
        page.push(Element::Heading(format!(
            "Text that is not held as str objects changed by {size}"
        )));
        page.push(Element::Table(Table::new([Prose("Path"), Number("Size")], rows)));
    }
    page
}

fn total(audit: &AuditReport) -> String {
    let mut text = format!("sys.getsizeof adds up to {}", amount(audit.bill.getsizeof));
    if audit.instance_dicts > 0 {
        text += &format!(
            ", with {} for the attributes of strings whose class is a subclass of str",
            amount(audit.instance_dicts)
        );
    }
    let caches = audit.utf8_caches + audit.wstr_caches;
    if caches > 0 {
        text += &format!(". Of the total, {} is in caches", amount(caches));
    }
    text + "."
}

/// The strings' share of the process's memory. It is a lower bound if opaque objects may hold text.
fn share_of_process(audit: &AuditReport) -> Option<String> {
    let memory = audit.process_memory?;
    let percent = 100 * audit.bill.getsizeof / memory.max(1);
    let mut text =
        format!("That is {percent}% of the {} that the process has in memory.", amount(memory));
    let opaque = audit.skipped.iter().filter_map(|it| match it {
        Skipped::Opaque { type_name, .. } => Some(printable(type_name)),
        _ => None,
    });
    let opaque: Vec<_> = opaque.take(MAX_SKIPPED).collect();
    if !opaque.is_empty() {
        text += &format!(
            " How much of the rest is text is unknown, because these types hide some of \
             their contents: {}.",
            opaque.join(", ")
        );
    }
    Some(text)
}

/// The number of immortal interned strings. `None` unless interning makes every string immortal.
fn immortals(audit: &AuditReport, target: Target) -> Option<String> {
    let strings = audit.immortal_interned.filter(|_| target.rules.interning_immortalises)?;
    Some(format!(
        "The intern table has {}. Any that only the table holds are not counted here.",
        count(strings, "immortal string")
    ))
}

fn largest_paths(audit: &AuditReport) -> Page<'static> {
    let mut paths: Vec<_> = audit.by_path.iter().collect();
    paths.sort_by_key(|(_, found)| Reverse(found.tally.getsizeof));
    let listed = &paths[..paths.len().min(MAX_ROWS)];
    let rows = listed.iter().map(|(path, found)| {
        let tally = found.tally;
        // The caches of a duplicate are counted twice here, so the sum is capped.
        let waste = (tally.copies + tally.caches()).min(tally.getsizeof);
        [show_path(path), commas(tally.strings), amount(tally.getsizeof), amount(waste)]
    });
    let mut table =
        Table::new([Prose("Path"), Number("Strings"), Number("Size"), Number("Waste")], rows);
    add_samples(&mut table, listed.iter().map(|(_, found)| &found.sample));
    let mut page = vec![
        Element::Heading("Where the strings are".into()),
        Element::Table(table),
        Element::Aside(
            "[*] stands for every item. Waste is the size of caches and of duplicate strings."
                .into(),
        ),
    ];
    if !audit.samples {
        page.push(Element::Aside(
            "This report omits the text of the strings and all dict keys, and has * for a name that loaded code does not contain. audit(root) and samples=True show them."
                .into(),
        ));
    }
    page.extend(other_paths(paths.len() - listed.len()));
    page
}

/// A column with a sample for each row, if there are any.
fn add_samples<'a>(table: &mut Table, samples: impl Iterator<Item = &'a Option<String>> + Clone) {
    if samples.clone().any(Option::is_some) {
        table.add_column(Name("Sample"), samples.map(|it| printable(it.as_deref().unwrap_or(""))));
    }
}

fn other_paths(unlisted: usize) -> Option<Element<'static>> {
    if unlisted == 0 {
        return None;
    }
    Some(Element::Aside(format!(
        "See the report's attribute by_path for {}.",
        count(unlisted, "more path")
    )))
}

fn malformed(malformed: &[Malformed]) -> Page<'static> {
    if malformed.is_empty() {
        return Vec::new();
    }
    let total: u64 = malformed.iter().map(|it| it.count).sum();
    let rows = malformed.iter().take(MAX_ROWS).map(|it| [show_path(&it.path), commas(it.count)]);
    let mut page = vec![
        Element::Heading(count(total, "malformed string")),
        Element::Table(Table::new([Prose("Path"), Number("Strings")], rows)),
        Element::Text(
            "The characters of a malformed string do not match the way it is stored. Only C code \
             can create one, for example by passing the wrong maxchar to PyUnicode_New. \
             inspect(s) shows the fault and its fix."
                .into(),
        ),
    ];
    if malformed.len() > MAX_ROWS {
        let more = count(malformed.len() - MAX_ROWS, "more path");
        page.push(Element::Aside(format!("See the report's attribute malformed for {more}.")));
    }
    page
}

/// The text that is not stored in `str` objects.
fn unseen(unseen: &[Unseen]) -> Page<'static> {
    if unseen.is_empty() {
        return Vec::new();
    }
    let mut largest: Vec<_> = unseen.iter().collect();
    largest.sort_by_key(|it| Reverse(it.nbytes));
    let rows = largest
        .iter()
        .take(MAX_ROWS)
        .map(|it| [show_path(&it.path), printable(&it.type_name), amount(it.nbytes)]);
    let size = amount(unseen.iter().map(|it| it.nbytes).sum());
    vec![
        Element::Heading(format!("Another {size} of text is not held as str objects")),
        Element::Table(Table::new([Prose("Path"), Prose("Type"), Number("Size")], rows)),
    ]
}

fn skipped(skipped: &Skipped) -> String {
    let objects = |number: &u64, type_name: &str, path: &str| {
        let objects = count(number, "object");
        let type_name = printable(type_name);
        format!("{objects} of type {type_name}, for example at {}", show_path(path))
    };
    match skipped {
        Skipped::Threads { count: threads } => format!(
            "The local variables of {}, and objects that no module refers to. A free-threaded build \
             can't read them safely.",
            count(threads, "other thread")
        ),
        Skipped::Code { type_name, count, path } => format!(
            "{}. Code refers to the rest of the program, which audit() counts.",
            objects(count, type_name, path)
        ),
        Skipped::View { type_name, count, path } => format!(
            "{}. A slice keeps a larger array alive, but only the slice is counted.",
            objects(count, type_name, path)
        ),
        Skipped::Opaque { type_name, count, path } => {
            format!(
                "{}. That type hides some of its contents from the garbage collector.",
                objects(count, type_name, path)
            )
        }
    }
}

fn what_to_do(audit: &AuditReport, target: Target) -> Page<'static> {
    if audit.advice.is_empty() {
        let has_seen_all = audit.unseen.is_empty() && audit.skipped.is_empty();
        let sentence = if !audit.malformed.is_empty() {
            "Fix the C code that creates the malformed strings."
        } else if has_seen_all {
            "No change would save much memory."
        } else {
            "There is no advice for the strings that were counted. The rest was not measured."
        };
        return vec![Element::Text(sentence.into())];
    }
    let items = audit.advice.iter().take(MAX_ROWS).map(advice).collect();
    let mut page = vec![Element::Steps { first: 1, items }];
    let interns = |it: &Advice| matches!(it.remedy, Remedy::InternValues | Remedy::InternKeys);
    let takes_values =
        |it: &Advice| !matches!(it.remedy, Remedy::InternKeys | Remedy::UseCategories);
    if audit.advice.iter().any(takes_values) {
        page.push(Element::Aside(
            "If a value can be None or a number, apply the line only to a str.".into(),
        ));
    }
    if audit.advice.iter().any(interns) {
        let mut caution =
            "Intern while loading. If you intern later, the copies are freed, but Python may keep \
                         their memory. If other paths hold the same texts, intern those too."
                .to_string();
        if target.rules.interning_immortalises {
            caution += " On this build an interned string is never freed.";
        }
        page.push(Element::Aside(caution));
    }
    page
}

fn advice(advice: &Advice) -> (String, String) {
    let (action, when) = match advice.remedy {
        Remedy::InternValues => ("Share the equal strings", "Where you create each one, write"),
        Remedy::InternKeys => ("Share the keys", "Where you create each dict, write"),
        Remedy::UseCategories => ("Store each text once", "After loading, write"),
        Remedy::DropUtf8Caches => {
            ("Drop the UTF-8 caches", "After C code such as pickle or sqlite3 has read one, write")
        }
        Remedy::KeepBytes => {
            ("Keep UTF-8 bytes", "If you only store the text and pass it on, write")
        }
    };
    let path = show_path(&advice.path);
    let saving = amount(advice.saving);
    let when = advice.library.as_deref().map_or(when.into(), in_loading_hook);
    (
        format!("{action} at {path}, to save about {saving}"),
        format!("{when}:\n{}", printable(&advice.line)),
    )
}

fn in_loading_hook(library: &str) -> String {
    let example = match library {
        "sqlalchemy" => ", which is process_result_value of a TypeDecorator",
        "django" => ", which is from_db_value of a field",
        "pydantic" => ", which is a validator",
        _ => ", if it has one",
    };
    format!(
        "They are in objects of {}. Don't assign to those, since a library may keep the old \
         value or treat the assignment as a change. If you created the strings, intern them before \
         you pass them to the library. Otherwise the line belongs in the library's loading hook{example}",
        printable(library)
    )
}

fn show_path(path: &str) -> String {
    if path.is_empty() { "(the root)".into() } else { shorten(&printable(path), 60) }
}

fn signed(number: i64, show: fn(u64) -> String) -> String {
    format!("{}{}", if number < 0 { '-' } else { '+' }, show(number.unsigned_abs()))
}
