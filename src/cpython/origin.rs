//! The ways in which text becomes an object.

use std::str::FromStr;

use super::{CPython, Stop};
use crate::Error;
use crate::layout::{Field, Layout, Struct};
use crate::memory::{BlockName, StrObject, Unknown};
use crate::text::{Class, Widest, describe, quote};
use crate::words::{commas, count};

/// Where a string comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Made while the program runs, as by `join`, slicing or reading a file.
    #[default]
    Runtime,
    /// A constant, freshly compiled from source.
    Literal,
    /// An instance of `class S(str): pass`.
    Subclass,
    /// `PyUnicode_FromUnicode(NULL, n)`, filled in but not ready. Gone from 3.12.
    Legacy,
}

impl Origin {
    pub(crate) fn name(self) -> &'static str {
        ["runtime", "literal", "subclass", "legacy"][self as usize]
    }
}

impl FromStr for Origin {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Origin, Error> {
        let all = [Origin::Runtime, Origin::Literal, Origin::Subclass, Origin::Legacy];
        all.into_iter().find(|origin| typed.eq_ignore_ascii_case(origin.name())).ok_or_else(|| {
            let valid = all.map(Origin::name).join(", ");
            Error::Input(format!("{} is not an origin. Choose from {valid}", quote(typed)))
        })
    }
}

impl CPython<'_> {
    pub fn make(&mut self, text: &[u32], origin: Origin) -> Result<StrObject, Stop> {
        match origin {
            Origin::Runtime => self.runtime(text),
            Origin::Literal => self.literal(text),
            Origin::Subclass => Ok(self.subclass(text)),
            Origin::Legacy => Ok(self.legacy(text)),
        }
    }

    /// `PyUnicode_FromKindAndData`: find the widest character, allocate, copy.
    pub(super) fn runtime(&mut self, text: &[u32]) -> Result<StrObject, Stop> {
        let maxchar = self.find_maxchar(text);
        if let [point @ ..256] = text {
            return Ok(self.singleton(Some(*point)));
        }
        let mut s = self.unicode_new(text.len() as i128, maxchar)?;
        if !text.is_empty() {
            self.copy_characters(&mut s, text.iter().copied());
        }
        Ok(s)
    }

    pub(super) fn copy_characters(&mut self, s: &mut StrObject, text: impl Iterator<Item = u32>) {
        s.store(s.data_block(), 0, text);
        s.is_unfilled = false;
        let (characters, each) = (count(s.length(), "character"), count(s.kind(), "byte"));
        self.did(s, ("Copy the characters", format!("{characters}, at {each} each.")));
    }

    /// The one shared `''`, or the shared string of one character below U+0100.
    pub(super) fn singleton(&mut self, point: Option<u32>) -> StrObject {
        let (rules, mut startup) = (self.target.rules, self.offstage());
        let mut s = startup.new_compact(point.iter().len(), Class::of(point.unwrap_or(0)));
        startup.copy_characters(&mut s, point.into_iter());
        s.is_singleton = true;
        s.forget(Field::Refcnt, Unknown::History);
        if rules.singletons_are_static {
            s.is_static = true;
            s.set(Field::Static, 1);
            s.zero_the_rest();
            self.immortalise(&mut s);
        }
        if rules.singletons_have_utf8 {
            startup.cache_utf8(&mut s);
        }
        if point.is_none() || rules.singletons_are_interned {
            startup.enter_intern_table(&mut s);
        } else {
            s.forget(Field::Hash, Unknown::History);
            s.forget(Field::Interned, Unknown::History);
        }
        s.written.clear();
        let detail = match point {
            Some(_) => {
                "One character below U+0100: CPython keeps one object for each of these 256."
            }
            None => "CPython keeps one empty string, and every '' is that object.",
        };
        self.did(&mut s, ("Return the singleton", detail));
        s
    }

    fn find_maxchar(&mut self, text: &[u32]) -> u32 {
        let Some(Widest { index, point }) = Widest::of(text.iter().copied()) else {
            self.decided(("Scan for maxchar", "There are no characters, so maxchar = 0."));
            return 0;
        };
        let (characters, widest) = (count(text.len(), "character"), describe(point));
        let found = format!("{widest} at index {}", commas(index));
        let detail = format!("The widest of {characters} is {found}, so maxchar = {point}.");
        self.decided(("Scan for maxchar", detail));
        point
    }

    fn literal(&mut self, text: &[u32]) -> Result<StrObject, Stop> {
        let mut s = self.runtime(text)?;
        self.cache_hash(&mut s);
        if !s.is_immortal() {
            s.forget(Field::Refcnt, Unknown::History);
        }
        let detail = "The compiler files its constants in a dict, which hashes them. \
                      The code that uses one holds a reference to it.";
        self.did(&mut s, ("Keep it as a constant", detail));

        let stops_at_nul = self.target.rules.name_test_stops_at_nul && s.is_set(Field::Ascii);
        let mut tested = text.iter().take_while(|point| **point != 0 || !stops_at_nul);
        let in_a_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let why = if self.target.rules.interns_every_literal {
            "A free-threaded build interns every constant of an imported module."
        } else if tested.all(|point| char::from_u32(*point).is_some_and(in_a_name)) {
            "It has only ASCII letters, digits and _, so it could be a name."
        } else {
            self.decided(("Don't intern it", "It has more than ASCII letters, digits and _."));
            return Ok(s);
        };
        let result = self.enter_intern_table(&mut s);
        self.did(&mut s, ("Intern it", format!("{why} {result}")));
        Ok(s)
    }

    /// `S(text)`. The instance has a fixed size, so its characters need a block of their own.
    fn subclass(&mut self, text: &[u32]) -> StrObject {
        let class = Class::of(self.find_maxchar(text));
        let detail = "Attributes must follow the struct at a fixed offset, so characters can't. \
                      S(...) copies a plain str into a PyUnicodeObject and a second block.";
        self.decided(("Call the subclass", detail));

        let mut s = self.allocate_full_struct(class.kind());
        s.is_subclass = true;
        s.zero_the_rest();
        let size = s.header_size();
        let detail = format!(
            "The struct's {size} bytes, and the class's own slots around them, start as zeros."
        );
        self.did(&mut s, ("Allocate an instance", detail));
        self.init_object(&mut s);

        // Of the plain strings that S(...) may be given, only a singleton can have a hash yet.
        let hash = match text {
            [] | [..256] => self.offstage().singleton(text.first().copied()).get(Field::Hash),
            _ => Some(-1),
        };
        match hash {
            Some(hash) => s.set(Field::Hash, hash),
            None => s.forget(Field::Hash, Unknown::History),
        }
        s.set(Field::Length, text.len());
        self.did(&mut s, ("Write length and hash", "Both are copied from the plain str."));
        self.write_state(&mut s, Some(class));

        s.add_buffer(BlockName::Data, text.len());
        s.point(Field::Data);
        let (length, kind) = (text.len(), class.kind());
        let size =
            format!("({} + 1) * {kind} = {}", commas(length), count((length + 1) * kind, "byte"));
        self.did(
            &mut s,
            ("Allocate the data", format!("{size}, terminated. data points at them.")),
        );
        self.write_caches(&mut s);
        self.copy_characters(&mut s, text.iter().copied());
        s
    }

    pub(super) fn allocate_full_struct(&self, kind: usize) -> StrObject {
        self.allocate(Struct::Unicode, kind, Layout::of(&self.target).size_of(Struct::Unicode))
    }
}
