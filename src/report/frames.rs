//! A string's life as a series of moments to step through, each with the map as it then stood.

use super::{Map, Page, Piece, map, narration};
use crate::annotate::{self, Row};
use crate::inspection::Inspection;
use crate::memory::StrObject;

pub struct Frame {
    pub title: String,
    pub detail: String,
    /// What the moment wrote is marked.
    pub rows: Vec<Row>,
}

/// Follows the recipe again, since to keep a copy of a long string for each moment costs more.
pub fn frames(inspection: &Inspection) -> Vec<Frame> {
    let (target, mut frames) = (inspection.target, Vec::<Frame>::new());
    let mut listener = |moment: crate::cpython::Moment, s: Option<&StrObject>| {
        let rows = match (s, frames.last()) {
            (Some(s), _) => annotate::rows(s, moment.wrote, false).collect(),
            (None, Some(last)) => last.rows.iter().map(Row::unmarked).collect(),
            (None, None) => Vec::new(),
        };
        let (title, detail) = narration::event(&moment.event, &target);
        frames.push(Frame { title, detail, rows });
    };
    if let Some(life) = inspection.life() {
        life.recipe.follow(target, &mut listener, &mut Vec::new()).ok();
    }
    frames
}

impl Frame {
    /// The words and the memory of frame `number` of `total`, counted from 1.
    pub fn pages(&self, of: &Inspection, number: usize, total: usize) -> [Page<'_>; 2] {
        let mut words = vec![
            map::title(of),
            Piece::Heading(format!("Step {number} of {total}: {}", self.title)),
            Piece::Text(self.detail.clone()),
        ];
        words.extend(of.exception().filter(|_| number == total).map(map::raises));
        let memory = match self.rows.iter().map(|row| row.offset).max() {
            None => Piece::Aside("No memory is allocated yet.".into()),
            Some(last_offset) => {
                let (rows, word) = (Box::new(self.rows.iter().cloned()), of.target.word());
                Piece::Map(Map { rows, last_offset, word })
            }
        };
        [words, vec![memory]]
    }
}
