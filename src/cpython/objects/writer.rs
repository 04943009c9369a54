//! `_PyUnicodeWriter`: builds a string whose length and kind are not known in advance.
//!
//! Its buffer is an ordinary compact string that is longer than the text so far. The writer
//! replaces the buffer when a character is too wide for it, resizes it when it is full, and shrinks
//! it at the end. Read this beside `Objects/unicodeobject.c`, or `unicode_writer.c` from 3.15.

use super::{CPython, Event, OperationError};
use crate::cpython::memory::{Allocation, Ref};
use crate::cpython::targets::CFunction;
use crate::text::{Class, check_length};

/// `%` and `str.format` set the minimum length to that of the format, plus this.
pub const FORMAT_MARGIN: usize = 100;

pub struct Writer<'p, 'a> {
    python: &'p mut CPython<'a>,
    buffer: Option<Ref>,
    /// The number of characters written.
    pos: usize,
    /// No buffer is allocated for fewer characters than this.
    min_length: usize,
    /// More text is expected, so a buffer gets spare capacity. It is off for the last write.
    pub overallocate: bool,
    /// The buffer is the caller's own string, so it must not be changed.
    readonly: bool,
    changes: Vec<BufferChange>,
}

/// A finished string, and each change of the buffer in which it was built.
pub struct Written {
    pub string: Ref,
    pub changes: Vec<BufferChange>,
}

/// One buffer of a writer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriterBuffer {
    pub class: Class,
    /// In characters, without the terminator.
    pub capacity: usize,
    pub header_size: usize,
    /// The bytes that were requested from the allocator.
    pub request: usize,
    pub block: Allocation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferChange {
    pub action: BufferAction,
    /// The buffer after the change.
    pub buffer: WriterBuffer,
    /// The number of characters that were written before the change.
    pub written: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferAction {
    /// The decoder allocates the first buffer itself, for `size` bytes of UTF-8.
    AllocatedForUtf8 { size: usize, is_counted: bool },
    /// The first buffer is allocated.
    Allocated { write: PendingWrite, capacity: CapacityRule },
    /// A wider buffer is allocated, the text is copied into it, and the old buffer is freed.
    Widened { old: WriterBuffer, write: PendingWrite, capacity: CapacityRule },
    /// The buffer is reallocated with more capacity.
    Grew { old: WriterBuffer, write: PendingWrite, capacity: CapacityRule },
    /// The buffer is reallocated without its spare capacity. `stays` says whether it keeps its
    /// address.
    Shrunk { old: WriterBuffer, stays: Option<bool> },
    /// The buffer has no spare capacity, so it is the result as it is.
    Finished,
    /// The text is one character below U+0100. The buffer is freed and the singleton is returned.
    FreedForSingleton,
}

/// The write for which a buffer had to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendingWrite {
    pub length: usize,
    /// Its first character of the widest class, unless it is all ASCII.
    pub widest: Option<u32>,
    /// The offset of that character in the input, if the input is UTF-8.
    pub utf8_offset: Option<usize>,
}

/// What decided the capacity of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CapacityRule {
    /// The old capacity is enough.
    Unchanged,
    /// The writer's minimum length.
    MinLength,
    /// The needed length, plus that length divided by `divisor`.
    Overallocated { needed: usize, divisor: usize },
    /// The needed length.
    Exact,
}

impl<'p, 'a> Writer<'p, 'a> {
    /// `_PyUnicodeWriter_Init`, with the settings that `%` and `str.format` use.
    pub fn for_format(python: &'p mut CPython<'a>, format_length: usize) -> Writer<'p, 'a> {
        Writer {
            python,
            buffer: None,
            pos: 0,
            min_length: format_length + FORMAT_MARGIN,
            overallocate: true,
            readonly: false,
            changes: Vec::new(),
        }
    }

    /// `PyUnicode_New` and `_PyUnicodeWriter_InitWithBuffer`, as the decoder calls them.
    pub(super) fn with_buffer(
        python: &'p mut CPython<'a>,
        capacity: usize,
        class: Class,
        action: BufferAction,
    ) -> Result<Writer<'p, 'a>, OperationError> {
        let buffer = python.new_buffer(capacity, class)?;
        let mut writer = Writer {
            python,
            buffer: Some(buffer),
            pos: 0,
            min_length: capacity,
            overallocate: false,
            readonly: false,
            changes: Vec::new(),
        };
        writer.record(action);
        Ok(writer)
    }

    /// The widest class that the buffer can hold.
    pub(super) fn class(&self) -> Class {
        self.buffer.as_ref().map_or(Class::Ascii, Ref::class)
    }

    /// `_PyUnicodeWriter_PrepareInternal`: makes the buffer long and wide enough for one write.
    pub(super) fn prepare(&mut self, write: PendingWrite) -> Result<(), OperationError> {
        let needed = self.pos + write.length;
        check_length(needed)?;
        let class = write.widest.map_or(Class::Ascii, Class::of).max(self.class());

        let Some(buffer) = &self.buffer else {
            let (length, capacity) = self.capacity_for(needed);
            self.buffer = Some(self.python.new_buffer(length, class)?);
            self.record(BufferAction::Allocated { write, capacity });
            return Ok(());
        };
        let old = self.python.buffer_info(buffer);
        if needed > old.capacity {
            let (length, capacity) = self.capacity_for(needed);
            if class > old.class {
                self.widen(length, class)?;
                self.record(BufferAction::Widened { old, write, capacity });
            } else {
                self.python.resize(buffer, length);
                self.record(BufferAction::Grew { old, write, capacity });
            }
        } else if class > old.class {
            self.widen(old.capacity, class)?;
            self.record(BufferAction::Widened { old, write, capacity: CapacityRule::Unchanged });
        }
        Ok(())
    }

    /// Spare capacity keeps a series of writes from reallocating each time.
    fn capacity_for(&self, needed: usize) -> (usize, CapacityRule) {
        let divisor = self.python.target.machine().overallocation_divisor;
        let (length, rule) = if self.overallocate {
            (needed + needed / divisor, CapacityRule::Overallocated { needed, divisor })
        } else {
            (needed, CapacityRule::Exact)
        };
        if length < self.min_length {
            (self.min_length, CapacityRule::MinLength)
        } else {
            (length, rule)
        }
    }

    /// The kind of a string never changes, so a wider character needs a new buffer.
    fn widen(&mut self, capacity: usize, class: Class) -> Result<(), OperationError> {
        let wider = self.python.new_buffer(capacity, class)?;
        if let Some(old) = self.buffer.take() {
            old.with_text(|text| wider.copy(0, text.prefix(self.pos)));
            old.release();
        }
        set_unwritten_from(&wider, Some(self.pos));
        self.buffer = Some(wider);
        Ok(())
    }

    /// `_PyUnicodeWriter_WriteStr`.
    pub fn write_str(&mut self, s: &Ref) -> Result<(), OperationError> {
        let length = s.length();
        if length == 0 {
            return Ok(());
        }
        // If the first write is also the last, the string itself can be the result.
        if self.buffer.is_none() && !self.overallocate {
            self.buffer = Some(s.clone());
            self.readonly = true;
            self.pos = length;
            return Ok(());
        }
        let widest = s.with_text(|text| s.class().first_among(text.points()));
        let widest = widest.map(|(_, point)| point);
        self.prepare(PendingWrite { length, widest, utf8_offset: None })?;
        let buffer = self.buffer.as_ref().expect("prepare allocates a buffer");
        s.with_text(|text| buffer.copy(self.pos, text));
        self.pos += length;
        Ok(())
    }

    /// `_PyUnicodeWriter_WriteSubstring` and `_PyUnicodeWriter_WriteChar`.
    pub fn write_text(&mut self, text: &[u32]) -> Result<(), OperationError> {
        debug_assert!(!self.readonly, "only the last write can borrow a string");
        if text.is_empty() {
            return Ok(());
        }
        let widest =
            Class::of(text.iter().copied().max().unwrap_or(0)).first_among(text.iter().copied());
        let widest = widest.map(|(_, point)| point);
        self.prepare(PendingWrite { length: text.len(), widest, utf8_offset: None })?;
        self.store_untraced(text);
        Ok(())
    }

    /// Writes characters for which the buffer is already prepared.
    pub(super) fn store(&mut self, text: &[u32], event: impl FnOnce() -> Event) {
        self.store_untraced(text);
        self.emit(event);
    }

    fn store_untraced(&mut self, text: &[u32]) {
        let buffer = self.buffer.as_ref().expect("prepare allocates a buffer");
        buffer.store(self.pos, text.iter().copied());
        self.pos += text.len();
        set_unwritten_from(buffer, Some(self.pos));
    }

    /// `_PyUnicodeWriter_Finish`.
    pub fn finish(mut self) -> Result<Written, OperationError> {
        let Some(buffer) = self.buffer.clone() else {
            return Ok(Written { string: self.python.singleton(None)?, changes: self.changes });
        };
        if self.readonly {
            return Ok(Written { string: buffer, changes: self.changes });
        }

        set_unwritten_from(&buffer, None);
        let old = self.python.buffer_info(&buffer);
        let is_singleton = self.pos == 1 && old.class.kind() == 1;
        if self.pos < old.capacity {
            let stays = self.python.resize(&buffer, self.pos);
            self.record(BufferAction::Shrunk { old, stays });
        } else if !is_singleton {
            self.record(BufferAction::Finished);
        }
        if is_singleton {
            self.record(BufferAction::FreedForSingleton);
            let point = buffer.code_point_at(0) as u8;
            buffer.log_free();
            return Ok(Written {
                string: self.python.singleton(Some(point))?,
                changes: self.changes,
            });
        }
        Ok(Written { string: buffer, changes: self.changes })
    }

    /// The buffer itself, for a caller that has filled it exactly.
    pub(super) fn into_buffer(self) -> Written {
        let string = self.buffer.expect("the caller has filled a buffer");
        set_unwritten_from(&string, None);
        Written { string, changes: self.changes }
    }

    fn record(&mut self, action: BufferAction) {
        let buffer =
            self.python.buffer_info(self.buffer.as_ref().expect("a change leaves a buffer"));
        let change = BufferChange { action, buffer, written: self.pos };
        self.changes.push(change);
        self.emit(|| Event::Buffer(change));
    }

    fn emit(&mut self, event: impl FnOnce() -> Event) {
        if let Some(mut buffer) = self.buffer.as_ref().and_then(Ref::edit_if_laid_out) {
            self.python.emit_write(&mut buffer, event());
        }
    }
}

fn set_unwritten_from(buffer: &Ref, index: Option<usize>) {
    if let Some(mut buffer) = buffer.edit_if_laid_out() {
        buffer.meta.unwritten_from = index;
    }
}

impl CPython<'_> {
    /// `PyUnicode_New`, explained as one step of the writer.
    fn new_buffer(&mut self, capacity: usize, class: Class) -> Result<Ref, OperationError> {
        self.as_one_step(|python| python.allocate(capacity as i128, class))
    }

    fn buffer_info(&self, buffer: &Ref) -> WriterBuffer {
        let (class, capacity, request) = (buffer.class(), buffer.length(), buffer.request());
        WriterBuffer {
            class,
            capacity,
            header_size: request - (capacity + 1) * class.kind(),
            request,
            block: buffer.block(&self.target),
        }
    }
}

impl BufferChange {
    pub fn function(&self) -> CFunction {
        use BufferAction::*;
        match self.action {
            AllocatedForUtf8 { .. } => CFunction::DecodeUtf8,
            Allocated { .. } | Widened { .. } | Grew { .. } => CFunction::WriterPrepare,
            Shrunk { .. } | Finished | FreedForSingleton => CFunction::WriterFinish,
        }
    }
}
