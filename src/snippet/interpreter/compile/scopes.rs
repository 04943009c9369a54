//! Name resolution. A name that a function binds anywhere is local in the whole function.

use std::rc::Rc;

use indexmap::IndexSet;
use ruff_python_ast as ast;
use ruff_python_ast::visitor::{self, Visitor};

use super::Compiler;
use crate::snippet::interpreter::halt::{Result, syntax_error};
use crate::snippet::interpreter::limits::MAX_NESTING;
use crate::snippet::interpreter::syntax::{ComprehensionKind, Local, Name, Scope, Slot, Variable};
use crate::snippet::interpreter::{interning, library};
use crate::text::quote;

/// A function or a comprehension that is being compiled.
pub struct OpenScope {
    scope: Scope,
    declared_global: IndexSet<Name>,
    /// The names that the code so far has used or bound.
    mentioned: IndexSet<Name>,
    /// CPython runs it in the enclosing frame, so that frame's variables need no closure cells.
    is_inlined: bool,
    /// The start of the qualified name of each function that is defined in it.
    name_prefix: String,
}

impl Compiler<'_, '_> {
    /// Gives the globals their slots in the order in which the code binds them.
    pub(super) fn declare_globals(&mut self, body: &[ast::Stmt]) {
        let mut bindings = Bindings::default();
        bindings.visit_body(body);
        for name in bindings.bound {
            self.vm.globals.entry(name).or_default().is_assigned = true;
        }
    }

    pub(super) fn open_function(
        &mut self,
        name: &str,
        parameters: &[Name],
        bodies: &[&[ast::Stmt]],
    ) -> Result<()> {
        let mut bindings = Bindings::default();
        for parameter in parameters {
            if !bindings.bound.insert(parameter.clone()) {
                let message = format!("duplicate argument '{parameter}' in function definition");
                return Err(syntax_error(message));
            }
        }
        for body in bodies {
            bindings.visit_body(body);
        }
        let qualified_name = self.qualified_name(name);
        let name_prefix = format!("{qualified_name}.<locals>.");
        self.open_scope(name, bindings, false, name_prefix);
        self.mentioned().extend(parameters.iter().cloned());
        Ok(())
    }

    /// `global` has to come before any other mention of a name in its scope.
    pub(super) fn check_global(&mut self, names: &[ast::Identifier]) -> Result<()> {
        match names.iter().find(|name| self.mentioned().contains(name.as_str())) {
            Some(name) => {
                Err(syntax_error(format!("name '{name}' is used before its global declaration")))
            }
            None => Ok(()),
        }
    }

    fn mentioned(&mut self) -> &mut IndexSet<Name> {
        match self.scopes.last_mut() {
            Some(open) => &mut open.mentioned,
            None => &mut self.mentioned_at_top_level,
        }
    }

    pub(super) fn open_comprehension(
        &mut self,
        kind: ComprehensionKind,
        loops: &[ast::Comprehension],
        is_inlined: bool,
    ) {
        let mut bindings = Bindings::default();
        for clause in loops {
            bindings.visit_expr(&clause.target);
        }
        let name = match kind {
            ComprehensionKind::List => "<listcomp>",
            ComprehensionKind::Set => "<setcomp>",
            ComprehensionKind::Dict => "<dictcomp>",
            ComprehensionKind::Generator => "<genexpr>",
        };
        let name_prefix =
            if is_inlined { self.qualified_name("") } else { self.qualified_name(name) + "." };
        self.open_scope(name, bindings, is_inlined, name_prefix);
    }

    /// The `__qualname__` of a function that is defined in the current scope.
    fn qualified_name(&self, name: &str) -> String {
        match self.scopes.last() {
            Some(outer) if !outer.declared_global.contains(name) => {
                format!("{}{name}", outer.name_prefix)
            }
            _ => name.into(),
        }
    }

    fn open_scope(
        &mut self,
        name: &str,
        bindings: Bindings,
        is_inlined: bool,
        name_prefix: String,
    ) {
        let Bindings { bound, declared_global, .. } = bindings;
        for name in &declared_global {
            self.vm.globals.entry(name.clone()).or_default().is_declared = true;
        }
        let locals = bound.into_iter().filter(|name| !declared_global.contains(name));
        let locals =
            locals.map(|name| Local { name, outer_slot: None, is_captured: false }).collect();
        let scope = Scope {
            span: self.vm.span,
            name: name.into(),
            qualified_name: self.qualified_name(name),
            locals,
            ..Scope::default()
        };
        let mentioned = IndexSet::new();
        self.scopes.push(OpenScope { scope, declared_global, mentioned, is_inlined, name_prefix });
    }

    pub(super) fn close_scope(&mut self) -> Rc<Scope> {
        Rc::new(self.scopes.pop().expect("a scope is open").scope)
    }

    pub(super) fn variable(&mut self, name: &str) -> Result<Variable> {
        let name = self.identifier(name)?;
        self.mentioned().insert(name.clone());
        let slot = match find_local(&mut self.scopes, &name, false) {
            Some(slot) => Slot::Local(slot),
            None if self.sees_globals => self.global_slot(name.clone()),
            // No identifier contains a dot, so this global is never bound.
            None => self.global_slot(format!("timeit.{name}").into()),
        };
        Ok(Variable { name, slot })
    }

    fn is_bound(&self, name: &str) -> bool {
        let mut locals = self.scopes.iter().flat_map(|open| &open.scope.locals);
        locals.any(|local| *local.name == *name)
            || self.vm.globals.get(name).is_some_and(|global| global.is_assigned)
    }

    /// Whether IPython defines this name, as it does `Out` and `_1`, and the snippet does not.
    pub(super) fn is_ipython_variable(&self, name: &str) -> bool {
        const NAMES: [&str; 12] = [
            "In",
            "Out",
            "__",
            "___",
            "_i",
            "_ii",
            "_iii",
            "_ih",
            "_oh",
            "_dh",
            "display",
            "get_ipython",
        ];
        let number = name.strip_prefix("_i").or(name.strip_prefix('_'));
        let is_numbered = number.is_some_and(|digits| digits.parse::<u32>().is_ok());
        self.vm.snippet.is_in_ipython()
            && (is_numbered || NAMES.contains(&name))
            && !self.is_bound(name)
    }

    /// Records `name` as unsupported if it refers to a built-in that is not modelled.
    pub(super) fn record_if_unsupported(&mut self, name: &str) {
        if !self.is_bound(name)
            && name != "__name__"
            && library::builtin(name).is_none()
            && library::is_unmodelled_builtin(name)
        {
            self.vm.unsupported.insert(quote(name));
        }
    }

    pub(super) fn global_slot(&mut self, name: Name) -> Slot {
        let entry = self.vm.globals.entry(name);
        let slot = entry.index();
        entry.or_default();
        Slot::Global(slot)
    }

    pub(super) fn identifier(&mut self, name: &str) -> Result<Name> {
        interning::intern_identifier(self.vm, name)?;
        Ok(name.into())
    }

    /// Whether this is a plain local variable of the function that is being compiled.
    pub(super) fn is_own_local(&self, name: &str) -> bool {
        let mut locals = self.scopes.last().into_iter().flat_map(|open| &open.scope.locals);
        locals.any(|local| *local.name == *name && local.outer_slot.is_none())
    }
}

/// The slot of `name` in the innermost scope. A variable of an outer scope is captured.
fn find_local(scopes: &mut [OpenScope], name: &Name, needs_cell: bool) -> Option<usize> {
    let (inner, outer) = scopes.split_last_mut()?;
    if inner.declared_global.contains(name) {
        return None;
    }
    let locals = &mut inner.scope.locals;
    let slot = locals.iter().position(|local| local.name == *name);
    if let Some(slot) = slot
        && locals[slot].outer_slot.is_none()
    {
        locals[slot].is_captured |= needs_cell;
        return Some(slot);
    }
    let outer_slot = find_local(outer, name, needs_cell || !inner.is_inlined)?;
    if slot.is_none() {
        locals.push(Local { name: name.clone(), outer_slot: Some(outer_slot), is_captured: true });
    }
    slot.or(Some(locals.len() - 1))
}

/// The names that some code binds in its own scope.
#[derive(Default)]
struct Bindings {
    bound: IndexSet<Name>,
    declared_global: IndexSet<Name>,
    depth: usize,
}

impl Bindings {
    fn bind(&mut self, name: &str) {
        self.bound.insert(name.into());
    }
}

impl Visitor<'_> for Bindings {
    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        match statement {
            ast::Stmt::FunctionDef(function) => self.bind(&function.name),
            ast::Stmt::ClassDef(class) => self.bind(&class.name),
            ast::Stmt::Global(global) => {
                self.declared_global.extend(global.names.iter().map(|name| name.as_str().into()));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    /// Only a target binds names, and only a tuple or a list has targets inside it.
    fn visit_expr(&mut self, expression: &ast::Expr) {
        match expression {
            ast::Expr::Name(name) if !name.ctx.is_load() => self.bind(&name.id),
            ast::Expr::Tuple(_) | ast::Expr::List(_) if self.depth < MAX_NESTING => {
                self.depth += 1;
                visitor::walk_expr(self, expression);
                self.depth -= 1;
            }
            _ => {}
        }
    }

    fn visit_alias(&mut self, alias: &ast::Alias) {
        self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
    }

    fn visit_except_handler(&mut self, handler: &ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.bind(name);
        }
        self.visit_body(&clause.body);
    }
}
