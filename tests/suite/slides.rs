//! A teacher's slides: a title, a hidden answer, and any step.

use crate::common::*;

const SLIDE: &str = "--brief --format svg";

/// All the text of a slide, concatenated.
#[track_caller]
fn words(slide: &Run) -> String {
    let svg = roxmltree::Document::parse(&slide.out).unwrap_or_else(|_| panic!("{}", slide.err));
    let texts = svg.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_title_stays_text() {
    let title = "Why <b> & é?";
    assert!(words(&run(&format!("héllo {SLIDE} --title '{title}'"))).contains(title));
    assert!(!run(&format!("héllo --format html --title '{title}'")).out.contains("Why <b>"));
}

#[test]
fn a_question_hides_its_answer() {
    assert!(words(&run(&format!("héllo {SLIDE}"))).contains("78"));
    assert!(!words(&run(&format!("héllo {SLIDE} --question"))).contains("78"));

    let source = "a = 'hi you'\nb = a[:2] + ' you'\nprint(a is b)";
    assert!(words(&code(source, SLIDE)).contains("False"));
    let question = words(&code(source, &format!("{SLIDE} --question")));
    assert!(question.contains("print(a is b)") && !question.contains("False"), "{question}");
}

#[test]
fn a_slide_names_a_platform_only_if_one_was_asked_for() {
    assert!(!words(&run(&format!("héllo {SLIDE}"))).contains("linux"));
    assert!(words(&run(&format!("héllo {SLIDE} --platform win64"))).contains("windows"));
}

#[test]
fn a_slide_shows_the_step_that_was_asked_for() {
    let source = "a = 'first'\nb = a.upper()\nc = b.title()";
    let second = words(&code(source, &format!("{SLIDE} --step=2")));
    assert!(second.contains("FIRST") && !second.contains("First"), "{second}");
    code(source, &format!("{SLIDE} --step=9")).assert_refused("3");
}

#[test]
fn a_slide_keeps_long_code_and_its_reason() {
    let wide = format!("a = '{}'", "wide ".repeat(11).trim_end());
    assert_eq!(wide.len(), 60);
    let source = format!("{wide}\n{}print(a is a[:])", "n = len(a)\n".repeat(11));
    let slide = code(&source, SLIDE);
    assert!(slide.out.contains(&wide[5..59]), "{}", slide.out);
    assert!(words(&slide).contains("returns the same object"));
}

#[test]
fn the_cost_of_plus_beside_join_is_a_slide() {
    let source = "s = ''\nfor i in range(1000):\n    s += 'ab'\nt = ''.join(['ab'] * 1000)";
    let slide = words(&code(source, SLIDE));
    assert!(slide.contains("1,000,998") && slide.contains("2,000"), "{slide}");
}
