//! Pages as one SVG drawing, from the top down.
//!
//! It uses attributes and no style sheet, so that slide programs draw it as browsers do.

mod figures;
mod grid;

use maud::{Markup, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::bidi::isolated;
use super::terminal::wrap;
use super::theme::look;
use crate::annotate::Role;
use crate::report::{Column, Page, Piece, Table};

const WIDTH: f64 = 840.0;
const MARGIN: f64 = 28.0;
const INK: &str = "#1b1f24";
const FAINT: &str = "#57606a";
const SANS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const MONO: &str = "Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/// How a line of text is set.
#[derive(Clone, Copy)]
struct Font {
    family: &'static str,
    size: f64,
    colour: &'static str,
    is_bold: bool,
    anchor: &'static str,
}

impl Font {
    const BODY: Font =
        Font { family: SANS, size: 14.0, colour: INK, is_bold: false, anchor: "start" };
    const BOLD: Font = Font { is_bold: true, ..Font::BODY };
    const SMALL: Font = Font { size: 12.0, colour: FAINT, ..Font::BODY };
    const CODE: Font = Font { family: MONO, size: 12.0, ..Font::BODY };

    /// The width of one column of text. For the proportional font that is a generous average.
    fn advance(self) -> f64 {
        self.size * if self.family == MONO || self.is_bold { 0.61 } else { 0.53 }
    }

    /// No less than `text` takes in any of the fonts that may stand in.
    fn width(self, text: &str) -> f64 {
        let advance = |c: char| match c {
            _ if c.width() == Some(0) => 0.0,
            _ if c.width() == Some(2) => 1.3 * self.size,
            ' '..='~' if self.family == MONO => self.advance(),
            'M' | 'W' | 'm' | 'w' | '@' | '%' | '\u{100}'.. => 1.05 * self.size,
            'A'..='Z' | '\u{80}'.. => 0.8 * self.size,
            _ => self.advance(),
        };
        text.chars().map(advance).sum()
    }

    fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let mut tries = (1..=self.columns(width)).rev().map(|columns| wrap(text, columns));
        let fits = |lines: &Vec<String>| lines.iter().all(|line| self.width(line) <= width);
        tries.find(fits).unwrap_or_else(|| vec![text.into()])
    }

    fn columns(self, width: f64) -> usize {
        (width / self.advance()) as usize
    }
}

pub struct Svg {
    shapes: Vec<Markup>,
    title: Option<String>,
    /// How far down and how far to the right the drawing has come.
    y: f64,
    right: f64,
    /// The left and right edges of what is drawn next, and the size of its type.
    span: [f64; 2],
    em: f64,
}

impl Default for Svg {
    fn default() -> Svg {
        Svg {
            shapes: Vec::new(),
            title: None,
            y: 0.0,
            right: 0.0,
            span: [MARGIN, WIDTH - MARGIN],
            em: 14.0,
        }
    }
}

impl Svg {
    pub fn add(&mut self, page: Page) {
        self.y += MARGIN - 8.0;
        for piece in page {
            match piece {
                Piece::Title(text) => {
                    self.paragraph(&text, 0.0, Font { size: 19.0, ..Font::BOLD });
                    self.title.get_or_insert(text);
                }
                Piece::Heading(text) => {
                    self.y += 12.0;
                    self.paragraph(&text, 0.0, Font::BOLD);
                }
                Piece::Text(text) => self.paragraph(&text, 0.0, Font::BODY),
                Piece::Alert(text) => {
                    self.paragraph(&text, 0.0, Font { colour: "#b3261e", ..Font::BOLD })
                }
                Piece::Aside(text) => self.paragraph(&text, 0.0, Font::SMALL),
                Piece::Hint(_) => {}
                Piece::List(items) => {
                    for (number, (title, text)) in (1..).zip(items) {
                        self.paragraph(&format!("{number}. {title}"), 0.0, Font::BODY);
                        self.paragraph(&text, 24.0, Font::SMALL);
                    }
                }
                Piece::Table(table) => self.table(&table),
                Piece::Map(map) => grid::draw(self, map),
                Piece::Listing(lines) => self.listing(&lines),
                Piece::Names(cards) => self.names(&cards),
            }
        }
    }

    pub fn finish(self) -> String {
        let (width, height) = (WIDTH.max(self.right + MARGIN).ceil(), (self.y + MARGIN).ceil());
        let drawing = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } role="img" {
                title { (self.title.unwrap_or_default()) }
                defs {
                    pattern id="hatch" width="6" height="6"
                        patternUnits="userSpaceOnUse" patternTransform="rotate(45)" {
                        rect width="6" height="6" fill="#fafafa" {}
                        rect width="1.5" height="6" fill="#d6d6d6" {}
                    }
                }
                rect width=(width) height=(height) fill="#fff" {}
                @for shape in self.shapes { "\n" (shape) }
                "\n"
            }
        };
        drawing.into_string() + "\n"
    }

    fn small(&self) -> Font {
        Font { size: (self.em * 6.0 / 7.0).round(), ..Font::SMALL }
    }

    fn paragraph(&mut self, text: &str, indent: f64, font: Font) {
        for line in font.wrap(text, self.span[1] - self.span[0] - indent) {
            self.y += (font.size * 1.5).round();
            self.text(self.span[0] + indent, self.y, &line, font);
        }
    }

    fn table(&mut self, table: &Table) {
        const LINE: f64 = 17.0;
        const SHORTEST_BAR: f64 = 150.0;
        let lines = |column: &Column, cell: &str| match column {
            Column::Prose(_) => wrap(cell, 28),
            _ => vec![cell.to_string()],
        };
        let titles: Vec<_> =
            table.columns.iter().map(|column| column.title().to_string()).collect();
        let rows = [&titles].into_iter().chain(&table.rows);
        let rows: Vec<Vec<_>> = rows
            .map(|row| {
                table.columns.iter().zip(row).map(|(column, cell)| lines(column, cell)).collect()
            })
            .collect();
        let mut edges = vec![MARGIN];
        for position in 0..table.columns.len() {
            let widest = rows
                .iter()
                .flat_map(|row| &row[position])
                .map(|line| line.width())
                .max()
                .unwrap_or(0);
            edges.push(edges[position] + ((widest + 2) as f64 * Font::CODE.advance()).ceil());
        }
        let bars_at = edges[table.columns.len()];
        let end = if table.bars.is_empty() {
            bars_at
        } else {
            (WIDTH - MARGIN).max(bars_at + SHORTEST_BAR)
        };
        self.right = self.right.max(end);

        self.y += 14.0;
        for (number, row) in rows.iter().enumerate() {
            let font = if number == 0 { Font { colour: FAINT, ..Font::CODE } } else { Font::CODE };
            for ((column, cell), edge) in table.columns.iter().zip(row).zip(edges.windows(2)) {
                let (x, anchor) =
                    if column.is_number() { (edge[1] - 14.0, "end") } else { (edge[0], "start") };
                for (below, line) in (1..).zip(cell) {
                    self.text(x, self.y + LINE * f64::from(below), line, Font { anchor, ..font });
                }
            }
            let mut x = bars_at;
            for (role, share) in
                number.checked_sub(1).and_then(|row| table.bars.get(row)).into_iter().flatten()
            {
                let width = share * (end - bars_at);
                self.swatch(x, self.y + 5.0, width, *role);
                x += width;
            }
            self.y += LINE * row.iter().map(Vec::len).max().unwrap_or(1) as f64 + 9.0;
            self.path(
                format!("M{MARGIN} {}H{end}", self.y),
                "none",
                if number == 0 { FAINT } else { "#e1e4e8" },
            );
        }

        let mut x = MARGIN;
        self.y += if table.key.is_empty() { 0.0 } else { 26.0 };
        for (role, name) in &table.key {
            self.swatch(x, self.y - 12.0, 22.0, *role);
            self.text(x + 28.0, self.y, name, Font::SMALL);
            x += 104.0;
        }
        self.y += 10.0;
    }

    /// A part of a bar. The roles differ in lightness or texture, for greyscale.
    fn swatch(&mut self, x: f64, y: f64, width: f64, role: Role) {
        let fill =
            if matches!(role, Role::Data | Role::Cache) { look(role).hue } else { fill(role) };
        self.rectangle([x, y, width, 16.0], fill, FAINT, 0.75);
    }

    fn rectangle(&mut self, place: [f64; 4], fill: &str, stroke: &str, weight: f64) {
        let [x, y, width, height] = place.map(|length| (length * 10.0).round() / 10.0);
        self.shapes.push(html! {
            rect x=(x) y=(y) width=(width) height=(height)
                fill=(fill) stroke=(stroke) stroke-width=(weight) {}
        });
    }

    fn path(&mut self, outline: String, fill: &str, stroke: &str) {
        self.shapes.push(html! { path d=(outline) fill=(fill) stroke=(stroke) {} });
    }

    fn text(&mut self, x: f64, y: f64, text: &str, font: Font) {
        let (weight, anchor) =
            (font.is_bold.then_some("bold"), (font.anchor != "start").then_some(font.anchor));
        self.shapes.push(html! {
            text x=(x.round()) y=(y.round()) font-family=(font.family) font-size=(font.size)
                fill=(font.colour) font-weight=[weight] text-anchor=[anchor]
                xml:space=[(text.contains("  ") || text.starts_with(' ')).then_some("preserve")] { (isolated(text)) }
        });
    }
}

fn fill(role: Role) -> &'static str {
    if role == Role::Padding { "url(#hatch)" } else { look(role).tint }
}
