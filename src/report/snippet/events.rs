//! What each piece of a statement did, for `--explain`. The brief view has no C names.

use super::code;
use crate::cpython::{Appended, Obstacle, Writing};
use crate::memory::{Allocation, Sizes};
use crate::report::narration;
use crate::snippet::Run;
use crate::snippet::trace::{CountedEvent, Event, NoResize};
use crate::words::{commas, count};

/// None for the compiler's routine work in the brief view.
pub fn event(run: &Run, counted: &CountedEvent, is_brief: bool) -> Option<String> {
    let is_repeated = counted.times > 1;
    let first = if is_repeated { "at first " } else { "" };
    let what = match &counted.event {
        Event::Constant { is_merged: false, is_folded: false, .. }
        | Event::BytesConstant
        | Event::Singleton { .. }
        | Event::Hashed
            if is_brief =>
        {
            return None;
        }
        Event::Constant { is_folded, is_merged, is_interned } => {
            constant(*is_folded, *is_merged, *is_interned, is_brief)
        }
        Event::BytesConstant => "the compiler made this bytes object before the line ran.".into(),
        Event::Built { getsizeof, .. } if is_brief => {
            format!("{first}this builds a new string of {}.", count(getsizeof, "byte"))
        }
        Event::Built { length, class, getsizeof } => {
            format!(
                "{first}PyUnicode_New({length}, {}) gives a new object of {}.",
                class.maxchar(),
                count(getsizeof, "byte")
            )
        }
        Event::BuiltBytes { length, getsizeof } => {
            format!(
                "{first}this builds a new bytes object, which holds {} and takes {}.",
                count(length, "byte"),
                commas(getsizeof)
            )
        }
        Event::Decoded { sizes, .. } if is_brief => {
            format!("{first}this builds a new string of {}.", count(sizes.getsizeof(), "byte"))
        }
        Event::Decoded { writing, length, sizes } => decoded(run, writing, *length, sizes),
        Event::Singleton { is_bytes: false } => {
            "this string is a singleton, so nothing is allocated.".into()
        }
        Event::Singleton { is_bytes: true } => {
            "this bytes object is a singleton, so nothing is allocated.".into()
        }
        Event::GaveBack => {
            "there is nothing to change, so this gives back an object that it was given.".into()
        }
        Event::Concatenated { how: Appended::Copied(obstacle), no_resize } => {
            format!(
                "both strings are copied into a new one, because {}.",
                why_copied(*obstacle, *no_resize)
            )
        }
        Event::Concatenated { how: Appended::Resized { stays }, .. } => {
            let address = match stays {
                Some(true) => " It stays where it is.",
                Some(false) => " realloc moves it to a larger block.",
                None => " realloc may move it.",
            };
            let address = if is_brief || is_repeated { "" } else { address };
            format!("the string is resized, since nothing else can see it.{address}")
        }
        Event::Concatenated { how, .. } => narration::appended(*how),
        Event::Interned(_) | Event::MayBeInterned if is_brief => {
            "this gives the one shared object for its text.".into()
        }
        Event::Interned(result) => narration::interned(*result).into(),
        Event::MayBeInterned => {
            "the interpreter may have interned this text already. If so, the result is that object."
                .into()
        }
        Event::Hashed => "the hash is now cached in the string.".into(),
        Event::Assigned => "this is one more name for the same object. Nothing is copied.".into(),
        Event::Deleted { is_freed: true } => {
            "that was the last reference, so the object is freed.".into()
        }
        Event::Deleted { is_freed: false } => {
            "the name goes, but something else still refers to the object.".into()
        }
    };
    let times =
        if is_repeated { format!(" ({} times)", commas(counted.times)) } else { String::new() };
    Some(format!("{}{times}: {what}", code(run, counted.span)))
}

fn constant(is_folded: bool, is_merged: bool, is_interned: bool, is_brief: bool) -> String {
    let made = if is_folded { "worked this out" } else { "made this" };
    let then = match (is_merged, is_interned) {
        (true, _) if is_brief => ", and took the equal string that it had",
        (false, _) if is_brief => "",
        (true, true) => ", and took the equal string that was interned",
        (true, false) => ", and took the equal constant that it had",
        (false, true) => ", and interned it",
        (false, false) => {
            ", and didn't intern it, since it has more than ASCII letters, digits and _"
        }
    };
    format!("the compiler {made} before the line ran{then}.")
}

fn decoded(run: &Run, Writing { room, classes }: &Writing, length: usize, sizes: &Sizes) -> String {
    let why = if run.target.rules.decoder_counts_first {
        "having counted them"
    } else {
        "one for each byte"
    };
    let mut words = format!(
        "the decoder makes room for {}, {why}, as {}.",
        count(room, "character"),
        classes[0].name()
    );
    for class in &classes[1..] {
        words += &format!(" It widens to {}, by a copy.", class.name());
    }
    if *room > length {
        words += &format!(" It shrinks the result to {}.", commas(length));
    }
    let (allocated, fitting) =
        (sizes.allocated.bytes, Allocation::of(&run.target, sizes.getsizeof()).bytes);
    words += &format!(
        " That leaves {} in a block of {}",
        count(sizes.getsizeof(), "byte"),
        commas(allocated)
    );
    if allocated > fitting {
        words += &format!(", where {} would do", commas(fitting));
    }
    words + "."
}

/// A clause that follows "because".
pub fn why_copied(obstacle: Obstacle, no_resize: Option<NoResize>) -> String {
    let Some(no_resize) = no_resize else { return narration::obstacle(obstacle) };
    match no_resize {
        NoResize::PlainAdd => "on this release only s += t and s = s + t ever try to resize",
        NoResize::NotLocal => "on this release += tries to resize only a local variable, inside a function",
        NoResize::DeclaredGlobal => "+= never resizes a variable that is declared global",
        NoResize::Captured => "an inner function, a comprehension or a generator uses this variable too",
        NoResize::SharesItsLine => "on this release += can't resize when the next statement on its line starts with a local variable",
        NoResize::NotWarm => "CPython switches to the += that resizes only once this code has run for a while",
        NoResize::NeverOnThisBuild => "this build never resizes for +",
    }
    .into()
}
