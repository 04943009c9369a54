//! The map as a grid of bytes, with one machine word per line.

use unicode_width::UnicodeWidthStr;

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill, role_style, wrap};
use crate::cpython::memory::BlockName;
use crate::output::report::rows::{Bits, Byte, Cells, Role, Row};

type Place = (BlockName, usize);

struct Grid<'a> {
    svg: &'a mut Svg,
    word: usize,
    /// Lengths are written for a 14 px font, and multiplied by this factor.
    zoom: f64,
    /// The left edge of the grid. The arrows are drawn to the left of it.
    left: f64,
    width: f64,
    line_height: f64,
    /// The word that the line at `top` shows, and where that line is.
    line: Option<Place>,
    top: f64,
    /// The left and right edges of `state`, and its bit-fields, which are drawn when its line ends.
    state: (f64, f64),
    bit_fields: Vec<(Bits, Row)>,
    /// The y of each line, and the y and destination of each pointer.
    lines: Vec<(Place, f64)>,
    pointers: Vec<(f64, Place)>,
}

pub fn draw(svg: &mut Svg, rows: impl IntoIterator<Item = Row>, word: usize) {
    let zoom = svg.em / 14.0;
    let left = svg.span[0] + 48.0;
    svg.y += 10.0;
    let mut grid = Grid {
        word,
        zoom,
        left,
        width: svg.span[1] - left,
        line_height: if zoom > 1.0 { 2.7 * svg.em } else { 44.0 },
        line: None,
        top: 0.0,
        state: (left, left),
        bit_fields: Vec::new(),
        lines: Vec::new(),
        pointers: Vec::new(),
        svg,
    };
    for row in rows {
        grid.add(row);
    }
    grid.end_line();
    grid.arrows();
    svg.y += 10.0;
}

impl Grid<'_> {
    fn font(&self, size: f64) -> Font {
        Font {
            size: (size * self.zoom).round().max(self.svg.min_font_size),
            anchor: "middle",
            ..Font::CODE
        }
    }

    fn add(&mut self, row: Row) {
        if let Some(heading) = &row.heading {
            self.end_line();
            let starts_block = row.offset == 0 && row.block != BlockName::Object;
            self.svg.y += if starts_block { 16.0 } else { 0.0 } + 12.0 + 16.0 * self.zoom;
            let font = Font { is_bold: true, anchor: "start", ..self.font(12.0) };
            let full = heading.text();
            let heading = if font.width(&full) <= self.width { &full } else { &heading.name };
            self.svg.text(self.left, self.svg.y - 7.0, heading, font);
        }
        match &row.cells {
            Cells::Bits(bits) => self.bit_fields.push((bits.clone(), row)),
            Cells::Folded => {
                self.end_line();
                self.svg.y += 12.0 + 16.0 * self.zoom;
                let font = Font { colour: MUTED, ..self.font(12.0) };
                self.svg.text(
                    self.left + self.width / 2.0,
                    self.svg.y - 10.0,
                    &format!("⋮  {}", row.phrase),
                    font,
                );
            }
            Cells::Bytes(bytes) => {
                let (first, rest) =
                    bytes.split_at(bytes.len().min(self.word - row.offset % self.word));
                self.field(&row, row.offset, first);
                if !rest.is_empty() {
                    self.field(&row, row.offset + first.len(), rest);
                }
            }
        }
    }

    /// A box for those bytes of a row that fall on one line.
    fn field(&mut self, row: &Row, offset: usize, bytes: &[Byte]) {
        let line = (row.block, offset / self.word * self.word);
        let height = self.line_height;
        let starts_line = self.line != Some(line);
        if starts_line {
            self.end_line();
            (self.line, self.top) = (Some(line), self.svg.y);
            self.lines.push((line, self.top + height / 2.0));
            self.svg.y += height;
        }
        let cell = self.width / self.word as f64;
        let top = self.top;
        let left = self.left + cell * (offset % self.word) as f64;
        let width = cell * bytes.len() as f64;
        self.frame([left, top, width, height], row);
        // In a large font, an offset does not fit inside its box.
        let font = Font { colour: MUTED, anchor: "start", ..self.font(9.0) };
        if self.zoom <= 1.0 {
            self.svg.text(left + 5.0, top + 12.0, &offset.to_string(), font);
        } else if starts_line {
            self.svg.text(
                self.left - 8.0,
                top + font.size,
                &line.1.to_string(),
                Font { anchor: "end", ..font },
            );
        }
        for (x, byte) in (0..).map(|position| left + cell * f64::from(position)).zip(bytes) {
            if x > left {
                self.svg.path(
                    format!("M{x} {top}v{}", height / 2.0),
                    "none",
                    role_style(row.role).hue,
                );
            }
            let colour = if byte.is_known { TEXT_COLOUR } else { MUTED };
            let font = Font { is_bold: byte.is_known, colour, ..self.font(14.0) };
            self.svg.text(x + cell / 2.0, top + 0.41 * height, &byte.digits, font);
        }
        let font = self.font(11.0);
        self.svg.text(
            left + width / 2.0,
            top + 0.85 * height,
            &caption(row, font.columns(width - 2.0)),
            font,
        );

        self.pointers.extend(row.points_to.map(|place| (top + height / 2.0, place)));
        if row.role == Role::State {
            self.state = (left, left + width);
        }
    }

    fn frame(&mut self, [x, y, width, height]: [f64; 4], row: &Row) {
        self.svg.rectangle([x, y, width, height], fill(row.role), MUTED, 1.0);
        if row.is_marked {
            self.svg.rectangle(
                [x + 1.5, y + 1.5, width - 3.0, height - 3.0],
                "none",
                TEXT_COLOUR,
                2.0 * self.zoom,
            );
            self.svg.text(x + width - 9.0 * self.zoom, y + 15.0 * self.zoom, "▸", self.font(12.0));
        }
    }

    /// Ends the line. If it has `state`, draws the bit-fields below it, most significant bit first.
    fn end_line(&mut self) {
        self.line = None;
        let mut fields = std::mem::take(&mut self.bit_fields);
        if fields.is_empty() {
            return;
        }
        // In a large font, the meanings of the values do not fit.
        let has_phrases = self.zoom <= 1.0;
        let (height, inset) = if has_phrases { (72.0, 24.0) } else { (self.line_height, 0.0) };
        fields.sort_by_key(|(bits, row)| (row.offset, bits.start));
        let left = self.left + inset;
        let right = self.left + self.width - inset;
        let top = self.svg.y + 18.0;
        let ((from, to), y) = (self.state, self.svg.y);
        self.svg.path(
            format!("M{from} {y}H{to}L{right} {top}H{left}Z"),
            "#faf1f6",
            role_style(Role::State).hue,
        );

        let wanted = |row: &Row| if has_phrases { row.label.len().max(16) } else { row.label.len() + 1 } as f64;
        let scale = (right - left) / fields.iter().map(|(_, row)| wanted(row)).sum::<f64>();
        let mut x = left;
        for (bits, row) in &fields {
            let width = wanted(row) * scale;
            let small = Font { size: 11.0, anchor: "middle", ..Font::SMALL };
            let middle = x + width / 2.0;
            self.frame([x, top, width, height], row);
            self.svg.text(
                middle,
                top + 0.41 * self.line_height,
                &bits.digits,
                Font { is_bold: true, ..self.font(14.0) },
            );
            self.svg.text(middle, top + 0.8 * self.line_height, &row.label, self.font(11.0));
            let lines = wrap(&row.phrase, small.columns(width - 12.0).max(1));
            for (y, line) in [50.0, 64.0].into_iter().zip(lines).filter(|_| has_phrases) {
                self.svg.text(middle, top + y, &line, small);
            }
            x += width;
        }
        self.svg.y = top + height + 14.0;
    }

    /// Draws the pointers' arrows, each in its own vertical lane. The lowest pointer has the
    /// innermost lane.
    fn arrows(&mut self) {
        for (lane, (from, place)) in (1..).zip(self.pointers.iter().rev()) {
            let Some((_, middle)) = self.lines.iter().find(|(line, _)| line == place) else {
                continue;
            };
            let x = self.left - 6.0 - 13.0 * f64::from(lane);
            let tip = self.left - 1.0;
            let to = middle + 10.0 * f64::from(lane - 2);
            self.svg.path(
                format!("M{} {from}H{x}V{to}H{tip}", self.left + 8.0),
                "none",
                TEXT_COLOUR,
            );
            self.svg.path(
                format!("M{} {from}a3 3 0 1 0 0 -0.1Z", self.left + 5.0),
                TEXT_COLOUR,
                TEXT_COLOUR,
            );
            self.svg.path(format!("M{tip} {to}l-8 -4v8Z"), TEXT_COLOUR, TEXT_COLOUR);
        }
    }
}

/// The most detailed caption of a row that fits in `columns`.
fn caption(row: &Row, columns: usize) -> String {
    let label = &row.label;
    let value = &row.value;
    let colon = if row.index.is_some() || row.points_to.is_some() { "" } else { ":" };
    let choices =
        [format!("{label}{colon} {}", row.phrase), format!("{label} {value}"), value.clone()];
    let is_good = |choice: &String| {
        choice.width() <= columns && (choice != value || row.index.is_some() && !value.is_empty())
    };
    let shortest = || {
        if row.role == Role::Terminator {
            "end".into()
        } else {
            crate::text::shorten(label.trim_start_matches("ob_"), columns)
        }
    };
    let best = choices
        .into_iter()
        .find(is_good)
        .or_else(|| (label.width() <= columns).then(|| label.clone()));
    best.map_or_else(shortest, |choice| choice.trim_end().into())
}
