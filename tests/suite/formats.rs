//! Tests that each format stays well formed, for any text and any terminal width.

use unicode_width::UnicodeWidthStr;

use crate::common::*;

const HOSTILE: [&str; 4] = [
    r"</script><img onerror=x>",
    r"]]>|`a`\\|&lt;",
    r"\0\x1b[2J\u202e\uffff\ud800",
    r"[a](http://b)*_",
];

fn hostile(format: &str) -> impl Iterator<Item = String> {
    let alone = HOSTILE.map(|text| vec![text, "--full"]);
    let appended = HOSTILE.map(|text| format!("--then=append={text}"));
    let mut runs: Vec<_> =
        alone.iter().chain([&HOSTILE.to_vec(), &HOSTILE[..2].to_vec()]).map(command).collect();
    if format != "markdown" {
        runs.extend(
            HOSTILE
                .iter()
                .flat_map(|text| ["--brief", "--forms"].map(|view| command([text, view]))),
        );
    }
    runs.extend(appended.iter().map(|step| command(["x", "--explain", step])));
    runs.into_iter().map(move |mut each| {
        let result = Run::of(each.args(["-e", "--format", format]));
        assert_eq!(result.code, 0, "{}", result.err);
        assert!(!result.out.contains(['\0', '\x1b', '\u{202e}', '\u{ffff}', '\u{fffd}']));
        result.out
    })
}

#[test]
fn the_users_text_stays_text_in_the_terminal() {
    assert!(hostile("table").any(|screen| screen.contains(r"'\x00\x1b[2J\u202e\uffff\ud800'")));
}

#[test]
fn the_users_text_stays_text_in_svg() {
    let mut texts = String::new();
    for svg in hostile("svg") {
        let document = roxmltree::Document::parse(&svg).unwrap();
        let ours = ["", "svg", "title", "defs", "pattern", "rect", "path", "text"];
        assert!(document.descendants().all(|node| ours.contains(&node.tag_name().name())));
        texts.extend(document.descendants().filter_map(|node| node.text()));
    }
    assert!(texts.contains("'</script><img onerror=x>'"));
}

#[test]
fn the_users_text_stays_text_in_html() {
    for html in hostile("html") {
        assert_eq!((html.matches("</script").count(), html.matches("<img").count()), (1, 0));
    }
}

#[test]
fn the_users_text_leaves_markdown_tables_unbroken() {
    for markdown in hostile("markdown") {
        // The chart is in a code block, and has none of the user's text.
        let markdown: String =
            markdown.split("```").filter(|it| !it.starts_with("text\nPyUnicode_New(")).collect();
        assert!(!markdown.contains('<') && !markdown.contains("[a]") && !markdown.contains("`a`"));
        let tables: Vec<_> =
            markdown.split("\n\n").filter(|paragraph| paragraph.starts_with('|')).collect();
        assert!(!tables.is_empty());
        for table in tables {
            let bars = |line: &str| line.matches('|').count();
            assert!(
                table.lines().all(|line| bars(line) == bars(table.lines().next().unwrap())),
                "{table}"
            );
        }
    }
}

#[test]
fn every_format_takes_every_origin_and_step_and_folds() {
    for format in ["table", "markdown", "svg", "html"] {
        for origin in ["runtime", "literal", "decoded", "subclass", "legacy"] {
            for step in ["hash", "intern", "utf8", "wstr", "ready", "append=😀"] {
                let result = run(&format!(
                    "--repeat 5000 hé --format {format} --origin {origin} --then {step}"
                ));
                let raises = (origin, step) == ("subclass", "intern");
                assert_eq!(result.code, i32::from(raises));
                result.assert_says(if raises { "TypeError" } else { " more, " });
                assert!(result.out.len() < 200_000);
            }
        }
    }
}

#[test]
fn a_fold_keeps_the_first_the_widest_and_the_last() {
    let text = format!("A{0}語{0}Z", "x".repeat(50));
    let folded = run(&text);
    ["[0] 'A'", "[51] '語'", "[102] 'Z'", "47 more, 94 bytes"]
        .into_iter()
        .for_each(|words| folded.assert_says(words));
    assert_eq!(run(&format!("{text} --full")).out.matches("'x' U+0078").count(), 100);
    run("--repeat 5000 a --full --format svg").assert_refused("at most 4,096");
}

#[test]
fn every_screen_fits_its_terminal() {
    let screens = [
        "日本語😀 --origin subclass --then utf8 --then hash -p 3.14t --explain",
        "--repeat 1000000 é",
        "hello 'שלום עולם, a longer one' 👍🏽 -p all",
        "héllo -p 3.11,3.14t --then hash",
        "é --platform all",
        "'שלום, 日本語😀 and so on and on' --brief",
        "hello hell😀 --brief --then utf8",
        "é👍🏽 --forms",
        "--glossary",
        "a a héllo 😀😀 --summary --duplicates -p all",
    ];
    for columns in [20, 40, 66, 80, 100, 300] {
        for words in screens {
            let screen = Run::of(
                line(words)
                    .env("COLUMNS", columns.to_string())
                    .env("TERM", "dumb")
                    .env("LANG", "C"),
            )
            .out;
            assert!(
                screen.lines().map(str::width).max().unwrap() <= columns,
                "{columns}\n{screen}"
            );
        }
    }
}

#[test]
fn columns_stay_aligned() {
    let screen = run("abc 日本語 😀 e\u{301} שלום ❤\u{fe0f} 👍🏽 🇫🇷 \u{301}").out;
    let places: Vec<_> =
        screen.lines().filter_map(|line| Some(line.split_once("  72 ")?.0.width())).collect();
    assert_eq!((places.len(), places.iter().min()), (8, places.iter().max()), "{screen}");
}

#[test]
fn one_visible_character_is_listed_as_its_named_code_points() {
    run("é e\u{301}")
        .assert_says("2 code points: U+0065 LATIN SMALL LETTER E + U+0301 COMBINING ACUTE ACCENT");
    run("🇫🇷").assert_says("REGIONAL INDICATOR SYMBOL LETTER R");
}

#[test]
fn two_texts_of_one_size_differ_in_their_data() {
    run("hello world").assert_says("data 48 5 bytes 48 5 bytes changed");
    run("hello hello").assert_says("data 48 5 bytes 48 5 bytes Add --maps");
}

#[test]
fn a_comparison_stops_after_200_rows() {
    let lines = |count| (0..count).map(|number| format!("line{number}\n")).collect::<String>();
    let long = run_with("--lines", lines(500));
    assert_eq!(long.out.matches("'line").count(), 200);
    long.assert_says("Use --summary for totals, or --json");
    assert!(!run_with("--lines", lines(200)).out.contains("--summary"));
    assert_eq!(run_with("--lines --maps", lines(201)).out.matches("─ PyObject").count(), 201);
}

#[test]
fn markdown_neither_links_an_address_nor_joins_spaces() {
    let table = run("me@example.com 'a   b' www.a.org --format markdown").out;
    for cell in ["'me`@`example.com'", "'a`   `b'", "'www`.`a.org'"] {
        assert!(table.contains(cell), "{table}");
    }
}

#[test]
fn right_to_left_text_is_isolated_in_a_drawing() {
    let svg = run("שלום --then append=א --explain --format svg").out;
    assert!(svg.contains("'\u{2067}א\u{2069}', in PyUnicode_Append ["), "{svg}");
}

#[test]
fn a_comparison_of_long_strings_has_the_sizes_of_their_maps() {
    for life in [
        "",
        "--origin legacy",
        "--origin subclass --then utf8",
        "--then wstr --then utf8",
        "--then append=é",
    ] {
        let words = format!("aé😀 --repeat 3000 -p 3.6,3.11 --platform linux,win32 {life}");
        let table = Run::of(line(&words).env("COLUMNS", "200")).out.replace([',', '~'], "");
        let rows: Vec<Vec<_>> = table.lines().map(|row| row.split_whitespace().collect()).collect();
        for record in run(&format!("{words} --json")).records() {
            let sizes = ["getsizeof", "allocated"].map(|key| record[key].to_string());
            assert!(
                rows.iter().any(|row| row.windows(2).any(|pair| pair == sizes)),
                "{sizes:?}\n{table}"
            );
        }
    }
    run("aé😀 --repeat 3000 -p all").assert_says("would take 21,000 bytes");
    run("a --repeat 4096 --full --format html -p all --platform all")
        .assert_refused("32,768 in total");
}

#[test]
fn a_fold_never_hides_a_single_character() {
    for index in 0..20 {
        let text = format!("{}é{}", "x".repeat(index), "x".repeat(19 - index));
        assert!(!run(&text).out.contains(" 1 more"), "{text}");
    }
}

#[test]
fn a_comparison_of_releases_says_why_the_header_changed() {
    run("héllo -p all").assert_says("After 3.11 the header is shorter");
    run("héllo -p 3.14,3.14t").assert_says("has a longer header");
    assert!(!run("héllo -p 3.10,3.11").out.contains("the header is"));
}
