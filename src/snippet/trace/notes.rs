//! What each expression did to strings. When a loop repeats a note, its count increases.

use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;

use crate::cpython::layout::Field;
use crate::cpython::memory::Sizes;
use crate::cpython::{Appended, Interned, Writing};
use crate::snippet::interpreter::event::{Event, Listener, NoResize, Phase, State};
use crate::snippet::interpreter::value::{AliasKind, Reference, Value};
use crate::text::{Class, Span};

/// At most this many items of a constant tuple get a note.
const MAX_ITEMS: usize = 200;

#[derive(Clone, Debug)]
pub enum Note {
    Constant { is_folded: bool, is_merged: bool, is_interned: bool },
    BytesConstant,
    Built { length: usize, class: Class, getsizeof: u64 },
    BuiltBytes { length: usize, getsizeof: u64 },
    Decoded { writing: Writing, length: usize, sizes: Sizes },
    Singleton { is_bytes: bool },
    SingletonCharacter,
    ReturnedOperand,
    Concatenated { how: Appended, no_resize: Option<NoResize> },
    Interned(Interned),
    MayBeInterned,
    Hashed,
    Aliased,
    Deleted { is_freed: bool },
}

#[derive(Clone, Debug)]
pub struct CountedNote {
    pub span: Span,
    /// The note of the first execution.
    pub note: Note,
    pub times: u64,
}

/// The notes of one statement or one step.
#[derive(Clone, Debug, Default)]
pub struct Notes(IndexMap<NoteKey, CountedNote>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct NoteKey {
    span: Span,
    kind: Discriminant<Note>,
    how: Option<(Discriminant<Appended>, Option<NoResize>)>,
}

/// The notes of each top-level statement. A whole loop is one statement.
#[derive(Clone, Debug, Default)]
pub struct StatementTrace {
    pub ended: Vec<StatementNotes>,
    running: Notes,
}

#[derive(Clone, Debug)]
pub struct StatementNotes {
    pub span: Span,
    pub notes: Vec<CountedNote>,
}

impl Listener for StatementTrace {
    fn on_event(&mut self, event: &Event, state: &State) {
        match *event {
            Event::StatementEnded(span) => {
                self.ended.push(StatementNotes { span, notes: self.running.take() })
            }
            _ => self.running.on_event(event, state),
        }
    }
}

impl Listener for Notes {
    fn on_event(&mut self, event: &Event, state: &State) {
        if state.phase != Phase::Running {
            return;
        }
        let note = match *event {
            Event::LoadedConstant(value) => return self.add_constant(value),
            Event::ExtractedCharacter(s) if s.object.get().meta.is_singleton => {
                Note::SingletonCharacter
            }
            Event::Created(s) | Event::ExtractedCharacter(s) => made(s),
            Event::DecodedUtf8 { result, writing } => Note::Decoded {
                writing: writing.clone(),
                length: result.length(),
                sizes: Sizes::of(&result.object.get()),
            },
            Event::ReturnedOperand => Note::ReturnedOperand,
            Event::Concatenated { how, no_resize, .. } => Note::Concatenated { how, no_resize },
            Event::Interned(outcome) => outcome.map_or(Note::MayBeInterned, Note::Interned),
            Event::Hashed => Note::Hashed,
            Event::Aliased => Note::Aliased,
            Event::Deleted { is_freed } => Note::Deleted { is_freed },
            _ => return,
        };
        self.add(state.span, note);
    }
}

impl Notes {
    pub fn take(&mut self) -> Vec<CountedNote> {
        std::mem::take(&mut self.0).into_values().collect()
    }

    fn add(&mut self, span: Span, note: Note) {
        let how = match &note {
            Note::Concatenated { how, no_resize } => Some((discriminant(how), *no_resize)),
            _ => None,
        };
        let key = NoteKey { span, kind: discriminant(&note), how };
        self.0.entry(key).or_insert(CountedNote { span, note, times: 0 }).times += 1;
    }

    fn add_constant(&mut self, value: &Value) {
        match value {
            Value::Tuple(items) => {
                items.get().iter().take(MAX_ITEMS).for_each(|it| self.add_constant(it))
            }
            Value::Str(s) | Value::Bytes(s) => self.add(s.alias_chain.span, constant(s)),
            _ => {}
        }
    }
}

fn made(s: &Reference) -> Note {
    let object = s.object.get();
    let length = object.length();
    let getsizeof = Sizes::of(&object).getsizeof();
    if object.meta.is_singleton {
        Note::Singleton { is_bytes: object.is_bytes() }
    } else if object.is_bytes() {
        Note::BuiltBytes { length, getsizeof }
    } else {
        Note::Built { length, class: object.class(), getsizeof }
    }
}

fn constant(s: &Reference) -> Note {
    let allocation_site = s.allocation_site();
    let object = s.object.get();
    if object.meta.is_singleton {
        Note::Singleton { is_bytes: object.is_bytes() }
    } else if object.is_bytes() {
        Note::BytesConstant
    } else {
        Note::Constant {
            is_folded: matches!(s.alias_chain.kind, AliasKind::Constant { is_folded: true, .. }),
            is_merged: allocation_site.span != s.alias_chain.span,
            is_interned: object.is_set(Field::Interned) && allocation_site.interned_by.is_none()
                || allocation_site.proxy_for.is_some(),
        }
    }
}
