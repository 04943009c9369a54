//! The builds that the model was compared with. Any other target is derived from headers.

use super::Target;

/// `(platform, debug build, releases)`. A release stands for its patch releases too.
const VERIFIED: &[(&str, bool, &str)] = &[
    ("linux-x86_64", false, "3.4 3.5 3.6 3.7 3.8 3.9 3.10 3.11 3.12 3.13 3.14 3.15 3.13t 3.14t"),
    ("linux-x86_64", true, "3.11 3.13"),
    ("linux-aarch64", false, "3.14"),
    ("linux-ppc64le", false, "3.14"),
    ("linux-s390x", false, "3.11"),
    ("linux-i686", false, "3.11 3.13"),
    ("linux-armv7", false, "3.11"),
    ("windows-x86_64", false, "3.5 3.6 3.7 3.8 3.9 3.10 3.11 3.12 3.13 3.14 3.13t 3.14t"),
    ("windows-i686", false, "3.5"),
];

pub fn covers(target: &Target) -> bool {
    let release = target.version().latest_patch().to_string();
    VERIFIED.iter().any(|(platform, is_debug, releases)| {
        (*platform, *is_debug) == (target.machine().name, target.is_debug())
            && releases.split(' ').any(|it| it == release)
    })
}
