//! The C functions that an explanation mentions, with their names in each release.

use super::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CFunction {
    New,
    Write,
    FromKindAndData,
    Latin1Char,
    SubtypeNew,
    NewLegacy,
    Ready,
    AsUtf8,
    AsUnicode,
    Hash,
    Decref,
    Dealloc,

    SysIntern,
    Intern,
    MergeConstants,
    InternConstants,
    DecodeEscapes,

    Append,
    Concat,
    Repeat,
    Subscript,
    Substring,
    Char,
    Join,
    RichCompare,
    Equal,
    Compare,

    DecodeUtf8,
    DecodeUtf8Loop,
    WriterInit,
    WriterPrepare,
    WriterFinish,
}

impl CFunction {
    pub fn name(self, version: Version) -> &'static str {
        use CFunction::*;
        let since = |minor, patch| version.release() >= (minor, patch);
        match self {
            New => "PyUnicode_New",
            FromKindAndData => "PyUnicode_FromKindAndData",
            Write => "PyUnicode_WRITE",
            Latin1Char => "get_latin1_char",
            SubtypeNew => "unicode_subtype_new",
            NewLegacy => "_PyUnicode_New",
            Ready => "_PyUnicode_Ready",
            AsUtf8 => "PyUnicode_AsUTF8AndSize",
            AsUnicode => "PyUnicode_AsUnicodeAndSize",
            Hash => "unicode_hash",
            Decref => "Py_DECREF",
            Dealloc => "unicode_dealloc",

            SysIntern => "sys_intern",
            Intern if since(12, 7) => "intern_common",
            Intern if since(12, 0) => "_PyUnicode_InternInPlace",
            Intern => "PyUnicode_InternInPlace",
            MergeConstants if since(8, 0) => "merge_consts_recursive",
            MergeConstants => "compiler_add_o",
            InternConstants if since(13, 0) => "intern_constants",
            InternConstants if since(5, 3) => "intern_string_constants",
            InternConstants => "PyCode_New",
            DecodeEscapes if since(6, 0) => "decode_unicode_with_escapes",
            DecodeEscapes => "parsestr",

            Append => "PyUnicode_Append",
            Concat => "PyUnicode_Concat",
            Repeat => "unicode_repeat",
            Subscript => "unicode_subscript",
            Substring => "PyUnicode_Substring",
            Char => "unicode_char",
            Join => "_PyUnicode_JoinArray",
            RichCompare => "PyUnicode_RichCompare",
            Equal if since(14, 0) => "unicode_eq",
            Equal => "unicode_compare_eq",
            Compare => "unicode_compare",

            DecodeUtf8Loop if since(14, 0) => "unicode_decode_utf8_impl",
            DecodeUtf8 | DecodeUtf8Loop if since(8, 0) => "unicode_decode_utf8",
            DecodeUtf8 | DecodeUtf8Loop => "PyUnicode_DecodeUTF8Stateful",
            WriterInit => "_PyUnicodeWriter_Init",
            WriterPrepare => "_PyUnicodeWriter_PrepareInternal",
            WriterFinish => "_PyUnicodeWriter_Finish",
        }
    }
}

impl Version {
    /// The C expression in `_PyUnicode_CheckConsistency` that tests whether `utf8` points to the
    /// characters.
    pub(crate) fn utf8_is_data_condition(self) -> &'static str {
        if self.release() >= (13, 2) {
            "_PyUnicode_UTF8(op) == data"
        } else {
            "compact->utf8 == data"
        }
    }
}
