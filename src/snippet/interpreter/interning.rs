//! Interning. The interpreter has already interned some strings when the snippet starts.

use hashbrown::{HashMap, HashSet};

use super::event::Event;
use super::halt::Result;
use super::library::mark_identity_unknown;
use super::limits::cost;
use super::value::{AliasKind, Reference, Value};
use super::vm::Vm;
use crate::cpython::layout::Field;
use crate::cpython::memory::{AllocatedBy, AllocationSite, Metadata, PyObject, Ref, Unknown};
use crate::cpython::{Interned, Startup};
use crate::text::code_points;

/// What a run knows about shared objects, in addition to the intern table of the model.
#[derive(Default)]
pub struct InternState {
    /// The texts that have a proxy in the intern table. A proxy represents a string that the
    /// interpreter may have interned already.
    proxies: HashSet<String>,
    /// Texts that the compiler may or may not have interned, such as literals in dead code.
    pub maybe_interned: HashSet<Vec<u32>>,
    /// The bytes constants that a free-threaded build shares, by their content.
    pub shared_bytes: HashMap<Vec<u32>, Ref>,
    /// The strings that existed before the snippet started, such as the result of `str(True)`.
    interpreter_texts: HashMap<String, Ref>,
}

/// `sys.intern(s)`.
pub fn intern(vm: &mut Vm, s: &Reference) -> Result<Value> {
    vm.limits.spend(cost::NEW_OBJECT + s.length())?;
    let is_uncertain = add_proxy(vm, &s.object);
    let mut interned = s.object.clone();
    let outcome = vm.python.intern(&mut interned)?;
    if is_uncertain && !s.object.is_singleton() {
        s.object.edit().mark_ownership_unknown();
    }
    vm.emit(Event::Interned { result: &interned, outcome: (!is_uncertain).then_some(outcome) });

    if !interned.is(&s.object) {
        let found = vm.register_object(interned)?.object;
        return Ok(Value::Str(Reference::new(found, vm.span, AliasKind::InternFound)));
    }
    if outcome != Interned::Already {
        let allocation_site = AllocationSite { interned_by: Some(vm.span), ..s.allocation_site() };
        s.object.edit().meta.allocation_site = Some(allocation_site);
    }
    Ok(Value::Str(s.passed_through(vm.span, AliasKind::InternKept)))
}

/// The parser interns every name in the code, so a literal with the same text is that object.
pub fn intern_identifier(vm: &mut Vm, name: &str) -> Result<()> {
    let text = code_points(name);
    if text.len() > 1 && !startup(vm).may_have(name) {
        let mut s = vm.python.str_from(&text)?;
        let allocation_site =
            AllocationSite { allocated_by: AllocatedBy::Identifier, ..vm.new_allocation_site() };
        s.edit().meta.allocation_site = Some(allocation_site);
        vm.python.intern_name(&mut s);
    }
    Ok(())
}

/// The interned string for an identifier, which the parser or the interpreter has created.
pub fn name_as_str(vm: &mut Vm, name: &str) -> Result<Value> {
    let mut s = vm.python.str_from(&code_points(name))?;
    vm.register_object(s.clone())?;
    add_proxy(vm, &s);
    vm.python.intern_name(&mut s);
    Ok(Value::Str(vm.register_object(s)?))
}

/// The value of `__name__`.
pub fn main_name(vm: &mut Vm) -> Result<Value> {
    const NAME: &str = "__main__";
    if vm.snippet.is_at_prompt() {
        // An interactive shell may create its own main module.
        cached_by_the_interpreter(vm, NAME)
    } else if vm.rules().interns_main_name {
        name_as_str(vm, NAME)
    } else {
        interpreter_string(vm, NAME).map(Value::Str)
    }
}

/// A string that the interpreter caches, such as the result of `str(True)`. It is unknown whether
/// an equal string is the same object.
pub fn cached_by_the_interpreter(vm: &mut Vm, text: &str) -> Result<Value> {
    let s = interpreter_string(vm, text)?;
    mark_identity_unknown(&s.object);
    Ok(Value::Str(s))
}

/// The one object with this text that the interpreter created before the snippet started.
fn interpreter_string(vm: &mut Vm, text: &str) -> Result<Reference> {
    if !vm.interning.interpreter_texts.contains_key(text) {
        let object = vm.python.str_from(&code_points(text))?;
        let allocation_site =
            AllocationSite { allocated_by: AllocatedBy::Interpreter, ..vm.new_allocation_site() };
        object.edit().meta.allocation_site = Some(allocation_site);
        object.edit().mark_ownership_unknown();
        object.edit().mark_unknown(Field::Hash, Unknown::History);
        vm.interning.interpreter_texts.insert(text.into(), object);
    }
    Ok(Reference::new(vm.interning.interpreter_texts[text].clone(), vm.span, AliasKind::Created))
}

/// Call this before `s` is interned. If the interpreter may have interned the same text already,
/// and the text has no proxy yet, it adds one to the intern table and returns true.
pub fn add_proxy(vm: &mut Vm, s: &Ref) -> bool {
    let object = s.get();
    let text: String =
        object.points().map(|point| char::from_u32(point).unwrap_or(char::MAX)).collect();
    let may_be_interned =
        if object.length() > 1 && vm.interning.maybe_interned.contains(&object.code_points()) {
            true
        } else if object.length() != 1 {
            startup(vm).may_have_or_make(&text) || ipython_may_have_interned(vm, &object)
        } else if !vm.python.all_name_chars(&object) {
            false
        } else if object.meta.is_singleton {
            vm.rules().singletons_have_interned_duplicates()
        } else {
            !vm.rules().singletons_are_interned
        };
    if !may_be_interned || !vm.interning.proxies.insert(text) {
        return false;
    }
    let original_site = object.meta.allocation_site.unwrap_or_default();
    let allocation_site = AllocationSite {
        address: vm.new_address(),
        proxy_for: Some(original_site.address),
        ..original_site
    };
    let mut proxy = object.clone();
    proxy.meta = Metadata { allocation_site: Some(allocation_site), ..Metadata::default() };
    let mut proxy = Ref::new(proxy);
    vm.python.intern_in_place(&mut proxy);
    proxy.edit().mark_ownership_unknown();
    vm.python.heap.kept.push(proxy);
    true
}

/// IPython and its extensions load many modules, whose names and literals are not recorded.
fn ipython_may_have_interned(vm: &Vm, s: &PyObject) -> bool {
    vm.snippet.is_in_ipython()
        && s.length() > 1
        && (vm.rules().free_threaded || vm.python.all_name_chars(s))
}

fn startup(vm: &Vm) -> Startup {
    Startup {
        is_free_threaded: vm.rules().free_threaded,
        has_new_prompt: vm.snippet.is_at_prompt() && vm.rules().has_new_prompt,
    }
}
