//! The diagrams for readers of C: scale diagrams, nested structs, a flowchart and a pool's blocks.

use super::rows::Role;
use crate::output::view::Part;
use crate::text::words::{commas, count};

/// Bars that share one scale, so that a segment's width is proportional to its size.
#[derive(Clone)]
pub struct ScaleDiagram {
    pub unit: Unit,
    pub rows: Vec<ScaleBar>,
    /// One for each row if each bar replaces the one above it, and otherwise empty.
    pub sequence: Vec<SequenceStep>,
}

/// How one bar of a sequence comes to exist, and what happens to it.
#[derive(Clone)]
pub struct SequenceStep {
    /// The heading, if this bar begins a new sequence.
    pub heading: Option<String>,
    pub call: String,
    /// Why the call is made.
    pub cause: String,
    pub state: BarState,
    /// The state, in words.
    pub outcome: String,
    /// The size of one character, in bytes.
    pub cell_size: u64,
    pub cell_size_text: String,
    /// The number of characters that are kept from the bar above.
    pub kept_cells: u64,
    /// The scale leaves space for a bar of this length, which a later frame will add.
    pub reserved_length: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BarState {
    InUse,
    Freed,
    Resized,
    Result,
}

/// The unit of the sizes in a scale diagram.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Byte,
    Bit,
}

#[derive(Clone)]
pub struct ScaleBar {
    pub caption: String,
    pub segments: Vec<Segment>,
}

#[derive(Clone)]
pub struct Segment {
    pub role: Role,
    pub label: String,
    /// The part of a string that it shows, if `--focus` can select that part.
    pub part: Option<Part>,
    pub size: u64,
    /// The size that is drawn. If it is less than `size`, the segment is marked as folded.
    pub drawn: u64,
    /// The contents, drawn in cells of equal width: bits, bytes or characters.
    pub cells: Vec<String>,
    /// An explanation, shown if it fits.
    pub note: String,
    pub is_marked: bool,
}

/// Structs that each have the previous one as their first member.
pub struct NestedStructs {
    pub caption: String,
    /// The target's word size, in bytes.
    pub word: usize,
    /// The innermost first.
    pub layers: Vec<Layer>,
}

pub struct Layer {
    pub name: &'static str,
    /// The formatted size, such as `48 bytes`.
    pub size: String,
    /// The members that this struct adds to the one inside it.
    pub members: Vec<Member>,
    /// What follows the struct in memory.
    pub followed_by: Option<String>,
    pub is_marked: bool,
}

pub struct Member {
    pub role: Role,
    pub offset: usize,
    pub size: usize,
    pub c_type: &'static str,
    pub name: &'static str,
    /// How the member differs on the other target of a comparison.
    pub change: Option<String>,
}

/// A function as a sequence of tests. A false test goes down to the next node, and a true one to
/// the branch on the right.
#[derive(Clone)]
pub struct Flowchart {
    pub call: String,
    pub nodes: Vec<FlowchartNode>,
}

#[derive(Clone)]
pub struct FlowchartNode {
    /// A condition, or a statement if there is no branch.
    pub code: String,
    pub branch: Option<Branch>,
    pub is_reached: bool,
    /// Whether this node is the current step.
    pub is_current: bool,
}

#[derive(Clone)]
pub struct Branch {
    pub text: String,
    pub ending: Ending,
    pub is_taken: bool,
    /// Whether the node is an `else`, which has no test and so no "yes" label.
    pub is_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Returns,
    Raises,
    /// Execution continues after the last branch that rejoins.
    Rejoins,
}

/// Many equal blocks, in the order of their addresses.
#[derive(Clone)]
pub struct BlockGrid {
    pub caption: String,
    pub cells: Vec<GridCell>,
    pub key: Vec<(GridCell, String)>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct GridCell {
    pub role: Role,
    /// One or two characters.
    pub label: String,
    pub is_marked: bool,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Unit::Byte => "byte",
            Unit::Bit => "bit",
        }
    }
}

impl ScaleDiagram {
    pub fn of_bytes(rows: Vec<ScaleBar>) -> ScaleDiagram {
        ScaleDiagram { unit: Unit::Byte, rows, sequence: Vec::new() }
    }

    pub fn of_bits(rows: Vec<ScaleBar>) -> ScaleDiagram {
        ScaleDiagram { unit: Unit::Bit, rows, sequence: Vec::new() }
    }

    /// The drawn size of the longest bar, which fills the whole width.
    pub fn longest(&self) -> u64 {
        let reserved = self.sequence.iter().map(|step| step.reserved_length);
        self.rows.iter().map(ScaleBar::length).chain(reserved).max().unwrap_or(0).max(1)
    }

    /// A bar written as a sum, for use when its labels do not fit.
    pub fn sum(&self, row: &ScaleBar) -> String {
        let parts = row.segments.iter().map(|it| {
            let separator =
                if it.label.starts_with(|c: char| c.is_ascii_digit()) { " for " } else { " " };
            format!("{}{separator}{}", commas(it.size), it.label)
        });
        let total: u64 = row.segments.iter().map(|it| it.size).sum();
        format!("{} = {}", parts.collect::<Vec<_>>().join(" + "), count(total, self.unit.name()))
    }
}

impl ScaleDiagram {
    /// The legend: the role and the label of each distinct segment, from left to right.
    pub fn key(&self) -> Vec<(Role, &str)> {
        let fullest = self.rows.iter().max_by_key(|row| row.segments.len());
        let others = self.rows.iter().flat_map(|row| &row.segments);
        let mut key = Vec::new();
        for segment in fullest.into_iter().flat_map(|row| &row.segments).chain(others) {
            if !key.contains(&(segment.role, &segment.label[..])) {
                key.push((segment.role, &segment.label[..]));
            }
        }
        key
    }
}

impl ScaleBar {
    /// The size that is drawn.
    pub fn length(&self) -> u64 {
        self.segments.iter().map(|segment| segment.drawn).sum()
    }
}

impl Segment {
    pub fn new(role: Role, label: impl Into<String>, size: u64) -> Segment {
        let (cells, note) = Default::default();
        Segment {
            role,
            label: label.into(),
            part: None,
            size,
            drawn: size,
            cells,
            note,
            is_marked: false,
        }
    }

    pub fn with_part(self, part: Part) -> Segment {
        Segment { part: Some(part), ..self }
    }

    pub fn folded_to(self, limit: u64) -> Segment {
        Segment { drawn: self.size.min(limit), ..self }
    }

    pub fn is_folded(&self) -> bool {
        self.drawn < self.size
    }
}

impl Layer {
    pub fn title(&self) -> String {
        format!("{}, {}", self.name, self.size)
    }
}

impl Member {
    pub fn declaration(&self) -> String {
        c_declaration(self.c_type, self.name)
    }
}

/// A member as C declares it: `char *utf8`.
pub fn c_declaration(c_type: &str, name: &str) -> String {
    if matches!(c_type, "struct" | "union") {
        return format!("{c_type} {{…}} {name}");
    }
    let gap = if c_type.is_empty() || c_type.ends_with('*') { "" } else { " " };
    format!("{c_type}{gap}{name}")
}

impl Flowchart {
    /// The position of the last node whose branch rejoins.
    pub fn last_choice(&self) -> usize {
        self.nodes.iter().rposition(FlowchartNode::rejoins).unwrap_or(0)
    }

    /// The position of the node whose branch was taken and rejoins.
    pub fn chosen(&self) -> Option<usize> {
        self.nodes.iter().position(|node| node.rejoins() && node.is_taken())
    }
}

impl FlowchartNode {
    pub fn is_taken(&self) -> bool {
        self.branch.as_ref().is_some_and(|branch| branch.is_taken)
    }

    pub fn rejoins(&self) -> bool {
        self.branch.as_ref().is_some_and(|branch| branch.ending == Ending::Rejoins)
    }

    /// Whether the node's test was evaluated and was false.
    pub fn is_false(&self) -> bool {
        self.branch.is_some() && self.is_reached && !self.is_taken()
    }

    /// The label for the result of the node's test. Empty if the test was not evaluated.
    pub fn answer(&self) -> &'static str {
        if self.is_taken() {
            "yes"
        } else if self.is_false() {
            "no"
        } else {
            ""
        }
    }
}
