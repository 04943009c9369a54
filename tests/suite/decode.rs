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
    for (dump, cause) in [
        ("0000000 000003 000000\n0000004", "not a byte or a word in hex"),
        ("000000 03 00 000002 2e 00", "Keep the line breaks"),
        ("000000 03 00\n000010 2e 00", "line 2: its address doesn't follow"),
        ("000000 03 00\n*\nfffffff0", "over the limit"),
        ("03 00\n*\n2e 00", "-v"),
        ("3, 0, 192", "[brackets]"),
        ("[03, 00, 20]", "is not a byte"),
        ("[256]", "is not a byte"),
        ("b'\\x03", "no closing quote"),
        ("0x7f00: 0x03 0x00\n0x7f02: 0x03 zz", "line 2"),
        ("00000000: 00000003 00000000 7c78e8c0 0000557b  ..........x|{U..", "either byte order"),
    ] {
        run_with("--decode", dump).assert_refused(cause);
    }
    let words = hello()[..48]
        .chunks(8)
        .map(|word| hex::encode(word.iter().rev().copied().collect::<Vec<_>>()) + " ")
        .collect::<String>();
    run_with("--decode", words + "0000006f6c6c6568").assert_refused("seem to be words");
    run_with("--decode", "").assert_refused("no bytes");
}

#[test]
fn the_best_fit_is_shown_and_its_equals_are_named() {
    let result = run(&format!("--decode {HELLO} aabb"));
    result.assert_says("'hello' on CPython 3.3–3.11, linux-x86_64");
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
        ("3.11", hello(), (49, 0xe9), 49, "the ascii bit is 1, but this character is U+00E9"),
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

#[test]
fn the_output_of_each_tool_is_read_as_it_was_pasted() {
    let text = format!("'naïve{} café'", r"\x00".repeat(36));
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/dumps");
    let files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(files.len() >= 14);
    for file in files {
        let dump = std::fs::read_to_string(&file).unwrap();
        let indented = format!("\u{feff}  {}", dump.replace('\n', " \r\n  "));
        for (words, dump) in [("-p 3.12", &dump), ("", &indented)] {
            let record = run_with(&format!("--decode --json {words}"), dump.clone()).record();
            assert_eq!(record["repr"], text, "{file:?}");
        }
        run_with("--decode", dump).assert_says("on CPython 3.12–3.15, linux-x86_64");
    }
}

/// The real bytes of the first case that `is_wanted` picks.
fn recorded(name: &str, is_wanted: impl Fn(&serde_json::Value) -> bool) -> serde_json::Value {
    crate::recorded::load(name).cases.into_iter().find(|row| is_wanted(row)).unwrap()
}

#[test]
fn words_are_in_the_targets_byte_order() {
    let row = recorded("3.11-linux-s390x", |row| row["case"] == json!({"text": [97, 127]}));
    let bytes = [unhex(&row["seen"]["blocks"]["object"]["bytes"]), vec![0; 5]].concat();
    let line = |(at, word)| format!("{:#x}:\t0x{}\n", 0x1000 + 8 * at, hex::encode(word));
    let record =
        run_with("--decode --json", bytes.chunks(8).enumerate().map(line).collect::<String>())
            .record();
    assert_eq!(
        (&record["repr"], &record["target"]["platform"]),
        (&json!(r"'a\x7f'"), &json!("linux-s390x"))
    );
}

#[test]
fn a_pointer_is_followed_if_the_dump_has_its_block() {
    let row = recorded("3.12-linux-x86_64", |row| {
        row["case"]["then"] == json!(["utf8"])
            && row["seen"]["blocks"]["utf8"].is_object()
            && row["seen"]["blocks"]["data"].is_null()
    });
    let [object, mut utf8] =
        ["object", "utf8"].map(|name| unhex(&row["seen"]["blocks"][name]["bytes"]));
    let pointer = u64::from_le_bytes(object[48..56].try_into().unwrap());
    let line = |at: u64, bytes: &[u8]| {
        format!(
            "{at:#x}:{}\n",
            bytes.iter().map(|byte| format!(" {byte:#04x}")).collect::<String>()
        )
    };
    let dump =
        |utf8: &[u8]| line(0x1000, &object) + "(gdb) x/32xb s->utf8\n" + &line(pointer, utf8);
    assert_eq!(
        run_with("--decode --json", dump(&utf8)).record()["blocks"][1]["bytes"],
        hex::encode(&utf8)
    );
    utf8[0] ^= 1;
    run_with("--decode", dump(&utf8)).assert_says("the UTF-8 cache is stale");
}

#[test]
fn a_truncated_free_threaded_string_is_not_taken_for_nuls() {
    let result = run(
        "--decode 40f7b9bf2c7f00000000000001000000000000000000000060f7bf0e695500000300000000000000ffffffffffffffff000a045e99030000000000000000000000000000000000002d4e8765",
    );
    result.assert_refused("ambiguous");
    result.assert_refused("truncated or damaged string on CPython 3.14t, linux-x86_64");
    result.assert_refused("Use -p");
}

#[test]
fn a_fault_says_what_comes_of_it_and_what_to_do() {
    let mut euro = unhex(&json("a€")["blocks"][0]["bytes"]);
    euro[74..76].copy_from_slice(b"b\0");
    let result = run_with("--decode -p 3.11", euro);
    result.assert_says("s == the same text as a literal is False. Pass 127 as maxchar");
}

#[test]
fn a_null_type_pointer_is_not_said_to_point_to_a_type() {
    let mut dump = hello();
    dump[8..16].fill(0);
    let result = run_with("--decode", dump);
    result.assert_says("NULL, no type");
    assert!(!result.out.contains("&PyUnicode_Type"), "{}", result.out);
}

/// On a 32-bit layout, the thread's id that such an object begins with passes for a free list's link.
#[test]
fn another_type_from_a_free_threaded_build_is_not_called_freed() {
    // The start of a list of ten and of `bytes(range(1, 60))`, from CPython 3.14t on x86-64 Linux.
    let list = "40974e53b87f00000000000101000000000000000000000020d2d1939c5500000a00000000000000480e0666890200000a000000000000000000000000000000";
    let bytes = "4027a003b17f00000000000001000000000000000000000020294264e45500003b00000000000000ffffffffffffffff0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f30";
    // On 3.13t for i686, a part of this one's type pointer is a valid state.
    let other_bytes = "40b786c0a17f000000000000010000000000000000000000008cd339655500003b00000000000000ffffffffffffffff0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f30";
    for dump in [list, bytes, other_bytes] {
        let result = run_with("--decode", dump);
        result.assert_says("may not be a str");
        let said = result.out.replace("interned, can be freed", "");
        assert!(!said.contains("freed"), "{said}");
        assert_eq!(run_with("--decode --json", dump).record()["decode"]["freed"], false, "{said}");
    }
}
