//! Runs a snippet in a real interpreter, and compares it with the model if the model supports it.
//!
//! The real run comes first, and does not depend on the model.

use std::collections::HashSet;

use super::execution::{Call, Execution, Raised, RealObject};
use super::{Interpreter, TargetOptions};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{Block, BlockName, PyObject, Unknown};
use crate::host::process::{Located, Process};
use crate::inspect::inspection::Inspection;
use crate::inspect::verdict::{Difference, Verdict};
use crate::snippet::interpreter::{OutputLine, Snippet, Uncaught};
use crate::snippet::reasons::of_real_run;
use crate::snippet::run::Run;
use crate::snippet::trace::{self, Content, Item, NamedObject, ObjectGraph};
use crate::text::{check_length, printable};
use crate::{Error, Exception};

pub fn run(options: &TargetOptions, snippet: &Snippet) -> Result<Run, Error> {
    let source = &snippet.source;
    let mut execution = Execution::start(options, snippet)?;
    let report = execution.run(snippet)?;
    let python = &mut execution.python;
    let objects: Vec<_> = report
        .objects
        .into_iter()
        .map(|found| Ok((read_object(python, &found, snippet)?, found)))
        .collect::<Result<_, Error>>()?;
    let mut verdict = python.empty_verdict();
    let target = python.target;
    let output = execution.finish(report.values)?;

    let mut real = Run::new(snippet, target, output);
    real.graph = report.graph;
    let mut codec_errors = Vec::new();
    for Raised { class, message, line, codec } in report.raised {
        codec_errors.extend(codec.map(|error| (source.line_span(line.unwrap_or(1)), error)));
        let exception = Exception::new(&printable(&class), message);
        real.uncaught.push(Uncaught {
            exception,
            line,
            suggestion: None,
            statement: Default::default(),
        });
    }
    for Call { function, line, graph } in report.calls {
        real.calls.push(trace::Call { span: source.line_span(line), function, graph });
    }

    let model = snippet.run(target);
    for (mut object, RealObject { mut names, located, .. }) in objects {
        if let Ok(model) = &model {
            compare_object(&mut verdict, model, &mut names, &mut object, &located);
        }
        real.objects.push(NamedObject { names, inspection: Inspection::of(object) });
    }
    match model {
        Ok(model) => {
            compare_outcome(&mut verdict, &model, &real);
            real.objects.sort_by_key(|it| {
                model.objects.iter().position(|modelled| modelled.names == it.names)
            });
            if verdict.differences.is_empty() {
                copy_explanations(&mut real, model);
                verdict.has_modelled_parts = true;
            }
        }
        Err(why) => {
            verdict.unmodelled = why.to_string().lines().next().map(String::from);
            real.reasons = of_real_run(snippet, &codec_errors, &real.objects, &target);
        }
    }
    real.verdict = Some(verdict);
    Ok(real)
}

fn read_object(
    python: &mut Interpreter,
    found: &RealObject,
    snippet: &Snippet,
) -> Result<PyObject, Error> {
    let mut object = if found.is_bytes {
        read_bytes(python, &found.located)?
    } else {
        python.read(&found.located, python.target)?
    };
    object.meta.hash_seed = (!python.ignores_seed).then_some(snippet.hash_seed.unwrap_or(0));
    Ok(object)
}

fn read_bytes(python: &mut Interpreter, located: &Located) -> Result<PyObject, Error> {
    let [size, _] = located.sizes.map(|size| size as usize);
    check_length(size)?;
    let block = Block::real(
        BlockName::Object,
        python.peek(located.address, size)?,
        python.target.machine().big_endian,
    );
    let mut bytes = PyObject::found(python.target, Struct::Bytes, block);
    bytes.meta.is_singleton |= bytes.length() == 0;
    Ok(bytes)
}

/// Copies what no interpreter reports: reasons, costs, steps, and the origin of each object.
/// The verdict says that these come from the model.
fn copy_explanations(real: &mut Run, model: Run) {
    for call in &mut real.calls {
        if let Some(modelled) = model.calls.iter().find(|it| it.function == call.function) {
            copy_origins(&mut call.graph, &modelled.graph);
            call.span = modelled.span;
        }
    }
    copy_origins(&mut real.graph, &model.graph);
    real.statements = model.statements;
    real.lines = model.lines;
    for (real, modelled) in real.uncaught.iter_mut().zip(model.uncaught) {
        real.suggestion = modelled.suggestion;
    }
    (real.reasons, real.costs, real.paste_mismatch) =
        (model.reasons, model.costs, model.paste_mismatch);
}

/// Copies each object's origin. Objects are matched by the names and slots that refer to them.
fn copy_origins(real: &mut ObjectGraph, model: &ObjectGraph) {
    let mut pairs: Vec<(Item, Item)> =
        real.result.clone().into_iter().zip(model.result.clone()).collect();
    for (real, modelled) in real.frames.iter_mut().zip(&model.frames) {
        real.names.sort_by_key(|(name, _)| modelled.names.iter().position(|(own, _)| own == name));
        for (name, item) in &real.names {
            pairs.extend(
                modelled
                    .names
                    .iter()
                    .find(|(own, _)| own == name)
                    .map(|(_, modelled)| (item.clone(), modelled.clone())),
            );
        }
    }
    let mut paired = HashSet::new();
    while let Some((real_item, model_item)) = pairs.pop() {
        let (Some(real_index), Some(model_index)) = (real_item.index(), model_item.index()) else {
            continue;
        };
        if real_index >= real.objects.len() || !paired.insert(real_index) {
            continue;
        }
        match (&mut real.objects[real_index], &model.objects[model_index]) {
            (Content::Text(real), Content::Text(modelled)) if real.start == modelled.start => {
                (real.allocation_site, real.encoding) =
                    (modelled.allocation_site, modelled.encoding.clone());
            }
            (Content::Container(real), Content::Container(modelled)) if real.is_ordered => {
                pairs.extend(real.items.iter().cloned().zip(modelled.items.iter().cloned()));
            }
            _ => {}
        }
    }
}

fn compare_outcome(verdict: &mut Verdict, model: &Run, real: &Run) {
    // The model's message for a syntax error can differ from Python's.
    if ![model, real].iter().all(|run| run.exception().is_some_and(Exception::is_about_syntax)) {
        verdict.compare_exceptions(model.exception(), real.exception());
    }
    verdict.differences.extend(
        first_difference(model, real, |line| !line.is_value)
            .or_else(|| first_difference(model, real, |line| line.is_value)),
    );
    for modelled in &model.objects {
        if modelled.names.iter().any(|name| real.named(name).is_none()) {
            verdict.differences.push(Difference::Names([modelled.names.clone(), Vec::new()]));
        }
    }
}

/// The first difference in the output, among the lines for which `is_chosen` is true.
fn first_difference(
    model: &Run,
    real: &Run,
    is_chosen: fn(&&OutputLine) -> bool,
) -> Option<Difference> {
    let mut modelled_lines = model.output.iter().filter(is_chosen);
    let mut real_lines = real.output.iter().filter(is_chosen);
    loop {
        match (modelled_lines.next(), real_lines.next().and_then(OutputLine::text)) {
            (None, None) => return None,
            (Some(modelled), Some(printed)) if modelled.could_be(&printed) => {}
            (modelled, printed) => {
                return Some(Difference::Printed([modelled.and_then(OutputLine::text), printed]));
            }
        }
    }
}

/// Compares one object with the model's, and copies its origin from the model.
fn compare_object(
    verdict: &mut Verdict,
    model: &Run,
    names: &mut Vec<String>,
    real: &mut PyObject,
    located: &Located,
) {
    // A string whose value differs between runs is unknown to the model, and can't be compared.
    let is_unknown = |name: &String| {
        model
            .graph
            .frames
            .iter()
            .flat_map(|frame| &frame.names)
            .any(|(own, item)| own == name && item.index().is_none())
            && model.named(name).is_none()
    };
    let known_names: Vec<_> = names.iter().filter(|name| !is_unknown(name)).collect();
    let may_be_preexisting = |it: &NamedObject| {
        it.inspection.result().and_then(|s| s.meta.allocation_site?.proxy_for).is_some()
    };
    let shares_a_name =
        |it: &&NamedObject| it.names.iter().any(|name| names.contains(name)) || it.names == *names;
    let Some(modelled) = model.objects.iter().find(shares_a_name) else {
        if !known_names.is_empty() {
            verdict.differences.push(Difference::Names([Vec::new(), names.clone()]));
        }
        return;
    };
    if modelled.names.len() != known_names.len()
        || !modelled.names.iter().all(|name| names.contains(name))
    {
        if !model.objects.iter().filter(shares_a_name).any(may_be_preexisting) {
            verdict.differences.push(Difference::Names([modelled.names.clone(), names.clone()]));
        }
        return;
    }
    let Some(mut expected) = modelled.inspection.result().cloned() else { return };
    names.sort_by_key(|name| modelled.names.iter().position(|own| own == name));
    (real.meta.allocation_site, real.meta.encoding) =
        (expected.meta.allocation_site, expected.meta.encoding.clone());

    // Other code may hold references to a string that the interpreter had interned already.
    if real.is_set(Field::Interned) && expected.get(Field::Interned) != Some(0) {
        expected.mark_ownership_unknown();
    }
    let hash = expected.hash_field();
    if real.meta.hash_seed.is_none() && expected.get(hash) != Some(-1) {
        expected.mark_unknown(hash, Unknown::History);
    }
    // Other code may have filled the caches of a string that was there before the snippet.
    let is_preexisting =
        (expected.meta.is_singleton && !expected.is_bytes()) || may_be_preexisting(modelled);
    if !is_preexisting {
        verdict.compare(&expected, real, located.address, located.sizes);
    }
}
