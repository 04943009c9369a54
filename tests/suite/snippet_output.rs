//! The printed output of a snippet, and the picture of its names and objects.

use serde_json::json;

use crate::common::*;

const SHOUT: &str = "def shout(s):\n    s += '!'\nname = 'bob'\nshout(name)\nprint(name)";

#[test]
fn what_cannot_be_known_is_a_placeholder_in_its_line() {
    let source =
        "import time\na = 'x y'\nb = a\nprint(len(a), id(a), id(b), time.time())\nprint(a)";
    let answer = record(source, "");
    assert_eq!(answer["printed"], json!([null, "x y"]));
    assert_eq!(answer["shown"], json!(["3 <id 1> <id 1> <time>", "x y"]));
    for unknown in ["sys.getrefcount('a b')", "sys.getsizeof({'a': 1})", "{'ab', 'cd'}"] {
        assert_eq!(record(&format!("print({unknown})"), "")["printed"], json!([null]));
    }
    code("import time\nif time.time() > 5:\n    pass", "").assert_stopped("line 2");
}

#[test]
fn every_format_draws_calls_and_containers() {
    let source = format!("{SHOUT}\nages = {{'alice': name}}");
    for format in ["table", "markdown", "svg", "html", "json"] {
        let out = code(&source, &format!("--format {format}")).out;
        assert!(["shout", "bob!", "alice", "dict"].iter().all(|it| out.contains(it)), "{out}");
    }
    code("parts = ['ab'] * 1000", "").assert_says("994 more");
}

#[test]
fn an_escape_that_python_would_not_print_is_pointed_out() {
    let legend = r"Python prints the character itself, and not \xa0";
    assert!(code(r"print('q\xa0z')", "").out.contains(legend));
    assert!(!code(r"print(['q\xa0z'])", "").out.contains(legend));
}

#[test]
fn sizes_are_shown_only_to_a_program_that_asks() {
    assert!(!code("s = 'ab'\nprint(s)", "").out.contains("51 bytes"));
    code("s = 'ab'\nprint(s is s)", "").assert_says("51 bytes");
}

#[test]
fn a_bare_value_is_not_printed() {
    let answer = record("l = ['a']\nl.pop()\nprint(l)", "");
    assert_eq!((&answer["printed"], &answer["values"]), (&json!(["[]"]), &json!(["'a'"])));
    let answer = record("print('a', end='')\n1 + 1\nprint('b')", "");
    assert_eq!((&answer["printed"], &answer["values"]), (&json!(["ab"]), &json!(["2"])));
}
