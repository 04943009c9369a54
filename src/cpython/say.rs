//! What `PyUnicode_New` says at each step, as a title and a sentence with the real numbers.

use crate::layout::Field;
use crate::memory::{Allocation, StrObject, compact_struct};
use crate::target::Target;
use crate::text::Class;
use crate::words::{and, commas, count};

type Words = (&'static str, String);

pub const HASH: (&str, &str) = ("Write hash", "hash = -1, which stands for \"not computed yet\".");

pub const POISON: (&str, &str) = (
    "Poison the characters",
    "A debug build fills them with ff, to expose code that reads them too soon.",
);

pub fn call(size: i128, maxchar: u32) -> (String, &'static str) {
    let answer = match size {
        0 => "size == 0? Yes, so maxchar is never looked at.",
        _ => "size == 0? No, so a new object is needed.",
    };
    (format!("PyUnicode_New({size}, {maxchar})"), answer)
}

/// The chain of `if`s that leads to `class`, with the answer to each.
pub fn choice(maxchar: u32, class: Class, target: &Target) -> Words {
    let answer = |is_so| if is_so { "Yes" } else { "No" };
    let asked = Class::ALL[..3].iter().filter(|tried| **tried <= class);
    let mut words: String = asked
        .map(|tried| format!("{maxchar} < {}? {}. ", tried.maxchar() + 1, answer(*tried == class)))
        .collect();
    let (kind, wchar) = (class.kind(), target.machine().wchar);
    let (each, structure) = (count(kind, "byte"), compact_struct(class).name());
    words += &format!("So kind = {kind}, {each} a character, in a {structure}.");
    if target.rules.has_wstr && kind > 1 {
        words += &format!(" Is that sizeof(wchar_t), {wchar}? {}.", answer(kind == wchar));
    }
    ("Choose the kind", words)
}

pub fn no_code_point(maxchar: u32) -> String {
    format!("maxchar {maxchar:#x} is above the last code point, 0x10ffff.")
}

pub fn overflow_check(size: i128, struct_size: usize, kind: usize, most: i128) -> Words {
    let relation = if size > most { "above" } else { "between 0 and" };
    let bound = format!("(PY_SSIZE_T_MAX - {struct_size}) / {kind} - 1 = {}", commas(most));
    ("Check for overflow", format!("size {} is {relation} {bound}.", commas(size)))
}

pub fn sum(struct_size: usize, length: usize, kind: usize, request: usize) -> Words {
    let numbers =
        format!("{struct_size} + ({} + 1) * {kind} = {}", commas(length), commas(request));
    ("Add up the size", format!("struct + (size + 1) * kind = {numbers}."))
}

pub fn allocation(request: usize, target: &Target) -> Words {
    let Allocation { bytes, allocator, is_estimate } = Allocation::of(target, request as u64);
    let (request, bytes) = (count(request, "byte"), commas(bytes));
    let guards = if target.is_debug() { " and the debug guards" } else { "" };
    let block = if is_estimate { "an estimated" } else { "its size class of" };
    (
        "Allocate",
        format!("For {request}{guards}, {allocator} hands out {block} {bytes}, uncleared."),
    )
}

pub fn object_header(s: &StrObject) -> Words {
    let class = if s.is_subclass { "S" } else { "str" };
    ("Write the object header", format!("One reference, and the type is {class}."))
}

pub fn length(length: usize) -> Words {
    ("Write length", format!("length = {}: code points, not bytes.", commas(length)))
}

pub fn state(s: &StrObject) -> Words {
    let fields = s.layout.state_bits.iter().map(|slot| slot.field);
    let values = and(fields.map(|field| format!("{} = {}", field.name(), s.count(field))));
    ("Write the state bits", format!("{values}. The other bits are left alone."))
}

pub fn terminator(length: usize, kind: usize) -> Words {
    let (index, zeros) = (commas(length), count(kind, "zero byte"));
    ("Write the terminator", format!("data[{index}] = 0: {zeros}, as C expects."))
}

pub fn cache(s: &StrObject, pointer: Field) -> (String, String) {
    let why = match (pointer, s.shares_data(pointer)) {
        (Field::Utf8, true) => "ASCII is valid UTF-8 as it is",
        (Field::Utf8, false) => "No UTF-8 is made until C code asks",
        (_, true) => "The characters are as wide as a wchar_t",
        (_, false) => "The characters are not as wide as a wchar_t",
    };
    let value = if s.is_set(pointer) { "points at the data" } else { "= NULL" };
    (format!("Write {}", pointer.name()), format!("{why}, so {} {value}.", pointer.name()))
}
