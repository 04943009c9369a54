//! `sep.join(items)` and `s * n`. Each computes the size of its result first, and so allocates
//! once.

use super::{CPython, OperationError};
use crate::Exception;
use crate::cpython::memory::{Ref, StoredText};
use crate::text::Class;

pub struct Joined {
    pub string: Ref,
    /// The class of the narrowest piece that is not empty.
    pub narrowest: Class,
}

/// The result of the first pass over the pieces.
struct JoinedSize {
    length: u64,
    class: Class,
    narrowest: Class,
}

impl JoinedSize {
    #[inline(always)]
    fn add(&mut self, piece: &Ref, times: usize) {
        let added = piece.length() as u64 * times as u64;
        if added > 0 {
            let class = piece.class();
            self.length += added;
            self.class = self.class.max(class);
            self.narrowest = self.narrowest.min(class);
        }
    }
}

impl CPython<'_> {
    /// `_PyUnicode_JoinArray`, for any number of items but one.
    pub fn join<'r>(
        &mut self,
        separator: Option<&'r Ref>,
        items: impl Iterator<Item = &'r Ref> + Clone,
    ) -> Result<Joined, OperationError> {
        let mut size = JoinedSize { length: 0, class: Class::Ascii, narrowest: Class::Ucs4 };
        let mut count: usize = 0;
        for item in items.clone() {
            size.add(item, 1);
            count += 1;
        }
        if let Some(separator) = separator {
            size.add(separator, count.saturating_sub(1));
        }
        let JoinedSize { length, class, narrowest } = size;

        let joined = self.allocate(length.into(), class)?;
        if length == 0 {
            return Ok(Joined { string: joined, narrowest: class });
        }
        joined.fill(|mut cursor| {
            for (position, item) in items.enumerate() {
                if let Some(separator) = separator.filter(|_| position > 0) {
                    separator.with_text(|text| cursor.write(text));
                }
                item.with_text(|text| cursor.write(text));
            }
        });
        self.mark_filled(&joined);
        Ok(Joined { string: joined, narrowest })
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
        let repeated = self.allocate(length, class)?;
        if length > 0 {
            s.with_text(|text| {
                repeated.copy(0, StoredText { bytes: &text.bytes.repeat(times as usize), ..text })
            });
            self.mark_filled(&repeated);
        }
        Ok(repeated)
    }
}
