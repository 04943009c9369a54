//! Evaluates statements and expressions. The functions and methods are in `library`.

mod annotations;
pub mod arithmetic;
pub mod call;
pub mod compare;
mod concatenate;
mod exceptions;
mod expressions;
pub mod iterate;
mod power;
pub mod statements;
pub mod subscript;
pub mod unknown;

pub use arithmetic::int_too_large;
pub use call::Function;
pub use iterate::{Cursor, IteratorState};
pub use statements::Flow;
pub use subscript::Selection;

use super::halt::{Halt, Refusal, type_error, unmodelled};
use super::value::Value;
use crate::text::words::and;

/// A `TypeError` with this message. It is a refusal if an operand's type is only partly modelled.
pub fn wrong_types(operands: &[&Value], message: String) -> Halt {
    if operands.iter().any(|operand| operand.is_unknown()) {
        Refusal::UnknownOperand.into()
    } else if operands.iter().all(|operand| operand.is_fully_modelled()) {
        type_error(message)
    } else {
        unmodelled(format!("this operation on {}", and(operands.iter().map(|it| it.type_name()))))
    }
}
