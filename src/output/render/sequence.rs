//! A scale diagram whose bars replace one another, drawn in characters.

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Terminal;
use super::theme::role_style;
use crate::output::report::diagrams::{ScaleBar, ScaleDiagram, SequenceStep};

const MAX_WIDTH: usize = 100;

impl Terminal {
    pub(super) fn sequence(self, diagram: &ScaleDiagram) -> Vec<String> {
        // Every segment gets at least one column, so a few columns are kept in reserve.
        let width = self.columns.min(MAX_WIDTH).saturating_sub(3).max(1);
        let scale = width as f64 / diagram.longest() as f64;
        let call_width = diagram.sequence.iter().map(|step| step.call.len()).max().unwrap_or(0);

        let mut lines = Vec::new();
        for (bar, step) in diagram.rows.iter().zip(&diagram.sequence) {
            if let Some(heading) = &step.heading {
                lines.extend((!lines.is_empty()).then(String::new));
                lines.extend(self.wrap(heading, 0, Style::new().bold().underline()));
            }
            lines.extend(self.sequence_caption(bar, step, call_width));
            if self.columns >= 2 * bar.segments.len() {
                lines.push(self.sequence_bar(bar, step, scale));
            }
        }
        let key = diagram.key().into_iter();
        let key: Vec<_> =
            key.map(|(role, label)| format!("{}\u{a0}{label}", role_style(role).glyph)).collect();
        let key = self.wrap(&key.join("   "), 0, Style::new().dimmed());
        lines.extend(key.into_iter().map(|line| line.replace('\u{a0}', " ")));
        lines
    }

    fn sequence_caption(
        self,
        bar: &ScaleBar,
        step: &SequenceStep,
        call_width: usize,
    ) -> Vec<String> {
        let rest = format!("{} → {}", bar.caption, step.outcome);
        if call_width + 2 + rest.width() > self.columns {
            return self.wrap(&format!("{}: {rest}", step.call), 0, Style::new());
        }
        let call = self.paint(Style::new().bold(), &format!("{:call_width$}", step.call));
        vec![format!("{call}  {rest}")]
    }

    fn sequence_bar(self, bar: &ScaleBar, step: &SequenceStep, scale: f64) -> String {
        let mut line = String::new();
        let mut size = 0;
        let mut drawn = 0;
        for segment in &bar.segments {
            size += segment.drawn;
            let end = ((size as f64 * scale).round() as usize).max(drawn + 1);
            let role = role_style(segment.role);
            let style = if step.is_freed { role.terminal.dimmed() } else { role.terminal };
            line += &self.paint(style, &role.glyph.to_string().repeat(end - drawn));
            drawn = end;
        }
        line
    }
}
