//! A single pass over the strings, which is independent of the target.

use fearless_simd::Level;
use xxhash_rust::xxh3::Xxh3Default;

use super::duplicates::{Duplicates, PREVIEW_LENGTH};
use super::histogram::{Shape, ShapeHistogram};
use super::scan::Scanner;
use crate::Error;
use crate::text::Text;
use crate::text::words::commas;

/// Many strings, counted by shape, so that their memory use can be computed for any target.
///
/// ```
/// use pystr_inspect::{Survey, Target, Text};
///
/// let mut survey = Survey::new(false);
/// survey.add(&Text::new("hello")?);
/// survey.add(&Text::new("héllo")?);
/// assert_eq!(survey.bill(Target::default()).getsizeof, 54 + 78);
/// # Ok::<(), pystr_inspect::Error>(())
/// ```
#[derive(Default)]
pub struct Survey {
    pub(super) histogram: ShapeHistogram,
    pub(super) duplicates: Option<Duplicates>,
}

impl Survey {
    /// Creates an empty survey. Finding duplicates needs memory for each distinct string.
    pub fn new(finds_duplicates: bool) -> Survey {
        Survey {
            histogram: ShapeHistogram::default(),
            duplicates: finds_duplicates.then(Duplicates::default),
        }
    }

    /// Counts one string, as if it were created at run time.
    pub fn add(&mut self, text: &Text) {
        let mut whole = ChunkedText::default();
        whole.push(text.code_points().iter().copied());
        self.add_chunked(&whole);
    }

    pub(crate) fn add_chunked(&mut self, text: &ChunkedText) {
        self.histogram.add(text.shape);
        if let Some(duplicates) = &mut self.duplicates {
            duplicates.add_hashed(text.hasher.digest128(), text.shape, &text.start);
        }
    }

    /// How many strings have been counted.
    pub fn strings(&self) -> u64 {
        self.histogram.strings
    }

    pub(crate) fn finds_duplicates(&self) -> bool {
        self.duplicates.is_some()
    }

    /// Adds a survey of the lines that follow these. The duplicates of `later` are not merged.
    pub(crate) fn merge(&mut self, later: &Survey) {
        self.histogram.merge(&later.histogram);
    }

    pub(crate) fn line_counter(&mut self) -> LineCounter<'_> {
        LineCounter {
            scanner: Scanner::new(&mut self.histogram),
            duplicates: self.duplicates.as_mut(),
        }
    }
}

/// One string of any length, read in chunks with constant memory.
#[derive(Default)]
pub struct ChunkedText {
    shape: Shape,
    hasher: Xxh3Default,
    start: Vec<u32>,
}

impl ChunkedText {
    /// Beyond this, a sum of sizes could overflow. No machine holds such a string.
    const MAX_LENGTH: u64 = 1 << 40;

    pub fn push(&mut self, points: impl Iterator<Item = u32> + Clone) {
        self.start.extend(points.clone().take(PREVIEW_LENGTH - self.start.len()));
        self.shape = self.shape.followed_by(Shape::of(points.clone()));
        self.hasher.update(&points.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    }

    /// Python's `text * times`. The hash is not updated, so every string of a survey must use the
    /// same `times`.
    pub fn repeat(self, times: usize) -> Result<ChunkedText, Error> {
        let Shape { length, utf8_size, widest } = self.shape;
        if length.saturating_mul(times as u64) > ChunkedText::MAX_LENGTH {
            let limit = commas(ChunkedText::MAX_LENGTH);
            return Err(Error::Input(format!(
                "a summary supports strings of up to {limit} characters"
            )));
        }
        if times == 0 {
            return Ok(ChunkedText::default());
        }
        let shape =
            Shape { length: length * times as u64, utf8_size: utf8_size * times as u64, widest };
        let start = self
            .start
            .iter()
            .copied()
            .cycle()
            .take(shape.length.min(PREVIEW_LENGTH as u64) as usize);
        Ok(ChunkedText { shape, start: start.collect(), ..self })
    }
}

/// Adds lines quickly. The counts are complete only after it is dropped.
pub struct LineCounter<'a> {
    scanner: Scanner<'a>,
    duplicates: Option<&'a mut Duplicates>,
}

impl LineCounter<'_> {
    /// One or more lines of UTF-8, each ending in LF. All but the first fit in one `CHUNK`.
    pub fn add_lines(&mut self, batch: &[u8]) {
        self.scanner.count(Level::new(), batch);
        if let Some(duplicates) = &mut self.duplicates {
            duplicates.add_lines(batch);
        }
    }
}
