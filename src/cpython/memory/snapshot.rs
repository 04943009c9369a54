//! A string without its characters, for comparing its states before and after a step.

use xxhash_rust::xxh3::xxh3_64;

use super::{BitRange, BlockName, PyObject, Sizes, bits_of};
use crate::cpython::layout::Field;

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub header: PyObject,
    pub sizes: Sizes,
    /// A hash of the stored characters.
    pub digest: Option<u64>,
    buffers: Vec<Extent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Extent {
    block: BlockName,
    start: usize,
    unit: usize,
    length: usize,
}

impl Snapshot {
    pub fn of(s: &PyObject) -> Snapshot {
        let buffers = s.blocks().iter().filter_map(|block| s.buffer(block.name));
        let extents = buffers.map(|buffer| Extent {
            block: buffer.block.name,
            start: buffer.start,
            unit: buffer.unit,
            length: buffer.len(),
        });
        Snapshot {
            header: s.header(),
            sizes: Sizes::of(s),
            digest: s.text().map(|text| xxh3_64(text.bytes())),
            buffers: extents.collect(),
        }
    }

    /// The fields of both, each once and in their order.
    pub fn fields_with(&self, other: &Snapshot) -> Vec<Field> {
        let of = |s: &PyObject| s.layout.values(s.structure).map(|slot| slot.field).collect();
        let (mut fields, theirs): (Vec<_>, Vec<_>) = (of(&self.header), of(&other.header));
        let mut next = 0;
        for field in theirs {
            match fields.iter().position(|known| *known == field) {
                Some(position) => next = position,
                None => fields.insert(next, field),
            }
            next += 1;
        }
        fields
    }

    /// The fields whose value differs, or that only one of the two has.
    pub fn changed_fields(&self, after: &Snapshot) -> Vec<Field> {
        let differs = |field: &Field| self.header.value(*field) != after.header.value(*field);
        self.fields_with(after).into_iter().filter(differs).collect()
    }

    /// The bits of `after` that differ from this snapshot.
    pub fn changed_bits(&self, after: &Snapshot) -> Vec<BitRange> {
        let slots = self.changed_fields(after).into_iter().filter_map(|it| after.header.slot(it));
        let fields =
            slots.map(|slot| BitRange { block: BlockName::Object, bits: slot.bits.clone() });

        let buffers = after.buffers.iter().filter(|new| !self.buffers.contains(new)).map(|new| {
            let same =
                self.buffers.iter().find(|old| Extent { length: new.length, ..**old } == *new);
            let offset = |index| new.start + index * new.unit;
            let kept = same.map_or(0, |old| old.length);
            BitRange { block: new.block, bits: bits_of(offset(kept)..offset(new.length + 1)) }
        });
        fields.chain(buffers).collect()
    }
}
