//! The conditions of `_PyUnicode_CheckConsistency`, as a debug build prints them when they fail.

use super::invariants::Violation;
use crate::cpython::layout::Field;
use crate::cpython::memory::PyObject;
use crate::cpython::targets::Rules;
use crate::text::{Class, MAX_CODE_POINT};

/// The condition that fails for a string with this violation, if CPython checks for it.
pub fn failed_by(violation: Violation, s: &PyObject) -> Option<&'static str> {
    use Violation::*;
    let rules = s.target.rules;
    let is_compact = s.is_set(Field::Compact);
    let is_ascii = s.is_set(Field::Ascii);
    // From 3.8 the message has the condition after macro expansion.
    let printed = |source, expanded| if rules.assertions_expand_macros { expanded } else { source };
    match violation {
        InvalidKind(_) | AsciiButWide(_) if is_compact && is_ascii => {
            Some("kind == PyUnicode_1BYTE_KIND")
        }
        InvalidKind(0) if !is_compact && rules.has_wstr => unready_string(s),
        InvalidKind(_) => Some(
            "kind == PyUnicode_1BYTE_KIND || kind == PyUnicode_2BYTE_KIND || kind == PyUnicode_4BYTE_KIND",
        ),
        CompactButUnready | UnreadyButUsed if s.kind() != 0 => Some("ascii->state.ready == 1"),
        UnreadyButUsed => unready_string(s),
        UnreadyWithoutWstr => Some(printed("ascii->wstr != NULL", "ascii->wstr != ((void *)0)")),
        NoData => Some(printed("data != NULL", "data != ((void *)0)")),
        InternedAsStatic if rules.asserts_interned_state => {
            Some("ascii->state.statically_allocated")
        }

        Utf8Length if is_ascii && s.get(Field::Utf8) != s.get(Field::Data) => {
            Some(s.target.version().utf8_is_data_condition())
        }
        Utf8Length if is_ascii => Some("compact->utf8_length == ascii->length"),
        Utf8Length if !s.is_set(Field::Utf8) => Some("compact->utf8_length == 0"),
        WstrLength if s.shares_data(Field::Wstr) => Some("compact->wstr_length == ascii->length"),
        WstrLength if !s.is_set(Field::Wstr) => Some("compact->wstr_length == 0"),

        AboveMaxCodePoint(point) | NotAscii(point) | NotNarrowest { widest: point, .. } => {
            of_content(s, point)
        }
        Utf8InAscii { .. } => of_content(s, 0xff),
        AsciiFlagMissing => of_content(s, 0),
        Unwritten { .. } => of_content(s, max_stored_value(s)),
        MissingTerminator => Some(terminator(&rules)),
        _ => None,
    }
}

/// The condition on the characters that fails if the highest of them is `maxchar`.
pub fn of_content(s: &PyObject, maxchar: u32) -> Option<&'static str> {
    match s.class() {
        Class::Ascii if maxchar >= 128 => Some("maxchar < 128"),
        Class::Latin1 if maxchar < 128 => Some("maxchar >= 128"),
        Class::Ucs2 if maxchar < 0x100 => Some("maxchar >= 0x100"),
        Class::Ucs4 if maxchar < 0x1_0000 => Some("maxchar >= 0x10000"),
        Class::Ucs4 if maxchar > MAX_CODE_POINT => {
            Some(if s.target.rules.assertions_expand_macros {
                "maxchar <= 0x10ffff"
            } else {
                "maxchar <= MAX_UNICODE"
            })
        }
        _ => None,
    }
}

/// The character whose bytes are all `ff`. A debug build fills unwritten characters with it.
pub fn max_stored_value(s: &PyObject) -> u32 {
    u32::MAX >> (32 - 8 * s.class().kind())
}

/// Before 3.11 the expanded macro is too long to quote, so this is the condition in the source.
pub fn terminator(rules: &Rules) -> &'static str {
    if rules.read_is_inline_function {
        "PyUnicode_READ(((int)(kind)), ((const void*)(data)), (ascii->length)) == 0"
    } else {
        "PyUnicode_READ(kind, data, ascii->length) == 0"
    }
}

/// The first condition that fails for a string of kind 0.
fn unready_string(s: &PyObject) -> Option<&'static str> {
    let interned = if s.target.rules.assertions_expand_macros {
        "ascii->state.interned == 0"
    } else {
        "ascii->state.interned == SSTATE_NOT_INTERNED"
    };
    let conditions = [
        (Field::Length, 0, "ascii->length == 0"),
        (Field::Hash, -1, "ascii->hash == -1"),
        (Field::Ascii, 0, "ascii->state.ascii == 0"),
        (Field::Ready, 0, "ascii->state.ready == 0"),
        (Field::Interned, 0, interned),
    ];
    let failed = conditions.into_iter().find(|(field, value, _)| s.get(*field) != Some(*value));
    failed.map(|(_, _, condition)| condition)
}
