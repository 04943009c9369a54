//! Finds the constant expressions that the compiler does not fold because the result is too long.

use hashbrown::HashSet;
use ruff_python_ast::{self as ast, AnyNodeRef, Expr};

use super::causes::IdentityCause;
use super::syntax::{each_node, span};
use crate::snippet::interpreter::event::{Event, Phase, State};
use crate::snippet::interpreter::syntax::Operator;
use crate::text::Span;

#[derive(Default)]
pub struct FoldingLimit {
    /// The binary operations that consist only of literals.
    constant_expressions: HashSet<Span>,
    /// Those of them that repeat a str or a bytes to a length above the limit.
    over_limit: HashSet<Span>,
}

impl FoldingLimit {
    pub fn on_event(&mut self, event: &Event, state: &State) {
        match *event {
            Event::Compiled(body) => each_node(body, |node| {
                if let AnyNodeRef::ExprBinOp(operation) = node
                    && is_constant_operation(operation)
                {
                    self.constant_expressions.insert(span(operation));
                }
            }),
            Event::Operating { operator: Operator::Multiply, left, right }
                if state.phase == Phase::Running
                    && self.constant_expressions.contains(&state.span) =>
            {
                if let Some(text) = left.as_reference().or(right.as_reference())
                    && let Some(times) = left.as_int().or(right.as_int())
                    && (text.length() as i64).saturating_mul(times)
                        > state.target.rules.max_folded_length as i64
                {
                    self.over_limit.insert(state.span);
                }
            }
            _ => {}
        }
    }

    /// Adds the limit to the causes, if nothing else prevented constant folding.
    pub fn extend_causes(&self, causes: &mut Vec<IdentityCause>) {
        let is_due_to_limit = |cause: &IdentityCause| match *cause {
            IdentityCause::BuiltAtRuntime(code) | IdentityCause::BuiltEachTime(code) => {
                self.constant_expressions.contains(&code)
                    && self.over_limit.iter().any(|repetition| code.contains(*repetition))
            }
            _ => false,
        };
        if causes.iter().all(is_due_to_limit) {
            causes.push(IdentityCause::OverFoldingLimit);
        }
    }
}

/// `%` is excluded, because the compiler never folds string formatting.
fn is_constant_operation(operation: &ast::ExprBinOp) -> bool {
    operation.op != ast::Operator::Mod
        && is_constant(&operation.left)
        && is_constant(&operation.right)
}

fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::BinOp(operation) => is_constant_operation(operation),
        Expr::UnaryOp(operation) => is_constant(&operation.operand),
        other => other.is_literal_expr(),
    }
}
