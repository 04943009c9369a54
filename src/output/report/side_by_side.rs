//! Two objects, field by field.

use super::Column::{Name, Number, Prose};
use super::Table;
use crate::cpython::layout::Field;
use crate::cpython::memory::Snapshot;
use crate::output::report::fields::Reading;
use crate::text::words::count;

pub fn side_by_side(names: [String; 2], left: &Snapshot, right: &Snapshot) -> Table {
    let offset_and_value = |side: &Snapshot, field| {
        Reading::find(&side.header, field).map(|it| (it.slot.offset(), it.brief().to_string()))
    };
    let fields = left.fields_with(right).into_iter().map(|field| {
        let is_changed = left.header.value(field) != right.header.value(field);
        (field.name(), [left, right].map(|side| offset_and_value(side, field)), is_changed)
    });
    let characters = [left, right].map(|side| {
        let is_compact = side.header.is_set(Field::Compact);
        is_compact.then(|| (side.header.header_size(), count(side.sizes.data, "byte")))
    });
    let differ = (left.digest, left.sizes.data) != (right.digest, right.sizes.data);
    let data = characters.iter().any(Option::is_some).then_some(("data", characters, differ));

    let rows = fields.chain(data).map(|(name, sides, is_changed)| {
        let difference = match &sides {
            [Some((old_offset, _)), Some((new_offset, _))] => {
                match (old_offset != new_offset, is_changed) {
                    (true, true) => "moved, changed",
                    (true, false) => "moved",
                    (false, true) => "changed",
                    (false, false) => "",
                }
            }
            [Some(_), None] => "removed",
            _ => "added",
        };
        let [(old_at, old), (new_at, new)] =
            sides.map(|side| side.map(|(at, value)| (at.to_string(), value)).unwrap_or_default());
        [name.into(), old_at, old, new_at, new, difference.into()]
    });
    let [left, right] = names.each_ref().map(|name| Prose(name.as_str()));
    Table::new([Name("Field"), Number("At"), left, Number("At"), right, Prose("Difference")], rows)
}
