//! A whole snippet, compiled and run as a file, at the prompt, or as a function.

use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

use super::frames::Frame;
use super::halt::{Halt, Refusal, Result};
use super::paste::Session;
use super::run::{NamedObject, Run, Uncaught};
use super::syntax::{Block, Statement, StatementKind};
use super::trace::{MAX_SCENES, Scene};
use super::value::{Reference, Value};
use super::vm::Vm;
use super::{Mode, Snippet, compile};
use crate::inspection::Inspection;
use crate::snippet::eval::Flow;
use crate::target::Target;
use crate::{Error, Exception};

struct Program<'a> {
    vm: Vm<'a>,
    uncaught: Vec<Uncaught>,
    /// Compiled code holds its constants, and a file's code lives to the end.
    code: Block,
    /// The last statement was a bare expression.
    ends_with_echo: bool,
}

/// Returns the run, and the work that it took.
pub fn run(snippet: &Snippet, target: Target) -> std::result::Result<(Run, u64), Error> {
    let mut program = Program {
        vm: Vm::new(snippet, target),
        uncaught: Vec::new(),
        code: Vec::new(),
        ends_with_echo: false,
    };
    let outcome = program.run();
    if let Err(Halt::Refused(refusal)) = outcome {
        return Err(snippet.source.refuse(program.vm.span, *refusal));
    }
    let work = program.vm.limits.work;
    Ok((program.finish(target), work))
}

impl Program<'_> {
    fn run(&mut self) -> Result<()> {
        let snippet = self.vm.snippet;
        if let (Mode::Repl, Some(session)) = (snippet.mode, &snippet.source.session) {
            return self.run_session(session);
        }
        let body = compile::parse(&mut self.vm, &snippet.source.text)?;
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
            match self.run_statements(&code) {
                Err(Halt::Raised(_)) => break,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Each is one step of the trace.
    fn run_statements(&mut self, statements: &[Statement]) -> Result<()> {
        let vm = &mut self.vm;
        for statement in statements {
            vm.output.statement = statement.span;
            if !vm.is_at_prompt() {
                vm.last_echo = None;
            }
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
            let is_pictured = vm.snippet.explains
                && vm.trace.steps.len() < MAX_SCENES
                && !matches!(outcome, Err(Halt::Refused(_)));
            let scene = if is_pictured { vm.scene(None) } else { Scene::default() };
            vm.trace.end_step(statement.span, None, vm.output.lines.len(), scene);
            if let Flow::Return(_) = outcome? {
                break;
            }
        }
        Ok(())
    }

    fn finish(mut self, target: Target) -> Run {
        let vm = &mut self.vm;
        vm.limits.work = 0;
        let variables = vm.own_variables();
        for (_, value) in variables.iter().take(MAX_SCENES) {
            vm.span = value.as_reference().map(|it| it.provenance().span).unwrap_or_default();
            vm.observe_shown(value);
        }
        let result = if self.ends_with_echo { vm.last_echo.clone() } else { None };
        let scene = vm.scene(result.as_ref());
        let objects = named_objects(variables, result);
        let trace = std::mem::take(&mut vm.trace);
        Run {
            objects,
            scene,
            uncaught: self.uncaught,
            steps: trace.steps,
            reasons: trace.reasons,
            costs: Some(trace.costs),
            ..Run::new(vm.snippet, target, std::mem::take(&mut vm.output.lines))
        }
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

/// Each str and bytes that has a name, or that is the snippet's result.
fn named_objects(variables: Vec<(String, Value)>, result: Option<Value>) -> Vec<NamedObject> {
    let mut found: indexmap::IndexMap<_, (Vec<String>, Reference)> = indexmap::IndexMap::new();
    let named = variables.into_iter().map(|(name, value)| (Some(name), value));
    for (name, value) in named.chain(result.map(|value| (None, value))) {
        if let Value::Str(s) | Value::Bytes(s) = value {
            let (names, _) = found.entry(s.provenance().address).or_insert((Vec::new(), s));
            names.extend(name);
        }
    }
    // The reference that is held here is none of the program's.
    let read = |(names, s): (Vec<String>, Reference)| NamedObject {
        names,
        inspection: Inspection::of(s.object.read(1)),
    };
    found.into_values().map(read).collect()
}
