//! Interning, in an interpreter that has interned strings of its own before the snippet begins.

use hashbrown::{HashMap, HashSet};

use super::event::Event;
use super::halt::Result;
use super::library::mark_identity_unknown;
use super::limits::cost;
use super::value::{AliasKind, Reference, Value};
use super::vm::Vm;
use crate::cpython::layout::Field;
use crate::cpython::memory::{AllocatedBy, AllocationSite, Metadata, Ref, Unknown};
use crate::cpython::{Interned, Startup};
use crate::text::code_points;

/// What a run knows about shared objects, in addition to the intern table of the model.
#[derive(Default)]
pub struct InternState {
    /// The texts for which a proxy has been added to the intern table.
    stand_ins: HashSet<String>,
    /// Texts that the compiler may or may not have interned, such as literals in dead code.
    pub maybe_interned: HashSet<Vec<u32>>,
    /// The bytes constants that a free-threaded build shares, by their content.
    pub shared_bytes: HashMap<Vec<u32>, Ref>,
    /// The strings that existed before the snippet started, such as the result of `str(True)`.
    interpreter_texts: HashMap<String, Ref>,
}

impl Vm<'_> {
    /// `sys.intern(s)`.
    pub fn intern(&mut self, s: &Reference) -> Result<Value> {
        self.limits.spend(cost::NEW_OBJECT + s.length())?;
        let is_in_doubt = self.add_stand_in(&s.object);
        let mut interned = s.object.clone();
        let outcome = self.python.intern(&mut interned)?;
        if is_in_doubt && !s.object.get().meta.is_singleton {
            s.object.edit().forget_ownership();
        }
        self.report(Event::Interned((!is_in_doubt).then_some(outcome)));

        if !interned.is(&s.object) {
            let found = self.adopt(interned)?.object;
            return Ok(Value::Str(Reference::new(found, self.span, AliasKind::InternFound)));
        }
        if outcome != Interned::Already {
            let allocation_site =
                AllocationSite { interned_by: Some(self.span), ..s.allocation_site() };
            s.object.edit().meta.allocation_site = Some(allocation_site);
        }
        Ok(Value::Str(s.passed_through(self.span, AliasKind::InternKept)))
    }

    /// The parser interns every name in the code, so a literal with the same text is that object.
    pub fn intern_identifier(&mut self, name: &str) -> Result<()> {
        let text = code_points(name);
        if text.len() > 1 && !self.startup().may_have(name) {
            let mut s = self.python.str_from(&text)?;
            let allocation_site =
                AllocationSite { allocated_by: AllocatedBy::Identifier, ..self.new_provenance() };
            s.edit().meta.allocation_site = Some(allocation_site);
            self.python.intern_name(&mut s);
        }
        Ok(())
    }

    /// The interned string that the parser made of a name in the code, or that the interpreter has.
    pub fn name_as_str(&mut self, name: &str) -> Result<Value> {
        let mut s = self.python.str_from(&code_points(name))?;
        self.adopt(s.clone())?;
        self.add_stand_in(&s);
        self.python.intern_name(&mut s);
        Ok(Value::Str(self.adopt(s)?))
    }

    /// The value of `__name__`.
    pub fn main_name(&mut self) -> Result<Value> {
        const NAME: &str = "__main__";
        if self.snippet.is_at_prompt() {
            // An interactive shell may create its own main module.
            self.cached_by_the_interpreter(NAME)
        } else if self.rules().interns_main_name {
            self.name_as_str(NAME)
        } else {
            self.interpreter_string(NAME).map(Value::Str)
        }
    }

    /// A string that the interpreter caches, such as the result of `str(True)`. It is unknown whether
    /// an equal string is the same object.
    pub fn cached_by_the_interpreter(&mut self, text: &str) -> Result<Value> {
        let s = self.interpreter_string(text)?;
        mark_identity_unknown(&s.object);
        Ok(Value::Str(s))
    }

    /// The one object with this text that the interpreter created before the snippet started.
    fn interpreter_string(&mut self, text: &str) -> Result<Reference> {
        if !self.interning.interpreter_texts.contains_key(text) {
            let object = self.python.str_from(&code_points(text))?;
            let allocation_site =
                AllocationSite { allocated_by: AllocatedBy::Interpreter, ..self.new_provenance() };
            object.edit().meta.allocation_site = Some(allocation_site);
            object.edit().forget_ownership();
            object.edit().forget(Field::Hash, Unknown::History);
            self.interning.interpreter_texts.insert(text.into(), object);
        }
        Ok(Reference::new(
            self.interning.interpreter_texts[text].clone(),
            self.span,
            AliasKind::Made,
        ))
    }

    /// Call it before `s` is interned. If the interpreter may have this text in its table already,
    /// an object that stands for that one is put there, and the answer is true.
    pub fn add_stand_in(&mut self, s: &Ref) -> bool {
        let object = s.get();
        let word: String =
            object.points().map(|point| char::from_u32(point).unwrap_or(char::MAX)).collect();
        let may_be_there = if object.length() > 1
            && self.interning.maybe_interned.contains(&object.code_points())
        {
            true
        } else if object.length() != 1 {
            self.startup().may_have_or_make(&word)
        } else if !self.python.all_name_chars(&object) {
            false
        } else if object.meta.is_singleton {
            self.rules().singletons_have_twins()
        } else {
            !self.rules().singletons_are_interned
        };
        if !may_be_there || !self.interning.stand_ins.insert(word) {
            return false;
        }
        let own = object.meta.allocation_site.unwrap_or_default();
        let allocation_site =
            AllocationSite { address: self.new_address(), stands_in_for: Some(own.address), ..own };
        let mut stand_in = object.clone();
        stand_in.meta = Metadata { allocation_site: Some(allocation_site), ..Metadata::default() };
        let mut stand_in = Ref::new(stand_in);
        self.python.intern_in_place(&mut stand_in);
        stand_in.edit().forget_ownership();
        self.python.heap.kept.push(stand_in);
        true
    }

    fn startup(&self) -> Startup {
        Startup {
            is_free_threaded: self.rules().free_threaded,
            has_new_prompt: self.snippet.is_at_prompt()
                && self.rules().prompt_compiles_statements_apart,
        }
    }
}
