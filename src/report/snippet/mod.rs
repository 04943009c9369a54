//! The page about a snippet: its code and what it prints, its picture, its reasons and its cost.

mod codecs;
mod cost;
mod events;
mod identity;
mod listing;
mod picture;
mod pitfalls;
mod reasons;
mod releases;
mod steps;

pub use cost::by_line;
pub use events::event;
pub use identity::causes;
pub use listing::shown;
pub use picture::origin;
pub use reasons::{About, explain_all};
pub use releases::releases;
pub use steps::step_views;

use super::{Page, Piece, notes, proof, views};
use crate::snippet::trace::{Finding, MAX_SCENES, TraceStep};
use crate::snippet::{Mode, NamedObject, PasteMismatch, Run, Uncaught};
use crate::target::Version;
use crate::text::{Span, printable, quote, shorten};
use crate::view::{View, ViewKind};
use crate::words::count;

/// More lines, objects or reasons than this are folded.
const MOST: usize = 24;
const MOST_REASONS: usize = 8;
const MOST_LINES_ON_A_SLIDE: usize = 15;
const MOST_OBJECTS_ON_A_SLIDE: usize = 5;

pub fn page(run: &Run, view: &View) -> Page<'static> {
    let lines =
        listing::listing(run, None, run.output.len(), view.most(MOST, MOST_LINES_ON_A_SLIDE));
    let mut page = vec![Piece::Title(title(run, view)), Piece::Listing(lines)];
    page.extend(run.uncaught.iter().take(MOST_REASONS).map(|it| Piece::Alert(raises(it))));
    if view.is_slide() {
        page.extend(slide(run, view));
        return page;
    }
    page.extend(listing::legend(run).map(Piece::Aside));
    page.extend(run.paste_mismatch.iter().map(|it| Piece::Text(paste_mismatch(it, run))));
    if let Some(line) = run.snippet.source.session.as_ref().and_then(|it| it.unrun_from) {
        let words = format!("The session has ended before line {line}, so the rest is not run.");
        page.push(Piece::Text(words));
    }
    if run.snippet.explains && !run.steps.is_empty() {
        let steps = run.steps.iter().take(MAX_SCENES).map(|step| steps::list_item(run, step, view));
        page.push(Piece::Heading("Line by line".into()));
        page.push(Piece::List(steps.collect()));
        page.extend(left_out(run.steps.len(), MAX_SCENES, "step"));
    }
    page.extend(pictures(run, view));
    page.extend(picture::legend(&run.scene).map(|it| Piece::Aside(it.into())));
    page.extend(reasons::page(run, view.most(MOST_REASONS, MOST_REASONS)));
    page.extend(cost::page(run, view));
    page.extend(notes::derived(&[run.target]));
    page.extend(run.verdict.iter().flat_map(proof::verdict));
    if !run.snippet.explains && view.kind != ViewKind::Maps && run.costs.is_some() {
        page.push(Piece::Hint(
            "Add --explain for steps and costs, --maps for bytes; --glossary has the terms.".into(),
        ));
    }
    page
}

/// One call, if it has a story of its own, and the end of the run.
fn pictures(run: &Run, view: &View) -> Page<'static> {
    let most = view.most(MOST / 2, MOST_OBJECTS_ON_A_SLIDE);
    let at_the_end = picture::picture(run, &run.scene, most);
    let Some((call, function)) = pictured_call(run) else { return at_the_end };
    let line = run.snippet.source.line(call.span);
    let mut page = vec![Piece::Heading(format!(
        "Inside {}(), called on line {line}, as it returns",
        printable(function)
    ))];
    page.extend(picture::picture(run, &call.scene, most));
    if !at_the_end.is_empty() {
        page.push(Piece::Heading("At the end".into()));
        page.extend(at_the_end);
    }
    page
}

/// A call that left its caller's string unchanged, or else the first call, unless cost is the story.
fn pictured_call(run: &Run) -> Option<(&TraceStep, &str)> {
    let mut calls = run.steps.iter().filter_map(|step| Some((step, step.function.as_deref()?)));
    let is_rebinding = |name: &str| {
        run.reasons.iter().any(|it| matches!(&it.finding, Finding::ParameterRebound { function, .. } if function == name))
    };
    if cost::is_the_story(run) {
        return None;
    }
    calls
        .clone()
        .find(|(_, function)| is_rebinding(function))
        .or_else(|| calls.find(|(step, _)| step.scene.last_call_has_objects()))
}

/// One picture, and the sentences that go with it.
fn slide(run: &Run, view: &View) -> Page<'static> {
    if cost::is_the_story(run) {
        return cost::slide(run);
    }
    let mut page = reasons::figure(run).map(Piece::Strip).into_iter().collect::<Page>();
    if page.is_empty() {
        let scene = pictured_call(run).map_or(&run.scene, |(call, _)| &call.scene);
        page = picture::picture(run, scene, view.most(MOST, MOST_OBJECTS_ON_A_SLIDE));
    }
    // Each reason's first sentence comes before any reason's second.
    let explained = explain_all(run);
    let sentences = if explained.len() == 1 { usize::MAX } else { 1 };
    page.extend(
        explained
            .into_iter()
            .flat_map(|it| it.sentences.into_iter().take(sentences))
            .map(Piece::Text),
    );
    page
}

/// The map of one of a run's objects, and its label.
pub fn object<'a>(object: &'a NamedObject, view: &View) -> (Page<'a>, String) {
    let (mut page, names) =
        (views::page(&object.inspection, view), printable(&object.names.join(" = ")));
    if names.is_empty() {
        return (page, "The value".into());
    }
    if let Some(Piece::Title(title)) = page.first_mut() {
        *title = format!("{names} = {title}");
    }
    (page, shorten(&names, 24))
}

pub fn title(run: &Run, view: &View) -> String {
    format!("{} on {}", setting(run), view.name_of(&[run.target]))
}

fn setting(run: &Run) -> &'static str {
    match run.snippet.mode {
        Mode::Script => "A script",
        Mode::Repl if run.snippet.is_in_ipython() => "In IPython",
        Mode::Repl => "At the prompt",
        Mode::Function => "In a function",
        Mode::Cell => "A notebook's cell",
    }
}

pub fn raises(uncaught: &Uncaught) -> String {
    let place = uncaught.line.map_or("CPython".into(), |line| format!("Line {line}"));
    let raised =
        format!("{place} raises {}", shorten(&printable(&uncaught.exception.to_string()), 400));
    match &uncaught.suggestion {
        Some(name) => format!("{raised}. Did you mean {}?", quote(name)),
        None => raised,
    }
}

pub fn paste_mismatch(mismatch: &PasteMismatch, run: &Run) -> String {
    let (pasted, version) = (shorten(&printable(&mismatch.pasted), 60), run.target.version());
    let difference = format!(
        "Under line {}, the paste shows {pasted}, which {version} doesn't print there.",
        mismatch.line
    );
    match mismatch.releases.as_deref() {
        None => difference,
        Some([]) if run.snippet.mode != Mode::Repl => {
            format!("{difference} It was typed at the prompt, and is run here in another way.")
        }
        Some([]) => format!("{difference} No modelled release prints all that was pasted."),
        Some(releases) => {
            format!("{difference} What was pasted is printed by {}.", Version::ranges(releases))
        }
    }
}

/// A piece of the source, on one short line.
fn code(run: &Run, span: Span) -> String {
    let code = run.snippet.source.code(span);
    let first = code.lines().next().unwrap_or_default();
    shorten(&(printable(first) + if first.len() < code.len() { " …" } else { "" }), 36)
}

/// `a[:2] on line 3`.
fn code_on_line(run: &Run, span: Span) -> String {
    format!("{} on line {}", code(run, span), run.snippet.source.line(span))
}

fn left_out(all: usize, shown: usize, noun: &str) -> Option<Piece<'static>> {
    (all > shown).then(|| Piece::Aside(format!("Not shown: {}.", count(all - shown, noun))))
}
