//! A flowchart, with the branches on the right and the path of one call highlighted.

use super::{ALERT, Font, MUTED, Svg, TEXT_COLOUR, fill, role_style};
use crate::output::report::diagrams::{Branch, Ending, Flowchart, FlowchartNode};
use crate::output::report::rows::Role;

/// In multiples of the font size.
const LINE_HEIGHT: f64 = 1.15;
const INACTIVE_LINE: &str = "#8b95a1";
const INACTIVE_FILL: &str = "#f6f8fa";

/// The positions that all nodes share.
#[derive(Clone, Copy)]
struct Geometry {
    font_size: f64,
    /// The x of the line that leads from each node to the next.
    main_line: f64,
    /// The right edge of the tests, the edges of their branches, and the x of the line into which
    /// the branches merge.
    test_right: f64,
    branch_left: f64,
    branch_right: f64,
    merge_line: f64,
}

enum Direction {
    Right,
    Down,
}

impl Svg {
    pub(super) fn flowchart(&mut self, chart: &Flowchart) {
        let geometry = self.flowchart_geometry(chart);
        let Geometry { font_size, main_line, merge_line, .. } = geometry;
        let gap = (0.85 * self.em).max(0.95 * self.small().size + 2.0);
        self.y += 0.2 * self.em;
        self.paragraph(&chart.call, 0.0, Font { size: self.em, ..Font::CODE }.bold());
        self.y += 0.35 * self.em;
        self.right = self.right.max(merge_line);

        let mut merge_line_top = None;
        for (position, node) in chart.nodes.iter().enumerate() {
            if position == chart.last_choice() + 1 {
                self.y += 0.5 * gap;
                let (top, y) = (merge_line_top.unwrap_or(self.y), self.y);
                let line = format!("M{merge_line:.1} {top:.1}V{y:.1}H{main_line:.1}v{gap:.1}");
                self.connector(line, chart.chosen().is_some());
            } else {
                self.connector(format!("M{main_line:.1} {:.1}v{gap:.1}", self.y), node.is_reached);
            }
            if position > 0 && chart.nodes[position - 1].is_false() {
                let font = Font { colour: TEXT_COLOUR, ..self.small() };
                self.text(
                    main_line + 0.6 * self.em,
                    self.y + gap / 2.0 + 0.27 * font.size,
                    "no",
                    font,
                );
            }
            self.y += gap;
            self.arrowhead([main_line, self.y], Direction::Down, node.is_reached);
            let lines = node.branch.as_ref().map_or(1, |it| self.branch_lines(it, geometry).len());
            let node_height = font_size * (0.3 + LINE_HEIGHT * lines as f64);
            self.node(node, geometry, node_height);
            if let Some(branch) = &node.branch {
                self.branch(branch, geometry, node_height);
            }
            if node.rejoins() {
                let middle = self.y + node_height / 2.0;
                let line = format!("M{:.1} {middle:.1}H{merge_line:.1}", geometry.branch_right);
                self.connector(line, node.is_taken());
                if node.is_taken() || merge_line_top.is_none() {
                    let top = merge_line_top.replace(middle).unwrap_or(middle);
                    self.connector(format!("M{merge_line:.1} {top:.1}V{middle:.1}"), false);
                }
            }
            self.y += node_height;
        }
        self.y += 0.4 * self.em;
    }

    /// Uses the font of the body text if the tests then take little more than half the width.
    fn flowchart_geometry(&self, chart: &Flowchart) -> Geometry {
        let (em, [left, right]) = (self.em, self.x_range);
        let test_width = |size: f64| {
            let tests = chart.nodes.iter().filter(|node| node.branch.is_some());
            Font { size, ..Font::CODE }.widest(tests.map(|node| &node.code)) + em
        };
        let font_size =
            if test_width(em) <= 0.56 * (right - left) { em } else { self.small().size };
        let test_right = left + test_width(font_size);
        let branch_left = test_right + 3.0 * em;
        let branches = chart.nodes.iter().flat_map(|node| &node.branch);
        let widest = Font { size: font_size, ..Font::BOLD }.widest(branches.map(|it| &it.text));
        let branch_width = (widest + em).min(right - em - branch_left).max(15.0 * font_size);
        let branch_right = branch_left + branch_width;
        Geometry {
            font_size,
            main_line: left + 1.2 * em,
            test_right,
            branch_left,
            branch_right,
            merge_line: branch_right + em,
        }
    }

    fn node(&mut self, node: &FlowchartNode, geometry: Geometry, height: f64) {
        let font = Font { size: geometry.font_size, ..Font::CODE };
        let left = self.x_range[0];
        let right = geometry.test_right.max(left + font.width(&node.code) + self.em);
        let (background, stroke, colour) = match (node.is_current, node.is_reached) {
            (true, _) => (TEXT_COLOUR, TEXT_COLOUR, "#fff"),
            (false, true) => (fill(Role::Object), role_style(Role::Object).hue, TEXT_COLOUR),
            (false, false) => (INACTIVE_FILL, INACTIVE_LINE, MUTED),
        };
        self.rectangle([left, self.y, right - left, height], background, stroke, self.em / 14.0);
        let font = Font { colour, is_bold: node.is_reached, ..font };
        self.text(left + 0.5 * self.em, font.baseline(self.y + height / 2.0), &node.code, font);
        self.right = self.right.max(right);
    }

    /// Draws the arrow from a test, and the box of its branch.
    fn branch(&mut self, branch: &Branch, geometry: Geometry, node_height: f64) {
        let Geometry { test_right, branch_left, branch_right, .. } = geometry;
        let em = self.em;
        let middle = self.y + node_height / 2.0;
        self.connector(format!("M{test_right:.1} {middle:.1}H{branch_left:.1}"), branch.is_taken);
        self.arrowhead([branch_left, middle], Direction::Right, branch.is_taken);
        let (background, stroke, colour) = match (branch.is_taken, branch.ending) {
            (false, _) => (INACTIVE_FILL, INACTIVE_LINE, MUTED),
            (true, Ending::Raises) => (fill(Role::Terminator), ALERT, TEXT_COLOUR),
            (true, _) => (fill(Role::Data), role_style(Role::Data).hue, TEXT_COLOUR),
        };
        if !branch.is_else {
            let font = Font { colour, ..self.small() };
            self.text(test_right + 0.5 * em, middle - 0.4 * em, "yes", font);
        }
        let rect = [branch_left, self.y, branch_right - branch_left, node_height];
        self.rectangle(rect, background, stroke, em / 14.0);
        let font =
            Font { size: geometry.font_size, colour, is_bold: branch.is_taken, ..Font::BODY };
        for (index, line) in self.branch_lines(branch, geometry).iter().enumerate() {
            let middle = self.y + font.size * (0.15 + LINE_HEIGHT * (index as f64 + 0.5));
            self.text(branch_left + 0.5 * em, font.baseline(middle), line, font);
        }
    }

    fn branch_lines(&self, branch: &Branch, geometry: Geometry) -> Vec<String> {
        let width = geometry.branch_right - geometry.branch_left - 0.9 * self.em;
        Font { size: geometry.font_size, ..Font::BOLD }.wrap(&branch.text, width)
    }

    fn connector(&mut self, outline: String, is_active: bool) {
        let (stroke, weight) = if is_active {
            (role_style(Role::Object).hue, self.em / 6.0)
        } else {
            (INACTIVE_LINE, self.em / 14.0)
        };
        self.shapes.push(maud::html! {
            path d=(outline) fill="none" stroke=(stroke) stroke-width=(super::rounded(weight)) {}
        });
    }

    fn arrowhead(&mut self, [x, y]: [f64; 2], direction: Direction, is_active: bool) {
        let length = (0.4 * self.em).round();
        let half = (0.25 * self.em).round();
        let outline = match direction {
            Direction::Right => format!("M{x:.1} {y:.1}l-{length} -{half}v{}Z", 2.0 * half),
            Direction::Down => format!("M{x:.1} {y:.1}l-{half} -{length}h{}Z", 2.0 * half),
        };
        let colour = if is_active { role_style(Role::Object).hue } else { INACTIVE_LINE };
        self.path(outline, colour, colour);
    }
}
