//! A snippet, really run, and held against the model if that can run it too.

use serde::Deserialize;
use serde_json::json;

use super::Interpreter;
use crate::host::process::{Located, Process};
use crate::inspection::Inspection;
use crate::layout::Field;
use crate::memory::{PyObject, Unknown};
use crate::snippet::{Flaw, Named, Run, Snippet};
use crate::text::printable;
use crate::verdict::{Difference, Verdict};
use crate::{Error, Exception};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Ran {
        printed: Vec<String>,
        objects: Vec<(Vec<String>, Located)>,
        /// The exception's class, message and line.
        raised: Option<(String, String, Option<usize>)>,
    },
    /// A `SyntaxError`: its line and column, both from 1, and its message.
    Invalid(usize, usize, String),
}

pub fn run(python: &mut Interpreter, snippet: &Snippet) -> Result<Run, Error> {
    let (target, source) = (python.target, &snippet.source);
    let mut verdict = python.blank_verdict();
    let model = snippet.run(target);
    let warms_up = model.as_ref().is_ok_and(|run| run.work().resizes > 0);
    let request = json!({"code": source.text, "as": snippet.mode.name(), "warms_up": warms_up});
    let (printed, objects, raised) = match python.ask(request)? {
        Answer::Ran { printed, objects, raised } => (printed, objects, raised),
        Answer::Invalid(line, column, why) => {
            return Err(source.point_at(Flaw::Syntax(source.offset(line, column), printable(&why))));
        }
    };

    let mut real = Run::new(snippet, target);
    real.printed = printed.into_iter().map(Some).collect();
    real.exception = raised.map(|(class, message, line)| {
        (Exception::new(&printable(&class), printable(&message)), line)
    });
    for (mut names, located) in objects {
        let mut s = python.read(&located, target)?;
        s.meta.hash_seed = (!python.ignores_seed).then_some(snippet.hash_seed.unwrap_or(0));
        if let Ok(model) = &model {
            compare_object(&mut verdict, model, &mut names, &mut s, &located);
        }
        real.objects.push(Named { names, inspection: Inspection::of(s) });
    }
    match model {
        Ok(model) => {
            compare_outcome(&mut verdict, &model, &real);
            real.objects
                .sort_by_key(|it| model.objects.iter().position(|ours| ours.names == it.names));
            (real.work, real.passages, real.values) = (model.work, model.passages, model.values);
        }
        Err(why) => verdict.unmodelled = why.to_string().lines().next().map(String::from),
    }
    real.verdict = Some(verdict);
    Ok(real)
}

fn compare_outcome(verdict: &mut Verdict, model: &Run, real: &Run) {
    verdict.compare_exceptions(model.exception(), real.exception());
    let mut lines = (0..model.printed.len().max(real.printed.len()))
        .map(|at| [model, real].map(|run| run.printed.get(at)));
    let differing =
        lines.find(|[ours, theirs]| ours != theirs && (*ours != Some(&None) || theirs.is_none()));
    verdict.differences.extend(
        differing.map(|lines| Difference::Printed(lines.map(|line| line.cloned().flatten()))),
    );
    let is_lost = |ours: &&Named| ours.names.iter().any(|name| real.get(name).is_none());
    let lost = model.objects.iter().filter(is_lost);
    verdict
        .differences
        .extend(lost.map(|ours| Difference::Names([ours.names.clone(), Vec::new()])));
}

/// Also gives the real object what only the model knows: where it came from.
fn compare_object(
    verdict: &mut Verdict,
    model: &Run,
    names: &mut Vec<String>,
    real: &mut PyObject,
    located: &Located,
) {
    let is_ours =
        |it: &&Named| it.names.iter().any(|name| names.contains(name)) || it.names == *names;
    let is_in_doubt = |it: &Named| {
        it.inspection.result().and_then(|s| s.meta.provenance.as_ref()?.or_else).is_some()
    };
    let ours = model.objects.iter().find(is_ours);
    let is_same = |ours: &&Named| {
        ours.names.len() == names.len() && ours.names.iter().all(|it| names.contains(it))
    };
    let Some((ours, s)) =
        ours.filter(is_same).and_then(|ours| Some((ours, ours.inspection.result()?)))
    else {
        if !model.objects.iter().filter(is_ours).any(is_in_doubt) {
            let ours = ours.map_or(Vec::new(), |ours| ours.names.clone());
            verdict.differences.push(Difference::Names([ours, names.clone()]));
        }
        return;
    };
    (*names, real.meta.provenance) = (ours.names.clone(), s.meta.provenance.clone());

    // What the interpreter shares with others has a past, and others may have filled its caches.
    let mut expected = s.clone();
    let is_shared = real.is_set(Field::Interned) && s.get(Field::Interned) != Some(0);
    if is_shared {
        expected.forget_ownership();
    }
    if real.meta.hash_seed.is_none() && s.get(Field::Hash) != Some(-1) {
        expected.forget(Field::Hash, Unknown::History);
    }
    if !s.meta.is_singleton && !is_in_doubt(ours) {
        verdict.compare(&expected, real, located.address, located.sizes);
    }
}
