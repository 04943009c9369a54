//! The subset of Python that is modelled, as a tree.

use std::rc::Rc;

use super::source::Place;
use super::value::Value;

pub type Name = Rc<str>;

/// What the prompt compiles at once: the statements of one line, or a loop.
pub type Line = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub place: Place,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// `s += t` is `s = s + t`, as it is for every immutable type.
    Assign(Vec<Pattern>, Expression),
    Delete(Vec<Name>),
    For(Pattern, Expression, Vec<Statement>),
    Show(Expression),
    Pass,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    One(Name),
    Many(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub place: Place,
    pub form: Form,
    pub operands: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// A str literal, before the compiler has made it an object.
    Text(Vec<u32>),
    Constant(Value),
    Load(Name),
    Apply(Operator),
    /// Its first operand is the function.
    Call,
    Method(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Power,
    Negate,
    Equal {
        is_negated: bool,
    },
    Is {
        is_negated: bool,
    },
    Index,
    /// Of a sequence, a start, a stop and a step.
    Slice,
    /// `s[i] = x`, of `x`, `s` and `i`. It can only raise.
    SetItem,
    Tuple,
    List,
    FString,
}

impl Statement {
    pub fn shows_a_value(&self) -> bool {
        matches!(&self.action, Action::Show(it) if !matches!(it.form, Form::Apply(Operator::SetItem)))
    }
}

impl Expression {
    pub fn leaf(place: Place, form: Form) -> Expression {
        Expression { place, form, operands: Vec::new() }
    }

    pub fn depth(&self) -> usize {
        1 + self.operands.iter().map(Expression::depth).max().unwrap_or(0)
    }
}

impl Pattern {
    pub fn names(&self) -> &[Name] {
        match self {
            Pattern::One(name) => std::slice::from_ref(name),
            Pattern::Many(names) => names,
        }
    }
}
