//! The JSON of a snippet: its types, and how a run fills them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::wire::{Block, Map, Nullable};
use crate::memory::{PyObject, Sizes};
use crate::report::snippet::{self as words, About};
use crate::snippet::trace::{self, Content, Cost, Finding, Item, Snapshot, Work};
use crate::snippet::{NamedObject, Run};
use crate::text::{bytes_repr, excerpt, shorten};
use crate::view::View;

#[derive(Serialize, JsonSchema)]
pub struct Snippet<'a> {
    /// `script`, `repl`, `function` or `cell`.
    #[serde(rename = "as")]
    mode: &'static str,
    /// Each line that Python would print; null where that depends on the process.
    printed: &'a [Option<String>],
    /// The same lines, with a placeholder for each part that depends on the process.
    shown: Vec<String>,
    /// Outside the prompt, the `repr` of each bare expression; null where that depends on the process.
    values: Vec<Option<String>>,
    /// Each name that holds a str at the end, with its index in `objects`.
    names: BTreeMap<&'a str, usize>,
    objects: Vec<Object<'a>>,
    /// The same for bytes.
    bytes_names: BTreeMap<&'a str, usize>,
    bytes_objects: Vec<BytesObject<'a>>,
    /// The names, containers and strings at the end.
    picture: Picture<'a>,
    /// The first call of each function, as it returns.
    calls: Vec<Call<'a>>,
    /// Null for code that only a real interpreter ran, as is `cost`.
    work: Nullable<Work>,
    cost: Nullable<Costs>,
    /// Each `is`, and each comparison of two ids.
    identities: Vec<Identity<'a>>,
    reasons: Vec<Reason>,
    /// With `--explain`: each statement at the top level.
    #[serde(skip_serializing_if = "Option::is_none")]
    statements: Option<Vec<Statement<'a>>>,
    /// The first exception that nothing catches.
    #[serde(skip_serializing_if = "Option::is_none")]
    raises: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// The name that was probably meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<&'a str>,
    /// Only if a pasted session shows other output than this release gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pasted: Option<Pasted<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Object<'a> {
    #[serde(flatten)]
    map: Map<'a>,
    /// Where it came from, in words.
    origin: String,
}

#[derive(Serialize, JsonSchema)]
struct BytesObject<'a> {
    repr: String,
    length: usize,
    getsizeof: u64,
    allocated: u64,
    /// Left out with `--brief`.
    #[serde(skip_serializing_if = "Option::is_none")]
    blocks: Option<Vec<Block<'a>>>,
    origin: String,
}

#[derive(Serialize, JsonSchema)]
struct Picture<'a> {
    /// The snippet's own names, and then those of each call in progress.
    frames: Vec<Frame<'a>>,
    /// The first 200 strings, bytes and containers that they lead to.
    objects: Vec<Drawn<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Frame<'a> {
    /// Null for the snippet's own names.
    function: Nullable<&'a str>,
    names: BTreeMap<&'a str, Slot<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Slot<'a> {
    /// An index into the picture's `objects`.
    Object(usize),
    /// A number, a bool or None.
    Repr(&'a str),
    /// The type of a value that isn't drawn.
    Type(&'a str),
}

#[derive(Serialize, JsonSchema)]
struct Drawn<'a> {
    #[serde(rename = "type")]
    type_name: &'a str,
    length: usize,
    /// For a str or a bytes: a literal of its start, which may end in `…`.
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<String>,
    /// For a container: its first six items, or for a dict its first six values and their keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<Slot<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keys: Option<Vec<Slot<'a>>>,
}

#[derive(Serialize, JsonSchema)]
struct Call<'a> {
    function: &'a str,
    line: usize,
    returns: Nullable<Slot<'a>>,
    picture: Picture<'a>,
}

#[derive(Serialize, JsonSchema)]
struct Costs {
    #[serde(flatten)]
    total: Cost,
    lines: Vec<LineCost>,
    /// For each call of `timeit`, what one run costs.
    timings: Vec<Timing>,
}

#[derive(Serialize, JsonSchema)]
struct LineCost {
    line: usize,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Serialize, JsonSchema)]
struct Timing {
    #[serde(flatten)]
    one_run: LineCost,
    /// How many runs it asked for, and how many of them the totals count.
    number: u64,
    modelled: u64,
}

#[derive(Serialize, JsonSchema)]
struct Identity<'a> {
    line: usize,
    code: &'a str,
    /// Whether both sides are one object; null where that depends on the process.
    same: Nullable<bool>,
    reason: String,
}

#[derive(Serialize, JsonSchema)]
struct Reason {
    line: usize,
    about: About,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct Statement<'a> {
    line: usize,
    code: &'a str,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Pasted<'a> {
    /// The input under which the paste first differs, and what it shows there.
    line: usize,
    shows: &'a str,
    /// The releases that print all of it; null if the snippet is too long to try them.
    releases: Nullable<Vec<String>>,
}

pub fn of<'a>(run: &'a Run, view: &View) -> Snippet<'a> {
    let source = &run.snippet.source;
    let (bytes, strings): (Vec<_>, Vec<_>) =
        run.objects.iter().partition(|object| object.is_bytes());
    let origin = |object: &PyObject| words::origin(run, &Snapshot::of(object));
    let reasons = words::explain_all(run).into_iter();
    let calls = run.steps.iter().filter_map(|step| {
        let (function, returns) =
            (step.function.as_deref()?, step.scene.result.as_ref().map(slot).into());
        Some(Call {
            function,
            line: source.line(step.span),
            returns,
            picture: picture(&step.scene),
        })
    });
    let lines = run.output.iter().zip(words::shown(run));
    Snippet {
        mode: run.snippet.mode.name(),
        printed: run.printed(),
        shown: lines.filter(|(line, _)| !line.is_value).map(|(_, text)| text).collect(),
        values: run.values(),
        names: indices(&strings),
        objects: memory_of(&strings)
            .map(|s| Object { map: super::map(s, super::repr(Some(s)), view), origin: origin(s) })
            .collect(),
        bytes_names: indices(&bytes),
        bytes_objects: memory_of(&bytes)
            .map(|bytes| bytes_object(bytes, origin(bytes), view))
            .collect(),
        picture: picture(&run.scene),
        calls: calls.collect(),
        work: run.costs.as_ref().map(|costs| costs.work).into(),
        cost: run.costs.as_ref().map(|all| costs(run, all)).into(),
        identities: run.reasons.iter().filter_map(|reason| identity(run, reason)).collect(),
        reasons: reasons
            .map(|it| Reason { line: source.line(it.span), about: it.about, text: it.text() })
            .collect(),
        statements: run.snippet.explains.then(|| statements(run, view)),
        raises: run.exception().map(|it| &it.class[..]),
        message: run.exception().map(|it| &it.message[..]),
        suggestion: run.uncaught.first().and_then(|it| it.suggestion.as_deref()),
        pasted: run.paste_mismatch.as_ref().map(|mismatch| Pasted {
            line: mismatch.line,
            shows: &mismatch.pasted,
            releases: mismatch
                .releases
                .as_ref()
                .map(|all| all.iter().map(ToString::to_string).collect())
                .into(),
        }),
    }
}

fn indices<'a>(objects: &[&'a NamedObject]) -> BTreeMap<&'a str, usize> {
    let numbered = objects.iter().enumerate();
    numbered
        .flat_map(|(index, object)| object.names.iter().map(move |name| (&name[..], index)))
        .collect()
}

fn memory_of<'a>(objects: &[&'a NamedObject]) -> impl Iterator<Item = &'a PyObject> {
    objects.iter().filter_map(|object| object.inspection.object.as_ref())
}

fn bytes_object<'a>(bytes: &'a PyObject, origin: String, view: &View) -> BytesObject<'a> {
    let sizes = Sizes::of(bytes);
    BytesObject {
        repr: bytes_repr(bytes.data()),
        length: bytes.length(),
        getsizeof: sizes.getsizeof(),
        allocated: sizes.allocated.bytes,
        blocks: (!view.is_brief()).then(|| vec![super::block(bytes, bytes.head())]),
        origin,
    }
}

fn picture(scene: &trace::Scene) -> Picture<'_> {
    let frames = scene.frames.iter().map(|frame| Frame {
        function: frame.function.as_deref().into(),
        names: frame.names.iter().map(|(name, item)| (&name[..], slot(item))).collect(),
    });
    Picture { frames: frames.collect(), objects: scene.objects.iter().map(drawn).collect() }
}

fn drawn(content: &Content) -> Drawn<'_> {
    const COLUMNS: usize = 60;
    match content {
        Content::Text(text) => {
            let (type_name, preview) = if text.is_bytes {
                ("bytes", shorten(&bytes_repr(&text.data()), COLUMNS))
            } else {
                ("str", excerpt(text.start.iter().copied(), COLUMNS))
            };
            Drawn {
                type_name,
                length: text.length,
                preview: Some(preview),
                items: None,
                keys: None,
            }
        }
        Content::Container(container) => Drawn {
            type_name: &container.type_name,
            length: container.length,
            preview: None,
            items: Some(container.items.iter().map(slot).collect()),
            keys: (!container.keys.is_empty()).then(|| container.keys.iter().map(slot).collect()),
        },
    }
}

fn slot(item: &Item) -> Slot<'_> {
    match item {
        Item::Object(index) => Slot::Object(*index),
        Item::Plain(repr) => Slot::Repr(repr),
        Item::Other(type_name) => Slot::Type(type_name),
    }
}

fn costs(run: &Run, costs: &trace::Costs) -> Costs {
    let timings = costs.timings.iter().map(|timing| Timing {
        one_run: LineCost { line: run.snippet.source.line(timing.span), cost: timing.last_run },
        number: timing.asked,
        modelled: timing.runs,
    });
    let lines = words::by_line(run, costs).into_iter().map(|(line, cost)| LineCost { line, cost });
    Costs { total: costs.total, lines: lines.collect(), timings: timings.collect() }
}

fn identity<'a>(run: &'a Run, reason: &trace::Reason) -> Option<Identity<'a>> {
    let Finding::Identity { identity, .. } = &reason.finding else { return None };
    let source = &run.snippet.source;
    Some(Identity {
        line: source.line(reason.span),
        code: source.code(reason.span),
        same: identity.is_same.into(),
        reason: words::causes(run, &identity.causes),
    })
}

/// What happened inside a call belongs to the statement that made the call.
fn statements<'a>(run: &'a Run, view: &View) -> Vec<Statement<'a>> {
    let source = &run.snippet.source;
    let (mut statements, mut notes) = (Vec::new(), Vec::new());
    for step in &run.steps {
        notes.extend(
            step.events.iter().filter_map(|event| words::event(run, event, view.is_brief())),
        );
        if step.function.is_none() {
            let notes = std::mem::take(&mut notes);
            statements.push(Statement {
                line: source.line(step.span),
                code: source.code(step.span),
                notes,
            });
        }
    }
    statements
}
