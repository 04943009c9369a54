//! The options that select an interpreter for `--live`.

use std::ffi::OsString;

use crate::cpython::targets::{Platform, Target, Version};

/// An option that is not given matches any interpreter.
#[derive(Debug)]
pub struct TargetOptions {
    pub program: Option<OsString>,
    pub version: Option<Version>,
    pub platform: Option<Platform>,
    pub needs_debug: bool,
    pub hash_seed: u32,
}

impl TargetOptions {
    /// The programs to try, in order. Windows has no `python3.13`, but its `python` may be 3.13.
    pub(super) fn programs(&self) -> Vec<OsString> {
        if let Some(program) = &self.program {
            return vec![program.clone()];
        }
        let of_release = self.version.map(|version| format!("python{}", version.latest_patch()));
        of_release.into_iter().chain(["python3".into(), "python".into()]).map(Into::into).collect()
    }

    /// How an interpreter differs from the options. `own` is its version, if that is modelled.
    pub(super) fn mismatch(
        &self,
        release: &str,
        own: Option<Version>,
        target: Target,
    ) -> Option<String> {
        let is_release =
            |wanted| own.is_some_and(|own| own == wanted || own.latest_patch() == wanted);
        if let Some(wanted) = self.version.filter(|wanted| !is_release(*wanted)) {
            let build = if target.version().is_free_threaded() { "t" } else { "" };
            return Some(format!("is CPython {release}{build}, and not {wanted}"));
        }
        if let Some(wanted) = self.platform.filter(|wanted| *wanted != target.platform()) {
            return Some(format!("is for {}, and not {wanted}", target.platform()));
        }
        (self.needs_debug && !target.is_debug()).then(|| "is not a debug build".into())
    }
}
