//! The content of each page, in order, independent of the format.
//!
//! Every sentence and every figure is decided here, so a renderer only formats.

mod audit;
mod bits;
mod brief;
mod buffers;
mod bytes;
mod chart;
mod comparison;
mod declarations;
pub mod diagnosis;
pub mod diagrams;
mod explanation;
pub mod faults;
pub mod fields;
mod focus;
mod forms;
pub mod glossary;
mod inline_code;
mod labels;
pub mod live;
mod lookalikes;
mod map;
mod mojibake;
pub mod narration;
pub mod notes;
pub mod observation;
mod playback;
mod pool;
mod presentation;
pub mod question;
pub mod rows;
mod scale;
mod side_by_side;
pub mod snippet;
pub mod structs;
mod summary;
mod views;

pub use audit::{audit, growth};
pub use buffers::BufferComparison;
pub use comparison::{Comparison, MAX_ROWS, truncation_note};
pub use declarations::declarations;
pub use inline_code::code_in;
pub use labels::{label, label_on};
use map::subject;
pub use playback::{Playback, PlaybackFrame, playback_frames};
pub use presentation::{adapt, append_to_slide};
pub use summary::summary;
pub use views::page;

use diagrams::{BlockGrid, Flowchart, NestedStructs, ScaleDiagram};
use rows::{Role, Row};

pub type Page<'a> = Vec<Element<'a>>;

pub enum Element<'a> {
    Title(String),
    Heading(String),
    Text(String),
    /// An exception or a failed check.
    Alert(String),
    /// A secondary note, such as a legend.
    Aside(String),
    /// The meaning of the symbols in a map.
    Legend(String),
    /// A command-line option to try next. It is shown only in a terminal.
    Hint(String),
    /// Source to copy and use, which is never wrapped.
    Code(String),
    /// Numbered items, each a title and its text.
    Steps {
        first: usize,
        items: Vec<(String, String)>,
    },
    Table(Table),
    Map(Map<'a>),
    BoxRow(BoxRow),
    Listing(Vec<ListingLine>),
    /// Objects, each with the names that refer to it.
    Names(Vec<Card>),
    ScaleDiagram(ScaleDiagram),
    /// The structs of one layout, or of two side by side.
    NestedStructs(Vec<NestedStructs>),
    Flowchart(Flowchart),
    BlockGrid(BlockGrid),
}

/// A string's memory as a row of boxes.
#[derive(Clone, Default)]
pub struct BoxRow {
    /// What the boxes show.
    pub subject: String,
    /// The memory that the subject takes, if it is a whole string.
    pub size: Option<String>,
    /// Whether the boxes are the parts of a string in memory.
    pub is_memory: bool,
    /// The header, if it is drawn above the other boxes with its note visible.
    pub header: Option<LabelledBox>,
    pub tiles: Vec<LabelledBox>,
}

#[derive(Clone)]
pub struct LabelledBox {
    pub role: Role,
    pub label: String,
    pub bytes: String,
    /// A third line, below the bytes.
    pub footer: Option<String>,
    pub note: String,
}

/// A line of a snippet, or of what it printed.
#[derive(Clone)]
pub struct ListingLine {
    pub gutter: String,
    pub text: String,
    pub is_output: bool,
    pub is_marked: bool,
}

/// An object or a call, with the names and slots that refer to it.
#[derive(Clone)]
pub struct Card {
    pub role: Role,
    pub names: Vec<CardName>,
    pub text: String,
    pub size: String,
    pub origin: String,
    /// A container's slots, a call's names, or the data of a `bytes`.
    pub tiles: Vec<LabelledBox>,
    /// Whether it is a container whose contents the current step changed.
    pub is_changed: bool,
}

/// A name or a slot that refers to the object of a card.
#[derive(Clone)]
pub struct CardName {
    pub text: String,
    /// Whether the current step assigned it.
    pub is_assigned: bool,
}

pub struct Map<'a> {
    /// The rows are created lazily, since an unfolded buffer may have millions.
    pub rows: Box<dyn Iterator<Item = Row> + 'a>,
    pub last_offset: usize,
    /// The target's word size, in bytes.
    pub word: usize,
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// The number of leading columns that identify a row.
    pub label_columns: usize,
    /// One bar for each row, or none at all.
    pub bars: Vec<Bar>,
    /// What each part of a bar stands for.
    pub key: Vec<(Role, &'static str)>,
}

#[derive(Clone, Copy)]
pub enum Column<T = String> {
    /// Text that stays on one line.
    Name(T),
    Number(T),
    /// Text that may wrap.
    Prose(T),
}

/// The parts of a bar, each with its length as a fraction of the longest bar in the table.
pub type Bar = Vec<(Role, f64)>;

impl Element<'_> {
    /// Collects a map's rows, so that the element no longer borrows its string.
    pub fn into_owned(self) -> Element<'static> {
        match self {
            Element::Map(map) => Element::Map(Map::of_rows(map.rows.collect(), map.word)),
            Element::Title(text) => Element::Title(text),
            Element::Heading(text) => Element::Heading(text),
            Element::Text(text) => Element::Text(text),
            Element::Alert(text) => Element::Alert(text),
            Element::Aside(text) => Element::Aside(text),
            Element::Hint(text) => Element::Hint(text),
            Element::Code(code) => Element::Code(code),
            Element::Steps { first, items } => Element::Steps { first, items },
            Element::Legend(text) => Element::Legend(text),
            Element::Table(table) => Element::Table(table),
            Element::BoxRow(box_row) => Element::BoxRow(box_row),
            Element::Listing(lines) => Element::Listing(lines),
            Element::Names(cards) => Element::Names(cards),
            Element::ScaleDiagram(diagram) => Element::ScaleDiagram(diagram),
            Element::NestedStructs(nestings) => Element::NestedStructs(nestings),
            Element::Flowchart(chart) => Element::Flowchart(chart),
            Element::BlockGrid(grid) => Element::BlockGrid(grid),
        }
    }

    /// Whether the element is a figure rather than text.
    pub fn is_figure(&self) -> bool {
        use Element::*;
        !matches!(self, Title(_) | Heading(_) | Text(_) | Alert(_) | Aside(_) | Legend(_) | Hint(_))
    }
}

impl Map<'_> {
    pub fn of_rows(rows: Vec<Row>, word: usize) -> Map<'static> {
        let last_offset = rows.iter().map(|row| row.offset).max().unwrap_or(0);
        Map { rows: Box::new(rows.into_iter()), last_offset, word }
    }
}

impl BoxRow {
    /// The caption, which may be empty.
    pub fn caption(&self) -> String {
        self.size
            .as_ref()
            .map_or(self.subject.clone(), |size| format!("{} takes {size}", self.subject))
    }
}

impl LabelledBox {
    /// A sentence for a box whose `bytes` is a size.
    pub fn size_in_words(&self) -> String {
        format!("The {} takes {}.", self.label, self.bytes)
    }

    fn new(role: Role, label: String, bytes: String, note: String) -> LabelledBox {
        LabelledBox { role, label, bytes, footer: None, note }
    }
}

impl Card {
    fn new(role: Role) -> Card {
        let (names, text, size, origin, tiles) = Default::default();
        Card { role, names, text, size, origin, tiles, is_changed: false }
    }
}

impl CardName {
    fn new(text: impl Into<String>) -> CardName {
        CardName { text: text.into(), is_assigned: false }
    }

    /// The text with its mark, for formats that draw a name as one piece of text.
    pub fn marked_text(&self) -> String {
        if self.is_assigned { format!("assigned ▸ {}", self.text) } else { self.text.clone() }
    }
}

impl Column<&str> {
    fn owned(self) -> Column {
        match self {
            Column::Name(title) => Column::Name(title.into()),
            Column::Number(title) => Column::Number(title.into()),
            Column::Prose(title) => Column::Prose(title.into()),
        }
    }
}

impl Column {
    pub fn title(&self) -> &str {
        let (Column::Name(title) | Column::Number(title) | Column::Prose(title)) = self;
        title
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Column::Number(_))
    }
}

impl Table {
    fn new<'a>(
        columns: impl IntoIterator<Item = Column<&'a str>>,
        rows: impl IntoIterator<Item = impl Into<Vec<String>>>,
    ) -> Table {
        let columns = columns.into_iter().map(Column::owned);
        let rows = rows.into_iter().map(Into::into).collect();
        Table { columns: columns.collect(), rows, label_columns: 1, ..Table::default() }
    }

    /// Gives each row a bar. `parts` has the sizes in bytes, and all bars share one scale.
    fn with_bars(self, parts: Vec<Vec<(Role, u64)>>) -> Table {
        let total = |bar: &Vec<(Role, u64)>| bar.iter().map(|(_, bytes)| bytes).sum::<u64>();
        let longest = parts.iter().map(total).max().unwrap_or(0).max(1) as f64;
        let scaled = |bar: Vec<(Role, u64)>| {
            let parts = bar.into_iter().filter(|(_, bytes)| *bytes > 0);
            parts.map(|(role, bytes)| (role, bytes as f64 / longest)).collect()
        };
        Table { bars: parts.into_iter().map(scaled).collect(), ..self }
    }

    /// Adds a legend for the bars, leaving out the roles that no bar has.
    fn with_key(self, key: &[(Role, &'static str)]) -> Table {
        let is_used = |role: Role| self.bars.iter().flatten().any(|(used, _)| *used == role);
        Table { key: key.iter().copied().filter(|(role, _)| is_used(*role)).collect(), ..self }
    }

    /// A table of one column, which names its rows.
    fn of_column(column: Column<&str>, cells: impl IntoIterator<Item = String>) -> Table {
        Table::new([column], cells.into_iter().map(|cell| vec![cell]))
    }

    fn add_column(&mut self, column: Column<&str>, cells: impl IntoIterator<Item = String>) {
        self.columns.push(column.owned());
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.push(cell);
        }
    }
}
