//! The structs of some targets: as a picture, as source, or as JSON.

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
pub fn structs(
    inspections: Stream<Inspection>,
    targets: &[Target],
    mut document: Document,
) -> Result<Status, Failure> {
    let view = document.view;
    let inspections: Vec<_> =
        inspections.take(MAX_MARKED * targets.len().max(1)).collect::<Result<_, _>>()?;
    let targets = if targets.is_empty() {
        Vec::from_iter(inspections.first().map(Inspection::target))
    } else {
        targets.to_vec()
    };
    match (view.format, view.kind) {
        (Format::Json, _) if inspections.is_empty() => {
            targets
                .iter()
                .try_for_each(|target| document.record(&Record::of_structs(*target, view)))?;
        }
        (Format::Json, _) => {
            inspections.iter().try_for_each(|it| document.record(&Record::of(it, view)))?
        }
        (_, ViewKind::Declarations(language)) => declare(language, &targets, document)?,
        _ => {
            let samples: Vec<_> = inspections.iter().filter_map(StructSample::of).collect();
            let mut page = structs::page(&targets, &samples, view);
            if inspections.len() > samples.len() {
                page.push(Element::Alert("A string that can't be made, or is not valid, marks no struct. Its map says why.".into()));
            }
            document.finish(page)?;
        }
    }
    Ok(Status::of_check(inspections.iter().all(Inspection::is_ok)))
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
    let code = if view.is_slide() { declarations.structs } else { declarations.source() };
    document.finish(vec![Element::Title(title), Element::Code(code.trim_end().into())])
}
