//! A question's code, and the other values that "Another like this" gives it.
//!
//! A line offers them in a comment: `word = 'hello'  # or 'hi', NAME`, or `n = 3  # or 2..9`.

use unicode_segmentation::UnicodeSegmentation;

use super::Diagnostic;
use crate::text::{printable, quote};

/// The values of `NAME` until the student gives their own. They cover ASCII to UCS-4.
const NAMES: [&str; 24] = [
    "Zoë",
    "Amara",
    "Łucja",
    "李明",
    "Søren",
    "Noor",
    "Мария",
    "José",
    "さくら",
    "Kwame",
    "Σοφία",
    "Inès",
    "민준",
    "Oliver",
    "Çağla",
    "Nguyễn",
    "Björk",
    "Priya",
    "Иван",
    "Dvořák",
    "𠮷田",
    "Tom",
    "Siân",
    "Mei 🌸",
];
/// A student's name is shortened to this many code points, so that its picture fits.
const MAX_NAME_LENGTH: usize = 24;
const MAX_RANGE_LENGTH: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// Variant 0 is the original question.
    pub number: usize,
    /// The student's name, which is used in each line that offers `NAME`.
    pub name: Option<String>,
}

impl Variant {
    pub fn numbered(number: usize) -> Variant {
        Variant { number, name: None }
    }

    pub fn set_name(&mut self, typed: &str) {
        let mut name = String::new();
        for grapheme in typed.trim().graphemes(true) {
            if name.chars().count() + grapheme.chars().count() > MAX_NAME_LENGTH {
                break;
            }
            name.push_str(grapheme);
        }
        self.name = if name.is_empty() { None } else { Some(name) };
    }
}

#[derive(Debug)]
pub struct Code {
    /// The line of the course's file on which the code starts.
    pub first_line: usize,
    lines: Vec<Line>,
}

#[derive(Debug)]
enum Line {
    Fixed(String),
    Varied {
        /// The text before the value, such as `word = `.
        start: String,
        /// The original is first.
        values: Vec<String>,
        takes_name: bool,
    },
}

impl Code {
    pub fn read(text: &str, first_line: usize, mistakes: &mut Vec<Diagnostic>) -> Code {
        if text.trim_start().starts_with(">>>") {
            let message =
                "Leave out the >>> prompts and the output. For the prompt, write as=repl.";
            mistakes.push(Diagnostic::new(first_line, message));
        }
        // The starting index in `NAMES` varies between questions, but not between lines.
        let first_name = text.len() % NAMES.len();
        let mut lines = Vec::new();
        for (number, line) in (first_line..).zip(text.trim_end().lines()) {
            match Line::read(line, first_name) {
                Ok(line) => lines.push(line),
                Err(message) => {
                    mistakes.push(Diagnostic::new(number, message));
                    lines.push(Line::Fixed(line.into()));
                }
            }
        }
        Code { first_line, lines }
    }

    pub fn original(&self) -> String {
        self.text(&Variant::default())
    }

    /// The code of a variant. All lines change together, so a teacher can pair their values.
    pub fn text(&self, variant: &Variant) -> String {
        let lines: Vec<String> = self.lines.iter().map(|line| line.text(variant)).collect();
        lines.join("\n")
    }

    /// The number of variants that are needed to use every value, including the original.
    pub fn variant_count(&self) -> usize {
        let counts = self.lines.iter().map(|line| match line {
            Line::Fixed(_) => 1,
            Line::Varied { values, .. } => values.len(),
        });
        counts.max().unwrap_or(1)
    }

    pub fn takes_name(&self) -> bool {
        self.lines.iter().any(|line| matches!(line, Line::Varied { takes_name: true, .. }))
    }
}

impl Line {
    fn read(line: &str, first_name: usize) -> Result<Line, String> {
        let Some((statement, comment)) = split_outside_literals(line, '#') else {
            return Ok(Line::Fixed(line.into()));
        };
        let Some(offered) = comment.trim_start().strip_prefix("or ") else {
            return Ok(Line::Fixed(line.into()));
        };
        let Some((target, original)) = split_outside_literals(statement, '=') else {
            return Err("Only an assignment can offer other values: n = 3  # or 4, 5".into());
        };

        let mut values = vec![original.trim().to_string()];
        let mut takes_name = false;
        for item in items(offered) {
            if item.is_empty() {
                return Err("A value is missing from this list.".into());
            } else if item == "NAME" {
                takes_name = true;
                let names = NAMES.iter().cycle().skip(first_name).take(NAMES.len());
                values.extend(names.map(|name| literal(name)));
            } else if let Some(numbers) = range(item) {
                let numbers = numbers?.into_iter().filter(|number| number != original.trim());
                values.extend(numbers);
            } else {
                values.push(item.into());
            }
        }
        Ok(Line::Varied { start: format!("{target}= "), values, takes_name })
    }

    fn text(&self, variant: &Variant) -> String {
        match self {
            Line::Fixed(text) => text.clone(),
            Line::Varied { start, values, takes_name } => match &variant.name {
                Some(name) if *takes_name => format!("{start}{}", literal(name)),
                _ => format!("{start}{}", values[variant.number % values.len()]),
            },
        }
    }
}

/// Splits Python at the first `separator` that is outside strings and brackets.
fn split_outside_literals(code: &str, separator: char) -> Option<(&str, &str)> {
    let mut open_quote = None;
    let mut depth = 0_usize;
    let mut characters = code.char_indices();
    while let Some((offset, character)) = characters.next() {
        if let Some(quote) = open_quote {
            if character == '\\' {
                characters.next();
            } else if character == quote {
                open_quote = None;
            }
        } else if character == separator && depth == 0 {
            return Some((&code[..offset], &code[offset + separator.len_utf8()..]));
        } else {
            match character {
                '\'' | '"' => open_quote = Some(character),
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    None
}

fn items(mut list: &str) -> Vec<&str> {
    let mut items = Vec::new();
    while let Some((item, rest)) = split_outside_literals(list, ',') {
        items.push(item.trim());
        list = rest;
    }
    items.push(list.trim());
    items
}

/// The numbers of `2..9`, both ends included, in a fixed random order. `None` for other items.
fn range(item: &str) -> Option<Result<Vec<String>, String>> {
    let (first, last) = item.split_once("..")?;
    let (first, last): (i32, i32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    if first > last || first.abs_diff(last) as usize >= MAX_RANGE_LENGTH {
        return Some(Err(format!(
            "{} must go from a smaller number to a larger, with at most 10,000 in all.",
            quote(item)
        )));
    }
    let mut numbers: Vec<i32> = (first..=last).collect();
    numbers.sort_by_cached_key(|number| xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes()));
    Some(Ok(numbers.iter().map(i32::to_string).collect()))
}

/// Writes `text` as a Python string literal.
fn literal(text: &str) -> String {
    let text = printable(&text.replace('\\', r"\\"));
    if text.contains('\'') && !text.contains('"') {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"\'"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variants(text: &str) -> Vec<String> {
        let mut mistakes = Vec::new();
        let code = Code::read(text, 1, &mut mistakes);
        assert_eq!(mistakes, []);
        (0..code.variant_count()).map(|number| code.text(&Variant::numbered(number))).collect()
    }

    #[test]
    fn lines_change_together() {
        let all = variants("a = 1  # or 2, 3\nb = 'x' # or 'y'\nprint(a)  # a remark");
        let end = "\nprint(a)  # a remark";
        let starts = ["a = 1\nb = 'x'", "a = 2\nb = 'y'", "a = 3\nb = 'x'"];
        assert_eq!(all, starts.map(|start| format!("{start}{end}")));
    }

    #[test]
    fn a_comma_or_a_hash_in_a_value_is_part_of_it() {
        let all = variants(r"s = '# or =' # or 'a, \'b', ['c', 'd']");
        assert_eq!(all, ["s = '# or ='", r"s = 'a, \'b'", "s = ['c', 'd']"]);
    }

    #[test]
    fn a_range_gives_each_number_once() {
        let mut all = variants("n = 3  # or 2..5");
        all.sort();
        assert_eq!(all, ["n = 2", "n = 3", "n = 4", "n = 5"]);
    }

    #[test]
    fn a_name_is_only_ever_a_string() {
        let code = Code::read("s = 'a'  # or NAME", 1, &mut Vec::new());
        let mut variant = Variant::default();
        variant.set_name(" O'Neil\"\\\n\u{202e}x ");
        assert_eq!(code.text(&variant), r#"s = 'O\'Neil"\\\n\u202ex'"#);
    }
}
