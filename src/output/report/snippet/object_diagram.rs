//! An object graph as cards: one for each object, with every name and slot that refers to it.

use super::{omitted, shows_memory};
use crate::cpython::memory::AllocatedBy;
use crate::output::report::rows::Role;
use crate::output::report::{Card, CardName, Element, LabelledBox, Page};
use crate::output::view::View;
use crate::snippet::interpreter::value::Type;
use crate::snippet::run::Run;
use crate::snippet::trace::{
    Changes, Container, Content, Item, LineStep, ObjectGraph, ObjectSummary,
};
use crate::text::words::{commas, count, spaced_hex};
use crate::text::{self, bytes_repr, preview, printable, shorten};

/// A string that only one slot refers to gets its own card only if the graph has at most this many
/// objects.
const SMALL_GRAPH_OBJECTS: usize = 6;
const MAX_NAMES: usize = 6;
const MAX_CALLS: usize = 3;
const MAX_TILES: usize = 8;

/// The names and slots that refer to one object.
#[derive(Clone, Default)]
struct Referrers {
    labels: Vec<CardName>,
    /// A Python expression for the object. The labels of its own slots start with it.
    path: Option<String>,
    has_name: bool,
    is_in_slot: bool,
}

/// Without this legend, a reader could mistake the size of a bytes object for its length.
pub fn legend(graph: &ObjectGraph) -> Option<&'static str> {
    let is_bytes = |object: &Content| matches!(object, Content::Text(it) if it.is_bytes);
    let legend =
        "The size includes the object's header, so it is larger than len() of the bytes object.";
    graph.objects.iter().any(is_bytes).then_some(legend)
}

pub fn diagram(run: &Run, graph: &ObjectGraph, view: &View, max_objects: usize) -> Page<'static> {
    let (mut cards, objects) = cards(run, graph, &Changes::default(), view, max_objects);
    if cards.is_empty() {
        return Vec::new();
    }
    // A slide has no asides, so a card says what is left out.
    if view.is_slide() && objects > max_objects {
        let text = format!("… {}", count(objects - max_objects, "more object"));
        cards.push(Card { text, ..Card::new(Role::Padding) });
    }
    let mut page = vec![Element::Names(cards)];
    page.extend(omitted(objects, max_objects, "object"));
    page
}

/// The cards of one step, including cards for plain values such as numbers. Assigned names and
/// changed containers are marked.
pub fn step_cards(run: &Run, step: &LineStep, view: &View, max_objects: usize) -> Vec<Card> {
    let LineStep { graph, changes, .. } = step;
    let mut value_cards = Vec::new();
    for (depth, frame) in graph.frames.iter().enumerate() {
        for (name, item) in &frame.names {
            let is_module = matches!(item, Item::Other(class) if class == Type::Module.name());
            // The card of a call shows its locals, so a local gets its own card only to be marked.
            let is_shown = frame.function.is_none() || changes.is_assigned(depth, name);
            if item.index().is_none() && !is_module && is_shown {
                value_cards.push(Card {
                    names: fit_labels(vec![variable_label(graph, depth, name, changes)]),
                    text: describe(graph, item),
                    ..Card::new(Role::Object)
                });
            }
        }
    }
    let (mut cards, _) = cards(run, graph, changes, view, max_objects);
    cards.extend(keep_at_most(max_objects, value_cards, is_marked));
    cards
}

/// Returns the cards of the calls and of at most `max_objects` objects, and how many objects would
/// have a card without that limit.
fn cards(
    run: &Run,
    graph: &ObjectGraph,
    changes: &Changes,
    view: &View,
    max_objects: usize,
) -> (Vec<Card>, usize) {
    let draws_intern_table = run.snippet.source.text.contains("intern(");
    let mut object_cards = Vec::new();
    for (index, referrers) in referrers(graph, changes).into_iter().enumerate() {
        let content = &graph.objects[index];
        let is_container = matches!(content, Content::Container(_));
        let is_drawn = referrers.has_name
            || referrers.labels.len() > 1
            || referrers.is_in_slot && (is_container || graph.objects.len() <= SMALL_GRAPH_OBJECTS);
        if !is_drawn {
            continue;
        }
        let mut names = fit_labels(referrers.labels);
        let card = match content {
            Content::Text(summary) => {
                if draws_intern_table && summary.is_interned {
                    names.push(CardName::new("intern table"));
                }
                text_card(run, summary, shows_memory(run, view))
            }
            Content::Container(container) => container_card(graph, container),
        };
        object_cards.push(Card { names, is_changed: changes.has_changed(index), ..card });
    }
    let objects = object_cards.len();

    let mut cards: Vec<_> =
        (0..graph.frames.len()).filter_map(|depth| call_card(graph, depth)).collect();
    cards.drain(..cards.len().saturating_sub(MAX_CALLS));
    cards.extend(keep_at_most(max_objects, object_cards, is_marked));
    (cards, objects)
}

fn is_marked(card: &Card) -> bool {
    card.is_changed || card.names.iter().any(|name| name.is_assigned)
}

/// Shortens each label, and replaces those that do not fit by an ellipsis.
fn fit_labels(mut labels: Vec<CardName>) -> Vec<CardName> {
    if labels.len() > MAX_NAMES {
        labels = keep_at_most(MAX_NAMES - 1, labels, |label| label.is_assigned);
        labels.push(CardName::new("…"));
    }
    for label in &mut labels {
        label.text = shorten(&label.text, 20);
    }
    labels
}

/// Keeps the marked items, and then the first of the others. Their order stays the same.
fn keep_at_most<T>(limit: usize, mut items: Vec<T>, is_marked: impl Fn(&T) -> bool) -> Vec<T> {
    while items.len() > limit {
        let last_unmarked = items.iter().rposition(|item| !is_marked(item));
        items.remove(last_unmarked.unwrap_or(items.len() - 1));
    }
    items
}

fn referrers(graph: &ObjectGraph, changes: &Changes) -> Vec<Referrers> {
    let mut referrers = vec![Referrers::default(); graph.objects.len()];
    for (depth, frame) in graph.frames.iter().enumerate() {
        for (name, item) in &frame.names {
            let Some(referrer) = item.index().and_then(|index| referrers.get_mut(index)) else {
                continue;
            };
            referrer.labels.push(variable_label(graph, depth, name, changes));
            referrer.path.get_or_insert_with(|| printable(name));
            referrer.has_name = true;
        }
    }
    if let Some(referrer) =
        graph.result.as_ref().and_then(Item::index).and_then(|index| referrers.get_mut(index))
    {
        referrer.has_name = true;
        if graph.frames.len() > 1 {
            referrer.labels.push(CardName::new("returned"));
        }
    }
    for (index, content) in graph.objects.iter().enumerate() {
        let Content::Container(container) = content else { continue };
        let path = shorten(referrers[index].path.as_deref().unwrap_or("…"), 40);
        for key in &container.keys {
            if let Some(referrer) = key.index().and_then(|index| referrers.get_mut(index)) {
                referrer.labels.push(CardName::new(format!("key of {path}")));
            }
        }
        for (position, item) in container.items.iter().enumerate() {
            let Some(referrer) = item.index().and_then(|index| referrers.get_mut(index)) else {
                continue;
            };
            let label = if container.is_ordered {
                format!("{path}[{}]", slot_name(graph, container, position))
            } else {
                format!("in {path}")
            };
            referrer.path.get_or_insert_with(|| label.clone());
            referrer.labels.push(CardName::new(label));
            referrer.is_in_slot = true;
        }
    }
    referrers
}

/// The name of a variable, with its function if it is a local, as in `s in f #2`.
fn variable_label(graph: &ObjectGraph, depth: usize, name: &str, changes: &Changes) -> CardName {
    let mut text = printable(name);
    if let Some(function) = &graph.frames[depth].function {
        text += &format!(" in {}{}", printable(function), call_number(graph, depth));
    }
    CardName { text, is_assigned: changes.is_assigned(depth, name) }
}

/// A suffix such as ` #2` that distinguishes recursive calls. The first call has none.
fn call_number(graph: &ObjectGraph, depth: usize) -> String {
    let function = &graph.frames[depth].function;
    match graph.frames[..=depth].iter().filter(|frame| frame.function == *function).count() {
        1 => String::new(),
        number => format!(" #{number}"),
    }
}

fn call_card(graph: &ObjectGraph, depth: usize) -> Option<Card> {
    let frame = &graph.frames[depth];
    let function = frame.function.as_ref()?;
    let slots = frame
        .names
        .iter()
        .take(MAX_TILES)
        .map(|(name, item)| slot(graph, shorten(&printable(name), 16), item));
    Some(Card {
        text: format!("{}(){}", shorten(&printable(function), 20), call_number(graph, depth)),
        origin: if frame.names.is_empty() {
            "a call with no local names"
        } else {
            "a call and its local names"
        }
        .into(),
        tiles: slots.collect(),
        ..Card::new(Role::State)
    })
}

fn container_card(graph: &ObjectGraph, container: &Container) -> Card {
    let slots = container.items.iter().enumerate().map(|(position, item)| {
        let name =
            if container.is_ordered { slot_name(graph, container, position) } else { "·".into() };
        slot(graph, name, item)
    });
    let mut tiles: Vec<_> = slots.collect();
    tiles.extend(fold_tile(container.length.saturating_sub(container.items.len())));
    Card {
        text: shorten(&printable(&container.type_name), 20),
        size: count(container.length, "item"),
        origin: if container.is_ordered { "" } else { "in no fixed order" }.into(),
        tiles,
        ..Card::new(Role::Field)
    }
}

/// A dict's key, or else the index.
fn slot_name(graph: &ObjectGraph, container: &Container, position: usize) -> String {
    container.keys.get(position).map_or(position.to_string(), |key| describe(graph, key))
}

/// The arrow shows that a slot holds a reference. A number is written without one.
fn slot(graph: &ObjectGraph, name: String, item: &Item) -> LabelledBox {
    let arrow = if item.index().is_some() { "→ " } else { "" };
    let value = describe(graph, item);
    LabelledBox::new(
        Role::Field,
        name,
        format!("{arrow}{value}"),
        format!("This slot refers to {value}."),
    )
}

fn fold_tile(more: usize) -> Option<LabelledBox> {
    let more = (more > 0).then(|| format!("{} more", commas(more)))?;
    Some(LabelledBox::new(Role::Padding, "…".into(), more.clone(), format!("Not shown: {more}.")))
}

fn describe(graph: &ObjectGraph, item: &Item) -> String {
    match item {
        Item::Plain(text) | Item::Other(text) => shorten(&printable(text), 14),
        Item::Object(index) => match graph.objects.get(*index) {
            Some(Content::Text(summary)) => literal(summary, 12),
            Some(Content::Container(container)) => shorten(&printable(&container.type_name), 14),
            None => String::new(),
        },
    }
}

fn literal(summary: &ObjectSummary, columns: usize) -> String {
    if summary.is_bytes {
        return shorten(&bytes_repr(&summary.data()), columns);
    }
    let text = preview(summary.start.iter().copied(), columns);
    summary
        .subclass
        .as_ref()
        .map_or(text.clone(), |class| format!("{}({text})", shorten(&printable(class), 20)))
}

fn text_card(run: &Run, summary: &ObjectSummary, shows_memory: bool) -> Card {
    let mut card = Card { text: literal(summary, 22), ..Card::new(Role::Data) };
    if shows_memory {
        (card.size, card.origin) = (count(summary.getsizeof, "byte"), origin(run, summary));
    } else if let Some(allocation_site) = summary
        .allocation_site
        .filter(|it| it.allocated_by == AllocatedBy::Runtime && !summary.is_singleton)
    {
        card.origin = origin(
            run,
            &ObjectSummary { allocation_site: Some(allocation_site), ..ObjectSummary::default() },
        );
    }
    if summary.is_bytes {
        Card { role: Role::Cache, tiles: byte_tiles(summary), ..card }
    } else {
        card
    }
}

/// Shows each character above its encoded bytes. If the bytes did not come from `encode`, shows
/// each byte below its ASCII character.
fn byte_tiles(summary: &ObjectSummary) -> Vec<LabelledBox> {
    let data = summary.data();
    let mut tiles = Vec::new();
    let mut shown = 0;
    if let Some(encoding) = &summary.encoding {
        for character in encoding.characters.iter().take(MAX_TILES) {
            let Some(bytes) = data.get(shown..shown + character.size) else { break };
            let (label, name) = match character.point {
                Some(point) => (text::cell_label(point), text::describe(point)),
                None => ("BOM".into(), "The byte order mark".into()),
            };
            let note = format!(
                "{name} is encoded as {} in {}.",
                count(bytes.len(), "byte"),
                encoding.codec
            );
            tiles.push(LabelledBox::new(
                Role::Cache,
                label,
                if bytes.is_empty() { "none".into() } else { spaced_hex(bytes) },
                note,
            ));
            shown += character.size;
        }
    } else {
        for (index, byte) in data.iter().enumerate().take(MAX_TILES) {
            tiles.push(LabelledBox::new(
                Role::Cache,
                if (b' '..=b'~').contains(byte) {
                    text::cell_label((*byte).into())
                } else {
                    "·".into()
                },
                spaced_hex(&[*byte]),
                format!("Byte {index} is the number {byte}."),
            ));
            shown += 1;
        }
    }
    tiles.extend(fold_tile(summary.length - shown.min(summary.length)));
    tiles
}

pub fn origin(run: &Run, summary: &ObjectSummary) -> String {
    if summary.is_singleton {
        return "a singleton, which CPython keeps for reuse".into();
    }
    let Some(allocation_site) = summary.allocation_site else {
        return if summary.is_interned { "interned" } else { "" }.into();
    };
    let line = run.snippet.source.line(allocation_site.span);
    let interned = if summary.is_interned { ", interned" } else { "" };
    if allocation_site.proxy_for.is_some() {
        return format!("interned, and used on line {line}");
    }
    match allocation_site.allocated_by {
        AllocatedBy::Literal => format!("the literal on line {line}{interned}"),
        AllocatedBy::Folding => format!("line {line}, by the compiler{interned}"),
        AllocatedBy::Identifier => "a name in the code, interned".into(),
        AllocatedBy::Interpreter => "kept by the interpreter".into(),
        AllocatedBy::Runtime => {
            format!("line {line}, by {}{interned}", run.snippet.source.quote(allocation_site.span))
        }
    }
}

/// A return value as a phrase, such as `9`, `'bob'` or `a list with 2 items`.
pub fn returned_value(graph: &ObjectGraph, item: &Item) -> String {
    match item {
        Item::Plain(repr) => repr.clone(),
        Item::Other(class) => format!("a value of type {class}"),
        Item::Object(index) => match &graph.objects[*index] {
            Content::Text(summary) => literal(summary, 22),
            Content::Container(it) => {
                format!("a {} with {}", it.type_name, count(it.length, "item"))
            }
        },
    }
}
