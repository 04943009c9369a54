//! The exception classes that a program can name.

use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
pub enum ExceptionClass {
    BaseException,
    Exception,
    ArithmeticError,
    AssertionError,
    AttributeError,
    IndexError,
    KeyError,
    LookupError,
    MemoryError,
    NameError,
    NotImplementedError,
    OverflowError,
    RuntimeError,
    TypeError,
    UnboundLocalError,
    UnicodeDecodeError,
    UnicodeEncodeError,
    UnicodeError,
    ValueError,
    ZeroDivisionError,
}

impl ExceptionClass {
    pub fn named(name: &str) -> Option<ExceptionClass> {
        name.parse().ok()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_subclass_of(self, ancestor: ExceptionClass) -> bool {
        self == ancestor || self.base().is_some_and(|base| base.is_subclass_of(ancestor))
    }

    fn base(self) -> Option<ExceptionClass> {
        use ExceptionClass::*;
        match self {
            BaseException => None,
            Exception => Some(BaseException),
            ArithmeticError | AssertionError | AttributeError | LookupError | MemoryError
            | NameError | RuntimeError | TypeError | ValueError => Some(Exception),
            IndexError | KeyError => Some(LookupError),
            NotImplementedError => Some(RuntimeError),
            OverflowError | ZeroDivisionError => Some(ArithmeticError),
            UnboundLocalError => Some(NameError),
            UnicodeError => Some(ValueError),
            UnicodeDecodeError | UnicodeEncodeError => Some(UnicodeError),
        }
    }
}
