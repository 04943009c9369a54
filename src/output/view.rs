//! How an answer is to be shown: which view, and in which format.

use std::str::FromStr;

use strum::IntoEnumIterator;

use crate::Error;
use crate::cpython::layout::Field;
use crate::cpython::targets::{Platform, Target};
use crate::text::{printable, quote};

/// The longest title that fits on a slide, in bytes of UTF-8.
const MAX_TITLE_BYTES: usize = 240;

/// The output format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text for a terminal.
    #[default]
    Table,
    /// One JSON object per line.
    Json,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// One SVG image.
    Svg,
    /// One self-contained HTML page.
    Html,
    /// A 16:9 SVG image, with little text and a large font.
    Slide,
}

/// What an answer shows of each string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewKind {
    /// The map of every byte. Several results are compared in one table.
    #[default]
    Map,
    /// A map for each result, and for each object that exists at the end of a snippet.
    Maps,
    /// The beginner's view, which has no C names. Several results are compared.
    Brief,
    /// The text as graphemes, code points and encodings.
    Forms,
    /// The three structs, nested. If a string is given, its struct is marked.
    Structs,
    /// The same structs as self-contained source code.
    Declarations(Language),
    /// One part of the string enlarged, and the rest as an outline.
    Focus(Part),
    /// The block, the pool and the arena that contain the string.
    Pool,
}

/// A language in which the structs can be declared. It parses from `c`, `rust` or `ctypes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C11.
    C,
    /// Rust, with `#[repr(C)]`.
    Rust,
    /// Python, with its module `ctypes`.
    Ctypes,
}

/// A part of a string to enlarge. It parses from `header`, `data` or the name of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The whole struct.
    Header,
    /// The characters and their terminator.
    Data,
    /// One field, or one bit-field of `state`.
    Field(Field),
}

impl Language {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Language::C => "c",
            Language::Rust => "rust",
            Language::Ctypes => "ctypes",
        }
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Language, Error> {
        let all = [Language::C, Language::Rust, Language::Ctypes];
        all.into_iter().find(|it| typed.eq_ignore_ascii_case(it.name())).ok_or_else(|| {
            Error::Input(format!(
                "the structs can't be declared in {}. Choose from c, rust or ctypes",
                quote(typed)
            ))
        })
    }
}

impl Part {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Part::Header => "header",
            Part::Data => "data",
            Part::Field(field) => field.name(),
        }
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Part, Error> {
        let name = typed.strip_prefix("state.").unwrap_or(typed);
        let mut all = [Part::Header, Part::Data].into_iter().chain(Field::iter().map(Part::Field));
        all.find(|part| name.eq_ignore_ascii_case(part.name())).ok_or_else(|| {
            Error::Input(format!(
                "{} is not a part of a string. Choose header, state, data, or a field such as hash or kind",
                quote(typed)
            ))
        })
    }
}

/// Which steps of a string's construction, or of a snippet's run, are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepSelection {
    End,
    /// Every step, in an interactive player.
    Every,
    /// One step, counted from 1.
    Step(usize),
}

/// How much a slide contains. A page that does not fit is built again with less detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
pub(crate) enum SlideDetail {
    Minimal,
    Low,
    Medium,
    High,
    Full,
}

impl SlideDetail {
    /// The percentage to which every limit of a slide is reduced.
    fn percent(self) -> usize {
        match self {
            SlideDetail::Minimal => 20,
            SlideDetail::Low => 40,
            SlideDetail::Medium => 60,
            SlideDetail::High => 80,
            SlideDetail::Full => 100,
        }
    }
}

/// A view in a format. Start from [`View::new`], and set what differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// What is shown.
    pub kind: ViewKind,
    /// The format.
    pub format: Format,
    /// The width of `Format::Table` output, in terminal columns.
    pub columns: usize,
    /// Whether `Format::Table` output has ANSI colour codes. This requires the feature `cli`.
    pub has_colour: bool,
    /// Whether JSON is pretty-printed.
    pub is_indented: bool,
    /// Whether a long buffer is shown whole, and not folded.
    pub is_full: bool,
    /// Whether the results are left blank, for students to predict. JSON ignores it.
    pub is_question: bool,
    /// The number of lines in the terminal. A map that would not fit is drawn more densely.
    pub(crate) height: Option<usize>,
    pub(crate) title: Option<String>,
    pub(crate) step_selection: StepSelection,
    pub(crate) slide_detail: SlideDetail,
    /// Whether the user chose the platform. Otherwise a slide doesn't name the default one.
    pub(crate) names_platform: bool,
    /// Whether the output is embedded in another program. It then has no hints about command-line
    /// options, and HTML is a fragment.
    pub(crate) is_embedded: bool,
}

impl ViewKind {
    /// Whether the view shows the structs of the targets, and so needs no string.
    pub(crate) fn shows_structs(self) -> bool {
        matches!(self, ViewKind::Structs | ViewKind::Declarations(_))
    }

    /// Whether several results share one table, instead of having a page each.
    pub(crate) fn compares(self) -> bool {
        matches!(self, ViewKind::Map | ViewKind::Brief)
    }
}

impl View {
    /// The map in this format: 80 columns, no colour, and long buffers folded.
    pub fn new(format: Format) -> View {
        View {
            kind: ViewKind::Map,
            format,
            columns: 80,
            has_colour: false,
            is_indented: false,
            is_full: false,
            is_question: false,
            height: None,
            title: None,
            step_selection: StepSelection::End,
            slide_detail: SlideDetail::Full,
            names_platform: false,
            is_embedded: false,
        }
    }

    /// The same view with a custom title. It fails if the title is too long.
    pub fn titled(&self, title: &str) -> Result<View, Error> {
        let title = printable(title.trim());
        if title.len() > MAX_TITLE_BYTES {
            return Err(Error::Input(format!("a title can have at most {MAX_TITLE_BYTES} bytes")));
        }
        Ok(View { title: Some(title).filter(|title| !title.is_empty()), ..self.clone() })
    }

    /// Describes the targets for use in a title.
    pub(crate) fn name_of(&self, targets: &[Target]) -> String {
        let is_usual =
            |target: &Target| target.platform() == Platform::default() && !target.is_debug();
        if self.is_slide() && !self.names_platform && targets.iter().all(is_usual) {
            format!("CPython {}", Target::label(targets, targets))
        } else {
            Target::describe(targets)
        }
    }

    /// How many items to show before folding.
    pub(crate) fn limit(&self, usually: usize, on_a_slide: usize) -> usize {
        if self.is_slide() {
            self.reduced(on_a_slide)
        } else if self.is_full {
            usize::MAX
        } else {
            usually
        }
    }

    /// The limit, or a lower one for a slide that would not fit otherwise.
    pub(crate) fn reduced(&self, limit: usize) -> usize {
        (limit * self.slide_detail.percent()).div_ceil(100)
    }

    pub(crate) fn is_slide(&self) -> bool {
        self.format == Format::Slide
    }

    pub(crate) fn is_brief(&self) -> bool {
        self.kind == ViewKind::Brief
    }
}
