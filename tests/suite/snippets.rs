//! `-c`. The recordings in `tests/` have what real interpreters did with each of their programs.

use proptest::prelude::*;
use pystr_inspect::{Format, Mode, Snippet, Target, View};
use serde_json::{Value, json};

use crate::common::*;

#[test]
fn the_model_does_what_real_interpreters_did_with_objects() {
    replay(include_str!("../data/programs/snippets.jsonl"));
}

#[test]
fn the_model_does_what_real_interpreters_did_with_everyday_programs() {
    replay(include_str!("../data/programs/everyday.jsonl"));
}

#[test]
fn the_model_does_what_real_interpreters_did_with_encodings() {
    replay(include_str!("../data/programs/encodings.jsonl"));
}

/// serde_json can't read a lone surrogate. Only the texts of objects have any, and those are not compared.
fn without_lone_surrogates(line: &str) -> String {
    let mut parts = line.split("\"objects\": [");
    let mut clean = parts.next().unwrap().to_string();
    for part in parts {
        let end = part.find("\"printed\": [").unwrap_or(part.len());
        clean += "\"objects\": [";
        clean += &part[..end].replace("\\\\", "\\u005c").replace("\\ud", "?");
        clean += &part[end..];
    }
    clean
}

fn replay(recording: &str) {
    let mut runs = 0;
    for line in recording.lines() {
        let case: Value = serde_json::from_str(&without_lone_surrogates(line)).unwrap();
        let (source, mode) = (case["code"].as_str().unwrap(), case["as"].as_str().unwrap());
        let snippet = Snippet::new(source).unwrap().mode(mode.parse().unwrap());
        for (releases, real) in case["real"].as_object().unwrap() {
            for release in releases.split(',') {
                let ours =
                    View::new(Format::Json).snippet(&snippet, &[target(release, "linux-x86_64")]);
                let ours: Value = serde_json::from_str(&ours.unwrap()).unwrap();
                let case = format!("{release}, as {mode}:\n{source}");
                assert_eq!(
                    [&ours["printed"], &ours["raises"], &ours["message"]],
                    [&real["printed"], &real["raises"], &real["message"]],
                    "{case}"
                );
                let names = real["names"].as_object().into_iter().flatten();
                for (name, index) in names.clone() {
                    let object = &ours["objects"][number(&ours["names"][name])];
                    assert_eq!(
                        object["getsizeof"],
                        real["objects"][number(index)][1],
                        "{name} on {case}"
                    );
                    for (other, its) in names.clone() {
                        assert_eq!(
                            ours["names"][name] == ours["names"][other],
                            index == its,
                            "{case}"
                        );
                    }
                }
                runs += 1;
            }
        }
    }
    assert!(runs > 1000);
}

#[test]
fn each_is_has_its_reason_and_says_what_python_guarantees() {
    for (source, words, printed, reason) in [
        ("a = 'hi!'\nb = 'hi!'\na is b", "", "True", "equal literals"),
        ("a = 'hi!'\nb = 'hi!'\na is b", "--as repl", "False", "compiled separately"),
        ("a = 'qz'\nb = 'qz'\na is b", "--as repl", "True", "intern"),
        ("a = 'qz!'\nb = a[:]\na is b", "", "True", "a[:]"),
        ("a = 'qz'\nb = a + '!'\nb is 'qz!'", "", "False", "run time"),
        ("a = 'x~'[1]\na is chr(126)", "", "True", "one shared object"),
    ] {
        let answer = &record(source, words)["identities"][0];
        let key = if words.contains("repl") { "printed" } else { "values" };
        assert_eq!(record(source, words)[key], json!([printed]), "{source}");
        assert!(answer.to_string().contains(reason), "{source}: {answer}");
        code(source, words).assert_says("Python guarantees");
    }
}

#[test]
fn what_depends_on_the_process_is_not_guessed() {
    for source in
        ["'k' is chr(107)", "hash('qz')", "a = 'na'\nsys.intern(a + 'me') is a + 'me'\nid(a)"]
    {
        assert_eq!(items(&record(source, "")["values"]).last(), Some(&Value::Null), "{source}");
    }
    assert_eq!(record("'k' is chr(107)", "-p 3.13")["values"], json!(["True"]));
    assert_eq!(
        record("hash('qz')", "--hash-seed 0")["values"][0],
        field(&json("qz --then hash"), "hash")["value"]
    );
}

#[test]
fn a_loop_resizes_or_copies_as_its_release_does() {
    let source = "s = 'xx'\nfor i in range(100000): s += 'y'";
    let copying =
        json!({"resizes": 0, "copies": 100_000, "bytes_copied": (3..=100_002u64).sum::<u64>()});
    // The first iteration copies, since the code still holds the literal.
    let resizing = json!({"resizes": 99_999, "copies": 1, "bytes_copied": 100_002});
    for (words, work) in [
        ("-p 3.10", &resizing),
        ("-p 3.11", &copying),
        ("-p 3.11 --as function", &resizing),
        ("-p 3.13t --as function", &copying),
        ("-p 3.14t --as function", &resizing),
    ] {
        assert_eq!(&record(source, words)["work"], work, "{words}");
    }
}

#[test]
fn every_spelling_of_a_literal_is_read() {
    for spelling in [
        r"'é\\n'",
        r#""\xe9\\n""#,
        r"R'é\n'",
        r"u'\351\\' 'n'",
        r"'''\u00e9\x5cn'''",
        r"'\N{LATIN SMALL LETTER E WITH ACUTE}' r'\n'",
        "'é\\\n\\\\n'",
        r"f'{e}\\n'",
        r"b'\xc3\xa9\\n'.decode()",
    ] {
        assert_eq!(
            record(&format!("e = 'é'\nprint({spelling})"), "")["printed"],
            json!([r"é\n"]),
            "{spelling}"
        );
    }
}

#[test]
fn pasted_code_is_the_same_code() {
    let clean = record("a = 'qz'\nfor i in range(2):\n    a += '!'\nprint(a)", "--as script");
    for pasted in [
        "a = 'qz'\r\nfor i in range(2):\r\n    a += '!'\r\nprint(a)\r\n",
        "    a = 'qz'\n    for i in range(2):\n        a += '!'\n    print(a)",
        ">>> a = 'qz'\n>>> for i in range(2):\n...     a += '!'\n>>> print(a)\nqz!!",
        "\u{feff}a = 'qz'\nfor i in range(2):\n\ta += '!'\nprint(a)",
    ] {
        let piped = run_with("-c - --json --as script", pasted).record();
        assert_eq!(
            [&piped["printed"], &piped["names"], &piped["work"]],
            [&clean["printed"], &clean["names"], &clean["work"]]
        );
    }
}

#[test]
fn what_python_would_raise_is_an_answer() {
    let raised = code("print('so far')\n'ab'[2]", "--json");
    let record = raised.record();
    assert_eq!((raised.code, &record["printed"]), (1, &json!(["so far"])));
    assert_eq!(
        [&record["raises"], &record["message"]],
        ["IndexError", "string index out of range"]
    );
    code("s = 'hello'\ns[0] = 'H'", "")
        .assert_says("TypeError: 'str' object does not support item assignment");
    code("a = 'x'\nb", "").assert_says("Line 2 raises NameError: name 'b' is not defined");
}

#[test]
fn what_is_not_modelled_is_pointed_at_and_named() {
    for (source, name) in [
        ("class S(str): pass", "a class"),
        ("def f(): yield", "a generator"),
        ("with a: pass", "a with statement"),
        ("open(a)", "open"),
        ("import re", "re"),
        ("a.encode('big5')", "big5"),
    ] {
        for cause in ["line 2", "^", "--live", name] {
            code(&format!("a = 'x'\n{source}"), "").assert_stopped(cause);
        }
    }
    code("a = 'x'", "-p 3.7").assert_refused("--live");
}

#[test]
fn syntax_is_pythons() {
    for valid in ["नमस्ते = 'a b'", "a = 1\ndel (a)", "a = .5", "from sys import (intern)"]
    {
        assert_eq!(code(valid, "").code, 0, "{valid}");
    }
    assert_eq!(record("ﬁ = 'qz'\nprint(fi)", "")["printed"], json!(["qz"]));
    for (source, line) in [
        ("x² = 'a b'", 1),
        ("for i in range(3)\n    s = 'a'", 1),
        (r"'\N{EM-DASH}'", 1),
        ("print(len('qz')\nprint('jv')", 1),
        ("def f(a):\n    global a", 2),
    ] {
        code(source, "").assert_refused(&format!("line {line}: SyntaxError"));
    }
    code("print(len('qz')\nprint('jv')", "-p 3.9").assert_refused("line 2: SyntaxError");
}

#[test]
fn the_prompt_compiles_statements_separately_from_3_13() {
    let source = "a = 'hi you'; b = 'hi you'; a is b";
    for (release, answer) in [("3.12", "True"), ("3.13", "False"), ("3.14t", "True")] {
        assert_eq!(record(source, &format!("--as repl -p {release}"))["printed"], json!([answer]));
    }
}

#[test]
fn a_reason_names_what_the_answer_depends_on_and_nothing_else() {
    let reason = |source| record(source, "")["identities"][0]["reason"].to_string();
    let merged = reason("a = 'hi you'; b = sys.intern(a); c = 'hi you'; b is c");
    assert!(merged.contains("equal literals"), "{merged}");
    let sliced = reason("a = 'hi you'; b = 'hi you'; c = b[:]; a is c");
    assert!(sliced.contains("equal literals") && sliced.contains("b[:]"), "{sliced}");
    let bracketed = "('a' * 4097) is ('a' * 4097)";
    assert_eq!(record(bracketed, "")["identities"][0]["code"], bracketed);

    let copied = code("s = 'qzab'.upper()\nt = s + 'c'", "--explain").out;
    assert!(!copied.contains("refers"), "{copied}");
}

#[test]
fn repr_follows_the_releases_unicode() {
    for (release, repr) in [("3.11", r"'\U0001fa77'"), ("3.12", "'🩷'")] {
        assert_eq!(json(&format!("🩷 -p {release}"))["repr"], repr);
        assert_eq!(record("'🩷'", &format!("-p {release}"))["values"], json!([repr]));
    }
}

#[test]
fn controls_are_escaped_in_json() {
    let out = code(r"print('\x7f\x85\u202e')", "--json").out;
    assert!(out.contains(r"\u007f\u0085\u202e") && out.is_ascii(), "{out}");
}

#[test]
fn the_prompt_of_3_13t_interns_only_names() {
    let source = "a = 'hi!'\nb = 'hi!'\na is b";
    assert_eq!(record(source, "--as repl -p 3.13t")["printed"], json!(["False"]));
    assert_eq!(record(source, "--as repl -p 3.14t")["printed"], json!(["True"]));
    code("a = 'qz'\nb = 'qz'\na is b", "--as repl -p 3.13t").assert_says("only ASCII letters");
}

#[test]
fn a_dotted_name_may_be_interned_already() {
    // Really, 'utf-8' gives False on 3.8 and True on 3.11, and 'os.path' the reverse.
    for text in ["utf-8", "os.path", "<module>"] {
        let source = format!("a = '{text}'\nsys.intern(a) is a");
        assert_eq!(record(&source, "")["values"], json!([null]), "{text}");
    }
    assert_eq!(record("a = 'hi!'\nsys.intern(a) is a", "")["values"], json!(["True"]));
    assert_eq!(record("a = 'utf-8'\na is 'utf-8'", "--as repl")["printed"], json!(["False"]));
}

#[test]
fn printing_is_limited_in_bytes() {
    assert_eq!(code("print('x' * (2**20 - 1))", "--json").code, 0);
    for source in ["print('😀' * 2**18)", "a = ['x' * 99999]\nfor i in range(5000): print(a)"] {
        code(source, "").assert_stopped("1,048,576");
    }
}

#[test]
fn a_script_is_not_said_to_print_a_bare_value() {
    code("s = 'hi'; s.upper(); print(s)", "").assert_says("value │ 'HI' prints │ hi");
    code("'hi'", "--as repl").assert_says("prints │ 'hi'");
}

#[test]
fn releases_are_compared() {
    let source = "s = 'xx'\nfor i in range(3): s += 'y'";
    code(source, "-p 3.10,3.11").assert_says("The targets differ in the cost of +.");
    code(source, "-p 3.12,3.13").assert_says("All of these targets give the same results.");
}

#[test]
fn code_and_what_it_prints_stay_text() {
    for format in ["table", "markdown", "svg", "html"] {
        let out = code(
            "a = '\\x1b[2J<img>\u{202e}'\nprint(a)",
            &format!("--maps --explain --format {format}"),
        )
        .out;
        assert!(!out.contains(['\x1b', '\u{202e}']) && out.contains("img"), "{format}");
        assert!(!out.contains("<img>") || matches!(format, "table" | "markdown"), "{format}");
    }
}

const TOKENS: &str = "a|a|b|=|+=|+|*|%|(|)|[|]|{|}|:|,|;|\n|\n |'é'|'qz'|b'\\xff'|f'{a:>{2}}'|-1|2|.5| is \
    | in |==|del |for a in range(3):|if a:|def b(a):|return |.join|.decode()|.upper()|.split()|.append\
    |sys.intern|print|id|sorted|'|\\";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_tokens_get_an_answer_or_a_message(
        tokens in prop::collection::vec(prop::sample::select(Vec::from_iter(TOKENS.split('|'))), 0..12),
        mode in prop::sample::select(vec![Mode::Script, Mode::Repl, Mode::Function]),
    ) {
        let snippet = Snippet::new(&format!("a = 'x€'\n{}", tokens.concat())).unwrap().mode(mode).explain();
        match View::new(Format::Table).snippet(&snippet, &[Target::default()]) {
            Ok(page) => prop_assert!(page.contains("CPython 3.11")),
            Err(error) => prop_assert!(error.to_string().contains('^'), "{error}"),
        }
    }
}

#[test]
#[ignore = "needs real interpreters"]
fn live_runs_any_python_and_shows_the_real_objects() {
    let source = "class S(str): __slots__ = ()\ns = S('word')\nprint(sys.getsizeof(s))";
    for python in crate::live::pythons() {
        let real = record(source, &format!("--live={python}"));
        assert_eq!(real["printed"][0], real["objects"][0]["getsizeof"].to_string(), "{python}");
        assert_eq!(real["live"]["modelled"], false);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs real interpreters"]
fn live_says_when_the_code_ends_its_process() {
    for python in crate::live::pythons() {
        let live = format!("--live={python}");
        code("import os\nos._exit(3)", &live).assert_refused("your code");
        code("import ctypes\nctypes.string_at(0)", &live).assert_refused("your code");
    }
}
