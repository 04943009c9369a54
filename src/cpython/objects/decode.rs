//! The string that the UTF-8 decoder builds.

use super::{CPython, OperationError};
use crate::cpython::layout::Field;
use crate::cpython::memory::{BlockName, PyObject, Ref, Sizes};
use crate::text::Class;

/// What the UTF-8 decoder's writer went through.
#[derive(Clone, Debug)]
pub struct Writing {
    /// The characters that it made room for.
    pub room: usize,
    /// The class of each object that it allocated in turn.
    pub classes: Vec<Class>,
}

impl CPython<'_> {
    /// The string for `text`, which came from `size` bytes of valid UTF-8. Beyond ASCII that takes
    /// a writer, since the bytes don't say how long or how wide the string will be.
    pub fn decoded_from_utf8(
        &mut self,
        text: &[u32],
        size: usize,
    ) -> Result<(Ref, Option<Writing>), OperationError> {
        if text.len() == size || matches!(text, [] | [0..=255]) {
            return Ok((self.str_from(text)?, None));
        }

        // The writer starts narrow. Each wider character makes it start again in a new object.
        let counts_first = self.target.rules.decoder_counts_first;
        let room = if counts_first { text.len() } else { size };
        let mut classes = if counts_first { Vec::new() } else { vec![Class::Ascii] };
        let mut widest = Class::Ascii;
        for class in text.iter().map(|point| Class::of(*point)) {
            if class > widest {
                widest = class;
                classes.push(class);
            }
        }
        let s = self.unicode_new(room as i128, widest.maxchar())?;
        self.fill(&s, text.iter().copied());
        if room > text.len() {
            shrink(&mut s.edit(), text.len());
        }
        Ok((s, Some(Writing { room, classes })))
    }
}

/// `resize_compact`. The allocator may leave the string in the larger block.
fn shrink(s: &mut PyObject, length: usize) {
    let block = Sizes::object_block(s);
    s.resize_buffer(BlockName::Object, length);
    s.set(Field::Length, length);
    if s.shares_data(Field::Wstr) {
        s.set(Field::WstrLength, length);
    }
    s.reallocate(block);
}
