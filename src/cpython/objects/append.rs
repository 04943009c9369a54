//! `left + right`. `PyUnicode_Concat` always copies, and `PyUnicode_Append` resizes if it can.

use super::{Appended, CPython, Event, OperationError, ResizeBlocker};
use crate::cpython::memory::Ref;
use crate::cpython::targets::CFunction;
use crate::text::check_length;

impl CPython<'_> {
    /// `PyUnicode_Append` if `may_resize` is set, and otherwise `PyUnicode_Concat`.
    pub fn add(
        &mut self,
        left: Ref,
        right: &Ref,
        may_resize: bool,
    ) -> Result<(Ref, Appended), OperationError> {
        let old_length = left.length();
        let is_plain = !left.is_subclass() || self.target.rules.concat_copies_subclass_first;
        if old_length == 0 && is_plain {
            return Ok((right.clone(), Appended::LeftWasEmpty));
        }
        if right.length() == 0 && !left.is_subclass() {
            return Ok((left, Appended::RightWasEmpty));
        }
        let length = old_length + right.length();
        check_length(length)?;

        let blocker = match (blocker(&left, right), may_resize) {
            (None, true) => {
                let stays = self.resize(&left, length);
                right.with_text(|tail| left.copy(old_length, tail));
                return Ok((left, Appended::Resized { stays }));
            }
            // The old string is about to be freed, so the model reuses its bytes and avoids a copy.
            (None, false) if self.listener.is_none() && !self.is_logging() => {
                self.resize(&left, length);
                right.with_text(|tail| left.copy(old_length, tail));
                return Ok((left.into_new_object(), Appended::Copied(ResizeBlocker::NotAttempted)));
            }
            (_, false) => ResizeBlocker::NotAttempted,
            (Some(blocker), true) => blocker,
        };
        self.emit(Event::MustCopy(blocker));
        let class = left.class().max(right.class());
        let copy = self.allocate(length as i128, class)?;
        if length > 0 {
            left.with_text(|head| copy.copy(0, head));
            right.with_text(|tail| copy.copy(old_length, tail));
            self.function = if may_resize { CFunction::Append } else { CFunction::Concat };
            self.mark_filled(&copy);
        }
        if self.target.rules.add_releases_right_first && !may_resize && right.count() == 1 {
            right.log_free();
        }
        left.release();
        Ok((copy, Appended::Copied(blocker)))
    }
}

/// The reason why `left` cannot be resized in place, if there is one.
fn blocker(left: &Ref, right: &Ref) -> Option<ResizeBlocker> {
    let from = left.class().kind();
    let to = right.class().kind();
    let wider_point = || {
        let first = right.with_text(|text| right.class().first_among(text.points()));
        first.map_or(0, |(_, point)| point)
    };
    Some(if left.is_subclass() {
        ResizeBlocker::Subclass
    } else if to > from {
        ResizeBlocker::Wider { point: wider_point(), from, to }
    } else if right.class() > left.class() {
        ResizeBlocker::NotAscii { point: wider_point() }
    } else if left.is_singleton() {
        ResizeBlocker::Singleton
    } else if left.is_interned() {
        ResizeBlocker::Interned
    } else if left.count() > 1 {
        ResizeBlocker::Shared
    } else if left.hash() != Some(-1) {
        ResizeBlocker::Hashed
    } else {
        return None;
    })
}
