//! Any text gives either a snippet's result or an error, and neither has a control character.
#![no_main]

use pystr_inspect::{Format, Snippet, Target, View};

libfuzzer_sys::fuzz_target!(|code: &str| {
    let view = View::new(Format::Table);
    let answer =
        Snippet::new(code).and_then(|it| view.snippet(&it.explain(), &[Target::default()]));
    let text = answer.unwrap_or_else(|error| error.to_string());
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
});
