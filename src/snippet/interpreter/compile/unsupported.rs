//! Compiles unsupported code to an `Unmodelled` node. The run stops if it reaches that node.

use ruff_python_ast as ast;
use ruff_python_ast::visitor::{self, Visitor};

use super::Compiler;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result};
use crate::snippet::interpreter::syntax::{ExpressionKind, StatementKind};

impl Compiler<'_, '_> {
    pub(super) fn statement_or_unsupported(
        &mut self,
        statement: &ast::Stmt,
    ) -> Result<StatementKind> {
        let depth = self.scopes.len();
        self.statement(statement).or_else(|halt| {
            self.scopes.truncate(depth);
            self.record_unsupported(halt, |inside| visitor::walk_stmt(inside, statement))
                .map(StatementKind::Unmodelled)
        })
    }

    pub(super) fn expression_or_unsupported(
        &mut self,
        expression: &ast::Expr,
    ) -> Result<ExpressionKind> {
        let depth = self.scopes.len();
        self.expression_kind(expression).or_else(|halt| {
            self.scopes.truncate(depth);
            self.record_unsupported(halt, |inside| visitor::walk_expr(inside, expression))
                .map(ExpressionKind::Unmodelled)
        })
    }

    /// Records the unsupported feature, and searches the node's children for more.
    /// Any other kind of `Halt` is returned unchanged.
    fn record_unsupported(
        &mut self,
        halt: Halt,
        visit_children: impl FnOnce(&mut UnsupportedCodeVisitor),
    ) -> Result<String> {
        let Halt::Refused(refusal) = &halt else { return Err(halt) };
        let Refusal::Unmodelled(what) = &**refusal else { return Err(halt) };
        self.vm.unsupported.insert(what.clone());
        self.unreachable(|compiler| {
            visit_children(&mut UnsupportedCodeVisitor(compiler));
            Ok(())
        })?;
        Ok(what.clone())
    }
}

/// Compiles the children of an unsupported node only to find the features that they need. They are
/// compiled in the wrong scope, so errors are ignored.
struct UnsupportedCodeVisitor<'c, 'a, 'vm>(&'c mut Compiler<'a, 'vm>);

impl Visitor<'_> for UnsupportedCodeVisitor<'_, '_, '_> {
    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        self.0.block(std::slice::from_ref(statement)).ok();
    }

    fn visit_expr(&mut self, expression: &ast::Expr) {
        self.0.expression(expression).ok();
    }
}
