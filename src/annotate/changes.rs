//! The differences between two states of a string, or between two strings.

use xxhash_rust::xxh3::xxh3_64;

use super::Reading;
use crate::layout::Field;
use crate::memory::{BlockName, Sizes, Span, StrObject, bits_of};

/// An object without its characters, which is small however long the text is.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub readings: Vec<Reading>,
    pub sizes: Sizes,
    /// Where the characters start in the object block, if they are there.
    pub data_offset: Option<usize>,
    /// Tells whether two objects store the same bytes for their characters.
    pub data_digest: Option<u64>,
    buffers: Vec<Extent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Extent {
    block: BlockName,
    start: usize,
    unit: usize,
    length: usize,
}

/// A field whose value changed, with `none` where one side doesn't have the field.
#[derive(Clone, Debug)]
pub struct Change {
    pub field: &'static str,
    pub from: String,
    pub to: String,
}

impl Snapshot {
    pub fn of(s: &StrObject) -> Snapshot {
        let buffers = s.blocks().iter().filter_map(|block| s.buffer(block.name));
        let extents = buffers.map(|buffer| Extent {
            block: buffer.block.name,
            start: buffer.start,
            unit: buffer.unit,
            length: buffer.len(),
        });
        Snapshot {
            readings: Reading::values(s),
            sizes: Sizes::of(s),
            data_offset: s.buffer(BlockName::Object).map(|buffer| buffer.start),
            data_digest: s.text().map(|text| xxh3_64(text.bytes())),
            buffers: extents.collect(),
        }
    }

    /// The fields of both, each once and in their order, with what each side has for it.
    pub fn pairs<'a>(&'a self, other: &'a Snapshot) -> Vec<(Field, [Option<&'a Reading>; 2])> {
        let mut fields: Vec<Field> =
            self.readings.iter().map(|reading| reading.slot.field).collect();
        let mut next = 0;
        for field in other.readings.iter().map(|reading| reading.slot.field) {
            match fields.iter().position(|known| *known == field) {
                Some(position) => next = position,
                None => fields.insert(next, field),
            }
            next += 1;
        }
        fields.into_iter().map(|field| (field, [self.find(field), other.find(field)])).collect()
    }

    pub fn changes(&self, after: &Snapshot) -> Vec<Change> {
        let changes = self.pairs(after).into_iter().map(|(field, sides)| {
            let [from, to] = sides.map(|side| side.map_or("none", Reading::brief).to_string());
            Change { field: field.name(), from, to }
        });
        changes.filter(|change| change.from != change.to).collect()
    }

    /// The parts of `s` that are not as they were in this snapshot.
    pub fn changed_spans(&self, s: &StrObject) -> Vec<Span> {
        let now = Snapshot::of(s);
        let is_changed = |reading: &&Reading| {
            self.find(reading.slot.field).is_none_or(|old| old.value != reading.value)
        };
        let fields = now.readings.iter().filter(is_changed);
        let fields = fields
            .map(|reading| Span { block: BlockName::Object, bits: reading.slot.bits.clone() });

        let buffers = now.buffers.iter().filter(|new| !self.buffers.contains(new)).map(|new| {
            let same =
                self.buffers.iter().find(|old| Extent { length: new.length, ..**old } == *new);
            let offset = |index| new.start + index * new.unit;
            let kept = same.map_or(0, |old| old.length);
            Span { block: new.block, bits: bits_of(offset(kept)..offset(new.length + 1)) }
        });
        fields.chain(buffers).collect()
    }

    fn find(&self, field: Field) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.slot.field == field)
    }
}
