//! The classic mistakes with strings, each with what happens and what to write.

use super::reasons::About;
use crate::report::notes;
use crate::snippet::trace::Pitfall;
use crate::text::{columns, excerpt, printable, shorten};
use crate::words::{commas, count};

/// `place` is the code at fault, with its line.
pub fn explain(pitfall: &Pitfall, place: &str) -> (About, Vec<String>) {
    let text = |text: &[u32]| excerpt(text.iter().copied(), 24);
    let name = |name: &str| shorten(&printable(name), 24);
    let (about, what, advice) = match pitfall {
        Pitfall::DifferInCase { left, right } => (
            About::Equal,
            format!(
                "In {place}, {} and {} differ in case, so they are unequal.",
                text(left),
                text(right)
            ),
            "To ignore case, compare their casefold().",
        ),
        Pitfall::DifferInSpace { left, right } => (
            About::Equal,
            format!(
                "In {place}, {} and {} differ in white space, so they are unequal.",
                text(left),
                text(right)
            ),
            "strip() gives a string without the spaces and line breaks at its ends.",
        ),
        Pitfall::TextIsNotNumber => (
            About::Equal,
            format!("In {place}, a str meets a number, and those are never equal."),
            "int() reads a number from its digits.",
        ),
        Pitfall::DigitsSortAsText => (
            About::Equal,
            format!(
                "{place} compares strings one character at a time from the left, so '10' comes before '9'."
            ),
            "To compare the numbers, use int.",
        ),
        Pitfall::CapitalsSortFirst => (
            About::Equal,
            format!("{place} compares strings by their code points, so 'Z' comes before 'a'."),
            "To ignore case, compare their casefold(), or sort with key=str.casefold.",
        ),
        Pitfall::BareAlternative => (
            About::Equal,
            format!(
                "{place} is always true, because what follows or is a string on its own, and any string but '' counts as true."
            ),
            "To test for one of several texts, use in, as in x in ('a', 'b').",
        ),
        Pitfall::FindAsCondition => (
            About::Equal,
            format!(
                "{place} gives an index: -1 for not found, which counts as true, and 0 for the start, which counts as false."
            ),
            "To test for a part, write part in s.",
        ),
        Pitfall::StripTakesCharacters => (
            About::Length,
            format!(
                "{place} takes its argument as a set of characters, and removes any of them, in any order."
            ),
            "To remove one exact text, use removeprefix or removesuffix.",
        ),
        Pitfall::MissingComma => (
            About::Length,
            format!("{place} is one item, because Python joins literals that stand side by side."),
            "A comma between them makes two.",
        ),
        Pitfall::EscapeInPath => (
            About::Length,
            format!(
                "In {place}, a backslash starts an escape, so that \\n is one line break and \\t is one tab."
            ),
            "To keep the backslashes, write r before the quote.",
        ),
        Pitfall::RepeatedReferences => (
            About::Is,
            format!(
                "{place} repeats references and copies no object, so several slots lead to one container."
            ),
            "A comprehension builds a new one for each slot.",
        ),
        Pitfall::ContainerSize => (
            About::Size,
            format!(
                "{place} counts only the container and its references, and not the strings that they lead to."
            ),
            "The model leaves that figure out, since it depends on the room that the container has to spare.",
        ),
        Pitfall::StrOfBytes => (
            About::Codec,
            format!(
                "{place} doesn't decode: it gives the literal of the bytes, with the b and the quotes."
            ),
            "To get the text, call decode().",
        ),
        Pitfall::LoopVariableRebound { variable } => (
            About::Unchanged,
            format!(
                "{place} only points the name {} at a new string, and the list's slot still leads to the old one.",
                name(variable)
            ),
            "Build a new list with a comprehension, or assign to the slot by its index.",
        ),
        Pitfall::IndexBeyondText { length } => (
            About::Length,
            format!(
                "In {place}, the string has {}, and indices start at 0.",
                count(*length, "character")
            ),
            "An index must name a character, while a slice just stops at the end.",
        ),
        Pitfall::ByteIsNumber => (
            About::Codec,
            format!(
                "{place} is a number, because a bytes object is a row of numbers from 0 to 255."
            ),
            "Python prints it in decimal, and the picture has it in hex.",
        ),
        Pitfall::CaseChangesLength { before, after } => (
            About::Length,
            format!("In {place}, the one character {} becomes {}.", text(&[*before]), text(after)),
            "So a change of case can change the length.",
        ),
        Pitfall::SplitAtEachSpace => (
            About::Length,
            format!(
                "{place} cuts at every single space, so it finds '' beside a space that has no word there."
            ),
            "split() with no argument cuts at each run of white space.",
        ),
        Pitfall::SplitMissesSpace { point } => (
            About::Length,
            format!(
                "{place} cuts only at the ordinary space, and this text has {}.",
                notes::named(*point)
            ),
            "split() with no argument cuts at every kind of white space.",
        ),
        Pitfall::PaddingCountsCodePoints { text: padded } => (
            About::Length,
            format!(
                "{place} pads by counting code points: {} has {}, but usually takes {} on a screen.",
                text(padded),
                commas(padded.len()),
                count(columns(padded), "column")
            ),
            "So it may not line up with other rows.",
        ),
        Pitfall::NoReturn { function } => (
            About::Unchanged,
            format!("{place} gives None, because {}() ends without a return.", name(function)),
            "A function's own names go when it ends, so it must return the string that it built.",
        ),
    };
    (about, vec![what, advice.into()])
}
