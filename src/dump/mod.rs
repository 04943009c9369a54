//! A memory dump back into an object, through the layout that the allocator uses.

mod hex;
mod invariants;

use invariants::{Examiner, Fit};

use crate::Error;
use crate::cpython::hash_of;
use crate::layout::{Field, Struct};
use crate::memory::{Block, BlockName, Memory, StrObject, Subclass, follow_pointers};
use crate::target::{Platform, Target, Version};
use crate::text::check_length;

/// What a dump turned out to be.
#[derive(Clone, Debug)]
pub(crate) struct Findings {
    pub faults: Vec<Fault>,
    pub leftover: usize,
    pub missing: u64,
    /// There was more than one target to choose from.
    pub was_searched: bool,
    pub also_fits: Vec<Target>,
    pub notes: Vec<String>,
}

/// An invariant of CPython's that the dump breaks.
#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
pub(crate) struct Fault {
    /// From the start of the dump.
    pub offset: usize,
    pub message: String,
}

pub(crate) struct Pasted(Vec<u8>);

impl Pasted {
    pub fn raw(bytes: Vec<u8>) -> Pasted {
        Pasted(bytes)
    }

    pub fn text(text: &str) -> Result<Pasted, Error> {
        hex::from_hex(text).map(Pasted)
    }

    pub fn examine(
        &self,
        targets: &[Target],
        hash_seed: Option<u32>,
    ) -> Result<(Target, Option<StrObject>, Findings), Error> {
        decode_among(&self.0, targets, hash_seed)
    }
}

struct Dump<'a>(&'a [u8], bool);

impl Memory for Dump<'_> {
    fn fetch(
        &mut self,
        block: BlockName,
        pointer: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error> {
        let bytes = self.0.get(..size).filter(|_| pointer.is_none());
        Ok(bytes.map(|bytes| Block::real(block, bytes.into(), self.1)))
    }
}

/// Shows the best fit among `targets`, or among all if there are none.
fn decode_among(
    dump: &[u8],
    targets: &[Target],
    hash_seed: Option<u32>,
) -> Result<(Target, Option<StrObject>, Findings), Error> {
    if dump.is_empty() {
        return Err(Error::Input("the dump has no bytes. Give them as hex, or in a file".into()));
    }
    let is_open = targets.is_empty();
    let targets = if is_open { every_layout() } else { targets.to_vec() };
    let mut examiner = Examiner::new(dump);
    let mut fits: Vec<Fit> = targets.iter().map(|target| examiner.examine(*target)).collect();
    // An old patch release has to fit exactly. 3.12.0 checks so little that it would otherwise
    // pass a truncated 3.11 string as NULs with bytes to spare.
    let is_latest = |target: Target| target.version() == target.version().latest_patch();
    fits.retain(|fit| !is_open || is_latest(fit.target) || fit.leftover + fit.faults.len() == 0);
    // The sort is stable, so the newest release comes first among equals.
    fits.reverse();
    fits.sort_by_cached_key(rank);

    let best = &fits[0];
    let is_equal = |fit: &&Fit| fit.faults.is_empty() && fit.leftover == best.leftover;
    let equals: Vec<Target> = fits.iter().filter(is_equal).map(|fit| fit.target).collect();
    let adds_nothing = |target: &Target| {
        let latest = target.with_version(target.version().latest_patch());
        *target == best.target
            || latest.is_some_and(|latest| latest != *target && equals.contains(&latest))
    };
    let also_fits =
        targets.iter().filter(|target| equals.contains(target) && !adds_nothing(target));

    let object = best.header.as_ref().map(|header| whole(header, best, dump)).transpose()?;
    let findings = Findings {
        faults: best.faults.clone(),
        leftover: best.leftover,
        missing: best.missing,
        was_searched: targets.len() > 1,
        also_fits: also_fits.copied().collect(),
        notes: object
            .iter()
            .filter(|_| best.faults.is_empty())
            .flat_map(|s| notes(s, hash_seed))
            .collect(),
    };
    Ok((best.target, object, findings))
}

/// Lower is better.
fn rank(fit: &Fit) -> impl Ord + use<> {
    let target = fit.target;
    // Characters that check out say more than a header alone does.
    let has_characters = fit.header.as_ref().is_some_and(|s| s.structure != Struct::Unicode);
    let evidence = (fit.faults.len(), fit.size.is_none(), fit.leftover, !has_characters);
    let platform = Platform::all().iter().position(|platform| *platform == target.platform());
    (evidence, !target.is_verified(), platform, target.version() != Version::default())
}

/// Every target that could lay a string out in a way of its own, older patches first.
fn every_layout() -> Vec<Target> {
    let versions: Vec<_> = Version::superseded_patches().chain(Version::all()).collect();
    let on =
        |platform| versions.iter().filter_map(move |version| Target::new(*version, platform).ok());
    let releases: Vec<_> = Platform::all().into_iter().flat_map(on).collect();
    let with_links = releases.iter().filter(|target| target.rules.debug_links_all_objects);
    with_links.map(|target| target.with_debug(true)).chain(releases.iter().copied()).collect()
}

/// The header together with its characters, if the dump has them all.
fn whole(header: &StrObject, fit: &Fit, dump: &[u8]) -> Result<StrObject, Error> {
    let mut s = follow_pointers(&mut Dump(dump, fit.target.machine().big_endian), header.clone())?;
    let is_instance = s.structure == Struct::Unicode && s.is_ready();
    s.nature.subclass = is_instance.then(|| Subclass::plain(&s.target));
    check_length(s.buffer(s.data_block()).map_or(0, |buffer| buffer.len()))?;
    Ok(s)
}

fn notes(s: &StrObject, hash_seed: Option<u32>) -> Vec<String> {
    let mut notes = Vec::new();
    if s.is_subclass() {
        notes.push("The sizes take it for an instance of class S(str): pass.".into());
    }
    if let Some(seed) = hash_seed {
        notes.push(match (s.get(Field::Hash), s.text()) {
            (Some(-1), _) | (_, None) => {
                format!("There is no hash and text to hold against seed {seed}.")
            }
            (hash, _) if hash == Some(hash_of(s, seed).into()) => {
                format!("The hash is that of seed {seed}.")
            }
            _ => format!("The hash is not that of seed {seed}."),
        });
    }
    notes
}
