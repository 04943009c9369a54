//! The variables that a snippet's source assigns, found without running it.

use indexmap::IndexSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};

use super::Snippet;
use super::limits::{MAX_NESTING, on_a_large_stack};

impl Snippet {
    /// The names that are assigned outside functions and classes, in the order of the source.
    /// A statement counts even if it would never run, or if the source has a syntax error.
    pub(crate) fn variables(&self) -> Vec<String> {
        let mut collector = TargetCollector::default();
        on_a_large_stack(|| {
            let parsed = parse_unchecked(&self.source.text, ParseOptions::from(Mode::Ipython));
            let module = parsed.try_into_module().expect("the mode parses a module");
            collector.visit_body(module.suite());
        });
        collector.names.into_iter().collect()
    }
}

#[derive(Default)]
struct TargetCollector {
    names: IndexSet<String>,
    depth: usize,
}

impl Visitor<'_> for TargetCollector {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if !matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_)) {
            visitor::walk_stmt(self, statement);
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Name(name) if name.ctx.is_store() && name.id != "_" => {
                self.names.insert(name.id.to_string());
            }
            Expr::Tuple(_) | Expr::List(_) | Expr::Starred(_) if self.depth < MAX_NESTING => {
                self.depth += 1;
                visitor::walk_expr(self, expression);
                self.depth -= 1;
            }
            _ => {}
        }
    }
}
