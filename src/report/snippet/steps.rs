//! A run, one step at a time.

use super::{MOST, code, events, listing, picture, reasons};
use crate::report::{Piece, StepView};
use crate::snippet::Run;
use crate::snippet::trace::{Content, MAX_SCENES, TraceStep};
use crate::text::printable;
use crate::view::View;
use crate::words::count;

const LINES_AROUND: usize = 12;

/// A step's title, and what happened in it.
pub fn list_item(run: &Run, step: &TraceStep, view: &View) -> (String, String) {
    let told = step.events.iter().filter_map(|it| events::event(run, it, view.is_brief()));
    let mut told: Vec<_> = told.take(MOST).collect();
    if told.is_empty() {
        told.push("No string is built.".into());
    }
    let (line, code) = (run.snippet.source.line(step.span), code(run, step.span));
    let title = match &step.function {
        Some(function) => {
            format!("Line {line}: inside {}(), until it returns", printable(function))
        }
        None => format!("Line {line}: {code}"),
    };
    (title, told.join("\n"))
}

/// The run must have been asked to explain itself.
pub fn step_views(run: &Run, view: &View) -> Vec<StepView> {
    let mut views = Vec::new();
    let mut reasons_told = 0;
    for step in run.steps.iter().take(MAX_SCENES) {
        let (title, mut detail) = list_item(run, step, view);
        for reason in run.reasons.iter().take(step.reasons).skip(reasons_told).take(MOST) {
            detail += &format!("\n{}", reasons::explain(run, reason).text());
        }
        reasons_told = step.reasons;
        let sizes = step.scene.objects.iter().filter_map(|content| match content {
            Content::Text(snapshot) if !snapshot.is_bytes => Some(snapshot.getsizeof),
            _ => None,
        });
        let sizes: Vec<u64> = sizes.collect();
        let mut picture =
            picture::picture(run, &step.scene, view.most(MOST, super::MOST_OBJECTS_ON_A_SLIDE))
                .into_iter();
        views.push(StepView {
            title,
            detail,
            listing: listing::listing(run, Some(step.span), step.printed, LINES_AROUND),
            cards: if let Some(Piece::Names(cards)) = picture.next() { cards } else { Vec::new() },
            size: format!(
                "The picture has {}, of {}.",
                count(sizes.len(), "string"),
                count(sizes.iter().sum::<u64>(), "byte")
            ),
            ..StepView::default()
        });
    }
    views
}
