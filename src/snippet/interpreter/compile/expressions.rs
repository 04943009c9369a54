//! Converts expressions from Ruff's tree to the typed tree.

use std::rc::Rc;

use ruff_python_ast as ast;

use super::Compiler;
use crate::snippet::interpreter::halt::{Result, syntax_error, unmodelled};
use crate::snippet::interpreter::library::is_plain_percent_template;
use crate::snippet::interpreter::syntax::*;
use crate::snippet::interpreter::value::Value;

impl Compiler<'_, '_> {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Result<Expression> {
        let span = self.set_location(expression);
        let kind = self.nested(|compiler| compiler.expression_or_unsupported(expression))?;
        self.fold(Expression { span, kind })
    }

    pub(super) fn boxed(&mut self, expression: &ast::Expr) -> Result<Box<Expression>> {
        self.expression(expression).map(Box::new)
    }

    pub(super) fn optional_expression(
        &mut self,
        expression: Option<&ast::Expr>,
    ) -> Result<Option<Expression>> {
        expression.map(|expression| self.expression(expression)).transpose()
    }

    fn expression_list(&mut self, expressions: &[ast::Expr]) -> Result<Vec<Expression>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn expression_kind(&mut self, expression: &ast::Expr) -> Result<ExpressionKind> {
        use ast::Expr;
        Ok(match expression {
            Expr::NoneLiteral(_) => self.constant(Value::None),
            Expr::BooleanLiteral(truth) => self.constant(Value::Bool(truth.value)),
            Expr::NumberLiteral(number) => self.constant(number_value(&number.value)?),
            Expr::StringLiteral(literal) => self.str_literal(literal)?,
            Expr::BytesLiteral(literal) => self.bytes_literal(literal)?,
            Expr::FString(fstring) => self.fstring(fstring)?,
            Expr::Name(name) if self.is_ipython_variable(&name.id) => {
                return Err(unmodelled(format!("IPython's variable {}", name.id)));
            }
            Expr::Name(name) => {
                self.record_if_unsupported(&name.id);
                ExpressionKind::Variable(self.variable(&name.id)?)
            }
            Expr::UnaryOp(unary) => ExpressionKind::Unary {
                operator: unary_operator(unary.op),
                operand: self.boxed(&unary.operand)?,
            },
            Expr::BinOp(binary) => self.binary(binary)?,
            Expr::BoolOp(chain) => match chain.op {
                ast::BoolOp::And => {
                    ExpressionKind::And(self.short_circuit_operands(false, &chain.values)?)
                }
                ast::BoolOp::Or => {
                    ExpressionKind::Or(self.short_circuit_operands(true, &chain.values)?)
                }
            },
            Expr::Compare(chain) => self.comparison(chain)?,
            Expr::If(conditional) => {
                let test = self.boxed(&conditional.test)?;
                let truth = test.constant_truth();
                ExpressionKind::Conditional {
                    test,
                    then: self
                        .unreachable_if(truth == Some(false), |it| it.boxed(&conditional.body))?,
                    otherwise: self
                        .unreachable_if(truth == Some(true), |it| it.boxed(&conditional.orelse))?,
                }
            }
            Expr::Call(call) => self.call(call)?,
            Expr::Attribute(attribute) => self.attribute(attribute)?,
            Expr::Subscript(item) => ExpressionKind::Subscript {
                container: self.boxed(&item.value)?,
                subscript: self.subscript(&item.slice)?,
            },
            Expr::List(list) => ExpressionKind::List(self.expression_list(&list.elts)?),
            Expr::Tuple(tuple) => ExpressionKind::Tuple(self.expression_list(&tuple.elts)?),
            Expr::Set(set) => ExpressionKind::Set(self.expression_list(&set.elts)?),
            Expr::Dict(dict) => self.dict(dict)?,
            Expr::ListComp(it) => {
                self.comprehension(ComprehensionKind::List, &it.generators, None, &it.elt)?
            }
            Expr::SetComp(it) => {
                self.comprehension(ComprehensionKind::Set, &it.generators, None, &it.elt)?
            }
            Expr::Generator(it) => {
                self.comprehension(ComprehensionKind::Generator, &it.generators, None, &it.elt)?
            }
            Expr::DictComp(it) => {
                let key = it.key.as_deref().ok_or_else(|| unmodelled("unpacking with **"))?;
                self.comprehension(ComprehensionKind::Dict, &it.generators, Some(key), &it.value)?
            }
            Expr::Lambda(lambda) => self.lambda(lambda)?,
            Expr::Named(_) => return Err(unmodelled("an assignment with :=")),
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                if self.scopes.is_empty() {
                    return Err(syntax_error("'yield' outside function"));
                }
                return Err(unmodelled("a generator with yield"));
            }
            // An async function is refused before its body is read.
            Expr::Await(_) => return Err(syntax_error("'await' outside async function")),
            Expr::TString(_) => return Err(unmodelled("a template string")),
            Expr::Starred(_) => return Err(unmodelled("unpacking with *")),
            Expr::EllipsisLiteral(_) => return Err(unmodelled("the value ...")),
            Expr::Slice(_) => return Err(unmodelled("a slice inside a tuple")),
            Expr::IpyEscapeCommand(_) => return Err(unmodelled("this IPython command")),
        })
    }

    /// Compiles the operands of `and` or `or`. Those after a constant with this truth value are
    /// unreachable.
    fn short_circuit_operands(
        &mut self,
        truth: bool,
        nodes: &[ast::Expr],
    ) -> Result<Vec<Expression>> {
        let mut operands = Vec::new();
        let mut is_decided = false;
        for operand in nodes {
            let operand =
                self.unreachable_if(is_decided, |compiler| compiler.expression(operand))?;
            is_decided |= operand.constant_truth() == Some(truth);
            operands.push(operand);
        }
        Ok(operands)
    }

    fn call(&mut self, call: &ast::ExprCall) -> Result<ExpressionKind> {
        let span = self.vm.span;
        let function = self.boxed(&call.func)?;
        let arguments = self.arguments(&call.arguments)?;
        let is_method_call = call.func.is_attribute_expr()
            && self.vm.rules().locates_attribute_names
            && !call.arguments.args.iter().any(ast::Expr::is_starred_expr);
        let location = if is_method_call { function.location() } else { span };
        Ok(ExpressionKind::Call { function, arguments, location })
    }

    fn attribute(&mut self, attribute: &ast::ExprAttribute) -> Result<ExpressionKind> {
        let span = self.vm.span;
        let object = self.boxed(&attribute.value)?;
        let name = self.identifier(&attribute.attr)?;
        let location = if self.vm.rules().locates_attribute_names {
            self.set_location(&attribute.attr)
        } else {
            span
        };
        Ok(ExpressionKind::Attribute { object, name, location })
    }

    fn binary(&mut self, binary: &ast::ExprBinOp) -> Result<ExpressionKind> {
        let operator = binary_operator(binary.op)?;
        let (left, right) = (self.boxed(&binary.left)?, self.boxed(&binary.right)?);
        if operator == Operator::Modulo
            && self.vm.rules().compiles_percent_as_fstring
            && let (Some(Value::Str(template)), ExpressionKind::Tuple(items)) =
                (left.constant(), &right.kind)
            && is_plain_percent_template(&template.object.code_points(), items.len())
        {
            self.mark_template_parts_maybe_interned(&template);
            return Ok(ExpressionKind::CompiledPercent { template: left, values: right });
        }
        Ok(ExpressionKind::Binary { operator, left, right })
    }

    fn comparison(&mut self, chain: &ast::ExprCompare) -> Result<ExpressionKind> {
        let first = self.boxed(&chain.left)?;
        let mut rest = Vec::new();
        for (operator, right) in chain.ops.iter().zip(&chain.comparators) {
            rest.push(Comparison { relation: relation(*operator), right: self.expression(right)? });
        }
        Ok(ExpressionKind::Compare { first, rest })
    }

    fn arguments(&mut self, node: &ast::Arguments) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        for argument in &node.args {
            arguments.push(match argument {
                ast::Expr::Starred(items) => Argument::Starred(self.expression(&items.value)?),
                plain => Argument::Positional(self.expression(plain)?),
            });
        }
        for keyword in &node.keywords {
            self.set_location(keyword);
            let name = keyword.arg.as_ref().ok_or_else(|| unmodelled("unpacking with **"))?;
            let is_same = |it: &Argument| matches!(it, Argument::Keyword(other, _) if **other == *name.as_str());
            if arguments.iter().any(is_same) {
                return Err(syntax_error(format!("keyword argument repeated: {name}")));
            }
            arguments
                .push(Argument::Keyword(self.identifier(name)?, self.expression(&keyword.value)?));
        }
        Ok(arguments)
    }

    pub(super) fn subscript(&mut self, node: &ast::Expr) -> Result<Box<Subscript>> {
        let ast::Expr::Slice(slice) = node else {
            return Ok(Box::new(Subscript::Index(self.expression(node)?)));
        };
        let bounds = [&slice.lower, &slice.upper, &slice.step];
        Ok(Box::new(Subscript::Slice {
            has_literal_bounds: bounds.into_iter().flatten().all(|bound| bound.is_literal_expr()),
            start: self.optional_expression(slice.lower.as_deref())?,
            stop: self.optional_expression(slice.upper.as_deref())?,
            step: self.optional_expression(slice.step.as_deref())?,
        }))
    }

    fn dict(&mut self, dict: &ast::ExprDict) -> Result<ExpressionKind> {
        let mut pairs = Vec::new();
        for item in &dict.items {
            let key = item.key.as_ref().ok_or_else(|| unmodelled("unpacking with **"))?;
            pairs.push(Pair { key: self.expression(key)?, value: self.expression(&item.value)? });
        }
        Ok(ExpressionKind::Dict(pairs))
    }

    fn comprehension(
        &mut self,
        kind: ComprehensionKind,
        nodes: &[ast::Comprehension],
        key: Option<&ast::Expr>,
        value: &ast::Expr,
    ) -> Result<ExpressionKind> {
        if nodes.iter().any(|clause| clause.is_async) {
            return Err(unmodelled("async for"));
        }
        let span = self.vm.span;
        let iterable = self.boxed(&nodes[0].iter)?;
        let is_inlined =
            kind != ComprehensionKind::Generator && self.vm.rules().inlines_comprehensions;
        self.open_comprehension(kind, nodes, is_inlined);
        let mut loops = Vec::new();
        for clause in nodes {
            loops.push(ComprehensionLoop {
                iterable: if loops.is_empty() {
                    None
                } else {
                    Some(self.expression(&clause.iter)?)
                },
                target: self.assign_target(&clause.target)?,
                conditions: self.expression_list(&clause.ifs)?,
            });
        }
        let key = self.optional_expression(key)?;
        let mut element = self.expression(value)?;
        if let Some(key) = key {
            element =
                Expression { span: key.span, kind: ExpressionKind::Tuple(vec![key, element]) };
        }
        let code = Comprehension { span, kind, scope: self.close_scope(), loops, element };
        Ok(ExpressionKind::Comprehension { iterable, code: Rc::new(code) })
    }
}

fn number_value(number: &ast::Number) -> Result<Value> {
    match number {
        ast::Number::Int(int) => int
            .as_i64()
            .map(Value::Int)
            .ok_or_else(crate::snippet::interpreter::eval::int_too_large),
        ast::Number::Float(float) => Ok(Value::Float(*float)),
        ast::Number::Complex { .. } => Err(unmodelled("a complex number")),
    }
}

fn unary_operator(operator: ast::UnaryOp) -> UnaryOperator {
    match operator {
        ast::UnaryOp::Not => UnaryOperator::Not,
        ast::UnaryOp::USub => UnaryOperator::Minus,
        ast::UnaryOp::UAdd => UnaryOperator::Plus,
        ast::UnaryOp::Invert => UnaryOperator::Invert,
    }
}

pub(super) fn binary_operator(operator: ast::Operator) -> Result<Operator> {
    Ok(match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::FloorDiv => Operator::FloorDivide,
        ast::Operator::Mod => Operator::Modulo,
        ast::Operator::Pow => Operator::Power,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitAnd => Operator::BitAnd,
        ast::Operator::BitOr => Operator::BitOr,
        ast::Operator::BitXor => Operator::BitXor,
        ast::Operator::MatMult => return Err(unmodelled("the operator @")),
    })
}

fn relation(operator: ast::CmpOp) -> Relation {
    match operator {
        ast::CmpOp::Eq => Relation::Equal,
        ast::CmpOp::NotEq => Relation::NotEqual,
        ast::CmpOp::Lt => Relation::Order(Order::Less),
        ast::CmpOp::LtE => Relation::Order(Order::LessOrEqual),
        ast::CmpOp::Gt => Relation::Order(Order::Greater),
        ast::CmpOp::GtE => Relation::Order(Order::GreaterOrEqual),
        ast::CmpOp::Is => Relation::Is,
        ast::CmpOp::IsNot => Relation::IsNot,
        ast::CmpOp::In => Relation::In,
        ast::CmpOp::NotIn => Relation::NotIn,
    }
}
