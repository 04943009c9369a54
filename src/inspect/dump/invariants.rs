//! Checks real bytes against the invariants of `str`.

use crate::cpython::layout::*;
use crate::cpython::memory::{BlockName, PyObject};
use crate::text::{Class, MAX_CODE_POINT, Widest};

#[derive(Clone, Debug)]
pub struct Fault {
    /// From the start of the object.
    pub offset: usize,
    pub violation: Violation,
}

/// An invariant that does not hold. `report/faults.rs` describes the consequence of each.
#[derive(Clone, Copy, Debug)]
pub enum Violation {
    Truncated { missing: u64, size: u64, is_exact: bool },
    Freed,
    FreedAndFilled(u8),
    StaticButMortal,
    NegativeLength(i128),
    HugeLength(i128),
    InvalidInternedState(i128),
    InternedAsStatic,
    InvalidKind(usize),
    AsciiButWide(usize),
    CompactButUnready,
    UnreadyButUsed,
    UnreadyWithoutWstr,
    Utf8Length,
    WstrLength,
    NoData,
    AboveMaxCodePoint(u32),
    NotAscii(u32),
    NotNarrowest { kind: usize, widest: u32 },
    AsciiFlagMissing,
    MissingTerminator,
    StaleUtf8,
    StaleHash,
}

impl Violation {
    /// Whether the length or the state itself is invalid.
    pub fn is_of_state(self) -> bool {
        use Violation::*;
        matches!(
            self,
            StaticButMortal
                | NegativeLength(_)
                | HugeLength(_)
                | InvalidInternedState(_)
                | InternedAsStatic
                | InvalidKind(_)
                | AsciiButWide(_)
                | CompactButUnready
                | UnreadyButUsed
        )
    }
}

/// What is wrong with a struct of which the first `have` bytes are known.
pub fn header_faults(s: &PyObject, have: usize) -> Vec<Fault> {
    let faults = state_faults(s);
    // If the length or the kind is wrong, the other fields would only appear to be wrong too.
    if have >= s.header_size() && faults.is_empty() { field_faults(s) } else { faults }
}

/// All that is wrong with a whole object. `hash` hashes bytes as the object's process would.
pub fn faults_of<E>(
    s: &PyObject,
    hash: impl FnOnce(&[u8]) -> Result<i64, E>,
) -> Result<Vec<Fault>, E> {
    let mut faults = header_faults(s, s.header_size());
    if faults.is_empty()
        && s.is_ready()
        && let Some(text) = s.text()
    {
        faults.extend(character_faults(s, s.widest(), &text.block.bytes()[text.terminator()]));
        faults.extend(stale_utf8(s));
        if let Some(cached) = s.get(Field::Hash)
            && cached != -1
            && cached != hash(text.bytes())?.into()
        {
            faults.push(fault(s, Field::Hash, Violation::StaleHash));
        }
    }
    Ok(faults)
}

pub fn stale_utf8(s: &PyObject) -> Option<Fault> {
    let cache = s.buffer(BlockName::Utf8)?;
    let text = s.text()?;
    (!cache.points().eq(text.points())).then(|| fault(s, Field::Utf8, Violation::StaleUtf8))
}

pub fn character_faults(s: &PyObject, widest: Option<Widest>, terminator: &[u8]) -> Vec<Fault> {
    let Widest { index, point } = widest.unwrap_or(Widest { index: 0, point: 0 });
    let declared = s.class();
    let needed = Class::of(point);
    let kind = s.kind();
    let at = |index: usize, violation| match s.data_block() {
        BlockName::Object => Fault { offset: s.header_size() + index * kind, violation },
        _ => fault(s, Field::Data, violation),
    };
    let width = if point > MAX_CODE_POINT {
        Some(at(index, Violation::AboveMaxCodePoint(point)))
    } else if needed > declared {
        Some(at(index, Violation::NotAscii(point)))
    } else if needed.kind() < kind {
        Some(fault(s, Field::Kind, Violation::NotNarrowest { kind, widest: point }))
    } else {
        (needed < declared).then(|| fault(s, Field::Ascii, Violation::AsciiFlagMissing))
    };
    let is_unterminated = terminator.iter().any(|byte| *byte != 0);
    width
        .into_iter()
        .chain(is_unterminated.then(|| at(s.length(), Violation::MissingTerminator)))
        .collect()
}

/// What is wrong with the fields up to `state`.
pub fn state_faults(s: &PyObject) -> Vec<Fault> {
    let kind = s.kind();
    let interned = s.get(Field::Interned).unwrap_or(0);
    let is_compact = s.is_set(Field::Compact);
    let is_ascii = s.is_set(Field::Ascii);
    let length = s.get(Field::Length).unwrap_or(0);
    // No machine has the memory for 2^58 characters.
    let max_length = (s.target.ssize_max() / kind.max(1) as i128).min((1 << 58) - 1);
    // Where the header has a flag for it, a high count alone doesn't make an object immortal.
    let flags = if s.target.rules.free_threaded { None } else { s.get(Field::Flags) };
    let is_immortal = s.is_immortal() && flags.is_none_or(|flags| flags & IMMORTAL_FLAG != 0);
    let is_used =
        kind != 0 || is_ascii || length != 0 || interned != 0 || s.get(Field::Hash) != Some(-1);
    let as_static = interned == SSTATE_INTERNED_IMMORTAL_STATIC;

    let checks = [
        (s.refcount_field(), s.is_set(Field::Static) && !is_immortal, Violation::StaticButMortal),
        (Field::Length, length < 0, Violation::NegativeLength(length)),
        (Field::Length, length > max_length, Violation::HugeLength(length)),
        (
            Field::Interned,
            interned > SSTATE_INTERNED_IMMORTAL_STATIC,
            Violation::InvalidInternedState(interned),
        ),
        (Field::Interned, as_static && !s.meta.is_static, Violation::InternedAsStatic),
        (Field::Kind, s.is_ready() && !matches!(kind, 1 | 2 | 4), Violation::InvalidKind(kind)),
        (Field::Ascii, is_ascii && matches!(kind, 2 | 4), Violation::AsciiButWide(kind)),
        (Field::Ready, !s.is_ready() && is_compact, Violation::CompactButUnready),
        (Field::Ready, !s.is_ready() && !is_compact && is_used, Violation::UnreadyButUsed),
    ];
    violation(s, checks)
}

/// What is wrong with the fields after `state`.
fn field_faults(s: &PyObject) -> Vec<Fault> {
    let is_compact = s.structure != Struct::Unicode;
    let length = s.count(Field::Length);
    let utf8_length = s.count(Field::Utf8Length);
    let could_be_utf8 = (length + 1..=4 * length).contains(&utf8_length);
    let utf8_agrees = match (s.is_set(Field::Ascii), s.is_set(Field::Utf8)) {
        (true, _) => {
            is_compact || (s.get(Field::Utf8) == s.get(Field::Data) && utf8_length == length)
        }
        (false, true) => could_be_utf8,
        // A `utf8_length` with a NULL `utf8` is accepted, because the model's own bytes have 0 for
        // an address.
        (false, false) => s.get(Field::Utf8Length) == Some(0) || (is_compact && could_be_utf8),
    };
    let length = i128::from(length);
    let possible = if s.shares_data(Field::Wstr) { length..=length } else { 0..=2 * length };
    let wstr_agrees = s.get(Field::WstrLength).is_none_or(|units| possible.contains(&units));
    let checks = [
        (Field::Utf8Length, !utf8_agrees, Violation::Utf8Length),
        (Field::WstrLength, s.is_ready() && !wstr_agrees, Violation::WstrLength),
        (
            Field::Wstr,
            !is_compact && !s.is_ready() && !s.is_set(Field::Wstr),
            Violation::UnreadyWithoutWstr,
        ),
        (Field::Data, !is_compact && s.is_ready() && !s.is_set(Field::Data), Violation::NoData),
    ];
    violation(s, checks)
}

fn violation(
    s: &PyObject,
    checks: impl IntoIterator<Item = (Field, bool, Violation)>,
) -> Vec<Fault> {
    let failed = checks.into_iter().filter(|(_, is_broken, _)| *is_broken);
    failed.map(|(field, _, violation)| fault(s, field, violation)).collect()
}

fn fault(s: &PyObject, field: Field, violation: Violation) -> Fault {
    Fault { offset: s.slot(field).map_or(0, |slot| slot.offset()), violation }
}
