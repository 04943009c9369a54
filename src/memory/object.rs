//! A `str` in memory: blocks of bytes, read and written through the layout.
//!
//! The simulated interpreter builds these, and so do real bytes from a process or a dump.

use std::ops::Range;

use super::{Block, BlockName, Buffer, Unknown, bits_of};
use crate::layout::{Field, Layout, Slot, Struct};
use crate::target::{Immortality, Target};
use crate::text::{Class, Widest};

/// Some bits of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub block: BlockName,
    pub bits: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct StrObject {
    pub target: Target,
    pub layout: Layout,
    /// The C type of the object block.
    pub structure: Struct,
    /// The C type of its characters, by size. `state.kind` says the same once it is written.
    pub char_size: usize,
    /// The object block, then the others in the order of their names.
    blocks: Vec<Block>,
    pub is_subclass: bool,
    pub is_singleton: bool,
    /// It lies in the interpreter's executable and not on the heap.
    pub is_static: bool,
    /// The characters hold a debug build's filler or real leftovers: known, but no text.
    pub is_unfilled: bool,
    /// What was written since this list was last taken.
    pub written: Vec<Span>,
}

/// Reading.
impl StrObject {
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn block(&self, name: BlockName) -> Option<&Block> {
        self.blocks.iter().find(|block| block.name == name)
    }

    pub fn head(&self) -> &Block {
        &self.blocks[0]
    }

    pub fn header_size(&self) -> usize {
        self.layout.size_of(self.structure)
    }

    pub fn slot(&self, field: Field) -> Option<&Slot> {
        self.layout.slot(self.structure, field)
    }

    pub fn read(&self, slot: &Slot) -> Result<i128, Unknown> {
        let value = i128::from(self.head().read(&slot.bits)?);
        let is_negative = slot.is_signed() && value >> (slot.bits.len() - 1) == 1;
        Ok(if is_negative { value - (1 << slot.bits.len()) } else { value })
    }

    /// A field's value, if this object has the field and its value is known.
    pub fn get(&self, field: Field) -> Option<i128> {
        self.read(self.slot(field)?).ok()
    }

    /// Whether a flag is 1 or a pointer is not NULL.
    pub fn is_set(&self, field: Field) -> bool {
        let value = self.slot(field).map(|slot| self.read(slot));
        matches!(value, Some(Ok(1..) | Err(Unknown::Address)))
    }

    /// A length field. A dump may hold anything there, so it is kept where sums can't overflow.
    pub fn count(&self, field: Field) -> u64 {
        self.get(field).unwrap_or(0).clamp(0, 1 << 58) as u64
    }

    pub fn length(&self) -> usize {
        self.count(Field::Length) as usize
    }

    pub fn kind(&self) -> usize {
        self.count(Field::Kind) as usize
    }

    /// The class that `kind` and `ascii` declare.
    pub fn class(&self) -> Class {
        match self.kind() {
            4 => Class::Ucs4,
            2 => Class::Ucs2,
            _ if self.is_set(Field::Ascii) => Class::Ascii,
            _ => Class::Latin1,
        }
    }

    pub fn is_ready(&self) -> bool {
        self.get(Field::Ready) != Some(0)
    }

    /// CPython's own test, which leaves room for counts that an old extension has moved.
    pub fn is_immortal(&self) -> bool {
        let count = self.get(Field::Refcnt).unwrap_or(0);
        match (self.target.rules.immortality, self.target.word()) {
            _ if self.target.rules.free_threaded => self.get(Field::RefLocal) == Some(0xffff_ffff),
            (Immortality::None, _) => false,
            (_, 8) => count & 0x8000_0000 != 0,
            (Immortality::SaturatedCount, _) => count == 0x3fff_ffff,
            (Immortality::Flagged, _) => count >= 0x4000_0000,
        }
    }

    /// Whether a pointer that is not NULL leads to the string's own characters.
    pub fn shares_data(&self, pointer: Field) -> bool {
        match pointer {
            Field::Utf8 => self.is_set(Field::Ascii),
            Field::Wstr => self.kind() == self.target.machine().wchar,
            _ => false,
        }
    }

    /// The block that a pointer leads into.
    pub fn destination(&self, pointer: Field) -> Option<BlockName> {
        match pointer {
            _ if !self.is_set(pointer) => None,
            _ if self.shares_data(pointer) => Some(self.data_block()),
            Field::Data => Some(BlockName::Data),
            Field::Utf8 => Some(BlockName::Utf8),
            Field::Wstr => Some(BlockName::Wstr),
            _ => None,
        }
    }

    /// The pointers that lead to a block of their own, each with that block.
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
        (block.size() > start).then_some(Buffer { block, start, unit })
    }

    /// Where the text is, if it is there to be read.
    pub fn text(&self) -> Option<Buffer<'_>> {
        let home = if self.is_ready() { self.data_block() } else { BlockName::Wstr };
        self.buffer(home).filter(|buffer| buffer.is_filled() && !self.is_unfilled)
    }

    /// The text's code points, or none if it isn't there.
    pub fn points(&self) -> impl Iterator<Item = u32> + Clone {
        self.text().into_iter().flat_map(Buffer::points)
    }

    pub fn widest(&self) -> Option<Widest> {
        Widest::of(self.points())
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

/// Writing. A field that this struct lacks on this target is passed over, as by an `#if`.
impl StrObject {
    pub fn new(target: Target, structure: Struct, char_size: usize, head: Block) -> StrObject {
        StrObject {
            target,
            layout: Layout::of(&target),
            structure,
            char_size,
            blocks: vec![head],
            is_subclass: false,
            is_singleton: false,
            is_static: false,
            is_unfilled: false,
            written: Vec::new(),
        }
    }

    /// An object from a real process, whose `head` holds at least the whole struct.
    pub fn real(target: Target, structure: Struct, char_size: usize, head: Vec<u8>) -> StrObject {
        let head = Block::real(BlockName::Object, head, target.machine().big_endian);
        let mut s = StrObject::new(target, structure, char_size, head);
        // Before there was a bit for it, a static string started with a count of 999,999,999.
        let has_huge_count = s.count(Field::Refcnt) > 900_000_000;
        let looks_static = has_huge_count && s.get(Field::Interned) != Some(2);
        let by_count = target.rules.singletons_are_static && looks_static;
        s.is_static = s.get(Field::Static).map_or(by_count, |bit| bit == 1);
        s.is_singleton = s.is_static && s.length() <= 1;
        s
    }

    pub fn set(&mut self, field: Field, value: impl TryInto<i128>) {
        if let (Some(bits), Ok(value)) = (self.begin_write(field), value.try_into()) {
            self.blocks[0].write(&bits, value as u64);
        }
    }

    pub fn forget(&mut self, field: Field, why: Unknown) {
        if let Some(bits) = self.begin_write(field) {
            self.blocks[0].forget(&bits, why);
        }
    }

    /// Stores an address, which differs from process to process.
    pub fn point(&mut self, pointer: Field) {
        self.forget(pointer, Unknown::Address);
    }

    /// Stores elements in a block's buffer from `index` on.
    pub fn store(&mut self, name: BlockName, index: usize, values: impl IntoIterator<Item = u32>) {
        let (start, unit) = self.buffer_shape(name);
        if let Some(block) = self.block_mut(name) {
            let bits = block.write_units(start + index * unit, unit, values);
            self.written.push(Span { block: name, bits });
        }
    }

    /// Allocates a block with room for `length` elements, and terminates it.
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

    pub fn attach(&mut self, block: Block) {
        self.detach(block.name);
        self.blocks.push(block);
        self.blocks.sort_by_key(|block| block.name);
    }

    pub fn detach(&mut self, name: BlockName) -> Option<Block> {
        let position = self.blocks.iter().position(|block| block.name == name)?;
        Some(self.blocks.remove(position))
    }

    /// Sets to 0 every bit of the header that nothing has written, as zeroed memory has it.
    pub fn zero_the_rest(&mut self) {
        for bit in bits_of(0..self.header_size()).map(|bit| bit..bit + 1) {
            if self.head().why_unknown(&bit) == Some(Unknown::Uninitialised) {
                self.blocks[0].write(&bit, 0);
            }
        }
        self.written.push(Span { block: BlockName::Object, bits: bits_of(0..self.header_size()) });
    }

    fn begin_write(&mut self, field: Field) -> Option<Range<usize>> {
        let bits = self.slot(field)?.bits.clone();
        self.written.push(Span { block: BlockName::Object, bits: bits.clone() });
        Some(bits)
    }

    fn block_mut(&mut self, name: BlockName) -> Option<&mut Block> {
        self.blocks.iter_mut().find(|block| block.name == name)
    }
}
