//! `-c`. `tests/snippets.jsonl` has what real interpreters did with each of its snippets.

use proptest::prelude::*;
use pystr_inspect::{Format, Mode, Snippet, Target, View};
use serde_json::{Value, json};

use crate::common::*;

fn code(code: &str, words: &str) -> Run {
    Run::of(line(words).args(["-c", code]))
}

fn record(source: &str, words: &str) -> Value {
    code(source, &format!("--json {words}")).record()
}

#[test]
fn the_model_does_what_real_interpreters_did() {
    let mut runs = 0;
    for line in include_str!("../snippets.jsonl").lines() {
        // serde_json can't read a lone surrogate, and the text of an object is not compared.
        let case: Value =
            serde_json::from_str(&line.replace("\\\\", "\\u005c").replace("\\ud", "?")).unwrap();
        let (source, mode) = (case["code"].as_str().unwrap(), case["as"].as_str().unwrap());
        let snippet = Snippet::new(source).unwrap().mode(mode.parse().unwrap());
        for (releases, real) in case["real"].as_object().unwrap() {
            for release in releases.split(',') {
                let ours =
                    View::new(Format::Json).snippet(&snippet, &[target(release, "linux-x86_64")]);
                let ours: Value = serde_json::from_str(&ours.unwrap()).unwrap();
                let case = format!("{release}, as {mode}:\n{source}");
                assert_eq!(
                    [&ours["printed"], &ours["raises"]],
                    [&real["printed"], &real["raises"]],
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
    assert!(runs > 3000);
}

#[test]
fn each_is_has_its_reason_and_no_promise() {
    for (source, words, printed, reason) in [
        ("a = 'hi!'\nb = 'hi!'\na is b", "", "True", "equal literals"),
        ("a = 'hi!'\nb = 'hi!'\na is b", "--as repl", "False", "each line by itself"),
        ("a = 'qz'\nb = 'qz'\na is b", "--as repl", "True", "intern"),
        ("a = 'qz!'\nb = a[:]\na is b", "", "True", "a[:]"),
        ("a = 'qz'\nb = a + '!'\nb is 'qz!'", "", "False", "run time"),
        ("a = 'x~'[1]\na is chr(126)", "", "True", "ready-made"),
    ] {
        let answer = &record(source, words)["identities"][0];
        assert_eq!(record(source, words)["printed"], json!([printed]), "{source}");
        assert!(answer.to_string().contains(reason), "{source}: {answer}");
        code(source, words).assert_says("promise");
    }
}

#[test]
fn what_depends_on_the_process_is_not_guessed() {
    for source in
        ["'k' is chr(107)", "hash('qz')", "a = 'na'\nsys.intern(a + 'me') is a + 'me'\nid(a)"]
    {
        assert_eq!(items(&record(source, "")["printed"]).last(), Some(&Value::Null), "{source}");
    }
    assert_eq!(record("'k' is chr(107)", "-p 3.13")["printed"], json!(["True"]));
    assert_eq!(
        record("hash('qz')", "--hash-seed 0")["printed"][0],
        field(&json("qz --then hash"), "hash")["value"]
    );
}

#[test]
fn a_loop_resizes_or_copies_as_its_release_does() {
    let source = "s = 'xx'\nfor i in range(100000): s += 'y'";
    let copying =
        json!({"resizes": 0, "copies": 100_000, "bytes_copied": (3..=100_002u64).sum::<u64>()});
    // The first turn copies, since the code still holds the literal.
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
fn bad_code_is_pointed_at_and_limits_are_named() {
    for source in ["a = 'x'\nb = (a", "a = 'x'\nb = a.title()", "a = 'x'\nclass S(str): pass"] {
        for cause in ["line 2", "^", "--live"] {
            code(source, "").assert_refused(cause);
        }
    }
    code(&format!("{}1{}", "(".repeat(99), ")".repeat(99)), "").assert_refused("64");
    code("for i in range(1000000000): pass", "").assert_refused("1,000,000");
    code("a = 'x' * 100000000", "").assert_refused("16,777,216");
    run_with("-c -", "a = 1\n".repeat(20_000)).assert_refused("65,536");
    code("a = 'x'", "-p 3.7").assert_refused("--live");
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
        assert_eq!(record(&source, "")["printed"], json!([null]), "{text}");
    }
    assert_eq!(record("a = 'hi!'\nsys.intern(a) is a", "")["printed"], json!(["True"]));
    assert_eq!(record("a = 'utf-8'\na is 'utf-8'", "--as repl")["printed"], json!(["False"]));
}

#[test]
fn printing_is_limited_in_bytes() {
    assert_eq!(code("print('x' * (2**20 - 1))", "--json").code, 0);
    for source in ["print('😀' * 2**18)", "a = ['x' * 99999]\nfor i in range(5000): print(a)"] {
        code(source, "").assert_refused("1,048,576");
    }
}

#[test]
fn work_is_counted_by_what_it_costs() {
    let prepending = record("s = 'xx'\nfor i in range(30000): s = 'y' + s", "");
    assert_eq!(prepending["objects"][0]["getsizeof"], 30_051);
    let comparing = "a = 'x' * 10**6\nb = 'y' * 10**6\nfor i in range(10000): c = a is b";
    code(comparing, "").assert_refused("limit of work");
}

#[test]
fn a_script_is_not_said_to_print_a_bare_value() {
    code("s = 'hi'; s.upper(); print(s)", "").assert_says("value │ 'HI' prints │ hi");
    code("'hi'", "--as repl").assert_says("prints │ 'hi'");
}

#[test]
fn releases_are_compared() {
    let source = "s = 'xx'\nfor i in range(3): s += 'y'";
    code(source, "-p 3.10,3.11").assert_says("They differ in the cost of +.");
    code(source, "-p 3.12,3.13").assert_says("They all agree.");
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

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_tokens_get_an_answer_or_a_message(
        tokens in prop::collection::vec(prop::sample::select(Vec::from_iter(
            "a|a|b|=|+=|+|*|(|)|[|]|:|,|;|\n|\n |'é'|'qz'|b'\\xff'|f'{a}'|-1|2| is |==|del |for a in range(3):|.join|.decode()|.upper()|sys.intern|print|id|'|\\".split('|')
        )), 0..12),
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
