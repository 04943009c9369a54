//! The page about one string: what it is, what happened to it, its map and its size.

use super::{Map, Page, Piece, notes, proof};
use crate::Exception;
use crate::annotate::{self, Fold};
use crate::cpython::{Event, Origin};
use crate::inspection::{Effect, Frame, Inspection};
use crate::memory::{Block, BlockName, StrObject, Unknown};
use crate::text::excerpt;
use crate::words::{and, commas, count};

pub fn map(inspection: &Inspection, fold: Fold) -> Page<'_> {
    let memory = inspection.result().map(|s| {
        Piece::Map(Map {
            rows: Box::new(annotate::rows(s, &inspection.changed, fold)),
            last_offset: s.blocks().iter().map(Block::size).max().unwrap_or(0),
            word: s.target.word(),
        })
    });
    [opening(inspection), Vec::from_iter(memory), closing(inspection)]
        .into_iter()
        .flatten()
        .collect()
}

fn opening(inspection: &Inspection) -> Page<'static> {
    let mut page = vec![title(inspection)];
    page.extend(inspection.sound().map(notes::headline).map(Piece::Text));
    if let Some(events) = &inspection.events {
        page.push(Piece::Heading("Step by step, with the offsets that each step writes".into()));
        page.push(Piece::List(events.iter().map(explain).collect()));
    }
    page.extend(inspection.effects.iter().flat_map(effect));
    page.extend(inspection.exception().map(raises));
    page
}

fn closing(inspection: &Inspection) -> Page<'static> {
    let mut page = inspection.sound().map_or(Vec::new(), |s| notes::costs(inspection, s));
    page.extend(inspection.result().and_then(|s| legend(s, !inspection.changed.is_empty())));
    page.extend(notes::derived(&[inspection.target]));
    page.extend(inspection.live.iter().flat_map(proof::verdict));
    page.extend(inspection.dump.iter().flat_map(|dump| proof::findings(dump, inspection)));
    page
}

fn raises(exception: &Exception) -> Piece<'static> {
    Piece::Alert(format!("CPython raises {exception}"))
}

/// One moment of a step-through: the words, and then the memory.
pub fn frame(inspection: &Inspection, number: usize) -> (Page<'static>, Page<'_>) {
    let Frame { event, rows } = &inspection.frames[number];
    let position = format!("Step {} of {}", number + 1, inspection.frames.len());
    let mut words = vec![
        title(inspection),
        Piece::Heading(format!("{position}: {}", event.title)),
        Piece::Text(event.detail.clone()),
    ];
    words.extend(
        inspection.exception().filter(|_| number + 1 == inspection.frames.len()).map(raises),
    );
    let memory = match rows.iter().map(|row| row.offset).max() {
        None => Piece::Aside("No memory is allocated yet.".into()),
        Some(last_offset) => {
            let word = inspection.target.word();
            Piece::Map(Map { rows: Box::new(rows.iter().cloned()), last_offset, word })
        }
    };
    (words, vec![memory])
}

/// What the page is about: `'héllo'`, `S('héllo')`, `PyUnicode_New(5, 233)`.
pub fn subject(inspection: &Inspection, show: impl Fn(&StrObject) -> String) -> String {
    let filled =
        inspection.object.as_ref().filter(|s| s.text().is_some() && !inspection.has_faults());
    match (filled, &inspection.call) {
        (_, Some(call)) if inspection.effects.is_empty() => call.clone(),
        (Some(s), _) if s.is_subclass => format!("S({})", show(s)),
        (Some(s), _) => show(s),
        (None, call) => call.clone().unwrap_or_else(|| "A dump".into()),
    }
}

fn title(inspection: &Inspection) -> Piece<'static> {
    let subject = subject(inspection, |s| excerpt(s.points(), 36));
    let was_replaced =
        inspection.effects.iter().any(|effect| effect.outcome.in_place == Some(false));
    let origin = match inspection.origin.filter(|_| !was_replaced) {
        Some(Origin::Literal) => ", from a literal,",
        Some(Origin::Legacy) => ", from the legacy API,",
        _ => "",
    };
    Piece::Title(format!("{subject}{origin} on {}", inspection.target))
}

fn explain(event: &Event) -> (String, String) {
    let places = event.bytes_written().into_iter().map(|(block, bytes)| {
        let block =
            if block == BlockName::Object { String::new() } else { format!("{} ", block.as_str()) };
        let last = if bytes.len() == 1 { String::new() } else { format!("–{}", bytes.end - 1) };
        format!("{block}{}{last}", bytes.start)
    });
    let places: Vec<_> = places.collect();
    let wrote = if places.is_empty() { String::new() } else { format!(" [{}]", places.join(", ")) };
    (format!("{}{wrote}", event.title), event.detail.clone())
}

fn effect(effect: &Effect) -> [Piece<'static>; 3] {
    let (before, after) = (effect.before.getsizeof(), effect.after.getsizeof());
    let (from, to, by) = (commas(before), commas(after), count(effect.growth().abs(), "byte"));
    let size = match effect.growth() {
        1.. => format!("grows by {by}, from {from} to {to}"),
        0 => format!("stays at {to} bytes"),
        _ => format!("shrinks by {by}, from {from} to {to}"),
    };
    let changes = effect.changes.iter().map(|change| match change.from.as_str() {
        "none" => format!("{} (new)", change.field),
        _ if change.to == "none" => format!("{} (gone)", change.field),
        from => format!("{} ({from} → {})", change.field, change.to),
    });
    let changes = match and(changes) {
        none if none.is_empty() => "No field changes.".into(),
        some => format!("Changed: {some}."),
    };
    [
        Piece::Heading(format!("Then {}: {size}", effect.step)),
        Piece::Text(format!("{} {changes}", effect.outcome.note)),
        Piece::Aside(effect.step.cause().into()),
    ]
}

fn legend(s: &StrObject, has_marks: bool) -> Option<Piece<'static>> {
    let has = |why| s.blocks().iter().any(|block| block.has_unknown(why));
    let items = [
        (has(Unknown::Address) || has(Unknown::History), "** differs from process to process"),
        (has(Unknown::Uninitialised), "?? never initialised"),
        (has_marks, "▸ changed"),
    ];
    let items: Vec<_> =
        items.iter().filter(|(is_used, _)| *is_used).map(|(_, item)| *item).collect();
    (!items.is_empty()).then(|| Piece::Aside(items.join("  ·  ")))
}
