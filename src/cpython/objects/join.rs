//! `sep.join(items)` and `s * n`. Each computes the size of its result first, and so allocates
//! once.

use super::{CPython, OperationError};
use crate::Exception;
use crate::cpython::memory::Ref;
use crate::text::Class;

impl CPython<'_> {
    /// `_PyUnicode_JoinArray`, for any number of items but one.
    pub fn join(&mut self, separator: Option<&Ref>, items: &[&Ref]) -> Result<Ref, OperationError> {
        let pieces = items.iter().flat_map(|item| separator.into_iter().chain([*item]));
        let pieces = pieces.skip(usize::from(separator.is_some()));
        let length = pieces.clone().map(|piece| piece.get().length() as i128).sum();
        let class = pieces.clone().map(|piece| piece.get().class()).max().unwrap_or(Class::Ascii);

        let joined = self.unicode_new(length, class.maxchar())?;
        let mut index = 0;
        for piece in pieces.filter(|piece| piece.get().length() > 0) {
            joined.edit().copy(index, &piece.get());
            index += piece.get().length();
        }
        self.filled(&mut joined.edit());
        Ok(joined)
    }

    /// `unicode_repeat`.
    pub fn repeat(&mut self, s: &Ref, times: i64) -> Result<Ref, OperationError> {
        if times == 1 {
            return Ok(s.clone());
        }
        let class = s.get().class();
        let once = s.get().length();
        let length = once as i128 * i128::from(times.max(0));
        if length > self.target.ssize_max() {
            return Err(Exception::new("OverflowError", "repeated string is too long").into());
        }
        let repeated = self.unicode_new(length, class.maxchar())?;
        if length > 0 {
            repeated.edit().store_bytes(0, &s.get().data().repeat(times as usize));
            self.filled(&mut repeated.edit());
        }
        Ok(repeated)
    }
}
