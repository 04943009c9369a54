//! The model of CPython. Start with `objects/new.rs`, which is `PyUnicode_New`.
//!
//! | Module | Job |
//! |---|---|
//! | [`targets`] | the release, the platform and the build, and the rules in which they differ |
//! | [`layout`] | the offsets, bit-fields and padding of the C structs |
//! | [`memory`] | blocks of known and unknown bits, the heap and the allocators |
//! | [`codecs`] | the conversion between code points and bytes |
//! | [`objects`] | `PyUnicode_New`, and the operations that use it |

mod codecs;
pub(crate) mod layout;
pub(crate) mod memory;
mod objects;
pub(crate) mod targets;

pub(crate) use codecs::{
    BYTE_ORDER_MARK, ByteOrder, Codec, CodecError, Handler, Problem, Table, UTF8_BOM,
};
pub(crate) use objects::*;
pub use objects::{Origin, Step};
