//! A scene as cards: each object once, with every name and slot that leads to it.

use super::{left_out, shows_memory};
use crate::cpython::memory::AllocatedBy;
use crate::output::report::rows::Role;
use crate::output::report::{Card, Element, LabelledBox, Page};
use crate::output::view::View;
use crate::snippet::run::Run;
use crate::snippet::trace::{Container, Content, Item, ObjectSummary, Scene};
use crate::text::words::{commas, count, spaced_hex};
use crate::text::{self, bytes_repr, preview, printable, shorten};

/// A string that only one slot leads to gets a card of its own only in a picture this small.
const FEW_OBJECTS: usize = 6;
const MOST_NAMES: usize = 6;
const MOST_CALLS: usize = 3;
const MOST_TILES: usize = 8;

/// What leads to one object.
#[derive(Clone, Default)]
struct Holders {
    labels: Vec<String>,
    /// The Python that reaches it, from which the labels of its own slots are made.
    path: Option<String>,
    has_a_name: bool,
    is_in_a_slot: bool,
}

/// Beside a row of its own 6 bytes, "39 bytes" would be taken for a wrong length.
pub fn legend(scene: &Scene) -> Option<&'static str> {
    let is_bytes = |object: &Content| matches!(object, Content::Text(it) if it.is_bytes);
    let legend = "A size counts the object's header too, so it is more than len() of the bytes.";
    scene.objects.iter().any(is_bytes).then_some(legend)
}

pub fn picture(run: &Run, scene: &Scene, view: &View, most: usize) -> Page<'static> {
    let holders = holders(scene);
    let draws_intern_table = run.snippet.source.text.contains("intern(");
    let is_drawn = |index: &usize| {
        let Holders { labels, has_a_name, is_in_a_slot, .. } = &holders[*index];
        let is_container = matches!(scene.objects[*index], Content::Container(_));
        *has_a_name
            || labels.len() > 1
            || *is_in_a_slot && (is_container || scene.objects.len() <= FEW_OBJECTS)
    };
    let drawn: Vec<usize> = (0..scene.objects.len()).filter(is_drawn).collect();

    let calls: Vec<_> =
        (0..scene.frames.len()).filter_map(|depth| call_card(scene, depth)).collect();
    let mut cards = calls[calls.len().saturating_sub(MOST_CALLS)..].to_vec();
    for &index in drawn.iter().take(most) {
        let mut names: Vec<_> =
            holders[index].labels.iter().map(|label| shorten(label, 20)).collect();
        if names.len() > MOST_NAMES {
            names.truncate(MOST_NAMES - 1);
            names.push("…".into());
        }
        if draws_intern_table
            && matches!(&scene.objects[index], Content::Text(it) if it.is_interned)
        {
            names.push("intern table".into());
        }
        cards.push(match &scene.objects[index] {
            Content::Text(snapshot) => {
                Card { names, ..text_card(run, snapshot, shows_memory(run, view)) }
            }
            Content::Container(container) => Card { names, ..container_card(scene, container) },
        });
    }
    if cards.is_empty() {
        return Vec::new();
    }
    let mut page = vec![Element::Names(cards)];
    page.extend(left_out(drawn.len(), most, "object"));
    page
}

fn holders(scene: &Scene) -> Vec<Holders> {
    let mut holders = vec![Holders::default(); scene.objects.len()];
    for (depth, frame) in scene.frames.iter().enumerate() {
        let number = call_number(scene, depth);
        for (name, item) in &frame.names {
            let Some(held) = item.index().and_then(|index| holders.get_mut(index)) else {
                continue;
            };
            let name = printable(name);
            held.labels.push(match &frame.function {
                Some(function) => format!("{name} in {}{number}", printable(function)),
                None => name.clone(),
            });
            held.path.get_or_insert(name);
            held.has_a_name = true;
        }
    }
    if let Some(held) =
        scene.result.as_ref().and_then(Item::index).and_then(|index| holders.get_mut(index))
    {
        held.has_a_name = true;
        if scene.frames.len() > 1 {
            held.labels.push("returned".into());
        }
    }
    for (index, content) in scene.objects.iter().enumerate() {
        let Content::Container(container) = content else { continue };
        let path = shorten(holders[index].path.as_deref().unwrap_or("…"), 40);
        for key in &container.keys {
            if let Some(held) = key.index().and_then(|index| holders.get_mut(index)) {
                held.labels.push(format!("key of {path}"));
            }
        }
        for (position, item) in container.items.iter().enumerate() {
            let Some(held) = item.index().and_then(|index| holders.get_mut(index)) else {
                continue;
            };
            let label = if container.is_ordered {
                format!("{path}[{}]", slot_name(scene, container, position))
            } else {
                format!("in {path}")
            };
            held.path.get_or_insert_with(|| label.clone());
            held.labels.push(label);
            held.is_in_a_slot = true;
        }
    }
    holders
}

/// What tells the calls of a recursion apart, such as ` #2`. The first call has none.
fn call_number(scene: &Scene, depth: usize) -> String {
    let function = &scene.frames[depth].function;
    match scene.frames[..=depth].iter().filter(|frame| frame.function == *function).count() {
        1 => String::new(),
        number => format!(" #{number}"),
    }
}

fn call_card(scene: &Scene, depth: usize) -> Option<Card> {
    let frame = &scene.frames[depth];
    let function = frame.function.as_ref()?;
    let slots = frame
        .names
        .iter()
        .take(MOST_TILES)
        .map(|(name, item)| slot(scene, shorten(&printable(name), 16), item));
    Some(Card {
        text: format!("{}(){}", shorten(&printable(function), 20), call_number(scene, depth)),
        origin: if frame.names.is_empty() {
            "a call with no names of its own"
        } else {
            "a call, with its own names"
        }
        .into(),
        tiles: slots.collect(),
        ..Card::new(Role::State)
    })
}

fn container_card(scene: &Scene, container: &Container) -> Card {
    let slots = container.items.iter().enumerate().map(|(position, item)| {
        let name =
            if container.is_ordered { slot_name(scene, container, position) } else { "·".into() };
        slot(scene, name, item)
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
fn slot_name(scene: &Scene, container: &Container, position: usize) -> String {
    container.keys.get(position).map_or(position.to_string(), |key| describe(scene, key))
}

/// A slot holds a reference, which the arrow stands for. A number is simply written in it.
fn slot(scene: &Scene, name: String, item: &Item) -> LabelledBox {
    let arrow = if item.index().is_some() { "→ " } else { "" };
    let value = describe(scene, item);
    LabelledBox::new(
        Role::Field,
        name,
        format!("{arrow}{value}"),
        format!("This slot leads to {value}."),
    )
}

fn fold_tile(more: usize) -> Option<LabelledBox> {
    let more = (more > 0).then(|| format!("{} more", commas(more)))?;
    Some(LabelledBox::new(Role::Padding, "…".into(), more.clone(), format!("Not shown: {more}.")))
}

fn describe(scene: &Scene, item: &Item) -> String {
    match item {
        Item::Plain(text) | Item::Other(text) => shorten(&printable(text), 14),
        Item::Object(index) => match scene.objects.get(*index) {
            Some(Content::Text(snapshot)) => literal(snapshot, 12),
            Some(Content::Container(container)) => shorten(&printable(&container.type_name), 14),
            None => String::new(),
        },
    }
}

fn literal(snapshot: &ObjectSummary, columns: usize) -> String {
    if snapshot.is_bytes {
        return shorten(&bytes_repr(&snapshot.data()), columns);
    }
    let text = preview(snapshot.start.iter().copied(), columns);
    snapshot
        .subclass
        .as_ref()
        .map_or(text.clone(), |class| format!("{}({text})", shorten(&printable(class), 20)))
}

fn text_card(run: &Run, snapshot: &ObjectSummary, shows_memory: bool) -> Card {
    let mut card = Card { text: literal(snapshot, 22), ..Card::new(Role::Data) };
    if shows_memory {
        (card.size, card.origin) = (count(snapshot.getsizeof, "byte"), origin(run, snapshot));
    } else if let Some(allocation_site) = snapshot
        .allocation_site
        .filter(|it| it.allocated_by == AllocatedBy::Runtime && !snapshot.is_singleton)
    {
        card.origin = origin(
            run,
            &ObjectSummary { allocation_site: Some(allocation_site), ..ObjectSummary::default() },
        );
    }
    if snapshot.is_bytes {
        Card { role: Role::Cache, tiles: byte_tiles(snapshot), ..card }
    } else {
        card
    }
}

/// Each character over the bytes that it became. Bytes of no known text stand under what they are in ASCII.
fn byte_tiles(snapshot: &ObjectSummary) -> Vec<LabelledBox> {
    let data = snapshot.data();
    let mut tiles = Vec::new();
    let mut shown = 0;
    if let Some(encoding) = &snapshot.encoding {
        for character in encoding.characters.iter().take(MOST_TILES) {
            let Some(bytes) = data.get(shown..shown + character.size) else { break };
            let (face, name) = match character.point {
                Some(point) => (text::face(point), text::describe(point)),
                None => ("mark".into(), "The byte order mark".into()),
            };
            let note =
                format!("{name} became {} in {}.", count(bytes.len(), "byte"), encoding.codec);
            tiles.push(LabelledBox::new(
                Role::Cache,
                face,
                if bytes.is_empty() { "none".into() } else { spaced_hex(bytes) },
                note,
            ));
            shown += character.size;
        }
    } else {
        for (index, byte) in data.iter().enumerate().take(MOST_TILES) {
            tiles.push(LabelledBox::new(
                Role::Cache,
                if (b' '..=b'~').contains(byte) { text::face((*byte).into()) } else { "·".into() },
                spaced_hex(&[*byte]),
                format!("Byte {index} is the number {byte}."),
            ));
            shown += 1;
        }
    }
    tiles.extend(fold_tile(snapshot.length - shown.min(snapshot.length)));
    tiles
}

pub fn origin(run: &Run, snapshot: &ObjectSummary) -> String {
    if snapshot.is_singleton {
        return "a singleton, which CPython keeps for reuse".into();
    }
    let Some(allocation_site) = snapshot.allocation_site else {
        return if snapshot.is_interned { "interned" } else { "" }.into();
    };
    let line = run.snippet.source.line(allocation_site.span);
    let interned = if snapshot.is_interned { ", interned" } else { "" };
    if allocation_site.stands_in_for.is_some() {
        return format!("interned, and used on line {line}");
    }
    match allocation_site.allocated_by {
        AllocatedBy::Literal => format!("the literal on line {line}{interned}"),
        AllocatedBy::Folding => format!("line {line}, by the compiler{interned}"),
        AllocatedBy::Identifier => "a name in the code, interned".into(),
        AllocatedBy::Interpreter => "CPython keeps it ready".into(),
        AllocatedBy::Runtime => {
            format!("line {line}, by {}{interned}", run.snippet.source.quote(allocation_site.span))
        }
    }
}

/// The cards of one step: every name, numbers too, with a mark on those that it changed.
pub fn step_cards(
    run: &Run,
    scene: &Scene,
    before: Option<&Scene>,
    view: &View,
    most: usize,
) -> Vec<Card> {
    let draw = |scene: &Scene| {
        let mut cards = match picture(run, scene, view, most).into_iter().next() {
            Some(Element::Names(cards)) => cards,
            _ => Vec::new(),
        };
        let own = scene.frames.first().into_iter().flat_map(|frame| &frame.names);
        let plain =
            own.filter(|(_, item)| item.index().is_none() && *item != Item::Other("module".into()));
        let card = |(name, item): &(String, Item)| Card {
            names: vec![shorten(&printable(name), 20)],
            text: describe(scene, item),
            ..Card::new(Role::Object)
        };
        cards.extend(plain.take(most).map(card));
        cards
    };
    let mut cards = draw(scene);
    let earlier = before.map_or(Vec::new(), draw);
    for card in &mut cards {
        let is_as_it_was =
            |name: &String| earlier.iter().any(|it| it.names.contains(name) && it.looks_like(card));
        let is_unchanged =
            card.names.iter().all(is_as_it_was) && earlier.iter().any(|it| it.looks_like(card));
        card.is_changed = !is_unchanged;
    }
    cards
}
