//! `--question`: a slide that asks has a figure, and does not contain its answer.

use crate::common::*;

/// One release for each distinct header.
const RELEASES: [&str; 5] = ["3.8", "3.11", "3.12", "3.14t", "3.15"];

/// Five characters of each class, so that only the answers differ.
const WORDS: [&str; 4] = ["quirk", "quirþ", "quir世", "quir😀"];

const VIEWS: [&str; 19] = [
    "",
    "--brief",
    "--maps",
    "--forms",
    "--forms --explain",
    "--explain",
    "--structs",
    "--pool",
    "--pool --then append=zz",
    "--pool --then free",
    "--then free",
    "--brief --then utf8",
    "--focus header",
    "--focus state",
    "--focus kind",
    "--focus data",
    "--focus utf8",
    "--origin literal --then intern",
    "--origin decoded --explain",
];

#[track_caller]
fn ask(options: &str) -> Slide {
    let slide = Slide::of(&run(&format!("{options} --question --format slide")), options);
    assert!(slide.has_figure, "{options}: no figure in {}", slide.text);
    assert!(slide.text.contains("Predict"), "{options}: no prompt in {}", slide.text);
    slide
}

#[track_caller]
fn ask_about_code(source: &str, options: &str) -> Slide {
    Slide::of(&code(source, &format!("{options} --question --format slide")), source)
}

/// The numbers that stand alone in a text. `3.11`, `UTF-8` and `utf8` have none.
fn numbers(text: &str) -> Vec<usize> {
    let words = text.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', '.', ':']));
    words.filter_map(|word| word.replace(',', "").parse().ok()).collect()
}

#[test]
fn no_slide_has_a_size_of_its_string() {
    let long = "þ".repeat(700);
    for release in RELEASES {
        for text in ["a_longer_name", "quir😀", "þ", &long] {
            let record = json(&format!("{text} -p {release}"));
            let sizes = ["getsizeof", "allocated"].map(|name| number(&record[name]));
            for view in VIEWS {
                let options = format!("{text} -p {release} {view}");
                let slide = ask(&options).text;
                // 0 is allocated for a static string, and it is the offset of the first field too.
                let leaked = numbers(&slide).into_iter().find(|it| *it > 0 && sizes.contains(it));
                assert_eq!(leaked, None, "{options}: {slide}");
            }
        }
    }
}

/// This also finds an answer that is not a number: a struct's name, a bit or a marked branch.
#[test]
fn strings_with_different_answers_get_the_same_question() {
    for release in RELEASES {
        for view in VIEWS {
            let questions = WORDS.map(|word| {
                let slide = ask(&format!("{word} -p {release} {view}"));
                let last = word.chars().last().unwrap();
                // Both sides are changed alike where the letter is also in an English word.
                (slide.text.replace([last, 'k'], "#"), slide.fills)
            });
            for question in &questions[1..] {
                assert_eq!(*question, questions[0], "-p {release} {view}");
            }
        }
    }
}

#[test]
fn the_size_of_the_header_is_not_in_the_title() {
    for (release, size) in [("3.11", 48), ("3.12", 40), ("3.14t", 56)] {
        let options = format!("quirk -p {release} --focus header");
        let answer = Slide::of(&run(&format!("{options} --format slide")), &options);
        assert!(numbers(&answer.text).contains(&size));
        assert_eq!(numbers(&ask(&options).text), [0; 0]);
    }
}

#[test]
fn the_bytes_of_a_character_are_not_shown() {
    for view in VIEWS {
        let slide = ask(&format!("quirþ {view}")).text;
        let has = |word: &str| slide.split_whitespace().any(|it| it == word);
        assert!(!has("fe") && !has("c3") && !has("U+00FE"), "{view}: {slide}");
    }
}

#[test]
fn a_call_of_unicode_new_does_not_show_its_fault() {
    for view in ["", "--brief", "--explain", "--pool", "--focus state"] {
        let [valid, broken] = [255, 127].map(|maxchar| {
            let slide = ask(&format!("--new 5,{maxchar} héllo {view}"));
            (slide.text.replace(&maxchar.to_string(), "MAXCHAR"), slide.fills)
        });
        assert_eq!(valid, broken, "{view}");
    }
}

#[test]
fn a_comparison_does_not_group_the_releases_that_agree() {
    let slide = ask("quirk -p 3.10,3.11,3.12,3.13,3.14 --then intern").text;
    for release in ["3.10 ?", "3.11 ?", "3.12 ?", "3.13 ?", "3.14 ?"] {
        assert!(slide.contains(release), "{slide}");
    }
}

#[test]
fn a_list_does_not_show_its_length() {
    let slide = ask_about_code("parts = 'a,b,c,d'.split(',')", "").text;
    assert!(slide.contains("parts ?") && !slide.contains("parts["), "{slide}");
}

#[test]
fn an_if_does_not_show_which_branch_runs() {
    let [first, second] = ["==", "!="].map(|operator| {
        let source = format!("if 'a' {operator} 'b':\n    yes = 'y'\nelse:\n    no = 'n'");
        ask_about_code(&source, "").text.replace(operator, "OPERATOR")
    });
    assert_eq!(first, second);
    assert!(first.contains("yes ?") && first.contains("no ?"), "{first}");
}

#[test]
fn a_snippet_does_not_show_which_names_share_an_object() {
    for options in ["", "--brief", "--maps", "--explain", "-p 3.11,3.12"] {
        let [shared, separate] = ["x_y", "x y"].map(|text| {
            let source = format!("a = '{text}'\nb = '{text}'\nprint(a is b)");
            let slide = ask_about_code(&source, &format!("--as repl {options}"));
            (slide.text.replace(text, "TEXT"), slide.fills)
        });
        assert_eq!(shared, separate, "{options}");
        assert!(!shared.0.contains("True") && !shared.0.contains("a = b"), "{}", shared.0);
    }
}

#[test]
fn an_exception_is_not_shown_or_signalled() {
    let slide = code("n = int('hi')", "--question --format slide");
    assert_eq!((slide.code, slide.err.as_str()), (0, ""));
    assert!(!slide.out.contains("ValueError"));
}

#[test]
fn the_other_formats_do_not_have_the_answer_either() {
    for format in ["table", "markdown", "html"] {
        let options = format!("quirþ --repeat 100 --format {format}");
        assert!(run(&options).out.contains("573"));
        assert!(!run(&format!("{options} --question")).out.contains("573"), "{format}");
    }
}

#[test]
fn a_view_that_has_no_question_is_refused() {
    let dump = json("héllo")["blocks"][0]["bytes"].as_str().unwrap().to_string();
    for options in [
        "--structs=c",
        "héllo --step=2",
        "héllo -p 3.12 --focus wstr",
        "-c 's = 1' --pool",
        &format!("--decode {dump}"),
    ] {
        run(&format!("{options} --question --format slide")).assert_refused("shown as a question");
    }
}
