//! Renders pages as one SVG drawing. Each element is drawn below the previous one.
//!
//! The drawing uses presentation attributes and no CSS, because some presentation programs ignore
//! CSS. A `rect` is `[x, y, width, height]`, in pixels.

mod block_grid;
mod figures;
mod flowchart;
mod font;
mod grid;
mod names;
mod scale_diagram;
mod sequence;
mod slide;
mod structs;
mod table;

pub use slide::{fits_on_slide, slide};

use maud::{Markup, html};

use super::bidi::isolated;
use super::theme::role_style;
use crate::output::report::rows::Role;
use crate::output::report::{Element, Page};
use font::Font;

const WIDTH: f64 = 840.0;
const MARGIN: f64 = 28.0;
const TEXT_COLOUR: &str = "#1b1f24";
const MUTED: &str = "#57606a";
const CODE_BACKGROUND: &str = "#f3f5f8";
const ALERT: &str = "#b3261e";

pub struct Svg {
    shapes: Vec<Markup>,
    title: Option<String>,
    /// The bottom and right edges of what has been drawn so far.
    y: f64,
    right: f64,
    /// The left and right edges between which the next element is drawn.
    x_range: [f64; 2],
    /// The font size of body text. Most lengths are multiples of it.
    em: f64,
    /// No text is smaller than this.
    min_font_size: f64,
    /// Whether figures use less space than usual, so that they fit on a slide.
    is_dense: bool,
}

impl Default for Svg {
    fn default() -> Svg {
        Svg {
            shapes: Vec::new(),
            title: None,
            y: 0.0,
            right: 0.0,
            x_range: [MARGIN, WIDTH - MARGIN],
            em: 14.0,
            min_font_size: 9.0,
            is_dense: false,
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
        self.into_document(size, None)
    }

    /// Draws any element except a map. Drawing a map consumes its rows, so it cannot be borrowed.
    fn element(&mut self, element: &Element) {
        let body = Font { size: self.em, ..Font::BODY };
        let bold = Font { size: self.em, ..Font::BOLD };
        match element {
            Element::Title(text) => self.title(text, Font { size: 19.0, ..bold }),
            Element::Heading(text) => {
                self.y += if self.is_dense { 0.0 } else { 0.6 * self.em };
                self.paragraph(text, 0.0, bold);
                self.y += 0.2 * self.em;
            }
            Element::Text(text) => {
                self.y += if self.is_dense { 0.0 } else { 0.2 * self.em };
                self.paragraph(text, 0.0, body);
            }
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

    /// Source code on a shaded background, which extends a little beyond `x_range`.
    fn code<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        let lines: Vec<&str> = lines.into_iter().collect();
        if lines.is_empty() {
            return;
        }
        let (font, left) = (self.code_font(), self.x_range[0]);
        let line_height = if self.is_dense { 1.15 } else { 1.3 };
        let height = |line: &&str| font.size * if line.is_empty() { 0.6 } else { line_height };
        let width = font.widest(&lines).max(self.available_width());
        let padding = 0.35 * self.em;
        self.y += padding;
        let total: f64 = lines.iter().map(height).sum();
        let rect = [left - padding, self.y, width + 2.0 * padding, total + 2.0 * padding];
        self.rectangle(rect, CODE_BACKGROUND, "none", 0.0);
        self.y += padding;
        for line in &lines {
            self.text(left, font.baseline(self.y + height(line) / 2.0), line, font);
            self.y += height(line);
        }
        self.y += padding;
        self.right = self.right.max(left + width);
    }

    fn title(&mut self, text: &str, font: Font) {
        self.paragraph(text, 0.0, font);
        self.y += 0.25 * font.size;
        self.title.get_or_insert_with(|| text.into());
    }

    /// The complete `<svg>` element. `style` is its CSS, which a slide uses to fill the window.
    fn into_document(self, [width, height]: [f64; 2], style: Option<&str>) -> String {
        let drawing = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } style=[style] role="img"
                text-rendering="geometricPrecision" {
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

    fn available_width(&self) -> f64 {
        self.x_range[1] - self.x_range[0]
    }

    /// Draws a sample of each role's fill beside its label, on as many lines as are needed.
    fn legend(&mut self, entries: &[(Role, &str)], fill_of: fn(Role) -> &'static str) {
        let font = self.small();
        let mut x = f64::INFINITY;
        for (role, label) in entries {
            let width = 1.8 * font.size + font.width(label);
            if x + width > self.x_range[1] {
                (x, self.y) = (self.x_range[0], self.y + 1.7 * font.size);
            }
            let rect = [x, self.y - font.size, 1.4 * font.size, font.size];
            self.rectangle(rect, fill_of(*role), MUTED, self.em / 20.0);
            self.text(x + 1.8 * font.size, self.y - 0.15 * font.size, label, font);
            x += width + 1.4 * font.size;
        }
    }

    /// The font of notes and legends.
    fn small(&self) -> Font {
        Font { size: (self.em * 6.0 / 7.0).round().max(self.min_font_size), ..Font::SMALL }
    }

    /// The monospaced font of labels.
    fn code_font(&self) -> Font {
        Font { size: self.small().size, ..Font::CODE }
    }

    fn paragraph(&mut self, text: &str, indent: f64, font: Font) {
        for line in font.wrap(text, self.x_range[1] - self.x_range[0] - indent) {
            self.y += (font.size * 1.5).round();
            self.text(self.x_range[0] + indent, self.y, &line, font);
        }
    }

    fn rectangle(&mut self, rect: [f64; 4], fill: &str, stroke: &str, weight: f64) {
        let [x, y, width, height] = rect.map(rounded);
        self.shapes.push(html! {
            rect x=(x) y=(y) width=(width) height=(height)
                fill=(fill) stroke=(stroke) stroke-width=(rounded(weight)) {}
        });
    }

    fn path(&mut self, outline: String, fill: &str, stroke: &str) {
        let weight = Some((self.em / 14.0).round()).filter(|weight| *weight > 1.0);
        self.shapes
            .push(html! { path d=(outline) fill=(fill) stroke=(stroke) stroke-width=[weight] {} });
    }

    fn text(&mut self, x: f64, y: f64, text: &str, font: Font) {
        if text.is_empty() {
            return;
        }
        let weight = font.is_bold.then_some("bold");
        self.shapes.push(html! {
            text x=(rounded(x)) y=(rounded(y)) font-family=(font.family.css()) font-size=(font.size.max(self.min_font_size))
                fill=(font.colour) font-weight=[weight] text-anchor=[font.anchor.attribute()]
                xml:space=[(text.contains("  ") || text.starts_with(' ')).then_some("preserve")] { (isolated(text)) }
        });
    }
}

/// A tenth of a pixel is precise enough, and keeps the file short.
fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn fill(role: Role) -> &'static str {
    if role == Role::Padding { "url(#hatch)" } else { role_style(role).tint }
}
