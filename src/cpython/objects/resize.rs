//! `unicode_resize`: changes the length of a string that nothing else refers to.

use super::CPython;
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{AllocatorCall, BlockName, PyObject, Ref};

impl CPython<'_> {
    /// Returns whether the string keeps its address, if that can be known.
    pub(super) fn resize(&self, s: &Ref, length: usize) -> Option<bool> {
        let old_block = s.block(&self.target);
        s.set_length(length);
        if let Some(mut s) = s.edit_if_laid_out() {
            self.update_caches(&mut s);
        }
        // A legacy string has its characters in another block, and only that block can move.
        if !s.is_compact() {
            return Some(true);
        }
        self.log_call(AllocatorCall::Realloc(s.request()));
        let (block, stays) = old_block.resized(&self.target, s.request() as u64);
        s.set_block(block);
        stays
    }

    /// A cache with a block of its own is out of date after a resize.
    fn update_caches(&self, s: &mut PyObject) {
        if s.owned_blocks().next().is_some() {
            self.log_unknown_calls();
        }
        s.detach(BlockName::Utf8);
        if s.is_set(Field::Utf8) {
            s.reset_cache(Field::Utf8, Field::Utf8Length, s.shares_data(Field::Utf8));
        }
        if s.structure == Struct::Unicode && s.is_set(Field::Wstr) {
            s.resize_buffer(BlockName::Wstr, s.length());
            s.set(Field::WstrLength, s.length());
        } else if s.detach(BlockName::Wstr).is_some() {
            s.set(Field::Wstr, 0);
            if self.target.rules.resize_resets_wstr_length {
                s.set(Field::WstrLength, 0);
            }
        }
    }
}
