//! Chooses which error to report for invalid source, so that its cause and line are CPython's.
//!
//! There are two candidates: the first error of the parser, and the first error of the tokenizer.
//! CPython reports the one that it reaches first. From 3.10 it then tokenizes the rest of the file,
//! and most tokenizer errors there replace the parser's error.

use ruff_python_ast::Mod;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_parser::{LexicalErrorType, ParseError, ParseErrorType, Parsed, parse_expression};
use ruff_text_size::Ranged;

use super::tokenizer::{self, TokenError, TokenErrorKind};
use crate::cpython::targets::Rules;
use crate::snippet::interpreter::source::{SyntaxError, SyntaxErrorClass};
use crate::text::printable;

pub struct Diagnosis {
    pub offset: usize,
    pub error: SyntaxError,
}

/// An error that the parser found.
struct GrammarError {
    /// The offset of the token at which parsing failed.
    failed_at: usize,
    /// The offset at which the error is reported.
    offset: usize,
    cause: Cause,
    message: String,
}

/// The causes that change how an error is ranked or classified.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    UnexpectedIndent,
    MissingBlock,
    MissingComma,
    /// Two values with nothing between them, outside brackets.
    AdjacentValues,
    PrintStatement,
    ArgumentOrder,
    InsideString,
    Other,
}

struct InvalidSource<'a> {
    source: &'a str,
    /// Without comments and the line breaks that end no statement.
    tokens: Vec<Token>,
    rules: Rules,
}

/// Returns `None` if the source is valid.
pub fn diagnose(source: &str, parsed: &Parsed<Mod>, rules: Rules) -> Option<Diagnosis> {
    // The parser knows fewer character names than the newest release, so `literals` checks them.
    let is_reliable =
        |it: &&ParseError| it.error != ParseErrorType::Lexical(LexicalErrorType::UnicodeError);
    let mut errors: Vec<&ParseError> = parsed.errors().iter().filter(is_reliable).collect();
    if errors.is_empty() && parsed.unsupported_syntax_errors().is_empty() {
        return None;
    }
    let tokens = parsed.tokens().iter().filter(|it| !it.kind().is_trivia()).copied().collect();
    let invalid = InvalidSource { source, tokens, rules };
    let token_error = tokenizer::first_error(source, rules);
    let is_tree_error = |it: &&ParseError| is_invalid_tree(&it.error);
    if !rules.has_peg_parser && !errors.iter().all(is_tree_error) {
        errors.retain(|it| !is_tree_error(it));
    }
    let too_new = parsed.unsupported_syntax_errors().iter().map(|it| {
        let offset = it.range.start().to_usize();
        GrammarError { failed_at: offset, offset, cause: Cause::Other, message: parser_message(it) }
    });
    let first = errors.into_iter().min_by_key(|it| invalid.failed_at(it));
    let first = first.map(|it| invalid.classify(it)).into_iter().chain(too_new);
    let grammar_error = first.min_by_key(|it| it.failed_at)?;
    Some(match token_error {
        Some(token_error) => invalid.choose(grammar_error, &token_error),
        None => invalid.report_grammar_error(grammar_error),
    })
}

impl InvalidSource<'_> {
    fn choose(&self, grammar: GrammarError, token: &TokenError) -> Diagnosis {
        use TokenErrorKind::*;
        let is_precise = self.rules.has_precise_syntax_errors;
        // Ruff reports an error in the indentation at the start of its line.
        let reached_from = match token.kind {
            InvalidDedent | InconsistentTabs => self.line_start(token.offset),
            UnterminatedString { .. } | UnterminatedTripleQuotes | InvalidCharacter(_) => {
                self.source[..token.offset].trim_end_matches(char::is_alphanumeric).len()
            }
            _ => token.offset,
        };
        let is_in_same_string = grammar.cause == Cause::InsideString
            && token.kind != UnexpectedEnd
            && self.line_start(grammar.failed_at) == self.line_start(token.offset);
        let is_reached = reached_from <= grammar.failed_at || is_in_same_string;
        if is_reached {
            if grammar.cause == Cause::PrintStatement && !is_precise {
                return self.report_grammar_error(grammar);
            }
            return self.report_token_error(token);
        }
        if !is_precise || grammar.cause == Cause::UnexpectedIndent || token.is_in_fstring {
            return self.report_grammar_error(grammar);
        }
        if !matches!(
            token.kind,
            InvalidDedent | InconsistentTabs | TextAfterBackslash | UnexpectedEnd
        ) {
            return self.report_token_error(token);
        }
        if token.kind == TextAfterBackslash && self.reads_up_to(token.offset, &grammar) {
            return self.report_token_error(token);
        }
        match token.open_bracket {
            Some(bracket) if self.reads_past_line_of(bracket, &grammar) => self.unclosed(bracket),
            _ => self.report_grammar_error(grammar),
        }
    }

    /// Whether CPython's parser reads the token at `offset`. After two adjacent values, it
    /// continues to read expressions up to the end of the line or a `;`.
    fn reads_up_to(&self, offset: usize, grammar: &GrammarError) -> bool {
        let between = &self.source[grammar.failed_at..offset];
        matches!(grammar.cause, Cause::AdjacentValues | Cause::MissingComma | Cause::PrintStatement)
            && !between.contains(['\n', ';'])
    }

    /// Whether CPython's parser has read a token after the line of `bracket` when it fails.
    fn reads_past_line_of(&self, bracket: usize, grammar: &GrammarError) -> bool {
        let line_end = self.line_end(bracket);
        if grammar.failed_at < bracket {
            return grammar.cause == Cause::PrintStatement
                && grammar.failed_at >= self.line_start(bracket);
        }
        if grammar.failed_at >= line_end {
            return true;
        }
        // To report a missing comma, the parser first reads the whole expression after it.
        let rest = &self.source[grammar.failed_at..line_end];
        let is_one_expression = parse_expression(rest).is_ok_and(|it| !it.expr().is_tuple_expr());
        grammar.cause == Cause::MissingComma && (is_one_expression || bracket > grammar.failed_at)
    }

    fn unclosed(&self, bracket: usize) -> Diagnosis {
        let message = format!("'{}' was never closed", &self.source[bracket..=bracket]);
        let mut error = SyntaxError::new(message);
        // Older releases report the end of the file, whose line depends on how the code is run.
        error.has_known_line = self.rules.reports_unclosed_bracket;
        Diagnosis { offset: bracket, error }
    }

    fn report_token_error(&self, token: &TokenError) -> Diagnosis {
        let is_precise = self.rules.has_precise_syntax_errors;
        let mut error = SyntaxError::new(token.kind.message());
        match token.kind {
            TokenErrorKind::UnexpectedEnd => match token.open_bracket {
                Some(bracket) => return self.unclosed(bracket),
                None => error.has_known_line = false,
            },
            TokenErrorKind::UnterminatedTripleQuotes => error.has_known_line = is_precise,
            TokenErrorKind::UnterminatedString { end } => {
                error.has_known_line = is_precise || end == self.line_end(token.offset);
            }
            TokenErrorKind::InvalidDedent => error.class = SyntaxErrorClass::Indentation,
            TokenErrorKind::InconsistentTabs => error.class = SyntaxErrorClass::Tab,
            _ => {}
        }
        Diagnosis { offset: token.offset, error }
    }

    fn report_grammar_error(&self, grammar: GrammarError) -> Diagnosis {
        let mut error = SyntaxError::new(printable(&grammar.message));
        let is_at_end = grammar.failed_at == self.source.len();
        match grammar.cause {
            Cause::UnexpectedIndent => error.class = SyntaxErrorClass::Indentation,
            // The PEG parser reports the last token that it read, which may be on a later line.
            Cause::ArgumentOrder if self.rules.has_peg_parser => {
                error.has_known_line =
                    self.open_bracket_at(self.line_end(grammar.offset)).is_none();
            }
            Cause::MissingBlock => {
                // The line of the end of the file depends on the blank lines, which are dropped.
                error.has_known_line = !is_at_end;
                if self.rules.has_peg_parser || !is_at_end {
                    error.class = SyntaxErrorClass::Indentation;
                }
            }
            _ => {}
        }
        Diagnosis { offset: grammar.offset, error }
    }

    /// The offset of the token that CPython's parser rejects, for an error of Ruff's parser.
    fn failed_at(&self, error: &ParseError) -> usize {
        let start = error.location.start().to_usize();
        if is_invalid_tree(&error.error) {
            // These are detected after the construct has been read.
            return self.next_code(error.location.end().to_usize());
        }
        // A line break inside brackets is not a token, although Ruff's error recovery makes it one.
        let is_in_brackets = self.open_bracket_at(start).is_some();
        if is_missing_block(&error.error) || is_in_brackets { self.next_code(start) } else { start }
    }

    fn classify(&self, error: &ParseError) -> GrammarError {
        let failed_at = self.failed_at(error);
        let precise =
            |offset| if self.rules.has_precise_syntax_errors { offset } else { failed_at };
        let index = self.tokens.partition_point(|it| it.start().to_usize() < failed_at);
        let found = self.tokens[index..].iter().find(|it| !it.range().is_empty());
        let found = found.map_or(TokenKind::EndOfFile, Token::kind);
        let before = self.tokens[..index].iter().rfind(|it| self.is_code(it));
        let statement = self.source[self.line_start(failed_at)..].trim_start();
        let is_test = ["if ", "elif ", "while "].iter().any(|word| statement.starts_with(word));
        let is_in_brackets = self.open_bracket_at(failed_at).is_some();
        let follows_operand = before.is_some_and(|it| ends_operand(it.kind()));
        let follows_print = before.is_some_and(|it| &self.source[it.range()] == "print");

        let (cause, offset, message) = match &error.error {
            ParseErrorType::UnexpectedIndentation => {
                (Cause::UnexpectedIndent, failed_at, "unexpected indent".into())
            }
            other if is_missing_block(other) => {
                (Cause::MissingBlock, failed_at, parser_message(other))
            }
            other @ ParseErrorType::PositionalAfterKeywordArgument => {
                (Cause::ArgumentOrder, error.location.start().to_usize(), parser_message(other))
            }
            other if is_invalid_tree(other) => {
                (Cause::Other, error.location.start().to_usize(), parser_message(other))
            }
            other if is_inside_string(other) => {
                (Cause::InsideString, failed_at, parser_message(other))
            }
            other if self.is_in_fstring(index) => {
                (Cause::InsideString, failed_at, format!("f-string: {}", parser_message(other)))
            }
            _ if follows_print
                && (starts_operand(found) || found == TokenKind::Not)
                && !is_in_brackets =>
            {
                let message = "Missing parentheses in call to 'print'. Did you mean print(...)?";
                (Cause::PrintStatement, failed_at, message.into())
            }
            _ if is_test && found == TokenKind::Equal => {
                (Cause::Other, failed_at, "a condition compares with ==, because = assigns".into())
            }
            _ if is_in_brackets && follows_operand && starts_operand(found) => {
                let operand = self.operand_start(index, found);
                let message = "a comma or an operator may be missing between two values";
                (Cause::MissingComma, precise(operand.unwrap_or(failed_at)), message.into())
            }
            other if follows_operand && starts_operand(found) => {
                (Cause::AdjacentValues, failed_at, parser_message(other))
            }
            other => (Cause::Other, failed_at, parser_message(other)),
        };
        GrammarError { failed_at, offset, cause, message }
    }

    /// The start of the expression that ends before the token at `index`, if CPython reports a
    /// missing comma there. It does not for a name before a string, which may be a mistyped prefix.
    fn operand_start(&self, index: usize, found: TokenKind) -> Option<usize> {
        use TokenKind::*;
        let mut depth = 0;
        let mut operand = Vec::new();
        for token in self.tokens[..index].iter().rev().filter(|it| self.is_code(it)) {
            match token.kind() {
                Rpar | Rsqb | Rbrace => depth += 1,
                Lpar | Lsqb | Lbrace if depth > 0 => depth -= 1,
                Lpar | Lsqb | Lbrace => break,
                Comma | Colon | Equal | For | If | Else if depth == 0 => break,
                _ => {}
            }
            operand.push(token);
        }
        match operand[..] {
            [only] if only.kind() == Name && found == String => Option::None,
            _ => operand.last().map(|first| first.start().to_usize()),
        }
    }

    fn is_in_fstring(&self, index: usize) -> bool {
        let count = |kind| self.tokens[..index].iter().filter(|it| it.kind() == kind).count();
        count(TokenKind::FStringStart) > count(TokenKind::FStringEnd)
    }

    /// The offset of the innermost bracket that is open at `offset`.
    fn open_bracket_at(&self, offset: usize) -> Option<usize> {
        let mut open = Vec::new();
        for token in self.tokens.iter().take_while(|it| it.start().to_usize() < offset) {
            match token.kind() {
                TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => open.push(token.start()),
                TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => _ = open.pop(),
                _ => {}
            }
        }
        open.pop().map(usize::from)
    }

    fn is_code(&self, token: &Token) -> bool {
        !self.source[token.range()].trim_ascii().is_empty()
    }

    /// The offset of the first non-blank token at or after `offset`, or the end of the source.
    fn next_code(&self, offset: usize) -> usize {
        let later =
            &self.tokens[self.tokens.partition_point(|it| it.start().to_usize() < offset)..];
        later.iter().find(|it| self.is_code(it)).map_or(self.source.len(), |it| it.start().into())
    }

    fn line_start(&self, offset: usize) -> usize {
        self.source[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, offset: usize) -> usize {
        self.source[offset..].find('\n').map_or(self.source.len(), |length| offset + length)
    }
}

/// Ruff's message in the style of CPython's: it starts in lower case, and quotes code with `'`.
fn parser_message(error: &impl ToString) -> String {
    let mut message = error.to_string();
    if let Some(first_letter) = message.get_mut(..1) {
        first_letter.make_ascii_lowercase();
    }
    // A single backtick is a character of the source.
    if message.matches('`').count().is_multiple_of(2) { message.replace('`', "'") } else { message }
}

fn is_missing_block(error: &ParseErrorType) -> bool {
    // Ruff has no variant for this error.
    matches!(error, ParseErrorType::OtherError(it) if it.starts_with("Expected an indented block"))
}

/// An invalid target or order of arguments. In 3.8, a pass after the parser rejects it.
fn is_invalid_tree(error: &ParseErrorType) -> bool {
    use ParseErrorType::*;
    matches!(
        error,
        InvalidAssignmentTarget
            | InvalidAugmentedAssignmentTarget
            | InvalidAnnotatedAssignmentTarget
            | InvalidDeleteTarget
            | PositionalAfterKeywordArgument
            | UnparenthesizedGeneratorExpression
    )
}

fn is_inside_string(error: &ParseErrorType) -> bool {
    use LexicalErrorType as Lexical;
    matches!(
        error,
        ParseErrorType::FStringError(_)
            | ParseErrorType::TStringError(_)
            | ParseErrorType::Lexical(Lexical::FStringError(_) | Lexical::TStringError(_))
    )
}

fn is_atom(kind: TokenKind) -> bool {
    use TokenKind::*;
    kind.is_soft_keyword()
        || matches!(kind, Name | Int | Float | Complex | String | True | False | None)
}

fn starts_operand(kind: TokenKind) -> bool {
    is_atom(kind) || matches!(kind, TokenKind::FStringStart | TokenKind::Lbrace)
}

fn ends_operand(kind: TokenKind) -> bool {
    use TokenKind::*;
    is_atom(kind) || matches!(kind, FStringEnd | Rpar | Rsqb | Rbrace)
}
