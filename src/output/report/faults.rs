//! Each broken invariant: what is wrong, what Python then does wrong, and what C should have done.

use crate::inspect::dump::{Fault, Violation};
use crate::text::words::{commas, count};
use crate::text::{Class, code};

/// An invariant of CPython's that real bytes break.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[schemars(rename = "Fault")]
pub struct FaultNote {
    /// From the start of the object.
    pub offset: usize,
    pub message: String,
    /// What Python does wrong because of it.
    pub consequence: &'static str,
    /// What should have been done.
    pub fix: String,
}

const LEAVE_THE_HEADER: &str =
    "Let PyUnicode_New write the header, and look for a stray write or a use after free.";
const LOOK_FOR_A_USE_AFTER_FREE: &str = "Look for a missing Py_INCREF, or one Py_DECREF too many.";
const FILL_FIRST: &str =
    "Write to a string only while it is new: before it is hashed, encoded or shared.";
const STRAYS: &str = "Python may then read memory that the string doesn't own, and crash.";

pub fn fault_note(Fault { offset, violation }: &Fault) -> FaultNote {
    use Violation::*;
    let pass = |point| format!("Pass {} as maxchar to PyUnicode_New.", Class::of(point).maxchar());
    let header =
        |message: &str, consequence| (message.into(), consequence, LEAVE_THE_HEADER.into());
    let (message, consequence, fix): (String, _, String) = match *violation {
        Truncated { missing, size, is_exact } => {
            let about = if is_exact { "" } else { "at least " };
            let missing = count(missing, "byte");
            let size = commas(size);
            (
                format!(
                    "the dump is cut, with {about}{missing} missing from an object of {about}{size}"
                ),
                "The object may be sound. If length is what is wrong, Python reads past its end.",
                format!("Dump {about}{size} bytes."),
            )
        }
        Freed => (
            "where a living object counts its references, this has 0 or an allocator's link".into(),
            "It was probably freed, and a new object may take its place at any time.",
            LOOK_FOR_A_USE_AFTER_FREE.into(),
        ),
        FreedAndFilled(filler) => (
            format!(
                "it is filled with {filler:02x}, which the debug allocator writes over a block that it frees"
            ),
            "It was probably freed, and nothing of its text is left.",
            LOOK_FOR_A_USE_AFTER_FREE.into(),
        ),
        StaticButMortal => header(
            "it is statically allocated, but not immortal",
            "Its count can reach 0, though a static object can't be freed.",
        ),
        NegativeLength(length) => header(
            &format!("length {length} is negative"),
            "len(s) raises SystemError, or on older releases is negative.",
        ),
        HugeLength(length) => {
            header(&format!("length {} does not fit in memory", commas(length)), STRAYS)
        }
        InvalidInternedState(state) => header(
            &format!("interned is {state}, which is above 3"),
            "sys.intern takes it for interned, so an equal string may be another object.",
        ),
        InternedAsStatic => header(
            "interned is 3, but it is not static",
            "sys.intern takes it for interned, so an equal string may be another object.",
        ),
        InvalidKind(kind) => header(&format!("kind is {kind}, not 1, 2 or 4"), STRAYS),
        AsciiButWide(kind) => header(&format!("ascii is 1, but kind is {kind}"), STRAYS),
        CompactButUnready => header("it is compact, but not ready", STRAYS),
        UnreadyButUsed => {
            header("it is not ready, but has a kind, a length, a hash or a state bit", STRAYS)
        }
        UnreadyWithoutWstr => header("it is not ready, but wstr is NULL", STRAYS),
        NoData => header("compact is 0, but data is NULL", STRAYS),
        Utf8Length => (
            "utf8 and utf8_length don't agree with the text".into(),
            "C code that asks for UTF-8, as pickle does, can get the wrong bytes.",
            "Leave both to PyUnicode_AsUTF8.".into(),
        ),
        WstrLength => (
            "wstr_length doesn't agree with length".into(),
            "C code that asks for wchar_t can get the wrong number of them.",
            "Leave it to PyUnicode_AsUnicode.".into(),
        ),
        AboveMaxCodePoint(point) => (
            format!("the code point {point:#x} is above U+10FFFF"),
            "Indexing that character raises SystemError.",
            "Check each value before it is written: PyUnicode_WRITE doesn't.".into(),
        ),
        NotAscii(point) => (
            format!("ascii is 1, but this character is {}", code(point)),
            "s.encode() then returns the bytes as they are, which is not the text in UTF-8.",
            pass(point),
        ),
        NotNarrowest { kind, widest } => (
            format!(
                "kind {kind} is not the narrowest: up to {} fits kind {}",
                code(widest),
                Class::of(widest).kind()
            ),
            "Strings of two kinds are never equal, so s == the same text as a literal is False.",
            pass(widest),
        ),
        AsciiFlagMissing => {
            ("ascii is 0, but every character is ASCII".into(), "s.isascii() is False.", pass(0))
        }
        MissingTerminator => (
            "the terminator is not zero".into(),
            "C code that reads up to a zero runs on past the end.",
            "Write only indices below length: PyUnicode_New has put the zero there.".into(),
        ),
        StaleHash => (
            "the cached hash is stale: it is not that of this text".into(),
            "A set or dict then won't find it by an equal string.",
            FILL_FIRST.into(),
        ),
        StaleUtf8 => (
            "the UTF-8 cache is stale: it holds another text".into(),
            "s.encode() and pickle give the old text.",
            FILL_FIRST.into(),
        ),
    };
    FaultNote { offset: *offset, message, consequence, fix }
}
