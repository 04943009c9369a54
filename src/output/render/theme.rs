//! The style of each role, in every format.
//!
//! The colours are the Okabe-Ito palette, which colour-blind readers can distinguish. Colour is
//! never the only cue: each part also has its own label, glyph or shade.

use owo_colors::Style;

use crate::output::report::rows::Role;

pub struct RoleStyle {
    /// The CSS class.
    pub class: &'static str,
    pub terminal: Style,
    /// The character that fills a bar in text formats.
    pub glyph: char,
    pub hue: &'static str,
    /// A light version of the hue, as a background for text.
    pub tint: &'static str,
}

pub fn role_style(role: Role) -> RoleStyle {
    let plain = Style::new();
    let (class, terminal, glyph, hue, tint) = match role {
        Role::Object => ("object", plain.bright_blue(), '▒', "#0072b2", "#c9e0f0"),
        Role::Field => ("field", plain.cyan(), '▒', "#56b4e9", "#e6f4fc"),
        Role::State => ("state", plain.magenta(), '▒', "#cc79a7", "#f3dce9"),
        Role::Data => ("data", plain.green(), '█', "#009e73", "#a9dfcc"),
        Role::Terminator => ("terminator", plain.red(), '▓', "#d55e00", "#f7d9c2"),
        Role::Cache => ("cache", plain.yellow(), '▓', "#e69f00", "#fcf0d2"),
        Role::Padding => ("padding", plain.dimmed(), '·', "#b4b4b4", "#f4f4f4"),
    };
    RoleStyle { class, terminal, glyph, hue, tint }
}

/// A bar as runs of glyphs, where a share of 1 is `width` glyphs. Each part gets at least one
/// glyph. If the whole bar is then wider than `width`, its longest parts are shortened.
pub fn glyph_runs(bar: &[(Role, f64)], width: usize) -> impl Iterator<Item = (Role, String)> {
    let length = |share: f64| ((share * width as f64).round() as usize).max(1);
    let mut lengths: Vec<usize> = bar.iter().map(|(_, share)| length(*share)).collect();
    for _ in width..lengths.iter().sum() {
        if let Some(longest) = lengths.iter_mut().max() {
            *longest -= 1;
        }
    }
    let run = |(role, _): &(Role, f64), length| {
        (*role, role_style(*role).glyph.to_string().repeat(length))
    };
    bar.iter().zip(lengths).map(move |(part, length)| run(part, length))
}
