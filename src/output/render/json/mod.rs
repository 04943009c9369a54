//! Any answer as JSON.

mod pool;
mod snippet;
mod structs;
mod wire;

use std::fmt::{self, Display};
use std::io::{self, Write};

pub use wire::Record;
use wire::*;

use crate::cpython::TracedEvent;
use crate::cpython::memory::{self, BlockName, PyObject, Unknown};
use crate::cpython::{self, layout, targets};
use crate::inspect::annotate::mojibake;
use crate::inspect::annotate::{self, Facts, Utf};
use crate::inspect::dump::DumpReport;
use crate::inspect::inspection::{Inspection, StepEffect};
use crate::inspect::verdict::Verdict;
use crate::output::report::fields::Reading;
use crate::output::report::glossary::Term;
use crate::output::report::rows::{self};
use crate::output::report::{declarations, diagnosis, faults, live, narration, notes, observation};
use crate::output::view::{View, ViewKind};
use crate::snippet::run::Run;
use crate::summary::Bill;
use crate::summary::audit::{AuditReport, Growth};
use crate::text::{Repr, is_printable};

const SCHEMA: u8 = 1;

pub fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<Record>()
}

/// One record. Like the rest of the output, it has no character that a terminal could act on.
pub fn write(
    out: &mut dyn Write,
    record: &impl serde::Serialize,
    is_indented: bool,
) -> io::Result<()> {
    if is_indented {
        Ok(serde_json::to_writer_pretty(Escaping(out), record)?)
    } else {
        Ok(serde_json::to_writer(Escaping(out), record)?)
    }
}

/// `serde_json` writes whole characters, and escapes only those below U+0020 itself.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        if json.iter().all(|byte| *byte < 0x7f) {
            return self.0.write(json);
        }
        let mut escaped = String::new();
        for c in String::from_utf8_lossy(json).chars() {
            if is_printable(c) {
                escaped.push(c);
            } else {
                escaped.extend(
                    c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
                );
            }
        }
        self.0.write_all(escaped.as_bytes())?;
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<'a> Record<'a> {
    pub fn of(inspection: &'a Inspection, view: &View) -> Record<'a> {
        let repr = || {
            if inspection.has_faults() && inspection.observation().is_none() {
                Nullable::Null
            } else {
                repr(inspection.object.as_ref())
            }
        };
        let body = match (&inspection.exception, &inspection.object) {
            (Some(exception), _) => {
                Body::Raised { repr: repr(), raises: &exception.class, message: &exception.message }
            }
            (None, Some(s)) => Body::Map(map(s, repr(), view).into()),
            (None, None) => Body::Truncated { repr: () },
        };
        let effects = inspection.effects();
        Record {
            steps: inspection
                .explanation()
                .map(|events| events.iter().map(|it| step(it, &inspection.target)).collect()),
            allocations: inspection
                .model_run()
                .filter(|run| run.recipe.explains)
                .map(|run| allocations(run.allocations.as_deref())),
            faults: inspection
                .model_run()
                .filter(|run| run.recipe.written_text().is_some())
                .map(|run| run.faults.iter().map(faults::fault_note).collect()),
            line: inspection.model_run().and_then(|build| build.recipe.line),
            then: (!effects.is_empty()).then(|| effects.iter().map(then).collect()),
            pool: if view.kind == ViewKind::Pool { pool::of(inspection) } else { None },
            live: inspection.verdict().map(live),
            decode: inspection.dump_report().map(|dump_report| decode(dump_report, inspection)),
            seen: inspection.observation().zip(inspection.result()).map(|(it, s)| Seen {
                release: &it.release,
                address: format!("{:#x}", it.address),
                held: s.meta.held_by_caller,
                faults: it.faults.iter().map(faults::fault_note).collect(),
                notes: observation::notes(it, s),
            }),
            body,
            ..Record::of_structs(inspection.target, view)
        }
    }

    /// The structs, if the view shows them.
    pub fn of_structs(target: targets::Target, view: &View) -> Record<'a> {
        let source = match view.kind {
            ViewKind::Declarations(language) => Some(declarations(language, &target).source()),
            _ => None,
        };
        Record {
            structs: view.kind.shows_structs().then(|| structs::of(&target)),
            declarations: source,
            ..Record::new(target, Body::Structs {})
        }
    }

    pub fn of_run(run: &'a Run, view: &View) -> Record<'a> {
        Record {
            live: run.verdict.as_ref().map(live),
            ..Record::new(run.target, Body::Snippet(snippet::of(run, view).into()))
        }
    }

    pub fn of_bill(target: targets::Target, bill: &'a Bill) -> Record<'a> {
        Record::new(target, Body::Summary(bill))
    }

    pub fn of_audit(target: targets::Target, audit: &'a AuditReport) -> Record<'a> {
        Record::new(target, Body::Audit(audit))
    }

    pub fn of_growth(target: targets::Target, growth: &'a Growth) -> Record<'a> {
        Record::new(target, Body::Growth(growth))
    }

    pub fn of_term(term: &'a Term) -> Record<'a> {
        Record::new(targets::Target::default(), Body::Term(term))
    }

    fn new(target: targets::Target, body: Body<'a>) -> Record<'a> {
        Record {
            schema: SCHEMA,
            target: target.into(),
            layout: notes::layout_basis(&target),
            body,
            line: None,
            steps: None,
            faults: None,
            allocations: None,
            then: None,
            pool: None,
            structs: None,
            declarations: None,
            live: None,
            decode: None,
            seen: None,
        }
    }
}

fn repr(s: Option<&PyObject>) -> Nullable<Streamed<'_>> {
    let Some(s) = s else { return Nullable::Null };
    let unicode = s.target.rules.unicode;
    s.text().map(|text| Streamed(Box::new(Repr { points: text.points(), unicode }))).into()
}

fn text(s: &PyObject) -> Nullable<Streamed<'_>> {
    let is_unicode = s.points().all(|point| char::from_u32(point).is_some());
    is_unicode.then(|| Streamed(Box::new(Characters(s.points())))).into()
}

fn map<'a>(s: &'a PyObject, repr: Nullable<Streamed<'a>>, view: &View) -> Map<'a> {
    let Facts { sizes, widest, first_widest, .. } = Facts::of(s);
    let number = |size: u64| Number::from(i128::from(size));
    Map {
        forms: if view.kind == ViewKind::Forms && matches!(repr, Nullable::Some(_)) {
            forms(s)
        } else {
            None
        },
        mojibake: mojibake::Mojibake::find(s.points()).map(|found| Mojibake {
            read_as: found.read_as.codec(),
            text: found.text,
            is_partial: found.is_partial,
        }),
        text: if matches!(repr, Nullable::Some(_)) { text(s) } else { Nullable::Null },
        state: Reading::state_bits(s)
            .map(|bit| (bit.slot.field.name(), bit.value.ok().map(|it| it as u8)))
            .collect(),
        repr,
        length: s
            .get(layout::Field::Length)
            .filter(|_| s.meta.sizes_before_free.is_none())
            .unwrap_or(if s.is_bytes() { 0 } else { s.length() as i128 })
            .into(),
        kind: s.kind(),
        structure: s.structure.name(),
        widest: widest
            .map(|widest| Widest { index: widest.index, code_point: widest.point })
            .into(),
        decides: first_widest.map(|(index, code_point)| Widest { index, code_point }).into(),
        sizeof: number(sizes.sizeof()),
        getsizeof: number(sizes.getsizeof()),
        allocated: number(sizes.allocated.bytes),
        allocated_is_estimate: sizes.allocated.is_estimate,
        blocks: (!view.is_brief()).then(|| s.blocks().iter().map(|each| block(s, each)).collect()),
    }
}

fn forms(s: &PyObject) -> Option<Forms<'_>> {
    let forms = annotate::Forms::of(s)?;
    let [utf8, utf16le, utf32le] = Utf::ALL.map(|utf| {
        let bytes = s.points().filter_map(move |point| utf.encode(point)).flatten();
        forms.utf8.map(|_| Streamed(Box::new(Hex(bytes)))).into()
    });
    let [nfc, nfd] = [forms.nfc, forms.nfd]
        .map(|it| Normal { length: it.points.len(), getsizeof: it.getsizeof });
    let graphemes = forms.graphemes.len();
    let code_points = forms.code_points;
    let bytes_getsizeof = forms.utf8.map(|(_, whole)| whole).into();
    Some(Forms { graphemes, code_points, utf8, utf16le, utf32le, nfc, nfd, bytes_getsizeof })
}

fn block<'a>(s: &'a PyObject, block: &'a memory::Block) -> Block<'a> {
    let members =
        if block.name == BlockName::Object { Reading::members(s).collect() } else { Vec::new() };
    let members = members.into_iter().map(|reading| {
        let slot = reading.slot.clone();
        let bits = Reading::state_bits(s).map(|bit| BitField {
            name: bit.slot.field.name(),
            offset: bit.slot.bits.start - slot.bits.start,
            width: bit.slot.bits.len(),
            place: structs::BitPlace::of(&bit.slot, &s.target),
            value: value(bit),
        });
        Field {
            name: slot.field.name(),
            offset: slot.offset(),
            size: slot.size(),
            c_type: Some(slot.c_type).filter(|c_type| !c_type.is_empty()).into(),
            structure: Nullable::Some(slot.owner.name()),
            points_to: s.destination(slot.field).map(BlockName::as_str),
            bits: (slot.field == layout::Field::State).then(|| bits.collect()),
            value: value(reading),
        }
    });
    let characters = s.buffer(block.name).into_iter().flat_map(|buffer| {
        let parts = [
            (
                "data",
                buffer.content(),
                if buffer.is_bytes { rows::BYTES_DATA_MEANING } else { rows::DATA_MEANING },
                None,
            ),
            ("terminator", buffer.terminator(), rows::TERMINATOR_MEANING, Some(buffer.unit)),
        ];
        parts.map(|(name, bytes, meaning, unit)| Field {
            name,
            offset: bytes.start,
            size: bytes.len(),
            c_type: Nullable::Some(buffer.c_type()),
            structure: Nullable::Null,
            value: Value {
                value: unit
                    .and_then(|unit| block.read_unit(bytes.start, unit))
                    .map(|zero| Number::Exact(zero.into()))
                    .into(),
                unknown: block.why_unknown(&memory::bits_of(bytes)).map(reason),
                meaning: meaning.into(),
            },
            points_to: None,
            bits: None,
        })
    });
    Block {
        name: block.name(),
        size: block.size(),
        bytes: Streamed(Box::new(Hex(block.bytes().iter().copied()))),
        known: Streamed(Box::new(Hex(block.known()))),
        fields: members.chain(characters).collect(),
    }
}

fn value(Reading { slot, value, meaning, .. }: Reading) -> Value {
    let number = match (value, slot.field) {
        (Err(_), _) | (_, layout::Field::State | layout::Field::Padding) => None,
        (Ok(hash), layout::Field::Hash | layout::Field::BytesHash) => {
            Some(Number::Text(hash.to_string()))
        }
        (Ok(address), field) if field.is_address() => Some(Number::Text(format!("{address:#x}"))),
        (Ok(number), _) => Some(number.into()),
    };
    Value { value: number.into(), unknown: value.err().map(reason), meaning }
}

fn reason(why: Unknown) -> &'static str {
    match why {
        Unknown::Uninitialised => "uninitialised",
        Unknown::Address => "address",
        Unknown::History => "history",
    }
}

fn step(traced: &TracedEvent, target: &targets::Target) -> Step {
    let narration::StepText { title, detail } = narration::step(&traced.event, target);
    let wrote = traced.bytes_written().into_iter().map(|(block, bytes)| Bytes {
        block: block.as_str(),
        offset: bytes.start,
        size: bytes.len(),
    });
    Step { title, detail, function: traced.function.name(target.version()), wrote: wrote.collect() }
}

fn allocations(calls: Option<&[memory::AllocatorCall]>) -> Nullable<Vec<AllocatorCall>> {
    let convert =
        |call: &memory::AllocatorCall| AllocatorCall { call: call.name(), size: call.size() };
    calls.map(|calls| calls.iter().map(convert).collect()).into()
}

fn then(effect: &StepEffect) -> Then {
    Then {
        step: effect.step.name(),
        note: narration::effect(effect),
        cause: narration::cause(&effect.step),
        changed: effect
            .before
            .changed_fields(&effect.after)
            .into_iter()
            .map(layout::Field::name)
            .collect(),
        getsizeof: effect.after.sizes.getsizeof(),
        grew: effect.growth(),
        in_place: effect.outcome.in_place(),
        freed: (effect.step == cpython::Step::Free).then_some(effect.after.header.meta.is_freed),
    }
}

fn live(verdict: &Verdict) -> Live<'_> {
    Live {
        matches: verdict.differences.is_empty(),
        modelled: verdict.unmodelled.is_none(),
        from_model: if verdict.has_modelled_parts {
            &["work", "cost", "identities", "reasons", "statements", "walk", "origin"]
        } else {
            &[]
        },
        release: &verdict.release,
        differences: verdict.differences.iter().map(live::difference).collect(),
        compared: verdict.compared,
        agreeing: verdict.agreeing,
        already_there: verdict.already_there,
        inherited: verdict.inherited.iter().map(live::inheritance).collect(),
        notes: &verdict.notes,
    }
}

fn decode(dump_report: &DumpReport, inspection: &Inspection) -> Decode {
    Decode {
        valid: dump_report.faults.is_empty(),
        freed: dump_report.is_freed(),
        faults: dump_report.faults.iter().map(faults::fault_note).collect(),
        missing: i128::from(dump_report.missing).into(),
        leftover: dump_report.leftover,
        also_fits: dump_report.also_fits.iter().map(|target| (*target).into()).collect(),
        notes: diagnosis::partial_result(dump_report)
            .into_iter()
            .chain(diagnosis::assumptions(dump_report, inspection))
            .collect(),
    }
}

struct Characters<I>(I);

impl<I: Iterator<Item = u32> + Clone> Display for Characters<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut characters = self.0.clone().filter_map(char::from_u32).peekable();
        while characters.peek().is_some() {
            f.write_str(&characters.by_ref().take(4096).collect::<String>())?;
        }
        Ok(())
    }
}

struct Hex<I>(I);

impl<I: Iterator<Item = u8> + Clone> Display for Hex<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut bytes = self.0.clone().peekable();
        while bytes.peek().is_some() {
            f.write_str(&hex::encode(bytes.by_ref().take(4096).collect::<Vec<_>>()))?;
        }
        Ok(())
    }
}
