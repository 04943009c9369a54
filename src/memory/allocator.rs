//! What the memory allocator really hands out for a request.

use crate::target::Target;

/// pymalloc passes larger requests on to the system's `malloc`.
const PYMALLOC_LIMIT: u64 = 512;

/// mimalloc gives larger requests whole pages of their own.
const MIMALLOC_LIMIT: u64 = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocator {
    Pymalloc,
    Mimalloc,
    Malloc,
}

impl Allocator {
    pub fn name(self) -> &'static str {
        ["pymalloc", "mimalloc", "malloc"][self as usize]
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
        let (rules, machine, word) = (target.rules, target.machine(), target.word() as u64);
        let guards = guards(target);
        let request = request + guards;

        if rules.free_threaded {
            let is_estimate = request > MIMALLOC_LIMIT || target.is_debug();
            Allocation {
                bytes: mimalloc_class(request, word),
                allocator: Allocator::Mimalloc,
                is_estimate,
            }
        } else if machine.has_pymalloc && request <= PYMALLOC_LIMIT {
            let alignment = if rules.pymalloc_aligns_to_two_words { 2 * word } else { 8 };
            let bytes = request.next_multiple_of(alignment);
            Allocation { bytes, allocator: Allocator::Pymalloc, is_estimate: false }
        } else {
            Allocation::by_malloc(target, request - guards)
        }
    }

    /// `realloc`: the block afterwards, and whether it has the same address, if that can be known.
    pub fn resized(self, target: &Target, request: u64) -> (Allocation, Option<bool>) {
        let needed = request + guards(target);
        let is_worth_keeping = match self.allocator {
            Allocator::Pymalloc => 4 * needed > 3 * self.bytes,
            Allocator::Mimalloc if !self.is_estimate => needed >= self.bytes / 2,
            Allocator::Mimalloc => return (Allocation::of(target, request), None),
            // pymalloc never takes a block back from `malloc`, however small it becomes.
            Allocator::Malloc => return (Allocation::by_malloc(target, request), None),
        };
        let stays = needed <= self.bytes && is_worth_keeping;
        (if stays { self } else { Allocation::of(target, request) }, Some(stays))
    }

    fn by_malloc(target: &Target, request: u64) -> Allocation {
        // What pymalloc passes on is guarded a second time. `malloc` adds a word of its own.
        let machine = target.machine();
        let request = request + guards(target) * if machine.has_pymalloc { 2 } else { 1 };
        let bytes = (request + machine.word as u64).next_multiple_of(machine.malloc_align as u64);
        Allocation { bytes, allocator: Allocator::Malloc, is_estimate: true }
    }
}

/// What the debug allocator adds to each request.
fn guards(target: &Target) -> u64 {
    u64::from(target.is_debug()) * (target.rules.debug_allocator_words * target.word()) as u64
}

/// 8, then multiples of 16, then four classes between each power of two and the next.
fn mimalloc_class(request: u64, word: u64) -> u64 {
    if request <= 2 * word {
        request.next_multiple_of(word)
    } else if request <= MIMALLOC_LIMIT {
        request.next_multiple_of((request.next_power_of_two() / 8).max(16))
    } else {
        request.next_multiple_of(4096)
    }
}
