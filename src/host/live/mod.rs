//! The same recipe in a real interpreter, whose bytes are then held against the model.

mod child;
mod interpreter;
mod verdict;

pub use interpreter::Interpreter;
use interpreter::{Answer, Built};
pub use verdict::{Difference, Verdict};

use crate::cpython::Step;
use crate::inspection::Inspection;
use crate::layout::{Field, Struct};
use crate::memory::{Block, StrObject, Unknown};
use crate::recipe::Recipe;
use crate::text::printable;
use crate::{Error, Exception};

/// The fields in which an interned string shows who else holds it, and where it came from.
const OWNERSHIP: [Field; 9] = {
    use Field::*;
    [Tid, Flags, GcBits, RefLocal, RefShared, Refcnt, Overflow, Interned, Static]
};

/// The model's inspection with the real object in its place, and the verdict on the two.
pub fn inspect(python: &mut Interpreter, recipe: &Recipe) -> Result<Inspection, Error> {
    let mut inspection = recipe.inspect(python.target)?;
    let mut verdict = Verdict::of(python);
    match (python.build(recipe)?, inspection.result()) {
        (Answer::Built(built), Some(model)) => {
            verdict.already_there = built.existed || model.is_singleton;
            let aged = if verdict.already_there {
                with_its_past(python, recipe, &inspection, &built)?
            } else {
                None
            };
            let expected = aged.as_ref().unwrap_or(model);
            let real = read(python, built.address, expected)?;
            verdict.compare(expected, &real, &built);
            if verdict.already_there {
                verdict.note_inheritance(model, &real);
                inspection.changed.clear();
            }
            inspection.object = Some(real);
        }
        (Answer::Built(_), None) => verdict.compare_exceptions(inspection.exception(), None),
        (Answer::Raised(class, message), _) => {
            let real = Exception::new(&printable(&class), printable(&message));
            verdict.compare_exceptions(inspection.exception(), Some(&real));
            inspection.exception = Some(real);
        }
    }
    Ok(Inspection { live: Some(verdict), ..inspection })
}

/// The model of an object that was there before we asked for it.
///
/// The real header says whether it has been hashed and which caches are filled. What those
/// must then hold is still the model's to say.
fn with_its_past(
    python: &mut Interpreter,
    recipe: &Recipe,
    inspection: &Inspection,
    built: &Built,
) -> Result<Option<StrObject>, Error> {
    let mut recipe = match inspection.text() {
        Some(text) if built.existed => {
            Recipe::new(text).hash_seed(recipe.hash_seed).then(Step::Intern)
        }
        _ => recipe.clone(),
    };
    let Some(plain) = recipe.inspect(python.target)?.object else { return Ok(None) };
    let header = python.peek(built.address, plain.header_size())?;
    let real = StrObject::real(python.target, plain.structure, plain.char_size, header);
    let past = [
        (Step::Hash, real.get(Field::Hash) != Some(-1)),
        (Step::Utf8, real.is_set(Field::Utf8)),
        (Step::Wstr, real.is_set(Field::Wstr)),
    ];
    recipe.steps.extend(past.into_iter().filter(|(_, happened)| *happened).map(|(step, _)| step));
    let mut expected = recipe.inspect(python.target)?.object;
    if let Some(s) = expected.as_mut().filter(|_| built.existed) {
        OWNERSHIP.into_iter().for_each(|field| s.forget(field, Unknown::History));
    }
    Ok(expected)
}

/// Reads the blocks that the model expects, by following the real pointers.
fn read(python: &mut Interpreter, address: u64, model: &StrObject) -> Result<StrObject, Error> {
    let head = python.peek(address, model.head().size())?;
    let mut real = StrObject::real(model.target, model.structure, model.char_size, head);
    real.is_subclass = model.is_subclass;
    real.is_singleton = model.is_singleton;
    real.is_unfilled = model.text().is_none();

    // If the struct is not the expected one, what we take for pointers could be anything.
    let is_same_struct = real.is_set(Field::Compact) == (model.structure != Struct::Unicode)
        && real.get(Field::Ascii) == model.get(Field::Ascii)
        && real.get(Field::Kind) == model.get(Field::Kind);
    for (pointer, name) in model.owned_blocks().filter(|_| is_same_struct) {
        if let (Some(address @ 1..), Some(block)) = (real.get(pointer), model.block(name)) {
            let bytes = python.peek(address as u64, block.size())?;
            real.attach(Block::real(name, bytes, model.target.machine().big_endian));
        }
    }
    Ok(real)
}
