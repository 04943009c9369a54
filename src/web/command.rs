//! Writes an example as a command for a POSIX shell.

use super::example::Example;
use crate::Error;
use crate::cpython::targets::{Platform, Target, Version};
use crate::cpython::{Origin, Step};
use crate::inspect::recipe::Recipe;
use crate::output::answer::Request;
use crate::output::view::{Format, StepSelection, View, ViewKind};
use crate::snippet::interpreter::Snippet;
use crate::text::{Text, hex_escape, is_printable};

pub fn command(example: &Example) -> Result<String, Error> {
    let Request { targets, view, .. } = example.request(Format::Table)?;
    let mut options = target_words(&targets);
    options.extend(view_words(&view));
    let explains = example.lists_steps(&view) || example.has_explanation();
    let explain = Vec::from_iter(explains.then(|| "--explain".into()));
    let words = match example.snippet() {
        Some(snippet) => [code_words(&snippet?), explain, options].concat(),
        None => text_words(
            &example.parsed_texts()?,
            example.repeat.unwrap_or(1),
            &example.recipe(Text::default())?,
            [options, explain].concat(),
        ),
    };
    Ok(line(&words))
}

/// The command that runs a snippet with `--live`. It names no target, so it works with any Python.
pub fn live_command(snippet: &Snippet) -> String {
    line(&[vec!["--live".into()], code_words(snippet)].concat())
}

fn line(words: &[String]) -> String {
    let quoted = shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str));
    format!("pystr-inspect {}", quoted.expect("NUL is allowed, and nothing else is refused"))
}

fn code_words(snippet: &Snippet) -> Vec<String> {
    let mut words = vec!["-c".into(), snippet.source.pasted.clone()];
    if snippet.mode != snippet.source.default_mode() {
        words.extend(["--as".into(), snippet.mode.name().into()]);
    }
    words.extend(snippet.inputs.iter().map(|line| format!("--input={line}")));
    words
}

fn text_words(texts: &[Text], repeat: usize, recipe: &Recipe, last: Vec<String>) -> Vec<String> {
    let tails = recipe.steps.iter().filter_map(|step| match step {
        Step::Append(tail) => Some(tail),
        _ => None,
    });
    let mut points = texts.iter().chain(tails).flat_map(Text::code_points);
    let has_escapes = points.any(|point| safe_to_paste(*point).is_none());

    let mut options: Vec<String> = Vec::new();
    if has_escapes {
        options.push("--escapes".into());
    }
    if repeat != 1 {
        options.extend(["--repeat".into(), repeat.to_string()]);
    }
    if recipe.origin() != Origin::Runtime {
        options.extend(["--origin".into(), recipe.origin().name().into()]);
    }
    for step in &recipe.steps {
        options.push("--then".into());
        options.push(match step {
            Step::Append(tail) => format!("append={}", typed(tail, has_escapes)),
            other => other.name().into(),
        });
    }
    options.extend(last);

    let texts: Vec<String> = texts.iter().map(|text| typed(text, has_escapes)).collect();
    if texts.iter().any(|text| text.starts_with('-')) {
        [options, vec!["--".into()], texts].concat()
    } else {
        [texts, options].concat()
    }
}

fn safe_to_paste(point: u32) -> Option<char> {
    char::from_u32(point).filter(|c| is_printable(*c))
}

fn typed(text: &Text, has_escapes: bool) -> String {
    let spell = |point: &u32| match safe_to_paste(*point) {
        Some('\\') if has_escapes => r"\\".into(),
        Some(c) => c.to_string(),
        None => hex_escape(*point),
    };
    text.code_points().iter().map(spell).collect()
}

/// The page asks for one platform, and for one release, two, or all of them.
fn target_words(targets: &[Target]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    if let [first, second] = targets {
        words.extend(["--python".into(), format!("{},{}", first.version(), second.version())]);
    } else if targets.len() > 2 {
        words.extend(["--python".into(), "all".into()]);
    } else if targets[0].version() != Version::default() {
        words.extend(["--python".into(), targets[0].version().to_string()]);
    }
    if targets[0].platform() != Platform::default() {
        words.extend(["--platform".into(), targets[0].platform().to_string()]);
    }
    words
}

fn view_words(view: &View) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    match view.kind {
        ViewKind::Map => {}
        ViewKind::Maps => words.push("--maps".into()),
        ViewKind::Brief => words.push("--brief".into()),
        ViewKind::Forms => words.push("--forms".into()),
        ViewKind::Structs => words.push("--structs".into()),
        ViewKind::Declarations(language) => words.push(format!("--structs={}", language.name())),
        ViewKind::Focus(part) => words.extend(["--focus".into(), part.name().into()]),
        ViewKind::Pool => words.push("--pool".into()),
    }
    match view.step_selection {
        StepSelection::End => {}
        StepSelection::Every => words.push("--step".into()),
        StepSelection::Step(number) => words.push(format!("--step={number}")),
    }
    if let Some(title) = &view.title {
        words.push(format!("--title={title}"));
    }
    if view.is_question {
        words.push("--question".into());
    }
    words
}
