//! The bill for a running program's strings, and what to do about it.

use std::cmp::Reverse;

use super::Column::{Name, Number};
use super::{Page, Piece, Table, bill, notes};
use crate::summary::{AuditBill, Change, KeyTally};
use crate::target::Target;
use crate::text::preview;
use crate::words::{amount, and, commas, count};

const NAMED: usize = 10;

pub fn audit(audit: &AuditBill, target: Target) -> Page<'static> {
    let bill = &audit.bill;
    let mut page = vec![
        Piece::Title(format!("{} on {target}", count(bill.strings, "string"))),
        Piece::Text(format!(
            "sys.getsizeof adds up to {}, of which {} is in caches.",
            amount(bill.getsizeof),
            amount(audit.utf8_caches + audit.wstr_caches)
        )),
    ];
    if bill.strings == 0 {
        return page;
    }
    page.push(Piece::Heading(format!(
        "As plain strings without caches, they are allocated {}",
        amount(bill.allocated)
    )));
    page.extend(bill::breakdown(bill, false));
    page.extend(bill::duplicates(bill, &target));

    let keys = ranked(audit, |it| it.values.getsizeof);
    if !keys.is_empty() {
        let rows = keys.iter().take(NAMED).map(|(key, KeyTally { values: it, .. })| {
            let sizes = [it.getsizeof, it.copies, it.widening, it.utf8_caches + it.wstr_caches];
            [&[key.clone(), commas(it.strings)][..], &sizes.map(amount)].concat()
        });
        let columns = [
            Name("Key"),
            Number("Strings"),
            Number("getsizeof"),
            Number("Copies"),
            Number("Widening"),
            Number("Caches"),
        ];
        page.push(Piece::Heading("The values under each dict key, by sys.getsizeof".into()));
        page.push(Piece::Table(Table::new(columns, rows)));
    }
    let copied = ranked(audit, |it| it.key_copies);
    if !copied.is_empty() {
        let rows = copied
            .iter()
            .take(NAMED)
            .map(|(key, it)| [key.clone(), commas(it.key_objects), amount(it.key_copies)]);
        page.push(Piece::Heading("Keys that are copies of each other, by sys.getsizeof".into()));
        page.push(Piece::Table(Table::new(
            [Name("Key"), Number("Objects"), Number("Copies")],
            rows,
        )));
    }
    page.extend(notes::derived(&[target]));
    page.push(Piece::Heading("What to do".into()));
    page.push(match advice(audit) {
        advice if advice.is_empty() => Piece::Text("Nothing stands out.".into()),
        advice => Piece::List(advice),
    });
    page
}

/// The keys for which `size` is not 0, the largest first.
fn ranked(audit: &AuditBill, size: fn(&KeyTally) -> u64) -> Vec<(String, &KeyTally)> {
    let keys = audit.by_key.iter().filter(|(_, it)| size(it) > 0);
    let mut keys: Vec<_> =
        keys.map(|(key, it)| (preview(key.chars().map(u32::from), 24), it)).collect();
    keys.sort_by_key(|(_, it)| Reverse(size(it)));
    keys
}

/// Each change that is worth making, the greatest first. The savings overlap, so they don't add up.
fn advice(audit: &AuditBill) -> Vec<(String, String)> {
    let is_worth = |saving: u64| saving >= 1000 && 50 * saving >= audit.bill.getsizeof;
    // The few keys under which most of a saving lies, and how much of it does.
    let under = |saving: fn(&KeyTally) -> u64| {
        let mut keys = ranked(audit, saving);
        keys.retain(|(_, it)| is_worth(saving(it)));
        (keys.iter().map(|(_, it)| saving(it)).sum::<u64>(), and(keys.iter().map(|(key, _)| key)))
    };
    let key_copies: u64 = audit.by_key.values().map(|it| it.key_copies).sum();
    let (value_copies, repeated) =
        under(|it| if 2 * it.values.copies > it.values.getsizeof { it.values.copies } else { 0 });
    let other_copies = audit.copies.saturating_sub(key_copies + value_copies);
    let wide = match under(|it| it.values.bytes_saving) {
        (0, _) => String::new(),
        (saving, keys) => format!(" {} of that is under {keys}.", amount(saving)),
    };
    let newer =
        audit.bill.what_ifs.iter().find(|it| it.id == Change::NewerRelease && it.saving > 0);

    let mut all: Vec<(u64, String, String)> = vec![
        (key_copies, "Share the keys".into(), "A parser such as json.loads makes them anew in each call. Rebuild each dict with sys.intern(key), or keep tuples.".into()),
        (value_copies, format!("Share the values under {repeated}"), "Call sys.intern on each as you load it.".into()),
        (other_copies, "Share repeated strings wherever else they are".into(), "Call sys.intern on those that repeat, as in lists and attributes. Leave unique ones alone: the table costs memory too.".into()),
        (audit.utf8_caches, "Drop the UTF-8 caches".into(), "C code such as pickle or sqlite3 filled them. s.encode().decode() gives a string without one.".into()),
        (audit.bytes_saving, "Keep non-ASCII text as UTF-8 bytes".into(), format!("Do so where that is smaller, and the text is only stored and passed on.{wide}")),
    ];
    all.extend(
        newer.map(|it| (it.saving as u64, it.change.clone(), "Its headers are shorter.".into())),
    );
    all.retain(|(saving, ..)| is_worth(*saving));
    all.sort_by_key(|(saving, ..)| Reverse(*saving));
    all.into_iter()
        .map(|(saving, what, how)| (format!("{what}, to save about {}", amount(saving)), how))
        .collect()
}
