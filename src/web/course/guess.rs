//! Compares a student's guess with the answer, and accepts the common ways to type it.

use unicode_normalization::UnicodeNormalization;

use super::{Answer, Question};
use crate::cpython::layout::Field;
use crate::output::view::Part;
use crate::web::digits::whole_number;

const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];
/// The words that may follow a number. `kB` and `bits` are excluded: they change its meaning.
const UNITS: [&str; 14] = [
    "b",
    "byte",
    "character",
    "char",
    "letter",
    "code",
    "point",
    "codepoint",
    "object",
    "string",
    "time",
    "more",
    "long",
    "item",
];
const QUOTES: [char; 7] = ['\'', '"', '`', '‘', '’', '“', '”'];

#[derive(Debug, PartialEq)]
pub enum Judgement {
    Right,
    Wrong,
    /// The guess has the wrong type, so the student is asked again with this message.
    Unclear(&'static str),
}

impl Judgement {
    fn of(is_right: bool) -> Judgement {
        if is_right { Judgement::Right } else { Judgement::Wrong }
    }
}

impl Question {
    /// Like [`Answer::judge`], but also accepts a number in the forms that this question suggests.
    pub fn judge(&self, answer: &Answer, guess: &str) -> Judgement {
        let Some(Value::Number(number)) = Value::printed(answer.to_string().trim()) else {
            return answer.judge(guess);
        };
        let guess = self.without_unit(guess);
        // The picture of the state shows each field as bits.
        let shows_bits = self.settings.focus == Some(Part::Field(Field::State));
        if shows_bits && i128::from_str_radix(&guess, 2) == Ok(number) {
            return Judgement::Right;
        }
        answer.judge(&guess)
    }

    /// Removes a last word that the question uses too, as in `255 blocks` for "How many blocks?".
    fn without_unit(&self, guess: &str) -> String {
        let guess = normalise(guess);
        let wording = self.wording.markdown.to_lowercase();
        let mut words = wording.split(|character: char| !character.is_alphabetic());
        let singular = |word: &str| word.strip_suffix('s').unwrap_or(word).to_string();
        match guess.rsplit_once(' ') {
            Some((number, unit))
                if typed_number(number).is_some()
                    && words.any(|word| singular(word) == singular(unit)) =>
            {
                number.into()
            }
            _ => guess,
        }
    }
}

impl Answer {
    /// Whether the answer is only whitespace, so that an empty guess is right.
    pub fn is_blank(&self) -> bool {
        self.to_string().trim().is_empty()
    }

    pub fn judge(&self, guess: &str) -> Judgement {
        let guess = guess.trim();
        match self {
            Answer::Raises(class) => Judgement::of(names_exception(guess, class)),
            Answer::Text(text) | Answer::Value(text) => judge_text(guess, text.trim()),
        }
    }
}

fn judge_text(guess: &str, answer: &str) -> Judgement {
    if is_same_text(guess, answer) || is_same_text(unquoted(guess), answer) {
        return Judgement::Right;
    }
    match Value::printed(answer) {
        Some(Value::Number(number)) => match typed_number(guess) {
            Some(typed) => {
                Judgement::of(typed == number || zero_padded_bits(guess) == Some(number))
            }
            None if mentions_error(guess) => Judgement::Wrong,
            None => Judgement::Unclear("Type one whole number, such as 12."),
        },
        Some(Value::Boolean(boolean)) => match typed_boolean(guess.trim_end_matches(',')) {
            Some(typed) => Judgement::of(typed == boolean),
            None => Judgement::Unclear("Type True or False."),
        },
        None => Judgement::of(are_same_values(guess, answer) || is_same_repr(guess, answer)),
    }
}

/// A printed word that can be typed in more ways than one.
enum Value {
    Number(i128),
    Boolean(bool),
}

impl Value {
    fn printed(word: &str) -> Option<Value> {
        match word {
            "True" => Some(Value::Boolean(true)),
            "False" => Some(Value::Boolean(false)),
            _ => {
                let number: i128 = word.parse().ok()?;
                // `007` is a text, and 7 is a wrong answer for it.
                if number.to_string() == word { Some(Value::Number(number)) } else { None }
            }
        }
    }

    fn is_typed_as(&self, word: &str) -> bool {
        match self {
            Value::Number(number) => typed_number(word) == Some(*number),
            Value::Boolean(boolean) => typed_boolean(word) == Some(*boolean),
        }
    }
}

/// Compares several numbers and Booleans, such as `yes and no` for `True False`.
fn are_same_values(guess: &str, answer: &str) -> bool {
    let printed: Option<Vec<Value>> = answer.split_whitespace().map(Value::printed).collect();
    let Some(printed) = printed.filter(|values| !values.is_empty()) else { return false };
    let fits = |words: Vec<&str>| {
        let is_filler =
            |word: &str| word.is_empty() || word.eq_ignore_ascii_case("and") || is_unit(word);
        let typed: Vec<&str> = words.into_iter().filter(|word| !is_filler(word)).collect();
        typed.len() == printed.len()
            && printed.iter().zip(typed).all(|(value, word)| value.is_typed_as(word))
    };
    // A comma inside a word may separate two numbers, or be a thousands separator.
    fits(guess.split(is_separator).collect())
        || fits(guess.split_whitespace().map(|word| word.trim_matches(is_separator)).collect())
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// Compares the texts in NFC, with curly quotes replaced by straight ones.
fn is_same_text(guess: &str, answer: &str) -> bool {
    let with_straight_quotes = |text: &str| -> String {
        text.replace(['‘', '’'], "'").replace(['“', '”'], "\"").nfc().collect()
    };
    matches_joined_lines(&with_straight_quotes(guess), &with_straight_quotes(answer))
}

/// The text box has one line, so spaces or a comma in the guess match a line break.
fn matches_joined_lines(guess: &str, answer: &str) -> bool {
    let mut lines = answer.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut rest = guess.trim().strip_prefix(lines.next().unwrap_or_default());
    for line in lines {
        rest = rest.and_then(|rest| strip_separator_and_line(rest, line));
    }
    rest == Some("")
}

fn strip_separator_and_line<'a>(text: &'a str, line: &str) -> Option<&'a str> {
    let spaced = text.trim_start();
    let after_comma =
        spaced.strip_prefix(',').and_then(|rest| rest.trim_start().strip_prefix(line));
    after_comma.or_else(|| spaced.strip_prefix(line).filter(|_| spaced.len() < text.len()))
}

/// Compares lists, tuples or literals, ignoring the kind of quotes and the spaces between items.
fn is_same_repr(guess: &str, answer: &str) -> bool {
    let is_repr = |line: &str| line.starts_with(['[', '(', '{', '\'']) || line.starts_with("b'");
    let lines: Vec<String> = answer.lines().map(normalise_repr).collect();
    answer.lines().any(is_repr)
        && ["", ","].iter().any(|separator| normalise_repr(guess) == lines.join(separator))
}

fn normalise_repr(text: &str) -> String {
    let mut normalised = String::new();
    let mut is_quoted = false;
    for character in text.nfc() {
        if QUOTES.contains(&character) {
            is_quoted = !is_quoted;
            normalised.push('\'');
        } else if is_quoted || !character.is_whitespace() {
            normalised.push(character);
        }
    }
    normalised
}

fn unquoted(text: &str) -> &str {
    text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES)).unwrap_or(text)
}

/// Converts to NFKC and lower case, and removes quotes and final punctuation.
fn normalise(text: &str) -> String {
    let text = text.nfkc().collect::<String>().to_lowercase().replace('−', "-");
    unquoted(text.trim_start_matches('=').trim_end_matches(['.', '!', '?']).trim()).into()
}

fn typed_boolean(word: &str) -> Option<bool> {
    match normalise(word).as_str() {
        "true" | "t" | "yes" | "y" => Some(true),
        "false" | "f" | "no" | "n" => Some(false),
        _ => None,
    }
}

fn typed_number(text: &str) -> Option<i128> {
    let text = normalise(text);
    let mut words: Vec<&str> = text.split_whitespace().collect();
    while words.last().is_some_and(|word| is_unit(word)) {
        words.pop();
    }
    let text = words.join(" ");
    if let Some(number) = NUMBER_WORDS.iter().position(|word| *word == text) {
        return number.try_into().ok();
    }
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("u+")) {
        return i128::from_str_radix(digits, 16).ok();
    }
    if let Some(digits) = text.strip_prefix("0b").filter(|digits| !digits.is_empty()) {
        return i128::from_str_radix(digits, 2).ok();
    }
    if let Some(digits) = text.strip_prefix("0o") {
        return i128::from_str_radix(digits, 8).ok();
    }
    // The unit may follow the number without a space: `78B`.
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[digits.len()..];
    if !unit.is_empty() && !is_unit(unit) {
        return None;
    }
    whole_number(digits.strip_suffix(".0").unwrap_or(digits))
}

/// The value of binary digits with a leading zero, such as `010`.
fn zero_padded_bits(text: &str) -> Option<i128> {
    i128::from_str_radix(normalise(text).strip_prefix('0')?, 2).ok()
}

fn is_unit(word: &str) -> bool {
    let word = word.to_lowercase();
    UNITS.contains(&word.strip_suffix('s').unwrap_or(&word))
}

fn mentions_error(guess: &str) -> bool {
    normalise(guess).contains("error")
}

/// Whether the guess names the exception's class, or just says that there is an error.
fn names_exception(guess: &str, class: &str) -> bool {
    let guess = normalise(guess);
    let before_message = guess.split(':').next().unwrap_or_default();
    let is_filler = |word: &&str| ["it", "raises", "a", "an"].contains(word);
    let name: String = before_message.split_whitespace().filter(|word| !is_filler(word)).collect();
    name == class.to_lowercase() || name == "error" || name == "exception"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(answer: &Answer, right: &[&str], wrong: &[&str], unclear: &[&str]) {
        for guess in right {
            assert_eq!(answer.judge(guess), Judgement::Right, "{guess} for {answer}");
        }
        for guess in wrong {
            assert_eq!(answer.judge(guess), Judgement::Wrong, "{guess} for {answer}");
        }
        for guess in unclear {
            assert!(matches!(answer.judge(guess), Judgement::Unclear(_)), "{guess} for {answer}");
        }
    }

    fn text(printed: &str) -> Answer {
        Answer::Text(printed.into())
    }

    #[test]
    fn numbers() {
        let right = ["78", " 78 bytes.", "78B", "78 Bytes", "= 78", "７８", "0x4e", "78.0", "'78'"];
        check(
            &text("78"),
            &right,
            &["79", "-78", "780", "error"],
            &["78 kB", "7 8", "7.8", "many"],
        );
        check(&text("1049"), &["1,049", "1 049", "1.049", "1_049 bytes"], &["1,048"], &["10,49"]);
        check(&text("4"), &["four", "Four code points", "4 characters"], &["five"], &["4 or 5"]);
        check(&text("007"), &["007", "'007'"], &["7"], &[]);
    }

    #[test]
    fn binary_numbers() {
        check(&text("2"), &["010", "0b010", "0b10", "0o2", "02"], &["10", "011", "0b11"], &["0b2"]);
        check(&text("0"), &["0B", "00"], &["01"], &[]);
    }

    #[test]
    fn a_question_adds_its_own_unit_and_its_bits() {
        let judge = |settings: &str, guess: &str| {
            let file = format!("# T\n## L\n### How many blocks?\n```py {settings}\nprint(4)\n```");
            let course = crate::web::course::Course::parse(&file);
            course.lessons[0].questions[0].judge(&text("4"), guess)
        };
        assert_eq!(judge("", "4 Blocks."), Judgement::Right);
        assert_eq!(judge("", "1 block"), Judgement::Wrong);
        assert!(matches!(judge("", "4 thousand"), Judgement::Unclear(_)));
        assert_eq!(judge("", "100"), Judgement::Wrong);
        assert_eq!(judge("show=a focus=state", "100"), Judgement::Right);
    }

    #[test]
    fn booleans() {
        check(
            &text("True"),
            &["true", "TRUE.", "yes", "T"],
            &["false", "no"],
            &["1", "true false"],
        );
        let right = ["true false", "True, False", "yes and no", "true,false"];
        check(&text("True False"), &right, &["False True", "True", "True False True"], &[]);
        check(&text("1049 2000"), &["1,049 and 2,000", "1049,2000"], &["1 49 2 0"], &[]);
        check(&text("5\n6"), &["5 6", "5, 6", "5 and 6 bytes"], &["56", "6 5"], &[]);
    }

    #[test]
    fn texts() {
        let right = ["café", "'café'", "“café”", "cafe\u{301}"];
        check(&text("café"), &right, &["Café", "cafe", "ca fé"], &[]);
        check(&text("it's"), &["it’s", "\"it's\""], &["its"], &[]);
        check(&text("a\nb"), &["a b", "a, b"], &["ab"], &[]);
        check(&text(""), &["''"], &["a", "and"], &[]);
        check(&text("['a b', 'c']"), &[r#"["a b","c"]"#], &["['ab', 'c']"], &[]);
        check(&text(r"b'\xc3'"), &[r#"b"\xc3""#], &[r"'\xc3'"], &[]);
    }

    #[test]
    fn brackets_and_commas_that_are_printed_count() {
        check(&text("[1, 2]"), &["[1,2]", "[ 1, 2 ]"], &["(1, 2)", "1, 2", "[1 2]"], &[]);
        check(&text("(True, False)"), &["(True,False)"], &["[True, False]", "True False"], &[]);
        check(&text("1 2"), &["1, 2"], &["(1, 2)", "[1, 2]"], &[]);
        check(&text("[5]"), &["[5]"], &["5", "(5)"], &[]);
        check(&text("1, 2"), &["1, 2"], &["1 2"], &[]);
    }

    #[test]
    fn a_space_or_a_comma_stands_for_a_line_break() {
        let right = ["a,b,c", "a b c", "a, b c", "a ,b,  c"];
        check(&text("a\nb\nc"), &right, &["abc", "a,b", "a,,b,c", "a,b,c,d"], &[]);
        check(&text("a\n\n  b"), &["a b", "a,b"], &["ab"], &[]);
        check(&text("a\n,b"), &["a ,b", "a,,b"], &["a b"], &[]);
        check(&text("[1, 2]\n['a']"), &[r#"[1,2], ["a"]"#, "[1,2] ['a']"], &["[1, 2, 'a']"], &[]);
    }

    #[test]
    fn exceptions() {
        let right = ["TypeError", "type error", "an error", "It raises a TypeError: no"];
        check(&Answer::Raises("TypeError".into()), &right, &["ValueError", "no error", "5"], &[]);
    }
}
