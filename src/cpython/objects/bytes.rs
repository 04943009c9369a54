//! Creating a `bytes` object, which has one element size and no caches.

use super::{CPython, OperationError};
use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{Block, BlockName, PyObject, Ref, Unknown};
use crate::text::check_length;

impl CPython<'_> {
    /// `PyBytes_FromStringAndSize`. For zero bytes or one byte it returns a singleton.
    pub fn bytes_from(&mut self, data: &[u8]) -> Result<Ref, OperationError> {
        match *data {
            [byte] => Ok(self.bytes_singleton(Some(byte))),
            _ => self.new_bytes(data),
        }
    }

    /// `PyBytes_FromStringAndSize(NULL, n)`, after which the caller writes the data. For one byte
    /// it returns a new object.
    pub fn new_bytes(&mut self, data: &[u8]) -> Result<Ref, OperationError> {
        if data.is_empty() {
            return Ok(self.bytes_singleton(None));
        }
        check_length(data.len())?;
        Ok(Ref::new(self.allocate_bytes(data)))
    }

    /// One block holds the struct, the data and a terminator.
    fn allocate_bytes(&mut self, data: &[u8]) -> PyObject {
        let header = self.bytes_layout.size_of(Struct::Bytes);
        let big_endian = self.target.machine().big_endian;
        let mut block =
            Block::uninitialised(BlockName::Object, header + data.len() + 1, big_endian);
        block.write_bytes(header, data);
        let mut bytes =
            PyObject::new(self.target, self.bytes_layout.clone(), Struct::Bytes, 1, block);
        self.object_init(&mut bytes);
        bytes.set(Field::Size, data.len());
        bytes.set(Field::BytesHash, -1);
        bytes.store(BlockName::Object, data.len(), [0]);
        bytes
    }

    fn bytes_singleton(&mut self, byte: Option<u8>) -> Ref {
        if let Some(shared) = self.heap.bytes_singletons.get(&byte) {
            return shared.clone();
        }
        let mut bytes = self.allocate_bytes(byte.as_slice());
        bytes.meta.is_singleton = true;
        bytes.mark_unknown(bytes.refcount_field(), Unknown::History);
        bytes.mark_unknown(Field::BytesHash, Unknown::History);
        if self.target.rules.singletons_are_static {
            bytes.meta.is_static = true;
            self.immortalise(&mut bytes);
        }
        self.heap.bytes_singletons.entry(byte).or_insert(Ref::new(bytes)).clone()
    }
}
