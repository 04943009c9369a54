//! The ways in which a string is created from a text.

use std::str::FromStr;

use super::{CPython, ErrorsArgument, Event, OperationError};
use crate::Error;
use crate::cpython::layout::{Field, SSTATE_NOT_INTERNED, Struct};
use crate::cpython::memory::{BlockName, PyObject, Ref, Subclass, Unknown};
use crate::text::{Class, quote};

/// Where a string comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Built at run time with its final size, as by `join` or slicing.
    #[default]
    Runtime,
    /// A constant, freshly compiled from source.
    Literal,
    /// An instance of `class S(str): pass`.
    Subclass,
    /// `PyUnicode_FromUnicode(NULL, n)`, filled in but not ready. Gone from 3.12.
    Legacy,
    /// The result of `bytes.decode()` on the text's UTF-8. It is modelled from 3.5.
    Decoded,
}

impl Origin {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Origin::Runtime => "runtime",
            Origin::Literal => "literal",
            Origin::Subclass => "subclass",
            Origin::Legacy => "legacy",
            Origin::Decoded => "decoded",
        }
    }
}

impl FromStr for Origin {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Origin, Error> {
        let all =
            [Origin::Runtime, Origin::Literal, Origin::Decoded, Origin::Subclass, Origin::Legacy];
        all.into_iter().find(|origin| typed.eq_ignore_ascii_case(origin.name())).ok_or_else(|| {
            let valid = all.map(Origin::name).join(", ");
            Error::Input(format!("{} is not an origin. Choose from {valid}", quote(typed)))
        })
    }
}

impl CPython<'_> {
    pub fn make(&mut self, text: &[u32], origin: Origin) -> Result<Ref, OperationError> {
        match origin {
            Origin::Runtime => self.str_from(text),
            Origin::Literal => self.literal(text),
            Origin::Subclass => self.subclass(text),
            Origin::Legacy => self.legacy(text),
            Origin::Decoded => Ok(self.decode_utf8(text, ErrorsArgument::Omitted)?.string),
        }
    }

    /// `PyUnicode_FromKindAndData`: find the class, allocate, copy.
    pub fn str_from(&mut self, text: &[u32]) -> Result<Ref, OperationError> {
        if let &[point @ 0..=255] = text {
            return self.singleton(Some(point as u8));
        }
        let class = self.find_max_char(text);
        self.new_with(text.len(), class, text.iter().copied())
    }

    /// `PyUnicode_New` in the narrowest class, even for a character that has a singleton.
    pub fn new_str(&mut self, text: &[u32]) -> Result<Ref, OperationError> {
        let class = Class::of(text.iter().copied().max().unwrap_or(0));
        self.new_with(text.len(), class, text.iter().copied())
    }

    /// `PyUnicode_New`, and then the characters.
    pub fn new_with(
        &mut self,
        length: usize,
        class: Class,
        text: impl Iterator<Item = u32>,
    ) -> Result<Ref, OperationError> {
        let caller = self.function;
        let s = self.allocate(length as i128, class)?;
        if length > 0 {
            s.store(0, text);
            self.function = caller;
            self.mark_filled(&s);
        }
        Ok(s)
    }

    /// `PyUnicode_WRITE` for each character, from index 0. It keeps only the low bits of a
    /// character that is too wide. The model skips any write beyond the terminator, or into a
    /// singleton.
    pub fn write_text(&mut self, s: &Ref, text: &[u32]) {
        let mut s = s.edit();
        let stored = if s.meta.is_singleton { 0 } else { text.len().min(s.length() + 1) };
        s.store(BlockName::Object, 0, text[..stored].iter().copied());
        s.meta.unwritten_from = (text.len() < s.length()).then_some(text.len());
        let event = Event::WroteText { length: text.len(), stored, kind: s.kind() };
        self.emit_write(&mut s, event);
    }

    #[inline]
    pub(super) fn mark_filled(&mut self, s: &Ref) {
        if let Some(mut s) = s.edit_if_laid_out() {
            self.emit_filled(&mut s);
        }
    }

    #[inline(never)]
    fn emit_filled(&mut self, s: &mut PyObject) {
        s.meta.unwritten_from = None;
        let event = Event::CopiedCharacters { length: s.length(), kind: s.kind() };
        self.emit_write(s, event);
    }

    /// Like CPython's function, it only distinguishes the four classes.
    fn find_max_char(&mut self, text: &[u32]) -> Class {
        let class = Class::of(text.iter().copied().max().unwrap_or(0));
        if self.listener.is_some() {
            let first_widest = class.first_among(text.iter().copied());
            self.emit(Event::Scanned { length: text.len(), class, first_widest });
        }
        class
    }

    /// The singleton for `''`, or for one character below U+0100.
    pub fn singleton(&mut self, point: Option<u8>) -> Result<Ref, OperationError> {
        let s = match self.heap.singletons.get(&point) {
            Some(s) => s.clone(),
            None => self.untraced(|python| python.create_singleton(point))?,
        };
        if self.listener.is_some() {
            s.edit().written = Some(Vec::new());
            self.emit_write(&mut s.edit(), Event::ReturnedSingleton { is_empty: point.is_none() });
        }
        Ok(s)
    }

    /// Creates a singleton, in the state that it has when a script starts.
    fn create_singleton(&mut self, point: Option<u8>) -> Result<Ref, OperationError> {
        let rules = self.target.rules;
        let text = point.map(u32::from);
        self.is_starting_up = true;
        let made = self.new_with(text.iter().len(), Class::of(text.unwrap_or(0)), text.into_iter());
        self.is_starting_up = false;
        let made = made?;
        self.heap.singletons.insert(point, made.clone());

        let mut s = made.edit();
        s.meta.is_singleton = true;
        s.meta.unwritten_from = None;
        s.mark_unknown(Field::Refcnt, Unknown::History);
        if rules.singletons_are_static {
            s.meta.is_static = true;
            s.set(Field::Static, 1);
            s.zero_uninitialised_header();
            self.immortalise(&mut s);
        }
        if rules.singletons_have_utf8 {
            self.cache_utf8(&mut s);
        }
        s.mark_unknown(Field::Hash, Unknown::History);
        s.mark_unknown(Field::Interned, Unknown::History);
        drop(s);
        if point.is_none() || rules.singletons_are_interned {
            self.intern_in_place(&mut made.clone());
        }
        Ok(made)
    }

    fn literal(&mut self, text: &[u32]) -> Result<Ref, OperationError> {
        let mut s = if self.target.rules.has_modelled_decoder && !needs_escapes(text) {
            self.decode_utf8(text, ErrorsArgument::Omitted)?.string
        } else {
            self.literal_with_escapes(text)?
        };
        self.keep_as_constant(&s);
        self.intern_constant(&mut s, self.target.rules.interns_every_literal);
        self.heap.kept.push(s.clone());
        Ok(s)
    }

    /// The allocator calls for such a literal depend on how its escapes are spelled.
    fn literal_with_escapes(&mut self, text: &[u32]) -> Result<Ref, OperationError> {
        self.log_unknown_calls();
        let s = self.as_one_step(|python| python.str_from(text))?;
        s.mark_block_as_estimate(&self.target);
        self.emit_write(&mut s.edit(), Event::DecodedEscapes);
        Ok(s)
    }

    /// `S(text)`. The instance has a fixed size, so its characters need a block of their own.
    fn subclass(&mut self, text: &[u32]) -> Result<Ref, OperationError> {
        let length = text.len();
        self.log_unknown_calls();
        let class = self.find_max_char(text);
        self.emit(Event::CalledSubclass);

        let mut s = self.allocate_non_compact(class.kind());
        let size = s.header_size();
        s.meta.subclass = Some(Subclass::plain(&self.target));
        s.zero_uninitialised_header();
        self.emit_write(&mut s, Event::AllocatedInstance { size });
        self.object_init(&mut s);

        // Among the strings that are built at run time, only a singleton can have a hash already.
        let hash = match text {
            [] | [0..=255] => self.untraced(|python| python.str_from(text))?.get().get(Field::Hash),
            _ => Some(-1),
        };
        match hash {
            Some(hash) => s.set(Field::Hash, hash),
            None => s.mark_unknown(Field::Hash, Unknown::History),
        }
        s.set(Field::Length, length);
        self.emit_write(&mut s, Event::CopiedLengthAndHash);
        self.init_non_compact_state(&mut s, Some(class));

        s.add_buffer(BlockName::Data, length);
        s.set_address(Field::Data);
        self.emit_write(&mut s, Event::AllocatedData { length, kind: class.kind() });
        self.init_non_compact_caches(&mut s);
        s.store(BlockName::Data, 0, text.iter().copied());
        let s = Ref::new(s);
        self.mark_filled(&s);
        Ok(s)
    }

    pub(super) fn allocate_non_compact(&self, kind: usize) -> PyObject {
        self.object_malloc(Struct::Unicode, kind, self.str_layout.size_of(Struct::Unicode))
    }

    /// The state of a string that is not compact. A legacy one has no class until it is ready.
    pub(super) fn init_non_compact_state(&mut self, s: &mut PyObject, class: Option<Class>) {
        s.set(Field::Interned, SSTATE_NOT_INTERNED);
        s.set(Field::Kind, class.map_or(0, Class::kind));
        s.set(Field::Compact, 0);
        s.set(Field::Ascii, class == Some(Class::Ascii));
        s.set(Field::Ready, class.is_some());
        s.set(Field::Static, 0);
        self.emit_state(s);
    }

    pub(super) fn init_non_compact_caches(&mut self, s: &mut PyObject) {
        let [utf8, wstr] = [Field::Utf8, Field::Wstr].map(|pointer| s.shares_data(pointer));
        self.init_cache(s, Field::Utf8, Field::Utf8Length, utf8);
        self.init_cache(s, Field::Wstr, Field::WstrLength, wstr);
    }
}

/// Whether a literal of this text is normally written with a backslash. The parser passes any other
/// literal to the UTF-8 decoder as it is.
pub fn needs_escapes(text: &[u32]) -> bool {
    let is_escaped = |point: &u32| {
        *point == u32::from(b'\\') || char::from_u32(*point).is_none_or(char::is_control)
    };
    let has = |quote: u8| text.contains(&quote.into());
    text.iter().any(is_escaped) || has(b'\'') && has(b'"')
}
