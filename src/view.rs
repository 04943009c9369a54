//! How an answer is to be shown.

use arrayvec::ArrayString;

use crate::Error;
use crate::target::{Platform, Target};
use crate::text::printable;

/// A `View` is `Copy`, so it holds its title within itself, in at most so many bytes of UTF-8.
type Title = ArrayString<240>;

/// One of the five formats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text for a terminal.
    #[default]
    Table,
    /// One object a line.
    Json,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// One drawing.
    Svg,
    /// One page that needs nothing else.
    Html,
}

/// A format, and how much to show in it. Start from [`View::new`], and set what differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The format.
    pub format: Format,
    /// The width of a table.
    pub columns: usize,
    /// Whether a table has a terminal's escapes for colour. That takes the feature `cli`.
    pub has_colour: bool,
    /// Whether JSON is spread over lines, for a person to read.
    pub is_indented: bool,
    /// Whether a long buffer is shown whole, and not folded.
    pub is_full: bool,
    /// Whether several results are shown as a map each, and not compared.
    pub shows_maps: bool,
    /// Whether this is the beginner's view, which has no C names. As SVG it is a slide.
    pub is_brief: bool,
    /// Whether a text is shown as graphemes, code points and encodings, in place of its map.
    pub shows_forms: bool,
    /// Whether the answers are left blank, for a class to predict. JSON ignores it.
    pub is_question: bool,
    pub(crate) title: Title,
    /// The one step to show, counted from 1, in place of the result.
    pub(crate) step: Option<usize>,
    /// Whether the user chose the platform. Otherwise a slide doesn't name the default one.
    pub(crate) names_platform: bool,
    /// Whether it is part of another program, which has no flags to hint at and its own HTML page.
    pub(crate) is_embedded: bool,
    /// Whether embedded HTML opens at the first step of the building. Otherwise it has no steps.
    pub(crate) plays: bool,
}

/// What a page about one string leads with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Map,
    Brief,
    Forms,
}

impl View {
    /// The usual view in this format: 80 columns, no colour, and long buffers folded.
    pub fn new(format: Format) -> View {
        View {
            format,
            columns: 80,
            has_colour: false,
            is_indented: false,
            is_full: false,
            shows_maps: false,
            is_brief: false,
            shows_forms: false,
            is_question: false,
            title: Title::new(),
            step: None,
            names_platform: false,
            is_embedded: false,
            plays: false,
        }
    }

    /// The same view with a heading of your own. It fails if that is too long for one.
    pub fn titled(self, title: &str) -> Result<View, Error> {
        let too_long =
            |_| Error::Input(format!("a title has at most {} bytes", self.title.capacity()));
        Ok(View { title: Title::from(&printable(title.trim())).map_err(too_long)?, ..self })
    }

    pub(crate) fn title(&self) -> Option<&str> {
        (!self.title.is_empty()).then_some(&self.title)
    }

    pub(crate) fn subject(self) -> Subject {
        if self.shows_forms {
            Subject::Forms
        } else if self.is_brief {
            Subject::Brief
        } else {
            Subject::Map
        }
    }

    /// Targets, for a title.
    pub(crate) fn name_of(self, targets: &[Target]) -> String {
        let is_usual =
            |target: &Target| target.platform() == Platform::default() && !target.is_debug();
        if self.is_slide() && !self.names_platform && targets.iter().all(is_usual) {
            format!("CPython {}", Target::label(targets, targets))
        } else {
            Target::describe(targets)
        }
    }

    /// How many items to show before folding.
    pub(crate) fn most(self, usually: usize, on_a_slide: usize) -> usize {
        if self.is_slide() {
            on_a_slide
        } else if self.is_full {
            usize::MAX
        } else {
            usually
        }
    }

    pub(crate) fn is_slide(self) -> bool {
        self.is_brief && self.format == Format::Svg && !self.is_embedded
    }
}
