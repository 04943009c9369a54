//! What each expression did to strings. When a loop repeats a note, its count increases.

use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;

use crate::cpython::memory::{AllocatorCall, Ref};
use crate::cpython::targets::CFunction;
use crate::cpython::{Appended, BufferChange, Comparison, Equality, Interned, ResizeBlocker};
use crate::snippet::interpreter::event::{Construction, Event, Listener, NoResize, Phase, State};
use crate::snippet::interpreter::syntax::Relation;
use crate::snippet::interpreter::value::{AliasKind, Reference, Value};
use crate::text::{Class, Span};

/// At most this many items of a constant tuple get a note.
const MAX_ITEMS: usize = 200;
/// A note keeps this many characters of a new string.
const MAX_CHARACTERS: usize = 24;

#[derive(Clone, Debug)]
pub enum Note {
    Constant {
        is_folded: bool,
        is_merged: bool,
        is_interned: bool,
        is_immortal: bool,
    },
    BytesConstant,
    Built {
        result: NewString,
        construction: Construction,
    },
    BuiltBytes {
        length: usize,
        getsizeof: u64,
    },
    Singleton {
        is_bytes: bool,
    },
    SingletonCharacter,
    ReturnedOperand,
    PercentAsFString,
    Concatenated {
        how: Appended,
        no_resize: Option<NoResize>,
        operands: [Class; 2],
    },
    TestedEquality(Equality),
    Compared(Comparison),
    /// `outcome` is `None` if the interpreter may have interned the text before.
    Interned {
        outcome: Option<Interned>,
        is_immortal: Option<bool>,
    },
    /// The hash of `size` bytes of data is computed.
    Hashed {
        size: usize,
        is_bytes: bool,
    },
    HashReused,
    /// The object is shared, so other code may have hashed it already.
    HashMayBeCached,
    Aliased,
    Deleted {
        is_freed: bool,
    },
}

#[derive(Clone, Debug)]
pub struct NewString {
    pub length: usize,
    pub class: Class,
    pub getsizeof: u64,
    /// The first characters.
    pub start: Vec<u32>,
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

/// Notes with the same key are counted together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct NoteKey {
    span: Span,
    kind: Discriminant<Note>,
    outcome: Option<NoteOutcome>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum NoteOutcome {
    Concatenated(Discriminant<Appended>, Option<NoResize>),
    Equality(Discriminant<Equality>),
    Comparison(Discriminant<Comparison>),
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
    /// The allocator calls for the strings that it built, or `None` if some are not modelled.
    pub allocations: Option<Vec<AllocatorCall>>,
}

impl Listener for StatementTrace {
    fn on_event(&mut self, event: &Event, state: &State) {
        match *event {
            Event::StatementEnded { span, allocations } => self.ended.push(StatementNotes {
                span,
                notes: self.running.take(),
                allocations: allocations.map(Vec::from),
            }),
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
            Event::ExtractedCharacter(s) if s.object.is_singleton() => Note::SingletonCharacter,
            Event::ExtractedCharacter(s) => created(&s.object, &Construction::Character),
            Event::Created { result, construction } => created(&result.object, construction),
            Event::ReturnedOperand => Note::ReturnedOperand,
            Event::Concatenated { how, no_resize, operands, .. } => {
                Note::Concatenated { how, no_resize, operands }
            }
            Event::Compared { relation, left: Value::Str(left), right: Value::Str(right) } => {
                match relation {
                    Relation::Equal | Relation::NotEqual => {
                        Note::TestedEquality(Equality::of(&left.object, &right.object))
                    }
                    Relation::Order(_) => {
                        Note::Compared(Comparison::of(&left.object, &right.object))
                    }
                    _ => return,
                }
            }
            Event::Interned { result, outcome } => {
                let is_known = outcome.is_some() && !result.is_singleton();
                Note::Interned {
                    outcome,
                    is_immortal: is_known.then(|| result.get().is_immortal()),
                }
            }
            Event::Hashing(s) => match s.object.hash() {
                Some(-1) => Note::Hashed {
                    size: s.object.with_text(|text| text.bytes.len()),
                    is_bytes: s.object.is_bytes(),
                },
                Some(_) => Note::HashReused,
                None => Note::HashMayBeCached,
            },
            Event::PercentAsFString => Note::PercentAsFString,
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
        let outcome = match &note {
            Note::Concatenated { how, no_resize, .. } => {
                Some(NoteOutcome::Concatenated(discriminant(how), *no_resize))
            }
            Note::TestedEquality(equality) => Some(NoteOutcome::Equality(discriminant(equality))),
            Note::Compared(comparison) => Some(NoteOutcome::Comparison(discriminant(comparison))),
            _ => None,
        };
        let key = NoteKey { span, kind: discriminant(&note), outcome };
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

impl Note {
    /// The C function that does the work, if the work is modelled.
    pub fn function(&self) -> Option<CFunction> {
        Some(match self {
            Note::Built { construction, .. } => match construction {
                Construction::Unmodelled => return None,
                Construction::Character => CFunction::Char,
                Construction::Repeated => CFunction::Repeat,
                Construction::Sliced { has_step: false, .. } => CFunction::Substring,
                Construction::Sliced { has_step: true, .. } => CFunction::Subscript,
                Construction::Joined { .. } => CFunction::Join,
                Construction::Decoded(_) => CFunction::DecodeUtf8,
                Construction::Formatted(_) => CFunction::WriterInit,
            },
            Note::Concatenated { no_resize: Some(NoResize::Bytes), .. } => return None,
            Note::Concatenated { how: Appended::Copied(ResizeBlocker::NotAttempted), .. } => {
                CFunction::Concat
            }
            Note::Concatenated { .. } => CFunction::Append,
            Note::TestedEquality(Equality::SameObject) | Note::Compared(Comparison::SameObject) => {
                CFunction::RichCompare
            }
            Note::TestedEquality(_) => CFunction::Equal,
            Note::Compared(_) => CFunction::Compare,
            Note::Interned { .. } => CFunction::Intern,
            Note::Hashed { is_bytes: false, .. } => CFunction::Hash,
            _ => return None,
        })
    }

    /// The changes of the writer's buffer, if a writer built the result.
    pub fn buffer_changes(&self) -> &[BufferChange] {
        match self {
            Note::Built {
                construction: Construction::Decoded(changes) | Construction::Formatted(changes),
                ..
            } => changes,
            _ => &[],
        }
    }
}

impl StatementNotes {
    /// The C functions that the notes name, each once.
    pub fn functions(&self) -> Vec<CFunction> {
        let mut functions = Vec::new();
        for CountedNote { note, .. } in &self.notes {
            let of_the_writer = note.buffer_changes().iter().map(BufferChange::function);
            for function in note.function().into_iter().chain(of_the_writer) {
                if !functions.contains(&function) {
                    functions.push(function);
                }
            }
        }
        functions
    }
}

fn created(s: &Ref, construction: &Construction) -> Note {
    let length = s.length();
    let getsizeof = s.getsizeof();
    // A writer can allocate buffers, and then return a singleton.
    let has_buffers = matches!(
        construction,
        Construction::Decoded(changes) | Construction::Formatted(changes) if !changes.is_empty()
    );
    if s.is_singleton() && !has_buffers {
        Note::Singleton { is_bytes: s.is_bytes() }
    } else if s.is_bytes() {
        Note::BuiltBytes { length, getsizeof }
    } else {
        let start = s.with_text(|text| text.points().take(MAX_CHARACTERS).collect());
        let result = NewString { length, class: s.class(), getsizeof, start };
        Note::Built { result, construction: construction.clone() }
    }
}

fn constant(s: &Reference) -> Note {
    let allocation_site = s.allocation_site();
    let object = &s.object;
    if object.is_singleton() {
        Note::Singleton { is_bytes: object.is_bytes() }
    } else if object.is_bytes() {
        Note::BytesConstant
    } else {
        let is_interned = object.is_interned() && allocation_site.interned_by.is_none();
        Note::Constant {
            is_folded: matches!(s.alias_chain.kind, AliasKind::Constant { is_folded: true, .. }),
            is_merged: allocation_site.span != s.alias_chain.span,
            is_interned: is_interned || allocation_site.proxy_for.is_some(),
            is_immortal: is_interned && object.get().is_immortal(),
        }
    }
}
