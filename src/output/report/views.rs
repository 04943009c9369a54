//! Chooses the page for one string in each view. A new view needs a match arm here and its own
//! module.

use super::structs::{self, StructSample};
use super::{Page, brief, bytes, focus, forms, map, pool};
use crate::inspect::inspection::Inspection;
use crate::output::view::{View, ViewKind};

pub fn page<'a>(inspection: &'a Inspection, view: &View) -> Page<'a> {
    if let Some(object) = inspection.result().filter(|object| object.is_bytes()) {
        return bytes::page(inspection, object, view);
    }
    let own_page = match view.kind {
        ViewKind::Pool => pool::page(inspection, view),
        _ if inspection.was_freed() || inspection.has_faults() => None,
        ViewKind::Map | ViewKind::Maps => None,
        ViewKind::Brief => brief::page(inspection, view),
        ViewKind::Forms => forms::page(inspection, view),
        ViewKind::Focus(part) => focus::page(inspection, part, view),
        ViewKind::Structs | ViewKind::Declarations(_) => {
            StructSample::of(inspection).map(|it| structs::page(&[it.target], &[it], view))
        }
    };
    // A view has nothing to show if CPython raises an exception, or if the string was freed or is
    // not valid. The map then says why.
    own_page.unwrap_or_else(|| map::page(inspection, view))
}
