//! Runs Ruff's parser with the grammar of the target release.

use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{PythonVersion, Suite};
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};
use ruff_text_size::Ranged;

use super::diagnosis::{Diagnosis, diagnose};
use crate::snippet::interpreter::halt::{Refusal, Result, syntax_error, unmodelled};
use crate::snippet::interpreter::limits::{MAX_NESTING, limit_reached};
use crate::snippet::interpreter::vm::Vm;
use crate::text::Span;

pub fn parse(vm: &mut Vm, source: &str) -> Result<Suite> {
    let has_magic =
        source.lines().any(|line| line.starts_with("%time") || line.starts_with("%%time"));
    let mode = if has_magic || vm.snippet.is_in_ipython() { Mode::Ipython } else { Mode::Module };
    let version = PythonVersion { major: 3, minor: vm.python.target.version().minor() };
    let parsed = parse_unchecked(source, ParseOptions::from(mode).with_target_version(version));

    check_bracket_depth(vm, parsed.tokens())?;

    let Some(Diagnosis { offset, error }) = diagnose(source, &parsed, *vm.rules()) else {
        return Ok(parsed.try_into_module().expect("the mode parses a module").into_suite());
    };
    vm.span = Span { start: offset as u32, end: offset as u32 };
    if is_match_inside_a_line(source, offset) {
        return Err(unmodelled("the name match after a semicolon or a colon"));
    }
    if mode == Mode::Ipython && is_help_request(source, offset) {
        return Err(unmodelled("this IPython command"));
    }
    Err(Refusal::Syntax(error).into())
}

/// Applies the limit that CPython's tokenizer has on open brackets.
fn check_bracket_depth(vm: &mut Vm, tokens: &Tokens) -> Result<()> {
    const MAX_BRACKETS: usize = 200;
    let mut depth: usize = 0;
    for token in tokens.iter() {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => depth += 1,
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                depth = depth.saturating_sub(1)
            }
            _ => {}
        }
        if depth > MAX_BRACKETS && vm.rules().limits_brackets {
            vm.span = Span { start: token.start().into(), end: token.end().into() };
            return Err(syntax_error("too many nested parentheses"));
        } else if depth > MAX_NESTING && !vm.rules().limits_brackets {
            return Err(limit_reached(format!("{MAX_NESTING} levels of nesting")));
        }
    }
    Ok(())
}

/// After `;` or `:`, Ruff parses `match` as a keyword, although Python parses it as a name.
fn is_match_inside_a_line(source: &str, offset: usize) -> bool {
    let (before, after) = source.split_at(offset);
    after.starts_with("match") && before.trim_end_matches(' ').ends_with([';', ':'])
}

/// IPython treats any line that ends in `?` as a request for help. Ruff accepts only some of them.
fn is_help_request(source: &str, offset: usize) -> bool {
    source[offset..].lines().next().is_some_and(|rest| rest.trim_end().ends_with('?'))
}
