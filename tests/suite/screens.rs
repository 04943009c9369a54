//! Snapshots of whole screens. They test the appearance; other tests compare the bytes with
//! CPython's.

use crate::common::*;

#[test]
fn whole_screens() {
    for (name, columns, words) in [
        ("plain", "80", "héllo"),
        ("brief", "80", "héllo --brief"),
        ("forms", "80", r"-e 'ae\u0301😀' --forms"),
        ("narrow", "30", "é€ -p 3.12"),
        ("wide", "130", r"-e 'e\u0301א\x1b\ud800😀' -p 3.14 --origin subclass"),
        ("big_endian", "80", "a€ --platform s390x --then hash"),
        ("windows_free_threaded", "80", "日本語 -p 3.14t --platform win64 --origin literal"),
        ("legacy_pairs", "80", "a😀 --platform win32 --origin legacy"),
        ("folded", "80", "--repeat 300 ab --then append=😀 --then utf8 -p 3.13"),
        ("raises", "80", "--new=-1,65 --explain"),
        ("markdown", "80", "hé -p 3.12 --format markdown"),
        ("summary", "80", "a héllo héllo it’s hi😀 plain --summary --duplicates"),
    ] {
        insta::assert_snapshot!(name, Run::of(line(words).env("COLUMNS", columns)).out, words);
    }
}
