//! The choices in the page's lists of releases and platforms: those that support the example.

use serde::Serialize;

use super::link::Link;
use crate::cpython::targets::{Platform, Target, Version};
use crate::snippet::interpreter::Snippet;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Offers {
    python: List,
    platform: List,
    /// Whether snippets and lessons support the chosen release.
    runs_code: bool,
}

#[derive(Serialize)]
struct List {
    chosen: String,
    choices: Vec<String>,
}

impl List {
    /// The chosen item is listed even if it is unsupported, because a link may name any item.
    fn new<T: ToString + PartialEq>(chosen: T, mut choices: Vec<T>) -> List {
        let name = chosen.to_string();
        if !choices.contains(&chosen) {
            choices.push(chosen);
        }
        List { chosen: name, choices: choices.iter().map(T::to_string).collect() }
    }
}

impl Offers {
    pub fn of(link: &Link) -> Offers {
        let example = &link.example;
        let mut python = example.python;
        let mut releases = Version::all();
        releases.retain(|release| example.target(*release, example.platform).is_ok());
        if link.place.is_some() {
            python = for_course(python);
            releases.retain(|release| runs_code(*release));
        }
        let mut platforms = Platform::all();
        platforms.retain(|platform| example.target(python, *platform).is_ok());
        Offers {
            python: List::new(python, releases),
            platform: List::new(example.platform, platforms),
            runs_code: runs_code(python),
        }
    }
}

pub fn newest() -> Version {
    let default_builds = Version::all().into_iter().filter(|release| !release.is_free_threaded());
    default_builds.max().unwrap_or_default()
}

/// The release for a course: `release` if it supports snippets, or else the oldest one that does.
pub fn for_course(release: Version) -> Version {
    if runs_code(release) {
        return release;
    }
    Version::all().into_iter().find(|release| runs_code(*release)).unwrap_or_default()
}

fn runs_code(release: Version) -> bool {
    Target::new(release, Platform::default()).and_then(Snippet::check_target).is_ok()
}
