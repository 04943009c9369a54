//! The steps of a run, and the notes on its top-level statements.

use super::{MAX_LISTED, MAX_SLIDE_OBJECTS, listing, notes, object_diagram, operations};
use crate::cpython::BufferAction;
use crate::output::report::buffers::{self, BufferHistory};
use crate::output::report::{Element, Page, PlaybackFrame};
use crate::output::view::{View, ViewKind};
use crate::snippet::run::Run;
use crate::snippet::trace::{CountedNote, LineStep, Note, StepException};
use crate::text::words::commas;
use crate::text::{printable, shorten};

const MAX_STEP_LINES: usize = 12;
const MAX_DIAGRAMS: usize = 3;

/// Each statement at the top level, with what it did.
pub fn statements(run: &Run, view: &View) -> impl Iterator<Item = (String, String)> {
    let source = &run.snippet.source;
    // To save space, a slide shows the notes about constants only if there are no other notes.
    let is_about_constant = |it: &CountedNote| matches!(it.note, Note::Constant { .. });
    let mut all_notes = run.statements.ended.iter().flat_map(|statement| &statement.notes);
    let omits_constants = view.is_slide() && !all_notes.all(is_about_constant);
    let is_shown = move |note: &&CountedNote| !omits_constants || !is_about_constant(note);
    let listed = run.statements.ended.iter();
    let listed =
        listed.filter(move |it| !view.is_slide() || it.notes.iter().any(|it| is_shown(&it)));
    listed.map(move |statement| {
        let title =
            format!("Line {}: {}", source.line(statement.span), source.quote(statement.span));
        let mut lines =
            describe_notes(run, statement.notes.iter().filter(is_shown), view.is_brief());
        let calls = statement.allocations.as_deref();
        if lines.is_empty() {
            // CPython may build a string of its own, such as the text of a printed number.
            let nothing = if calls.is_some() {
                "No string is built."
            } else {
                "The program gets no new string."
            };
            lines.push(nothing.into());
        }
        if !view.is_brief() {
            lines.extend(operations::allocator_calls(calls));
            let builds = statement.notes.iter().any(|it| matches!(it.note, Note::Built { .. }));
            if builds && calls.is_none() {
                lines.push(
                    "Some of its allocator calls are not modelled, so none is listed.".into(),
                );
            }
        }
        (title, lines.join("\n"))
    })
}

/// Diagrams of the first few operations in which a writer resized, replaced or freed its buffer.
pub fn buffer_diagrams(run: &Run, view: &View) -> Page<'static> {
    let notes = run.statements.ended.iter().flat_map(|statement| &statement.notes);
    let mut page = Vec::new();
    let max_diagrams = if view.is_slide() { 1 } else { MAX_DIAGRAMS };
    let mut count = 0;
    for CountedNote { span, note, .. } in notes {
        let Note::Built { result, .. } = note else { continue };
        let changes = note.buffer_changes();
        let drawn = changes.iter().filter(|change| change.action != BufferAction::Finished);
        if drawn.count() > 1 && count < max_diagrams {
            let history = BufferHistory::finished(changes, result.start.iter().copied());
            let code = run.snippet.source.quote(*span);
            page.push(Element::Heading(format!("The buffers for {code}")));
            page.push(Element::ScaleDiagram(buffers::diagram(&history)));
            count += 1;
        }
    }
    page
}

/// Returns one frame for each step. There are steps only if the snippet is to be explained.
pub fn playback_frames(run: &Run, view: &View) -> Vec<PlaybackFrame> {
    let steps = &run.lines.steps;
    let has_notes = super::shows_memory(run, view);
    let mut frames = Vec::new();
    for (position, step) in steps.iter().enumerate() {
        let mut detail = Vec::from_iter(step.exception.as_ref().map(describe_exception));
        if has_notes {
            detail.extend(describe_notes(run, step.notes.iter(), view.kind != ViewKind::Maps));
        }
        let next = steps.get(position + 1);
        if next.is_none_or(|next| next.number > step.number) {
            // A reason from the syntax tree is shown at the first step, and a reason about cost at
            // the last.
            let found = run
                .reasons
                .iter()
                .filter(|it| it.lines_run.clamp(1, run.lines.lines_run) == step.number);
            detail.extend(found.take(MAX_LISTED).map(|reason| reason.text()));
        }
        if next.is_none() {
            detail.extend(truncation_notice(run).or_else(|| super::stopped(run, view)));
        }
        frames.push(PlaybackFrame {
            title: title(run, step),
            detail: detail.join("\n"),
            listing: listing::listing(
                run,
                Some(step.line),
                &step.printed.cut(&run.output),
                listing::line_limit(MAX_STEP_LINES, view),
                view,
            ),
            cards: object_diagram::step_cards(
                run,
                step,
                view,
                view.limit(MAX_LISTED, MAX_SLIDE_OBJECTS),
            ),
            ..PlaybackFrame::default()
        });
    }
    frames
}

fn truncation_notice(run: &Run) -> Option<String> {
    let kept = run.lines.steps.last()?.number;
    let kept = commas(kept);
    let all = commas(run.lines.lines_run);
    run.lines.is_truncated().then(|| {
        format!("The steps end here. They cover only the first {kept} of the {all} lines that ran.")
    })
}

fn title(run: &Run, step: &LineStep) -> String {
    let source = &run.snippet.source;
    let code = source.quote(source.line_span(step.line));
    let prefix = if step.is_resumed { "Back on line" } else { "Line" };
    let title = format!("{prefix} {}: {code}", step.line);
    let function = step.graph.frames.last().and_then(|frame| frame.function.as_ref());
    match (&step.exception, function, &step.graph.result) {
        (Some(StepException::Raised(exception) | StepException::FromCall(exception)), ..) => {
            format!("{title}, which raises {}", printable(&exception.class))
        }
        (_, Some(function), Some(returned)) => {
            let value = object_diagram::returned_value(&step.graph, returned);
            format!("{title}, and {}() returns {value}", printable(function))
        }
        _ if step.ends_loop => format!("{}, and the loop ends", title.trim_end_matches(':')),
        _ => title,
    }
}

fn describe_exception(exception: &StepException) -> String {
    let (origin, exception) = match exception {
        StepException::Raised(it) => ("This line raises", it),
        StepException::FromCall(it) => ("The function that this line called did not catch", it),
        StepException::LeavesTry(it) => ("The try statement ends without catching", it),
    };
    format!("{origin} {}", shorten(&printable(&exception.to_string()), 400))
}

fn describe_notes<'a>(
    run: &Run,
    notes: impl Iterator<Item = &'a CountedNote>,
    is_brief: bool,
) -> Vec<String> {
    notes.filter_map(|it| notes::note(run, it, is_brief)).take(MAX_LISTED).collect()
}
