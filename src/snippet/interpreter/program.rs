//! A whole snippet, compiled and run as a file, at the prompt, or as a function.

use ruff_python_ast::{IpyEscapeKind, Stmt};
use ruff_text_size::Ranged;

use super::eval::{Flow, statements};
use super::event::{Event, Listener};
use super::frames::Frame;
use super::halt::{Halt, Refusal, Result, unmodelled};
use super::output::OutputLine;
use super::paste::Session;
use super::syntax::{Block, Statement, StatementKind};
use super::value::Value;
use super::vm::Vm;
use super::{Mode, Snippet, compile};
use crate::cpython::memory::AllocatorLog;
use crate::cpython::targets::Target;
use crate::text::words::and;
use crate::text::{Span, printable, shorten};
use crate::{Error, Exception};

/// The output of a run, and how it ended.
pub struct RunResult {
    pub output: Vec<OutputLine>,
    /// There can be several only at the prompt, which continues after an exception.
    pub uncaught: Vec<Uncaught>,
    /// The units of work that the run used.
    pub work: u64,
    pub stop: Option<Stop>,
}

/// Where and why the model stopped.
#[derive(Clone, Debug)]
pub struct Stop {
    pub line: usize,
    pub cause: StopCause,
    pub error: Error,
    /// The unsupported features that are visible in the source.
    pub unsupported: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    Unmodelled,
    Limit,
    /// A limit, in a loop or a recursion that may never end.
    Loop,
    NoInput,
}

#[derive(Clone, Debug)]
pub struct Uncaught {
    pub exception: Exception,
    pub line: Option<usize>,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    /// The top-level statement that it ended.
    pub statement: Span,
}

struct Program<'a> {
    vm: Vm<'a>,
    uncaught: Vec<Uncaught>,
    /// Compiled code owns its constants, and the code of a file lives until the end of the run.
    code: Block,
    /// The last statement was a bare expression whose value was shown.
    ends_with_echo: bool,
}

pub fn execute(
    snippet: &Snippet,
    target: Target,
    listener: &mut dyn Listener,
) -> std::result::Result<RunResult, Error> {
    super::limits::on_a_large_stack(|| {
        let mut program = Program {
            vm: Vm::new(snippet, target, listener),
            uncaught: Vec::new(),
            code: Vec::new(),
            ends_with_echo: false,
        };
        let stop = match program.run() {
            Err(Halt::Refused(refusal)) => Some(program.stop(*refusal)?),
            _ => None,
        };
        Ok(program.finish(stop))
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
        if let Some((Stmt::IpyEscapeCommand(magic), timed)) = body.split_first()
            && magic.kind == IpyEscapeKind::Magic2
        {
            self.vm.span = snippet
                .source
                .place(snippet.source.line(Span { start: magic.start().into(), end: 0 }), 1);
            return self.run_timed_cell(&magic.value, timed);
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

    /// Runs a cell that begins with `%%timeit`, which may have options for the number of runs.
    fn run_timed_cell(&mut self, magic: &str, body: &[Stmt]) -> Result<()> {
        let is_count = |word: &str| {
            word.trim_start_matches(['-', 'n', 'r']).bytes().all(|it| it.is_ascii_digit())
        };
        let mut options = magic.split_whitespace();
        if options.next() != Some("timeit")
            || !options.all(|word| is_count(word) && !word.starts_with(char::is_alphabetic))
        {
            return Err(unmodelled("this IPython command"));
        }
        let span = self.vm.span;
        let kind = StatementKind::Timeit(Box::new(compile::timed_cell(&mut self.vm, body)?));
        self.run_statements(&[Statement { span, kind }])
    }

    /// Each input is parsed separately, so a syntax error in one does not affect the others.
    fn run_session(&mut self, session: &Session) -> Result<()> {
        let snippet = self.vm.snippet;
        for lines in session.lines_of_inputs() {
            let code = snippet.source.only_lines(lines.clone());
            let outcome = compile::parse(&mut self.vm, &code).and_then(|body| {
                if snippet.is_in_ipython() { self.run_input(&body) } else { self.run_lines(&body) }
            });
            if let Err(Halt::Refused(refusal)) = &outcome
                && let Refusal::Syntax(error) = &**refusal
            {
                self.uncaught.push(Uncaught {
                    exception: Exception::new(error.class.name(), &error.message),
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

    /// Python's prompt reads one line or one compound statement at a time.
    fn run_lines(&mut self, body: &[Stmt]) -> Result<()> {
        let source = &self.vm.snippet.source;
        let share_a_line = |a: &Stmt, b: &Stmt| {
            !source.text[a.end().to_usize()..b.start().to_usize()].contains('\n')
        };
        body.chunk_by(share_a_line).try_for_each(|input| self.run_input(input))
    }

    /// The prompt compiles each input just before it runs it. An exception ends only that input.
    fn run_input(&mut self, input: &[Stmt]) -> Result<()> {
        let is_ipython = self.vm.snippet.is_in_ipython();
        let are_separate = is_ipython || self.vm.rules().has_new_prompt;
        let units = input.chunks(if are_separate { 1 } else { input.len() });
        for (remaining, unit) in (0..units.len()).rev().zip(units) {
            // IPython shows no value from inside a loop, nor one that a semicolon follows.
            let after = &self.vm.snippet.source.text[unit[0].end().to_usize()..];
            let is_shown = unit[0].is_expr_stmt() && !after.trim_start().starts_with(';');
            let echoes = remaining == 0 && (!is_ipython || is_shown);
            let code = compile::module(&mut self.vm, unit, echoes)?;
            self.vm.tracer.line = None;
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
                vm.output.last_echo = None;
            }
            vm.span = statement.span;
            let printed_before = vm.output.lines.len();
            vm.python.log = vm.snippet.explains.then(AllocatorLog::default);
            let outcome = statements::execute(vm, statement);
            let allocations = vm.python.log.take().and_then(|log| log.take());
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
            // A statement at which the model stopped is not complete.
            let allocations = allocations.as_deref().filter(|_| outcome.is_ok());
            vm.emit(Event::StatementEnded { span: statement.span, allocations });
            if let Flow::Return(_) = outcome? {
                break;
            }
        }
        Ok(())
    }

    /// Code with a syntax error never starts, so that case returns an error instead of a `Stop`.
    fn stop(&mut self, refusal: Refusal) -> std::result::Result<Stop, Error> {
        let source = &self.vm.snippet.source;
        let span = self.vm.span;
        let mut unsupported = std::mem::take(&mut self.vm.unsupported);
        let current =
            if let Refusal::Unmodelled(what) = &refusal { Some(what.clone()) } else { None };
        unsupported.retain(|it| Some(it) != current.as_ref());
        let cause = match refusal {
            Refusal::Syntax(_) => return Err(source.refuse(span, refusal)),
            Refusal::Limit(_) | Refusal::TooLong => StopCause::Limit,
            Refusal::InfiniteLoop(_)
            | Refusal::LongLoop(_)
            | Refusal::GrowingList(_)
            | Refusal::Recursion => StopCause::Loop,
            Refusal::NoInput => StopCause::NoInput,
            _ => StopCause::Unmodelled,
        };
        let mut error = source.refuse(span, refusal);
        if !unsupported.is_empty() {
            let introduction = if cause == StopCause::Unmodelled {
                "It also doesn't cover"
            } else {
                "The model also doesn't cover"
            };
            error = error.and_line(&format!(
                "{introduction} {}.",
                shorten(&printable(&and(&unsupported)), 400)
            ));
        }
        self.ends_with_echo = false;
        Ok(Stop {
            line: source.line(span),
            cause,
            error,
            unsupported: current.into_iter().chain(unsupported).collect(),
        })
    }

    fn finish(mut self, stop: Option<Stop>) -> RunResult {
        let vm = &mut self.vm;
        let result = vm.output.last_echo.take().filter(|_| self.ends_with_echo);
        vm.emit(Event::Ended(result.as_ref()));
        let output = std::mem::take(&mut vm.output.lines);
        if vm.snippet.is_last_run {
            std::mem::forget(std::mem::take(&mut vm.globals));
        }
        RunResult { output, uncaught: self.uncaught, work: vm.limits.work, stop }
    }
}

/// A string at the start of a longer file is a docstring, so its value is not shown.
fn without_docstring(mut code: Block) -> Block {
    if let [first, _, ..] = &mut code[..]
        && let StatementKind::Echo(expression) = &first.kind
        && let Some(Value::Str(s)) = expression.constant()
        && s.allocation_site().allocated_by != crate::cpython::memory::AllocatedBy::Folding
        && let StatementKind::Echo(docstring) =
            std::mem::replace(&mut first.kind, StatementKind::Pass)
    {
        first.kind = StatementKind::Evaluate(docstring);
    }
    code
}
