//! What a run leaves to be told: what each statement did, and which names then shared what.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::identity::Answer;
use super::source::Place;
use crate::cpython::{Appended, Interned, Obstacle, Writing};
use crate::layout::Field;
use crate::memory::{Provenance, PyObject, Sizes};
use crate::text::Class;

/// One statement at the top level. A loop is one.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub code: Place,
    pub deeds: Vec<Deed>,
    pub answers: Vec<Answer>,
    /// How many lines were printed by its end.
    pub printed: usize,
    /// Only if the run is to be explained.
    pub scene: Vec<Glimpse>,
}

#[derive(Clone, Debug)]
pub struct Deed {
    pub code: Place,
    /// The first time.
    pub did: Did,
    pub times: u64,
}

#[derive(Clone, Debug)]
pub enum Did {
    Constant { is_folded: bool, is_merged: bool, is_interned: bool },
    Built { length: usize, class: Class, getsizeof: u64 },
    Decoded { writing: Writing, length: usize, getsizeof: u64, allocated: u64, fitting: u64 },
    Singleton,
    Unchanged,
    Added(Appended),
    Interned(Interned),
    MayBeInterned,
    Hashed,
    Assigned,
    Deleted { is_freed: bool },
}

/// What `+` and `+=` did at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Work {
    /// The left string grew.
    pub resizes: u64,
    /// Both strings were copied into a new object.
    pub copies: u64,
    /// Bytes of characters written. What `realloc` moves is not counted.
    pub bytes_copied: u64,
}

/// An object and its names, without most of its characters.
#[derive(Clone, Debug)]
pub struct Glimpse {
    pub names: Vec<String>,
    pub start: Vec<u32>,
    pub subclass: Option<String>,
    pub getsizeof: u64,
    pub is_interned: bool,
    pub is_singleton: bool,
    pub birth: Option<Provenance>,
}

impl Glimpse {
    pub fn of(s: &PyObject, names: Vec<String>) -> Glimpse {
        Glimpse {
            names,
            start: s.points().take(200).collect(),
            subclass: s.meta.subclass.as_ref().map(|class| class.name.clone()),
            getsizeof: Sizes::of(s).getsizeof(),
            is_interned: s.is_set(Field::Interned),
            is_singleton: s.meta.is_singleton,
            birth: s.meta.provenance.clone(),
        }
    }
}

type Kind = (Place, Discriminant<Did>, Option<Discriminant<Obstacle>>);

/// The passage that is being run. What a loop does again is counted, and not listed.
#[derive(Default)]
pub struct Journal {
    pub passage: Passage,
    seen: HashMap<Kind, usize>,
}

impl Journal {
    pub fn note(&mut self, code: &Place, did: Did) {
        let obstacle = match did {
            Did::Added(Appended::Copied(why)) => Some(discriminant(&why)),
            _ => None,
        };
        let deeds = &mut self.passage.deeds;
        let index =
            *self.seen.entry((code.clone(), discriminant(&did), obstacle)).or_insert_with(|| {
                deeds.push(Deed { code: code.clone(), did, times: 0 });
                deeds.len() - 1
            });
        deeds[index].times += 1;
    }

    pub fn answer(&mut self, answer: Answer) {
        let is_told = |it: &Answer| it.code == answer.code && it.is_same == answer.is_same;
        if !self.passage.answers.iter().any(is_told) {
            self.passage.answers.push(answer);
        }
    }
}
