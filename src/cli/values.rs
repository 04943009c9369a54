//! Parses the values of single options.

use std::ffi::OsStr;

use crate::Error;
use crate::text::quote;

pub fn unicode(argument: &OsStr) -> Result<&str, Error> {
    str::from_utf8(argument.as_encoded_bytes()).map_err(|error| {
        Error::Input(format!(
            "an argument is not valid UTF-8 at byte offset {}. Write the character with --escapes, \
             as in \\xe9, or pipe the text in with --encoding",
            error.valid_up_to()
        ))
    })
}

pub fn repeat(typed: &str) -> Result<usize, Error> {
    let has_thousands = typed.split(',').skip(1).all(|group| group.len() == 3);
    match integer(&typed.replace(',', "")) {
        Some(times @ 0..) if has_thousands => Ok(usize::try_from(times).unwrap_or(usize::MAX)),
        _ => Err(Error::Input(format!(
            "--repeat takes an integer of 0 or more, not {}",
            quote(typed)
        ))),
    }
}

pub fn hash_seed(typed: &str) -> Result<u32, String> {
    let seed = integer(typed).and_then(|seed| seed.try_into().ok());
    seed.ok_or_else(|| format!("a hash needs a fixed seed, from 0 to {}", u32::MAX))
}

/// Parses `SIZE,MAXCHAR`.
pub fn size_and_maxchar(call: &str) -> Result<(i128, u32), Error> {
    let numbers =
        call.split_once(',').and_then(|(size, maxchar)| Some((integer(size)?, integer(maxchar)?)));
    let call = quote(call);
    let (size, maxchar) = numbers.ok_or_else(|| {
        Error::Input(format!("--new takes two numbers, as in 5,233 or 5,U+00E9, not {call}"))
    })?;
    let maxchar = u32::try_from(maxchar).map_err(|_| {
        Error::Input(format!("MAXCHAR is a Py_UCS4, from 0 to 0xffffffff, but --new has {call}"))
    })?;
    Ok((size, maxchar))
}

/// Parses a decimal, `0x…` or `U+…` number, with optional underscores. It saturates on overflow.
fn integer(typed: &str) -> Option<i128> {
    let typed = typed.trim().to_ascii_lowercase().replace('_', "");
    let (sign, unsigned) = typed.strip_prefix('-').map_or((1, typed.as_str()), |rest| (-1, rest));
    let hex = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("u+"));
    let (digits, radix) = hex.map_or((unsigned, 10), |digits| (digits, 16));
    let is_number = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    is_number.then(|| sign * i128::from_str_radix(digits, radix).unwrap_or(i128::MAX))
}
