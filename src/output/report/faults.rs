//! Each fault in English: what is wrong, what Python does because of it, and how to fix the C code.

use crate::inspect::dump::{Fault, Violation};
use crate::text::words::{commas, count, spaced_hex};
use crate::text::{Class, code, describe};

/// A CPython invariant that the object's bytes violate.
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
    /// The condition in `_PyUnicode_CheckConsistency` that fails in a debug build, if there is one.
    pub assertion: Option<&'static str>,
}

const USE_UNICODE_NEW: &str =
    "Let PyUnicode_New write the header, and look for a stray write or a use after free.";
const LOOK_FOR_A_USE_AFTER_FREE: &str = "Look for a missing Py_INCREF, or one Py_DECREF too many.";
const FILL_FIRST: &str =
    "Write to a string only while it is new: before it is hashed, encoded or shared.";
const READS_OUT_OF_BOUNDS: &str =
    "Python may then read memory that the string doesn't own, and crash.";

pub fn fault_note(Fault { offset, violation, assertion }: &Fault) -> FaultNote {
    use Violation::*;
    let pass_maxchar =
        |point| format!("Pass {} as maxchar to PyUnicode_New.", Class::of(point).maxchar());
    let header = |message: &str, consequence| (message.into(), consequence, USE_UNICODE_NEW.into());
    let (message, consequence, fix): (String, _, String) = match *violation {
        Truncated { missing, size, is_exact } => {
            let bound = if is_exact { "" } else { "at least " };
            let missing = count(missing, "byte");
            let size = commas(size);
            (
                format!(
                    "the dump is truncated, with {bound}{missing} missing from an object of {bound}{size}"
                ),
                "The object may be valid. If its length is wrong, Python reads past its end.",
                format!("Dump {bound}{size} bytes."),
            )
        }
        Freed => (
            "in place of a reference count, it has 0 or a link of the allocator's free list".into(),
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
        HugeLength(length) => header(
            &format!("length {} does not fit in memory", commas(length)),
            READS_OUT_OF_BOUNDS,
        ),
        InvalidInternedState(state) => header(
            &format!("interned is {state}, which is above 3"),
            "sys.intern treats it as interned, so an equal string may be another object.",
        ),
        InternedAsStatic => header(
            "interned is 3, but it is not static",
            "sys.intern treats it as interned, so an equal string may be another object.",
        ),
        InvalidKind(kind) => header(&format!("kind is {kind}, not 1, 2 or 4"), READS_OUT_OF_BOUNDS),
        AsciiButWide(kind) => {
            header(&format!("ascii is 1, but kind is {kind}"), READS_OUT_OF_BOUNDS)
        }
        CompactButUnready => header("it is compact, but not ready", READS_OUT_OF_BOUNDS),
        UnreadyButUsed => header(
            "it is not ready, but has a kind, a length, a hash or a state bit",
            READS_OUT_OF_BOUNDS,
        ),
        UnreadyWithoutWstr => header("it is not ready, but wstr is NULL", READS_OUT_OF_BOUNDS),
        NoData => header("compact is 0, but data is NULL", READS_OUT_OF_BOUNDS),
        Utf8Length => (
            "utf8 and utf8_length don't agree with the text".into(),
            "C code that asks for UTF-8, as pickle does, can get the wrong bytes.",
            "Let only PyUnicode_AsUTF8 write these fields.".into(),
        ),
        WstrLength => (
            "wstr_length doesn't agree with length".into(),
            "C code that asks for wchar_t can get the wrong number of them.",
            "Let only PyUnicode_AsUnicode write this field.".into(),
        ),
        AboveMaxCodePoint(point) => (
            format!("the code point {point:#x} is above U+10FFFF"),
            "Indexing that character raises SystemError.",
            "Check each value before it is written: PyUnicode_WRITE doesn't.".into(),
        ),
        NotAscii(point) => (
            format!("the ascii bit is 1, but this character is {}", code(point)),
            "s.encode() then returns the stored bytes unchanged, and they are not the UTF-8 of the text.",
            pass_maxchar(point),
        ),
        Utf8InAscii { first } => (
            format!(
                "ascii is 1, but these bytes are UTF-8: {} is {}",
                spaced_hex(first.to_string().as_bytes()),
                describe(first.into())
            ),
            "Each byte counts as one character, so len(s) and s[i] are wrong. A larger maxchar would only hide that.",
            "Call PyUnicode_DecodeUTF8(bytes, size, NULL) instead of PyUnicode_New and a copy."
                .into(),
        ),
        Unwritten { index, count: unwritten, is_at_end, filler } => {
            let characters =
                format!("{} from index {}", count(unwritten, "character"), commas(index));
            let verb = if unwritten == 1 { "was" } else { "were" };
            let message = match filler {
                None => format!("{characters} {verb} never written"),
                Some(0xff) => format!(
                    "{characters} {verb} probably never written: ff is what a debug build fills new characters with"
                ),
                Some(byte) => format!(
                    "{characters} {verb} probably never written: {byte:02x} is what the debug allocator fills a new block with"
                ),
            };
            let fix = if is_at_end && index > 0 {
                format!("Write every character, or pass {index} as size to PyUnicode_New.")
            } else {
                "Write every character before the string is used.".into()
            };
            (
                message,
                "PyUnicode_New does not clear them, so the text has whatever was in the block before.",
                fix,
            )
        }
        NarrowedByWrite { point, stored, count: narrowed, widest } => {
            let others = match narrowed - 1 {
                0 => String::new(),
                others => format!(", and {} truncated too", with_verb(others, "other character")),
            };
            (
                format!(
                    "{} does not fit the kind, so it is truncated to {}{others}",
                    describe(point),
                    code(stored)
                ),
                "PyUnicode_WRITE keeps only the low bits, so the string holds another text. From 3.11, \
                 code that is compiled with assertions stops in PyUnicode_WRITE instead, with a \
                 condition such as value <= 0xffU.",
                pass_maxchar(widest),
            )
        }
        WrittenPastEnd { size: 0, length, widest } => (
            format!("{} written past the end of the empty string", with_verb(length, "character")),
            "PyUnicode_New returns the shared empty string for size 0, so this corrupts every '' in the process.",
            format!(
                "Pass {length} as size and {} as maxchar to PyUnicode_New.",
                Class::of(widest).maxchar()
            ),
        ),
        WrittenPastEnd { size, length, .. } => (
            format!("{} written past the end", with_verb(length - size, "character")),
            if length - size == 1 {
                "That overwrites the terminator, and the character is not part of the text."
            } else {
                "The first overwrites the terminator. The others are outside the allocation, and can corrupt the heap."
            },
            format!("Pass {length} as size to PyUnicode_New."),
        ),
        NotNarrowest { kind, widest } => (
            format!(
                "kind {kind} is not the narrowest: up to {} fits kind {}",
                code(widest),
                Class::of(widest).kind()
            ),
            "Strings of two kinds are never equal, so s == the same text as a literal is False.",
            pass_maxchar(widest),
        ),
        AsciiFlagMissing => (
            "ascii is 0, but every character is ASCII".into(),
            "s.isascii() is False.",
            pass_maxchar(0),
        ),
        MissingTerminator => (
            "the terminator is not zero".into(),
            "C code that reads up to a zero reads past the end.",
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
    FaultNote { offset: *offset, message, consequence, fix, assertion: *assertion }
}

/// `1 character is`, `2 characters are`.
fn with_verb(number: usize, noun: &str) -> String {
    format!("{} {}", count(number, noun), if number == 1 { "is" } else { "are" })
}
