//! Literals of str and bytes, and f-strings.
//!
//! Ruff stores literals as Rust strings, which cannot hold a lone surrogate. The text of each
//! literal is therefore read again from the source.

use ruff_python_ast as ast;
use ruff_text_size::TextRange;

use super::{Compiler, tokenizer};
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, syntax_error};
use crate::snippet::interpreter::source::SyntaxError;
use crate::snippet::interpreter::syntax::{Conversion, Expression, ExpressionKind};
use crate::text::escapes::{NO_SUCH_ESCAPE, escape};
use crate::text::{Span, code_points, describe};

#[derive(Clone, Copy)]
struct EscapeRules {
    is_raw: bool,
    /// `{{` and `}}` stand for one brace each.
    doubles_braces: bool,
}

impl EscapeRules {
    const PLAIN: EscapeRules = EscapeRules { is_raw: false, doubles_braces: false };
}

/// The parts of an f-string that have been compiled. Adjacent pieces of text become one constant.
#[derive(Default)]
struct Parts {
    finished: Vec<Expression>,
    text: Vec<u32>,
    text_span: Option<Span>,
}

impl Compiler<'_, '_> {
    pub(super) fn str_literal(
        &mut self,
        literal: &ast::ExprStringLiteral,
    ) -> Result<ExpressionKind> {
        let mut text = Vec::new();
        for part in &literal.value {
            if self.vm.rules().parses_fstrings_as_code {
                self.set_location(part);
            }
            text.extend(self.read_string_literal(part)?);
        }
        self.set_location(literal);
        self.text_constant(&text)
    }

    pub(super) fn bytes_literal(
        &mut self,
        literal: &ast::ExprBytesLiteral,
    ) -> Result<ExpressionKind> {
        let bytes = self.vm.python.bytes_from(&literal.value.bytes().collect::<Vec<_>>())?;
        self.literal(bytes)
    }

    pub(super) fn fstring(&mut self, fstring: &ast::ExprFString) -> Result<ExpressionKind> {
        let mut parts = Parts::default();
        for part in &fstring.value {
            match part {
                ast::FStringPart::Literal(plain) => {
                    let text = self.read_string_literal(plain)?;
                    parts.add_text(self.set_location(plain), text);
                }
                ast::FStringPart::FString(inner) => {
                    let escape_rules =
                        EscapeRules { is_raw: inner.flags.prefix().is_raw(), doubles_braces: true };
                    self.check_field_depth(&inner.elements, 1)?;
                    self.add_elements(&inner.elements, escape_rules, &mut parts)?;
                }
            }
        }
        self.set_location(fstring);
        self.finish(parts)
    }

    /// A format specifier may contain fields, but only to a fixed depth.
    fn check_field_depth(
        &mut self,
        elements: &ast::InterpolatedStringElements,
        depth: usize,
    ) -> Result<()> {
        let max_depth = if self.vm.rules().parses_fstrings_as_code { 3 } else { 2 };
        for field in elements.interpolations() {
            if depth > max_depth {
                return Err(self.literal_error("f-string: fields are nested too deeply"));
            }
            if let Some(spec) = &field.format_spec {
                self.check_field_depth(&spec.elements, depth + 1)?;
            }
        }
        Ok(())
    }

    fn add_elements(
        &mut self,
        elements: &ast::InterpolatedStringElements,
        escape_rules: EscapeRules,
        parts: &mut Parts,
    ) -> Result<()> {
        for element in elements {
            let span = self.set_location(element);
            match element {
                ast::InterpolatedStringElement::Literal(literal) => {
                    parts.add_text(span, self.read(literal.range, escape_rules)?);
                }
                ast::InterpolatedStringElement::Interpolation(field) => {
                    if let Some(debug) = &field.debug_text {
                        parts.add_text(span, code_points(debug.as_str()));
                    }
                    self.end_text(parts)?;
                    let kind = self.field(field, escape_rules)?;
                    parts.finished.push(Expression { span, kind });
                }
            }
        }
        Ok(())
    }

    fn field(
        &mut self,
        field: &ast::InterpolatedElement,
        escape_rules: EscapeRules,
    ) -> Result<ExpressionKind> {
        if self.has_space_after_conversion(field) && !self.vm.rules().parses_fstrings_as_code {
            return Err(syntax_error("f-string: expecting '}'"));
        }
        let value = self.boxed(&field.expression)?;
        let mut conversion = field.conversion.to_char().and_then(Conversion::from_letter);
        let mut spec = None;
        if let Some(node) = &field.format_spec {
            let mut parts = Parts::default();
            let escape_rules = EscapeRules { doubles_braces: false, ..escape_rules };
            self.nested(|compiler| {
                compiler.add_elements(&node.elements, escape_rules, &mut parts)
            })?;
            let span = self.set_location(&**node);
            spec = Some(Box::new(Expression { span, kind: self.finish(parts)? }));
        } else if field.debug_text.is_some() {
            conversion = conversion.or(Some(Conversion::Repr));
        }
        Ok(ExpressionKind::Field { value, conversion, spec })
    }

    fn has_space_after_conversion(&self, field: &ast::InterpolatedElement) -> bool {
        let end = field.format_spec.as_ref().map_or(field.range.end(), |spec| spec.range.start());
        let before_delimiter = &self.source[..end.to_usize() - 1];
        field.conversion.to_char().is_some() && before_delimiter.ends_with(char::is_whitespace)
    }

    fn finish(&mut self, mut parts: Parts) -> Result<ExpressionKind> {
        let span = self.vm.span;
        self.end_text(&mut parts)?;
        self.vm.span = span;
        if parts.finished.is_empty() {
            parts.finished.push(Expression { span, kind: self.text_constant(&[])? });
        }
        Ok(ExpressionKind::FString(parts.finished))
    }

    fn end_text(&mut self, parts: &mut Parts) -> Result<()> {
        let text = std::mem::take(&mut parts.text);
        if let Some(span) = parts.text_span.take()
            && !text.is_empty()
        {
            self.vm.span = span;
            parts.finished.push(Expression { span, kind: self.text_constant(&text)? });
        }
        Ok(())
    }

    fn text_constant(&mut self, text: &[u32]) -> Result<ExpressionKind> {
        let s = self.vm.python.str_from(text)?;
        self.literal(s)
    }

    fn read_string_literal(&self, literal: &ast::StringLiteral) -> Result<Vec<u32>> {
        if literal.flags.is_invalid() {
            // The parser rejected an escape, and recorded neither the prefix nor the quotes.
            let with_quotes = self.source[literal.range].trim_start_matches(['u', 'U']);
            let quotes = if with_quotes.len() >= 6 && with_quotes[..3] == with_quotes[..1].repeat(3)
            {
                3
            } else {
                1
            };
            return self
                .unescape(&with_quotes[quotes..with_quotes.len() - quotes], EscapeRules::PLAIN);
        }
        let is_raw = literal.flags.prefix().is_raw();
        self.read(literal.content_range(), EscapeRules { is_raw, ..EscapeRules::PLAIN })
    }

    fn read(&self, range: TextRange, escape_rules: EscapeRules) -> Result<Vec<u32>> {
        self.unescape(&self.source[range], escape_rules)
    }

    fn unescape(&self, mut rest: &str, escape_rules: EscapeRules) -> Result<Vec<u32>> {
        let mut text = Vec::new();
        while let Some(c) = rest.chars().next() {
            rest = &rest[c.len_utf8()..];
            if c != '\\' || escape_rules.is_raw || rest.is_empty() {
                text.push(c.into());
                if escape_rules.doubles_braces && matches!(c, '{' | '}') {
                    rest = rest.strip_prefix(c).unwrap_or(rest);
                }
                continue;
            }
            match escape(rest) {
                Ok((point, size)) => {
                    if rest.starts_with('N') {
                        let name = &rest["N{".len()..size - 1];
                        self.check_char_name(name, point.unwrap_or_default())?;
                    }
                    text.extend(point);
                    rest = &rest[size..];
                }
                // Python keeps the backslash of an unknown escape.
                Err(NO_SUCH_ESCAPE) => text.push(c.into()),
                Err(why) => return Err(self.literal_error(why)),
            }
        }
        Ok(text)
    }

    /// Checks that the target release accepts `name` in `\N{...}`.
    fn check_char_name(&self, name: &str, point: u32) -> Result<()> {
        let rules = self.vm.rules();
        let upper = name.to_ascii_uppercase();
        let has_prefix = |prefix: &str| upper.starts_with(prefix);
        let is_generated = has_prefix("HANGUL SYLLABLE ") || has_prefix("CJK UNIFIED IDEOGRAPH-");
        if !rules.unicode.is_assigned(point) {
            Err(self.literal_error(format!("this release has no name for {} yet", describe(point))))
        } else if is_generated && name != upper && !rules.generated_names_ignore_case {
            Err(self.literal_error(format!("this release needs this name in upper case: {upper}")))
        } else {
            Ok(())
        }
    }

    /// An error inside the current literal. Before 3.12, Python may report the line of another part
    /// of the literal, or of the token after it.
    fn literal_error(&self, message: impl Into<String>) -> Halt {
        let rules = *self.vm.rules();
        let source = &self.vm.snippet.source;
        let span = source.line_span(source.line(self.vm.span));
        let (before, line) = (&source.text[..span.start as usize], source.code(span));
        let is_complete = |code: &str| tokenizer::first_error(code, rules).is_none();
        let has_known_line =
            rules.parses_fstrings_as_code || is_complete(before) && is_complete(line);
        Refusal::Syntax(SyntaxError { has_known_line, ..SyntaxError::new(message) }).into()
    }
}

impl Parts {
    fn add_text(&mut self, span: Span, text: Vec<u32>) {
        self.text.extend(text);
        let start = self.text_span.unwrap_or(span).start;
        self.text_span = Some(Span { start, end: span.end });
    }
}
