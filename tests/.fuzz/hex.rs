//! Any text either decodes as a dump or gives an error message that is safe to print.
#![no_main]

use pystr_inspect::{Target, decode_hex};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = decode_hex(text, Some(Target::default())) {
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
});
