//! A ladder of tests, with their branches to the right and the path of one call lit.

use super::{ALERT, FAINT, Font, INK, Svg, fill, look};
use crate::output::report::diagrams::{Ending, Flowchart, FlowchartNode};
use crate::output::report::rows::Role;

const UNLIT: &str = "#b9c0c8";

impl Svg {
    pub(super) fn chart(&mut self, chart: &Flowchart) {
        let (em, [left, right]) = (self.em, self.span);
        let code = Font { size: self.small().size, ..Font::CODE };
        let height = 1.4 * em;
        let gap = 0.95 * em;
        let spine = left + 1.2 * em;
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
        let rail = right.min(left + test_width + widest + 5.0 * em);

        let mut rail_top = None;
        for (position, node) in chart.nodes.iter().enumerate() {
            let previous = position.checked_sub(1).map(|it| &chart.nodes[it]);
            if position == chart.last_choice() + 1 {
                let y = self.y + 0.5 * gap;
                let is_lit = chart.chosen().is_some();
                self.wire(format!("M{rail} {}V{y}H{spine}v{gap}", rail_top.unwrap_or(y)), is_lit);
                self.y = y;
            } else {
                self.wire(format!("M{spine} {}v{gap}", self.y), node.is_reached);
            }
            if previous.is_some_and(|it| it.answer() == "no") {
                self.text(
                    spine + 0.5 * em,
                    self.y + 0.75 * gap,
                    "no",
                    Font { colour: INK, ..self.small() },
                );
            }
            self.y += gap;
            self.tip([spine, self.y], false, node.is_reached);
            let width = test_width.max(code.width(&node.code) + em);
            self.right = self.right.max(left + width);
            self.test(node, [left, self.y, width, height], code);
            let end = self.branch(node, left + width, height);
            if node.rejoins() {
                let middle = self.y + height / 2.0;
                self.wire(format!("M{end} {middle}H{rail}"), node.is_taken());
                if node.is_taken() || rail_top.is_none() {
                    self.wire(format!("M{rail} {}V{middle}", rail_top.unwrap_or(middle)), false);
                    rail_top = Some(middle);
                }
            }
            self.y += height;
        }
        self.y += 0.4 * em;
    }

    fn test(&mut self, node: &FlowchartNode, place: [f64; 4], code: Font) {
        let [x, y, _, height] = place;
        let (paper, stroke, colour) = match (node.is_here, node.is_reached) {
            (true, _) => (INK, INK, "#fff"),
            (false, true) => (fill(Role::Object), look(Role::Object).hue, INK),
            (false, false) => ("#fff", UNLIT, FAINT),
        };
        self.rectangle(place, paper, stroke, self.em / 14.0);
        let font = Font { colour, is_bold: node.is_reached, ..code };
        self.text(x + 0.5 * self.em, y + height / 2.0 + 0.35 * code.size, &node.code, font);
    }

    /// The arrow from a test, and what it leads to. Returns where that ends.
    fn branch(&mut self, node: &FlowchartNode, from: f64, height: f64) -> f64 {
        let Some(branch) = &node.branch else { return from };
        let em = self.em;
        let middle = self.y + height / 2.0;
        let x = from + 3.0 * em;
        self.wire(format!("M{from} {middle}H{x}"), branch.is_taken);
        self.tip([x, middle], true, branch.is_taken);
        if node.code != "else" {
            let colour = if branch.is_taken { INK } else { FAINT };
            self.text(from + 0.4 * em, middle - 0.35 * em, "yes", Font { colour, ..self.small() });
        }
        let (paper, stroke, colour) = match (branch.is_taken, branch.ending) {
            (false, _) => ("#fff", UNLIT, FAINT),
            (true, Ending::Raises) => (fill(Role::Terminator), ALERT, INK),
            (true, _) => (fill(Role::Data), look(Role::Data).hue, INK),
        };
        let font = Font { colour, is_bold: branch.is_taken, ..self.small() };
        let width = font.width(&branch.text) + em;
        self.right = self.right.max(x + width + if node.rejoins() { em } else { 0.0 });
        self.rectangle([x, self.y, width, height], paper, stroke, em / 14.0);
        self.text(x + 0.5 * em, middle + 0.35 * font.size, &branch.text, font);
        x + width
    }

    fn wire(&mut self, outline: String, is_lit: bool) {
        let (stroke, weight) =
            if is_lit { (look(Role::Object).hue, self.em / 6.0) } else { (UNLIT, self.em / 14.0) };
        self.shapes.push(maud::html! { path d=(outline) fill="none" stroke=(stroke) stroke-width=((weight * 10.0).round() / 10.0) {} });
    }

    /// The head of an arrow that points right, or else down.
    fn tip(&mut self, [x, y]: [f64; 2], points_right: bool, is_lit: bool) {
        let length = (0.4 * self.em).round();
        let half = (0.25 * self.em).round();
        let outline = if points_right {
            format!("M{x} {y}l-{length} -{half}v{}Z", 2.0 * half)
        } else {
            format!("M{x} {y}l-{half} -{length}h{}Z", 2.0 * half)
        };
        let colour = if is_lit { look(Role::Object).hue } else { UNLIT };
        self.path(outline, colour, colour);
    }
}
