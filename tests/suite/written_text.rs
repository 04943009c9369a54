//! `--new SIZE,MAXCHAR TEXT`. `tests/e2e/memory/test_broken_strings.py` makes the same calls in
//! real debug builds, and these are the assertions that they fail.

use serde_json::json;

use crate::common::*;

#[test]
fn a_correct_call_gives_the_same_bytes_as_the_text_alone() {
    for (call, text) in
        [("5,127", "hello"), ("5,233", "héllo"), ("2,0xffff", "世界"), ("2,U+1F600", "a😀")]
    {
        let result = run(&format!("--json --new {call} {text}"));
        let (written, plain) = (result.record(), json(text));
        assert_eq!((result.code, &written["faults"]), (0, &json!([])), "{call}");
        assert_eq!(written["text"], text);
        assert_eq!(written["blocks"][0]["bytes"], plain["blocks"][0]["bytes"], "{call}");
    }
}

#[test]
fn each_classic_bug_has_its_offset_assertion_and_fix() {
    for (call, offset, assertion, fix) in [
        ("5,127 héllo", 49, "maxchar < 128", "255 as maxchar"),
        ("5,255 hello", 32, "maxchar >= 128", "127 as maxchar"),
        ("5,0xffff héllo", 32, "maxchar >= 0x100", "255 as maxchar"),
        ("5,0x10ffff h世llo", 32, "maxchar >= 0x10000", "65535 as maxchar"),
        ("2,255 世界", 72, "maxchar >= 128", "65535 as maxchar"),
        ("6,127 hÃ©llo", 49, "maxchar < 128", "PyUnicode_DecodeUTF8"),
        ("8,127 hello", 53, "maxchar < 128", "5 as size"),
        ("4,127 hello", 52, "(ascii->length)) == 0", "5 as size"),
    ] {
        let result = run(&format!("--json --new {call}"));
        let record = result.record();
        let [fault] = items(&record["faults"]) else { panic!("{call}: {}", record["faults"]) };
        assert_eq!((result.code, number(&fault["offset"])), (1, offset), "{call}");
        assert!(fault["assertion"].as_str().unwrap().ends_with(assertion), "{call}: {fault}");
        assert!(fault["fix"].as_str().unwrap().contains(fix), "{call}: {fault}");
        assert_eq!(record["text"], json!(null), "{call}");
    }
}

#[test]
fn a_write_keeps_the_low_bits_and_can_overwrite_the_terminator() {
    for (call, data) in [("2,255 世界", "164c00"), ("4,127 hello", "68656c6c6f")] {
        let record = json(&format!("--new {call}"));
        assert!(record["blocks"][0]["bytes"].as_str().unwrap().ends_with(data), "{call}");
    }
}

#[test]
fn the_fault_comes_before_the_map_and_its_row_is_marked() {
    let screen = run("--new 5,127 héllo").out;
    let (before, map) = screen.split_once("─ PyObject").unwrap();
    assert!(before.contains("maxchar < 128"), "{screen}");
    assert!(!screen.contains("Every character is ASCII"), "{screen}");
    let marked: Vec<_> = map.lines().filter(|row| row.starts_with('▸')).collect();
    assert!(matches!(marked[..], [row] if row.contains("49  e9")), "{screen}");
}

#[test]
fn without_a_text_nothing_is_checked() {
    let result = run("--json --new 5,127");
    assert_eq!((result.code, result.record().get("faults")), (0, None));
}
