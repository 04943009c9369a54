//! Runs statements, and keeps the names.

use std::collections::{HashMap, HashSet};

use super::budget::{ALLOCATION, Budget, OPERATION};
use super::builtins::is_pythons;
use super::journal::{Did, Glimpse, Journal, Passage, Work};
use super::source::Place;
use super::syntax::{Action, Expression, Form, Line, Name, Operator, Pattern, Statement};
use super::value::{Arrival, Function, Route, Value, birth};
use super::{Mode, Snippet};
use crate::cpython::{CPython, Stop};
use crate::layout::Field;
use crate::memory::{Provenance, Ref, Sizes};
use crate::text::quote;
use crate::{Error, Exception};

/// So many statements are followed one by one, and so many objects are drawn for each.
pub const MAX_SCENES: usize = 200;

pub struct Machine<'a> {
    pub snippet: &'a Snippet,
    pub python: CPython<'static>,
    /// Each with the order in which it was first bound.
    names: HashMap<Name, (u64, Value)>,
    /// Every name that is assigned anywhere, which makes it a local of the function.
    pub assigned: HashSet<Name>,
    /// The last value that was shown. At the prompt, that is `_`.
    pub shown: Option<Value>,
    pub words_met: HashSet<String>,
    pub compilation: usize,
    counter: u64,
    /// The code that is being run.
    pub at: Place,
    pub budget: Budget,
    pub journal: Journal,
    pub passages: Vec<Passage>,
    pub printed: Vec<Option<String>>,
    /// Which of those lines are the value of a bare expression, where Python would print none.
    pub values: Vec<usize>,
    pub work: Work,
}

impl<'a> Machine<'a> {
    pub fn new(snippet: &'a Snippet, python: CPython<'static>) -> Machine<'a> {
        Machine {
            snippet,
            python,
            names: HashMap::new(),
            assigned: HashSet::new(),
            shown: None,
            words_met: HashSet::new(),
            compilation: 0,
            counter: 0,
            at: 0..0,
            budget: Budget::default(),
            journal: Journal::default(),
            passages: Vec::new(),
            printed: Vec::new(),
            values: Vec::new(),
            work: Work::default(),
        }
    }

    /// A file is compiled whole before any of it runs. The prompt compiles and runs by turns.
    pub fn run(&mut self, lines: Vec<Line>) -> Result<(), Stop> {
        let is_repl = self.snippet.mode == Mode::Repl;
        for mut code in if is_repl { lines } else { vec![lines.concat()] } {
            let (work, mut constants) = (self.work, HashMap::new());
            self.compilation += 1;
            self.compile(&mut code, &mut constants)?;
            self.work = work;
            self.python.heap.kept.extend(constants.into_values().filter(|_| !is_repl));

            for (position, statement) in code.iter().enumerate() {
                self.journal = Journal::default();
                self.shown.take_if(|_| !is_repl);
                let done = self.execute(statement, code.get(position + 1));
                self.close_passage(statement);
                done?;
            }
        }
        Ok(())
    }

    fn close_passage(&mut self, statement: &Statement) {
        let mut passage = std::mem::take(&mut self.journal.passage);
        (passage.code, passage.printed) = (statement.place.clone(), self.printed.len());
        if self.snippet.explains && self.passages.len() < MAX_SCENES {
            let objects = self.objects().into_iter().take(MAX_SCENES);
            passage.scene = objects.map(|(s, names)| Glimpse::of(&s.get(), names)).collect();
        }
        self.passages.push(passage);
    }

    /// Each str that has a name, with all its names.
    pub fn objects(&self) -> Vec<(&Ref, Vec<String>)> {
        let mut names: Vec<_> = self.names.iter().collect();
        names.sort_by_key(|(_, (order, _))| *order);
        let (mut objects, mut found) = (Vec::new(), HashMap::new());
        for (name, s) in names.into_iter().filter_map(|(name, it)| Some((name, it.1.object()?))) {
            let index = *found.entry(birth(s).place).or_insert(objects.len());
            objects.extend((index == objects.len()).then_some((s, Vec::new())));
            objects[index].1.push(name.to_string());
        }
        objects
    }

    fn execute(&mut self, statement: &Statement, next: Option<&Statement>) -> Result<(), Stop> {
        self.at = statement.place.clone();
        match &statement.action {
            Action::Assign(patterns, expression) => {
                let value = match (&patterns[..], &expression.form) {
                    ([Pattern::One(name)], Form::Apply(Operator::Add)) => {
                        let is_hidden = next.is_some_and(|next| self.fuses(statement, next));
                        self.add_to(name, expression, is_hidden)?
                    }
                    _ => self.evaluate(expression)?,
                };
                if let (Form::Load(_), Some(_)) = (&expression.form, value.object()) {
                    self.journal.note(&statement.place, Did::Assigned);
                }
                patterns.iter().try_for_each(|pattern| self.assign(pattern, &value))?;
            }
            Action::Delete(names) => {
                for name in names {
                    let (_, value) =
                        self.names.remove(name).ok_or_else(|| self.unbound(name, true))?;
                    if let Some(s) = value.object() {
                        self.journal.note(&self.at, Did::Deleted { is_freed: s.count() == 1 });
                    }
                }
            }
            Action::For(pattern, items, body) => {
                let items = self.evaluate(items)?;
                let turns = self.count_items(&items)?;
                self.budget.turn(turns)?;
                for turn in 0..turns {
                    let item = self.item(&items, turn as usize)?;
                    self.assign(pattern, &item)?;
                    drop(item);
                    for (position, statement) in body.iter().enumerate() {
                        self.execute(statement, body.get(position + 1))?;
                    }
                }
            }
            Action::Show(expression) => match self.evaluate(expression)? {
                Value::None => {}
                value => {
                    self.show(&value)?;
                    self.shown = Some(value);
                }
            },
            Action::Pass => self.budget.work(OPERATION)?,
        }
        Ok(())
    }

    /// `s = s + t`. The bytecode may see the store coming, and let go of `s` so that it can grow.
    fn add_to(&mut self, name: &Name, sum: &Expression, is_hidden: bool) -> Result<Value, Stop> {
        let operands = self.operands(sum)?;
        let [Value::Str(left, _), Value::Str(right, _)] = &operands[..] else {
            return self.apply(Operator::Add, operands);
        };
        let (left, right, rules) = (left.clone(), right.clone(), self.python.target.rules);
        drop(operands);
        let held =
            self.names.get_mut(name).filter(|(_, it)| it.object().is_some_and(|s| s.is(&left)));
        let is_let_go = held.map(|(_, value)| *value = Value::None).is_some();
        let is_local = self.snippet.mode == Mode::Function;
        let is_specialised = is_let_go && is_local && rules.appends_in_place && !is_hidden;
        self.concatenate(left, &right, rules.any_add_may_resize || is_specialised)
    }

    /// Whether the store that ends `statement` becomes one instruction with a load that starts `next`.
    fn fuses(&self, statement: &Statement, next: &Statement) -> bool {
        let (Action::Assign(_, first) | Action::Show(first)) = &next.action else { return false };
        let first = std::iter::successors(Some(first), |it| it.operands.first()).last();
        let source = &self.snippet.source;
        self.python.target.rules.fuses_store_and_load
            && source.line(statement.place.start) == source.line(next.place.start)
            && first.is_some_and(
                |it| matches!(&it.form, Form::Load(name) if self.assigned.contains(name)),
            )
    }

    fn assign(&mut self, pattern: &Pattern, value: &Value) -> Result<(), Stop> {
        let values = match pattern {
            Pattern::One(_) => vec![value.clone()],
            Pattern::Many(names) => self.unpack(value, names.len())?,
        };
        for (name, value) in pattern.names().iter().zip(values) {
            let order = self.next_number();
            self.names.entry(name.clone()).or_insert((order, Value::None)).1 = value;
        }
        Ok(())
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Value, Stop> {
        let mut operands = self.operands(expression)?;
        match &expression.form {
            Form::Text(_) => unreachable!("the compiler makes every literal a constant"),
            Form::Constant(value) => {
                self.note_constant(value);
                Ok(value.clone())
            }
            Form::Load(name) => self.load(name),
            Form::Apply(operator) => self.apply(*operator, operands),
            Form::Call => self.call(&operands.remove(0), &operands),
            Form::Method(name) => self.method(name, &operands),
        }
    }

    fn operands(&mut self, expression: &Expression) -> Result<Vec<Value>, Stop> {
        let operands =
            expression.operands.iter().map(|it| self.evaluate(it)).collect::<Result<_, _>>()?;
        self.at = expression.place.clone();
        self.budget.work(OPERATION)?;
        Ok(operands)
    }

    fn note_constant(&mut self, value: &Value) {
        match value {
            Value::Tuple(items) => items.iter().for_each(|item| self.note_constant(item)),
            Value::Str(s, Arrival { code, route: Route::Constant { is_folded, .. }, .. }) => {
                let (birth, object) = (birth(s), s.get());
                let is_interned = object.is_set(Field::Interned) || birth.or_else.is_some();
                let did = Did::Constant {
                    is_folded: *is_folded,
                    is_merged: birth.code != *code,
                    is_interned,
                };
                self.journal
                    .note(code, if object.meta.is_singleton { Did::Singleton } else { did });
            }
            _ => {}
        }
    }

    fn load(&self, name: &str) -> Result<Value, Stop> {
        let underscore =
            self.shown.as_ref().filter(|_| name == "_" && self.snippet.mode == Mode::Repl);
        let builtin = Function::named(name).filter(|_| !self.is_local(name)).map(Value::Function);
        let found =
            self.names.get(name).map(|(_, value)| value).or(underscore).cloned().or(builtin);
        found.ok_or_else(|| self.unbound(name, false))
    }

    fn is_local(&self, name: &str) -> bool {
        self.snippet.mode == Mode::Function && self.assigned.contains(name)
    }

    fn unbound(&self, name: &str, is_deleting: bool) -> Stop {
        if self.is_local(name) || is_deleting && self.snippet.mode == Mode::Function {
            let message = if self.python.target.rules.errors_name_more {
                format!(
                    "cannot access local variable '{name}' where it is not associated with a value"
                )
            } else {
                format!("local variable '{name}' referenced before assignment")
            };
            Exception::new("UnboundLocalError", message).into()
        } else if !is_deleting && is_pythons(name) {
            Error::Unsupported(quote(name)).into()
        } else {
            Exception::new("NameError", format!("name '{name}' is not defined")).into()
        }
    }

    /// Takes in what an operation returned: a new object, a singleton, or one of its operands.
    pub fn arrive(&mut self, s: Ref) -> Result<Value, Stop> {
        let (object, is_new) = (s.get(), s.get().meta.provenance.is_none());
        let did = match object.length() {
            _ if object.meta.is_singleton => Did::Singleton,
            _ if !is_new => Did::Unchanged,
            length => Did::Built {
                length,
                class: object.class(),
                getsizeof: Sizes::of(&object).getsizeof(),
            },
        };
        if is_new {
            self.budget.work(object.length())?;
        }
        drop(object);
        self.arrive_as(s, did, Route::Operation)
    }

    pub fn arrive_as(&mut self, s: Ref, did: Did, route: Route) -> Result<Value, Stop> {
        self.journal.note(&self.at, did);
        if s.get().meta.provenance.is_none() {
            s.edit().meta.provenance = Some(self.new_birth());
            self.budget.work(ALLOCATION)?;
            self.budget.hold(&s, None)?;
        }
        Ok(Value::Str(s, Arrival { order: self.next_number(), code: self.at.clone(), route }))
    }

    pub fn new_birth(&mut self) -> Provenance {
        Provenance { code: self.at.clone(), place: self.next_number(), ..Provenance::default() }
    }

    pub fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }
}
