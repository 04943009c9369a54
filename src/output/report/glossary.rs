//! The glossary, parsed from `docs/glossary.md`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Element, Page};
use crate::Error;
use crate::text::quote;

/// One entry of the glossary.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Term {
    pub term: String,
    /// The other words and C names that it explains.
    pub also: Vec<String>,
    pub definition: String,
    /// A command that shows it.
    pub command: String,
}

/// In the file, each entry is a heading with its names, a paragraph, and `Try:` with a command.
pub static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let page = include_str!("../../../docs/glossary.md").replace(['`', '\r'], "");
    let entries = page.split("\n## ").skip(1).filter_map(|entry| {
        let (names, rest) = entry.split_once("\n\n")?;
        let (definition, command) = rest.trim().split_once("\n\nTry: ")?;
        let mut names = names.split(", ").map(String::from);
        let definition = definition.replace('\n', " ");
        let command = command.into();
        Some(Term { term: names.next()?, also: names.collect(), definition, command })
    });
    entries.collect()
});

static POSITIONS: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
    let terms = TERMS.iter().enumerate();
    terms.flat_map(|(at, term)| term.names().map(move |name| (name.to_lowercase(), at))).collect()
});

impl Term {
    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.term].into_iter().chain(&self.also)
    }

    /// The position in `TERMS` of the entry for a word or its plural.
    pub fn position(word: &str) -> Option<usize> {
        let word = word.to_lowercase();
        POSITIONS.get(&word).or_else(|| POSITIONS.get(word.strip_suffix('s')?)).copied()
    }

    /// The entry with this name or, if there is none, all entries with a name that contains the
    /// word.
    pub fn find(word: &str) -> Result<Vec<&'static Term>, Error> {
        let part = word.trim().to_lowercase();
        let has_part = |term: &&Term| term.names().any(|name| name.to_lowercase().contains(&part));
        let found = match Term::position(&part) {
            Some(at) => vec![&TERMS[at]],
            None => TERMS.iter().filter(has_part).collect(),
        };
        if found.is_empty() {
            let all = TERMS.iter().map(|it| &it.term[..]).collect::<Vec<_>>().join(", ");
            return Err(Error::Input(format!(
                "{} is not in the glossary. Its entries are: {all}",
                quote(word)
            )));
        }
        Ok(found)
    }

    pub fn heading(&self) -> String {
        if self.also.is_empty() {
            self.term.clone()
        } else {
            format!("{} ({})", self.term, self.also.join(", "))
        }
    }
}

pub fn glossary(terms: &[&Term]) -> Page<'static> {
    let entries = terms.iter().flat_map(|it| {
        [
            Element::Heading(it.heading()),
            Element::Text(it.definition.clone()),
            Element::Aside(format!("Try: {}", it.command)),
        ]
    });
    (terms.len() > 1)
        .then(|| Element::Title("Glossary".into()))
        .into_iter()
        .chain(entries)
        .collect()
}

/// Splits `text` into runs, each with the position of its entry if it is a term. Quoted text comes
/// from the user, so it is not searched.
pub fn terms_in(text: &str) -> Vec<(&str, Option<usize>)> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let word_end =
        |from: usize| text[from..].find(|c| !is_in_word(c)).map_or(text.len(), |it| from + it);
    let mut runs = Vec::new();
    let mut plain = 0;
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let one = word_end(at);
        let two = if text[one..].starts_with(' ') { word_end(one + 1) } else { one };
        let three = if text[two..].starts_with(' ') { word_end(two + 1) } else { two };
        let term = [three, two, one]
            .into_iter()
            .find_map(|end| Some((end, term_in_a_sentence(&text[at..end])?)));
        at = match term {
            Some((end, position)) => {
                runs.extend([(&text[plain..at], None), (&text[at..end], Some(position))]);
                plain = end;
                end
            }
            None if matches!(c, '\'' | '"') && !text[..at].ends_with(is_in_word) => {
                text[at + 1..].find(c).map_or(text.len(), |length| at + length + 2)
            }
            None => one.max(at + c.len_utf8()),
        };
    }
    runs.push((&text[plain..], None));
    runs
}

/// Looks up words of a sentence. Lower-case `latin-1` means the codec. `data` is skipped, because
/// its entry is about the field of that name.
fn term_in_a_sentence(words: &str) -> Option<usize> {
    match words {
        "latin-1" => Term::position("codec"),
        "data" => None,
        _ => Term::position(words),
    }
}
