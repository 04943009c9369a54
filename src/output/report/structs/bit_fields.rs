//! The bit-fields of `state`: their bytes, masks and shifts, and how these differ between layouts.

use super::LayoutGroup;
use crate::cpython::layout::{Field, Slot, Struct};
use crate::cpython::targets::Target;
use crate::output::report::Column::{Name, Number, Prose};
use crate::output::report::Table;
use crate::text::words::{and, count};

pub const FORMULA: &str = "A bit-field's value is (object[byte] & mask) >> shift.";

/// Every bit-field that some release has, in the order of declaration.
const ALL: [Field; 6] =
    [Field::Interned, Field::Kind, Field::Compact, Field::Ascii, Field::Ready, Field::Static];

#[derive(Clone, Copy, PartialEq)]
struct Position {
    byte: usize,
    mask: u8,
    shift: usize,
    width: usize,
}

impl LayoutGroup {
    fn position(&self, field: Field) -> Option<Position> {
        let slot = self.layout.slot(Struct::Ascii, field)?;
        let target = &self.targets[0];
        let width = slot.bits.len();
        Some(Position {
            byte: slot.offset(),
            mask: slot.mask(target),
            shift: slot.shift(target),
            width,
        })
    }

    fn state_offset(&self) -> usize {
        self.layout.slot(Struct::Ascii, Field::State).map_or(0, Slot::offset)
    }
}

pub fn table(group: &LayoutGroup) -> Table {
    let target = &group.targets[0];
    let row = |slot: &Slot| {
        [
            slot.field.name().into(),
            slot.c_type.into(),
            slot.bits.len().to_string(),
            slot.offset().to_string(),
            format!("{:#04x}", slot.mask(target)),
            slot.shift(target).to_string(),
        ]
    };
    let columns = [
        Name("Field"),
        Prose("C type"),
        Number("Bits"),
        Number("Byte"),
        Number("Mask"),
        Number("Shift"),
    ];
    Table::new(columns, group.layout.state_bits.iter().map(row))
}

/// One row for each bit-field, and one column for each of two layouts.
pub fn table_of_two(groups: [&LayoutGroup; 2], names: [&str; 2]) -> Table {
    let rows = ALL.into_iter().filter_map(|field| {
        let positions = groups.map(|group| group.position(field));
        let [first, second] = positions.map(|position| match position {
            Some(it) => format!("byte {}, mask {:#04x}, shift {}", it.byte, it.mask, it.shift),
            None => "none".into(),
        });
        (positions != [None, None]).then(|| [field.name().into(), first, second])
    });
    Table::new([Name("Field"), Prose(names[0]), Prose(names[1])], rows)
}

/// One row for each distinct placement of the four bit-fields that every release has.
pub fn table_of_many(groups: &[LayoutGroup], all: &[Target]) -> Table {
    let common = &ALL[..4];
    let mut rows: Vec<(Vec<Option<Position>>, Vec<Target>)> = Vec::new();
    for group in groups {
        let positions: Vec<_> = common.iter().map(|field| group.position(*field)).collect();
        match rows.iter_mut().find(|(known, _)| *known == positions) {
            Some((_, targets)) => targets.extend(&group.targets),
            None => rows.push((positions, group.targets.clone())),
        }
    }
    let row = |(positions, targets): (Vec<Option<Position>>, Vec<Target>)| {
        let cells = positions.into_iter().flatten();
        let cells = cells.map(|it| format!("{} {:#04x} {}", it.byte, it.mask, it.shift));
        let mut targets = targets;
        targets.sort_by_key(|it| (it.version().is_free_threaded(), it.version()));
        [Target::label(&targets, all)].into_iter().chain(cells).collect::<Vec<_>>()
    };
    let columns = [Prose("Targets")].into_iter().chain(common.iter().map(|it| Name(it.name())));
    Table::new(columns, rows.into_iter().map(row))
}

/// How the second layout's bit-fields differ from the first one's.
pub fn differences(old: &LayoutGroup, new: &LayoutGroup, new_name: &str) -> Vec<String> {
    let pairs: Vec<_> = ALL
        .into_iter()
        .filter_map(|field| Some((field, old.position(field)?, new.position(field)?)))
        .collect();
    let fields_where = |differs: &dyn Fn(Position, Position) -> bool| -> Vec<&str> {
        let differing = pairs.iter().filter(|(_, before, after)| differs(*before, *after));
        differing.map(|(field, ..)| field.name()).collect()
    };
    let (old_start, new_start) = (old.state_offset(), new.state_offset());

    let mut sentences = Vec::new();
    if old_start != new_start {
        sentences.push(format!("state starts at byte {new_start} instead of {old_start}."));
    }
    for (field, before, after) in &pairs {
        if before.width != after.width {
            let [before, after] = [before, after].map(|it| match it.width {
                8 => "a whole byte".into(),
                width => count(width, "bit"),
            });
            sentences.push(format!("{} is {after} instead of {before}.", field.name()));
        }
    }
    let moved = fields_where(&|before, after| before.byte - old_start != after.byte - new_start);
    if !moved.is_empty() {
        let verb = if moved.len() == 1 { "is" } else { "are" };
        sentences.push(format!("{} {verb} in another byte of state.", and(&moved)));
    }
    let masks = fields_where(&|before, after| before.mask != after.mask);
    let shifts = fields_where(&|before, after| before.shift != after.shift);
    for (what, fields) in [("mask", masks), ("shift", shifts)] {
        if fields.len() == pairs.len() {
            sentences.push(format!("Every {what} differs."));
        } else if !fields.is_empty() {
            sentences.push(format!("The {what} differs for {}.", and(fields)));
        }
    }
    if sentences.is_empty() {
        return vec![
            "The bit-fields that both have are in the same bytes, with the same masks and shifts."
                .into(),
        ];
    }

    let mut lines = vec![format!("This is how {new_name} differs. {}", sentences.join(" "))];
    let [old_machine, new_machine] = [old, new].map(|group| group.targets[0].machine());
    if old_machine.big_endian != new_machine.big_endian {
        lines.push("A big-endian compiler fills each byte from its highest bit, and a little-endian one from its lowest bit.".into());
    }
    if old_machine.msvc_bit_fields != new_machine.msvc_bit_fields && !moved.is_empty() {
        lines.push("MSVC starts a new unsigned int for the bit-fields that follow an unsigned char. GCC does not.".into());
    }
    lines.push(
        "Use PyUnicode_KIND and PyUnicode_IS_ASCII, which are correct on every target.".into(),
    );
    lines
}
