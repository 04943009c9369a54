//! Ruff's parser, set to the release in use, and its errors put where Python puts them.

use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_ast::{PythonVersion, Suite};
use ruff_python_parser::{
    LexicalErrorType, Mode, ParseError, ParseErrorType, ParseOptions, parse_unchecked,
};
use ruff_text_size::Ranged;

use crate::snippet::halt::{Result, syntax_error};
use crate::snippet::vm::Vm;
use crate::text::{Span, printable};

struct Mistake {
    offset: u32,
    message: String,
}

pub fn parse(vm: &mut Vm, source: &str) -> Result<Suite> {
    let has_magic =
        source.lines().any(|line| line.starts_with("%time") || line.starts_with("%%time"));
    let version = PythonVersion { major: 3, minor: vm.python.target.version().minor() };
    let options = ParseOptions::from(if has_magic { Mode::Ipython } else { Mode::Module });
    let parsed = parse_unchecked(source, options.with_target_version(version));

    let unclosed = unclosed_bracket(source, parsed.tokens());
    let errors = parsed.errors().iter().filter(|error| match error.error {
        // The parser knows fewer names of characters than the newest release, so `literals` checks them.
        ParseErrorType::Lexical(LexicalErrorType::UnicodeError) => false,
        // Python looks at a call's arguments together only once it has read them all.
        ParseErrorType::PositionalAfterKeywordArgument
        | ParseErrorType::UnparenthesizedGeneratorExpression => {
            unclosed.is_none_or(|bracket| bracket > error.location.start().into())
                || vm.rules().reports_unclosed_bracket
        }
        _ => true,
    });
    let errors = errors.map(|it| Mistake {
        offset: offset_of(it, source, parsed.tokens()),
        message: it.error.to_string(),
    });
    let too_new = parsed.unsupported_syntax_errors().iter();
    let too_new =
        too_new.map(|it| Mistake { offset: it.range.start().into(), message: it.to_string() });
    let Some(mut mistake) = errors.chain(too_new).min_by_key(|it| it.offset) else {
        return Ok(parsed.try_into_module().expect("a module was asked for").into_suite());
    };
    if let Some(bracket) = unclosed
        && bracket <= mistake.offset
    {
        if vm.rules().reports_unclosed_bracket {
            let message = format!("'{}' was never closed", &source[bracket as usize..][..1]);
            mistake = Mistake { offset: bracket, message };
        } else {
            // A line break means nothing inside brackets, so Python stumbles on what follows it.
            let rest = &source[mistake.offset as usize..];
            let next = source.len() - rest.trim_start().len();
            mistake.offset = next.min(source.trim_end().len()) as u32;
        }
    }
    if source[mistake.offset as usize..].starts_with(['‘', '’', '“', '”']) {
        mistake.message = "this quote is curly, and Python needs a straight one: ' or \"".into();
    }
    vm.span = Span { start: mistake.offset, end: mistake.offset };
    Err(syntax_error(printable(&mistake.message)))
}

/// For a missing block, Python names the code that stands in its place, or else the last line.
fn offset_of(error: &ParseError, source: &str, tokens: &Tokens) -> u32 {
    let start = error.location.start();
    let lacks_a_block = matches!(&error.error, ParseErrorType::OtherError(message) if message.starts_with("Expected an indented block"));
    if !lacks_a_block {
        return start.into();
    }
    let is_code = |token: &&Token| {
        let is_blank = token.kind().is_trivia() || source[token.range()].trim().is_empty();
        token.start() >= start && !is_blank
    };
    tokens.iter().find(is_code).map_or(source.len() as u32, |token| token.start().into())
}

/// Where the innermost bracket is that stays open to the end.
fn unclosed_bracket(source: &str, tokens: &Tokens) -> Option<u32> {
    let mut open = Vec::new();
    for token in tokens.iter() {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                open.push(token.start().into())
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => drop(open.pop()),
            // A string that never ends has swallowed whatever closed the bracket.
            TokenKind::Unknown if !source[token.range()].trim().is_empty() => return None,
            _ => {}
        }
    }
    open.pop()
}
