//! Reading an object from a memory dump: its bytes, its layout and its faults.

mod assertions;
mod diagnosis;
mod invariants;
mod lines;
mod other_pastes;
mod paste;
mod penalty;
mod reading;
mod signs;
mod writes;

pub(crate) use invariants::{Fault, Violation, faults_of};
pub(crate) use paste::Pasted;
use reading::{Reader, Reading};
pub(crate) use writes::faults_of_write;

use crate::Error;
use crate::cpython::hash_of;
use crate::cpython::layout::Field;
use crate::cpython::memory::PyObject;
use crate::cpython::targets::{Platform, Target, Version};
use crate::text::excerpt;

/// Enough for the longest string's object as plain hex.
pub(crate) const MAX_DUMP: usize = 144 << 20;

/// A reading whose penalty is less than this above the best one cannot be ruled out.
const MARGIN: u32 = 2;

/// The result of examining a dump.
#[derive(Clone, Debug, Default)]
pub(crate) struct DumpReport {
    pub faults: Vec<Fault>,
    pub leftover: usize,
    pub missing: u64,
    /// There was more than one target to choose from.
    pub was_searched: bool,
    pub also_fits: Vec<Target>,
    /// The given hash seed, and whether it produces the cached hash, if that can be checked.
    pub seed: Option<(u32, Option<bool>)>,
    pub remains: Option<PartialString>,
    pub may_be_another_type: bool,
}

/// What can still be read of a string that is freed, or whose dump is truncated.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PartialString {
    pub start: Vec<u32>,
    /// How many of its characters the dump has.
    pub present: usize,
    pub length: usize,
}

impl DumpReport {
    pub fn is_freed(&self) -> bool {
        self.faults
            .iter()
            .any(|it| matches!(it.violation, Violation::Freed | Violation::FreedAndFilled(_)))
    }

    /// Whether the header is valid, so that any fault is in the characters.
    pub fn has_valid_header(&self) -> bool {
        self.faults.iter().all(|fault| fault.violation.is_about_characters())
    }

    /// Whether the dump's only fault is that it ends too soon.
    pub fn is_truncated(&self) -> bool {
        matches!(self.faults[..], [Fault { violation: Violation::Truncated { .. }, .. }])
    }
}

impl Pasted {
    /// The most plausible reading among `targets`, or among all if there are none.
    pub fn examine(
        &self,
        targets: &[Target],
        hash_seed: Option<u32>,
    ) -> Result<(Target, Option<PyObject>, DumpReport), Error> {
        if self.segments(false)[0].bytes.is_empty() {
            return Err(Error::Input(
                "the dump has no bytes. Give them as hex, or in a file".into(),
            ));
        }
        if let Some(filler) = signs::find_freed_filler(&self.segments(false)[0].bytes) {
            let faults = vec![Fault {
                offset: 0,
                violation: Violation::FreedAndFilled(filler),
                assertion: None,
            }];
            let target = targets.first().copied().unwrap_or_default();
            return Ok((target, None, DumpReport { faults, ..DumpReport::default() }));
        }
        let targets = if targets.is_empty() { every_layout() } else { targets.to_vec() };
        let readings = self.readings(&targets);
        let best = &readings[0];
        let swapped = self.as_words.as_ref().map(|words| words.readings(&targets).swap_remove(0));
        if swapped.is_some_and(|other| other.penalty + MARGIN <= best.penalty) {
            return Err(Error::Input(
                "the groups of digits seem to be words, but the dump does not say so. Give single \
                 bytes, or keep the address column"
                    .into(),
            ));
        }
        let close = || readings.iter().take_while(|it| it.penalty < best.penalty + MARGIN);
        let differs =
            |it: &&Reading| it.characters != best.characters && (it.is_valid() || best.is_valid());
        if let Some(other) = close().find(differs) {
            return Err(ambiguous([best, other]));
        }

        let fits_as_well = |it: &&Reading| {
            (it.fits() || it.faults.iter().all(|fault| fault.violation.is_about_characters()))
                && it.faults.len() == best.faults.len()
                && (it.leftover, it.missing) == (best.leftover, best.missing)
        };
        let is_agreed =
            |own: &PartialString| close().filter_map(Reading::partial_string).all(|it| it == *own);
        let equals: Vec<Target> = close().filter(fits_as_well).map(|it| it.target).collect();
        let is_worth_listing = |target: &Target| {
            let latest = target.with_version(target.version().latest_patch());
            *target != best.target && latest.is_none_or(|it| it == *target || !equals.contains(&it))
        };
        let object = best.object()?;
        let mut faults = best.faults.clone();
        if best.is_valid() {
            faults.extend(object.iter().flat_map(invariants::stale_utf8));
        }
        if let Some(s) = &object {
            faults = diagnosis::diagnose(s, faults);
        }
        let is_freed = faults.iter().any(|it| matches!(it.violation, Violation::Freed));
        if is_freed {
            // The allocator, or the block's next object, may have caused any other fault.
            faults.retain(|it| matches!(it.violation, Violation::Freed) || best.fits());
        }
        let matches_seed = |seed| {
            let s = object.as_ref().filter(|s| faults.is_empty() && s.text().is_some())?;
            s.get(Field::Hash)
                .filter(|hash| *hash != -1)
                .map(|hash| hash == hash_of(s.stored_text(), &s.target, seed).into())
        };
        let dump_report = DumpReport {
            seed: hash_seed.map(|seed| (seed, matches_seed(seed))),
            faults,
            remains: best.partial_string().filter(|it| !best.is_valid() && is_agreed(it)),
            may_be_another_type: !is_freed && best.may_be_another_type(),
            leftover: best.leftover,
            missing: best.missing,
            was_searched: targets.len() > 1,
            also_fits: targets
                .into_iter()
                .filter(|it| equals.contains(it) && is_worth_listing(it))
                .collect(),
        };
        Ok((best.target, object, dump_report))
    }

    /// Sorted by penalty, then by leftover bytes, then by platform. Among releases, verified ones
    /// come first, then the default one, then the oldest.
    fn readings(&self, targets: &[Target]) -> Vec<Reading<'_>> {
        let mut reader = Reader::new(self);
        let mut readings: Vec<_> = targets.iter().map(|target| reader.read(*target)).collect();
        readings.sort_by_cached_key(|Reading { penalty, leftover, target, .. }| {
            let platform = Platform::all().iter().position(|it| *it == target.platform());
            let version = target.version();
            (
                *penalty,
                *leftover,
                platform,
                !target.is_verified(),
                version != Version::default(),
                version,
            )
        });
        readings
    }
}

fn ambiguous(readings: [&Reading; 2]) -> Error {
    let [one, other] = readings.map(|reading| {
        let object = reading.object().ok().flatten().filter(|s| s.text().is_some());
        let what = match (reading.is_valid(), object) {
            (false, _) => "a truncated or damaged string".into(),
            (true, Some(s)) => excerpt(s.points(), 24),
            (true, None) => "a string whose text is outside the dump".into(),
        };
        format!("{what} on {}", reading.target)
    });
    Error::Target(format!(
        "the dump is ambiguous: it could be {one}, or {other}. Name the release and the platform"
    ))
}

/// Every target that may have a distinct layout, including older patch releases.
fn every_layout() -> Vec<Target> {
    let versions: Vec<_> = Version::superseded_patches().chain(Version::all()).collect();
    let on =
        |platform| versions.iter().filter_map(move |version| Target::new(*version, platform).ok());
    let releases: Vec<_> = Platform::all().into_iter().flat_map(on).collect();
    let with_links = releases.iter().filter(|target| target.rules.debug_links_all_objects);
    with_links.map(|target| target.with_debug(true)).chain(releases.iter().copied()).collect()
}
