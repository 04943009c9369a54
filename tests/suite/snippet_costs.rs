//! How many strings a snippet creates, and how many bytes it writes.

use serde_json::json;

use crate::common::*;

const PLUS_AND_JOIN: &str =
    "s = ''\nfor i in range(1000):\n    s += 'ab'\nt = ''.join(['ab'] * 1000)";

#[test]
fn each_line_has_its_cost() {
    // The first iteration only reuses 'ab'. Each later one writes the whole new string.
    let plus: usize = (2..=1000).map(|iteration| 2 * iteration).sum();
    let lines = json!([
        {"line": 3, "objects": 999, "bytes_written": plus},
        {"line": 4, "objects": 1, "bytes_written": 2000},
    ]);
    assert_eq!(record(PLUS_AND_JOIN, "")["cost"]["lines"], lines);
    code(PLUS_AND_JOIN, "").assert_says("square of the iterations");
    code(PLUS_AND_JOIN, "--as function").assert_says("in proportion to the iterations");
}

#[test]
fn join_is_compared_with_every_plus_of_a_line() {
    let source =
        "s = 'qz'\nfor i in range(100): s = s + 'j' + 'v'\nt = ''.join(['qz'] + ['jv'] * 100)";
    // The new strings have each length from 3 to 202, and those add up to 20,500.
    let reason = record(source, "")["reasons"][0]["text"].to_string();
    assert!(
        reason.contains("The loop on line 2 writes 20,500, which is 101 times as many"),
        "{reason}"
    );
}

#[test]
fn timeit_gives_a_cost_in_place_of_a_time() {
    let source = "import timeit\nprint(timeit.timeit(\"'-'.join(['ab', 'cd'])\", number=10))";
    let answer = record(source, "");
    assert_eq!(answer["printed"], json!([null]));
    assert_eq!(answer["cost"]["bytes_written"], 10 * "ab-cd".len());
}

#[test]
fn a_million_iterations_are_counted() {
    let answer = record("s = ''\nfor i in range(1000000):\n    s += 'c'", "--brief");
    assert_eq!(answer["objects"][0]["getsizeof"], 1_000_049);
    assert_eq!(answer["work"]["bytes_copied"], (2..=1_000_000u64).sum::<u64>());
}

#[test]
fn a_loop_that_reaches_a_limit_still_says_how_its_cost_grows() {
    let cut_short = code("s = ''\nfor i in range(10**7):\n    s = 'x' * 999 + s", "");
    cut_short.assert_stopped("limit");
    cut_short.assert_says("the square of the iterations");
}
