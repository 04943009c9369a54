//! The classic mistakes with strings, where the code runs but doesn't do what its author thinks.

use super::Finding;
use crate::snippet::syntax::{
    Assignee, Expression, ExpressionKind, Relation, Statement, StatementKind,
};
use crate::snippet::value::{Reference, Value};
use crate::snippet::vm::Vm;
use crate::text::unicode::is_space;

/// Only texts this short are compared for a likely mistake.
const SHORT: usize = 80;

#[derive(Clone, Debug)]
pub enum Pitfall {
    DifferInCase {
        left: Vec<u32>,
        right: Vec<u32>,
    },
    DifferInSpace {
        left: Vec<u32>,
        right: Vec<u32>,
    },
    /// `'5' == 5`.
    TextIsNotNumber,
    /// `'10' < '9'`.
    DigitsSortAsText,
    /// `'Zoe' < 'adam'`.
    CapitalsSortFirst,
    /// `x == 'a' or 'b'`.
    BareAlternative,
    /// `if s.find(t):`.
    FindAsCondition,
    /// `name.rstrip('.txt')`.
    StripTakesCharacters,
    /// `['a' 'b']`.
    MissingComma,
    /// `'C:\new'`.
    EscapeInPath,
    /// `[[]] * 3`.
    RepeatedReferences,
    /// `sys.getsizeof(words)`.
    ContainerSize,
    /// `str(b'ok')`.
    StrOfBytes,
    /// `for word in words: word = word.upper()`.
    LoopVariableRebound {
        variable: String,
    },
    /// `'abc'[3]`.
    IndexBeyondText {
        length: usize,
    },
    /// `b'hi'[0]`.
    ByteIsNumber,
    /// `'ß'.upper()`.
    CaseChangesLength {
        before: u32,
        after: Vec<u32>,
    },
    /// `'a  b'.split(' ')`.
    SplitAtEachSpace,
    /// `'a\xa0b'.split(' ')`.
    SplitMissesSpace {
        point: u32,
    },
    /// `'日本'.ljust(6)`.
    PaddingCountsCodePoints {
        text: Vec<u32>,
    },
    NoReturn {
        function: String,
    },
}

impl Vm<'_> {
    pub fn observe_pitfall(&mut self, pitfall: Pitfall) {
        if self.may_look() {
            self.find(Finding::Pitfall(pitfall));
        }
    }

    /// Two unequal values that don't look the same.
    pub(super) fn observe_near_miss(&mut self, left: &Value, right: &Value) {
        let is_number = |text: Option<Vec<u32>>, number: &i64| {
            text == Some(crate::text::code_points(&number.to_string()))
        };
        match (left, right) {
            (Value::Str(a), Value::Str(b)) if a.length().min(b.length()) > 1 && self.may_look() => {
                let (Some(left), Some(right)) = (short_text(left), short_text(right)) else {
                    return;
                };
                let lower = |text: &[u32]| {
                    text.iter()
                        .filter_map(|it| char::from_u32(*it))
                        .collect::<String>()
                        .to_lowercase()
                };
                if lower(&left) == lower(&right) {
                    self.find(Finding::Pitfall(Pitfall::DifferInCase { left, right }));
                } else if stripped(&left) == stripped(&right) {
                    self.find(Finding::Pitfall(Pitfall::DifferInSpace { left, right }));
                }
            }
            (text @ Value::Str(_), Value::Int(number))
            | (Value::Int(number), text @ Value::Str(_))
                if is_number(short_text(text), number) =>
            {
                self.observe_pitfall(Pitfall::TextIsNotNumber);
            }
            _ => {}
        }
    }

    /// `s.split(' ')`.
    pub fn observe_split_at_spaces(&mut self, s: &Reference, has_empty_piece: bool) {
        let is_other_space = |point: &u32| *point > 0x7f && is_space(*point);
        let text = self.unusual_text(s).unwrap_or_default();
        if let Some(point) = text.into_iter().find(is_other_space) {
            self.observe_pitfall(Pitfall::SplitMissesSpace { point });
        } else if has_empty_piece && s.length() > 0 {
            self.observe_pitfall(Pitfall::SplitAtEachSpace);
        }
    }

    /// `s` is about to be padded to a width.
    pub fn observe_padding(&mut self, s: &Reference) {
        if let Some(text) = self.unusual_text(s)
            && crate::text::columns(&text) != text.len()
        {
            self.find(Finding::Pitfall(Pitfall::PaddingCountsCodePoints { text }));
        }
    }

    /// Two strings that `<` or a sort is about to compare.
    pub fn observe_order(&mut self, left: &Value, right: &Value) {
        if !self.may_look() {
            return;
        }
        let text =
            |value| short_text(value)?.into_iter().map(char::from_u32).collect::<Option<String>>();
        let (Some(left), Some(right)) = (text(left), text(right)) else { return };
        if let (Ok(a), Ok(b)) = (left.parse::<i64>(), right.parse::<i64>()) {
            if a.cmp(&b) != left.cmp(&right) {
                self.find(Finding::Pitfall(Pitfall::DigitsSortAsText));
            }
        } else if left.to_lowercase().cmp(&right.to_lowercase()) != left.cmp(&right) {
            self.find(Finding::Pitfall(Pitfall::CapitalsSortFirst));
        }
    }

    /// `strip` was given a prefix or a suffix of the text, and has `removed` more than that.
    pub fn observe_strip(&mut self, text: &[u32], argument: &[u32], removed: usize) {
        let is_word = argument.len() > 2
            && argument.iter().any(|point| char::from_u32(*point).is_some_and(char::is_alphabetic));
        if is_word
            && removed > argument.len()
            && (text.starts_with(argument) || text.ends_with(argument))
        {
            self.observe_pitfall(Pitfall::StripTakesCharacters);
        }
    }

    /// The test of an `if` or a `while`, by its shape alone.
    pub fn observe_condition(&mut self, condition: &Expression) {
        match &condition.kind {
            ExpressionKind::Or(operands) => {
                let compares = matches!(&operands[0].kind, ExpressionKind::Compare { rest, .. } if rest[0].relation == Relation::Equal);
                if compares
                    && matches!(operands[1].constant(), Some(Value::Str(s)) if s.length() > 0)
                {
                    self.observe_pitfall(Pitfall::BareAlternative);
                }
            }
            ExpressionKind::Call { function, .. } => {
                if matches!(&function.kind, ExpressionKind::Attribute { name, .. } if &**name == "find")
                {
                    self.observe_pitfall(Pitfall::FindAsCondition);
                }
            }
            _ => {}
        }
    }

    /// A loop over a list whose last statement gives the loop's variable another string, in vain.
    pub fn observe_loop(&mut self, target: &Assignee, iterable: &Value, body: &[Statement]) {
        let (Assignee::Variable(own), Value::List(items), Some(last)) =
            (target, iterable, body.last())
        else {
            return;
        };
        let assigned = match &last.kind {
            StatementKind::Accumulate(sum) => &sum.variable,
            StatementKind::Assign { targets, .. } => match &targets[..] {
                [Assignee::Variable(variable)] => variable,
                _ => return,
            },
            _ => return,
        };
        if assigned.slot == own.slot && matches!(items.get().first(), Some(Value::Str(_))) {
            let span = std::mem::replace(&mut self.span, last.span);
            self.observe_pitfall(Pitfall::LoopVariableRebound { variable: own.name.to_string() });
            self.span = span;
        }
    }
}

fn stripped(text: &[u32]) -> &[u32] {
    let start = text.iter().take_while(|point| is_space(**point)).count();
    let cut = text[start..].iter().rev().take_while(|point| is_space(**point)).count();
    &text[start..text.len() - cut]
}

fn short_text(value: &Value) -> Option<Vec<u32>> {
    let Value::Str(s) = value else { return None };
    (s.length() <= SHORT).then(|| s.object.get().code_points())
}
