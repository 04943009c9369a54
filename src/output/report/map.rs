//! The page about one string: what it is, what happened to it, its map and its size.

use super::diagrams::{ScaleBar, ScaleDiagram, Segment};
use super::{
    Element, Map, Page, diagnosis, explanation, live, narration, notes, observation, scale,
};
use crate::Exception;
use crate::cpython::memory::{Block, BlockName, PyObject, Unknown};
use crate::cpython::targets::Target;
use crate::cpython::{DeallocOutcome, Origin, StepResult};
use crate::inspect::inspection::{Inspection, StepEffect};
use crate::inspect::recipe::Start;
use crate::output::report::fields::Reading;
use crate::output::report::rows::{self, Folding, Role};
use crate::output::view::{SlideDetail, View};
use crate::text::excerpt;
use crate::text::words::{and, commas, count};

const MAX_EFFECTS_ON_SLIDE: usize = 4;

pub fn page<'a>(inspection: &'a Inspection, view: &View) -> Page<'a> {
    if view.is_slide() {
        return slide(inspection, view);
    }
    let mut page = vec![Element::Title(title(inspection, view))];
    page.extend(diagnosis::page(inspection));
    page.extend(inspection.allocated_object().map(notes::headline).map(Element::Text));
    if let Some(events) = inspection.explanation() {
        page.extend(explanation::page(events, &inspection.target));
    }
    for effect in inspection.effects() {
        page.push(Element::Heading(effect_heading(effect)));
        let sentences = [narration::effect(effect)].into_iter().chain(changed_fields(effect));
        page.push(Element::Text(sentences.collect::<Vec<_>>().join(" ")));
        page.push(Element::Aside(narration::cause(&effect.step).into()));
    }
    page.extend(inspection.exception().map(raises).map(Element::Alert));
    page.extend(object_to_map(inspection).map(|s| memory(inspection, s, view)));
    page.extend(notes_below_map(inspection, view));
    page
}

/// One figure with few sentences: the path through `PyUnicode_New`, the buffers, or the map.
fn slide<'a>(inspection: &'a Inspection, view: &View) -> Page<'a> {
    let title = title(inspection, view);
    let exception = inspection.exception().map(raises).map(Element::Alert);
    // If `PyUnicode_New` raised an exception, there is no object to map.
    let explains = inspection.explanation().is_some() || inspection.object.is_none();
    if let Some(build) = inspection.model_run().filter(|_| explains && !inspection.has_faults())
        && let Some(mut page) = explanation::slide(&build.events, &inspection.target, &title)
    {
        page.splice(1..1, exception);
        return page;
    }

    let mut page = vec![Element::Title(title)];
    page.extend(diagnosis::page(inspection));
    match inspection.effects() {
        [] => page.extend(inspection.allocated_object().map(notes::headline).map(Element::Text)),
        // The map marks the changed fields, so they are not listed.
        effects @ [.., last] => {
            let first = effects.len().saturating_sub(view.reduced(MAX_EFFECTS_ON_SLIDE));
            page.extend(effects[first..].iter().map(effect_heading).map(Element::Heading));
            page.push(Element::Text(narration::effect(last)));
        }
    }
    page.extend(exception);
    match &inspection.object {
        Some(s) if inspection.exception().is_some() => {
            page.push(Element::Heading("The string before the step that raises".into()));
            page.push(memory(inspection, s, view));
        }
        _ => match object_to_map(inspection) {
            Some(s) => page.push(memory(inspection, s, view)),
            None => page.extend(inspection.result().map(unknown_contents)),
        },
    }
    page.extend(notes_below_map(inspection, view));
    page
}

/// The object, unless it was freed and none of its bytes can be known.
fn object_to_map(inspection: &Inspection) -> Option<&PyObject> {
    inspection
        .result()
        .filter(|s| s.meta.sizes_before_free.is_none() || s.head().known().any(|mask| mask != 0))
}

/// The figure of a freed object, if none of its bytes can be known.
fn unknown_contents(s: &PyObject) -> Element<'static> {
    let size = s.head().size() as u64;
    let caption = format!("The {} of the freed object", count(size, "byte"));
    let segments = vec![Segment::new(Role::Padding, "unknown contents", size)];
    Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![ScaleBar { caption, segments }]))
}

/// The map. A slide that has no space for it gets a scale diagram of the same parts.
pub(super) fn memory<'a>(inspection: &Inspection, s: &'a PyObject, view: &View) -> Element<'a> {
    if view.slide_detail == SlideDetail::Minimal {
        let bar = ScaleBar { caption: "Its parts, in bytes".into(), segments: scale::detailed(s) };
        return Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![bar]));
    }
    let folding = Folding { keep: faulty_character(inspection, s), ..Folding::of(view) };
    Element::Map(Map {
        rows: Box::new(rows::rows(s, inspection.marked(), folding)),
        last_offset: s.blocks().iter().map(Block::size).max().unwrap_or(0),
        word: s.target.word(),
    })
}

/// The index of the first character that has a fault.
fn faulty_character(inspection: &Inspection, s: &PyObject) -> Option<usize> {
    let text = s.buffer(BlockName::Object)?;
    let mut offsets = inspection.faults().iter().map(|fault| fault.offset);
    let offset = offsets.find(|offset| text.content().contains(offset))?;
    Some((offset - text.start) / text.unit)
}

fn notes_below_map(inspection: &Inspection, view: &View) -> Page<'static> {
    let mut page = inspection
        .allocated_object()
        .map_or(Vec::new(), |s| notes::size_notes(inspection, s, view));
    let mark = if inspection.has_faults() { "▸ fault" } else { "▸ changed" };
    let mark = Some(mark).filter(|_| !inspection.marked().is_empty());
    page.extend(object_to_map(inspection).and_then(|s| legend_with(s, mark)));
    page.extend(evidence(inspection));
    if !inspection.has_faults() {
        page.push(Element::Hint(
            "New to this? Add --brief for the short version; --glossary explains the terms.".into(),
        ));
    }
    page
}

/// The evidence for the bytes: the C headers alone, a real interpreter, or a dump.
pub(super) fn evidence(inspection: &Inspection) -> Page<'static> {
    let mut page = Vec::from_iter(notes::unverified_layouts(&[inspection.target]));
    page.extend(
        inspection
            .observation()
            .zip(inspection.result())
            .into_iter()
            .flat_map(|(it, s)| observation::page(it, s)),
    );
    page.extend(inspection.verdict().into_iter().flat_map(live::verdict));
    page.extend(
        inspection
            .dump_report()
            .into_iter()
            .flat_map(|dump| diagnosis::dump_notes(dump, inspection)),
    );
    page
}

pub(super) fn raises(exception: &Exception) -> String {
    format!("CPython raises {exception}")
}

/// What the page is about: `'héllo'`, `S('héllo')`, `PyUnicode_New(5, 233)`.
pub fn subject(inspection: &Inspection, show: impl Fn(&PyObject) -> String) -> String {
    let filled =
        inspection.object.as_ref().filter(|s| s.text().is_some() && !inspection.has_faults());
    let call = inspection.model_run().and_then(|build| call_of_new(&build.recipe.start));
    match (filled, call) {
        (_, Some(call)) if inspection.effects().is_empty() => call,
        (Some(s), _) => match &s.meta.subclass {
            Some(class) => format!("{}({})", class.name, show(s)),
            None => show(s),
        },
        (None, None) if inspection.observation().is_some() => "A malformed string".into(),
        (None, None) if inspection.was_freed() => "A freed string".into(),
        (None, call) => call.unwrap_or_else(|| "A dump".into()),
    }
}

/// The call of `PyUnicode_New`, if the string starts with one that the user wrote.
pub(super) fn call_of_new(start: &Start) -> Option<String> {
    let Start::New { size, maxchar, text } = start else { return None };
    let call = format!("PyUnicode_New({size}, {maxchar})");
    Some(match text {
        Some(text) => {
            format!("{} written into {call}", excerpt(text.code_points().iter().copied(), 20))
        }
        None => call,
    })
}

/// The words that follow a string in a title.
pub(super) fn origin_phrase(origin: Origin) -> &'static str {
    match origin {
        Origin::Literal => ", from a literal,",
        Origin::Decoded => ", decoded from UTF-8,",
        Origin::Legacy => ", from the legacy API,",
        Origin::Runtime | Origin::Subclass => "",
    }
}

pub(super) fn title(inspection: &Inspection, view: &View) -> String {
    let subject = subject(inspection, |s| excerpt(s.points(), 36));
    let was_replaced =
        inspection.effects().iter().any(|effect| effect.outcome.in_place() == Some(false));
    let origin = match inspection.model_run() {
        Some(build) if !was_replaced => origin_phrase(build.recipe.origin()),
        _ => "",
    };
    if inspection.object.is_none() && inspection.dump_report().is_some_and(|it| it.is_freed()) {
        // The fill pattern of freed memory is the same on every target.
        return subject;
    }
    let target = inspection.target;
    let matching =
        inspection.dump_report().into_iter().flat_map(|dump_report| &dump_report.also_fits);
    let on_same_platform = matching.filter(|it| target.with_version(it.version()) == Some(**it));
    let mut releases: Vec<_> = on_same_platform.chain([&target]).map(Target::version).collect();
    releases.sort_by_key(|it| (it.is_free_threaded(), *it));
    let targets =
        if releases.len() == 1 { view.name_of(&[target]) } else { target.with_releases(&releases) };
    format!("{subject}{origin} on {targets}")
}

/// The step, and how it changes the size of the string.
fn effect_heading(effect: &StepEffect) -> String {
    let from = commas(effect.before.sizes.getsizeof());
    let to = commas(effect.after.sizes.getsizeof());
    let by = count(effect.growth().abs(), "byte");
    let result = match (&effect.outcome, effect.growth()) {
        (StepResult::Released(DeallocOutcome::Freed { .. }), _) => {
            "what remains in its block".into()
        }
        (StepResult::Released(DeallocOutcome::Unknown), _) => "it may stay alive".into(),
        (StepResult::Released(_), _) => "it stays alive".into(),
        (_, 1..) => format!("grows by {by}, from {from} to {to}"),
        (_, 0) => format!("stays at {to} bytes"),
        _ => format!("shrinks by {by}, from {from} to {to}"),
    };
    format!("Then {}: {result}", effect.step)
}

/// A sentence about the fields that a step changes. There is none for `free`.
fn changed_fields(effect: &StepEffect) -> Option<String> {
    if matches!(effect.outcome, StepResult::Released(_)) {
        return None;
    }
    let changes = effect.before.changed_fields(&effect.after).into_iter().map(|field| {
        let name = field.name();
        match [&effect.before, &effect.after].map(|side| Reading::find(&side.header, field)) {
            [Some(from), Some(to)] => format!("{name} ({} → {})", from.brief(), to.brief()),
            [None, _] => format!("{name} (new)"),
            [_, None] => format!("{name} (removed)"),
        }
    });
    let changes: Vec<_> = changes.collect();
    Some(if changes.is_empty() {
        "No field changes.".into()
    } else {
        format!("Changed: {}.", and(changes))
    })
}

pub(super) fn legend(s: &PyObject, has_marks: bool) -> Option<Element<'static>> {
    legend_with(s, has_marks.then_some("▸ changed"))
}

fn legend_with(s: &PyObject, mark: Option<&str>) -> Option<Element<'static>> {
    let has = |why| s.blocks().iter().any(|block| block.has_unknown(why));
    let items = [
        (has(Unknown::Address) || has(Unknown::History), "** differs from process to process"),
        (has(Unknown::Uninitialised), "?? never initialised"),
        (mark.is_some(), mark.unwrap_or_default()),
    ];
    let items: Vec<_> =
        items.iter().filter(|(is_used, _)| *is_used).map(|(_, item)| *item).collect();
    (!items.is_empty()).then(|| Element::Legend(items.join(" · ")))
}
