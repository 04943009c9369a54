//! The beginner's view of a string: boxes for the header, characters and terminator, with no C
//! names.

use super::{BoxRow, Element, LabelledBox, Page, map, notes};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{PyObject, Sizes};
use crate::cpython::targets::Target;
use crate::cpython::{
    Appended, BufferAction, BufferChange, Event, ResizeBlocker, Step, StepResult, TracedEvent,
};
use crate::inspect::inspection::{Inspection, StepEffect};
use crate::inspect::recipe::Recipe;
use crate::output::report::rows::{self, Cells, FOLD_ABOVE, Role, Row};
use crate::output::view::{SlideDetail, View};
use crate::text::words::{commas, count};
use crate::text::{self, Class, glyph, preview};

/// The legend for rows of boxes whose characters have these widths.
pub fn legend(kinds: impl IntoIterator<Item = usize>, target: &Target) -> Element<'static> {
    let is_reversed = kinds.into_iter().any(|kind| kind > 1) && !target.machine().big_endian;
    let order = if is_reversed { ", low byte first" } else { "" };
    Element::Aside(format!("Under each character are its bytes, in hex{order}."))
}

/// `None` if the string could not be created.
pub fn page(inspection: &Inspection, view: &View) -> Option<Page<'static>> {
    let s = inspection.object.as_ref()?;
    let mut page = vec![Element::Title(map::title(inspection, view))];
    if let Some(exception) = inspection.exception() {
        page.push(Element::Alert(map::raises(exception)));
        let subject = "The string before the step that raises".into();
        page.push(Element::BoxRow(BoxRow { subject, ..box_row(s, view) }));
    } else {
        let before = before_steps(inspection);
        let before = before.as_ref().and_then(Inspection::result);
        let has_space = view.slide_detail > SlideDetail::Minimal;
        let events = inspection.explanation().filter(|_| has_space && s.is_ready());
        let lists_steps = events.is_some();
        if let Some(events) = events {
            page.push(Element::Steps { first: 1, items: steps(before.unwrap_or(s), events) });
        }
        match before {
            Some(before) => page.extend(before_and_after(before, s, inspection.effects(), view)),
            None if lists_steps => page.push(Element::BoxRow(box_row(s, view))),
            None => page.push(Element::BoxRow(with_expanded_header(s, view))),
        }
        page.push(legend([s.kind()], &s.target));
        if !lists_steps || !inspection.effects().is_empty() {
            page.extend([size_as_sum(s), why_this_width(s)].map(Element::Text));
        }
        page.extend(notes::text_remarks(s, view).into_iter().map(Element::Text));
    }
    page.extend(map::evidence(inspection));
    page.push(Element::Hint(
        "Leave out --brief to see inside the header; --glossary explains the terms.".into(),
    ));
    Some(page)
}

/// The string as it was before any step, if there are steps.
fn before_steps(inspection: &Inspection) -> Option<Inspection> {
    let build = inspection.model_run().filter(|build| !build.effects.is_empty())?;
    Recipe { steps: Vec::new(), ..build.recipe.clone() }.inspect(inspection.target).ok()
}

fn before_and_after(
    before: &PyObject,
    after: &PyObject,
    effects: &[StepEffect],
    view: &View,
) -> Page<'static> {
    let box_rows = [("Before", before), ("After", after)].map(|(when, s)| {
        let mut box_row = box_row(s, view);
        // Name the field that was set, because the two rows would otherwise look the same.
        let suffixes = [(Field::Interned, ", interned"), (Field::Hash, " with hash")];
        let set_field = suffixes.iter().find(|(field, _)| {
            before.get(*field) != s.get(*field) && s.get(*field) != Some(-1) && s.is_set(*field)
        });
        box_row.tiles[0].label += set_field.map_or("", |(_, suffix)| suffix);
        Element::BoxRow(with_caption(
            box_row,
            format!("{when}: {}", preview(s.points(), 24)),
            Sizes::of(s),
        ))
    });
    box_rows
        .into_iter()
        .chain(effects.iter().map(|it| Element::Text(describe_effect(it))))
        .collect()
}

fn with_caption(box_row: BoxRow, subject: String, sizes: Sizes) -> BoxRow {
    BoxRow { subject, size: Some(count(sizes.getsizeof(), "byte")), ..box_row }
}

/// How CPython creates the string, in words for a beginner.
fn steps(s: &PyObject, events: &[TracedEvent]) -> Vec<(String, String)> {
    let decoding = events.iter().filter_map(|traced| match &traced.event {
        Event::Buffer(change) => Some(decoding_step(change)),
        _ => None,
    });
    let decoding: Vec<_> = decoding.collect();
    if !decoding.is_empty() {
        return decoding;
    }
    let step = |title: &str, text: String| (title.to_string(), text);
    if s.meta.is_singleton {
        let why = "CPython keeps one object for the empty string and for each character below U+0100, so it builds nothing.";
        return vec![step("Reuse an existing string", why.into())];
    }
    vec![
        step("Find the widest character", why_this_width(s)),
        step("Compute the size, and allocate it", size_as_sum(s)),
        step("Fill in the header", header_contents(s)),
        step(
            "Copy the characters",
            format!(
                "Each gets {}, and a zero after the last one marks the end.",
                count(s.kind(), "byte")
            ),
        ),
    ]
}

/// What the UTF-8 decoder does with one of its buffers, in words for a beginner.
fn decoding_step(change: &BufferChange) -> (String, String) {
    let buffer = change.buffer;
    let space = format!(
        "{} of {} each",
        count(buffer.capacity, "character"),
        count(buffer.class.kind(), "byte")
    );
    let size = count(buffer.request, "byte");
    let (title, text) = match change.action {
        BufferAction::AllocatedForUtf8 { is_counted: true, .. } => (
            "Count the characters, and allocate",
            format!("The first buffer takes {size}, with space for {space}."),
        ),
        BufferAction::AllocatedForUtf8 { .. } | BufferAction::Allocated { .. } => (
            "Allocate before the characters are known",
            format!("The first buffer takes {size}, with space for {space}."),
        ),
        BufferAction::Widened { write, .. } => (
            "Move to a wider buffer",
            format!(
                "The buffer can't store {}, so the text so far is copied into a new one. That takes {size}, with space for {space}.",
                write.widest.map_or("the next character".into(), glyph)
            ),
        ),
        BufferAction::Grew { .. } => {
            ("Enlarge the buffer", format!("It now takes {size}, with space for {space}."))
        }
        BufferAction::Shrunk { .. } => {
            ("Remove the unused space", format!("The string has {space}, and takes {size}."))
        }
        BufferAction::Finished => {
            ("Use the full buffer as the string", format!("It has {space}, and takes {size}."))
        }
        BufferAction::FreedForSingleton => (
            "Reuse an existing string",
            "CPython keeps one object for each character below U+0100, so the buffer is freed."
                .into(),
        ),
    };
    (title.into(), text)
}

/// The row of boxes, with the header drawn above it and its contents listed.
fn with_expanded_header(s: &PyObject, view: &View) -> BoxRow {
    let mut box_row = box_row(s, view);
    box_row.header = Some(box_row.tiles.remove(0));
    box_row
}

pub fn box_row(s: &PyObject, view: &View) -> BoxRow {
    let sizes = Sizes::of(s);
    let size_box = |role, label: &str, size: u64, note: String| {
        (size > 0).then(|| LabelledBox::new(role, label.into(), count(size, "byte"), note))
    };
    let header =
        size_box(Role::Object, "header", sizes.preheader + sizes.header, header_contents(s));
    let copies =
        [("UTF-8 copy", sizes.utf8), ("wide copy", if s.is_ready() { sizes.wstr } else { 0 })];
    let copies = copies.into_iter().filter_map(|(label, size)| {
        size_box(
            Role::Cache,
            label,
            size,
            "A copy of the text in another encoding, which the string keeps.".into(),
        )
    });
    // A line of a slide fits 12 characters, or 28 bytes.
    let limit = view.limit(FOLD_ABOVE, 12.min(28 / s.kind().max(1)));
    let characters = rows::characters(s, limit).map(character_box);
    BoxRow {
        tiles: header.into_iter().chain(characters).chain(copies).collect(),
        is_memory: true,
        ..BoxRow::default()
    }
}

fn character_box(row: Row) -> LabelledBox {
    let (label, bytes, note) = match (&row.cells, row.point) {
        (Cells::Folded, _) => {
            ("…".into(), row.value.clone(), format!("Not shown: {}.", row.phrase))
        }
        (cells, _) if row.role == Role::Terminator => {
            ("end".into(), cells.text(), "The terminator: a zero that marks the end.".into())
        }
        (cells, Some(point)) => {
            let name = row.name().map_or(String::new(), |name| format!(", {name}"));
            let index = commas(row.index.unwrap_or(0));
            (
                text::cell_label(point),
                cells.text(),
                format!("Index {index}: {}{name}.", text::describe(point)),
            )
        }
        (cells, None) => ("?".into(), cells.text(), "Not written yet.".into()),
    };
    LabelledBox::new(row.role, label, bytes, note)
}

fn header_contents(s: &PyObject) -> String {
    let hash = if s.get(Field::Hash) == Some(-1) { "space for the hash" } else { "the hash" };
    let interned =
        if s.is_set(Field::Interned) { ", and marks the string as interned" } else { "" };
    format!(
        "Stores the type (str), the number of references, the length ({}) and the bytes per character ({}). It also has {hash}{interned}.",
        commas(s.length()),
        s.kind()
    )
}

fn size_as_sum(s: &PyObject) -> String {
    let sizes = Sizes::of(s);
    let mut parts = vec![format!("{} header", sizes.preheader + sizes.header)];
    if s.is_ready() {
        parts.push(format!("{} × {}", count(s.length(), "character"), s.kind()));
        parts.push(format!("{} terminator (end)", sizes.terminator));
    }
    let copies = [(sizes.utf8, "UTF-8 copy"), (sizes.wstr, "wide copy")];
    parts.extend(
        copies
            .iter()
            .filter(|(size, _)| *size > 0)
            .map(|(size, name)| format!("{} {name}", commas(size))),
    );
    format!("{} = {}.", count(sizes.sizeof() + sizes.preheader, "byte"), parts.join(" + "))
}

/// One sentence on why each character has this width.
pub fn why_this_width(s: &PyObject) -> String {
    let kind = s.kind();
    if !s.is_ready() {
        return "This legacy string has no character width yet.".into();
    } else if s.text().is_none() {
        return format!("The string has space for {} per character.", count(kind, "byte"));
    } else if s.length() == 0 {
        return "Even the empty string has a header and a terminator.".into();
    }
    let Some(widest) = s.first_widest().map(|(_, point)| glyph(point)) else {
        return "Every character is ASCII, so each takes 1 byte.".into();
    };
    let longer = s.header_size() - s.layout.size_of(Struct::Ascii);
    match (s.class(), s.structure) {
        (Class::Latin1, Struct::Unicode) => "Every character fits in 1 byte.".into(),
        (Class::Latin1, _) => format!(
            "{widest} fits in 1 byte but is not ASCII, which makes the header {longer} bytes longer."
        ),
        (_, Struct::Unicode) => format!(
            "{widest} needs {kind} bytes, and all characters of a string get the same width."
        ),
        _ => format!(
            "{widest} needs {kind} bytes, so all characters get {kind}, and text that is not ASCII makes the header {longer} bytes longer."
        ),
    }
}

fn describe_effect(effect: &StepEffect) -> String {
    let result = match (&effect.step, &effect.outcome) {
        (_, StepResult::Appended { how: Appended::Copied(ResizeBlocker::Wider { .. }), .. }) => {
            "every character is copied into a new, wider string"
        }
        (_, StepResult::Appended { how: Appended::Copied(ResizeBlocker::Hashed), .. }) => {
            "the text is copied into a new string, because the old one's hash is stored"
        }
        (_, StepResult::Appended { how: Appended::Copied(_), .. }) => {
            "the text is copied into a new string"
        }
        (_, StepResult::Appended { how: Appended::Resized { .. }, .. }) => {
            "nothing else refers to the string, so CPython reuses its memory. To your program it is a new string"
        }
        (Step::Append(_), _) => "one of the two strings is empty, so the result is the other one",
        (Step::Hash, _) => "the header now has the hash, so it is not computed again",
        (Step::Intern, _) => "interning an equal string now returns this object",
        (Step::Free, _) => {
            "something else still refers to the string, or it is immortal, so it is not freed"
        }
        (Step::Ready, _) => "the string has its final form",
        (Step::Utf8 | Step::Wstr, _) if effect.growth() > 0 => {
            "an extension asked for a copy of the text, and the string keeps that copy"
        }
        (Step::Utf8 | Step::Wstr, _) => {
            "an extension asked for the text, and no new copy was needed"
        }
    };
    format!("Then {}: {result}.", effect.step)
}
