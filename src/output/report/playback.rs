//! The frames that `--step` shows, one for each step of building a string or running a snippet.

use super::buffers::{self, BufferHistory};
use super::chart::FlowchartPath;
use super::diagrams::{Flowchart, ScaleDiagram};
use super::narration::StepText;
use super::{BoxRow, Card, Element, ListingLine, Map, Page, map, narration, snippet};
use crate::Error;
use crate::cpython::memory::PyObject;
use crate::cpython::{Event, TracedEvent};
use crate::inspect::inspection::Inspection;
use crate::output::report::rows::{self, Folding, Row};
use crate::output::view::View;
use crate::snippet::run::Run;
use crate::text::words::count;

#[derive(Default)]
pub struct PlaybackFrame {
    pub title: String,
    pub detail: String,
    /// The rows that this step wrote are marked.
    pub rows: Vec<Row>,
    /// The target's word size, in bytes.
    pub(super) word_size: usize,
    pub(super) listing: Vec<ListingLine>,
    pub(super) cards: Vec<Card>,
    /// Shown instead of the rows while `PyUnicode_New` makes its decisions.
    pub(super) chart: Option<Flowchart>,
    /// Shown instead of the rows while a writer builds the string.
    pub(super) buffers: Option<ScaleDiagram>,
    /// Shown while the decoder scans its input, before it has a buffer.
    pub(super) input: Option<BoxRow>,
    /// The current stage of `PyUnicode_New`, if the frame has no flowchart to show it.
    pub stage: Option<String>,
    /// A sentence that gives the total size of the allocated memory at this step.
    pub size: String,
}

/// Runs the recipe again, which costs less than keeping a copy of a long string for each step.
pub fn playback_frames(inspection: &Inspection, view: &View) -> Vec<PlaybackFrame> {
    let target = inspection.target;
    let mut steps = Vec::<PlaybackFrame>::new();
    // There is a map for every step, so it is folded even in a view that unfolds the result.
    let folding = if view.is_slide() { Folding::of(view) } else { Folding::DEFAULT };
    let mut path = FlowchartPath::default();
    let mut history = BufferHistory::default();
    let mut listener = |traced: TracedEvent, s: Option<&PyObject>| {
        path.on_event(&traced.event);
        history.on_event(&traced.event);
        let is_in_decoder = matches!(
            traced.event,
            Event::ScannedUtf8 { .. }
                | Event::Buffer(_)
                | Event::Decoded { .. }
                | Event::CopiedAscii { .. }
        );
        let (rows, size): (Vec<Row>, _) = match (s, steps.last()) {
            (Some(s), _) => {
                let bytes =
                    count(s.blocks().iter().map(|block| block.size()).sum::<usize>(), "byte");
                (
                    rows::rows(s, traced.wrote, folding).collect(),
                    format!("At this step it has {bytes}."),
                )
            }
            (None, Some(last)) => {
                (last.rows.iter().map(Row::unmarked).collect(), last.size.clone())
            }
            (None, None) => (Vec::new(), "No memory is allocated yet.".into()),
        };
        let StepText { title, detail } =
            narration::step(&traced.event, &target).in_function(traced.function, &target);
        let chart = (!is_in_decoder && (rows.is_empty() || s.is_none() && path.is_deciding()))
            .then(|| path.chart(&target, true));
        steps.push(PlaybackFrame {
            stage: path.stage_summary().filter(|_| chart.is_none()),
            chart,
            buffers: (is_in_decoder && !history.is_empty()).then(|| buffers::diagram(&history)),
            title,
            detail,
            rows,
            word_size: target.word(),
            size,
            ..PlaybackFrame::default()
        });
    };
    if let Some(build) = inspection.model_run() {
        build.recipe.execute(target, &mut listener).ok();
    }
    buffers::use_one_scale(steps.iter_mut().filter_map(|step| step.buffers.as_mut()).collect());
    for step in steps.iter_mut().take_while(|step| step.chart.is_none() && step.buffers.is_none()) {
        step.input = history.input();
    }
    steps
}

impl PlaybackFrame {
    /// The figure below the step's text.
    pub fn figure(&self) -> Page<'static> {
        if let Some(chart) = &self.chart {
            return vec![Element::Flowchart(chart.clone())];
        }
        if let Some(buffers) = &self.buffers {
            return vec![Element::ScaleDiagram(buffers.clone())];
        }
        if let Some(input) = &self.input {
            return vec![Element::BoxRow(input.clone())];
        }
        let map = (!self.rows.is_empty())
            .then(|| Element::Map(Map::of_rows(self.rows.clone(), self.word_size)));
        let listing = (!self.listing.is_empty()).then(|| Element::Listing(self.listing.clone()));
        let names = (!self.cards.is_empty()).then(|| Element::Names(self.cards.clone()));
        [map, listing, names].into_iter().flatten().collect()
    }
}

/// The frames to play in a terminal, with their common title and the exception that ends them.
pub struct Playback {
    title: String,
    pub steps: Vec<PlaybackFrame>,
    ending: Option<String>,
}

impl Playback {
    pub fn of(inspection: &Inspection, view: &View) -> Playback {
        let ending = inspection.exception().map(map::raises);
        Playback {
            title: map::title(inspection, view),
            steps: playback_frames(inspection, view),
            ending,
        }
    }

    pub fn of_run(run: &Run, view: &View) -> Playback {
        Playback {
            title: snippet::title(&run.snippet, &[run.target], view),
            steps: snippet::playback_frames(run, view),
            ending: run.uncaught.last().map(snippet::raises),
        }
    }

    /// One step as a page of its own. `number` counts from 1.
    pub fn page(&self, number: usize) -> Result<Page<'static>, Error> {
        let total = self.steps.len();
        let Some(step) = number.checked_sub(1).and_then(|index| self.steps.get(index)) else {
            return Err(Error::Input(format!(
                "there is no step {number}. This has {}",
                count(total, "step")
            )));
        };
        let mut page = vec![
            Element::Title(self.title.clone()),
            Element::Heading(format!("Step {number} of {total}: {}", step.title)),
        ];
        page.extend(step.stage.clone().map(Element::Aside));
        page.extend(step.figure());
        page.extend(step.detail.lines().map(|line| Element::Text(line.into())));
        Ok(page)
    }

    /// The text and the figure of one step, as two pages.
    pub fn pages(&self, index: usize) -> [Page<'_>; 2] {
        let step = &self.steps[index];
        let total = self.steps.len();
        let mut text = vec![
            Element::Title(self.title.clone()),
            Element::Heading(format!("Step {} of {total}: {}", index + 1, step.title)),
            Element::Text(step.detail.clone()),
        ];
        text.extend(step.stage.clone().map(Element::Aside));
        if index + 1 == total {
            text.extend(self.ending.clone().map(Element::Alert));
        }
        let figure = Some(step.figure()).filter(|figure| !figure.is_empty());
        [text, figure.unwrap_or_else(|| vec![Element::Aside(step.size.clone())])]
    }
}
