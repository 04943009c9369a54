//! Tokens to statements. `grammar.rs` has the expressions.

use super::lexer::{Token, is_name, tokens};
use super::source::{Flaw, Place};
use super::syntax::*;
use super::value::{Function, Value};
use crate::text::quote;

/// Of brackets, operators and loops together.
pub const MAX_NESTING: usize = 64;

pub struct Parser<'a> {
    pub source: &'a str,
    tokens: Vec<(Token<'a>, Place)>,
    next: usize,
    nesting: usize,
}

pub fn parse(source: &str) -> Result<Vec<Line>, Flaw> {
    let mut parser = Parser { source, tokens: tokens(source)?, next: 0, nesting: 0 };
    let lines = parser.block("")?;
    match parser.peek() {
        Token::End => Ok(lines),
        _ => Err(Flaw::Syntax(parser.start(), "this indent matches no line above".into())),
    }
}

impl<'a> Parser<'a> {
    fn block(&mut self, indent: &str) -> Result<Vec<Line>, Flaw> {
        let mut lines = Vec::new();
        while *self.peek() == Token::Line(indent) {
            self.advance();
            lines.push(if self.eat("for") { vec![self.for_loop(indent)?] } else { self.line()? });
        }
        Ok(lines)
    }

    fn for_loop(&mut self, indent: &str) -> Result<Statement, Flaw> {
        let start = self.tokens[self.next - 1].1.start;
        let pattern = Pattern::One(self.name()?);
        self.expect("in")?;
        let items = self.expressions()?;
        self.expect(":")?;
        let body = match *self.peek() {
            Token::Line(deeper) if deeper.len() > indent.len() && deeper.starts_with(indent) => {
                self.nested(|parser| parser.block(deeper))?.concat()
            }
            Token::Line(_) | Token::End => {
                return Err(Flaw::Syntax(self.start(), "a loop needs an indented body".into()));
            }
            _ => self.line()?,
        };
        Ok(Statement { place: self.since(start), action: Action::For(pattern, items, body) })
    }

    fn line(&mut self) -> Result<Line, Flaw> {
        let mut line = Vec::new();
        loop {
            let start = self.start();
            let action = self.action()?;
            line.push(Statement { place: self.since(start), action });
            let has_more = self.eat(";");
            match self.peek() {
                Token::Line(_) | Token::End => return Ok(line),
                _ if has_more => {}
                _ => return Err(self.unexpected()),
            }
        }
    }

    fn action(&mut self) -> Result<Action, Flaw> {
        if self.eat("pass") {
            return Ok(Action::Pass);
        } else if self.eat("del") {
            return Ok(Action::Delete(self.names()?));
        } else if self.eat("import") {
            return self.sys().map(|()| Action::Pass);
        } else if self.eat("from") {
            return self.imports();
        }
        let (mut patterns, mut value) = (Vec::new(), self.expressions()?);
        if self.eat("+=") {
            let (start, pattern) = (value.place.start, Pattern::One(assigned(&value)?));
            let operands = vec![value, self.expressions()?];
            let sum = self.node(start, Form::Apply(Operator::Add), operands)?;
            return Ok(Action::Assign(vec![pattern], sum));
        }
        if matches!(value.form, Form::Apply(Operator::Index | Operator::Slice)) && self.eat("=") {
            let operands = [vec![self.expressions()?], value.operands].concat();
            return self
                .node(value.place.start, Form::Apply(Operator::SetItem), operands)
                .map(Action::Show);
        }
        while self.eat("=") {
            patterns.push(match value.form {
                Form::Apply(Operator::Tuple | Operator::List) => {
                    Pattern::Many(value.operands.iter().map(assigned).collect::<Result<_, _>>()?)
                }
                _ => Pattern::One(assigned(&value)?),
            });
            value = self.expressions()?;
        }
        Ok(if patterns.is_empty() { Action::Show(value) } else { Action::Assign(patterns, value) })
    }

    fn sys(&mut self) -> Result<(), Flaw> {
        let beyond = Flaw::Beyond(self.start(), "modules other than sys".into());
        if self.eat("sys") && *self.peek() != Token::Word(",") { Ok(()) } else { Err(beyond) }
    }

    /// What follows `from`.
    fn imports(&mut self) -> Result<Action, Flaw> {
        self.sys()?;
        self.expect("import")?;
        let start = self.start();
        let names = self.names()?;
        let functions =
            names.iter().map(|name| self.in_sys(start, name)).collect::<Result<_, _>>()?;
        let tuple = self.node(start, Form::Apply(Operator::Tuple), functions)?;
        Ok(Action::Assign(vec![Pattern::Many(names)], tuple))
    }

    pub fn in_sys(&self, start: usize, name: &str) -> Result<Expression, Flaw> {
        let name = format!("sys.{name}");
        let function = Function::named(&name).ok_or(Flaw::Beyond(start, quote(&name)))?;
        Ok(Expression::leaf(self.since(start), Form::Constant(Value::Function(function))))
    }

    fn names(&mut self) -> Result<Vec<Name>, Flaw> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        Ok(names)
    }

    pub fn name(&mut self) -> Result<Name, Flaw> {
        match *self.peek() {
            Token::Word(word) if is_name(word) => {
                self.advance();
                Ok(word.into())
            }
            _ => Err(self.unexpected()),
        }
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    pub fn advance(&mut self) {
        self.next += 1;
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let is_next = *self.peek() == Token::Word(word);
        self.next += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, word: &str) -> Result<(), Flaw> {
        match self.eat(word) {
            true => Ok(()),
            false if self.is_unmodelled() => Err(self.unexpected()),
            false => {
                Err(Flaw::Syntax(self.start(), format!("invalid syntax: expected {}", quote(word))))
            }
        }
    }

    /// Where the next token starts, or else where this line ends.
    pub fn start(&self) -> usize {
        match &self.tokens[self.next] {
            (Token::Line(""), _) if self.next > 0 => self.tokens[self.next - 1].1.end,
            (_, place) => place.start,
        }
    }

    pub fn since(&self, start: usize) -> Place {
        start..self.tokens[self.next - 1].1.end
    }

    /// Whether the next token is Python's, but has no such place in the subset.
    fn is_unmodelled(&self) -> bool {
        matches!(*self.peek(), Token::Word(word) if !is_name(word) && !"( ) ] } ; .".contains(word))
    }

    pub fn unexpected(&self) -> Flaw {
        match *self.peek() {
            Token::Word(word) if self.is_unmodelled() => {
                Flaw::Beyond(self.start(), format!("{} in this place", quote(word)))
            }
            _ => Flaw::Syntax(self.start(), "invalid syntax".into()),
        }
    }

    pub fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, Flaw>,
    ) -> Result<T, Flaw> {
        self.nesting += 1;
        let parsed = self.within_limit(0).and_then(|()| parse(self));
        self.nesting -= 1;
        parsed
    }

    pub fn node(
        &self,
        start: usize,
        form: Form,
        operands: Vec<Expression>,
    ) -> Result<Expression, Flaw> {
        let node = Expression { place: self.since(start), form, operands };
        self.within_limit(node.depth()).map(|()| node)
    }

    fn within_limit(&self, depth: usize) -> Result<(), Flaw> {
        if self.nesting.max(depth) <= MAX_NESTING {
            return Ok(());
        }
        Err(Flaw::Limit(
            self.start(),
            format!("this is nested over the limit of {MAX_NESTING} deep"),
        ))
    }
}

fn assigned(target: &Expression) -> Result<Name, Flaw> {
    match &target.form {
        Form::Load(name) if &**name != "sys" => Ok(name.clone()),
        _ => Err(Flaw::Beyond(target.place.start, "assigning to this".into())),
    }
}
