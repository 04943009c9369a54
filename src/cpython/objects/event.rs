//! The decisions and actions of the simulated interpreter. `output/report/narration` describes
//! them.

use std::ops::Range;

use super::{BufferChange, Step};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{Allocation, BitRange, BlockName};
use crate::cpython::targets::CFunction;
use crate::text::Class;

#[derive(Clone, Debug)]
pub enum Event {
    Scanned {
        length: usize,
        class: Class,
        first_widest: Option<(usize, u32)>,
    },
    ReturnedSingleton {
        is_empty: bool,
    },

    CalledNew {
        size: i128,
        maxchar: u32,
    },
    ChoseKind {
        maxchar: u32,
        kind: usize,
        structure: Struct,
        is_sharing: bool,
    },
    InvalidMaxchar(u32),
    NegativeSize,
    CheckedOverflow {
        size: i128,
        struct_size: usize,
        kind: usize,
        max_size: i128,
    },
    TooLarge,
    ComputedSize {
        struct_size: usize,
        size: usize,
        kind: usize,
        request: usize,
    },
    Allocated {
        request: usize,
    },
    WroteObjectHeader {
        is_subclass: bool,
    },
    WroteLength(usize),
    WroteHash,
    WroteState(Vec<(Field, u64)>),
    WroteTerminator {
        size: usize,
        kind: usize,
    },
    WroteCache {
        pointer: Field,
        is_sharing: bool,
    },
    Poisoned,
    CopiedCharacters {
        length: usize,
        kind: usize,
    },
    /// The caller of `PyUnicode_New` writes `length` characters. `stored` of them fit in the block.
    WroteText {
        length: usize,
        stored: usize,
        kind: usize,
    },

    /// `first_non_ascii` is the offset and the code point of that character.
    ScannedUtf8 {
        first_non_ascii: Option<(usize, u32)>,
        length: usize,
    },
    /// The input starts with these ASCII bytes. `is_whole` is true if they are the whole input.
    CopiedAscii {
        is_whole: bool,
        indices: Range<usize>,
        start: Vec<u32>,
    },
    /// `bytes` of the input became the characters at `indices`, which begin with `start`.
    Decoded {
        bytes: Range<usize>,
        indices: Range<usize>,
        start: Vec<u32>,
    },
    Buffer(BufferChange),

    DecodedEscapes,
    KeptAsConstant,
    LeftUninterned,
    InternedConstant {
        is_name_like: bool,
        result: Interned,
    },

    CalledSubclass,
    AllocatedInstance {
        size: usize,
    },
    CopiedLengthAndHash,
    AllocatedData {
        length: usize,
        kind: usize,
    },

    CalledLegacy,
    WroteLegacyHeader,
    FilledWstr,
    ReadiedFirst(StepResult),

    MustCopy(ResizeBlocker),
    HasSurrogate,
    CannotInternSubclass,
    Then(Step, StepResult),
}

/// What a step did.
#[derive(Clone, Debug)]
pub enum StepResult {
    Hashed { seed: u32 },
    HashedAlready,
    Interned(Interned),
    Utf8IsTheData,
    Utf8Already,
    Utf8Cached { size: u64 },
    WstrIsTheData,
    WstrAlready,
    WstrCached { has_pairs: bool },
    Readied { class: Class, is_sharing: bool },
    ReadyAlready,
    Appended { how: Appended, lost: Vec<Field>, has_stale_wstr: bool },
    Released(DeallocOutcome),
}

/// What happens to a string when a variable releases its reference.
#[derive(Clone, Debug)]
pub enum DeallocOutcome {
    Immortal,
    Singleton,
    /// The string is a literal, so its code object also holds a reference.
    HeldByCode,
    /// The interpreter may have interned the text already, and may hold a reference too.
    Unknown,
    /// `owned` lists the pointers whose blocks were freed with the object.
    Freed {
        allocation: Allocation,
        owned: Vec<Field>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interned {
    Already,
    /// The intern table had an equal string, and returned that one.
    Found,
    Mortal,
    Immortal,
    Static,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appended {
    LeftWasEmpty,
    RightWasEmpty,
    /// Whether `realloc` kept the address, if that can be known.
    Resized {
        stays: Option<bool>,
    },
    Copied(ResizeBlocker),
}

/// Why a string cannot be resized in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResizeBlocker {
    Subclass,
    Wider {
        point: u32,
        from: usize,
        to: usize,
    },
    NotAscii {
        point: u32,
    },
    Singleton,
    Interned,
    Shared,
    Hashed,
    /// The bytecode calls `PyUnicode_Concat`, which always copies.
    NotAttempted,
}

/// An event, the C function in which it happens, and what it wrote.
#[derive(Clone, Debug)]
pub struct TracedEvent {
    pub event: Event,
    pub function: CFunction,
    pub wrote: Vec<BitRange>,
}

impl Event {
    /// An event keeps only this many characters of a decoded text.
    const MAX_KEPT: usize = 24;

    pub(super) fn decoded(bytes: Range<usize>, index: usize, text: &[u32]) -> Event {
        let start = text.iter().copied().take(Self::MAX_KEPT).collect();
        Event::Decoded { bytes, indices: index..index + text.len(), start }
    }

    pub(super) fn copied_ascii(text: &[u32], is_whole: bool) -> Event {
        let start = text.iter().copied().take(Self::MAX_KEPT).collect();
        Event::CopiedAscii { is_whole, indices: 0..text.len(), start }
    }

    /// The C function in which it happens. `None` means the same one as for the previous event.
    pub(super) fn function(&self) -> Option<CFunction> {
        use Event::*;
        Some(match self {
            Scanned { .. } => CFunction::FromKindAndData,
            ReturnedSingleton { is_empty: false } => CFunction::Latin1Char,
            CalledNew { .. } => CFunction::New,
            ScannedUtf8 { .. } | CopiedAscii { .. } => CFunction::DecodeUtf8,
            Decoded { .. } => CFunction::DecodeUtf8Loop,
            Buffer(change) => change.function(),
            WroteText { .. } => CFunction::Write,
            DecodedEscapes => CFunction::DecodeEscapes,
            KeptAsConstant => CFunction::MergeConstants,
            LeftUninterned | InternedConstant { .. } => CFunction::InternConstants,
            CalledSubclass => CFunction::SubtypeNew,
            CalledLegacy => CFunction::NewLegacy,
            ReadiedFirst(_) => CFunction::Ready,
            MustCopy(ResizeBlocker::NotAttempted) => CFunction::Concat,
            MustCopy(_) => CFunction::Append,
            HasSurrogate => CFunction::AsUtf8,
            CannotInternSubclass => CFunction::SysIntern,
            Then(Step::Hash, _) => CFunction::Hash,
            Then(Step::Intern, _) => CFunction::Intern,
            Then(Step::Utf8, _) => CFunction::AsUtf8,
            Then(Step::Wstr, _) => CFunction::AsUnicode,
            Then(Step::Ready, _) => CFunction::Ready,
            Then(_, StepResult::Released(DeallocOutcome::Freed { .. })) => CFunction::Dealloc,
            Then(Step::Free, _) => CFunction::Decref,
            _ => return None,
        })
    }
}

impl StepResult {
    /// Whether an append resized the string in place. `None` for an empty append or another step.
    pub fn in_place(&self) -> Option<bool> {
        match self {
            StepResult::Appended { how: Appended::RightWasEmpty, .. } => None,
            StepResult::Appended { how, .. } => Some(matches!(how, Appended::Resized { .. })),
            _ => None,
        }
    }
}

impl TracedEvent {
    /// The bytes that were written, with adjacent ranges merged.
    pub fn bytes_written(&self) -> Vec<(BlockName, Range<usize>)> {
        let spans = self.wrote.iter().filter(|span| !span.bits.is_empty());
        let mut runs: Vec<_> = spans
            .map(|span| (span.block, span.bits.start / 8..span.bits.end.div_ceil(8)))
            .collect();
        runs.sort_by_key(|(block, bytes)| (*block, bytes.start));
        runs.dedup_by(|(block, next), (same, run)| {
            let touches = block == same && next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
        runs
    }
}
