//! `s += tail`, on a local variable in a function that has warmed up.

use super::{CPython, Outcome, Stop};
use crate::layout::{Field, Struct};
use crate::memory::{BlockName, StrObject};
use crate::text::{Class, glyph};
use crate::words::and;

impl CPython<'_> {
    pub(super) fn append(&mut self, s: &mut StrObject, tail: &[u32]) -> Result<Outcome, Stop> {
        let length = s.length() + tail.len();
        let is_plain = !s.is_subclass || self.target.rules.concat_copies_subclass_first;
        if s.length() == 0 && is_plain {
            *s = self.runtime(tail)?;
            let note = "The string was empty, so s now names the appended string itself.";
            return Ok(Outcome { note: note.into(), in_place: Some(false) });
        }
        if tail.is_empty() && !s.is_subclass {
            return Ok("Nothing is appended, so s stays the same object.".to_string().into());
        }

        let maxchar = tail.iter().copied().max().unwrap_or(0);
        let caches: Vec<_> = s.owned_blocks().filter(|(_, b)| *b != BlockName::Data).collect();
        let obstacle = self.obstacle(s, maxchar);
        let mut note = match &obstacle {
            None => {
                self.resize(s, tail);
                "Resized in place: nothing else can see the string, and the new text fits its kind."
                    .to_string()
            }
            Some(why) => {
                self.decided((
                    "Can't append in place",
                    format!("A copy is needed, because {why}."),
                ));
                let class = s.class().max(Class::of(maxchar));
                let mut copy = self.unicode_new(length as i128, class.maxchar())?;
                self.copy_characters(&mut copy, s.points().chain(tail.iter().copied()));
                *s = copy;
                format!("Copied into a new object, because {why}.")
            }
        };
        let lost = caches.iter().filter(|(_, block)| s.block(*block).is_none());
        let lost = and(lost.map(|(pointer, _)| format!("the {} cache", pointer.name())));
        if !lost.is_empty() {
            note += &format!(" It loses {lost}.");
        }
        if s.block(BlockName::Wstr).is_some() {
            note += " CPython resizes a legacy string's wstr, but leaves the old text in it.";
        }
        Ok(Outcome { note, in_place: Some(obstacle.is_none()) })
    }

    /// The reason that `s` can't be changed where it is, if there is one.
    fn obstacle(&self, s: &StrObject, maxchar: u32) -> Option<String> {
        let (class, needed) = (s.class(), Class::of(maxchar));
        let why = if s.is_subclass {
            "+ on a subclass always gives a plain str"
        } else if needed.kind() > class.kind() {
            let (culprit, from, to) = (glyph(maxchar), class.kind(), needed.kind());
            return Some(format!("{culprit} widens every character from {from} to {to} bytes"));
        } else if needed > class {
            return Some(format!("{} is not ASCII, which takes the longer struct", glyph(maxchar)));
        } else if s.is_singleton {
            "a singleton is shared"
        } else if s.is_set(Field::Interned) {
            "an interned string is shared"
        } else if s.get(Field::Refcnt).or(s.get(Field::RefLocal)) != Some(1) {
            "the code that holds this literal refers to it too"
        } else if s.get(Field::Hash) != Some(-1) {
            "its hash is cached, and would be wrong afterwards"
        } else if !self.target.rules.appends_in_place {
            "this free-threaded release never resizes a string in place"
        } else {
            return None;
        };
        Some(why.into())
    }

    /// `realloc`, and then the tail. A cache with a block of its own would be out of date.
    fn resize(&mut self, s: &mut StrObject, tail: &[u32]) {
        let (old_length, length) = (s.length(), s.length() + tail.len());
        s.resize_buffer(s.data_block(), length);
        s.store(s.data_block(), old_length, tail.iter().copied());
        s.set(Field::Length, length);

        if s.shares_data(Field::Utf8) {
            s.set(Field::Utf8Length, length);
        } else if s.detach(BlockName::Utf8).is_some() {
            s.set(Field::Utf8, 0);
            s.set(Field::Utf8Length, 0);
        }

        if s.structure == Struct::Unicode && s.is_set(Field::Wstr) || s.shares_data(Field::Wstr) {
            s.resize_buffer(BlockName::Wstr, length);
            s.set(Field::WstrLength, length);
        } else if s.detach(BlockName::Wstr).is_some() {
            s.set(Field::Wstr, 0);
            if self.target.rules.resize_resets_wstr_length {
                s.set(Field::WstrLength, 0);
            }
        }
    }
}
