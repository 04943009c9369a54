//! What each part of a statement did, for `--explain`. The brief view has no C names.

use super::operations;
use crate::cpython::Appended;
use crate::output::report::narration;
use crate::snippet::reasons::why_copied;
use crate::snippet::run::Run;
use crate::snippet::trace::{CountedNote, Note};
use crate::text::words::{commas, count};

/// Returns `None` for a routine note that the brief view omits.
pub fn note(run: &Run, counted: &CountedNote, is_brief: bool) -> Option<String> {
    let is_repeated = counted.times > 1;
    let first = if is_repeated { "the first time, " } else { "" };
    let function = counted.note.function().map_or("", |it| it.name(run.target.version()));
    let what = match &counted.note {
        Note::Constant { is_merged: false, is_folded: false, .. }
        | Note::BytesConstant
        | Note::Singleton { .. }
        | Note::SingletonCharacter
        | Note::PercentAsFString
        | Note::TestedEquality(_)
        | Note::Compared(_)
        | Note::Hashed { .. }
        | Note::HashReused
        | Note::HashMayBeCached
            if is_brief =>
        {
            return None;
        }
        Note::Constant { is_folded, is_merged, is_interned, is_immortal } => {
            let constant = constant(*is_folded, *is_merged, *is_interned, is_brief);
            let says_immortal = *is_immortal && !is_brief;
            constant + if says_immortal { " On this release that makes it immortal." } else { "" }
        }
        Note::BytesConstant => "the compiler created this bytes object before the line ran.".into(),
        Note::Built { result, .. } if is_brief => {
            format!("{first}this builds a new string of {}.", count(result.getsizeof, "byte"))
        }
        Note::Built { result, construction } => {
            format!("{first}{}", operations::built(result, construction, function, &run.target))
        }
        Note::BuiltBytes { length, getsizeof } => {
            format!(
                "{first}this builds a new bytes object, which holds {} of data and has a size of {}.",
                count(length, "byte"),
                count(getsizeof, "byte")
            )
        }
        Note::Singleton { is_bytes: false } => {
            "this string is a singleton, so nothing is allocated.".into()
        }
        Note::Singleton { is_bytes: true } => {
            "this bytes object is a singleton, so nothing is allocated.".into()
        }
        Note::SingletonCharacter => {
            let which = if is_repeated { "each" } else { "the" };
            format!("{which} character that this gives is a singleton, so nothing is allocated.")
        }
        Note::ReturnedOperand => {
            "the result equals one of the inputs, so that object is reused.".into()
        }
        Note::Concatenated { how: Appended::Copied(blocker), no_resize, operands } => {
            let why = why_copied(*blocker, *no_resize);
            if is_brief || function.is_empty() {
                format!("both strings are copied into a new one, because {why}.")
            } else {
                let class = operations::class_of_concatenation(*operands);
                format!("{function} copies both strings into a new one, because {why}.{class}")
            }
        }
        Note::Concatenated { how: Appended::Resized { .. }, .. } if is_brief => {
            "the string is resized, because nothing else refers to it.".into()
        }
        Note::Concatenated { how: Appended::Resized { stays }, .. } => {
            let address = match stays {
                _ if is_repeated => "",
                Some(true) => " Its address stays the same.",
                Some(false) => " realloc moves it to a larger block.",
                None => " realloc may move it.",
            };
            format!("{function} resizes the string, because nothing else refers to it.{address}")
        }
        Note::Concatenated { how, .. } => narration::appended(*how),
        Note::TestedEquality(equality) => {
            format!("{first}{}", operations::equality(*equality, function))
        }
        Note::Compared(comparison) => {
            format!("{first}{}", operations::comparison(*comparison, function))
        }
        Note::Interned { .. } if is_brief => {
            "this returns the one shared object for its text.".into()
        }
        Note::Interned { outcome, is_immortal } => {
            operations::interned(*outcome, *is_immortal, function)
        }
        Note::Hashed { is_bytes: true, .. } => {
            "the hash is computed from the data, and cached in the object.".into()
        }
        Note::Hashed { size, .. } => format!(
            "{first}the hash field is -1, so {function} hashes the {} of data, and caches the \
             result in that field.",
            count(size, "byte")
        ),
        Note::HashReused => {
            "the hash is already cached in the object, so it is reused and not computed.".into()
        }
        Note::HashMayBeCached => {
            "the hash is computed and cached, unless other code has already hashed this shared \
             object."
                .into()
        }
        Note::PercentAsFString => {
            "on this release the compiler turns this % into an f-string.".into()
        }
        Note::Aliased => "this is one more name for the same object. Nothing is copied.".into(),
        Note::Deleted { is_freed: true } => {
            "that was the last reference, so the object is freed.".into()
        }
        Note::Deleted { is_freed: false } => {
            "the name is deleted, but something else still refers to the object.".into()
        }
    };
    let times =
        if is_repeated { format!(" ({} times)", commas(counted.times)) } else { String::new() };
    Some(format!("{}{times}: {what}", run.snippet.source.quote(counted.span)))
}

fn constant(is_folded: bool, is_merged: bool, is_interned: bool, is_brief: bool) -> String {
    let made = if is_folded { "computed this" } else { "created this" };
    let then = match (is_merged, is_interned) {
        (true, _) if is_brief => ", and reused an equal string",
        (false, _) if is_brief => "",
        (true, true) => ", and reused an equal interned string",
        (true, false) => ", and reused an equal constant",
        (false, true) => ", and interned it",
        (false, false) => {
            ", and did not intern it, because it has characters other than ASCII letters, digits and _"
        }
    };
    format!("the compiler {made} before the line ran{then}.")
}
