//! Which targets the options and the environment name.

use std::env;
use std::str::FromStr;

use super::args::Args;
use crate::Error;
use crate::cpython::targets::{Platform, Target, Version};
use crate::host::live::TargetOptions;

/// Every chosen release on every chosen platform, and a note if some were skipped because they fail
/// `check`. A target that does not exist is an error, unless it came from `all`.
pub fn choose(
    args: &Args,
    check: impl Fn(Target) -> Result<(), Error>,
) -> Result<(Vec<Target>, Option<String>), Error> {
    let is_named = !args.python.is_empty() || !args.platform.is_empty() || args.debug_build;
    if args.live.is_some() || args.decode && !is_named {
        return Ok((Vec::new(), None));
    }
    let variable = |name| (!args.decode).then_some(name);
    let versions = choices(&args.python, variable("PYSTR_INSPECT_PYTHON"), Version::all)?;
    let platforms = choices(&args.platform, variable("PYSTR_INSPECT_PLATFORM"), Platform::all)?;

    let mut targets = Vec::new();
    let mut skipped = Vec::new();
    let mut first_error = None;
    for &(platform, is_any_platform) in &platforms {
        for &(version, is_any_version) in &versions {
            let target = match Target::new(version, platform) {
                Err(_) if is_any_version || is_any_platform => continue,
                target => target?.with_debug(args.debug_build),
            };
            match check(target) {
                Ok(()) => targets.push(target),
                Err(error) if is_any_version => {
                    if !skipped.contains(&version) {
                        skipped.push(version);
                    }
                    first_error.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
        }
    }
    let note = first_error.map(|why| format!("skipped {}: {why}", Version::ranges(&skipped)));
    Ok((targets, note))
}

/// The interpreter that `--live` asks for. The default targets in the environment are ignored.
pub fn interpreter(args: &Args) -> Result<Option<TargetOptions>, Error> {
    let Some(program) = &args.live else { return Ok(None) };
    Ok(Some(TargetOptions {
        program: program.clone(),
        version: only_choice(&args.python, "--python", Version::all)?,
        platform: only_choice(&args.platform, "--platform", Platform::all)?,
        needs_debug: args.debug_build,
        hash_seed: args.hash_seed.unwrap_or(0),
    }))
}

fn only_choice<T>(given: &[String], option: &str, all: fn() -> Vec<T>) -> Result<Option<T>, Error>
where
    T: FromStr<Err = Error> + Default + PartialEq + Copy,
{
    if given.is_empty() {
        return Ok(None);
    }
    match choices(given, None, all)?[..] {
        [(only, _)] => Ok(Some(only)),
        _ => Err(Error::Input(format!("--live runs one interpreter, so give {option} one value"))),
    }
}

/// The distinct values of a list option, each with whether it came only from `all`.
fn choices<T>(
    given: &[String],
    variable: Option<&str>,
    all: fn() -> Vec<T>,
) -> Result<Vec<(T, bool)>, Error>
where
    T: FromStr<Err = Error> + Default + PartialEq,
{
    let inherited = variable.and_then(|name| Some((name, env::var_os(name)?)));
    let (list, prefix) = match (given, inherited) {
        ([], Some((name, value))) if !value.is_empty() => {
            (value.to_string_lossy().into_owned(), format!("{name}: "))
        }
        ([], _) => return Ok(vec![(T::default(), false)]),
        _ => (given.join(","), String::new()),
    };
    let mut chosen: Vec<(T, bool)> = Vec::new();
    for word in list.split(',') {
        let is_all = word.trim().eq_ignore_ascii_case("all");
        let parse = || {
            word.parse()
                .map_err(|error| Error::Target(format!("{prefix}{error}. You can also use all")))
        };
        for value in if is_all { all() } else { vec![parse()?] } {
            match chosen.iter_mut().find(|(known, _)| *known == value) {
                Some((_, only_by_all)) => *only_by_all &= is_all,
                None => chosen.push((value, is_all)),
            }
        }
    }
    Ok(chosen)
}
