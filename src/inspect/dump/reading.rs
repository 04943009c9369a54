//! The interpretation of a dump with the layout of one target.

use std::collections::HashMap;

use super::PartialString;
use super::invariants::{Fault, Violation, character_faults, header_faults};
use super::paste::{Pasted, Segment};
use super::penalty::penalty;
use super::signs::{has_thread_but_no_type, looks_freed, looks_like_bytes_object};
use crate::Error;
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{
    Block, BlockName, Memory, Metadata, PyObject, Sizes, Subclass, compact_size, follow_pointers,
    integer, read_header,
};
use crate::cpython::targets::Target;
use crate::text::{Class, Widest, check_length};

pub struct Reading<'a> {
    pub target: Target,
    dump: Dump<'a>,
    /// The stored characters, their kind and whether they are big-endian, if the string is valid.
    pub characters: Option<(&'a [u8], usize, bool)>,
    pub leftover: usize,
    /// The minimum number of bytes that the dump lacks.
    pub missing: u64,
    pub faults: Vec<Fault>,
    pub penalty: u32,
}

impl Reading<'_> {
    pub fn is_valid(&self) -> bool {
        self.faults.is_empty()
    }

    /// Whether the bytes are those of a valid `str`, although it may be freed or truncated.
    pub fn fits(&self) -> bool {
        self.faults
            .iter()
            .all(|it| matches!(it.violation, Violation::Freed | Violation::Truncated { .. }))
    }

    /// The start of a compact string's text, if [`Self::fits`] is true.
    pub fn partial_string(&self) -> Option<PartialString> {
        let header = read_header(&mut { self.dump }, self.target).ok()??;
        if !self.fits() || header.structure == Struct::Unicode {
            return None;
        }
        let data = &self.dump.segments[0].bytes[header.header_size()..];
        let units = data.chunks_exact(header.kind()).take(header.length());
        let present = units.len();
        let start = units.take(60).map(|unit| integer(unit, self.dump.big_endian) as u32);
        let start: Vec<u32> = start.collect();
        let is_text = start.iter().all(|point| *point <= header.class().maxchar());
        is_text.then(|| PartialString { start, present, length: header.length() })
    }

    /// Whether the header is as likely to be a valid object of another type as a damaged `str`.
    pub fn may_be_another_type(&self) -> bool {
        let header = read_header(&mut Dump { pads: true, ..self.dump }, self.target).ok().flatten();
        let is_unlike = header.is_some_and(|s| {
            let is_compact = s.get(Field::Compact) != Some(0);
            !self.is_valid() && (!is_compact || has_thread_but_no_type(&s))
                || self.faults.iter().any(|it| it.violation.is_about_state())
        });
        is_unlike || looks_like_bytes_object(&self.dump.segments[0].bytes, &self.target)
    }

    /// The struct, if the dump holds all of it, and whatever else the dump has.
    pub fn object(&self) -> Result<Option<PyObject>, Error> {
        let mut dump = self.dump;
        let Some(header) = read_header(&mut dump, self.target)? else { return Ok(None) };
        let mut s = follow_pointers(&mut dump, marked_if_freed(header))?;
        check_length(s.buffer(s.data_block()).map_or(0, |buffer| buffer.len()))?;
        let is_instance = s.structure == Struct::Unicode && s.is_ready();
        s.meta.subclass = is_instance.then(|| Subclass::plain(&self.target));
        Ok(Some(s))
    }
}

fn marked_if_freed(mut s: PyObject) -> PyObject {
    if looks_freed(&s) {
        s.meta = Metadata { is_freed: true, ..Metadata::default() };
    }
    s
}

#[derive(Clone, Copy)]
struct Dump<'a> {
    segments: &'a [Segment],
    big_endian: bool,
    /// Returns a block even if the dump ends within it. The rest of the block is then unknown.
    pads: bool,
}

impl Memory for Dump<'_> {
    fn fetch(
        &mut self,
        name: BlockName,
        pointer: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error> {
        let from = |segment: &Segment| {
            let start = pointer.map_or(Some(0), |to| to.checked_sub(segment.address?))?;
            let rest = segment.bytes.get(usize::try_from(start).ok()?..)?;
            let bytes = rest.get(..size).or(self.pads.then_some(rest))?;
            let mut block = Block::real(name, bytes.into(), self.big_endian);
            block.resize(size);
            Some(block)
        };
        let searched = if pointer.is_some() { self.segments } else { &self.segments[..1] };
        Ok(searched.iter().find_map(from))
    }
}

pub struct Reader<'a> {
    pasted: &'a Pasted,
    /// A cache, keyed by `(start, length, kind, big-endian)`, which many targets have in common.
    scanned: HashMap<(usize, usize, usize, bool), Option<Widest>>,
}

impl<'a> Reader<'a> {
    pub fn new(pasted: &Pasted) -> Reader<'_> {
        Reader { pasted, scanned: HashMap::new() }
    }

    pub fn read(&mut self, target: Target) -> Reading<'a> {
        let big_endian = target.machine().big_endian;
        let dump = Dump { segments: self.pasted.segments(big_endian), big_endian, pads: false };
        let bytes = &dump.segments[0].bytes[..];
        let s = read_header(&mut Dump { pads: true, ..dump }, target).ok().flatten();
        let s = marked_if_freed(s.expect("a padded dump has a struct of any size"));

        let has_state = s.layout.state_bits.iter().all(|slot| slot.offset() < bytes.len());
        let mut faults = if has_state { header_faults(&s, bytes.len()) } else { Vec::new() };
        if s.meta.is_freed {
            faults.insert(0, Fault { offset: 0, violation: Violation::Freed, assertion: None });
        }
        let sizes = Sizes::of(&s);
        let is_sane = matches!(s.get(Field::Length), Some(0..0x400_0000_0000_0000))
            && matches!(s.kind(), 1 | 2 | 4);
        let size = if !has_state {
            Some(compact_size(&s.layout, Class::Ascii, 0))
        } else if s.structure == Struct::Unicode {
            Some(sizes.header)
        } else if is_sane {
            Some(sizes.header + sizes.data + sizes.terminator)
        } else {
            None
        };

        let have = bytes.len() as u64;
        let mut characters = None;
        let mut widest = None;
        match size {
            Some(size) if size > have => faults.push(Fault {
                offset: bytes.len(),
                violation: Violation::Truncated { missing: size - have, size, is_exact: has_state },
                assertion: None,
            }),
            Some(_) if s.structure != Struct::Unicode => {
                let start = s.header_size();
                let length = s.length();
                let kind = s.kind();
                let (data, rest) = bytes[start..].split_at(length * kind);
                let scan =
                    || Widest::of(data.chunks(kind).map(|it| integer(it, big_endian) as u32));
                widest =
                    *self.scanned.entry((start, length, kind, big_endian)).or_insert_with(scan);
                faults.extend(character_faults(&s, widest, &rest[..kind]));
                characters = Some((data, kind, big_endian && kind > 1));
            }
            _ => {}
        }
        Reading {
            target,
            dump,
            characters: if faults.is_empty() { characters } else { None },
            leftover: size.map_or(0, |size| have.saturating_sub(size) as usize),
            missing: size.unwrap_or(sizes.header).saturating_sub(have),
            penalty: penalty(&s, widest, &faults, size == Some(have)),
            faults,
        }
    }
}
