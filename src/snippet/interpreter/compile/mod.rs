//! Compiles source to the typed tree, as CPython's compiler compiles it to bytecode.
//!
//! `parse` runs Ruff's parser. For invalid source, `diagnosis` and `tokenizer` find the error that
//! CPython reports. `statements` and `expressions` convert Ruff's tree to ours, and `unsupported`
//! handles code that is not modelled. During the conversion, `scopes` assigns a slot to each name,
//! `literals` reads string literals, and `constants` folds, merges and interns constants.

mod annotations;
mod constants;
mod diagnosis;
mod expressions;
mod functions;
mod literals;
mod loop_exits;
mod parse;
mod scopes;
mod statements;
mod tokenizer;
mod unsupported;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use indexmap::IndexSet;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

pub use parse::parse;

use super::event::{Event, Phase};
use super::halt::{Halt, Refusal, Result, unmodelled};
use super::limits::{MAX_NESTING, cost, limit_reached};
use super::source::SyntaxError;
use super::syntax::{Block, FunctionCode, Name, TimedCode};
use super::value::Value;
use super::vm::Vm;
use crate::text::Span;
use scopes::OpenScope;

/// Compiles one unit: a file, or one input at the prompt.
struct Compiler<'a, 'vm> {
    vm: &'a mut Vm<'vm>,
    source: &'a str,
    /// The span that is reported for all of the code, if it came from a string in the snippet.
    fixed_span: Option<Span>,
    /// Identifies this compilation unit.
    unit_id: usize,
    scopes: Vec<OpenScope>,
    mentioned_at_top_level: IndexSet<Name>,
    /// Every constant that was created. The operands of a folded constant are freed before merging.
    constants: Vec<Weak<RefCell<Value>>>,
    /// The docstrings in which the compiler has left a UTF-8 copy.
    encoded_docstrings: Vec<Vec<u32>>,
    /// Whether a bare expression here shows its value.
    echoes: bool,
    /// Whether the code can access the snippet's globals. It can be false only for `timeit`.
    sees_globals: bool,
    is_in_loop: bool,
    nesting: usize,
}

/// Compiles statements at the top level.
pub fn module(vm: &mut Vm, body: &[ast::Stmt], echoes: bool) -> Result<Block> {
    let source = &vm.snippet.source.text;
    Compiler::new(vm, source, None).compile(|compiler| {
        compiler.echoes = echoes;
        compiler.declare_globals(body);
        compiler.unit(body)
    })
}

/// Compiles the whole snippet as the body of a function.
pub fn function(vm: &mut Vm, body: &[ast::Stmt]) -> Result<FunctionCode> {
    let source = &vm.snippet.source.text;
    Compiler::new(vm, source, None).compile(|compiler| {
        compiler.echoes = true;
        compiler.open_function("<function>", &[], &[body])?;
        let body = compiler.unit(body)?;
        Ok(FunctionCode { scope: compiler.close_scope(), parameters: 0, has_varargs: false, body })
    })
}

/// Compiles the rest of a cell that begins with `%%timeit`.
pub fn timed_cell(vm: &mut Vm, body: &[ast::Stmt]) -> Result<TimedCode> {
    let source = &vm.snippet.source.text;
    Compiler::new(vm, source, None).compile(|compiler| {
        compiler.open_function("inner", &[], &[body])?;
        let body = compiler.unit(body)?;
        Ok(TimedCode { scope: compiler.close_scope(), setup: Vec::new(), body })
    })
}

/// Compiles the setup code and the timed code that are passed to `timeit`.
pub fn timed(vm: &mut Vm, setup: &str, body: &str, sees_globals: bool) -> Result<TimedCode> {
    let span = vm.span;
    let source = format!("{setup}\n{body}");
    let statements = parse(vm, &source);
    vm.span = span;
    let statements = statements.map_err(|_| unmodelled("timing code that doesn't compile"))?;
    let setup_length = statements.partition_point(|it| it.start().to_usize() < setup.len());
    let (setup, body) = statements.split_at(setup_length);
    Compiler::new(vm, &source, Some(span)).compile(|compiler| {
        compiler.sees_globals = sees_globals;
        compiler.open_function("inner", &[], &[setup, body])?;
        let setup = compiler.block(setup)?;
        let body = compiler.block(body)?;
        Ok(TimedCode { scope: compiler.close_scope(), setup, body })
    })
}

impl<'a, 'vm> Compiler<'a, 'vm> {
    fn new(vm: &'a mut Vm<'vm>, source: &'a str, fixed_span: Option<Span>) -> Self {
        Compiler {
            unit_id: vm.new_address().0 as usize,
            vm,
            source,
            fixed_span,
            scopes: Vec::new(),
            mentioned_at_top_level: IndexSet::new(),
            constants: Vec::new(),
            encoded_docstrings: Vec::new(),
            echoes: false,
            sees_globals: true,
            is_in_loop: false,
            nesting: 0,
        }
    }

    fn compile<T>(mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let span = self.vm.span;
        let phase = self.vm.phase;
        self.vm.phase = Phase::Compiling;
        let code = lower(&mut self).and_then(|code| self.merge_constants().map(|()| code));
        self.vm.phase = phase;
        if code.is_ok() {
            self.vm.span = span;
        }
        code
    }

    fn unit(&mut self, body: &[ast::Stmt]) -> Result<Block> {
        self.record_docstring(body);
        let block = self.block(body)?;
        self.vm.emit(Event::Compiled(body));
        Ok(block)
    }

    /// Makes this node the location of any error, and returns its span.
    fn set_location(&mut self, node: &impl Ranged) -> Span {
        let own = Span { start: node.start().into(), end: node.end().into() };
        self.vm.span = self.fixed_span.unwrap_or(own);
        self.vm.span
    }

    /// An error that releases before 3.10 report on the line of some earlier statement.
    fn imprecise_error(&self, message: &str) -> Halt {
        let has_known_line = self.vm.rules().has_precise_syntax_errors;
        Refusal::Syntax(SyntaxError { has_known_line, ..SyntaxError::new(message) }).into()
    }

    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(limit_reached(format!("{MAX_NESTING} levels of nesting")));
        }
        self.vm.limits.spend(cost::NEW_OBJECT)?;
        self.nesting += 1;
        let lowered = lower(self);
        self.nesting -= 1;
        lowered
    }

    fn constant(&mut self, value: Value) -> super::syntax::ExpressionKind {
        let constant = Rc::new(RefCell::new(value));
        self.constants.push(Rc::downgrade(&constant));
        super::syntax::ExpressionKind::Constant(constant)
    }
}
