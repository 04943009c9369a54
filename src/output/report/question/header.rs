//! Blank figures of the header. They depend only on the target, and never on the string.

use super::{BLANK, BLANK_SIZE, blank_box, blank_total, prompt};
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::memory::BlockName;
use crate::cpython::targets::Target;
use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, Segment};
use crate::output::report::rows::{Bits, Byte, Cells, Heading, Role, Row, label_of};
use crate::output::report::{Element, LabelledBox, Map, Page, focus};

const BLANK_BIT: &str = "_";
const BLANK_BYTE: &str = "__";

/// Stands for the fields that only some strings have, whether this string has them or not.
pub fn other_fields() -> LabelledBox {
    blank_box(Role::Cache, "other fields, if any", BLANK_SIZE)
}

/// A blank box for the size of each member. Padding comes last, so its position is not revealed.
pub fn member_sizes<'a>(members: impl Iterator<Item = &'a Slot>) -> Vec<LabelledBox> {
    let fields = members.filter(|slot| slot.field != Field::Padding);
    let mut boxes: Vec<_> =
        fields.map(|slot| blank_box(Role::of(slot), label_of(slot), BLANK)).collect();
    boxes.push(blank_box(Role::Padding, "padding, if any", BLANK));
    boxes
}

/// The question about the size of each part of the header.
pub fn sizes(target: &Target) -> Page<'static> {
    let mut boxes = member_sizes(Layout::of(target).members(Struct::Ascii));
    boxes.push(LabelledBox { bytes: BLANK.into(), ..other_fields() });
    vec![blank_total("The header", boxes), prompt("how many bytes each part takes")]
}

/// The map of the fields that every string begins with.
pub fn map(target: &Target) -> Element<'static> {
    let layout = Layout::of(target);
    let mut rows = Vec::<Row>::new();
    let mut owner = None;
    for slot in layout.members(Struct::Ascii) {
        let is_first = owner.replace(slot.owner) != Some(slot.owner);
        let byte = Byte { digits: BLANK_BYTE.into(), is_known: false };
        rows.push(Row {
            heading: is_first.then(|| Heading::new(slot.owner.name())),
            ..blank_row(slot, Role::of(slot), Cells::Bytes(vec![byte; slot.size()]))
        });
        if slot.field == Field::State {
            for bit_field in &layout.state_bits {
                let row = blank_row(bit_field, Role::State, blank_bits(bit_field, target));
                let repeats_offset = rows.last().is_some_and(|above| above.offset == row.offset);
                rows.push(Row { repeats_offset, ..row });
            }
        }
    }
    Element::Map(Map::of_rows(rows, target.word()))
}

fn blank_row(slot: &Slot, role: Role, cells: Cells) -> Row {
    Row {
        cells,
        term: slot.field.name(),
        c_type: slot.c_type,
        phrase: BLANK.into(),
        ..Row::new(BlockName::Object, slot.bits.clone(), role, label_of(slot).into())
    }
}

fn blank_bits(slot: &Slot, target: &Target) -> Cells {
    let (width, shift) = (slot.bits.len(), slot.shift(target));
    let start = 8 - width - shift;
    let digits = BLANK_BIT.repeat(width);
    let pattern = format!("{}{digits}{}", ".".repeat(start), ".".repeat(shift));
    Cells::Bits(Bits { pattern, digits, start })
}

/// The question about one field. `None` if no string has that field on this target.
pub fn field(field: Field, target: &Target) -> Option<Page<'static>> {
    let layout = Layout::of(target);
    if field == Field::State || layout.state_bits.iter().any(|slot| slot.field == field) {
        return Some(state(&layout, field, target));
    }
    let slot = layout.slot(Struct::Unicode, field)?;
    let segment = Segment {
        cells: vec![BLANK_BYTE.into(); slot.size()],
        note: BLANK.into(),
        ..Segment::new(Role::of(slot), label_of(slot), slot.size() as u64)
    };
    let bar = ScaleBar { caption: focus::field_caption(slot), segments: vec![segment] };
    let task = if slot.owner > Struct::Ascii {
        "whether the string has this field, and what it holds"
    } else {
        "what the field holds"
    };
    Some(vec![Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![bar])), prompt(task)])
}

/// `chosen` is a bit-field, or all of `state`.
fn state(layout: &Layout, chosen: Field, target: &Target) -> Page<'static> {
    let segment = |slot: &Slot| Segment {
        cells: vec![BLANK_BIT.into(); slot.bits.len()],
        note: BLANK.into(),
        is_marked: slot.field == chosen,
        ..Segment::new(Role::State, slot.field.name(), slot.bits.len() as u64)
    };
    let bytes = layout.state_bits.chunk_by(|a, b| a.offset() == b.offset());
    let bars = bytes.map(|slots| focus::state_byte(slots, target, segment, |_| "·".into()));
    vec![Element::ScaleDiagram(ScaleDiagram::of_bits(bars.collect())), prompt("each bit")]
}
