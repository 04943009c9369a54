//! Where real bytes and the model agree, and each field where they don't.

use schemars::JsonSchema;
use serde::Serialize;

use super::Interpreter;
use super::interpreter::Built;
use crate::Exception;
use crate::annotate::{Reading, Snapshot};
use crate::layout::Field;
use crate::memory::{Block, BlockName, Sizes, StrObject, Unknown, bits_of};
use crate::words::spaced_hex;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verdict {
    /// As `sys.version` begins.
    pub release: String,
    pub differences: Vec<Difference>,
    /// How many bytes have a bit that the model knows.
    pub compared: usize,
    /// How many of those agree.
    pub agreeing: usize,
    /// The object was already in this interpreter: a singleton, or an interned string.
    pub already_there: bool,
    /// The fields that its past has set, which are no differences.
    pub inherited: Vec<Difference>,
    /// Where the target is only the nearest that is modelled.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Difference {
    pub field: String,
    pub model: String,
    pub real: String,
}

impl Verdict {
    pub(super) fn of(python: &Interpreter) -> Verdict {
        Verdict {
            release: python.release.clone(),
            differences: Vec::new(),
            compared: 0,
            agreeing: 0,
            already_there: false,
            inherited: Vec::new(),
            notes: python.notes.clone(),
        }
    }

    pub(super) fn compare(&mut self, model: &StrObject, real: &StrObject, built: &Built) {
        for (ours, theirs) in Reading::values(model).iter().zip(Reading::values(real)) {
            let field = ours.slot.field;
            let data = match real.data_block() {
                BlockName::Object => Some(i128::from(built.address) + real.header_size() as i128),
                _ => real.get(Field::Data),
            };
            match ours.value {
                Ok(_) if ours.value != theirs.value => {
                    self.differ(field.name(), ours.brief(), theirs.brief())
                }
                Err(Unknown::Address) if theirs.value == Ok(0) => {
                    self.differ(field.name(), ours.brief(), theirs.brief())
                }
                Err(Unknown::Address) if model.shares_data(field) && theirs.value.ok() != data => {
                    self.differ(field.name(), "the data's address", theirs.brief());
                }
                _ => {}
            }
        }
        for block in model.blocks() {
            if let Some(theirs) = real.block(block.name) {
                self.compare_bytes(model, block, theirs);
            }
        }
        let sizes = Sizes::of(model);
        let names = ["__sizeof__", "getsizeof"].into_iter();
        for ((name, ours), theirs) in
            names.zip([sizes.sizeof(), sizes.getsizeof()]).zip(built.sizes)
        {
            if ours != theirs {
                self.differ(name, ours, theirs);
            }
        }
    }

    /// Counts the known bytes, and reports the first that differs outside a field with a value.
    fn compare_bytes(&mut self, model: &StrObject, ours: &Block, theirs: &Block) {
        let fields =
            if ours.name == BlockName::Object { Reading::values(model) } else { Vec::new() };
        let mut first = None;
        for (offset, known) in ours.known().enumerate().filter(|(_, known)| *known != 0) {
            let wrong = (ours.bytes()[offset] ^ theirs.bytes()[offset]) & known;
            self.compared += 1;
            self.agreeing += usize::from(wrong == 0);
            let is_loose = |bit: usize| {
                wrong & ours.mask(bit) != 0
                    && !fields.iter().any(|field| field.slot.bits.contains(&bit))
            };
            if wrong != 0 && first.is_none() && bits_of(offset..offset + 1).any(is_loose) {
                first = Some(offset);
            }
        }
        let Some(offset) = first else { return };
        let name = match model.buffer(ours.name) {
            Some(buffer) if buffer.terminator().contains(&offset) => "terminator",
            Some(buffer)
                if buffer.content().contains(&offset) && ours.name == BlockName::Object =>
            {
                "data"
            }
            _ if ours.name == BlockName::Object => "padding",
            _ => ours.name(),
        };
        let byte = |block: &Block| {
            format!("{} at offset {offset}", spaced_hex(&block.bytes()[offset..=offset]))
        };
        self.differ(name, byte(ours), byte(theirs));
    }

    pub(super) fn compare_exceptions(
        &mut self,
        model: Option<&Exception>,
        real: Option<&Exception>,
    ) {
        if model != real {
            let [model, real] =
                [model, real].map(|side| side.map_or("no exception".into(), Exception::to_string));
            self.differ("raises", model, real);
        }
    }

    /// Lists the fields in which `real` is not what a new string would be, for a good reason.
    pub(super) fn note_inheritance(&mut self, model: &StrObject, real: &StrObject) {
        let (model, real) = (Snapshot::of(model), Snapshot::of(real));
        for (field, sides) in model.pairs(&real) {
            let [Some(ours), Some(theirs)] = sides else { continue };
            let is_changed = ours.value != theirs.value && ours.value != Err(Unknown::Address);
            if is_changed
                && !self.differences.iter().any(|difference| difference.field == field.name())
            {
                let (model, real) = (ours.brief().into(), theirs.phrase());
                self.inherited.push(Difference { field: field.name().into(), model, real });
            }
        }
    }

    fn differ(&mut self, field: &str, model: impl ToString, real: impl ToString) {
        self.differences.push(Difference {
            field: field.into(),
            model: model.to_string(),
            real: real.to_string(),
        });
    }
}
