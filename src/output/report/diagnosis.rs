//! The faults of a string that is not valid, and the result of `--decode`.

use super::faults::{FaultNote, fault_note};
use super::{Element, Page};
use crate::cpython::targets::Target;
use crate::inspect::dump::{DumpReport, Fault, PartialString, Violation};
use crate::inspect::inspection::Inspection;
use crate::text::excerpt;
use crate::text::words::{and, commas, count};

fn fault(fault: &Fault) -> Page<'static> {
    let FaultNote { offset, message, consequence, fix, assertion } = fault_note(fault);
    let mut page = vec![
        Element::Alert(format!("Offset {offset}: {message}.")),
        Element::Text(format!("{consequence} {fix}")),
    ];
    page.extend(assertion.map(|condition| {
        Element::Text(format!("A debug build fails this assertion: {condition}"))
    }));
    page
}

/// The diagnosis of a string that is not valid, which comes before its map.
pub fn page(inspection: &Inspection) -> Page<'static> {
    let faults = inspection.faults();
    let dump_report = inspection.dump_report();
    let may_be_another_type = dump_report.is_some_and(|it| it.may_be_another_type);
    let is_only_narrowed = faults.iter().all(|it| {
        matches!(it.violation, Violation::NarrowedByWrite { .. }) && it.assertion.is_none()
    });
    let number = count(faults.len(), "fault");
    let heading = match dump_report {
        _ if faults.is_empty() && !may_be_another_type => return Vec::new(),
        Some(dump_report) if dump_report.is_freed() => "Decoded: probably freed".into(),
        Some(_) if may_be_another_type => "Decoded: this may not be a str".into(),
        Some(dump_report) if dump_report.is_truncated() => "Decoded: the dump is truncated".into(),
        Some(_) => format!("Decoded: not a valid str, with {number}"),
        None if is_only_narrowed => "A valid str, but not the text that was written".into(),
        None => format!("Not a valid str: {number}"),
    };
    let mut page = vec![Element::Heading(heading)];
    for each in faults {
        // The advice is for a str, so it is left out for what may be another type.
        page.extend(fault(each).into_iter().take(if may_be_another_type { 1 } else { usize::MAX }));
    }
    page.extend(dump_report.and_then(partial_result).map(Element::Text));
    page
}

/// What was assumed about a valid dump, and what its hash shows.
pub fn assumptions(dump_report: &DumpReport, inspection: &Inspection) -> Vec<String> {
    let Some(s) = inspection.valid_object() else { return Vec::new() };
    let subclass = s
        .is_subclass()
        .then(|| "The sizes assume that it is an instance of class S(str): pass.".into());
    let seed = dump_report.seed.map(|(seed, is_match)| match is_match {
        None => {
            format!("The dump lacks a cached hash or the text, so seed {seed} cannot be checked.")
        }
        Some(true) => format!("The hash is that of seed {seed}."),
        Some(false) => format!(
            "The hash is not that of seed {seed}. If that was the seed, the string was written to \
             after it was hashed, and a set or dict won't find it by its text."
        ),
    });
    subclass.into_iter().chain(seed).collect()
}

pub fn dump_notes(dump_report: &DumpReport, inspection: &Inspection) -> Page<'static> {
    let mut page = Vec::new();
    if dump_report.faults.is_empty() && !dump_report.may_be_another_type {
        page.push(Element::Heading("Decoded: a valid str".into()));
    }
    let mut notes = Vec::from_iter(layouts(dump_report, inspection.target));
    if dump_report.leftover > 0 {
        notes.push(format!(
            "Ignored: {} past the object's end.",
            count(dump_report.leftover, "byte")
        ));
    }
    if let Some(s) = inspection.result() {
        let outside = and(s
            .owned_blocks()
            .filter(|(_, it)| s.block(*it).is_none())
            .map(|(pointer, _)| pointer.name()));
        if !outside.is_empty() {
            notes.push(format!("Not followed, since the block is outside the dump: {outside}."));
        }
    }
    notes.extend(assumptions(dump_report, inspection));
    page.extend(notes.into_iter().map(Element::Text));
    page
}

/// The readable part of a freed or truncated string, or why the dump may not be a string.
pub fn partial_result(dump_report: &DumpReport) -> Option<String> {
    if dump_report.may_be_another_type {
        return Some("A dump doesn't name its type, and these bytes may be those of a list, a bytes or any other object. If ob_type is &PyUnicode_Type, it is a str, and any fault above is real.".into());
    }
    let PartialString { start, present, length } = dump_report.remains.as_ref()?;
    let text = excerpt(start.iter().copied(), 48);
    Some(if present == length {
        format!("Its characters are all there: {text}.")
    } else {
        format!("The dump has {} of its {}: {text}.", commas(present), count(length, "character"))
    })
}

/// Which target the dump is shown as, and which others it could be.
fn layouts(dump_report: &DumpReport, shown: Target) -> Option<String> {
    let has_matching_layout = dump_report.has_valid_header()
        || dump_report.is_truncated()
        || dump_report.remains.is_some();
    Some(match (dump_report.was_searched, has_matching_layout, &dump_report.also_fits[..]) {
        (false, ..) if has_matching_layout || dump_report.is_freed() => return None,
        (false, ..) => {
            format!("The dump was read as {shown}. If you name no target, all of them are tried.")
        }
        (true, false, _) => format!("No layout fits. The nearest is shown: {shown}."),
        (true, true, []) => format!("Shown as {shown}, the layout that fits best."),
        (true, true, others) => {
            format!("Shown as {shown}. These fit equally: {}.", Target::list(others))
        }
    })
}
