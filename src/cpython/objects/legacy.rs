//! Legacy strings, from the API before PEP 393. At first their text is only in `wstr`.

use super::{CPython, Event, OperationError, StepResult};
use crate::cpython::layout::Field;
use crate::cpython::memory::{BlockName, PyObject, Ref};
use crate::text::Class;

impl CPython<'_> {
    /// `PyUnicode_FromUnicode(NULL, n)`, after its caller has written the text into `wstr`.
    pub(super) fn legacy(&mut self, text: &[u32]) -> Result<Ref, OperationError> {
        if text.is_empty() {
            return self.singleton(None);
        }
        self.emit(Event::CalledLegacy);

        let mut s = self.allocate_non_compact(0);
        let request = s.header_size();
        self.emit_write(&mut s, Event::Allocated { request });
        self.object_init(&mut s);
        s.set(Field::Length, 0);
        s.set(Field::Hash, -1);
        s.set(Field::Data, 0);
        self.emit_write(&mut s, Event::WroteLegacyHeader);
        self.init_non_compact_state(&mut s, None);
        self.init_non_compact_caches(&mut s);
        self.store_wstr(&mut s, text);
        self.emit_write(&mut s, Event::FilledWstr);
        Ok(Ref::new(s))
    }

    /// `PyUnicode_READY`: moves the text from `wstr` into the narrowest kind that holds it.
    pub(super) fn make_ready(&mut self, s: &mut PyObject) -> StepResult {
        let text: Vec<u32> = s.points().collect();
        let class = Class::of(s.widest().map_or(0, |widest| widest.point));
        s.char_size = class.kind();
        s.set(Field::Length, text.len());
        s.set(Field::Kind, class.kind());
        s.set(Field::Ascii, class == Class::Ascii);
        s.set(Field::Ready, 1);

        s.detach(BlockName::Wstr);
        s.add_buffer(BlockName::Data, text.len());
        s.store(BlockName::Data, 0, text);
        s.set_address(Field::Data);
        s.reset_cache(Field::Utf8, Field::Utf8Length, s.shares_data(Field::Utf8));
        s.reset_cache(Field::Wstr, Field::WstrLength, s.shares_data(Field::Wstr));
        StepResult::Readied { class, is_sharing: s.shares_data(Field::Wstr) }
    }
}
