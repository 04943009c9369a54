//! The code that people bring: pastes, placeholders, the picture, reasons, costs and limits.

use serde_json::{Value, json};

use crate::common::*;

const SHOUT: &str = "def shout(s):\n    s += '!'\nname = 'bob'\nshout(name)\nprint(name)";
const PLUS_AND_JOIN: &str =
    "s = ''\nfor i in range(1000):\n    s += 'ab'\nt = ''.join(['ab'] * 1000)";

#[test]
fn a_pasted_prompt_runs_as_the_prompt_unless_told_otherwise() {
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
fn each_surprise_gets_its_reason() {
    for (source, about, words) in [
        ("print(sys.getsizeof('hell€'))", "size", "'€' needs 2 bytes"),
        ("print(len('👍🏽'))", "length", "code points"),
        (r"print('é' == 'e\u0301')", "equal", "normalize"),
        (SHOUT, "unchanged", "doesn't change its caller's string"),
        ("s = 'hi'\ns.upper()\nprint(s)", "unchanged", "s = s.upper()"),
        ("print('qz' == b'qz')", "equal", "never equal"),
        (PLUS_AND_JOIN, "cost", "square"),
        (PLUS_AND_JOIN, "cost", "On a global variable, s += 'ab' on line 3 copies"),
        ("print('straße'.upper())", "length", "'ß' becomes 'SS'"),
        ("print('a  b'.split(' '))", "length", "every single space"),
        ("print('python'[10])", "length", "6 characters"),
        ("print(b'hi'[0])", "codec", "row of numbers"),
        (r"print({'alice': 1}['alice\n'])", "equal", "white space"),
        ("print('ok 🇫🇷'[::-1])", "length", "takes a character apart"),
        ("s = 'q z'\nprint(id(s))\ns += '!'\nprint(id(s))", "is", "the one from s += '!'"),
        ("a = 'q z'\nb = a\nprint(f'{id(a)}', hex(id(b)))", "is", "id(b) on line 3 equals id(a)"),
        ("def f(xs):\n    xs.append('q')\nws = []\nf(ws)", "is", "both ws and xs in f()"),
        ("s = 'q z'\nold = id(s)\ns += '!'\nold == id(s)", "is", "A string never changes"),
        (r"{'café': 3}['cafe\u0301']", "equal", "look alike"),
        (r"{'café': 3}.get('cafe\u0301')", "equal", "look alike"),
        ("'don’t' in ['the', \"don't\"]", "equal", "RIGHT SINGLE QUOTATION MARK"),
        ("'Bob' in {'bob'}", "equal", "differ in case"),
        ("['ann', 'bob'].index('bob ')", "equal", "white space"),
        ("for c in 'ok 👍🏽': pass", "length", "one code point at a time"),
        (r"'q\xa0z'.split(' ')", "length", "NO-BREAK SPACE"),
        (r"'Zoe\u0308'.ljust(6)", "length", "has 4, but usually takes 3 columns"),
        ("f\"{'日本':<6}\"", "length", "has 2, but usually takes 4 columns"),
        ("'5€'.encode('ascii', 'replace')", "codec", "so ? takes its place"),
        (r"b'\xef\xbb\xbfname'.decode() == 'name'", "equal", "utf-8-sig"),
        ("print(sys.getsizeof(''))", "size", "The header holds"),
        ("print('Bob' == 'bob')", "equal", "differ in case"),
        ("print(sorted(['10', '9']))", "equal", "one character at a time"),
        ("print('text.txt'.rstrip('.txt'))", "length", "set of characters"),
    ] {
        let reasons = record(source, "")["reasons"].clone();
        let has_it =
            |it: &Value| it["about"] == about && it["text"].as_str().unwrap().contains(words);
        assert!(items(&reasons).iter().any(has_it), "{source}: {reasons}");
    }
}

#[test]
fn a_program_with_no_surprise_gets_no_lecture() {
    let source =
        "name = 'ada lovelace'\nfor word in name.split():\n    print(word.title(), len(word))";
    assert_eq!(record(source, "")["reasons"], json!([]));
    assert!(!code(source, "").out.contains("PyUnicode"));
    for calm in [
        "'Zoë'.ljust(6)",
        "'q z' == 'qz'",
        "'qz' in ['jv']",
        "list('né')",
        "print('ok 🇫🇷'[3:])",
        "a = []\na.append('q')",
        "for s in ['q z', 'j v']: print(id(s))",
    ] {
        assert_eq!(record(calm, "")["reasons"], json!([]), "{calm}");
    }
}

#[test]
fn an_escape_that_python_would_not_print_is_pointed_out() {
    let legend = r"Python prints the character itself, and not \xa0";
    assert!(code(r"print('q\xa0z')", "").out.contains(legend));
    assert!(!code(r"print(['q\xa0z'])", "").out.contains(legend));
}

#[test]
fn a_word_processors_quote_is_named() {
    for source in ["a = ‘qz’", "print(“qz”)"] {
        assert!(code(source, "").err.contains("this quote is curly"), "{source}");
    }
}

#[test]
fn each_line_has_its_cost() {
    // The first turn only takes over 'ab'. Each later one writes the whole new string.
    let plus: usize = (2..=1000).map(|turn| 2 * turn).sum();
    let lines = json!([
        {"line": 3, "objects": 999, "bytes_written": plus},
        {"line": 4, "objects": 1, "bytes_written": 2000},
    ]);
    assert_eq!(record(PLUS_AND_JOIN, "")["cost"]["lines"], lines);
    code(PLUS_AND_JOIN, "").assert_says("square of the turns");
    code(PLUS_AND_JOIN, "--as function").assert_says("in step with the turns");
}

#[test]
fn join_is_held_against_every_plus_of_a_line() {
    let source =
        "s = 'qz'\nfor i in range(100): s = s + 'j' + 'v'\nt = ''.join(['qz'] + ['jv'] * 100)";
    // The new strings have each length from 3 to 202, and those add up to 20,500.
    let reason = record(source, "")["reasons"][0]["text"].to_string();
    assert!(reason.contains("the loop on line 2 writes 20,500, 101 times as many"), "{reason}");
}

#[test]
fn timeit_gives_a_cost_in_place_of_a_time() {
    let source = "import timeit\nprint(timeit.timeit(\"'-'.join(['ab', 'cd'])\", number=10))";
    let answer = record(source, "");
    assert_eq!(answer["printed"], json!([null]));
    assert_eq!(answer["cost"]["bytes_written"], 10 * "ab-cd".len());
}

#[test]
fn a_million_turns_are_priced() {
    let answer = record("s = ''\nfor i in range(1000000):\n    s += 'c'", "--brief");
    assert_eq!(answer["objects"][0]["getsizeof"], 1_000_049);
    assert_eq!(answer["work"]["bytes_copied"], (2..=1_000_000u64).sum::<u64>());
}

#[test]
fn a_limit_is_named_with_the_line_at_fault() {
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
fn a_stop_keeps_what_came_before_and_names_all_that_is_lacking() {
    let source = "print('so far')\nimport re\nclass A:\n    def f(self): open('x')";
    let stopped = code(source, "--json");
    let answer = stopped.record();
    assert_eq!((stopped.code, &answer["printed"]), (2, &json!(["so far"])));
    assert_eq!(answer["stopped"]["line"], 2);
    assert_eq!(answer["stopped"]["lacks"], json!(["the module re", "a class", "'open'"]));
    assert_eq!(record("if False:\n    class A: pass\nprint(1)", "")["printed"], json!(["1"]));
}

#[test]
fn only_a_loop_that_nothing_can_end_is_called_endless() {
    code("i = 0\nwhile i < 3:\n    print('x' * 999)", "")
        .assert_stopped("line 2: this is an endless loop");
    let counting = code("i = 0\nwhile i < 10**9:\n    i += 1\n    print('x' * 999)", "");
    counting.assert_stopped("line 2: this loop may be endless");
}

#[test]
fn a_loop_that_is_cut_short_still_says_how_its_cost_grows() {
    let cut_short = code("s = ''\nfor i in range(10**7):\n    s = 'x' * 999 + s", "");
    cut_short.assert_stopped("limit");
    cut_short.assert_says("the square of the turns");
}

#[test]
fn sizes_are_shown_only_to_a_program_that_asks() {
    assert!(!code("s = 'ab'\nprint(s)", "").out.contains("51 bytes"));
    code("s = 'ab'\nprint(s is s)", "").assert_says("51 bytes");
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
