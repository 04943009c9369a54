//! Moments to step through: of a string's building, or of a snippet's run.

use super::{Card, ListingLine, Map, Page, Piece, Strip, Tile, map, narration, snippet};
use crate::Error;
use crate::cpython::TracedEvent;
use crate::inspection::Inspection;
use crate::memory::PyObject;
use crate::report::rows::{self, Row};
use crate::run::Run;
use crate::view::View;
use crate::words::count;

#[derive(Default)]
pub struct StepView {
    pub title: String,
    pub detail: String,
    /// What the moment wrote is marked.
    pub rows: Vec<Row>,
    pub(super) word: usize,
    pub(super) listing: Vec<ListingLine>,
    pub(super) cards: Vec<Card>,
    /// How much memory there is at this moment.
    pub size: String,
}

/// Follows the recipe again, since to keep a copy of a long string for each moment costs more.
pub fn frames(inspection: &Inspection) -> Vec<StepView> {
    let (target, mut frames) = (inspection.target, Vec::<StepView>::new());
    let mut listener = |traced: TracedEvent, s: Option<&PyObject>| {
        let (rows, size) = match (s, frames.last()) {
            (Some(s), _) => {
                let bytes =
                    count(s.blocks().iter().map(|block| block.size()).sum::<usize>(), "byte");
                (
                    rows::rows(s, traced.wrote, false).collect(),
                    format!("At this step it has {bytes}."),
                )
            }
            (None, Some(last)) => {
                (last.rows.iter().map(Row::unmarked).collect(), last.size.clone())
            }
            (None, None) => (Vec::new(), "No memory is allocated yet.".into()),
        };
        let (title, detail) = narration::event(&traced.event, &target);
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

impl StepView {
    /// The fields that this step wrote, since a slide has no room for a whole map.
    fn written(&self) -> Option<Strip> {
        const MOST: usize = 8;
        let rows = self.rows.iter().filter(|row| row.is_marked).take(MOST);
        let tiles: Vec<_> = rows
            .map(|row| Tile::new(row.role, row.label.clone(), row.cells.text(), row.phrase.clone()))
            .collect();
        (!tiles.is_empty()).then(|| Strip {
            subject: "What this step writes".into(),
            tiles,
            ..Strip::default()
        })
    }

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
    pub fn of(inspection: &Inspection, view: &View) -> Playback {
        let ending = inspection.exception().map(map::raises);
        Playback { title: map::title(inspection, view), frames: frames(inspection), ending }
    }

    pub fn of_run(run: &Run, view: &View) -> Playback {
        Playback {
            title: snippet::title(run, view),
            frames: snippet::step_views(run, view),
            ending: run.uncaught.last().map(snippet::raises),
        }
    }

    /// One step as a page of its own. `number` counts from 1.
    pub fn page(&self, number: usize, view: &View) -> Result<Page<'_>, Error> {
        let total = self.frames.len();
        let Some(frame) = number.checked_sub(1).and_then(|index| self.frames.get(index)) else {
            return Err(Error::Input(format!(
                "there is no step {number}. This has {}",
                count(total, "step")
            )));
        };
        let mut page = vec![
            Piece::Title(self.title.clone()),
            Piece::Heading(format!("Step {number} of {total}: {}", frame.title)),
        ];
        if view.is_slide() && !frame.rows.is_empty() {
            page.extend(frame.written().map(Piece::Strip));
        } else {
            page.extend(frame.figure());
        }
        page.extend(frame.detail.lines().map(|line| Piece::Text(line.into())));
        Ok(page)
    }

    /// The words and the figure of one frame.
    pub fn pages(&self, index: usize) -> [Page<'_>; 2] {
        let (frame, total) = (&self.frames[index], self.frames.len());
        let mut words = vec![
            Piece::Title(self.title.clone()),
            Piece::Heading(format!("Step {} of {total}: {}", index + 1, frame.title)),
            Piece::Text(frame.detail.clone()),
        ];
        if index + 1 == total {
            words.extend(self.ending.clone().map(Piece::Alert));
        }
        let figure = Some(frame.figure()).filter(|figure| !figure.is_empty());
        [words, figure.unwrap_or_else(|| vec![Piece::Aside(frame.size.clone())])]
    }
}
