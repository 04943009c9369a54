//! `left + right`. `PyUnicode_Concat` always copies, and `PyUnicode_Append` resizes if it can.

use super::{Appended, CPython, Event, OperationError, ResizeBlocker};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{BlockName, Metadata, PyObject, Ref, Sizes};
use crate::cpython::targets::CFunction;
use crate::text::check_length;

impl CPython<'_> {
    /// `PyUnicode_Append`, if the bytecode `may_resize`, and else `PyUnicode_Concat`.
    pub fn add(
        &mut self,
        left: Ref,
        right: &Ref,
        may_resize: bool,
    ) -> Result<(Ref, Appended), OperationError> {
        let old = left.get();
        let tail = right.get();
        let is_plain = !old.is_subclass() || self.target.rules.concat_copies_subclass_first;
        if old.length() == 0 && is_plain {
            return Ok((right.clone(), Appended::LeftWasEmpty));
        }
        if tail.length() == 0 && !old.is_subclass() {
            return Ok((left.clone(), Appended::RightWasEmpty));
        }
        let length = old.length() + tail.length();
        check_length(length)?;

        let class = old.class().max(tail.class());
        let blocker = blocker(&left, &tail);
        drop((old, tail));
        let blocker = match (blocker, may_resize) {
            (None, true) => {
                let stays = self.resize(&mut left.edit(), &right.get());
                return Ok((left, Appended::Resized { stays }));
            }
            // The old string is about to be freed, so the model reuses its bytes and avoids a copy.
            (None, false) if self.listener.is_none() && self.log.is_none() => {
                self.resize(&mut left.edit(), &right.get());
                left.edit().meta = Metadata::default();
                return Ok((left.recycle(), Appended::Copied(ResizeBlocker::NotAsked)));
            }
            (_, false) => ResizeBlocker::NotAsked,
            (Some(blocker), true) => blocker,
        };
        self.emit(Event::MustCopy(blocker));
        let copy = self.unicode_new(length as i128, class.maxchar())?;
        if length > 0 {
            copy.edit().copy(0, &left.get());
            copy.edit().copy(left.get().length(), &right.get());
            self.function = if may_resize { CFunction::Append } else { CFunction::Concat };
            self.filled(&mut copy.edit());
        }
        Ok((copy, Appended::Copied(blocker)))
    }

    /// Reallocates `s` and appends `tail`. Returns whether the address is unchanged, if that is
    /// known.
    fn resize(&mut self, s: &mut PyObject, tail: &PyObject) -> Option<bool> {
        let old_length = s.length();
        let length = s.length() + tail.length();
        let block = Sizes::object_block(s);
        s.resize_buffer(s.data_block(), length);
        s.copy(old_length, tail);
        s.set(Field::Length, length);

        // A cache with a block of its own would now be out of date.
        if s.owned_blocks().next().is_some() {
            self.log_unknown_calls();
        }
        s.detach(BlockName::Utf8);
        if s.is_set(Field::Utf8) {
            s.share(Field::Utf8, Field::Utf8Length, s.shares_data(Field::Utf8));
        }
        if s.structure == Struct::Unicode && s.is_set(Field::Wstr) || s.shares_data(Field::Wstr) {
            s.resize_buffer(BlockName::Wstr, length);
            s.set(Field::WstrLength, length);
        } else if s.detach(BlockName::Wstr).is_some() {
            s.set(Field::Wstr, 0);
            if self.target.rules.resize_resets_wstr_length {
                s.set(Field::WstrLength, 0);
            }
        }
        // Only the characters of a legacy string move.
        if s.structure == Struct::Unicode { Some(true) } else { self.object_realloc(s, block) }
    }
}

/// The reason why `left` cannot be resized in place, if there is one.
fn blocker(left: &Ref, tail: &PyObject) -> Option<ResizeBlocker> {
    let s = left.get();
    let (from, to) = (s.class().kind(), tail.class().kind());
    let wider_point = || tail.class().first_among(tail.points()).map_or(0, |(_, point)| point);
    Some(if s.is_subclass() {
        ResizeBlocker::Subclass
    } else if to > from {
        ResizeBlocker::Wider { point: wider_point(), from, to }
    } else if tail.class() > s.class() {
        ResizeBlocker::NotAscii { point: wider_point() }
    } else if s.meta.is_singleton {
        ResizeBlocker::Singleton
    } else if s.is_set(Field::Interned) {
        ResizeBlocker::Interned
    } else if left.count() > 1 {
        ResizeBlocker::Shared
    } else if s.get(Field::Hash) != Some(-1) {
        ResizeBlocker::Hashed
    } else {
        return None;
    })
}
