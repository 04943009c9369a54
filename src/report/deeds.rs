//! What a snippet's lines did, and why each `is` came out as it did, in English.

use super::narration;
use crate::cpython::{Appended, Writing};
use crate::memory::Maker;
use crate::snippet::{Answer, Deed, Did, Glimpse, Mode, Place, Reason, Run, Work};
use crate::text::{printable, shorten};
use crate::words::{commas, count};

pub const NO_PROMISE: &str =
    "Assignment apart, the language promises none of this. Compare texts with ==.";

/// A piece of the source, on one short line.
pub fn code(run: &Run, place: &Place) -> String {
    let code = &run.snippet.source.text[place.clone()];
    let first = code.lines().next().unwrap_or_default();
    shorten(&(printable(first) + if first.len() < code.len() { " …" } else { "" }), 36)
}

pub fn origin(run: &Run, object: &Glimpse) -> String {
    let interned = if object.is_interned { ", interned" } else { "" };
    let Some(birth) = object.birth.as_ref().filter(|_| !object.is_singleton) else {
        let plain = if object.is_interned { "interned" } else { "" };
        return if object.is_singleton { "a singleton, which CPython keeps ready" } else { plain }
            .into();
    };
    let (line, code) = (run.snippet.source.line(birth.code.start), code(run, &birth.code));
    match birth.by {
        _ if birth.or_else.is_some() => format!("line {line}, interned; CPython may have had it"),
        Maker::Literal => format!("the literal on line {line}{interned}"),
        Maker::Folding => format!("line {line}, by the compiler{interned}"),
        Maker::Identifier => "a name in the code, interned".into(),
        Maker::Runtime => format!("line {line}, by {code}{interned}"),
    }
}

/// `a is b is False` reads badly, so the question ends in a question mark.
pub fn answer(run: &Run, answer: &Answer) -> String {
    let result = match answer.is_same.map(|is_same| is_same != answer.is_negated) {
        Some(true) => "True",
        Some(false) => "False",
        None => "Unknown",
    };
    format!("{}? {result}: {}", code(run, &answer.code), reason(run, &answer.reason))
}

pub fn reason(run: &Run, reason: &Reason) -> String {
    let on_line = |place: &Place| {
        format!("{} on line {}", code(run, place), run.snippet.source.line(place.start))
    };
    let rules = run.target.rules;
    let unit = match run.snippet.mode {
        Mode::Script => "file",
        Mode::Repl => "line at the prompt",
        Mode::Function => "function",
    };
    match reason {
        Reason::Singleton => "CPython keeps one ready-made object for '' and for each character \
                              below U+0100, and both are that one."
            .into(),
        Reason::Assigned(place) => {
            format!("both are the object from {}, since assignment never copies.", on_line(place))
        }
        Reason::Merged { folded: None } => {
            format!("the compiler lets equal literals in one {unit} share one object.")
        }
        Reason::Merged { folded: Some(place) } => format!(
            "the compiler works out {} beforehand, and lets equal constants in one {unit} share one object.",
            code(run, place)
        ),
        Reason::InternedConstant
            if rules.interns_every_literal && !rules.spares_the_main_script =>
        {
            "this build interns every literal, which keeps one object for each text.".into()
        }
        Reason::InternedConstant => "a literal of only ASCII letters, digits and _ is interned, \
                                     which keeps one object for each text."
            .into(),
        Reason::Interned => "sys.intern gives the one interned object that has this text.".into(),
        Reason::Unchanged(place) => {
            format!("{} has nothing to change, so it gives back the same object.", on_line(place))
        }
        Reason::ResizedInPlace => "the string grew within the block that it had.".into(),
        Reason::OtherText => "their texts differ, so they can't be one object.".into(),
        Reason::CompiledApart => {
            "the prompt compiles each line by itself, and shares between lines \
                                  only literals of ASCII letters, digits and _."
                .into()
        }
        Reason::MadeAtRuntime(place) => {
            format!(
                "{} builds a new object at run time, without looking for an equal one.",
                on_line(place)
            )
        }
        Reason::Relocated => {
            "+ put the result in another block, while the old one was still in use.".into()
        }
        Reason::MayBeInterned => {
            "it depends on whether the interpreter interned this text for its own use before."
                .into()
        }
        Reason::MayBeReused => {
            "an address is free again once its object is gone or moved, and may be used again."
                .into()
        }
    }
}

pub fn deed(run: &Run, deed: &Deed) -> String {
    let (code, rules) = (code(run, &deed.code), run.target.rules);
    let code = if deed.times > 1 { format!("{code} ({} times)", commas(deed.times)) } else { code };
    let first = if deed.times > 1 { "at first " } else { "" };
    let what = match deed.did {
        Did::Constant { is_folded, is_merged, is_interned } => format!(
            "the compiler {} before the line ran, and {}.",
            if is_folded { "worked this out" } else { "made this" },
            match (is_merged, is_interned) {
                (true, true) => "took the equal string that was interned",
                (true, false) => "took the equal constant that it had",
                (false, true) => "interned it",
                (false, false) =>
                    "didn't intern it, since it has more than ASCII letters, digits and _",
            }
        ),
        Did::Built { length, class, getsizeof } => format!(
            "{first}PyUnicode_New({length}, {}) gives a new object of {}.",
            class.maxchar(),
            count(getsizeof, "byte")
        ),
        Did::Decoded { ref writing, length, getsizeof, allocated, fitting } => {
            let Writing { room, classes } = writing;
            let why = if rules.decoder_counts_first {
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
            words += &format!(
                " That leaves {} in a block of {}",
                count(getsizeof, "byte"),
                commas(allocated)
            );
            words
                + &if allocated > fitting {
                    format!(", where {} would do.", commas(fitting))
                } else {
                    ".".into()
                }
        }
        Did::Singleton => "the result is a singleton, so nothing is allocated.".into(),
        Did::Unchanged => "there is nothing to change, so the result is an operand itself.".into(),
        Did::Added(Appended::Resized { .. }) if deed.times > 1 => {
            "resized, since nothing else can see the string.".into()
        }
        Did::Added(Appended::Resized { stays }) => format!(
            "resized, since nothing else can see the string. {}",
            match stays {
                Some(true) => "It stays where it is.",
                Some(false) => "realloc moves it to a larger block.",
                None => "realloc may move it.",
            }
        ),
        Did::Added(Appended::Copied(why)) => {
            format!("copied, because {}.", narration::obstacle(why))
        }
        Did::Added(how) => narration::appended(how),
        Did::Interned(result) => narration::interned(result).into(),
        Did::MayBeInterned => {
            "the interpreter may have interned this text already. If so, the result is that object."
                .into()
        }
        Did::Hashed => "the hash is now cached in the string.".into(),
        Did::Assigned => "one more name for the same object. Nothing is copied.".into(),
        Did::Deleted { is_freed: true } => {
            "that was the last reference, so the object is freed.".into()
        }
        Did::Deleted { .. } => {
            "the name goes, but something else still refers to the object.".into()
        }
    };
    format!("{code}: {what}")
}

pub fn work(Work { resizes, copies, bytes_copied }: Work) -> String {
    let copies = if copies == 1 { "1 copy".into() } else { format!("{} copies", commas(copies)) };
    format!("{}, {copies}, {} copied", count(resizes, "resize"), count(bytes_copied, "byte"))
}

/// Why `+` didn't even ask for a resize.
pub fn not_asked(run: &Run) -> &'static str {
    match run.snippet.mode {
        _ if !run.target.rules.appends_in_place => "This build never resizes for +.",
        Mode::Function => {
            "On this release only s += t and s = s + t can resize, best on a line of their own."
        }
        _ => "On this release += resizes only a local variable, inside a function.",
    }
}
