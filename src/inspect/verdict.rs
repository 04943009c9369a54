//! The comparison of real bytes with the model.

use crate::Exception;
use crate::cpython::layout::Field;
use crate::cpython::memory::{Block, BlockName, PyObject, RealPool, Sizes, Unknown, bits_of};

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// The start of `sys.version`.
    pub release: String,
    pub differences: Vec<Difference>,
    /// How many bytes have a bit that the model knows.
    pub compared: usize,
    /// How many of those agree.
    pub agreeing: usize,
    /// Why the model could not run a snippet, if it could not.
    pub unmodelled: Option<String>,
    /// Reasons, costs and origins from the model are shown with the real results.
    pub has_modelled_parts: bool,
    /// The object was already in this interpreter: a singleton, or an interned string.
    pub already_there: bool,
    /// The fields that earlier use of the object has set. They do not count as differences.
    pub inherited: Vec<FieldPair>,
    /// The pool that held the real string, if that was asked for.
    pub pool: Option<RealPool>,
    /// How the interpreter differs from the nearest modelled target.
    pub notes: Vec<String>,
}

/// One field, with the header of the model's object and that of the real one.
#[derive(Clone, Debug)]
pub struct FieldPair {
    pub field: Field,
    pub headers: Box<[PyObject; 2]>,
}

/// In each pair the model comes first.
#[derive(Clone, Debug)]
pub enum Difference {
    Field(FieldPair),
    /// A pointer that should point to the string's own characters points elsewhere.
    NotShared(FieldPair),
    Byte {
        part: &'static str,
        offset: usize,
        bytes: [u8; 2],
    },
    Size {
        name: &'static str,
        sizes: [u64; 2],
    },
    /// The memory around the string is not a pool of its size class.
    Pool,
    Raises([Option<Exception>; 2]),
    /// A snippet printed a different line here, or no line.
    Printed([Option<String>; 2]),
    /// These names share an object on one side only, or their text differs between the sides.
    Names([Vec<String>; 2]),
}

impl Verdict {
    /// `real` is at `address`, and Python returned `sizes` for `__sizeof__` and `getsizeof`.
    pub fn compare(&mut self, model: &PyObject, real: &PyObject, address: u64, sizes: [u64; 2]) {
        let data = match real.data_block() {
            BlockName::Object => Some(i128::from(address) + real.header_size() as i128),
            _ => real.get(Field::Data),
        };
        for field in model.layout.values(model.structure).map(|slot| slot.field) {
            let theirs = real.get(field);
            let pair = || FieldPair::of(field, model, real);
            let Some(theirs) = theirs else { continue };
            match model.value(field) {
                Some(Ok(ours)) if ours != theirs => {
                    self.differences.push(Difference::Field(pair()))
                }
                Some(Err(Unknown::Address)) if theirs == 0 => {
                    self.differences.push(Difference::Field(pair()))
                }
                Some(Err(Unknown::Address)) if model.shares_data(field) && Some(theirs) != data => {
                    self.differences.push(Difference::NotShared(pair()));
                }
                _ => {}
            }
        }
        for block in model.blocks() {
            if let Some(theirs) = real.block(block.name) {
                self.compare_bytes(model, block, theirs);
            }
        }
        let ours = Sizes::of(model);
        let both = [
            ("__sizeof__", [ours.sizeof(), sizes[0]]),
            ("getsizeof", [ours.getsizeof(), sizes[1]]),
        ];
        let unequal = both.into_iter().filter(|(_, [ours, theirs])| ours != theirs);
        self.differences.extend(unequal.map(|(name, sizes)| Difference::Size { name, sizes }));
    }

    /// Compares the bytes of a freed string with the model. The byte counts restart from 0.
    pub fn compare_freed_block(&mut self, model: &PyObject, real: &PyObject) {
        (self.compared, self.agreeing) = (0, 0);
        for field in model.layout.values(model.structure).map(|slot| slot.field) {
            if model.get(field).is_some_and(|ours| Some(ours) != real.get(field)) {
                self.differences.push(Difference::Field(FieldPair::of(field, model, real)));
            }
        }
        self.compare_bytes(model, model.head(), real.head());
    }

    /// Counts the known bytes, and reports the first that differs outside a field with a value.
    fn compare_bytes(&mut self, model: &PyObject, ours: &Block, theirs: &Block) {
        let is_in_a_field = |bit: usize| {
            let mut fields = model.layout.values(model.structure);
            ours.name == BlockName::Object && fields.any(|slot| slot.bits.contains(&bit))
        };
        let mut first = None;
        let masks = ours.known().take(theirs.size()).enumerate();
        for (offset, known) in masks.filter(|(_, known)| *known != 0) {
            let wrong = (ours.bytes()[offset] ^ theirs.bytes()[offset]) & known;
            self.compared += 1;
            self.agreeing += usize::from(wrong == 0);
            let is_outside_fields = |bit: usize| wrong & ours.mask(bit) != 0 && !is_in_a_field(bit);
            if wrong != 0 && first.is_none() && bits_of(offset..offset + 1).any(is_outside_fields) {
                first = Some(offset);
            }
        }
        let Some(offset) = first else { return };
        let part = match (model.buffer(ours.name), ours.name) {
            (Some(buffer), _) if buffer.terminator().contains(&offset) => "terminator",
            (Some(buffer), BlockName::Object) if buffer.content().contains(&offset) => "data",
            (_, BlockName::Object) => "padding",
            _ => ours.name(),
        };
        let bytes = [ours, theirs].map(|block| block.bytes()[offset]);
        self.differences.push(Difference::Byte { part, offset, bytes });
    }

    pub fn compare_exceptions(&mut self, model: Option<&Exception>, real: Option<&Exception>) {
        if !model.zip(real).map_or(model == real, |(model, real)| model.could_be(real)) {
            self.differences.push(Difference::Raises([model.cloned(), real.cloned()]));
        }
    }

    /// Lists the fields in which `real` differs from a new string because it was used before.
    pub fn note_preexisting_state(&mut self, model: &PyObject, real: &PyObject) {
        for field in model.layout.values(model.structure).map(|slot| slot.field) {
            let ours = model.value(field);
            let theirs = real.value(field);
            let is_changed =
                theirs.is_some() && ours != theirs && ours != Some(Err(Unknown::Address));
            let is_this =
                |it: &Difference| matches!(it, Difference::Field(it) if it.field == field);
            if is_changed && !self.differences.iter().any(is_this) {
                self.inherited.push(FieldPair::of(field, model, real));
            }
        }
    }
}

impl FieldPair {
    fn of(field: Field, model: &PyObject, real: &PyObject) -> FieldPair {
        FieldPair { field, headers: Box::new([model.header(), real.header()]) }
    }
}
