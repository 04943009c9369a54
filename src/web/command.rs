//! An example as a command for a POSIX shell.

use super::example::{Example, Tab};
use crate::cpython::Origin;
use crate::target::{Platform, Version};
use crate::text::printable;

pub fn command(example: &Example) -> String {
    let words = match &example.code {
        Some(code) => code_words(example, code),
        None => text_words(example),
    };
    let quoted = shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str));
    format!("pystr-inspect {}", quoted.expect("NUL is allowed, and nothing else is refused"))
}

fn code_words(example: &Example, code: &str) -> Vec<String> {
    let mut words = vec!["-c".into(), code.into()];
    if let Some(mode) = example.mode {
        words.extend(["--as".into(), mode.name().into()]);
    }
    words.extend(view_words(example));
    words
}

fn text_words(example: &Example) -> Vec<String> {
    // A control character is not safe to paste, so it goes as an escape.
    let has_controls =
        example.texts.iter().chain(&example.steps).any(|text| printable(text) != *text);
    let safe = |text: &String| {
        if has_controls && !example.has_escapes {
            printable(&text.replace('\\', r"\\"))
        } else {
            printable(text)
        }
    };

    let mut options: Vec<String> = Vec::new();
    if example.has_escapes || has_controls {
        options.push("--escapes".into());
    }
    if let Some(times) = example.repeat {
        options.extend(["--repeat".into(), times.to_string()]);
    }
    if example.origin != Origin::Runtime {
        options.extend(["--origin".into(), example.origin.name().into()]);
    }
    for step in &example.steps {
        options.extend(["--then".into(), safe(step)]);
    }
    options.extend(view_words(example));

    let texts: Vec<String> = example.texts.iter().map(safe).collect();
    if texts.iter().any(|text| text.starts_with('-')) {
        [options, vec!["--".into()], texts].concat()
    } else {
        [texts, options].concat()
    }
}

/// The target and the view.
fn view_words(example: &Example) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    if example.tab != Tab::Releases && example.python != Version::default() {
        words.extend(["--python".into(), example.python.to_string()]);
    }
    if example.platform != Platform::default() {
        words.extend(["--platform".into(), example.platform.to_string()]);
    }
    let is_code = example.code.is_some();
    let flags: &[&str] = match (example.tab, is_code) {
        (Tab::Brief, _) => &["--brief"],
        (Tab::Map, true) => &["--maps"],
        (Tab::Forms, false) => &["--forms"],
        (Tab::Map, false) | (Tab::Forms, true) => &[],
        (Tab::Steps, _) => &["--explain"],
        (Tab::Releases, _) => &["--python", "all"],
    };
    words.extend(flags.iter().map(|flag| flag.to_string()));
    if example.has_explanation() {
        words.push("--explain".into());
    }
    if !example.title.is_empty() {
        words.push(format!("--title={}", printable(&example.title)));
    }
    if example.is_question {
        words.push("--question".into());
    }
    words
}
