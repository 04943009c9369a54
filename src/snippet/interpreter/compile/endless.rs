//! Whether a `while` loop's own code can end it.

use indexmap::IndexSet;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Expr, StmtWhile};

use crate::snippet::interpreter::limits::MAX_NESTING;

/// The names that its test reads. None if its body assigns one of them or has a way out, or if the
/// test calls anything but `len`.
pub fn watched(code: &StmtWhile) -> Option<IndexSet<&str>> {
    let mut test = Mentions::default();
    let mut body = Mentions::default();
    test.visit_expr(&code.test);
    body.visit_body(&code.body);
    let is_stuck = !test.has_call
        && !test.may_leave
        && !body.may_leave
        && test.read.is_disjoint(&body.assigned);
    is_stuck.then_some(test.read)
}

#[derive(Default)]
struct Mentions<'a> {
    read: IndexSet<&'a str>,
    assigned: IndexSet<&'a str>,
    has_call: bool,
    may_leave: bool,
    depth: usize,
}

impl<'a> SourceOrderVisitor<'a> for Mentions<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        use AnyNodeRef::*;
        match node {
            ExprName(name) if name.ctx.is_load() => drop(self.read.insert(&name.id)),
            ExprName(name) => drop(self.assigned.insert(&name.id)),
            ExprCall(call) => {
                self.has_call |= !matches!(&*call.func, Expr::Name(it) if it.id == "len")
            }
            StmtBreak(_) | StmtReturn(_) | StmtRaise(_) | StmtAssert(_) | StmtImport(_)
            | StmtImportFrom(_) | StmtFunctionDef(_) => self.may_leave = true,
            _ => {}
        }
        self.depth += 1;
        self.may_leave |= self.depth > MAX_NESTING;
        if self.may_leave { TraversalSignal::Skip } else { TraversalSignal::Traverse }
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.depth -= 1;
    }
}
