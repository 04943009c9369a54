//! Every kind of JSON output against `--json-schema`.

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
