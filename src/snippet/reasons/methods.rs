//! Methods of `str` that do something other than their names suggest.

use super::{
    About, Detector, DetectorInput, Reason, call_of, excerpt_of_text, location, non_ascii_text,
    searchable_text,
};
use crate::inspect::annotate::remarks::{literal_or_s, named};
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::value::Value;
use crate::text::columns;
use crate::text::unicode::{Case, is_space};
use crate::text::words::{commas, count};

pub const STRIP_TAKES_CHARACTERS: Detector = Detector {
    id: "strip-takes-characters",
    about: About::Length,
    input: DetectorInput::Events(strip_takes_characters),
};

/// `'text.txt'.rstrip('.txt')`. It is reported only if the argument is a prefix or suffix of the
/// text, and more than that is removed.
fn strip_takes_characters(event: &Event, state: &State) -> Option<Reason> {
    let [Value::Str(s), Value::Str(argument)] = call_of(event, &["strip", "lstrip", "rstrip"])?[..]
    else {
        return None;
    };
    let text = searchable_text(s)?;
    let characters = searchable_text(argument).filter(|characters| characters.len() > 2)?;
    characters.iter().filter_map(|point| char::from_u32(*point)).find(|c| c.is_alphabetic())?;
    let is_listed = |point: Option<&u32>| point.is_some_and(|point| characters.contains(point));
    let strips = |one_sided| call_of(event, &["strip", one_sided]).is_some();
    let front = text.strip_prefix(&characters[..]).filter(|_| strips("lstrip"));
    let back = text.strip_suffix(&characters[..]).filter(|_| strips("rstrip"));
    let rest = back.or(front)?;
    if !(strips("lstrip") && is_listed(rest.first()) || strips("rstrip") && is_listed(rest.last()))
    {
        return None;
    }
    let [s, affix] = [&text, &characters].map(|it| literal_or_s(it));
    let advice = match (back.is_some(), state.target.rules.has_remove_affix) {
        (true, true) => format!("{s}.removesuffix({affix})"),
        (false, true) => format!("{s}.removeprefix({affix})"),
        (true, false) => format!("{s}[:-len({affix})]"),
        (false, false) => format!("{s}[len({affix}):]"),
    };
    let sentences = [
        format!(
            "{} takes its argument as a set of characters, and removes any of them, in any order.",
            location(state)
        ),
        "To remove exactly that text, write:".into(),
    ];
    Some(Reason::new(state.span, sentences).with_advice(advice))
}

pub const SPLIT_AT_EACH_SPACE: Detector = Detector {
    id: "split-at-each-space",
    about: About::Length,
    input: DetectorInput::Events(split_at_each_space),
};

/// `'a  b'.split(' ')`. It is ignored if no piece is empty.
fn split_at_each_space(event: &Event, state: &State) -> Option<Reason> {
    let text = split_at_spaces(event).filter(|text| !text.is_empty())?;
    text.split(|point| *point == u32::from(' ')).find(|piece| piece.is_empty())?;
    let sentences = [
        format!(
            "{} splits at every single space, so it gives '' between two spaces, and for a space at either end.",
            location(state)
        ),
        "split() with no argument treats consecutive white space as one separator.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const SPLIT_MISSES_SPACE: Detector = Detector {
    id: "split-misses-space",
    about: About::Length,
    input: DetectorInput::Events(split_misses_space),
};

/// `'a\xa0b'.split(' ')`.
fn split_misses_space(event: &Event, state: &State) -> Option<Reason> {
    let other =
        split_at_spaces(event)?.into_iter().find(|point| *point > 0x7f && is_space(*point))?;
    let sentences = [
        format!(
            "{} splits only at the ordinary space, and this text contains {}.",
            location(state),
            named(other)
        ),
        "split() with no argument splits at every kind of white space.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const CASE_CHANGES_LENGTH: Detector = Detector {
    id: "case-changes-length",
    about: About::Length,
    input: DetectorInput::Events(case_changes_length),
};

/// `'ß'.upper()`.
fn case_changes_length(event: &Event, state: &State) -> Option<Reason> {
    let cases = [("upper", Case::Upper), ("lower", Case::Lower), ("casefold", Case::Fold)];
    let (arguments, case) =
        cases.into_iter().find_map(|(name, case)| Some((call_of(event, &[name])?, case)))?;
    let [Value::Str(s)] = arguments[..] else { return None };
    let (before, after) = non_ascii_text(s)?.into_iter().find_map(|point| {
        let mut changed = Vec::new();
        state.target.rules.unicode.push_in_case(point, case, &mut changed);
        (changed.len() > 1).then_some((point, changed))
    })?;
    let sentences = [
        format!(
            "In {}, the single character {} becomes {}.",
            location(state),
            excerpt_of_text(&[before]),
            excerpt_of_text(&after)
        ),
        "So a change of case can change the length.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const PADDING_COUNTS_CODE_POINTS: Detector = Detector {
    id: "padding-counts-code-points",
    about: About::Length,
    input: DetectorInput::Events(padding_counts_code_points),
};

/// `'日本'.ljust(6)`. It is ignored if no padding is added, or if each code point takes one column.
fn padding_counts_code_points(event: &Event, state: &State) -> Option<Reason> {
    let Event::Padding { text, width } = *event else { return None };
    let text =
        non_ascii_text(text).filter(|text| width > text.len() && columns(text) != text.len())?;
    let screen_width = count(columns(&text), "column");
    let sentences = [
        format!(
            "{} pads by counting code points: {} has {}, but usually takes {screen_width} on a screen.",
            location(state),
            excerpt_of_text(&text),
            commas(text.len())
        ),
        "So it may not line up with other rows.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

/// The text in `text.split(' ')`.
fn split_at_spaces(event: &Event) -> Option<Vec<u32>> {
    let [Value::Str(s), Value::Str(separator)] = call_of(event, &["split", "rsplit"])?[..] else {
        return None;
    };
    if searchable_text(separator)? == [u32::from(' ')] { searchable_text(s) } else { None }
}
