//! `--explain` for one string: each figure, followed by the steps that it shows.

use super::buffers::{self, BufferHistory};
use super::chart::FlowchartPath;
use super::narration::{self, StepText};
use super::{Element, Page};
use crate::cpython::memory::BlockName;
use crate::cpython::targets::Target;
use crate::cpython::{Event, TracedEvent};

pub fn page(events: &[TracedEvent], target: &Target) -> Page<'static> {
    let mut page = Vec::new();
    let mut first = 1;
    for section in sections(events) {
        page.extend(figure(section, target));
        page.push(Element::Heading("Step by step, with the offsets that each step writes".into()));
        let items = section.iter().map(|traced| item(traced, target)).collect();
        page.push(Element::Steps { first, items });
        first += section.len();
    }
    page
}

/// The last figure, with the step that leads to it. `None` if there is no figure.
pub fn slide(events: &[TracedEvent], target: &Target, subject: &str) -> Option<Page<'static>> {
    let section = sections(events).next_back()?;
    let figure = figure(section, target);
    if figure.is_empty() {
        return None;
    }
    if !BufferHistory::of(section).is_empty() {
        let title = Element::Title(format!("The buffers for {subject}"));
        return Some([title].into_iter().chain(figure).collect());
    }
    let mut page = vec![Element::Title(format!("The branches for {subject}"))];
    if let first @ (Event::Scanned { .. } | Event::MustCopy(_)) = &section[0].event {
        page.push(Element::Text(narration::step(first, target).detail));
    }
    page.extend(figure);
    Some(page)
}

/// The events, divided so that each part creates at most one string.
fn sections(events: &[TracedEvent]) -> impl DoubleEndedIterator<Item = &[TracedEvent]> {
    events.chunk_by(|_, next| !matches!(next.event, Event::MustCopy(_)))
}

/// The decoder's buffers, or the path through `PyUnicode_New`, if the events have either.
fn figure(events: &[TracedEvent], target: &Target) -> Page<'static> {
    let history = BufferHistory::of(events);
    if !history.is_empty() {
        let mut page = Vec::from_iter(history.input().map(Element::BoxRow));
        page.push(Element::ScaleDiagram(buffers::diagram(&history)));
        page.push(Element::Text(history.summary()));
        return page;
    }
    let mut path = FlowchartPath::default();
    events.iter().for_each(|traced| path.on_event(&traced.event));
    Vec::from_iter(path.was_called().then(|| Element::Flowchart(path.chart(target, false))))
}

fn item(traced: &TracedEvent, target: &Target) -> (String, String) {
    let places = traced.bytes_written().into_iter().map(|(block, bytes)| {
        let block =
            if block == BlockName::Object { String::new() } else { format!("{} ", block.as_str()) };
        let last = if bytes.len() == 1 { String::new() } else { format!("–{}", bytes.end - 1) };
        format!("{block}{}{last}", bytes.start)
    });
    let places: Vec<_> = places.collect();
    let wrote = if places.is_empty() { String::new() } else { format!(" [{}]", places.join(", ")) };
    let StepText { title, detail } =
        narration::step(&traced.event, target).in_function(traced.function, target);
    (title + &wrote, detail)
}
