//! Checks whether a `while` loop can end in any way other than by an exception.

use indexmap::IndexSet;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Expr, StmtWhile};

use crate::snippet::interpreter::limits::MAX_NESTING;

/// Returns the names that the condition reads. Returns `None` if the body assigns one of them or
/// may exit the loop, or if the condition calls a function other than `len`.
pub fn unchanged_condition_names(code: &StmtWhile) -> Option<IndexSet<&str>> {
    let mut test = NameUses::default();
    let mut body = NameUses::default();
    test.visit_expr(&code.test);
    body.visit_body(&code.body);
    let cannot_exit =
        !test.has_call && !test.may_exit && !body.may_exit && test.read.is_disjoint(&body.assigned);
    cannot_exit.then_some(test.read)
}

#[derive(Default)]
struct NameUses<'a> {
    read: IndexSet<&'a str>,
    assigned: IndexSet<&'a str>,
    has_call: bool,
    may_exit: bool,
    depth: usize,
}

impl<'a> SourceOrderVisitor<'a> for NameUses<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        use AnyNodeRef::*;
        match node {
            ExprName(name) if name.ctx.is_load() => drop(self.read.insert(&name.id)),
            ExprName(name) => drop(self.assigned.insert(&name.id)),
            ExprCall(call) => {
                self.has_call |= !matches!(&*call.func, Expr::Name(it) if it.id == "len")
            }
            StmtBreak(_) | StmtReturn(_) | StmtRaise(_) | StmtAssert(_) | StmtImport(_)
            | StmtImportFrom(_) | StmtFunctionDef(_) => self.may_exit = true,
            _ => {}
        }
        self.depth += 1;
        self.may_exit |= self.depth > MAX_NESTING;
        if self.may_exit { TraversalSignal::Skip } else { TraversalSignal::Traverse }
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.depth -= 1;
    }
}
