//! The size of the block that an allocator returns for a request.

use crate::cpython::targets::{Malloc, Target};

/// pymalloc passes larger requests on to the system's `malloc`.
pub const PYMALLOC_LIMIT: u64 = 512;

/// mimalloc divides its memory into slices of this many words. Its largest size class is two
/// slices.
const SLICE: u64 = 8 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocator {
    Pymalloc,
    Mimalloc,
    Malloc,
}

impl Allocator {
    pub fn name(self) -> &'static str {
        match self {
            Allocator::Pymalloc => "pymalloc",
            Allocator::Mimalloc => "mimalloc",
            Allocator::Malloc => "malloc",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub bytes: u64,
    pub allocator: Allocator,
    /// The size depends on the C library or on how CPython was configured.
    pub is_estimate: bool,
}

impl Allocation {
    pub fn of(target: &Target, request: u64) -> Allocation {
        let rules = target.rules;
        let machine = target.machine();
        let word = target.word() as u64;
        let guards = guards(target);
        let request = request + guards;

        if rules.free_threaded {
            let is_estimate = request > 2 * SLICE * word || target.is_debug();
            Allocation {
                bytes: mimalloc_class(request, word),
                allocator: Allocator::Mimalloc,
                is_estimate,
            }
        } else if machine.has_pymalloc && request <= PYMALLOC_LIMIT {
            let bytes = request.next_multiple_of(alignment(target));
            Allocation { bytes, allocator: Allocator::Pymalloc, is_estimate: false }
        } else {
            Allocation::by_malloc(target, request - guards)
        }
    }

    /// `realloc`: the resulting block, and whether it has the same address, if that can be known.
    pub fn resized(self, target: &Target, request: u64) -> (Allocation, Option<bool>) {
        let needed = request + guards(target);
        let is_worth_keeping = match self.allocator {
            Allocator::Pymalloc => 4 * needed > 3 * self.bytes,
            Allocator::Mimalloc if !self.is_estimate => needed >= self.bytes / 2,
            Allocator::Mimalloc => return (Allocation::of(target, request), None),
            // A block that came from `malloc` stays with `malloc`, however small it becomes.
            Allocator::Malloc => return (Allocation::by_malloc(target, request), None),
        };
        let stays = needed <= self.bytes && is_worth_keeping;
        (if stays { self } else { Allocation::of(target, request) }, Some(stays))
    }

    fn by_malloc(target: &Target, request: u64) -> Allocation {
        // A request that pymalloc passes on gets the debug guards a second time.
        let machine = target.machine();
        let request = request + guards(target) * if machine.has_pymalloc { 2 } else { 1 };
        let bytes = match (machine.malloc, request) {
            (Malloc::WordAndAlign(to), _) => (request + machine.word as u64).next_multiple_of(to),
            (Malloc::Quanta { .. }, ..=1008) => request.next_multiple_of(16),
            (Malloc::Quanta { .. }, ..=32_768) => request.next_multiple_of(512),
            (Malloc::Quanta { page }, _) => request.next_multiple_of(page),
        };
        Allocation { bytes, allocator: Allocator::Malloc, is_estimate: true }
    }
}

/// The difference between two consecutive size classes of pymalloc.
pub fn alignment(target: &Target) -> u64 {
    if target.rules.pymalloc_aligns_to_two_words { 2 * target.word() as u64 } else { 8 }
}

/// The part of a debug build's guards that comes before the object.
pub fn guard_before(target: &Target) -> u64 {
    u64::from(target.is_debug()) * 2 * target.word() as u64
}

/// The bytes that the debug allocator adds to each request.
pub fn guards(target: &Target) -> u64 {
    u64::from(target.is_debug()) * (target.rules.debug_allocator_words * target.word()) as u64
}

/// The size classes are one word, two words, then multiples of 16, then four classes for each power
/// of two. A larger request gets its own page, in multiples of one slice or of eight slices.
fn mimalloc_class(request: u64, word: u64) -> u64 {
    if request <= 2 * word {
        request.next_multiple_of(word)
    } else if request <= 2 * SLICE * word {
        request.next_multiple_of((request.next_power_of_two() / 8).max(16))
    } else if request <= 8 * SLICE * word {
        request.next_multiple_of(SLICE * word)
    } else {
        request.next_multiple_of(8 * SLICE * word)
    }
}
