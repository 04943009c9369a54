//! Scale diagrams, nested structs, flowcharts and block grids, drawn in characters.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::bidi::with_ltr_mark;
use super::terminal::wrap;
use super::theme::role_style;
use crate::output::report::diagrams::{
    BlockGrid, Ending, Flowchart, FlowchartNode, GridCell, Member, NestedStructs, ScaleBar,
    ScaleDiagram, Segment, Unit,
};
use crate::output::report::rows::Role;
use crate::text::shorten;
use crate::text::words::{commas, count};

/// No diagram is drawn wider than this.
const MAX_WIDTH: usize = 100;
/// A label that would be truncated to fewer columns is replaced with a pattern.
const MIN_LABEL_WIDTH: usize = 6;

impl Terminal {
    pub(super) fn scale_diagram(self, diagram: &ScaleDiagram) -> Vec<String> {
        if !diagram.sequence.is_empty() {
            return self.sequence(diagram);
        }
        // A part of one byte is drawn a little too wide, so some columns are kept in reserve.
        let available = self.columns.min(MAX_WIDTH).saturating_sub(5).max(1);
        let scale = (available as f64 / diagram.longest() as f64).min(10.0);
        let scale = if scale > 3.0 { scale.floor() } else { scale };
        let rows = diagram.rows.iter().map(|row| self.scale_bar(diagram, row, scale));
        rows.collect::<Vec<_>>().join(&String::new())
    }

    fn scale_bar(self, diagram: &ScaleDiagram, row: &ScaleBar, scale: f64) -> Vec<String> {
        let mut widths = Vec::new();
        let mut size = 0;
        let mut edge = 0;
        for segment in &row.segments {
            size += segment.drawn;
            let next = ((size as f64 * scale).round() as usize).max(edge + 2);
            widths.push(next - std::mem::replace(&mut edge, next) - 1);
        }
        let mut lines = self.wrap(&row.caption, 0, Style::new().bold());
        if edge >= self.columns {
            lines.extend(self.wrap(&diagram.sum(row), 0, Style::new()));
            return lines;
        }
        let size_of = |segment: &Segment| {
            if diagram.unit == Unit::Bit {
                count(segment.size, "bit")
            } else {
                commas(segment.size)
            }
        };
        let parts = || row.segments.iter().zip(widths.iter().copied());
        let line = |[left, separator, right]: [&str; 3],
                    cell: &dyn Fn(&Segment, usize) -> String| {
            let cells: Vec<_> = parts().map(|(segment, width)| cell(segment, width)).collect();
            format!("{}{}{}", self.dim(left), cells.join(&self.dim(separator)), self.dim(right))
        };
        lines.push(line(["┌", "┬", "┐"], &|segment, width| {
            self.edge(segment, if segment.is_folded() { "╱╱" } else { "" }, width)
        }));
        if parts().any(|(segment, width)| cells(segment, width).is_some()) {
            lines.push(line(["│"; 3], &|segment, width| {
                self.paint(Style::new().bold(), &cells(segment, width).unwrap_or(" ".repeat(width)))
            }));
        }
        lines.push(line(["│"; 3], &|segment, width| {
            let role_style = role_style(segment.role);
            let text = if segment.label.width() <= width || width >= MIN_LABEL_WIDTH {
                centred(&shorten(&segment.label, width), width, " ")
            } else {
                role_style.glyph.to_string().repeat(width)
            };
            self.paint(
                if segment.is_marked {
                    role_style.terminal.reversed()
                } else {
                    role_style.terminal
                },
                &text,
            )
        }));
        lines.push(line(["└", "┴", "┘"], &|segment, width| {
            self.edge(segment, &size_of(segment), width)
        }));
        if parts()
            .any(|(segment, width)| segment.label.width().max(commas(segment.size).len()) > width)
        {
            lines.extend(self.wrap(&diagram.sum(row), 0, Style::new().dimmed()));
        }
        lines
    }

    /// The top or the bottom of a segment, with some text in it if that fits.
    fn edge(self, segment: &Segment, text: &str, width: usize) -> String {
        let text = if text.width() <= width { text } else { "" };
        if segment.is_marked {
            centred(text, width, "━")
        } else {
            self.dim(&centred(text, width, "─"))
        }
    }

    pub(super) fn nested_structs(self, nestings: &[NestedStructs]) -> Vec<String> {
        let widest = |lines: &[String]| {
            lines.iter().map(|it| textwrap::core::display_width(it)).max().unwrap_or(0)
        };
        for has_types in [true, false] {
            let drawn: Vec<_> =
                nestings.iter().map(|nesting| self.nesting(nesting, has_types)).collect();
            if drawn.iter().map(|lines| widest(lines) + 1).sum::<usize>() > self.columns + 1 {
                continue;
            }
            let [left, right] = &drawn[..] else { return drawn.concat() };
            let line = |row: usize| {
                let [first, second] =
                    [left, right].map(|side| side.get(row).map_or("", String::as_str));
                let gap = widest(left) + 1 - textwrap::core::display_width(first);
                format!("{first}{:gap$}{second}", "").trim_end().to_string()
            };
            return (0..left.len().max(right.len())).map(line).collect();
        }
        nestings.iter().flat_map(|nesting| self.unframed(nesting)).collect()
    }

    fn nesting(self, nesting: &NestedStructs, has_types: bool) -> Vec<String> {
        let members = || nesting.layers.iter().flat_map(|layer| &layer.members);
        let widest = |of: fn(&Member) -> usize| members().map(of).max().unwrap_or(0);
        let type_width = if has_types { widest(|it| it.c_type.len()) + 1 } else { 0 };
        let name_width = widest(|it| it.name.len());
        let change_width = widest(|it| it.change.as_ref().map_or(0, |it| it.len() + 1));
        let depth = nesting.layers.len();
        let titles = nesting
            .layers
            .iter()
            .enumerate()
            .map(|(level, it)| (it.title().len() + 3).saturating_sub(2 * level));
        let inner = titles.fold(type_width + name_width + change_width + 8, usize::max);

        let paint_frame = |level: usize, text: &str| {
            if nesting.layers[level].is_marked {
                self.paint(Style::new().green().bold(), text)
            } else {
                self.dim(text)
            }
        };
        // Adds the side borders of this layer, and of all outer layers, to a line.
        let with_borders = |level: usize, text: String| {
            (level..depth).fold(text, |text, level| {
                let side =
                    paint_frame(level, if nesting.layers[level].is_marked { "┃" } else { "│" });
                format!("{side}{text}{side}")
            })
        };
        let mut lines = Vec::from_iter(
            (!nesting.caption.is_empty())
                .then(|| self.paint(Style::new().bold(), &nesting.caption)),
        );
        for (level, layer) in nesting.layers.iter().enumerate().rev() {
            let [left, rule, right] =
                if layer.is_marked { ["┏", "━", "┓"] } else { ["╭", "─", "╮"] };
            let rest = rule.repeat(inner + 2 * level - layer.title().len() - 2) + right;
            let title = self.paint(Style::new().bold(), &layer.title());
            lines.push(with_borders(
                level + 1,
                format!("{} {title} {}", paint_frame(level, left), paint_frame(level, &rest)),
            ));
        }
        for (level, layer) in nesting.layers.iter().enumerate() {
            for member in &layer.members {
                let c_type = if has_types { member.c_type } else { "" };
                let name = self.paint(
                    role_style(member.role).terminal,
                    &format!("{:name_width$}", member.name),
                );
                let change =
                    format!("{:>change_width$}", member.change.as_deref().unwrap_or_default());
                let spare = inner - type_width - name_width - change_width - 8;
                lines.push(with_borders(
                    level,
                    format!(
                        "{:level$}{} {c_type:type_width$}{name}{:spare$}{} {} {0:level$}",
                        "",
                        self.dim(&format!("{:>3}", member.offset)),
                        "",
                        self.paint(Style::new().red().bold(), &change),
                        self.dim(&format!("{:>2}", member.size)),
                    ),
                ));
            }
            let [left, rule, right] =
                if layer.is_marked { ["┗", "━", "┛"] } else { ["╰", "─", "╯"] };
            let mut line = with_borders(
                level + 1,
                paint_frame(level, &format!("{left}{}{right}", rule.repeat(inner + 2 * level))),
            );
            if let Some(text) = &layer.followed_by {
                line += &self.paint(role_style(Role::Data).terminal, &format!(" ◀ {text}"));
            }
            lines.push(line);
        }
        lines.push(self.dim(&format!("{:depth$}offset{:>width$}", "", "bytes", width = inner - 6)));
        lines
    }

    /// The structs as a plain list, for a terminal that is too narrow for the frames.
    fn unframed(self, nesting: &NestedStructs) -> Vec<String> {
        let mut lines = self.wrap(&nesting.caption, 0, Style::new().bold());
        for layer in &nesting.layers {
            lines.extend(self.wrap(&layer.title(), 0, Style::new().bold()));
            for member in &layer.members {
                let change = member.change.as_ref().map_or(String::new(), |it| format!(", {it}"));
                let text =
                    format!("{} {} ({}){change}", member.offset, member.declaration(), member.size);
                lines.extend(self.wrap(&text, 1, role_style(member.role).terminal));
            }
            lines.extend(
                layer
                    .followed_by
                    .iter()
                    .flat_map(|text| self.wrap(text, 1, role_style(Role::Data).terminal)),
            );
        }
        lines
    }

    pub(super) fn flowchart(self, chart: &Flowchart) -> Vec<String> {
        let mut lines = self.wrap(&chart.call, 0, Style::new().bold());
        if self.columns < CHART_WIDTH {
            for node in &chart.nodes {
                let here = if node.is_current { "▸ " } else { "" };
                lines.extend(self.wrap(
                    &format!("{here}{}  {}", node.code, node.answer()),
                    0,
                    path_style(node.is_reached),
                ));
                let branch = node.branch.iter().flat_map(|it| {
                    self.wrap(&format!("→ {}", it.text), 2, path_style(it.is_taken))
                });
                lines.extend(branch);
            }
            return lines;
        }
        for (position, node) in chart.nodes.iter().enumerate() {
            lines.extend(self.node(chart, position, node));
            if position == chart.last_choice() {
                let is_active = chart.chosen().is_some();
                let width = CHART_WIDTH - 3;
                let merge_line = if is_active {
                    format!("┏{}┛", "━".repeat(width))
                } else {
                    format!("╭{}╯", "─".repeat(width))
                };
                lines.push(format!(" {}", self.paint(path_style(is_active), &merge_line)));
            }
        }
        lines.push(
            self.dim("If a test is false, go down. The thick line is the path of this call."),
        );
        lines
    }

    /// Draws one node. The main line is on the left, and branches that rejoin merge into a vertical
    /// line on the right.
    fn node(self, chart: &Flowchart, position: usize, node: &FlowchartNode) -> Vec<String> {
        let is_end = position == chart.last_choice() || position + 1 == chart.nodes.len();
        let continues =
            chart.nodes.get(position + 1).is_some_and(|next| next.is_reached) && !node.is_taken();
        let junction = match (node.is_reached, is_end, continues) {
            (true, true, _) => "┗",
            (true, _, true) => "┣",
            (true, _, false) => "┡",
            (false, true, _) => "╰",
            (false, false, _) => "├",
        };
        let main_line = self.paint(
            path_style(continues),
            if is_end {
                " "
            } else if continues {
                "┃"
            } else {
                "│"
            },
        );
        let style =
            if node.is_current { path_style(true).reversed() } else { path_style(node.is_reached) };
        let start = format!(
            "{}{} {}",
            if node.is_current { "▸" } else { " " },
            self.paint(path_style(node.is_reached), junction),
            self.paint(style, &node.code)
        );
        let Some(branch) = &node.branch else { return vec![start] };

        let used = 3 + node.code.len();
        let indent = (used + 10).max(BRANCH_COLUMN);
        let (rule, tip) = if branch.is_taken { ("━", "▶") } else { ("─", "▷") };
        let word = if branch.is_else { rule.repeat(5) } else { " yes ".into() };
        let arrow = format!(" {}{word}{rule}{tip} ", rule.repeat(indent - used - 9));
        let style = match branch.ending {
            _ if !branch.is_taken => path_style(false),
            Ending::Raises => Style::new().red().bold(),
            _ => Style::new().green().bold(),
        };
        let first_choice = chart.nodes.iter().position(FlowchartNode::rejoins).unwrap_or(0);
        let is_beside_merge_line = (first_choice..=chart.last_choice()).contains(&position);
        let available = CHART_WIDTH - indent - if is_beside_merge_line { 3 } else { 0 };
        let mut lines = Vec::new();
        for (number, text) in wrap(&branch.text, available).iter().enumerate() {
            let mut line = match number {
                0 => format!("{start}{}", self.paint(path_style(branch.is_taken), &arrow)),
                _ => format!(" {main_line}{:1$}", "", indent - 2),
            };
            line += &self.paint(style, text);
            if is_beside_merge_line {
                let is_above_active =
                    chart.chosen().is_some_and(|it| it < position || it == position && number > 0);
                let joins = number == 0 && node.rejoins();
                let corner =
                    match (joins, branch.is_taken, is_above_active, position == first_choice) {
                        (true, true, _, true) => "┓",
                        (true, true, _, false) => "┪",
                        (true, false, _, true) => "╮",
                        (true, false, true, _) => "┨",
                        (true, false, false, _) => "┤",
                        (false, _, true, _) => "┃",
                        (false, _, false, _) => "│",
                    };
                let run = (if joins { rule } else { " " }).repeat(available + 1 - text.width());
                line += &format!(
                    " {}{}",
                    self.paint(path_style(branch.is_taken), &run),
                    self.paint(path_style(is_above_active || joins && branch.is_taken), corner)
                );
            }
            lines.push(line);
        }
        lines
    }

    pub(super) fn block_grid(self, grid: &BlockGrid) -> Vec<String> {
        let cell = |cell: &GridCell| {
            let style = role_style(cell.role).terminal;
            self.paint(
                if cell.is_marked { style.bold().reversed() } else { style },
                &format!("{:>2}", cell.label),
            )
        };
        let mut lines = self.wrap(&grid.caption, 0, Style::new().bold());
        let per_line = (self.columns.min(MAX_WIDTH) / 3).max(1);
        lines.extend(
            grid.cells
                .chunks(per_line)
                .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ")),
        );
        let legend: Vec<_> =
            grid.key.iter().map(|(cell, words)| format!("{} {words}", cell.label)).collect();
        lines.extend(self.wrap(&legend.join("; "), 0, Style::new().dimmed()));
        lines
    }

    fn dim(self, text: &str) -> String {
        self.paint(Style::new().dimmed(), text)
    }
}

const CHART_WIDTH: usize = 78;
/// Where the text of a branch starts, unless its condition is too long for that.
const BRANCH_COLUMN: usize = 34;

fn path_style(is_active: bool) -> Style {
    if is_active { Style::new().bold() } else { Style::new().dimmed() }
}

fn centred(text: &str, width: usize, fill: &str) -> String {
    let spare = width - text.width();
    format!("{}{}{}", fill.repeat(spare / 2), with_ltr_mark(text), fill.repeat(spare.div_ceil(2)))
}

/// A segment's cells, spread over its width. `None` if it has no cells, or they do not fit.
fn cells(segment: &Segment, width: usize) -> Option<String> {
    let each = (width + 1).checked_div(segment.cells.len())?;
    if segment.cells.iter().all(|cell| cell.width() < each) {
        let spread: Vec<_> =
            segment.cells.iter().map(|cell| centred(cell, each - 1, " ")).collect();
        return Some(centred(&spread.join(" "), width, " "));
    }
    let packed = segment.cells.concat();
    (packed.width() <= width).then(|| centred(&packed, width, " "))
}
