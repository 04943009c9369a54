//! A whole snippet, compiled and run as a file, at the prompt, or as a function.

use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

use super::event::{Event, Listener};
use super::frames::Frame;
use super::halt::{Halt, Refusal, Result, unmodelled};
use super::output::OutputLine;
use super::paste::Session;
use super::syntax::{Block, Statement, StatementKind};
use super::value::Value;
use super::vm::Vm;
use super::{Mode, Snippet, compile};
use crate::snippet::eval::Flow;
use crate::target::Target;
use crate::text::Span;
use crate::{Error, Exception};

/// What a real interpreter would show of the run.
pub struct Outcome {
    pub output: Vec<OutputLine>,
    /// Only the prompt goes on after one.
    pub uncaught: Vec<Uncaught>,
    /// How much of the model's limit it took.
    pub work: u64,
}

#[derive(Clone, Debug)]
pub struct Uncaught {
    pub exception: Exception,
    pub line: Option<usize>,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    /// The statement at the top level that it ended.
    pub statement: Span,
}

struct Program<'a> {
    vm: Vm<'a>,
    uncaught: Vec<Uncaught>,
    /// Compiled code holds its constants, and a file's code lives to the end.
    code: Block,
    /// The last statement was a bare expression.
    ends_with_echo: bool,
}

pub fn execute(
    snippet: &Snippet,
    target: Target,
    listener: &mut dyn Listener,
) -> std::result::Result<Outcome, Error> {
    // The model recurses as deep as the code does, and not every thread has the room for that.
    stacker::grow(super::limits::STACK_SIZE, || {
        let mut program = Program {
            vm: Vm::new(snippet, target, listener),
            uncaught: Vec::new(),
            code: Vec::new(),
            ends_with_echo: false,
        };
        if let Err(Halt::Refused(refusal)) = program.run() {
            return Err(snippet.source.refuse(program.vm.span, *refusal));
        }
        Ok(program.finish())
    })
}

impl Program<'_> {
    fn run(&mut self) -> Result<()> {
        let snippet = self.vm.snippet;
        if let (Mode::Repl, Some(session)) = (snippet.mode, &snippet.source.session) {
            return self.run_session(session);
        }
        let body = compile::parse(&mut self.vm, &snippet.source.text)?;
        if snippet.mode == Mode::Script
            && let Some(codec) = snippet.source.declared_encoding()
        {
            return Err(unmodelled(format!("a file that declares the encoding {codec}")));
        }
        match snippet.mode {
            Mode::Script => self.run_file(&body),
            Mode::Function => self.run_function(&body),
            Mode::Repl => self.run_lines(&body),
            Mode::Cell => self.run_input(&body),
        }
    }

    /// A file is compiled whole before any of it runs.
    fn run_file(&mut self, body: &[Stmt]) -> Result<()> {
        let code = without_docstring(compile::module(&mut self.vm, body, true)?);
        let outcome = self.run_statements(&code);
        self.code = code;
        outcome
    }

    fn run_function(&mut self, body: &[Stmt]) -> Result<()> {
        let function = compile::function(&mut self.vm, body)?;
        self.vm.frames.push(Frame::new(&function.scope, &self.vm.capture(&function.scope), false));
        let code = without_docstring(function.body);
        let outcome = self.run_statements(&code);
        self.code = code;
        outcome
    }

    /// Each input is read apart, so that a slip in one doesn't keep the others from running.
    fn run_session(&mut self, session: &Session) -> Result<()> {
        let snippet = self.vm.snippet;
        for lines in session.lines_of_inputs() {
            let code = snippet.source.only(lines.clone());
            let outcome = compile::parse(&mut self.vm, &code).and_then(|body| {
                if snippet.is_in_ipython() { self.run_input(&body) } else { self.run_lines(&body) }
            });
            if let Err(Halt::Refused(refusal)) = &outcome
                && let Refusal::Syntax(message) = &**refusal
            {
                let is_indent = message.contains("indent");
                let class = if is_indent { "IndentationError" } else { "SyntaxError" };
                self.uncaught.push(Uncaught {
                    exception: Exception::new(class, message),
                    line: Some(snippet.source.line(self.vm.span)),
                    suggestion: None,
                    statement: snippet.source.line_span(lines.start),
                });
            } else {
                outcome?;
            }
        }
        Ok(())
    }

    /// Python's own prompt takes a line at a time, or a whole block.
    fn run_lines(&mut self, body: &[Stmt]) -> Result<()> {
        let source = &self.vm.snippet.source;
        let share_a_line = |a: &Stmt, b: &Stmt| {
            !source.text[a.end().to_usize()..b.start().to_usize()].contains('\n')
        };
        body.chunk_by(share_a_line).try_for_each(|input| self.run_input(input))
    }

    /// The prompt compiles and runs by turns. An exception ends only the input that raised it.
    fn run_input(&mut self, input: &[Stmt]) -> Result<()> {
        let is_ipython = self.vm.snippet.is_in_ipython();
        let are_apart = is_ipython || self.vm.rules().prompt_compiles_statements_apart;
        let units = input.chunks(if are_apart { 1 } else { input.len() });
        for (remaining, unit) in (0..units.len()).rev().zip(units) {
            // IPython shows no value from inside a loop, nor one that a semicolon follows.
            let after = &self.vm.snippet.source.text[unit[0].end().to_usize()..];
            let is_shown = unit[0].is_expr_stmt() && !after.trim_start().starts_with(';');
            let echoes = remaining == 0 && (!is_ipython || is_shown);
            let code = compile::module(&mut self.vm, unit, echoes)?;
            self.vm.line = None;
            match self.run_statements(&code) {
                Err(Halt::Raised(_)) => break,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn run_statements(&mut self, statements: &[Statement]) -> Result<()> {
        let vm = &mut self.vm;
        for statement in statements {
            vm.output.statement = statement.span;
            if !vm.snippet.is_at_prompt() {
                vm.last_echo = None;
            }
            vm.span = statement.span;
            let printed_before = vm.output.lines.len();
            let outcome = vm.execute(statement);
            if let Err(Halt::Raised(raised)) = &outcome {
                self.uncaught.push(Uncaught {
                    exception: raised.exception.clone(),
                    line: Some(vm.snippet.source.line(vm.span)),
                    suggestion: raised.suggestion.clone(),
                    statement: statement.span,
                });
            }
            self.ends_with_echo = matches!(statement.kind, StatementKind::Echo(_))
                && outcome.is_ok()
                && vm.output.lines.len() > printed_before;
            vm.report(Event::StatementEnded(statement.span));
            if let Flow::Return(_) = outcome? {
                break;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Outcome {
        let vm = &mut self.vm;
        let result = vm.last_echo.take().filter(|_| self.ends_with_echo);
        vm.report(Event::Ended(result.as_ref()));
        let output = std::mem::take(&mut vm.output.lines);
        Outcome { output, uncaught: self.uncaught, work: vm.limits.work }
    }
}

/// A string at the start of a longer file documents it, and is no value to show.
fn without_docstring(mut code: Block) -> Block {
    if let [first, _, ..] = &mut code[..]
        && let StatementKind::Echo(expression) = &first.kind
        && let Some(Value::Str(s)) = expression.constant()
        && s.provenance().maker != crate::memory::Maker::Folding
        && let StatementKind::Echo(docstring) =
            std::mem::replace(&mut first.kind, StatementKind::Pass)
    {
        first.kind = StatementKind::Evaluate(docstring);
    }
    code
}
