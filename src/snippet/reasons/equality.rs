//! Values that look equal but are not, and sort orders that look wrong.

use hashbrown::HashSet;

use super::fixes::BYTE_ORDER_MARK_ADVICE;
use super::{
    About, Detector, DetectorInput, Reason, StatefulDetector, excerpt_of_text, location,
    non_ascii_text, searchable_text,
};
use crate::cpython::BYTE_ORDER_MARK;
use crate::inspect::annotate::remarks;
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::value::{Value, ViewOf};
use crate::text::unicode::{NormalForm, is_space};
use crate::text::{Span, code_points, glyph, look_alike};

/// At most this many items of a container are compared with a value that a search did not find.
const MAX_CANDIDATES: usize = 64;

pub const LOOK_ALIKES: Detector =
    Detector { id: "look-alikes", about: About::Equal, input: DetectorInput::Events(look_alikes) };

/// Two spellings of `é`, a curly apostrophe, or a letter of another script.
fn look_alikes(event: &Event, state: &State) -> Option<Reason> {
    let [left, right] = find_unequal(event, |left, right| {
        let (Value::Str(a), Value::Str(b)) = (left, right) else { return None };
        non_ascii_text(a).or_else(|| non_ascii_text(b))?;
        Some([searchable_text(a)?, searchable_text(b)?]).filter(|[a, b]| look_alike(a, b))
    })?;
    let mut sentences = remarks::unequal(&left, &right);
    let composed = |text| state.target.rules.unicode.normalize(text, NormalForm::Nfc);
    if composed(&left) == composed(&right) {
        sentences
            .push("unicodedata.normalize('NFC', s) converts both to the same code points.".into());
    } else if [left, right].iter().any(|text| text.first() == Some(&BYTE_ORDER_MARK)) {
        sentences.push(BYTE_ORDER_MARK_ADVICE.into());
    }
    Some(Reason::new(state.span, sentences))
}

pub const DIFFER_IN_CASE: Detector = Detector {
    id: "differ-in-case",
    about: About::Equal,
    input: DetectorInput::Events(differ_in_case),
};

/// `'Bob' == 'bob'`.
fn differ_in_case(event: &Event, state: &State) -> Option<Reason> {
    let [left, right] = find_unequal(event, |left, right| {
        short_string_pair(left, right)
            .filter(|[a, b]| as_string(a).to_lowercase() == as_string(b).to_lowercase())
    })?;
    let sentences = [
        format!(
            "In {}, {} and {} differ in case, so they are unequal.",
            location(state),
            excerpt_of_text(&left),
            excerpt_of_text(&right)
        ),
        "To ignore case, compare the results of casefold().".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const DIFFER_IN_SPACE: Detector = Detector {
    id: "differ-in-space",
    about: About::Equal,
    input: DetectorInput::Events(differ_in_space),
};

/// `'bob\n' == 'bob'`.
fn differ_in_space(event: &Event, state: &State) -> Option<Reason> {
    let [left, right] = find_unequal(event, |left, right| {
        short_string_pair(left, right).filter(|[a, b]| stripped(a) == stripped(b))
    })?;
    let sentences = [
        format!(
            "In {}, {} and {} differ in white space, so they are unequal.",
            location(state),
            excerpt_of_text(&left),
            excerpt_of_text(&right)
        ),
        "strip() returns a string without the spaces and line breaks at its ends.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const TEXT_IS_NOT_BYTES: Detector = Detector {
    id: "text-is-not-bytes",
    about: About::Equal,
    input: DetectorInput::Events(text_is_not_bytes),
};

/// `'ok' == b'ok'`.
fn text_is_not_bytes(event: &Event, state: &State) -> Option<Reason> {
    find_unequal(event, |left, right| {
        matches!((left, right), (Value::Str(_), Value::Bytes(_)) | (Value::Bytes(_), Value::Str(_)))
            .then_some(())
    })?;
    let sentences = [
        format!(
            "In {}, a str is compared with a bytes object, and these types are never equal.",
            location(state)
        ),
        "Decode the bytes, or encode the str, and then compare.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const TEXT_IS_NOT_NUMBER: Detector = Detector {
    id: "text-is-not-number",
    about: About::Equal,
    input: DetectorInput::Events(text_is_not_number),
};

/// `'5' == 5`. It is ignored unless the text is the decimal form of that number.
fn text_is_not_number(event: &Event, state: &State) -> Option<Reason> {
    find_unequal(event, |left, right| {
        let ((Value::Str(s), Value::Int(number)) | (Value::Int(number), Value::Str(s))) =
            (left, right)
        else {
            return None;
        };
        searchable_text(s).filter(|text| *text == code_points(&number.to_string()))
    })?;
    let sentences = [
        format!(
            "In {}, a str is compared with a number, and these types are never equal.",
            location(state)
        ),
        "int() converts a string of digits to a number.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const DIGITS_SORT_AS_TEXT: Detector = Detector {
    id: "digits-sort-as-text",
    about: About::Equal,
    input: DetectorInput::EventHistory(|| Orderings::stateful(digits_sort_as_text)),
};

/// `'10' < '9'`. It is ignored if the numbers have the same order as their texts.
fn digits_sort_as_text(pair: &OrderedPair, state: &State) -> Option<Reason> {
    if pair.lesser.parse::<i64>().ok()? <= pair.greater.parse().ok()? {
        return None;
    }
    let sentences = [
        format!(
            "{} compares strings one character at a time from the left, so {}.",
            location(state),
            pair.describe()
        ),
        "To compare the numbers, convert the strings with int().".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const CAPITALS_SORT_FIRST: Detector = Detector {
    id: "capitals-sort-first",
    about: About::Equal,
    input: DetectorInput::EventHistory(|| Orderings::stateful(capitals_sort_first)),
};

/// `'Zoe' < 'adam'`. It is ignored unless an upper-case and a lower-case letter decide the order.
fn capitals_sort_first(pair: &OrderedPair, state: &State) -> Option<Reason> {
    let (lesser, greater) = pair.first_difference()?;
    if !lesser.is_uppercase()
        || !greater.is_lowercase()
        || pair.lesser.to_lowercase() <= pair.greater.to_lowercase()
    {
        return None;
    }
    let sentences = [
        format!(
            "{} compares strings by their code points, so {}.",
            location(state),
            pair.describe()
        ),
        "To ignore case, compare the results of casefold(), or sort with key=str.casefold.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

/// Applies `test` to the values that `==`, a search or a lookup found unequal, and returns its
/// first result.
fn find_unequal<T>(event: &Event, test: impl Fn(&Value, &Value) -> Option<T>) -> Option<T> {
    match *event {
        Event::Unequal { left, right } => test(left, right),
        Event::NotFound { wanted, container: Value::List(items) | Value::Tuple(items) } => {
            items.get().iter().take(MAX_CANDIDATES).find_map(|item| test(wanted, item))
        }
        Event::NotFound {
            wanted,
            container: Value::Dict(table) | Value::Set(table) | Value::View(table, ViewOf::Keys),
        } => table.get().entries().take(MAX_CANDIDATES).find_map(|entry| test(wanted, &entry.key)),
        _ => None,
    }
}

/// The texts of two short strings. Single characters are excluded, because a loop that searches for
/// `'a'` normally compares it with `'A'` too.
fn short_string_pair(left: &Value, right: &Value) -> Option<[Vec<u32>; 2]> {
    const MAX_LENGTH: usize = 80;
    let (Value::Str(a), Value::Str(b)) = (left, right) else { return None };
    let are_short = [a, b].iter().all(|s| (2..=MAX_LENGTH).contains(&s.length()));
    are_short.then(|| [a, b].map(|s| s.object.code_points()))
}

/// Calls a detector's function for each pair of strings whose order is compared.
struct Orderings {
    detect: fn(&OrderedPair, &State) -> Option<Reason>,
    /// The calls of `sorted` and `list.sort` that have `reverse=True`.
    reversed_sorts: HashSet<Span>,
}

struct OrderedPair {
    lesser: String,
    greater: String,
    is_in_reversed_sort: bool,
}

impl Orderings {
    fn stateful(detect: fn(&OrderedPair, &State) -> Option<Reason>) -> Box<dyn StatefulDetector> {
        Box::new(Orderings { detect, reversed_sorts: HashSet::new() })
    }
}

impl StatefulDetector for Orderings {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        match *event {
            Event::Calling { name: "sorted" | "sort", arguments } => {
                let reverse = arguments.keywords.iter().find(|(name, _)| &**name == "reverse");
                if reverse.and_then(|(_, value)| value.as_int()).is_some_and(|flag| flag != 0) {
                    self.reversed_sorts.insert(state.span);
                } else {
                    self.reversed_sorts.remove(&state.span);
                }
                None
            }
            Event::Ordering { left, right } if !left.object.is_bytes() => {
                let mut texts =
                    [as_string(&searchable_text(left)?), as_string(&searchable_text(right)?)];
                texts.sort();
                let [lesser, greater] = texts;
                let is_in_reversed_sort = self.reversed_sorts.contains(&state.span);
                (self.detect)(&OrderedPair { lesser, greater, is_in_reversed_sort }, state)
            }
            _ => None,
        }
    }
}

impl OrderedPair {
    /// The characters that decide the order, unless one string is a prefix of the other.
    fn first_difference(&self) -> Option<(char, char)> {
        self.lesser.chars().zip(self.greater.chars()).find(|(a, b)| a != b)
    }

    /// A clause that gives the order and its cause.
    fn describe(&self) -> String {
        let [lesser, greater] =
            [&self.lesser, &self.greater].map(|it| excerpt_of_text(&code_points(it)));
        let cause = match self.first_difference() {
            Some(_) if self.lesser.chars().count() == 1 && self.greater.chars().count() == 1 => {
                String::new()
            }
            Some((a, b)) => {
                format!(", because {} is less than {}", glyph(a.into()), glyph(b.into()))
            }
            None => ", which starts with it and is longer".into(),
        };
        let reversal = if self.is_in_reversed_sort {
            format!(
                ". With reverse=True the greater string is first, so {greater} comes before {lesser}"
            )
        } else {
            String::new()
        };
        format!("{lesser} is less than {greater}{cause}{reversal}")
    }
}

fn as_string(text: &[u32]) -> String {
    text.iter().map(|point| char::from_u32(*point).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn stripped(text: &[u32]) -> &[u32] {
    let start = text.iter().take_while(|point| is_space(**point)).count();
    let trailing = text[start..].iter().rev().take_while(|point| is_space(**point)).count();
    &text[start..text.len() - trailing]
}
