//! Whatever parses has a `repr` that parses back to it.
#![no_main]

use pystr_inspect::{Recipe, Target, Text};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(text) = Text::from_escapes(source) else { return };
    let inspection = Recipe::new(text.clone()).inspect(Target::default()).unwrap();
    let record = inspection.to_json();
    let repr = record["repr"].as_str().unwrap();
    assert_eq!(Text::from_escapes(&repr[1..repr.len() - 1]), Ok(text));
    assert!(!inspection.to_table(80).contains(|c: char| c.is_control() && c != '\n'));
});
