//! The JSON output, and `--json-schema`.

use serde_json::{Value, json};

use crate::common::*;

pub fn validator() -> jsonschema::Validator {
    jsonschema::validator_for(&serde_json::from_str(&run("--json-schema").out).unwrap()).unwrap()
}

#[test]
fn every_kind_of_output_fits_the_schema() {
    let (validator, dump) = (validator(), &json("héllo")["blocks"][0]["bytes"]);
    let huge_length = dump.as_str().unwrap().replacen("0500000000000000", "05000000000000f0", 1);
    for words in [
        "'' a héllo 😀 -p all --platform all",
        "héllo --origin subclass --then utf8 --then wstr --then append=x --explain",
        "héllo --origin legacy",
        "--new 3,65",
        "--new 4,127 héllo",
        "hé世😀 --origin decoded --explain -p 3.13,3.14",
        "--new=-1,65 --explain",
        "x --origin subclass --then intern",
        &format!("--decode {dump}"),
        &format!("--decode {huge_length} -p 3.11"),
        "--decode 00",
        "-c 'a = \"é\"; b = a + a; a is b; hash(a)' -p 3.8,3.14t --explain",
        "-c '\"\"[0]'",
        r"-e 'e\u0301' '\ud800' --forms --brief",
        "--glossary",
        "a héllo --summary",
        "ab ab 😀 --summary --duplicates -p all",
    ] {
        let records = run(&format!("--json {words}")).records();
        assert!(!records.is_empty(), "{words}");
        for record in records {
            validator.validate(&record).unwrap_or_else(|error| panic!("{words}: {error}"));
        }
    }
}

#[test]
fn the_schema_refuses_a_damaged_record() {
    let (validator, record) = (validator(), json("héllo"));
    for (pointer, wrong) in [
        ("/kind", json!("one")),
        ("/target/debug", json!(0)),
        ("/blocks/0/fields/0/offset", Value::Null),
    ] {
        let mut damaged = record.clone();
        *damaged.pointer_mut(pointer).unwrap() = wrong;
        assert!(!validator.is_valid(&damaged), "{pointer}");
    }
}

#[test]
fn what_a_double_would_round_is_a_string() {
    assert_eq!(field(&json("ab"), "hash")["value"], "-1");
    assert_eq!(field(&json("ab"), "wstr")["value"], "0x0");
    let dump = json("ab")["blocks"][0]["bytes"].as_str().unwrap().replacen(
        "0100000000000000",
        "0100000000000001",
        1,
    );
    assert_eq!(
        field(&json(&format!("--decode {dump}")), "ob_refcnt")["value"],
        "72057594037927937"
    );
}

#[test]
fn text_is_the_string_itself_unless_json_cannot_hold_it() {
    assert_eq!(json(r"-e 'é\x22\\\n\0😀'")["text"], "é\"\\\n\0😀");
    assert_eq!(json("''")["text"], "");
    for words in [r"-e 'a\ud800'", r"-e '\ud83d\ude00'", "--new 2,65"] {
        assert_eq!(json(words).get("text"), Some(&Value::Null), "{words}");
    }
}

#[test]
fn state_has_each_bit_field_of_the_release_by_name() {
    assert_eq!(
        json("héllo")["state"],
        json!({"interned": 0, "kind": 1, "compact": 1, "ascii": 0, "ready": 1})
    );
    assert_eq!(
        json("a😀 -p 3.14 --origin subclass")["state"],
        json!({"interned": 0, "kind": 4, "compact": 0, "ascii": 0, "statically_allocated": 0})
    );
    // Whether a singleton is interned depends on what the process did before.
    assert_eq!(json("é -p 3.10")["state"].get("interned"), Some(&Value::Null));
}
