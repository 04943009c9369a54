//! The proportions of bars. `tests/e2e/browser/test_drawings.py` measures the text of the drawings.

use crate::common::*;

const DECODED: &str = "hé世😀 --origin decoded -p 3.13";
/// The requests of a real CPython 3.13 when it decodes that text.
const REQUESTS: [f64; 5] = [51.0, 67.0, 78.0, 100.0, 76.0];

/// The length of each buffer's bar, from the left edge of its header to the end of its terminator.
fn bar_lengths(command: &str) -> Vec<f64> {
    let svg = run(command).out;
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let number =
        |node: &roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let filled = |colour| svg.descendants().filter(move |it| it.attribute("fill") == Some(colour));
    let (headers, terminators) = (filled("#c9e0f0"), filled("#f7d9c2"));
    let length = |(header, terminator)| {
        number(&terminator, "x") + number(&terminator, "width") - number(&header, "x")
    };
    let mut lengths: Vec<f64> = headers.zip(terminators).map(length).collect();
    // The last pair of boxes is in the legend.
    lengths.pop();
    lengths
}

#[test]
fn the_buffers_are_drawn_to_one_scale() {
    let lengths = bar_lengths(&format!("{DECODED} --explain --format slide"));
    assert_eq!(lengths.len(), REQUESTS.len());
    let scale = lengths[0] / REQUESTS[0];
    for (length, request) in lengths.iter().zip(REQUESTS) {
        assert!((length - scale * request).abs() < 1.0, "{lengths:?}");
    }
}

#[test]
fn a_buffer_keeps_its_length_from_step_to_step() {
    let [first, last] =
        [1, 9].map(|step| bar_lengths(&format!("{DECODED} --step={step} --format svg")));
    assert_eq!((first.len(), last.len()), (1, 5));
    assert_eq!(first[0], last[0]);
}

#[test]
fn each_buffer_has_its_call_its_cause_and_its_outcome() {
    let screen = run(&format!("{DECODED} --explain")).out;
    let lines: Vec<&str> = screen.lines().skip_while(|line| !line.starts_with("malloc(")).collect();
    let expected = [
        ("malloc(51)", "assumes ASCII", "·▓ copied, then freed"),
        ("malloc(67)", "'é' at byte 1 needs Latin-1", "·▓ copied, then freed"),
        ("malloc(78)", "'世' at byte 3 needs UCS-2", "·▓ copied, then freed"),
        ("malloc(100)", "'😀' at byte 6 needs UCS-4", "▓ resized"),
        ("realloc(p, 76)", "4 of 4 characters written", "▓ the result, in a block of 80"),
    ];
    for (index, (call, cause, outcome)) in expected.into_iter().enumerate() {
        let (caption, bar) = (lines[2 * index], lines[2 * index + 1]);
        assert!(caption.starts_with(call) && caption.contains(cause), "{screen}");
        assert!(bar.contains("▒█") && bar.ends_with(outcome), "{screen}");
    }
}

#[test]
fn each_part_of_a_bar_in_a_table_is_visible() {
    for strings in ["hello héllo hell😀".to_string(), format!("ab {}", "x".repeat(5000))] {
        let table = run(&strings).out;
        let rows: Vec<&str> = table.lines().filter(|line| line.starts_with('\'')).collect();
        assert_eq!(rows.len(), strings.split(' ').count(), "{table}");
        assert!(rows.iter().all(|row| row.contains("▒█")), "{table}");
    }
}
