//! Formats numbers and lists for use in a sentence.

use std::fmt::Display;

/// `1041` as `1,041`.
pub fn commas(number: impl Display) -> String {
    let mut text = number.to_string();
    let sign = usize::from(text.starts_with('-'));
    for position in (sign + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// `1 byte`, `2 bytes`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = commas(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn and(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Appends its position to each name that is not unique: `'ab…' #1`, `'ab…' #3`.
pub fn disambiguate(names: &[String]) -> Vec<String> {
    let is_shared = |name| names.iter().filter(|other| *other == name).count() > 1;
    let numbered = (1..).zip(names);
    numbered
        .map(|(number, it)| if is_shared(it) { format!("{it} #{number}") } else { it.clone() })
        .collect()
}

/// Bytes in decimal units: `950 B`, `12.3 MB`.
pub fn amount(bytes: u64) -> String {
    let [amount, ..] = sum(bytes, 0);
    amount
}

/// Two amounts and their sum, in one unit and rounded so that they add up.
pub fn sum(first: u64, second: u64) -> [String; 3] {
    let units = [(12, "TB"), (9, "GB"), (6, "MB"), (3, "kB")];
    // From 999.95 of one unit, an amount is rounded up to 1.0 of the next.
    let is_reached = |power: u32| first + second >= 10u64.pow(power) - 10u64.pow(power) / 20_000;
    let Some((power, name)) = units.iter().find(|(power, _)| is_reached(*power)) else {
        return [first, second, first + second].map(|bytes| format!("{bytes} B"));
    };
    let tenth = 10u64.pow(power - 1);
    let [first, all] = [first, first + second].map(|bytes| (bytes + tenth / 2) / tenth);
    [first, all - first, all].map(|tenths| format!("{}.{} {name}", tenths / 10, tenths % 10))
}

/// `c3 a9`.
pub fn spaced_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_amount_is_rounded_before_its_unit_is_chosen() {
        let amounts = [999, 1000, 999_949, 999_950].map(super::amount);
        assert_eq!(amounts, ["999 B", "1.0 kB", "999.9 kB", "1.0 MB"]);
    }
}
