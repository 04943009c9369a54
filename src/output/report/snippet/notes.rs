//! What each part of a statement did, for `--explain`. The brief view has no C names.

use crate::cpython::memory::{Allocation, Sizes};
use crate::cpython::{Appended, Writing};
use crate::output::report::narration;
use crate::snippet::reasons::why_copied;
use crate::snippet::run::Run;
use crate::snippet::trace::{CountedNote, Note};
use crate::text::words::{commas, count};

/// Returns `None` for a routine note that the brief view omits.
pub fn note(run: &Run, counted: &CountedNote, is_brief: bool) -> Option<String> {
    let is_repeated = counted.times > 1;
    let first = if is_repeated { "the first time, " } else { "" };
    let what = match &counted.note {
        Note::Constant { is_merged: false, is_folded: false, .. }
        | Note::BytesConstant
        | Note::Singleton { .. }
        | Note::SingletonCharacter
        | Note::Hashed
            if is_brief =>
        {
            return None;
        }
        Note::Constant { is_folded, is_merged, is_interned } => {
            constant(*is_folded, *is_merged, *is_interned, is_brief)
        }
        Note::BytesConstant => "the compiler created this bytes object before the line ran.".into(),
        Note::Built { getsizeof, .. } if is_brief => {
            format!("{first}this builds a new string of {}.", count(getsizeof, "byte"))
        }
        Note::Built { length, class, getsizeof } => {
            format!(
                "{first}PyUnicode_New({length}, {}) returns a new object of {}.",
                class.maxchar(),
                count(getsizeof, "byte")
            )
        }
        Note::BuiltBytes { length, getsizeof } => {
            format!(
                "{first}this builds a new bytes object, which holds {} of data and has a size of {}.",
                count(length, "byte"),
                count(getsizeof, "byte")
            )
        }
        Note::Decoded { sizes, .. } if is_brief => {
            format!("{first}this builds a new string of {}.", count(sizes.getsizeof(), "byte"))
        }
        Note::Decoded { writing, length, sizes } => decoded(run, writing, *length, sizes),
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
        Note::Concatenated { how: Appended::Copied(blocker), no_resize } => {
            format!(
                "both strings are copied into a new one, because {}.",
                why_copied(*blocker, *no_resize)
            )
        }
        Note::Concatenated { how: Appended::Resized { stays }, .. } => {
            let address = match stays {
                Some(true) => " Its address stays the same.",
                Some(false) => " realloc moves it to a larger block.",
                None => " realloc may move it.",
            };
            let address = if is_brief || is_repeated { "" } else { address };
            format!("the string is resized, because nothing else refers to it.{address}")
        }
        Note::Concatenated { how, .. } => narration::appended(*how),
        Note::Interned(_) | Note::MayBeInterned if is_brief => {
            "this returns the one shared object for its text.".into()
        }
        Note::Interned(result) => narration::interned(*result).into(),
        Note::MayBeInterned => {
            "the interpreter may have interned this text already. If so, the result is that object."
                .into()
        }
        Note::Hashed => "the hash is now cached in the string.".into(),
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

fn decoded(run: &Run, Writing { room, classes }: &Writing, length: usize, sizes: &Sizes) -> String {
    let why = if run.target.rules.decoder_counts_first {
        "after counting them"
    } else {
        "one for each byte"
    };
    let mut words = format!(
        "the decoder allocates space for {}, {why}, as {}.",
        count(room, "character"),
        classes[0].name()
    );
    for class in &classes[1..] {
        words += &format!(" It copies them to widen the string to {}.", class.name());
    }
    if *room > length {
        words += &format!(" It shrinks the result to {}.", commas(length));
    }
    let allocated = sizes.allocated.bytes;
    let fitting = Allocation::of(&run.target, sizes.getsizeof()).bytes;
    words += &format!(
        " The result takes {} in a block of {}",
        count(sizes.getsizeof(), "byte"),
        commas(allocated)
    );
    if allocated > fitting {
        words += &format!(", although {} would be enough", commas(fitting));
    }
    words + "."
}
