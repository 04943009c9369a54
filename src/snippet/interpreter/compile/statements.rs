//! Converts statements from Ruff's tree to the typed tree.

use std::cell::Cell;

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Compiler;
use super::expressions::binary_operator;
use crate::snippet::interpreter::halt::{Result, syntax_error, unmodelled};
use crate::snippet::interpreter::library::Module;
use crate::snippet::interpreter::syntax::*;
use crate::snippet::interpreter::value::Value;

impl Compiler<'_, '_> {
    pub(super) fn block(&mut self, nodes: &[ast::Stmt]) -> Result<Block> {
        let mut block = Vec::new();
        let mut follows_jump = false;
        for (position, statement) in nodes.iter().enumerate() {
            let span = self.set_location(statement);
            let next = nodes.get(position + 1);
            let lower =
                |compiler: &mut Self| compiler.nested(|it| it.statement_or_unsupported(statement));
            let mut kind = self.unreachable_if(follows_jump, lower)?;
            follows_jump |= matches!(
                kind,
                StatementKind::Return(_)
                    | StatementKind::Raise { .. }
                    | StatementKind::Break
                    | StatementKind::Continue
            );
            if let (StatementKind::AssignSum(sum), Some(next)) = (&mut kind, next) {
                sum.store_is_fused = self.fuses_store_with_next(statement, next);
            }
            block.push(Statement { span, kind });
        }
        Ok(block)
    }

    pub(super) fn statement(&mut self, statement: &ast::Stmt) -> Result<StatementKind> {
        use ast::Stmt;
        Ok(match statement {
            Stmt::Expr(node) if node.value.is_ellipsis_literal_expr() && !self.echoes => {
                StatementKind::Pass
            }
            Stmt::Expr(node) if self.echoes && !self.discards_result(&node.value) => {
                StatementKind::Echo(self.expression(&node.value)?)
            }
            Stmt::Expr(node) => StatementKind::Evaluate(self.expression(&node.value)?),
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value)?,
            Stmt::AnnAssign(assign) => self.annotated_assignment(assign)?,
            Stmt::AugAssign(assign) => self.augmented_assignment(assign)?,
            Stmt::Delete(delete) => StatementKind::Delete(self.assign_targets(&delete.targets)?),
            Stmt::If(node) => self.if_statement(node)?,
            Stmt::While(it) => {
                let test = self.expression(&it.test)?;
                let truth = test.constant_truth();
                StatementKind::While {
                    condition_variables: super::loop_exits::unchanged_condition_names(it)
                        .map(|names| names.iter().map(|name| self.variable(name)).collect())
                        .transpose()?,
                    test,
                    body: self.unreachable_if(truth == Some(false), |compiler| {
                        compiler.loop_body(&it.body)
                    })?,
                    otherwise: self.unreachable_if(truth == Some(true), |compiler| {
                        compiler.block(&it.orelse)
                    })?,
                }
            }
            Stmt::For(it) if it.is_async => return Err(unmodelled("async for")),
            Stmt::For(it) => StatementKind::For {
                iterable: self.expression(&it.iter)?,
                target: self.assign_target(&it.target)?,
                body: self.loop_body(&it.body)?,
                otherwise: self.block(&it.orelse)?,
            },
            Stmt::Try(node) => self.try_statement(node)?,
            Stmt::Assert(assert) => StatementKind::Assert {
                test: self.expression(&assert.test)?,
                message: self.optional_expression(assert.msg.as_deref())?,
            },
            Stmt::FunctionDef(function) => self.def(function)?,
            Stmt::Return(_) if self.scopes.is_empty() => {
                return Err(syntax_error("'return' outside function"));
            }
            Stmt::Return(it) => {
                StatementKind::Return(self.optional_expression(it.value.as_deref())?)
            }
            Stmt::Break(_) if self.is_in_loop => StatementKind::Break,
            Stmt::Break(_) => return Err(syntax_error("'break' outside loop")),
            Stmt::Continue(_) if self.is_in_loop => StatementKind::Continue,
            Stmt::Continue(_) => return Err(syntax_error("'continue' not properly in loop")),
            Stmt::Pass(_) => StatementKind::Pass,
            Stmt::Global(global) => {
                self.check_global(&global.names)?;
                StatementKind::Declaration
            }
            Stmt::Import(import) => self.import(None, &import.names)?,
            Stmt::ImportFrom(import) => match &import.module {
                Some(module) if import.level == 0 => self.import(Some(module), &import.names)?,
                _ => return Err(unmodelled("a relative import")),
            },
            Stmt::IpyEscapeCommand(command) => self.magic_command(command)?,
            Stmt::ClassDef(_) => return Err(unmodelled("a class")),
            Stmt::With(_) => return Err(unmodelled("a with statement")),
            Stmt::Match(_) => return Err(unmodelled("a match statement")),
            Stmt::Raise(it) => StatementKind::Raise {
                exception: self.optional_expression(it.exc.as_deref())?,
                cause: self.optional_expression(it.cause.as_deref())?,
            },
            Stmt::Nonlocal(_) if self.scopes.len() < 2 => {
                return Err(syntax_error("nonlocal is allowed only in a nested function"));
            }
            Stmt::Nonlocal(_) => return Err(unmodelled("nonlocal")),
            Stmt::TypeAlias(_) => return Err(unmodelled("a type statement")),
        })
    }

    /// Outside the prompt, a call in a loop runs for its effect, so its result is not shown.
    fn discards_result(&self, expression: &ast::Expr) -> bool {
        expression.is_call_expr() && self.is_in_loop && !self.vm.snippet.is_at_prompt()
    }

    fn assignment(&mut self, targets: &[ast::Expr], value: &ast::Expr) -> Result<StatementKind> {
        let value = self.expression(value)?;
        let targets = self.assign_targets(targets)?;
        Ok(match (&targets[..], value.kind) {
            (
                [AssignTarget::Variable(variable)],
                ExpressionKind::Binary { operator: Operator::Add, left, right },
            ) => assign_sum(value.span, variable.clone(), *left, *right, false),
            (_, kind) => {
                StatementKind::Assign { targets, value: Expression { span: value.span, kind } }
            }
        })
    }

    /// The annotation of a local variable is never evaluated.
    fn annotated_assignment(&mut self, assign: &ast::StmtAnnAssign) -> Result<StatementKind> {
        if !assign.simple {
            return Err(unmodelled("an annotation of an attribute or an item"));
        }
        let assignment = match &assign.value {
            Some(value) => self.assignment(std::slice::from_ref(&assign.target), value)?,
            None => StatementKind::Declaration,
        };
        if self.scopes.is_empty()
            && let Some(annotation) = self.annotation(&assign.annotation)?
        {
            return Ok(StatementKind::Annotated { assignment: Box::new(assignment), annotation });
        }
        Ok(assignment)
    }

    fn augmented_assignment(&mut self, assign: &ast::StmtAugAssign) -> Result<StatementKind> {
        let span = self.set_location(assign);
        let operator = binary_operator(assign.op)?;
        let target = self.assign_target(&assign.target)?;
        let value = self.expression(&assign.value)?;
        Ok(match target {
            AssignTarget::Variable(variable) if operator == Operator::Add => {
                assign_sum(span, variable, self.expression(&assign.target)?, value, true)
            }
            target => StatementKind::AugmentedAssign { target, operator, value },
        })
    }

    fn assign_targets(&mut self, targets: &[ast::Expr]) -> Result<Vec<AssignTarget>> {
        targets.iter().map(|target| self.assign_target(target)).collect()
    }

    pub(super) fn assign_target(&mut self, target: &ast::Expr) -> Result<AssignTarget> {
        self.set_location(target);
        Ok(match target {
            ast::Expr::Name(name) if name.id == "__debug__" => {
                return Err(syntax_error("cannot assign to __debug__"));
            }
            ast::Expr::Name(name) => AssignTarget::Variable(self.variable(&name.id)?),
            ast::Expr::Subscript(item) => AssignTarget::Item {
                container: self.boxed(&item.value)?,
                subscript: self.subscript(&item.slice)?,
            },
            ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::List(ast::ExprList { elts, .. }) => {
                match elts.iter().filter(|part| part.is_starred_expr()).count() {
                    0 => {
                        AssignTarget::Unpack(self.nested(|compiler| compiler.assign_targets(elts))?)
                    }
                    1 => return Err(unmodelled("unpacking with *")),
                    _ => return Err(syntax_error("multiple starred expressions in assignment")),
                }
            }
            ast::Expr::Starred(_) => {
                return Err(syntax_error("starred assignment target must be in a list or tuple"));
            }
            _ => return Err(unmodelled("assignment to an attribute")),
        })
    }

    fn if_statement(&mut self, node: &ast::StmtIf) -> Result<StatementKind> {
        let mut branches = vec![self.branch(&node.test, &node.body)?];
        let mut otherwise = Vec::new();
        for clause in &node.elif_else_clauses {
            let is_decided = branches.iter().any(|it| it.test.constant_truth() == Some(true));
            match &clause.test {
                Some(test) => branches
                    .push(self.unreachable_if(is_decided, |it| it.branch(test, &clause.body))?),
                None => otherwise = self.unreachable_if(is_decided, |it| it.block(&clause.body))?,
            }
        }
        Ok(StatementKind::If { branches, otherwise })
    }

    fn branch(&mut self, test: &ast::Expr, body: &[ast::Stmt]) -> Result<Branch> {
        let test = self.expression(test)?;
        let is_never_taken = test.constant_truth() == Some(false);
        Ok(Branch { test, body: self.unreachable_if(is_never_taken, |it| it.block(body))? })
    }

    fn loop_body(&mut self, body: &[ast::Stmt]) -> Result<Block> {
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        let block = self.block(body);
        self.is_in_loop = was_in_loop;
        block
    }

    fn try_statement(&mut self, node: &ast::StmtTry) -> Result<StatementKind> {
        if node.is_star {
            return Err(unmodelled("except*"));
        }
        let body = self.block(&node.body)?;
        let mut handlers = Vec::new();
        for ast::ExceptHandler::ExceptHandler(clause) in &node.handlers {
            if clause.type_.is_none() && handlers.len() + 1 < node.handlers.len() {
                self.set_location(clause);
                return Err(self.imprecise_error("default 'except:' must be last"));
            }
            handlers.push(ExceptClause {
                span: self.set_location(clause),
                classes: self.optional_expression(clause.type_.as_deref())?,
                variable: clause.name.as_ref().map(|name| self.variable(name)).transpose()?,
                body: self.block(&clause.body)?,
            });
        }
        let otherwise = self.block(&node.orelse)?;
        let finally = self.block(&node.finalbody)?;
        Ok(StatementKind::Try(Box::new(Try { body, handlers, otherwise, finally })))
    }

    /// An import is compiled as an assignment of modules, or of their attributes.
    fn import(
        &mut self,
        from: Option<&ast::Identifier>,
        aliases: &[ast::Alias],
    ) -> Result<StatementKind> {
        // The run stops at the first unsupported module, but the message names them all.
        let modules = aliases.iter().filter(|_| from.is_none());
        let unsupported = modules.filter(|alias| Module::named(&alias.name).is_err());
        self.vm.unsupported.extend(unsupported.map(|alias| format!("the module {}", alias.name)));
        let span = self.vm.span;
        let mut targets = Vec::new();
        let mut values = Vec::new();
        for alias in aliases {
            if alias.name.as_str() == "*" && !self.scopes.is_empty() {
                return Err(self.imprecise_error("import * only allowed at module level"));
            } else if alias.name.as_str() == "*" {
                return Err(unmodelled("import *"));
            }
            let name = self.identifier(&alias.name)?;
            let kind = match from.map(ast::Identifier::as_str) {
                None => self.constant(Value::Module(Module::named(&name)?)),
                Some("__main__") => ExpressionKind::Variable(Variable {
                    slot: self.global_slot(name.clone()),
                    name,
                }),
                Some(module) => {
                    let module = Expression {
                        span,
                        kind: self.constant(Value::Module(Module::named(module)?)),
                    };
                    ExpressionKind::Attribute { object: Box::new(module), name, location: span }
                }
            };
            values.push(Expression { span, kind });
            targets.push(AssignTarget::Variable(
                self.variable(alias.asname.as_ref().unwrap_or(&alias.name))?,
            ));
        }
        let value = Expression { span, kind: ExpressionKind::Tuple(values) };
        Ok(StatementKind::Assign { targets: vec![AssignTarget::Unpack(targets)], value })
    }

    fn magic_command(&mut self, command: &ast::StmtIpyEscapeCommand) -> Result<StatementKind> {
        let timed = command.value.strip_prefix("timeit ");
        let (ast::IpyEscapeKind::Magic, Some(mut code)) = (command.kind, timed) else {
            return Err(unmodelled("IPython commands other than %timeit"));
        };
        // `-n 100` and `-r3` set the number of runs, which does not affect the cost of one run.
        while let Some(rest) =
            code.trim_start().strip_prefix("-n").or(code.trim_start().strip_prefix("-r"))
            && rest.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            code = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        }
        Ok(StatementKind::Timeit(Box::new(super::timed(self.vm, "", code.trim_start(), true)?)))
    }

    /// Whether the last store of `statement` and the first load of `next` become one instruction.
    fn fuses_store_with_next(&self, statement: &ast::Stmt, next: &ast::Stmt) -> bool {
        let both = &self.source[statement.start().to_usize()..next.start().to_usize()];
        let first = match next {
            ast::Stmt::Assign(it) => &it.value,
            ast::Stmt::AugAssign(it) => &it.target,
            ast::Stmt::Expr(it) => &it.value,
            ast::Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => value,
            _ => return false,
        };
        self.vm.rules().fuses_store_and_load
            && !both.contains('\n')
            && first_name_loaded(first).is_some_and(|name| self.is_own_local(name))
    }
}

fn assign_sum(
    span: crate::text::Span,
    variable: Variable,
    left: Expression,
    right: Expression,
    is_augmented: bool,
) -> StatementKind {
    let store_is_fused = false;
    let has_run = Cell::new(false);
    let sum = AssignSum { span, variable, left, right, is_augmented, store_is_fused, has_run };
    StatementKind::AssignSum(Box::new(sum))
}

/// The variable that an expression reads before it does anything else.
fn first_name_loaded(mut expression: &ast::Expr) -> Option<&str> {
    loop {
        expression = match expression {
            ast::Expr::Name(name) => return Some(&name.id),
            ast::Expr::BinOp(it) => &it.left,
            ast::Expr::Compare(it) => &it.left,
            ast::Expr::UnaryOp(it) => &it.operand,
            ast::Expr::BoolOp(it) => it.values.first()?,
            ast::Expr::If(it) => &it.test,
            ast::Expr::Call(it) => &it.func,
            ast::Expr::Attribute(it) => &it.value,
            ast::Expr::Subscript(it) => &it.value,
            ast::Expr::Tuple(it) => it.elts.first()?,
            ast::Expr::List(it) => it.elts.first()?,
            _ => return None,
        };
    }
}
