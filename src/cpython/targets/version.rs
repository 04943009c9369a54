//! A release of CPython, and the ways that people write one.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::rules::{self, Rules};
use crate::Error;
use crate::text::quote;

/// A release of CPython, such as `3.11`, `3.12.3` or `3.14t`.
///
/// Without a patch number it means the latest patch release. It also parses from the usual
/// spellings: `python3.12`, `cp313t`, `Python 3.12.3`.
///
/// Versions sort by age, and a free-threaded build just after the build with the GIL:
/// `3.9 < 3.12.3 < 3.12 < 3.13 < 3.13t < 3.14`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub(super) minor: u8,
    pub(super) patch: Option<u8>,
    pub(super) free_threaded: bool,
}

impl Version {
    /// Every modelled release, oldest first, then the free-threaded builds.
    pub fn all() -> Vec<Version> {
        let builds = |free_threaded| {
            rules::minors().map(move |minor| Version { minor, patch: None, free_threaded })
        };
        builds(false).chain(builds(true)).filter(|version| version.exists()).collect()
    }

    /// Whether this is a build without the GIL.
    pub fn is_free_threaded(self) -> bool {
        self.free_threaded
    }

    /// The older patch releases that behave differently from the latest one.
    pub(crate) fn superseded_patches() -> impl Iterator<Item = Version> {
        rules::superseded_patches().map(|(minor, patch)| Version {
            minor,
            patch: Some(patch),
            free_threaded: false,
        })
    }

    /// The newest release for which `rule` returns true.
    pub(crate) fn newest(rule: impl Fn(Rules) -> bool) -> Version {
        let mut versions = Version::all().into_iter().rev();
        versions.find(|version| rule(Rules::of(*version))).unwrap_or_default()
    }

    /// The release that models a running interpreter, and whether the interpreter is newer than
    /// every modelled release.
    pub(crate) fn nearest(minor: u8, patch: u8, free_threaded: bool) -> (Version, bool) {
        let newest = Version::newest(|rules| rules.free_threaded == free_threaded);
        if minor > newest.minor {
            (newest, true)
        } else {
            (Version { minor, patch: Some(patch), free_threaded }, false)
        }
    }

    /// Versions as ranges: `3.3–3.6, 3.9`.
    pub(crate) fn ranges(versions: &[Version]) -> String {
        let follows = |a: &Version, b: &Version| {
            a.patch.is_none() && *b == Version { minor: a.minor + 1, ..*a }
        };
        let ranges = versions.chunk_by(follows).map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        });
        ranges.collect::<Vec<_>>().join(", ")
    }

    /// The 11 of 3.11, for a parser that has its own rules for each release.
    pub(crate) fn minor(self) -> u8 {
        self.minor
    }

    /// `(minor, patch)`, for comparing. The latest patch release has the highest number.
    pub(super) fn release(self) -> (u8, u8) {
        (self.minor, self.patch.unwrap_or(u8::MAX))
    }

    pub(crate) fn is_older_than(self, other: Version) -> bool {
        self.minor < other.minor
    }

    pub(crate) fn latest_patch(self) -> Version {
        Version { patch: None, ..self }
    }

    fn exists(self) -> bool {
        rules::minors().any(|minor| minor == self.minor)
            && (!self.free_threaded || Rules::of(self).can_be_free_threaded)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Version) -> Ordering {
        let key = |it: &Version| (it.minor, it.patch.is_none(), it.patch, it.free_threaded);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Version) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// 3.11, the last release with the full classic layout. This default never moves.
impl Default for Version {
    fn default() -> Version {
        Version { minor: 11, patch: None, free_threaded: false }
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Version, Error> {
        let refuse = |cause: &str| {
            let valid = Version::ranges(&Version::all());
            Error::Target(format!(
                "{} {cause}. Choose from {valid}, or a patch release such as 3.12.3",
                quote(typed)
            ))
        };
        let unknown = || refuse("is not a known Python version");
        let (numbers, free_threaded) = numbers(typed).ok_or_else(unknown)?;
        let version = match numbers[..] {
            [0..=2, ..] | [3, 0..=2, ..] => {
                return Err(refuse("is too old: this layout of str began with 3.3"));
            }
            [3, minor] => Version { minor, patch: None, free_threaded },
            [3, minor, patch] => Version { minor, patch: Some(patch), free_threaded },
            _ => return Err(unknown()),
        };
        version.exists().then_some(version).ok_or_else(unknown)
    }
}

/// The numbers in a version, and whether it ends in `t`.
fn numbers(typed: &str) -> Option<(Vec<u8>, bool)> {
    let typed = typed.trim().to_ascii_lowercase();
    let prefixes = ["cpython", "python", "cp", "py", "v", ""];
    let bare = prefixes.iter().find_map(|prefix| typed.strip_prefix(prefix))?;
    let bare = bare.trim_start_matches([' ', '-']);
    let (digits, free_threaded) = bare.strip_suffix('t').map_or((bare, false), |rest| (rest, true));
    let parts = match digits.split_at_checked(1)? {
        // A wheel's tag has no dot: cp313.
        (major, minor) if !minor.is_empty() && !minor.contains('.') => vec![major, minor],
        _ => digits.split('.').collect(),
    };
    let numbers = parts.iter().map(|part| part.parse::<u8>().ok()).collect::<Option<_>>()?;
    Some((numbers, free_threaded))
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "3.{}", self.minor)?;
        if let Some(patch) = self.patch {
            write!(f, ".{patch}")?;
        }
        f.write_str(if self.free_threaded { "t" } else { "" })
    }
}
