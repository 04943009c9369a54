//! The typed syntax tree of the modelled Python, with names resolved and constants created.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::value::Value;
use crate::text::Span;

pub type Name = Rc<str>;
pub type Block = Vec<Statement>;

pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
}

pub enum StatementKind {
    /// An expression whose value is dropped.
    Evaluate(Expression),
    /// An expression whose value is shown, as the prompt does.
    Echo(Expression),
    Assign {
        targets: Vec<AssignTarget>,
        value: Expression,
    },
    /// `name: annotation = value`, where Python evaluates the annotation.
    Annotated {
        assignment: Box<StatementKind>,
        annotation: Annotation,
    },
    AssignSum(Box<AssignSum>),
    AugmentedAssign {
        target: AssignTarget,
        operator: Operator,
        value: Expression,
    },
    Delete(Vec<AssignTarget>),
    If {
        branches: Vec<Branch>,
        otherwise: Block,
    },
    While {
        test: Expression,
        /// The variables of the condition, if the body neither assigns them nor exits the loop, and
        /// the condition calls no function except `len`.
        condition_variables: Option<Vec<Variable>>,
        body: Block,
        otherwise: Block,
    },
    For {
        target: AssignTarget,
        iterable: Expression,
        body: Block,
        otherwise: Block,
    },
    Try(Box<Try>),
    Assert {
        test: Expression,
        message: Option<Expression>,
    },
    Def {
        variable: Variable,
        code: Rc<FunctionCode>,
        defaults: Vec<Expression>,
        annotations: Vec<Annotation>,
    },
    Return(Option<Expression>),
    /// Without an exception, it re-raises the one that is being handled.
    Raise {
        exception: Option<Expression>,
        cause: Option<Expression>,
    },
    /// The name of an unsupported feature. The run stops if it reaches this node.
    Unmodelled(String),
    /// IPython's `%timeit`.
    Timeit(Box<TimedCode>),
    Break,
    Continue,
    Pass,
    /// `global`, or another statement for which the compiler emits no instruction.
    Declaration,
    /// A function's docstring, which is stored and never executed.
    Docstring(#[expect(dead_code, reason = "it only keeps the string alive")] Constant),
}

/// `s += t`, or `s = left + right`. CPython may resize the string in place.
pub struct AssignSum {
    pub span: Span,
    pub variable: Variable,
    pub left: Expression,
    pub right: Expression,
    /// It is `+=`, which changes a list in place.
    pub is_augmented: bool,
    /// The store and the next statement's first load are combined into one instruction.
    pub store_is_fused: bool,
    pub has_run: Cell<bool>,
}

/// A type hint. It matters only in that evaluating it may raise.
pub enum Annotation {
    Plain(Expression),
    /// `list[str]`.
    Generic {
        class: Expression,
        arguments: Vec<Annotation>,
    },
    /// `int | None`.
    Union {
        left: Box<Annotation>,
        right: Box<Annotation>,
    },
}

pub struct Branch {
    pub test: Expression,
    pub body: Block,
}

pub struct Try {
    pub body: Block,
    pub handlers: Vec<ExceptClause>,
    pub otherwise: Block,
    pub finally: Block,
}

pub struct ExceptClause {
    pub span: Span,
    pub classes: Option<Expression>,
    pub variable: Option<Variable>,
    pub body: Block,
}

/// An assignment target: the part before `=`, or after `for` or `del`.
pub enum AssignTarget {
    Variable(Variable),
    Item { container: Box<Expression>, subscript: Box<Subscript> },
    Unpack(Vec<AssignTarget>),
}

pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

pub enum ExpressionKind {
    Constant(Constant),
    Variable(Variable),
    Unary {
        operator: UnaryOperator,
        operand: Box<Expression>,
    },
    Binary {
        operator: Operator,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    /// `'%s' % (a,)`, on the releases that compile it as an f-string.
    CompiledPercent {
        template: Box<Expression>,
        values: Box<Expression>,
    },
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Compare {
        first: Box<Expression>,
        rest: Vec<Comparison>,
    },
    Conditional {
        test: Box<Expression>,
        then: Box<Expression>,
        otherwise: Box<Expression>,
    },
    Call {
        function: Box<Expression>,
        arguments: Vec<Argument>,
        /// The span whose line CPython gives to the call instruction.
        location: Span,
    },
    Attribute {
        object: Box<Expression>,
        name: Name,
        /// The span whose line CPython gives to the lookup instruction.
        location: Span,
    },
    Subscript {
        container: Box<Expression>,
        subscript: Box<Subscript>,
    },
    List(Vec<Expression>),
    Tuple(Vec<Expression>),
    Set(Vec<Expression>),
    Dict(Vec<Pair>),
    Comprehension {
        iterable: Box<Expression>,
        code: Rc<Comprehension>,
    },
    Lambda {
        code: Rc<FunctionCode>,
        defaults: Vec<Expression>,
    },
    /// The name of an unsupported feature. The run stops if it reaches this node.
    Unmodelled(String),
    FString(Vec<Expression>),
    /// `{value!r:spec}` in an f-string.
    Field {
        value: Box<Expression>,
        conversion: Option<Conversion>,
        spec: Option<Box<Expression>>,
    },
}

/// The value is mutable so that equal constants can be merged at the end of compilation.
pub type Constant = Rc<RefCell<Value>>;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub slot: Slot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Global(usize),
    Local(usize),
}

pub enum Subscript {
    Index(Expression),
    Slice {
        start: Option<Expression>,
        stop: Option<Expression>,
        step: Option<Expression>,
        /// Each bound is omitted or is a literal, such as `2`. `-1` is not a literal.
        has_literal_bounds: bool,
    },
}

pub struct Comparison {
    pub relation: Relation,
    pub right: Expression,
}

pub struct Pair {
    pub key: Expression,
    pub value: Expression,
}

pub enum Argument {
    Positional(Expression),
    /// `*items`.
    Starred(Expression),
    Keyword(Name, Expression),
}

/// The variables of a function or a comprehension.
#[derive(Debug, Default)]
pub struct Scope {
    pub span: Span,
    pub name: String,
    /// The name with those of the enclosing functions: `outer.<locals>.inner`.
    pub qualified_name: String,
    pub locals: Vec<Local>,
    /// The warm-up counter of 3.11, which counts calls and unconditional backward jumps.
    pub ticks: Cell<u32>,
}

#[derive(Debug)]
pub struct Local {
    pub name: Name,
    /// Its slot in the enclosing scope, if it is captured from there.
    pub outer_slot: Option<usize>,
    /// An inner function uses it, so CPython keeps it in a cell.
    pub is_captured: bool,
}

/// The parameters are the first locals.
pub struct FunctionCode {
    pub scope: Rc<Scope>,
    pub parameters: usize,
    /// One more local, `*args`, receives the remaining arguments.
    pub has_varargs: bool,
    pub body: Block,
}

/// The code that `timeit` runs, compiled as one function.
pub struct TimedCode {
    pub scope: Rc<Scope>,
    pub setup: Block,
    pub body: Block,
}

pub struct Comprehension {
    pub span: Span,
    pub kind: ComprehensionKind,
    pub scope: Rc<Scope>,
    pub loops: Vec<ComprehensionLoop>,
    /// For a dict, a tuple of the key and the value.
    pub element: Expression,
}

pub struct ComprehensionLoop {
    pub target: AssignTarget,
    /// None for the first loop, whose iterable is evaluated outside the comprehension.
    pub iterable: Option<Expression>,
    pub conditions: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComprehensionKind {
    List,
    Set,
    Dict,
    Generator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Not,
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Order(Order),
    Is,
    IsNot,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// `!s`, `!r` and `!a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Str,
    Repr,
    Ascii,
}

impl Expression {
    /// The span whose line a traceback shows if the operation itself raises.
    pub fn location(&self) -> Span {
        match self.kind {
            ExpressionKind::Call { location, .. } | ExpressionKind::Attribute { location, .. } => {
                location
            }
            _ => self.span,
        }
    }

    pub fn constant_truth(&self) -> Option<bool> {
        self.constant()?.truth().ok()
    }

    pub fn constant(&self) -> Option<Value> {
        match &self.kind {
            ExpressionKind::Constant(constant) => Some(constant.borrow().clone()),
            _ => None,
        }
    }
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::FloorDivide => "//",
            Operator::Modulo => "%",
            Operator::Power => "**",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
            Operator::BitAnd => "&",
            Operator::BitOr => "|",
            Operator::BitXor => "^",
        }
    }
}

impl Order {
    pub fn symbol(self) -> &'static str {
        match self {
            Order::Less => "<",
            Order::LessOrEqual => "<=",
            Order::Greater => ">",
            Order::GreaterOrEqual => ">=",
        }
    }

    pub fn holds_for(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Order::Less => ordering.is_lt(),
            Order::LessOrEqual => ordering.is_le(),
            Order::Greater => ordering.is_gt(),
            Order::GreaterOrEqual => ordering.is_ge(),
        }
    }
}

impl Conversion {
    pub fn from_letter(letter: char) -> Option<Conversion> {
        match letter {
            's' => Some(Conversion::Str),
            'r' => Some(Conversion::Repr),
            'a' => Some(Conversion::Ascii),
            _ => None,
        }
    }
}
