//! Parses a whole number that may have thousands separators.

use unicode_normalization::UnicodeNormalization;

/// Accepts `1049`, or digits in groups of three: `1,049`, `1 049`, `1.049`, `1_049`.
pub fn whole_number(typed: &str) -> Option<i128> {
    let typed: String = typed.trim().nfkc().collect();
    let groups: Vec<&str> = typed.split([',', ' ', '.', '_', '\'', '’']).collect();
    if groups.iter().skip(1).any(|group| group.len() != 3) {
        return None;
    }
    groups.concat().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_groups_of_three_are_joined() {
        for typed in ["1000", " 1,000 ", "1.000", "1\u{202f}000", "1_000", "1’000", "１０００"]
        {
            assert_eq!(whole_number(typed), Some(1000), "{typed}");
        }
        for typed in ["", "1,", "1.5", "10,00", "1e3"] {
            assert_eq!(whole_number(typed), None, "{typed}");
        }
    }
}
