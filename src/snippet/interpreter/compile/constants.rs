//! Constants. The compiler folds constant expressions, merges equal strings into one object, and
//! interns the strings that look like identifiers.

use std::rc::{Rc, Weak};

use hashbrown::HashMap;
use ruff_python_ast as ast;

use super::Compiler;
use crate::cpython::memory::{Address, AllocatedBy, Ref};
use crate::snippet::interpreter::eval::{Selection, arithmetic, subscript};
use crate::snippet::interpreter::halt::{Halt, Result, unmodelled};
use crate::snippet::interpreter::interning;
use crate::snippet::interpreter::syntax::{Expression, ExpressionKind, Operator, Subscript};
use crate::snippet::interpreter::value::{AliasKind, ItemIdentity, Object, Reference, Value};
use crate::text::code_points;

/// The compiler leaves `(a, b) * n` for run time if the result would have more items than this.
const MAX_FOLDED_TUPLE_LENGTH: u64 = 256;

/// Constants with equal keys are merged into one object.
#[derive(PartialEq, Eq, Hash)]
struct ConstantKey {
    is_bytes: bool,
    text: Vec<u32>,
}

/// The constants of one compilation unit that remain after merging.
#[derive(Default)]
struct MergedConstants {
    texts: HashMap<ConstantKey, Ref>,
    tuples: HashMap<Vec<ItemIdentity>, Address>,
}

impl Compiler<'_, '_> {
    /// Registers a newly created str or bytes object as a constant.
    pub(super) fn literal(&mut self, object: Ref) -> Result<ExpressionKind> {
        let value = self.vm.register_result(object)?;
        let value = self.as_constant(value, AllocatedBy::Literal);
        Ok(self.constant(value))
    }

    fn as_constant(&self, mut value: Value, allocated_by: AllocatedBy) -> Value {
        if let Value::Str(reference) | Value::Bytes(reference) = &mut value {
            let span = self.vm.span;
            if let Some(allocation_site) = &mut reference.object.edit().meta.allocation_site
                && allocation_site.span == span
            {
                allocation_site.allocated_by = allocated_by;
            }
            let kind = AliasKind::Constant {
                unit: self.unit_id,
                is_folded: allocated_by == AllocatedBy::Folding,
            };
            *reference = Reference::new(reference.object.clone(), span, kind);
        }
        value
    }

    /// Replaces an operation on constants by its result. An operation that raises is not folded.
    pub(super) fn fold(&mut self, expression: Expression) -> Result<Expression> {
        self.vm.span = expression.span;
        match self.evaluate_constant(&expression.kind) {
            None | Some(Err(Halt::Raised(_))) => Ok(expression),
            Some(Err(refusal)) => Err(refusal),
            Some(Ok(value)) => {
                let value = self.as_constant(value, AllocatedBy::Folding);
                Ok(Expression { span: expression.span, kind: self.constant(value) })
            }
        }
    }

    /// Returns `None` if CPython does not try to fold this expression.
    fn evaluate_constant(&mut self, kind: &ExpressionKind) -> Option<Result<Value>> {
        Some(match kind {
            ExpressionKind::Unary { operator, operand } => {
                arithmetic::unary(self.vm, *operator, &operand.constant()?)
            }
            ExpressionKind::Binary { operator, left, right } => {
                let (left, right) = (left.constant()?, right.constant()?);
                if !self.is_safe_to_fold(*operator, &left, &right) {
                    return None;
                }
                arithmetic::binary(self.vm, *operator, left, right)
            }
            ExpressionKind::Tuple(items) => {
                self.vm.new_tuple(items.iter().map(Expression::constant).collect::<Option<_>>()?)
            }
            ExpressionKind::Subscript { container, subscript } => {
                let container = container.constant()?;
                let selection = self.constant_selection(subscript)?;
                subscript::get_item(self.vm, &container, &selection)
            }
            ExpressionKind::FString(parts) if self.vm.rules().folds_in_the_flow_graph => {
                let [only] = &parts[..] else { return None };
                Ok(only.constant()?)
            }
            _ => return None,
        })
    }

    /// CPython does not fold an operation whose result could be very large, or `%` formatting.
    fn is_safe_to_fold(&self, operator: Operator, left: &Value, right: &Value) -> bool {
        match operator {
            Operator::Modulo => left.as_reference().is_none(),
            Operator::Multiply => {
                let (sequence, times) =
                    if left.length().is_some() { (left, right) } else { (right, left) };
                let max_length = match sequence {
                    Value::Tuple(_) => MAX_FOLDED_TUPLE_LENGTH,
                    _ => self.vm.rules().max_folded_length as u64,
                };
                match (sequence.length(), times.as_int()) {
                    (Some(length @ 1..), Some(times)) => {
                        (0..=(max_length / length) as i64).contains(&times)
                    }
                    _ => true,
                }
            }
            _ => true,
        }
    }

    fn constant_selection(&self, subscript: &Subscript) -> Option<Selection> {
        let (start, stop, step) = match subscript {
            Subscript::Index(index) => return Some(Selection::Index(index.constant()?)),
            Subscript::Slice { start, stop, step, has_literal_bounds: true }
                if self.vm.rules().folds_in_the_flow_graph =>
            {
                (start, stop, step)
            }
            Subscript::Slice { .. } => return None,
        };
        let bound = |bound: &Option<Expression>| match bound {
            Some(bound) => bound.constant(),
            None => Some(Value::None),
        };
        Some(Selection::Slice { start: bound(start)?, stop: bound(stop)?, step: bound(step)? })
    }

    /// Compiles code that can never run. Whether its literals are still interned depends on
    /// the release and on the code around it, so their interning is marked as unknown.
    pub(super) fn unreachable<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let reachable = self.constants.len();
        let code = lower(self)?;
        for constant in self.constants.split_off(reachable).iter().filter_map(Weak::upgrade) {
            self.mark_maybe_interned(&constant.borrow());
        }
        Ok(code)
    }

    pub(super) fn unreachable_if<T>(
        &mut self,
        is_unreachable: bool,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if is_unreachable { self.unreachable(lower) } else { lower(self) }
    }

    fn mark_maybe_interned(&mut self, constant: &Value) {
        match constant {
            Value::Str(s) => {
                self.vm.interning.maybe_interned.insert(s.object.code_points());
            }
            Value::Tuple(items) => {
                items.get().iter().for_each(|item| self.mark_maybe_interned(item))
            }
            _ => {}
        }
    }

    /// If a `%` format is compiled as an f-string, the texts between its fields become constants.
    pub(super) fn mark_template_parts_maybe_interned(&mut self, template: &Reference) {
        let template = template.object.code_points();
        let is_conversion = |point: &u32| "sra".chars().any(|c| u32::from(c) == *point);
        for (position, piece) in template.split(|point| *point == u32::from('%')).enumerate() {
            let field_end = piece.iter().position(is_conversion).filter(|_| position > 0);
            self.vm
                .interning
                .maybe_interned
                .insert(piece[field_end.map_or(0, |end| end + 1)..].to_vec());
        }
    }

    pub(super) fn record_docstring(&mut self, body: &[ast::Stmt]) {
        if let Some(ast::Stmt::Expr(first)) = body.first()
            && let Some(literal) = first.value.as_string_literal_expr()
            && !literal.value.to_str().is_ascii()
            && self.vm.rules().cleans_docstrings
        {
            self.encoded_docstrings.push(code_points(literal.value.to_str()));
        }
    }

    /// Once the whole unit is compiled, equal constants become one object, which may be interned.
    pub(super) fn merge_constants(&mut self) -> Result<()> {
        let mut merged = MergedConstants::default();
        for constant in std::mem::take(&mut self.constants) {
            if let Some(constant) = constant.upgrade() {
                self.merge_constant(&mut constant.borrow_mut(), &mut merged)?;
            }
        }
        Ok(())
    }

    fn merge_constant(&mut self, value: &mut Value, merged: &mut MergedConstants) -> Result<()> {
        let is_bytes = matches!(value, Value::Bytes(_));
        match value {
            Value::Tuple(items) => {
                for item in items.edit().iter_mut() {
                    self.merge_constant(item, merged)?;
                }
                let key: Option<Vec<_>> = items.get().iter().map(ItemIdentity::of).collect();
                let Some(key) = key else { return Ok(()) };
                let address = *merged.tuples.entry(key).or_insert(items.address);
                if address != items.address {
                    // Only the address is shared, so that each item keeps the span of its literal.
                    let own_items = items.get().clone();
                    *items =
                        Rc::new(Object::new(own_items, address, self.vm.limits.memory.new_entry()));
                }
            }
            Value::Str(reference) | Value::Bytes(reference) => {
                let key = ConstantKey { is_bytes, text: self.vm.text_of(reference)? };
                if let Some(equal) = merged.texts.get(&key) {
                    if self.encoded_docstrings.contains(&key.text) {
                        return Err(unmodelled("a literal that equals a non-ASCII docstring"));
                    }
                    reference.object = equal.clone();
                    return Ok(());
                }
                self.vm.python.keep_as_constant(&reference.object);
                if !is_bytes {
                    self.intern_constant(&mut reference.object)?;
                } else if self.vm.rules().interns_every_literal {
                    self.share_bytes(&mut reference.object, key.text.clone());
                }
                merged.texts.insert(key, reference.object.clone());
            }
            _ => {}
        }
        Ok(())
    }

    /// A free-threaded build shares one immortal object between all equal bytes constants.
    fn share_bytes(&mut self, bytes: &mut Ref, content: Vec<u32>) {
        *bytes = self.vm.interning.shared_bytes.entry(content).or_insert(bytes.clone()).clone();
        self.vm.python.immortalise(&mut bytes.edit());
    }

    fn intern_constant(&mut self, s: &mut Ref) -> Result<()> {
        let interns_all = self.vm.rules().interns_every_literal_of_a_snippet();
        if interns_all || self.vm.python.all_name_chars(&s.get()) {
            interning::add_proxy(self.vm, s);
        } else if self.vm.snippet.is_at_prompt() && self.vm.rules().interning_skips_main_script {
            // To see whether the input is complete, the prompt has compiled it once already, in the
            // way that interns every literal. That left an equal string in the table.
            let text = s.get().code_points();
            let mut duplicate = self.vm.python.str_from(&text)?;
            self.vm.register_object(duplicate.clone())?;
            self.vm.python.intern_in_place(&mut duplicate);
        }
        self.vm.python.intern_constant(s, interns_all);
        self.vm.register_object(s.clone())?;
        Ok(())
    }
}
