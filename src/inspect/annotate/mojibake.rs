//! Text that was written as UTF-8 and read as cp1252 or Latin-1, such as `cafÃ©`.
//!
//! Encoding such a text with the same codec gives valid UTF-8. That is also true of some correct
//! text, such as `CAFÉ®`, where an accented letter ends a word and a symbol follows it. That is not
//! reported, and neither is a text whose repair would put a rare letter, or one of another script,
//! into a Latin word.

use std::ops::Range;

use crate::cpython::Table;

/// Only this many characters at the start of a text are examined.
pub const MAX_EXAMINED: usize = 10_000;

/// The characters that a continuation byte can be decoded as, and that also occur directly after
/// an accented letter in correct text.
const SYMBOLS_AFTER_A_WORD: &str = "’‘”“»«›‹…–—™®©°²³¹·•†\u{a0}\u{ad}";
const CONTINUATION_LETTERS: &str = "ŠšŽž";
/// The common Latin letters outside Latin-1.
const COMMON_LETTERS: &str =
    "ĀāĂăĄąĆćČčĎďĐđĒēĖėĘęĚěĞğĪīĮįİıĽľŁłŃńŅņŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰűŲųŸŹźŻżŽžƠơƯưȘșȚț";
const COMMON_GREEK: &str = "αβγδελμπστφωΔΣΩ";

#[derive(Clone, Debug)]
pub struct Mojibake {
    pub read_as: Misreading,
    /// The repaired text.
    pub text: String,
    /// Whether the text continues after the part that was examined.
    pub is_partial: bool,
    /// The first run of garbled characters, and its repair.
    pub first: GarbledRun,
    /// Whether some non-ASCII characters are correct, so the text cannot be repaired as a whole.
    pub is_mixed: bool,
}

#[derive(Clone, Debug)]
pub struct GarbledRun {
    pub seen: String,
    pub meant: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misreading {
    Latin1,
    Cp1252,
    /// cp1252 with its five unused bytes decoded as Latin-1, as browsers do.
    LenientCp1252,
}

/// Characters whose cp1252 or Latin-1 bytes together are the UTF-8 of one character, `meant`.
struct Candidate {
    range: Range<usize>,
    meant: char,
}

impl Mojibake {
    pub fn find(points: impl Iterator<Item = u32>) -> Option<Mojibake> {
        let characters = points.map(|point| char::from_u32(point).unwrap_or('\u{fffd}'));
        let mut seen: Vec<char> = characters.take(MAX_EXAMINED + 1).collect();
        let is_partial = seen.len() > MAX_EXAMINED;
        if is_partial {
            // The cut must not fall inside a garbled character.
            let tail = seen.iter().rev().take(3).take_while(|c| is_continuation(**c)).count();
            seen.truncate(MAX_EXAMINED - tail);
        }
        let candidates = candidates(&seen);
        let candidate_length: usize = candidates.iter().map(|it| it.range.len()).sum();
        let is_mixed = candidate_length < seen.iter().filter(|c| !c.is_ascii()).count();

        let runs = candidates.chunk_by(|a, b| a.range.end == b.range.start);
        let mut garbled: Vec<&[Candidate]> = runs.collect();
        if !garbled.iter().any(|run| is_garbled(run, &seen)) {
            return None;
        }
        // If every non-ASCII character is in a candidate, all runs count as garbled.
        garbled.retain(|run| !is_mixed || is_garbled(run, &seen));

        let mut text = String::new();
        let mut next = 0;
        let mut wrong = String::new();
        for candidate in garbled.iter().copied().flatten() {
            text.extend(&seen[next..candidate.range.start]);
            text.push(candidate.meant);
            wrong.extend(&seen[candidate.range.clone()]);
            next = candidate.range.end;
        }
        text.extend(&seen[next..]);
        let first = GarbledRun {
            seen: garbled[0].iter().flat_map(|it| &seen[it.range.clone()]).collect(),
            meant: garbled[0].iter().map(|it| it.meant).collect(),
        };
        Some(Mojibake {
            read_as: Misreading::from_garbled(&wrong),
            text,
            is_partial,
            first,
            is_mixed,
        })
    }
}

impl Misreading {
    fn from_garbled(seen: &str) -> Misreading {
        let has_controls = seen.chars().any(|c| ('\u{80}'..'\u{a0}').contains(&c));
        match (has_controls, seen.chars().any(|c| c > 'ÿ')) {
            (false, _) => Misreading::Cp1252,
            (true, false) => Misreading::Latin1,
            (true, true) => Misreading::LenientCp1252,
        }
    }

    /// Python's name for the codec.
    pub fn codec(self) -> &'static str {
        if self == Misreading::Latin1 { "latin-1" } else { "cp1252" }
    }

    /// The character that a byte was decoded as.
    pub fn character(self, byte: u8) -> u32 {
        match self {
            Misreading::Latin1 => byte.into(),
            _ => Table::cp1252().character(byte.into()).unwrap_or(byte.into()),
        }
    }
}

fn as_byte(c: char) -> Option<u8> {
    u8::try_from(c).ok().or_else(|| Table::cp1252().code(c.into())?.try_into().ok())
}

fn is_continuation(c: char) -> bool {
    matches!(as_byte(c), Some(0x80..0xc0))
}

fn candidates(seen: &[char]) -> Vec<Candidate> {
    let starting_at = |start: usize| {
        let size = as_byte(seen[start]).filter(|lead| *lead >= 0xc2)?.leading_ones() as usize;
        let range = start..start + size;
        let bytes: Option<Vec<u8>> = seen.get(range.clone())?.iter().map(|c| as_byte(*c)).collect();
        Some(Candidate { range, meant: str::from_utf8(&bytes?).ok()?.chars().next()? })
    };
    (0..seen.len()).filter_map(starting_at).collect()
}

fn is_garbled(run: &[Candidate], seen: &[char]) -> bool {
    let range = run[0].range.start..run[run.len() - 1].range.end;
    let neighbours = [seen[..range.start].last(), seen.get(range.end)];
    let touches_latin = neighbours.into_iter().flatten().any(char::is_ascii_alphabetic);
    let is_likely = |meant: char| {
        is_common(meant) || run.len() > 1 || !touches_latin && is_cyrillic_or_cjk(meant)
    };
    run.iter().any(|it| is_likely(it.meant) && !could_be_intended(it, seen))
}

/// A character that may occur anywhere in Latin text.
fn is_common(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{30c}' | '\u{327}');
    let is_symbol = matches!(c, '\u{2000}'..='\u{2bff}' | '\u{fe0f}' | '\u{feff}' | '\u{fffd}' | '\u{1f000}'..='\u{1faff}');
    let is_latin =
        matches!(c, '\u{80}'..='ÿ' | 'Ạ'..='ỹ' | 'ﬁ' | 'ﬂ' | 'ʼ') || COMMON_LETTERS.contains(c);
    is_latin || is_accent || is_symbol || COMMON_GREEK.contains(c)
}

/// Cyrillic, Chinese, Japanese and Korean, where one character alone may be a word.
fn is_cyrillic_or_cjk(c: char) -> bool {
    matches!(c, 'А'..='я' | '\u{3000}'..='\u{30ff}' | '一'..='鿿' | '가'..='힣')
}

/// Whether the characters could be what the author intended.
fn could_be_intended(Candidate { range, .. }: &Candidate, seen: &[char]) -> bool {
    let before = seen[..range.start].last();
    let lead = seen[range.start];
    if lead == '×' && before.is_some_and(char::is_ascii_digit) {
        return true;
    }
    let is_in_a_word = seen.get(range.end).is_some_and(|next| next.is_alphabetic());
    // `lead` is the decoded UTF-8 lead byte. In correct text it is not a capital after a small
    // letter, and only a few such letters begin a word.
    let is_plausible_lead = match before {
        Some(letter) if letter.is_alphabetic() => lead.is_lowercase() || letter.is_uppercase(),
        _ => matches!(lead, 'É' | 'Ú' | 'Ö' | 'Ü' | 'È' | 'Ó' | 'à' | 'é' | 'è'),
    };
    let tail = &seen[range.start + 1..range.end];
    let is_plausible_tail =
        tail.iter().all(|c| SYMBOLS_AFTER_A_WORD.contains(*c) || CONTINUATION_LETTERS.contains(*c));
    // These are the lead bytes of most accented letters, and they rarely end a real word.
    let is_common_lead = matches!(lead, 'Ã' | 'Ä' | 'Å');
    is_plausible_lead && is_plausible_tail && lead != 'Â' && !(is_common_lead && is_in_a_word)
}
