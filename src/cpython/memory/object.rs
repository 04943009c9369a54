//! A `str` or a `bytes` in memory: blocks of bytes, read and written through the layout.

use std::ops::Range;
use std::sync::Arc;

use super::{Block, BlockName, Buffer, Metadata, StoredText, Unknown, bits_of};
use crate::cpython::layout::{Field, Layout, SSTATE_INTERNED_IMMORTAL, Slot, Struct};
use crate::cpython::targets::{Immortality, Target};
use crate::text::{Class, Widest};

/// A range of bits in one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BitRange {
    pub block: BlockName,
    pub bits: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct PyObject {
    pub target: Target,
    pub layout: Arc<Layout>,
    /// The C type of the object block.
    pub structure: Struct,
    header_size: usize,
    /// The size of one character. It equals `state.kind` once that is written.
    pub char_size: usize,
    /// The object block, then the others in the order of their names.
    blocks: Vec<Block>,
    pub meta: Metadata,
    /// The bits written since this list was last taken, if a listener is tracing the object.
    pub written: Option<Vec<BitRange>>,
}

/// Reading.
impl PyObject {
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn block(&self, name: BlockName) -> Option<&Block> {
        self.blocks.iter().find(|block| block.name == name)
    }

    pub fn head(&self) -> &Block {
        &self.blocks[0]
    }

    /// The struct alone, which is small however long the text is.
    pub fn header(&self) -> PyObject {
        let blocks = Vec::from_iter(self.head().prefix(self.header_size()));
        PyObject { blocks, written: None, ..self.clone() }
    }

    pub fn is_bytes(&self) -> bool {
        self.structure == Struct::Bytes
    }

    pub fn hash_field(&self) -> Field {
        if self.is_bytes() { Field::BytesHash } else { Field::Hash }
    }

    pub fn is_subclass(&self) -> bool {
        self.meta.subclass.is_some()
    }

    /// `ob_refcnt`, or `ob_ref_local` in a free-threaded build.
    pub fn refcount_field(&self) -> Field {
        if self.target.rules.free_threaded { Field::RefLocal } else { Field::Refcnt }
    }

    /// Whether `slot` is in the first word of a freed block, which holds the free list's pointer.
    pub fn overlaps_free_list_pointer(&self, slot: &Slot) -> bool {
        let begins_block = !self.target.is_debug() && !self.is_subclass();
        self.meta.is_freed && begins_block && slot.offset() < self.target.word()
    }

    pub fn header_size(&self) -> usize {
        self.header_size
    }

    pub fn slot(&self, field: Field) -> Option<&Slot> {
        self.layout.slot(self.structure, field)
    }

    pub fn read(&self, slot: &Slot) -> Result<i128, Unknown> {
        let value = i128::from(self.head().read(&slot.bits)?);
        let is_negative = slot.is_signed() && value >> (slot.bits.len() - 1) == 1;
        Ok(if is_negative { value - (1 << slot.bits.len()) } else { value })
    }

    /// A field's value or why it is unknown, if this object has the field.
    pub fn value(&self, field: Field) -> Option<Result<i128, Unknown>> {
        Some(self.read(self.slot(field)?))
    }

    /// A field's value, if this object has the field and its value is known.
    pub fn get(&self, field: Field) -> Option<i128> {
        self.value(field)?.ok()
    }

    /// Whether a flag is 1 or a pointer is not NULL.
    pub fn is_set(&self, field: Field) -> bool {
        matches!(self.value(field), Some(Ok(1..) | Err(Unknown::Address)))
    }

    /// A field's value as an unsigned number, or 0 if it is absent or unknown. A dump may hold any
    /// value, so it is clamped to keep sums from overflowing.
    pub fn count(&self, field: Field) -> u64 {
        self.get(field).unwrap_or(0).clamp(0, 1 << 58) as u64
    }

    pub fn length(&self) -> usize {
        if let Some(sizes) = &self.meta.sizes_before_free {
            return (sizes.data / sizes.terminator.max(1)) as usize;
        }
        self.count(if self.is_bytes() { Field::Size } else { Field::Length }) as usize
    }

    pub fn kind(&self) -> usize {
        if self.is_bytes() {
            1
        } else if self.meta.sizes_before_free.is_some() {
            self.char_size
        } else {
            self.count(Field::Kind) as usize
        }
    }

    /// The class that `kind` and `ascii` declare.
    pub fn class(&self) -> Class {
        match self.kind() {
            4 => Class::Ucs4,
            2 => Class::Ucs2,
            _ => {
                if self.is_set(Field::Ascii) {
                    Class::Ascii
                } else {
                    Class::Latin1
                }
            }
        }
    }

    pub fn is_ready(&self) -> bool {
        self.meta.sizes_before_free.is_some() || self.get(Field::Ready) != Some(0)
    }

    /// `_Py_IsImmortal`. Most builds accept a range of counts, because an old extension may still
    /// change the count.
    pub fn is_immortal(&self) -> bool {
        if self.meta.is_freed {
            return false;
        }
        if self.target.rules.free_threaded {
            return self.get(Field::RefLocal) == Some(0xffff_ffff);
        }
        let count = self.get(Field::Refcnt).unwrap_or(0);
        match (self.target.rules.immortality, self.target.word()) {
            (Immortality::None, _) => false,
            (_, 8) => count & 0x8000_0000 != 0,
            (Immortality::SaturatedCount, _) => count == 0x3fff_ffff,
            (Immortality::Flagged, _) => count >= 0x4000_0000,
        }
    }

    /// Whether this pointer, unless it is NULL, points to the string's own characters.
    pub fn shares_data(&self, pointer: Field) -> bool {
        match pointer {
            Field::Utf8 => self.is_set(Field::Ascii),
            Field::Wstr => self.kind() == self.target.machine().wchar,
            _ => false,
        }
    }

    /// The block that a pointer points into.
    pub fn destination(&self, pointer: Field) -> Option<BlockName> {
        if !self.is_set(pointer) || self.meta.sizes_before_free.is_some() {
            return None;
        }
        if self.shares_data(pointer) {
            return Some(self.data_block());
        }
        match pointer {
            Field::Data => Some(BlockName::Data),
            Field::Utf8 => Some(BlockName::Utf8),
            Field::Wstr => Some(BlockName::Wstr),
            _ => None,
        }
    }

    /// The pointers that own a separate block, each with that block.
    pub fn owned_blocks(&self) -> impl Iterator<Item = (Field, BlockName)> {
        let own = [Field::Data, Field::Utf8, Field::Wstr].into_iter();
        let own = own.filter(|pointer| !self.shares_data(*pointer));
        own.filter_map(|pointer| Some((pointer, self.destination(pointer)?)))
    }

    /// The block that holds the characters of a ready string.
    pub fn data_block(&self) -> BlockName {
        if self.structure == Struct::Unicode { BlockName::Data } else { BlockName::Object }
    }

    pub fn buffer(&self, name: BlockName) -> Option<Buffer<'_>> {
        let (block, (start, unit)) = (self.block(name)?, self.buffer_shape(name));
        (block.size() > start).then_some(Buffer { block, start, unit, is_bytes: self.is_bytes() })
    }

    /// The buffer for the characters, whether they are written or not.
    pub fn text_buffer(&self) -> Option<Buffer<'_>> {
        self.buffer(if self.is_ready() { self.data_block() } else { BlockName::Wstr })
    }

    /// The buffer for the characters, if all of them are written.
    pub fn text(&self) -> Option<Buffer<'_>> {
        self.text_buffer().filter(|buffer| buffer.is_filled() && self.meta.unwritten_from.is_none())
    }

    /// The code points of the text. There are none if it is not written.
    pub fn points(&self) -> impl Iterator<Item = u32> + Clone {
        self.text().into_iter().flat_map(Buffer::points)
    }

    /// The stored bytes of the text, without the terminator.
    pub fn data(&self) -> &[u8] {
        self.text().map_or(&[], Buffer::bytes)
    }

    /// The characters of a ready string, whether they are written or not.
    #[inline]
    pub fn stored_text(&self) -> StoredText<'_> {
        let head = self.head();
        let bytes = if self.structure == Struct::Unicode {
            self.buffer(BlockName::Data).map_or(&[][..], Buffer::bytes)
        } else {
            head.bytes().get(self.header_size..head.size() - self.char_size).unwrap_or_default()
        };
        StoredText { bytes, kind: self.char_size, big_endian: head.big_endian }
    }

    /// The code points of a ready string, all at once. There are none if they are not written.
    pub fn code_points(&self) -> Vec<u32> {
        StoredText { bytes: self.data(), ..self.stored_text() }.points().collect()
    }

    /// The index and code point of the first character that needs the string's class.
    pub fn first_widest(&self) -> Option<(usize, u32)> {
        Class::of(self.max_point()?).first_among(self.points())
    }

    pub fn widest(&self) -> Option<Widest> {
        let point = self.max_point()?;
        Some(Widest { index: self.points().position(|it| it == point)?, point })
    }

    /// The highest code point, if the text is written and is not empty.
    pub fn max_point(&self) -> Option<u32> {
        self.text()?.max_point()
    }

    /// Where a block's characters start, and the size of each.
    fn buffer_shape(&self, name: BlockName) -> (usize, usize) {
        match name {
            BlockName::Object => (self.header_size(), self.char_size),
            BlockName::Data => (0, self.char_size),
            BlockName::Utf8 => (0, 1),
            BlockName::Wstr => (0, self.target.machine().wchar),
        }
    }
}

/// Writing. A field that this struct lacks on this target is skipped, as by an `#if`.
impl PyObject {
    pub fn new(
        target: Target,
        layout: Arc<Layout>,
        structure: Struct,
        char_size: usize,
        head: Block,
    ) -> PyObject {
        PyObject {
            target,
            header_size: layout.size_of(structure),
            layout,
            structure,
            char_size,
            blocks: vec![head],
            meta: Metadata::default(),
            written: None,
        }
    }

    /// Creates an object from its bytes alone. `head` holds at least the whole struct.
    pub fn found(target: Target, structure: Struct, head: Block) -> PyObject {
        let layout = if structure == Struct::Bytes {
            Layout::of_bytes(&target)
        } else {
            Layout::of(&target)
        };
        let mut s = PyObject::new(target, layout.into(), structure, 0, head);
        s.char_size = s.kind();
        // Before `statically_allocated` existed, a static string started with a count of
        // 999,999,999.
        let has_huge_count = s.count(Field::Refcnt) > 900_000_000;
        let looks_static =
            has_huge_count && s.get(Field::Interned) != Some(SSTATE_INTERNED_IMMORTAL);
        let by_count = target.rules.singletons_are_static && looks_static;
        s.meta.is_static = s.get(Field::Static).map_or(by_count, |bit| bit == 1);
        s.meta.is_singleton = s.meta.is_static && s.length() <= 1;
        s
    }

    pub fn set(&mut self, field: Field, value: impl TryInto<i128>) {
        if let (Some(bits), Ok(value)) = (self.begin_write(field), value.try_into()) {
            self.blocks[0].write(&bits, value as u64);
        }
    }

    pub fn mark_unknown(&mut self, field: Field, why: Unknown) {
        if let Some(bits) = self.begin_write(field) {
            self.blocks[0].mark_unknown(&bits, why);
        }
    }

    /// Records that the allocator has written to these bytes of the object.
    pub fn mark_bytes_unknown(&mut self, bytes: Range<usize>) {
        if !bytes.is_empty() {
            self.record_write(BlockName::Object, bits_of(bytes.clone()));
            self.blocks[0].mark_bytes_unknown(bytes);
        }
    }

    /// `memset`, over the whole object.
    pub fn fill_bytes(&mut self, filler: u8) {
        let filling = vec![filler; self.head().size()];
        let bits = self.blocks[0].write_bytes(0, &filling);
        self.record_write(BlockName::Object, bits);
    }

    pub fn mark_ownership_unknown(&mut self) {
        Field::OWNERSHIP.into_iter().for_each(|field| self.mark_unknown(field, Unknown::History));
    }

    /// Stores an address, which differs from process to process.
    pub fn set_address(&mut self, pointer: Field) {
        self.mark_unknown(pointer, Unknown::Address);
    }

    /// Points a cache to the string's own characters, or sets it to NULL.
    pub fn reset_cache(&mut self, pointer: Field, length: Field, is_sharing: bool) {
        if is_sharing {
            self.set_address(pointer);
            self.set(length, self.length());
        } else {
            self.set(pointer, 0);
            self.set(length, 0);
        }
    }

    /// Stores elements in a block's buffer from `index` on.
    pub fn store(&mut self, name: BlockName, index: usize, values: impl IntoIterator<Item = u32>) {
        let (start, unit) = self.buffer_shape(name);
        if let Some(block) = self.block_mut(name) {
            let bits = block.write_units(start + index * unit, unit, values);
            self.record_write(name, bits);
        }
    }

    /// Stores characters from `index` on. `bytes` holds them in this string's kind.
    pub fn store_bytes(&mut self, index: usize, bytes: &[u8]) {
        let name = self.data_block();
        let (start, unit) = self.buffer_shape(name);
        if let Some(block) = self.block_mut(name) {
            let bits = block.write_bytes(start + index * unit, bytes);
            self.record_write(name, bits);
        }
    }

    /// Allocates a block for `length` elements, and writes the terminator.
    pub fn add_buffer(&mut self, name: BlockName, length: usize) {
        self.attach(Block::uninitialised(name, 0, self.target.machine().big_endian));
        self.resize_buffer(name, length);
    }

    /// Reallocates a block to hold `length` elements, and terminates it.
    pub fn resize_buffer(&mut self, name: BlockName, length: usize) {
        let (start, unit) = self.buffer_shape(name);
        if let Some(block) = self.block_mut(name) {
            block.resize(start + (length + 1) * unit);
        }
        self.store(name, length, [0]);
    }

    /// Resizes the buffer of a ready string, and writes the fields that hold its length.
    pub fn set_length(&mut self, length: usize) {
        self.resize_buffer(self.data_block(), length);
        self.set(Field::Length, length);
        if self.shares_data(Field::Wstr) {
            self.set(Field::WstrLength, length);
        }
    }

    pub fn attach(&mut self, block: Block) {
        self.detach(block.name);
        self.blocks.push(block);
        self.blocks.sort_by_key(|block| block.name);
    }

    pub fn detach(&mut self, name: BlockName) -> Option<Block> {
        let position = self.blocks.iter().position(|block| block.name == name)?;
        Some(self.blocks.remove(position))
    }

    /// Sets every unwritten bit of the header to 0, as in zeroed memory.
    pub fn zero_uninitialised_header(&mut self) {
        for bit in bits_of(0..self.header_size()).map(|bit| bit..bit + 1) {
            if self.head().why_unknown(&bit) == Some(Unknown::Uninitialised) {
                self.blocks[0].write(&bit, 0);
            }
        }
        self.record_write(BlockName::Object, bits_of(0..self.header_size()));
    }

    fn record_write(&mut self, block: BlockName, bits: Range<usize>) {
        if let Some(written) = &mut self.written {
            written.push(BitRange { block, bits });
        }
    }

    fn begin_write(&mut self, field: Field) -> Option<Range<usize>> {
        let bits = self.slot(field)?.bits.clone();
        self.record_write(BlockName::Object, bits.clone());
        Some(bits)
    }

    fn block_mut(&mut self, name: BlockName) -> Option<&mut Block> {
        self.blocks.iter_mut().find(|block| block.name == name)
    }
}
