//! Sentences about a text, which a string's page and a snippet's reasons share.

use super::mojibake::{GarbledRun, Misreading, Mojibake};
use crate::text::words::commas;
use crate::text::{self, excerpt, quote};

pub const FTFY: &str = "The package ftfy repairs text that was garbled more than once.";

pub fn cluster(points: &[u32]) -> String {
    const NAMED: usize = 8;
    let mut names: Vec<_> = points.iter().take(NAMED).map(|point| named(*point)).collect();
    if points.len() > NAMED {
        names.push("…".into());
    }
    let shown = text::quote_grapheme(points);
    let size = points.len();
    format!("{shown} looks like one character but is {size} code points: {}.", names.join(" + "))
}

/// `U+0301 COMBINING ACUTE ACCENT`.
pub fn named(point: u32) -> String {
    format!("{} {}", text::code(point), text::name(point).unwrap_or_default()).trim_end().into()
}

pub fn unequal(a: &[u32], b: &[u32]) -> Vec<String> {
    let index = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let [first, second] = [a, b].map(|text| match text.get(index) {
        Some(point) => format!("{} {}", text::code(*point), text::name(*point).unwrap_or_default()),
        None => "nothing more".into(),
    });
    let [a, b] = [a, b].map(|text| excerpt(text.iter().copied(), 20));
    vec![
        format!("{a} and {b} look alike, but are unequal: == is False."),
        format!("At index {} the first has {first}, and the second {second}.", commas(index)),
    ]
}

pub fn diagnosis(seen: &[u32], mojibake: &Mojibake) -> String {
    if mojibake.is_mixed {
        let GarbledRun { seen, meant } = &mojibake.first;
        let [seen, meant] = [seen, meant].map(|text| excerpt(text.chars().map(u32::from), 24));
        return format!(
            "In this text, {seen} looks like the UTF-8 of {meant}, read as {}.",
            mojibake.read_as.codec()
        );
    }
    let is_latin_1 = seen.iter().all(|point| *point <= 0xff);
    let seen = excerpt(seen.iter().copied(), 24);
    let meant = excerpt(mojibake.text.chars().map(u32::from), 24);
    // The two codecs agree on every character up to U+00FF that isn't a control.
    let codec = if is_latin_1 && mojibake.read_as == Misreading::Cp1252 {
        "cp1252 or latin-1"
    } else {
        mojibake.read_as.codec()
    };
    format!("{seen} looks like the UTF-8 of {meant}, read as {codec}.")
}

/// A Python expression that repairs the text. `s` is an expression that gives that text.
pub fn repair(mojibake: &Mojibake, s: &str) -> String {
    match mojibake.read_as {
        // The characters that are not garbled would be lost in a round trip.
        _ if mojibake.is_mixed => {
            format!(
                "{s}.replace({}, {})",
                quote(&mojibake.first.seen),
                quote(&mojibake.first.meant)
            )
        }
        // Python's cp1252 rejects five bytes that the program that garbled the text accepted.
        Misreading::LenientCp1252 => {
            format!("bytes(ord(c) if c < 'Ā' else c.encode('cp1252')[0] for c in {s}).decode()")
        }
        read_as => format!("{s}.encode('{}').decode('utf-8')", read_as.codec()),
    }
}

/// A literal for a short text, so that suggested code runs unchanged, or else the name `s`.
pub fn literal_or_s(text: &[u32]) -> String {
    const MAX_LITERAL: usize = 40;
    if text.len() <= MAX_LITERAL {
        excerpt(text.iter().copied(), 12 * MAX_LITERAL)
    } else {
        "s".into()
    }
}
