//! Code that seems to expect a string to change, although strings are immutable.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use ruff_python_ast::{AnyNodeRef, Expr, Stmt};

use super::syntax::{each_node, span};
use super::{
    About, Detector, DetectorInput, Reason, StatefulDetector, excerpt_of_str, location, name,
};
use crate::cpython::memory::Address;
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::syntax::ExpressionKind;
use crate::snippet::interpreter::value::Value;
use crate::text::{Span, printable};

pub const RESULT_DROPPED: Detector = Detector {
    id: "result-dropped",
    about: About::Unchanged,
    input: DetectorInput::EventHistory(|| Box::<ResultDropped>::default()),
};

/// `s.upper()` as a statement. It is ignored for `join` and `format`, if the result equals `s`, or
/// if the same scope later uses `s` only in other such statements.
#[derive(Default)]
struct ResultDropped {
    /// Each use of a variable: its name, its span, and the span of the enclosing function, if any.
    uses: Vec<(String, Span, Option<Span>)>,
    functions: Vec<Span>,
    discarded: Vec<(String, Reason)>,
}

impl StatefulDetector for ResultDropped {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        match *event {
            Event::Compiled(body) => self.find_uses(body),
            Event::Discarded { expression, value: Value::Str(result) } => {
                let ExpressionKind::Call { function, .. } = &expression.kind else { return None };
                let ExpressionKind::Attribute { object, name: method, .. } = &function.kind else {
                    return None;
                };
                let ExpressionKind::Variable(variable) = &object.kind else { return None };
                let Some(Value::Str(s)) = state.value_of(variable) else { return None };
                if matches!(&**method, "join" | "format") || s.object.has_text_of(&result.object) {
                    return None;
                }
                let sentences = [
                    format!(
                        "{} returns a different string, and does not change {}.",
                        location(state),
                        name(&variable.name)
                    ),
                    "To keep the result, write:".into(),
                ];
                let advice = printable(&format!(
                    "{} = {}",
                    variable.name,
                    state.snippet.source.code(expression.span)
                ));
                self.discarded.push((
                    variable.name.to_string(),
                    Reason::new(expression.span, sentences).with_advice(advice),
                ));
            }
            _ => return None,
        }
        let is_used_later = |variable: &str, discarded: Span| {
            let scope = self.function_at(discarded);
            self.uses.iter().any(|(used, at, function)| {
                used == variable && at.start >= discarded.end && *function == scope
            })
        };
        let (_, reason) =
            self.discarded.iter().find(|(variable, it)| is_used_later(variable, it.span))?;
        Some(reason.clone())
    }
}

impl ResultDropped {
    fn find_uses(&mut self, body: &[Stmt]) {
        let mut discarded_receivers = HashSet::new();
        each_node(body, |node| match node {
            AnyNodeRef::StmtFunctionDef(function) => self.functions.push(span(function)),
            AnyNodeRef::StmtExpr(statement) => {
                let method =
                    statement.value.as_call_expr().and_then(|call| call.func.as_attribute_expr());
                discarded_receivers.extend(method.map(|method| span(&*method.value)));
            }
            AnyNodeRef::ExprName(it)
                if it.ctx.is_load() && !discarded_receivers.contains(&span(it)) =>
            {
                self.uses.push((it.id.to_string(), span(it), self.function_at(span(it))));
            }
            _ => {}
        });
    }

    fn function_at(&self, code: Span) -> Option<Span> {
        self.functions.iter().rfind(|function| function.contains(code)).copied()
    }
}

pub const PARAMETER_REBOUND: Detector = Detector {
    id: "parameter-rebound",
    about: About::Unchanged,
    input: DetectorInput::EventHistory(|| Box::<ParameterRebound>::default()),
};

/// A function assigns another string to its parameter, while the caller has a name for the
/// original. It is ignored if the function returns a value that the caller uses.
#[derive(Default)]
struct ParameterRebound {
    expression_statements: HashSet<Span>,
    /// The arguments of each call in progress, keyed by its stack depth and its span.
    passed: HashMap<(usize, Span), Vec<PassedString>>,
}

struct PassedString {
    slot: usize,
    address: Address,
    text: String,
}

impl StatefulDetector for ParameterRebound {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        let call = (state.frames.len(), state.span);
        match *event {
            Event::Compiled(body) => {
                self.expression_statements.extend(expression_statement_spans(body))
            }
            Event::Called => drop(self.passed.insert(call, strings_bound_in_caller(state))),
            Event::Returned(result) => {
                let frame = state.frames.last()?;
                let rebound = self.passed.remove(&call)?.into_iter().find(|argument| {
                    let now = frame.cells[argument.slot].borrow();
                    matches!(&*now, Some(Value::Str(s)) if s.allocation_site().address != argument.address)
                })?;
                let is_shown = state.snippet.is_at_prompt() && state.calls().count() == 1;
                if result.is_some()
                    && (!self.expression_statements.contains(&state.span) || is_shown)
                {
                    return None;
                }
                let line = state.snippet.source.line(state.span);
                let sentences = [
                    format!(
                        "The call on line {line} does not change its caller's string, {}.",
                        rebound.text
                    ),
                    format!(
                        "A string never changes: {}() only assigns another string to its local name {}. The caller gets that string only if it is returned and assigned.",
                        name(&frame.scope.name),
                        name(&frame.scope.locals[rebound.slot].name)
                    ),
                ];
                return Some(Reason::new(state.span, sentences));
            }
            _ => {}
        }
        None
    }
}

/// The string arguments of a new call for which the caller has a name.
fn strings_bound_in_caller(state: &State) -> Vec<PassedString> {
    let Some((call, outer)) = state.frames.split_last() else { return Vec::new() };
    let callers = State { frames: outer, ..*state };
    let named = [callers.top_level_variables(), callers.local_variables()].concat();
    let mut arguments = Vec::new();
    for (slot, cell) in call.cells.iter().enumerate() {
        if let Some(Value::Str(s)) = &*cell.borrow()
            && named.iter().any(|(_, value)| matches!(value, Value::Str(other) if other.is(s)))
        {
            arguments.push(PassedString {
                slot,
                address: s.allocation_site().address,
                text: excerpt_of_str(s),
            });
        }
    }
    arguments
}

pub const OTHER_NAME_KEPT: Detector = Detector {
    id: "other-name-kept",
    about: About::Unchanged,
    input: DetectorInput::Events(other_name_kept),
};

/// `b = a`, and then `a += '!'`. It is ignored if the two names share an object only because they
/// were assigned equal constants.
fn other_name_kept(event: &Event, state: &State) -> Option<Reason> {
    let Event::Rebinding { variable, old } = *event else { return None };
    let (other, _) = state.local_variables().into_iter().find(|(other, value)| {
        let is_alias =
            matches!(value, Value::Str(s) if Rc::ptr_eq(&s.alias_chain, &old.alias_chain));
        is_alias && **other != *variable.name && old.length() > 0
    })?;
    let sentences = [format!(
        "{} builds a new string for {}, so {} still refers to the old one, {}.",
        location(state),
        name(&variable.name),
        name(&other),
        excerpt_of_str(old)
    )];
    Some(Reason::new(state.span, sentences))
}

pub const LOOP_VARIABLE_REBOUND: Detector = Detector {
    id: "loop-variable-rebound",
    about: About::Unchanged,
    input: DetectorInput::EventHistory(|| Box::<LoopVariableRebound>::default()),
};

/// `for word in words: word = word.upper()`, over a list of strings. It is ignored if more
/// statements follow the assignment, because they may use the new string.
#[derive(Default)]
struct LoopVariableRebound {
    /// Maps the span of each loop's iterable to the loop variable and the span of the assignment.
    loops: HashMap<Span, (String, Span)>,
}

impl StatefulDetector for LoopVariableRebound {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        if let Event::Compiled(body) = *event {
            each_node(body, |node| self.loops.extend(ends_by_rebinding(node)));
        }
        let Event::Iterating(Value::List(items)) = *event else { return None };
        let (variable, assignment) = self.loops.get(&state.span)?;
        let Some(Value::Str(_)) = items.get().first() else { return None };
        let sentences = [
            format!(
                "{} only assigns a new string to the name {}, and the list still refers to the old one.",
                state.snippet.source.locate(*assignment),
                name(variable)
            ),
            "Build a new list with a comprehension, or assign to the list item by its index."
                .into(),
        ];
        Some(Reason::new(*assignment, sentences))
    }
}

fn ends_by_rebinding(node: AnyNodeRef) -> Option<(Span, (String, Span))> {
    let AnyNodeRef::StmtFor(for_loop) = node else { return None };
    let last = for_loop.body.last()?;
    let assigned: &Expr = match last {
        Stmt::Assign(assign) if assign.targets.len() == 1 => &assign.targets[0],
        Stmt::AugAssign(assign) => &assign.target,
        _ => return None,
    };
    let variable = &for_loop.target.as_name_expr()?.id;
    (assigned.as_name_expr()?.id == *variable)
        .then(|| (span(&*for_loop.iter), (variable.to_string(), span(last))))
}

pub const ITEM_ASSIGNMENT: Detector = Detector {
    id: "item-assignment",
    about: About::Unchanged,
    input: DetectorInput::Events(item_assignment),
};

/// `s[0] = 'H'`, and `del s[0]`.
fn item_assignment(event: &Event, state: &State) -> Option<Reason> {
    let noun = match event {
        Event::ImmutableItemWrite(Value::Str(_)) => "string",
        Event::ImmutableItemWrite(Value::Bytes(_)) => "bytes object",
        _ => return None,
    };
    let sentences = [
        format!("A {noun} never changes after it is created."),
        "Build a new one from its slices, as in s[:i] + new + s[i + 1:].".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const NO_RETURN: Detector = Detector {
    id: "no-return",
    about: About::Unchanged,
    input: DetectorInput::EventHistory(|| Box::<NoReturn>::default()),
};

/// The result of a function is used, but the function builds a string and ends without a `return`.
#[derive(Default)]
struct NoReturn {
    expression_statements: HashSet<Span>,
    /// The calls that appear in the source, unlike those that `timeit` or `sorted` makes.
    source_calls: HashSet<(Span, String)>,
}

impl StatefulDetector for NoReturn {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        if let Event::Compiled(body) = *event {
            self.expression_statements.extend(expression_statement_spans(body));
            each_node(body, |node| {
                if let AnyNodeRef::ExprCall(call) = node
                    && let Expr::Name(function) = &*call.func
                {
                    self.source_calls.insert((span(call), function.id.to_string()));
                }
            });
        }
        let Event::Returned(None) = event else { return None };
        let frame = state.frames.last()?;
        let is_built_here = |value: &Value| matches!(value, Value::Str(s) if frame.scope.span.contains(s.alias_chain.span));
        let is_used = self.source_calls.contains(&(state.span, frame.scope.name.clone()))
            && !self.expression_statements.contains(&state.span);
        if !is_used || !frame.bound_variables().iter().any(|(_, value)| is_built_here(value)) {
            return None;
        }
        let sentences = [
            format!(
                "{} gives None, because {}() ends without a return.",
                location(state),
                name(&frame.scope.name)
            ),
            "The local names of a function are deleted when it ends, so it must return the string that it built."
                .into(),
        ];
        Some(Reason::new(state.span, sentences))
    }
}

/// The expression statements, whose values nothing uses.
fn expression_statement_spans(body: &[Stmt]) -> Vec<Span> {
    let mut expression_statements = Vec::new();
    each_node(body, |node| {
        if let AnyNodeRef::StmtExpr(statement) = node {
            expression_statements.push(span(&*statement.value));
        }
    });
    expression_statements
}
