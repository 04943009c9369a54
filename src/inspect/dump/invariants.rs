//! Checks real bytes against the invariants of `str`.

use super::{assertions, diagnosis};
use crate::cpython::layout::*;
use crate::cpython::memory::{BitRange, BlockName, PyObject, bits_of};
use crate::text::{Class, MAX_CODE_POINT, Widest};

#[derive(Clone, Debug)]
pub struct Fault {
    /// From the start of the object.
    pub offset: usize,
    pub violation: Violation,
    /// The condition in `_PyUnicode_CheckConsistency` that fails, if there is one.
    pub assertion: Option<&'static str>,
}

impl Fault {
    pub(super) fn at_field(s: &PyObject, field: Field, violation: Violation) -> Fault {
        let offset = s.slot(field).map_or(0, |slot| slot.offset());
        Fault { offset, violation, assertion: assertions::failed_by(violation, s) }
    }

    /// For characters in a separate block, the offset is that of the pointer `data`.
    pub(super) fn at_character(s: &PyObject, index: usize, violation: Violation) -> Fault {
        let fault = Fault::at_field(s, Field::Data, violation);
        match s.data_block() {
            BlockName::Object => Fault { offset: s.header_size() + index * s.kind(), ..fault },
            _ => fault,
        }
    }

    /// The bits of the object block that the map marks for it.
    pub fn bits(&self, s: &PyObject) -> Option<BitRange> {
        use Violation::*;
        let field = match self.violation {
            Truncated { .. } | Freed | FreedAndFilled(_) => return None,
            InvalidInternedState(_) | InternedAsStatic => Some(Field::Interned),
            InvalidKind(_) | NotNarrowest { .. } => Some(Field::Kind),
            AsciiButWide(_) | AsciiFlagMissing => Some(Field::Ascii),
            CompactButUnready | UnreadyButUsed => Some(Field::Ready),
            _ => None,
        };
        let size = match self.violation {
            Unwritten { count, .. } => count * s.kind(),
            Utf8InAscii { first } => first.len_utf8(),
            _ => 1,
        };
        let bits = match field {
            Some(field) => s.slot(field)?.bits.clone(),
            None => bits_of(self.offset..self.offset + size),
        };
        Some(BitRange { block: BlockName::Object, bits })
    }
}

/// An invariant that does not hold. `output/report/faults.rs` describes the consequence of each.
#[derive(Clone, Copy, Debug)]
pub enum Violation {
    Truncated {
        missing: u64,
        size: u64,
        is_exact: bool,
    },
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
    /// The bytes of an ASCII string are UTF-8, and `first` is the first character beyond ASCII.
    Utf8InAscii {
        first: char,
    },
    /// `filler` is the byte that the characters hold, in a real process.
    Unwritten {
        index: usize,
        count: usize,
        is_at_end: bool,
        filler: Option<u8>,
    },
    /// `PyUnicode_WRITE` dropped the high bits of `count` characters. `point` is the first of them.
    NarrowedByWrite {
        point: u32,
        stored: u32,
        count: usize,
        widest: u32,
    },
    WrittenPastEnd {
        size: usize,
        length: usize,
        widest: u32,
    },
    NotNarrowest {
        kind: usize,
        widest: u32,
    },
    AsciiFlagMissing,
    MissingTerminator,
    StaleUtf8,
    StaleHash,
}

impl Violation {
    /// Whether a write goes beyond the terminator, or into the shared empty string.
    pub fn corrupts_other_memory(self) -> bool {
        matches!(self, Violation::WrittenPastEnd { size, length, .. } if size == 0 || length > size + 1)
    }

    /// Whether the characters contradict the kind, or the bit `ascii`.
    pub fn is_about_width(self) -> bool {
        use Violation::*;
        matches!(self, AboveMaxCodePoint(_) | NotAscii(_) | NotNarrowest { .. } | AsciiFlagMissing)
    }

    /// Whether it is about the characters, their terminator or their caches, in a valid header.
    pub fn is_about_characters(self) -> bool {
        use Violation::*;
        self.is_about_width()
            || matches!(
                self,
                Utf8InAscii { .. } | Unwritten { .. } | MissingTerminator | StaleUtf8 | StaleHash
            )
    }

    /// Whether the length or the state itself is invalid.
    pub fn is_about_state(self) -> bool {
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
            faults.push(Fault::at_field(s, Field::Hash, Violation::StaleHash));
        }
    }
    Ok(diagnosis::diagnose(s, faults))
}

pub fn stale_utf8(s: &PyObject) -> Option<Fault> {
    let cache = s.buffer(BlockName::Utf8)?;
    let text = s.text()?;
    (!cache.points().eq(text.points()))
        .then(|| Fault::at_field(s, Field::Utf8, Violation::StaleUtf8))
}

pub fn character_faults(s: &PyObject, widest: Option<Widest>, terminator: &[u8]) -> Vec<Fault> {
    let Widest { index, point } = widest.unwrap_or(Widest { index: 0, point: 0 });
    let declared = s.class();
    let needed = Class::of(point);
    let kind = s.kind();
    let at = |index, violation| Fault::at_character(s, index, violation);
    let width = if point > MAX_CODE_POINT {
        Some(at(index, Violation::AboveMaxCodePoint(point)))
    } else if needed > declared {
        Some(at(index, Violation::NotAscii(point)))
    } else if needed.kind() < kind {
        Some(Fault::at_field(s, Field::Kind, Violation::NotNarrowest { kind, widest: point }))
    } else {
        (needed < declared).then(|| Fault::at_field(s, Field::Ascii, Violation::AsciiFlagMissing))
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
    failed_checks(s, checks)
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
        // A `utf8_length` with a NULL `utf8` is accepted, because a dump made by the model has 0
        // for an address.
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
    failed_checks(s, checks)
}

fn failed_checks(
    s: &PyObject,
    checks: impl IntoIterator<Item = (Field, bool, Violation)>,
) -> Vec<Fault> {
    let failed = checks.into_iter().filter(|(_, is_broken, _)| *is_broken);
    failed.map(|(field, _, violation)| Fault::at_field(s, field, violation)).collect()
}
