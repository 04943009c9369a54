//! Text that people paste in place of a dump. It is recognised by a few words, and never parsed.

use crate::Error;

const DUMP_IN_GDB: &str = "In gdb, run  x/128xb op  where op is a pointer to the string or its \
    address, and give that output to --decode. In lldb, run  memory read --count 128 op";

/// Part of a condition in `PyUnicode_WRITE` or `_PyUnicode_CheckConsistency`, what its failure
/// means, and its usual cause.
const ASSERTIONS: &[(&str, &str, &str)] = &[
    (
        "value <= 0x",
        "PyUnicode_WRITE was given a character that does not fit the string's kind",
        "a call of PyUnicode_New with a maxchar that is too small. Pass the text's real maximum, or \
         call PyUnicode_FromKindAndData, which finds it. To see it: --new 2,255 世界",
    ),
    (
        "maxchar < 128",
        "the string is marked as ASCII, but has a byte above 7f",
        "a call of PyUnicode_New(size, 127), after which the caller wrote UTF-8 or Latin-1, or left a \
         character unwritten. For UTF-8, call PyUnicode_DecodeUTF8 instead. To see it: --new 5,127 héllo",
    ),
    (
        "maxchar >= 128",
        "the string is marked as Latin-1, but all its characters are ASCII",
        "a call of PyUnicode_New(size, 255) for a text that is ASCII, or for wider characters that \
         were truncated to ASCII. Pass the text's real maximum, or call PyUnicode_FromKindAndData, \
         which finds it. To see it: --new 5,255 hello or --new 2,255 世界",
    ),
    (
        "maxchar >= 0x10000",
        "the string has kind 4, but no character above U+FFFF",
        "a call of PyUnicode_New(size, 0x10ffff) for every text. Pass the text's real maximum, or call \
         PyUnicode_FromKindAndData, which finds it. To see it: --new 5,0x10ffff hello",
    ),
    (
        "maxchar >= 0x100",
        "the string has kind 2, but no character above U+00FF",
        "a call of PyUnicode_New(size, 0xffff) for every text. Pass the text's real maximum, or call \
         PyUnicode_FromKindAndData, which finds it. To see it: --new 5,0xffff hello",
    ),
    (
        "maxchar <= ",
        "the string has a value above U+10FFFF",
        "a call of PyUnicode_New(size, 0x10ffff) with a size that is too large, because a debug build \
         fills unwritten characters with ff. To see it: --new 3,0x10ffff a😀 --debug-build",
    ),
    (
        "ascii->length)",
        "the terminator after the last character is not zero",
        "a call of PyUnicode_New with a size that is too small, so that the caller wrote past the \
         end. To see it: --new 4,127 hello",
    ),
];

/// Fails with an explanation if the text is a failed assertion or a printed object, not a dump.
pub fn refuse_if_recognised(text: &str) -> Result<(), Error> {
    let has = |words: &str| text.contains(words);
    let is_assertion = has("ssertion") && (has("maxchar") || has("value <= 0x"));
    let message = if is_assertion || has("_PyUnicode_CheckConsistency") {
        match ASSERTIONS.iter().find(|(condition, ..)| has(condition)) {
            Some((_, meaning, cause)) => format!(
                "this is a failed assertion of a debug build, and not a dump.\n\
                 It means that {meaning}.\nThe usual cause is {cause}\n{DUMP_IN_GDB}"
            ),
            None => format!(
                "this is a failed assertion of a debug build, and not a dump.\n\
                 It means that the fields of a string's header contradict each other.\n\
                 The usual cause is a direct write to the header, or a use after free.\n{DUMP_IN_GDB}"
            ),
        }
    } else if has("object refcount") || has("object type name") {
        format!(
            "this is the output of _PyObject_Dump, which has none of the object's bytes.\n{DUMP_IN_GDB}"
        )
    } else if ["ob_base = ", "ob_refcnt = ", "_base = ", "state = {", "interned = "]
        .into_iter()
        .any(has)
    {
        format!(
            "this is a struct as a debugger prints it, and not the object's bytes.\n{DUMP_IN_GDB}"
        )
    } else {
        return Ok(());
    };
    Err(Error::Input(message))
}
