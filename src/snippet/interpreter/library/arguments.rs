//! The arguments of a call, which a built-in function takes one by one.

use smallvec::SmallVec;

use crate::snippet::interpreter::halt::{Refusal, Result};
use crate::snippet::interpreter::syntax::Name;
use crate::snippet::interpreter::value::{Reference, Value};

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: SmallVec<[Value; 2]>,
    pub keywords: Vec<(Name, Value)>,
}

impl Arguments {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Arguments {
        Arguments { positional: values.into_iter().collect(), keywords: Vec::new() }
    }

    pub fn required(&mut self) -> Result<Value> {
        self.optional().ok_or_else(|| Refusal::Arguments.into())
    }

    pub fn optional(&mut self) -> Option<Value> {
        (!self.positional.is_empty()).then(|| self.positional.remove(0))
    }

    /// Takes all remaining positional arguments.
    pub fn rest(&mut self) -> Vec<Value> {
        self.positional.drain(..).collect()
    }

    /// Takes a keyword-only argument.
    pub fn keyword(&mut self, name: &str) -> Option<Value> {
        let position = self.keywords.iter().position(|(given, _)| **given == *name)?;
        let (_, value) = self.keywords.remove(position);
        Some(value)
    }

    /// Takes an argument that may be positional or a keyword.
    pub fn optional_named(&mut self, name: &str) -> Option<Value> {
        self.optional().or_else(|| self.keyword(name))
    }

    pub fn str(&mut self) -> Result<Reference> {
        self.required()?.into_str()
    }

    pub fn are_all_taken(&self) -> bool {
        self.positional.is_empty() && self.keywords.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    /// Replaces the values, which are in the order of `values`.
    pub fn with_values(&self, mut values: Vec<Value>) -> Arguments {
        let names = self.keywords.iter().map(|(name, _)| name.clone());
        let keywords = names.zip(values.split_off(self.positional.len())).collect();
        Arguments { positional: values.into(), keywords }
    }
}

/// Treats an argument of `None` as omitted.
pub fn unless_none(argument: Option<Value>) -> Option<Value> {
    argument.filter(|value| !matches!(value, Value::None))
}

pub fn int_or(argument: Option<Value>, default: i64) -> Result<i64> {
    argument.map_or(Ok(default), |value| value.to_int())
}

/// Reads a `count` or a `maxsplit`. A negative value means no limit.
pub fn parse_max_count(argument: Option<Value>) -> Result<usize> {
    Ok(usize::try_from(int_or(argument, -1)?).unwrap_or(usize::MAX))
}
