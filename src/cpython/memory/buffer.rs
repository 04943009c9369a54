//! A terminated array of characters, read back from its block.

use std::ops::Range;

use super::{Block, BlockName, bits_of};

/// The characters after a compact header, or all of a `data`, `utf8` or `wstr` block.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    pub block: &'a Block,
    pub start: usize,
    /// The size of one element.
    pub unit: usize,
    /// The buffer belongs to a `bytes`, so its elements are not characters.
    pub is_bytes: bool,
}

/// One code point, which takes several elements in UTF-8 or as a UTF-16 pair.
#[derive(Clone, Debug)]
pub struct Character {
    pub bytes: Range<usize>,
    /// `None` while it is uninitialised.
    pub point: Option<u32>,
}

/// The characters of a buffer. If they have a fixed width, `nth` and `count` take constant time.
#[derive(Clone)]
pub struct Characters<'a> {
    buffer: Buffer<'a>,
    offset: usize,
    is_filled: bool,
}

impl Iterator for Characters<'_> {
    type Item = Character;

    #[inline]
    fn next(&mut self) -> Option<Character> {
        if self.offset >= self.buffer.content().end {
            return None;
        }
        let character = self.buffer.character(self.offset, self.is_filled);
        self.offset = character.bytes.end;
        Some(character)
    }

    fn nth(&mut self, skipped: usize) -> Option<Character> {
        if self.buffer.has_fixed_width() {
            self.offset = self.offset.saturating_add(skipped.saturating_mul(self.buffer.unit));
        } else {
            self.by_ref().take(skipped).for_each(drop);
        }
        self.next()
    }

    fn count(self) -> usize {
        if self.buffer.has_fixed_width() {
            self.buffer.content().end.saturating_sub(self.offset).div_ceil(self.buffer.unit)
        } else {
            self.fold(0, |count, _| count + 1)
        }
    }
}

impl<'a> Buffer<'a> {
    /// The bytes before the terminator.
    pub fn content(self) -> Range<usize> {
        self.start..self.block.size() - self.unit
    }

    pub fn terminator(self) -> Range<usize> {
        self.content().end..self.block.size()
    }

    /// The number of elements before the terminator.
    pub fn len(self) -> usize {
        self.content().len() / self.unit
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.block.bytes()[self.content()]
    }

    pub fn is_filled(self) -> bool {
        self.block.why_unknown(&bits_of(self.content())).is_none()
    }

    pub fn c_type(self) -> &'static str {
        match (self.block.name, self.unit) {
            (BlockName::Utf8, _) => "char",
            (BlockName::Object, _) if self.is_bytes => "char",
            (BlockName::Wstr, _) => "wchar_t",
            (_, 1) => "Py_UCS1",
            (_, 2) => "Py_UCS2",
            _ => "Py_UCS4",
        }
    }

    pub fn characters(self) -> Characters<'a> {
        Characters { buffer: self, offset: self.start, is_filled: self.is_filled() }
    }

    pub fn points(self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        self.characters().filter_map(|character| character.point)
    }

    /// The highest code point, if the buffer is not empty. It must be filled.
    pub fn max_point(self) -> Option<u32> {
        if !self.has_fixed_width() {
            return self.points().max();
        }
        // The compiler vectorises a loop over elements of a constant size.
        let bytes = self.bytes();
        let (pairs, quads) = (bytes.as_chunks::<2>().0.iter(), bytes.as_chunks::<4>().0.iter());
        match (self.unit, self.block.is_big_endian()) {
            (1, _) => bytes.iter().copied().max().map(u32::from),
            (2, true) => pairs.map(|it| u16::from_be_bytes(*it)).max().map(u32::from),
            (2, false) => pairs.map(|it| u16::from_le_bytes(*it)).max().map(u32::from),
            (_, true) => quads.map(|it| u32::from_be_bytes(*it)).max(),
            (_, false) => quads.map(|it| u32::from_le_bytes(*it)).max(),
        }
    }

    /// Whether every character is one element, which is not so in UTF-8 and UTF-16.
    fn has_fixed_width(self) -> bool {
        !matches!((self.block.name, self.unit), (BlockName::Utf8, _) | (BlockName::Wstr, 2))
    }

    #[inline]
    fn character(self, offset: usize, is_filled: bool) -> Character {
        let first = if is_filled {
            Some(self.block.unit_at(offset, self.unit))
        } else {
            self.block.read_unit(offset, self.unit)
        };
        let longer = match (self.block.name, self.unit, first) {
            (BlockName::Utf8, _, Some(0x80..)) => self.utf8_sequence(offset),
            (BlockName::Wstr, 2, Some(high @ 0xd800..0xdc00)) => self.utf16_pair(offset, high),
            _ => None,
        };
        match longer {
            Some((c, size)) => Character { bytes: offset..offset + size, point: Some(c.into()) },
            None => Character { bytes: offset..offset + self.unit, point: first },
        }
    }

    fn utf8_sequence(self, offset: usize) -> Option<(char, usize)> {
        let bytes = &self.block.bytes()[offset..self.content().end.min(offset + 4)];
        let c = bytes.utf8_chunks().next()?.valid().chars().next()?;
        Some((c, c.len_utf8()))
    }

    fn utf16_pair(self, offset: usize, high: u32) -> Option<(char, usize)> {
        let next = Some(offset + 2).filter(|next| *next < self.content().end)?;
        let units = [high as u16, self.block.read_unit(next, 2)? as u16];
        Some((char::decode_utf16(units).next()?.ok()?, 4))
    }
}
