//! One pass over the strings, in which no target has a part.

use fearless_simd::Level;

use super::census::{Census, Shape};
use super::duplicates::Duplicates;
use super::scan::Scanner;
use crate::text::Text;

/// Many strings, counted by shape, to be priced for any target.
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
    pub(super) census: Census,
    pub(super) duplicates: Option<Duplicates>,
}

impl Survey {
    /// No strings yet. To find duplicates takes memory for each distinct string.
    pub fn new(finds_duplicates: bool) -> Survey {
        Survey { census: Census::default(), duplicates: finds_duplicates.then(Duplicates::default) }
    }

    /// Counts one string, as made at run time.
    pub fn add(&mut self, text: &Text) {
        self.census.add(Shape::of(text.code_points().iter().copied()));
        if let Some(duplicates) = &mut self.duplicates {
            duplicates.add_points(text.code_points());
        }
    }

    /// How many strings have been counted.
    pub fn strings(&self) -> u64 {
        self.census.strings
    }

    pub(crate) fn finds_duplicates(&self) -> bool {
        self.duplicates.is_some()
    }

    /// Adds a survey of the lines that follow these. It can't have looked for duplicates.
    pub(crate) fn absorb(&mut self, later: &Survey) {
        self.census.absorb(&later.census);
    }

    pub(crate) fn feed(&mut self) -> Feed<'_> {
        Feed { scanner: Scanner::new(&mut self.census), duplicates: self.duplicates.as_mut() }
    }
}

/// The quick way to add lines. They are all counted once it is dropped.
pub struct Feed<'a> {
    scanner: Scanner<'a>,
    duplicates: Option<&'a mut Duplicates>,
}

impl Feed<'_> {
    /// One or more lines of UTF-8, each ending in LF. All but the first fit in one `CHUNK`.
    pub fn lines(&mut self, run: &[u8]) {
        self.scanner.count(Level::new(), run);
        if let Some(duplicates) = &mut self.duplicates {
            duplicates.add_lines(run);
        }
    }
}
