//! Character properties in one version of Unicode. Each release of CPython has its own version,
//! and treats a character that was added later as unassigned.
//!
//! `unicode.txt` was recorded from real interpreters by `tests/scripts/unicode_table.py`, which
//! describes its lines.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use unicode_normalization::{IsNormalized, UnicodeNormalization};

/// A version of Unicode, such as 15.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unicode {
    pub major: u8,
    pub minor: u8,
}

/// The character properties that the `is…` methods of `str` use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Alpha,
    Decimal,
    Digit,
    Numeric,
    Lower,
    Upper,
    Title,
    IdentifierStart,
    IdentifierPart,
    CaseIgnorable,
}

/// In the order of `Property`.
const PROPERTY_NAMES: [&str; 10] = [
    "alpha",
    "decimal",
    "digit",
    "numeric",
    "lower",
    "upper",
    "title",
    "identifier_start",
    "identifier_part",
    "case_ignorable",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
    Title,
    Fold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalForm {
    Nfc,
    Nfd,
    Nfkc,
    Nfkd,
}

impl Unicode {
    pub const fn new(major: u8, minor: u8) -> Unicode {
        Unicode { major, minor }
    }

    /// Whether the code point was assigned by this version.
    pub fn is_assigned(self, point: u32) -> bool {
        point < 0x100 || AGES.get(point).is_some_and(|age| age <= self)
    }

    pub fn has(self, point: u32, property: Property) -> bool {
        if !self.is_assigned(point) {
            return false;
        }
        let PropertyRanges { newest, changes } = &PROPERTIES[property as usize];
        let mut is_member = newest.get(point).is_some();
        // Undo each change that came after this version.
        for (points, version) in &changes.0 {
            if *version > self && points.contains(&point) {
                is_member = !is_member;
            }
        }
        is_member
    }

    pub fn is_cased(self, point: u32) -> bool {
        [Property::Lower, Property::Upper, Property::Title].iter().any(|it| self.has(point, *it))
    }

    /// The value of a decimal digit. Each script's digits run from 0 to 9.
    pub fn decimal(self, point: u32) -> Option<u32> {
        let (digits, _) = PROPERTIES[Property::Decimal as usize].newest.find(point)?;
        self.is_assigned(point).then_some((point - digits.start()) % 10)
    }

    /// Appends the case mapping of one character to `text`. The mapping may be several characters.
    pub fn push_in_case(self, point: u32, case: Case, text: &mut Vec<u32>) {
        let start = text.len();
        let special = match case {
            Case::Title if point >= 0x80 => TITLE_CASE.get(&point),
            Case::Fold if point >= 0x80 => FOLDED_CASE.get(&point),
            _ => None,
        };
        match (special, char::from_u32(point), case) {
            (Some(points), ..) => text.extend(points),
            (None, None, _) => text.push(point),
            (None, Some(c), Case::Lower | Case::Fold) => {
                text.extend(c.to_lowercase().map(u32::from))
            }
            (None, Some(c), Case::Upper | Case::Title) => {
                text.extend(c.to_uppercase().map(u32::from))
            }
        }
        // Some old letters got a case mapping only in a later version.
        if !self.is_assigned(point) || !text[start..].iter().all(|it| self.is_assigned(*it)) {
            text.truncate(start);
            text.push(point);
        }
    }

    pub fn normalize(self, text: &[u32], form: NormalForm) -> Vec<u32> {
        if self.passes_quick_check(text, form) {
            return text.into();
        }
        let mut normal = Vec::new();
        for run in text.chunk_by(|a, b| self.as_char(*a).is_some() == self.as_char(*b).is_some()) {
            let chars = run.iter().filter_map(|point| self.as_char(*point));
            if self.as_char(run[0]).is_none() {
                normal.extend(run);
                continue;
            }
            match form {
                NormalForm::Nfc => normal.extend(chars.nfc().map(u32::from)),
                NormalForm::Nfd => normal.extend(chars.nfd().map(u32::from)),
                NormalForm::Nfkc => normal.extend(chars.nfkc().map(u32::from)),
                NormalForm::Nfkd => normal.extend(chars.nfkd().map(u32::from)),
            }
        }
        normal
    }

    /// Unicode's quick check. It may return false for a text that is normalised.
    pub fn passes_quick_check(self, text: &[u32], form: NormalForm) -> bool {
        // NUL replaces a surrogate or an unassigned character. None of them changes or combines.
        let chars = text.iter().map(|point| self.as_char(*point).unwrap_or('\0'));
        let answer = match form {
            NormalForm::Nfc => unicode_normalization::is_nfc_quick(chars),
            NormalForm::Nfd => unicode_normalization::is_nfd_quick(chars),
            NormalForm::Nfkc => unicode_normalization::is_nfkc_quick(chars),
            NormalForm::Nfkd => unicode_normalization::is_nfkd_quick(chars),
        };
        answer == IsNormalized::Yes
    }

    fn as_char(self, point: u32) -> Option<char> {
        char::from_u32(point).filter(|c| self.is_assigned((*c).into()))
    }
}

/// Python also treats the four ASCII separators, U+001C to U+001F, as whitespace.
pub fn is_space(point: u32) -> bool {
    (0x1c..=0x1f).contains(&point) || char::from_u32(point).is_some_and(char::is_whitespace)
}

const IDEOGRAPH: &str = "CJK UNIFIED IDEOGRAPH-";
/// Ideographs are named by their number. `unicode_names2` lacks some of those in these planes.
const IDEOGRAPH_PLANES: RangeInclusive<u32> = 0x2_0000..=0x3_ffff;

/// Control characters and unassigned code points have no name.
pub fn name_of(point: u32) -> Option<String> {
    if let Some(name) = unicode_names2::name(char::from_u32(point)?) {
        return Some(name.to_string());
    }
    if IDEOGRAPH_PLANES.contains(&point) && AGES.get(point).is_some() {
        return Some(format!("{IDEOGRAPH}{point:X}"));
    }
    let (_, name) = pairs("name").find(|(named, _)| *named == point)?;
    Some(name.replace('_', " "))
}

/// The character with this name or alias, in upper or lower case.
pub fn named(name: &str) -> Option<u32> {
    let name = name.to_ascii_uppercase();
    if let Some(digits) = name.strip_prefix(IDEOGRAPH) {
        let point = u32::from_str_radix(digits, 16).ok()?;
        return (name_of(point)? == name).then_some(point);
    }
    let Some(found) = unicode_names2::character(&name) else {
        return pairs("name").find(|(_, it)| it.replace('_', " ") == name).map(|(point, _)| point);
    };
    // `unicode_names2` may accept a name that is followed by extra characters.
    let is_too_long =
        name_of(found.into()).is_some_and(|own| name.starts_with(&own) && name != own);
    (!is_too_long).then_some(found.into())
}

static AGES: LazyLock<Ranges> = LazyLock::new(|| Ranges::read("age"));
static PROPERTIES: LazyLock<[PropertyRanges; 10]> = LazyLock::new(|| {
    PROPERTY_NAMES.map(|name| PropertyRanges {
        newest: Ranges::read(name),
        changes: Ranges::read(&format!("{name}~")),
    })
});
static TITLE_CASE: LazyLock<HashMap<u32, Vec<u32>>> = LazyLock::new(|| mappings("to_title"));
static FOLDED_CASE: LazyLock<HashMap<u32, Vec<u32>>> = LazyLock::new(|| mappings("to_fold"));

struct PropertyRanges {
    newest: Ranges,
    changes: Ranges,
}

/// Sorted ranges of code points, each with a version.
struct Ranges(Vec<(RangeInclusive<u32>, Unicode)>);

impl Ranges {
    fn read(label: &str) -> Ranges {
        let mut ranges = Vec::new();
        for (version, item) in items(label) {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            ranges.push((hex(first)..=hex(last), version));
        }
        ranges.sort_by_key(|(points, _)| *points.start());
        Ranges(ranges)
    }

    fn find(&self, point: u32) -> Option<&(RangeInclusive<u32>, Unicode)> {
        let index = self.0.partition_point(|(points, _)| *points.end() < point);
        self.0.get(index).filter(|(points, _)| points.contains(&point))
    }

    fn get(&self, point: u32) -> Option<Unicode> {
        self.find(point).map(|(_, version)| *version)
    }
}

fn mappings(label: &str) -> HashMap<u32, Vec<u32>> {
    pairs(label).map(|(point, to)| (point, to.split(',').map(hex).collect())).collect()
}

fn pairs(label: &str) -> impl Iterator<Item = (u32, &'static str)> {
    items(label).filter_map(|(_, item)| item.split_once('=')).map(|(point, to)| (hex(point), to))
}

/// Each item on the lines with this label, with its line's version.
fn items(label: &str) -> impl Iterator<Item = (Unicode, &'static str)> {
    let lines = include_str!("unicode.txt").lines().filter_map(move |line| {
        let (version, items) = line.strip_prefix(label)?.strip_prefix(' ')?.split_once(' ')?;
        let (major, minor) = version.split_once('.')?;
        Some((Unicode::new(major.parse().ok()?, minor.parse().ok()?), items))
    });
    lines.flat_map(|(version, items)| items.split(' ').map(move |item| (version, item)))
}

fn hex(digits: &str) -> u32 {
    u32::from_str_radix(digits, 16).expect("the table has only hex")
}
