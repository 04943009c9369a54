//! The page about a string that is not valid: its fault comes first, and nothing contradicts it.

use crate::common::*;

/// The row of the map that has this label.
#[track_caller]
fn row<'a>(run: &'a Run, label: &str) -> &'a str {
    let mut rows = run.out.lines().skip_while(|line| !line.starts_with(" Offset"));
    let found = rows.find(|line| line.split_whitespace().any(|word| word == label));
    found.unwrap_or_else(|| panic!("no row {label} in\n{}", run.out))
}

#[test]
fn every_view_begins_with_the_fault() {
    let views = ["", "--brief", "--forms", "--pool", "--focus state", "--structs", "--explain"];
    for view in views.into_iter().chain(["-p 3.11,3.12"]) {
        let page = run(&format!("--new 5,127 héllo {view}"));
        let mut lines = page.out.lines().skip(1).filter(|line| !line.is_empty());
        assert_eq!(lines.next(), Some("Not a valid str: 1 fault"), "{view}");
        assert_eq!(page.code, 1, "{view}");
        for claim in ["Every character is ASCII", "all below U+0080", "In UTF-8 the text"] {
            assert!(!page.out.contains(claim), "{view}: {}", page.out);
        }
    }
}

#[test]
fn the_flags_say_that_the_text_disagrees() {
    let narrow = run("--new 5,127 héllo");
    assert!(row(&narrow, "ascii").ends_with("1, but the text is not ASCII"));
    assert!(row(&narrow, "[1]").starts_with('▸') && !row(&narrow, "[1]").contains("UTF-8"));

    let wide = run("--new 5,65535 hello");
    assert!(row(&wide, "kind").starts_with('▸'));
    assert!(row(&wide, "kind").ends_with("2, wider than the text needs"));
    assert!(row(&wide, "ascii").ends_with("0, but the text is ASCII"));
}

#[test]
fn a_dump_has_the_same_rows() {
    let bytes = json("hello")["blocks"][0]["bytes"].as_str().unwrap().replace("68656c", "68e96c");
    let dump = run(&format!("--decode {bytes} -p 3.11"));
    assert!(row(&dump, "ascii").ends_with("1, but the text is not ASCII"));
    assert!(row(&dump, "[1]").starts_with('▸'));
}

#[test]
fn an_overwritten_terminator_is_not_described_as_usual() {
    let page = run("--new 3,127 hello");
    assert!(row(&page, "terminator").ends_with("not zero, but it must be"));
}

#[test]
fn folding_keeps_the_character_that_has_the_fault() {
    let text = format!("{0}é{0}ÿ{0}", "a".repeat(30));
    let page = run(&format!("--new 92,127 {text}"));
    page.assert_says("Offset 78: the ascii bit is 1, but this character is U+00E9");
    assert!(row(&page, "[30]").starts_with('▸'));
}

/// With a length of 8, the state and its padding could also be the data of a `bytes`.
#[test]
fn an_unwritten_string_of_8_characters_is_not_taken_for_a_bytes() {
    let dump = "010000000000000080dd847cc05500000800000000000000ffffffffffffffff24cdcdcdcdcdcdcd\
                0000000000000000000000000000000068e96c6c6fcdcdcd00";
    let result = run(&format!("-p 3.13 --decode {dump}"));
    result.assert_says("never written");
    assert!(!result.out.contains("may not be a str"), "{}", result.out);
}

#[test]
fn the_assertion_of_a_write_that_truncates_is_recognised() {
    let paste = "python: unicodeobject.h:296: PyUnicode_WRITE: Assertion `value <= 0xffU' failed.";
    crate::common::run_with("--decode", paste).assert_refused("a maxchar that is too small");
}
