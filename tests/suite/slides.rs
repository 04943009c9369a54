//! A teacher's slides: a title, a hidden answer, and any step.

use crate::common::*;

const SLIDE: &str = "--brief --format svg";

const TEN_LINES: &str = "\
def shout(name):
    loud = name.upper()
    return loud + '!'
names = ['Ann', 'Bob', 'Alexandra']
line = ''
count = 0
for name in names:
    line += shout(name)
    count += 1
print(line, count)";

/// All the text of a slide.
#[track_caller]
fn words(slide: &Run) -> String {
    Slide::of(slide, "no slide").text
}

#[track_caller]
fn slide(options: &str) -> Slide {
    Slide::of(&run(&format!("{options} --format slide")), options)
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

#[test]
fn one_string_always_has_a_slide_with_a_figure() {
    let views = [
        "",
        "--brief --explain --then append=世",
        "--forms",
        "--forms --explain",
        "--pool --then free",
        "--origin literal --explain",
        "--origin subclass --explain",
        "--origin subclass --then utf8",
        "--then utf8 --then hash --then intern --then append=世 --then utf8",
        "--step=1",
    ];
    let title = "A long title. ".repeat(17);
    for text in ["''", "é", "héllo", "hell😀-and-a-long-tail-of-text-世界"] {
        for target in ["-p 3.11 --debug-build --platform win32", "-p 3.14t --debug-build"] {
            for view in views {
                let options = format!("{text} {target} {view} --title '{title}'");
                assert!(slide(&options).has_figure, "{options}");
            }
        }
    }
}

#[test]
fn a_call_that_raises_has_a_figure_and_its_exception() {
    for (options, exception) in [
        ("--new=-1,5", "SystemError"),
        ("--new 5,9999999 --brief", "SystemError"),
        (r"-e 'a\ud800' --then utf8", "UnicodeEncodeError"),
        (r"-e 'a\ud800' --then utf8 --brief", "UnicodeEncodeError"),
    ] {
        let slide = slide(options);
        assert!(slide.has_figure && slide.text.contains(exception), "{options}: {}", slide.text);
    }
}

#[test]
fn a_legacy_string_is_a_map_and_not_a_list_of_steps() {
    let slide = slide("héllo --origin legacy --explain").text;
    assert!(slide.contains("wstr block") && !slide.contains("Step by step"), "{slide}");
}

#[test]
fn the_declarations_fit_with_every_struct() {
    for language in ["c", "rust", "ctypes"] {
        for target in ["3.7 --debug-build", "3.11", "3.15", "3.14t --debug-build"] {
            let slide = slide(&format!("--structs={language} -p {target}")).text;
            for name in ["ob_type", "PyCompactUnicodeObject", "utf8_length", "PyUnicodeObject"] {
                assert!(slide.contains(name), "{language} on {target} has no {name}: {slide}");
            }
        }
    }
}

#[test]
fn every_step_of_a_ten_line_program_fits_and_shows_its_line() {
    for number in 1..=24 {
        let slide = words(&code(TEN_LINES, &format!("--format slide --step={number}")));
        let (_, title) = slide.split_once(" of 24: ").unwrap();
        let (_, after) = title.split_once("ine ").unwrap();
        let line: usize = after.split_once(':').unwrap().0.parse().unwrap();
        let listed = format!("{line} {}", TEN_LINES.lines().nth(line - 1).unwrap().trim());
        assert!(slide.contains(&listed), "no {listed:?} in {slide}");
    }
}

#[test]
fn a_long_program_with_much_output_fits() {
    let lines = (0..40).map(|number| format!("v{number} = ['x' * {number}]; print('wide ' * 30)"));
    let source = lines.collect::<Vec<_>>().join("\n");
    for options in ["", "--explain", "--maps", "--step=30", "--question"] {
        let run = code(&source, &format!("--format slide {options}"));
        assert!(Slide::of(&run, options).has_figure);
    }
}

#[test]
fn a_decoding_error_keeps_its_fix() {
    let slide = words(&code(r"data = b'caf\xe9 noir'; text = data.decode()", "--format slide"));
    assert!(slide.contains("UnicodeDecodeError") && slide.contains("decode('cp1252')"), "{slide}");
}

#[test]
fn a_stop_keeps_its_reason() {
    let stopped = code("a = 'hi'\nprint(a)\nname = input()", "--format slide");
    let message = stopped.err.lines().next().unwrap().trim_start_matches("error: ");
    assert!(words(&stopped).contains(message), "no {message:?} in {}", words(&stopped));
}

#[test]
fn a_slide_that_explains_keeps_the_steps() {
    assert!(slide("héllo --brief --explain").text.contains("Find the widest character"));
    let snippet = words(&code("a = 'ab'\nb = a * 2", "--format slide --explain"));
    assert!(snippet.contains("Line by line") && snippet.contains("Line 2: b = a * 2"), "{snippet}");
}

/// The sizes are the requests in a trace of CPython 3.11.
#[test]
fn the_brief_steps_of_a_decoded_string_are_those_of_the_decoder() {
    let slide = slide("héllo --origin decoded --brief --explain").text;
    let positions = ["55 bytes", "79 bytes", "78 bytes"].map(|size| slide.find(size));
    assert!(positions[0].is_some() && positions.is_sorted(), "{slide}");
    assert!(!slide.contains("Find the widest character"), "{slide}");
}

#[test]
fn a_comparison_shows_the_letters_of_each_string() {
    for view in ["", "--brief"] {
        let short = slide(&format!("hello héllo hell😀 {view}")).text;
        for letters in ["h e l l o", "h é l l o", "h e l l 😀"] {
            assert!(short.contains(letters), "{short}");
        }
        let long = slide(&format!("hello a-much-longer-text-with-😀 {view}")).text;
        assert!(long.contains("data 'hello'"), "{long}");
    }
}

#[test]
fn a_slide_says_how_many_objects_it_leaves_out() {
    let source = "a, b, c, d, e, f, g = 'aa bb cc dd ee ff gg'.split()";
    assert!(words(&code(source, "--format slide")).contains("2 more objects"));
}

#[test]
fn a_bar_for_several_releases_names_only_the_fields_that_all_of_them_have() {
    assert!(slide("héllo -p 3.10,3.11,3.12").text.contains("hash"));
    // 3.13t has _padding where 3.14t has ob_flags.
    let slide = slide("héllo -p 3.13t,3.14t").text;
    assert!(slide.contains("header") && !slide.contains("_padding"), "{slide}");
}

#[test]
fn a_snippet_that_decodes_is_explained_by_its_buffers() {
    let source = r"text = b'h\xc3\xa9llo'.decode()";
    let slide = words(&code(source, "--format slide --explain"));
    assert!(slide.contains("The buffers for") && slide.contains("malloc(79)"), "{slide}");
}

#[test]
fn a_comparison_of_releases_keeps_the_reason_of_each_group() {
    let source = "a = 'hi there'\nb = 'hi there'\nprint(a is b)";
    let slide = words(&code(source, "-p 3.14,3.14t --format slide"));
    assert_eq!(slide.matches("a is b?").count(), 2, "{slide}");
}

#[test]
fn a_freed_block_begins_with_the_link_of_the_free_list() {
    let slide = slide("héllo --pool --then free").text;
    assert!(slide.contains("former header") && slide.contains("was in one block"), "{slide}");
    assert!(slide.find("link") < slide.find("former header"), "{slide}");
}
