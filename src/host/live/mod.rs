//! `--live`: runs a recipe or a snippet in a real interpreter, and compares it with the model.

mod block;
mod child;
mod execution;
mod folder;
mod interpreter;
mod options;
mod snippet;
mod system;

use block::BlockReader;
pub use interpreter::Interpreter;
use interpreter::Reply;
pub use options::TargetOptions;
pub use snippet::run;

use super::process::{Located, Process};

use crate::cpython::Step;
use crate::cpython::layout::Field;
use crate::cpython::memory::{PyObject, Unknown};
use crate::inspect::inspection::{ByteSource, Inspection};
use crate::inspect::recipe::Recipe;
use crate::text::printable;
use crate::{Error, Exception};

/// Returns the model's inspection with the real object substituted, and the result of comparing the
/// two objects.
pub fn inspect(
    python: &mut Interpreter,
    recipe: &Recipe,
    reads_pool: bool,
) -> Result<Inspection, Error> {
    let mut until_freed = recipe.clone();
    until_freed.steps.retain(|step| *step != Step::Free);
    let (mut inspection, address) = compare(python, &until_freed)?;
    let whole = recipe.frees().then(|| recipe.inspect(python.target)).transpose()?;
    if let (ByteSource::Live(build, verdict), Some(real), Some(address)) =
        (&mut inspection.byte_source, &mut inspection.object, address)
        && (reads_pool || whole.is_some())
    {
        let mut reader = BlockReader::new(python, real, address, reads_pool, verdict);
        if let Some(whole) = whole {
            reader.free(&whole, build, real)?;
        }
        reader.read_pool()?;
    }
    Ok(inspection)
}

/// Builds the string in the model and in the interpreter. Also returns the address of the real
/// string, unless building it raised an exception.
fn compare(python: &mut Interpreter, recipe: &Recipe) -> Result<(Inspection, Option<u64>), Error> {
    let mut inspection = recipe.inspect(python.target)?;
    if inspection.faults().iter().any(|fault| fault.violation.corrupts_other_memory()) {
        return Err(Error::Input(
            "this write would corrupt the interpreter's memory, so it is not performed. Remove --live to see its diagnosis".into(),
        ));
    }
    let mut verdict = python.empty_verdict();
    let mut address = None;
    match (python.build(recipe)?, inspection.result()) {
        (Reply::Built(built), Some(model)) => {
            let mut real = python.read(&built, python.target)?;
            real.meta.subclass = model.meta.subclass.clone();
            real.meta.is_singleton = model.meta.is_singleton;
            real.meta.hash_seed = (!python.ignores_seed).then_some(recipe.hash_seed);
            real.meta.unwritten_from =
                model.meta.unwritten_from.or(model.text().is_none().then_some(0));

            verdict.already_there = built.existed || model.meta.is_singleton;
            let existing = verdict
                .already_there
                .then(|| model_of_existing_object(recipe, &inspection, &real, &built));
            let mut expected = existing.transpose()?.flatten().unwrap_or_else(|| model.clone());
            if python.ignores_seed && expected.get(Field::Hash) != Some(-1) {
                expected.mark_unknown(Field::Hash, Unknown::History);
            }
            verdict.compare(&expected, &real, built.address, built.sizes);
            if verdict.already_there {
                verdict.note_preexisting_state(model, &real);
            }
            real.meta.block = model.meta.block;
            address = Some(built.address);
            inspection.object = Some(real);
        }
        (Reply::Built(_), None) => verdict.compare_exceptions(inspection.exception(), None),
        (Reply::Raised(class, message), _) => {
            let real = Exception::new(&printable(&class), printable(&message));
            verdict.compare_exceptions(inspection.exception(), Some(&real));
            inspection.exception = Some(real);
        }
    }
    if let ByteSource::Model(build) = inspection.byte_source {
        inspection.byte_source = ByteSource::Live(build, verdict.into());
    }
    Ok((inspection, address))
}

/// The model of an object that already existed in the interpreter.
///
/// The real header says whether it has been hashed and which caches are filled. The model
/// still computes the hash and the contents of the caches.
fn model_of_existing_object(
    recipe: &Recipe,
    inspection: &Inspection,
    real: &PyObject,
    built: &Located,
) -> Result<Option<PyObject>, Error> {
    let mut recipe = match inspection.text() {
        Some(text) if built.existed => {
            Recipe::new(text).hash_seed(recipe.hash_seed).then(Step::Intern)
        }
        _ => recipe.clone(),
    };
    let earlier = [
        (Step::Hash, real.get(Field::Hash) != Some(-1)),
        (Step::Utf8, real.is_set(Field::Utf8)),
        (Step::Wstr, real.is_set(Field::Wstr)),
    ];
    recipe.steps.extend(earlier.into_iter().filter(|(_, is_done)| *is_done).map(|(step, _)| step));
    let mut expected = recipe.inspect(real.target)?.object;
    if built.existed
        && let Some(s) = &mut expected
    {
        s.mark_ownership_unknown();
    }
    Ok(expected)
}
