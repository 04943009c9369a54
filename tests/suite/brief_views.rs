//! The brief view, slides, forms and the glossary.

use std::collections::BTreeSet;

use serde_json::json;

use crate::common::*;

const EXAMPLES: [&str; 8] = [
    "héllo",
    "'' -p 3.12",
    "a€ --origin subclass --then utf8 --then hash -p 3.14t",
    "a😀 --origin legacy --platform win32",
    "hé --then wstr --then intern --debug-build -p 3.7",
    "é -p 3.14",
    "hi --origin literal -p 3.13t",
    "--repeat 99 ab --then append=😀",
];

#[test]
fn the_brief_view_is_short_and_has_no_c_names() {
    let screen = run("héllo --brief");
    assert!(screen.out.lines().count() <= 16, "{}", screen.out);
    screen.assert_says("78 bytes = 72 header + 5 characters × 1 + 1 terminator");
    for words in EXAMPLES.iter().chain(&[
        "a é 😀",
        "a b c d é",
        "héllo -p all",
        "-c 'a = \"é\" * 2; a is a'",
    ]) {
        let screen =
            run(&format!("{words} --brief")).out.replace("Then wstr", "").replace("x86_64", "");
        for name in ["Py_", "Object", "ob_", "wstr", "malloc", "_t", "struct"] {
            assert!(screen.contains("CPython") && !screen.contains(name), "{name} in\n{screen}");
        }
    }
}

#[test]
fn brief_json_only_lacks_the_blocks() {
    let mut whole = json("héllo");
    whole.as_object_mut().unwrap().remove("blocks").unwrap();
    assert_eq!(json("héllo --brief"), whole);
}

#[test]
fn a_slide_is_16_by_9_in_a_large_font_or_is_refused() {
    for words in EXAMPLES.iter().chain(&[
        "a é € 😀 --repeat 50",
        "héllo -p all",
        "-c 'a = b = \"é\"; a is b'",
    ]) {
        let svg = run(&format!("{words} --brief --format svg")).out;
        let slide = roxmltree::Document::parse(&svg).unwrap();
        assert_eq!(slide.root_element().attribute("viewBox"), Some("0 0 1920 1080"));
        let sizes =
            slide.descendants().filter_map(|node| node.attribute("font-size")?.parse().ok());
        assert!(sizes.reduce(f64::min).unwrap() >= 24.0, "{words}");
    }
    let many = (0..40).map(|number| format!("s{number} ")).collect::<String>();
    run(&format!("{many} --brief --format svg")).assert_refused("too much for one slide");
}

/// The expected values are those of CPython 3.11 and 3.12.3.
#[test]
fn forms_match_python() {
    let forms = json!({
        "graphemes": 2, "code_points": 3, "bytes_getsizeof": 40,
        "utf8": "65cc81f09f9880", "utf16le": "650001033dd800de", "utf32le": "650000000103000000f60100",
        "nfc": {"length": 2, "getsizeof": 84}, "nfd": {"length": 3, "getsizeof": 88},
    });
    assert_eq!(json(r"-e 'e\u0301😀' --forms")["forms"], forms);
    assert_eq!(
        json(r"-e 'e\u0301' --forms -p 3.12.3")["forms"]["nfc"],
        json!({"length": 1, "getsizeof": 61})
    );

    let lone = &json(r"-e 'e\ud800\u0301' --forms")["forms"];
    assert!(
        ["utf8", "utf16le", "utf32le", "bytes_getsizeof"].iter().all(|key| lone[key].is_null())
    );
    assert_eq!(lone["nfc"]["length"], 3);
    run("👍🏽 --forms").assert_says(
        "Python 2 code points JavaScript and Java 4 UTF-16 units Rust and Go 8 UTF-8 bytes Swift 1",
    );
}

#[test]
fn strings_that_look_alike_are_called_unequal() {
    for (texts, place) in [
        (r"café 'cafe\u0301'", 3),
        (r"a 'p\u0430y' pay", 1),
        (r"ab 'a\u200bb'", 1),
        (r"'a b' 'a\xa0b'", 1),
    ] {
        for view in ["", "--brief", "--forms"] {
            run(&format!("-e {texts} {view}"))
                .assert_says(&format!("unequal: == is False. At index {place} "));
        }
    }
    assert!(!run("cat cat dog").out.contains("unequal"));
}

#[test]
fn strings_that_begin_alike_have_their_own_labels() {
    let long = "x".repeat(30);
    let table = run(&format!("{long}a {long}b {long}1{long} {long}2{long}"));
    ["xa'", "xb'", "xx' #3", "xx' #4"].into_iter().for_each(|label| table.assert_says(label));
}

/// The words of a map that need no entry.
const EVERYDAY: &str = "a add after all already an and any as at because before begins below but by c can come \
    comes computed copy costs counted counting decoding deferred differs every filled follows for four \
    from has have in index indexing interpreter into is it its larger list may means more no none not \
    nothing of on one only or other out own owner owning owns part place process return see set \
    shared so space text than that the this to two unlocked until unused user varies with yet never \
    freed be built try version short new explains terms value changed python linux-x86_64 windows-i686 \
    sys chr brief glossary explain tracked known hashes interns blocks e u s about estimate run standard under was \
    what allocates checked overflow per pre-filled smaller steps source files";

#[test]
fn every_field_and_term_of_a_map_has_an_entry() {
    let mut known = BTreeSet::from_iter(EVERYDAY.split(' ').map(String::from));
    for entry in run("--glossary --json").records() {
        let names = items(&entry["also"]).iter().chain([&entry["term"]]);
        known.extend(
            names.flat_map(|name| name.as_str().unwrap().split(' ').map(str::to_lowercase)),
        );
    }
    let mut unknown = BTreeSet::new();
    for words in EXAMPLES {
        let screen = Run::of(line(words).env("COLUMNS", "400")).out;
        // What a step did is narration. The user's text and its Unicode names are not terms.
        let map = screen
            .lines()
            .take(2)
            .chain(screen.lines().skip_while(|line| !line.contains("Offset")));
        let map = map.filter(|line| !line.contains(" ["));
        let ours = map.flat_map(|line| line.split('\'').step_by(2));
        for word in
            ours.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)))
        {
            let word = word.trim_matches('-').to_lowercase();
            let is_number = word.starts_with(|c: char| c.is_ascii_digit())
                || word.chars().all(|c| c.is_ascii_hexdigit());
            if !is_number && !known.contains(&word) && !known.contains(word.trim_end_matches('s')) {
                unknown.insert(word);
            }
        }
    }
    assert!(unknown.is_empty(), "{unknown:?}");
}

/// Whether only C would spell a word so.
fn is_c_name(word: &str) -> bool {
    let has_inner_capital = word
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && (word.contains('_') || has_inner_capital)
        && !["_", "x86_64"].contains(&word)
}

#[test]
fn every_c_name_in_any_view_has_an_entry() {
    let glossary = include_str!("../../docs/glossary.md");
    let headings = glossary.lines().filter_map(|line| line.strip_prefix("## "));
    let known: BTreeSet<&str> =
        headings.flat_map(|names| names.split(", ")).map(|name| name.trim_matches('`')).collect();
    let targets = [
        "3.3",
        "3.7 --debug-build",
        "3.11 --platform win32",
        "3.12",
        "3.13t",
        "3.14",
        "3.14t",
        "3.15 --platform linux-s390x",
    ];
    let views = [
        "--structs",
        "--structs=c",
        "'' --explain",
        "héllo --then append=! --then append=😀 --then utf8 --explain",
        "hi --origin subclass --explain",
        "héllo --pool",
        "héllo --then utf8 --then free",
    ];
    let mut unknown = BTreeSet::new();
    for (target, view) in targets.iter().flat_map(|target| views.map(|view| (target, view))) {
        let screen = Run::of(line(&format!("{view} -p {target}")).env("COLUMNS", "400"));
        assert_eq!(screen.code, 0, "{view} -p {target}: {}", screen.err);
        // A bar truncates a name that does not fit, and marks that with an ellipsis.
        let words = screen.out.split(|c: char| !c.is_alphanumeric() && !"_…".contains(c));
        let names = words.filter(|word| is_c_name(word) && !word.ends_with('…'));
        unknown.extend(names.filter(|name| !known.contains(name)).map(String::from));
    }
    // A pool's fields are spelt like any other word, so they are taken from their column.
    let pool = Run::of(line("hello --pool").env("COLUMNS", "400")).out;
    let rows = pool.lines().skip_while(|row| !row.starts_with("─ pool_header")).skip(1);
    let fields: Vec<&str> = rows
        .take_while(|row| !row.is_empty())
        .filter_map(|row| row.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).nth(2))
        .filter(|field| *field != "(padding)")
        .collect();
    assert!(fields.contains(&"szidx"), "{pool}");
    unknown.extend(fields.into_iter().filter(|field| !known.contains(field)).map(String::from));
    assert!(unknown.is_empty(), "{unknown:?}");
}

#[test]
fn each_entry_is_two_or_three_sentences_and_a_command_that_works() {
    let entries = run("--glossary --json").records();
    assert_eq!(entries.len(), include_str!("../../docs/glossary.md").matches("\n## ").count());
    for entry in entries {
        let sentences = entry["definition"].as_str().unwrap().split(". ").count();
        let tried = run(entry["command"].as_str().unwrap().strip_prefix("pystr-inspect").unwrap());
        assert!((2..=3).contains(&sentences) && tried.code == 0 && tried.err.is_empty(), "{entry}");
    }
    for words in ["--glossary=OB_REFCNT", "--glossary references", "--glossary=refcou"] {
        assert_eq!(json(words)["term"], "reference count");
    }
    run("--glossary=zebra").assert_refused("Its entries are: address");
}
