//! What real bytes showed: the verdict of `--live`, and the findings of `--decode`.

use super::{Page, Piece};
use crate::dump::Findings;
use crate::host::live::{Difference, Verdict};
use crate::inspection::Inspection;
use crate::target::Target;
use crate::words::{and, commas, count};

pub fn verdict(verdict: &Verdict) -> Page<'static> {
    let contrast = |Difference { field, model, real }: &Difference| {
        format!("{field}: the model has {model}, the interpreter has {real}.")
    };
    let mut page = vec![Piece::Heading(format!("Live, from CPython {}", verdict.release))];
    page.extend(verdict.notes.iter().cloned().map(Piece::Text));
    if verdict.already_there {
        page.push(Piece::Text(
            "This text was already in this interpreter, so its refcount, hash, interning and \
             caches may have a past. Every other field is compared."
                .into(),
        ));
        let inherited = verdict.inherited.iter();
        page.extend(
            inherited.map(|past| Piece::Text(format!("Found in {}: {}.", past.field, past.real))),
        );
    }
    let (agreeing, compared) = (commas(verdict.agreeing), count(verdict.compared, "known byte"));
    page.push(match (&verdict.differences[..], verdict.compared) {
        ([], 0) => Piece::Text("The interpreter raises the same exception as the model.".into()),
        ([], _) => Piece::Text(format!("All {compared} agree with the model.")),
        (_, 0) => Piece::Alert("The interpreter and the model disagree.".into()),
        _ => Piece::Alert(format!("{agreeing} of {compared} agree with the model. What differs:")),
    });
    page.extend(verdict.differences.iter().map(contrast).map(Piece::Alert));
    page
}

pub fn findings(findings: &Findings, inspection: &Inspection) -> Page<'static> {
    let verdict = match findings.faults.len() {
        0 => "Decoded: a valid str".into(),
        faults => format!("Decoded: not a valid str, with {}", count(faults, "fault")),
    };
    let mut page = vec![Piece::Heading(verdict)];
    let faults = findings.faults.iter();
    page.extend(
        faults.map(|fault| Piece::Alert(format!("Offset {}: {}.", fault.offset, fault.message))),
    );

    let mut notes = Vec::new();
    let shown = inspection.target;
    match (findings.was_searched, &findings.faults[..], &findings.also_fits[..]) {
        (false, [], _) => {}
        (false, ..) => {
            notes.push(format!("That is as {shown}. With no target named, all are tried."))
        }
        (_, [_, ..], _) => notes.push(format!("No layout fits. The nearest is shown: {shown}.")),
        (_, _, []) => notes.push(format!("Shown as {shown}, the layout that fits best.")),
        (_, _, others) => {
            notes.push(format!("Shown as {shown}. These fit equally: {}.", Target::list(others)));
        }
    }
    if findings.leftover > 0 {
        notes.push(format!("Ignored: {} past the object's end.", count(findings.leftover, "byte")));
    }
    if let Some(s) = inspection.result() {
        let outside = and(s.owned_blocks().map(|(pointer, _)| pointer.name()));
        if !outside.is_empty() {
            notes.push(format!("Not followed, since the block is outside the dump: {outside}."));
        }
    }
    notes.extend(findings.notes.iter().cloned());
    page.extend(notes.into_iter().map(Piece::Text));
    page
}
