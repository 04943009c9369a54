//! Limits, unsupported code and mistakes that end a snippet early.

use serde_json::json;

use crate::common::*;

#[test]
fn a_limit_is_named_with_the_line_that_reaches_it() {
    for (source, limit) in [
        ("for i in range(10**9): b = a * 10**6", "work"),
        ("def f(): f()\nf()", "200 calls"),
        ("b = [a] * 10**9", "2,097,152 items"),
        ("b = a * 10**8", "16,777,216"),
        (&format!("{}1{}", "[".repeat(150), "]".repeat(150)), "100 levels"),
    ] {
        let refused = code(&format!("a = 'x'\n{source}"), "");
        refused.assert_stopped(limit);
        refused.assert_stopped("line 2");
    }
    code("a = 'x' * 10**8", "").assert_refused("--summary");
    run_with("-c -", "a = 1\n".repeat(20_000)).assert_refused("65,536");
}

#[test]
fn a_stop_keeps_earlier_output_and_names_each_unsupported_feature() {
    let source = "print('so far')\nimport re\nclass A:\n    def f(self): open('x')";
    let stopped = code(source, "--json");
    let answer = stopped.record();
    assert_eq!((stopped.code, &answer["printed"]), (2, &json!(["so far"])));
    assert_eq!(answer["stopped"]["line"], 2);
    assert_eq!(answer["stopped"]["lacks"], json!(["the module re", "a class", "'open'"]));
    assert_eq!(record("if False:\n    class A: pass\nprint(1)", "")["printed"], json!(["1"]));
}

#[test]
fn a_limit_in_a_loop_says_whether_its_condition_can_change() {
    code("i = 0\nwhile i < 3:\n    print('x' * 999)", "")
        .assert_stopped("line 2: the model reached a limit in this loop. Nothing in it changes i");
    let counting = code("i = 0\nwhile i < 10**9:\n    i += 1\n    print('x' * 999)", "");
    counting.assert_stopped("line 2: this may be an infinite loop");
}

#[test]
fn a_growing_list_is_blamed_only_if_the_loop_reached_its_new_items() {
    code("xs = [1]\nfor x in xs:\n    xs.append(x)\n    print('x' * 999)", "")
        .assert_stopped("line 2: this list grew while the loop iterated over it");
    code("xs = [1]\nfor x in xs:\n    xs.append(x)\n    y = [0] * 10**7", "")
        .assert_stopped("line 4:");
}

#[test]
fn an_unknown_divisor_or_index_stops_the_run_if_it_may_raise() {
    for text in ["a", "b", "c", "d"] {
        for usage in
            ["1 // n", "1.5 / (n * 2)", "divmod(1, n)", "[10][n]", "'xy'[n + 1]", "{0: 1}[n]"]
        {
            let answer = record(&format!("n = hash('{text}') % 2\nprint({usage})"), "");
            assert_eq!(answer["stopped"]["line"], 2, "{usage}");
        }
    }
    let answer = record("n = hash('a') % 2\nprint('xy'[n], '%d' % n)\nprint('end')", "");
    assert_eq!(answer["printed"], json!([null, "end"]));
}

#[test]
fn a_syntax_error_quotes_code_as_python_does() {
    code("for c in 'ab'\n    pass", "").assert_refused("SyntaxError: expected ':'");
    code("a = `b`", "").assert_refused("unexpected token `");
}

#[test]
fn a_curly_quote_is_named() {
    for source in ["a = ‘qz’", "print(“qz”)"] {
        assert!(code(source, "").err.contains("This quote is curly"), "{source}");
    }
}

#[test]
fn a_misspelling_raises_with_a_suggestion() {
    for (source, raises, suggestion) in
        [("'a'.uper()", "AttributeError", "upper"), ("name = 'a'\nnmae", "NameError", "name")]
    {
        let answer = record(source, "");
        assert_eq!([&answer["raises"], &answer["suggestion"]], [raises, suggestion]);
    }
}
