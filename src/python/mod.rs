//! The binary's side of the Python module. The module sends the addresses and bytes of its objects,
//! and only this side knows their layout.
//!
//! Each message is a line of JSON. The first describes the interpreter and asks for one job.

mod audit;

use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Error;
use crate::cpython::memory::Sizes;
use crate::cpython::targets::Target;
use crate::host::process::{Description, Located, Process};
use crate::inspect::dump::faults_of;
use crate::inspect::inspection::{ByteSource, Inspection, Observation};
use crate::output::answer::{Failure, Input, Request};
use crate::output::report::faults::fault_note;
use crate::output::view::{Format, View, ViewKind};
use crate::summary::audit::{Growth, Totals};
use crate::text::{Repr, printable};

#[derive(Deserialize)]
struct FirstMessage {
    python: Description,
    columns: usize,
    job: Job,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    /// The attributes of the result of `inspect`.
    Attributes(Object),
    Draw {
        object: Object,
        format: ResultFormat,
        brief: bool,
        forms: bool,
    },
    Audit,
    Growth {
        before: Totals,
        after: Totals,
    },
}

#[derive(Deserialize)]
struct Object {
    located: Located,
    /// How many of its references the module itself holds.
    held: u64,
}

/// The output formats of the module's results.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ResultFormat {
    Json,
    Table,
    Svg,
}

/// The interpreter that started this process.
struct Caller {
    input: io::StdinLock<'static>,
}

pub fn serve() -> Result<(), Failure> {
    let mut caller = Caller { input: io::stdin().lock() };
    let reply = match caller.receive().and_then(|request| answer(&mut caller, request)) {
        Ok(done) => json!({"done": done}),
        Err(Error::Unsupported(why)) => json!({"unsupported": why}),
        Err(error) => json!({"error": error.to_string()}),
    };
    caller.send(format!("{reply}\n").as_bytes())?;
    Ok(())
}

fn answer(
    caller: &mut Caller,
    FirstMessage { python, columns, job }: FirstMessage,
) -> Result<Value, Error> {
    let release = printable(&python.release);
    let (target, notes) = python.exact_target()?;
    match job {
        Job::Attributes(object) => {
            let inspection = inspect(caller, &object, target, Observation::default())?;
            let s = inspection.object.as_ref().expect("an observed string has an object");
            let unicode = target.rules.unicode;
            let faults = inspection.faults().iter().map(|fault| fault_note(fault).message);
            Ok(json!({
                "repr": s.text().map(|text| Repr { points: text.points(), unicode }.to_string()),
                "getsizeof": Sizes::of(s).getsizeof(),
                "kind": s.kind(),
                "faults": faults.collect::<Vec<_>>(),
            }))
        }
        Job::Draw { object, format, brief, forms } => {
            let observation = Observation { release, notes, ..Observation::default() };
            let inspection = inspect(caller, &object, target, observation)?;
            let kind = if forms {
                ViewKind::Forms
            } else if brief {
                ViewKind::Brief
            } else {
                ViewKind::Map
            };
            let view = View { kind, ..view(format, columns) };
            let input = Input::of_inspection(inspection);
            Ok(Request { input, targets: Vec::new(), view }.text()?.into())
        }
        Job::Audit => {
            let report = audit::receive(caller, target)?;
            in_each_format(|| Input::Audit(&report), target, columns)
        }
        Job::Growth { before, after } => {
            let growth = Growth::between(&before, &after);
            in_each_format(|| Input::Growth(&growth), target, columns)
        }
    }
}

fn view(format: ResultFormat, columns: usize) -> View {
    let format = match format {
        ResultFormat::Json => Format::Json,
        ResultFormat::Table => Format::Table,
        ResultFormat::Svg => Format::Svg,
    };
    View { columns, is_embedded: true, ..View::new(format) }
}

fn in_each_format<'a>(
    input: impl Fn() -> Input<'a>,
    target: Target,
    columns: usize,
) -> Result<Value, Error> {
    let text = |format| {
        Request { input: input(), targets: vec![target], view: view(format, columns) }.text()
    };
    Ok(
        json!({"json": text(ResultFormat::Json)?, "table": text(ResultFormat::Table)?, "svg": text(ResultFormat::Svg)?}),
    )
}

fn inspect(
    caller: &mut Caller,
    object: &Object,
    target: Target,
    observation: Observation,
) -> Result<Inspection, Error> {
    let Located { address, sizes, .. } = object.located;
    let mut s = caller.read(&object.located, target)?;
    if Sizes::of(&s).sizeof() != sizes[0] {
        return Err(Error::Unsupported(format!("its fields are not laid out as on {target}")));
    }
    s.meta.held_by_caller = if s.is_immortal() { 0 } else { object.held };
    // A str and a bytes object with the same data have the same hash, so the caller can hash the
    // text without touching the string.
    let faults = faults_of(&s, |bytes| caller.ask(json!({"hash": hex::encode(bytes)})))?;
    Ok(Inspection {
        byte_source: ByteSource::Observed(Observation { address, faults, ..observation }),
        ..Inspection::of(s)
    })
}

impl Caller {
    fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut out = io::stdout().lock();
        out.write_all(bytes).and_then(|()| out.flush()).map_err(protocol_error)
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        let mut line = String::new();
        self.input.read_line(&mut line).map_err(protocol_error)?;
        serde_json::from_str(&line).map_err(protocol_error)
    }

    fn read_bytes(&mut self, size: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; size];
        self.input.read_exact(&mut bytes).map_err(protocol_error)?;
        Ok(bytes)
    }

    fn ask<T: DeserializeOwned>(&mut self, question: Value) -> Result<T, Error> {
        self.send(format!("{question}\n").as_bytes())?;
        self.receive()
    }
}

impl Process for Caller {
    fn peek(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        hex::decode(self.ask::<String>(json!({"peek": [address, size]}))?).map_err(protocol_error)
    }
}

fn protocol_error(why: impl std::fmt::Display) -> Error {
    Error::Interpreter(format!("communication between the module and the command failed: {why}"))
}
