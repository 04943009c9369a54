//! Strings from the API that came before PEP 393, which start out as `wchar_t` alone.

use super::{CPython, say};
use crate::layout::Field;
use crate::memory::{BlockName, StrObject};
use crate::text::Class;

impl CPython<'_> {
    /// `PyUnicode_FromUnicode(NULL, n)`, after its caller has written the text into `wstr`.
    pub(super) fn legacy(&mut self, text: &[u32]) -> StrObject {
        if text.is_empty() {
            return self.singleton(None);
        }
        let detail = "The characters aren't known yet, so neither is the kind. \
                      That takes a PyUnicodeObject, whose data can come later.";
        self.decided(("PyUnicode_FromUnicode(NULL, n)", detail));

        let mut s = self.allocate_full_struct(0);
        let allocation = say::allocation(s.header_size(), &self.target);
        self.did(&mut s, allocation);
        self.init_object(&mut s);
        s.set(Field::Length, 0);
        s.set(Field::Hash, -1);
        s.set(Field::Data, 0);
        self.did(&mut s, ("Write length, hash and data", "length = 0, hash = -1 and data = NULL."));
        self.write_state(&mut s, None);
        self.write_caches(&mut s);
        self.store_wstr(&mut s, text);
        self.did(
            &mut s,
            ("Fill wstr", "It gets a block of wchar_t, where the caller puts the text."),
        );
        s
    }

    /// `PyUnicode_READY`: moves the text from `wstr` into the narrowest kind that holds it.
    pub(super) fn make_ready(&mut self, s: &mut StrObject) -> String {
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
        s.point(Field::Data);
        self.offstage().write_caches(s);

        let fate = if s.shares_data(Field::Wstr) {
            "That is the size of a wchar_t, so the wstr block becomes the data."
        } else {
            "The text is copied into a data block, and the wstr block is freed."
        };
        format!("A scan of wstr finds {}, so kind = {}. {fate}", class.name(), class.kind())
    }
}
