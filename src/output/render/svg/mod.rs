//! Pages as one SVG drawing, from the top down.
//!
//! It uses attributes and no style sheet, so that slide programs draw it as browsers do.

mod block_grid;
mod figures;
mod flowchart;
mod grid;
mod scale_diagram;
mod sequence;
mod slide;
mod structs;
mod table;

pub use slide::{fits_on_slide, slide};

use maud::{Markup, html};
use unicode_width::UnicodeWidthChar;

use super::bidi::isolated;
use super::terminal::wrap;
use super::theme::role_style;
use crate::output::report::rows::Role;
use crate::output::report::{Element, Page};

const WIDTH: f64 = 840.0;
const MARGIN: f64 = 28.0;
const TEXT_COLOUR: &str = "#1b1f24";
const MUTED: &str = "#57606a";
const ALERT: &str = "#b3261e";
const SANS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const MONO: &str = "Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/// The font, colour and alignment of a line of text.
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
        Font { family: SANS, size: 14.0, colour: TEXT_COLOUR, is_bold: false, anchor: "start" };
    const BOLD: Font = Font { is_bold: true, ..Font::BODY };
    const SMALL: Font = Font { size: 12.0, colour: MUTED, ..Font::BODY };
    const CODE: Font = Font { family: MONO, size: 12.0, ..Font::BODY };

    /// The width of one column of text. For the proportional font that is a generous average.
    fn advance(self) -> f64 {
        self.size * if self.family == MONO || self.is_bold { 0.61 } else { 0.53 }
    }

    /// An upper bound on the width of `text`, in any of the fallback fonts.
    fn width(self, text: &str) -> f64 {
        let advance = |c: char| match (c, c.width()) {
            (_, Some(0)) => 0.0,
            ('\u{fdfd}', _) => 12.0 * self.size,
            ('\u{2e3a}' | '\u{2e3b}' | '\u{12000}'..='\u{1254f}', _) => 5.0 * self.size,
            (_, Some(2)) => 1.3 * self.size,
            (' '..='~', _) if self.family == MONO => self.advance(),
            ('M' | 'W' | 'm' | 'w' | '@' | '%' | '\u{100}'.., _) => 1.05 * self.size,
            ('A'..='Z' | '\u{80}'.., _) => 0.8 * self.size,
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
    /// The bottom and right edges of what has been drawn so far.
    y: f64,
    right: f64,
    /// The left and right edges of what is drawn next, and its font size.
    span: [f64; 2],
    em: f64,
    /// No text is smaller than this.
    min_font_size: f64,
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
            min_font_size: 9.0,
        }
    }
}

impl Svg {
    pub fn add(&mut self, page: Page) {
        self.y += MARGIN - 8.0;
        for element in page {
            match element {
                Element::Map(map) => grid::draw(self, map.rows, map.word),
                element => self.element(&element),
            }
        }
    }

    pub fn finish(self) -> String {
        let size = [WIDTH.max(self.right + MARGIN).ceil(), (self.y + MARGIN).ceil()];
        self.frame(size, None)
    }

    /// Draws any element except a map, whose iterator of rows must be consumed.
    fn element(&mut self, element: &Element) {
        let body = Font { size: self.em, ..Font::BODY };
        let bold = Font { size: self.em, ..Font::BOLD };
        match element {
            Element::Title(text) => self.title(text, Font { size: 19.0, ..bold }),
            Element::Heading(text) => {
                self.y += self.small().size;
                self.paragraph(text, 0.0, bold);
            }
            Element::Text(text) => self.paragraph(text, 0.0, body),
            Element::Alert(text) => self.paragraph(text, 0.0, Font { colour: ALERT, ..bold }),
            Element::Aside(text) | Element::Legend(text) => self.paragraph(text, 0.0, self.small()),
            Element::Hint(_) | Element::Map(_) => {}
            Element::Steps { first, items } => {
                for (number, (title, text)) in (*first..).zip(items) {
                    self.paragraph(&format!("{number}. {title}"), 0.0, bold);
                    self.paragraph(text, 24.0, body);
                }
            }
            Element::Code(code) => self.code(code.lines()),
            Element::Table(table) => self.table(table),
            Element::BoxRow(box_row) => self.box_row(box_row),
            Element::Listing(lines) => self.listing(lines),
            Element::Names(cards) => self.names(cards),
            Element::ScaleDiagram(diagram) => self.scale_diagram(diagram),
            Element::NestedStructs(nestings) => self.nested_structs(nestings),
            Element::Flowchart(chart) => self.flowchart(chart),
            Element::BlockGrid(grid) => self.block_grid(grid),
        }
    }

    fn code<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        let font = Font { size: self.small().size, ..Font::CODE };
        self.y += 0.3 * self.em;
        for line in lines {
            self.y += (font.size * if line.is_empty() { 0.6 } else { 1.3 }).round();
            self.text(self.span[0], self.y, line, font);
            self.right = self.right.max(self.span[0] + font.width(line));
        }
        self.y += 0.5 * self.em;
    }

    fn title(&mut self, text: &str, font: Font) {
        self.paragraph(text, 0.0, font);
        self.title.get_or_insert_with(|| text.into());
    }

    /// `style` is for a browser that shows the drawing alone.
    fn frame(self, [width, height]: [f64; 2], style: Option<&str>) -> String {
        let drawing = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } style=[style] role="img" {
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
        Font { size: (self.em * 6.0 / 7.0).round().max(self.min_font_size), ..Font::SMALL }
    }

    fn paragraph(&mut self, text: &str, indent: f64, font: Font) {
        for line in font.wrap(text, self.span[1] - self.span[0] - indent) {
            self.y += (font.size * 1.5).round();
            self.text(self.span[0] + indent, self.y, &line, font);
        }
    }

    fn rectangle(&mut self, place: [f64; 4], fill: &str, stroke: &str, weight: f64) {
        let [x, y, width, height] = place.map(|length| (length * 10.0).round() / 10.0);
        self.shapes.push(html! {
            rect x=(x) y=(y) width=(width) height=(height)
                fill=(fill) stroke=(stroke) stroke-width=(weight) {}
        });
    }

    fn path(&mut self, outline: String, fill: &str, stroke: &str) {
        let weight = Some((self.em / 14.0).round()).filter(|weight| *weight > 1.0);
        self.shapes
            .push(html! { path d=(outline) fill=(fill) stroke=(stroke) stroke-width=[weight] {} });
    }

    fn text(&mut self, x: f64, y: f64, text: &str, font: Font) {
        let weight = font.is_bold.then_some("bold");
        let anchor = (font.anchor != "start").then_some(font.anchor);
        self.shapes.push(html! {
            text x=(x.round()) y=(y.round()) font-family=(font.family) font-size=(font.size.max(self.min_font_size))
                fill=(font.colour) font-weight=[weight] text-anchor=[anchor]
                xml:space=[(text.contains("  ") || text.starts_with(' ')).then_some("preserve")] { (isolated(text)) }
        });
    }
}

fn fill(role: Role) -> &'static str {
    if role == Role::Padding { "url(#hatch)" } else { role_style(role).tint }
}
