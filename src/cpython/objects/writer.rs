//! `_PyUnicodeWriter`: builds a string whose length and kind are not known in advance.
//!
//! Its buffer is an ordinary compact string that is longer than the text so far. The writer
//! replaces the buffer when a character is too wide for it, resizes it when it is full, and shrinks
//! it at the end. Read this beside `Objects/unicodeobject.c`, or `unicode_writer.c` from 3.15.

use super::{CPython, Event, OperationError};
use crate::cpython::layout::Field;
use crate::cpython::memory::{Allocation, BlockName, PyObject, Ref, Sizes};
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
    /// The buffer is reallocated without its spare capacity. `stays` is whether it keeps its address.
    Shrunk { old: WriterBuffer, stays: Option<bool> },
    /// The buffer has no spare capacity, so it is the result as it is.
    Finished,
    /// The text is one character below U+0100. The buffer is freed, and the singleton is the result.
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
        let old = WriterBuffer::of(&buffer.get());
        if needed > old.capacity {
            let (length, capacity) = self.capacity_for(needed);
            if class > old.class {
                self.widen(length, class)?;
                self.record(BufferAction::Widened { old, write, capacity });
            } else {
                self.python.resize_compact(&mut buffer.edit(), length);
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
        if let Some(old) = self.buffer.replace(wider.clone()) {
            let old = old.get();
            let mut wider = wider.edit();
            wider.store(BlockName::Object, 0, (0..self.pos).map(|index| old.point_at(index)));
            wider.meta.unwritten_from = Some(self.pos);
        }
        Ok(())
    }

    /// `_PyUnicodeWriter_WriteStr`.
    pub fn write_str(&mut self, s: &Ref) -> Result<(), OperationError> {
        // If the first write is also the last, the string itself can be the result.
        if self.buffer.is_none() && !self.overallocate && s.length() > 0 {
            self.buffer = Some(s.clone());
            self.readonly = true;
            self.pos = s.length();
            return Ok(());
        }
        self.write_text(&s.code_points())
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
        self.store(text, None);
        Ok(())
    }

    /// Writes characters for which the buffer is already prepared.
    pub(super) fn store(&mut self, text: &[u32], event: Option<Event>) {
        let mut buffer = self.buffer.as_ref().expect("prepare allocates a buffer").edit();
        buffer.store(BlockName::Object, self.pos, text.iter().copied());
        self.pos += text.len();
        buffer.meta.unwritten_from = Some(self.pos);
        if let Some(event) = event {
            self.python.emit_write(&mut buffer, event);
        }
    }

    /// `_PyUnicodeWriter_Finish`.
    pub fn finish(mut self) -> Result<Written, OperationError> {
        let Some(buffer) = self.buffer.clone() else {
            return Ok(Written { string: self.python.singleton(None)?, changes: self.changes });
        };
        if self.readonly {
            return Ok(Written { string: buffer, changes: self.changes });
        }

        buffer.edit().meta.unwritten_from = None;
        let old = WriterBuffer::of(&buffer.get());
        let is_singleton = self.pos == 1 && old.class.kind() == 1;
        if self.pos < old.capacity {
            let stays = self.python.resize_compact(&mut buffer.edit(), self.pos);
            self.record(BufferAction::Shrunk { old, stays });
        } else if !is_singleton {
            self.record(BufferAction::Finished);
        }
        if is_singleton {
            self.record(BufferAction::FreedForSingleton);
            let point = buffer.get().point_at(0) as u8;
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
        string.edit().meta.unwritten_from = None;
        Written { string, changes: self.changes }
    }

    fn record(&mut self, action: BufferAction) {
        let mut buffer = self.buffer.as_ref().expect("a change leaves a buffer").edit();
        let change = BufferChange { action, buffer: WriterBuffer::of(&buffer), written: self.pos };
        self.changes.push(change);
        self.python.emit_write(&mut buffer, Event::Buffer(change));
    }
}

impl CPython<'_> {
    /// `PyUnicode_New`, explained as one step of the writer.
    fn new_buffer(&mut self, capacity: usize, class: Class) -> Result<Ref, OperationError> {
        self.as_one_step(|python| python.unicode_new(capacity as i128, class.maxchar()))
    }

    /// `resize_compact`. Returns whether the string keeps its address, if that can be known.
    fn resize_compact(&self, s: &mut PyObject, length: usize) -> Option<bool> {
        let block = Sizes::object_block(s);
        s.resize_buffer(BlockName::Object, length);
        s.set(Field::Length, length);
        if s.shares_data(Field::Wstr) {
            s.set(Field::WstrLength, length);
        }
        self.object_realloc(s, block)
    }
}

impl WriterBuffer {
    fn of(s: &PyObject) -> WriterBuffer {
        WriterBuffer {
            class: s.class(),
            capacity: s.length(),
            header_size: s.header_size(),
            request: s.head().size(),
            block: Sizes::object_block(s),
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
