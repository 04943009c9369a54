//! The views for readers of C. `tests/e2e` holds their figures against real headers and pools.

use serde_json::{Value, json};

use crate::common::run;

fn rectangles(svg: &str) -> Vec<[f64; 3]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let number = |node: roxmltree::Node, name| node.attribute(name)?.parse().ok();
    let place = |node| Some([number(node, "x")?, number(node, "y")?, number(node, "width")?]);
    document.descendants().filter(|node| node.has_tag_name("rect")).filter_map(place).collect()
}

#[test]
fn the_structs_have_the_sizes_of_the_headers() {
    for (release, sizes) in
        [("3.11", [48, 72, 80]), ("3.12", [40, 56, 64]), ("3.14t", [56, 72, 80])]
    {
        let record = run(&format!("--structs --json -p {release}")).record();
        let own: Vec<&Value> =
            record["structs"].as_array().unwrap().iter().map(|it| &it["size"]).collect();
        assert_eq!(own, sizes, "{release}");
    }
}

#[test]
fn a_bit_field_is_read_with_its_byte_mask_and_shift() {
    for record in run("€uro --json -p all --platform all").records() {
        let object = &record["blocks"][0];
        let bytes = hex::decode(object["bytes"].as_str().unwrap()).unwrap();
        let state = object["fields"].as_array().unwrap().iter().find(|it| it["name"] == "state");
        for bit in state.unwrap()["bits"].as_array().unwrap() {
            let [byte, mask, shift] =
                ["byte", "mask", "shift"].map(|key| bit[key].as_u64().unwrap());
            let value = (u64::from(bytes[byte as usize]) & mask) >> shift;
            assert_eq!(bit["value"], value, "{}", record["target"]);
        }
    }
}

#[test]
fn two_targets_show_what_went_and_what_moved() {
    let both = run("--structs -p 3.11,3.12");
    both.assert_says("Compared with 3.11, 3.12 lacks wstr, wstr_length and the ready bit");
    both.assert_says("(was at 48)");
    run("--structs=c -p 3.11,3.12").assert_refused("one target");
}

#[test]
fn the_chart_lights_the_branch_that_is_taken() {
    for (call, branch) in [
        ("0,65", "return the empty singleton"),
        ("2,127", "kind 1, in a PyASCIIObject"),
        ("2,128", "kind 1, in a PyCompactUnicodeObject"),
        ("2,256", "kind 2"),
        ("2,65536", "kind 4"),
        ("2,0x110000", "SystemError: no such code point"),
        ("-1,65", "SystemError: negative size"),
        ("0x7fffffffffffffff,65", "MemoryError"),
    ] {
        run(&format!("--new={call} --explain")).assert_says(&format!("▶ {branch}"));
    }
}

#[test]
fn no_step_is_without_a_picture() {
    for step in 1..=14 {
        let out = run(&format!("héllo --step={step}")).out;
        assert!(out.contains("maxchar < 128") || out.contains("Offset  Bytes"), "{out}");
    }
}

#[test]
fn width_means_bytes() {
    let slide = run("hello héllo --brief --format slide").out;
    let leftmost = rectangles(&slide).into_iter().filter(|[x, ..]| *x == 80.0);
    let [ascii, compact] = leftmost.map(|[.., width]| width).collect::<Vec<_>>()[..] else {
        panic!("{slide}")
    };
    assert!((ascii / compact - 48.0 / 72.0).abs() < 0.001);
    assert!(run("x --repeat 500 --focus header").out.contains("╱╱"));
}

#[test]
fn any_view_is_a_slide_with_no_small_text() {
    for view in [
        "héllo",
        "hell😀 --then utf8 -p 3.14t",
        "héllo --brief",
        "héllo --forms",
        "héllo --explain",
        "héllo --step=9",
        "héllo --focus state",
        "héllo --focus data",
        "héllo --pool",
        "héllo --then free",
        "héllo -p 3.11,3.12",
        "--structs",
        "--structs -p 3.12,3.14t",
        "--structs=c",
        "--glossary=kind",
        "a b --summary",
        "-c 'a = [1]; b = a; b.append(2)'",
    ] {
        let slide = run(&format!("{view} --format slide"));
        assert_eq!(slide.code, 0, "{view}: {}", slide.err);
        let document = roxmltree::Document::parse(&slide.out).unwrap();
        assert_eq!(document.root_element().attribute("viewBox"), Some("0 0 1920 1080"));
        let sizes = document.descendants().filter_map(|node| node.attribute("font-size"));
        let smallest = sizes.map(|size| size.parse::<f64>().unwrap()).reduce(f64::min);
        assert!(smallest >= Some(24.0), "{view}: {smallest:?}");
    }
}

#[test]
fn the_new_views_fit_any_terminal() {
    for view in [
        "--structs",
        "--structs -p 3.11,3.14t",
        "héllo --explain",
        "hell😀 --focus data",
        "héllo --focus state",
        "héllo --pool",
    ] {
        for columns in [20, 50, 80, 120] {
            let mut command = crate::common::line(view);
            let out = crate::common::Run::of(command.env("COLUMNS", columns.to_string())).out;
            let widest = out.lines().map(unicode_width::UnicodeWidthStr::width).max();
            assert!(widest.is_some_and(|widest| widest <= columns), "{view} at {columns}:\n{out}");
        }
    }
}

#[test]
fn each_allocator_gets_its_own_answer() {
    let pool = |words: &str| run(&format!("{words} --pool --json")).record()["pool"].clone();
    assert_eq!(
        pool("héllo"),
        json!({"allocator": "pymalloc", "block_size": 80, "blocks_per_pool": 204,
               "pool_size": 16384, "pool_header": 48, "arena_size": 1_048_576})
    );
    for (words, allocator) in
        [("x --repeat 600", "malloc"), ("x", "static"), ("héllo -p 3.14t", "mimalloc")]
    {
        let pool = pool(words);
        assert_eq!((&pool["allocator"], &pool["pool_size"]), (&json!(allocator), &Value::Null));
    }
}

#[test]
fn only_the_last_reference_frees_a_string() {
    let is_freed = |words: &str| {
        run(&format!("{words} --then free --json")).record()["then"][0]["freed"].clone()
    };
    assert_eq!(is_freed("héllo"), true);
    assert_eq!(is_freed("héllo --origin literal"), false);
    assert_eq!(is_freed("x -p 3.12"), false);
    run("héllo --then free --then hash").assert_refused("no step can follow free");
}

#[test]
fn a_name_of_the_interpreters_own_has_an_unknown_count() {
    let count = |text: &str| {
        run(&format!("{text} --then intern --json")).record()["blocks"][0]["fields"][0]["value"]
            .clone()
    };
    assert_eq!(count("__init__"), Value::Null);
    assert_eq!(count("qzkww"), 1);
}

#[test]
fn the_octal_words_of_od_are_not_read_as_hex() {
    run("--decode 000001 000000 000000 000000").assert_refused("octal");
}
