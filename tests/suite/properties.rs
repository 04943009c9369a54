//! What must hold for any text, on any target, after any steps.

use proptest::prelude::*;
use pystr_inspect::{Error, Field, Inspection, Origin, Recipe, Step, Target, Text, decode};
use serde_json::Value;

use crate::common::*;

fn any_text() -> impl Strategy<Value = Text> {
    any_points().prop_map(|points| Text::from_code_points(points).unwrap())
}

fn any_step() -> impl Strategy<Value = Step> {
    let plain = vec![Step::Hash, Step::Intern, Step::Utf8, Step::Wstr, Step::Ready];
    prop_oneof![3 => prop::sample::select(plain), 1 => any_text().prop_map(Step::Append)]
}

fn assert_fields_cover_blocks(record: &Value) {
    for block in items(&record["blocks"]) {
        let end = items(&block["fields"]).iter().fold(0, |offset, field| {
            assert_eq!(field["offset"], offset);
            offset + number(&field["size"])
        });
        let (bytes, known) = (unhex(&block["bytes"]), unhex(&block["known"]));
        assert_eq!([end, bytes.len(), known.len()], [number(&block["size"]); 3]);
        assert!(bytes.iter().zip(known).all(|(byte, known)| byte & !known == 0));
    }
}

/// The characters, read from the JSON's bytes with nothing but its own offsets.
fn characters(record: &Value) -> Vec<u32> {
    let blocks = items(&record["blocks"]);
    let block = blocks.iter().find(|block| block["name"] == "data").unwrap_or(&blocks[0]);
    let data = items(&block["fields"]).iter().find(|field| field["name"] == "data").unwrap();
    let bytes = &unhex(&block["bytes"])[number(&data["offset"])..][..number(&data["size"])];
    let push = |point, byte: &u8| point << 8 | u32::from(*byte);
    let is_big_endian = record["target"]["platform"] == "linux-s390x";
    let units = bytes.chunks(number(&record["kind"]));
    units
        .map(
            |unit| {
                if is_big_endian { unit.iter().fold(0, push) } else { unit.iter().rfold(0, push) }
            },
        )
        .collect()
}

/// If a dump passes for a text, then CPython would store that text with the very same bytes.
fn assert_could_be_built(decoded: &Inspection, dump: &[u8]) {
    let Some(text) = decoded.text() else { return };
    let built = inspect(&text, decoded.target());
    for field in [Field::Length, Field::Kind, Field::Ascii, Field::Compact, Field::Ready] {
        assert_eq!(decoded.value(field), built.value(field), "{field:?}");
    }
    let bytes = built.blocks()[0].bytes();
    let start =
        bytes.len() - (text.code_points().len() + 1) * built.value(Field::Kind).unwrap() as usize;
    assert_eq!(dump.get(start..bytes.len()), Some(&bytes[start..]));
}

fn inspect(text: &Text, target: Target) -> Inspection {
    Recipe::new(text.clone()).inspect(target).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn on_every_target_the_bytes_hold_the_text_and_decode_back(text in any_text()) {
        for target in all_targets() {
            let inspection = inspect(&text, target);
            let record = inspection.to_json();
            assert_fields_cover_blocks(&record);
            prop_assert_eq!(characters(&record), text.code_points());
            let dump = inspection.blocks()[0].bytes();
            prop_assert_eq!(decode(dump, Some(target)).unwrap().text(), Some(text.clone()), "{}", target);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_recipe_gives_a_consistent_object_or_a_clear_error(
        text in any_text(),
        origin in any_origin(),
        steps in prop::collection::vec(any_step(), 0..6),
        target in any_target(),
    ) {
        let recipe = steps.iter().cloned().fold(Recipe::with_origin(text.clone(), origin), Recipe::then);
        let inspection = match recipe.explain().inspect(target) {
            Err(Error::Unsupported(message)) if message.contains("old UTF-8 cache") => {
                prop_assert!(steps.contains(&Step::Utf8));
                prop_assert!(["3.3", "3.4.", "3.5.0"].iter().any(|old| message.contains(old)));
                return Ok(());
            }
            Err(Error::Unsupported(message)) if message.contains("decoder is not modelled") => {
                prop_assert_eq!(origin, Origin::Decoded);
                prop_assert!(["3.3", "3.4"].contains(&target.version().to_string().as_str()));
                return Ok(());
            }
            Err(Error::Input(message)) if message.contains("surrogate") => {
                prop_assert_eq!(origin, Origin::Decoded);
                prop_assert!(text.code_points().iter().any(|point| char::from_u32(*point).is_none()));
                return Ok(());
            }
            Err(Error::Unsupported(message)) => {
                prop_assert!(origin == Origin::Legacy || steps.contains(&Step::Wstr));
                prop_assert!(message.ends_with("is 3.11"));
                return Ok(());
            }
            other => other.unwrap(),
        };
        prop_assert!(inspection.to_table(80).lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80));
        if let Some(exception) = inspection.exception() {
            let needs = if exception.class == "TypeError" { Step::Intern } else { Step::Utf8 };
            prop_assert!(steps.contains(&needs));
            return Ok(());
        }

        let mut expected = text.code_points().to_vec();
        if origin == Origin::Legacy && target.platform().to_string().starts_with("windows") {
            // In UTF-16, two surrogates in a row are one character.
            let units = expected.iter().flat_map(|point| match char::from_u32(*point) {
                Some(c) => c.encode_utf16(&mut [0; 2]).to_vec(),
                None => vec![*point as u16],
            });
            expected = char::decode_utf16(units).map(|c| c.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from)).collect();
        }
        for step in &steps {
            if let Step::Append(tail) = step {
                expected.extend(tail.code_points());
            }
        }
        let record = inspection.to_json();
        assert_fields_cover_blocks(&record);
        prop_assert_eq!(inspection.text(), Text::from_code_points(expected.clone()).ok());
        prop_assert_eq!(inspection.sizeof(), Some(inspection.blocks().iter().map(|block| block.bytes().len() as u64).sum()));
        if record["kind"] != 0 {
            let widest = expected.iter().copied().max().unwrap_or(0);
            prop_assert_eq!(&record["kind"], if widest < 0x100 { 1 } else if widest < 0x1_0000 { 2 } else { 4 });
            prop_assert_eq!(&field(&record, "ascii")["value"], u8::from(widest < 0x80));
            prop_assert_eq!(number(&record["length"]), expected.len());
            prop_assert_eq!(characters(&record), expected);
        }
    }

    #[test]
    fn the_steps_of_an_explanation_write_every_known_byte(text in any_text(), target in any_target()) {
        prop_assume!(text.code_points().len() > 1);
        let record = Recipe::new(text).explain().inspect(target).unwrap().to_json();
        let known = unhex(&record["blocks"][0]["known"]);
        let mut written = vec![false; known.len()];
        for span in items(&record["steps"]).iter().flat_map(|step| items(&step["wrote"])) {
            written[number(&span["offset"])..][..number(&span["size"])].fill(true);
        }
        prop_assert!(known.iter().zip(&written).all(|(known, written)| *known == 0 || *written));
        let padding = items(&record["blocks"][0]["fields"]).iter().filter(|field| field["name"] == "padding");
        prop_assert!(padding.into_iter().all(|field| !written[number(&field["offset"])]));
    }

    #[test]
    fn a_mutated_dump_is_the_text_that_its_bytes_hold_or_has_a_fault(
        text in any_text(),
        target in any_target(),
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        cut in prop_oneof![3 => Just(0), 1 => 0..40usize],
    ) {
        let built = inspect(&text, target);
        let mut dump = built.blocks()[0].bytes().to_vec();
        let whole = dump.len();
        for (place, byte) in changes {
            *place.get_mut(&mut dump) = byte;
        }
        dump.truncate(whole.saturating_sub(cut).max(1));
        let decoded = decode(&dump, Some(target)).unwrap();
        prop_assert!(decoded.to_table(80).contains("Decoded: "));
        if cut > 0 && decoded.value(Field::Length) == built.value(Field::Length) && decoded.value(Field::Compact) == Some(1) {
            prop_assert!(decoded.text() != Some(text));
        }
        assert_could_be_built(&decoded, &dump);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn noise_is_never_a_text(dump in prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 1..120)) {
        match decode(&dump, None) {
            Ok(decoded) => {
                assert_could_be_built(&decoded, &dump);
                prop_assert!(decoded.text().is_none(), "noise passed for {:?}", decoded.text());
                prop_assert!(decoded.to_table(80).contains("Decoded: "));
            }
            Err(error) => prop_assert!(error.to_string().contains("ambiguous")),
        }
    }

    #[test]
    fn repr_reads_back_as_the_text(text in any_text()) {
        let record = inspect(&text, Target::default()).to_json();
        let repr = record["repr"].as_str().unwrap();
        prop_assert_eq!(Text::from_escapes(&repr[1..repr.len() - 1]).unwrap(), text);
    }
}
