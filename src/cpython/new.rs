//! `PyUnicode_New`: CPython's decisions, in CPython's order.
//!
//! Lay it beside the function of that name in `Objects/unicodeobject.c`.

use super::{CPython, Stop};
use crate::layout::{Field, Layout, Struct};
use crate::object::{Allocation, Block, BlockName, StrObject, compact_size, compact_struct};
use crate::text::{Class, MAX_CODE_POINT, check_length};
use crate::words::{and, commas, count};

impl CPython<'_> {
    /// A string with room for `size` characters, none above `maxchar`. They are left unwritten.
    pub fn unicode_new(&mut self, size: i128, maxchar: u32) -> Result<StrObject, Stop> {
        let call = format!("PyUnicode_New({size}, {maxchar})");
        if size == 0 {
            self.decided(&call, "size == 0? Yes, so maxchar is never looked at.");
            return Ok(self.singleton(None));
        }
        self.decided(
            &call,
            format!("size == 0? No, it is {}, so a new object is due.", commas(size)),
        );

        let class = Class::of(maxchar);
        let (structure, kind) = (compact_struct(class), class.kind());
        self.decided("Choose the kind", comparisons(maxchar, class));
        if maxchar > MAX_CODE_POINT {
            let why = format!("maxchar {maxchar:#x} is above the last code point, 0x10ffff.");
            let message = "invalid maximum character passed to PyUnicode_New";
            return Err(self.raise(why, "SystemError", message));
        }

        if size < 0 {
            let message = "Negative size passed to PyUnicode_New";
            return Err(self.raise(format!("size {size} is below 0."), "SystemError", message));
        }
        let struct_size = Layout::of(&self.target).size_of(structure);
        let most = (self.target.ssize_max() - struct_size as i128) / kind as i128 - 1;
        let bound = format!("(PY_SSIZE_T_MAX - {struct_size}) / {kind} - 1 = {}", commas(most));
        if size > most {
            let why = format!("size {} is above {bound}.", commas(size));
            return Err(self.raise(why, "MemoryError", ""));
        }
        self.decided(
            "Check for overflow",
            format!("size {} is between 0 and {bound}.", commas(size)),
        );

        let length = usize::try_from(size).unwrap_or(usize::MAX);
        check_length(length)?;
        Ok(self.new_compact(length, class))
    }

    /// The second half of `PyUnicode_New`, in which nothing can fail.
    pub(super) fn new_compact(&mut self, length: usize, class: Class) -> StrObject {
        let (structure, kind) = (compact_struct(class), class.kind());
        let layout = Layout::of(&self.target);
        let request = compact_size(&layout, class, length as u64);
        let (header, size, total) = (layout.size_of(structure), commas(length), commas(request));
        let sum =
            format!("struct + (size + 1) * kind = {header} + ({size} + 1) * {kind} = {total}.");
        self.decided("Add up the size", sum);

        let mut s = self.allocate(structure, kind, request as usize);
        self.init_object(&mut s);

        s.set(Field::Length, length);
        self.did(&mut s, "Write length", format!("length = {size}: code points, not bytes."));

        s.set(Field::Hash, -1);
        self.did(&mut s, "Write hash", "hash = -1, which stands for \"not computed yet\".");

        self.write_state(&mut s, Some(class));

        s.store(BlockName::Object, length, [0]);
        let zeros = count(kind, "zero byte");
        self.did(
            &mut s,
            "Write the terminator",
            format!("data[{size}] = 0: {zeros}, as C expects."),
        );

        self.write_caches(&mut s);

        if self.target.is_debug() {
            s.store(BlockName::Object, 0, std::iter::repeat_n(u32::MAX, length));
            s.is_unfilled = true;
            let why = "A debug build fills them with ff, to expose code that reads them too soon.";
            self.did(&mut s, "Poison the characters", why);
        }
        s
    }

    /// `PyObject_Malloc`.
    pub(super) fn allocate(&mut self, structure: Struct, kind: usize, request: usize) -> StrObject {
        let big_endian = self.target.machine().big_endian;
        let block = Block::uninitialised(BlockName::Object, request, big_endian);
        let mut s = StrObject::new(self.target, structure, kind, block);

        let Allocation { bytes, allocator, is_estimate } =
            Allocation::of(&self.target, request as u64);
        let (request, bytes) = (count(request, "byte"), commas(bytes));
        let guards = if self.target.is_debug() { " and the debug guards" } else { "" };
        let block = if is_estimate { "an estimated" } else { "a block from its size class of" };
        let detail =
            format!("For {request}{guards}, {allocator} hands out {block} {bytes}, uncleared.");
        self.did(&mut s, "Allocate", detail);
        s
    }

    /// `PyObject_Init`: one reference, and the type.
    pub(super) fn init_object(&mut self, s: &mut StrObject) {
        use Field::*;
        for address in [Next, Prev, Tid, Type] {
            s.point(address);
        }
        for zero in [Overflow, Flags, Reserved, Mutex, RefShared] {
            s.set(zero, 0);
        }
        s.set(Refcnt, 1);
        s.set(RefLocal, 1);
        s.set(GcBits, s.is_subclass);
        let class = if s.is_subclass { "S" } else { "str" };
        self.did(s, "Write the object header", format!("One reference, and the type is {class}."));
    }

    /// The bits of `state`. A legacy string has no class until it is made ready.
    pub(super) fn write_state(&mut self, s: &mut StrObject, class: Option<Class>) {
        let mut bits = vec![
            (Field::Interned, 0),
            (Field::Kind, class.map_or(0, Class::kind)),
            (Field::Compact, (s.structure != Struct::Unicode).into()),
            (Field::Ascii, (class == Some(Class::Ascii)).into()),
            (Field::Ready, class.is_some().into()),
            (Field::Static, 0),
        ];
        bits.retain(|(field, _)| s.slot(*field).is_some());
        for (field, value) in &bits {
            s.set(*field, *value);
        }
        let values = and(bits.iter().map(|(field, value)| format!("{} = {value}", field.name())));
        self.did(s, "Write the state bits", format!("{values}. The other bits are left alone."));
    }

    /// The caches start empty, except where the characters already have the cache's form.
    pub(super) fn write_caches(&mut self, s: &mut StrObject) {
        let (kind, wchar) = (s.kind(), self.target.machine().wchar);
        let utf8 = "It is ASCII, which is valid UTF-8 as it is".to_string();
        let wstr = format!("kind {kind} == sizeof(wchar_t) {wchar}?");
        for (pointer, length, if_shared, if_not) in [
            (Field::Utf8, Field::Utf8Length, utf8, "No UTF-8 is made until C code asks".into()),
            (Field::Wstr, Field::WstrLength, format!("{wstr} Yes"), format!("{wstr} No")),
        ] {
            if s.slot(pointer).is_none() {
                continue;
            }
            let name = pointer.name();
            let detail = if s.shares_data(pointer) {
                s.point(pointer);
                s.set(length, s.length());
                format!("{if_shared}, so {name} points at the data.")
            } else {
                s.set(pointer, 0);
                s.set(length, 0);
                format!("{if_not}, so {name} = NULL.")
            };
            self.did(s, &format!("Write {name}"), detail);
        }
    }
}

/// The chain of `if`s that leads to `class`, with the answer to each.
fn comparisons(maxchar: u32, class: Class) -> String {
    let asked = Class::ALL[..3].iter().filter(|narrower| **narrower <= class).map(|tried| {
        let answer = if *tried == class { "Yes" } else { "No" };
        format!("{maxchar} < {}? {answer}. ", tried.maxchar() + 1)
    });
    let (kind, structure) = (class.kind(), compact_struct(class).name());
    let each = count(kind, "byte");
    format!("{}So kind = {kind}, {each} a character, in a {structure}.", asked.collect::<String>())
}
