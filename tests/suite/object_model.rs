//! Boundaries in the model of CPython and of its memory that the recordings don't reach.
//!
//! The values are from real interpreters on x86-64 Linux, unless a test says otherwise.

use serde_json::{Value, json};

use crate::common::*;

fn snippet(source: &str, words: &str) -> Run {
    Run::of(line(words).args(["-c", source]))
}

/// The object that `source` leaves in `s`.
fn object(source: &str, python: &str) -> Value {
    let record = snippet(source, &format!("--json -p {python}")).record();
    record["objects"][number(&record["names"]["s"])].clone()
}

#[test]
fn operations_give_the_real_text() {
    for (arguments, printed) in [
        (r"b'\xc3\xa9'.decode('UTF_8'), b'\xe9\xff'.decode('latin1')", "é éÿ"),
        (r"ord(b'\x7f'.decode('us-ascii'))", "127"),
        (r"len('a\xff'.encode('latin-1')), len('a\x7f'.encode('ascii'))", "2 2"),
        ("sys.getsizeof(b'abc')", "36"),
        ("'ΟΔΟΣ ΣΑΣ'.lower()", "οδος σας"),
        (r"'a\ud800b'.upper() == 'A\ud800B'", "True"),
        ("'-'.join(['ab', '', 'é€', 'c'])", "ab--é€-c"),
        ("'é€' * 3", "é€é€é€"),
        ("'abcd€'[::-1], 'abcd€'[1::2], 'abcd€'[3:0:-2], 'abcd€'[1:3]", "€dcba bd db bc"),
        (r"' \x1c\u2003a b\x1f\n'.strip(), 'xxaxbx'.strip('x'), 'ab '.strip()", "a b axb ab"),
        ("sys.intern('É'.lower()) is chr(233)", "True"),
        ("ord(sys.intern(chr(256)))", "256"),
        // Both store the bytes 61 01, so they have one hash.
        (r"sys.intern('a\x01') is sys.intern('\u0161')", "False"),
    ] {
        let record = snippet(&format!("print({arguments})"), "--json -p 3.13").record();
        assert_eq!(record["printed"], json!([printed]), "{arguments}");
    }
}

#[test]
fn an_encoder_names_the_run_that_it_refuses() {
    for (text, codec, message) in [
        (r"a\u0100", "latin-1", r"character '\u0100' in position 1: ordinal not in range(256)"),
        ("a€€b", "latin-1", "characters in position 1-2: ordinal not in range(256)"),
        (r"a\x80", "ascii", r"character '\x80' in position 1: ordinal not in range(128)"),
        (r"a\ud800\ud801", "utf-8", "characters in position 1-2: surrogates not allowed"),
    ] {
        let record = snippet(&format!("'{text}'.encode('{codec}')"), "--json").record();
        assert_eq!(record["message"], format!("'{codec}' codec can't encode {message}"));
    }
}

#[test]
fn a_decoder_names_the_bytes_that_it_refuses() {
    for (bytes, codec, message) in [
        (r"a\x80", "ascii", "byte 0x80 in position 1: ordinal not in range(128)"),
        (r"a\xff", "utf-8", "byte 0xff in position 1: invalid start byte"),
        (r"a\xc1\x80", "utf-8", "byte 0xc1 in position 1: invalid start byte"),
        (r"a\xc2b", "utf-8", "byte 0xc2 in position 1: invalid continuation byte"),
        (r"a\xf0\x9f\x98b", "utf-8", "bytes in position 1-3: invalid continuation byte"),
        (r"ab\xf0\x9f\x98", "utf-8", "bytes in position 2-4: unexpected end of data"),
    ] {
        let record = snippet(&format!("b'{bytes}'.decode('{codec}')"), "--json").record();
        assert_eq!(record["message"], format!("'{codec}' codec can't decode {message}"));
    }
}

#[test]
fn a_repeat_overflows_only_beyond_ssize_max() {
    for (source, raises) in [
        ("'a' * 9223372036854775807", "MemoryError"),
        ("'ab' * 4611686018427387904", "OverflowError"),
    ] {
        assert_eq!(snippet(source, "--json").record()["raises"], raises);
    }
}

#[test]
fn each_kind_starts_at_its_own_maxchar() {
    for (maxchar, size) in [(127, 51), (128, 75), (255, 75), (256, 78), (65535, 78), (65536, 84)] {
        assert_eq!(json(&format!("--new 2,{maxchar}"))["getsizeof"], size, "{maxchar}");
    }
}

/// From CPython's source: the largest size is `(PY_SSIZE_T_MAX - struct) / kind - 1`.
#[test]
fn the_overflow_check_lets_the_largest_size_through() {
    for (most, maxchar) in [(2_147_483_622_u32, 65), (536_870_901, 65536)] {
        let new = |size| format!("--new {size},{maxchar} --platform i686");
        run(&new(most)).assert_refused("16,777,216");
        assert_eq!(json(&new(most + 1))["raises"], "MemoryError");
    }
}

#[test]
fn a_subclass_copies_the_hash_of_a_singleton() {
    for (text, hash) in [("''", "0"), ("~", "-3228724570337809900"), ("qz", "-1")] {
        let record = json(&format!("{text} --origin subclass -p 3.13"));
        assert_eq!(field(&record, "hash")["value"], hash, "{text}");
    }
}

/// From CPython's source. The text was solved for: its 32-bit FNV has every bit set.
#[test]
fn a_hash_of_minus_one_becomes_minus_two() {
    let record = json(r"-e 'iFa\x84\x01' --then hash --platform wasm32");
    assert_eq!(field(&record, "hash")["value"], "-2");
}

#[test]
fn a_name_in_the_code_is_immortal_from_3_12() {
    for (python, interned) in [("3.11", 1), ("3.12.0", 2), ("3.13", 2), ("3.14t", 2)] {
        let s = object("qzx = 1\ns = 'qzx'", python);
        assert_eq!(field(&s, "interned")["value"], interned, "{python}");
    }
}

#[test]
fn a_word_that_the_interpreter_may_have_interned_has_no_known_owner() {
    let s = object("s = sys.intern('NAME'.lower())", "3.13");
    assert_eq!(field(&s, "ob_refcnt")["unknown"], "history");
}

/// As far as real objects lie apart. The debug rows are from `PYTHONMALLOC=debug`.
#[test]
fn blocks_are_as_large_as_real_ones() {
    for (words, allocated, is_estimate) in [
        ("héllo --then utf8 -p 3.14t", 80 + 8, false),
        ("a --repeat 20000 -p 3.14t", 20_480, false),
        ("a --repeat 70000 -p 3.14t", 81_920, false),
        ("a --repeat 131015 -p 3.14t", 131_072, false),
        ("a --repeat 131016 -p 3.14t", 196_608, true),
        ("a --repeat 447 -p 3.13 --debug-build", 512, false),
        ("a --repeat 448 -p 3.13 --debug-build", 560, true),
        ("a --repeat 1000 -p 3.13 --debug-build", 1104, true),
        // Static, so even a platform with only `malloc` has nothing to estimate.
        ("'' -p 3.13 --platform wasm32", 0, false),
    ] {
        let record = json(words);
        assert_eq!(record["allocated"], allocated, "{words}");
        assert_eq!(record["allocated_is_estimate"], is_estimate, "{words}");
    }
}

/// pymalloc keeps a block that is over three quarters full, and mimalloc one that is half full.
#[test]
fn a_decoded_string_may_stay_in_its_larger_block() {
    for (text, python, allocated) in [
        ("'é' * 15", "3.13", 80),
        ("'é' * 16", "3.13", 96),
        ("'é' * 16", "3.14", 80),
        ("'€' * 26", "3.13t", 128),
        ("'€' * 27", "3.13t", 256),
        ("'€' * 32", "3.13t", 160),
    ] {
        let s = object(&format!("s = ({text}).encode().decode()"), python);
        assert_eq!(s["allocated"], allocated, "{text} on {python}");
    }
}

/// From CPython's source.
#[test]
fn the_decoder_widens_once_for_each_wider_class() {
    let result = snippet("'aéé€'.encode().decode()", "--explain -p 3.13");
    result.assert_says("Byte 1, which is c3, starts 'é' U+00E9. That does not fit ASCII.");
    result.assert_says("Byte 5, which is e2, starts '€' U+20AC. That does not fit Latin-1.");
    assert_eq!(result.out.matches("Widen to").count(), 2);
}

#[test]
fn a_step_says_what_it_did_and_no_more() {
    for (words, ending) in [
        ("a --repeat 14 -p 3.13 --debug-build --then append=x", "id(s) is the same."),
        ("a --repeat 15 -p 3.13 --debug-build --then append=x", "id(s) changes."),
        ("a --repeat 6 -p 3.14t --then append=x", "id(s) is the same."),
        ("a --repeat 7 -p 3.14t --then append=x", "id(s) changes."),
        ("a --repeat 140000 -p 3.14t --then append=x", "id(s) may change."),
        ("héllo --then utf8 --then append=x", "is the same. It loses the utf8 cache."),
        ("héllo --origin subclass --then append=x", "even for a subclass."),
        ("héllo --then ready", "ready already, so nothing happens."),
        ("héllo --then wstr --platform win64", "which the string keeps."),
        ("h😀 --then wstr --platform win64", "above U+FFFF takes two."),
    ] {
        let record = json(words);
        let note = items(&record["then"]).last().unwrap()["note"].as_str().unwrap();
        assert!(note.ends_with(ending), "{words}: {note}");
    }
    assert_eq!(json("héllo --then append=")["then"][0]["in_place"], json!(null));
}

/// The offsets are those of CPython 3.11's headers.
#[test]
fn an_explanation_names_the_bytes_of_each_write() {
    let record = json("héllo --then utf8 --explain");
    for (title, runs) in [
        ("Write the state bits", &[("object", 32, 1)][..]),
        ("Write wstr", &[("object", 40, 8), ("object", 64, 8)]),
        ("Then utf8", &[("object", 48, 16), ("utf8", 0, 7)]),
    ] {
        let step = items(&record["steps"]).iter().find(|step| step["title"] == title).unwrap();
        let runs = runs.iter().map(|run| json!({"block": run.0, "offset": run.1, "size": run.2}));
        assert_eq!(step["wrote"], Value::from_iter(runs), "{title}");
    }
}

#[test]
fn nothing_is_copied_into_the_empty_singleton() {
    for words in ["''", "'' --origin subclass --then append="] {
        let record = json(&format!("{words} --explain"));
        let titles = Vec::from_iter(items(&record["steps"]).iter().map(|step| &step["title"]));
        let returned = titles.iter().position(|title| *title == "Return the singleton").unwrap();
        assert!(!titles[returned..].contains(&&json!("Copy the characters")), "{words}");
    }
}

#[test]
fn a_map_reads_each_buffer_in_its_own_form() {
    run("--new 2,65").assert_says("48 ?? [0] not written yet 49 ?? [1] not written yet");
    run("éa --then utf8").assert_says("0 c3 a9 [0] 'é' U+00E9");
    assert_eq!(field(&json("abc --origin subclass"), "utf8")["points_to"], "data");
}

/// Before 3.12.1 no bit says that a string is static, so its count and `interned` have to.
#[test]
fn a_dump_is_known_as_static_without_the_bit() {
    for (python, head, rest, is_static, is_singleton) in [
        (
            "3.11",
            "04ca9a3b0000000080657a29a55500000100000000000000146a701b1c4431d3",
            "e40000000000000000000000000000007e00",
            true,
            true,
        ),
        (
            "3.11",
            "2dcb9a3b0000000080657a29a55500000800000000000000b66982d5f452e541",
            "e50000000000000000000000000000005f5f696e69745f5f00",
            true,
            false,
        ),
        (
            "3.12.0",
            "ffffffff00000000e08859f674550000030000000000000025e46e1e5c835743",
            "66616c7365000000717a7100",
            false,
            false,
        ),
    ] {
        let out = run(&format!("--decode -p {python} {head}{rest}")).out;
        assert_eq!(out.contains("It is static"), is_static, "{out}");
        assert_eq!(out.contains("It is a singleton"), is_singleton, "{out}");
    }
}
