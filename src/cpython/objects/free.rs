//! Releasing the last reference: `unicode_dealloc`, and what the allocator then does to the block.

use super::{CPython, DeallocOutcome};
use crate::cpython::layout::Field;
use crate::cpython::memory::{Allocator, BlockPlacement, PyObject, Ref, Sizes, Unknown};

impl CPython<'_> {
    /// `Py_DECREF` of a variable's reference. The model keeps the object, so that it can be shown.
    pub(super) fn release(&mut self, variable: &Ref) -> DeallocOutcome {
        let mut s = variable.edit();
        if s.is_immortal() {
            return DeallocOutcome::Immortal;
        } else if s.meta.is_singleton {
            return DeallocOutcome::Singleton;
        } else if s.meta.may_be_preinterned {
            return DeallocOutcome::Unknown;
        } else if variable.count() > 1 {
            return DeallocOutcome::HeldByCode;
        }
        let placement = BlockPlacement::of(&s).expect("only a singleton is static");
        let sizes = Sizes::of(&s);
        let owned: Vec<_> = s.owned_blocks().collect();
        for (_, block) in &owned {
            s.detach(*block);
        }
        s.meta.is_freed = true;
        let count = s.refcount_field();
        s.set(count, 0);

        let allocator = placement.allocation.allocator;
        if allocator == Allocator::Malloc {
            overwrite(&mut s, sizes, None);
        } else if self.target.is_debug() {
            overwrite(&mut s, sizes, Some(self.target.rules.debug_freed_filler));
        }
        // If the object starts its block, its first word now links to the next free block.
        let linked_words = match (allocator, self.target.is_debug()) {
            (Allocator::Mimalloc, true) => 3,
            _ => usize::from(placement.offset == 0),
        };
        s.mark_bytes_unknown(0..linked_words * self.target.word());
        if self.target.rules.free_threaded && !self.target.is_debug() {
            for field in [Field::Tid, Field::GcBits, Field::RefShared] {
                s.mark_unknown(field, Unknown::History);
            }
        }
        drop(s);
        variable.log_free();
        DeallocOutcome::Freed {
            allocation: placement.allocation,
            owned: owned.into_iter().map(|(pointer, _)| pointer).collect(),
        }
    }
}

/// Overwrites the whole object with `filler`. Without one, all its bytes become unknown.
fn overwrite(s: &mut PyObject, sizes: Sizes, filler: Option<u8>) {
    let size = s.head().size();
    s.fill_bytes(filler.unwrap_or(0));
    if filler.is_none() {
        s.mark_bytes_unknown(0..size);
    }
    s.meta.unwritten_from = Some(0);
    s.meta.sizes_before_free = Some(sizes);
}
