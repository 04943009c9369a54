//! Which names a bill may show, if it is to hold none of the program's text.
//!
//! A dict's key may be a token or an address. It is shown only if the reader needs it, because
//! rows share it or because it leads to much of the bill, and only if it reads like a name.

use hashbrown::{HashMap, HashSet};

use super::steps::{KeptStep, Name, Step};

/// From this share of all the text, a key leads to a large part of the bill.
const LARGE_PERCENT: u64 = 5;
const LONGEST_KEY: usize = 40;
const MOST_DIGITS: usize = 6;

pub struct Privacy<'a> {
    /// The caller asked for the text, so nothing is hidden.
    shows_text: bool,
    fields: &'a HashSet<String>,
    /// The bytes that each start of a path leads to.
    sizes: HashMap<&'a [&'a Step], u64>,
    total: u64,
}

impl<'a> Privacy<'a> {
    /// `fields` are the keys that rows share, and `sizes` has the bytes at the end of each path.
    pub fn new(
        shows_text: bool,
        fields: &'a HashSet<String>,
        sizes: impl Iterator<Item = (&'a [&'a Step], u64)>,
    ) -> Privacy<'a> {
        let mut privacy = Privacy { shows_text, fields, sizes: HashMap::new(), total: 0 };
        for (steps, size) in sizes {
            privacy.total += size;
            for (index, step) in steps.iter().enumerate() {
                if let Some(Name::Key(_)) = step.name {
                    *privacy.sizes.entry(&steps[..=index]).or_default() += size;
                }
            }
        }
        privacy
    }

    pub fn keep(&self, steps: &'a [&'a Step]) -> Vec<KeptStep> {
        let is_shown = |index: usize| match &steps[index].name {
            None => true,
            Some(Name::Identifier(name)) => self.shows_text || !looks_generated(name),
            Some(Name::Key(key)) => {
                self.shows_key(key, self.sizes.get(&steps[..=index]).copied().unwrap_or(0))
            }
        };
        steps.iter().enumerate().map(|(index, step)| step.kept(is_shown(index))).collect()
    }

    /// `size` is the bytes that it leads to.
    pub fn shows_key(&self, key: &str, size: u64) -> bool {
        let is_large = size > 0 && 100 * size >= LARGE_PERCENT * self.total;
        self.shows_text || (is_large || self.fields.contains(key)) && reads_like_a_name(key)
    }
}

/// Addresses, paths and connection strings don't.
fn reads_like_a_name(key: &str) -> bool {
    key.chars().count() <= LONGEST_KEY
        && !key.contains(['@', ':', '/', '\\', '='])
        && !looks_generated(key)
}

/// A token has many digits, or keeps changing between digits, small letters and capitals.
fn looks_generated(text: &str) -> bool {
    let is_change = |pair: &&[u8]| {
        let (first, second) = (pair[0], pair[1]);
        first.is_ascii_lowercase() && second.is_ascii_uppercase()
            || first.is_ascii_alphabetic() && second.is_ascii_digit()
            || first.is_ascii_digit() && second.is_ascii_alphabetic()
    };
    let changes = text.as_bytes().windows(2).filter(is_change).count();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    digits > MOST_DIGITS || changes > 2 && 5 * changes > text.len()
}

#[cfg(test)]
mod tests {
    use super::reads_like_a_name;

    #[test]
    fn names_are_told_from_data() {
        for name in ["city", "createdAtUtc", "Order Date (UTC)", "sha256", "b64encode", "名前"] {
            assert!(reads_like_a_name(name), "{name}");
        }
        for data in [
            "ann@example.org",
            "postgres://ann:pw@db",
            "4111 1111 1111 1111",
            "9f86d081884c7d65",
            "Drmhze6EPcv0fN_81Bj-nA",
        ] {
            assert!(!reads_like_a_name(data), "{data}");
        }
    }
}
