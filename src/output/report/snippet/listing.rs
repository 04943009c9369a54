//! The code of a snippet and its output, with a placeholder for each unknown part.

use crate::cpython::memory::Address;
use crate::output::report::ListingLine;
use crate::output::view::{SlideDetail, View};
use crate::snippet::interpreter::value::{Part, Placeholder};
use crate::snippet::interpreter::{OutputLine, Source};
use crate::snippet::run::Run;
use crate::text::words::{commas, count};
use crate::text::{is_printable, printable, shorten};

const MAX_LINE_WIDTH: usize = 400;
/// With a lower limit, folding would remove the marked line.
const MIN_LINES: usize = 5;
const MAX_STEP_OUTPUT_LINES: usize = 6;

/// Returns the code, with the line `marked` highlighted, followed by the output.
pub fn listing(
    run: &Run,
    marked: Option<usize>,
    printed: &[OutputLine],
    limit: usize,
    view: &View,
) -> Vec<ListingLine> {
    let mut output = Vec::new();
    let mut previous_is_value = None;
    for (line, text) in printed.iter().zip(shown(run, printed)) {
        let label = if line.is_value { "value" } else { "prints" };
        output.push(ListingLine {
            gutter: if previous_is_value == Some(line.is_value) {
                String::new()
            } else {
                label.into()
            },
            text: line_text(&text, view),
            is_output: true,
            is_marked: false,
        });
        previous_is_value = Some(line.is_value);
    }
    // A step shows the end of the output, and a whole run shows its start.
    let max_step_output = MAX_STEP_OUTPUT_LINES.min(limit / 2).max(2);
    if marked.is_some() && output.len() > max_step_output {
        output.drain(1..=output.len() - max_step_output);
        output[0].text = "…".into();
    }
    [code_lines(&run.snippet.source, marked, limit, view), fold(output, limit.max(MIN_LINES))]
        .concat()
}

/// The lines of code that are not blank, with the line `marked` highlighted.
pub fn code_lines(
    source: &Source,
    marked: Option<usize>,
    limit: usize,
    view: &View,
) -> Vec<ListingLine> {
    let limit = limit.max(MIN_LINES);
    let is_blank = |text: &str| text.trim().is_empty();
    let is_long = source.text.lines().filter(|text| !is_blank(text)).count() > limit;
    // The listing of long code starts shortly before the marked line.
    let first = marked.filter(|_| is_long).map_or(0, |line| line.saturating_sub(limit / 2));
    let mut code = Vec::new();
    for (number, text) in (1..).zip(source.text.lines()) {
        if !is_blank(text) && number >= first {
            code.push(ListingLine {
                gutter: number.to_string(),
                text: line_text(text, view),
                is_output: false,
                is_marked: marked == Some(number),
            });
        }
    }
    fold(code, limit)
}

/// A slide that does not fit loses other details before it loses lines of code.
pub fn line_limit(limit: usize, view: &View) -> usize {
    if view.slide_detail >= SlideDetail::Medium { limit } else { view.reduced(limit) }
}

fn line_text(text: &str, view: &View) -> String {
    shorten(&printable(&text.replace('\t', "    ")), view.reduced(MAX_LINE_WIDTH))
}

/// What the placeholders, the escapes and the label "value" mean, if the output has any.
pub fn legend(run: &Run) -> Option<String> {
    let mut parts = run.output.iter().flat_map(|line| &line.parts);
    let escapes;
    let mut sentences = Vec::new();
    if parts.clone().any(|part| matches!(part, Part::Unknown(_))) {
        sentences.push("Text in <angle brackets> stands for a value that the model does not know. Only a real run can show it.");
    }
    if parts.clone().any(|part| matches!(part, Part::Unknown(Placeholder::Id { .. }))) {
        sentences.push("An id is an object's address: the same number means the same address.");
    }
    if parts.any(|part| matches!(part, Part::Unknown(Placeholder::Id { may_repeat: true, .. }))) {
        sentences
            .push("An id with a ? may equal an earlier one, because that address had been freed.");
    }
    let is_escaped = |c: char| c != '\t' && !is_printable(c);
    if let Some(c) =
        shown(run, &run.output).iter().flat_map(|line| line.chars()).find(|c| is_escaped(*c))
    {
        escapes = format!(
            "Python prints the character itself, and not {}. Here it is escaped, so that you can see it.",
            printable(&c.to_string())
        );
        sentences.push(&escapes);
    }
    if run.output.iter().any(|line| line.is_value) {
        sentences.push("A row labelled \"value\" shows the result of a bare expression, which only the prompt would print.");
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Keeps the first lines and the last line, and replaces the others by their count.
fn fold(mut lines: Vec<ListingLine>, limit: usize) -> Vec<ListingLine> {
    if lines.len() > limit {
        let cut = limit - 2..lines.len() - 1;
        let text = format!("… {} more", commas(cut.len()));
        let is_output = lines[cut.start].is_output;
        lines.splice(
            cut,
            [ListingLine { gutter: String::new(), text, is_output, is_marked: false }],
        );
    }
    lines
}

/// Each printed line. Addresses are numbered in the order in which they are first printed.
pub fn shown(run: &Run, printed: &[OutputLine]) -> Vec<String> {
    let mut addresses = indexmap::IndexSet::new();
    let mut lines = Vec::new();
    for line in printed {
        let mut text = String::new();
        for part in &line.parts {
            match part {
                Part::Known(points) => text += &as_string(points),
                Part::Unknown(Placeholder::Quote) => text.push('\''),
                Part::Unknown(unknown) => {
                    text += &format!("<{}>", placeholder(run, unknown, &mut addresses))
                }
            }
        }
        lines.push(text);
    }
    lines
}

fn placeholder(
    run: &Run,
    placeholder: &Placeholder,
    addresses: &mut indexmap::IndexSet<Address>,
) -> String {
    match placeholder {
        Placeholder::Time => "time".into(),
        Placeholder::Timing(index) => {
            let timing = run.costs.as_ref().and_then(|costs| costs.timings.get(*index));
            let Some(cost) = timing.map(|it| it.last_run) else { return "time".into() };
            format!(
                "time of runs that each create {} and write {}",
                count(cost.objects, "string"),
                count(cost.bytes_written, "byte")
            )
        }
        Placeholder::Id { address, may_repeat } => {
            let number = addresses.insert_full(*address).0 + 1;
            format!("id {number}{}", if *may_repeat { "?" } else { "" })
        }
        Placeholder::Hash => "hash".into(),
        Placeholder::ReferenceCount => "reference count".into(),
        Placeholder::Size => "size".into(),
        Placeholder::Bytes(number) => count(number, "byte"),
        Placeholder::HexByte => "?".into(),
        Placeholder::Quote => "quote".into(),
        Placeholder::Truth => "True or False".into(),
        Placeholder::SetOrder(items) => format!("{} in some order", as_string(items)),
        Placeholder::SetItem => "an item of the set".into(),
        Placeholder::Derived => "unknown".into(),
    }
}

fn as_string(points: &[u32]) -> String {
    points.iter().filter_map(|point| char::from_u32(*point)).collect()
}
