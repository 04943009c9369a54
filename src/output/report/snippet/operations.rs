//! How CPython builds, compares and interns the strings of a snippet, in English.
//!
//! `function` is the name of the C function that does the work.

use crate::cpython::memory::AllocatorCall;
use crate::cpython::targets::Target;
use crate::cpython::{BufferAction, BufferChange, Comparison, Equality, Interned};
use crate::output::report::narration::{self, StepText};
use crate::snippet::interpreter::event::Construction;
use crate::snippet::trace::NewString;
use crate::text::words::{commas, count};
use crate::text::{Class, describe};

/// The maximum number of allocator calls, or of a writer's steps, that are listed.
const MAX_CALLS: usize = 12;

pub fn built(
    result: &NewString,
    construction: &Construction,
    function: &str,
    target: &Target,
) -> String {
    let class = result.class.name();
    let size = count(result.getsizeof, "byte");
    let characters = count(result.length, "character");
    match construction {
        Construction::Unmodelled => {
            format!("the result is a new {class} string of {characters}, which takes {size}.")
        }
        Construction::Character => format!(
            "only the characters below U+0100 have singletons, so {function} allocates a new \
             {class} string of {size}."
        ),
        Construction::Repeated => format!(
            "{function} multiplies the length, and allocates {size} for {characters}. The result \
             is {class}, like the operand."
        ),
        Construction::Sliced { source, .. } => {
            let copied = format!("{function} copies {characters} into a new string of {size}.");
            if result.class == *source {
                return format!("{copied} It is {class}, like the whole string.");
            }
            let source = source.name();
            format!(
                "{copied} The whole string is {source}, but no character of the slice needs \
                 {source}, so the result is {class}."
            )
        }
        Construction::Joined { narrowest } => {
            let why = if *narrowest == result.class {
                format!("Every piece is {class}, so the result is too.")
            } else {
                let widened = widened(*narrowest, result.class);
                format!("The result is {class}, like the widest piece.{widened}")
            };
            format!(
                "{function} adds up the lengths of the elements, and then allocates {size} for \
                 {characters}. {why}"
            )
        }
        Construction::Decoded(changes) => {
            let is_counted = |change: &BufferChange| {
                matches!(change.action, BufferAction::AllocatedForUtf8 { is_counted: true, .. })
            };
            let scan = if changes.iter().any(is_counted) {
                " It first scans the input, to count the characters and to find the first one \
                 that is not ASCII."
            } else {
                ""
            };
            let steps = writer_steps(changes, target);
            format!("{function} decodes {characters}, as {class}.{scan}{steps}")
        }
        Construction::Formatted(changes) => format!(
            "the final length is not known in advance, so {function} starts a writer, which has \
             no buffer yet.{}",
            writer_steps(changes, target)
        ),
    }
}

/// Each change of the buffer, on a line of its own.
fn writer_steps(changes: &[BufferChange], target: &Target) -> String {
    let mut lines = String::new();
    for change in changes.iter().take(MAX_CALLS) {
        let step = narration::writer::buffer_change(change, target);
        let StepText { title, detail } = step.in_function(change.function(), target);
        lines += &format!("\n- {title}: {detail}");
    }
    if changes.len() > MAX_CALLS {
        lines += &format!("\n- {} not shown.", count(changes.len() - MAX_CALLS, "more step"));
    }
    lines
}

/// The sentence on the class of `left + right`. It is empty if both have the same class.
pub fn class_of_concatenation([left, right]: [Class; 2]) -> String {
    if left == right {
        return String::new();
    }
    let side = if left > right { "left" } else { "right" };
    let class = left.max(right);
    let widened = widened(left.min(right), class);
    format!(" The result is {}, like the {side} operand.{widened}", class.name())
}

fn widened(from: Class, to: Class) -> String {
    if from.kind() == to.kind() {
        return String::new();
    }
    format!(" The narrower characters are widened to {} bytes each.", to.kind())
}

pub fn equality(equality: Equality, function: &str) -> String {
    let two_objects = format!("these are two objects, so {function} compares their");
    match equality {
        Equality::SameObject => same_object(function),
        Equality::DifferentLengths { left, right } => format!(
            "{two_objects} lengths, which are {} and {}. They differ, so no character is read.",
            commas(left),
            commas(right)
        ),
        Equality::DifferentKinds { left, right } => format!(
            "{two_objects} lengths, which are equal, and their kinds, which are {left} and \
             {right}. Equal texts always have equal kinds, so no character is read."
        ),
        Equality::ComparedBytes { size, is_equal } => format!(
            "{two_objects} lengths and kinds, which are equal. It does not look at the hashes. \
             memcmp then compares {}, and finds {} difference.",
            count(size, "byte"),
            if is_equal { "no" } else { "a" }
        ),
    }
}

pub fn comparison(comparison: Comparison, function: &str) -> String {
    let outcome = match comparison {
        Comparison::SameObject => return same_object(function),
        Comparison::DifferentPoints { index, left, right } => format!(
            "The first difference is at index {}, where {} is {} than {}.",
            commas(index),
            describe(left),
            if left < right { "less" } else { "greater" },
            describe(right)
        ),
        Comparison::ByLength { left, right } => format!(
            "It finds no difference, so the lengths decide, which are {} and {}.",
            commas(left),
            commas(right)
        ),
    };
    format!(
        "these are two objects, so {function} compares their code points from index 0, whatever \
         their lengths and kinds are. {outcome}"
    )
}

fn same_object(function: &str) -> String {
    format!("{function} finds that both sides are the same object, so no character is read.")
}

pub fn interned(outcome: Option<Interned>, is_immortal: Option<bool>, function: &str) -> String {
    let Some(outcome) = outcome else {
        return "the interpreter may have interned this text already. If so, the result is that \
                object."
            .into();
    };
    let lifetime = match (outcome, is_immortal) {
        (Interned::Already | Interned::Found, Some(true)) => " That string is immortal.",
        (Interned::Already | Interned::Found, Some(false)) => " That string is mortal.",
        _ => "",
    };
    format!("the string is passed to {function}. {}{lifetime}", narration::interned(outcome))
}

/// The line that lists a statement's allocator calls. `None` if they are unknown or there are none.
pub fn allocator_calls(calls: Option<&[AllocatorCall]>) -> Option<String> {
    let calls = calls?;
    let name = |call: &AllocatorCall| format!("{} {}", call.name(), commas(call.size()));
    let mut listed: Vec<_> = calls.iter().take(MAX_CALLS).map(name).collect();
    if calls.len() > MAX_CALLS {
        listed.push(format!("and {} more", commas(calls.len() - MAX_CALLS)));
    }
    (!calls.is_empty()).then(|| format!("Allocator calls: {}.", listed.join(", ")))
}
