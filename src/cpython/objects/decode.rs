//! `unicode_decode_utf8`: how the UTF-8 decoder allocates its result.
//!
//! The input does not say how many characters it has, or how wide they are. The decoder estimates
//! both, and the writer corrects the estimates. `codecs` converts the bytes to code points.

use super::writer::{BufferAction, PendingWrite, Writer, Written};
use super::{CPython, Event, OperationError};
use crate::Error;
use crate::cpython::layout::Layout;
use crate::cpython::memory::{Allocation, compact_size};
use crate::cpython::targets::{CFunction, Target};
use crate::text::{Class, utf8_size};

/// The `errors` argument of the decoder. Only the default lets it assume that the input is valid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorsArgument {
    Omitted,
    Given,
}

impl CPython<'_> {
    /// Builds `text` as the decoder does from the UTF-8 of that text.
    pub fn decode_utf8(
        &mut self,
        text: &[u32],
        errors: ErrorsArgument,
    ) -> Result<Written, OperationError> {
        let size = size_in_utf8(text)?;
        self.function = CFunction::DecodeUtf8;
        if size <= 1 {
            let string = self.singleton(text.first().map(|point| *point as u8))?;
            return Ok(Written { string, changes: Vec::new() });
        }

        // No text has more characters than bytes, and most text is ASCII.
        let mut capacity = size;
        let mut class = Class::Ascii;
        let is_counted = counts_first(&self.target, errors);
        if is_counted {
            let first_non_ascii = text.iter().copied().enumerate().find(|(_, point)| *point > 0x7f);
            self.emit(Event::ScannedUtf8 { first_non_ascii, length: text.len() });
            capacity = text.len();
            // The first byte of a character is enough to tell its class.
            class = first_non_ascii.map_or(Class::Ascii, |(_, point)| Class::of(point));
        }
        if text.len() == size {
            return self.copy_ascii(text, is_counted);
        }
        let action = BufferAction::AllocatedForUtf8 { size, is_counted };
        let mut writer = Writer::with_buffer(self, capacity, class, action)?;

        // The ASCII bytes at the start are copied as they are, if the buffer has kind 1.
        let mut index = 0;
        if class.kind() == 1 {
            index = text.iter().take_while(|point| **point <= 0x7f).count();
        }
        if index > 0 {
            writer.store(&text[..index], || Event::copied_ascii(&text[..index], false));
        }
        let mut offset = index;
        while index < text.len() {
            let widest = Some(text[index]);
            writer.prepare(PendingWrite { length: 1, widest, utf8_offset: Some(offset) })?;

            // The inner loop runs until it meets a character that is too wide for the buffer.
            let maxchar = writer.class().maxchar();
            let length = text[index..].iter().take_while(|point| **point <= maxchar).count();
            let run = &text[index..index + length];
            let end = offset + size_in_utf8(run)?;
            writer.store(run, || Event::decoded(offset..end, index, run));
            offset = end;
            index += length;
        }
        writer.finish()
    }

    /// For ASCII both estimates are right, so the first buffer is the result.
    fn copy_ascii(&mut self, text: &[u32], is_counted: bool) -> Result<Written, OperationError> {
        let action = BufferAction::AllocatedForUtf8 { size: text.len(), is_counted };
        let mut writer = Writer::with_buffer(self, text.len(), Class::Ascii, action)?;
        writer.store(text, || Event::copied_ascii(text, true));
        Ok(writer.into_buffer())
    }
}

/// The block in which `decode_utf8` leaves a string, for a caller that has only the string's sizes.
pub fn decoded_block(
    target: &Target,
    layout: &Layout,
    class: Class,
    length: u64,
    utf8_size: u64,
) -> Allocation {
    let capacity = if counts_first(target, ErrorsArgument::Omitted) { length } else { utf8_size };
    let last_buffer = Allocation::of(target, compact_size(layout, class, capacity));
    if length == capacity {
        return last_buffer;
    }
    let (block, _) = last_buffer.resized(target, compact_size(layout, class, length));
    block
}

fn counts_first(target: &Target, errors: ErrorsArgument) -> bool {
    target.rules.decoder_counts_first && errors == ErrorsArgument::Omitted
}

fn size_in_utf8(text: &[u32]) -> Result<usize, Error> {
    utf8_size(text.iter().copied()).ok_or_else(|| {
        Error::Input("the text has a surrogate, so no valid UTF-8 decodes to it".into())
    })
}
