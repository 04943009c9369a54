//! The map as a grid of bytes, one machine word to a line.

use unicode_width::UnicodeWidthStr;

use super::{FAINT, Font, INK, MARGIN, Svg, WIDTH, fill, look, wrap};
use crate::memory::BlockName;
use crate::report::Map;
use crate::report::rows::{Bits, Byte, Cells, Role, Row};

/// The arrows run down the space to the left of this.
const LEFT: f64 = MARGIN + 48.0;
const SPAN: f64 = WIDTH - MARGIN - LEFT;
const LINE: f64 = 44.0;
const CENTRED: Font = Font { anchor: "middle", ..Font::CODE };

type Place = (BlockName, usize);

struct Grid<'a> {
    svg: &'a mut Svg,
    word: usize,
    /// The word that the line at `top` shows, and where that line is.
    line: Option<Place>,
    top: f64,
    /// The sides of `state`, and its bit-fields, which wait for the end of its line.
    state: (f64, f64),
    bit_fields: Vec<(Bits, Row)>,
    /// How far down each line lies, and each pointer with where it leads.
    lines: Vec<(Place, f64)>,
    pointers: Vec<(f64, Place)>,
}

pub fn draw(svg: &mut Svg, map: Map) {
    svg.y += 10.0;
    let (bit_fields, lines, pointers) = Default::default();
    let mut grid = Grid {
        svg,
        word: map.word,
        line: None,
        top: 0.0,
        state: (LEFT, LEFT),
        bit_fields,
        lines,
        pointers,
    };
    for row in map.rows {
        grid.add(row);
    }
    grid.end_line();
    grid.arrows();
    svg.y += 10.0;
}

impl Grid<'_> {
    fn add(&mut self, row: Row) {
        if let Some(heading) = &row.heading {
            self.end_line();
            let starts_block = row.offset == 0 && row.block != BlockName::Object;
            self.svg.y += if starts_block { 44.0 } else { 28.0 };
            self.svg.text(LEFT, self.svg.y - 7.0, heading, Font { is_bold: true, ..Font::CODE });
        }
        match &row.cells {
            Cells::Bits(bits) => self.bit_fields.push((bits.clone(), row)),
            Cells::Folded => {
                self.end_line();
                self.svg.y += 28.0;
                let words = format!("⋮  {}", row.phrase);
                self.svg.text(
                    LEFT + SPAN / 2.0,
                    self.svg.y - 10.0,
                    &words,
                    Font { colour: FAINT, ..CENTRED },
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
        if self.line != Some(line) {
            self.end_line();
            (self.line, self.top) = (Some(line), self.svg.y);
            self.lines.push((line, self.top + LINE / 2.0));
            self.svg.y += LINE;
        }
        let (cell, top) = (SPAN / self.word as f64, self.top);
        let (left, width) = (LEFT + cell * (offset % self.word) as f64, cell * bytes.len() as f64);
        self.frame([left, top, width, LINE], row);
        self.svg.text(
            left + 5.0,
            top + 12.0,
            &offset.to_string(),
            Font { size: 9.0, colour: FAINT, ..Font::CODE },
        );
        for (x, byte) in (0..).map(|position| left + cell * f64::from(position)).zip(bytes) {
            if x > left {
                self.svg.path(format!("M{x} {top}v22"), "none", look(row.role).hue);
            }
            let is_known = byte.is_known;
            let font = Font {
                size: 14.0,
                is_bold: is_known,
                colour: if is_known { INK } else { FAINT },
                ..CENTRED
            };
            self.svg.text(x + cell / 2.0, top + 18.0, &byte.digits, font);
        }
        let font = Font { size: 11.0, ..CENTRED };
        self.svg.text(
            left + width / 2.0,
            top + 37.0,
            &caption(row, font.columns(width - 2.0)),
            font,
        );

        self.pointers.extend(row.leads_to.map(|place| (top + LINE / 2.0, place)));
        if row.role == Role::State {
            self.state = (left, left + width);
        }
    }

    fn frame(&mut self, [x, y, width, height]: [f64; 4], row: &Row) {
        self.svg.rectangle([x, y, width, height], fill(row.role), FAINT, 1.0);
        if row.is_marked {
            self.svg.rectangle([x + 1.5, y + 1.5, width - 3.0, height - 3.0], "none", INK, 2.0);
            self.svg.text(x + width - 13.0, y + 15.0, "▸", Font::CODE);
        }
    }

    /// Closes the line, and opens `state` below it into its bits, top bit first.
    fn end_line(&mut self) {
        const HEIGHT: f64 = 72.0;
        self.line = None;
        let mut fields = std::mem::take(&mut self.bit_fields);
        if fields.is_empty() {
            return;
        }
        fields.sort_by_key(|(bits, row)| (row.offset, bits.start));
        let (left, right, top) = (LEFT + 24.0, LEFT + SPAN - 24.0, self.svg.y + 18.0);
        let ((from, to), y) = (self.state, self.svg.y);
        self.svg.path(
            format!("M{from} {y}H{to}L{right} {top}H{left}Z"),
            "#faf1f6",
            look(Role::State).hue,
        );

        let wanted = |row: &Row| row.label.len().max(16) as f64;
        let scale = (right - left) / fields.iter().map(|(_, row)| wanted(row)).sum::<f64>();
        let mut x = left;
        for (bits, row) in &fields {
            let (width, small) =
                (wanted(row) * scale, Font { size: 11.0, anchor: "middle", ..Font::SMALL });
            let middle = x + width / 2.0;
            self.frame([x, top, width, HEIGHT], row);
            self.svg.text(
                middle,
                top + 18.0,
                &bits.digits,
                Font { size: 14.0, is_bold: true, ..CENTRED },
            );
            self.svg.text(middle, top + 35.0, &row.label, Font { size: 11.0, ..CENTRED });
            for (y, line) in
                [50.0, 64.0].into_iter().zip(wrap(&row.phrase, small.columns(width - 12.0)))
            {
                self.svg.text(middle, top + y, &line, small);
            }
            x += width;
        }
        self.svg.y = top + HEIGHT + 14.0;
    }

    /// Each arrow has a lane of its own, the lowest pointer's innermost.
    fn arrows(&mut self) {
        for (lane, (from, place)) in (1..).zip(self.pointers.iter().rev()) {
            let Some((_, middle)) = self.lines.iter().find(|(line, _)| line == place) else {
                continue;
            };
            let (x, tip, to) = (
                LEFT - 6.0 - 13.0 * f64::from(lane),
                LEFT - 1.0,
                middle + 10.0 * f64::from(lane - 2),
            );
            self.svg.path(format!("M{} {from}H{x}V{to}H{tip}", LEFT + 8.0), "none", INK);
            self.svg.path(format!("M{} {from}a3 3 0 1 0 0 -0.1Z", LEFT + 5.0), INK, INK);
            self.svg.path(format!("M{tip} {to}l-8 -4v8Z"), INK, INK);
        }
    }
}

/// The most that can be said of a row in so many columns.
fn caption(row: &Row, columns: usize) -> String {
    let (label, value) = (&row.label, &row.value);
    let colon = if row.index.is_some() || row.leads_to.is_some() { "" } else { ":" };
    let choices =
        [format!("{label}{colon} {}", row.phrase), format!("{label} {value}"), value.clone()];
    let is_good = |choice: &String| {
        choice.width() <= columns && (choice != value || row.index.is_some() && !value.is_empty())
    };
    choices.into_iter().find(is_good).map_or(label.clone(), |choice| choice.trim_end().into())
}
