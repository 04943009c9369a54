//! How big a string is: by `__sizeof__`, by `sys.getsizeof`, and to the allocator.

use super::{Allocation, BlockName, PyObject};
use crate::cpython::layout::{Field, Layout, Struct};
use crate::cpython::targets::{GcHead, Target};
use crate::text::Class;

/// The struct that `PyUnicode_New` gives a string of this class.
pub fn compact_struct(class: Class) -> Struct {
    if class == Class::Ascii { Struct::Ascii } else { Struct::Compact }
}

/// The size that `PyUnicode_New` requests: the struct, the characters and a terminator.
pub fn compact_size(layout: &Layout, class: Class, length: u64) -> u64 {
    layout.size_of(compact_struct(class)) as u64 + (length + 1) * class.kind() as u64
}

/// `sys.getsizeof` of a `bytes`: a `PyObject`, a size, a hash, the bytes and a terminator.
pub fn bytes_size(layout: &Layout, target: &Target, length: u64) -> u64 {
    (layout.size_of(Struct::Object) + 2 * target.word()) as u64 + length + 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub header: u64,
    pub data: u64,
    pub terminator: u64,
    /// The blocks that `utf8` and `wstr` own, with their terminators.
    pub utf8: u64,
    pub wstr: u64,
    /// The bytes before an instance of a subclass.
    pub preheader: u64,
    /// `bytes` is the total of all blocks. The other fields are those of the largest block.
    pub allocated: Allocation,
    /// The result of `getsizeof`, for a subclass that overrides `__sizeof__`.
    pub overridden: Option<u64>,
}

impl Sizes {
    /// Computed from the fields, as CPython does, so only the header is needed.
    pub fn of(s: &PyObject) -> Sizes {
        if let Some(sizes) = s.meta.sizes_before_free {
            return sizes;
        }
        let target = &s.target;
        let kind = s.kind() as u64;
        let owns = |name| s.owned_blocks().any(|(_, block)| block == name);
        let owned = |name, size| if owns(name) { size } else { 0 };
        let length = s.length() as u64;
        let wstr_length = s.slot(Field::WstrLength).map_or(length, |_| s.count(Field::WstrLength));

        let header = s.header_size() as u64;
        let data = length * kind;
        let terminator = kind;
        let utf8 = owned(BlockName::Utf8, s.count(Field::Utf8Length) + 1);
        let wstr = owned(BlockName::Wstr, (wstr_length + 1) * target.machine().wchar as u64);
        let subclass = s.meta.subclass.as_ref();
        let (preheader, trailer) = subclass.map_or((0, 0), |it| (it.before, it.after));

        let is_compact = s.structure != Struct::Unicode;
        let mut requests = vec![wstr];
        if !is_compact {
            requests.extend([preheader + header + trailer, data + terminator]);
        }
        // A static singleton's UTF-8 is static too, so nothing is allocated for it.
        if !(s.meta.is_static && target.rules.singletons_have_utf8) {
            requests.push(utf8);
        }
        requests.retain(|request| *request > 0);
        let mut blocks: Vec<_> =
            requests.iter().map(|size| Allocation::of(target, *size)).collect();
        if is_compact && !s.meta.is_static {
            blocks.push(Sizes::object_block(s));
        }
        let largest = blocks.iter().copied().max_by_key(|block| block.bytes);
        let largest =
            largest.unwrap_or(Allocation { is_estimate: false, ..Allocation::of(target, 0) });
        let allocated =
            Allocation { bytes: blocks.iter().map(|block| block.bytes).sum(), ..largest };
        Sizes {
            header,
            data,
            terminator,
            utf8,
            wstr,
            preheader,
            allocated,
            overridden: subclass.and_then(|it| it.getsizeof),
        }
    }

    /// The block that the allocator returned for a compact string.
    pub fn object_block(s: &PyObject) -> Allocation {
        let request = s.header_size() as u64 + (s.length() as u64 + 1) * s.kind() as u64;
        s.meta.block.unwrap_or_else(|| Allocation::of(&s.target, request))
    }

    /// `str.__sizeof__(s)`.
    pub fn sizeof(&self) -> u64 {
        self.header + self.data + self.terminator + self.utf8 + self.wstr
    }

    /// `sys.getsizeof(s)`.
    pub fn getsizeof(&self) -> u64 {
        self.overridden.unwrap_or(self.sizeof() + self.preheader)
    }
}

/// A subclass of `str`, and the bytes that it puts around the `PyUnicodeObject`.
#[derive(Clone, Debug)]
pub struct Subclass {
    pub name: String,
    /// The bytes before the struct, which `getsizeof` counts.
    pub before: u64,
    /// The bytes after the struct, which `getsizeof` doesn't count.
    pub after: u64,
    /// The result of `getsizeof`, if the class overrides `__sizeof__`.
    pub getsizeof: Option<u64>,
}

impl Subclass {
    /// `class S(str): pass`.
    pub fn plain(target: &Target) -> Subclass {
        let rules = target.rules;
        let machine = target.machine();
        let word = target.word();
        let gc_head = match rules.gc_head {
            GcHead::AlignedAsLongDouble => (3 * word).next_multiple_of(machine.long_double_align),
            GcHead::AlignedAsDouble => (3 * word).next_multiple_of(machine.double_align),
            GcHead::TwoWords => 2 * word,
            GcHead::None => 0,
        };
        let before = gc_head + rules.subclass_words_before * word;
        let after = rules.subclass_words_after * word;
        Subclass { name: "S".into(), before: before as u64, after: after as u64, getsizeof: None }
    }
}
