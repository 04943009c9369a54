//! What each step of a snippet shows and marks.

use crate::common::*;

fn step(source: &str, number: usize) -> Run {
    code(source, &format!("--step={number}"))
}

/// The names that a step marks as assigned, and `changed: TYPE` for each container that it marks.
fn marks(source: &str, number: usize) -> Vec<String> {
    let shown = step(source, number);
    shown.assert_says(&format!("Step {number} of"));
    let mut marks = Vec::new();
    for line in shown.out.lines() {
        if let Some((_, rest)) = line.split_once("assigned ▸ ") {
            marks.push(rest.split(" ─").next().unwrap().to_string());
        }
        if line.contains("◂ changed") {
            let (_, card) = line.split_once("▶ ").unwrap();
            marks.push(format!("changed: {}", card.split(' ').next().unwrap()));
        }
    }
    marks
}

const NO_MARKS: [&str; 0] = [];

#[test]
fn an_assigned_name_is_marked_whatever_its_value() {
    assert_eq!(marks("s = 'ab'\nn = len(s)", 2), ["n"]);
    assert_eq!(marks("n = 0\nn = 0", 2), ["n"]);
    assert_eq!(marks("s = 'a' * 300\ns = s[:-1] + 'b'", 2), ["s"]);
    assert_eq!(marks("a, b = 'q z', 1\nprint(a, b)", 1), ["a", "b"]);
    assert_eq!(marks("a, b = 'q z', 1\nprint(a, b)", 2), NO_MARKS);
    assert_eq!(marks("c = 'q z'\nwords = [c * 2 for c in 'ab']", 3), NO_MARKS);
}

#[test]
fn a_long_string_that_is_extended_has_its_name_marked_in_each_iteration() {
    let source = "def shout(name):\n    return name.upper()\nline = ''\n\
                  for name in ['Alexandra'] * 4:\n    line += shout(name)";
    for first in [3, 7, 11, 15] {
        assert_eq!(marks(source, first), ["name"]);
        assert_eq!(marks(source, first + 1), ["name in shout"]);
        assert_eq!(marks(source, first + 2), NO_MARKS);
        assert_eq!(marks(source, first + 3), ["line"]);
    }
}

#[test]
fn a_string_that_gets_a_second_name_is_not_marked() {
    assert_eq!(marks("a = 'Alexandra'\nb = a", 2), ["b"]);
}

#[test]
fn a_local_is_marked_in_the_call_that_owns_it() {
    let source = "def f(s):\n    return s and f(s[1:])\nf('abc')";
    assert_eq!(marks(source, 3), ["s in f #2"]);
    let out = step(source, 3).out;
    let line_of = |name| out.lines().find(|line| line.contains(name)).expect(&out);
    assert!(line_of("s in f #2 ─").contains("'bc'") && line_of("s in f ─").contains("'abc'"));

    assert_eq!(marks("n = 1\ndef f():\n    n = 2\nf()", 4), ["n in f"]);
    assert_eq!(marks("n = 1\ndef f():\n    global n\n    n = 2\nf()", 4), ["n"]);
    code("s = 'q z'\nn = 1", "--as function --step=2").assert_says("assigned ▸ n ─");
}

#[test]
fn a_container_is_marked_only_if_its_contents_change() {
    for (source, expected) in [
        ("l = list(range(20))\nl[15] = 0", &["changed: list"][..]),
        ("l = list(range(2000))\nl[1500] = 0", &["changed: list"]),
        ("l = ['a' * 300]\nl[0] = l[0][:-1] + 'b'", &["changed: list"]),
        ("d = {'k': []}\nd['k'].append(1)", &["changed: list"]),
        ("l = [1]\nl += [2]", &["l", "changed: list"]),
        ("l = [1]\nl = l + [2]", &["l"]),
        ("l = [1]\nm = l", &["m"]),
        ("s = {1}\ns.add(2)", &["changed: set"]),
        ("s = {1}\ns.add(1)", &[]),
        ("l = [1, 2]\nl.sort()", &[]),
    ] {
        assert_eq!(marks(source, 2), expected, "{source}");
    }
}

#[test]
fn an_assigned_name_is_shown_however_many_names_there_are() {
    let names: String = (0..30).map(|number| format!("s{number} = 'text {number}'\n")).collect();
    assert_eq!(marks(&names, 30), ["s29"]);
    assert_eq!(marks("a = b = c = d = e = f = 'q z'\ng = a", 2), ["g"]);
}

#[test]
fn a_step_shows_the_returned_value() {
    for (expression, value) in
        [("n * n", "9"), ("'a' * n", "'aaa'"), ("[n]", "a list with 1 item"), ("", "None")]
    {
        step(&format!("def f(n):\n    return {expression}\nf(3)"), 3)
            .assert_says(&format!("and f() returns {value}"));
    }
}

#[test]
fn a_step_shows_its_exception_in_each_call_that_it_ends() {
    const MESSAGE: &str = "ValueError: invalid literal for int() with base 10: 'hi'";
    step("n = int('hi')", 1).assert_says(&format!("This line raises {MESSAGE}"));

    let source =
        "def f(s):\n    return int(s)\ntry:\n    n = f('hi')\nexcept ValueError:\n    n = 0";
    step(source, 4).assert_says("Line 2: return int(s), which raises ValueError");
    step(source, 4).assert_says("s in f ─");
    step(source, 5).assert_says("Back on line 4: n = f('hi'), which raises ValueError");
    step(source, 5).assert_says(&format!("did not catch {MESSAGE}"));
    assert!(!step(source, 6).out.contains(MESSAGE));

    let cleanup = step("try:\n    int('hi')\nfinally:\n    n = 0", 3);
    cleanup.assert_says("The try statement ends without catching ValueError");
    assert!(!cleanup.out.contains("raises"), "{}", cleanup.out);
}

#[test]
fn only_the_last_step_of_a_loop_says_that_it_ends() {
    for source in ["s = 'a'\nfor c in s:\n    s = ''", "s = 'a'\nwhile s:\n    s = ''"] {
        let ends = |number| step(source, number).out.contains("and the loop ends");
        assert_eq!([1, 2, 3, 4].map(ends), [false, false, false, true], "{source}");
    }
}

#[test]
fn a_long_run_says_that_its_steps_are_truncated() {
    step("for i in range(600):\n    pass", 1000).assert_says("first 1,000 of the 1,201 lines");
}
