//! The JSON types for a snippet, and their conversion from a run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::wire::{AllocatorCall, Block, Map, Nullable};
use crate::cpython::memory::{PyObject, Sizes};
use crate::output::report::snippet as words;
use crate::output::view::View;
use crate::snippet::interpreter::StopCause;
use crate::snippet::reasons::{self, About, Figure};
use crate::snippet::run::Run;
use crate::snippet::trace::{self, Content, Cost, Item, NamedObject, ObjectSummary, Work};
use crate::text::{bytes_repr, excerpt, shorten};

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
    /// Each name that refers to a str at the end, with its index in `objects`.
    names: BTreeMap<&'a str, usize>,
    objects: Vec<Object<'a>>,
    /// Each name that refers to a bytes object at the end, with its index in `bytes_objects`.
    bytes_names: BTreeMap<&'a str, usize>,
    bytes_objects: Vec<BytesObject<'a>>,
    /// The names, containers and strings at the end.
    picture: Picture<'a>,
    /// The first call of each function, at the moment when it returns.
    calls: Vec<Call<'a>>,
    /// Null for code that only a real interpreter ran, as is `cost`.
    work: Nullable<Work>,
    cost: Nullable<Costs>,
    /// Each `is`, and each comparison of two ids.
    identities: Vec<Identity<'a>>,
    reasons: Vec<Reason<'a>>,
    /// With `--explain`: each statement at the top level.
    #[serde(skip_serializing_if = "Option::is_none")]
    statements: Option<Vec<Statement<'a>>>,
    /// With `--explain`: the first 1,000 lines that run, in the order that `sys.settrace` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    walk: Option<Vec<Line<'a>>>,
    /// Present only if the model stopped early. The other keys hold the results up to that point.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stopped<'a>>,
    /// The first exception that nothing catches.
    #[serde(skip_serializing_if = "Option::is_none")]
    raises: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// The name that was probably meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<&'a str>,
    /// Present only if the output in a pasted session differs from the output of this release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pasted: Option<Pasted<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Object<'a> {
    #[serde(flatten)]
    map: Map<'a>,
    /// A description of where the object was created.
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
    /// The top-level names of the snippet, followed by the names of each call in progress.
    frames: Vec<Frame<'a>>,
    /// The first 200 strings, bytes objects and containers that the names refer to.
    objects: Vec<Drawn<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Frame<'a> {
    /// Null for the top-level names.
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
    /// The type of a value that is not drawn.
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
    /// How many runs the call requested. `modelled` is how many of them the totals include.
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
struct Reason<'a> {
    /// A stable name for the kind of reason, such as `shared-list`.
    id: &'static str,
    line: usize,
    about: About,
    text: String,
    /// A line of Python that does what was probably meant. It is also the end of `text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Stopped<'a> {
    line: usize,
    /// `unmodelled` or `limit`. Running out of lines for `input()` counts as a limit.
    why: &'static str,
    message: String,
    /// Each unsupported feature that the program uses, as far as its source code shows.
    lacks: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Line<'a> {
    line: usize,
    /// Null outside any function.
    function: Nullable<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Statement<'a> {
    line: usize,
    code: &'a str,
    notes: Vec<String>,
    /// The calls to the object allocator for the strings that the statement builds, in order. Null
    /// if some of them are not modelled, or if there are more than 10,000.
    allocations: Nullable<Vec<AllocatorCall>>,
    /// The C functions that the notes name.
    functions: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Pasted<'a> {
    /// The line of the first input whose pasted output differs. `shows` is that pasted output.
    line: usize,
    shows: &'a str,
    /// The releases whose output matches the whole paste; null if the snippet is too long to try
    /// them.
    releases: Nullable<Vec<String>>,
}

pub fn of<'a>(run: &'a Run, view: &View) -> Snippet<'a> {
    let source = &run.snippet.source;
    let (bytes, strings): (Vec<_>, Vec<_>) =
        run.objects.iter().partition(|object| object.is_bytes());
    let origin = |object: &PyObject| words::origin(run, &ObjectSummary::of(object));
    let calls = run.calls.iter().map(|call| Call {
        function: &call.function,
        line: source.line(call.span),
        returns: call.graph.result.as_ref().map(slot).into(),
        picture: picture(&call.graph),
    });
    let reasons = run.reasons.iter().map(|it| Reason {
        id: it.id,
        line: source.line(it.span),
        about: it.about,
        text: it.text(),
        advice: it.advice.as_deref(),
    });
    let walk = run.lines.steps.iter().filter(|step| !step.is_resumed).map(|step| Line {
        line: step.line,
        function: step.graph.frames.last().and_then(|it| it.function.as_deref()).into(),
    });
    let lines = run.output.iter().zip(words::shown(run, &run.output));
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
        picture: picture(&run.graph),
        calls: calls.collect(),
        work: run.costs.as_ref().map(|costs| costs.work).into(),
        cost: run.costs.as_ref().map(|all| costs(run, all)).into(),
        identities: run.reasons.iter().filter_map(|reason| identity(run, reason)).collect(),
        reasons: reasons.collect(),
        walk: run.snippet.explains.then(|| walk.collect()),
        statements: run.snippet.explains.then(|| statements(run, view)),
        stopped: run.stop.as_ref().map(|stop| Stopped {
            line: stop.line,
            why: if stop.cause == StopCause::Unmodelled { "unmodelled" } else { "limit" },
            message: stop.error.to_string().lines().next().unwrap_or_default().into(),
            lacks: &stop.unsupported,
        }),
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

fn picture(graph: &trace::ObjectGraph) -> Picture<'_> {
    let frames = graph.frames.iter().map(|frame| Frame {
        function: frame.function.as_deref().into(),
        names: frame.names.iter().map(|(name, item)| (&name[..], slot(item))).collect(),
    });
    Picture { frames: frames.collect(), objects: graph.objects.iter().map(drawn).collect() }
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
    let timings = costs.last_timings().into_iter().map(|timing| Timing {
        one_run: LineCost { line: run.snippet.source.line(timing.span), cost: timing.last_run },
        number: timing.asked,
        modelled: timing.runs,
    });
    let lines = words::by_line(run, costs).into_iter().map(|(line, cost)| LineCost { line, cost });
    Costs { total: costs.total, lines: lines.collect(), timings: timings.collect() }
}

fn identity<'a>(run: &'a Run, reason: &reasons::Reason) -> Option<Identity<'a>> {
    let Some(Figure::Identity { is_same, causes, .. }) = &reason.figure else { return None };
    let source = &run.snippet.source;
    Some(Identity {
        line: source.line(reason.span),
        code: source.code(reason.span),
        same: (*is_same).into(),
        reason: causes.clone(),
    })
}

fn statements<'a>(run: &'a Run, view: &View) -> Vec<Statement<'a>> {
    let source = &run.snippet.source;
    let statements = run.statements.ended.iter().map(|statement| Statement {
        line: source.line(statement.span),
        code: source.code(statement.span),
        notes: statement
            .notes
            .iter()
            .filter_map(|it| words::note(run, it, view.is_brief()))
            .collect(),
        allocations: super::allocations(statement.allocations.as_deref()),
        functions: statement.functions().iter().map(|it| it.name(run.target.version())).collect(),
    });
    statements.collect()
}
