//! The reports about real bytes: the comparison of `--live`, and the result of `--decode`.

use super::faults::{FaultNote, fault_note};
use super::{Element, Page};
use crate::Exception;
use crate::cpython::targets::Target;
use crate::inspect::dump::{DumpReport, Fault, PartialString, Violation};
use crate::inspect::inspection::Inspection;
use crate::inspect::verdict::{Difference, FieldPair, Verdict};
use crate::output::report::fields::Reading;
use crate::text::words::{and, commas, count};
use crate::text::{excerpt, printable, quote};

/// One difference between the model and an interpreter, as the JSON has it too.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[schemars(rename = "Difference")]
pub struct DifferenceText {
    pub field: &'static str,
    pub model: String,
    pub real: String,
}

pub fn difference(difference: &Difference) -> DifferenceText {
    let (field, [model, real]) = match difference {
        Difference::Field(it) => (it.field.name(), readings(it, |side| side.brief().into())),
        Difference::NotShared(it) => {
            let [_, real] = readings(it, |side| side.brief().into());
            (it.field.name(), ["the data's address".into(), real])
        }
        Difference::Byte { part, offset, bytes } => {
            (*part, bytes.map(|byte| format!("{byte:02x} at offset {offset}")))
        }
        Difference::Size { name, sizes } => (*name, sizes.map(|size| size.to_string())),
        Difference::Printed(lines) => (
            "printed",
            lines.each_ref().map(|line| line.as_deref().map_or("no more lines".into(), quote)),
        ),
        Difference::Names(sides) => (
            "names",
            sides
                .each_ref()
                .map(|names| format!("one object for [{}]", printable(&names.join(", ")))),
        ),
        Difference::Pool => ("pool", ["a pool of its size class".into(), "other bytes".into()]),
        Difference::Raises(sides) => {
            let word = |side: &Option<Exception>| {
                side.as_ref().map_or("no exception".into(), Exception::to_string)
            };
            ("raises", sides.each_ref().map(word))
        }
    };
    DifferenceText { field, model, real }
}

pub fn inheritance(pair: &FieldPair) -> DifferenceText {
    let ([model, _], [_, real]) =
        (readings(pair, |side| side.brief().into()), readings(pair, Reading::phrase));
    DifferenceText { field: pair.field.name(), model, real }
}

fn readings(
    FieldPair { field, headers }: &FieldPair,
    word: impl Fn(&Reading) -> String,
) -> [String; 2] {
    headers.each_ref().map(|s| Reading::find(s, *field).as_ref().map(&word).unwrap_or_default())
}

pub fn verdict(verdict: &Verdict) -> Page<'static> {
    let contrast = |it: &Difference| {
        let DifferenceText { field, model, real } = difference(it);
        format!("{field}: the model has {model}, the interpreter has {real}.")
    };
    let mut page = vec![Element::Heading(format!("Live, from CPython {}", verdict.release))];
    page.extend(verdict.notes.iter().cloned().map(Element::Text));
    if let Some(why) = &verdict.unmodelled {
        page.push(Element::Text(format!(
            "Only the real objects are shown, because the model cannot run this code ({why})."
        )));
        return page;
    }
    if verdict.already_there {
        page.push(Element::Text(
            "This text was already in this interpreter, so its refcount, hash, interning and \
             caches may have been changed by earlier use. Every other field is compared."
                .into(),
        ));
        let inherited = verdict.inherited.iter().map(inheritance);
        page.extend(
            inherited.map(|past| Element::Text(format!("Found in {}: {}.", past.field, past.real))),
        );
    }
    let agreeing = commas(verdict.agreeing);
    let compared = count(verdict.compared, "known byte");
    page.push(match (&verdict.differences[..], verdict.compared) {
        ([], 0) => Element::Text("The interpreter gives the same answer as the model.".into()),
        ([], _) => Element::Text(format!("All {compared} agree with the model.")),
        (_, 0) => Element::Alert("The interpreter and the model disagree.".into()),
        _ => {
            Element::Alert(format!("{agreeing} of {compared} agree with the model. What differs:"))
        }
    });
    page.extend(verdict.differences.iter().map(contrast).map(Element::Alert));
    if verdict.has_modelled_parts {
        let label = "The output, the arrows and the sizes above are real. Steps, reasons, costs and origins come from the model.";
        page.push(Element::Text(label.into()));
    }
    page
}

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
pub fn diagnosis(inspection: &Inspection) -> Page<'static> {
    let faults = inspection.faults();
    let findings = inspection.findings();
    let may_be_another_type = findings.is_some_and(|it| it.may_be_another_type);
    let verdict = match findings {
        _ if faults.is_empty() && !may_be_another_type => return Vec::new(),
        Some(findings) if findings.is_freed() => "probably freed".into(),
        Some(_) if may_be_another_type => "this may not be a str".into(),
        Some(findings) if findings.is_cut() => "the dump is truncated".into(),
        _ if faults.iter().all(|it| {
            matches!(it.violation, Violation::NarrowedByWrite { .. }) && it.assertion.is_none()
        }) =>
        {
            "a valid str, but not the text that was written".into()
        }
        _ => format!("not a valid str, with {}", count(faults.len(), "fault")),
    };
    let source = if findings.is_some() { "Decoded" } else { "Checked" };
    let mut page = vec![Element::Heading(format!("{source}: {verdict}"))];
    for each in faults {
        // The advice is for a str, so it is left out for what may be another type.
        page.extend(fault(each).into_iter().take(if may_be_another_type { 1 } else { usize::MAX }));
    }
    page.extend(findings.and_then(doubt).map(Element::Text));
    page
}

/// What was assumed about a valid dump, and what its hash shows.
pub fn assumptions(findings: &DumpReport, inspection: &Inspection) -> Vec<String> {
    let Some(s) = inspection.valid_object() else { return Vec::new() };
    let class = s
        .is_subclass()
        .then(|| "The sizes assume that it is an instance of class S(str): pass.".into());
    let seed = findings.seed.map(|(seed, is_its)| match is_its {
        None => {
            format!("The dump lacks a cached hash or the text, so seed {seed} cannot be checked.")
        }
        Some(true) => format!("The hash is that of seed {seed}."),
        Some(false) => format!(
            "The hash is not that of seed {seed}. If that was the seed, the string was written to \
             after it was hashed, and a set or dict won't find it by its text."
        ),
    });
    class.into_iter().chain(seed).collect()
}

pub fn findings(findings: &DumpReport, inspection: &Inspection) -> Page<'static> {
    let mut page = Vec::new();
    if findings.faults.is_empty() && !findings.may_be_another_type {
        page.push(Element::Heading("Decoded: a valid str".into()));
    }
    let mut notes = Vec::from_iter(layouts(findings, inspection.target));
    if findings.leftover > 0 {
        notes.push(format!("Ignored: {} past the object's end.", count(findings.leftover, "byte")));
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
    notes.extend(assumptions(findings, inspection));
    page.extend(notes.into_iter().map(Element::Text));
    page
}

/// The readable part of a freed or truncated string, or why the dump may not be a string.
pub fn doubt(findings: &DumpReport) -> Option<String> {
    if findings.may_be_another_type {
        return Some("A dump doesn't name its type, and these bytes may be those of a list, a bytes or any other object. If ob_type is &PyUnicode_Type, it is a str, and any fault above is real.".into());
    }
    let PartialString { start, present, length } = findings.remains.as_ref()?;
    let text = excerpt(start.iter().copied(), 48);
    Some(if present == length {
        format!("Its characters are all there: {text}.")
    } else {
        format!("The dump has {} of its {}: {text}.", commas(present), count(length, "character"))
    })
}

/// Which target the dump is shown as, and which others it could be.
fn layouts(findings: &DumpReport, shown: Target) -> Option<String> {
    let fits = findings.has_valid_header() || findings.is_cut() || findings.remains.is_some();
    Some(match (findings.was_searched, fits, &findings.also_fits[..]) {
        (false, ..) if fits || findings.is_freed() => return None,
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
