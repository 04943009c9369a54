//! The result of `--live`: where the model and a real interpreter agree, and where they differ.

use super::fields::Reading;
use super::{Element, Page};
use crate::Exception;
use crate::inspect::verdict::{Difference, FieldPair, Verdict};
use crate::text::words::{commas, count};
use crate::text::{printable, quote};

/// One difference between the model and an interpreter, as the JSON has it too.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[schemars(rename = "Difference")]
pub struct DifferenceText {
    pub field: &'static str,
    pub model: String,
    pub real: String,
}

pub fn difference(difference: &Difference) -> DifferenceText {
    let (field, [model, real]) = match difference {
        Difference::Field(it) => (it.field.name(), readings(it, |side| side.brief().into())),
        Difference::NotShared(it) => {
            let [_, real] = readings(it, |side| side.brief().into());
            (it.field.name(), ["the data's address".into(), real])
        }
        Difference::Byte { part, offset, bytes } => {
            (*part, bytes.map(|byte| format!("{byte:02x} at offset {offset}")))
        }
        Difference::Size { name, sizes } => (*name, sizes.map(|size| size.to_string())),
        Difference::Printed(lines) => (
            "printed",
            lines.each_ref().map(|line| line.as_deref().map_or("no more lines".into(), quote)),
        ),
        Difference::Names(sides) => (
            "names",
            sides
                .each_ref()
                .map(|names| format!("one object for [{}]", printable(&names.join(", ")))),
        ),
        Difference::Pool => ("pool", ["a pool of its size class".into(), "other bytes".into()]),
        Difference::Raises(sides) => {
            let describe = |side: &Option<Exception>| {
                side.as_ref().map_or("no exception".into(), Exception::to_string)
            };
            ("raises", sides.each_ref().map(describe))
        }
    };
    DifferenceText { field, model, real }
}

/// A field that earlier use of the object has set, so it does not count as a difference.
pub fn inheritance(pair: &FieldPair) -> DifferenceText {
    let ([model, _], [_, real]) =
        (readings(pair, |side| side.brief().into()), readings(pair, Reading::phrase));
    DifferenceText { field: pair.field.name(), model, real }
}

fn readings(
    FieldPair { field, headers }: &FieldPair,
    describe: impl Fn(&Reading) -> String,
) -> [String; 2] {
    headers.each_ref().map(|s| Reading::find(s, *field).as_ref().map(&describe).unwrap_or_default())
}

pub fn verdict(verdict: &Verdict) -> Page<'static> {
    let sentence = |it: &Difference| {
        let DifferenceText { field, model, real } = difference(it);
        format!("{field}: the model has {model}, the interpreter has {real}.")
    };
    let mut page = vec![Element::Heading(format!("Live, from CPython {}", verdict.release))];
    page.extend(verdict.notes.iter().cloned().map(Element::Text));
    if let Some(why) = &verdict.unmodelled {
        page.push(Element::Text(format!(
            "Only the real objects are shown, because the model cannot run this code ({why})."
        )));
        return page;
    }
    if verdict.already_there {
        page.push(Element::Text(
            "This text was already in this interpreter, so its refcount, hash, interning and \
             caches may have been changed by earlier use. Every other field is compared."
                .into(),
        ));
        let inherited = verdict.inherited.iter().map(inheritance);
        page.extend(inherited.map(|inherited_field| {
            Element::Text(format!("Found in {}: {}.", inherited_field.field, inherited_field.real))
        }));
    }
    let agreeing = commas(verdict.agreeing);
    let compared = count(verdict.compared, "known byte");
    page.push(match (&verdict.differences[..], verdict.compared) {
        ([], 0) => Element::Text("The interpreter gives the same answer as the model.".into()),
        ([], _) => Element::Text(format!("All {compared} agree with the model.")),
        (_, 0) => Element::Alert("The interpreter and the model disagree.".into()),
        _ => {
            Element::Alert(format!("{agreeing} of {compared} agree with the model. What differs:"))
        }
    });
    page.extend(verdict.differences.iter().map(sentence).map(Element::Alert));
    if verdict.has_modelled_parts {
        let label = "The output, the arrows and the sizes above are real. Steps, reasons, costs and origins come from the model.";
        page.push(Element::Text(label.into()));
    }
    page
}
