//! A compact string whose header has not been laid out yet.
//!
//! A snippet can build a million strings and inspect none of them. New strings of one class differ
//! only in their characters and in a few values, so the model stores just those.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{
    Address, Allocation, AllocationSite, PyObject, StoredText, TextCursor, write_code_points,
};
use crate::cpython::layout::Field;
use crate::text::{Class, Span};

/// What all the new strings of one class have in common.
#[derive(Debug)]
pub struct Template {
    pub class: Class,
    pub kind: usize,
    pub header_size: usize,
    big_endian: bool,
    hash_seed: u32,
    /// One such string, as `PyUnicode_New` returned it.
    object: PyObject,
}

impl Template {
    pub fn new(object: PyObject, hash_seed: u32) -> Template {
        Template {
            class: object.class(),
            kind: object.kind(),
            header_size: object.header_size(),
            big_endian: object.target.machine().big_endian,
            hash_seed,
            object,
        }
    }
}

/// It is kept small, because the time of a large run grows with the memory that it touches.
#[derive(Debug)]
pub struct LazyStr {
    pub template: Rc<Template>,
    /// The characters, without the terminator.
    data: SmallVec<[u8; 24]>,
    /// As in CPython, it is -1 until it is computed.
    pub hash: i64,
    /// The block that `realloc` returned.
    pub block: Option<Box<Allocation>>,
    /// The fields of its `AllocationSite` that differ from the default. An address may be `NULL`.
    span: Span,
    address: Address,
    moved_from: Address,
}

impl LazyStr {
    #[inline]
    pub fn new(template: Rc<Template>, length: usize) -> LazyStr {
        let data = SmallVec::from_elem(0, length * template.kind);
        LazyStr {
            template,
            data,
            hash: -1,
            block: None,
            span: Span::default(),
            address: Address::NULL,
            moved_from: Address::NULL,
        }
    }

    #[inline]
    pub fn text(&self) -> StoredText<'_> {
        let Template { kind, big_endian, .. } = *self.template;
        StoredText { bytes: &self.data, kind, big_endian }
    }

    #[inline]
    pub fn cursor(&mut self) -> TextCursor<'_> {
        let Template { kind, big_endian, .. } = *self.template;
        TextCursor { rest: &mut self.data, kind, big_endian }
    }

    /// The size of the header, the characters and the terminator.
    pub fn size(&self) -> usize {
        self.template.header_size + self.data.len() + self.template.kind
    }

    pub fn set_length(&mut self, length: usize) {
        let size = length * self.template.kind;
        let is_shrinking = size < self.data.len();
        self.data.resize(size, 0);
        if is_shrinking {
            self.data.shrink_to_fit();
        }
    }

    pub fn store(&mut self, index: usize, points: impl IntoIterator<Item = u32>) {
        let kind = self.template.kind;
        write_code_points(&mut self.data[index * kind..], kind, self.template.big_endian, points);
    }

    #[inline]
    pub fn store_bytes(&mut self, index: usize, bytes: &[u8]) {
        let start = index * self.template.kind;
        self.data[start..start + bytes.len()].copy_from_slice(bytes);
    }

    pub fn allocation_site(&self) -> Option<AllocationSite> {
        (self.address != Address::NULL).then(|| AllocationSite {
            span: self.span,
            address: self.address,
            moved_from: Some(self.moved_from).filter(|address| *address != Address::NULL),
            ..AllocationSite::default()
        })
    }

    /// Returns false if `site` sets a field that a lazy string cannot store.
    #[inline]
    pub fn set_allocation_site(&mut self, site: AllocationSite) -> bool {
        self.span = site.span;
        self.address = site.address;
        self.moved_from = site.moved_from.unwrap_or(Address::NULL);
        self.allocation_site() == Some(site)
    }

    /// Forgets the block and the allocation site, as for a new object.
    pub fn clear_metadata(&mut self) {
        self.block = None;
        self.address = Address::NULL;
    }

    pub fn lay_out(&self) -> PyObject {
        let mut s = self.template.object.clone();
        s.set_length(self.text().len());
        s.store_bytes(0, &self.data);
        s.set(Field::Hash, self.hash);
        s.meta.unwritten_from = None;
        s.meta.hash_seed = (self.hash != -1).then_some(self.template.hash_seed);
        s.meta.block = self.block.as_deref().copied();
        s.meta.allocation_site = self.allocation_site();
        s
    }
}
