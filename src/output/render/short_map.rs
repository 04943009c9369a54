//! The map in a terminal that is too short for it. Every field and every byte is still shown.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::theme::role_style;
use crate::output::report::rows::{Cells, Role, Row};
use crate::output::report::{Element, Map, Page};
use crate::text::excerpt;

/// The line of the command itself, and the next prompt.
const PROMPT_LINES: usize = 2;
const BYTES_PER_ROW: usize = 8;

/// The ways to save lines, in the order in which they are tried. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Density {
    Full,
    WithoutHints,
    MergedCharacterRows,
    MergedBitRows,
    /// No column titles or blank lines, and the legend is in the table's bottom border.
    WithoutSpacing,
}

/// A page that has one map, divided at the map.
struct Parts {
    before: Vec<String>,
    rows: Vec<Row>,
    word: usize,
    after: Vec<(Purpose, Vec<String>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Text,
    Hint,
    Legend,
}

impl Terminal {
    /// The lines of a page, at the lowest density at which they fit a terminal of this height, or
    /// else at the highest. A page is unchanged unless its only figure is a map.
    pub fn lines_for_height(self, mut page: Page, height: usize) -> Vec<String> {
        let is_map = |element: &Element| matches!(element, Element::Map(_));
        let figures = page.iter().filter(|element| element.is_figure()).count();
        let Some(position) = page.iter().position(is_map).filter(|_| figures == 1) else {
            return self.lines(page).collect();
        };
        let after = page.split_off(position + 1);
        let Some(Element::Map(map)) = page.pop() else {
            unreachable!("the map is the last element")
        };
        let mut parts = Parts {
            before: self.lines(page).collect(),
            rows: map.rows.collect(),
            word: map.word,
            after: Vec::new(),
        };
        for element in after {
            let (purpose, is_heading) = match element {
                Element::Hint(_) => (Purpose::Hint, false),
                Element::Legend(_) => (Purpose::Legend, false),
                Element::Heading(_) => (Purpose::Text, true),
                _ => (Purpose::Text, false),
            };
            let gap = (is_heading && !parts.after.is_empty()).then(String::new);
            parts.after.push((purpose, gap.into_iter().chain(self.lines(vec![element])).collect()));
        }

        use Density::*;
        let fitting = [Full, WithoutHints, MergedCharacterRows, MergedBitRows]
            .into_iter()
            .map(|density| self.at_density(&parts, density))
            .find(|lines| lines.len() + PROMPT_LINES <= height);
        fitting.unwrap_or_else(|| self.at_density(&parts, WithoutSpacing))
    }

    fn at_density(self, parts: &Parts, density: Density) -> Vec<String> {
        let has_spacing = density < Density::WithoutSpacing;
        let mut lines = parts.before.clone();
        if has_spacing {
            lines.push(String::new());
        }
        lines.extend(self.dense_map(parts, density));

        let legend = parts.after.iter().find(|(purpose, _)| *purpose == Purpose::Legend);
        match legend {
            Some((_, legend)) if !has_spacing => lines.extend(self.closing_rule(legend)),
            _ => lines.push(String::new()),
        }
        for (purpose, text) in &parts.after {
            let is_shown = match purpose {
                Purpose::Text => true,
                Purpose::Hint => density == Density::Full,
                Purpose::Legend => has_spacing,
            };
            if is_shown {
                lines.extend(text.iter().cloned());
            }
        }
        lines
    }

    fn dense_map(self, parts: &Parts, density: Density) -> Vec<String> {
        let mut rows = parts.rows.clone();
        if density >= Density::MergedCharacterRows {
            rows = merge_character_rows(rows, density == Density::WithoutSpacing);
        }
        let last_offset = rows.iter().map(|row| row.offset).max().unwrap_or(0);
        let is_shared_bit_field = |row: &Row| {
            density >= Density::MergedBitRows
                && matches!(row.cells, Cells::Bits(_))
                && !row.is_marked
        };

        let mut lines = Vec::new();
        if density < Density::WithoutSpacing {
            lines.extend(self.column_titles(last_offset));
        }
        for group in rows.chunk_by(|a, b| is_shared_bit_field(a) == is_shared_bit_field(b)) {
            if is_shared_bit_field(&group[0]) {
                lines.extend(self.merged_bit_fields(group));
            } else {
                let rows = Box::new(group.iter().cloned());
                let map = Map { rows, last_offset, word: parts.word };
                lines.extend(self.map_rows(map).map(|(line, _)| line));
            }
        }
        lines
    }

    fn merged_bit_fields(self, rows: &[Row]) -> Vec<String> {
        let pairs: Vec<_> = rows.iter().map(|row| format!("{}={}", row.label, row.value)).collect();
        let indent = if self.columns < 80 { 3 } else { 11 };
        self.wrap(&pairs.join("  "), indent, role_style(Role::State).terminal)
    }

    fn closing_rule(self, legend: &[String]) -> Vec<String> {
        let [text] = legend else { return legend.to_vec() };
        let dim = Style::new().dimmed();
        match self.rule_width().checked_sub(textwrap::core::display_width(text) + "─  ".width()) {
            Some(rest) => vec![format!(
                "{} {text} {}",
                self.paint(dim, "─"),
                self.paint(dim, &"─".repeat(rest))
            )],
            None => legend.to_vec(),
        }
    }
}

/// Puts consecutive characters on one row, as far as their bytes fit. Marked rows stay separate.
fn merge_character_rows(rows: Vec<Row>, includes_terminator: bool) -> Vec<Row> {
    let can_share = |row: &Row| {
        let is_terminator = row.role == Role::Terminator && includes_terminator;
        !row.is_marked && (row.point.is_some() || is_terminator)
    };
    let mut groups: Vec<Vec<Row>> = Vec::new();
    for row in rows {
        match groups.last_mut() {
            Some(group)
                if can_share(&group[0])
                    && can_share(&row)
                    && row.heading.is_none()
                    && row.bits.end - group[0].bits.start <= 8 * BYTES_PER_ROW =>
            {
                group.push(row)
            }
            _ => groups.push(vec![row]),
        }
    }
    groups.into_iter().map(merged_row).collect()
}

fn merged_row(mut group: Vec<Row>) -> Row {
    if group.len() == 1 {
        return group.remove(0);
    }
    let bytes = group.iter().flat_map(|row| match &row.cells {
        Cells::Bytes(bytes) => bytes.clone(),
        _ => Vec::new(),
    });
    let cells = Cells::Bytes(bytes.collect());
    let characters: Vec<&Row> = group.iter().filter(|row| row.point.is_some()).collect();
    let label = match characters[..] {
        [first, .., last] => format!("{}…{}", first.label, last.label),
        _ => characters[0].label.clone(),
    };
    let mut phrase = excerpt(characters.iter().filter_map(|row| row.point), 80);
    if characters.len() < group.len() {
        phrase += " and the terminator";
    }
    Row { cells, label, phrase, point: None, ..group.remove(0) }
}
