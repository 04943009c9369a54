//! What the memory allocator really hands out for a request.

use crate::target::Target;

/// pymalloc passes larger requests on to the system's `malloc`.
const PYMALLOC_LIMIT: u64 = 512;

/// mimalloc gives larger requests whole pages of their own.
const MIMALLOC_LIMIT: u64 = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub bytes: u64,
    pub allocator: &'static str,
    /// The size depends on the C library or on how CPython was configured.
    pub is_estimate: bool,
}

impl Allocation {
    pub fn of(target: &Target, request: u64) -> Allocation {
        let (rules, machine, word) = (target.rules, target.machine(), target.word() as u64);
        let guards = if target.is_debug() { rules.debug_allocator_words as u64 * word } else { 0 };
        let request = request + guards;

        if rules.free_threaded {
            let is_estimate = request > MIMALLOC_LIMIT || target.is_debug();
            Allocation { bytes: mimalloc_class(request, word), allocator: "mimalloc", is_estimate }
        } else if machine.has_pymalloc && request <= PYMALLOC_LIMIT {
            let alignment = if rules.pymalloc_aligns_to_two_words { 2 * word } else { 8 };
            let bytes = request.next_multiple_of(alignment);
            Allocation { bytes, allocator: "pymalloc", is_estimate: false }
        } else {
            // What pymalloc passes on is guarded a second time. `malloc` adds a word of its own.
            let passed_on = if machine.has_pymalloc { guards } else { 0 };
            let bytes = (request + passed_on + word).next_multiple_of(machine.malloc_align as u64);
            Allocation { bytes, allocator: "malloc", is_estimate: true }
        }
    }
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
