//! The interpreter that is modelled. It is a run-time value: nothing depends on the host.

mod c_functions;
mod platform;
mod rules;
mod verified;
mod version;

use std::fmt;

pub(crate) use c_functions::CFunction;
pub use platform::Platform;
pub(crate) use platform::{Machine, Malloc};
pub(crate) use rules::{DictEntries, GcHead, HashFunction, Immortality, Rules, Specialising};
pub use version::Version;

use crate::Error;
use crate::text::words::count;

/// One build of CPython: a release, a platform, and whether it is a debug build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    version: Version,
    platform: Platform,
    debug: bool,
    pub(crate) rules: Rules,
}

impl Target {
    /// A release build. Fails if that release doesn't exist on that platform.
    pub fn new(version: Version, platform: Platform) -> Result<Target, Error> {
        let exists = |version: &Version| {
            version.minor >= platform.0.first_minor
                && (platform.0.has_threads || !version.free_threaded)
        };
        if !exists(&version) {
            let valid: Vec<_> = Version::all().into_iter().filter(exists).collect();
            let valid = Version::ranges(&valid);
            return Err(Error::Target(format!(
                "CPython {version} does not exist on {platform}. Choose from {valid}"
            )));
        }
        Ok(Target { version, platform, debug: false, rules: Rules::of(version) })
    }

    /// The same release and platform, with or without `Py_DEBUG`.
    #[must_use]
    pub fn with_debug(self, debug: bool) -> Target {
        Target { debug, ..self }
    }

    /// The release.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The platform.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// Whether this is a `Py_DEBUG` build.
    pub fn is_debug(&self) -> bool {
        self.debug
    }

    /// Whether the model was checked against a real interpreter of this release, platform and
    /// kind of build, and not only derived from CPython's headers.
    pub fn is_verified(&self) -> bool {
        verified::covers(self)
    }

    /// The same platform and kind of build with another release, if that exists.
    pub(crate) fn with_version(self, version: Version) -> Option<Target> {
        Some(Target::new(version, self.platform).ok()?.with_debug(self.debug))
    }

    pub(crate) fn machine(&self) -> &'static Machine {
        self.platform.0
    }

    pub(crate) fn word(&self) -> usize {
        self.machine().word
    }

    /// `PY_SSIZE_T_MAX`.
    pub(crate) fn ssize_max(&self) -> i128 {
        (1 << (8 * self.word() - 1)) - 1
    }

    pub(crate) fn hash_function(&self) -> HashFunction {
        if self.machine().has_siphash { self.rules.hash } else { HashFunction::FnvOverBytes }
    }

    /// This platform and kind of build with several releases: `CPython 3.12–3.15, wasm32`.
    pub(crate) fn with_releases(&self, releases: &[Version]) -> String {
        let build = if self.debug { ", debug build" } else { "" };
        format!("CPython {}, {}{build}", Version::ranges(releases), self.platform)
    }

    /// Groups the platforms that have the same releases. The string lists those releases.
    fn group(targets: &[Target]) -> Vec<(String, Vec<Platform>)> {
        let mut groups: Vec<(String, Vec<Platform>)> = Vec::new();
        for platform in Platform::all() {
            let here = targets.iter().filter(|target| target.platform == platform);
            let releases = Version::ranges(&here.map(Target::version).collect::<Vec<_>>());
            match groups.iter_mut().find(|(known, _)| *known == releases) {
                Some((_, platforms)) => platforms.push(platform),
                None if releases.is_empty() => {}
                None => groups.push((releases, vec![platform])),
            }
        }
        groups
    }

    /// A label for `some` targets that distinguishes them from the rest of `all`.
    pub(crate) fn label(some: &[Target], all: &[Target]) -> String {
        match &Target::group(some)[..] {
            [(releases, _)] if Target::share_a_platform(all) => releases.clone(),
            _ => Target::list(some),
        }
    }

    /// Describes any number of targets, for a title.
    pub(crate) fn describe(targets: &[Target]) -> String {
        let build = if targets.iter().any(Target::is_debug) { ", debug builds" } else { "" };
        match targets {
            [] => "no target".into(),
            [only] => only.to_string(),
            [first, ..] if Target::share_a_platform(targets) => {
                format!("CPython {}, {}{build}", Target::label(targets, targets), first.platform)
            }
            _ => format!("{} of CPython{build}", count(targets.len(), "build")),
        }
    }

    pub(crate) fn share_a_platform(targets: &[Target]) -> bool {
        targets.windows(2).all(|pair| pair[0].platform == pair[1].platform)
    }

    /// Targets as a phrase: `3.3–3.11 on linux-x86_64, linux-aarch64; 3.11 on wasm32`.
    pub(crate) fn list(targets: &[Target]) -> String {
        let phrases = Target::group(targets).into_iter().map(|(releases, platforms)| {
            let platforms: Vec<_> = platforms.iter().map(Platform::to_string).collect();
            format!("{releases} on {}", platforms.join(", "))
        });
        phrases.collect::<Vec<_>>().join("; ")
    }
}

/// CPython 3.11 on `linux-x86_64`.
impl Default for Target {
    fn default() -> Target {
        let version = Version::default();
        Target { version, platform: Platform::default(), debug: false, rules: Rules::of(version) }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.with_releases(&[self.version]))
    }
}
