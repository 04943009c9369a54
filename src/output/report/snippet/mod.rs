//! The page about a snippet: its code and output, its objects, its reasons and its cost.

mod codecs;
mod container_size;
mod cost;
mod listing;
mod notes;
mod object_diagram;
mod operations;
mod reasons;
mod releases;
mod steps;

pub use cost::by_line;
pub use listing::{code_lines, shown};
pub use notes::note;
pub use object_diagram::origin;
pub use releases::releases;
pub use steps::playback_frames;

use super::notes::unverified_layouts;
use super::presentation::MAX_ALERTS_ON_SLIDE;
use super::{Element, Page, live, views};
use crate::cpython::targets::{Target, Version};
use crate::output::view::{SlideDetail, StepSelection, View, ViewKind};
use crate::snippet::interpreter::{Mode, Snippet, Uncaught};
use crate::snippet::run::{PasteMismatch, Run};
use crate::snippet::trace::{Call, NamedObject};
use crate::text::words::count;
use crate::text::{printable, quote, shorten};

/// The limit for the lines of a listing, and for the notes, reasons and objects of one step.
const MAX_LISTED: usize = 24;
const MAX_STATEMENTS: usize = 200;
const MAX_REASONS: usize = 8;
const MAX_SLIDE_LINES: usize = 15;
const MAX_SLIDE_STATEMENTS: usize = 5;
const MAX_SLIDE_OBJECTS: usize = 5;

pub fn page(run: &Run, view: &View) -> Page<'static> {
    let lines = listing::listing(run, None, &run.output, max_lines(view), view);
    let mut page =
        vec![Element::Title(title(&run.snippet, &[run.target], view)), Element::Listing(lines)];
    // On a slide, one alert is reserved for the message that the model stopped.
    let max_exceptions = if view.is_slide() { MAX_ALERTS_ON_SLIDE - 1 } else { MAX_REASONS };
    page.extend(run.uncaught.iter().take(max_exceptions).map(|it| Element::Alert(raises(it))));
    page.extend(stopped(run, view).map(Element::Alert));
    if view.is_slide() {
        page.extend(slide(run, view));
        return page;
    }
    page.extend(listing::legend(run).map(Element::Aside));
    page.extend(run.paste_mismatch.iter().map(|it| Element::Text(paste_mismatch(it, run))));
    if let Some(line) = run.snippet.source.session.as_ref().and_then(|it| it.unrun_from) {
        let sentence =
            format!("The session ends before line {line}, so the remaining lines are not run.");
        page.push(Element::Text(sentence));
    }
    page.extend(reasons::page(run, view.limit(MAX_REASONS, MAX_REASONS)));
    if !run.statements.ended.is_empty() {
        page.push(Element::Heading("Line by line".into()));
        let items = steps::statements(run, view).take(MAX_STATEMENTS).collect();
        page.push(Element::Steps { first: 1, items });
        page.extend(omitted(run.statements.ended.len(), MAX_STATEMENTS, "statement"));
        if !view.is_brief() {
            page.extend(steps::buffer_diagrams(run, view));
        }
    }
    page.extend(object_diagrams(run, view));
    page.extend(
        object_diagram::legend(&run.graph)
            .filter(|_| shows_memory(run, view))
            .map(|it| Element::Aside(it.into())),
    );
    page.extend(cost::page(run, view));
    page.extend(unverified_layouts(&[run.target]));
    page.extend(run.verdict.iter().flat_map(live::verdict));
    if !run.snippet.explains && view.kind != ViewKind::Maps && run.costs.is_some() {
        page.push(Element::Hint(
            "Add --step to watch it run, --explain for costs, or --maps for bytes.".into(),
        ));
    }
    page
}

/// The notice that the model stopped. A slide has no separate error message, so it gets the cause.
pub fn stopped(run: &Run, view: &View) -> Option<String> {
    let stop = run.stop.as_ref()?;
    Some(if view.is_slide() {
        // The later lines of the message point at the code, which the slide already has.
        let message = stop.error.to_string();
        let first_line = message.lines().next().unwrap_or_default();
        format!("The model stopped: {}", shorten(&printable(first_line), 300))
    } else {
        format!("The model stopped on line {}. These are the results up to that line.", stop.line)
    })
}

/// Sizes, interning and singletons are shown only if the program or the user asks about them.
fn shows_memory(run: &Run, view: &View) -> bool {
    let asks_for_more = view.kind == ViewKind::Maps
        || run.snippet.explains && view.step_selection == StepSelection::End && !view.is_brief();
    asks_for_more || run.asks_about_memory
}

/// The objects in one call, if `drawn_call` selects one, and the objects at the end of the run.
fn object_diagrams(run: &Run, view: &View) -> Page<'static> {
    let max_objects = max_objects(view);
    let at_the_end = object_diagram::diagram(run, &run.graph, view, max_objects);
    let Some(call) = drawn_call(run) else { return at_the_end };
    let mut page = call_diagram(run, call, view, max_objects);
    if !at_the_end.is_empty() {
        page.push(Element::Heading("At the end".into()));
        page.extend(at_the_end);
    }
    page
}

fn call_diagram(run: &Run, call: &Call, view: &View, max_objects: usize) -> Page<'static> {
    let line = run.snippet.source.line(call.span);
    let heading =
        format!("Inside {}(), called on line {line}, when it returns", printable(&call.function));
    let mut page = vec![Element::Heading(heading)];
    page.extend(object_diagram::diagram(run, &call.graph, view, max_objects));
    page
}

/// Selects a call that a reason is about, or else the first call that has an object. Selects none
/// if cost is the main subject.
fn drawn_call(run: &Run) -> Option<&Call> {
    if cost::is_main_subject(run) {
        return None;
    }
    let has_a_reason = |call: &&Call| run.reasons.iter().any(|reason| reason.span == call.span);
    // After an exception, a reader would mistake a successful call for the one that failed.
    let is_worth_showing = |call: &&Call| {
        call.graph.last_call_has_objects() && !call.is_lambda() && run.uncaught.is_empty()
    };
    run.calls.iter().find(has_a_reason).or_else(|| run.calls.iter().find(is_worth_showing))
}

/// One figure, and the sentences that go with it.
fn slide(run: &Run, view: &View) -> Page<'static> {
    if cost::is_main_subject(run) {
        return cost::slide(run);
    }
    let buffers = steps::buffer_diagrams(run, view);
    if !buffers.is_empty() && !view.is_brief() && view.slide_detail > SlideDetail::Minimal {
        return buffers;
    }
    let max_objects = max_objects(view);
    let illustrated = run.reasons.iter().find_map(|it| Some((it, reasons::figure(it)?)));
    let (illustrated_reason, figure) = illustrated.unzip();
    let mut page = match (figure, drawn_call(run)) {
        (Some(figure), _) => vec![figure],
        // The pages that follow show the objects.
        (None, _) if has_object_pages(run, view) && !run.objects.is_empty() => Vec::new(),
        (None, Some(call)) if run.reasons.iter().any(|it| it.span == call.span) => {
            call_diagram(run, call, view, max_objects)
        }
        (None, _) => object_diagram::diagram(run, &run.graph, view, max_objects),
    };
    let limit = view.reduced(MAX_SLIDE_STATEMENTS);
    let items: Vec<_> = steps::statements(run, view).take(limit).collect();
    if !items.is_empty() && view.slide_detail > SlideDetail::Minimal {
        let total = run.statements.ended.len();
        let mut heading = String::from("Line by line");
        if items.len() < total {
            heading += &format!(": {} of {total} statements", items.len());
        }
        page.extend([Element::Heading(heading), Element::Steps { first: 1, items }]);
    }
    let with_fix = run.reasons.iter().find(|it| it.advice.is_some());
    match (illustrated_reason.or(with_fix), &run.reasons[..]) {
        (Some(reason), _) | (None, [reason]) => page.extend(reasons::on_slide(reason)),
        (None, several) => {
            page.extend(several.iter().map(|it| Element::Text(it.sentences[0].clone())))
        }
    }
    page
}

/// Whether each object gets a page of its own. A slide has space for at most one map.
pub fn has_object_pages(run: &Run, view: &View) -> bool {
    if view.is_slide() && view.kind == ViewKind::Maps {
        run.objects.len() == 1 && view.slide_detail > SlideDetail::Minimal
    } else {
        !view.kind.compares()
    }
}

/// The page about one of a run's objects, and its label.
pub fn object<'a>(object: &'a NamedObject, view: &View) -> (Page<'a>, String) {
    let mut page = views::page(&object.inspection, view);
    let names = printable(&object.names.join(" = "));
    if names.is_empty() {
        return (page, "The value".into());
    }
    if let Some(Element::Title(title)) = page.first_mut() {
        *title = format!("{names} = {title}");
    }
    (page, shorten(&names, 24))
}

pub fn title(snippet: &Snippet, targets: &[Target], view: &View) -> String {
    format!("{} on {}", mode_label(snippet), view.name_of(targets))
}

pub fn max_lines(view: &View) -> usize {
    if view.is_slide() {
        listing::line_limit(MAX_SLIDE_LINES, view)
    } else {
        view.limit(MAX_LISTED, MAX_LISTED)
    }
}

pub fn max_objects(view: &View) -> usize {
    view.limit(MAX_LISTED / 2, MAX_SLIDE_OBJECTS)
}

fn mode_label(snippet: &Snippet) -> &'static str {
    match snippet.mode {
        Mode::Script => "A script",
        Mode::Repl if snippet.is_in_ipython() => "In IPython",
        Mode::Repl => "At the prompt",
        Mode::Function => "In a function",
        Mode::Cell => "A notebook cell",
    }
}

pub fn raises(uncaught: &Uncaught) -> String {
    let raiser = uncaught.line.map_or("CPython".into(), |line| format!("Line {line}"));
    let raised =
        format!("{raiser} raises {}", shorten(&printable(&uncaught.exception.to_string()), 400));
    match &uncaught.suggestion {
        Some(name) => format!("{raised}. Did you mean {}?", quote(name)),
        None => raised,
    }
}

pub fn paste_mismatch(mismatch: &PasteMismatch, run: &Run) -> String {
    let pasted = shorten(&printable(&mismatch.pasted), 60);
    let version = run.target.version();
    let difference = format!(
        "Under line {}, the paste shows {pasted}, which {version} does not print there.",
        mismatch.line
    );
    match mismatch.releases.as_deref() {
        None => difference,
        Some([]) if run.snippet.mode != Mode::Repl => {
            format!("{difference} It was typed at the prompt, but here it is run in another mode.")
        }
        Some([]) => format!("{difference} No modelled release prints all that was pasted."),
        Some(releases) => {
            format!("{difference} What was pasted is printed by {}.", Version::ranges(releases))
        }
    }
}

fn omitted(all: usize, shown: usize, noun: &str) -> Option<Element<'static>> {
    (all > shown).then(|| Element::Aside(format!("Not shown: {}.", count(all - shown, noun))))
}
