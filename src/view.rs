//! How an answer is to be shown.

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
    /// Whether it is part of another program, which has no flags to hint at and its own HTML page.
    pub(crate) is_embedded: bool,
    /// Whether embedded HTML opens at the first step of the building. Otherwise it has no steps.
    pub(crate) plays: bool,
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
            is_embedded: false,
            plays: false,
        }
    }

    /// How many items to show before folding.
    pub(crate) fn most(self, usually: usize, on_a_slide: usize) -> usize {
        match self.is_full {
            _ if self.is_slide() => on_a_slide,
            true => usize::MAX,
            false => usually,
        }
    }

    pub(crate) fn is_slide(self) -> bool {
        self.is_brief && self.format == Format::Svg && !self.is_embedded
    }
}
