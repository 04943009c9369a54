//! The map as a grid of bytes, with one machine word per line.

use super::{Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::cpython::memory::BlockName;
use crate::output::report::rows::{Bits, Byte, Cells, Role, Row};

/// A memory block, and an offset in it.
type BlockOffset = (BlockName, usize);

/// The width to the left of the grid, for the arrows.
const ARROW_SPACE: f64 = 48.0;

struct Grid<'a> {
    svg: &'a mut Svg,
    /// The number of bytes on a line.
    line_size: usize,
    /// Lengths are written for a 14 px font, and multiplied by this factor.
    zoom: f64,
    /// In a large font, the offsets are beside the lines, and the bit-fields have no descriptions.
    is_large: bool,
    left: f64,
    width: f64,
    line_height: f64,
    /// The offset of the current line's first byte, and the y of the line's top edge.
    line: Option<BlockOffset>,
    top: f64,
    /// The left and right edges of `state`, and its bit-fields, which are drawn when its line ends.
    state: (f64, f64),
    bit_fields: Vec<(Bits, Row)>,
    /// The first offset and the top edge of each line.
    lines: Vec<(BlockOffset, f64)>,
    /// The top edge of each pointer's line, and the offset that it points to.
    pointers: Vec<(f64, BlockOffset)>,
}

pub fn draw(svg: &mut Svg, rows: impl IntoIterator<Item = Row>, line_size: usize) {
    let zoom = svg.em / 14.0;
    let is_large = zoom > 1.0;
    let left = svg.x_range[0] + ARROW_SPACE.max(2.2 * svg.min_font_size);
    let line_height = match (is_large, svg.is_dense) {
        (false, _) => 44.0,
        (true, false) => 2.7 * svg.em,
        (true, true) => 2.35 * svg.em,
    };
    svg.y += 10.0;
    let mut grid = Grid {
        line_size,
        zoom,
        is_large,
        left,
        width: svg.x_range[1] - left,
        line_height,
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
    // In a large font, the offsets are drawn where the arrows would be. The caption of a pointer
    // still names the block that it points to.
    if !is_large {
        grid.arrows();
    }
    svg.y += 10.0;
}

impl Grid<'_> {
    fn font(&self, size: f64) -> Font {
        let size = (size * self.zoom).round().max(self.svg.min_font_size);
        Font { size, ..Font::CODE }
    }

    fn add(&mut self, row: Row) {
        let text_line =
            if self.svg.is_dense { 1.45 * self.svg.em } else { 12.0 + 16.0 * self.zoom };
        if let Some(heading) = &row.heading {
            self.end_line();
            let starts_block = row.offset == 0 && row.block != BlockName::Object;
            self.svg.y += text_line + if starts_block && !self.svg.is_dense { 16.0 } else { 0.0 };
            let font = self.font(12.0).bold();
            let full = heading.text();
            let text = if font.width(&full) <= self.width { &full } else { &heading.name };
            let baseline = self.svg.y - 3.0 - 0.25 * font.size;
            self.svg.text(self.left, baseline, &font.truncate(text, self.width), font);
        }
        match &row.cells {
            Cells::Bits(bits) => self.bit_fields.push((bits.clone(), row)),
            Cells::Folded => {
                self.end_line();
                let font = Font { colour: MUTED, ..self.font(12.0) }.centred();
                let text = font.truncate(&format!("⋮  {}", row.phrase), self.width);
                let baseline = font.baseline(self.svg.y + text_line / 2.0);
                self.svg.text(self.left + self.width / 2.0, baseline, &text, font);
                self.svg.y += text_line;
            }
            Cells::Bytes(bytes) => {
                let mut offset = row.offset;
                let mut rest = &bytes[..];
                while !rest.is_empty() {
                    let space = self.line_size - offset % self.line_size;
                    let (on_this_line, after) = rest.split_at(rest.len().min(space));
                    self.field(&row, offset, on_this_line);
                    (offset, rest) = (offset + on_this_line.len(), after);
                }
            }
        }
    }

    /// A box for those bytes of a row that fall on one line.
    fn field(&mut self, row: &Row, offset: usize, bytes: &[Byte]) {
        let line = (row.block, offset / self.line_size * self.line_size);
        if self.line != Some(line) {
            self.start_line(line);
        }
        let (top, height) = (self.top, self.line_height);
        let cell = self.width / self.line_size as f64;
        let left = self.left + cell * (offset % self.line_size) as f64;
        let width = cell * bytes.len() as f64;
        self.row_box([left, top, width, height], row);
        if !self.is_large {
            let font = Font { colour: MUTED, ..self.font(9.0) };
            self.svg.text(left + 5.0, top + 12.0, &offset.to_string(), font);
        }
        let caption_font = self.font(11.0).centred();
        let caption_baseline = top + height - 0.2 * self.svg.em - 0.2 * caption_font.size;
        for (index, byte) in bytes.iter().enumerate() {
            let x = left + cell * index as f64;
            if index > 0 {
                let divider =
                    format!("M{x:.1} {top:.1}V{:.1}", caption_baseline - 1.1 * caption_font.size);
                self.svg.path(divider, "none", role_style(row.role).hue);
            }
            let colour = if byte.is_known { TEXT_COLOUR } else { MUTED };
            let font = Font { is_bold: byte.is_known, colour, ..self.font(14.0) }.centred();
            self.svg.text(x + cell / 2.0, top + 0.43 * height, &byte.digits, font);
        }
        // A smaller font is better than a shortened name.
        let smallest = Font { size: self.svg.min_font_size, ..caption_font };
        let needs_smallest = self.is_large && caption_font.width(&row.label) > width - 4.0;
        let caption_font = if needs_smallest { smallest } else { caption_font };
        let caption = caption(row, caption_font, width - 4.0);
        self.svg.text(left + width / 2.0, caption_baseline, &caption, caption_font);

        self.pointers.extend(row.points_to.map(|destination| (top, destination)));
        if row.role == Role::State {
            self.state = (left, left + width);
        }
    }

    fn start_line(&mut self, line: BlockOffset) {
        self.end_line();
        (self.line, self.top) = (Some(line), self.svg.y);
        self.lines.push((line, self.top));
        self.svg.y += self.line_height;
        if self.is_large {
            // An offset that is too wide for the margin is left out.
            let font = Font { size: self.svg.min_font_size, ..Font::SMALL }.right_aligned();
            let offset = line.1.to_string();
            if font.width(&offset) + 8.0 <= self.left - self.svg.x_range[0] {
                self.svg.text(self.left - 8.0, self.top + font.size, &offset, font);
            }
        }
    }

    /// The box of a row. A marked row has a thick outline and a triangle in its corner.
    fn row_box(&mut self, [x, y, width, height]: [f64; 4], row: &Row) {
        self.svg.rectangle([x, y, width, height], fill(row.role), MUTED, 1.0);
        if row.is_marked {
            let outline = [x + 1.0, y + 1.0, width - 2.0, height - 2.0];
            self.svg.rectangle(outline, "none", TEXT_COLOUR, 2.0 * self.zoom.min(1.5));
            let side = 6.0 * self.zoom.min(2.0);
            let (left, top) = (x + width - 6.0 - side, y + 6.0);
            let triangle = format!("M{left:.1} {top:.1}v{side:.1}l{side:.1} -{:.1}Z", side / 2.0);
            self.svg.path(triangle, TEXT_COLOUR, "none");
        }
    }

    /// Ends the line. If it has `state`, draws the bit-fields below it, most significant bit first.
    fn end_line(&mut self) {
        self.line = None;
        let mut fields = std::mem::take(&mut self.bit_fields);
        if fields.is_empty() {
            return;
        }
        fields.sort_by_key(|(bits, row)| (row.offset, bits.start));
        let inset = if self.is_large { 0.0 } else { 24.0 };
        let (left, right) = (self.left + inset, self.left + self.width - inset);
        let gap = if self.svg.is_dense { 8.0 } else { 18.0 };
        let top = self.svg.y + gap;
        let ((from, to), y) = (self.state, self.svg.y);
        self.svg.path(
            format!("M{from:.1} {y:.1}H{to:.1}L{right:.1} {top:.1}H{left:.1}Z"),
            "#faf1f6",
            role_style(Role::State).hue,
        );

        let boxes = self.bit_field_boxes(&fields, right - left);
        let label_font = self.font(11.0).centred();
        let description_font = Font { size: 11.0, ..Font::SMALL }.centred();
        let text_height = |it: &BitFieldBox| {
            1.15 * label_font.size * (it.label.len() - 1) as f64
                + 14.0 * it.description.len() as f64
        };
        let height = self.line_height + boxes.iter().map(text_height).fold(0.0, f64::max);
        let mut x = left;
        for ((bits, row), it) in fields.iter().zip(boxes) {
            let middle = x + it.width / 2.0;
            self.row_box([x, top, it.width, height], row);
            let digits_font = self.font(14.0).bold().centred();
            self.svg.text(middle, top + 0.43 * self.line_height, &bits.digits, digits_font);
            let mut baseline = top + 0.84 * self.line_height;
            for line in &it.label {
                self.svg.text(middle, baseline, line, label_font);
                baseline += 1.15 * label_font.size;
            }
            for line in &it.description {
                self.svg.text(middle, baseline + 2.0, line, description_font);
                baseline += 14.0;
            }
            x += it.width;
        }
        self.svg.right = self.svg.right.max(x);
        self.svg.y = top + height + 0.75 * gap;
    }

    /// Gives each bit-field the width that its text needs, and an equal share of what is left. Long
    /// names are wrapped if that is necessary.
    fn bit_field_boxes(&self, fields: &[(Bits, Row)], width: f64) -> Vec<BitFieldBox> {
        let font = self.font(11.0);
        let boxes_for = |label_width: f64| -> Vec<BitFieldBox> {
            let min_box = |(bits, row): &(Bits, Row)| {
                let label = font.wrap_label(&row.label, label_width);
                // The digits leave space on both sides for the triangle of a marked row.
                let digits = self.font(14.0).width(&bits.digits) + 2.0 * font.advance();
                let width = font.widest(&label).max(digits) + 0.7 * font.advance();
                BitFieldBox { width, label, description: Vec::new() }
            };
            fields.iter().map(min_box).collect()
        };
        let total = |boxes: &[BitFieldBox]| boxes.iter().map(|it| it.width).sum::<f64>();
        let mut boxes = boxes_for(f64::INFINITY);
        if total(&boxes) > width {
            boxes = boxes_for(0.0);
        }
        let share = (width - total(&boxes)).max(0.0) / boxes.len() as f64;
        for (it, (_, row)) in boxes.iter_mut().zip(fields) {
            it.width += share;
            if !self.is_large {
                it.description =
                    Font { size: 11.0, ..Font::SMALL }.wrap(&row.phrase, it.width - 10.0);
            }
        }
        boxes
    }

    /// Draws the pointers' arrows, each in its own vertical lane. The lowest pointer has the
    /// innermost lane.
    fn arrows(&mut self) {
        for (lane, (pointer_top, destination)) in (1..).zip(self.pointers.iter().rev()) {
            let Some((_, line_top)) = self.lines.iter().find(|(line, _)| line == destination)
            else {
                continue;
            };
            let x = self.left - 6.0 - 13.0 * f64::from(lane);
            let tip = self.left - 1.0;
            let from = pointer_top + self.line_height / 2.0;
            let to = line_top + self.line_height / 2.0 + 10.0 * f64::from(lane - 2);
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

/// The width of a bit-field's box, and the lines of its text.
struct BitFieldBox {
    width: f64,
    label: Vec<String>,
    description: Vec<String>,
}

/// The most detailed caption of a row that fits in `width`.
fn caption(row: &Row, font: Font, width: f64) -> String {
    let Row { label, value, phrase, .. } = row;
    let colon = if row.index.is_some() || row.points_to.is_some() { "" } else { ":" };
    let short_label =
        if row.role == Role::Terminator { "end" } else { label.trim_start_matches("ob_") };
    let mut choices = vec![format!("{label}{colon} {phrase}"), format!("{label} {value}")];
    if row.index.is_some() && !value.is_empty() {
        choices.push(value.clone());
    }
    choices.push(label.clone());
    let mut choices = choices.iter().map(|choice| choice.trim_end());
    let fitting = choices.find(|choice| font.width(choice) <= width);
    fitting.map_or_else(|| font.truncate(short_label, width), String::from)
}
