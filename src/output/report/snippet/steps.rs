//! The steps of a run, and the notes on its top-level statements.

use super::{MAX_LISTED, MAX_SLIDE_OBJECTS, listing, notes, picture};
use crate::output::report::PlaybackFrame;
use crate::output::view::{View, ViewKind};
use crate::snippet::run::Run;
use crate::snippet::trace::{CountedNote, LineStep, StepException};
use crate::text::words::commas;
use crate::text::{printable, shorten};

const MAX_STEP_LINES: usize = 12;

/// Each statement at the top level, with what it did.
pub fn statements(run: &Run, view: &View) -> impl Iterator<Item = (String, String)> {
    let source = &run.snippet.source;
    run.statements.ended.iter().map(|statement| {
        let title =
            format!("Line {}: {}", source.line(statement.span), source.quote(statement.span));
        let describe_notes = describe_notes(run, &statement.notes, view.is_brief());
        (
            title,
            if describe_notes.is_empty() {
                "No string is built.".into()
            } else {
                describe_notes.join("\n")
            },
        )
    })
}

/// Returns one frame for each step. There are steps only if the snippet is to be explained.
pub fn playback_frames(run: &Run, view: &View) -> Vec<PlaybackFrame> {
    let steps = &run.lines.steps;
    let has_notes = super::shows_memory(run, view);
    let mut views = Vec::new();
    for (position, step) in steps.iter().enumerate() {
        let mut detail = Vec::from_iter(step.exception.as_ref().map(describe_exception));
        if has_notes {
            detail.extend(describe_notes(run, &step.notes, view.kind != ViewKind::Maps));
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
        views.push(PlaybackFrame {
            title: title(run, step),
            detail: detail.join("\n"),
            listing: listing::listing(
                run,
                Some(step.line),
                &step.printed.cut(&run.output),
                view.reduced(MAX_STEP_LINES),
                view,
            ),
            cards: picture::step_cards(run, step, view, view.limit(MAX_LISTED, MAX_SLIDE_OBJECTS)),
            ..PlaybackFrame::default()
        });
    }
    views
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
    let place = if step.is_resumed { "Back on line" } else { "Line" };
    let title = format!("{place} {}: {code}", step.line);
    let function = step.graph.frames.last().and_then(|frame| frame.function.as_ref());
    match (&step.exception, function, &step.graph.result) {
        (Some(StepException::Raised(exception) | StepException::FromCall(exception)), ..) => {
            format!("{title}, which raises {}", printable(&exception.class))
        }
        (_, Some(function), Some(returned)) => {
            let value = picture::returned_value(&step.graph, returned);
            format!("{title}, and {}() returns {value}", printable(function))
        }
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

fn describe_notes(run: &Run, notes: &[CountedNote], is_brief: bool) -> Vec<String> {
    notes.iter().filter_map(|it| notes::note(run, it, is_brief)).take(MAX_LISTED).collect()
}
