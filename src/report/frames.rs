//! Moments to step through: of a string's building, or of a snippet's run.

use super::{Card, ListingLine, Map, Page, Piece, map, narration, run};
use crate::annotate::{self, Row};
use crate::cpython::TracedEvent;
use crate::inspection::Inspection;
use crate::memory::PyObject;
use crate::snippet::{MAX_SCENES, Run};
use crate::words::count;

#[derive(Default)]
pub struct StepView {
    pub title: String,
    pub detail: String,
    /// What the moment wrote is marked.
    pub rows: Vec<Row>,
    word: usize,
    listing: Vec<ListingLine>,
    cards: Vec<Card>,
    /// How much memory there is at this moment.
    pub size: String,
}

/// Follows the recipe again, since to keep a copy of a long string for each moment costs more.
pub fn frames(inspection: &Inspection) -> Vec<StepView> {
    let (target, mut frames) = (inspection.target, Vec::<StepView>::new());
    let mut listener = |moment: TracedEvent, s: Option<&PyObject>| {
        let (rows, size) = match (s, frames.last()) {
            (Some(s), _) => {
                let bytes =
                    count(s.blocks().iter().map(|block| block.size()).sum::<usize>(), "byte");
                (
                    annotate::rows(s, moment.wrote, false).collect(),
                    format!("At this step it has {bytes}."),
                )
            }
            (None, Some(last)) => {
                (last.rows.iter().map(Row::unmarked).collect(), last.size.clone())
            }
            (None, None) => (Vec::new(), "No memory is allocated yet.".into()),
        };
        let (title, detail) = narration::event(&moment.event, &target);
        frames.push(StepView {
            title,
            detail,
            rows,
            word: target.word(),
            size,
            ..StepView::default()
        });
    };
    if let Some(build) = inspection.build() {
        build.recipe.follow(target, &mut listener, &mut Vec::new()).ok();
    }
    frames
}

/// The run must have been asked to explain itself.
pub fn run_frames(run: &Run) -> Vec<StepView> {
    let frames = run.passages.iter().take(MAX_SCENES).map(|passage| {
        let (title, detail) = run::explain(run, passage);
        let bytes = count(passage.scene.iter().map(|it| it.getsizeof).sum::<u64>(), "byte");
        StepView {
            title,
            detail,
            listing: run::listing(run, Some(&passage.code), passage.printed, 12),
            cards: run::cards(run, &passage.scene[..passage.scene.len().min(24)]),
            size: format!("Names lead to {}, of {bytes}.", count(passage.scene.len(), "string")),
            ..StepView::default()
        }
    });
    frames.collect()
}

impl StepView {
    /// What there is to see, under the words.
    pub fn figure(&self) -> Page<'_> {
        let map = self.rows.iter().map(|row| row.offset).max().map(|last_offset| {
            Piece::Map(Map {
                rows: Box::new(self.rows.iter().cloned()),
                last_offset,
                word: self.word,
            })
        });
        let listing = (!self.listing.is_empty()).then(|| Piece::Listing(self.listing.clone()));
        let names = (!self.cards.is_empty()).then(|| Piece::Names(self.cards.clone()));
        [map, listing, names].into_iter().flatten().collect()
    }
}

/// Frames to play in a terminal, with what stands above them all and what ends them.
pub struct Playback {
    title: String,
    pub frames: Vec<StepView>,
    ending: Option<String>,
}

impl Playback {
    pub fn of(inspection: &Inspection) -> Playback {
        let ending = inspection.exception().map(map::raises);
        Playback { title: map::title(inspection), frames: frames(inspection), ending }
    }

    pub fn of_run(run: &Run) -> Playback {
        Playback { title: run::title(run), frames: run_frames(run), ending: run::raises(run) }
    }

    /// The words and the figure of one frame.
    pub fn pages(&self, index: usize) -> [Page<'_>; 2] {
        let (frame, total) = (&self.frames[index], self.frames.len());
        let mut words = vec![
            Piece::Title(self.title.clone()),
            Piece::Heading(format!("Step {} of {total}: {}", index + 1, frame.title)),
            Piece::Text(frame.detail.clone()),
        ];
        words.extend(self.ending.clone().filter(|_| index + 1 == total).map(Piece::Alert));
        let figure = Some(frame.figure()).filter(|figure| !figure.is_empty());
        [words, figure.unwrap_or_else(|| vec![Piece::Aside(frame.size.clone())])]
    }
}
