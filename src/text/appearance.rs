//! How a text appears to a reader: graphemes, invisible characters and homoglyphs.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Cyrillic and Greek letters and typographic punctuation. The second string has the ASCII
/// character that each one resembles.
const HOMOGLYPHS: &str = "аеорсухіјѕАВЕКМНОРСТХοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‘’‐–−“”";
const ASCII_EQUIVALENTS: &str = "aeopcyxijsABEKMHOPCTXoABEZHIKMNOPTYX''---\"\"";

/// How many code points each grapheme has.
pub fn grapheme_lengths(points: &[u32]) -> Vec<usize> {
    // NUL replaces a surrogate, because neither combines with a neighbour.
    let text: String = points.iter().map(|point| char::from_u32(*point).unwrap_or('\0')).collect();
    text.graphemes(true).map(|grapheme| grapheme.chars().count()).collect()
}

/// The distinct grapheme clusters that have more than one code point, except CR LF.
pub fn clusters(points: &[u32]) -> Vec<&[u32]> {
    let is_ascii = |points: &[u32]| points.iter().all(|point| *point < 0x80);
    let mut rest = points;
    let mut found = Vec::new();
    for size in if is_ascii(points) { Vec::new() } else { grapheme_lengths(points) } {
        let cluster = rest.split_off(..size).unwrap_or_default();
        if size > 1 && !is_ascii(cluster) && !found.contains(&cluster) {
            found.push(cluster);
        }
    }
    found
}

pub fn is_invisible(point: u32) -> bool {
    let is_format = |c: char| c.general_category() == GeneralCategory::Format;
    (0xfe00..=0xfe0f).contains(&point) || char::from_u32(point).is_some_and(is_format)
}

/// A key that is equal for all texts that look alike, like the skeleton of Unicode's confusable
/// detection. It is `None` if the text has a surrogate.
pub fn skeleton(points: &[u32]) -> Option<String> {
    let text: String = points.iter().copied().map(char::from_u32).collect::<Option<_>>()?;
    let as_ascii = |c: char| {
        let mut pairs = HOMOGLYPHS.chars().zip(ASCII_EQUIVALENTS.chars());
        pairs.find(|(other, _)| *other == c).map_or(c, |(_, ascii)| ascii)
    };
    Some(text.nfkd().filter(|c| !is_invisible((*c).into())).map(as_ascii).collect())
}

/// How many columns a terminal usually gives this text.
pub fn columns(points: &[u32]) -> usize {
    points.iter().copied().filter_map(char::from_u32).collect::<String>().width()
}

pub fn look_alike(a: &[u32], b: &[u32]) -> bool {
    skeleton(a).is_some_and(|key| skeleton(b) == Some(key))
}
