//! A flowchart, with the branches on the right and the path of one call highlighted.

use super::{ALERT, Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{Ending, Flowchart, FlowchartNode};
use crate::output::report::rows::Role;

const INACTIVE: &str = "#b9c0c8";

impl Svg {
    pub(super) fn flowchart(&mut self, chart: &Flowchart) {
        let (em, [left, right]) = (self.em, self.span);
        let code = Font { size: self.small().size, ..Font::CODE };
        let height = 1.4 * em;
        let gap = 0.95 * em;
        let main_line = left + 1.2 * em;
        self.paragraph(&chart.call, 0.0, Font { size: em, is_bold: true, ..Font::CODE });
        self.y += 0.35 * em;
        let tests = chart.nodes.iter().filter(|node| node.rejoins());
        let test_width =
            tests.map(|node| code.width(&node.code)).fold(21.0 * code.advance(), f64::max) + em;

        let choices =
            chart.nodes.iter().filter(|node| node.rejoins()).flat_map(|node| &node.branch);
        let widest = choices
            .map(|it| Font { is_bold: it.is_taken, ..self.small() }.width(&it.text))
            .fold(0.0, f64::max);
        let merge_line = right.min(left + test_width + widest + 5.0 * em);

        let mut merge_line_top = None;
        for (position, node) in chart.nodes.iter().enumerate() {
            let previous = position.checked_sub(1).map(|it| &chart.nodes[it]);
            if position == chart.last_choice() + 1 {
                let y = self.y + 0.5 * gap;
                let is_active = chart.chosen().is_some();
                self.connector(
                    format!("M{merge_line} {}V{y}H{main_line}v{gap}", merge_line_top.unwrap_or(y)),
                    is_active,
                );
                self.y = y;
            } else {
                self.connector(format!("M{main_line} {}v{gap}", self.y), node.is_reached);
            }
            if previous.is_some_and(FlowchartNode::is_false) {
                self.text(
                    main_line + 0.5 * em,
                    self.y + 0.75 * gap,
                    "no",
                    Font { colour: TEXT_COLOUR, ..self.small() },
                );
            }
            self.y += gap;
            self.arrowhead([main_line, self.y], false, node.is_reached);
            let width = test_width.max(code.width(&node.code) + em);
            self.right = self.right.max(left + width);
            self.test(node, [left, self.y, width, height], code);
            let end = self.branch(node, left + width, height);
            if node.rejoins() {
                let middle = self.y + height / 2.0;
                self.connector(format!("M{end} {middle}H{merge_line}"), node.is_taken());
                if node.is_taken() || merge_line_top.is_none() {
                    self.connector(
                        format!("M{merge_line} {}V{middle}", merge_line_top.unwrap_or(middle)),
                        false,
                    );
                    merge_line_top = Some(middle);
                }
            }
            self.y += height;
        }
        self.y += 0.4 * em;
    }

    fn test(&mut self, node: &FlowchartNode, place: [f64; 4], code: Font) {
        let [x, y, _, height] = place;
        let (background, stroke, colour) = match (node.is_here, node.is_reached) {
            (true, _) => (TEXT_COLOUR, TEXT_COLOUR, "#fff"),
            (false, true) => (fill(Role::Object), role_style(Role::Object).hue, TEXT_COLOUR),
            (false, false) => ("#fff", INACTIVE, MUTED),
        };
        self.rectangle(place, background, stroke, self.em / 14.0);
        let font = Font { colour, is_bold: node.is_reached, ..code };
        self.text(x + 0.5 * self.em, y + height / 2.0 + 0.35 * code.size, &node.code, font);
    }

    /// Draws the arrow from a test and the box of its branch. Returns the x of the box's right
    /// edge.
    fn branch(&mut self, node: &FlowchartNode, from: f64, height: f64) -> f64 {
        let Some(branch) = &node.branch else { return from };
        let em = self.em;
        let middle = self.y + height / 2.0;
        let x = from + 3.0 * em;
        self.connector(format!("M{from} {middle}H{x}"), branch.is_taken);
        self.arrowhead([x, middle], true, branch.is_taken);
        if !branch.is_else {
            let colour = if branch.is_taken { TEXT_COLOUR } else { MUTED };
            self.text(from + 0.4 * em, middle - 0.35 * em, "yes", Font { colour, ..self.small() });
        }
        let (background, stroke, colour) = match (branch.is_taken, branch.ending) {
            (false, _) => ("#fff", INACTIVE, MUTED),
            (true, Ending::Raises) => (fill(Role::Terminator), ALERT, TEXT_COLOUR),
            (true, _) => (fill(Role::Data), role_style(Role::Data).hue, TEXT_COLOUR),
        };
        let font = Font { colour, is_bold: branch.is_taken, ..self.small() };
        let width = font.width(&branch.text) + em;
        self.right = self.right.max(x + width + if node.rejoins() { em } else { 0.0 });
        self.rectangle([x, self.y, width, height], background, stroke, em / 14.0);
        self.text(x + 0.5 * em, middle + 0.35 * font.size, &branch.text, font);
        x + width
    }

    fn connector(&mut self, outline: String, is_active: bool) {
        let (stroke, weight) = if is_active {
            (role_style(Role::Object).hue, self.em / 6.0)
        } else {
            (INACTIVE, self.em / 14.0)
        };
        self.shapes.push(maud::html! { path d=(outline) fill="none" stroke=(stroke) stroke-width=((weight * 10.0).round() / 10.0) {} });
    }

    /// The head of an arrow that points right, or else down.
    fn arrowhead(&mut self, [x, y]: [f64; 2], points_right: bool, is_active: bool) {
        let length = (0.4 * self.em).round();
        let half = (0.25 * self.em).round();
        let outline = if points_right {
            format!("M{x} {y}l-{length} -{half}v{}Z", 2.0 * half)
        } else {
            format!("M{x} {y}l-{half} -{length}h{}Z", 2.0 * half)
        };
        let colour = if is_active { role_style(Role::Object).hue } else { INACTIVE };
        self.path(outline, colour, colour);
    }
}
