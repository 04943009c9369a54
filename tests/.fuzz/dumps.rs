//! Decoding never panics, and a valid dump has the size that the model computes for its text.
#![no_main]

use pystr_inspect::{Platform, Recipe, Target, Version, decode};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [version, platform, dump @ ..] = input else { return };
    let (versions, platforms) = (Version::all(), Platform::all());
    let version = versions[usize::from(*version) % versions.len()];
    let target = Target::new(version, platforms[usize::from(*platform) % platforms.len()]).ok();
    let Ok(decoded) = decode(dump, target) else { return };
    assert_eq!(decoded.to_json()["decode"]["valid"], decoded.is_ok());
    assert!(!decoded.to_table(80).contains(|c: char| c.is_control() && c != '\n'));
    if let Some(text) = decoded.text() {
        let built = Recipe::new(text).inspect(decoded.target()).unwrap();
        assert_eq!(built.blocks()[0].bytes().len(), decoded.blocks()[0].bytes().len());
    }
});
