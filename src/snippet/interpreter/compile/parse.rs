//! Ruff's parser, set to the release in use, and its errors put where Python puts them.

use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_ast::{PythonVersion, Suite};
use ruff_python_parser::{
    LexicalErrorType, Mode, ParseError, ParseErrorType, ParseOptions, parse_unchecked,
};
use ruff_text_size::Ranged;

use crate::snippet::interpreter::halt::{Result, syntax_error, unmodelled};
use crate::snippet::interpreter::limits::{MAX_NESTING, reached};
use crate::snippet::interpreter::vm::Vm;
use crate::text::{Span, code, is_invisible, name, printable};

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

    check_tokens(vm, parsed.tokens())?;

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
    if is_match_inside_a_line(source, mistake.offset as usize) {
        vm.span = Span { start: mistake.offset, end: mistake.offset };
        return Err(unmodelled("the name match after a semicolon or a colon"));
    }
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
    if let Some(plainer) = in_plainer_words(source, mistake.offset as usize) {
        mistake.message = plainer;
    }
    vm.span = Span { start: mistake.offset, end: mistake.offset };
    Err(syntax_error(printable(&mistake.message)))
}

/// Python's tokenizer has a limit of its own on open brackets.
fn check_tokens(vm: &mut Vm, tokens: &Tokens) -> Result<()> {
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
            return Err(reached(format!("{MAX_NESTING} levels of nesting")));
        }
    }
    Ok(())
}

/// The parser takes `match` for a keyword there, though Python takes it for a name.
fn is_match_inside_a_line(source: &str, offset: usize) -> bool {
    let (before, after) = source.split_at(offset);
    after.starts_with("match") && before.trim_end_matches(' ').ends_with([';', ':'])
}

/// For the slips that come of pasting, or of an older Python, the parser's words don't name the cause.
fn in_plainer_words(source: &str, offset: usize) -> Option<String> {
    let start = source[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line = source[start..].lines().next()?;
    let indent = line.chars().take_while(|c| c.is_whitespace());
    let is_hidden = |c: &char| !c.is_ascii() && (c.is_whitespace() || is_invisible((*c).into()));
    if let Some(c) = indent.chain(source[offset..].chars().next()).find(is_hidden) {
        let code = code(c.into());
        let name = name(c.into()).unwrap_or_default();
        return Some(format!(
            "Python takes no {code} {name} here. Type an ordinary space, or delete it"
        ));
    }
    if source[offset..].starts_with(['‘', '’', '“', '”']) {
        return Some("this quote is curly, and Python needs a straight one: ' or \"".into());
    }
    let is_a_test =
        ["if ", "elif ", "while "].iter().any(|word| line.trim_start().starts_with(word));
    if is_a_test && source[offset..].starts_with('=') {
        return Some("a test compares with ==, since one = assigns".into());
    }
    let before = source[start..offset].trim_end();
    let word = before.rsplit([' ', '\t', ':', ';']).next()?;
    let hint = "Missing parentheses in call to 'print'. Did you mean print(...)?";
    (word == "print").then(|| hint.into())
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
