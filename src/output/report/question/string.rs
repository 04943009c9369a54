//! The question about one string on one target, in each view.

use super::{BLANK, BLANK_SIZE, GivenString, blank_box, blank_total, header, prompt, refusal};
use crate::Error;
use crate::cpython::targets::Target;
use crate::cpython::{Origin, Step};
use crate::output::report::rows::Role;
use crate::output::report::{BoxRow, Element, LabelledBox, Page, chart, focus, forms};
use crate::output::view::{Part, View, ViewKind};

pub fn string(given: &GivenString, target: Target, view: &View) -> Result<Page<'static>, Error> {
    let title = given.title(&[target], view);
    let (title, body) = match view.kind {
        ViewKind::Pool => (format!("{title}: where it is stored"), pool(given)),
        _ if given.is_freed() => (title, freed(given, &target)),
        ViewKind::Brief => (title, brief(given)),
        ViewKind::Forms => (title, forms()),
        ViewKind::Focus(part) => {
            (format!("{} of {title}", focus::subject(part)), enlarged(given, part, &target)?)
        }
        _ if given.explains && given.origin == Origin::Decoded => (title, decoder()),
        _ if given.explains => (title, branches(given, &target)),
        _ => (title, map(given, &target)),
    };
    Ok([Element::Title(title)].into_iter().chain(body).collect())
}

/// The whole string as boxes, with the header as one box.
pub fn outline(subject: impl Into<String>, data: &[LabelledBox]) -> Element<'static> {
    blank_total(subject, [&[blank_box(Role::Object, "header", BLANK_SIZE)], data].concat())
}

fn brief(given: &GivenString) -> Page<'static> {
    let mut page = if given.steps.is_empty() {
        vec![outline(&given.label, &given.data_after)]
    } else {
        vec![outline("Before, it", &given.data_before), outline("After, it", &given.data_after)]
    };
    page.push(prompt("the size of the header, the bytes of each character, and the total size"));
    page
}

/// Names only the fields that every string has, so this string's struct is not revealed.
fn fields_and_data(given: &GivenString, target: &Target) -> Page<'static> {
    let tiles = [&[header::other_fields()], &given.data_after[..]].concat();
    let subject = "What follows these fields".into();
    vec![header::map(target), Element::BoxRow(BoxRow { subject, tiles, ..BoxRow::default() })]
}

fn map(given: &GivenString, target: &Target) -> Page<'static> {
    let mut page = fields_and_data(given, target);
    page.push(prompt("what belongs in each blank, and the result of sys.getsizeof"));
    page
}

fn freed(given: &GivenString, target: &Target) -> Page<'static> {
    let mut page = fields_and_data(given, target);
    page.push(prompt("whether the string is freed, and what remains in its memory"));
    page
}

fn forms() -> Page<'static> {
    let lengths = forms::lengths_table([BLANK; 4].map(String::from));
    vec![Element::Table(lengths), prompt("the length of the text in each language")]
}

fn enlarged(given: &GivenString, part: Part, target: &Target) -> Result<Page<'static>, Error> {
    Ok(match part {
        Part::Header => header::sizes(target),
        Part::Data => vec![
            blank_total("The data with its terminator", given.data_after.clone()),
            prompt("the bytes of each character"),
        ],
        Part::Field(field) => header::field(field, target).ok_or_else(|| {
            refusal(&format!("a str has no {} on {target}, so that field", field.name()))
        })?,
    })
}

fn branches(given: &GivenString, target: &Target) -> Page<'static> {
    let task = match given.call {
        Some(_) => "which branches the call takes",
        None => {
            "whether CPython calls PyUnicode_New, with which arguments, and which branches it takes"
        }
    };
    let path = chart::FlowchartPath::before_call(given.call);
    vec![Element::Flowchart(path.chart(target, false)), prompt(task)]
}

fn decoder() -> Page<'static> {
    let tiles = vec![
        blank_box(Role::Object, "first buffer", BLANK_SIZE),
        blank_box(Role::Field, "allocator calls", BLANK),
        blank_box(Role::Data, "copied to widen", "? characters"),
        blank_box(Role::Padding, "final block", BLANK_SIZE),
    ];
    let subject = "The decoder's buffers".into();
    vec![
        Element::BoxRow(BoxRow { subject, tiles, ..BoxRow::default() }),
        prompt("which buffers the decoder allocates, and what it copies"),
    ]
}

fn pool(given: &GivenString) -> Page<'static> {
    let block = |subject: &str| {
        let parts = [
            (Role::Object, "header"),
            (Role::Data, "data"),
            (Role::Terminator, "terminator"),
            (Role::Padding, "rounding"),
        ];
        blank_total(subject, parts.map(|(role, label)| blank_box(role, label, BLANK_SIZE)).into())
    };
    let pool = vec![
        blank_box(Role::Field, "header", BLANK_SIZE),
        blank_box(Role::Data, "blocks", "? × ? bytes"),
        blank_box(Role::Padding, "unused", BLANK_SIZE),
    ];
    let (mut page, task) = match given.steps.last() {
        Some(Step::Append(_)) => (
            vec![
                block("Before the append, its block, if it has one,"),
                block("After it, its block"),
            ],
            "the size of each block, and whether the string stays at the same address",
        ),
        Some(Step::Free) => (
            vec![block("Its block, if it has one,")],
            "whether the string is freed, and what happens to its block",
        ),
        _ => (
            vec![block("Its block, if it has one,")],
            "whether the string has a block, and how it is divided",
        ),
    };
    page.extend([blank_total("Its pool, if it is in one,", pool), prompt(task)]);
    page
}
