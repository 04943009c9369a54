//! Text that was written as UTF-8 and read as cp1252 or Latin-1, such as `cafÃ©`.
//!
//! Such a text turns back into bytes that are valid UTF-8. So does some real text, such as `CAFÉ®`,
//! where an accented letter ends a word and a sign follows it. That is not accused.

use super::cp1252;

/// Only so many characters at the start of a text are looked at.
pub const SEARCHED: usize = 10_000;

/// What people really write directly after an accented letter, of all that a continuation byte
/// can be read as.
const SIGNS_AFTER_A_WORD: &str = "’‘”“»«›‹…–—™®©°²³¹·•†\u{a0}\u{ad}";
const LETTERS: &str = "ŠšŽž";

#[derive(Clone, Debug)]
pub struct Mojibake {
    pub read_as: Misreading,
    /// The text as it was meant.
    pub text: String,
    /// Whether the text goes on beyond what was looked at.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misreading {
    Latin1,
    Cp1252,
    /// As cp1252 by a reader that takes its five unused bytes for Latin-1, as browsers do.
    LenientCp1252,
}

impl Mojibake {
    pub fn find(points: impl Iterator<Item = u32>) -> Option<Mojibake> {
        let mut seen: Vec<u32> = points.take(SEARCHED + 1).collect();
        let is_partial = seen.len() > SEARCHED;
        seen.truncate(SEARCHED);
        let as_byte = |point: &u32| u8::try_from(*point).ok().or_else(|| cp1252::encode(*point));
        let bytes: Vec<u8> = seen.iter().map(as_byte).collect::<Option<_>>()?;
        let text = match str::from_utf8(&bytes) {
            Ok(text) => text,
            Err(cut) if is_partial && cut.error_len().is_none() => {
                bytes.utf8_chunks().next()?.valid()
            }
            Err(_) => return None,
        };

        // Each character of `seen` is one byte of `text`, so the two have the same indices.
        let seen: Vec<char> = seen.iter().filter_map(|point| char::from_u32(*point)).collect();
        let mut wide = text.char_indices().filter(|(_, c)| !c.is_ascii());
        if wide.all(|(index, c)| could_be_meant(&seen[..index], &seen[index..], c)) {
            return None;
        }
        let has_controls = seen.iter().any(|c| ('\u{80}'..'\u{a0}').contains(c));
        let read_as = match (has_controls, seen.iter().any(|c| *c > 'ÿ')) {
            (false, _) => Misreading::Cp1252,
            (true, false) => Misreading::Latin1,
            (true, true) => Misreading::LenientCp1252,
        };
        Some(Mojibake { read_as, text: text.into(), is_partial })
    }
}

impl Misreading {
    /// Python's name for the codec.
    pub fn codec(self) -> &'static str {
        if self == Misreading::Latin1 { "latin-1" } else { "cp1252" }
    }

    /// The character that a byte was taken for.
    pub fn character(self, byte: u8) -> u32 {
        match self {
            Misreading::Latin1 => byte.into(),
            _ => cp1252::decode(byte).unwrap_or(byte.into()),
        }
    }
}

/// Whether the characters at the start of `rest`, which UTF-8 reads as `repaired`, could be the
/// writer's own.
fn could_be_meant(before: &[char], rest: &[char], repaired: char) -> bool {
    let (lead, tail) = (rest[0], &rest[1..repaired.len_utf8()]);
    if lead == '×' && before.last().is_some_and(char::is_ascii_digit) {
        return true;
    }
    let is_in_a_word = rest.get(repaired.len_utf8()).is_some_and(|next| next.is_alphabetic());
    // Outside a word, or as a capital after a small letter, the lead is no letter of a real word.
    let is_plausible_lead = match before.last() {
        Some(letter) if letter.is_alphabetic() => lead.is_lowercase() || letter.is_uppercase(),
        _ => matches!(lead, 'É' | 'Ú' | 'Ö' | 'Ü' | 'È' | 'Ó' | 'à' | 'é' | 'è'),
    };
    let is_plausible_tail =
        tail.iter().all(|c| SIGNS_AFTER_A_WORD.contains(*c) || LETTERS.contains(*c));
    // These three lead to the accented letters of most languages, and hardly end a real word.
    let is_common_lead = matches!(lead, 'Ã' | 'Ä' | 'Å');
    is_plausible_lead && is_plausible_tail && lead != 'Â' && !(is_common_lead && is_in_a_word)
}
