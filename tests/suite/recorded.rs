//! The model against bytes recorded from real interpreters by `tests/scripts/record.py`.

use std::path::Path;

use pystr_inspect::{Field, Inspection, Recipe, Step, Target, Text, decode};
use serde_json::{Value, json};

use crate::common::*;

pub struct Recording {
    pub name: String,
    pub target: Target,
    pub hash_seed: u32,
    pub cases: Vec<Value>,
}

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/recorded"))
}

pub fn load(name: &str) -> Recording {
    let text = std::fs::read_to_string(folder().join(format!("{name}.jsonl"))).unwrap();
    let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let about = lines.next().unwrap();
    let label: Vec<_> = about["target"].as_str().unwrap().split('/').collect();
    let target = target(label[0], label[1]).with_debug(label.len() > 2);
    Recording {
        name: name.into(),
        target,
        hash_seed: number(&about["hash_seed"]) as u32,
        cases: lines.collect(),
    }
}

fn recordings() -> Vec<Recording> {
    let names = folder()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path().file_stem().unwrap().to_owned());
    let all: Vec<_> = names.map(|name| load(name.to_str().unwrap())).collect();
    assert!(all.iter().map(|recording| recording.cases.len()).sum::<usize>() >= 2206);
    all
}

fn text(case: &Value) -> Text {
    Text::from_code_points(items(&case["text"]).iter().map(|point| number(point) as u32).collect())
        .unwrap()
}

fn follow(recording: &Recording, case: &Value) -> Inspection {
    let mut recipe = match case["new"].as_array() {
        Some(call) => {
            Recipe::unicode_new(call[0].as_i64().unwrap().into(), number(&call[1]) as u32)
        }
        None => Recipe::with_origin(
            text(case),
            case["origin"].as_str().unwrap_or("runtime").parse().unwrap(),
        ),
    };
    for step in case["then"].as_array().into_iter().flatten() {
        recipe = recipe.then(step.as_str().unwrap().parse::<Step>().unwrap());
    }
    recipe.hash_seed(recording.hash_seed).inspect(recording.target).unwrap()
}

/// Every bit called known is the real bit, and every bit that is always the same is called known.
fn assert_same_bytes(inspection: &Inspection, seen: &Value, context: &str) {
    assert_eq!(inspection.blocks().len(), seen["blocks"].as_object().unwrap().len(), "{context}");
    for block in inspection.blocks() {
        let real = &seen["blocks"][block.name()];
        let (bytes, fixed) = (unhex(&real["bytes"]), unhex(&real["fixed"]));
        let known: Vec<u8> = block.known().collect();
        let masked = |bytes: &[u8]| -> Vec<u8> {
            bytes.iter().zip(&known).map(|(byte, mask)| byte & mask).collect()
        };
        assert_eq!(block.bytes().len(), bytes.len(), "{context}");
        assert_eq!(block.bytes(), masked(&bytes), "{context}");
        assert_eq!(masked(&fixed), fixed, "{context}");
    }
}

/// Each value that the map gives is what the real bytes hold at the place that it names.
fn assert_labels_fit(record: &Value, seen: &Value, context: &str) {
    let real = unhex(&seen["blocks"]["object"]["bytes"]);
    let is_big_endian = record["target"]["platform"] == "linux-s390x";
    for field in
        items(&record["blocks"][0]["fields"]).iter().filter(|field| field["name"] != "data")
    {
        let mut bytes = real[number(&field["offset"])..][..number(&field["size"])].to_vec();
        if !is_big_endian {
            bytes.reverse();
        }
        let (whole, size) =
            (bytes.iter().fold(0, |value, byte| value << 8 | u64::from(*byte)), 8 * bytes.len());
        if let Some(value) = field["value"].as_u64() {
            assert_eq!(value, whole, "{context} {field}");
        }
        for bits in
            field["bits"].as_array().into_iter().flatten().filter(|bits| !bits["value"].is_null())
        {
            let (offset, width) = (number(&bits["offset"]), number(&bits["width"]));
            let shift = if is_big_endian { size - offset - width } else { offset };
            assert_eq!(bits["value"], whole >> shift & ((1 << width) - 1), "{context} {bits}");
        }
    }
}

#[test]
fn the_model_has_every_recorded_byte_and_size() {
    for recording in recordings() {
        for row in &recording.cases {
            let (case, seen) = (&row["case"], &row["seen"]);
            let (inspection, context) =
                (follow(&recording, case), format!("{} {case}", recording.name));
            let record = inspection.to_json();
            for key in ["raises", "sizeof", "getsizeof", "allocated"]
                .into_iter()
                .filter(|key| !seen[key].is_null())
            {
                assert_eq!(record[key], seen[key], "{context} {key}");
            }
            if let Some(message) = seen["message"].as_str() {
                assert_eq!(record["message"], message.replace("Subclass", "S"), "{context}");
                continue;
            }
            assert_same_bytes(&inspection, seen, &context);
            assert_labels_fit(&record, seen, &context);
            if let Some(in_place) = seen["in_place"].as_bool() {
                assert_eq!(
                    items(&record["then"]).last().unwrap()["in_place"],
                    in_place,
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn every_recorded_object_decodes_with_its_target_and_without() {
    for recording in recordings() {
        for row in recording.cases.iter().filter(|row| row["seen"]["raises"].is_null()) {
            let (case, seen) = (&row["case"], &row["seen"]);
            let (dump, context) =
                (unhex(&seen["blocks"]["object"]["bytes"]), format!("{} {case}", recording.name));
            if !case["new"].is_null() {
                continue;
            }
            let model = follow(&recording, case);
            let named = decode(&dump, Some(recording.target)).unwrap();
            assert!(named.is_ok(), "{context} {}", named.to_json()["decode"]);
            assert_eq!(json!(named.sizeof()), seen["sizeof"], "{context}");
            if model.to_json()["struct"] != "PyUnicodeObject" {
                assert_eq!(named.text(), model.text(), "{context}");
                assert_eq!(decode(&dump, None).unwrap().text(), model.text(), "{context}");
            }
        }
    }
}

/// PEP 393's table of sizes after rounding, as `(platform, character, length, bytes)`.
#[test]
fn sizes_on_3_3_are_those_that_pep_393_published() {
    for (platform, character, length, allocated) in [
        ("i686", 'a', 7, 32),
        ("x86_64", 'a', 7, 56),
        ("i686", 'a', 8, 40),
        ("x86_64", 'a', 8, 64),
        ("i686", 'é', 3, 40),
        ("i686", 'é', 4, 48),
        ("x86_64", 'é', 7, 80),
        ("x86_64", 'é', 8, 88),
    ] {
        assert_eq!(
            json(&format!("-p 3.3 --platform {platform} --repeat {length} {character}"))["allocated"],
            allocated
        );
    }
}

/// From real interpreters, 3.3.7 among them, which no recording covers.
#[test]
fn each_hash_function_gives_the_real_hash_of_abc() {
    for (python, seed, hash) in [
        ("3.3", 0, "1453079729188098211"),
        ("3.3", 42, "-4410911502303878509"),
        ("3.10", 0, "4596069200710135518"),
        ("3.10", 42, "-4501618152524544106"),
        ("3.11", 0, "-4594863902769663758"),
        ("3.11", 42, "3869580338025362921"),
    ] {
        assert_eq!(
            field(&json(&format!("abc --then hash -p {python} --hash-seed {seed}")), "hash")["value"],
            hash
        );
    }
}

/// With no target named, and with more or fewer bytes than the object has. `EVERY=1` tries each
/// length from 0 to 64, and prints the counts.
#[test]
fn no_dump_is_confidently_misread() {
    let stride = if std::env::var_os("EVERY").is_some() { 1 } else { 149 };
    let (mut right, mut faulted, mut ambiguous, mut wrong) = (0, 0, 0, Vec::new());
    let mut turn = 0;
    for recording in recordings() {
        let is_text =
            |row: &&Value| row["seen"]["raises"].is_null() && row["case"]["new"].is_null();
        let rows: Vec<_> = recording.cases.iter().filter(is_text).collect();
        let bytes = |row: &Value| unhex(&row["seen"]["blocks"]["object"]["bytes"]);
        for (number, row) in rows.iter().enumerate() {
            let (object, model) = (bytes(row), follow(&recording, &row["case"]));
            let text = model.text().filter(|_| model.value(Field::Compact) == Some(1));
            // What follows an object: zeros, or else the rest of its block and a neighbour.
            let slack =
                vec![0xa5 * (number % 2) as u8; object.len().next_multiple_of(16) - object.len()];
            let neighbour = bytes(rows[(number + 1) % rows.len()]).repeat(3);
            let after = if number % 3 == 0 { vec![0; 64] } else { [slack, neighbour].concat() };
            let memory = [object.clone(), after].concat();
            for size in object.len().saturating_sub(64).max(1)..=object.len() + 64 {
                turn += 1;
                if turn % stride != 0 {
                    continue;
                }
                let is_whole = size >= object.len();
                match decode(&memory[..size], None) {
                    Err(error) if error.to_string().contains("ambiguous") => ambiguous += 1,
                    Ok(read) if !read.is_ok() && !is_whole => faulted += 1,
                    Ok(read)
                        if read.is_ok() && read.text() == text && (is_whole || text.is_some()) =>
                    {
                        right += 1
                    }
                    other => wrong.push(format!(
                        "{} {} {size}/{}: {:?}",
                        recording.name,
                        row["case"],
                        object.len(),
                        other.map(|it| (it.target().to_string(), it.is_ok(), it.text()))
                    )),
                }
            }
        }
    }
    println!(
        "{right} right, {faulted} with a named fault, {ambiguous} ambiguous, {} wrong",
        wrong.len()
    );
    assert!(wrong.is_empty(), "{}", wrong[..wrong.len().min(30)].join("\n"));
    assert!(ambiguous * 100 < right);
}
