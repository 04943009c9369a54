//! A scale diagram whose bars replace one another, drawn in characters.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::theme::{glyph_runs, role_style};
use crate::output::report::diagrams::{BarState, ScaleBar, ScaleDiagram, SequenceStep};

const MAX_WIDTH: usize = 100;
/// In a terminal with fewer columns, the outcome is below its bar and not beside it.
const NARROW: usize = 60;
/// The columns for the outcome beside the longest bar. They keep the scale the same while the bars
/// are added one by one.
const MIN_OUTCOME_WIDTH: usize = 12;

impl Terminal {
    pub(super) fn sequence(self, diagram: &ScaleDiagram) -> Vec<String> {
        let width = self.sequence_width(diagram);
        let call_width = diagram.sequence.iter().map(|step| step.call.len()).max().unwrap_or(0);

        let mut lines = Vec::new();
        for (bar, step) in diagram.rows.iter().zip(&diagram.sequence) {
            if let Some(heading) = &step.heading {
                lines.extend((!lines.is_empty()).then(String::new));
                lines.extend(self.wrap(heading, 0, Style::new().bold().underline()));
            }
            lines.extend(self.sequence_caption(bar, step, call_width));
            let glyphs = self.sequence_bar(bar, step, diagram.longest(), width);
            let style = match step.state {
                BarState::Freed => Style::new().red(),
                BarState::Result => Style::new().bold(),
                BarState::InUse | BarState::Resized => Style::new(),
            };
            if self.columns >= NARROW {
                lines.push(format!("{glyphs} {}", self.paint(style, &step.outcome)));
            } else {
                lines.extend((width >= 2 * bar.segments.len()).then_some(glyphs));
                lines.extend(self.wrap(&step.outcome, 0, style));
            }
        }
        let legend = diagram.key().into_iter();
        let legend: Vec<_> = legend
            .map(|(role, label)| format!("{}\u{a0}{label}", role_style(role).glyph))
            .collect();
        let legend = self.wrap(&legend.join("   "), 0, Style::new().dimmed());
        lines.extend(legend.into_iter().map(|line| line.replace('\u{a0}', " ")));
        lines
    }

    /// The width of the longest bar: the largest that leaves space for each bar's outcome.
    fn sequence_width(self, diagram: &ScaleDiagram) -> usize {
        let columns = self.columns.min(MAX_WIDTH);
        if columns < NARROW {
            return columns;
        }
        let longest = diagram.longest();
        let limit = |(bar, step): (&ScaleBar, &SequenceStep)| {
            // Rounding can add a column to each segment.
            let reserved = step.outcome.width() + 1 + bar.segments.len();
            let available = columns.saturating_sub(reserved) as u64;
            (available * longest / bar.length().max(1)) as usize
        };
        let limits = diagram.rows.iter().zip(&diagram.sequence).map(limit);
        limits.fold(columns - MIN_OUTCOME_WIDTH, usize::min)
    }

    fn sequence_caption(
        self,
        bar: &ScaleBar,
        step: &SequenceStep,
        call_width: usize,
    ) -> Vec<String> {
        let SequenceStep { call, cause, .. } = step;
        let caption = if self.columns >= MAX_WIDTH {
            format!("{}, {}", bar.caption, step.cell_size_text)
        } else {
            bar.caption.clone()
        };
        if call_width + cause.width() + caption.width() + 4 > self.columns {
            return self.wrap(&format!("{call}: {cause}. {caption}"), 0, Style::new());
        }
        let call = self.paint(Style::new().bold(), &format!("{call:call_width$}"));
        vec![format!("{call}  {cause}. {}", self.paint(Style::new().dimmed(), &caption))]
    }

    fn sequence_bar(
        self,
        bar: &ScaleBar,
        step: &SequenceStep,
        longest: u64,
        width: usize,
    ) -> String {
        let shares: Vec<_> =
            bar.segments.iter().map(|it| (it.role, it.drawn as f64 / longest as f64)).collect();
        let paint = |(role, run): (_, String)| {
            let style = role_style(role).terminal;
            self.paint(if step.state == BarState::Freed { style.dimmed() } else { style }, &run)
        };
        glyph_runs(&shares, width).map(paint).collect()
    }
}
