//! The format specification mini-language, as in `{x:>10,.2f}`, and the formatting of numbers.

use crate::snippet::interpreter::halt::{Halt, Result, unmodelled, value_error};
use crate::text::{check_length, code_points, excerpt};

/// The largest precision that is modelled.
const MAX_PRECISION: usize = 400;

#[derive(Clone, Copy, Default)]
pub struct Spec {
    pub fill: Option<u32>,
    /// `<`, `>`, `^`, or `=` for padding after the sign.
    pub align: Option<char>,
    /// `+`, `-` or a space.
    pub sign: Option<char>,
    /// `#`.
    pub is_alternate: bool,
    pub pads_with_zeros: bool,
    pub width: usize,
    /// `,` or `_`.
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub presentation: Option<char>,
}

/// Reads a format string from left to right.
pub struct Cursor<'a> {
    pub rest: &'a [u32],
}

impl Cursor<'_> {
    pub fn peek(&self) -> Option<char> {
        self.rest.first().map(|point| char::from_u32(*point).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[1..];
        Some(next)
    }

    pub fn take_one_of(&mut self, choices: &str) -> Option<char> {
        if choices.contains(self.peek()?) { self.take() } else { None }
    }

    pub fn take_number(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit) = self.take_one_of("0123456789").and_then(|c| c.to_digit(10)) {
            number =
                Some(number.unwrap_or(0_usize).saturating_mul(10).saturating_add(digit as usize));
        }
        number
    }
}

pub fn unmodelled_spec(text: &[u32]) -> Halt {
    unmodelled(format!("the format {} for this value", excerpt(text.iter().copied(), 24)))
}

impl Spec {
    pub fn parse(text: &[u32]) -> Result<Spec> {
        const ALIGNMENTS: &str = "<>^=";
        let has_fill =
            Cursor { rest: text.get(1..).unwrap_or_default() }.take_one_of(ALIGNMENTS).is_some();
        let mut cursor = Cursor { rest: &text[usize::from(has_fill)..] };
        let spec = Spec {
            fill: has_fill.then(|| text[0]),
            align: cursor.take_one_of(ALIGNMENTS),
            sign: cursor.take_one_of("+- "),
            is_alternate: cursor.take_one_of("#").is_some(),
            pads_with_zeros: cursor.take_one_of("0").is_some(),
            width: cursor.take_number().unwrap_or(0),
            grouping: cursor.take_one_of(",_"),
            precision: match cursor.take_one_of(".") {
                Some(_) => Some(cursor.take_number().ok_or_else(|| unmodelled_spec(text))?),
                None => None,
            },
            presentation: cursor.take(),
        };
        check_length(spec.width)?;
        let is_modelled_presentation =
            spec.presentation.is_none_or(|c| c == '%' || (c.is_ascii_alphabetic() && c != 'z'));
        if cursor.peek().is_some() || !is_modelled_presentation {
            return Err(unmodelled_spec(text));
        }
        if let (Some(separator), Some('n')) = (spec.grouping, spec.presentation) {
            return Err(value_error(format!("Cannot specify '{separator}' with 'n'.")));
        }
        Ok(spec)
    }

    /// Whether formatting leaves a str of this length unchanged.
    pub fn needs_no_change(&self, length: usize) -> bool {
        self.width <= length && self.precision.is_none_or(|precision| precision >= length)
    }

    /// Returns `None` for a combination whose error message is not modelled.
    pub fn check_for_str(&self, takes_zero_flag: bool) -> Option<Result<()>> {
        let is_after_sign = self.align == Some('=')
            || self.align.is_none() && self.pads_with_zeros && !takes_zero_flag;
        match (self.presentation, self.grouping) {
            (Some('s') | None, Some(separator)) => {
                return Some(Err(value_error(format!("Cannot specify '{separator}' with 's'."))));
            }
            (_, Some(_)) => return None,
            _ => {}
        }
        match self.presentation {
            Some('s') | None if matches!(self.sign, Some('+' | '-')) => {
                Some(Err(value_error("Sign not allowed in string format specifier")))
            }
            Some('s') | None if self.sign.is_some() || self.is_alternate => None,
            Some('s') | None if is_after_sign => {
                Some(Err(value_error("'=' alignment not allowed in string format specifier")))
            }
            Some('s') | None => Some(Ok(())),
            Some(code) => Some(Err(unknown_code(code, "str"))),
        }
    }

    pub fn format_text(&self, text: &[u32]) -> Vec<u32> {
        let kept =
            &text[..self.precision.map_or(text.len(), |precision| precision.min(text.len()))];
        self.pad(&[], kept, self.align.unwrap_or('<'))
    }

    pub fn format_int(&self, number: i64) -> Option<Result<Vec<u32>>> {
        let magnitude = number.unsigned_abs();
        let (prefix, digits, group) = match self.presentation.unwrap_or('d') {
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%' => return self.format_float(number as f64),
            'd' => ("", magnitude.to_string(), 3),
            // A program starts in the C locale, which groups no digits.
            'n' => ("", magnitude.to_string(), 3),
            'b' => ("0b", format!("{magnitude:b}"), 4),
            'o' => ("0o", format!("{magnitude:o}"), 4),
            'x' => ("0x", format!("{magnitude:x}"), 4),
            'X' => ("0X", format!("{magnitude:X}"), 4),
            'c' if self.sign.is_none()
                && !self.is_alternate
                && self.grouping.is_none()
                && self.precision.is_none() =>
            {
                let point = u32::try_from(number)
                    .ok()
                    .filter(|point| *point <= crate::text::MAX_CODE_POINT)?;
                return Some(Ok(self.pad(&[], &[point], self.number_alignment())));
            }
            'c' => return None,
            code => return self.grouping.is_none().then(|| Err(unknown_code(code, "int"))),
        };
        if let (Some(','), Some(code @ ('b' | 'o' | 'x' | 'X'))) =
            (self.grouping, self.presentation)
        {
            return Some(Err(value_error(format!("Cannot specify ',' with '{code}'."))));
        } else if self.precision.is_some() {
            return Some(Err(value_error("Precision not allowed in integer format specifier")));
        }
        let prefix = if self.is_alternate { prefix } else { "" };
        Some(Ok(self.assemble(number < 0, prefix, &digits, group, "")))
    }

    pub fn format_float(&self, number: f64) -> Option<Result<Vec<u32>>> {
        let magnitude = number.abs();
        let precision = self.precision.unwrap_or(6);
        if precision > MAX_PRECISION || !number.is_finite() {
            return None;
        }
        let text = match (self.presentation, self.precision) {
            (Some('f' | 'F'), _) => format!("{magnitude:.precision$}"),
            (Some('%'), _) => format!("{:.precision$}%", magnitude * 100.0),
            (Some('e' | 'E'), _) => with_exponent(&format!("{magnitude:.precision$e}")),
            (Some('g' | 'G' | 'n'), _) => self.general(magnitude, precision.max(1)),
            (None, Some(_)) => self.general(magnitude, precision.max(1)),
            (None, None) => float_repr(magnitude),
            (Some(code), _) => {
                return self.grouping.is_none().then(|| Err(unknown_code(code, "float")));
            }
        };
        let text =
            if matches!(self.presentation, Some('E' | 'G')) { text.to_uppercase() } else { text };
        let (integer_digits, rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let point = if self.is_alternate && !rest.starts_with('.') { "." } else { "" };
        Some(Ok(self.assemble(
            number.is_sign_negative(),
            "",
            integer_digits,
            3,
            &format!("{point}{rest}"),
        )))
    }

    /// The presentation `g`: this many significant digits, and an exponent only if it is needed.
    /// Without a presentation type, an integral value still gets `.0`.
    fn general(&self, magnitude: f64, significant: usize) -> String {
        let keeps_point = self.presentation.is_none();
        let trim = |digits: &str| {
            if digits.contains('.') && !self.is_alternate {
                digits.trim_end_matches('0').trim_end_matches('.').to_string()
            } else {
                digits.to_string()
            }
        };
        let scientific = format!("{magnitude:.*e}", significant - 1);
        let (digits, exponent) = split_exponent(&scientific);
        if exponent < -4 || exponent >= significant as i32 - i32::from(keeps_point) {
            return with_exponent(&format!("{}e{exponent}", trim(digits)));
        }
        let plain = trim(&format!("{magnitude:.*}", (significant as i32 - 1 - exponent) as usize));
        if keeps_point && !plain.contains('.') { plain + ".0" } else { plain }
    }

    /// Joins the sign, a prefix such as `0x`, the grouped integer digits and the rest of a number.
    pub fn assemble(
        &self,
        is_negative: bool,
        prefix: &str,
        digits: &str,
        group: usize,
        rest: &str,
    ) -> Vec<u32> {
        let sign = match (is_negative, self.sign) {
            (true, _) => "-",
            (false, Some('+')) => "+",
            (false, Some(' ')) => " ",
            _ => "",
        };
        // Zeros that fill the width are grouped like any other digits.
        let fills_with_digits =
            self.number_alignment() == '=' && self.fill_character() == u32::from('0');
        let min_digits = if fills_with_digits {
            self.width.saturating_sub(sign.len() + prefix.len() + rest.len())
        } else {
            0
        };
        let mut body = Vec::with_capacity(digits.len() + rest.len());
        let mut written = 0;
        let mut digits = digits.chars().rev().peekable();
        while digits.peek().is_some() || body.len() < min_digits {
            if written > 0 && written % group == 0 {
                body.extend(self.grouping.map(u32::from));
            }
            body.push(digits.next().unwrap_or('0').into());
            written += 1;
        }
        body.reverse();
        body.extend(rest.chars().map(u32::from));
        self.pad(&code_points(&[sign, prefix].concat()), &body, self.number_alignment())
    }

    fn number_alignment(&self) -> char {
        self.align.unwrap_or(if self.pads_with_zeros { '=' } else { '>' })
    }

    fn fill_character(&self) -> u32 {
        self.fill.unwrap_or(if self.pads_with_zeros { '0' } else { ' ' }.into())
    }

    fn pad(&self, sign: &[u32], body: &[u32], align: char) -> Vec<u32> {
        let padding = self.width.saturating_sub(sign.len() + body.len());
        let fill = vec![self.fill_character(); padding];
        match align {
            '<' => [sign, body, &fill].concat(),
            '^' => [&fill[..padding / 2], sign, body, &fill[padding / 2..]].concat(),
            '=' => [sign, &fill, body].concat(),
            _ => [&fill, sign, body].concat(),
        }
    }
}

fn unknown_code(code: char, type_name: &str) -> Halt {
    value_error(format!("Unknown format code '{code}' for object of type '{type_name}'"))
}

/// The shortest digits that parse as the same float. A tie goes to the nearer digits, and then to
/// the even ones.
pub fn float_repr(number: f64) -> String {
    if !number.is_finite() || number == 0.0 {
        return format!("{number:?}").to_lowercase();
    }
    let is_fixed_point = (1e-4..1e16).contains(&number.abs());
    let shortest = if is_fixed_point { format!("{number:?}") } else { format!("{number:e}") };
    let decimals = split_exponent(&shortest).0.split_once('.').map_or(0, |(_, rest)| rest.len());
    let rounded = if is_fixed_point {
        format!("{number:.decimals$}")
    } else {
        format!("{number:.decimals$e}")
    };
    let digits = if rounded.parse() == Ok(number) { rounded } else { shortest };
    if is_fixed_point { digits } else { with_exponent(&digits) }
}

/// Rust writes `1e5` where Python writes `1e+05`.
fn with_exponent(scientific: &str) -> String {
    let (digits, exponent) = split_exponent(scientific);
    format!("{digits}e{exponent:+03}")
}

fn split_exponent(scientific: &str) -> (&str, i32) {
    let (digits, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (digits, exponent.parse().unwrap_or(0))
}
