//! The fonts of a drawing, and the width of text in them.
//!
//! SVG does not wrap text, and the program that shows a drawing chooses its fonts. So the layout
//! uses an upper bound on the width of each character.

use unicode_width::UnicodeWidthChar;

use super::{MUTED, TEXT_COLOUR};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Sans,
    Mono,
}

/// The point of a line of text that is placed at the given x.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// The font, colour and alignment of a line of text.
#[derive(Clone, Copy)]
pub struct Font {
    pub family: Family,
    pub size: f64,
    pub colour: &'static str,
    pub is_bold: bool,
    pub anchor: Anchor,
}

/// The width of a character of the monospaced fonts, in em.
const MONO_ADVANCE: f64 = 0.61;

impl Family {
    pub fn css(self) -> &'static str {
        match self {
            // These three fonts have the same widths.
            Family::Sans => "Helvetica, Arial, 'Liberation Sans', sans-serif",
            Family::Mono => "Menlo, Consolas, 'DejaVu Sans Mono', monospace",
        }
    }
}

impl Anchor {
    /// The value of `text-anchor`, unless it is the default.
    pub fn attribute(self) -> Option<&'static str> {
        match self {
            Anchor::Start => None,
            Anchor::Middle => Some("middle"),
            Anchor::End => Some("end"),
        }
    }
}

impl Font {
    pub const BODY: Font = Font {
        family: Family::Sans,
        size: 14.0,
        colour: TEXT_COLOUR,
        is_bold: false,
        anchor: Anchor::Start,
    };
    pub const BOLD: Font = Font { is_bold: true, ..Font::BODY };
    pub const SMALL: Font = Font { size: 12.0, colour: MUTED, ..Font::BODY };
    pub const CODE: Font = Font { family: Family::Mono, size: 12.0, ..Font::BODY };

    pub fn centred(self) -> Font {
        Font { anchor: Anchor::Middle, ..self }
    }

    pub fn right_aligned(self) -> Font {
        Font { anchor: Anchor::End, ..self }
    }

    pub fn bold(self) -> Font {
        Font { is_bold: true, ..self }
    }

    /// The width of one column of monospaced text at this size.
    pub fn advance(self) -> f64 {
        MONO_ADVANCE * self.size
    }

    /// The baseline at which a line of text is centred vertically on `middle`.
    pub fn baseline(self, middle: f64) -> f64 {
        middle + 0.35 * self.size
    }

    /// An upper bound on the width of `text`, in any of the fallback fonts.
    pub fn width(self, text: &str) -> f64 {
        self.size * text.chars().map(|c| self.width_in_em(c)).sum::<f64>()
    }

    /// The width of the widest of these texts.
    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    fn width_in_em(self, c: char) -> f64 {
        let by_weight = |regular, bold| if self.is_bold { bold } else { regular };
        match c {
            ' '..='~' | '\u{a0}'..='\u{17f}' | '…' if self.family == Family::Mono => MONO_ADVANCE,
            ' ' | ',' | '.' | '/' | '\\' | '|' => 0.28,
            'i' | 'j' | 'l' | '\'' => by_weight(0.23, 0.28),
            'f' | 't' | 'I' | '!' | ':' | ';' | '[' | ']' => by_weight(0.28, 0.34),
            'r' | '(' | ')' | '-' | '{' | '}' => by_weight(0.34, 0.39),
            'm' | 'M' | 'W' | '@' | '%' => 1.02,
            'w' | 'A'..='Z' | '&' => 0.78,
            '+' | '<' | '=' | '>' | '~' => by_weight(0.59, 0.62),
            ' '..='~' | 'à'..='å' | 'ç'..='ö' | 'ù'..='ÿ' => by_weight(0.56, 0.62),
            _ if c.width() == Some(0) => 0.0,
            '\u{fdfd}' => 12.0,
            '\u{2e3a}' | '\u{2e3b}' | '\u{12000}'..='\u{1254f}' => 5.0,
            // Chinese, Japanese and Korean characters are square, and emoji are wider.
            '\u{3000}'..='\u{d7a3}' => 1.05,
            _ if c.width() == Some(2) => 1.3,
            _ => 1.05,
        }
    }

    /// This font at the first of these sizes at which `text` fits in `width`. The proportional font
    /// is the last resort, because most of its letters are narrower.
    pub fn fitting(self, text: &str, width: f64, sizes: &[f64]) -> Option<Font> {
        let proportional =
            |size: &f64| Font { size: *size, family: Family::Sans, is_bold: false, ..self };
        let fonts = sizes.iter().map(|size| Font { size: *size, ..self });
        fonts.chain(sizes.last().map(proportional)).find(|font| font.width(text) < width)
    }

    /// Breaks `text` into lines at its spaces. A word that is wider than a line is broken too.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let fits = |line: &str, more: &str| self.width(line) + self.width(more.trim_end()) <= width;
        let mut lines = Vec::new();
        for paragraph in text.split('\n') {
            let mut line = String::new();
            for word in paragraph.split_inclusive(' ') {
                let pieces = if fits("", word) {
                    vec![word]
                } else {
                    word.split_inclusive(|_| true).collect()
                };
                for piece in pieces {
                    let has_width = self.width(piece.trim_end()) > 0.0;
                    if has_width && !line.trim().is_empty() && !fits(&line, piece) {
                        lines.push(std::mem::take(&mut line).trim_end().to_string());
                    }
                    line.push_str(piece);
                }
            }
            lines.push(line.trim_end().to_string());
        }
        lines
    }

    /// Breaks a label at its spaces and underscores, where it is wider than `width`.
    pub fn wrap_label(self, label: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in label.split_inclusive([' ', '_']) {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(word.trim_end()) <= width => {
                    line.push_str(word)
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().map(|line| line.trim_end().into()).collect()
    }

    /// `text`, or as much of it as fits with an ellipsis. Empty if not even one character fits.
    pub fn truncate(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let ends = text.char_indices().skip(1).map(|(end, _)| end);
        let fitting = ends.take_while(|end| self.width(&text[..*end]) + self.width("…") <= width);
        fitting.last().map_or(String::new(), |end| format!("{}…", &text[..end]))
    }
}
