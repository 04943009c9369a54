//! Compiles `def` and `lambda`.

use std::rc::Rc;

use ruff_python_ast as ast;
use ruff_python_ast::visitor::{self, Visitor};

use super::Compiler;
use crate::snippet::interpreter::halt::{Result, unmodelled};
use crate::snippet::interpreter::limits::MAX_NESTING;
use crate::snippet::interpreter::syntax::*;

struct Signature {
    /// The names of the parameters. The name of `*args` is last.
    names: Vec<Name>,
    has_varargs: bool,
    defaults: Vec<Expression>,
}

impl Compiler<'_, '_> {
    pub(super) fn def(&mut self, function: &ast::StmtFunctionDef) -> Result<StatementKind> {
        if function.is_async {
            return Err(unmodelled("an async function"));
        } else if !function.decorator_list.is_empty() {
            return Err(unmodelled("a decorator"));
        } else if function.type_params.is_some() {
            return Err(unmodelled("a type parameter"));
        } else if YieldFinder::finds_yield(|visit| visit.visit_body(&function.body)) {
            return Err(unmodelled("a generator with yield"));
        }
        let variable = self.variable(&function.name)?;
        let signature = self.signature(&function.parameters)?;
        let mut annotations = Vec::new();
        let parameter_annotations =
            function.parameters.iter().filter_map(|parameter| parameter.annotation());
        for annotation in parameter_annotations.chain(function.returns.as_deref()) {
            annotations.extend(self.annotation(annotation)?);
        }
        self.record_docstring(&function.body);
        self.set_location(function);
        self.open_function(&function.name, &signature.names, &[&function.body])?;
        let code =
            self.function_code(&signature, |compiler| compiler.function_body(&function.body))?;
        Ok(StatementKind::Def { variable, code, defaults: signature.defaults, annotations })
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Result<ExpressionKind> {
        if YieldFinder::finds_yield(|visit| visit.visit_expr(&lambda.body)) {
            return Err(unmodelled("a generator with yield"));
        }
        let signature =
            self.signature(lambda.parameters.as_deref().unwrap_or(&ast::Parameters::default()))?;
        self.set_location(lambda);
        self.open_function("<lambda>", &signature.names, &[])?;
        let code = self.function_code(&signature, |compiler| {
            let value = compiler.expression(&lambda.body)?;
            Ok(vec![Statement { span: value.span, kind: StatementKind::Return(Some(value)) }])
        })?;
        Ok(ExpressionKind::Lambda { code, defaults: signature.defaults })
    }

    fn signature(&mut self, node: &ast::Parameters) -> Result<Signature> {
        let has_varargs = node.vararg.is_some();
        if node.len() != node.args.len() + usize::from(has_varargs) {
            return Err(unmodelled("**, / or a parameter after *"));
        }
        let mut signature = Signature { names: Vec::new(), has_varargs, defaults: Vec::new() };
        for parameter in node {
            signature.names.push(self.identifier(parameter.name())?);
            signature.defaults.extend(self.optional_expression(parameter.default())?);
        }
        Ok(signature)
    }

    /// Compiles the body of the function whose scope was just opened, and closes the scope.
    fn function_code(
        &mut self,
        signature: &Signature,
        body: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<Rc<FunctionCode>> {
        let was_echoing = self.echoes;
        let was_in_loop = self.is_in_loop;
        (self.echoes, self.is_in_loop) = (false, false);
        let body = body(self);
        (self.echoes, self.is_in_loop) = (was_echoing, was_in_loop);
        let scope = self.close_scope();
        let has_varargs = signature.has_varargs;
        let parameters = signature.names.len() - usize::from(has_varargs);
        Ok(Rc::new(FunctionCode { scope, parameters, has_varargs, body: body? }))
    }

    fn function_body(&mut self, nodes: &[ast::Stmt]) -> Result<Block> {
        let mut body = self.block(nodes)?;
        if let ast::Stmt::Expr(first) = &nodes[0]
            && first.value.is_string_literal_expr()
            && let StatementKind::Evaluate(Expression {
                kind: ExpressionKind::Constant(text), ..
            }) = &body[0].kind
        {
            body[0].kind = StatementKind::Docstring(text.clone());
        }
        Ok(body)
    }
}

/// Looks for a `yield`, which makes its whole function a generator.
#[derive(Default)]
struct YieldFinder {
    is_found: bool,
    depth: usize,
}

impl YieldFinder {
    fn finds_yield(visit: impl FnOnce(&mut YieldFinder)) -> bool {
        let mut finder = YieldFinder::default();
        visit(&mut finder);
        finder.is_found
    }
}

impl Visitor<'_> for YieldFinder {
    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        if !statement.is_function_def_stmt() {
            visitor::walk_stmt(self, statement);
        }
    }

    fn visit_expr(&mut self, expression: &ast::Expr) {
        self.is_found |= matches!(expression, ast::Expr::Yield(_) | ast::Expr::YieldFrom(_));
        if self.depth < MAX_NESTING && !expression.is_lambda_expr() {
            self.depth += 1;
            visitor::walk_expr(self, expression);
            self.depth -= 1;
        }
    }
}
