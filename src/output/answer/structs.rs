//! The structs of some targets: as a diagram, as source, or as JSON.

use super::{Document, Failure, Status, Stream};
use crate::Error;
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::output::render::json::Record;
use crate::output::report::structs::{self, StructSample};
use crate::output::report::{Element, declarations};
use crate::output::view::{Format, Language, ViewKind};

/// At most this many strings are marked on each target. Further strings are not read.
pub const MAX_MARKED: usize = 6;

/// Writes the structs of the targets. A string from an interpreter or a dump supplies its own
/// target.
pub fn write_structs(
    inspections: Stream<Inspection>,
    targets: &[Target],
    mut document: Document,
) -> Result<Status, Failure> {
    let view = document.view;
    let mut targets = targets.to_vec();
    let mut samples = Vec::new();
    let mut invalid = Vec::new();
    let mut has_strings = false;
    let mut is_ok = true;
    // Each string is dropped before the next one is read, since it may be long.
    for inspection in inspections.take(MAX_MARKED * targets.len().max(1)) {
        let inspection = inspection?;
        has_strings = true;
        is_ok &= inspection.is_ok();
        if targets.is_empty() {
            targets.push(inspection.target());
        }
        if view.format == Format::Json {
            document.record(&Record::of(&inspection, view))?;
        } else if let Some(sample) = StructSample::of(&inspection) {
            samples.push(sample);
        } else if invalid.is_empty() {
            invalid = structs::why_unmarked(&inspection);
        }
    }
    match (view.format, view.kind) {
        (Format::Json, _) if has_strings => {}
        (Format::Json, _) => {
            for target in targets {
                document.record(&Record::of_structs(target, view))?;
            }
        }
        (_, ViewKind::Declarations(language)) => declare(language, &targets, document)?,
        _ => {
            let mut page = structs::page(&targets, &samples, view);
            page.splice(1..1, invalid);
            document.finish(page)?;
        }
    }
    Ok(Status::of_check(is_ok))
}

fn declare(language: Language, targets: &[Target], mut document: Document) -> Result<(), Failure> {
    let [target] = targets else {
        return Err(Error::Input(
            "the declarations are for one target, since each uses the same names. Name one".into(),
        )
        .into());
    };
    let view = document.view;
    let declarations = declarations(language, target);
    if view.format == Format::Table {
        return Ok(document.verbatim(&declarations.source())?);
    }
    let title = structs::title(targets, view);
    let code = if view.is_slide() { declarations.excerpt() } else { declarations.source() };
    let mut page = vec![Element::Title(title), Element::Code(code.trim_end().into())];
    if view.is_slide() {
        page.push(Element::Text("The number beside a member is its offset.".into()));
    }
    document.finish(page)
}
