//! Each reason is reported exactly where it applies, and statements about growth match the counts.

use std::collections::BTreeSet;

use proptest::prelude::*;
use pystr_inspect::{Format, Mode, Snippet, View};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::*;

const SHOUT: &str = "def shout(s):\n    s += '!'\nname = 'bob'\nshout(name)\nprint(name)";
const PLUS_AND_JOIN: &str =
    "s = ''\nfor i in range(1000):\n    s += 'ab'\nt = ''.join(['ab'] * 1000)";

#[derive(Deserialize)]
struct Table {
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    id: String,
    reported: String,
    not_reported: String,
}

fn cases() -> Vec<Case> {
    toml::from_str::<Table>(include_str!("../data/reasons.toml")).unwrap().case
}

fn answer(snippet: &Snippet, release: &str) -> Value {
    let json = View::new(Format::Json).snippet(snippet, &[target(release, "linux")]).unwrap();
    serde_json::from_str(&json).unwrap()
}

/// The concatenated text of the reasons with this id.
fn reason_text(answer: &Value, id: &str) -> String {
    let own = items(&answer["reasons"]).iter().filter(|reason| reason["id"] == id);
    own.map(|reason| reason["text"].as_str().unwrap()).collect()
}

fn reason_text_of(source: &str, release: &str, id: &str) -> String {
    reason_text(&answer(&Snippet::new(source).unwrap(), release), id)
}

#[test]
fn each_reason_is_reported_for_its_program_and_not_for_a_similar_one() {
    for Case { id, reported, not_reported } in cases() {
        for release in ["3.8", "3.11", "3.15"] {
            assert_ne!(
                reason_text_of(&reported, release, &id),
                "",
                "{id} on {release}:\n{reported}"
            );
            assert_eq!(
                reason_text_of(&not_reported, release, &id),
                "",
                "{id} on {release}:\n{not_reported}"
            );
        }
    }
}

#[test]
fn every_detector_has_a_case_and_a_line_in_the_manual() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/snippet/reasons");
    let mut ids = BTreeSet::new();
    for file in folder.read_dir().unwrap() {
        let code = std::fs::read_to_string(file.unwrap().path()).unwrap();
        ids.extend(
            code.split(" id: \"").skip(1).map(|rest| rest.split('"').next().unwrap().to_string()),
        );
    }
    assert_eq!(
        ids,
        cases().into_iter().map(|case| case.id).collect(),
        "see tests/data/reasons.toml"
    );
    let manual = include_str!("../../docs/snippets.md");
    for id in ids {
        assert!(manual.contains(&format!("`{id}`")), "docs/snippets.md lacks {id}");
    }
}

#[test]
fn tracing_the_steps_does_not_change_the_results() {
    for Case { reported, .. } in cases() {
        let snippet = Snippet::new(&reported).unwrap();
        let [plain, explained] = [snippet.clone(), snippet.explain()].map(|it| answer(&it, "3.10"));
        for key in ["printed", "objects", "work", "cost", "reasons"] {
            assert_eq!(plain[key], explained[key], "{reported}");
        }
    }
}

#[test]
fn a_reason_names_the_true_cause() {
    let in_while = "def f():\n    s = 'q z'\n    while len(s) < 99: s += 'x'\nf()";
    for (source, release, id, words) in [
        (in_while, "3.11", "growth", "a while loop's test counts as neither"),
        ("s = 'q z'\nfor i in range(99): s = 'x' + s", "3.10", "growth", "only the left side"),
        ("l = ['q z']\nfor i in range(99): l[0] += 'x'", "3.10", "growth", "slot still refers"),
        ("print('-1' < '-2')", "3.11", "digits-sort-as-text", "'-1' is less than '-2'"),
        ("'text.txt'.rstrip('.txt')", "3.8", "strip-takes-characters", "'text.txt'[:-len('.txt')]"),
        (r"'caf\xe9'.decode()", "3.11", "decode-of-str", r"b'caf\xe9'"),
        (r"b'gro\xdf'.decode()", "3.11", "codec-failure", "gives 'groß'"),
        (r"b'\xb0C'.decode()", "3.11", "codec-failure", "gives '°C'"),
    ] {
        let text = reason_text_of(source, release, id);
        assert!(text.contains(words), "{source}: {text}");
    }
    assert_eq!(record("'age ' + 7", "")["reasons"][0]["about"], "type");
    code("for c in 'qzj': pass", "--explain").assert_says("each character");
}

#[test]
fn the_folding_limit_is_named_only_where_it_is_the_cause() {
    for (expression, is_the_cause) in [
        ("'a' * 4097", true),
        ("2049 * 'a ' + 'b'", true),
        ("b'a' * 2**13", true),
        ("'a' * 4096", false),
        ("'a' * n", false),
        ("'%s' % 'a' * 4097", false),
        ("'a' * 4097 + str(n)", false),
    ] {
        let assignments = format!("n = 4097\na = {expression}\nb = {expression}\n");
        for (question, id) in [("a is b", "identity"), ("print(id(a), id(b))", "printed-ids")] {
            let text = reason_text_of(&(assignments.clone() + question), "3.12", id);
            assert!(!text.is_empty(), "{expression}");
            assert_eq!(text.contains("at most 4,096"), is_the_cause, "{expression}: {text}");
        }
    }
}

#[test]
fn bare_ids_at_the_prompt_get_the_same_reason_as_printed_ids() {
    let reason = |shown: &str| {
        let source = format!("s = 'q z'\n{shown}\ns += 'cd'\n{shown}");
        reason_text(
            &answer(&Snippet::new(&source).unwrap().mode(Mode::Repl), "3.12"),
            "printed-ids",
        )
    };
    let printed = reason("print(id(s))");
    assert!(printed.contains("A string never changes"), "{printed}");
    for shown in ["id(s)", "s, id(s)", "print([id(s)])"] {
        assert_eq!(reason(shown), printed, "{shown}");
    }
}

#[test]
fn a_library_result_of_unknown_identity_is_named_as_the_cause() {
    for (source, result) in [
        ("import string\nstring.digits is '0123456789'", "string.digits"),
        ("str(True) is 'True'", "str(True)"),
        ("b'a' is 'a'.encode('gbk')", "'a'.encode('gbk')"),
        ("import string\nt = '0123456789'\nid(t) == id(string.digits)", "string.digits"),
    ] {
        let text = reason_text_of(source, "3.12", "identity");
        let cause = format!("Unknown: the model does not know whether {result} on line");
        assert!(text.contains(&cause), "{source}: {text}");
    }
}

#[test]
fn a_reversed_sort_is_explained_in_the_order_of_its_result() {
    for (source, id, order) in [
        ("sorted(['b', 'C'], reverse=True)", "capitals-sort-first", "'b' comes before 'C'"),
        ("l = ['10', '9']\nl.sort(reverse=1)", "digits-sort-as-text", "'9' comes before '10'"),
    ] {
        let text = reason_text_of(source, "3.12", id);
        assert!(text.contains(order) && text.matches("comes before").count() == 1, "{text}");
    }
    for source in ["sorted(['b', 'C'], reverse=False)", "max('b', 'C')", "'b' > 'C'"] {
        let text = reason_text_of(source, "3.12", "capitals-sort-first");
        assert!(text.contains("'C' is less than 'b'") && !text.contains("reverse=True"), "{text}");
    }
}

#[test]
fn an_id_that_may_repeat_is_marked() {
    let source = "s = 'q z' * len('ab')\nfor i in range(3):\n    s += str(i)\n    print(id(s))";
    assert_eq!(record(source, "")["shown"], json!(["<id 1>", "<id 2>", "<id 3?>"]));
    let both_alive = "a = ['q']\nprint(id(a))\nb = ['z']\nprint(id(b))";
    assert_eq!(record(both_alive, "")["shown"], json!(["<id 1>", "<id 2>"]));
}

#[test]
fn join_is_not_recommended_over_timed_code_with_linear_growth() {
    let short = "import timeit\na, b = 'qz', 'jv'\ntimeit.timeit(\"a + ' ' + b\", globals=globals())\n\
                 timeit.timeit(\"'{} {}'.format(a, b)\", globals=globals())";
    let local = "import timeit\ndef f():\n    s = ''\n    for i in range(99): s += 'ab'\n\
                 def g(): ''.join(['ab'] * 99)\ntimeit.timeit(f, number=9)\ntimeit.timeit(g, number=9)";
    assert_eq!(reason_text_of(short, "3.12", "join-wins"), "");
    assert_eq!(reason_text_of(local, "3.12", "join-wins"), "");
    assert_ne!(reason_text_of(local, "3.13t", "join-wins"), "");
}

#[test]
fn a_nested_loop_is_counted_over_all_its_iterations() {
    let source = "s = ''\nfor i in range(10):\n    for j in range(20):\n        s += 'x'";
    let total: usize = (2..=200).sum();
    assert_eq!(record(source, "")["cost"]["bytes_written"], total);
    code(source, "").assert_says("200 20,099");
}

const BODIES: &[&str] = &[
    "s += 'ab'",
    "s = 'x' + s",
    "s = s + str(i) + ','",
    "s = f'{s}y'",
    "l[0] += 'word'",
    "b += b'xy'",
    "t = 'item ' + str(i)",
    "t = '*' * i",
    "t = 'qz jv'[i % 3:].upper()",
    "if i % 3: s += 'c'",
    "for j in range(5): s += 'c'",
    "line += 'word '\n    if len(line) > 60: line = ''",
    "l.append(f'{i:08}')",
];

proptest! {
    #![proptest_config(seeded(150))]

    /// Twice as many iterations must write about twice as many bytes, or about four times as many.
    #[test]
    fn a_claim_about_growth_holds_for_twice_the_iterations(
        bodies in prop::sample::subsequence(BODIES, 1..3),
        iterations in 24..200usize,
        start in 0..40usize,
        release in prop::sample::select(vec!["3.10", "3.11", "3.13", "3.13t"]),
        mode in prop::sample::select(vec![Mode::Script, Mode::Function]),
    ) {
        let program = |iterations| {
            let body = bodies.join("\n    ");
            format!("s = 'q' * {start}\nl = ['']\nb = b''\nline = ''\nfor i in range({iterations}):\n    {body}")
        };
        let [once, twice] = [iterations, 2 * iterations].map(|it| answer(&Snippet::new(&program(it)).unwrap().mode(mode), release));
        let ratio = number(&twice["cost"]["bytes_written"]) as f64 / number(&once["cost"]["bytes_written"]) as f64;
        let claim = reason_text(&once, "growth");
        prop_assert!(!claim.contains("in proportion") || (1.7..2.7).contains(&ratio), "{ratio}: {claim}");
        prop_assert!(!claim.contains("the square") || (3.0..5.0).contains(&ratio), "{ratio}: {claim}");
    }
}

#[test]
fn a_line_that_is_reset_regularly_has_linear_cost() {
    let source =
        "line = ''\nfor i in range(500):\n    line += 'word '\n    if len(line) > 60: line = ''";
    assert!(reason_text_of(source, "3.11", "growth").contains("in proportion"));
}

#[test]
fn each_surprise_gets_its_reason() {
    for (source, about, words) in [
        ("print(sys.getsizeof('hell€'))", "size", "'€' needs 2 bytes"),
        ("print(len('👍🏽'))", "length", "code points"),
        (r"print('é' == 'e\u0301')", "equal", "normalize"),
        (SHOUT, "unchanged", "does not change its caller's string"),
        ("s = 'hi'\ns.upper()\nprint(s)", "unchanged", "s = s.upper()"),
        ("print('qz' == b'qz')", "equal", "never equal"),
        (PLUS_AND_JOIN, "cost", "square"),
        (PLUS_AND_JOIN, "cost", "On a global variable, s += 'ab' on line 3 copies"),
        ("print('straße'.upper())", "length", "'ß' becomes 'SS'"),
        ("print('a  b'.split(' '))", "length", "every single space"),
        ("print('python'[10])", "length", "6 characters"),
        ("print(b'hi'[0])", "codec", "sequence of numbers"),
        (r"print({'alice': 1}['alice\n'])", "equal", "white space"),
        ("print('ok 🇫🇷'[::-1])", "length", "splits a visible character"),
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
        ("'5€'.encode('ascii', 'replace')", "codec", "so it is replaced by ?"),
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
fn a_program_with_no_surprise_gets_no_reason() {
    let source =
        "name = 'ada lovelace'\nfor word in name.split():\n    print(word.title(), len(word))";
    assert_eq!(record(source, "")["reasons"], json!([]));
    assert!(!code(source, "").out.contains("PyUnicode"));
    for ordinary in [
        "'Zoë'.ljust(6)",
        "'q z' == 'qz'",
        "'qz' in ['jv']",
        "list('né')",
        "print('ok 🇫🇷'[3:])",
        "a = []\na.append('q')",
        "for s in ['q z', 'j v']: print(id(s))",
    ] {
        assert_eq!(record(ordinary, "")["reasons"], json!([]), "{ordinary}");
    }
}
