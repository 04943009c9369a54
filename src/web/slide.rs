//! The slide of what is on the screen.
//!
//! A result may have several panels, and the page shows one of them at a time. The slide shows that
//! panel.

use super::buffers::buffers;
use super::example::{Example, Tab, render_page};
use crate::Error;
use crate::output::answer::{Input, Request};
use crate::output::report;
use crate::output::view::Format;

/// `panel` is counted from 1. It is `None` if the user has not selected one.
pub fn slide(example: &Example, panel: Option<usize>) -> Result<String, Error> {
    let index = panel.unwrap_or(1).saturating_sub(1);
    let has_strings = example.code.is_none() && !example.texts.is_empty();
    if example.code.is_some() && example.tab == Tab::Map && !example.is_question {
        panel_of_run(example, index)
    } else if example.draws_buffers() && !example.is_question {
        buffers(example, Format::Slide)
    } else if has_strings && shows_one_string(example, panel.is_some()) {
        panel_of_strings(example, index)?.file(Format::Slide)
    } else {
        example.file(Format::Slide)
    }
}

/// Whether the screen is about one string on one release, rather than a comparison.
fn shows_one_string(example: &Example, has_selection: bool) -> bool {
    match example.tab {
        Tab::Steps | Tab::Forms | Tab::Pool => true,
        Tab::Structs => false,
        // A freed string has no size to compare.
        Tab::Brief | Tab::Releases => example.frees(),
        Tab::Map if example.draws_buffers() || example.focus.is_some() => true,
        // The slide shows the comparison, until the user selects one of the maps below it.
        Tab::Map => example.frees() || has_selection,
    }
}

/// The example of one panel. Each string has a panel for each target.
fn panel_of_strings(example: &Example, index: usize) -> Result<Example, Error> {
    let targets = example.targets()?;
    let index = index.min(example.texts.len() * targets.len() - 1);
    Ok(Example {
        texts: vec![example.texts[index / targets.len()].clone()],
        python: targets[index % targets.len()].version(),
        beside: None,
        tab: if example.tab == Tab::Releases { Tab::Map } else { example.tab },
        ..example.clone()
    })
}

/// The first panel of a snippet's full map is the run, and each later one is the map of an object.
fn panel_of_run(example: &Example, index: usize) -> Result<String, Error> {
    let Request { input: Input::Snippet(snippet), targets, view } =
        example.request(Format::Slide)?
    else {
        return example.file(Format::Slide);
    };
    let mut run = snippet.attempt(targets[0])?;
    // If the run kept its objects, its slide would omit their diagram and expect maps to follow.
    let objects = std::mem::take(&mut run.objects);
    let selected = objects.iter().take(index).next_back();
    render_page(&view, |view| match selected {
        Some(object) => report::snippet::object(object, view).0,
        None => report::snippet::page(&run, view),
    })
}
