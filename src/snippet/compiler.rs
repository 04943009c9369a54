//! The compiler's part: it works out what it can, keeps one copy of each constant, and interns.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::machine::Machine;
use super::syntax::{Action, Expression, Form, Operator, Statement};
use super::value::{Arrival, Route, Value, birth};
use crate::cpython::Stop;
use crate::layout::Field;
use crate::memory::{Maker, Provenance, Ref};

/// What some release has interned before it runs a line. `tests/scripts/startup_words.py` finds them.
static STARTUP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("startup_words.txt").split_ascii_whitespace().collect());

/// The constants of one compilation, by their text.
pub type Constants = HashMap<Vec<u32>, Ref>;

impl Machine<'_> {
    /// The code holds its constants for as long as it lives.
    pub fn compile(
        &mut self,
        code: &mut [Statement],
        constants: &mut Constants,
    ) -> Result<(), Stop> {
        for statement in code {
            self.at = statement.place.clone();
            let (patterns, expression) = match &mut statement.action {
                Action::Assign(patterns, value) => (&patterns[..], value),
                Action::Show(value) => (&[][..], value),
                Action::For(pattern, items, body) => {
                    self.compile(body, constants)?;
                    (std::slice::from_ref(&*pattern), items)
                }
                Action::Delete(_) | Action::Pass => continue,
            };
            for name in patterns.iter().flat_map(|pattern| pattern.names()) {
                if self.assigned.insert(name.clone()) {
                    self.intern_identifier(name)?;
                }
            }
            self.fold(expression)?;
            self.keep_all(expression, constants)?;
        }
        Ok(())
    }

    /// Replaces an operation on constants by its result. One that raises is left for run time.
    fn fold(&mut self, expression: &mut Expression) -> Result<(), Stop> {
        let is_plain_slice =
            expression.operands.iter().skip(1).all(|it| matches!(it.form, Form::Constant(_)));
        expression.operands.iter_mut().try_for_each(|operand| self.fold(operand))?;
        self.at = expression.place.clone();
        let constant = |it: &Expression| {
            if let Form::Constant(value) = &it.form { Some(value.clone()) } else { None }
        };
        let operands: Option<Vec<Value>> = expression.operands.iter().map(constant).collect();

        let (made, by) = match (&expression.form, operands) {
            (Form::Text(text), _) => {
                (self.python.runtime(text).and_then(|s| self.arrive(s)), Maker::Literal)
            }
            (&Form::Apply(operator), Some(operands))
                if self.folds(operator, &operands, is_plain_slice) =>
            {
                (self.apply(operator, operands), Maker::Folding)
            }
            _ => return Ok(()),
        };
        let mut value = match made {
            Err(Stop::Raised(_)) => return Ok(()),
            made => made?,
        };
        if let Value::Str(s, Arrival { route, .. }) = &mut value {
            *route =
                Route::Constant { compilation: self.compilation, is_folded: by == Maker::Folding };
            if let Some(birth) = s.edit().meta.provenance.as_mut().filter(|it| it.code == self.at) {
                birth.by = by;
            }
        }
        *expression = Expression::leaf(self.at.clone(), Form::Constant(value));
        Ok(())
    }

    fn folds(&self, operator: Operator, operands: &[Value], is_plain_slice: bool) -> bool {
        let rules = self.python.target.rules;
        match (operator, operands) {
            (Operator::Multiply, [a, b]) => {
                match a.length().zip(b.int()).or(b.length().zip(a.int())) {
                    Some((length @ 1.., times)) => {
                        (0..=(rules.longest_folded / length) as i64).contains(&times)
                    }
                    _ => true,
                }
            }
            (Operator::Slice, _) => rules.folds_in_the_flow_graph && is_plain_slice,
            (Operator::FString, _) => rules.folds_in_the_flow_graph,
            (Operator::Equal { .. } | Operator::Is { .. } | Operator::List, _) => false,
            _ => true,
        }
    }

    fn keep_all(
        &mut self,
        expression: &mut Expression,
        constants: &mut Constants,
    ) -> Result<(), Stop> {
        if let Form::Constant(value) = &mut expression.form {
            self.keep(value, constants)?;
        }
        expression.operands.iter_mut().try_for_each(|operand| self.keep_all(operand, constants))
    }

    fn keep(&mut self, value: &mut Value, constants: &mut Constants) -> Result<(), Stop> {
        match value {
            Value::Tuple(items) => {
                std::rc::Rc::make_mut(items)
                    .iter_mut()
                    .try_for_each(|item| self.keep(item, constants))?;
            }
            Value::Str(s, _) => {
                let (rules, text) = (self.python.target.rules, Vec::from_iter(s.get().points()));
                self.budget.work(text.len())?;
                let all = rules.interns_every_literal && !rules.spares_the_main_script;
                let kept = constants.entry(text).or_insert_with(|| {
                    self.python.keep_as_constant(s);
                    if all || self.python.all_name_chars(&s.get()) {
                        self.allow_for_history(s);
                    }
                    self.python.intern_constant(s, all);
                    s.clone()
                });
                *s = kept.clone();
                s.edit().meta.provenance.get_or_insert_with(|| self.new_birth());
            }
            _ => {}
        }
        Ok(())
    }

    fn intern_identifier(&mut self, name: &str) -> Result<(), Stop> {
        let text = Vec::from_iter(name.chars().map(u32::from));
        if text.len() > 1 && !STARTUP_WORDS.contains(name) {
            let mut s = self.python.runtime(&text)?;
            s.edit().meta.provenance =
                Some(Provenance { by: Maker::Identifier, ..self.new_birth() });
            self.python.intern_name(&mut s);
        }
        Ok(())
    }

    /// Call it before `s` is interned. If the table may have this text already, an object that
    /// stands for that one is put there, and the answer is true.
    pub fn allow_for_history(&mut self, s: &Ref) -> bool {
        let object = s.get();
        if object.length() > 64 || !object.is_set(Field::Ascii) {
            return false;
        }
        let word: String = object.points().filter_map(char::from_u32).collect();
        let may_be_there = match object.length() {
            1 if !self.python.all_name_chars(&object) => false,
            1 if object.meta.is_singleton => self.python.target.rules.singletons_have_twins(),
            1 => !self.python.target.rules.singletons_are_interned,
            _ => is_of_startup_words(&word),
        };
        if !may_be_there || !self.words_met.insert(word) {
            return false;
        }
        let (mut twin, own) = (object.clone(), birth(s));
        twin.meta = Default::default();
        twin.meta.provenance =
            Some(Provenance { place: self.new_birth().place, or_else: Some(own.place), ..own });
        let mut twin = Ref::new(twin);
        self.python.intern_in_place(&mut twin);
        twin.edit().forget_ownership();
        self.python.heap.kept.push(twin);
        true
    }
}

/// One such word, or a name made of them, as `os.path`, `utf-8` and `<module>` are.
fn is_of_startup_words(text: &str) -> bool {
    let mut parts = text.trim_matches(['<', '>']).split(['.', '-']).enumerate();
    parts.all(|(nth, part)| STARTUP_WORDS.contains(part) || nth > 0 && part.parse::<u16>().is_ok())
}
