//! Finds the words of a sentence that are code: literals, calls, dotted names and C names.

/// Splits `text` into runs, each with whether it is code.
pub fn code_in(text: &str) -> Vec<(&str, bool)> {
    let mut runs = Vec::new();
    let mut plain = 0;
    let mut at = 0;
    while at < text.len() {
        let word = &text[at..at + word_length(&text[at..])];
        let bare = word.trim_end_matches(['.', ',', ':', ';', '?', '!']);
        if is_code(bare) {
            runs.extend([(&text[plain..at], false), (bare, true)]);
            plain = at + bare.len();
        }
        at += word.len() + 1;
    }
    runs.push((&text[plain..], false));
    runs
}

/// The length up to the first space that is outside quotes, and outside the brackets of a call or a
/// subscript.
fn word_length(text: &str) -> usize {
    let mut quote = None;
    let mut depth = 0_usize;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let is_apostrophe = previous.is_alphabetic() && !matches!(&text[..at], "b" | "f");
        match (quote, c) {
            (Some(open), _) if c == open && previous != '\\' => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') if !is_apostrophe => quote = Some(c),
            (None, '(' | '[') if at > 0 => depth += 1,
            (None, ')' | ']') => depth = depth.saturating_sub(1),
            (None, ' ') if depth == 0 => return at,
            _ => {}
        }
        previous = if previous == '\\' && c == '\\' { ' ' } else { c };
    }
    // A quote or a bracket that is never closed counts as an ordinary character.
    if quote.is_some() || depth > 0 { text.find(' ').unwrap_or(text.len()) } else { text.len() }
}

fn is_code(word: &str) -> bool {
    let is_literal =
        word.trim_start_matches(['b', 'f']).starts_with('\'') && word.matches('\'').count() > 1;
    let starts_as_a_name = word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    let is_call = word.contains(['(', '[']) && word.ends_with([')', ']']);
    let is_c_name = word.contains('_') || word.starts_with("Py") && word.ends_with("Object");
    is_literal || starts_as_a_name && (is_call || is_c_name || word.contains('.'))
}
