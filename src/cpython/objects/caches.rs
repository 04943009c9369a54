//! The UTF-8 and `wchar_t` caches, which are filled when C code first asks for them.

use super::{CPython, Event, OperationError, StepResult};
use crate::cpython::codecs::{Codec, Handler};
use crate::cpython::layout::Field;
use crate::cpython::memory::{BlockName, PyObject};
use crate::text::is_surrogate;

impl CPython<'_> {
    /// `PyUnicode_AsUTF8`.
    pub(super) fn as_utf8(&mut self, s: &mut PyObject) -> Result<StepResult, OperationError> {
        if s.is_set(Field::Ascii) {
            return Ok(StepResult::Utf8IsTheData);
        }
        if s.is_set(Field::Utf8) {
            return Ok(StepResult::Utf8Already);
        }
        if s.points().any(is_surrogate) {
            let text = s.code_points();
            self.emit(Event::HasSurrogate);
            let encoded = Codec::Utf8.encode(&text, Handler::Strict, &self.target);
            encoded.map_err(|error| error.encode_error(&text))?;
        }
        self.cache_utf8(s);
        Ok(StepResult::Utf8Cached { size: s.count(Field::Utf8Length) })
    }

    pub(super) fn cache_utf8(&mut self, s: &mut PyObject) {
        if !s.is_set(Field::Ascii) {
            let utf8: String = s.points().filter_map(char::from_u32).collect();
            self.log_unknown_calls();
            s.add_buffer(BlockName::Utf8, utf8.len());
            s.store(BlockName::Utf8, 0, utf8.bytes().map(u32::from));
            s.set_address(Field::Utf8);
            s.set(Field::Utf8Length, utf8.len());
        }
    }

    /// `PyUnicode_AsUnicode`.
    pub(super) fn as_wstr(&mut self, s: &mut PyObject) -> StepResult {
        if s.shares_data(Field::Wstr) {
            return StepResult::WstrIsTheData;
        }
        if s.is_set(Field::Wstr) {
            return StepResult::WstrAlready;
        }
        let text: Vec<u32> = s.points().collect();
        StepResult::WstrCached { has_pairs: self.store_wstr(s, &text) > text.len() }
    }

    /// Gives `s` a `wstr` block that holds `text`, and returns how many `wchar_t` that took.
    pub(super) fn store_wstr(&mut self, s: &mut PyObject, text: &[u32]) -> usize {
        let is_utf16 = self.target.machine().wchar == 2;
        let units = text.iter().flat_map(|&point| match point.checked_sub(0x1_0000) {
            Some(rest) if is_utf16 => [Some(0xd800 | rest >> 10), Some(0xdc00 | rest & 0x3ff)],
            _ => [Some(point), None],
        });
        let length = units.clone().flatten().count();
        self.log_unknown_calls();
        s.add_buffer(BlockName::Wstr, length);
        s.store(BlockName::Wstr, 0, units.flatten());
        s.set_address(Field::Wstr);
        s.set(Field::WstrLength, length);
        length
    }
}
