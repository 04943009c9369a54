//! A page as lines for a terminal.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::theme::role_style;
use crate::output::report::rows::{Cells, Row};
use crate::output::report::{Element, Map, Page};
use crate::output::view::View;

/// Eight bytes in hex.
const BYTES_WIDTH: usize = 23;
const FIELD_WIDTH: usize = 14;
const TYPE_WIDTH: usize = 15;
/// In a terminal with fewer columns, the cells of a row are stacked vertically.
const NARROW: usize = 66;
/// A terminal with at least this many columns also shows the C types.
const WIDE: usize = 100;

type Lines<'a> = Box<dyn Iterator<Item = String> + 'a>;

#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    pub columns: usize,
    pub has_colour: bool,
}

impl Terminal {
    pub fn of(view: &View) -> Terminal {
        Terminal { columns: view.columns, has_colour: view.has_colour && cfg!(feature = "cli") }
    }

    pub fn lines<'a>(self, page: Page<'a>) -> impl Iterator<Item = String> + 'a {
        let mut is_first = true;
        let mut follows_figure = false;
        page.into_iter().flat_map(move |element| {
            let is_figure = element.is_figure();
            let needs_gap = is_figure || follows_figure || matches!(element, Element::Heading(_));
            let gap = (needs_gap && !is_first).then(String::new);
            (is_first, follows_figure) = (false, is_figure);
            gap.into_iter().chain(self.element(element))
        })
    }

    /// The lines of a page that is one map, each with whether it belongs to a marked row.
    pub fn marked_lines(self, mut page: Page) -> Vec<(String, bool)> {
        let Some(Element::Map(map)) = page.pop_if(|element| matches!(element, Element::Map(_)))
        else {
            return self.lines(page).map(|line| (line, false)).collect();
        };
        self.map(map).collect()
    }

    pub(super) fn paint(self, style: Style, text: &str) -> String {
        if self.has_colour && !text.is_empty() {
            style.style(text).to_string()
        } else {
            text.into()
        }
    }

    /// `text` wrapped to the terminal, with `indent` spaces before each line.
    pub(super) fn wrap(self, text: &str, indent: usize, style: Style) -> Vec<String> {
        let width = self.columns.min(WIDE).saturating_sub(indent).max(1);
        let lines = wrap(text, width).into_iter();
        lines.map(|line| format!("{:indent$}{}", "", self.paint(style, &line))).collect()
    }

    fn element<'a>(self, element: Element<'a>) -> Lines<'a> {
        let plain = Style::new();
        let lines = match element {
            Element::Title(text) | Element::Heading(text) => self.wrap(&text, 0, plain.bold()),
            Element::Text(text) => self.wrap(&text, 0, plain),
            Element::Alert(text) => self.wrap(&text, 0, plain.red().bold()),
            Element::Aside(text) | Element::Legend(text) | Element::Hint(text) => {
                self.wrap(&text, 0, plain.dimmed())
            }
            Element::Steps { first, items } => {
                (first..).zip(items).flat_map(|(number, item)| self.item(number, item)).collect()
            }
            Element::Code(code) => {
                code.lines().map(|line| format!("    {line}").trim_end().into()).collect()
            }
            Element::Table(table) => self.table(&table),
            Element::BoxRow(box_row) => self.box_row(&box_row),
            Element::Listing(lines) => self.listing(&lines),
            Element::Names(cards) => self.names(&cards),
            Element::ScaleDiagram(diagram) => self.scale_diagram(&diagram),
            Element::NestedStructs(nestings) => self.nested_structs(&nestings),
            Element::Flowchart(chart) => self.flowchart(&chart),
            Element::BlockGrid(grid) => self.block_grid(&grid),
            Element::Map(map) => return Box::new(self.map(map).map(|(line, _)| line)),
        };
        Box::new(lines.into_iter())
    }

    fn item(self, number: usize, (title, text): (String, String)) -> Vec<String> {
        let number = format!("{number:2}. ");
        let mut lines = self.wrap(&title, number.len(), Style::new().bold());
        lines[0].replace_range(..number.len(), &number);
        lines.extend(self.wrap(&text, number.len(), Style::new()));
        lines
    }

    fn map<'a>(self, map: Map<'a>) -> impl Iterator<Item = (String, bool)> + 'a {
        let titles = self.column_titles(map.last_offset).map(|line| (line, false));
        titles.into_iter().chain(self.map_rows(map))
    }

    /// `None` in a narrow terminal, where the cells of a row are stacked.
    pub(super) fn column_titles(self, last_offset: usize) -> Option<String> {
        let titles = self.titles_before_value(last_offset) + "Value";
        (self.columns >= NARROW).then(|| self.paint(Style::new().dimmed(), &titles))
    }

    fn titles_before_value(self, last_offset: usize) -> String {
        let digits = offset_width(last_offset);
        let types =
            if self.columns >= WIDE { format!("{:TYPE_WIDTH$} ", "C type") } else { String::new() };
        format!(
            " {:>digits$}  {:BYTES_WIDTH$}  {:FIELD_WIDTH$} {types}",
            "Offset", "Bytes", "Field"
        )
    }

    pub(super) fn map_rows<'a>(self, map: Map<'a>) -> impl Iterator<Item = (String, bool)> + 'a {
        let digits = offset_width(map.last_offset);
        let indent = self.titles_before_value(map.last_offset).len();
        map.rows.flat_map(move |row| {
            let lines = if self.columns < NARROW {
                self.stacked_row(&row)
            } else {
                self.row(&row, digits, indent)
            };
            lines.into_iter().map(move |line| (line, row.is_marked))
        })
    }

    pub(super) fn rule_width(self) -> usize {
        self.columns.min(WIDE + 30)
    }

    fn row(self, row: &Row, digits: usize, indent: usize) -> Vec<String> {
        let style = self.style(row);
        let dim = Style::new().dimmed();
        let (cells, label) = match &row.cells {
            Cells::Bytes(_) => (row.cells.text(), row.label.clone()),
            Cells::Bits(bits) => (format!("  {}", bits.pattern), format!("  {}", row.label)),
            Cells::Folded => ("…".into(), String::new()),
        };
        // A long name extends to the left, into the space after the bits.
        let overhang = label.width().saturating_sub(FIELD_WIDTH);
        let gap = (BYTES_WIDTH + 2).saturating_sub(cells.width() + overhang);
        let mut line = format!(
            "{}{}  {}{:gap$}{}{:rest$}",
            self.mark(row),
            self.paint(dim, &format!("{:>digits$}", row.shown_offset())),
            self.paint(style, &cells),
            "",
            self.paint(role_style(row.role).terminal, &label),
            "",
            rest = FIELD_WIDTH + overhang - label.width() + 1,
        );
        if self.columns >= WIDE {
            line += &self.paint(dim, &format!("{:TYPE_WIDTH$} ", row.c_type));
        }
        let phrase = &row.phrase;
        let available = self.columns.saturating_sub(indent).max(1);
        let mut phrase_lines = wrap(phrase, available).into_iter();
        line += &phrase_lines.next().unwrap_or_default();
        let name = if self.columns >= WIDE { row.name() } else { None };
        if let Some(name) = name.filter(|name| phrase.width() + 2 + name.len() <= available) {
            line += &self.paint(dim, &format!("  {name}"));
        }
        let more = phrase_lines.map(|rest| format!("{:indent$}{rest}", ""));
        self.rule(row).into_iter().chain([line]).chain(more).collect()
    }

    fn stacked_row(self, row: &Row) -> Vec<String> {
        let (name, cells) = match &row.cells {
            Cells::Bytes(_) => (format!("{} {}", row.offset, row.label), row.cells.text()),
            Cells::Bits(bits) => (row.label.clone(), bits.pattern.clone()),
            Cells::Folded => (format!("{} …", row.offset), String::new()),
        };
        let mut name = self.wrap(&name, 1, role_style(row.role).terminal.bold());
        name[0].replace_range(..1, &self.mark(row));
        let cells = self
            .wrap(&cells, 3, self.style(row))
            .into_iter()
            .filter(|line| !line.trim().is_empty());
        let phrase = self.wrap(&row.phrase, 3, Style::new());
        self.rule(row).into_iter().chain(name).chain(cells).chain(phrase).collect()
    }

    /// The line that names a struct or buffer, if `row` begins one.
    fn rule(self, row: &Row) -> Vec<String> {
        let Some(heading) = &row.heading else { return Vec::new() };
        let heading = &heading.text();
        let bold = Style::new().bold();
        let dim = Style::new().dimmed();
        match self.rule_width().checked_sub(heading.width() + 3) {
            Some(rest @ 1..) => {
                let (start, end) = (self.paint(dim, "─"), self.paint(dim, &"─".repeat(rest)));
                vec![format!("{start} {} {end}", self.paint(bold, heading))]
            }
            _ => self.wrap(heading, 0, bold),
        }
    }

    fn style(self, row: &Row) -> Style {
        let style = role_style(row.role).terminal;
        if row.is_marked { style.bold().reversed() } else { style }
    }

    fn mark(self, row: &Row) -> String {
        if row.is_marked { self.paint(Style::new().bold(), "▸") } else { " ".into() }
    }
}

fn offset_width(last_offset: usize) -> usize {
    last_offset.to_string().len().max("Offset".len())
}

/// Breaks at spaces only, so that `--python` and `UTF-8` stay whole.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}
