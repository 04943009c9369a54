//! Two objects, field by field.

use super::Column::{Name, Number, Prose};
use super::Table;
use crate::annotate::{Reading, Snapshot};
use crate::layout::Field;
use crate::words::count;

pub fn side_by_side(names: [String; 2], left: &Snapshot, right: &Snapshot) -> Table {
    let place = |reading: &Reading| (reading.slot.offset(), reading.brief().to_string());
    let fields = left.pairs(right).into_iter();
    let fields = fields.map(|(field, sides)| (field.name(), sides.map(|side| side.map(place))));
    let data = [left, right].map(|side| Some((side.data_offset?, count(side.sizes.data, "byte"))));
    let data = data.iter().any(Option::is_some).then_some((Field::Data.name(), data));

    let rows = fields.chain(data).map(|(name, sides)| {
        let hides_a_change = name == Field::Data.name() && left.data_digest != right.data_digest;
        let difference = match &sides {
            [Some(old), Some(new)] => match (old.0 != new.0, old.1 != new.1 || hides_a_change) {
                (true, true) => "moved, changed",
                (true, false) => "moved",
                (false, true) => "changed",
                (false, false) => "",
            },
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
