//! The bill for a running program's strings, and what to do about it.

use std::cmp::Reverse;

use super::Column::{Name, Number};
use super::{Page, Piece, Table, bill, notes};
use crate::summary::{AuditBill, Change, KeyTally};
use crate::target::Target;
use crate::text::{describe, preview};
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
        page.push(Piece::Heading("The values under each dict key, the largest first".into()));
        page.push(Piece::Table(Table::new(columns, rows)));
    }
    let copied = ranked(audit, |it| it.key_copies);
    if !copied.is_empty() {
        let rows = copied
            .iter()
            .take(NAMED)
            .map(|(key, it)| [key.clone(), commas(it.key_objects), amount(it.key_copies)]);
        page.push(Piece::Heading("Keys that are copies of each other".into()));
        page.push(Piece::Table(Table::new(
            [Name("Key"), Number("Objects"), Number("Copies")],
            rows,
        )));
    }
    page.extend(notes::derived(&[target]));
    page.push(Piece::Heading("What to do".into()));
    page.push(match advice(audit) {
        advice if advice.is_empty() => {
            Piece::Text("Nothing stands out: no change would save 2%.".into())
        }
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

/// Each change that saves 2% or more, the greatest first. The savings overlap, so they don't add up.
fn advice(audit: &AuditBill) -> Vec<(String, String)> {
    let bill = &audit.bill;
    let what_if = |id| bill.what_ifs.iter().find(|it| it.id == id && it.saving > 0);
    let key_copies: u64 = audit.by_key.values().map(|it| it.key_copies).sum();
    let repeated = ranked(audit, |it| {
        if 2 * it.values.copies > it.values.getsizeof { it.values.copies } else { 0 }
    });
    let which = match and(repeated.iter().take(3).map(|(key, _)| key)) {
        keys if keys.is_empty() => "the strings that repeat".into(),
        keys => format!("the values under {keys}"),
    };
    let culprit = bill
        .culprits
        .first()
        .map_or(String::new(), |it| format!(" {} costs most.", describe(it.code_point)));

    let mut all = vec![
        (key_copies, "Share the keys".into(), "json.loads makes them anew in each call. Rebuild each dict with sys.intern(key), or keep tuples.".into()),
        (audit.copies.saturating_sub(key_copies), "Share equal values".into(), format!("Call sys.intern on {which}, as you load them. Leave unique ones alone: the table costs memory too.")),
        (audit.utf8_caches, "Drop the UTF-8 caches".into(), "C code such as pickle or sqlite3 filled them. s.encode().decode() gives a string without one.".into()),
    ];
    all.extend(what_if(Change::Utf8Bytes).map(|it| {
        (
            it.saving as u64,
            it.change.clone(),
            format!("Do so for text that is only stored and passed on.{culprit}"),
        )
    }));
    all.extend(
        what_if(Change::NewerRelease)
            .map(|it| (it.saving as u64, it.change.clone(), "Its headers are shorter.".into())),
    );
    all.retain(|(saving, ..)| 50 * saving >= bill.getsizeof);
    all.sort_by_key(|(saving, ..)| Reverse(*saving));
    all.into_iter()
        .map(|(saving, what, how): (u64, String, String)| {
            (format!("{what}, to save about {}", amount(saving)), how)
        })
        .collect()
}
