//! Sessions that are pasted from the Python prompt or from IPython.

use serde_json::json;

use crate::common::*;

#[test]
fn a_pasted_prompt_runs_as_the_prompt_unless_another_mode_is_given() {
    for pasted in [
        ">>> a = 'hi you'\n>>> b = 'hi you'\n>>> a is b\nFalse",
        "# two names\n>>> a = 'hi you'\r\n>>> b = 'hi you'\r\n>>> a is b\r\n",
        "In [1]: a = 'hi you'\n\nIn [2]: b = 'hi you'\n\nIn [3]: a is b\nOut[3]: False",
    ] {
        let answer = record(pasted, "");
        assert_eq!([&answer["as"], &answer["printed"]], [&json!("repl"), &json!(["False"])]);
        assert_eq!(record(pasted, "--as script")["values"], json!(["True"]), "{pasted}");
    }
}

#[test]
fn a_paste_may_define_a_function_in_either_style() {
    for pasted in [
        "def f(s):\n    return s * 2\n\n>>> f('ab')\n'abab'",
        "In [1]: def f(s):\n   ...:     return s * 2\n   ...:\n\nIn [2]: f('ab')\nOut[2]: 'abab'",
    ] {
        assert_eq!(record(pasted, "")["printed"], json!(["'abab'"]), "{pasted}");
    }
}

#[test]
fn pasted_output_that_differs_is_traced_to_its_releases() {
    let pasted = ">>> import sys\n>>> sys.getsizeof('hello')\n46";
    code(pasted, "").assert_says("printed by 3.12–3.15");
    assert!(!code(pasted, "-p 3.12").out.contains("printed by"));
}

#[test]
fn each_paste_prints_what_it_shows() {
    for (paste, printed) in [
        (
            "In [1]:\na = 'hi'\na * 2\nOut[1]:\n'hihi'\nIn [2]:\nlen(a)\nOut[2]:\n2",
            json!(["'hihi'", "2"]),
        ),
        (
            "In [1]:\nprint('hi')\nprint('size:', 5)\nhi\nsize: 5\nIn [2]:\n1\nOut[2]:\n1",
            json!(["hi", "size: 5", "1"]),
        ),
        ("In [1]:\nb = 'x'\nprint('a b')\nb\na b\nOut[1]:\n'x'", json!(["a b", "'x'"])),
        ("In [2]: ['a', 'b']\nOut[2]: \n['a',\n 'b']", json!(["['a', 'b']"])),
        (">>> for c in 'ab':\n\tprint(c)\n\n\t\na\nb\n>>> 1\n1", json!(["a", "b", "1"])),
        (">>> a = 'hi'\nNow double it:\n>>> a * 2\n'hihi'\nThat is all.", json!(["'hihi'"])),
        (">>> 1\n1\n>>> exit()\n$ ls\nnotes.txt", json!(["1"])),
        (
            ">>> print 'a'\n  File \"<stdin>\", line 1\n    print 'a'\n    ^^^^^^^^^\nSyntaxError: Missing parentheses\n>>> 2\n2",
            json!(["2"]),
        ),
    ] {
        let answer = record(paste, "");
        assert_eq!(answer["printed"], printed, "{paste}");
        assert!(answer["pasted"].is_null(), "{paste}\n{}", answer["pasted"]);
    }
}

#[test]
fn an_error_in_a_paste_names_its_cause() {
    code("if 1:\n\u{a0}\u{a0}print(1)", "").assert_refused("U+00A0 NO-BREAK SPACE");
    code(">>> if 1:\n... \u{a0}\u{a0}print(1)", "").assert_says("U+00A0 NO-BREAK SPACE");
    code("print 'a'", "").assert_refused("Did you mean print(...)?");
    code(">>> 1\n1\n>>> exit()\n>>> 2", "").assert_says("ends before line 4");
    assert!(!code(">>> 1 + 1\n3", "").out.contains("older"));
}

#[test]
fn a_correct_paste_is_not_called_wrong() {
    let class = record("In [1]: a = 'hi'\n\nIn [2]: type(a)\nOut[2]: str", "");
    assert!(class["pasted"].is_null(), "{class}");
    let typed = record(">>> name = input('Name: ')\nName: Ann\n>>> name\n'Ann'", "--input Ann");
    assert!(typed["pasted"].is_null(), "{typed}");
    assert!(!record(">>> 1 + 1\n3\nThat is all.", "")["pasted"].is_null());
}

#[test]
fn features_of_ipython_are_unsupported_and_are_not_errors() {
    for feature in
        ["a.upper?", "?a", "a.upper??", "'a'.upper?", "_1", "Out[1]", "_i1", "!ls", "%who"]
    {
        let answer = record(&format!("In [1]: a = 'hi'\n\nIn [2]: {feature}"), "");
        assert_eq!(answer["stopped"]["why"], "unmodelled", "{feature}");
        assert!(answer["raises"].is_null(), "{feature}");
    }
    assert_eq!(record("In [1]: _1 = 2\n\nIn [2]: _1", "")["printed"], json!(["2"]));
    assert_eq!(record(">>> _1", "")["raises"], "NameError");
}

/// IPython's own modules have the name `get_ipython`, which a plain interpreter does not intern.
#[test]
fn ipython_may_have_interned_any_name() {
    let source = "a = 'get_ipy'\nb = a + 'thon'\nprint(sys.intern(b) is b)";
    assert_eq!(record(source, "--as repl")["printed"], json!(["True"]));
    assert_eq!(record(source, "--as cell")["printed"], json!([null]));
    let literals = "a = 'get_ipython'\nb = 'get_ipython'\na is b";
    assert_eq!(record(literals, "--as cell")["printed"], json!(["True"]));
}

/// The expected values come from IPython.
#[test]
fn a_cell_compiles_each_statement_separately() {
    let cell = "a = 'hi you'\nb = 'hi you'\nlen(a)\na is b";
    assert_eq!(record(cell, "--as cell")["printed"], json!(["False"]));
    assert_eq!(record("'quiet';", "--as cell")["printed"], json!([]));
}
