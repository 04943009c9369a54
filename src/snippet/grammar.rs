//! Tokens to expressions, from the loosest operator to the tightest.

use super::lexer::Token;
use super::literal::{Literal, Part};
use super::parser::Parser;
use super::source::Flaw;
use super::syntax::Form::Apply;
use super::syntax::{Expression, Form, Operator};
use super::value::Value;

type Parsed = Result<Expression, Flaw>;

const ARITHMETIC: [[(&str, Operator); 2]; 2] = [
    [("+", Operator::Add), ("-", Operator::Subtract)],
    [("*", Operator::Multiply), ("//", Operator::FloorDivide)],
];

impl Parser<'_> {
    /// One expression, or a tuple without brackets.
    pub fn expressions(&mut self) -> Parsed {
        let first = self.comparison()?;
        if !self.eat(",") {
            return Ok(first);
        }
        let start = first.place.start;
        let items = [first].into_iter().chain(self.items()?).collect();
        self.node(start, Apply(Operator::Tuple), items)
    }

    /// Any number of expressions, with commas between and perhaps after.
    fn items(&mut self) -> Result<Vec<Expression>, Flaw> {
        use Token::{End, Line, Word};
        let mut items = Vec::new();
        while !matches!(self.peek(), Word(")" | "]" | "=" | ";" | ":") | Line(_) | End) {
            items.push(self.comparison()?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.arithmetic(0)?;
        let operator = if self.eat("is") {
            Operator::Is { is_negated: self.eat("not") }
        } else if self.eat("==") {
            Operator::Equal { is_negated: false }
        } else if self.eat("!=") {
            Operator::Equal { is_negated: true }
        } else {
            return Ok(left);
        };
        let (start, operands) = (left.place.start, vec![left, self.arithmetic(0)?]);
        self.node(start, Apply(operator), operands)
    }

    fn arithmetic(&mut self, level: usize) -> Parsed {
        let Some(operators) = ARITHMETIC.get(level) else { return self.nested(Self::factor) };
        let (start, mut left) = (self.start(), self.arithmetic(level + 1)?);
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            let operands = vec![left, self.arithmetic(level + 1)?];
            left = self.node(start, Apply(*operator), operands)?;
        }
        Ok(left)
    }

    fn factor(&mut self) -> Parsed {
        let start = self.start();
        if self.eat("-") {
            let operand = self.nested(Self::factor)?;
            return self.node(start, Apply(Operator::Negate), vec![operand]);
        }
        let base = self.primary()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let operands = vec![base, self.nested(Self::factor)?];
        self.node(start, Apply(Operator::Power), operands)
    }

    /// An atom, with its calls, methods and subscripts.
    fn primary(&mut self) -> Parsed {
        let (start, mut left) = (self.start(), self.atom()?);
        loop {
            let (form, rest) = if self.eat("(") {
                (Form::Call, self.enclosed(")")?)
            } else if self.eat("[") {
                self.subscript()?
            } else if self.eat(".") {
                let name = self.name()?;
                if matches!(&left.form, Form::Load(module) if &**module == "sys") {
                    left = self.in_sys(start, &name)?;
                    continue;
                } else if !self.eat("(") {
                    return Err(Flaw::Beyond(start, "attributes that are not called".into()));
                }
                (Form::Method(name), self.enclosed(")")?)
            } else {
                return Ok(left);
            };
            left = self.node(start, form, [left].into_iter().chain(rest).collect())?;
        }
    }

    fn enclosed(&mut self, close: &str) -> Result<Vec<Expression>, Flaw> {
        let items = self.items()?;
        self.expect(close).map(|()| items)
    }

    fn subscript(&mut self) -> Result<(Form, Vec<Expression>), Flaw> {
        let absent = |at| Expression::leaf(at..at, Form::Constant(Value::None));
        let mut parts = Vec::new();
        while parts.is_empty() || parts.len() < 3 && self.eat(":") {
            parts.push(match self.peek() {
                Token::Word(":") => absent(self.start()),
                Token::Word("]") if !parts.is_empty() => absent(self.start()),
                _ => self.comparison()?,
            });
        }
        self.expect("]")?;
        if parts.len() == 1 {
            return Ok((Apply(Operator::Index), parts));
        }
        parts.resize(3, absent(self.start()));
        Ok((Apply(Operator::Slice), parts))
    }

    fn atom(&mut self) -> Parsed {
        let start = self.start();
        let constant = match *self.peek() {
            Token::Literal(_) => return self.literals(),
            Token::Int(number) => Value::Int(number),
            Token::Word("None") => Value::None,
            Token::Word(word @ ("True" | "False")) => Value::Bool(word == "True"),
            Token::Word(open @ ("(" | "[")) => {
                self.advance();
                if open == "(" && *self.peek() != Token::Word(")") {
                    let inside = self.expressions()?;
                    return self.expect(")").map(|()| inside);
                }
                let (close, kind) =
                    if open == "[" { ("]", Operator::List) } else { (")", Operator::Tuple) };
                let items = self.enclosed(close)?;
                return self.node(start, Apply(kind), items);
            }
            _ => {
                return self
                    .name()
                    .map(|name| Expression::leaf(self.since(start), Form::Load(name)));
            }
        };
        self.advance();
        Ok(Expression::leaf(self.since(start), Form::Constant(constant)))
    }

    /// Literals that stand side by side are one.
    fn literals(&mut self) -> Parsed {
        let (start, mut all) = (self.start(), Literal::default());
        while let Token::Literal(next) = self.peek().clone() {
            if self.start() > start && next.is_bytes != all.is_bytes {
                return Err(Flaw::Syntax(
                    self.start(),
                    "bytes and str can't be one literal".into(),
                ));
            }
            (all.is_bytes, all.is_formatted) =
                (next.is_bytes, all.is_formatted || next.is_formatted);
            next.parts.into_iter().for_each(|part| all.push(part));
            self.advance();
        }
        all.parts.retain(|part| *part != Part::Text(Vec::new()));
        all.parts.extend(all.parts.is_empty().then_some(Part::Text(Vec::new())));

        let leaves = all.parts.into_iter().map(|part| match part {
            Part::Field(name) => {
                Expression::leaf(name.clone(), Form::Load(self.source[name].trim().into()))
            }
            Part::Text(text) if all.is_bytes => {
                let bytes = Vec::from_iter(text.into_iter().map(|point| point as u8));
                Expression::leaf(self.since(start), Form::Constant(Value::Bytes(bytes.into())))
            }
            Part::Text(text) => Expression::leaf(self.since(start), Form::Text(text)),
        });
        let mut leaves: Vec<_> = leaves.collect();
        if all.is_formatted {
            self.node(start, Apply(Operator::FString), leaves)
        } else {
            Ok(leaves.remove(0))
        }
    }
}
