//! Text, escapes, files and encodings. The expected code points are Python's.

use crate::common::*;

fn reprs(words: &str, input: &[u8]) -> Vec<String> {
    let result = run_with(&format!("--json {words}"), input);
    assert_eq!(result.code, 0, "{}", result.err);
    result.records().iter().map(|record| record["repr"].as_str().unwrap().into()).collect()
}

#[test]
fn escapes_give_code_points() {
    let text = pystr_inspect::Text::from_escapes(
        "\\a\\b\\f\\v\\0\\101\\7777\\xe9\\u20AC\\U0001f600\\N{snowman}\\\\\\'\\\n.",
    );
    assert_eq!(
        text.unwrap().code_points(),
        [7, 8, 12, 11, 0, 65, 511, 55, 0xe9, 0x20ac, 0x1f600, 0x2603, 92, 39, 46]
    );
    assert_eq!(json(r"-e '\ud83d\ude00'")["length"], 2);
    assert_eq!(json(r"'\n'")["length"], 2);
    assert_eq!(json(r"-e a --then 'append=\n'")["repr"], r"'a\n'");
}

#[test]
fn a_bad_escape_is_marked_with_a_caret() {
    run(r"-e '日本\xZ1'")
        .assert_refused("index 2: \\x needs 2 hex digits, as in \\xe9\n  日本\\xZ1\n      ^");
    for bad in [
        r"\u12",
        r"\U00110000",
        r"\N{NO SUCH}",
        r"\N{",
        r"\N{}",
        r"\N{-}",
        r"\N",
        r"\q",
        r"\",
        r"\x+1",
        r"\xé",
    ] {
        Run::of(&mut command(["-e", "fine", bad])).assert_refused("bad escape at index 0");
    }
}

#[test]
fn only_cr_and_lf_end_a_line_and_nothing_is_trimmed() {
    let input = " a\r\nb\rc\x0b\x0c\u{85}\u{2028}\n\ne\u{301}".as_bytes();
    assert_eq!(
        reprs("--lines", input),
        ["' a'", "'b'", r"'c\x0b\x0c\x85\u2028'", "''", "'e\u{301}'"]
    );
    assert_eq!(reprs("", b"a\r\n\r"), [r"'a\n\n'"]);
    assert_eq!(reprs("", b""), ["''"]);
    assert_eq!(reprs("--lines", b""), [""; 0]);
    run_with("", "hi\n").assert_says("ends in a newline");
    run_with("-p all", "hi\n").assert_says("ends in a newline");
}

#[test]
fn a_byte_order_mark_selects_the_encoding_and_is_removed() {
    for input in [
        &b"\xef\xbb\xbfh\xc3\xa9\r\n"[..],
        b"\xff\xfeh\0\xe9\0\r\0\n\0",
        b"\xfe\xff\0h\0\xe9\0\r\0\n",
    ] {
        assert_eq!(reprs("-f - --lines", input), ["'hé'"]);
    }
    assert_eq!(reprs("", "\u{feff}\u{feff}".as_bytes()), [r"'\ufeff'"]);
    run_with("", b"\xff\xfe\0\0a\0\0\0").assert_refused("UTF-32");
}

#[test]
fn a_named_encoding_decodes_as_in_python() {
    for (encoding, input, repr) in [
        ("latin-1", &b"\x80\xe9"[..], r"'\x80é'"),
        ("ISO_8859_1", b"\xef\xbb\xbf", "'ï»¿'"),
        ("cp1252", b"\x80", "'€'"),
        ("utf-8-sig", b"\xef\xbb\xbfa", "'a'"),
        ("utf-16", b"\xfe\xff\0a", "'a'"),
        ("utf_16_le", b"a\0", "'a'"),
        ("utf-32", b"\0\0\xfe\xff\0\0\0a", "'a'"),
        ("shift_jis", b"\x93\xfa", "'日'"),
        ("iso8859_2", b"\xb3", "'ł'"),
        ("shift_jis", b"\x81\x60", "'〜'"),
        ("cp932", b"\x81\x60", "'～'"),
        ("utf-8", b"\xef\xbb\xbfa", r"'\ufeffa'"),
    ] {
        assert_eq!(reprs(&format!("--encoding {encoding}"), input), [repr]);
    }
    run_with("--encoding ascii", "aé").assert_refused("not valid ASCII at byte offset 1");
    run_with("--encoding cp1252", b"a\x81").assert_refused("cp1252 at byte offset 1");
    for label in ["klingon", "utf-7", "palmos"] {
        run_with(&format!("--encoding {label}"), "a").assert_refused("not a supported encoding");
    }
}

#[test]
fn undecodable_bytes_are_refused_with_their_offset() {
    for (input, offset) in [
        (&b"caf\xe9 au lait"[..], 3),
        (b"ab\xe2\x82", 2),
        (b"\xef\xbb\xbf\xed\xa0\x80", 3),
        (b"\xff\xfea\0b", 4),
    ] {
        let result = run_with("--json", input);
        result.assert_refused(&format!("at byte offset {offset}."));
        assert!(result.err.contains("--encoding"));
    }
    run_with("", [&[b'a'; 100_000][..], b"\xff"].concat()).assert_refused("offset 100000.");
}

#[test]
fn records_before_an_invalid_line_are_printed() {
    let result = run_with("--lines --json", b"a\nb\n\xff\nc\n");
    assert_eq!((result.code, result.records().len()), (2, 2));
    assert!(result.err.contains("line 3"));
}

#[test]
fn an_unreadable_path_is_refused() {
    run("-f no-such-file").assert_refused("cannot read 'no-such-file'");
    run("-f . --lines --summary").assert_refused("cannot read '.'");
}

#[test]
fn the_length_limit_applies_to_every_kind_of_input() {
    for words in [
        "--repeat 16777217 a",
        "--repeat 8388609 a ab --json",
        "--repeat 99999999999999999999999999999999999999999 a",
        "--new 16777217,65",
        "--repeat 16777216 a --then append=b",
    ] {
        run(words).assert_refused("16,777,216");
    }
    assert_eq!(json("--repeat 99999999999999999999 ''")["length"], 0);
    assert_eq!(json("--repeat 16777216 a --summary")["getsizeof"], 16_777_216 + 49);
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused() {
    for words in ["", "--lines", "--lines --summary"] {
        run(&format!("-f /dev/zero {words}")).assert_refused("16,777,216");
    }
    run("-f /dev/zero --decode").assert_refused("144 MiB");
}

#[cfg(unix)]
#[test]
fn an_argument_that_is_not_utf8_is_refused() {
    use std::os::unix::ffi::OsStrExt;
    Run::of(&mut command([std::ffi::OsStr::from_bytes(b"caf\xe9")]))
        .assert_refused("byte offset 3");
}

#[test]
fn pythons_names_for_an_encoding_work() {
    for label in [
        "euckr",
        "eucjp",
        "shiftjis",
        "iso2022_jp",
        "latin9",
        "iso8859_16",
        "mac_cyrillic",
        "koi8_u",
        "big5hkscs",
    ] {
        assert_eq!(reprs(&format!("--encoding {label}"), b"abc"), ["'abc'"]);
    }
    assert_eq!(reprs("--encoding latin9", b"\xa4"), ["'€'"]);
}

#[test]
fn input_that_is_probably_a_mistake_gets_a_note() {
    for (words, input, note) in [
        ("", "\u{feff}hello", "Python keeps it as U+FEFF"),
        (r#""b'abc'""#, "", "use -c"),
        (r#"'"hello"'"#, "", "use -c"),
        (r#""'a'*1000""#, "", "use -c"),
        (r"'caf\xe9'", "", "use -e"),
    ] {
        let result = run_with(words, input);
        assert!(result.code == 0 && result.err.contains(note), "{words}: {}", result.err);
    }
    for words in [r#""it's""#, r"-e 'caf\xe9'", "--encoding cp1252"] {
        assert_eq!(run_with(words, "").err, "");
    }
}

#[test]
fn a_backslash_continues_a_line_that_ends_in_crlf() {
    assert_eq!(Run::of(&mut command(["--json", "-e", "a\\\r\nb"])).record()["repr"], "'ab'");
}

#[test]
fn each_line_has_its_number() {
    let records = run_with("--lines --json -p 3.11,3.12", "a\n\nb").records();
    assert_eq!(
        records.iter().map(|it| number(&it["line"])).collect::<Vec<_>>(),
        [1, 1, 2, 2, 3, 3]
    );
    assert!(json("a").get("line").is_none());
}
