//! The allocator calls and the C functions that `--explain` lists.

use serde_json::Value;

use crate::common::{self, Run, command, record};

/// The calls in the form of the recording, such as `m51 r47`. `None` if they are not modelled.
fn listed_calls(record: &Value) -> Option<String> {
    let explained = record["statements"].as_array().map_or(record, |all| all.last().unwrap());
    let abbreviate =
        |call: &Value| format!("{}{}", &call["call"].as_str().unwrap()[..1], call["size"]);
    let calls: Vec<_> = explained["allocations"].as_array()?.iter().map(abbreviate).collect();
    Some(calls.join(" "))
}

fn target_options(build: &str) -> Vec<&str> {
    match build.split_once('-') {
        None => vec!["--python", build],
        Some((release, "win64")) => vec!["--python", release, "--platform", "windows-x86_64"],
        Some((release, "dbg")) => vec!["--python", release, "--debug-build"],
        Some(_) => panic!("unknown build {build}"),
    }
}

/// `tests/scripts/allocations.py` writes the recording.
#[test]
fn every_listed_call_is_in_a_recorded_trace() {
    let mut compared = 0;
    let mut unknown = 0;
    for (number, line) in include_str!("../data/allocations.jsonl").lines().enumerate() {
        let case: Value = serde_json::from_str(line).unwrap();
        let arguments = case["arguments"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        for (builds, real) in case["calls"].as_object().unwrap() {
            // These builds have the same trace, so the cases take turns among them.
            let builds: Vec<_> = builds.split(' ').collect();
            let mut words = target_options(builds[number % builds.len()]);
            words.extend(["--explain", "--json"].into_iter().chain(arguments.clone()));
            match listed_calls(&Run::of(&mut command(&words)).record()) {
                Some(listed) => assert_eq!(listed, real.as_str().unwrap(), "{words:?}"),
                None => unknown += 1,
            }
            compared += 1;
        }
    }
    assert!(compared > 400 && unknown * 10 < compared, "{unknown} of {compared} are unknown");
}

fn explain(release: &str, code: &str) -> Run {
    common::code(code, &format!("-p {release} --explain"))
}

fn last_statement(code: &str) -> Value {
    let record = record(code, "-p 3.12 --explain");
    record["statements"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn an_operation_that_is_not_modelled_names_no_call() {
    for code in [
        "r = 'hé世😀'.upper()",
        "n = 5; r = f'{n}!'",
        "n = 5; r = '%d!' % n",
        "n = 'ab'; r = '{:>9}'.format(n)",
        "n = 'ab'; r = '{name}'.format(name=n)",
        "r = b'\\xe9\\xe9'.decode('latin-1')",
        "r = b'a\\xff'.decode(errors='replace')",
        "r = b'h\\xc3\\xa9'.decode('u8')",
        "import codecs; r = codecs.decode(b'h\\xc3\\xa9')",
        "print(12)",
        "u = str(id('ab')); r = u + 'x'",
        "try: int('x')\nexcept ValueError: pass",
    ] {
        let statement = last_statement(code);
        assert_eq!(statement["allocations"], Value::Null, "{code}");
        assert!(!statement["notes"].to_string().contains("PyUnicode_New"), "{code}");
    }
}

#[test]
fn constants_and_the_old_value_of_a_name_are_left_out() {
    assert_eq!(last_statement("r = 'ab' * 3")["allocations"], serde_json::json!([]));
    let code = "a = 'ab'\nfor i in range(3): r = a + a";
    let record = record(code, "-p 3.12 --explain");
    assert_eq!(listed_calls(&record).unwrap(), "m45 m45 m45");
}

#[test]
fn the_steps_say_why_a_result_is_wider_or_narrower() {
    let result = explain("3.12", "a = 'hé'; b = '世界'; c = a + b; d = c[:2]; e = a.join([b, b])");
    result.assert_says("The result is UCS-2, like the right operand.");
    result.assert_says("no character of the slice needs UCS-2, so the result is Latin-1.");
    result.assert_says("The result is UCS-2, like the widest piece.");
}

#[test]
fn the_writer_of_a_format_is_explained_and_drawn() {
    for operation in ["'{}!'.format(n)", "'%s!' % n"] {
        let result = explain("3.12", &format!("n = '世界'; {operation}"));
        result.assert_says("Allocator calls: malloc 264, realloc 64.");
        result.assert_says(&format!("The buffers for {operation}"));
    }
}

#[test]
fn a_comparison_of_buffers_says_how_many_it_leaves_out() {
    let texts: Vec<String> = ('a'..='n').map(|letter| format!("é{letter}")).collect();
    common::run(&format!("{} --origin decoded --explain", texts.join(" ")))
        .assert_says("Not shown: 2 results.");
}

#[test]
fn a_comparison_says_what_it_tests_before_it_reads_a_character() {
    for (comparison, words) in [
        ("a == a", "both sides are the same object"),
        ("a == 'abc'", "lengths, which are 2 and 3. They differ"),
        ("a != 'a世'", "their kinds, which are 1 and 2"),
        ("a == 'ac'", "memcmp then compares 2 bytes, and finds a difference"),
        ("a < 'a世'", "The first difference is at index 1"),
        ("a < 'abc'", "the lengths decide, which are 2 and 3"),
    ] {
        explain("3.12", &format!("a = 'ab'; {comparison}")).assert_says(words);
    }
}

#[test]
fn a_hash_is_computed_once_and_a_literal_has_one_already() {
    let built = "a = 'ab'; b = a + '世'";
    explain("3.12", &format!("{built}; hash(b)")).assert_says("unicode_hash hashes the 6 bytes");
    assert_eq!(
        last_statement(&format!("{built}; hash(b); hash(b)"))["functions"],
        serde_json::json!([])
    );
    explain("3.12", "a = 'ab'; hash(a)").assert_says("the hash is already cached");
}

#[test]
fn interning_says_whether_the_string_is_mortal() {
    let code = "import sys; a = 'x y'; sys.intern(a + a)";
    for (release, words) in [
        ("3.11", "it stays mortal"),
        ("3.12.0", "makes it immortal"),
        ("3.13", "it stays mortal"),
        ("3.14t", "makes it immortal"),
    ] {
        explain(release, code).assert_says(words);
    }
}

#[test]
fn a_format_that_is_compiled_as_an_f_string_is_not_called_a_constant() {
    let code = "a = 'ab'; r = '%s %s' % (a, a)";
    explain("3.10", code).assert_says("'%s %s': the compiler created this");
    let result = explain("3.11", code);
    result.assert_says("turns this % into an f-string");
    assert!(!result.out.contains("'%s %s': "), "{}", result.out);
}
