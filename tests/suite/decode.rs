//! `--decode`, on a real dump and on damaged copies of it.

use serde_json::json;

use crate::common::*;

/// `'hello'`, from CPython 3.11 on x86-64 Linux.
const HELLO: &str = "01000000000000008005180aa05500000500000000000000ffffffffffffffffe400000000000000000000000000000068656c6c6f00";

fn hello() -> Vec<u8> {
    hex::decode(HELLO).unwrap()
}

fn gdb(address: &str) -> String {
    let line = |bytes: &[u8]| {
        format!(
            "{address}:{}\n",
            bytes.iter().map(|byte| format!("\t{byte:#04x}")).collect::<String>()
        )
    };
    hello().chunks(8).map(line).collect()
}

#[test]
fn hex_is_read_as_tools_print_it() {
    let each = |show: fn(&u8) -> String| hello().iter().map(show).collect::<String>();
    let forms = [
        HELLO.to_uppercase(),
        format!("0x{HELLO}"),
        format!("{}\r\n{}\r\n", &HELLO[..60], &HELLO[60..]),
        each(|byte| format!("{byte:02x} ")),
        each(|byte| format!("{byte:#x}, ")),
        gdb("0x7ffff7a1c2b0"),
        gdb("0x5555 <_PyRuntime+96>"),
    ];
    for form in forms {
        let as_words = Run::of(command(["--decode", "--json"]).args(form.split_whitespace()));
        assert_eq!(as_words.record()["repr"], "'hello'", "{form}");
        assert_eq!(
            run_with("--decode --json", format!("\u{feff}{form}")).record(),
            as_words.record()
        );
    }
    assert_eq!(run_with("--decode --json", hello()).record()["repr"], "'hello'");
}

#[test]
fn bad_hex_is_refused() {
    run("--decode 01 0g").assert_refused("'0g', at offset 1 of the dump, is not hex");
    run("--decode 03:00:").assert_refused("is not hex");
    run("--decode 010").assert_refused("odd number of digits");
    run("--decode 0x7f00: 0x0000000000000001").assert_refused("x/Nxb");
    run_with("--decode", "").assert_refused("no bytes");
}

#[test]
fn the_best_fit_is_shown_and_its_equals_are_named() {
    let result = run(&format!("--decode {HELLO} aabb"));
    result.assert_says("'hello' on CPython 3.11, linux-x86_64");
    result.assert_says("These fit equally: 3.3–3.10 on linux-x86_64");
    result.assert_says("Ignored: 2 bytes past the object's end");
    let elsewhere = json(&format!("--decode {HELLO} -p 3.12.0"));
    assert_eq!(
        (&elsewhere["repr"], &elsewhere["decode"]["leftover"]),
        (&json!(r"'\x00\x00\x00\x00\x00'"), &json!(8))
    );
}

#[test]
fn spare_bytes_do_not_let_a_larger_layout_win_by_chance() {
    let real = "03000000000000008075e5d8bb5500000500000000000000a9451e0f8ae24787\
                e51aa935557f0000000000000000000068656c6c6f0000000000";
    assert_eq!(json(&format!("--decode {real}"))["repr"], "'hello'");
}

#[test]
fn each_broken_invariant_is_named_with_its_offset() {
    let euro = unhex(&json("a€")["blocks"][0]["bytes"]);
    let emoji = unhex(&json("a😀")["blocks"][0]["bytes"]);
    let latin = unhex(&json("aé")["blocks"][0]["bytes"]);
    let heap = unhex(&json("ab -p 3.13")["blocks"][0]["bytes"]);
    for (python, mut dump, (at, byte), offset, words) in [
        ("3.11", hello(), (53, 1), 53, "terminator is not zero"),
        ("3.11", hello(), (49, 0xe9), 49, "ascii is 1, but this character is U+00E9"),
        ("3.11", hello(), (32, 0xec), 32, "kind is 3"),
        ("3.11", hello(), (32, 0x64), 32, "compact, but not ready"),
        ("3.11", hello(), (23, 0x80), 16, "is negative"),
        ("3.11", hello(), (23, 0x7f), 16, "does not fit"),
        ("3.11", hello(), (21, 0x01), 54, "1,099,511,627,776 bytes missing"),
        ("3.11", euro, (75, 0), 32, "not the narrowest"),
        ("3.11", emoji, (78, 0x11), 76, "above U+10FFFF"),
        ("3.11", latin, (73, b'e'), 32, "every character is ASCII"),
        ("3.13", heap, (32, 0xe4), 0, "statically allocated, but not immortal"),
    ] {
        dump[at] = byte;
        let result = run_with(&format!("--decode --json -p {python}"), dump.clone());
        let faults = result.record()["decode"]["faults"].clone();
        assert_eq!(
            (result.code, items(&faults).len(), &faults[0]["offset"]),
            (1, 1, &json!(offset)),
            "{faults}"
        );
        run_with(&format!("--decode -p {python}"), dump).assert_says(words);
    }
}

#[test]
fn a_truncated_dump_says_how_much_is_missing() {
    for (kept, words) in [
        (51, "3 bytes missing from an object of 54"),
        (40, "14 bytes missing from an object of 54"),
        (8, "at least 41 bytes missing"),
    ] {
        for target in ["", "-p 3.11"] {
            let result = run(&format!("--decode {} {target}", &HELLO[..2 * kept]));
            assert_eq!(result.code, 1);
            result.assert_says(words);
        }
    }
}

#[test]
fn pointers_are_shown_and_not_followed() {
    let cases = crate::recorded::load("3.12-linux-x86_64").cases;
    let seen = &cases.iter().find(|row| row["case"]["origin"] == "subclass").unwrap()["seen"];
    let words = format!("--decode {}", seen["blocks"]["object"]["bytes"]);
    run(&words).assert_says("Not followed, since the block is outside the dump: data");
    let record = json(&words);
    assert_eq!((&record["repr"], &record["getsizeof"]), (&json!(null), &seen["getsizeof"]));
}

#[test]
fn a_hash_is_held_against_a_given_seed() {
    let recording = crate::recorded::load("3.11-linux-x86_64");
    let is_hashed = |row: &&serde_json::Value| {
        row["case"]["then"] == json!(["hash"])
            && row["case"]["origin"].as_str().is_none_or(|it| it == "runtime")
    };
    let dump =
        &recording.cases.iter().find(is_hashed).unwrap()["seen"]["blocks"]["object"]["bytes"];
    run(&format!("--decode {dump} --hash-seed 42")).assert_says("The hash is that of seed 42");
    run(&format!("--decode {dump} --hash-seed 1")).assert_says("The hash is not that of seed 1");
}
