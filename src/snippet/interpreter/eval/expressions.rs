//! Expressions. Each evaluates its operands, and then does its own work.

use smallvec::SmallVec;

use crate::cpython::Array;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Result, unmodelled};
use crate::snippet::interpreter::library::is_plain_percent_template;
use crate::snippet::interpreter::syntax::*;
use crate::snippet::interpreter::value::{Table, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::Span;

/// The compiler puts at most this many items of a display on the stack at once.
const MAX_STACK_ITEMS: usize = 30;

impl Vm<'_> {
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value> {
        self.at(expression.span, |vm| {
            let result = vm.evaluate_kind(&expression.kind);
            // These only choose one of their operands, and have no instruction after it.
            use ExpressionKind::{And, Conditional, Or};
            if result.is_ok() && !matches!(expression.kind, And(_) | Or(_) | Conditional { .. }) {
                vm.reach_line();
            }
            result
        })
    }

    pub fn evaluate_all(&mut self, expressions: &[Expression]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(expression)?);
        }
        Ok(values)
    }

    fn evaluate_kind(&mut self, kind: &ExpressionKind) -> Result<Value> {
        match kind {
            ExpressionKind::Constant(constant) => {
                let value = constant.borrow().clone();
                self.reach_line();
                self.report(Event::LoadedConstant(&value));
                Ok(value)
            }
            ExpressionKind::Variable(variable) => {
                self.reach_line();
                self.load(variable)
            }
            ExpressionKind::Unary { operator, operand } => {
                let operand = self.evaluate(operand)?;
                self.unary(*operator, &operand)
            }
            ExpressionKind::Binary { operator, left, right } => {
                let may_be_compiled = *operator == Operator::Modulo
                    && self.rules().folds_in_the_flow_graph
                    && left.constant().is_some()
                    && right.constant().is_some();
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                // These releases turn `%` into an f-string before they fold a tuple of constants.
                if may_be_compiled
                    && let (Value::Str(template), Value::Tuple(items)) = (&left, &right)
                    && is_plain_percent_template(&template.object.code_points(), items.get().len())
                {
                    return self.compiled_percent_format(template, |_, index| {
                        Ok(items.get()[index].clone())
                    });
                }
                self.binary(*operator, left, right)
            }
            ExpressionKind::CompiledPercent { template, values } => {
                let template = self.evaluate(template)?.into_str()?;
                let ExpressionKind::Tuple(items) = &values.kind else {
                    unreachable!("only a tuple display is compiled as an f-string")
                };
                self.compiled_percent_format(&template, |vm, index| vm.evaluate(&items[index]))
            }
            ExpressionKind::And(operands) => self.first_that_is(false, operands),
            ExpressionKind::Or(operands) => self.first_that_is(true, operands),
            ExpressionKind::Compare { first, rest } => self.compare_chain(first, rest),
            ExpressionKind::Conditional { test, then, otherwise } => {
                let chosen = if self.test(test)? { then } else { otherwise };
                self.evaluate(chosen)
            }
            ExpressionKind::Call { function, arguments } => self.evaluate_call(function, arguments),
            ExpressionKind::Attribute { object, name } => {
                let object = self.evaluate(object)?;
                self.attribute(object, name)
            }
            ExpressionKind::Subscript { container, subscript } => {
                let container = self.evaluate(container)?;
                let selection = self.select(subscript)?;
                self.get_item(&container, &selection)
            }
            ExpressionKind::List(written) => {
                let items = self.evaluate_all(written)?;
                self.new_list_in(self.array_of_literal(written), items)
            }
            ExpressionKind::Tuple(items) => {
                let items = self.evaluate_all(items)?;
                self.new_tuple(items)
            }
            ExpressionKind::Set(items) => self.set_display(items),
            ExpressionKind::Dict(pairs) => self.dict_display(pairs),
            ExpressionKind::Comprehension { iterable, code } => {
                let iterable = self.evaluate(iterable)?;
                self.comprehension(code, iterable)
            }
            ExpressionKind::Lambda { code, defaults } => self.new_function(code, defaults),
            ExpressionKind::Unmodelled(what) => Err(unmodelled(what)),
            ExpressionKind::FString(parts) => {
                let mut pieces = SmallVec::<[_; 4]>::new();
                for part in parts {
                    pieces.push(self.evaluate(part)?);
                }
                self.build_string(&pieces)
            }
            ExpressionKind::Field { value, conversion, spec } => {
                let mut value = self.evaluate(value)?;
                let mut conversion = *conversion;
                if self.rules().converts_before_format_spec
                    && let Some(conversion) = conversion.take()
                {
                    value = self.convert(value, conversion)?;
                }
                let spec = match spec {
                    Some(spec) => {
                        let spec = self.evaluate(spec)?.into_str()?;
                        self.text_of(&spec)?
                    }
                    None => Vec::new(),
                };
                self.format_field(value, conversion, &spec)
            }
        }
    }

    /// `{a, b}`. All items are evaluated before the first one is hashed.
    fn set_display(&mut self, items: &[Expression]) -> Result<Value> {
        let mut values = Vec::new();
        for item in items {
            let value = self.evaluate(item)?;
            if items.len() > MAX_STACK_ITEMS {
                self.check_key_of_long_display(&value)?;
            }
            values.push(value);
        }
        self.new_set(values)
    }

    /// `{a: b}`. All keys and values are evaluated before the first key is hashed.
    fn dict_display(&mut self, pairs: &[Pair]) -> Result<Value> {
        let mut entries = Vec::new();
        for pair in pairs {
            let (key, value) = (self.evaluate(&pair.key)?, self.evaluate(&pair.value)?);
            if 2 * pairs.len() > MAX_STACK_ITEMS {
                self.check_key_of_long_display(&key)?;
            }
            entries.push((key, value));
        }
        let dict = self.new_mapping(Table::default())?;
        for (key, value) in entries {
            self.dict_insert(&dict, key, value)?;
        }
        Ok(Value::Dict(dict))
    }

    /// A long display is built in chunks that vary by release, so it is unknown when a bad key raises.
    fn check_key_of_long_display(&mut self, key: &Value) -> Result<()> {
        match self.key(key) {
            Ok(_) => Ok(()),
            Err(Halt::Raised(_)) => Err(unmodelled("an unhashable key in such a long display")),
            Err(refused) => Err(refused),
        }
    }

    /// The array that the bytecode of `[a, b, c]` starts from. It appends any items beyond that.
    fn array_of_literal(&self, items: &[Expression]) -> Array {
        let rules = self.rules();
        let is_long = items.len() > MAX_STACK_ITEMS && rules.appends_long_literals;
        let is_constant = items.len() > 2 && items.iter().all(|item| item.constant().is_some());
        if is_constant && rules.lists_grow_in_fours && !(is_long && rules.folds_in_the_flow_graph) {
            Array::default().extended(items.len(), rules)
        } else if is_long {
            Array::default()
        } else {
            Array::exact(items.len())
        }
    }

    /// `and` and `or` give the first operand that settles the matter, or else the last.
    fn first_that_is(&mut self, truth: bool, operands: &[Expression]) -> Result<Value> {
        let mut value = Value::None;
        for (position, operand) in operands.iter().enumerate() {
            value = self.evaluate(operand)?;
            if position + 1 < operands.len() && value.truth()? == truth {
                break;
            }
        }
        Ok(value)
    }

    /// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
    fn compare_chain(&mut self, first: &Expression, rest: &[Comparison]) -> Result<Value> {
        let mut left = self.evaluate(first)?;
        let mut start = first.span.start;
        let mut result = Value::Bool(true);
        for Comparison { relation, right: written } in rest {
            if !result.truth()? {
                break;
            }
            let right = self.evaluate(written)?;
            let link =
                if rest.len() == 1 { self.span } else { Span { start, end: written.span.end } };
            result = self.at(link, |vm| vm.compare(*relation, &left, &right))?.into();
            left = right;
            start = written.span.start;
        }
        Ok(result)
    }
}
