//! The storage of variables: the globals, and a frame for each call or comprehension.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;

use super::event::{Event, Variables};
use super::halt::{Halt, Result, raise, unmodelled, with_suggestion};
use super::syntax::{Name, Scope, Slot, Variable};
use super::value::Value;
use super::vm::Vm;
use super::{interning, library};
use crate::Exception;
use crate::cpython::memory::Address;
use crate::text::quote;

/// One local variable, which an inner function may share. It is empty while it is unbound.
pub type Cell = Rc<RefCell<Option<Value>>>;

/// Indexed by slot, in the order in which the code first binds or mentions each name.
pub type Globals = IndexMap<Name, Global>;

#[derive(Default)]
pub struct Global {
    pub value: Option<Value>,
    /// Some statement at the top level gives it a value.
    pub is_assigned: bool,
    /// Some function has a `global` statement for it.
    pub is_declared: bool,
}

#[derive(Clone)]
pub struct Frame {
    pub scope: Rc<Scope>,
    pub cells: Vec<Cell>,
    /// It belongs to a call, and not to a comprehension, to `timeit` or to the snippet itself.
    pub is_call: bool,
}

/// For each local of a scope, the cell that it shares with the enclosing scope, if any.
pub type Closure = Vec<Option<Cell>>;

impl Frame {
    pub fn new(scope: &Rc<Scope>, closure: &[Option<Cell>], is_call: bool) -> Frame {
        let cells = closure.iter().map(|shared| shared.clone().unwrap_or_default()).collect();
        Frame { scope: scope.clone(), cells, is_call }
    }

    /// The variables of this frame, without those that it captures.
    pub fn variables(&self) -> impl Iterator<Item = (&Name, &Cell)> {
        let locals = self.scope.locals.iter().zip(&self.cells);
        locals
            .filter(|(local, _)| local.outer_slot.is_none())
            .map(|(local, cell)| (&local.name, cell))
    }

    pub fn bound_variables(&self) -> Variables {
        let variables = self.variables();
        variables
            .filter_map(|(name, cell)| Some((name.to_string(), cell.borrow().clone()?)))
            .collect()
    }
}

impl Vm<'_> {
    /// The cells that `scope` captures from the running frame.
    pub fn capture(&self, scope: &Scope) -> Closure {
        let shared = |slot: usize| self.frame().cells[slot].clone();
        scope.locals.iter().map(|local| local.outer_slot.map(shared)).collect()
    }

    pub fn frame(&self) -> &Frame {
        self.frames.last().expect("only code in a frame has local variables")
    }

    /// The value of the variable, without a fallback to the built-in names.
    pub fn peek(&self, variable: &Variable) -> Option<Value> {
        match variable.slot {
            Slot::Local(slot) => self.frame().cells[slot].borrow().clone(),
            Slot::Global(slot) => self.globals[slot].value.clone(),
        }
    }

    pub fn load(&mut self, variable: &Variable) -> Result<Value> {
        if let Some(value) = self.peek(variable) {
            return Ok(value);
        }
        let name = &*variable.name;
        if let Slot::Global(_) = variable.slot {
            if let Some(echoed) = &self.output.last_echo
                && name == "_"
                && self.snippet.is_at_prompt()
            {
                return Ok(echoed.clone());
            }
            if name == "__name__" {
                return interning::main_name(self);
            }
            if let Some(builtin) = library::builtin(name) {
                return Ok(builtin);
            }
            if library::is_unmodelled_builtin(name) {
                return Err(unmodelled(quote(name)));
            }
        }
        Err(self.unbound(variable))
    }

    pub fn store(&mut self, variable: &Variable, value: Value) {
        // The log of allocator calls leaves out the freeing of a name's old value.
        if let Value::Str(s) = &value {
            s.object.log_free_in(None);
        }
        self.replace(variable, Some(value));
        if self.snippet.explains {
            self.emit(Event::Bound(variable));
        }
    }

    /// Returns the previous value.
    pub fn replace(&mut self, variable: &Variable, value: Option<Value>) -> Option<Value> {
        match variable.slot {
            Slot::Local(slot) => self.frame().cells[slot].replace(value),
            Slot::Global(slot) => {
                self.timeit.note_change(Address::default());
                std::mem::replace(&mut self.globals[slot].value, value)
            }
        }
    }

    pub fn unbound(&self, variable: &Variable) -> Halt {
        let name = &variable.name;
        let Slot::Local(slot) = variable.slot else {
            let exception = Exception::new("NameError", format!("name '{name}' is not defined"));
            let locals = self.frames.last().into_iter().flat_map(|frame| &frame.scope.locals);
            let globals = self.globals.iter().filter(|(_, global)| global.value.is_some());
            let names = locals.map(|local| &*local.name).chain(globals.map(|(name, _)| &**name));
            let builtins: Vec<&str> = library::builtin_names().collect();
            return with_suggestion(exception, name, names.chain(builtins));
        };
        if self.frame().scope.locals[slot].outer_slot.is_some() {
            return unmodelled(format!(
                "reading {} before the enclosing function assigns it",
                quote(name)
            ));
        }
        let message = if self.rules().errors_name_more {
            format!("cannot access local variable '{name}' where it is not associated with a value")
        } else {
            format!("local variable '{name}' referenced before assignment")
        };
        raise("UnboundLocalError", message)
    }
}
