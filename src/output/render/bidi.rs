//! Keeps right-to-left text from reordering the numbers beside it.

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

/// Splits `text` into runs, each with whether it must be isolated. Right-to-left text comes only
/// from the user, so it is either quoted or the whole of `text`.
pub fn runs(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut runs = Vec::new();
    let mut start = 0;
    let mut open_quote = None;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        // A quote inside a word is an apostrophe, and one inside a literal is part of its text.
        let opens = open_quote.is_none() && matches!(c, '\'' | '"') && !previous.is_alphabetic();
        if opens || open_quote == Some(c) && previous != '\\' {
            // The quotes stay outside the isolate, so that they are not reordered.
            let end = if opens { at + 1 } else { at };
            runs.push(&text[start..end]);
            (start, open_quote) = (end, opens.then_some(c));
        }
        previous = if previous == '\\' && c == '\\' { ' ' } else { c };
    }
    runs.push(&text[start..]);
    runs.into_iter().map(|run| (run, run.contains(is_right_to_left)))
}

/// Whether the first letter is right-to-left, which is how Unicode decides the direction.
pub fn starts_right_to_left(run: &str) -> bool {
    run.chars().find(|c| c.is_alphabetic()).is_some_and(is_right_to_left)
}

/// Wraps right-to-left runs in Unicode's isolate characters, for formats without `<bdi>`.
pub fn isolated(text: &str) -> String {
    let isolate = |(run, must_be_isolated): (&str, bool)| {
        if must_be_isolated {
            format!(
                "{}{run}\u{2069}",
                if starts_right_to_left(run) { '\u{2067}' } else { '\u{2066}' }
            )
        } else {
            run.into()
        }
    };
    runs(text).map(isolate).collect()
}

/// Appends a left-to-right mark if needed, so that a terminal does not swap neighbouring cells.
pub fn with_ltr_mark(text: &str) -> String {
    format!("{text}{}", if text.contains(is_right_to_left) { "\u{200e}" } else { "" })
}
