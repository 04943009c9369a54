//! Evaluates expressions.

use smallvec::SmallVec;

use super::call::evaluate_call;
use super::compare::compare;
use super::statements::evaluate_condition;
use super::{arithmetic, call, iterate, subscript};
use crate::cpython::Array;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Result, unmodelled};
use crate::snippet::interpreter::library;
use crate::snippet::interpreter::library::{
    dict, formatting, is_plain_percent_template, percent, repr, set,
};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::syntax::*;
use crate::snippet::interpreter::value::{Table, Type, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::Span;

/// The compiler puts at most this many items of a display, such as `[a, b]`, on the stack at once.
const MAX_STACK_ITEMS: usize = 30;

#[inline]
pub fn evaluate(vm: &mut Vm, expression: &Expression) -> Result<Value> {
    // A variable that has a value cannot raise, so only an explanation needs its location.
    if let ExpressionKind::Variable(variable) = &expression.kind
        && !vm.snippet.explains
        && let Some(value) = vm.peek(variable)
    {
        vm.limits.spend(cost::STEP)?;
        return Ok(value);
    }
    evaluate_at_its_span(vm, expression)
}

fn evaluate_at_its_span(vm: &mut Vm, expression: &Expression) -> Result<Value> {
    vm.at(expression.span, |vm| {
        let result = evaluate_kind(vm, &expression.kind);
        if vm.snippet.explains || result.is_err() {
            locate_instruction(vm, expression, &result);
        }
        if let Ok(unknown @ Value::Unknown(_)) = &result
            && !matches!(unknown.type_of(), Type::Int | Type::Float | Type::Bool)
        {
            vm.python.log_unknown_calls();
        }
        result
    })
}

/// Reports the line of the expression's last instruction, which produced `result`.
fn locate_instruction(vm: &mut Vm, expression: &Expression, result: &Result<Value>) {
    use ExpressionKind::{And, Conditional, Or};
    match result {
        // These only select one of their operands, so no instruction follows that operand.
        Ok(_) if matches!(expression.kind, And(_) | Or(_) | Conditional { .. }) => {}
        Ok(_) => vm.reach_line_of(expression.location()),
        // If an operand or a called function raised, `vm.span` is already at that location.
        Err(Halt::Raised(_)) if vm.span == expression.span => {
            vm.span = expression.location();
            vm.reach_line();
        }
        Err(_) => {}
    }
}

pub fn evaluate_all(vm: &mut Vm, expressions: &[Expression]) -> Result<Vec<Value>> {
    let mut values = Vec::with_capacity(expressions.len());
    for expression in expressions {
        values.push(evaluate(vm, expression)?);
    }
    Ok(values)
}

/// Evaluates a part of an f-string. Its literal text is not reported as a constant of the program.
fn evaluate_piece(vm: &mut Vm, piece: &Expression) -> Result<Value> {
    let Some(text) = piece.constant() else { return evaluate(vm, piece) };
    vm.reach_line_of(piece.span);
    Ok(text)
}

fn evaluate_kind(vm: &mut Vm, kind: &ExpressionKind) -> Result<Value> {
    match kind {
        ExpressionKind::Constant(constant) => {
            let value = constant.borrow().clone();
            vm.reach_line();
            vm.emit(Event::LoadedConstant(&value));
            Ok(value)
        }
        ExpressionKind::Variable(variable) => {
            vm.reach_line();
            vm.load(variable)
        }
        ExpressionKind::Unary { operator, operand } => {
            let operand = evaluate(vm, operand)?;
            arithmetic::unary(vm, *operator, &operand)
        }
        ExpressionKind::Binary { operator, left, right } => {
            let may_be_compiled = *operator == Operator::Modulo
                && vm.rules().folds_in_the_flow_graph
                && left.constant().is_some()
                && right.constant().is_some();
            let (left, right) = (evaluate(vm, left)?, evaluate(vm, right)?);
            // These releases turn `%` into an f-string before they fold a tuple of constants.
            if may_be_compiled
                && let (Value::Str(template), Value::Tuple(items)) = (&left, &right)
                && is_plain_percent_template(&template.object.code_points(), items.get().len())
            {
                return percent::compiled_percent_format(vm, template, |_, index| {
                    Ok(items.get()[index].clone())
                });
            }
            arithmetic::binary(vm, *operator, left, right)
        }
        ExpressionKind::CompiledPercent { template, values } => {
            let template = evaluate_piece(vm, template)?.into_str()?;
            let ExpressionKind::Tuple(items) = &values.kind else {
                unreachable!("only a tuple display is compiled as an f-string")
            };
            percent::compiled_percent_format(vm, &template, |vm, index| evaluate(vm, &items[index]))
        }
        ExpressionKind::And(operands) => short_circuit(vm, false, operands),
        ExpressionKind::Or(operands) => short_circuit(vm, true, operands),
        ExpressionKind::Compare { first, rest } => compare_chain(vm, first, rest),
        ExpressionKind::Conditional { test, then, otherwise } => {
            let chosen = if evaluate_condition(vm, test)? { then } else { otherwise };
            evaluate(vm, chosen)
        }
        ExpressionKind::Call { function, arguments, location } => {
            evaluate_call(vm, function, arguments, *location)
        }
        ExpressionKind::Attribute { object, name, .. } => {
            let object = evaluate(vm, object)?;
            library::get_attribute(vm, object, name)
        }
        ExpressionKind::Subscript { container, subscript } => {
            let container = evaluate(vm, container)?;
            let selection = subscript::select(vm, subscript)?;
            subscript::get_item(vm, &container, &selection)
        }
        ExpressionKind::List(expressions) => {
            let items = evaluate_all(vm, expressions)?;
            vm.new_list_in(array_of_literal(vm, expressions), items)
        }
        ExpressionKind::Tuple(items) => {
            let items = evaluate_all(vm, items)?;
            vm.new_tuple(items)
        }
        ExpressionKind::Set(items) => set_display(vm, items),
        ExpressionKind::Dict(pairs) => dict_display(vm, pairs),
        ExpressionKind::Comprehension { iterable, code } => {
            let iterable = evaluate(vm, iterable)?;
            iterate::comprehension(vm, code, iterable)
        }
        ExpressionKind::Lambda { code, defaults } => call::new_function(vm, code, defaults),
        ExpressionKind::Unmodelled(what) => Err(unmodelled(what)),
        ExpressionKind::FString(parts) => {
            let mut pieces = SmallVec::<[_; 4]>::new();
            for part in parts {
                pieces.push(evaluate_piece(vm, part)?);
            }
            formatting::build_string(vm, &pieces)
        }
        ExpressionKind::Field { value, conversion, spec } => {
            let mut value = evaluate(vm, value)?;
            let mut conversion = *conversion;
            if vm.rules().converts_before_format_spec
                && let Some(conversion) = conversion.take()
            {
                value = repr::convert(vm, value, conversion)?;
            }
            let spec = match spec {
                Some(spec) => {
                    let spec = evaluate(vm, spec)?.into_str()?;
                    vm.text_of(&spec)?
                }
                None => Vec::new(),
            };
            formatting::format_field(vm, value, conversion, &spec)
        }
    }
}

/// `{a, b}`. All items are evaluated before the first one is hashed.
fn set_display(vm: &mut Vm, items: &[Expression]) -> Result<Value> {
    let mut values = Vec::new();
    for item in items {
        let value = evaluate(vm, item)?;
        if items.len() > MAX_STACK_ITEMS {
            check_key_of_long_display(vm, &value)?;
        }
        values.push(value);
    }
    set::from_items(vm, values)
}

/// `{a: b}`. All keys and values are evaluated before the first key is hashed.
fn dict_display(vm: &mut Vm, pairs: &[Pair]) -> Result<Value> {
    let mut entries = Vec::new();
    for pair in pairs {
        let (key, value) = (evaluate(vm, &pair.key)?, evaluate(vm, &pair.value)?);
        if 2 * pairs.len() > MAX_STACK_ITEMS {
            check_key_of_long_display(vm, &key)?;
        }
        entries.push((key, value));
    }
    let dict = vm.new_mapping(Table::default())?;
    for (key, value) in entries {
        dict::insert(vm, &dict, key, value)?;
    }
    Ok(Value::Dict(dict))
}

/// A long display is built in chunks that vary by release, so it is unknown when a bad key raises.
fn check_key_of_long_display(vm: &mut Vm, key: &Value) -> Result<()> {
    match dict::key_of(vm, key) {
        Ok(_) => Ok(()),
        Err(Halt::Raised(_)) => Err(unmodelled("an unhashable key in a long dict or set literal")),
        Err(refused) => Err(refused),
    }
}

/// The initial array of `[a, b, c]`. The bytecode appends the items that are not in it yet.
fn array_of_literal(vm: &Vm, items: &[Expression]) -> Array {
    let rules = vm.rules();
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

/// `and` and `or` return the first operand that has this truth value, or else the last one.
fn short_circuit(vm: &mut Vm, truth: bool, operands: &[Expression]) -> Result<Value> {
    let mut value = Value::None;
    for (position, operand) in operands.iter().enumerate() {
        value = evaluate(vm, operand)?;
        if position + 1 < operands.len() && value.truth()? == truth {
            break;
        }
    }
    Ok(value)
}

/// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
fn compare_chain(vm: &mut Vm, first: &Expression, rest: &[Comparison]) -> Result<Value> {
    let mut left = evaluate(vm, first)?;
    let mut start = first.span.start;
    let mut result = Value::Bool(true);
    for Comparison { relation, right: operand } in rest {
        if !result.truth()? {
            break;
        }
        let right = evaluate(vm, operand)?;
        let pair_span =
            if rest.len() == 1 { vm.span } else { Span { start, end: operand.span.end } };
        result = vm.at(pair_span, |vm| compare(vm, *relation, &left, &right))?.into();
        left = right;
        start = operand.span.start;
    }
    Ok(result)
}
