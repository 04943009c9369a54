//! Compares `--summary` with the model of single strings, which the recordings verify.

use proptest::prelude::*;
use pystr_inspect::{Recipe, Target, Text};
use serde_json::{Value, json};

use crate::common::*;

fn of_file(bytes: &[u8], words: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Run::of(line(&format!("--lines --summary --json {words} -f")).arg(file.path()))
}

/// `(strings, getsizeof, allocated)`, from one simulated object for each line.
fn sum_of_maps(lines: &[String], target: Target) -> [usize; 3] {
    lines.iter().fold([0; 3], |[strings, getsizeof, allocated], line| {
        let inspection = Recipe::new(Text::new(line).unwrap()).inspect(target).unwrap();
        let is_singleton = line.chars().count() <= 1 && line.chars().all(|c| c < '\u{100}');
        let own = if is_singleton { 0 } else { inspection.allocated().unwrap() };
        [
            strings + 1,
            getsizeof + inspection.getsizeof().unwrap() as usize,
            allocated + own as usize,
        ]
    })
}

fn totals(bill: &Value) -> [usize; 3] {
    assert_eq!(
        bill["parts"].as_object().unwrap().values().map(number).sum::<usize>(),
        number(&bill["allocated"])
    );
    ["strings", "getsizeof", "allocated"].map(|key| number(&bill[key]))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_total_is_the_sum_of_the_maps(
        mut lines in prop::collection::vec("|[aé€😀]|[a-c]{0,600}|[^\r\n]{0,30}", 0..60),
        end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        has_last_end: bool,
        target in any_target(),
    ) {
        lines.push("last".into());
        let file = format!("\u{feff}{}{}", lines.join(end), if has_last_end { end } else { "" });
        let debug = if target.is_debug() { "--debug-build" } else { "" };
        let words = format!("-p {} --platform {} {debug}", target.version(), target.platform());
        prop_assert_eq!(totals(&of_file(file.as_bytes(), &words).record()), sum_of_maps(&lines, target));
    }
}

#[test]
fn a_character_or_a_crlf_may_straddle_two_reads() {
    for before in 65_528..65_538 {
        let lines = ["a".repeat(before) + "😀", "é".into(), "b".into()];
        assert_eq!(
            totals(&of_file(lines.join("\r\n").as_bytes(), "").record()),
            sum_of_maps(&lines, Target::default())
        );
    }
}

/// Large enough to be cut into parts. Only its last line has an emoji.
fn large() -> String {
    "\u{feff}plain\r\nżółć\r\n\r\n".repeat(200_000) + "😀!"
}

#[test]
fn a_file_in_parts_gives_what_a_pipe_and_utf16_give() {
    let bill = of_file(large().as_bytes(), "").record();
    assert_eq!(bill, run_with("--lines --summary --json", large()).record());
    assert_eq!(
        bill,
        of_file(&large().encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "")
            .record()
    );
    let culprits: Vec<_> = items(&bill["culprits"])
        .iter()
        .map(|each| json!([each["code_point"], each["strings"], each["line"]]))
        .collect();
    assert_eq!(
        json!(culprits),
        json!([[0xfeff, 199_999, 4], [0x17c, 200_000, 2], [0x1f600, 1, 600_001]])
    );
}

#[test]
fn a_bad_byte_stops_it_with_the_line_and_no_totals() {
    let bytes = [large().as_bytes(), b"\n\xff\n"].concat();
    let result = of_file(&bytes, "");
    result.assert_refused("line 600002: ");
    result.assert_refused(&format!("offset {}.", bytes.len() - 2));
}

#[test]
fn interning_can_save_or_cost() {
    let repeated =
        run_with("--lines --summary --duplicates --json", "hello\n".repeat(100) + "a\na\n")
            .record();
    assert_eq!((&repeated["distinct"], &repeated["duplicated"]), (&json!(2), &json!(99 * 64)));
    assert_eq!(
        repeated["repeats"],
        json!([{"preview": "'hello'", "count": 100, "wasted": 99 * 64}])
    );
    let unique: String = (0..1000).map(|number| format!("id{number}\n")).collect();
    run_with("--lines --summary --duplicates", unique).assert_says("so interning them all costs");
}

#[test]
fn what_ifs_agree_with_the_maps_and_are_sorted() {
    let bill = json("héllo --summary");
    let what_if = |id| what_if(&bill, id);
    assert_eq!(*what_if("newer_release"), json("héllo -p 3.12")["allocated"]);
    assert_eq!(*what_if("free_threaded"), json("héllo -p 3.14t")["allocated"]);
    assert_eq!(*what_if("utf8_caches"), json("héllo --then utf8")["allocated"]);
    // sys.getsizeof("héllo".encode()) is 39.
    assert_eq!(*what_if("utf8_bytes"), 48);
    assert!(items(&bill["what_ifs"]).is_sorted_by_key(|each| -each["saving"].as_i64().unwrap()));
}

#[test]
fn no_lines_cost_nothing() {
    assert_eq!(totals(&of_file(b"", "--duplicates").record()), [0; 3]);
}

fn what_if<'a>(bill: &'a Value, id: &str) -> &'a Value {
    &items(&bill["what_ifs"]).iter().find(|each| each["id"] == id).unwrap()["allocated"]
}

#[test]
fn no_older_release_is_suggested() {
    for (python, advice) in [
        ("3.11", "3.12–3.15 free-threaded 3.13t–3.15t"),
        ("3.14", "free-threaded 3.14t–3.15t"),
        ("3.14t", "3.14–3.15"),
    ] {
        let bill = json(&format!("héllo --summary -p {python}"));
        let changes = items(&bill["what_ifs"]).iter().map(|each| each["change"].as_str().unwrap());
        let releases: Vec<_> =
            changes.filter_map(|change| change.strip_prefix("Run on ")).collect();
        assert_eq!(releases.join(" "), advice);
    }
}

/// The blocks are those that real interpreters leave.
#[test]
fn the_decoder_leaves_its_block() {
    for (python, block) in [("3.11", 112), ("3.12", 96), ("3.13", 96), ("3.14", 80)] {
        let bill = json(&format!("'crème brûlée à côté' --summary -p {python}"));
        assert_eq!(*what_if(&bill, "decoded_from_utf8"), block);
    }
}

#[test]
fn interning_only_the_repeated_strings_needs_a_smaller_table() {
    let lines = (0..1000).map(|number| format!("id{number}\nsame\n")).collect::<String>();
    let bill = run_with("--lines --summary --duplicates --json", lines.clone()).record();
    let (repeated, all) =
        (number(what_if(&bill, "intern_repeated")), number(what_if(&bill, "intern_all")));
    assert!((1001 * 64..1001 * 64 + 200).contains(&repeated) && all > repeated + 20_000);
    run_with("--lines --summary --duplicates -p 3.12.3", lines.clone()).assert_says("never freed");
    assert!(!run_with("--lines --summary --duplicates -p 3.12", lines).out.contains("never freed"));
}

#[test]
fn one_text_may_be_longer_than_any_map() {
    let text = "a".repeat(24_000_000) + "😀";
    assert_eq!(run_with("--summary --json", text.clone()).record()["getsizeof"], 96_000_080);
    run_with("", text).assert_refused("--summary");
    assert_eq!(json("a --repeat 5,000,000,000 --summary")["getsizeof"], 5_000_000_049u64);
    run("a --repeat 99999999999999 --summary").assert_refused("up to 1,099,511,627,776");
}

#[test]
fn rounded_figures_add_up() {
    run_with("--lines --summary", format!("{}\n", "a".repeat(60)).repeat(17_500)).assert_says(
        "They use 2.0 MB, and a list's pointers to them use 0.1 MB. The total is 2.1 MB",
    );
}
