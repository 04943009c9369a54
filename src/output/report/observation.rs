//! Additional notes on an object that a running program passed to `inspect`.

use super::{Element, Page};
use crate::cpython::memory::{PyObject, Sizes, compact_size};
use crate::inspect::inspection::Observation;
use crate::text::words::{and, commas, count};

pub fn page(observation: &Observation, s: &PyObject) -> Page<'static> {
    let place = format!("Its address is {:#x}.", observation.address);
    let mut page = vec![Element::Heading("The inspected object".into()), Element::Text(place)];
    page.extend(notes(observation, s).into_iter().map(Element::Text));
    page
}

pub fn notes(observation: &Observation, s: &PyObject) -> Vec<String> {
    let held = Some(s.meta.held_by_caller).filter(|held| *held > 0);
    let held = held.map(|held| format!("The call to inspect holds {held} of its references."));
    held.into_iter().chain(extra_size(s)).chain(observation.notes.iter().cloned()).collect()
}

/// Explains why the string is larger than a new str with the same text.
fn extra_size(s: &PyObject) -> Option<String> {
    let sizes = Sizes::of(s);
    let plain = s.is_ready().then(|| compact_size(&s.layout, s.class(), s.length() as u64))?;
    let longer =
        (sizes.preheader + sizes.header + sizes.data + sizes.terminator).saturating_sub(plain);
    let utf8 = if s.meta.is_static && s.target.rules.singletons_have_utf8 {
        "the UTF-8 cache that a singleton has from the start"
    } else {
        "a UTF-8 cache, which C code such as pickle or sqlite3 requested"
    };
    let header = if s.is_subclass() {
        "the longer header of a subclass"
    } else {
        "the longer header of a legacy string"
    };
    let parts = [
        (longer, header),
        (sizes.utf8, utf8),
        (sizes.wstr, "a wchar_t copy, which older C code requested"),
    ];
    let parts = parts.iter().filter(|(size, _)| *size > 0);
    let parts = and(parts.map(|(size, what)| format!("{} more for {what}", commas(size))));
    (!parts.is_empty()).then(|| {
        format!("A plain str with this text takes {}. This one has {parts}.", count(plain, "byte"))
    })
}
