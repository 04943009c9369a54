//! `sep.join(items)` and `s * n`. Each computes the size of its result first, and so allocates
//! once.

use super::{CPython, OperationError};
use crate::Exception;
use crate::cpython::memory::{Ref, StoredText};
use crate::text::Class;

impl CPython<'_> {
    /// `_PyUnicode_JoinArray`, for any number of items but one.
    pub fn join(&mut self, separator: Option<&Ref>, items: &[&Ref]) -> Result<Ref, OperationError> {
        let separator = separator.filter(|_| items.len() > 1);
        let mut length = 0;
        let mut class = Class::Ascii;
        if let Some(separator) = separator {
            length = separator.length() as i128 * (items.len() as i128 - 1);
            class = separator.class();
        }
        for item in items {
            length += item.length() as i128;
            class = class.max(item.class());
        }

        let joined = self.unicode_new(length, class.maxchar())?;
        if length == 0 {
            return Ok(joined);
        }
        let mut index = 0;
        let mut append = |text: StoredText| {
            joined.copy(index, text);
            index += text.len();
        };
        for (position, item) in items.iter().enumerate() {
            if let Some(separator) = separator.filter(|_| position > 0) {
                separator.with_text(&mut append);
            }
            item.with_text(&mut append);
        }
        self.mark_filled(&joined);
        Ok(joined)
    }

    /// `unicode_repeat`.
    pub fn repeat(&mut self, s: &Ref, times: i64) -> Result<Ref, OperationError> {
        if times == 1 {
            return Ok(s.clone());
        }
        let class = s.class();
        let once = s.length();
        let length = once as i128 * i128::from(times.max(0));
        if length > self.target.ssize_max() {
            return Err(Exception::new("OverflowError", "repeated string is too long").into());
        }
        let repeated = self.unicode_new(length, class.maxchar())?;
        if length > 0 {
            s.with_text(|text| {
                repeated.copy(0, StoredText { bytes: &text.bytes.repeat(times as usize), ..text })
            });
            self.mark_filled(&repeated);
        }
        Ok(repeated)
    }
}
