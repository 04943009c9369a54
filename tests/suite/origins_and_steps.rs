//! `--new`, `--origin`, `--then` and `--explain`. The sizes are from real interpreters.

use serde_json::json;

use crate::common::*;

#[test]
fn the_surprises_come_out_right_and_are_explained() {
    let utf8 = run("héllo -p 3.12 --then utf8");
    utf8.assert_says("grows by 7 bytes, from 62 to 69");
    utf8.assert_says("pickle.dumps and sqlite3 fill the UTF-8 cache; str.encode doesn't");
    run("b -p 3.6 --then wstr").assert_says("grows by 8 bytes, from 50 to 58");

    assert_eq!(
        [json("Ö -p 3.12"), json("Öl -p 3.12")].map(|record| number(&record["getsizeof"])),
        [61, 59]
    );
    run("Ö -p 3.12").assert_says("UTF-8 cache is pre-filled");
    run("Ö Öl -p 3.12").assert_says("UTF-8 cache is pre-filled");

    let emoji = run("--repeat 1000 a -p 3.12 --then append=😀");
    emoji.assert_says("from 1,041 to 4,064");
    emoji.assert_says("'😀' widens every character from 1 to 4 bytes");
}

#[test]
fn the_final_map_marks_what_changed() {
    let screen = run("héllo -p 3.12 --then append=! --then hash").out;
    let marked: Vec<_> = screen
        .lines()
        .filter(|line| line.starts_with('▸'))
        .map(|line| line.split_whitespace().nth(1).unwrap())
        .collect();
    assert_eq!(marked, ["16", "24", "61", "62"]);
}

#[test]
fn new_leaves_the_characters_unwritten() {
    let record = json("--new 2,U+20AC");
    assert_eq!((&record["repr"], &record["widest"]), (&json!(null), &json!(null)));
    assert!(record["blocks"][0]["known"].as_str().unwrap().ends_with("00000000ffff"));
    let debug = json("--new 2,0x20ac --debug-build");
    assert!(debug["blocks"][0]["bytes"].as_str().unwrap().ends_with("ffffffff0000"));
    assert_eq!(debug["repr"], json!(null));
}

#[test]
fn cpythons_checks_come_before_our_limit() {
    assert_eq!(json("--new 2147483647,65 --platform i686")["raises"], "MemoryError");
    run("--new 2147483647,65").assert_refused("16,777,216");
    let both = run("--new=-1,0x110000");
    assert_eq!(both.code, 1);
    both.assert_says("SystemError: invalid maximum character passed to PyUnicode_New");
    for call in ["5", "a,b", "1,-1", "1,0x100000000"] {
        run(&format!("--new {call}")).assert_refused("--new");
    }
}

#[test]
fn what_a_target_lacks_is_refused_or_left_out() {
    run("x -p 3.12 --then wstr").assert_refused("The last release that did is 3.11");
    run("x -p 3.11,3.13 --origin legacy").assert_refused("CPython 3.13 has no legacy strings");
    let all = run("x -p all --origin legacy --json");
    assert_eq!((all.code, all.records().len()), (0, 9));
    assert!(all.err.contains("skipped 3.12–3.15, 3.13t–3.15t"));
}

#[test]
fn only_wstr_leaves_a_legacy_string_unready() {
    for (step, ready) in [("wstr", 0), ("hash", 1), ("intern", 1), ("utf8", 1), ("append=", 1)] {
        assert_eq!(
            field(&json(&format!("héllo --origin legacy --then {step}")), "ready")["value"],
            ready,
            "{step}"
        );
    }
}

#[test]
fn a_literal_is_interned_by_its_releases_rule() {
    for (words, interned) in [
        ("a_b -p 3.11", 1),
        ("a_b -p 3.12.3", 2),
        ("a_b -p 3.12", 1),
        ("a-b -p 3.14", 0),
        ("a-b -p 3.14t", 2),
        (r"-e 'a\0-' -p 3.5.2", 1),
        (r"-e 'a\0-' -p 3.5.3", 0),
        ("a -p 3.12.0", 3),
    ] {
        assert_eq!(
            field(&json(&format!("{words} --origin literal")), "interned")["value"],
            interned,
            "{words}"
        );
    }
}

#[test]
fn a_copy_no_longer_has_the_origin_in_its_title() {
    run("abc --origin literal --then append=d").assert_says("'abcd' on CPython");
    run("abc --origin legacy --then append=d").assert_says("'abcd', from the legacy API, on");
}

#[test]
fn an_unknown_value_says_why() {
    let record = json("é -p 3.10");
    for (name, why) in [
        ("ob_refcnt", "history"),
        ("ob_type", "address"),
        ("interned", "history"),
        ("padding", "uninitialised"),
    ] {
        assert_eq!(
            (&field(&record, name)["value"], &field(&record, name)["unknown"]),
            (&json!(null), &json!(why))
        );
    }
}

#[test]
fn the_first_character_that_forces_the_class_is_named() {
    run("Łódź").assert_says("because of 'Ł' at index 0 and 1 other character");
    run("Привет").assert_says("because of 'П' at index 0 and 5 other characters");
    run("abc --then append=éŁź").assert_says("because 'Ł' widens");
    assert_eq!(json("Łódź")["decides"], json!({"index": 0, "code_point": 0x141}));
    assert_eq!(json("Łódź")["widest"], json!({"index": 3, "code_point": 0x17a}));
    assert_eq!(json("abc")["decides"], json!(null));
}

#[test]
fn the_scan_gives_only_the_top_of_a_class() {
    for (text, call) in
        [("hello", "5, 127"), ("héllo", "5, 255"), ("5€", "2, 65535"), ("😀", "1, 1114111")]
    {
        run(&format!("{text} --explain")).assert_says(&format!("PyUnicode_New({call})"));
    }
}

#[test]
fn no_sentence_claims_more_than_is_true() {
    for (words, said, unsaid) in [
        (
            "123 --origin literal --explain",
            "only the characters that names have",
            "could be a name",
        ),
        ("é -p 3.13 --origin literal --explain", "interned already", "doesn't intern"),
        ("''", "1, interned", "can be freed"),
        ("ab --debug-build --explain", "fills it with cd", "uncleared"),
        ("ab --debug-build --explain -p 3.7.3", "fills it with cb", "uncleared"),
        ("q --repeat 4097 --origin literal", "only up to 4,096", "up to 20"),
        ("q --repeat 21 --origin literal -p 3.4", "only up to 20", "4,096"),
        ("héllo --then append=!!", "id(s) is the same", "changes"),
        ("héllo --then append=!!!", "id(s) changes", "is the same"),
        ("a --repeat 600 --then append=!", "id(s) may change", "is the same"),
    ] {
        let result = run(words);
        result.assert_says(said);
        assert!(!result.out.contains(unsaid), "{words}");
    }
    assert_eq!(field(&json("héllo --then hash"), "hash")["meaning"], "under PYTHONHASHSEED=0");
}

#[test]
fn the_shared_count_is_read_without_its_flags() {
    let mut dump = unhex(&json("ab -p 3.14t")["blocks"][0]["bytes"]);
    dump[16] = 5;
    run_with("--decode -p 3.14t", dump).assert_says("5 >> 2 = 1 from other threads, may be weakly");
}

/// On 3.14t, as far as real objects lie apart. On macOS, from libmalloc's source.
#[test]
fn large_blocks_are_rounded_as_their_allocator_does() {
    for (words, allocated) in [
        ("--repeat 131015 -p 3.14t", 131_072),
        ("--repeat 140000 -p 3.14t", 196_608),
        ("--repeat 600000 -p 3.14t", 1_048_576),
        ("--repeat 70000 -p 3.14t --platform i686", 98_304),
        ("--repeat 950 --platform macos", 1008),
        ("--repeat 1000 --platform macos", 1536),
        ("--repeat 1000", 1072),
    ] {
        assert_eq!(json(&format!("a {words}"))["allocated"], allocated, "{words}");
    }
}

#[test]
fn an_append_that_may_keep_an_old_cache_is_refused() {
    let steps = "--then utf8 --then append=!";
    for release in ["3.3", "3.4.3", "3.5.0"] {
        run(&format!("héllo -p {release} {steps}")).assert_refused("old UTF-8 cache");
        assert_eq!(json(&format!("hello -p {release} {steps}"))["length"], 6);
    }
    for release in ["3.4", "3.5.1"] {
        assert_eq!(json(&format!("héllo -p {release} {steps}"))["length"], 6);
    }
}

#[test]
fn each_chart_is_followed_by_its_own_steps() {
    let page = run("hello --then append=世 --explain").out;
    let parts = [
        "PyUnicode_New(size = 5, maxchar = 127)",
        "Every character is ASCII",
        "PyUnicode_New(size = 6, maxchar = 65535)",
        "PyUnicode_New(6, 65535)",
    ];
    let positions = parts.map(|part| page.find(part));
    assert!(positions[0].is_some() && positions.is_sorted(), "{page}");
}

#[test]
fn a_comparison_of_interning_says_which_strings_are_immortal() {
    let page = run("héllo --then intern -p 3.11,3.12.0,3.13,3.14t").out;
    let lifetimes =
        [("3.11", "mortal"), ("3.12.0", "immortal"), ("3.13", "mortal"), ("3.14t", "immortal")];
    for (release, lifetime) in lifetimes {
        let row = page.lines().find(|line| line.starts_with(&format!("{release} "))).unwrap();
        assert!(row.split_whitespace().any(|word| word == lifetime), "{row}");
    }
}

#[test]
fn the_pool_says_that_one_empty_arena_is_kept_from_3_9() {
    run("héllo --pool -p 3.9").assert_says("keeps one empty arena");
    run("héllo --pool -p 3.8").assert_says("returns an arena to the system when none");
}
