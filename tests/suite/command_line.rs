//! Options, targets, exit codes, and the ways in which output can fail.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::common::*;

#[test]
fn versions_and_platforms_are_read_as_people_type_them() {
    for (typed, python) in [
        ("3.12.3", "3.12.3"),
        ("python3.12", "3.12"),
        ("CP313T", "3.13t"),
        ("'Python 3.9.1'", "3.9.1"),
        ("py310", "3.10"),
        ("3.14.0t", "3.14.0t"),
    ] {
        assert_eq!(json(&format!("x -p {typed}"))["target"]["python"], python);
    }
    for (typed, platform) in [
        ("Win64", "windows-x86_64"),
        ("win_amd64", "windows-x86_64"),
        ("LINUX-X86_64", "linux-x86_64"),
        ("armhf", "linux-armv7"),
    ] {
        assert_eq!(json(&format!("x --platform {typed}"))["target"]["platform"], platform);
    }
}

#[test]
fn an_unknown_target_is_refused_with_the_valid_ones() {
    for version in ["3.99", "3.12t", "4.0", "3", "", "3.12.3.4", "é", "3.11,"] {
        run(&format!("x -p '{version}'")).assert_refused("3.3–3.15, 3.13t–3.15t");
    }
    for version in ["2.7", "3.2", "python2", "cp27"] {
        run(&format!("x -p {version}")).assert_refused("began with 3.3");
    }
    run("x --platform vax").assert_refused("linux-s390x");
    run("x -p 3.7 --platform macos-arm64").assert_refused("Choose from 3.8–3.15");
    run("x -p all,3.7 --platform macos-arm64").assert_refused("3.7 does not exist");
    run("x -p 3.13t --platform wasm32").assert_refused("does not exist on wasm32");
}

#[test]
fn all_skips_targets_that_do_not_exist() {
    assert_eq!(run("x --json -p all --platform wasm32").records().len(), 5);
    assert_eq!(run("x --json -p 3.7 --platform all").records().len(), 9);
}

#[test]
fn results_are_ordered_by_string_and_continue_after_an_exception() {
    let result = run(r"--json -e '\ud800' ok -p 3.12,3.11 --then utf8");
    let seen: Vec<_> = result
        .records()
        .iter()
        .map(|each| json!([each["target"]["python"], each["raises"]]))
        .collect();
    let raises = "UnicodeEncodeError";
    assert_eq!(
        json!(seen),
        json!([["3.12", raises], ["3.11", raises], ["3.12", null], ["3.11", null]])
    );
    assert_eq!(result.code, 1);
}

#[test]
fn the_environment_sets_the_default_target() {
    let with = |words: &str, python| {
        Run::of(
            line(words).env("PYSTR_INSPECT_PYTHON", python).env("PYSTR_INSPECT_PLATFORM", "win32"),
        )
    };
    assert_eq!(
        with("x --json", "3.9").record()["target"],
        json!({"python": "3.9", "platform": "windows-i686", "debug": false})
    );
    assert_eq!(with("x --json -p 3.5", "nonsense").record()["target"]["python"], "3.5");
    with("x", "nonsense").assert_refused("PYSTR_INSPECT_PYTHON");
    assert_eq!(with("--decode 00", "nonsense").code, 1);
}

#[test]
fn a_layout_that_was_never_run_says_so() {
    for words in [
        "-p 3.15t",
        "--platform macos-arm64",
        "-p 3.14 --platform s390x",
        "-p 3.13t --platform i686",
        "-p 3.7 --debug-build",
        "-p 3.3 --platform s390x",
        "-p 3.14t --debug-build --platform win64",
    ] {
        run(&format!("x {words}")).assert_says("derived from headers");
        assert_eq!(json(&format!("x {words}"))["layout"], "derived from headers");
    }
    assert!(!run("x").out.contains("derived"));
}

#[test]
fn conflicting_options_are_an_error() {
    for (words, cause) in [
        ("x -f y", "--file"),
        ("x --lines", "--lines"),
        ("x --encoding utf-8", "--encoding"),
        ("--new 1,65 x y", "--new"),
        ("--new 1,65 --origin literal", "--origin"),
        ("--new 1,65 --then hash", "uninitialised"),
        ("--decode 00 --repeat 2", "--repeat"),
        ("--decode 00 --then hash", "--then"),
        ("--decode 00 --live", "--live"),
        ("--decode 00 --explain", "--explain"),
        ("x --live -p 3.12,3.13", "--python one value"),
        ("x --live --platform all", "--platform one value"),
        ("x --json --format svg", "different formats"),
        ("x --duplicates", "--summary"),
        ("x --summary --then hash", "--then"),
        ("-f x --escapes", "--escapes"),
        ("x --man", "--man"),
        ("x --repeat 1,2", "an integer"),
        ("x --hash-seed random", "fixed seed"),
        ("x y --step", "one string"),
        ("x --step", "--explain"),
    ] {
        run(words).assert_refused(cause);
    }
}

#[test]
fn every_word_is_text_and_a_dashed_one_goes_after_two_dashes() {
    assert_eq!(json("help")["repr"], "'help'");
    assert_eq!(json("-- -hello")["repr"], "'-hello'");
    for word in ["-hello", "-5", "-foo", "--nothing"] {
        run(word).assert_refused("goes after --");
    }

    assert!(!run("x -p3.1").err.contains("goes after"));
}

#[test]
fn a_message_never_contains_a_control_character() {
    for words in [
        &["--\x1b[31m"][..],
        &["x", "-p", "\x1b[31m"],
        &["-f", "\x1b[31m"],
        &["x", "--format", "\x1b\u{202e}"],
        &["-e", "\x1b\\q"],
    ] {
        let result = Run::of(&mut command(words));
        assert_eq!(result.code, 2);
        assert!(!result.err.contains(['\x1b', '\u{202e}']), "{}", result.err);
    }
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let coloured = run("héllo --color always").out;
    assert!(coloured.contains("\x1b["));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), run("héllo").out);
    assert_eq!(run("héllo --color always --json").out, run("héllo --json").out);
}

#[test]
fn short_help_fits_one_screen_and_the_rest_name_every_option() {
    let short = run("-h").out;
    assert!(
        short.lines().count() <= 24 && short.lines().all(|line| line.chars().count() <= 80),
        "{short}"
    );
    assert!(short.find("Examples").unwrap() < short.find("Usage").unwrap());
    for words in
        ["--help", "--man", "--completions bash", "--completions zsh", "--completions fish"]
    {
        assert!(run(words).out.contains("duplicates"), "{words}");
    }
    let help = run("--help").out;
    assert!(
        pystr_inspect::Platform::all().iter().all(|platform| help.contains(&platform.to_string()))
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    for format in ["table", "json", "markdown"] {
        let words = ["--full", "--repeat", "200000", "a", "--format", format];
        let mut child = Command::new(BINARY)
            .args(words)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for word in ["x", "--json-schema", "--help", "--version", "--completions=bash"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = Command::new(BINARY).arg(word).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{word}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write the output"));
    }
}
