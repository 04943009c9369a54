//! A short ASCII string that nobody has looked into yet. Its text says all that its bytes would.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Address, AllocationSite, BlockName, PyObject};
use crate::cpython::layout::Field;
use crate::text::Span;

#[derive(Debug)]
pub struct Sketch {
    pub text: SmallVec<[u8; 24]>,
    pub span: Span,
    pub address: Address,
    /// Any ASCII string, fresh from `PyUnicode_New`. All such have the same header but for the length.
    pub template: Rc<PyObject>,
}

impl Sketch {
    /// A longer string is laid out at once, since its header is little beside its text.
    pub const LONGEST: usize = 1024;

    pub fn allocation_site(&self) -> AllocationSite {
        AllocationSite { span: self.span, address: self.address, ..AllocationSite::default() }
    }

    pub fn getsizeof(&self) -> u64 {
        (self.template.header_size() + self.text.len() + 1) as u64
    }

    pub fn lay_out(&self) -> PyObject {
        let mut s = PyObject::clone(&self.template);
        s.resize_buffer(BlockName::Object, self.text.len());
        s.store(BlockName::Object, 0, self.text.iter().map(|byte| u32::from(*byte)));
        s.set(Field::Length, self.text.len());
        s.meta.allocation_site = Some(self.allocation_site());
        s
    }
}
