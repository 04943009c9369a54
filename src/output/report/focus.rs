//! One part of a string enlarged, with the rest as an outline.

use super::diagrams::{ScaleBar, ScaleDiagram, Segment, c_declaration};
use super::fields::Reading;
use super::rows::{self, Cells, Folding, Role, Row};
use super::{Element, Map, Page, map, scale};
use crate::cpython::layout::{Field, Slot, Struct};
use crate::cpython::memory::{BlockName, PyObject};
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::output::view::{Part, View};
use crate::text::words::{and, count};

pub fn page(inspection: &Inspection, part: Part, view: &View) -> Option<Page<'static>> {
    let s = inspection.valid_object()?;
    let is_in_state = |field| s.layout.state_bits.iter().any(|slot| slot.field == field);
    let subject = match part {
        Part::Header => format!("Why {} bytes: the header", s.header_size()),
        _ => subject(part),
    };
    let mut page = vec![Element::Title(format!("{subject} of {}", map::title(inspection, view)))];
    page.extend(match part {
        Part::Header => header(s),
        Part::Data => data(s, view),
        Part::Field(field) if field == Field::State || is_in_state(field) => state(s, field),
        Part::Field(field) => match s.slot(field) {
            Some(slot) => one_field(s, slot),
            None => absent(s, field),
        },
    });
    if view.is_slide() {
        page.retain(|element| !matches!(element, Element::Map(_)));
    }
    if part == Part::Header {
        page.extend(map::legend(s, false));
    }
    page.extend(map::evidence(inspection));
    Some(page)
}

/// The first words of a title.
pub fn subject(part: Part) -> String {
    match part {
        Part::Field(Field::State) => "The state bits".into(),
        Part::Field(field) => format!("The field {}", field.name()),
        Part::Header => "The header".into(),
        Part::Data => "The data".into(),
    }
}

fn header(s: &PyObject) -> Page<'static> {
    let name = s.structure.name();
    let size = s.header_size();
    let fields = scale::fields(s);
    let sum: Vec<_> = fields.iter().map(|field| field.size.to_string()).collect();
    let caption = format!("{name}: {size} = {}", sum.join(" + "));
    let rows =
        vec![marked_bar(scale::outline(s), Part::Header), ScaleBar { caption, segments: fields }];
    let mut page = vec![Element::ScaleDiagram(ScaleDiagram::of_bytes(rows))];
    let common = s.layout.size_of(Struct::Object);
    let mut sentences = format!(
        "The first {common} bytes are a PyObject, with which every Python object begins. This string adds {}.",
        size - common
    );
    if let Some(padding) = s.slot(Field::Padding) {
        let unused = count(padding.size(), "byte");
        let word = s.target.word();
        sentences += &format!(
            " The compiler leaves {unused} unused, so that what follows starts at a multiple of {word}."
        );
    }
    page.push(Element::Text(sentences));
    page.push(filtered_map(s, |row| {
        row.block == BlockName::Object && row.offset < size && matches!(row.cells, Cells::Bytes(_))
    }));
    page
}

fn data(s: &PyObject, view: &View) -> Page<'static> {
    // This many bytes fit across a page, at two hex digits each.
    const MAX_BYTES: usize = 20;
    let rows: Vec<Row> = rows::characters(s, (MAX_BYTES / s.kind().max(1)).max(4)).collect();
    let segment = |row: &Row| {
        let label = match row.role {
            Role::Terminator => "end",
            _ if row.value.is_empty() => &row.label,
            _ => &row.value,
        };
        let segment = Segment::new(row.role, label, row.bits.len() as u64 / 8);
        Segment { cells: digits(row), ..segment.folded_to(4) }
    };
    let caption = format!("The data, at {} per character", count(s.char_size, "byte"));
    let mut page = vec![
        marked(scale::outline(s), Part::Data),
        Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![ScaleBar {
            caption,
            segments: rows.iter().map(segment).collect(),
        }])),
    ];
    page.push(Element::Text(super::notes::headline(s)));
    page.push(map_of(s, rows::characters(s, view.limit(rows::FOLD_ABOVE, 0)).collect()));
    page
}

/// `chosen` is a bit-field, or all of `state`.
fn state(s: &PyObject, chosen: Field) -> Page<'static> {
    let segment = |slot: &Slot| Segment {
        cells: digits(&rows::bit_field(s, slot)),
        note: Reading::of(s, slot).phrase(),
        is_marked: slot.field == chosen,
        ..Segment::new(Role::State, slot.field.name(), slot.bits.len() as u64)
    };
    let bar = |slots: &[Slot]| {
        let offset = slots[0].offset();
        let unused_bit = |bit: usize| match s.head().known_at(offset) >> bit & 1 {
            1 => (s.head().bytes()[offset] >> bit & 1).to_string(),
            _ => "?".into(),
        };
        state_byte(slots, &s.target, segment, unused_bit)
    };
    let bytes = || s.layout.state_bits.chunk_by(|a, b| a.offset() == b.offset());
    let mut page = vec![
        marked(scale::detailed(s), Part::Field(Field::State)),
        Element::ScaleDiagram(ScaleDiagram::of_bits(bytes().map(bar).collect())),
    ];
    page.extend(bytes().filter_map(|slots| byte_as_expression(s, slots)).map(Element::Text));
    page.push(filtered_map(s, |row| row.role == Role::State));
    page
}

/// One byte of `state`, with the most significant bit first. `segment` draws a bit-field, and
/// `unused_bit` gives the cell of a bit that belongs to none.
pub fn state_byte(
    slots: &[Slot],
    target: &Target,
    segment: impl Fn(&Slot) -> Segment,
    unused_bit: impl Fn(usize) -> String,
) -> ScaleBar {
    let offset = slots[0].offset();
    let mut slots: Vec<&Slot> = slots.iter().collect();
    slots.sort_by_key(|slot| std::cmp::Reverse(slot.shift(target)));
    let unused = |bits: std::ops::Range<usize>| {
        let segment = Segment::new(Role::Padding, "unused", bits.len() as u64);
        (!bits.is_empty())
            .then(|| Segment { cells: bits.rev().map(&unused_bit).collect(), ..segment })
    };
    let mut segments = Vec::new();
    let mut above = 8;
    for slot in slots {
        let shift = slot.shift(target);
        segments.extend(unused(shift + slot.bits.len()..above));
        segments.push(segment(slot));
        above = shift;
    }
    segments.extend(unused(0..above));
    ScaleBar {
        caption: format!("The bits of the byte at offset {offset}, highest bit first"),
        segments,
    }
}

/// The byte as an expression of its bit-fields. `None` if the value of one is unknown.
fn byte_as_expression(s: &PyObject, slots: &[Slot]) -> Option<String> {
    let mut terms = Vec::new();
    let mut byte = 0;
    let mut used = 0;
    for slot in slots.iter().rev() {
        let value = s.read(slot).ok()?;
        let shift = slot.shift(&s.target);
        terms.push(format!("({value} << {shift})"));
        byte |= value << shift;
        used |= slot.mask(&s.target);
    }
    if s.target.machine().big_endian {
        terms.reverse();
    }
    let rest = if used == u8::MAX { "" } else { ", apart from the unused bits" };
    Some(format!("The byte is {byte:#04x} = {}{rest}.", terms.join(" | ")))
}

fn one_field(s: &PyObject, slot: &Slot) -> Page<'static> {
    let is_field = |row: &Row| row.block == BlockName::Object && row.bits == slot.bits;
    let label = rows::label_of(slot);
    let segments = rows::rows(s, Vec::new(), Folding::DEFAULT).find(is_field).map(|row| Segment {
        cells: digits(&row),
        note: row.phrase,
        ..Segment::new(row.role, label, slot.size() as u64)
    });
    let caption = field_caption(slot);
    let mut page = vec![
        marked(scale::detailed(s), Part::Field(slot.field)),
        Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![ScaleBar {
            caption,
            segments: Vec::from_iter(segments),
        }])),
    ];
    if slot.size() > 1 && slot.field.is_one_number() {
        let first = if s.target.machine().big_endian { "highest" } else { "lowest" };
        let meaning = Reading::find(s, slot.field).map(|it| it.phrase()).unwrap_or_default();
        page.push(Element::Text(format!(
            "{label}: {meaning}. This platform stores a number's {first} byte first."
        )));
    }
    page
}

pub fn field_caption(slot: &Slot) -> String {
    let declaration = c_declaration(slot.c_type, rows::label_of(slot));
    format!("{declaration}, at offset {}", slot.offset())
}

fn absent(s: &PyObject, field: Field) -> Page<'static> {
    let name = field.name();
    let struct_name = s.structure.name();
    let why = match s.layout.slot(Struct::Unicode, field) {
        Some(slot) => format!(
            "This string has no {name}: it is a {struct_name}, which ends at offset {}, and {name} belongs to {}.",
            s.header_size(),
            slot.owner.name()
        ),
        None => format!(
            "A str has no {name} on this target. Its fields are {}.",
            and(s.layout.values(s.structure).map(|slot| slot.field.name()))
        ),
    };
    vec![marked(scale::detailed(s), Part::Field(field)), Element::Text(why)]
}

fn marked(segments: Vec<Segment>, part: Part) -> Element<'static> {
    Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![marked_bar(segments, part)]))
}

/// The whole string, with one part marked.
fn marked_bar(mut segments: Vec<Segment>, part: Part) -> ScaleBar {
    for segment in &mut segments {
        segment.is_marked = segment.part == Some(part);
    }
    let size = count(segments.iter().map(|it| it.size).sum::<u64>(), "byte");
    let mark = if segments.iter().any(|it| it.is_marked) {
        format!(", with {} marked", part.name())
    } else {
        String::new()
    };
    ScaleBar { caption: format!("The whole string, {size}{mark}"), segments }
}

fn digits(row: &Row) -> Vec<String> {
    match &row.cells {
        Cells::Bytes(bytes) => bytes.iter().map(|byte| byte.digits.clone()).collect(),
        Cells::Bits(bits) => bits.digits.chars().map(String::from).collect(),
        Cells::Folded => Vec::new(),
    }
}

fn filtered_map(s: &PyObject, is_wanted: impl Fn(&Row) -> bool) -> Element<'static> {
    map_of(s, rows::rows(s, Vec::new(), Folding::DEFAULT).filter(is_wanted).collect())
}

fn map_of(s: &PyObject, rows: Vec<Row>) -> Element<'static> {
    Element::Map(Map::of_rows(rows, s.target.word()))
}
